#pragma once

#include "app/recorder/log.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

// What the recorder knows of the application's objects. An entry lasts until a new object gets its address.

namespace kiln::recorder {

using recording::Function;

/// A text in the log.
struct Name
{
    std::string text;
    std::uint32_t number = 0;
    std::uint32_t launches = 0; ///< of the kernels that have it
};

struct Queue
{
    struct Command
    {
        cl_event event = nullptr;
        std::uint32_t number = 0;
    };

    std::uint32_t number = 0;
    bool hidesTimes = false; ///< only the recorder has asked for profiling
    std::vector<cl_queue_properties> properties{}; ///< as the driver would report the application's
    std::deque<Command> unfinished{};
};

/// What is compiled as one.
struct Unit
{
    std::string form; ///< "source", "spirv" or "binary"
    std::string code;
    std::string options{}, folder{}; ///< the working folder of its build
    std::map<std::string, std::string> headers{}; ///< texts by absolute path
    bool isRecalled = false; ///< the application loaded a binary, which an earlier run made from this
};

/// It has several units if it was linked.
using Program = std::vector<Unit>;

struct Argument
{
    enum class Kind { Unset, Bytes, Size, SharedPointer };

    Kind kind = Kind::Unset;
    std::string bytes;
    std::size_t size = 0;
};

struct Kernel
{
    Name* name = nullptr;
    std::shared_ptr<const Program> program{}; ///< null if the recorder did not see how it was made
    cl_program replacedProgram = nullptr; ///< the application's, if the kernel comes from another
    std::vector<Argument> arguments{};
};

/// A buffer, an image or a sampler.
struct Object
{
    bool isSampler = false;
    std::uint64_t root = 0; ///< shared by a buffer and its sub-buffers
};

struct SharedAllocation
{
    std::size_t size = 0;
    std::uint64_t root = 0;
    bool isFineGrained = false;
};

struct Process
{
    Name& nameOf(const std::string& text);
    /// Logs a text once.
    void note(const std::string& text);

    std::mutex mutex;
    Log log;
    std::map<std::string, Name> names;
    std::set<std::string> notes;
    std::uint32_t commandCount = 0;
    std::uint64_t rootCount = 0;
    std::int64_t collected = 0; ///< when times last were
    std::deque<Queue> allQueues;
    std::set<Queue*> busyQueues; ///< those with unfinished commands
    std::unordered_map<cl_command_queue, Queue*> queues;
    std::unordered_map<cl_program, std::shared_ptr<const Program>> programs;
    std::unordered_map<cl_kernel, std::shared_ptr<Kernel>> kernels;
    std::unordered_map<const void*, Object> objects;
    std::map<std::uintptr_t, SharedAllocation> sharedMemory;
    std::set<cl_event> openUserEvents;
};

/// Holds the process's lock. Never call a driver meanwhile: it may call back into the application, and so into a hook.
class Locked
{
public:
    Locked();
    Process* operator->() const { return &m_process; }

private:
    Process& m_process;
    std::lock_guard<std::mutex> m_lock;
};

/// Logs the times of the commands that have finished, and releases their events.
void collectTimes(bool isLast = false);

} // namespace kiln::recorder
