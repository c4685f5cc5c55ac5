#include "core/pipeline/computed_data.h"

#include "core/devices/run_data.h"
#include "core/formats/digest.h"
#include "core/ipc/codec.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/pipeline/computed_store.h"
#include "core/pipeline/python_data.h"
#include "core/pipeline/runner.h"
#include "core/sources/inputs.h"

#include <cstring>

namespace kiln {
namespace {

constexpr std::string_view referencePrefix = "the reference's ";

class Computer
{
public:
    Computer(Pipeline& pipeline, const Job& job, const Target& target, const Control& control, Report& report,
             PreparedRun& run)
        : m_pipeline(pipeline)
        , m_job(job)
        , m_target(target)
        , m_control(control)
        , m_report(report)
        , m_run(run)
    {
    }

    /// Does nothing if the key is no longer one that stands for data to come.
    void supply(const std::string& key)
    {
        const auto found = std::ranges::find(m_run.computed, key, &ComputedData::place);
        if (found == m_run.computed.end())
            return;
        const ComputedData wanted = *found;
        if (contains(m_underWay, key))
            throw Error(
                {Status::Invalid, "The function takes its own result, directly or through other buffers.", key});
        m_underWay.push_back(key);
        const auto* variant = std::get_if<Init::Variant>(&wanted.source);
        DataFile file = variant ? resultOf(variant->name, wanted)
                                : callPython(wanted, m_run, m_job.files, m_control, m_report,
                                             [this](const std::string& other) { supply(other); });
        file.place = key;
        const auto redirect = [&](Generator* generator) {
            if (generator && generator->place == key)
                generator->form = Generator::Array{file.key};
        };
        for (BufferPlan& buffer : m_run.plan.buffers)
            redirect(buffer.init ? &*buffer.init : nullptr);
        for (CheckPlan& check : m_run.plan.checks)
            redirect(std::get_if<Generator>(&check.expected));
        m_run.dataFiles.push_back(std::move(file));
        std::erase_if(m_run.computed, [&](const ComputedData& entry) { return entry.place == key; });
    }

private:
    struct ReferenceRun
    {
        Report report;
        PreparedRun run;
        std::string recipe;
        std::optional<RunResult> result{};
    };

    ReferenceRun prepare(const Workspace& basis, const std::string& name)
    {
        Workspace workspace = withVariant(basis, name);
        workspace.checks.clear();
        Job job = Job{nullptr, m_job.files}.with(workspace);
        // Programs that differ get other names, so that the worker holds both.
        const Workspace& own = *m_report.workspace;
        if (workspace.programs != own.programs
            || (workspace.params != own.params && programsDigest(job) != programsDigest(job.with(own))))
            job = job.with(withProgramPrefix(std::move(workspace), referencePrefix));
        Report report{.workspace = job.workspace};
        PreparedRun run = m_pipeline.prepare(Goal::Run, job, &m_target, quiet(), report).value();
        std::string bytes = m_target.device.id + m_target.device.driverVersion;
        const auto add = [&](std::span<const std::byte> piece) {
            bytes.append(reinterpret_cast<const char*>(piece.data()), piece.size());
        };
        ipc::encode(0, ipc::Run{.plan = run.plan}, add);
        for (const auto& program : report.built)
            ipc::encode(0, ipc::Build{.units = program->units}, add);
        return {std::move(report), std::move(run), digestOf(bytes)};
    }

    bool startsAlike(const Plan& plan) const
    {
        for (std::uint32_t i = 0; i < plan.buffers.size(); ++i) {
            if (recipeOfBuffer(plan, i) != recipeOfBuffer(m_run.plan, i))
                return false;
        }
        return true;
    }

    ReferenceRun& referenceNamed(const std::string& name)
    {
        if (m_reference && m_referenceName == name)
            return *m_reference;
        m_reference.reset();
        if (m_job.untuned)
            m_reference = prepare(*m_job.untuned, name);
        if (!m_reference || !startsAlike(m_reference->run.plan))
            m_reference = prepare(*m_report.workspace, name);
        m_referenceName = name;
        return *m_reference;
    }

    DataFile fetch(ReferenceRun& reference, const std::string& buffer)
    {
        const std::string recipe = reference.recipe + buffer;
        if (auto known = recallComputed(recipe))
            return std::move(*known);
        if (!reference.result) {
            m_control.announce("Running the reference, " + m_referenceName);
            const RunRequest request{.run = reference.run,
                                     .rebuild = [&] { rebuildOn(m_target, reference.report, quiet()); },
                                     .isGuarded = true};
            reference.result = runPlan(request, m_target, quiet()).result;
        }
        if (!reference.result->overruns.empty()) {
            m_target.driver->markForRestart();
            throw Error({Status::Failed, reference.result->overruns.front().message});
        }
        const BufferLayout& layout = reference.result->buffers.at(bufferIndex(*m_report.workspace, buffer)).layout;
        const auto memory = std::make_shared<const os::SharedMemory>(layout.bytes());
        memory->preferHugePages(0, layout.bytes());
        const RunData data(m_target.driver, reference.result->id, m_control.stop);
        const std::uint64_t step = std::max<std::uint64_t>((std::uint64_t{4} << 20) / layout.type.size, 1);
        for (std::uint64_t first = 0; first < layout.count(); first += step) {
            const Bytes piece = data.read(buffer, first, step);
            const std::span out = memory->bytes().subspan(first * layout.type.size);
            std::memcpy(out.data(), piece.data(), std::min(piece.size(), out.size()));
        }
        return keepComputed(recipe, layout, memory);
    }

    DataFile resultOf(const std::string& name, const ComputedData& wanted)
    {
        DataFile file;
        const Outcome outcome = attempt([&] { file = fetch(referenceNamed(name), wanted.layout.name); });
        if (outcome.status == Status::Stopped || outcome.status == Status::Disconnected)
            throw Error(outcome);
        if (!outcome.ok())
            throw Error({outcome.status,
                         fmt::format("The reference variant {} fails. {}", inQuotes(name),
                                     replaced(outcome.text(), referencePrefix, "")),
                         wanted.place});
        if (!sameLayout(file.layout.type, wanted.layout.type) || file.layout.count() != wanted.layout.count())
            throw Error({Status::Invalid,
                         fmt::format("{} is {} {} here, and {} {} in the variant {}, so they cannot be compared.",
                                     wanted.layout.name, formatShape(wanted.layout.shape), wanted.layout.type.name,
                                     formatShape(file.layout.shape), file.layout.type.name, inQuotes(name)),
                         wanted.place});
        return file;
    }

    Control quiet() const { return {.stop = m_control.stop, .timeout = m_control.timeout, .keepsInputs = true}; }

    Pipeline& m_pipeline;
    const Job& m_job;
    const Target& m_target;
    const Control& m_control;
    Report& m_report;
    PreparedRun& m_run;
    std::vector<std::string> m_underWay;
    std::optional<ReferenceRun> m_reference; ///< the latest, whose data the worker holds if it has run
    std::string m_referenceName;
};

} // namespace

void prepareToCompute(const Job& job)
{
    if (job.files.mayRunPython && !pythonFilesOf(*job.workspace).empty())
        warmUpPython();
}

void computeData(Pipeline& pipeline, const Job& job, const Target& target, const Control& control, Report& report,
                 PreparedRun& run)
{
    Computer computer(pipeline, job, target, control, report, run);
    while (!run.computed.empty())
        computer.supply(std::string(run.computed.front().place));
}

} // namespace kiln
