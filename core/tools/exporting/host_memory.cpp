#include "core/tools/exporting/host_export.h"

namespace kiln {
namespace {

std::string imageCall(HostExport& host, const ImageLayout& image, const std::string& shape, bool isWritten)
{
    constexpr std::array<std::string_view, imageKindCount> kinds{"IMAGE1D", "IMAGE1D_BUFFER", "IMAGE1D_ARRAY",
                                                                 "IMAGE2D", "IMAGE2D_ARRAY",  "IMAGE3D"};
    std::string channel = image.format.channel;
    std::ranges::transform(channel, channel.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
    const Script& script = host.script;
    const std::string format = script.isCpp() ? fmt::format("{{CL_{}, CL_{}}}", image.format.order, channel)
                                              : fmt::format(R"(("{}", "{}"))", image.format.order, channel);
    return fmt::format("host.image({}, {}, {}{}, {}, {}{})", host.types.nameOf(pixelType(image.format)), shape,
                       script.pick("CL_MEM_OBJECT_", "cl.mem_object_type."),
                       kinds.at(static_cast<std::size_t>(image.kind)), format, script.pick("CL_MEM_", "cl.mem_flags."),
                       isWritten ? "READ_WRITE" : "READ_ONLY");
}

std::string allocationCall(HostExport& host, const BufferSpec& spec, const BufferPlan& buffer)
{
    std::vector<std::string> axes;
    for (std::size_t i = 0; i < buffer.layout.shape.size(); ++i)
        axes.push_back(spec.shape.empty() ? std::to_string(buffer.layout.shape[i]) : host.formulas.size(spec.shape[i]));
    const std::string shape = host.script.list(axes);
    if (buffer.layout.image)
        return imageCall(host, *buffer.layout.image, shape, buffer.isOutput);
    const std::string type = host.types.nameOf(buffer.layout.type);
    if (buffer.parent)
        return fmt::format("host.part({}, {}, {}, {})", type, shape,
                           host.buffers[bufferIndex(host.workspace(), spec.parent)],
                           spec.offset.empty() ? "0" : host.formulas.size(spec.offset));
    return fmt::format("host.{}({}, {})", memoryKindName(buffer.memory), type, shape);
}

/// A sub-buffer is declared after its parent.
void declareBuffer(HostExport& host, std::uint32_t index)
{
    const BufferSpec& spec = host.workspace().buffers[index];
    if (!host.buffers[index].empty())
        return;
    if (!spec.parent.empty())
        declareBuffer(host, bufferIndex(host.workspace(), spec.parent));
    host.buffers[index] = host.script.name(spec.name, spec.image ? "image" : "buffer");
    host.script.comment(spec.note);
    host.script.declare("Memory", host.buffers[index], allocationCall(host, spec, host.run.plan.buffers[index]));
}

void declareBlankImages(HostExport& host)
{
    Script& script = host.script;
    for (const LaunchPlan& launch : host.run.plan.launches) {
        for (const ArgumentPlan& argument : launch.arguments) {
            const auto* null = std::get_if<ArgumentPlan::Null>(&argument.form);
            if (!null || !null->image)
                continue;
            const std::string& name = host.blankImages[&argument] = script.name("blank", "image");
            const std::vector<std::string> shape(axesOf(null->image->kind), "1");
            script.comment("OpenCL has no null image.");
            script.declare("Memory", name, imageCall(host, *null->image, script.list(shape), true));
            script.statement(fmt::format("host.write({0}, values({0}, {1}))", name, script.list({"0"})));
        }
    }
}

} // namespace

void writeMemory(HostExport& host)
{
    const Plan& plan = host.run.plan;
    host.buffers.resize(plan.buffers.size());
    for (std::uint32_t i = 0; i < plan.buffers.size(); ++i)
        declareBuffer(host, i);
    declareBlankImages(host);
    host.script.gap();
    for (const std::uint32_t i : initialisationOrder(plan)) {
        if (const BufferPlan& buffer = plan.buffers[i]; buffer.init) {
            const std::string contents =
                writeContents(host, host.buffers[i], buffer.layout, host.workspace().buffers[i].init, *buffer.init);
            host.script.statement(fmt::format("host.write({}, {})", host.buffers[i], contents));
        }
    }
}

} // namespace kiln
