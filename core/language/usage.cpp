#include "core/language/usage.h"

#include "core/language/layout.h"
#include "core/model/cuda.h"
#include "core/model/text.h"

#include <set>

namespace kiln::clang {
namespace {

constexpr std::array<std::string_view, 3> idFunctions{"get_global_id", "get_local_id", "get_group_id"};
constexpr std::array<std::string_view, 6> groupFunctions{"get_local_id", "get_group_id",       "get_local_size",
                                                         "barrier",      "work_group_barrier", "get_num_groups"};

/// Whether it is a translation's function for a thread's number in its block, which fits any number of dimensions.
bool isThreadRank(std::string_view name)
{
    return name.starts_with(libraryPrefix) && name.substr(libraryPrefix.size()).starts_with("own_number");
}

Shape extentsOf(CXType type)
{
    Shape extents;
    for (type = clang_getCanonicalType(type); type.kind == CXType_ConstantArray; type = clang_getArrayElementType(type))
        extents.push_back(static_cast<std::uint64_t>(clang_getArraySize(type)));
    return extents;
}

void collectPixels(CXCursor function, unsigned position, int depth, std::set<Parameter::Pixels>& found)
{
    using Pixels = Parameter::Pixels;
    const CXCursor image = clang_Cursor_getArgument(function, position);
    forEachDescendant(function, [&](CXCursor call) {
        for (int i = 0; call.kind == CXCursor_CallExpr && i < clang_Cursor_getNumArguments(call); ++i) {
            if (!clang_equalCursors(clang_getCursorReferenced(unwrapped(clang_Cursor_getArgument(call, i))), image))
                continue;
            const std::string name = nameOf(call);
            const CXCursor helper = clang_getCursorDefinition(call);
            if (name.starts_with("read_image") || name.starts_with("write_image"))
                found.insert(name.ends_with("ui") ? Pixels::UInt : name.ends_with('i') ? Pixels::Int : Pixels::Float);
            else if (depth < 3 && !clang_Cursor_isNull(helper))
                collectPixels(helper, i, depth + 1, found);
        }
    });
}

bool hasPointerType(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Pointer;
}

/// The name that a pointer is made from by casts and sums, or a null cursor.
CXCursor startOfPointer(CXCursor pointer)
{
    pointer = clang_Cursor_isNull(pointer) ? pointer : unwrapped(pointer);
    if (clang_Cursor_isNull(pointer) || pointer.kind == CXCursor_DeclRefExpr)
        return pointer;
    const std::vector<CXCursor> parts = childrenOf(pointer);
    if (pointer.kind == CXCursor_CStyleCastExpr)
        return startOfPointer(parts.back());
    if (pointer.kind == CXCursor_BinaryOperator && hasPointerType(pointer)
        && hasPointerType(parts[0]) != hasPointerType(parts[1]))
        return startOfPointer(parts[hasPointerType(parts[0]) ? 0 : 1]);
    return clang_getNullCursor();
}

/// The same for the pointer that an lvalue lies behind.
CXCursor startOfPlace(CXCursor place)
{
    const bool isDereference = place.kind == CXCursor_UnaryOperator && !hasPointerType(place);
    if (place.kind != CXCursor_ArraySubscriptExpr && place.kind != CXCursor_MemberRefExpr && !isDereference)
        return clang_getNullCursor();
    const std::vector<CXCursor> parts = childrenOf(place);
    return parts.empty()                                                     ? clang_getNullCursor()
         : place.kind == CXCursor_MemberRefExpr && !hasPointerType(parts[0]) ? startOfPlace(parts[0])
                                                                             : startOfPointer(parts[0]);
}

} // namespace

void findPixelTypes(CXCursor kernel, std::vector<Parameter>& parameters)
{
    for (unsigned i = 0; i < parameters.size(); ++i) {
        std::set<Parameter::Pixels> found;
        if (parameters[i].kind == Parameter::Kind::Image)
            collectPixels(kernel, i, 0, found);
        if (found.size() == 1) // a kernel with several may choose among them by the image's format
            parameters[i].pixels = *found.begin();
    }
}

// An operand that is read has an implicit cast around it, and `+=` is another kind of cursor. So a binary operator with
// a bare lvalue on its left is an assignment.
void findOnlyAssigned(CXCursor kernel, std::vector<Parameter>& parameters)
{
    std::vector<std::pair<CXCursor, std::size_t>> pointers; // the parameters, and the variables that start from one
    for (unsigned i = 0; i < parameters.size(); ++i)
        pointers.emplace_back(clang_Cursor_getArgument(kernel, i), i);
    const auto parameterOf = [&](CXCursor reference) -> std::optional<std::size_t> {
        for (const auto& [variable, position] : pointers) {
            if (reference.kind == CXCursor_DeclRefExpr
                && clang_equalCursors(clang_getCursorReferenced(reference), variable))
                return position;
        }
        return {};
    };
    std::vector<int> otherUses(parameters.size());
    const auto count = [&](CXCursor reference, int change) {
        if (const auto position = parameterOf(reference))
            otherUses[*position] += change;
    };
    const auto inspectStatement = [&](CXCursor statement) { // whose value is not used
        const std::vector<CXCursor> sides = childrenOf(statement);
        if (sides.size() != 2 || !hasPointerType(statement) || !parameterOf(sides[0]))
            return;
        if (statement.kind == CXCursor_CompoundAssignOperator)
            count(sides[0], -1);
        else if (statement.kind == CXCursor_BinaryOperator
                 && parameterOf(startOfPointer(sides[1])) == parameterOf(sides[0]))
            count(sides[0], -2);
    };
    forEachDescendant(kernel, [&](CXCursor cursor) {
        count(cursor, 1);
        if (cursor.kind == CXCursor_CompoundStmt) {
            std::ranges::for_each(childrenOf(cursor), inspectStatement);
        } else if (cursor.kind == CXCursor_BinaryOperator) {
            count(startOfPlace(childrenOf(cursor).at(0)), -1);
        } else if (cursor.kind == CXCursor_CallExpr && nameOf(cursor).starts_with("vstore")
                   && clang_Cursor_isNull(clang_getCursorDefinition(cursor))) {
            count(startOfPointer(clang_Cursor_getArgument(cursor, 2)), -1);
        } else if (cursor.kind == CXCursor_VarDecl && hasPointerType(cursor)) {
            if (const auto position = parameterOf(startOfPointer(clang_Cursor_getVarDeclInitializer(cursor)))) {
                --otherUses[*position];
                pointers.emplace_back(cursor, *position);
            }
        }
    });
    for (std::size_t i = 0; i < parameters.size(); ++i)
        parameters[i].isOnlyAssigned = parameters[i].isBuffer() && otherUses[i] == 0;
}

KernelUsage usageOf(CXCursor kernel)
{
    KernelUsage usage;
    std::set<std::string> seen{nameOf(kernel)};
    std::vector<CXCursor> pending{kernel};
    const auto inspect = [&](CXCursor cursor) {
        if (cursor.kind == CXCursor_VarDecl && spaceOf(clang_getCursorType(cursor)) == AddressSpace::Local) {
            if (usage.localArray.empty() && !nameOf(cursor).starts_with("kiln_"))
                usage.localArray = extentsOf(clang_getCursorType(cursor));
            usage.localBytes += std::max(clang_Type_getSizeOf(clang_getCursorType(cursor)), 0LL);
        }
        if (cursor.kind != CXCursor_CallExpr)
            return;
        const std::string name = nameOf(cursor);
        usage.usesGroups = usage.usesGroups || contains(groupFunctions, name) || isThreadRank(name);
        if (contains(idFunctions, name) && clang_Cursor_getNumArguments(cursor) == 1) {
            const std::int64_t dimension = constantOf(clang_Cursor_getArgument(cursor, 0)).value_or(0);
            usage.dimensions = std::max<std::size_t>(usage.dimensions, std::clamp<std::int64_t>(dimension + 1, 1, 3));
        } else if (name == "get_global_linear_id" || isThreadRank(name)) {
            usage.dimensions = std::max<std::size_t>(usage.dimensions, 1);
        } else if (seen.insert(name).second) {
            pending.push_back(clang_getCursorDefinition(cursor));
        }
    };
    while (!pending.empty()) {
        const CXCursor function = pending.back();
        pending.pop_back();
        if (!clang_Cursor_isNull(function))
            forEachDescendant(function, inspect);
    }
    return usage;
}

} // namespace kiln::clang
