#pragma once

#include "app/recorder/hooks.h"
#include "app/recorder/store.h"

namespace kiln::recorder {

/// The arguments of clEnqueueNDRangeKernel.
struct LaunchCall
{
    cl_command_queue queue = nullptr;
    cl_kernel kernel = nullptr;
    cl_uint dimensions = 1;
    const std::size_t *offset = nullptr, *global = nullptr, *local = nullptr;
    cl_uint waitCount = 0;
    const cl_event* waits = nullptr;
};

/// Whether the settings or the user's button choose the next launch of this kernel.
bool wantsCapture(const Name& kernel);

/// Stores one launch. A failure becomes a note in the log, and the application goes on.
class Capture
{
public:
    /// Waits for the queue, and stores the program and the arguments.
    Capture(const Driver& driver, const LaunchCall& call, const Kernel& kernel);
    /// Once the launch is queued: waits for it, and stores its memory again.
    void finish(std::uint32_t command);

private:
    /// A buffer, an image or a shared allocation. It is at the same position in the description's "memory".
    struct Memory
    {
        const void* handle = nullptr;
        std::size_t size = 0;
        bool isShared = false;
        std::optional<std::array<std::size_t, 3>> region{}; ///< of an image
    };

    void guarded(const std::function<void()>& work);
    void describe(const Kernel& kernel);
    Json describeArgument(const Argument& argument);
    Json describeShared(std::uintptr_t address);
    std::size_t addMemory(cl_mem handle, std::uint64_t root);
    std::string read(const Memory& memory) const;
    void storeContents(const char* key);

    const Driver& m_driver;
    const LaunchCall m_call;
    const Name& m_name;
    std::vector<Memory> m_memory;
    Json m_description;
    std::string m_stored; ///< the description's name; empty after a failure
};

} // namespace kiln::recorder
