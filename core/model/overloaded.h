#pragma once

#include <type_traits>

namespace kiln {

template<typename... Lambdas>
struct Overloaded : Lambdas...
{
    using Lambdas::operator()...;
};

template<typename... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

/// Lets one lambda of a visit take several alternatives by name. Unlike a plain `auto`, it refuses one that is added
/// later.
template<typename T, typename... Choices>
concept OneOf = (std::is_same_v<std::remove_cv_t<T>, Choices> || ...);

} // namespace kiln
