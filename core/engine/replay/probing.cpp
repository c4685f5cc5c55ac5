// The host's side of the probes in core/instrumenter/expressions.cl.

#include "core/engine/replay/observers.h"
#include "core/model/text.h"

#include <cstring>

namespace kiln {
namespace {

constexpr std::string_view probeKernels =
#include "probe_kernels.cl.inc"
    ;
constexpr std::uint64_t groupSize = 32;

class ProbeObserver : public LaunchObserver
{
public:
    ProbeObserver(DeviceState& device, const ProbeRequest& request, ProbeResult& result,
                  std::vector<ResidentBuffer>& kept)
        : m_device(device)
        , m_request(request)
        , m_result(result)
        , m_kept(kept)
    {
    }

    HookArguments before(const CheckedLaunch& launch) override
    {
        const Shape shape(launch.values.global.rbegin(), launch.values.global.rend());
        m_values.layout = {m_request.name, m_request.type, shape};
        m_visits.layout = {m_request.name + std::string(visitsSuffix), vectorType(Scalar::UInt), shape};
        m_result.items = elementCount(shape);
        if (!fits(m_values.layout) || !fits(m_visits.layout))
            refuse("The values of {} take more memory than the device can allocate. Use smaller params.",
                   plural(m_result.items, "work-item"));
        m_values.memory = allocate(m_values.layout.bytes());
        m_visits.memory = allocate((m_result.items / 2 + 1) * sizeof(std::uint64_t));
        m_device.queue.clear(m_visits.memory, m_visits.memory.bytes());
        return {&m_values.memory,
                &m_visits.memory,
                m_result.items,
                {m_request.number, m_request.visit.value_or(UINT32_MAX)}};
    }

    void after(const CheckedLaunch&, const Event&) override
    {
        std::uint32_t faults = 0;
        m_device.queue.read(m_visits.memory, m_visits.layout.bytes(), std::as_writable_bytes(std::span(&faults, 1)));
        m_result.faults = faults;
        survey();
        if (m_request.name.empty())
            return;
        if (m_result.reached < m_result.items)
            markAbsent();
        m_result.buffers = {m_values.layout, m_visits.layout};
        m_kept.insert(m_kept.end(), {m_values, m_visits});
    }

private:
    bool fits(const BufferLayout& layout) const
    {
        return layout.bytes() < m_device.context.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    }

    cl::Memory allocate(std::size_t bytes)
    {
        std::vector<cl::Memory>& pool = m_device.probeMemory;
        const auto isFree = [&](const cl::Memory& memory) { return memory.isReusable() && memory.bytes() == bytes; };
        if (const auto free = std::ranges::find_if(pool, isFree); free != pool.end())
            return *free;
        std::erase_if(pool, std::mem_fn(&cl::Memory::isReusable));
        cl::Memory memory = cl::Memory::buffer(m_device.context, bytes);
        if (bytes <= m_device.context.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 32)
            pool.push_back(memory);
        return memory;
    }

    Scalar scalar() const { return m_request.type.components.front().scalar; }
    std::uint64_t signBit() const
    {
        const bool isUnsigned = !isFloating(scalar()) && static_cast<int>(scalar()) % 2 == 1;
        return isUnsigned ? 0 : std::uint64_t{1} << (8 * scalarSize(scalar()) - 1);
    }

