#include "core/edits/value_edits.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

const Value zero{"0"};

const Type& laneType(Scalar scalar)
{
    static const auto types = [] {
        std::array<Type, scalarCount> all;
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = vectorType(static_cast<Scalar>(i));
        return all;
    }();
    return types.at(static_cast<std::size_t>(scalar));
}

bool hasMembers(const Type& type)
{
    return type.kind == Type::Kind::Struct || type.kind == Type::Kind::Union;
}

/// Whether the member goes by this name or, being anonymous, has a field that does.
bool answersTo(const Member& member, std::string_view name)
{
    if (!member.name.empty())
        return member.name == name;
    return std::ranges::any_of(member.type.members, [&](const Member& inner) { return answersTo(inner, name); });
}

bool hasFieldFor(const Value::Fields& fields, const Member& member)
{
    return std::ranges::any_of(fields, [&](const Field& field) { return answersTo(member, field.name); });
}

/// Adds a member's value to the fields of its struct, among which those of an anonymous member stand.
void addMember(Value::Fields& fields, const Member& member, Value value);

/// The value of a struct or union, as fields.
Value::Fields fieldsOf(const Value& value, const Type& type)
{
    if (value.fields())
        return *value.fields();
    Value::Fields fields;
    const std::size_t chosen = type.kind == Type::Kind::Union ? chosenMember(&value, type) : 0;
    for (std::size_t i = 0; i < type.members.size(); ++i) {
        const Value* part = partValue(&value, type, i);
        if (!type.members[i].type.isOpaque() && (type.kind == Type::Kind::Struct || i == chosen))
            addMember(fields, type.members[i], part ? *part : zero);
    }
    return fields;
}

void addMember(Value::Fields& fields, const Member& member, Value value)
{
    if (Field* old = findNamed(fields, member.name)) {
        old->value = std::move(value);
    } else if (!member.name.empty()) {
        fields.push_back({member.name, std::move(value)});
    } else {
        Value::Fields inner = fieldsOf(value, member.type);
        std::erase_if(inner, [&](const Field& field) { return !answersTo(member, field.name); });
        // Those that stay keep their places, so that a saved file changes no more than it must.
        std::erase_if(
            fields, [&](const Field& field) { return answersTo(member, field.name) && !findNamed(inner, field.name); });
        for (Field& field : inner)
            addMember(fields, {field.name}, std::move(field.value));
    }
}

} // namespace

std::size_t partCount(const Type& type)
{
    if (type.isAggregate())
        return type.kind == Type::Kind::Array ? type.length() : type.members.size();
    return type.components.size() > 1 ? type.components.size() : 0;
}

Part partOf(const Type& type, std::size_t index)
{
    if (type.kind == Type::Kind::Array)
        return {indexPlace(index), index * type.members.front().type.size, &type.members.front().type};
    if (type.isAggregate())
        return {type.members.at(index).name, type.members[index].offset, &type.members[index].type};
    const Component& lane = type.components.at(index);
    return {lane.name, lane.offset, &laneType(lane.scalar)};
}

const Value* partValue(const Value* whole, const Type& type, std::size_t index)
{
    if (!whole || whole->word())
        return whole;
    if (whole->list())
        return index < whole->list()->size() ? &(*whole->list())[index] : nullptr;
    if (!whole->fields() || !hasMembers(type))
        return nullptr;
    const Member& member = type.members.at(index);
    return !member.name.empty() ? whole->field(member.name) : hasFieldFor(*whole->fields(), member) ? whole : nullptr;
}

std::size_t chosenMember(const Value* value, const Type& type)
{
    auto chosen = type.members.end();
    if (value && value->fields())
        chosen = std::ranges::find_if(type.members,
                                      [&](const Member& member) { return hasFieldFor(*value->fields(), member); });
    if (chosen != type.members.end())
        return static_cast<std::size_t>(chosen - type.members.begin());
    // One formula for all fills the member that the union's components are of.
    const PartPath path = type.isOpaque() ? PartPath() : pathOfPlace(type, type.components.front().name);
    return path.empty() ? 0 : path.front();
}

