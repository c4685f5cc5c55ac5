#include "core/model/text.h"
#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

#include <utility>

// Making values of classes and arrays: lists in braces, constructors and lambdas.

namespace kiln::cuda {
namespace {

constexpr std::uint64_t mostListedElements = 4096;

/// Whether the initialiser of such a value has braces, which need a type before them in an expression.
bool needsType(const Code& value)
{
    return value.text.starts_with('{');
}

} // namespace

const CXXConstructExpr* constructionIn(const Expr* value)
{
    const auto* construction = dyn_cast<CXXConstructExpr>(bare(value));
    return construction && !construction->getConstructor()->isTrivial() ? construction : nullptr;
}

Code FunctionWriter::copyOf(const Expr* source)
{
    if (isEmptyClass(source->getType()) && !hasEffects(source))
        return {fmt::format("({}){{0}}", m_types.nameOf(source->getType(), source))};
    const Code code = expression(source);
    return pointingLike({code.text, code.binding}, code);
}

Code FunctionWriter::elementsOf(const Expr* whole, const std::function<Code(std::uint64_t)>& element,
                                std::uint64_t count)
{
    if (count > mostListedElements && !isa<InitListExpr>(whole))
        unsupported(whole, fmt::format("Making or copying an array of more than {} objects here", mostListedElements));
    Code list{.slots = slotsFor(whole, whole->getType())};
    std::vector<std::string> texts;
    for (std::uint64_t i = 0; i < count; ++i) {
        const Code value = element(i);
        flow(value, list, whole);
        texts.push_back(value.asArgument());
    }
    list.text = texts.empty() ? m_types.zeroOf(whole->getType(), whole) : fmt::format("{{{}}}", fmt::join(texts, ", "));
    return list;
}

/// `values` has one for each base and field, or for the one field of a union.
Code FunctionWriter::listOf(const Expr* whole, std::span<const Expr* const> values)
{
    const QualType type = whole->getType();
    const RecordDecl* record = type->getAsRecordDecl();
    const auto* written = dyn_cast<InitListExpr>(whole);
    Code list{"list", Binding::Postfix, slotsFor(whole, type), Code::Form::Temporary};
    std::vector<std::string> texts;
    std::string before;
    m_types.nameOf(type, whole);
    for (const Part& part : m_types.partsOf(record)) {
        if (values.empty()
            || (record->isUnion() && (!written || written->getInitializedFieldInUnion() != part.declaration)))
            continue;
        const Expr* given = values.front();
        values = values.subspan(1);
        if (part.name.empty() && hasEffects(given))
            unsupported(given, "An empty base class with a constructor, in a list,");
        if (part.name.empty())
            continue;
        // In a default value, `this` would be the object that is being made.
        const std::optional<Code> object = isa<CXXDefaultInitExpr>(given) ? std::exchange(m_this, {}) : m_this;
        const Code value = part.type->isReferenceType() ? bound(given, part.type) : initialiser(given);
        m_this = object;
        flow(value, partOf(list, record, part.declaration, whole), whole);
        texts.push_back((record->isUnion() ? "." + part.name + " = " : "") + value.asArgument());
    }
    if (texts.empty())
        return {m_types.zeroOf(type, whole), Binding::Prefix, list.slots};
    if (isNativeVector(type))
        return {fmt::format("({})({})", m_types.nameOf(type, whole), fmt::join(texts, ", ")), Binding::Prefix};
    return {fmt::format("{{{}}}", fmt::join(texts, ", ")), Binding::Postfix, list.slots};
}

Code FunctionWriter::initialiser(const Expr* value)
{
    value = bare(isa<CXXDefaultInitExpr>(value) ? cast<CXXDefaultInitExpr>(value)->getExpr() : value);
    const QualType type = value->getType();
    const ConstantArrayType* array = m_context.getAsConstantArrayType(type);
    const std::uint64_t length = array ? array->getSize().getLimitedValue() : 0;
    const auto* list = dyn_cast<InitListExpr>(value);
    const auto* construction = dyn_cast<CXXConstructExpr>(value);
    if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(value)
        || (list && list->getNumInits() == 0 && !list->hasArrayFiller())
        || (construction && !constructionIn(value) && construction->getNumArgs() == 0)) {
        if (type->isVoidType())
            return {"((void)0)"};
        return {m_types.zeroOf(type, value), Binding::Prefix, slotsFor(value, type)};
    }
    if (list && array && !list->isStringLiteralInit()) {
        const Expr* filler = list->getArrayFiller();
        const bool isFilled = filler && !isa<ImplicitValueInitExpr>(filler)
                           && (hasEffects(filler) || m_context.getBaseElementType(type)->getAsCXXRecordDecl() == nullptr
                               || !m_context.getBaseElementType(type).isTrivialType(m_context));
        const auto element = [&](std::uint64_t i) {
            return initialiser(i < list->getNumInits() ? list->getInit(i) : filler);
        };
        return elementsOf(value, element,
                          isFilled && !m_context.getBaseElementType(type)->isScalarType() ? length
                                                                                          : list->getNumInits());
    }
    if (list)
        return type->isRecordType() ? listOf(value, {list->getInits(), list->getNumInits()})
                                    : initialiser(list->getInit(0));
    if (const auto* copy = dyn_cast<ArrayInitLoopExpr>(value)) {
        m_opaqueValues[copy->getCommonExpr()] = place(copy->getCommonExpr()->getSourceExpr());
        const std::uint64_t outer = m_elementIndex;
        Code elements = elementsOf(
            value, [&](std::uint64_t i) { return m_elementIndex = i, initialiser(copy->getSubExpr()); }, length);
        m_elementIndex = outer;
        return elements;
    }
    if (construction && array) { // A list may leave out the braces of inner arrays.
        const auto element = [&](std::uint64_t) { return constructAside(construction, false); };
        return elementsOf(value, element, m_context.getConstantArrayElementCount(array));
    }
    if (const auto* lambda = dyn_cast<LambdaExpr>(value))
        return listOf(value, {lambda->capture_init_begin(), lambda->capture_size()});
    if (builtinCalledBy(value) == "@make" && isa<CallExpr>(value))
        return listOf(value, {cast<CallExpr>(value)->getArgs(), cast<CallExpr>(value)->getNumArgs()});
    if (const auto* elements = dyn_cast<CXXStdInitializerListExpr>(value)) {
        const Code held = place(elements->getSubExpr());
        const std::uint64_t count =
            m_context.getAsConstantArrayType(elements->getSubExpr()->getType())->getSize().getLimitedValue();
        return {fmt::format("{{{}, {}}}", held.asArgument(), count), Binding::Postfix, addressOf(held).slots};
    }
    return construction && !constructionIn(value) ? copyOf(construction->getArg(0)) : expression(value);
}

