#include "core/engine/simulation/debug_values.h"

#include "core/engine/simulation/value_reader.h"
#include "core/engine/simulation/watches.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

/// Oclgrind does not know where a sub-buffer ends.
std::vector<plugin_api::Variable> launchMemories(const SimulatedLaunch& launch)
{
    std::vector<plugin_api::Variable> memories = launch.plugin->memories();
    for (plugin_api::Variable& memory : memories) {
        const auto buffer = std::ranges::find(launch.buffers, memory.name, &SimulatedLaunch::Argument::parameter);
        if (buffer == launch.buffers.end() || memory.type.form != plugin_api::ValueType::Form::Array)
            continue;
        memory.type.length = buffer->layout.bytes() / memory.type.parts.front().size;
        memory.type.size = buffer->layout.bytes();
    }
    return memories;
}

/// The lengths of nested arrays, and the type of the innermost array's elements.
std::pair<Shape, const plugin_api::ValueType*> flattened(const plugin_api::ValueType& type)
{
    Shape shape;
    const plugin_api::ValueType* element = &type;
    for (; element->form == plugin_api::ValueType::Form::Array; element = &element->parts.front())
        shape.push_back(element->length);
    return {shape, element};
}

std::vector<DebugValue> windowOf(const plugin_api::Variable& memory, std::uint64_t first, const ValueReader& reader)
{
    const auto [shape, element] = flattened(memory.type);
    std::vector<DebugValue> values;
    for (std::uint64_t i = first; i < elementCount(shape) && values.size() < MemoryWindow::length; ++i) {
        std::string indices;
        std::uint64_t rest = i;
        for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
            indices.insert(0, fmt::format("[{}]", rest % shape[axis]));
        values.push_back(
            reader.show(memory.name + indices, {element, memory.space, memory.address + i * element->size}));
    }
    return values;
}

} // namespace

void inspectStop(const SimulatedLaunch& launch, const DebugCommand& command, DebugState& state)
{
    const std::vector<plugin_api::Variable> memories = launchMemories(launch);
    const std::vector<plugin_api::Frame> frames = launch.plugin->frames();
    const ValueReader reader(*launch.plugin, memories);
    state.frames.clear();
    for (const plugin_api::Frame& frame : frames) {
        const Site site = launch.forUser(frame.site);
        DebugFrame& shown = state.frames.emplace_back(DebugFrame{frame.function, site.file, site.line, {}});
        for (const plugin_api::Variable& variable : frame.variables)
            shown.variables.push_back(reader.show(variable.name, storedAt(variable)));
    }

    std::vector<plugin_api::Variable> visible =
        frames[std::min<std::size_t>(command.frame, frames.size() - 1)].variables;
    for (const plugin_api::Variable& memory : memories) {
        if (!findNamed(visible, memory.name))
            visible.push_back(memory);
    }
    state.watches.clear();
    for (const std::string& watch : command.watches) {
        DebugValue value;
        const Outcome outcome = attempt([&] { value = evaluateWatch(watch, visible, reader); });
        state.watches.push_back(outcome.ok() ? value : DebugValue{watch, "", outcome.message, {}, true});
    }

    state.memories.clear();
    for (const plugin_api::Variable& memory : memories) {
        const auto [shape, element] = flattened(memory.type);
        state.memories.push_back({memory.name, element->name, memory.space, elementCount(shape)});
    }
    const plugin_api::Variable* chosen = findNamed(memories, command.window.name);
    state.elements = chosen ? windowOf(*chosen, command.window.first, reader) : std::vector<DebugValue>();
}

} // namespace kiln
