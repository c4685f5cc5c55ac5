#include "core/engine/simulation/simulator.h"

#include "core/engine/simulation/explanation.h"
#include "core/model/text.h"
#include "core/os/process.h"

namespace kiln {
namespace {

void configureOclgrind(const SimulatorSetup& setup)
{
    // Oclgrind reads its numbers as 32 bits, and a switch as on only if it is 1.
    const auto set = [](const char* name, std::uint64_t value) {
        os::setVariable(name, std::to_string(std::min<std::uint64_t>(value, UINT32_MAX)));
    };
    set("OCLGRIND_INTERACTIVE", 1);
    set("OCLGRIND_QUICK", setup.isPartial);
    set("OCLGRIND_MAX_ERRORS", UINT32_MAX);
    set("OCLGRIND_MAX_WGSIZE", setup.limits.groupSize);
    set("OCLGRIND_LOCAL_MEM_SIZE", std::max<std::uint64_t>(setup.limits.localBytes, 1));
    set("OCLGRIND_GLOBAL_MEM_SIZE", UINT32_MAX);
    set("OCLGRIND_CONSTANT_MEM_SIZE", UINT32_MAX); // this limits the sum; the plan has checked each buffer
    for (const char* name : {"OCLGRIND_LOG", "OCLGRIND_PLUGINS", "OCLGRIND_BUILD_OPTIONS", "OCLGRIND_CHECK_API",
                             "OCLGRIND_DATA_RACES", "OCLGRIND_UNINITIALIZED", "OCLGRIND_INST_COUNTS"})
        os::unsetVariable(name);
    os::setVariable("LC_ALL", "C"); // In another locale its numbers get separators.
}

} // namespace

Simulator::Simulator(const SimulatorSetup& setup, std::function<void(const StepProgress&)> onProgress)
    : m_setup(setup)
    , m_onProgress(std::move(onProgress))
    , m_console([this] { return m_launch.plugin && m_launch.plugin->isPrinting; }, // or else it is the debugger's text
                [this](const std::string& text) { attempt([&] { takeReport(text); }); },
                [this] {
                    m_console.takePrinted();
                    return m_debugger ? m_debugger->answerPrompt() : "continue";
                })
{
    configureOclgrind(setup);
}

void Simulator::loadPlugin(const std::string& driverVersion)
{
    const std::string name =
        fmt::format("kiln-{}{}", replaced(lowerCase(driverVersion), " ", "-"), os::Library::extension);
    const Outcome outcome = attempt([&] {
        const os::Library plugin(os::helperPath(name), os::Library::Binding::Now);
        m_plugin = reinterpret_cast<plugin_api::Entry>(plugin.find(plugin_api::entryName));
        // The variable is a list with colons between, which a folder's name may have too. A loaded library also answers
        // to its soname.
        os::setVariable("OCLGRIND_PLUGINS", name);
    });
    if (!outcome.ok()) {
        refuse("Stepping needs Kiln's plugin for {}, which is not beside kiln-worker or in lib/kiln. It is built "
               "when liboclgrind-dev is installed: run installer/bootstrap setup, then build again.",
               driverVersion);
    }
}

void Simulator::findAddresses()
{
    ProgramStore programs;
    programs.buildInternal(m_device->context, "",
                           "kernel void where(global char *p, global ulong *at) { *at = (ulong)p; }");
    const cl::Kernel& kernel = programs.kernel("", "where");
    const cl::Memory out = cl::Memory::buffer(m_device->context, sizeof(std::uint64_t));
    for (const ResidentBuffer& buffer : m_buffers) {
        std::uint64_t& address = m_addresses.emplace_back(0);
        if (buffer.memory.isImage())
            continue;
        kernel.setMemory(0, &buffer.memory);
        kernel.setMemory(1, &out);
        m_device->queue.launch(kernel, {.global = {1}}).wait();
        m_device->queue.read(out, 0, std::as_writable_bytes(std::span(&address, 1)));
    }
    m_console.takePrinted();
}

std::uint64_t Simulator::simulatedItems(const LaunchValues& values) const
{
    const std::uint64_t items = elementCount(values.global);
    return m_setup.isPartial ? std::min(items, 2 * elementCount(values.local)) : items;
}

void Simulator::begin(const DeviceState& device, const StepSetup& setup, std::span<const ResidentBuffer> buffers,
                      const Launcher& launcher)
{
    m_device = &device;
    m_steps = &setup;
    m_buffers = buffers;
    m_launcher = &launcher;
    findAddresses();
    for (CommandOrder order(setup.plan); const std::optional<Command> command = order.next();) {
        if (const auto* launch = std::get_if<PlanStep::Launch>(&command->step->action)) {
            m_items += static_cast<double>(simulatedItems(launcher.valuesOf(launch->index, command->counters)));
            m_lastLaunch = {launch->index, command->turn};
        }
    }
    m_launch.plugin = m_plugin();
    m_launch.plugin->onGroupEnded = [this](std::uint64_t items) {
        m_itemsDone += static_cast<double>(items);
        notify();
    };
}

void Simulator::debug(const DebugCommand& first, Debugger::AwaitCommand awaitCommand)
{
    m_debugger.emplace(m_launch, first, m_lastLaunch, std::move(awaitCommand));
}

void Simulator::before(const Command& command)
{
    const auto* step = std::get_if<PlanStep::Launch>(&command.step->action);
    if (!step)
        return;
    const LaunchPlan& launch = m_steps->plan.launches[step->index];
    m_launch.instance = {step->index, command.turn};
    m_launch.kernel = launch.kernel;
    m_launch.values = m_launcher->valuesOf(step->index, command.counters);
    m_launch.units = &m_device->programs.entries().at(launch.program).units;
    m_launch.buffers.clear();
    std::vector<plugin_api::Span> fences;
    bool hasSubBuffer = false;
    for (const ArgumentPlan& argument : launch.arguments) {
        const auto* given = std::get_if<ArgumentPlan::Buffer>(&argument.form);
        if (!given)
            continue;
        const std::uint32_t position = command.holders[given->index];
        BufferLayout layout = m_buffers[position].layout;
        layout.name = m_buffers[given->index].layout.name;
        fences.push_back({m_addresses[position], layout.bytes()});
        hasSubBuffer = hasSubBuffer || m_steps->plan.buffers[position].parent || layout.bytes() == 0;
        m_launch.buffers.push_back({argument.name, std::move(layout), m_addresses[position]});
    }
    m_launch.plugin->fences = hasSubBuffer ? std::move(fences) : std::vector<plugin_api::Span>();
    m_itemsBefore = m_itemsDone;
    if (m_debugger)
        m_debugger->beginLaunch();
}

void Simulator::after(const Command& command)
{
    if (!command.step->is<PlanStep::Launch>())
        return;
    if (!m_failure.empty())
        refuse("{}", m_failure);
    m_itemsDone = m_itemsBefore + static_cast<double>(simulatedItems(m_launch.values));
    notify();
}

std::string Simulator::describeLine(const SimulatorReport& report) const
{
    const Site site = m_launch.forUser(report.participants.empty() ? Site() : report.participants.front().site);
    return site.line > 0 ? describe(site) : m_launch.kernel;
}

void Simulator::takeReport(const std::string& text)
{
    using enum SimulatorReport::Cause;
    SimulatorReport report = parseSimulatorReport(text);
    if (report.cause == None || !m_launch.units)
        return;
    if (report.cause == Fatal) {
        m_failure = fmt::format("Oclgrind cannot simulate {}: {}", describeLine(report), report.headline);
        return;
    }
    // An access outside an array of a fixed size is reported twice, and the first report says more.
    thread_local std::pair<int, Shape> lastAccess;
    const auto where = report.participants.empty()
                         ? std::pair(0, Shape())
                         : std::pair(report.participants[0].site.line, report.participants[0].site.item);
    if (report.cause == StaticIndex && where == lastAccess)
        return;
    lastAccess = report.cause == InvalidAccess ? where : std::pair(0, Shape());
    if (const std::optional<Finding> finding = explainReport(std::move(report), m_launch); finding && m_debugger)
        m_debugger->noteFault(*finding);
}

void Simulator::notify()
{
    const auto now = std::chrono::steady_clock::now();
    if (now - m_notified < std::chrono::milliseconds(200))
        return;
    m_notified = now;
    m_onProgress({m_items > 0 ? std::min(m_itemsDone / m_items, 1.0) : 0});
}

} // namespace kiln
