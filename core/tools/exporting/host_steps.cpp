#include "core/formats/data/contents.h"
#include "core/model/overloaded.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/planning/elements.h"
#include "core/planning/launches.h"
#include "core/tools/exporting/host_export.h"

namespace kiln {
namespace {

constexpr std::size_t deepestPythonLoop = 20;

class StepWriter
{
public:
    explicit StepWriter(HostExport& host)
        : m_host(host)
        , m_script(host.script)
        , m_plan(host.run.plan)
    {
        m_domain.holdsForAll = [this](const FormulaDomain::Test& test) {
            std::vector<Number> counters;
            return holdsForTurns(test, counters);
        };
    }

    void write()
    {
        forEachStep(m_plan.steps, [&](const PlanStep& step) { declareQueue(step); });
        forEachStep(m_plan.steps, [&](const PlanStep& step) { declareStart(step); });
        forEachStep(m_plan.steps, [&](const PlanStep& step) { declareEvents(step); });
        m_script.gap();
        writeList(m_plan.steps);
        m_script.gap();
        m_script.statement("host.finish()");
    }

private:
    bool holdsForTurns(const FormulaDomain::Test& test, std::vector<Number>& counters) const
    {
        checkNotStopped(m_host.control.stop);
        if (counters.size() == m_loops.size())
            return test(counters);
        const std::uint64_t turns = m_loops[counters.size()]->turns(counters);
        bool holds = true;
        counters.emplace_back();
        for (std::uint64_t turn = 0; turn < turns && holds; ++turn) {
            counters.back() = turn;
            holds = holdsForTurns(test, counters);
        }
        counters.pop_back();
        return holds;
    }

    const Step& specAt(const StepPath& path) const { return *findStep(m_host.workspace(), path); }

    void declareQueue(const PlanStep& step)
    {
        if (m_plan.labels[step.label].queue.empty() || m_queues.contains(step.queue))
            return;
        const QueuePlan& queue = m_plan.queues[step.queue];
        if (const QueueSpec* spec = findNamed(m_host.workspace().queues, queue.name))
            m_script.comment(spec->note);
        const std::string outOfOrder =
            m_script.pick("CL_QUEUE_", "cl.command_queue_properties.") + "OUT_OF_ORDER_EXEC_MODE_ENABLE";
        const std::string& name = m_queues[step.queue] = m_script.name(queue.name, "queue");
        m_script.declare("Queue&", name, fmt::format("host.queue({})", queue.isOutOfOrder ? outOfOrder : ""));
    }

    /// A reset buffer's initial contents are read back, so that they include what its sub-buffers wrote over it.
    void declareStart(const PlanStep& step)
    {
        const auto* reset = std::get_if<PlanStep::Reset>(&step.action);
        if (!reset || m_starts.contains(reset->buffer))
            return;
        const std::string& name = m_starts[reset->buffer] =
            m_script.name(m_plan.buffers[reset->buffer].layout.name, "start");
        m_script.declare("const Bytes", name, fmt::format("host.read({})", m_host.buffers[reset->buffer]));
    }

    void declareEvents(const PlanStep& step)
    {
        if (step.is<PlanStep::Signal>())
            declareEvent(step.label);
        for (const std::uint32_t awaited : m_plan.labels[step.label].after)
            declareEvent(awaited);
    }

    void declareEvent(std::uint32_t index)
    {
        if (m_events.contains(index))
            return;
        const EventLabel& label = m_plan.labels[index];
        const bool isUsers = label.kind == EventKind::Signal;
        const std::string& name = m_events[index] =
            m_script.name(isUsers ? label.name : specAt(label.path).id, "event");
        if (isUsers)
            m_script.declare("const cl::UserEvent", name, "host.user_event()");
        else
            m_script.statement(m_script.pick("cl::Event " + name, name + " = None"));
    }

    void writeList(const std::vector<PlanStep>& steps)
    {
        for (const PlanStep& step : steps) {
            checkNotStopped(m_host.control.stop);
            if (const auto* repeat = std::get_if<PlanStep::Repeat>(&step.action))
                writeLoop(*repeat);
            else
                at(m_plan.labels[step.label].path, [&] { writeCommand(step); });
        }
    }

    /// Writes a step's note only once, although a loop or a swap may also produce a marker.
    void writeNote(const Step& spec)
    {
        if (m_noted.insert(&spec).second)
            m_script.comment(spec.note);
    }