Code FunctionWriter::compound(const Expr* value)
{
    const bool isMaterial = isa<MaterializeTemporaryExpr>(value);
    const Expr* made = bare(isMaterial ? cast<MaterializeTemporaryExpr>(value)->getSubExpr() : value);
    const QualType type = made->getType();
    if (const CXXConstructExpr* construction = constructionIn(made); construction && !type->isArrayType())
        return constructAside(construction, isMaterial);
    if (const ConstantArrayType* array = m_context.getAsConstantArrayType(type)) {
        const auto* list = dyn_cast<InitListExpr>(made);
        if (!list || list->hasArrayFiller() || array->getElementType()->isArrayType())
            unsupported(made, "This temporary array");
        const Code held = temporary(type, slotsFor(made, type), made);
        std::string before;
        for (unsigned i = 0; i < list->getNumInits(); ++i) {
            const Code element = expression(list->getInit(i));
            flow(element, held, made);
            before += fmt::format("{}[{}] = {}, ", held.text, i, element.asArgument());
        }
        return after(before, held, true);
    }
    Code code = initialiser(made);
    if (needsType(code) || (code.text == "0" && isNumber(type) && !isMaterial))
        code = pointingLike({castTo(type.getUnqualifiedType(), code.slots, made) + code.text, Binding::Prefix}, code);
    code.form = isMaterial ? Code::Form::Temporary : code.form;
    return code;
}

Code FunctionWriter::constructAside(const CXXConstructExpr* construction, bool staysThere)
{
    const QualType type = m_context.getBaseElementType(construction->getType());
    if (!staysThere && m_types.holdsPointer(type) && mayPointIntoItself(construction->getConstructor()))
        refuseAt(construction,
                 "This {} may point into itself, and here the translation would copy it. Make it a variable of "
                 "its own, and pass it by reference.",
                 nameOf(construction->getConstructor()));
    const Code object = temporary(type, slotsFor(construction, construction->getType()), construction);
    return after(construct(object, construction) + ", ", object, staysThere);
}

