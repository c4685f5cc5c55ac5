#include "core/language/repairs.h"

#include "core/language/layout.h"
#include "core/language/translation_unit.h"
#include "core/model/assertion.h"
#include "core/model/cuda.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <set>

namespace kiln::clang {
namespace {

constexpr std::string_view trigonometryRepairs =
#include "trigonometry_repairs.cl.inc"
    ;

struct WrittenToken
{
    std::string file; ///< is empty for a token that was pasted together with ##
    std::size_t begin = 0, end = 0;
    std::string text;

    auto operator<=>(const WrittenToken&) const = default;
};

WrittenToken writtenAt(CXCursor cursor, CXSourceLocation location)
{
    const Token token = tokenAt(cursor, location);
    const std::string path = token.file ? pathOf(token.file) : "";
    return {path == preludeFile ? std::string(preludeName) : path, token.begin, token.end, token.text};
}

WrittenToken nameTokenOf(CXCursor cursor)
{
    return writtenAt(cursor, clang_getCursorLocation(cursor));
}

WrittenToken firstTokenOf(CXCursor cursor)
{
    return writtenAt(cursor, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

/// Of a block. It has no file if the two braces are written in different places.
WrittenToken closingBraceOf(CXCursor block)
{
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(block);
    const auto tokenAt = [&](CXFile file, std::size_t offset) {
        return writtenAt(block, clang_getLocationForOffset(unit, file, static_cast<unsigned>(offset)));
    };
    const Position end = positionOf(clang_getRangeEnd(clang_getCursorExtent(block)));
    if (WrittenToken last = tokenAt(end.file, end.offset - 1); last.text == "}")
        return last;
    // libclang gives no such place inside a macro, whose definition is searched instead.
    WrittenToken token = firstTokenOf(block);
    CXFile file = clang_getFile(unit, token.file.c_str());
    for (int depth = 1; depth > 0 && file;) {
        const std::size_t passed = token.end;
        token = tokenAt(file, passed);
        if (token.end <= passed || token.text == "define")
            return {};
        depth += token.text == "{" ? 1 : token.text == "}" ? -1 : 0;
    }
    return file ? token : WrittenToken();
}

Diagnostic refusalAt(CXCursor cursor, std::string message)
{
    const Place place = placeOf(clang_getCursorLocation(cursor));
    return {Severity::Error, place.file, place.line, place.column, std::move(message)};
}

std::vector<CXCursor> declaredParameters(CXCursor function)
{
    std::vector<CXCursor> parameters;
    for (int i = 0; i < clang_Cursor_getNumArguments(function); ++i)
        parameters.push_back(clang_Cursor_getArgument(function, i));
    return parameters;
}

template<typename Test>
std::optional<CXCursor> findBelow(const std::vector<CXCursor>& functions, const Test& test)
{
    std::optional<CXCursor> found;
    for (auto function = functions.begin(); function != functions.end() && !found; ++function) {
        forEachDescendant(*function, [&](CXCursor cursor) {
            if (!found && test(cursor))
                found = cursor;
        });
    }
    return found;
}

/// Renames the parameter, and declares a copy under the old name at the start of the body.
Repair copyParameter(CXCursor function, CXCursor parameter)
{
    const std::string name = nameOf(parameter);
    Repair repair{refusalAt(parameter, fmt::format("This driver lets a change to the struct parameter '{}' reach the "
                                                   "next work-item, and Kiln cannot copy it here. Copy it to a "
                                                   "variable, and change that.",
                                                   name))};
    const WrittenToken declared = nameTokenOf(parameter);
    // A macro's argument stands for the declaration and the uses alike, so the uses would be renamed too.
    const auto sharesToken = [&](CXCursor use) {
        return use.kind == CXCursor_DeclRefExpr && nameOf(use) == name && nameTokenOf(use) == declared;
    };
    if (findBelow({function}, sharesToken))
        return repair;
    const WrittenToken brace = firstTokenOf(childrenOf(function).back());
    repair.insertions = {
        {declared.file, declared.begin, std::string(renamedPrefix)},
        {brace.file, brace.end, fmt::format(" __typeof__({0}{1}) {1} = {0}{1}; ", renamedPrefix, name)}};
    return repair;
}

void repairStructParameters(const std::vector<CXCursor>& functions, const WriteFinder& writes,
                            std::vector<Repair>& repairs)
{
    std::set<WrittenToken> changed;
    for (const CXCursor function : functions) {
        for (const CXCursor parameter : declaredParameters(function)) {
            const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
            if (type.kind == CXType_Record && !clang_isConstQualifiedType(type) && isKernel(declarationOf(function))
                && writes.mayWriteParameter(parameter))
                changed.insert(nameTokenOf(parameter));
        }
    }
    // One macro may declare the parameters of several functions, and then each of them needs the copy.
    for (auto function = functions.begin(); !changed.empty() && function != functions.end(); ++function) {
        for (const CXCursor parameter : declaredParameters(*function)) {
            if (changed.contains(nameTokenOf(parameter)))
                repairs.push_back(copyParameter(*function, parameter));
        }
    }
}

/// Whether a value of the type may be or lead to an address in local memory.
bool leadsToLocal(CXType type, int depth = 0)
{
    constexpr int deepest = 4; // a struct may point to its own kind
    constexpr unsigned genericSpace = 5;
    type = clang_getCanonicalType(type);
    if (depth > deepest || type.kind == CXType_Invalid)
        return false;
    if (spaceOf(type) == AddressSpace::Local || clang_getAddressSpace(type) == genericSpace)
        return true;
    if (type.kind != CXType_Record)
        return leadsToLocal(type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type),
                            depth + 1);
    return std::ranges::any_of(fieldsOf(type),
                               [&](CXCursor field) { return leadsToLocal(clang_getCursorType(field), depth + 1); });
}

// The optimiser folds a constant argument into a function when it knows all its callers. The driver then misses that
// use of the variable, unless the function is inlined into the kernel.
Repair inlineFunction(CXCursor helper)
{
    Repair repair{
        refusalAt(helper, fmt::format("This driver lets all work-groups share a __local variable that the static "
                                      "function '{}' gets, and Kiln cannot prevent that here. Remove 'static'.",
                                      nameOf(helper)))};
    const auto forbidsInlining = [](std::string_view text) {
        return text.find("noinline") != std::string::npos || text.find("optnone") != std::string::npos;
    };
    if (declarationOf(helper).find("::noinline") != std::string::npos) // in [[ ]], the name is not the first token
        return repair;
    for (const CXCursor child : childrenOf(helper)) {
        const WrittenToken attribute = clang_isAttribute(child.kind) ? firstTokenOf(child) : WrittenToken();
        if (forbidsInlining(attribute.text)) { // the prefix makes it an unknown attribute, which is ignored
            repair.insertions.push_back({attribute.file, attribute.begin, "kiln_"});
        }
    }
    const WrittenToken start = firstTokenOf(helper);
    repair.insertions.push_back({start.file, start.begin, " __attribute__((always_inline)) "});
    return repair;
}

void repairStaticFunctions(const std::vector<CXCursor>& functions, std::vector<Repair>& repairs)
{
    const auto takesLocal = [](CXCursor parameter) { return leadsToLocal(clang_getCursorType(parameter)); };
    std::vector<CXCursor> helpers;
    for (const CXCursor function : functions) {
        if (clang_getCursorLinkage(function) == CXLinkage_Internal
            && std::ranges::any_of(declaredParameters(function), takesLocal))
            helpers.push_back(function);
    }
    const auto isLocalVariable = [](CXCursor cursor) {
        return cursor.kind == CXCursor_VarDecl && spaceOf(clang_getCursorType(cursor)) == AddressSpace::Local;
    };
    if (helpers.empty() || !findBelow(functions, isLocalVariable))
        return;
    for (const CXCursor helper : helpers) {
        const auto isItsCall = [&](CXCursor cursor) {
            return cursor.kind == CXCursor_CallExpr && clang_equalCursors(clang_getCursorDefinition(cursor), helper);
        };
        if (findBelow(functions, isItsCall))
            repairs.push_back(inlineFunction(helper));
    }
}

void repairTrigonometry(const std::vector<CXCursor>& functions, std::vector<Repair>& repairs)
{
    const auto isAffected = [](CXCursor call) {
        constexpr std::array names{"sin", "cos", "tan", "sincos", "half_sin", "half_cos", "half_tan"};
        if (call.kind != CXCursor_CallExpr)
            return false;
        const CXType type = clang_getCanonicalType(clang_getCursorType(call));
        return type.kind == CXType_ExtVector && clang_getElementType(type).kind == CXType_Float
            && contains(names, nameOf(call)) && clang_Cursor_isNull(clang_getCursorDefinition(call));
    };
    if (const auto call = findBelow(functions, isAffected))
        repairs.push_back({refusalAt(*call, fmt::format("This driver computes '{}' wrongly in a float vector that has "
                                                        "one large lane, and Kiln cannot replace it here. Call it "
                                                        "for each lane.",
                                                        nameOf(*call))),
                           {{std::string(preludeName), 0, std::string(trigonometryRepairs)}}});
}

// After the driver's iteration limit, every loop ends after one pass. So a kernel runs a test loop as it returns.
void repairLoopLimit(const std::vector<CXCursor>& functions, std::vector<Repair>& repairs)
{
    const auto loop = findBelow(functions, [](CXCursor cursor) {
        return contains(std::array{CXCursor_ForStmt, CXCursor_WhileStmt, CXCursor_DoStmt, CXCursor_GotoStmt},
                        cursor.kind);
    });
    if (!loop)
        return;
    const std::string test = fmt::format("#ifndef KILN_TRIES_A_LOOP\n#define KILN_TRIES_A_LOOP\n"
                                         "static void kiln_try_a_loop(void) {{ uint x = 0;"
                                         " for (uint i = 0; i <= get_work_dim(); i++) x = x * x + 3;"
                                         " if (x <= 3) {}; }}\n#endif\n",
                                         loopLimitReport());
    Repair repair{refusalAt(*loop,
                            "This driver cuts long loops short, and Kiln cannot watch for that in a kernel whose "
                            "body a macro makes in this way. Choose another device."),
                  {{std::string(preludeName), 0, test}}};
    for (const CXCursor function : functions) {
        if (!isKernel(declarationOf(function)))
            continue;
        forEachDescendant(function, [&](CXCursor cursor) {
            if (cursor.kind == CXCursor_ReturnStmt && childrenOf(cursor).empty()) {
                const WrittenToken word = firstTokenOf(cursor);
                repair.insertions.push_back({word.file, word.end, " kiln_try_a_loop()"});
            }
        });
        const WrittenToken last = closingBraceOf(childrenOf(function).back());
        repair.insertions.push_back({last.file, last.begin, " kiln_try_a_loop(); "});
    }
    repairs.push_back(std::move(repair));
}

} // namespace

std::vector<Repair> findRepairs(const std::vector<CXCursor>& functions, const WriteFinder& writes,
                                const std::vector<CompilerBug>& bugs)
{
    std::vector<Repair> repairs;
    if (contains(bugs, CompilerBug::StructParameter))
        repairStructParameters(functions, writes, repairs);
    if (contains(bugs, CompilerBug::LocalInStaticFunction))
        repairStaticFunctions(functions, repairs);
    if (contains(bugs, CompilerBug::VectorTrigonometry))
        repairTrigonometry(functions, repairs);
    if (contains(bugs, CompilerBug::LoopLimit))
        repairLoopLimit(functions, repairs);
    return repairs;
}

} // namespace kiln::clang
