#include "core/model/text.h"
#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

#include <utility>

namespace kiln::cuda {
namespace {

constexpr int deepestExpression = 2000;

Binding bindingOf(BinaryOperatorKind kind)
{
    constexpr std::array lastOfLevel{BO_Rem, BO_Sub, BO_Shr, BO_GE, BO_NE, BO_And, BO_Xor, BO_Or, BO_LAnd, BO_LOr};
    return Binding(static_cast<int>(Binding::Product)
                   + (std::ranges::lower_bound(lastOfLevel, kind) - lastOfLevel.begin()));
}

Code joined(const Code& left, const BinaryOperator* operation, const Code& right)
{
    const Binding level = bindingOf(operation->getOpcode());
    return {fmt::format("{} {} {}", left.as(level), operation->getOpcodeStr().str(),
                        right.as(Binding(static_cast<int>(level) - 1))),
            level};
}

} // namespace

const Expr* bare(const Expr* expression)
{
    const auto* conversion = dyn_cast<CastExpr>(expression);
    const auto* list = dyn_cast<InitListExpr>(expression);
    const bool marksObject =
        conversion && expression->isPRValue() && expression->getType()->isRecordType()
        && contains(std::array{CK_NoOp, CK_ConstructorConversion, CK_UserDefinedConversion}, conversion->getCastKind());
    const bool isMark = marksObject || (list && list->isSemanticForm() && list->isTransparent())
                     || isa<ParenExpr, ExprWithCleanups, CXXBindTemporaryExpr, CXXDefaultArgExpr,
                            SubstNonTypeTemplateParmExpr, CompoundLiteralExpr>(expression);
    return isMark ? bare(cast<Expr>(partsOf(expression).front())) : expression;
}

Code FunctionWriter::constantIn(const Expr* expression)
{
    const std::optional<Code> literal = literalFor(expression, m_context);
    if (!literal)
        unsupported(expression, "A value that is not known while compiling, in this place,");
    m_types.nameOf(expression->getType(), expression); // throws if the device lacks the type
    return *literal;
}

std::string FunctionWriter::effectOf(const Code& code)
{
    if (code.text == "((void)0)")
        return {};
    const std::string& text = code.text.starts_with('*') && code.binding == Binding::Prefix && !code.address.empty()
                                ? code.address
                                : code.text;
    // A compiler warns of a value that is not used.
    const bool isValue =
        isIdentifier(text) || (text.starts_with('(') && code.binding <= Binding::Prefix && !text.starts_with("(void)"));
    return isValue ? "(void)" + text : text;
}

Code FunctionWriter::unary(const UnaryOperator* operation)
{
    const Expr* operand = operation->getSubExpr();
    switch (operation->getOpcode()) {
    case UO_Deref: return pointee(expression(operand));
    case UO_AddrOf: {
        const Code target = expression(operand);
        if (target.form == Code::Form::Copy && m_isSettled)
            unsupported(operation, "The address of what may lie in one kind of memory or another");
        return addressOf(located(target, operand));
    }
    case UO_Extension: return expression(operand);
    case UO_Plus:
        if (operand->getType()->isPointerType())
            return expression(operand);
        [[fallthrough]];
    case UO_Minus:
    case UO_Not:
    case UO_LNot: return prefixed(UnaryOperator::getOpcodeStr(operation->getOpcode()).str(), expression(operand));
    default:
        if (!operation->isIncrementDecrementOp())
            unsupported(operation, "The operator " + UnaryOperator::getOpcodeStr(operation->getOpcode()).str());
        return step(operation);
    }
}

/// An operator whose right side comes after its left, if at all.
Code FunctionWriter::sequenced(const BinaryOperator* operation)
{
    const Code left = expression(operation->getLHS());
    Hoisted right;
    conditionally([&] { right = apart(operation->getRHS()); });
    if (operation->isCommaOp()) {
        const std::string effect = effectOf(left);
        if (right.before.empty())
            return after(effect.empty() ? "" : effect + ", ", right.code, operation->isGLValue());
        line(operation, effect + ";");
        append({{"((void)0)"}, right.before}, "", operation);
        return right.code;
    }
    if (right.before.empty())
        return joined(left, operation, right.code);
    Code result = temporary(m_context.BoolTy, left.slots, operation);
    line(operation, fmt::format("{} = {};", result.text, left.asArgument()));
    line(operation, fmt::format("if ({}{}) {{", operation->getOpcode() == BO_LOr ? "!" : "", result.text));
    append(right, result.text + " = ", operation);
    close("}");
    return result;
}

Code FunctionWriter::binary(const BinaryOperator* operation)
{
    if (operation->isAssignmentOp())
        return assignment(operation->getLHS(), operation->getRHS(), dyn_cast<CompoundAssignOperator>(operation));
    if (operation->isLogicalOp() || operation->isCommaOp())
        return sequenced(operation);
    if (operation->isPtrMemOp())
        unsupported(operation, "A pointer to a member");
    const Code left = expression(operation->getLHS()), right = expression(operation->getRHS());
    if (isHandle(operation->getLHS()->getType()) && left.text != "0" && right.text != "0")
        unsupported(operation, "Comparing textures or functions");
    if (mayShiftAllOut(operation)) {
        std::string before;
        const Code value = hasEffects(operation) ? temporaryFor(left, operation->getType(), operation, before) : left;
        const Code result = shifted(operation, value, right, before);
        return after(before, result);
    }
    if (left.slots.size() > 1 && right.slots.size() > 1)
        flow(left, right, operation);
    const Code code = joined(left, operation, right);
    return operation->getType()->isPointerType() ? pointingLike(code, right.slots.size() > 1 ? right : left) : code;
}

Code FunctionWriter::choice(const ConditionalOperator* choice)
{
    const Code condition = expression(choice->getCond());
    std::array<Hoisted, 2> sides;
    conditionally([&] { sides = {apart(choice->getTrueExpr()), apart(choice->getFalseExpr())}; });
    const Code &first = sides[0].code, &second = sides[1].code;
    const auto either = [&](const Code& a, const Code& b) {
        return fmt::format("{} ? {} : {}", condition.as(Binding(static_cast<int>(Binding::Choice) - 1)), a.asArgument(),
                           b.as(Binding::Choice));
    };
    Code code{either(first, second), Binding::Choice, slotsFor(choice, choice->getType())};
    flow(first, code, choice);
    flow(second, code, choice);
    if (!sides[0].before.empty() || !sides[1].before.empty()) {
        code = choice->getType()->isVoidType() ? Code{"((void)0)"} : temporary(choice->getType(), code.slots, choice);
        const std::string lead = choice->getType()->isVoidType() ? "" : code.text + " = ";
        line(choice, fmt::format("if ({}) {{", condition.text));
        append(sides[0], lead, choice);
        close("} else {");
        append(sides[1], lead, choice);
        close("}");
    } else if (const bool isOpen = std::min(first.space(), second.space()) == Space::Unknown;
               choice->isGLValue() && first.hasAddress() && second.hasAddress()
               && (isOpen || first.space() == second.space())) {
        code.address = "(" + either(addressOf(first), addressOf(second)) + ")";
        code.slots.front() = isOpen ? fixedCell(Space::Unknown) : first.slots.front();
        code.form = Code::Form::Indirect;
        return code;
    }
    if (choice->isGLValue()) {
        if (choice->getType()->isArrayType())
            unsupported(choice, "A choice between arrays in different kinds of memory");
        code.form = first.form == Code::Form::Temporary && second.form == first.form ? first.form : Code::Form::Copy;
    }
    return code;
}

Code FunctionWriter::partOf(const Code& whole, const RecordDecl* record, const Decl* part, Where use)
{
    const QualType type = m_context.getRecordType(record);
    m_types.nameOf(type, use, spacesOf(std::span(whole.slots).subspan(1)));
    std::size_t first = 1;
    for (const Part& other : m_types.partsOf(record)) {
        const std::size_t count = m_types.targetCount(other.type);
        if (other.declaration->getCanonicalDecl() != part->getCanonicalDecl()) {
            first += count;
            continue;
        }
        const Code object = whole.form == Code::Form::Indirect ? pointee(addressOf(whole)) : whole;
        Code code{(isIdentifier(object.address) ? object.address + "->" : object.as(Binding::Postfix) + ".")
                      + other.name,
                  Binding::Postfix,
                  {whole.slots.front()},
                  object.form};
        for (std::size_t i = first; i < first + count; ++i)
            code.slots.push_back(m_types.targetCount(type) > 0 ? whole.slots.at(i) : fixedCell(Space::Global));
        if (isNativeVector(type) && object.hasAddress()) {
            // A lane has no address in OpenCL, and a store to one may write the whole vector, over another thread's
            // lane.
            const unsigned lane = cast<FieldDecl>(part)->getFieldIndex();
            const std::string lanes =
                fmt::format("({}){}", declare(other.type, code.slots, "*", use), addressOf(object).text);
            code.address = fmt::format("({} + {})", lanes, lane);
            code.text = code.space() == Space::Private ? object.as(Binding::Postfix) + "." + other.name
                                                       : fmt::format("({})[{}]", lanes, lane);
        }
        return code;
    }
    refuseAt(use, "This depends on a declaration that has an error.");
}

Code FunctionWriter::member(const MemberExpr* access)
{
    const Expr* owner = access->getBase();
    const auto* field = dyn_cast<FieldDecl>(access->getMemberDecl());
    if (!field) { // a static member, whose object is evaluated all the same
        const std::string before = hasEffects(owner) ? "(void)" + expression(owner).as(Binding::Prefix) + ", " : "";
        return after(before, nameUsed(access->getMemberDecl(), access), true);
    }
    const auto* name = dyn_cast<DeclRefExpr>(owner->IgnoreParenImpCasts());
    if (const std::string query = name && isa<VarDecl>(name->getDecl()) ? annotationOf(name->getDecl()) : "";
        !query.empty()) {
        note({.usesRows = query.starts_with("get_local") && field->getFieldIndex() > 0});
        return {.text = fmt::format("(uint){}({})", query, field->getFieldIndex()),
                .binding = Binding::Prefix,
                .form = Code::Form::Temporary};
    }
    Code whole = access->isArrow() ? pointee(expression(owner)) : expression(owner);
    if (field->getType()->isArrayType())
        whole = located(whole, owner);
    Code code = partOf(whole, field->getParent(), field, access);
    if (field->getType()->isReferenceType())
        return pointee(code);
    // A lane's cast has lost its qualifiers, and a mutable field must lose them.
    const bool isVolatileLane =
        isNativeVector(m_context.getRecordType(field->getParent())) && access->getType().isVolatileQualified();
    if ((field->isMutable() || isVolatileLane) && code.hasAddress())
        return pointee(pointerCast(addressOf(code), m_context.getPointerType(access->getType()), true, nullptr));
    return code;
}

Code FunctionWriter::expression(const Expr* expression)
{
    if (++m_nesting > deepestExpression)
        refuseAt(expression, "This is nested more than {} deep.", deepestExpression);
    if (expression->containsErrors())
        refuseAt(expression, "This depends on a declaration that has an error.");
    Code code = anyExpression(expression);
    --m_nesting;
    return code;
}

Code FunctionWriter::anyExpression(const Expr* source)
{
    if (isa<ParenExpr>(source)) {
        Code code = expression(cast<ParenExpr>(source)->getSubExpr());
        if (code.binding > Binding::Prefix)
            code.text = "(" + code.text + ")", code.binding = Binding::Postfix;
        return code;
    }
    if (bare(source) != source)
        return expression(bare(source));
    if (const auto* converted = dyn_cast<CastExpr>(source))
        return conversion(converted);
    if (const auto* called = dyn_cast<CallExpr>(source))
        return call(called);
    if (const auto* operation = dyn_cast<BinaryOperator>(source))
        return binary(operation);
    switch (source->getStmtClass()) {
    case Stmt::IntegerLiteralClass:
    case Stmt::FloatingLiteralClass:
    case Stmt::CharacterLiteralClass:
    case Stmt::CXXBoolLiteralExprClass:
    case Stmt::SizeOfPackExprClass:
    case Stmt::UnaryExprOrTypeTraitExprClass:
    case Stmt::OffsetOfExprClass:
    case Stmt::TypeTraitExprClass:
    case Stmt::CXXNoexceptExprClass:
    case Stmt::SourceLocExprClass: return constantIn(source);
    case Stmt::ConstantExprClass:
        return isNumber(source->getType()) ? constantIn(source) : expression(cast<ConstantExpr>(source)->getSubExpr());
    case Stmt::StringLiteralClass:
        if (cast<StringLiteral>(source)->getCharByteWidth() != 1)
            unsupported(source, "A wide string");
        return {stringOf(cast<StringLiteral>(source)->getString()), Binding::Postfix, {fixedCell(Space::Constant)}};
    case Stmt::PredefinedExprClass: return expression(cast<PredefinedExpr>(source)->getFunctionName());
    case Stmt::CXXNullPtrLiteralExprClass:
    case Stmt::GNUNullExprClass: return {"0"};
    case Stmt::DeclRefExprClass: return nameUsed(cast<DeclRefExpr>(source)->getDecl(), source);
    case Stmt::MemberExprClass: return member(cast<MemberExpr>(source));
    case Stmt::UnaryOperatorClass: return unary(cast<UnaryOperator>(source));
    case Stmt::ConditionalOperatorClass: return choice(cast<ConditionalOperator>(source));
    case Stmt::CXXDefaultInitExprClass: return expression(cast<CXXDefaultInitExpr>(source)->getExpr());
    case Stmt::CXXThisExprClass:
        if (!m_this)
            unsupported(source, "A member's default value that uses another member, outside a constructor,");
        return *m_this;
    case Stmt::ArraySubscriptExprClass: {
        const auto* subscript = cast<ArraySubscriptExpr>(source);
        const Code first = expression(subscript->getLHS()), second = expression(subscript->getRHS());
        return {fmt::format("{}[{}]", first.as(Binding::Postfix), second.asArgument()), Binding::Postfix,
                pointee(subscript->getBase() == subscript->getLHS() ? first : second).slots};
    }
    case Stmt::OpaqueValueExprClass:
        if (const auto known = m_opaqueValues.find(cast<OpaqueValueExpr>(source)); known != m_opaqueValues.end())
            return known->second;
        unsupported(source, "This kind of expression");
    case Stmt::ArrayInitIndexExprClass: return {std::to_string(m_elementIndex)};
    case Stmt::MaterializeTemporaryExprClass:
    case Stmt::InitListExprClass:
    case Stmt::ImplicitValueInitExprClass:
    case Stmt::CXXScalarValueInitExprClass:
    case Stmt::CXXConstructExprClass:
    case Stmt::CXXTemporaryObjectExprClass:
    case Stmt::CXXStdInitializerListExprClass:
    case Stmt::LambdaExprClass: return compound(source);
    case Stmt::CXXNewExprClass:
    case Stmt::CXXDeleteExprClass: unsupported(source, "Memory from new and delete");
    case Stmt::StmtExprClass: unsupported(source, "A block inside an expression");
    default: unsupported(source, fmt::format("A {}", source->getStmtClassName()));
    }
}

} // namespace kiln::cuda
