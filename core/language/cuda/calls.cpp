#include "core/language/cuda/function_writer.h"
#include "core/language/cuda/literals.h"
#include "core/model/assertion.h"
#include "core/model/text.h"

namespace kiln::cuda {
namespace {

using Binding = Code::Binding;

CXType parameterType(CXCursor function, std::size_t position)
{
    return canonicalTypeOf(clang_Cursor_getArgument(function, position));
}

} // namespace

Code FunctionWriter::bound(const Node& value, CXType type)
{
    Code code = expression(value);
    if (!isReference(type))
        return code;
    if (code.isPlace)
        return addressOf(code);
    const CXType target = clang_getPointeeType(type);
    if ((type.kind == CXType_LValueReference && !clang_isConstQualifiedType(target)) || isArray(target))
        unsupported(value.cursor, "A reference to the result of an operator");
    std::string before;
    Code temporary = addressOf(temporaryFor(code, target, value.cursor, before));
    temporary.text = "(" + before + temporary.text + ")";
    temporary.isCopy = code.isCopy;
    return temporary;
}

Code FunctionWriter::builtin(const Node& node, const std::string& form, CXCursor function,
                             const std::vector<Node>& arguments)
{
    if (form == "{}")
        return compound(arguments, node.type(), node.cursor);
    if (form == "assert") {
        m_function.hasAssert = true;
        const Place place = placeOf(node.cursor);
        return {"(void)" + assertionReport(place.file, place.line, stringOf(arguments.front().inner().cursor)),
                Binding::Prefix};
    }
    if (form.starts_with("barrier"))
        mustInline(node, {.function = clang_getNullCursor(), .hasBarrier = true});
    if (form.starts_with("atom_"))
        m_program.needLongAtomics();
    m_types.nameOf(node.type(), node.cursor);
    std::vector<Code> values;
    for (const Node& argument : arguments) {
        const bool isFormat = form == "printf" && values.empty();
        if (isFormat && argument.inner().kind() != CXCursor_StringLiteral)
            unsupported(argument.cursor, "A format that is no literal");
        // CUDA's printf promotes floats to doubles, but a device may have no doubles, so the promotion is removed.
        const bool isPromoted = form == "printf" && argument.kind() == CXCursor_UnexposedExpr
                             && argument.inner().type().kind == CXType_Float;
        Code& value = values.emplace_back(isFormat ? Code{formatStringOf(argument.inner().cursor)}
                                                   : expression(isPromoted ? argument.inner() : argument));
        if (form == "printf")
            continue;
        // OpenCL has more overloads, so the argument must have the very type that CUDA's had.
        const CXType type = argument.type();
        if (isNumber(type) && type.kind != argument.inner().type().kind)
            value = {fmt::format("({}){}", m_types.nameOf(type, argument.cursor), value.as(Binding::Prefix)),
                     Binding::Prefix};
        const Space space = value.spaces.back();
        if (form.starts_with("atom") && value.spaces.size() > 1
            && (space == Space::Private || space == Space::Constant))
            refuseAt(
                node.cursor,
                "{} needs shared memory or a buffer here. A __device__ variable is a buffer only if it starts at 0.",
                nameOf(function));
    }
    if (form == "printf") {
        std::vector<std::string> texts;
        std::ranges::transform(values, std::back_inserter(texts), &Code::text);
        return {fmt::format("printf({})", fmt::join(texts, ", "))};
    }
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
        const bool standsAlone = form[at] == '$' && contains(std::string_view("( "), form[at - 1])
                              && contains(std::string_view("),"), form[at + 2]) && form.front() != '(';
        text += form[at] != '$' ? std::string(1, form[at])
                                : values.at(form[++at] - '0').as(standsAlone ? Binding::Loose : Binding::Prefix);
    }
    return {text};
}

