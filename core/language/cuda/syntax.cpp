#include "core/language/cuda/syntax.h"

#include "core/language/translation_unit.h"
#include "core/model/text.h"

#include <charconv>
#include <deque>

// libclang 16 tells neither an expression's operator nor which parts a loop's head has, and a macro hides them from the
// source's tokens. But it prints a declaration with macros expanded and templates instantiated, and with spaces around
// just the binary operators. So the marks are read from that text, and handed to the tree in the same order.

namespace kiln::cuda {
namespace {

constexpr std::size_t deepestNode = 2000;

bool isWordPart(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

/// The offset after the quoted text that begins at `at`.
std::size_t afterQuoted(std::string_view text, std::size_t at)
{
    for (const char quote = text[at++]; at < text.size() && text[at] != quote; ++at)
        at += text[at] == '\\' ? 1 : 0;
    return at + 1;
}

/// For the brackets that open at `at`: whether each part between their own semicolons has text, and their end.
std::pair<std::string, std::size_t> partsOfHead(std::string_view text, std::size_t at)
{
    std::string parts = "0";
    for (int depth = 1; ++at < text.size();) {
        const char c = text[at];
        depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
        if (depth == 0)
            break;
        if (c == ';' && depth == 1)
            parts += '0';
        else if (c != ' ')
            parts.back() = '1';
        if (c == '"' || c == '\'')
            at = afterQuoted(text, at) - 1;
    }
    return {parts, at + 1};
}

/// The binary operator at an offset, or nothing. A sign may have spaces around it too, but follows no operand.
std::string_view binaryOperatorAt(std::string_view text, std::size_t at)
{
    static const std::vector<std::string> binary =
        split("* / % + - << >> < > <= >= == != & ^ | && || = *= /= %= += -= <<= >>= &= ^= |= ,", ' ');
    if (at < 2 || text[at - 1] != ' ')
        return {};
    const std::string_view token = text.substr(at, text.find(' ', at) - at);
    const std::string_view before = text.substr(0, at - 1).substr(text.rfind(' ', at - 2) + 1);
    const bool followsOperand = !before.empty() && !contains(binary, before) && before != "return"
                             && !contains(std::string_view(",?:\n"), before.back());
    return followsOperand && contains(binary, token) ? token : std::string_view();
}

std::deque<std::string> marksIn(std::string_view text)
{
    std::deque<std::string> marks;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, isWordPart));
        if (rest.front() == '"' || rest.front() == '\'') {
            at = afterQuoted(text, at);
        } else if (rest.starts_with("#pragma")) {
            at += marks.emplace_back(rest.substr(0, rest.find('\n'))).size();
        } else if (rest.starts_with("sizeof(") || rest.starts_with("alignof(") || rest.starts_with("sizeof (")) {
            at = partsOfHead(text, text.find('(', at)).second;
        } else if (!word.empty()) {
            if (word == "for" || word == "if")
                marks.push_back(partsOfHead(text, text.find('(', at)).first);
            at += word.size();
        } else if (rest.starts_with("++") || rest.starts_with("--")) {
            at += marks.emplace_back(rest.substr(0, 2)).size();
        } else {
            const std::string_view token = binaryOperatorAt(text, at);
            at += token.empty() ? 1 : marks.emplace_back(token).size();
        }
    }
    return marks;
}

