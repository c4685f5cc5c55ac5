#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/tools/importing/byte_values.h"
#include "core/tools/importing/importers.h"
#include "core/tools/importing/recorded_memory.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using CapturedUnit = CapturedLaunch::Unit;

constexpr std::uint64_t mostImportedLaunches = 1000;

using Launches = std::vector<const RecordedLaunch*>;

/// The only captured launch of a kernel, or of all kernels if there is no name.
const RecordedLaunch* onlyCapture(const Recording& recording, const std::string& kernel)
{
    Launches captured;
    for (const RecordedLaunch& launch : recording.launches) {
        if (launch.capture > 0 && (kernel.empty() || recording.kernels[launch.kernel].name == kernel))
            captured.push_back(&launch);
    }
    const std::string ofKernel = kernel.empty() ? "" : " of " + kernel;
    if (captured.empty())
        refuse("The recording has no captured launch{}. Record again with --capture{}.", ofKernel,
               kernel.empty() ? "" : " " + kernel + ":0");
    if (captured.size() > 1)
        refuse("The recording has {} captured launches{}, from {} to {}. Choose with --launch{}; kiln-cli launches "
               "lists them.",
               formatCount(captured.size()), ofKernel, captured.front()->index, captured.back()->index,
               kernel.empty() ? "" : " " + kernel + ":N");
    return captured.front();
}

Launches launchesByIndex(const Recording& recording, const ChosenLaunches& chosen)
{
    Launches launches;
    for (std::uint64_t count = 0; count <= chosen.last - chosen.first; ++count) {
        if (!launches.emplace_back(recording.launchAt(chosen.first + count)))
            refuse("There is no launch {}. The recording has {}, counted from 0.", chosen.first + count,
                   formatCount(recording.launches.size()));
    }
    return launches;
}

Launches launchesOfKernel(const Recording& recording, const ChosenLaunches& chosen)
{
    Launches launches(chosen.last - chosen.first + 1);
    std::uint32_t lastOrdinal = 0;
    for (const RecordedLaunch& launch : recording.launches) {
        if (recording.kernels[launch.kernel].name != chosen.kernel)
            continue;
        lastOrdinal = std::max(lastOrdinal, launch.ordinal);
        if (launch.ordinal < chosen.first || launch.ordinal > chosen.last)
            continue;
        if (const RecordedLaunch* other = std::exchange(launches[launch.ordinal - chosen.first], &launch))
            refuse("Several processes have a launch {}:{}. Choose by index, such as {} or {}.", chosen.kernel,
                   launch.ordinal, other->index, launch.index);
    }
    if (const auto missing = std::ranges::find(launches, nullptr); missing != launches.end())
        refuse("There is no launch {0}:{1}. The last is {0}:{2}.", chosen.kernel,
               chosen.first + (missing - launches.begin()), lastOrdinal);
    return launches;
}

Launches chosenLaunches(const Recording& recording, const LaunchRange& range)
{
    if (range && !range->kernel.empty() && !findNamed(recording.kernels, range->kernel))
        refuse("The application launched no kernel {}. {}", inQuotes(range->kernel),
               suggestion(range->kernel, namesOf(recording.kernels)));
    if (!range || range->isAnyOfKernel())
        return {onlyCapture(recording, range ? range->kernel : "")};
    if (range->last - range->first >= mostImportedLaunches)
        refuse("A workspace takes at most {} launches of a recording.", formatCount(mostImportedLaunches));
    return range->kernel.empty() ? launchesByIndex(recording, *range) : launchesOfKernel(recording, *range);
}

std::vector<CapturedLaunch> readChosenLaunches(const Recording& recording, const LaunchRange& range)
{
    const Launches chosen = chosenLaunches(recording, range);
    std::vector<CapturedLaunch> launches;
    for (const RecordedLaunch* launch : chosen) {
        if (!launch->isSlowed && chosen.size() > 1)
            refuse("Launch {} was not captured. Record again with --capture {}{}-{}.", launch->index,
                   range->kernel.empty() ? "" : range->kernel + ":", range->first, range->last);
        verifyData(launches.emplace_back(readCapturedLaunch(recording, *launch)));
    }
    return launches;
}

