#pragma once

#include "core/engine/simulation/plugin_api.h"
#include "core/model/debugging.h"

namespace kiln {

/// A value in the simulator's memory.
struct Stored
{
    const plugin_api::ValueType* type = nullptr;
    AddressSpace space = AddressSpace::Private;
    std::uint64_t address = 0;
};

inline Stored storedAt(const plugin_api::Variable& variable)
{
    return {&variable.type, variable.space, variable.address};
}

/// Reads a stopped work-item's values. All but show() throw an Error for what cannot be read.
class ValueReader
{
public:
    /// A pointer is described by the one of `memories` that it points into. Both arguments must outlive this object.
    ValueReader(const plugin_api::PluginApi& plugin, std::span<const plugin_api::Variable> memories)
        : m_plugin(plugin)
        , m_memories(memories)
    {
    }

    Number number(const Stored& value) const;
    /// Returns an element of an array, a vector or a pointer's target.
    Stored element(const Stored& value, std::int64_t index) const;
    /// A struct's field or a vector's lane.
    Stored member(const Stored& value, std::string_view name) const;
    DebugValue show(std::string name, const Stored& value) const;

private:
    Bytes bytesOf(const Stored& value) const;
    std::uint64_t targetOf(const Stored& pointer) const;
    std::string pointerText(const Stored& pointer) const;
    DebugValue show(std::string name, const Stored& value, std::size_t& budget) const;

    const plugin_api::PluginApi& m_plugin;
    std::span<const plugin_api::Variable> m_memories;
};

} // namespace kiln