std::string printed(CXCursor declaration, bool hasInitialisers)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, !hasInitialisers);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, 1); // no attributes
    std::string text = take(clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

class TreeReader
{
public:
    explicit TreeReader(std::deque<std::string> marks)
        : m_marks(std::move(marks))
    {
    }

    Node readAll(CXCursor root)
    {
        Node node = read(root, 0);
        if (!m_marks.empty())
            giveUp(root);
        return node;
    }

private:
    [[noreturn]] static void giveUp(CXCursor cursor)
    {
        refuseAt(
            cursor,
            "Kiln cannot follow the operators here. Name a computed template argument or array size with a constant.");
    }

    std::string next(CXCursor cursor)
    {
        if (m_marks.empty())
            giveUp(cursor);
        std::string mark = std::move(m_marks.front());
        m_marks.pop_front();
        return mark;
    }

    /// Returns the children that clang's printer also shows.
    static std::vector<CXCursor> partsOf(CXCursor cursor)
    {
        std::vector<CXCursor> parts;
        const CXCursorKind kind = cursor.kind;
        if (clang_isDeclaration(kind) && kind != CXCursor_EnumDecl && kind != CXCursor_EnumConstantDecl
            && kind != CXCursor_StaticAssert)
            return parts;
        std::ranges::copy_if(childrenOf(cursor), std::back_inserter(parts), [&](CXCursor part) {
            return !clang_isReference(part.kind) && !clang_isAttribute(part.kind) && kind != CXCursor_UnaryExpr;
        });
        const bool isCast = kind == CXCursor_CStyleCastExpr
                         || (kind >= CXCursor_CXXStaticCastExpr && kind <= CXCursor_CXXFunctionalCastExpr);
        return isCast ? std::vector{parts.back()} : parts; // the others are in its type
    }

    /// How many children come before the node's own mark; absent if it has none.
    std::optional<std::size_t> markPosition(Node& node, const std::vector<CXCursor>& parts) const
    {
        switch (node.kind()) {
        case CXCursor_BinaryOperator:
        case CXCursor_CompoundAssignOperator: return 1;
        case CXCursor_ForStmt:
        case CXCursor_CXXForRangeStmt:
        case CXCursor_IfStmt:
        case CXCursor_TypeAliasDecl: return 0;
        case CXCursor_EnumConstantDecl: return parts.empty() ? std::nullopt : std::optional(0);
        case CXCursor_UnexposedStmt:
            return !m_marks.empty() && m_marks.front().starts_with('#') && parts.size() == 1
                        && parts[0].kind != CXCursor_NullStmt
                     ? std::optional(0)
                     : std::nullopt;
        case CXCursor_UnaryOperator:
            node.isPostfix = clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(node.cursor)),
                                                  clang_getRangeStart(clang_getCursorExtent(parts.at(0))));
            node.mark = tokenAt(node.cursor, clang_getRangeStart(clang_getCursorExtent(node.cursor))).text;
            return node.isPostfix                         ? std::optional(1)
                 : node.mark == "++" || node.mark == "--" ? std::optional(0)
                                                          : std::nullopt;
        case CXCursor_CallExpr: return operatorPosition(node.cursor, parts);
        default: return {};
        }
    }

    /// An overloaded operator's children are its first operand, its name, and any second operand.
    static std::optional<std::size_t> operatorPosition(CXCursor call, const std::vector<CXCursor>& parts)
    {
        const std::string name = nameOf(call);
        if (!name.starts_with("operator") || isWordPart(name.back()) || name.ends_with(')') || name.ends_with(']'))
            return {};
        const bool isStep = name.ends_with("++") || name.ends_with("--");
        return parts.size() == 3 ? std::optional(1) : isStep ? std::optional(0) : std::nullopt;
    }

    Node read(CXCursor cursor, std::size_t depth)
    {
        if (depth > deepestNode)
            refuseAt(cursor, "This is nested more than {} deep.", deepestNode);
        switch (cursor.kind) {
        case CXCursor_LambdaExpr: unsupported(cursor, "A lambda");
        case CXCursor_GCCAsmStmt: unsupported(cursor, "Inline PTX (asm)");
        case CXCursor_CXXNewExpr:
        case CXCursor_CXXDeleteExpr: unsupported(cursor, "Memory from new and delete");
        default: break;
        }
        Node node{cursor};
        const std::vector<CXCursor> parts = partsOf(cursor);
        const std::optional<std::size_t> position = markPosition(node, parts);
        for (std::size_t i = 0; i <= parts.size(); ++i) {
            if (i == position)
                node.mark = next(cursor);
            if (i < parts.size())
                node.children.push_back(read(parts[i], depth + 1));
        }
        return node;
    }

    std::deque<std::string> m_marks;
};

} // namespace

Place placeOf(CXCursor cursor)
{
    return clang::placeOf(clang_getCursorLocation(cursor));
}

void unsupported(CXCursor cursor, std::string_view what)
{
    refuseAt(cursor, "{} is not translated to OpenCL.", what);
}

const Node& Node::inner() const
{
    const bool isWrapper = kind() == CXCursor_UnexposedExpr || kind() == CXCursor_ParenExpr;
    return isWrapper && children.size() == 1 ? children.front().inner() : *this;
}

Node bodyOf(CXCursor function)
{
    const std::vector<CXCursor> parts = childrenOf(function);
    if (parts.empty() || parts.back().kind != CXCursor_CompoundStmt)
        refuseAt(function, "{} has no body that Kiln can translate.", nameOf(function));
    const std::string text = printed(function, false);
    return TreeReader(marksIn(std::string_view(text).substr(text.find(" {\n")))).readAll(parts.back());
}

std::optional<Node> initialiserOf(CXCursor variable)
{
    const CXCursor value = clang_Cursor_getVarDeclInitializer(variable);
    if (clang_Cursor_isNull(value))
        return {};
    const std::string whole = printed(variable, true);
    std::string_view text = std::string_view(whole).substr(printed(variable, false).size());
    if (text.empty()) // a struct's constructor that does nothing
        return {};
    return TreeReader(marksIn(text.substr(text.starts_with(" = ") ? 2 : 0))).readAll(value);
}

