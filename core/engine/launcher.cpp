#include "core/engine/launcher.h"

#include "core/model/overloaded.h"

namespace kiln {

Launcher::Launcher(DeviceState& device, const Plan& plan, std::span<const ResidentBuffer> buffers)
    : m_device(device)
    , m_plan(plan)
    , m_buffers(buffers)
    , m_kernelNumbers(kernelNumbers(plan))
    , m_setters(plan.launches.size())
{
    // Any buffer may hold a pointer into any shared virtual allocation, so each kernel is told of them all.
    std::vector<void*> svm;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        if (buffers[i].memory.pointer() && !plan.buffers[i].parent)
            svm.push_back(buffers[i].memory.svmBase());
    }
    for (const LaunchPlan& launch : plan.launches) {
        Launch& state = m_launches.emplace_back();
        if (launch.isDisabled())
            continue;
        state = {&device.programs.kernel(launch.program, launch.kernel), dependsOnCounters(launch)};
        at(launch.path, [&] { state.kernel->declareSvm(svm); });
        if (device.programs.hasVariables(launch.program))
            m_programsWithVariables.insert(launch.program);
        for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
            const auto& form = launch.arguments[i].form;
            if (std::holds_alternative<Sampler>(form))
                at(launch.path, [&] { state.kernel->checkSampler(i, device.context.device()); });
            // Now, since writing one blocks, which it must not behind a user event.
            if (const auto* null = std::get_if<ArgumentPlan::Null>(&form); null && null->image)
                at(launch.path, [&] { blank(*null); });
        }
    }
}

void Launcher::resetVariables()
{
    for (const std::string& program : m_programsWithVariables)
        m_device.programs.resetVariables(m_device.context, program);
    forgetArguments();
}

LaunchValues Launcher::valuesOf(std::uint32_t launch, std::span<const Number> counters) const
{
    LaunchValues values = evaluateLaunch(m_plan.launches[launch], counters);
    if (const auto chosen = m_localSizes.find(values.global); values.local.empty() && chosen != m_localSizes.end())
        values.local = chosen->second;
    return values;
}

const LaunchValues* Launcher::prepare(std::uint32_t launch, const Command& command)
{
    Launch& state = m_launches[launch];
    if (state.varies || !state.values)
        state.values = valuesOf(launch, command.counters);
    if (state.values->isEmpty())
        return nullptr;
    if (auto& setter = m_setters[m_kernelNumbers[launch]]; state.varies || setter != launch) {
        state.kernel->setArguments([&] { setArguments(launch, command.holders); });
        setter = launch;
    }
    return &*state.values;
}

void Launcher::setArguments(std::uint32_t launch, std::span<const std::uint32_t> holders)
{
    const auto& arguments = m_plan.launches[launch].arguments;
    const cl::Kernel& target = kernel(launch);
    const LaunchValues& values = *m_launches[launch].values;
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        const Overloaded set{
            [&](const ArgumentPlan::Null& given) { target.setMemory(i, given.image ? &blank(given) : nullptr); },
            [&](const ArgumentPlan::Buffer& given) { target.setMemory(i, &m_buffers[holders[given.index]].memory); },
            [&](const ArgumentPlan::Local&) { target.setLocal(i, values.localBytes[i]); },
            [&](const ArgumentPlan::Data&) { target.setData(i, values.data[i]); },
            [&](const Sampler& given) { target.setSampler(i, sampler(given)); },
        };
        at("args", [&] { at(arguments[i].name, [&] { std::visit(set, arguments[i].form); }); });
    }
    if (m_setAdded)
        m_setAdded(target, static_cast<cl_uint>(arguments.size()));
}

const cl::Memory& Launcher::blank(const ArgumentPlan::Null& argument)
{
    cl::Memory& memory = m_blanks[&argument];
    if (!memory.isImage()) {
        memory = cl::Memory::image(m_device.context, *argument.image, Shape(axesOf(argument.image->kind), 1), true);
        m_device.queue.write(memory, 0, Bytes(memory.bytes()));
    }
    return memory;
}

cl_sampler Launcher::sampler(const Sampler& wanted)
{
    cl::SamplerHandle& handle = m_samplers[wanted];
    if (!handle)
        handle = cl::createSampler(m_device.context, wanted);
    return handle.get();
}

} // namespace kiln
