#include "core/planning/elements.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln {
namespace {

/// Gets a part of an element that one formula fills: the formula, the part's type and its offset.
using Visit = std::function<void(const Formula&, const Type&, std::size_t)>;

void forEachPart(const Value& value, const Type& type, std::size_t offset, const Visit& visit);

/// With those of its anonymous members.
std::vector<std::string> fieldNames(const Type& type)
{
    std::vector<std::string> names;
    for (const Member& member : type.members)
        std::ranges::move(member.name.empty() ? fieldNames(member.type) : std::vector{member.name},
                          std::back_inserter(names));
    return names;
}

bool gives(const Value& value, const Member& member)
{
    return std::ranges::any_of(member.name.empty() ? fieldNames(member.type) : std::vector{member.name},
                               [&](const std::string& name) { return value.field(name) != nullptr; });
}

void forEachField(const Value& value, const Type& type, std::size_t offset, const Visit& visit)
{
    std::vector<std::string> given;
    std::vector<std::string> missing;
    for (const Member& member : type.members) {
        const std::string name =
            member.name.empty() ? fmt::format("{}", fmt::join(fieldNames(member.type), "/")) : member.name;
        if (!member.type.isOpaque())
            (gives(value, member) ? given : missing).push_back(name);
    }
    if (type.kind == Type::Kind::Union && given.size() != 1)
        refuse("A union takes one of its members: {}.", fmt::join(given.empty() ? missing : given, " or "));
    if (type.kind == Type::Kind::Struct && !missing.empty())
        refuse("{} also needs a value for {}.", type.name, fmt::join(missing, ", "));
    for (const Member& member : type.members) {
        if (member.name.empty() && gives(value, member))
            forEachField(value, member.type, offset + member.offset, visit);
        else if (const Value* field = value.field(member.name))
            at(member.name, [&] { forEachPart(*field, member.type, offset + member.offset, visit); });
    }
}

void forEachPart(const Value& value, const Type& type, std::size_t offset, const Visit& visit)
{
    if (value.word())
        return visit(*value.word(), type, offset);
    const auto items = [&](std::size_t count, const auto& partAt) {
        if (!value.list() || value.list()->size() != count)
            refuse("The type {} takes a list of {}, or one number for all.", type.name,
                   plural(count, type.isAggregate() ? "item" : "number"));
        for (std::size_t i = 0; i < count; ++i) {
            const auto& [part, start] = partAt(i);
            at(type.isAggregate() ? indexPlace(i) : "",
               [&, &part = part, start = start] { forEachPart((*value.list())[i], part, offset + start, visit); });
        }
    };
    using Part = std::pair<const Type&, std::size_t>;
    if (type.kind == Type::Kind::Array) {
        const Type& item = type.members.front().type;
        items(type.length(), [&](std::size_t i) { return Part(item, i * item.size); });
    } else if (type.kind == Type::Kind::Struct && value.list() && value.list()->size() == type.members.size()) {
        items(type.members.size(), [&](std::size_t i) { return Part(type.members[i].type, type.members[i].offset); });
    } else if (type.isAggregate()) {
        const std::vector<std::string> names = fieldNames(type);
        if (!value.fields())
            refuse("{} takes an object of its fields ({}), or one number for all.", type.name, fmt::join(names, ", "));
        for (const Field& field : *value.fields()) {
            if (!contains(names, field.name) && field.name != "note")
                refuse("{} has no field {}. {}", type.name, inQuotes(field.name), suggestion(field.name, names));
        }
        forEachField(value, type, offset, visit);
    } else if (type.components.size() > 1) {
        const Type lane = vectorType(type.components.front().scalar);
        items(type.components.size(), [&](std::size_t i) { return Part(lane, type.components[i].offset); });
    } else if (value.list() && value.list()->size() == 1) { // a pixel of one channel
        forEachPart(value.list()->front(), type, offset, visit);
    } else {
        refuse("The type {} takes one number or expression.", type.name);
    }
}

Expression parse(const Formula& formula, const Type& type, const Scope& scope)
{
    if (type.enumerators.empty())
        return Expression::parse(formula, scope);
    Scope named = scope;
    for (const Enumerator& enumerator : type.enumerators)
        named.numbers.emplace(enumerator.name, enumerator.value);
    return Expression::parse(formula, named);
}

} // namespace

std::vector<Slot> planElement(const Value& value, const Type& type, const Scope& scope)
{
    std::vector<Slot> numbers;
    forEachPart(value, type, 0, [&](const Formula& formula, const Type& part, std::size_t offset) {
        const Expression expression = parse(formula, part, scope);
        for (const Component& component : part.components) {
            // Here a constant that does not fit is refused under its field's name.
            if (std::array<std::byte, 8> scratch{}; type.isAggregate() && expression.isConstant())
                at(part.isAggregate() ? component.name : "",
                   [&] { storeScalar(component.scalar, expression.evaluate(), scratch.data()); });
            numbers.push_back({offset + component.offset, component.scalar, expression});
        }
    });
    return numbers;
}

Type narrowedTo(const Value& value, const Type& type)
{
    Type narrowed{type.name, type.size};
    forEachPart(value, type, 0, [&](const Formula&, const Type& part, std::size_t offset) {
        for (const Component& component : part.components)
            narrowed.components.push_back({component.name, offset + component.offset, component.scalar});
    });
    return sameLayout(narrowed, type) ? type : narrowed;
}

void requireTransparent(const Type& type)
{
    if (!type.isOpaque())
        return;
    if (type.size == 0)
        refuse("{} has no size: its fields are not declared.", type.name);
    refuse("Kiln cannot lay out {}: it has a bit-field or a type that is no number, or it passes the limit of 1 MiB, "
           "{} numbers and 4,096 fields. Use {} of uchar for each.",
           type.name, formatCount(limits::components), plural(type.size, "element"));
}

Type resolveType(const std::string& name, const std::vector<ProgramInfo>& programs)
{
    // A CUDA program has a float3 of its own.
    const auto declares = [&](const ProgramInfo& program) { return findNamed(program.types, name) != nullptr; };
    if (const auto builtin = builtinType(name); builtin && std::ranges::none_of(programs, declares))
        return *builtin;
    std::vector<std::string> known = builtinTypeNames();
    const Type* found = nullptr;
    for (const ProgramInfo& program : programs) {
        std::ranges::move(namesOf(program.types), std::back_inserter(known));
        const NamedType* declared = nullptr;
        for (const std::string_view tag : {"", "struct ", "union ", "enum "})
            declared = declared ? declared : findNamed(program.types, fmt::format("{}{}", tag, trimmed(name)));
        if (declared && found && !sameLayout(declared->type, *found))
            refuse("The programs disagree on {}: it is both {} of {} and {} of {}.", inQuotes(name), found->name,
                   plural(found->size, "byte"), declared->type.name, plural(declared->type.size, "byte"));
        found = declared ? &declared->type : found;
    }
    // A parameter's type may be declared in a linked program, or have no name of its own, as float[4] has not.
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels) {
            for (const Parameter& parameter : kernel.parameters)
                found = !found && parameter.type.isAggregate() && parameter.type.name == name ? &parameter.type : found;
        }
    }
    if (!found)
        refuse("There is no type {}. {}", inQuotes(name), suggestion(name, known));
    requireTransparent(*found);
    return *found;
}

} // namespace kiln
