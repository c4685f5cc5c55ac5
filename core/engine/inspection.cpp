#include "core/engine/inspection.h"

#include "core/model/text.h"
#include "core/model/workspace.h"
#include "core/opencl/objects.h"

namespace kiln {

std::vector<LiveObject> liveObjectsOf(const DeviceState& state)
{
    std::vector<LiveObject> objects;
    const auto add = [&](const char* kind, std::string name, auto handle) {
        objects.push_back({kind, std::move(name), cl::propertiesOf(handle, state.context.device())});
    };
    add("Context", "context", state.context.get());
    add("Queues", std::string(defaultQueue), state.queue.get());
    for (const auto& [name, queue] : state.retainedObjects.queues)
        add("Queues", name, queue.get());
    for (const auto& [name, entry] : state.programs.entries()) {
        add("Programs", name, entry.program.get());
        for (std::size_t i = 0; i < entry.kernels.size(); ++i)
            add("Kernels", fmt::format("{} ({})", entry.result.kernels[i].name, name), entry.kernels[i].get());
    }
    for (const auto* buffers : {&state.buffers, &state.previous}) {
        for (const ResidentBuffer& buffer : *buffers) {
            const std::string name = buffer.layout.name + (buffers == &state.previous ? " (of the run before)" : "");
            if (buffer.memory.handle()) {
                add(buffer.memory.isImage() ? "Images" : "Memory objects", name, buffer.memory.handle());
                continue;
            }
            const std::uint64_t bytes = buffer.memory.bytes();
            objects.push_back({"Memory objects",
                               name,
                               {{"size", "Shared virtual memory", "Size", bytes, formatBytes(bytes),
                                 "It is a pointer and no object, so OpenCL tells nothing more."}}});
        }
    }
    for (const auto& [sampler, handle] : state.retainedObjects.samplers)
        add("Samplers",
            fmt::format("{}, {}{}", samplerAddressNames().at(static_cast<std::size_t>(sampler.address)),
                        samplerFilterNames().at(static_cast<std::size_t>(sampler.filter)),
                        sampler.normalized ? ", normalized" : ""),
            handle.get());
    for (const auto& [name, event] : state.retainedObjects.events)
        add("Events", name, event.get());
    return objects;
}

} // namespace kiln
