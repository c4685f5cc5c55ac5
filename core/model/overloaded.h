#pragma once

namespace kiln {

/// One callable from several lambdas, for std::visit.
template<typename... Lambdas>
struct Overloaded : Lambdas...
{
    using Lambdas::operator()...;
};

template<typename... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

} // namespace kiln
