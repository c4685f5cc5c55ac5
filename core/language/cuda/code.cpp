#include "core/language/cuda/code.h"

#include <utility>

namespace kiln::cuda {

Code prefixed(const std::string& prefix, const Code& operand)
{
    const bool wouldJoin = operand.text.starts_with(prefix.back()) && prefix.back() != '*';
    return {prefix + operand.as(wouldJoin ? Code::Binding::Postfix : Code::Binding::Prefix), Code::Binding::Prefix};
}

Code pointingLike(Code code, const Code& pointer)
{
    code.spaces = pointer.spaces;
    code.spaces.front() = Space::Private;
    return code;
}

Code asPlace(Code code)
{
    if (std::exchange(code.isChoice, false)) {
        code.text = "*" + code.address;
        code.binding = Code::Binding::Prefix;
    }
    return code;
}

Code placed(Code code, CXType type)
{
    code.isArray = isArray(type);
    if (code.isArray)
        code.spaces.insert(code.spaces.begin(), Space::Private);
    return code;
}

Code pointee(const Code& pointer, std::string text, Code::Binding binding, CXType type)
{
    Code code{std::move(text), binding, {pointer.spaces.begin() + 1, pointer.spaces.end()}, true};
    if (code.spaces.empty())
        code.spaces = {Space::Global};
    code.spaces.resize(spacesFor(type, {}, {}).size(), Space::Global);
    code.variable = pointer.variable;
    return placed(std::move(code), type);
}

Code addressOf(const Code& place)
{
    Code code{place.address.empty() ? "&" + place.as(Code::Binding::Prefix) : place.address, Code::Binding::Prefix,
              place.spaces};
    if (!place.isArray)
        code.spaces.insert(code.spaces.begin(), Space::Private);
    code.variable = place.variable;
    return code;
}

} // namespace kiln::cuda
