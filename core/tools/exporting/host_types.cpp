#include "core/tools/exporting/host_types.h"

#include <fmt/format.h>

namespace kiln {
namespace {

/// "pos" of "pos.x", and "weights" of "weights[3]".
std::string_view fieldStem(const Component& component)
{
    return std::string_view(component.name).substr(0, component.name.find_last_of(".["));
}

} // namespace

Type typeOfSlots(const Type& type, std::span<const Slot> parts)
{
    Type given{type.name, type.size};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Component* own = i < type.components.size() ? &type.components[i] : nullptr;
        const bool isOwn = own && own->offset == parts[i].offset && own->scalar == parts[i].scalar;
        given.components.push_back({isOwn ? own->name : "", parts[i].offset, parts[i].scalar});
    }
    return given;
}

std::string TypeWriter::nameOf(const Type& type)
{
    if (std::ranges::count(type.components, Scalar::BFloat16, &Component::scalar) > 0)
        refuse("A host program cannot hold bfloat16. Export a bundle instead.");
    if (!type.isOpaque()) {
        const std::size_t lanes = type.components.size();
        const std::string name =
            std::string(scalarName(type.components.front().scalar)) + (lanes > 1 ? std::to_string(lanes) : "");
        if (const auto builtin = builtinType(name); builtin && !type.isAggregate() && sameLayout(*builtin, type))
            return stringLiteral(name);
    }
    return recordOf(type);
}

std::string TypeWriter::recordOf(const Type& type)
{
    for (const auto& [name, known] : m_records) {
        if (known.name == type.name && sameLayout(known, type))
            return name;
    }
    return m_records.emplace_back(m_script.name(type.name, "type"), type).first;
}

void TypeWriter::declareTypes()
{
    for (const auto& [name, type] : m_records) {
        std::string fields;
        const std::vector<Component>& numbers = type.components;
        for (std::size_t first = 0, count = 1; first < numbers.size(); first += std::exchange(count, 1)) {
            const Component& head = numbers[first];
            const auto continues = [&](const Component& next) {
                return next.scalar == head.scalar && next.offset == head.offset + count * scalarSize(head.scalar)
                    && fieldStem(next) == fieldStem(head);
            };
            while (first + count < numbers.size() && continues(numbers[first + count]))
                ++count;
            fields += fmt::format("    {}{}, {}, \"{}\", {}{},\n", m_script.pick("{", "("),
                                  stringLiteral(count > 1 ? fieldStem(head) : head.name), head.offset,
                                  scalarName(head.scalar), count, m_script.pick("}", ")"));
        }
        m_script.gap();
        m_script.comment(type.name + ": its bytes, then each field's name, offset, type and count.");
        m_script.declare(
            "const Type", name,
            fmt::format("Type({}, {}\n{}{})", type.size, m_script.pick("{", "["), fields, m_script.pick("}", "]")));
    }
}

} // namespace kiln