/// libclang may take another #if branch than the application's driver did.
bool takesArgument(const Parameter& parameter, const CapturedLaunch::Argument& argument)
{
    using Kind = Parameter::Kind;
    const Overloaded fits{
        [&](const Bytes& bytes) {
            return parameter.kind != Kind::Value || parameter.type.size == 0 || parameter.type.size == bytes.size();
        },
        [&](const CapturedLaunch::Size&) { return parameter.kind == Kind::Pointer; },
        [&](const CapturedLaunch::Pointer&) { return parameter.isBuffer() || parameter.kind == Kind::Image; },
        [&](const Sampler&) { return parameter.kind == Kind::Sampler; }};
    return std::visit(fits, argument);
}

class RecordingImporter
{
public:
    RecordingImporter(const std::vector<CapturedLaunch>& launches, Draft& draft)
        : m_draft(draft)
        , m_memory(launches, draft)
    {
        draft.workspace.programs.clear();
        draft.workspace.steps.clear();
        for (const CapturedLaunch& launch : launches)
            at(fmt::format("launch {}", launch.index), [&] { addLaunch(launch); });
        m_memory.finish(m_hasAtomics);
    }

private:
    /// Lays the source and its headers out as they were, and returns the source's path.
    fs::path layOut(const CapturedUnit& unit, const std::string& kernel)
    {
        const fs::path root = m_draft.scratch() / m_draft.program().name;
        const auto mirrored = [&](const fs::path& path) {
            return root / ("/" / (unit.folder / path)).lexically_normal().relative_path();
        };
        for (const auto& [path, file] : unit.headers) {
            fs::create_directories(mirrored(path).parent_path());
            fs::copy_file(file, mirrored(path), fs::copy_options::skip_existing);
        }
        std::vector<std::string> words = optionWords(unit.options);
        std::vector<fs::path> folders;
        for (auto word = words.begin(); word != words.end();) {
            if (!word->starts_with("-I")) {
                ++word;
                continue;
            }
            const bool isApart = *word == "-I" && word + 1 != words.end();
            folders.emplace_back(isApart ? word[1] : word->substr(2));
            word = words.erase(word, word + (isApart ? 2 : 1));
        }
        m_draft.setOptions(words, {});
        std::vector<std::string>& include = m_draft.program().include;
        const auto isElsewhere = [&](const auto& header) {
            return std::ranges::none_of(
                folders, [&](const fs::path& folder) { return liesIn(mirrored(header.first), mirrored(folder)); });
        };
        if (std::ranges::any_of(unit.headers, isElsewhere))
            folders.emplace_back(unit.folder);
        for (const fs::path& folder : folders) {
            const fs::path own = (mirrored(folder) / "").parent_path();
            if (fs::is_directory(own) && !contains(include, own.native()))
                include.push_back(own);
        }
        fs::path path = (include.empty() ? root : fs::path(include.front())) / (kernel + ".cl");
        while (fs::exists(path))
            path.replace_filename("_" + path.filename().string());
        fs::create_directories(path.parent_path());
        return path;
    }

    void addUnit(const CapturedUnit& unit, const std::string& kernel)
    {
        std::vector<ProgramSpec>& programs = m_draft.workspace.programs;
        const std::string name = programs.empty() ? "main" : fmt::format("program{}", programs.size() + 1);
        programs.push_back({name});
        if (unit.form == CapturedUnit::Form::Source) {
            const fs::path path = layOut(unit, kernel);
            std::string text = readText(unit.code, limits::sourceBytes).text;
            m_hasAtomics |= text.find("atom") != std::string::npos;
            m_draft.setSource(path, std::move(text));
            return;
        }
        m_draft.setOptions(optionWords(unit.options), unit.folder);
        if (unit.form == CapturedUnit::Form::Spirv) {
            m_draft.program().spirv = m_draft.copyFile(name + ".spv", unit.code);
            return;
        }
        m_draft.program().binary = m_draft.copyFile(name + ".binary", unit.code);
        m_draft.warn(
            fmt::format("The application loaded {} from a binary that it had cached, so the workspace has no source, "
                        "and runs only on that device. Delete the application's kernel cache, often under ~/.cache, "
                        "and record again. Kiln then remembers the source.",
                        kernel));
    }

