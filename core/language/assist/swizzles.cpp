#include "core/language/assist/swizzles.h"

#include "core/model/text.h"

#include <fmt/format.h>

#include <charconv>

namespace kiln::clang {
namespace {

struct Vector
{
    std::string element;
    std::size_t lanes = 0;
};

/// Reads the last type that a message quotes: 'float4' (vector of 4 'float' values), or 'real4' (aka 'float4').
Vector vectorIn(std::string_view message)
{
    const auto parts = split(message, '\'');
    if (parts.size() < 3)
        return {};
    constexpr std::string_view note = "(vector of ";
    const std::string& type = parts[parts.size() - 2];
    Vector vector;
    if (const auto at = message.find(note); at != std::string_view::npos) {
        vector.element = replaced(type, "unsigned ", "u");
        std::from_chars(message.data() + at + note.size(), message.end(), vector.lanes);
        return vector;
    }
    const std::string name = split(type, ' ').back();
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    vector.element = name.substr(0, digits);
    std::from_chars(name.data() + digits, name.data() + name.size(), vector.lanes);
    return contains(builtinTypeNames(), name) ? vector : Vector();
}

/// A half-typed statement is often missing from the syntax tree, but its diagnostics are not. So the dot becomes an
/// arrow, and clang's complaint that the operand is no pointer names its type.
Vector vectorBefore(ResidentUnit& unit, CodeContext context, std::size_t dot)
{
    std::ranges::find(context.program.files, context.file, &SourceFile::path)->text.replace(dot, 1, "->x");
    unit.update(context);
    const CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit.get());
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i) {
        const CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const Position at = positionOf(clang_getDiagnosticLocation(diagnostic));
        if (at.offset >= dot && at.offset <= dot + 2 && at.file == unit.file())
            return vectorIn(take(clang_getDiagnosticSpelling(diagnostic)));
    }
    return {};
}

} // namespace

std::vector<Completion> swizzlesAt(ResidentUnit& unit, CodeContext context, std::size_t dot)
{
    const Vector vector = vectorBefore(unit, std::move(context), dot);
    if (vector.lanes < 2)
        return {};
    std::vector<Completion> swizzles;
    const auto add = [&](std::string name, std::size_t lanes) {
        swizzles.push_back(
            {std::move(name), Completion::Kind::Field, vector.element + (lanes > 1 ? std::to_string(lanes) : "")});
    };
    if (vector.lanes <= 4) {
        const std::string letters = std::string("xyzw").substr(0, vector.lanes);
        for (const char letter : letters)
            add({letter}, 1);
        for (std::size_t count = 2; count <= vector.lanes; ++count)
            add(letters.substr(0, count), count);
        if (vector.lanes == 4)
            add("zw", 2);
    }
    for (const char* half : {"lo", "hi", "even", "odd"})
        add(half, (vector.lanes + 1) / 2);
    for (std::size_t lane = 0; lane < vector.lanes; ++lane)
        add(fmt::format("s{:x}", lane), 1);
    return swizzles;
}

} // namespace kiln::clang
