#include "core/session/planning/buffers.h"

#include "core/data/generate.h"
#include "core/model/error.h"
#include "core/model/overloaded.h"
#include "core/model/params.h"
#include "core/model/text.h"

#include <cmath>

namespace kiln {
namespace {

Generator::Pattern patternOf(std::span<const Value> values, const Type& type, const Scope& scope)
{
    Bytes elements(values.size() * type.size);
    for (std::size_t i = 0; i < values.size(); ++i) {
        at(values.size() > 1 ? indexPlace(i) : "", [&] {
            const auto expressions = planElement(values[i], type, scope);
            for (std::size_t c = 0; const Component& component : type.components)
                storeScalar(component.scalar, expressions[c++].evaluate(), &elements[i * type.size + component.offset]);
        });
    }
    return {std::move(elements)};
}

Generator::Pattern valuesOf(const Init::Values& form, const BufferLayout& layout, const Scope& scope)
{
    const std::uint64_t given = form.values.size();
    if (given != layout.count() && (!form.cycle || given == 0))
        refuse("{} given for {}.{}", plural(given, "value") + (given == 1 ? " is" : " are"),
               plural(layout.count(), "element"),
               given > 0 && given < layout.count() ? " Add \"cycle\": true to repeat them." : "");
    return patternOf(form.values, layout.type, scope);
}

Generator::Formula rangeOf(const Init::Range& form, const Scope& scope)
{
    const Scope terms{{{"start", evaluate(form.start, scope)}, {"step", evaluate(form.step, scope)}}, {}, {"i"}};
    return {{Expression::parse("start + i * step", terms)}};
}

Generator::Random randomOf(const Init::Random& form, const Type& type, const Scope& scope)
{
    Generator::Random random{evaluate(form.low, scope), evaluate(form.high, scope)};
    const Number seed = form.seed.empty() ? 0 : evaluate(form.seed, scope);
    storeScalar(Scalar::ULong, seed, reinterpret_cast<std::byte*>(&random.seed));
    for (const Component& component : type.components) {
        const bool floating = isFloating(component.scalar);
        if (floating ? !(random.low.real() < random.high.real()) : random.low.toInteger() >= random.high.toInteger())
            refuse("The range from {} to {} is empty: its high end is excluded.", random.low.text(),
                   random.high.text());
        if (!std::isfinite(random.low.real()) || !std::isfinite(random.high.real()))
            refuse("A random range needs finite ends.");
        std::array<std::byte, 8> scratch{};
        storeScalar(component.scalar, random.low, scratch.data());
        storeScalar(component.scalar, floating ? random.high : Number(random.high.toInteger() - 1), scratch.data());
    }
    return random;
}

/// A file's shape in elements of `type`.
Shape shapeInElements(const DataFile& file, const Type& type)
{
    const std::string name = file.path.filename();
    if (!file.array.scalar) {
        if (file.bytes % type.size != 0)
            refuse("{} has {}, which is no whole number of {} elements of {}.", name, plural(file.bytes, "byte"),
                   type.name, plural(type.size, "byte"));
        return {file.bytes / type.size};
    }
    Shape shape = file.shape;
    const std::size_t lanes = type.components.size();
    if (shape.back() % lanes != 0)
        refuse("{} has the shape {}, whose last axis does not divide into the {} lanes of {}.", name,
               formatShape(shape), lanes, type.name);
    if (lanes > 1 && shape.size() > 1 && shape.back() == lanes)
        shape.pop_back();
    else
        shape.back() /= lanes;
    return shape;
}

Generator::Array arrayOf(const DataFile& file, const BufferLayout& layout, PreparedRun& run)
{
    const Shape shape = shapeInElements(file, layout.type);
    // A flat file fills any shape, and the other way round. Two shapes that differ are more likely a transposition.
    const auto axes = [](Shape all) {
        std::erase(all, 1);
        return all;
    };
    const bool bothShaped = axes(shape).size() > 1 && axes(layout.shape).size() > 1;
    if (bothShaped ? axes(shape) != axes(layout.shape) : elementCount(shape) != layout.count())
        refuse("{} holds {} elements of {}, and the buffer has {}.", file.path.filename().string(), formatShape(shape),
               layout.type.name, formatShape(layout.shape));
    if (std::ranges::none_of(run.dataFiles, [&](const DataFile& known) { return known.array.key == file.array.key; }))
        run.dataFiles.push_back(file);
    return file.array;
}

BufferLayout layoutOf(const BufferSpec& spec, const PlanContext& context)
{
    BufferLayout layout{spec.name};
    std::optional<DataFile> file;
    if (const auto* form = std::get_if<Init::File>(&spec.init.form))
        file = at("init", [&] { return openDataFile(context.files.resolve(form->path)); });

    if (!spec.type.empty())
        layout.type = at("type", [&] { return resolveType(substitute(spec.type, context.scope), context.programs); });
    else if (file && file->array.scalar)
        layout.type = vectorType(*file->array.scalar);
    else
        refuse("The buffer needs a \"type\", such as \"float\".");

    at("shape", [&] {
        for (const Formula& axis : spec.shape)
            layout.shape.push_back(evaluate(axis, context.scope).toSize());
        layout.bytes();
    });
    const auto* values = std::get_if<Init::Values>(&spec.init.form);
    if (layout.shape.empty() && file)
        layout.shape = at("init", [&] { return shapeInElements(*file, layout.type); });
    else if (layout.shape.empty() && values && !values->cycle)
        layout.shape = {values->values.size()};
    else if (layout.shape.empty())
        refuse("The buffer needs a \"shape\", such as [1024].");
    return layout;
}

} // namespace

Type resolveType(const std::string& name, const std::vector<ProgramInfo>& programs)
{
    if (const auto builtin = builtinType(name))
        return *builtin;
    std::vector<std::string> known = builtinTypeNames();
    const Type* found = nullptr;
    for (const ProgramInfo& program : programs) {
        std::ranges::move(namesOf(program.types), std::back_inserter(known));
        const NamedType* declared = findNamed(program.types, name);
        if (declared && found && declared->type != *found)
            refuse("The programs disagree on {}: it is both {} and {}.", inQuotes(name), found->name,
                   declared->type.name);
        found = declared ? &declared->type : found;
    }
    if (!found)
        refuse("There is no type {}. {}", inQuotes(name), suggestion(name, known));
    if (found->isOpaque())
        refuse("{} is no scalar or vector type, and this version of Kiln has buffers only of those.", inQuotes(name));
    return *found;
}

std::vector<Expression> planElement(const Value& value, const Type& type, const Scope& scope)
{
    const std::size_t lanes = type.components.size();
    if (value.word())
        return std::vector(lanes, Expression::parse(*value.word(), scope));
    if (lanes == 1)
        refuse("The type {} takes one number or expression.", type.name);
    if (!value.list() || value.list()->size() != lanes)
        refuse("The type {} takes a list of {} numbers, or one number for all.", type.name, lanes);
    std::vector<Expression> expressions;
    for (const Value& lane : *value.list())
        expressions.push_back(planElement(lane, vectorType(type.components.front().scalar), scope).front());
    return expressions;
}

Generator planGenerator(const Init& init, const BufferLayout& layout, const std::string& place,
                        const PlanContext& context, PreparedRun& run)
{
    using Form = decltype(Generator::form);
    const Scope& scope = context.scope;
    const Overloaded resolve{
        [&](std::monostate) -> Form { return Generator::Pattern{Bytes(layout.type.size)}; },
        [&](const Init::Fill& form) -> Form {
            return patternOf({&form.value, 1}, layout.type, scope);
        },
        [&](const Init::Range& form) -> Form { return rangeOf(form, scope); },
        [&](const Init::Random& form) -> Form { return randomOf(form, layout.type, scope); },
        [&](const Init::Values& form) -> Form { return at("values", [&] { return valuesOf(form, layout, scope); }); },
        [&](const Init::Expr& form) -> Form {
            return Generator::Formula{planElement(form.formula, layout.type, scope.with({"i", "x", "y", "z"}))};
        },
        [&](const Init::File& form) -> Form {
            return arrayOf(openDataFile(context.files.resolve(form.path)), layout, run);
        },
        [&](const Init::Buffer&) -> Form { refuse("\"buffer\" is for checks; a buffer cannot start as another."); },
    };
    Generator generator{std::visit(resolve, init.form)};
    // Most formulas that leave their type do so at an end. The worker finds the rest, before any kernel runs.
    if (std::holds_alternative<Generator::Formula>(generator.form) && layout.count() > 0) {
        Bytes element(layout.type.size);
        generate(generator, layout, {}, 0, element);
        generate(generator, layout, {}, layout.count() - 1, element);
    }
    generator.place = place;
    return generator;
}

void planBuffers(const PlanContext& context, PreparedRun& run)
{
    Int128 total = 0;
    const DeviceInfo* device = context.device;
    for (const BufferSpec& spec : context.workspace.buffers) {
        const std::string place = joinPlace("buffers", spec.name);
        at(place, [&] {
            const BufferLayout layout = layoutOf(spec, context);
            if (device && layout.bytes() > device->limits.allocationBytes)
                refuse("The buffer needs {}, and the largest allocation on {} is {}. Make it smaller.",
                       formatBytes(layout.bytes()), device->name, formatBytes(device->limits.allocationBytes));
            total += layout.bytes();
            run.plan.buffers.push_back(
                {layout,
                 at("init", [&] { return planGenerator(spec.init, layout, joinPlace(place, "init"), context, run); })});
        });
    }
    if (device && total > device->limits.globalBytes)
        refuse("The buffers need {} together, and {} has {} of memory. Make them smaller.",
               formatBytes(static_cast<std::uint64_t>(total)), device->name, formatBytes(device->limits.globalBytes));
}

} // namespace kiln
