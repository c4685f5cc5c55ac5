#include "core/translator/code.h"

#include <map>

namespace kiln::cuda {

Cell* fixedCell(Space space)
{
    static std::map<Space, Cell> cells;
    return &cells.try_emplace(space, Cell{space}).first->second;
}

Spaces spacesOf(std::span<Cell* const> slots)
{
    Spaces spaces;
    for (const Cell* cell : slots)
        spaces.push_back(cell->space);
    return spaces;
}

Code prefixed(const std::string& prefix, const Code& operand)
{
    const bool wouldJoin = operand.text.starts_with(prefix.back()) && prefix.back() != '*' && prefix.back() != ')';
    return {prefix + operand.as(wouldJoin ? Binding::Postfix : Binding::Prefix), Binding::Prefix};
}

Code pointingLike(Code code, const Code& pointer)
{
    code.slots = pointer.slots;
    code.slots.front() = fixedCell(Space::Private);
    return code;
}

Code pointee(const Code& pointer)
{
    Code code = prefixed("*", pointer);
    code.slots.assign(pointer.slots.begin() + 1, pointer.slots.end());
    code.address = pointer.as(Binding::Prefix);
    return code;
}

Code addressOf(const Code& place)
{
    Code code{place.address.empty() ? "&" + place.as(Binding::Prefix) : place.address, Binding::Prefix, place.slots};
    code.slots.insert(code.slots.begin(), fixedCell(Space::Private));
    return code;
}

Code after(const std::string& before, Code code, bool isLvalue)
{
    if (before.empty())
        return code;
    if (isLvalue && code.hasAddress()) {
        code.address = "(" + before + addressOf(code).text + ")";
        code.form = Code::Form::Indirect;
    }
    code.text = "(" + before + code.text + ")";
    code.binding = Binding::Postfix;
    return code;
}

} // namespace kiln::cuda
