#include "core/model/text.h"
#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

#include <utility>

namespace kiln::cuda {
namespace {

std::string unrollingFor(const AttributedStmt* statement, const ASTContext& context)
{
    for (const Attr* attribute : statement->getAttrs()) {
        const auto* hint = dyn_cast<LoopHintAttr>(attribute);
        if (hint && hint->getOption() == LoopHintAttr::Unroll)
            return hint->getState() == LoopHintAttr::Disable ? "#pragma unroll 1" : "#pragma unroll";
        if (hint && hint->getOption() == LoopHintAttr::UnrollCount)
            return fmt::format("#pragma unroll {}", hint->getValue()->EvaluateKnownConstInt(context).getLimitedValue());
    }
    return {};
}

std::string labelFor(const LabelDecl* label)
{
    return Names().unused(nameOf(label));
}

} // namespace

void FunctionWriter::close(const std::string& closing)
{
    if (closing.empty())
        return;
    m_text.append(4 * static_cast<std::size_t>(m_depth), ' ').append(closing).append("\n");
    ++m_next.line;
    if (m_flow)
        m_flow->isAtStep = false;
}

void FunctionWriter::block(const Stmt* body, const std::string& opening, const std::string& closing)
{
    if (!opening.empty())
        line(body, opening);
    ++m_depth;
    if (const auto* list = dyn_cast<CompoundStmt>(body)) {
        const bool isTail = body == m_tail;
        for (const Stmt* part : list->body()) {
            m_tail = isTail && part == list->body_back() ? part : m_tail;
            statement(part);
        }
    } else {
        statement(body);
    }
    --m_depth;
    close(closing);
}

void FunctionWriter::withHead(const Stmt* whole, std::initializer_list<const Stmt*> declarations,
                              const std::function<void()>& write)
{
    if (std::ranges::count(declarations, nullptr) == std::ssize(declarations))
        return write();
    line(whole, "{");
    ++m_depth;
    for (const Stmt* part : declarations) {
        if (part)
            statement(part, false);
    }
    write();
    --m_depth;
    close("}");
}

void FunctionWriter::branch(const IfStmt* choice, const std::string& lead)
{
    if (choice->isConstexpr() && !choice->getCond()->isValueDependent()) {
        if (const Stmt* taken = choice->getNondiscardedCase(m_context).value_or(nullptr)) {
            m_tail = choice == m_tail ? taken : m_tail;
            block(taken, "{");
        }
        return;
    }
    const Code condition = readInStep(expression(choice->getCond()), m_context.BoolTy, choice);
    line(choice, fmt::format("{}if ({}) {{", lead, condition.text));
    conditionally([&] {
        block(choice->getThen(), "", choice->getElse() ? "" : "}");
        // A rewritten kernel may need statements before the next condition.
        const auto* next = dyn_cast_or_null<IfStmt>(choice->getElse());
        if (!m_flow && next && !next->getInit() && !next->getConditionVariable() && !next->isConstexpr())
            branch(next, "} else ");
        else if (choice->getElse())
            block(choice->getElse(), "} else {");
    });
}

void FunctionWriter::label(const Stmt* statement, const std::string& text, const Stmt* next)
{
    line(statement, text + ":;");
    if (isa<LabelStmt>(statement) && hasRounds())
        line(statement, cutOfCycle());
    this->statement(next);
}

void FunctionWriter::giveBack(const ReturnStmt* statement)
{
    const QualType type = resultType();
    std::string text;
    if (const Expr* given = statement->getRetValue(); given && type->isVoidType()) {
        this->statement(given, false);
    } else if (given) {
        const int copies = m_copies;
        const Code value = bound(given, type);
        const bool isConstant = type->isReferenceType() && type->getPointeeType().isConstQualified();
        // The address space can change as in std::min, with one argument in a buffer and one in a variable.
        const bool changesSpace = isConstant && std::min(value.target(), m_resultSlots.at(1)->space) != Space::Unknown
                               && value.target() != m_resultSlots.at(1)->space;
        const bool mayPointToCopy = isConstant && m_copies > copies && value.target() == Space::Private;
        if (type->isReferenceType() && (!value.hasAddress() || changesSpace || mayPointToCopy)) {
            m_function.returnsCopy = m_hasLearnt = true;
            m_resultSlots = slotsFor(m_function.function->getBody(), resultType());
            return;
        }
        flow(value, {.slots = m_resultSlots}, statement);
        text = readInStep(value, type, statement).asArgument();
    }
    if (m_flow && statement != m_tail)
        ++m_flow->skips;
    if (m_root != this && statement == m_tail)
        line(statement, text.empty() ? ";" : fmt::format("{} = {};", m_result, text));
    else
        line(statement, returnText(text));
}

// The run ends as soon as the report arrives. Until then, the thread must not go on to what the assert guards. A helper
// that has one is inlined for that.
bool FunctionWriter::assertStatement(const Expr* statement)
{
    const auto* test = dyn_cast<ConditionalOperator>(statement->IgnoreParenImpCasts());
    const bool isAssert = test && builtinCalledBy(test->getFalseExpr()) == "@assert";
    if (!isAssert && builtinCalledBy(statement) != "@trap")
        return false;
    note({.hasAssert = true});
    if (!m_flow)
        return false;
    const std::string lead = isAssert ? fmt::format("if (!{}) ", expression(test->getCond()).as(Binding::Prefix)) : "";
    line(statement,
         fmt::format("{}{{ {}; {} }}", lead, expression(isAssert ? test->getFalseExpr() : statement).text, exitText()));
    return true;
}

void FunctionWriter::assembly(const GCCAsmStmt* statement)
{
    const std::string_view code = statement->getAsmString()->getString();
    if (trimmed(code).empty() && statement->getNumOutputs() == 0)
        return;
    if (!m_program.abilities().isNvidia)
        refuseAt(statement, "Inline PTX runs only on an NVIDIA GPU.");
    if (statement->isAsmGoto() || code.find("cvta.to.") != std::string_view::npos)
        unsupported(statement, "Inline PTX that jumps out or converts an address");
    std::vector<std::string> outputs, inputs, clobbers;
    const auto operand = [](llvm::StringRef name, llvm::StringRef constraint, const std::string& text) {
        return fmt::format("{}{}({})", name.empty() ? "" : "[" + name.str() + "] ", stringOf(constraint), text);
    };
    for (unsigned i = 0; i < statement->getNumOutputs(); ++i) {
        if (m_types.holdsPointer(statement->getOutputExpr(i)->getType()))
            unsupported(statement, "Inline PTX that gives a pointer");
        outputs.push_back(operand(statement->getOutputName(i), statement->getOutputConstraint(i),
                                  place(statement->getOutputExpr(i)).text));
    }
    for (unsigned i = 0; i < statement->getNumInputs(); ++i) {
        const Expr* given = statement->getInputExpr(i);
        const Code value = statement->getInputConstraint(i) == "n" ? constantIn(given) : expression(given);
        // PTX takes a generic address, and only a buffer's is the same in OpenCL.
        if (value.slots.size() > 1 && value.target() != Space::Global && value.target() != Space::Unknown)
            unsupported(given, "An operand of inline PTX that points to anything but a buffer");
        const std::string type = isNumber(given->getType()) ? m_types.nameOf(given->getType(), given) : "ulong";
        inputs.push_back(operand(statement->getInputName(i), statement->getInputConstraint(i),
                                 prefixed("(" + type + ")", value).text));
    }
    for (unsigned i = 0; i < statement->getNumClobbers(); ++i)
        clobbers.push_back(stringOf(statement->getClobber(i)));
    const std::string rest =
        fmt::format(" : {} : {} : {}", fmt::join(outputs, ", "), fmt::join(inputs, ", "), fmt::join(clobbers, ", "));
    line(statement, fmt::format("__asm__{}({}{});", statement->isVolatile() ? " volatile" : "", stringOf(code),
                                statement->isSimple()
                                    ? ""
                                    : rest.substr(0, std::max<std::size_t>(rest.find_last_not_of(" :") + 1, 2))));
}

void FunctionWriter::announce(const Stmt* statement)
{
    const auto* declarations = dyn_cast<DeclStmt>(statement);
    const auto isSet = [](const Decl* declared) {
        return isa<VarDecl>(declared) && cast<VarDecl>(declared)->hasInit()
            && cast<VarDecl>(declared)->hasLocalStorage();
    };
    const bool isSilent =
        isa<CompoundStmt, NullStmt, SwitchCase, LabelStmt, AttributedStmt, WhileStmt, DoStmt>(statement)
        || (declarations && std::ranges::none_of(declarations->decls(), isSet));
    if (!m_flow || isSilent || isInLibrary(m_function.function))
        return;
    const bool isAtStep = m_flow->isAtStep;
    line(statement, fmt::format("(void){};", statementMark));
    m_flow->isAtStep = isAtStep;
}

void FunctionWriter::statement(const Stmt* statement, bool isWhole)
{
    if (isWhole)
        announce(statement);
    if (const auto* given = dyn_cast<Expr>(statement)) {
        if (const std::string text = assertStatement(given) ? "" : effectOf(expression(given)); !text.empty())
            line(statement, text + ";");
        return;
    }
    switch (statement->getStmtClass()) {
    case Stmt::CompoundStmtClass: return block(statement, "{");
    case Stmt::NullStmtClass: return;
    case Stmt::DeclStmtClass:
        std::ranges::for_each(cast<DeclStmt>(statement)->decls(),
                              std::bind_front(&FunctionWriter::localDeclaration, this));
        return;
    case Stmt::IfStmtClass: {
        const auto* choice = cast<IfStmt>(statement);
        return withHead(choice, {choice->getInit(), choice->getConditionVariableDeclStmt()},
                        [&] { branch(choice, ""); });
    }
    case Stmt::SwitchStmtClass: {
        const auto* choice = cast<SwitchStmt>(statement);
        return withHead(choice, {choice->getInit(), choice->getConditionVariableDeclStmt()}, [&] {
            line(choice,
                 fmt::format("switch ({}) {{",
                             readInStep(expression(choice->getCond()), choice->getCond()->getType(), choice).text));
            conditionally([&] { block(choice->getBody(), ""); });
        });
    }
    case Stmt::ForStmtClass:
    case Stmt::CXXForRangeStmtClass:
    case Stmt::WhileStmtClass:
    case Stmt::DoStmtClass: return loop(statement, "");
    case Stmt::AttributedStmtClass: {
        const Stmt* inner = cast<AttributedStmt>(statement)->getSubStmt();
        return isLoop(inner) ? loop(inner, unrollingFor(cast<AttributedStmt>(statement), m_context))
                             : this->statement(inner);
    }
    case Stmt::CaseStmtClass: {
        const auto* one = cast<CaseStmt>(statement);
        if (one->caseStmtIsGNURange())
            unsupported(one, "A range of cases");
        return label(one, "case " + constantIn(one->getLHS()).text, one->getSubStmt());
    }
    case Stmt::DefaultStmtClass: return label(statement, "default", cast<DefaultStmt>(statement)->getSubStmt());
    case Stmt::LabelStmtClass:
        return label(statement, labelFor(cast<LabelStmt>(statement)->getDecl()) + m_labelSuffix,
                     cast<LabelStmt>(statement)->getSubStmt());
    case Stmt::GotoStmtClass:
    case Stmt::ContinueStmtClass:
        if (m_flow)
            ++m_flow->skips;
        return line(statement, isa<GotoStmt>(statement) ? fmt::format(
                                   "goto {}{};", labelFor(cast<GotoStmt>(statement)->getLabel()), m_labelSuffix)
                                                        : m_continues.back());
    case Stmt::BreakStmtClass: return line(statement, "break;");
    case Stmt::ReturnStmtClass: return giveBack(cast<ReturnStmt>(statement));
    case Stmt::GCCAsmStmtClass: return assembly(cast<GCCAsmStmt>(statement));
    default: unsupported(statement, fmt::format("A {}", statement->getStmtClassName()));
    }
}

} // namespace kiln::cuda
