#include "core/edits/guess_values.h"

#include "core/edits/roles.h"
#include "core/model/text.h"
#include "core/planning/memory_kinds.h"

#include <fmt/format.h>

namespace kiln {
namespace {

Formula numberFor(std::string_view name, const Type& type, const GuessedSizes& sizes)
{
    const Role role = roleOf(name);
    const auto axis = [&](std::size_t d) { return sizes.axes[std::min(d, sizes.axes.size() - 1)]; };
    if (role == Role::Origin)
        return "0";
    if (!isInteger(type))
        return role == Role::Factor ? "2" : role == Role::Small && isFloating(type.components[0].scalar) ? "0.01" : "1";
    if (type.size == 1)
        return "1";
    switch (role) {
    case Role::Count: return axis(0) == "W" && type.size > 2 && lowerCase(name) == "n" ? sizes.all() : axis(0);
    case Role::Width: return axis(0);
    case Role::Height: return axis(1);
    case Role::Depth: return sizes.axes.size() > 2 ? axis(2) : "1";
    case Role::Stride: return sizes.axes.size() > 1 ? axis(0) : "1";
    case Role::Iterations: return "16";
    case Role::Window: return "3";
    case Role::Group: return std::to_string(sizes.group.front());
    case Role::Bins: return "256";
    case Role::Factor: return "2";
    default: return "1";
    }
}

void guessFields(const Type& type, const GuessedSizes& sizes, Value::Fields& fields)
{
    for (const Member& member : type.members) {
        if (member.type.isOpaque())
            continue;
        if (member.name.empty())
            guessFields(member.type, sizes, fields);
        else
            fields.push_back({member.name, guessValue(member.name, member.type, sizes)});
        if (type.kind == Type::Kind::Union)
            return;
    }
}

} // namespace

bool isInteger(const Type& type)
{
    return type.components.size() == 1 && !isFloating(type.components.front().scalar);
}

Formula GuessedSizes::all() const
{
    return fmt::format("{}", fmt::join(axes, " * "));
}

Value guessValue(std::string_view name, const Type& type, const GuessedSizes& sizes)
{
    if (!type.enumerators.empty())
        return {type.enumerators.front().name};
    if (type.kind == Type::Kind::Struct || type.kind == Type::Kind::Union) {
        Value::Fields fields;
        guessFields(type, sizes, fields);
        return {std::move(fields)};
    }
    return {type.isAggregate() ? "1" : numberFor(name, type, sizes)};
}

Value guessSampler()
{
    return {Value::Fields{{"normalized", {"false"}}, {"address", {"clamp_to_edge"}}, {"filter", {"nearest"}}}};
}

BufferSpec guessImage(const Parameter& parameter, const GuessedSizes& sizes, std::size_t seed)
{
    const ImageKind kind = imageKindOfType(parameter.type.name).value_or(ImageKind::Plane);
    const ImageFormat format = formatFor(parameter);
    BufferSpec image{.guessed = true, .image = format, .isArray = isImageArray(kind)};
    for (std::size_t d = axesOf(kind); d-- > 0;)
        image.shape.push_back(d < sizes.axes.size() ? sizes.axes[d] : "4");
    if (parameter.readOnly)
        image.init.form = Init::Random{"0", format.channel == "float" ? "1" : "100", std::to_string(seed)};
    return image;
}

} // namespace kiln