bool isLoop(const Node& node)
{
    return contains(std::array{CXCursor_ForStmt, CXCursor_CXXForRangeStmt, CXCursor_WhileStmt, CXCursor_DoStmt},
                    node.kind());
}

bool isShortCircuit(const Node& node)
{
    return node.kind() == CXCursor_ConditionalOperator
        || (node.kind() == CXCursor_BinaryOperator && (node.mark == "&&" || node.mark == "||"));
}

std::vector<Node> argumentsOf(const Node& call, CXCursor function)
{
    std::vector<Node> arguments;
    for (const Node& child : call.children) {
        const Node& inner = child.inner();
        const bool isName = inner.kind() == CXCursor_DeclRefExpr
                         && clang_equalCursors(clang_getCursorReferenced(inner.cursor), function);
        const bool isLeftOut = child.kind() == CXCursor_UnexposedExpr && child.children.empty();
        const std::optional<Node> fallback =
            isLeftOut ? initialiserOf(clang_Cursor_getArgument(function, arguments.size())) : std::nullopt;
        if (!isName)
            arguments.push_back(fallback.value_or(child));
    }
    return arguments;
}

std::string builtinCalledBy(const Node& node)
{
    const Node& call = node.inner();
    return call.kind() == CXCursor_CallExpr ? annotationOf(clang_getCursorReferenced(call.cursor)) : "";
}

bool hasEffects(const Node& node)
{
    const CXCursor callee =
        node.kind() == CXCursor_CallExpr ? clang_getCursorReferenced(node.cursor) : clang_getNullCursor();
    const auto takesPointer = [](const Node& argument) { return argument.type().kind == CXType_Pointer; };
    const bool calls = (callee.kind == CXCursor_FunctionDecl || clang_CXXMethod_isStatic(callee))
                    && (!isInPrelude(callee) || nameOf(callee).starts_with("__syncthreads")
                        || std::any_of(node.children.begin() + 1, node.children.end(), takesPointer));
    return calls || node.kind() == CXCursor_CompoundAssignOperator || node.mark == "=" || node.mark == "++"
        || node.mark == "--" || std::ranges::any_of(node.children, hasEffects);
}

Position expansionOf(CXSourceLocation location)
{
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getExpansionLocation(location, &file, nullptr, nullptr, &offset);
    return {file, offset};
}

FileSpan spanOf(CXSourceRange range)
{
    const Position begin = expansionOf(clang_getRangeStart(range)), end = positionOf(clang_getRangeEnd(range));
    return {begin.file, begin.offset, end.file == begin.file ? end.offset : std::string::npos};
}

FileSpan spanOf(CXCursor cursor)
{
    return spanOf(clang_getCursorExtent(cursor));
}

bool isFunction(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate;
}

bool isKernelFunction(CXCursor cursor)
{
    return isFunction(cursor) && hasChild(cursor, CXCursor_CUDAGlobalAttr);
}

bool isScope(CXCursor cursor)
{
    return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec
        || (cursor.kind == CXCursor_UnexposedDecl && nameOf(cursor).empty());
}

bool hasChild(CXCursor cursor, CXCursorKind kind)
{
    return std::ranges::count(childrenOf(cursor), kind, &CXCursor::kind) > 0;
}

bool isInPrelude(CXCursor declaration)
{
    return placeOf(declaration).file == cudaPreludeFile;
}

bool isInLibrary(CXCursor declaration)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(declaration));
}

// libclang gives the attribute's argument only as printed text. One that is no plain number, such as sizeof(T), gets
// the alignment of OpenCL's widest type.
int alignmentAskedBy(CXCursor variable)
{
    if (!hasChild(variable, CXCursor_AlignedAttr))
        return 0;
    const std::string text = take(clang_getCursorPrettyPrinted(variable, nullptr));
    int widest = 0;
    for (const std::string_view opening : {"aligned(", "alignas("}) {
        for (auto at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
            int bytes = 0;
            const char* end = std::from_chars(&text[at + opening.size()], &text.back(), bytes).ptr;
            widest = std::max(widest, *end == ')' ? bytes : widestAlignment);
        }
    }
    return widest > 0 ? widest : widestAlignment;
}

std::string annotationOf(CXCursor declaration)
{
    for (const CXCursor child : isInPrelude(declaration) ? childrenOf(declaration) : std::vector<CXCursor>()) {
        if (child.kind == CXCursor_AnnotateAttr)
            return nameOf(child);
    }
    return {};
}

} // namespace kiln::cuda