void setPart(Value& whole, const Type& type, std::span<const std::size_t> path, Value part)
{
    if (path.empty()) {
        whole = std::move(part);
        return;
    }
    const std::size_t index = path.front();
    const Type& inner = *partOf(type, index).type;
    const std::size_t count = partCount(type);
    if (!hasMembers(type) || (type.kind == Type::Kind::Struct && whole.list() && whole.list()->size() == count)) {
        if (!whole.list())
            whole = {Value::List(count, whole.word() ? whole : zero)};
        auto& items = std::get<Value::List>(whole.content);
        items.resize(count, zero);
        return setPart(items[index], inner, path.subspan(1), std::move(part));
    }
    const Value* old = partValue(&whole, type, index);
    Value member = old ? *old : zero;
    setPart(member, inner, path.subspan(1), std::move(part));
    Value::Fields fields = fieldsOf(whole, type);
    for (std::size_t i = 0; type.kind == Type::Kind::Union && i < count; ++i)
        std::erase_if(fields, [&](const Field& field) { return i != index && answersTo(type.members[i], field.name); });
    addMember(fields, type.members[index], std::move(member));
    whole = {std::move(fields)};
}

Value fitted(const Value& value, const Type& type)
{
    if (value.word() || type.isOpaque())
        return value;
    const auto fittedPart = [&](std::size_t index) {
        const Value* part = partValue(&value, type, index);
        return part ? fitted(*part, *partOf(type, index).type) : zero;
    };
    const std::size_t count = partCount(type);
    if (value.list() && count == 0)
        return value.list()->size() == 1 && value.list()->front().word() ? value : zero;
    if (value.list() && type.kind != Type::Kind::Union) {
        Value::List items;
        for (std::size_t i = 0; i < count; ++i)
            items.push_back(fittedPart(i));
        return {std::move(items)};
    }
    if (!value.fields() || !hasMembers(type))
        return zero;
    const std::size_t chosen = type.kind == Type::Kind::Union ? chosenMember(&value, type) : 0;
    const auto counts = [&](std::size_t i) { return type.kind == Type::Kind::Struct || i == chosen; };
    Value::Fields fields = *value.fields();
    std::erase_if(fields, [&](const Field& field) {
        const PartPath path = pathOfPlace(type, field.name);
        return path.empty() ? field.name != "note" : !counts(path.front());
    });
    for (std::size_t i = 0; i < count; ++i) {
        if (counts(i) && !type.members[i].type.isOpaque())
            addMember(fields, type.members[i], fittedPart(i));
    }
    return {std::move(fields)};
}

PartPath pathOfPlace(const Type& type, std::string_view place)
{
    PartPath path;
    for (const Type* current = &type; !place.empty(); current = partOf(*current, path.back()).type) {
        place.remove_prefix(place.starts_with('.') ? 1 : 0);
        const std::string_view step = place.substr(0, place.find_first_of(".[", 1));
        const auto positionIn = [](const auto& list, const auto& matches) {
            return static_cast<std::size_t>(std::ranges::find_if(list, matches) - list.begin());
        };
        std::size_t index = partCount(*current);
        bool isAnonymous = false;
        if (step.starts_with('[')) {
            std::from_chars(step.data() + 1, step.data() + step.size(), index);
        } else if (hasMembers(*current)) {
            index = positionIn(current->members, [&](const Member& member) { return answersTo(member, step); });
            isAnonymous = index < current->members.size() && current->members[index].name.empty();
        } else if (!current->isAggregate()) {
            index = positionIn(current->components, [&](const Component& lane) { return lane.name == step; });
        }
        if (index >= partCount(*current))
            break;
        path.push_back(index);
        place.remove_prefix(isAnonymous ? 0 : step.size());
    }
    return path;
}

} // namespace kiln