    /// The kernel gets the values, the visits, their number and their stride, and then these arguments.
    void run(const char* name, std::uint64_t items, std::initializer_list<std::uint64_t> numbers,
             const cl::Memory* output = nullptr) const
    {
        const std::size_t size = scalarSize(scalar());
        const std::string type(scalarName(Scalar(2 * std::countr_zero(size) + 1))),
            program = "Kiln's probes of " + type;
        m_device.programs.buildInternal(m_device.context, program, fmt::format("#define T {}\n{}", type, probeKernels));
        const cl::Kernel& kernel = m_device.programs.kernel(program, name);
        kernel.setMemory(0, &m_values.memory);
        kernel.setMemory(1, &m_visits.memory);
        std::vector<std::uint64_t> all{m_result.items, m_request.type.size / size};
        all.insert(all.end(), numbers);
        for (cl_uint i = 0; i < all.size(); ++i)
            kernel.setData(2 + i, std::as_bytes(std::span(&all[i], 1)));
        if (output)
            kernel.setMemory(2 + all.size(), output);
        m_device.queue
            .launch(kernel, {.global = {(items + groupSize - 1) / groupSize * groupSize}, .local = {groupSize}})
            .wait();
    }

    void survey()
    {
        const bool isCpu = m_device.context.device().isCpu();
        const std::uint64_t workers = isCpu ? 64 * groupSize : 1024 * groupSize;
        const std::uint64_t infinity = scalar() == Scalar::Half     ? 0x7c00
                                     : scalar() == Scalar::BFloat16 ? 0x7f80
                                     : scalar() == Scalar::Float    ? 0x7f800000
                                     : scalar() == Scalar::Double   ? 0x7ffULL << 52
                                                                    : 0;
        std::vector<std::array<std::uint64_t, 8>> parts(workers);
        const cl::Memory figures = cl::Memory::buffer(m_device.context, std::span(parts).size_bytes());
        run("survey", workers,
            {signBit(), m_request.type.components.size(), infinity, (m_result.items + workers - 1) / workers,
             isCpu ? 1 : workers},
            &figures);
        m_device.queue.read(figures, 0, std::as_writable_bytes(std::span(parts)));
        std::uint64_t least = UINT64_MAX, greatest = 0;
        for (const auto& part : parts) {
            m_result.reached += part[0];
            m_result.nans += part[1];
            m_result.mostVisits = std::max<std::uint64_t>(m_result.mostVisits, part[2]);
            least = std::min(least, part[3]);
            greatest = std::max(greatest, part[4]);
        }
        const auto numberOf = [&](std::uint64_t key) {
            const std::uint64_t bits = infinity && !(key & signBit()) ? ~key : key ^ signBit();
            const auto bytes = std::as_bytes(std::span(&bits, 1)).first(scalarSize(scalar()));
            return Bytes(bytes.begin(), bytes.end());
        };
        if (least <= greatest) {
            m_result.min = numberOf(least);
            m_result.max = numberOf(greatest);
        }
    }

    /// Only floats have a NaN to mark a missing value with, so integers become doubles. Those that are too large get 0.
    void markAbsent()
    {
        const auto bitsOf = [](const Bytes& number) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, number.data(), number.size());
            return bits;
        };
        const auto isExact = [&](const Bytes& number) {
            return number.empty() || std::abs(loadScalar(scalar(), number.data()).real()) < 0x1p53;
        };
        if (isFloating(scalar()) || !isExact(m_result.min) || !isExact(m_result.max))
            return run("mark", m_result.items, {isFloating(scalar()) ? bitsOf(absentNumber(scalar())) : 0});
        ResidentBuffer wide{m_values.layout};
        wide.layout.type = vectorType(Scalar::Double, m_request.type.components.size());
        wide.memory = cl::Memory::buffer(m_device.context, wide.layout.bytes());
        run("widen", m_result.items, {signBit(), bitsOf(absentNumber(Scalar::Double))}, &wide.memory);
        m_values = std::move(wide);
    }

    DeviceState& m_device;
    const ProbeRequest& m_request;
    ProbeResult& m_result;
    std::vector<ResidentBuffer>& m_kept;
    ResidentBuffer m_values, m_visits;
};

} // namespace

std::unique_ptr<LaunchObserver> makeProbeObserver(DeviceState& device, const ProbeRequest& request, ProbeResult& result,
                                                  std::vector<ResidentBuffer>& kept)
{
    return std::make_unique<ProbeObserver>(device, request, result, kept);
}

} // namespace kiln
