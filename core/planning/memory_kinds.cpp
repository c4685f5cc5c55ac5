#include "core/planning/memory_kinds.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <numeric>

namespace kiln {
namespace {

void requireImages(const DeviceInfo* device)
{
    if (device && !device->dialect.images)
        refuse("{} has no images or samplers. Use a buffer, or another device.", device->name);
}

void checkImage(const BufferLayout& layout, ImageKind kind, const DeviceInfo* device)
{
    if (layout.count() == 0)
        refuse("An image needs at least one pixel.");
    const Shape* largest = device ? &device->memory.largestImageOf(kind) : nullptr;
    if (largest && !std::ranges::equal(layout.shape, *largest, std::less_equal()))
        refuse("The image is {}, and the largest {} on {} is {}.", formatShape(layout.shape), imageTypeName(kind),
               device->name, formatShape(*largest));
}

} // namespace

void checkMemoryKeys(const BufferSpec& spec)
{
    if (spec.image && !spec.type.empty())
        refuse(R"(An image's format is its type; give "image" or "type", not both.)");
    if (spec.image && (spec.memory != MemoryKind::Buffer || !spec.parent.empty()))
        refuse("An image cannot be a sub-buffer or shared virtual memory.");
    if (spec.isArray && !spec.image)
        refuse(R"("array" goes only with "image".)");
    if (!spec.offset.empty() && spec.parent.empty())
        refuse(R"("offset" goes only with "parent".)");
}

void checkMemory(const BufferPlan& buffer, const DeviceInfo* device)
{
    const BufferLayout& layout = buffer.layout;
    if (layout.image) {
        at("image", [&] { requireImages(device); });
        // A line may yet turn out to be an image1d_buffer_t, which can be far longer.
        const ImageKind kind = layout.image->kind == ImageKind::Line ? ImageKind::LineBuffer : layout.image->kind;
        at("shape", [&] { checkImage(layout, kind, device); });
    }
    if (!device)
        return;
    at("memory", [&] {
        if (buffer.memory != MemoryKind::Buffer && !device->memory.hasSvm)
            refuse("{} has no shared virtual memory (SVM). Use a plain buffer, or another device.", device->name);
        if (buffer.memory == MemoryKind::FineSvm && !device->memory.hasFineSvm)
            refuse(R"({} has no fine-grained SVM, only the coarse-grained kind: "memory": "svm".)", device->name);
    });
    if (layout.bytes() > device->limits.allocationBytes)
        refuse("The buffer needs {}, and the largest allocation on {} is {}. Make it smaller.",
               formatBytes(layout.bytes()), device->name, formatBytes(device->limits.allocationBytes));
}

void placeSubBuffer(BufferPlan& buffer, const BufferSpec& spec, const PlanContext& context, const Plan& plan)
{
    const std::uint32_t index = bufferIndex(context.workspace, spec.parent);
    const BufferPlan& parent = plan.buffers[index];
    if (parent.layout.image)
        at("parent", [&] { refuse("{} is an image, and only a buffer can have sub-buffers.", inQuotes(spec.parent)); });
    if (spec.memory != MemoryKind::Buffer && spec.memory != parent.memory)
        at("memory",
           [&] { refuse("A sub-buffer lies in its parent's memory; set \"memory\" on {}.", inQuotes(spec.parent)); });
    buffer.parent = parent.parent.value_or(index);
    buffer.memory = parent.memory;
    at(spec.offset.empty() ? "shape" : "offset", [&] {
        const std::uint64_t size = parent.layout.type.size;
        const std::uint64_t first = spec.offset.empty() ? 0 : evaluate(spec.offset, context.scope).toSize();
        const std::uint64_t start = elementCount({first, size});
        if (Int128{start} + buffer.layout.bytes() > parent.layout.bytes())
            refuse("From element {} on, {} reach past the end of {}, which has {}.", first,
                   plural((buffer.layout.bytes() + size - 1) / size, "element"), inQuotes(spec.parent),
                   formatCount(parent.layout.count()));
        buffer.offset = parent.offset + start;
        // Part of a shared virtual allocation is just a pointer.
        const DeviceInfo* device = parent.memory == MemoryKind::Buffer ? context.device : nullptr;
        if (const std::uint64_t alignment = device ? device->memory.subBufferAlignment : 1; start % alignment != 0) {
            const std::uint64_t step = std::lcm(alignment, size) / size;
            refuse("The offset {} is at byte {}, and a sub-buffer on {} needs an alignment of {} bytes. Use a multiple "
                   "of {}, such as {} or {}.",
                   first, start, device->name, alignment, plural(step, "element"), first / step * step,
                   (first / step + 1) * step);
        }
    });
}

void bindImage(BufferPlan& image, const Parameter& parameter, const DeviceInfo* device)
{
    const std::string name = inQuotes(image.layout.name);
    if (!image.layout.image)
        refuse(R"({} is a buffer, and the parameter is an {}. Give it an "image" in place of its "type".)", name,
               parameter.type.name);
    ImageKind& kind = image.layout.image->kind;
    const ImageKind wanted = imageKindOfType(parameter.type.name).value_or(kind);
    if (kind == ImageKind::Line && wanted == ImageKind::LineBuffer)
        kind = wanted;
    if (kind != wanted)
        refuse("{} is an {} of {}, and the parameter is an {}, which has {}{}.", name, imageTypeName(kind),
               formatShape(image.layout.shape), parameter.type.name,
               axesOf(wanted) == 1 ? "1 axis" : fmt::format("{} axes", axesOf(wanted)),
               isImageArray(wanted) ? " and \"array\": true"
               : isImageArray(kind) ? " and is no array"
                                    : "");
    checkImage(image.layout, kind, device);
}

ImageFormat formatFor(const Parameter& parameter)
{
    using Pixels = Parameter::Pixels;
    return {parameter.type.name.find("depth") != std::string::npos ? "DEPTH" : "RGBA",
            parameter.pixels == Pixels::Int    ? "signed_int32"
            : parameter.pixels == Pixels::UInt ? "unsigned_int32"
                                               : "float"};
}

ImageLayout blankImageFor(const Parameter& parameter, const DeviceInfo* device)
{
    requireImages(device);
    return {formatFor(parameter), imageKindOfType(parameter.type.name).value_or(ImageKind::Plane)};
}

void checkPixels(const BufferLayout& image, const Parameter& parameter)
{
    using Pixels = Parameter::Pixels;
    const std::string channel = image.image ? image.image->format.channel : "";
    const Pixels held = channel.starts_with("signed")   ? Pixels::Int
                      : channel.starts_with("unsigned") ? Pixels::UInt
                                                        : Pixels::Float;
    if (parameter.pixels == Pixels::Unknown || parameter.pixels == held)
        return;
    const auto function = [&](Pixels pixels) {
        return fmt::format("{}_image{}", parameter.readOnly ? "read" : "write",
                           pixels == Pixels::Float ? "f"
                           : pixels == Pixels::Int ? "i"
                                                   : "ui");
    };
    refuse("The image {} holds {}, which needs {}; the kernel's {} is undefined on it. Change the image's channel type "
           "or the function.",
           inQuotes(image.name), channel, function(held), function(parameter.pixels));
}

Sampler planSampler(const Value& value, const Scope& scope, const DeviceInfo* device)
{
    requireImages(device);
    if (!value.fields())
        refuse(R"(A sampler is given as {{"normalized": false, "address": "clamp_to_edge", "filter": "nearest"}}.)");
    const std::vector<std::string> keys{"normalized", "address", "filter", "note"};
    Sampler sampler;
    for (const Field& field : *value.fields()) {
        if (!contains(keys, field.name))
            refuse("A sampler has no key {}. {}", inQuotes(field.name), suggestion(field.name, keys));
        at(field.name, [&] {
            if (!field.value.word())
                refuse("One word is needed here.");
            if (field.name == "normalized")
                sampler.normalized = evaluate(*field.value.word(), scope).toInteger() != 0;
            else if (field.name == "address")
                sampler.address = samplerAddressNamed(*field.value.word());
            else if (field.name == "filter")
                sampler.filter = samplerFilterNamed(*field.value.word());
        });
    }
    if (sampler.address >= Sampler::Address::Repeat && !sampler.normalized)
        refuse(R"(OpenCL repeats only normalised coordinates; set "normalized": true, or clamp.)");
    return sampler;
}

} // namespace kiln