    void writeLoop(const PlanStep::Repeat& repeat)
    {
        const Step& step = specAt(repeat.path);
        const auto& spec = std::get<RepeatSpec>(step.action);
        const std::string count = at(joinPlace(repeat.path, "repeat"), [&] {
            if (!m_script.isCpp() && m_loops.size() == deepestPythonLoop)
                refuse("This step cannot be exported: Python nests at most {} loops.", deepestPythonLoop);
            return m_host.formulas.size(spec.count, m_domain);
        });
        const bool isLetter = spec.counter.size() == 1 && spec.counter >= "a" && spec.counter <= "z";
        const std::string name = isLetter && !contains(m_domain.names, spec.counter)
                                   ? spec.counter
                                   : m_script.name(spec.counter.empty() ? "loop" : spec.counter, "turn");
        m_script.gap();
        writeNote(step);
        const bool isSimple = count.find_first_of("<>=&|?") == std::string::npos;
        m_script.open(m_script.isCpp() ? fmt::format("for (Int {0} = 0; {0} < {1}; ++{0})", name,
                                                     isSimple ? count : "(" + count + ")")
                                       : fmt::format("for {} in range({})", name, count));
        m_loops.push_back(&repeat);
        m_domain.variables.push_back(spec.counter);
        m_domain.names.push_back(name);
        writeList(repeat.steps);
        m_loops.pop_back();
        m_domain.variables.pop_back();
        m_domain.names.pop_back();
        m_script.close();
        m_script.gap();
    }

    void writeCommand(const PlanStep& step)
    {
        using Arguments = std::vector<std::string>;
        const Step& spec = specAt(m_plan.labels[step.label].path);
        const std::vector<std::string>& buffers = m_host.buffers;
        Arguments waits;
        for (const std::uint32_t awaited : m_plan.labels[step.label].after)
            waits.push_back(m_events.at(awaited));
        const auto call = [&](const std::string& function, Arguments arguments) {
            if (!waits.empty())
                arguments.push_back(m_script.pick("", "after=") + m_script.list(waits));
            return fmt::format("{}({})", function, fmt::join(arguments, ", "));
        };
        const auto enqueue = [&](const char* command, Arguments arguments = {}) {
            m_script.statement((m_events.contains(step.label) ? m_events[step.label] + " = " : "")
                               + call(m_queues.at(step.queue) + "." + command, std::move(arguments)));
        };
        if (step.is<PlanStep::Launch>())
            m_script.gap();
        writeNote(spec);
        const Overloaded write{
            [&](const PlanStep::Launch& launch) {
                enqueue("launch", prepareLaunch(launch.index, std::get<LaunchSpec>(spec.action), !waits.empty()));
                m_script.gap();
            },
            [&](const PlanStep::Swap& swap) {
                const std::string &a = buffers[swap.first], &b = buffers[swap.second];
                if (a != b)
                    m_script.statement(m_script.isCpp() ? fmt::format("std::swap({}, {})", a, b)
                                                        : fmt::format("{0}, {1} = {1}, {0}", a, b));
            },
            [&](const PlanStep::Copy& copy) {
                enqueue("copy", {buffers[copy.from], buffers[copy.to]});
            },
            [&](const PlanStep::Reset& reset) {
                enqueue("write", {buffers[reset.buffer], m_starts.at(reset.buffer)});
            },
            [&](const PlanStep::Read& read) { enqueue("read", {buffers[read.buffer]}); },
            [&](const PlanStep::Barrier&) { enqueue("barrier"); },
            [&](const PlanStep::Marker&) { enqueue("marker"); },
            [&](const PlanStep::Signal&) { m_script.statement(call("host.signal", {m_events.at(step.label)})); },
            [](const PlanStep::Repeat&) {},
        };
        std::visit(write, step.action);
    }

