#pragma once

#include "core/model/signature.h"
#include "core/opencl/memory.h"

#include <set>
#include <span>

namespace kiln::cl {

class Program;

class Kernel
{
public:
    explicit Kernel(cl_kernel kernel)
        : m_handle(kernel)
    {
    }

    cl_kernel get() const { return m_handle.get(); }

    /// Queries the driver about the kernel. Call it before setting __local arguments, which the driver would count too.
    KernelInfo describe(const Device& device) const;

    /// `set` must set every argument through the functions below, and may be called twice.
    template<typename Set>
    void setArguments(const Set& set) const
    {
        set();
        if (m_needsRenewal) {
            renew(program());
            set();
        }
    }

    /// Refuses a sampler parameter that the driver would abort on.
    void checkSampler(cl_uint index, const Device& device) const;

    void setData(cl_uint index, std::span<const std::byte> bytes) const;
    void setMemory(cl_uint index, const Memory* memory) const; ///< may be null
    void setSampler(cl_uint index, cl_sampler sampler) const;
    void setLocal(cl_uint index, std::size_t bytes) const;
    /// Names the shared virtual allocations that the kernel may reach through stored pointers. Call it before setting
    /// the arguments, which it may drop.
    void declareSvm(const std::vector<void*>& allocations) const;

    /// Switches to the same kernel in another build of its program, with no arguments set.
    void rebind(const Program& program) const;
    void noteLaunch() const { m_wasLaunched = true; }
    /// Whether the kernel has been launched since it was made or rebound.
    bool wasLaunched() const { return m_wasLaunched; }

private:
    Parameter parameter(cl_uint index) const;

    cl_program program() const;
    void renew(cl_program program) const;
    void sendSvm() const;

    // NVIDIA's driver refuses to launch a kernel object in which a buffer has taken the place of a shared virtual
    // pointer, so such an object is replaced.
    mutable Handle<cl_kernel, clReleaseKernel> m_handle;
    mutable std::set<cl_uint> m_sharedPointers;
    mutable bool m_needsRenewal = false;
    mutable std::vector<void*> m_svm;
    mutable bool m_wasLaunched = false;
};

/// A failed build, compilation or link does not throw: see succeeded() and log().
class Program
{
public:
    static Program fromSource(const Context& context, const std::string& source);
    static Program fromSpirv(const Context& context, std::string_view code);
    static Program fromBinary(const Context& context, std::string_view code);
    /// `objects` must already be compiled.
    static Program link(const Context& context, std::span<const Program> objects, const std::string& options);

    void build(const std::string& options);
    void compile(const std::string& options);

    cl_program get() const { return m_handle.get(); }
    bool succeeded() const { return m_code == CL_SUCCESS; }
    const std::string& log() const { return m_log; }
    std::vector<Kernel> kernels() const;
    std::string binary() const;
    /// Whether it has variables at program scope, or static ones in a function.
    bool hasVariables() const;

private:
    Program(const Context& context, cl_program program);
    void finish(cl_int code);

    Handle<cl_program, clReleaseProgram> m_handle;
    cl_device_id m_device;
    cl_int m_code = CL_SUCCESS;
    std::string m_log;
};

} // namespace kiln::cl
