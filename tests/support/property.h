#pragma once

#include <QByteArray>

#include <rapidcheck.h>

namespace kiln::test {

/// Checks a property on the same 200 cases every time. Set RC_PARAMS to try others.
template<typename Property>
bool holds(Property&& property)
{
    if (!qEnvironmentVariableIsSet("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=1 max_success=200");
    return rc::check(std::forward<Property>(property));
}

/// A number from `low` to `high`, both included, whatever the size of the case.
template<typename T>
T draw(T low, T high)
{
    return *rc::gen::resize(100, rc::gen::inRange<T>(low, high + 1));
}

template<typename List>
auto pick(const List& list)
{
    return list[draw<std::size_t>(0, std::size(list) - 1)];
}

} // namespace kiln::test
