#pragma once

#include "core/engine/device_state.h"
#include "core/model/plan_walker.h"

namespace kiln {

/// Sets the arguments of a plan's kernels.
class Launcher
{
public:
    /// The plan and the buffers must outlive this.
    Launcher(DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers);

    /// Whether any of the plan's programs has program-scope variables.
    bool hasVariables() const { return !m_programsWithVariables.empty(); }
    void resetVariables();

    /// Sets the local size to use for each global size, in launches that specify none.
    void setLocalSizes(std::map<Shape, Shape> sizes) { m_localSizes = std::move(sizes); }
    /// `set` is called after the plan's arguments are set, with the index of the next one.
    void setAddedArguments(std::function<void(const cl::Kernel&, cl_uint)> set) { m_setAdded = std::move(set); }
    LaunchValues valuesOf(std::uint32_t launch, std::span<const Number> counters) const;
    /// Null for a launch with no work-items.
    const LaunchValues* prepare(std::uint32_t launch, const Command& command);
    const cl::Kernel& kernel(std::uint32_t launch) const { return *m_launches[launch].kernel; }
    /// Call it when names have changed, or when others may have set the kernels' arguments.
    void forgetArguments() { std::ranges::fill(m_setters, std::nullopt); }
    std::map<Sampler, cl::SamplerHandle> takeSamplers() { return std::move(m_samplers); }

private:
    struct Launch
    {
        const cl::Kernel* kernel = nullptr;
        bool varies = false;
        std::optional<LaunchValues> values; ///< of its last turn
    };

    void setArguments(std::uint32_t launch, std::span<const std::uint32_t> holders);
    const cl::Memory& blank(const ArgumentPlan::Null& argument);
    cl_sampler sampler(const Sampler& wanted);

    DeviceState& m_device;
    const Plan& m_plan;
    std::span<const ResidentBuffer> m_buffers;
    std::vector<Launch> m_launches;
    std::set<std::string> m_programsWithVariables;
    std::vector<std::uint32_t> m_kernelNumbers;
    std::vector<std::optional<std::uint32_t>> m_setters; ///< the launch whose arguments each kernel has
    std::map<Shape, Shape> m_localSizes;
    std::function<void(const cl::Kernel&, cl_uint)> m_setAdded;
    std::map<Sampler, cl::SamplerHandle> m_samplers;
    std::map<const ArgumentPlan::Null*, cl::Memory> m_blanks;
};

} // namespace kiln
