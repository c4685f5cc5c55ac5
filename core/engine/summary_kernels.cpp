#include "core/engine/summary_kernels.h"

#include <bit>
#include <cstring>

namespace kiln {
namespace {

constexpr const char* summarySource =
#include "summary_kernel.cl.inc"
    ;

// There are many more groups than fit at once, so that the device is not half idle at the end.
constexpr std::uint64_t groupsPerUnit = 24;
constexpr std::uint64_t largestGroup = 256;
constexpr std::size_t largestPart = 64;

/// The start of the kernel's Part. Four of its values follow.
struct Head
{
    std::array<std::uint64_t, 2> sums; ///< each a double or two floats
    std::uint32_t finite, nan, infinite, zero;
};

Scalar valueType(Scalar stored)
{
    return stored == Scalar::Half ? Scalar::Float : stored;
}

std::size_t partBytes(Scalar stored)
{
    return sizeof(Head) + std::max<std::size_t>(4 * scalarSize(valueType(stored)), 8);
}

StatisticsBuilder::Part partAt(const std::byte* from, const SummaryKernels::Variant& variant)
{
    Head head{};
    std::memcpy(&head, from, sizeof(head));
    const auto real = [&](std::uint64_t bits) {
        const auto [high, low] = std::bit_cast<std::array<float, 2>>(bits);
        return variant.usesDoubles ? std::bit_cast<double>(bits) : double{high} + low;
    };
    const Scalar scalar = valueType(variant.scalar);
    const auto value = [&](std::size_t i) { return loadScalar(scalar, from + sizeof(head) + i * scalarSize(scalar)); };
    const Figures figures{.sum = real(head.sums[0]),
                          .squares = real(head.sums[1]),
                          .finite = head.finite,
                          .nan = head.nan,
                          .infinite = head.infinite,
                          .zero = head.zero};
    return {figures, value(0), value(1), value(2)};
}

} // namespace

SummaryKernels::SummaryKernels(const DeviceState& device)
    : m_device(device)
    , m_isGpu(!device.context.device().isCpu())
    , m_hasDoubles(device.context.device().info<std::string>(CL_DEVICE_EXTENSIONS).find("cl_khr_fp64")
                   != std::string::npos)
    , m_keepsDenormals((device.context.device().info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM)
                       != 0)
    , m_computeUnits(std::max(device.context.device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1U))
{
}

bool SummaryKernels::canDo(const Variant& variant) const
{
    if (variant.scalar == Scalar::BFloat16)
        return false;
    return variant.scalar == Scalar::Double ? variant.usesDoubles : variant.scalar != Scalar::Float || m_keepsDenormals;
}

SummaryKernels::Build SummaryKernels::build(const Variant& variant) const
{
    Build built;
    built.outcome = attempt([&] {
        const bool isHalf = variant.scalar == Scalar::Half;
        cl::Program program = cl::Program::fromSource(m_device.context, summarySource);
        program.build(fmt::format("-cl-std=CL1.2 -DSTORED={} -DVALUE={} -DIS_HALF={:d} -DIS_FLOATING={:d} "
                                  "-DHAS_DOUBLES={:d} -DHAS_LANE_MASK={:d}",
                                  scalarName(isHalf ? Scalar::UShort : variant.scalar),
                                  scalarName(valueType(variant.scalar)), isHalf, isFloating(variant.scalar),
                                  variant.usesDoubles, variant.hasLaneMask));
        if (!program.succeeded())
            refuse("The driver could not build Kiln's statistics kernel: {}", program.log());
        built.kernels = program.kernels();
        const cl::Device& device = m_device.context.device();
        built.groupSize = std::bit_floor(
            std::min({largestGroup, device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / 2 / partBytes(variant.scalar),
                      cl::info<std::size_t>(clGetKernelWorkGroupInfo, built.kernels.at(0).get(), device.id(),
                                            CL_KERNEL_WORK_GROUP_SIZE)}));
        if (built.groupSize < 16)
            refuse("The device's work-groups are too small for Kiln's statistics kernel.");
    });
    return built;
}

void SummaryKernels::prepare(const Variant& variant)
{
    if (!m_builds.contains(variant))
        m_builds[variant] = std::async(std::launch::async, &SummaryKernels::build, this, variant);
}

bool SummaryKernels::isReady(const Variant& variant) const
{
    const auto found = m_builds.find(variant);
    return found != m_builds.end() && found->second.wait_for(std::chrono::seconds(0)) == std::future_status::ready
        && found->second.get().outcome.ok();
}

void SummaryKernels::await(const Variant& variant) const
{
    if (const Outcome& outcome = m_builds.at(variant).get().outcome; !outcome.ok())
        throw Error(outcome);
}

SummaryKernels::Result SummaryKernels::run(const Variant& variant, const cl::Memory& memory, std::uint64_t first,
                                           std::uint64_t count, std::uint32_t wanted)
{
    constexpr std::uint64_t fewestItemBytes = 256;
    const Build& built = m_builds.at(variant).get();
    const std::size_t size = partBytes(variant.scalar);
    const std::uint64_t mostGroups = m_computeUnits * groupsPerUnit;
    const std::uint64_t groups = std::clamp<std::uint64_t>(
        count * scalarSize(variant.scalar) / (fewestItemBytes * built.groupSize), 1, mostGroups);
    if (!m_parts)
        m_parts = cl::Memory::buffer(m_device.context, mostGroups * largestPart);

    const cl::Kernel& kernel = built.kernels.front();
    kernel.setArguments([&] {
        kernel.setMemory(0, &memory);
        kernel.setData(1, std::as_bytes(std::span(&first, 1)));
        kernel.setData(2, std::as_bytes(std::span(&count, 1)));
        kernel.setData(3, std::as_bytes(std::span(&wanted, 1)));
        kernel.setMemory(4, &*m_parts);
        kernel.setLocal(5, built.groupSize * size);
    });
    const cl::Event event =
        m_device.queue.launch(kernel, {.global = {groups * built.groupSize}, .local = {built.groupSize}});
    Bytes bytes(groups * size);
    m_device.queue.read(*m_parts, 0, bytes);
    event.wait();

    Result result{.kernelTime = event.times().duration()};
    result.parts.reserve(groups);
    for (std::size_t at = 0; at < bytes.size(); at += size)
        result.parts.push_back(partAt(&bytes[at], variant));
    return result;
}

} // namespace kiln
