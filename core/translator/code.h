#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace kiln::cuda {

/// Where something lies. A pointer to a texture or a function has one target in OpenCL, so each of those counts as a
/// space of its own, from FirstTarget on.
enum class Space : std::uint16_t { Unknown, Private, Global, Local, Constant, FirstTarget };
using Spaces = std::vector<Space>;

/// Holds a space. One that is kept belongs to a variable or an expression, and may be learnt later.
struct Cell
{
    Space space = Space::Unknown;
    bool isKept = false;
};
Cell* fixedCell(Space space);

/// The space of a value, and then that of each target that its pointers and references reach, depth first.
using Slots = std::vector<Cell*>;
Spaces spacesOf(std::span<Cell* const> slots);

/// How loosely an expression's outermost operator binds. The binary operators lie between Prefix and Assignment.
enum class Binding : std::uint8_t { Postfix, Prefix, Product, Choice = 12, Assignment, Comma };

/// An expression in OpenCL C.
struct Code
{
    enum class Form : std::uint8_t {
        Plain, ///< it is an lvalue in C if it is one in C++
        Indirect, ///< an lvalue only in C++, such as a ?:, which `address` points to
        Temporary, ///< a value that needs a variable before anything can point to it
        Copy, ///< the value of an lvalue whose address is not known
    };

    std::string text;
    Binding binding = Binding::Postfix;
    Slots slots{fixedCell(Space::Private)};
    Form form = Form::Plain;
    std::string address{}; ///< set only if the address is not just & before the text

    /// Returns the text, in brackets if it binds more loosely than `needed`.
    std::string as(Binding needed) const { return binding > needed ? "(" + text + ")" : text; }
    std::string asArgument() const { return as(Binding::Assignment); }
    Space space() const { return slots.front()->space; }
    /// Of a pointer's target.
    Space target() const { return slots.at(1)->space; }
    bool hasAddress() const { return form <= Form::Indirect; }
};

Code prefixed(const std::string& prefix, const Code& operand);
/// Returns `code` as a private value with the targets of `pointer`.
Code pointingLike(Code code, const Code& pointer);
/// The lvalue that a pointer refers to.
Code pointee(const Code& pointer);
/// The place must have an address.
Code addressOf(const Code& place);
/// Puts expressions that end with ", " before the code, which stays an lvalue if it is one.
Code after(const std::string& before, Code code, bool isLvalue = false);

} // namespace kiln::cuda
