#include "core/formats/importing/capture_folder.h"
#include "core/model/text.h"
#include "core/tools/importing/byte_values.h"
#include "core/tools/importing/importers.h"

#include <numeric>

namespace kiln {
namespace {

/// What the driver's name for a type tells of a parameter. Its address space is not captured.
Parameter capturedParameter(const CapturedArgument& argument, std::size_t position)
{
    Parameter parameter{fmt::format("arg{}", position), argument.type};
    parameter.type = builtinType(trimmed(replaced(argument.type, "*", ""))).value_or(Type{argument.type});
    return parameter;
}

/// libclang may take another #if branch than the captured driver did.
bool fitsCapture(const KernelInfo& kernel, const LayerCapture& capture)
{
    const auto fits = [](const Parameter& parameter, const CapturedArgument& argument) {
        const Type told = capturedParameter(argument, 0).type;
        return told.isOpaque() || sameLayout(told, parameter.type);
    };
    const std::size_t count = kernel.parameters.size(), captured = capture.arguments.size();
    const bool isCountKnown = captured > 0 && !capture.arguments.front().type.empty();
    return (isCountKnown ? count == captured : count <= captured)
        && std::equal(kernel.parameters.begin(), kernel.parameters.end(), capture.arguments.begin(), fits);
}

std::optional<KernelInfo> setCapturedProgram(const LayerCapture& capture, Draft& draft)
{
    draft.setOptions(optionWords(capture.options), capture.folder);
    if (!trimmed(capture.source).empty()) {
        std::optional<KernelInfo> kernel = draft.setSource(capture.folder / "kernel.cl", capture.source);
        if (kernel && fitsCapture(*kernel, capture))
            return kernel;
        if (kernel && kernel->parameters.size() > capture.arguments.size() && !draft.hasSourceErrors())
            refuse("{} takes {}, and the capture has {}.", kernel->name, plural(kernel->parameters.size(), "argument"),
                   capture.arguments.size());
        draft.warn((kernel ? "libclang reads other parameters than were captured." : draft.signatureFailure())
                   + " So the arguments go by position.");
    } else if (!capture.spirv.empty()) {
        draft.program().spirv = draft.copyFile("kernel.spv", capture.spirv);
    } else if (!capture.binaries.empty()) {
        draft.program().binary = draft.copyFile("kernel.binary", capture.binaries.front());
        draft.warn(fmt::format("The capture has no source, so the workspace runs only on the device that {} is for.",
                               capture.binaries.front().filename().string()));
    } else {
        refuse("{} has no kernel.cl, kernel.spv or DeviceBinary0.bin.", capture.folder.string());
    }
    return {};
}

void describeCapturedImage(const CapturedImage& image, const Parameter& parameter, BufferSpec& buffer)
{
    // The layer infers the kind from the sizes, and drivers differ on those that an image lacks.
    const ImageKind kind = imageKindOfType(parameter.type.name).value_or(image.layout.kind);
    const auto [width, height, depth] = image.region;
    const std::array shapes{Shape{width * height * depth}, Shape{height * depth, width}, Shape{depth, height, width}};
    buffer.image = image.layout.format;
    buffer.isArray = isImageArray(kind);
    buffer.shape = formulasOf(shapes.at(axesOf(kind) - 1));
}

class CapturedArguments
{
public:
    CapturedArguments(const LayerCapture& capture, Draft& draft)
        : m_capture(capture)
        , m_draft(draft)
    {
    }

    Value bind(const CapturedArgument& argument, const Parameter& parameter)
    {
        using Kind = Parameter::Kind;
        // A scalar or a vector, whatever else the layer remembers.
        if (parameter.kind == Kind::Unknown && builtinType(argument.type) && argument.value)
            return valueArgument(parameter, *argument.value);
        const bool isUnknown = parameter.kind == Kind::Unknown;
        const std::array told{argument.memory.has_value(), argument.sampler.has_value(),
                              argument.localBytes.has_value(),
                              argument.value && argument.value->size() != sizeof(void*)};
        if (isUnknown && std::ranges::count(told, true) > 1)
            m_draft.warn(fmt::format("The capture has several values for {}, and no signature to choose by. Check it.",
                                     parameter.name));
        const bool isPointer = parameter.isBuffer() || (isUnknown && argument.type.ends_with('*'));
        const bool isZero = argument.value && *argument.value == Bytes(argument.value->size());
        if (argument.memory && !isZero && (isPointer || isUnknown || parameter.kind == Kind::Image)) {
            if (argument.localBytes == sizeof(void*))
                m_draft.warn(fmt::format("{} was set both to a buffer and to null, and the capture does not tell "
                                         "which came last. It gets the buffer.",
                                         parameter.name));
            return memory(*argument.memory, parameter);
        }
        if (argument.sampler && (isUnknown || parameter.kind == Kind::Sampler))
            return samplerArgument(*argument.sampler);
        if (argument.localBytes && (isUnknown || parameter.isLocal())) {
            if (isUnknown && *argument.localBytes == sizeof(void*))
                m_draft.warn(fmt::format("{} is taken for __local memory, but may be a null pointer.", parameter.name));
            return localArgument(parameter, *argument.localBytes);
        }
        if (isPointer && (isZero || argument.localBytes))
            return {};
        if (isPointer || parameter.kind == Kind::Image || (isUnknown && imageKindOfType(argument.type)))
            refuse("The folder Pre has no contents for {}. The layer saves no pipes, and on some drivers no 1D image "
                   "arrays.",
                   parameter.name);
        if (!argument.value || !(isUnknown || parameter.kind == Kind::Value))
            refuse("The capture has no value for {}.", parameter.name);
        return valueArgument(parameter, *argument.value);
    }