Code FunctionWriter::helper(const Node& node, CXCursor function, const std::vector<Node>& arguments)
{
    const CXType result = clang_getCanonicalType(clang_getCursorResultType(function));
    std::vector<std::string> texts;
    std::vector<Spaces> spaces;
    bool isKnown = true;
    std::string before;
    const bool assigns =
        node.mark.ends_with('=') && !contains(std::array{"==", "!=", "<=", ">="}, std::string_view(node.mark));
    for (const Node& argument : arguments) {
        const CXType type = parameterType(function, texts.size());
        Code value = bound(argument, type);
        if (assigns && !texts.empty() && hasEffects(argument)) // it goes first, as with the built-in operator
            value = temporaryFor(value, type, node.cursor, before);
        texts.push_back(value.text);
        Spaces& given = spaces.emplace_back(value.spaces);
        given.front() = Space::Private;
        given.resize(spacesFor(type, {}, {}).size() + (isArray(type) ? 1 : 0), Space::Global);
        isKnown = isKnown && (m_isSettling || value.isNull || !contains(given, Space::Unknown));
        std::ranges::replace(given, Space::Unknown, Space::Global);
    }
    Code code{.text = "?", .spaces = spacesFor(result, Space::Private, Space::Unknown)}; // until a later pass
    if (isKnown) {
        const Specialisation& callee = m_program.specialise(function, spaces, node.cursor);
        for (const CXCursor declaration : callee.captures) {
            const Code captured = variableUsed(declaration, node.cursor);
            texts.push_back(captured.isArray ? captured.text : addressOf(captured).text);
        }
        code = {fmt::format("{}({})", callee.name, fmt::join(texts, ", ")), Binding::Postfix, callee.result};
        if (mustInline(node, callee)) {
            if (!before.empty())
                line(node, before + "(void)0;");
            code.text = inlineCall(node, callee, texts);
        } else if (!before.empty()) {
            code.text = "(" + before + code.text + ")";
        }
        code.isCopy = callee.returnsCopy;
    }
    if (!isReference(result) || code.isCopy)
        return code;
    Code place = pointee(code, "*" + code.text, Binding::Prefix, clang_getPointeeType(result));
    place.address = code.text;
    return place;
}

Code FunctionWriter::sameFields(const Node& node, const Node& source)
{
    std::string before;
    const std::string name = repeatable(expression(source), source.type(), node.cursor, before).text;
    return {fmt::format("({0}({1}){{{2}.x, {2}.y, {2}.z}})", before, m_types.nameOf(node.type(), node.cursor), name)};
}

Code FunctionWriter::call(const Node& node)
{
    const CXCursor function = clang_getCursorReferenced(node.cursor);
    const bool isCopy = node.type().kind == CXType_Record
                     && (function.kind == CXCursor_Constructor || !clang_isDeclaration(function.kind));
    if (isCopy) { // nameOf() throws unless it is a plain struct
        m_types.nameOf(node.type(), node.cursor);
        if (node.children.empty())
            return compound({}, node.type(), node.cursor);
        if (node.children.size() > 1) // only dim3's constructor gets this far
            return compound(argumentsOf(node, function), node.type(), node.cursor);
        if (holdsDim3(node.type()) && !holdsDim3(node.children.front().type()))
            return sameFields(node, node.children.front());
        const Code copied = expression(node.children.front());
        return {copied.text, copied.binding};
    }
    const std::vector<Node> arguments = argumentsOf(node, function);
    if (function.kind == CXCursor_CXXMethod && node.mark == "=") {
        m_types.nameOf(node.type(), node.cursor);
        return assignment(node, arguments.at(0), arguments.at(1));
    }
    const bool isMethod = function.kind == CXCursor_CXXMethod || function.kind == CXCursor_ConversionFunction;
    const bool isStatic =
        clang_CXXMethod_isStatic(function) && node.children.front().inner().kind() == CXCursor_DeclRefExpr;
    if (function.kind == CXCursor_ConversionFunction && isInPrelude(function))
        return sameFields(node, node.children.front().children.front());
    if (isMethod && !isStatic)
        refuseAt(node.cursor,
                 "{} is a method, and classes with methods are not translated to OpenCL. Make it a free function, "
                 "which may be a template.",
                 nameOf(function));
    if (function.kind != CXCursor_FunctionDecl && !isStatic) {
        // clang leaves a call unresolved, with no error of its own, if an argument's declaration had one.
        const Node& callee = node.children.front();
        const auto lookups = childrenOf(callee.cursor);
        const std::string name =
            !lookups.empty() && lookups.back().kind == CXCursor_OverloadedDeclRef ? nameOf(lookups.back()) : "";
        unsupported(node.cursor, !name.empty() ? name + ", with these arguments,"
                                 : callee.type().kind == CXType_Pointer
                                     ? "A call through a pointer"
                                     : "This call, which depends on a declaration with an error,");
    }
    if (hasChild(function, CXCursor_CUDAGlobalAttr))
        unsupported(node.cursor, "A launch from a kernel");
    if (const CXCursor definition = clang_getCursorDefinition(function); !clang_Cursor_isNull(definition))
        return m_isConstant ? constantIn(node) : helper(node, definition, arguments);
    if (const std::string form = annotationOf(clang_getCanonicalCursor(function)); !form.empty())
        return builtin(node, form, function, arguments);
    if (nameOf(function).starts_with("__builtin_") && std::ranges::none_of(arguments, hasEffects)
        && literalFor(node.cursor))
        return constantIn(node);
    m_program.unit().requireSound(function);
    refuseAt(node.cursor, "{} has no definition in this program's sources.", nameOf(function));
}

} // namespace kiln::cuda
