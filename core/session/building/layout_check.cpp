#include "core/session/building/layout_check.h"

#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::string_view probeName = "kiln_layout_probe";

/// One number that Kiln and the device must agree on.
struct Question
{
    std::string type;
    std::string field; ///< empty for the whole type
    bool isOffset = false; ///< or a size
    std::uint64_t expected = 0;

    std::string expression() const
    {
        const std::string part = joinPlace(fmt::format("(*(global {} *)kiln_out)", type), field);
        return isOffset ? fmt::format("(global const char *)&{} - (global const char *)kiln_out", part)
                        : fmt::format("sizeof({})", part);
    }
};

/// An array's first item stands for all, since its size is their distance.
void askAboutMembers(const std::string& root, const std::string& path, std::size_t offset, const Type& type,
                     std::vector<Question>& questions)
{
    for (const Member& member : type.members) {
        if (member.type.size == 0)
            continue;
        const std::string inner = joinPlace(path, type.kind == Type::Kind::Array ? "[0]" : member.name);
        if (inner != path) {
            questions.push_back({root, inner, true, offset + member.offset});
            questions.push_back({root, inner, false, member.type.size});
        }
        askAboutMembers(root, inner, offset + member.offset, member.type, questions);
    }
}

void askAbout(const Type& type, std::vector<Question>& questions)
{
    if (type.kind == Type::Kind::Array)
        return askAbout(type.members.front().type, questions);
    if (!type.isAggregate() || std::ranges::count(questions, type.name, &Question::type) > 0)
        return;
    questions.push_back({type.name, "", false, type.size});
    askAboutMembers(type.name, "", 0, type, questions);
}

/// The units, with a kernel that answers the questions at the end of one of them.
BuildUnits withProbe(BuildUnits units, std::size_t unit, const std::vector<Question>& questions)
{
    // The source may have made a macro of a field's name after the struct.
    std::string text;
    for (const Question& question : questions) {
        for (const std::string& name : namesIn(question.type + " " + replaced(question.field, ".", " ")))
            text += fmt::format("#undef {}\n", name);
    }
    text += fmt::format("kernel void {}(global ulong *kiln_out)\n{{\n", probeName);
    for (std::size_t i = 0; i < questions.size(); ++i)
        text += fmt::format("    kiln_out[{}] = {};\n", i, questions[i].expression());
    ProgramSource& source = units[unit].source;
    source.sources.push_back(fmt::format("{}.{}.cl", source.sources.back(), probeName));
    source.files.push_back({source.sources.back(), text + "}\n"});
    return units;
}

void compareAnswers(const std::vector<Question>& questions, const std::vector<std::uint64_t>& values,
                    const DeviceInfo& device)
{
    // A field tells more than the size that follows from it.
    for (const bool fields : {true, false}) {
        for (std::size_t i = 0; const Question& question : questions) {
            if (const std::uint64_t value = values.at(i++);
                value != question.expected && question.field.empty() != fields)
                refuse(
                    "{} lays out {} otherwise than Kiln reads it: the {} of {} is {} there, not {}. Its data would be "
                    "misread. Give its fields types of a fixed size, and pad them yourself.",
                    device.name, question.type, question.isOffset ? "offset" : "size",
                    fields ? question.field : question.type, plural(value, "byte"), question.expected);
        }
    }
}

/// By the unit whose source has the kernels.
std::map<std::size_t, std::vector<Question>> questionsFor(const BuiltProgram& built, const ProgramInfo& program,
                                                          const Plan& plan)
{
    std::map<std::size_t, std::vector<Question>> questions;
    for (const LaunchPlan& launch : plan.launches) {
        const KernelInfo* kernel = launch.program == built.name ? findNamed(program.kernels, launch.kernel) : nullptr;
        const auto unit = std::ranges::find_if(
            built.units, [&](const BuildUnit& candidate) { return kernel && candidate.source.file(kernel->file); });
        for (std::size_t i = 0; unit != built.units.end() && i < launch.arguments.size(); ++i) {
            std::vector<Question>& list = questions[static_cast<std::size_t>(unit - built.units.begin())];
            askAbout(kernel->parameters[i].type, list);
            // A struct may also travel as void* or as bytes.
            const auto* buffer = std::get_if<ArgumentPlan::Buffer>(&launch.arguments[i].form);
            const Type* held = buffer ? &plan.buffers[buffer->index].layout.type : nullptr;
            if (held && unit == built.units.begin() && std::ranges::count(program.types, *held, &NamedType::type) > 0)
                askAbout(*held, list);
        }
    }
    std::erase_if(questions, [](const auto& entry) { return entry.second.empty(); });
    return questions;
}

} // namespace

void LayoutCheck::confirm(const Plan& plan, Report& report, const Target& target, const Control& control)
{
    for (const auto& built : report.built) {
        const ProgramInfo& program = *findNamed(report.programs, built->name);
        for (const auto& entry : questionsFor(*built, program, plan)) {
            const std::vector<Question>& questions = entry.second;
            std::string key = fmt::format("{} {}", target.device.id, program.declarations);
            for (const Question& question : questions)
                key += fmt::format(" {} {} {}", question.type, question.field, question.expected);
            if (!m_answers.contains(key)) {
                control.announce("Confirming the layout of " + questions.front().type);
                const ipc::RunProbe probe{target.device.index, withProbe(built->units, entry.first, questions),
                                          std::string(probeName), questions.size()};
                const Outcome outcome = attempt([&] {
                    compareAnswers(questions, target.driver->ask(probe, {control.stop, control.timeout}).values,
                                   target.device);
                });
                if (!outcome.ok() && outcome.status != Status::Invalid && outcome.status != Status::BuildError)
                    throw Error(outcome); // the worker is gone, and the programs with it
                m_answers[key] = outcome;
            }
            const Outcome& outcome = m_answers[key];
            if (outcome.status == Status::Invalid)
                throw Error(outcome);
            if (!outcome.ok())
                report.diagnostics.push_back(
                    {.severity = Severity::Warning,
                     .message =
                         fmt::format("Kiln could not confirm the layout of {} on {}: its own test kernel did not "
                                     "build. A macro with a field's name can do that.",
                                     questions.front().type, target.device.name)});
        }
    }
}

} // namespace kiln
