#pragma once

#include "app/recorder/process.h"

#include <tuple>

// Every loader calls a driver through the table of functions that its objects point to. The recorder puts its own
// functions in that table.

namespace kiln::recorder {

/// A driver's own functions.
using Driver = cl_icd_dispatch;

/// The driver of any OpenCL object.
const Driver& driverOf(const void* object);

/// One call by the application. It is logged if it fails, or if a hook asks for that.
class Call
{
public:
    Call(Function function, const Driver& driver)
        : driver(driver)
        , record{.function = function}
    {
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    bool succeeded() const { return record.error == CL_SUCCESS; }

    const Driver& driver;
    recording::CallRecord record;
    bool isLogged = false;
    cl_kernel kernel = nullptr; ///< that it is about
};

template<typename Result, typename... Parameters>
class DriverCall : public Call
{
public:
    DriverCall(Function function, const Driver& driver, Result (*real)(Parameters...))
        : Call(function, driver)
        , m_real(real)
    {
    }

    /// Calls the driver, and notes the times and the error.
    Result operator()(Parameters... arguments)
    {
        record.start = now();
        if constexpr (std::is_void_v<Result>) {
            m_real(arguments...);
        } else {
            const Result result = untimed(arguments...);
            record.end = now();
            return result;
        }
    }

    /// For calls that are too short to show, so that the clock would cost more than they do.
    Result untimed(Parameters... arguments)
    {
        if constexpr (std::is_same_v<Result, cl_int>) {
            return record.error = m_real(arguments...);
        } else if constexpr ((std::is_same_v<Parameters, cl_int*> || ...)) {
            std::tuple all(arguments...);
            cl_int* theirs = std::exchange(std::get<sizeof...(Parameters) - 1>(all), &record.error);
            const Result result = std::apply(m_real, all);
            if (theirs)
                *theirs = record.error;
            return result;
        } else {
            return m_real(arguments...);
        }
    }

private:
    Result (*m_real)(Parameters...);
};

/// Puts hooks in a driver's table.
class Patcher
{
public:
    /// `version` is 120 for OpenCL 1.2. An older driver's table is shorter.
    Patcher(Driver& table, Driver& original, int version)
        : m_table(table)
        , m_original(original)
        , m_version(version)
    {
    }

    /// `Body` takes a DriverCall and the function's arguments.
    template<Function function, auto entry, typename Body>
    void hook(int version, Body)
    {
        if (version <= m_version && m_table.*entry)
            install<function, entry, Body>(m_table.*entry);
    }

    /// The hook for a function of any driver; null if there is none.
    static void* hookNamed(std::string_view name);

private:
    template<typename... Parameters>
    static const void* objectIn(Parameters... arguments)
    {
        const std::tuple all(arguments...);
        if constexpr (std::is_same_v<std::tuple_element_t<0, std::tuple<Parameters...>>, cl_uint>)
            return *std::get<const cl_event*>(all);
        else if constexpr (std::is_same_v<std::tuple_element_t<0, std::tuple<Parameters...>>,
                                          const cl_context_properties*>)
            return *std::get<const cl_device_id*>(all);
        else
            return std::get<0>(all);
    }

    template<Function function, auto entry, typename Body, typename Result, typename... Parameters>
    void install(Result (*&slot)(Parameters...))
    {
        Result (*const hook)(Parameters...) = [](Parameters... arguments) -> Result {
            const Driver& driver = driverOf(objectIn(arguments...));
            DriverCall<Result, Parameters...> call(function, driver, driver.*entry);
            return Body()(call, arguments...);
        };
        m_original.*entry = slot;
        replace(function, reinterpret_cast<void**>(&slot), reinterpret_cast<void*>(hook));
    }

    static void replace(Function function, void** slot, void* hook);

    Driver &m_table, &m_original;
    int m_version;
};

/// Takes the OpenCL version that brought the function, its name, and the hook's body.
#define KILN_HOOK(version, name, ...) patcher.hook<Function::name, &Driver::name>(version, __VA_ARGS__)

/// Hooks the driver of a platform, unless that is done.
void hookDriverOf(cl_platform_id platform);

void hookQueues(Patcher& patcher);
void hookCommands(Patcher& patcher);
void hookMemory(Patcher& patcher);
void hookPrograms(Patcher& patcher);
void hookKernels(Patcher& patcher);

/// The body of a hook that only logs failures.
constexpr auto passOn = [](auto& call, auto... arguments) { return call.untimed(arguments...); };

/// Calls a clGet…Info function for a plain value or a text, which is empty after a failure.
template<typename Value, typename Query, typename... Arguments>
Value ask(Query query, Arguments... arguments)
{
    Value value{};
    if constexpr (requires { value.resize(0); }) {
        std::size_t size = 0;
        query(arguments..., 0, nullptr, &size);
        value.resize(size / sizeof(value[0])); // NOLINT(bugprone-sizeof-expression): it may be a handle
        if (size > 0)
            query(arguments..., size, value.data(), nullptr);
        if constexpr (std::is_same_v<Value, std::string>)
            value.resize(std::min(value.size(), value.find('\0')));
    } else {
        query(arguments..., sizeof(value), &value, nullptr); // NOLINT(bugprone-sizeof-expression): likewise
    }
    return value;
}

} // namespace kiln::recorder