    void addChecks()
    {
        for (const auto& [number, shared] : m_shared) {
            if (shared.isWritten && shared.memory->after.empty())
                m_draft.warn(fmt::format("The folder Post has no contents for {}, so it has no check.", shared.name));
            else if (shared.isWritten)
                m_draft.workspace.checks.push_back(
                    {shared.name,
                     Init{Init::File{m_draft.copyFile(shared.name + ".expected.bin", shared.memory->after)}}});
        }
    }

private:
    struct Shared
    {
        const CapturedMemory* memory = nullptr;
        std::string name;
        std::size_t elementBytes = 1;
        bool isWritten = false;
    };

    Shared allocate(const CapturedMemory& memory, const Parameter& parameter)
    {
        // Every pointer into it must fall on an element.
        std::uint64_t unit = memory.size;
        for (const CapturedArgument& other : m_capture.arguments) {
            if (other.memory && other.memory->number == memory.number)
                unit = std::gcd(unit, other.memory->offset);
        }
        const Type type = m_draft.elementFor(parameter, unit);
        BufferSpec& buffer = m_draft.addBuffer(memory.offset == 0 ? parameter.name : parameter.name + "_all");
        if (memory.image) {
            describeCapturedImage(*memory.image, parameter, buffer);
        } else {
            buffer.type = type.name;
            buffer.shape = formulasOf({memory.size / type.size});
        }
        if (unit != memory.size)
            buffer.memory = MemoryKind::Svm;
        buffer.init.form = Init::File{m_draft.copyFile(buffer.name + ".bin", memory.before)};
        return {&memory, buffer.name, type.size};
    }

    Value memory(const CapturedMemory& memory, const Parameter& parameter)
    {
        Shared& shared = m_shared[memory.number];
        if (!shared.memory)
            shared = allocate(memory, parameter);
        if (shared.memory->size != memory.size)
            refuse("{} and {} are one buffer, but their files in Pre differ in size.", shared.name, parameter.name);
        shared.isWritten = shared.isWritten || !parameter.readOnly;
        if (memory.offset == 0)
            return {shared.name};
        const Type type = m_draft.elementFor(parameter, memory.size - memory.offset);
        BufferSpec& part = m_draft.addBuffer(parameter.name);
        part.type = type.name;
        part.shape = formulasOf({(memory.size - memory.offset) / type.size});
        part.parent = shared.name;
        part.offset = std::to_string(memory.offset / shared.elementBytes);
        return {part.name};
    }

    const LayerCapture& m_capture;
    Draft& m_draft;
    std::map<std::uint64_t, Shared> m_shared; ///< by the layer's number
};

} // namespace

void importCapture(const std::filesystem::path& folder, Draft& draft)
{
    const LayerCapture capture = readCapture(std::filesystem::canonical(folder));
    LaunchSpec& launch = draft.launch();
    launch.kernel = capture.kernel;
    launch.global = formulasOf(capture.global);
    launch.local = formulasOf(capture.local);
    launch.offset = formulasOf(capture.offset);
    const std::optional<KernelInfo> kernel = setCapturedProgram(capture, draft);

    CapturedArguments arguments(capture, draft);
    Value::List values;
    for (std::size_t i = 0; i < (kernel ? kernel->parameters.size() : capture.arguments.size()); ++i) {
        const Parameter parameter = kernel ? kernel->parameters[i] : capturedParameter(capture.arguments[i], i);
        values.push_back(
            at(fmt::format("argument {}", i), [&] { return arguments.bind(capture.arguments[i], parameter); }));
    }
    draft.setArguments(kernel, std::move(values));
    arguments.addChecks();
}

} // namespace kiln
