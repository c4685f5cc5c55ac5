#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

// Asks the compiler for a struct's fields and an enum's size, so that no list of them can be incomplete.

namespace kiln::ipc {

/// Stands for any one field in a struct's braces.
struct AnyField
{
    template<typename T>
    operator T() const;
};

template<typename T, typename... Fields>
constexpr std::size_t fieldCount()
{
    if constexpr (requires { T{Fields()..., AnyField()}; })
        return fieldCount<T, Fields..., AnyField>();
    else
        return sizeof...(Fields);
}

/// Calls `visit` with all fields of a plain struct. A structured binding compiles only if it names each of them.
template<typename T, typename Visit>
void withFields([[maybe_unused]] T& value, [[maybe_unused]] const Visit& visit)
{
    static_assert(std::is_aggregate_v<T>, "A class with a constructor needs its own overloads in codec.cpp.");
    constexpr std::size_t count = fieldCount<std::remove_const_t<T>>();
    static_assert(count <= 18, "Add a line below for a struct with this many fields.");
#define KILN_BIND(number, ...)                                                                                         \
    if constexpr (count == (number)) {                                                                                 \
        auto& [__VA_ARGS__] = value;                                                                                   \
        visit(__VA_ARGS__);                                                                                            \
    }
    KILN_BIND(1, a)
    KILN_BIND(2, a, b)
    KILN_BIND(3, a, b, c)
    KILN_BIND(4, a, b, c, d)
    KILN_BIND(5, a, b, c, d, e)
    KILN_BIND(6, a, b, c, d, e, f)
    KILN_BIND(7, a, b, c, d, e, f, g)
    KILN_BIND(8, a, b, c, d, e, f, g, h)
    KILN_BIND(9, a, b, c, d, e, f, g, h, i)
    KILN_BIND(10, a, b, c, d, e, f, g, h, i, j)
    KILN_BIND(11, a, b, c, d, e, f, g, h, i, j, k)
    KILN_BIND(12, a, b, c, d, e, f, g, h, i, j, k, l)
    KILN_BIND(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    KILN_BIND(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    KILN_BIND(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    KILN_BIND(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    KILN_BIND(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    KILN_BIND(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
#undef KILN_BIND
}

/// GCC and Clang write a value that has no enumerator as a cast, as in "value = (Status)9".
template<auto value>
constexpr bool isEnumerator()
{
    constexpr std::string_view name = __PRETTY_FUNCTION__;
    return name[name.rfind('=') + 2] != '(';
}

/// Counts the enumerators of an enum class that numbers them from 0 without gaps.
template<typename Enum, std::size_t count = 0>
constexpr std::size_t enumeratorCount()
{
    if constexpr (isEnumerator<static_cast<Enum>(count)>())
        return enumeratorCount<Enum, count + 1>();
    else
        return count;
}

} // namespace kiln::ipc