    /// Sets the kernel's arguments, and returns those of the launch.
    std::vector<std::string> prepareLaunch(std::uint32_t number, const LaunchSpec& spec, bool hasWaits)
    {
        const LaunchPlan& launch = m_plan.launches[number];
        const KernelInfo& kernel = *findKernel(spec, m_host.report.programs).kernel;
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            const ArgumentPlan& argument = launch.arguments[i];
            const std::string code = at(joinPlace("args", argument.name), [&] {
                return argumentCode(argument, *argumentFor(spec, kernel, i), kernel.parameters[i]);
            });
            m_script.statement(fmt::format("{}.set_arg({}, {})", m_host.kernels[number], i, code), argument.name);
        }
        const auto sizes = [&](const char* key, const std::vector<Formula>& given,
                               const std::vector<Expression>& planned) {
            std::vector<std::string> items;
            for (std::size_t d = 0; d < planned.size(); ++d) // a local size may be the one that the kernel requires
                items.push_back(given.empty() ? planned[d].evaluate().text()
                                              : at(key, [&] { return m_host.formulas.size(given[d], m_domain); }));
            return m_script.list(items);
        };
        std::vector<std::string> arguments{m_host.kernels[number]};
        arguments.push_back(sizes("global", spec.global, launch.global));
        arguments.push_back(sizes("local", spec.local, launch.local));
        arguments.push_back(sizes("offset", spec.offset, launch.offset));
        while (arguments.back() == m_script.list({}) && !(hasWaits && m_script.isCpp()))
            arguments.pop_back();
        return arguments;
    }

    std::string argumentCode(const ArgumentPlan& argument, const Value& value, const Parameter& parameter)
    {
        const Overloaded write{
            [&](const ArgumentPlan::Null& null) {
                return null.image ? m_host.blankImages.at(&argument) : m_script.pick("nullptr", "None");
            },
            [&](const ArgumentPlan::Buffer& buffer) { return m_host.buffers[buffer.index]; },
            [&](const ArgumentPlan::Local& local) {
                const Value* count = value.field("local") ? value.field("local") : value.field("local_bytes");
                return fmt::format("local({}, {})", m_host.formulas.size(*count->word(), m_domain), local.elementSize);
            },
            [&](const ArgumentPlan::Data&) { return dataCode(value, parameter.type); },
            [&](const Sampler& sampler) { return samplerCode(sampler); },
        };
        return std::visit(write, argument.form);
    }

    std::string dataCode(const Value& value, const Type& declared)
    {
        const Value* named = value.field("type");
        const bool isTyped = named && named->word() && value.field("value") && !findNamed(declared.members, "type");
        const Type type = isTyped ? resolveType(substitute(*named->word(), resolveParams(m_host.workspace().params)),
                                                m_host.report.programs)
                                  : declared;
        const std::vector<Slot> parts =
            planElement(isTyped ? *value.field("value") : value, type, m_host.formulas.scopeOf(m_domain));
        std::vector<std::string> numbers;
        for (const Slot& slot : parts)
            numbers.push_back(m_host.formulas.write(slot.value, slot.scalar, m_domain));
        if (parts.size() != 1 || (isFloating(parts[0].scalar) && type.size == 2)
            || type.size != scalarSize(parts[0].scalar)) {
            Type given = typeOfSlots(type, parts);
            given.kind = type.kind;
            return fmt::format("pack({}, {})", m_host.types.nameOf(given), m_script.list(numbers));
        }
        const Scalar scalar = parts[0].scalar;
        return fmt::format("{}{}({})", m_script.pick("cl_", "cltypes."), scalarName(scalar), numbers[0]);
    }

    std::string samplerCode(const Sampler& sampler) const
    {
        constexpr std::array addresses{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
        return fmt::format("host.sampler({}, {}{}, {}{})",
                           sampler.normalized ? m_script.pick("true", "True") : m_script.pick("false", "False"),
                           m_script.pick("CL_ADDRESS_", "cl.addressing_mode."),
                           addresses.at(static_cast<std::size_t>(sampler.address)),
                           m_script.pick("CL_FILTER_", "cl.filter_mode."),
                           sampler.filter == Sampler::Filter::Linear ? "LINEAR" : "NEAREST");
    }

    HostExport& m_host;
    Script& m_script;
    const Plan& m_plan;
    std::vector<const PlanStep::Repeat*> m_loops; ///< around the step that is being written
    FormulaDomain m_domain; ///< their counters
    std::map<std::uint32_t, std::string> m_queues;
    std::map<std::uint32_t, std::string> m_events; ///< by label
    std::map<std::uint32_t, std::string> m_starts; ///< the initial contents of the buffers that are reset
    std::set<const Step*> m_noted;
};

} // namespace

void writeSteps(HostExport& host)
{
    StepWriter(host).write();
}

} // namespace kiln
