#include "core/building/layout_check.h"

#include "core/model/cuda.h"
#include "core/model/tested_macros.h"
#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::string_view probeName = "kiln_layout_probe";

/// The scalar and vector types by which a device's compiler reports a typedef's type. The first entry means any other.
const std::vector<std::string>& numberTypeNames()
{
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all{""};
        for (int scalar = 0; scalar <= static_cast<int>(Scalar::Double); ++scalar) {
            for (const char* lanes : {"", "2", "3", "4", "8", "16"})
                all.push_back(fmt::format("{}{}", scalarName(static_cast<Scalar>(scalar)), lanes));
        }
        return all;
    }();
    return names;
}

/// One number that Kiln and the device must agree on.
struct Question
{
    enum class About { Size, Offset, Identity }; ///< the last is a position in numberTypeNames()

    std::string type;
    std::string field; ///< empty for the whole type
    About about = About::Size;
    std::uint64_t expected = 0;
    bool isOfTypedef = false;

    /// Whether the compilers can disagree on this only because of an #if.
    bool needsDoubt() const { return isOfTypedef || about == About::Identity; }

    std::string expression() const
    {
        const std::string part = joinPlace(fmt::format("(*(global {} *)kiln_out)", type), field);
        if (about != About::Identity)
            return about == About::Offset
                     ? fmt::format("(global const char *)&{} - (global const char *)kiln_out", part)
                     : fmt::format("sizeof({})", field.empty() ? type : part);
        std::string sum = "0\n";
        for (std::size_t i = 1; i < numberTypeNames().size(); ++i) {
            const std::string& name = numberTypeNames()[i];
            sum += fmt::format("#if {}\n+ {} * __builtin_types_compatible_p(__typeof__({}), {})\n#endif\n",
                               name.starts_with("half")     ? "defined(cl_khr_fp16)"
                               : name.starts_with("double") ? "defined(cl_khr_fp64)"
                                                            : "1",
                               i, field.empty() ? type : part, name);
        }
        return sum;
    }
};

void askIdentity(const std::string& root, const std::string& path, const Type& type, std::vector<Question>& questions)
{
    const std::vector<std::string>& names = numberTypeNames();
    if (const auto name = std::ranges::find(names, type.name); name != names.end() && !type.isAggregate())
        questions.push_back({root, path, Question::About::Identity, static_cast<std::uint64_t>(name - names.begin())});
}

/// Only an array's first item is checked, since an item's size is also the distance between items.
void askAboutMembers(const std::string& root, const std::string& path, std::size_t offset, const Type& type,
                     std::vector<Question>& questions)
{
    for (const Member& member : type.members) {
        if (member.type.size == 0)
            continue;
        const std::string inner = joinPlace(path, type.kind == Type::Kind::Array ? "[0]" : member.name);
        if (inner != path) {
            askIdentity(root, inner, member.type, questions);
            questions.push_back({root, inner, Question::About::Offset, offset + member.offset});
            questions.push_back({root, inner, Question::About::Size, member.type.size});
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
    questions.push_back({type.name, "", Question::About::Size, type.size});
    askAboutMembers(type.name, "", 0, type, questions);
}

/// A driver gives only the name of a parameter's typedef, so nothing else confirms what libclang made of it.
void askAboutTypedef(const Parameter& parameter, std::vector<Question>& questions)
{
    std::string name = parameter.spelling;
    if (name.ends_with('*'))
        name.pop_back();
    else if (parameter.kind == Parameter::Kind::Pointer)
        name = fmt::format("__typeof__(*({})0)", name);
    if (parameter.type.isOpaque() || parameter.type.isAggregate() || name == parameter.type.name
        || std::ranges::count(questions, name, &Question::type) > 0)
        return;
    askIdentity(name, "", parameter.type, questions);
    questions.push_back({name, "", Question::About::Size, parameter.type.size, true});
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
    text += "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n";
    text += fmt::format("kernel void {}(global ulong *kiln_out)\n{{\n", probeName);
    for (std::size_t i = 0; i < questions.size(); ++i)
        text += fmt::format("    kiln_out[{}] = {};\n", i, questions[i].expression());
    ProgramSource& source = units[unit].source;
    source.sources.push_back(fmt::format("{}.{}.cl", source.sources.back(), probeName));
    source.files.push_back({source.sources.back(), text + "}\n"});
    return units;
}

constexpr std::string_view unmirroredAdvice =
    "The source has a condition that Kiln cannot evaluate as the driver does, such as one with __has_include or ##. "
    "Choose the type by a plain macro, or by a define of the program.";

/// An enum, an atomic or a pointer is none of the number types, so only its size counts.
void compareTypedef(const Question& question, std::uint64_t value, const DeviceInfo& device)
{
    const bool isIdentity = question.about == Question::About::Identity;
    if (value == question.expected || (isIdentity && (value == 0 || value >= numberTypeNames().size())))
        return;
    const auto describe = [&](std::uint64_t n) { return isIdentity ? numberTypeNames()[n] : plural(n, "byte"); };
    refuse("{} is {} on {}, but Kiln reads it as {}, so its data would be misread. {}",
           joinPlace(question.type, question.field), describe(value), device.name, describe(question.expected),
           unmirroredAdvice);
}

void compareAnswers(const std::vector<Question>& questions, const std::vector<std::uint64_t>& values,
                    const DeviceInfo& device)
{
    for (std::size_t i = 0; i < questions.size(); ++i) {
        if (questions[i].needsDoubt())
            compareTypedef(questions[i], values.at(i), device);
    }
    // Fields are compared first, since a misplaced field explains more than the wrong size that follows from it.
    for (const bool fields : {true, false}) {
        for (std::size_t i = 0; const Question& question : questions) {
            if (const std::uint64_t value = values.at(i++);
                value != question.expected && !question.needsDoubt() && question.field.empty() != fields)
                refuse(
                    "{} lays out {} otherwise than Kiln reads it: the {} of {} is {} there, not {}. Its data would be "
                    "misread. Give its fields types of a fixed size, and pad them yourself.",
                    device.name, question.type, question.about == Question::About::Offset ? "offset" : "size",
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
            askAboutTypedef(kernel->parameters[i], list);
            // A struct may also travel as void* or as bytes.
            const auto* buffer = std::get_if<ArgumentPlan::Buffer>(&launch.arguments[i].form);
            const Type* held = buffer ? &plan.buffers[buffer->index].layout.type : nullptr;
            if (held && unit == built.units.begin() && std::ranges::count(program.types, *held, &NamedType::type) > 0)
                askAbout(*held, list);
        }
    }
    for (auto& [unit, list] : questions) {
        const ProgramSource& source = built.units[unit].source;
        if (!list.empty() && (translationIn(source) || !hasUnmirroredCondition(source)))
            std::erase_if(list, std::mem_fn(&Question::needsDoubt));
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
            if (!outcome.ok() && std::ranges::any_of(questions, &Question::needsDoubt))
                refuse("Kiln could not confirm what {} is on {}. {}", questions.front().type, target.device.name,
                       unmirroredAdvice);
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
