#include "core/engine/benchmark_kernels.h"

#include "core/data/sampling.h"
#include "core/model/limits.h"

namespace kiln {
namespace {

const std::string programName = "<instruments>";
constexpr std::size_t sweepStride = 4 * sizeof(cl_uint4);

// The sweep only reads. Writing would leave the caches dirty, and the next kernel would pay for cleaning them.
constexpr const char* benchmarkKernelSource = R"(
kernel void nothing(global uint *unused) {}
kernel void sweep(global uint4 *zeros)
{
    size_t i = get_global_id(0), n = get_global_size(0);
    if (any((zeros[i] | zeros[i + n] | zeros[i + 2 * n] | zeros[i + 3 * n]) != 0))
        zeros[i] = 0;
})";

std::uint64_t sweepBytes(const cl::Device& device)
{
    using limits::MiB;
    // NVIDIA reports only its first-level caches, a tenth of the second level.
    const bool isGpu = device.info<cl_device_type>(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
    const std::uint64_t wanted =
        std::max<std::uint64_t>(2 * device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), (isGpu ? 512 : 1) * MiB);
    return std::min({wanted, device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                     device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 8})
         / MiB * MiB;
}

} // namespace

BenchmarkKernels::BenchmarkKernels(DeviceState& device, bool isCold)
    : m_device(device)
    , m_sweep(cl::Memory::buffer(device.context, isCold ? sweepBytes(device.context.device()) : 0))
{
    device.programs.buildInternal(device.context, programName, benchmarkKernelSource);
    if (isCold)
        device.queue.fill(m_sweep, Bytes(sizeof(cl_uint4))).wait();
}

double BenchmarkKernels::launchLatency() const
{
    const cl::Kernel& kernel = m_device.programs.kernel(programName, "nothing");
    kernel.setMemory(0, &m_sweep);
    std::vector<double> times(31);
    for (double& time : times)
        time = m_device.clock.time(kernel, {.global = {1}});
    return quantile(std::move(times), 0.5);
}

void BenchmarkKernels::evictCaches() const
{
    if (m_sweep.bytes() == 0)
        return;
    const cl::Kernel& kernel = m_device.programs.kernel(programName, "sweep");
    kernel.setMemory(0, &m_sweep);
    m_device.queue.launch(kernel, {.global = {m_sweep.bytes() / sweepStride}}).wait();
}

double waitingShare(const os::ProcessTimes& before, const os::ProcessTimes& after)
{
    const double waiting = std::max(after.waiting - before.waiting, 0.0);
    return waiting / std::max(waiting + after.running - before.running, 1.0);
}

} // namespace kiln
