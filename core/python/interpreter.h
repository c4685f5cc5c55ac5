#pragma once

#include "core/model/diagnostic.h"
#include "core/model/error.h"
#include "core/model/plan.h"
#include "core/os/child_process.h"
#include "core/os/shared_memory.h"

#include <map>

namespace kiln {

struct PythonFunction
{
    std::string path, name;
    std::string text; ///< of the file, with any unsaved edits
    std::string folder; ///< to run in
};

struct PythonParameter
{
    std::string name;
    bool hasDefault = false;
};

struct SharedArray
{
    BufferLayout layout;
    std::shared_ptr<const os::SharedMemory> memory;
};

struct PythonArguments
{
    Scope params;
    std::map<std::string, SharedArray> arrays;
};

/// An exception or another mistake at a place in the user's Python.
class PythonError : public Error
{
public:
    PythonError(Outcome outcome, Diagnostic place)
        : Error(std::move(outcome))
        , diagnostic(std::move(place))
    {
    }

    Diagnostic diagnostic;
};

/// Python in a child process, which a stop or a time limit kills. Calls block, and come from one thread at a time.
class Interpreter
{
public:
    struct Limits
    {
        std::stop_token stop;
        std::chrono::duration<double> timeout{0};
    };

    /// Lets Python import NumPy while the caller does something else. It runs none of the user's code.
    void warmUp();
    /// Starts afresh if the function's file, or any that Python has read since, has changed. Returns a number that
    /// stays the same for as long as earlier results hold.
    std::uint64_t refresh(const PythonFunction& function);

    const std::vector<PythonParameter>& parametersOf(const PythonFunction& function, const Limits& limits);
    void call(const PythonFunction& function, const PythonArguments& arguments, const SharedArray& result,
              const Limits& limits);
    /// The end of what the user's code has printed since the last call.
    std::string takePrinted() { return m_process.takeErrors(); }

private:
    std::error_code start();
    std::string exchange(const std::string& request, const Limits& limits);
    auto ask(const PythonFunction& function, auto request, const Limits& limits);

    os::ChildProcess m_process;
    std::string m_program;
    std::uint64_t m_generation = 0;
    std::map<std::string, std::string> m_texts; ///< of the files with functions, by path
    std::map<std::string, std::string> m_identities; ///< of the other files that Python has read
    std::map<std::pair<std::string, std::string>, std::vector<PythonParameter>> m_parameters;
};

} // namespace kiln