std::string FunctionWriter::construct(const Code& object, const CXXConstructExpr* construction)
{
    const QualType type = m_context.getBaseElementType(construction->getType()).getUnqualifiedType();
    std::string before;
    if (construction->requiresZeroInitialization() && !isEmptyClass(type))
        before = fmt::format("{} = {}{}, ", object.text, castTo(type, pointingLike({}, object).slots, construction),
                             m_types.zeroOf(type, construction));
    std::vector<Code> values = argumentsFor(construction, construction->getConstructor(), before);
    values.insert(values.begin(), addressOf(object));
    if (m_flow && !before.empty())
        line(construction, std::exchange(before, {}) + "(void)0;");
    return before + helper(construction, construction->getConstructor(), values).text;
}

void FunctionWriter::initialise(const Code& object, QualType type, const Expr* value, Where where)
{
    value = bare(isa<CXXDefaultInitExpr>(value) ? cast<CXXDefaultInitExpr>(value)->getExpr() : value);
    const auto* trivial = dyn_cast<CXXConstructExpr>(value);
    const CXXConstructExpr* construction = type->isReferenceType() ? nullptr : constructionIn(value);
    if (trivial && !construction
        && (isEmptyClass(type) || (trivial->getNumArgs() == 0 && !trivial->requiresZeroInitialization())))
        return;
    const ConstantArrayType* array = m_context.getAsConstantArrayType(type);
    if (construction && !array)
        return line(where, construct(object, construction) + ";");
    if (!array) {
        const Code code = bound(value, type);
        flow(code, object, where);
        return line(where, fmt::format("{} = {};", object.text, code.asArgument()));
    }
    const QualType element = m_context.getBaseElementType(type).getUnqualifiedType();
    const std::string index = fmt::format("kiln_index_{}", ++m_root->m_labels);
    const auto elementOf = [&](const Code& whole) {
        const Code first = pointerCast({whole.text, whole.binding, addressOf(whole).slots},
                                       m_context.getPointerType(element), true, nullptr);
        return Code{fmt::format("{}[{}]", first.as(Binding::Postfix), index), Binding::Postfix, whole.slots};
    };
    const std::string head =
        fmt::format("for (int {0} = 0; {0} < {1}; {0}++) {{", index, m_context.getConstantArrayElementCount(array));
    if (construction) {
        line(where, head);
        return line(where, construct(elementOf(object), construction) + "; }");
    }
    const Code list = initialiser(value);
    flow(list, object, where);
    const Code copy = pointingLike({index + "_list"}, object);
    line(where, fmt::format("{{ {} = {}; {} {} = {}; }} }}", declare(type, copy.slots, copy.text, where), list.text,
                            head, elementOf(object).text, elementOf(copy).text));
}

void FunctionWriter::initialiseMembers(const CXXConstructorDecl* constructor)
{
    for (const CXXCtorInitializer* initialiser : constructor->inits()) {
        const Where where = initialiser->isWritten() ? initialiser->getSourceLocation() : constructor->getLocation();
        Code object = pointee(*m_this);
        QualType type = m_context.getRecordType(constructor->getParent());
        if (const ::clang::Type* base = initialiser->getBaseClass()) {
            type = QualType(base, 0);
            object = isEmptyClass(type) ? pointee(pointerCast(*m_this, m_context.getPointerType(type), true, nullptr))
                                        : partOf(object, constructor->getParent(), base->getAsCXXRecordDecl(), where);
        } else if (const IndirectFieldDecl* inner = initialiser->getIndirectMember()) {
            for (const NamedDecl* field : inner->chain())
                object = partOf(object, cast<FieldDecl>(field)->getParent(), field, where);
            type = inner->getType();
        } else if (const FieldDecl* field = initialiser->getMember()) {
            object = partOf(object, constructor->getParent(), field, where);
            type = field->getType();
        }
        initialise(object, type, initialiser->getInit(), where);
    }
}

void FunctionWriter::bindCaptures(const CXXRecordDecl* closure)
{
    const Code object = pointee(*std::exchange(m_this, {}));
    auto field = closure->field_begin();
    for (const LambdaCapture& capture : closure->captures()) {
        const Code held = partOf(object, closure, *field, closure);
        const QualType type = field++->getType();
        if (capture.capturesThis())
            m_this = type->isPointerType() ? pointingLike({held.text}, held) : addressOf(held);
        else if (capture.capturesVariable())
            m_variables[capture.getCapturedVar()] = type->isReferenceType() ? pointee(held) : held;
    }
}

} // namespace kiln::cuda
