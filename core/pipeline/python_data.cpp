#include "core/pipeline/python_data.h"

#include "core/data/parallel.h"
#include "core/data/scans/sources.h"
#include "core/formats/data/contents.h"
#include "core/formats/digest.h"
#include "core/ipc/codec.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/pipeline/computed_store.h"
#include "core/python/interpreter.h"
#include "core/sources/sources.h"

namespace kiln {
namespace {

struct SharedInterpreter
{
    std::recursive_mutex mutex; ///< One function's input may be another's result.
    Interpreter interpreter;
};

SharedInterpreter& sharedInterpreter()
{
    static SharedInterpreter only;
    return only;
}

/// The buffers whose initial contents may show in this one: itself, its parent and the parent's other parts.
std::vector<BufferPlan> layersOf(const Plan& plan, std::uint32_t buffer)
{
    std::vector<BufferPlan> layers;
    for (std::uint32_t i = 0; i < plan.buffers.size(); ++i) {
        if (const BufferPlan& other = plan.buffers[i];
            other.parent.value_or(i) == plan.buffers[buffer].parent.value_or(buffer))
            layers.push_back({.layout = other.layout, .init = other.init, .offset = other.offset});
    }
    return layers;
}

std::vector<std::string> arrayKeysOf(const std::vector<BufferPlan>& layers)
{
    std::vector<std::string> keys;
    for (const BufferPlan& layer : layers) {
        if (const auto* array = layer.init ? std::get_if<Generator::Array>(&layer.init->form) : nullptr)
            keys.push_back(array->key);
    }
    return keys;
}

std::string digestOfBuffers(std::vector<BufferPlan> buffers)
{
    const Bytes bytes = ipc::encode(0, ipc::Run{.plan = Plan{std::move(buffers)}});
    return digestOf({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::shared_ptr<const os::SharedMemory> emptyMemoryFor(const BufferLayout& layout)
{
    auto memory = std::make_shared<const os::SharedMemory>(layout.bytes());
    inParallel(layout.bytes(), 1,
               [&](std::uint64_t first, std::uint64_t count) { memory->preferHugePages(first, count); });
    return memory;
}

std::shared_ptr<const os::SharedMemory> loaded(const DataFile& file, const std::stop_token& stop)
{
    if (file.memory)
        return file.memory;
    auto memory = emptyMemoryFor(file.layout);
    auto next = memory->bytes().begin();
    at(file.place, [&] {
        readDataFile(
            file, [&](const Bytes& piece) { next = std::ranges::copy(piece, next).out; }, stop);
    });
    return memory;
}

/// Each page is filled right after the system has cleared it, while it is still in the cache.
std::shared_ptr<const os::SharedMemory> generated(const BufferPlan& buffer, const std::stop_token& stop)
{
    const std::uint64_t size = buffer.layout.type.size, step = std::max<std::uint64_t>((2 << 20) / size, 1);
    auto memory = std::make_shared<const os::SharedMemory>(buffer.layout.bytes());
    inParallel(buffer.layout.count(), [&](std::uint64_t start, std::uint64_t total) {
        for (std::uint64_t first = start; first < start + total; first += step) {
            checkNotStopped(stop);
            const std::uint64_t bytes = std::min(step, start + total - first) * size;
            memory->preferHugePages(first * size, bytes);
            generate(buffer.init.value(), buffer.layout, {}, first, memory->bytes().subspan(first * size, bytes), 1);
        }
    });
    return memory;
}

std::shared_ptr<const os::SharedMemory> initialContentsOf(const PreparedRun& run, std::uint32_t buffer,
                                                          const std::stop_token& stop)
{
    const std::vector<BufferPlan> layers = layersOf(run.plan, buffer);
    ContentStore store(0);
    for (const std::string& key : arrayKeysOf(layers)) {
        auto memory = loaded(*std::ranges::find(run.dataFiles, key, &DataFile::key), stop);
        if (layers.size() == 1)
            return memory;
        store.arrays()[key] = {memory->bytes(), memory};
    }
    if (layers.size() == 1)
        return generated(layers.front(), stop);
    const BufferLayout& layout = run.plan.buffers[buffer].layout;
    auto memory = emptyMemoryFor(layout);
    const Reader reader = initialReader(run.plan, buffer, store);
    const std::uint64_t step = std::max<std::uint64_t>(Arena::blockBytes / layout.type.size, 1);
    Arena arena;
    for (std::uint64_t first = 0; first < layout.count(); first += step, arena.clear()) {
        checkNotStopped(stop);
        const std::uint64_t count = std::min(step, layout.count() - first);
        std::ranges::copy(reader.elements(first, count, arena), &memory->bytes()[first * layout.type.size]);
    }
    return memory;
}

class PythonCall
{
public:
    PythonCall(const ComputedData& wanted, const PreparedRun& run, const FileContext& files, const Control& control)
        : m_wanted(wanted)
        , m_run(run)
        , m_control(control)
        , m_lock(sharedInterpreter().mutex)
    {
        const auto& source = std::get<Init::Python>(wanted.source);
        m_function.path = files.resolve(source.path);
        m_function.name = source.function;
        m_function.text = contentOf(m_function.path, files);
        m_function.folder = files.folder;
    }

    DataFile perform(const Workspace& workspace, const std::function<void(const std::string&)>& need)
    {
        std::string recipe = fmt::format("{} {} {} {}", m_python.refresh(m_function), m_function.path, m_function.name,
                                         digestOfBuffers({{m_wanted.layout}}));
        bind(workspace);
        for (const auto& [name, buffer] : m_buffers) {
            std::ranges::for_each(arrayKeysOf(layersOf(m_run.plan, buffer)), need);
            recipe += recipeOfBuffer(m_run.plan, buffer);
        }
        for (const auto& [name, number] : m_arguments.params.numbers)
            recipe += fmt::format(" {}={} {}", name, number.text(), number.isInteger());
        for (const auto& [name, text] : m_arguments.params.texts)
            recipe += fmt::format(" {}:{}", name, digestOf(text));
        if (auto known = recallComputed(recipe))
            return std::move(*known);

        m_control.announce(fmt::format("Calling {} in Python", m_function.name));
        for (const auto& [name, buffer] : m_buffers) {
            m_arguments.arrays[name].layout = m_run.plan.buffers[buffer].layout;
            m_arguments.arrays[name].memory = initialContentsOf(m_run, buffer, m_control.stop);
        }
        const auto result = emptyMemoryFor(m_wanted.layout);
        inPython([&] { m_python.call(m_function, m_arguments, {m_wanted.layout, result}, limits()); });
        return keepComputed(recipe, m_wanted.layout, result);
    }

    std::optional<Diagnostic> mistake;

private:
    Interpreter::Limits limits() const { return {m_control.stop, m_control.timeout}; }

    void inPython(const std::function<void()>& work)
    {
        const Outcome outcome = attempt([&] {
            try {
                work();
            } catch (const PythonError& error) {
                mistake = error.diagnostic;
                throw;
            }
        });
        if (const std::string printed = m_python.takePrinted(); !printed.empty() && m_control.onOutput)
            m_control.onOutput({printed});
        if (!outcome.ok())
            throw Error({outcome.status, outcome.message, outcome.status == Status::Stopped ? "" : m_wanted.place});
    }

    void bind(const Workspace& workspace)
    {
        const Scope scope = resolveParams(workspace.params);
        inPython([&] {
            for (const auto& [given, hasDefault] : m_python.parametersOf(m_function, limits())) {
                // A name such as `in` is a keyword in Python, so `in_` stands for it.
                const bool isExact =
                    !given.ends_with('_') || findNamed(workspace.buffers, given) || findNamed(workspace.params, given);
                const std::string name = given.substr(0, given.size() - (isExact ? 0 : 1));
                if (findNamed(workspace.buffers, name)) {
                    m_buffers[given] = bufferIndex(workspace, name);
                } else if (scope.numbers.contains(name)) {
                    m_arguments.params.numbers[given] = scope.numbers.at(name);
                } else if (scope.texts.contains(name)) {
                    m_arguments.params.texts[given] = scope.texts.at(name);
                } else if (!hasDefault) {
                    std::vector<std::string> known = namesOf(workspace.buffers);
                    std::ranges::copy(namesOf(workspace.params), std::back_inserter(known));
                    refuse("The function {} takes {}, which is neither a buffer nor a param. {}", m_function.name,
                           inQuotes(given), suggestion(name, known));
                }
            }
        });
    }

    const ComputedData& m_wanted;
    const PreparedRun& m_run;
    const Control& m_control;
    std::scoped_lock<std::recursive_mutex> m_lock;
    Interpreter& m_python = sharedInterpreter().interpreter;
    PythonFunction m_function;
    PythonArguments m_arguments;
    std::map<std::string, std::uint32_t> m_buffers; ///< by the parameters that take them
};

} // namespace

void warmUpPython()
{
    if (const std::unique_lock lock(sharedInterpreter().mutex, std::try_to_lock); lock)
        sharedInterpreter().interpreter.warmUp();
}

std::string recipeOfBuffer(const Plan& plan, std::uint32_t buffer)
{
    std::vector<BufferPlan> layers = layersOf(plan, buffer);
    layers.push_back({plan.buffers[buffer].layout});
    return digestOfBuffers(std::move(layers));
}

DataFile callPython(const ComputedData& wanted, const PreparedRun& run, const FileContext& files,
                    const Control& control, Report& report, const std::function<void(const std::string&)>& need)
{
    if (!files.mayRunPython)
        throw Error({Status::Invalid, "Kiln may not run this folder's Python yet. Run the workspace, and allow it.",
                     wanted.place});
    PythonCall call(wanted, run, files, control);
    try {
        return call.perform(*report.workspace, need);
    } catch (const Error&) {
        if (call.mistake)
            report.diagnostics.push_back(*call.mistake);
        throw;
    }
}

} // namespace kiln