    /// Returns the name of the program that has the kernel.
    std::string programOf(const CapturedLaunch& launch)
    {
        for (const auto& [units, name] : m_programs) {
            if (*units == launch.program)
                return name;
        }
        std::vector<ProgramSpec>& programs = m_draft.workspace.programs;
        const std::size_t first = programs.size();
        for (const CapturedUnit& unit : launch.program)
            addUnit(unit, launch.kernel);
        const std::span added = std::span(programs).subspan(first);
        const auto found = std::ranges::find_if(
            added, [&](const ProgramSpec& program) { return m_draft.kernelOf(program.name, launch.kernel); });
        ProgramSpec& main = found != added.end() ? *found : added.front();
        for (const ProgramSpec& library : added) {
            if (&library != &main)
                main.link.push_back(library.name);
        }
        return m_programs.emplace_back(&launch.program, main.name).second;
    }

    Value bind(const CapturedLaunch& launch, const CapturedLaunch::Argument& argument, const Parameter& parameter)
    {
        const Overloaded value{
            [&](const Bytes& bytes) {
                if (parameter.kind == Parameter::Kind::Value || parameter.kind == Parameter::Kind::Unknown)
                    return valueArgument(parameter, bytes);
                if (bytes != Bytes(bytes.size()))
                    refuse("{} is memory that an extension made, which the recorder does not capture.", parameter.name);
                return Value();
            },
            [&](const CapturedLaunch::Size& size) {
                if (parameter.kind == Parameter::Kind::Unknown && size.bytes == sizeof(void*))
                    m_draft.warn(
                        fmt::format("{} is taken for __local memory, but may be a null pointer.", parameter.name));
                return parameter.isBuffer() ? Value() : localArgument(parameter, size.bytes);
            },
            [&](const CapturedLaunch::Pointer& pointer) { return Value{m_memory.bind(launch, pointer, parameter)}; },
            [](const Sampler& sampler) { return samplerArgument(sampler); }};
        return std::visit(value, argument);
    }

    void addLaunch(const CapturedLaunch& launch)
    {
        std::vector<Step>& steps = m_draft.workspace.steps;
        steps.push_back({LaunchSpec{launch.kernel, {}, formulasOf(launch.global), formulasOf(launch.local)}});
        if (std::ranges::any_of(launch.offset, std::identity()))
            m_draft.launch().offset = formulasOf(launch.offset);
        const std::string program = m_draft.launch().program = programOf(launch);
        std::optional<KernelInfo> kernel;
        if (const KernelInfo* read = m_draft.kernelOf(program, launch.kernel);
            read && std::ranges::equal(read->parameters, launch.arguments, takesArgument))
            kernel = *read;
        else if (launch.program.front().form == CapturedUnit::Form::Source)
            m_draft.warn(fmt::format("libclang does not read {} as the driver did, so its arguments go by position.",
                                     launch.kernel));
        Value::List values;
        for (const CapturedLaunch::Argument& argument : launch.arguments) {
            Parameter parameter = kernel ? kernel->parameters[values.size()] : Parameter();
            if (parameter.name.empty())
                parameter.name = fmt::format("arg{}", values.size());
            values.push_back(bind(launch, argument, parameter));
        }
        m_draft.setArguments(kernel, std::move(values));
        const std::vector<Step> uploads = m_memory.follow(launch);
        steps.insert(steps.end() - 1, uploads.begin(), uploads.end());
    }

    Draft& m_draft;
    RecordedMemory m_memory;
    std::vector<std::pair<const std::vector<CapturedUnit>*, std::string>> m_programs;
    bool m_hasAtomics = false;
};

} // namespace

void importRecording(const fs::path& folder, const LaunchRange& range, Draft& draft)
{
    const Recording recording = readRecording(folder);
    const std::vector<CapturedLaunch> launches = readChosenLaunches(recording, range);
    const RecordingImporter importer(launches, draft);
    draft.workspace.note = fmt::format(
        "{} of {}, with the application's own data. The checks are its outputs; on another device, floats may need an "
        "rtol.",
        launches.size() == 1     ? fmt::format("Launch {}", launches.front().index)
        : !range->kernel.empty() ? fmt::format("Launches {}:{}-{}", range->kernel, range->first, range->last)
                                 : fmt::format("Launches {} to {}", launches.front().index, launches.back().index),
        recording.command.empty() ? "a recording" : fs::path(recording.command.front()).filename().string());
}

} // namespace kiln
