#pragma once

#include "core/model/error.h"
#include "core/model/opencl_errors.h"

// Kiln knows OpenCL 3.0 and runs on 1.2, so it asks a device's version before any newer call.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <memory>
#include <vector>

namespace kiln::cl {

/// Throws an Error that says "The driver could not <action>", and why.
void check(cl_int code, std::string_view action);

template<auto Release>
struct Releaser
{
    void operator()(auto* object) const { Release(object); }
};

template<typename Pointer, auto Release>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Releaser<Release>>;

/// Calls a clCreate… function, whose last parameter receives the error code.
template<typename Create, typename... Arguments>
auto create(std::string_view action, Create function, Arguments... arguments)
{
    cl_int code = CL_SUCCESS;
    auto* object = function(arguments..., &code);
    check(code, action);
    return object;
}

/// Calls a clGet…Info function for a value, a std::vector of values or a std::string.
template<typename T, typename Query, typename... Arguments>
T info(Query query, Arguments... arguments)
{
    const auto ask = [&](std::size_t size, void* to, std::size_t* needed) {
        check(query(arguments..., size, to, needed), "answer a query");
    };
    T value{};
    if constexpr (requires { value.resize(0); }) {
        std::size_t size = 0;
        ask(0, nullptr, &size);
        value.resize(size / sizeof(typename T::value_type)); // NOLINT(bugprone-sizeof-expression): may be a handle
        if (size > 0)
            ask(size, value.data(), nullptr);
        if constexpr (std::is_same_v<T, std::string>)
            value.resize(std::min(value.size(), value.find('\0')));
    } else {
        ask(sizeof(T), &value, nullptr);
    }
    return value;
}

} // namespace kiln::cl
