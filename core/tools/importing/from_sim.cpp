#include "core/formats/importing/sim_reader.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/tools/importing/byte_values.h"
#include "core/tools/importing/importers.h"

namespace kiln {
namespace {

constexpr std::size_t mostListedNumbers = 256; // more go into a file

/// Whether the type is nothing but numbers of this kind, with no padding.
bool isAllOf(const Type& type, Scalar scalar)
{
    return type.components.size() * scalarSize(scalar) == type.size
        && std::ranges::all_of(type.components, [&](const Component& one) { return one.scalar == scalar; });
}

/// Whether start + i * step gives what adding the step again and again does.
bool isPlainRange(const SimArgument& argument, const Init::Range& range)
{
    if (!isFloating(argument.scalar))
        return true;
    const Bytes bytes = argument.bytes();
    const double start = evaluate(range.start, {}).real(), step = evaluate(range.step, {}).real();
    const std::size_t width = scalarSize(argument.scalar);
    for (std::size_t i = 0; i < bytes.size() / width; ++i) {
        if (loadScalar(argument.scalar, &bytes[i * width]).real() != start + static_cast<double>(i) * step)
            return false;
    }
    return true;
}

/// The plainest form that gives the same bytes.
Init simContents(const SimArgument& argument, const Type& type, const std::string& name, Draft& draft)
{
    using Form = SimArgument::Form;
    if (argument.numbers == Bytes(argument.numbers.size()))
        return {};
    const auto number = [&](std::size_t i) {
        const std::byte* bytes = &argument.numbers[i * scalarSize(argument.scalar)];
        const std::optional<Value> value = exactValue(vectorType(argument.scalar), bytes);
        return value ? *value->word() : loadScalar(argument.scalar, bytes).text();
    };
    if (argument.form == Form::Fill && isAllOf(type, argument.scalar))
        return {Init::Fill{Value{number(0)}}};
    if (argument.form == Form::Range && sameLayout(type, vectorType(argument.scalar))) {
        if (Init::Range range{number(0), number(1)}; isPlainRange(argument, range))
            return {std::move(range)};
    }
    const Bytes bytes = argument.bytes();
    const std::size_t count = bytes.size() / type.size;
    Value::List values;
    for (std::size_t i = 0; i < count && count * type.components.size() <= mostListedNumbers; ++i) {
        if (std::optional<Value> value = exactValue(type, &bytes[i * type.size]))
            values.push_back(std::move(*value));
    }
    // Values leave padding as zeros, and a kernel may read it through a cast.
    std::size_t covered = 0;
    for (const Component& component : type.components)
        covered += scalarSize(component.scalar);
    if (values.size() == count && covered == type.size)
        return {Init::Values{std::move(values)}};
    return {Init::File{draft.addFile(name + ".bin", {reinterpret_cast<const char*>(bytes.data()), bytes.size()})}};
}

Value simArgument(const SimArgument& argument, const Parameter& parameter, Draft& draft)
{
    if (argument.form == SimArgument::Form::Null)
        return {};
    if (parameter.isLocal())
        return localArgument(parameter, argument.size);
    if (!parameter.isBuffer())
        return valueArgument(parameter, argument.bytes());
    if (argument.form == SimArgument::Form::Uninitialised)
        draft.warn(fmt::format("{} is noinit, and starts as zeros in Kiln.", parameter.name));
    if (argument.isRestricted)
        draft.warn("ro and wo were left out: Kiln's buffers can all be read and written.");
    const Type type = draft.elementFor(parameter, argument.size);
    BufferSpec& buffer = draft.addBuffer(parameter.name);
    buffer.type = type.name;
    buffer.shape = formulasOf({argument.size / type.size});
    buffer.init = simContents(argument, type, buffer.name, draft);
    if (argument.isDumped)
        buffer.note = "The .sim file dumps this buffer.";
    return {buffer.name};
}

} // namespace

void importSim(const std::filesystem::path& file, Draft& draft)
{
    const std::string text = readText(file, limits::workspaceBytes).text;
    SimReader reader(text);
    const SimLaunch launch = reader.launch();
    draft.launch().kernel = launch.kernel;
    draft.launch().global = formulasOf(launch.global);
    draft.launch().local = formulasOf(launch.local);

    const std::filesystem::path path =
        findImported(launch.program, {file.parent_path(), std::filesystem::current_path()});
    std::string source = readText(path, limits::sourceBytes).text;
    if (source.starts_with("BC\xc0\xde"))
        refuse("{} is LLVM bitcode, whose parameters Kiln cannot read. Name its source in the .sim file.",
               launch.program);
    const std::optional<KernelInfo> kernel = draft.setSource(path, std::move(source));
    if (!kernel)
        refuse("{}", draft.signatureFailure());

    Value::List values;
    for (const Parameter& parameter : kernel->parameters) {
        const SimArgument argument = reader.argument(parameter);
        values.push_back(at(argument.place, [&] { return simArgument(argument, parameter, draft); }));
    }
    reader.finish();
    draft.setArguments(kernel, std::move(values));
}

} // namespace kiln
