#include "core/planning/buffers.h"

#include "core/data/generate.h"
#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/overloaded.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/planning/elements.h"
#include "core/planning/file_data.h"
#include "core/planning/memory_kinds.h"

#include <cmath>

namespace kiln {
namespace {

Generator::Pattern patternOf(std::span<const Value> values, const Type& type, const Scope& scope)
{
    Bytes elements(values.size() * type.size);
    for (std::size_t i = 0; i < values.size(); ++i) {
        at(values.size() > 1 ? indexPlace(i) : "",
           [&] { storeSlots(planElement(values[i], type, scope), {}, &elements[i * type.size]); });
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

Generator::Formula rangeOf(const Init::Range& form, const Type& type, const Scope& scope)
{
    const Scope terms{{{"start", evaluate(form.start, scope)}, {"step", evaluate(form.step, scope)}}, {}, {"i"}};
    return {planElement({"start + i * step"}, type, terms)};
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

/// A sub-buffer has its parent's type unless it has its own.
BufferLayout plannedLayout(const BufferSpec& spec, const Type& inherited, const PlanContext& context)
{
    BufferLayout layout{spec.name, inherited};
    if (spec.image) {
        layout.type = at("image", [&] { return pixelType(*spec.image); });
        layout.image = {*spec.image};
    } else if (!spec.type.empty()) {
        layout.type = at("type", [&] { return resolveType(substitute(spec.type, context.scope), context.programs); });
    }
    for (const Formula& axis : spec.shape)
        layout.shape.push_back(at("shape", [&] { return evaluate(axis, context.scope).toSize(); }));

    if (const auto* file = std::get_if<Init::File>(&spec.init.form))
        at("init", [&] { completeFromFile(layout, *file, context); });
    if (const auto* values = std::get_if<Init::Values>(&spec.init.form);
        values && !values->cycle && layout.shape.empty())
        layout.shape = {values->values.size()};
    if (layout.type.name.empty())
        refuse("The buffer needs a \"type\", such as \"float\".");
    if (layout.shape.empty())
        refuse("The buffer needs a \"shape\", such as [1024].");
    at("shape", [&] {
        layout.bytes();
        if (layout.image)
            layout.image->kind = imageKindOfShape(layout.shape.size(), spec.isArray);
    });
    return layout;
}

/// Plans a buffer after its parent. `waiting` counts the sub-buffers that wait for it.
void planBuffer(std::uint32_t index, int waiting, const PlanContext& context, PreparedRun& run)
{
    const BufferSpec& spec = context.workspace.buffers[index];
    if (!run.plan.buffers[index].layout.shape.empty())
        return;
    const std::string place = joinPlace("buffers", spec.name);
    Type inherited;
    if (!spec.parent.empty()) {
        const std::uint32_t parent = at(joinPlace(place, "parent"), [&] {
            if (waiting > limits::nesting)
                refuse("The buffer lies inside itself, or more than {} parents deep.", limits::nesting);
            return bufferIndex(context.workspace, spec.parent);
        });
        planBuffer(parent, waiting + 1, context, run);
        inherited = run.plan.buffers[parent].layout.type;
    }
    at(place, [&] {
        checkMemoryKeys(spec);
        BufferPlan buffer{.layout = plannedLayout(spec, inherited, context), .memory = spec.memory};
        buffer.isUnset = std::holds_alternative<std::monostate>(spec.init.form);
        if (!spec.parent.empty())
            placeSubBuffer(buffer, spec, context, run.plan);
        checkMemory(buffer, context.device);
        if (spec.parent.empty() || !std::holds_alternative<std::monostate>(spec.init.form))
            buffer.init = at("init", [&] {
                return planGenerator(spec.init, buffer.layout, joinPlace(place, "init"), context, run);
            });
        run.plan.buffers[index] = std::move(buffer);
    });
}

} // namespace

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
        [&](const Init::Range& form) -> Form { return rangeOf(form, layout.type, scope); },
        [&](const Init::Random& form) -> Form { return randomOf(form, layout.type, scope); },
        [&](const Init::Values& form) -> Form { return at("values", [&] { return valuesOf(form, layout, scope); }); },
        [&](const Init::Expr& form) -> Form {
            return Generator::Formula{planElement(form.formula, layout.type, scope.with({"i", "x", "y", "z"}))};
        },
        [&](const Init::File& form) -> Form { return planFile(form, layout, place, context, run); },
        [&](const Init::Python& form) -> Form {
            if (const std::string path = context.files.resolve(form.path); !context.files.edited.contains(path))
                readableSize(path);
            run.computed.push_back({form, layout, place});
            return Generator::Array{place};
        },
        [&](const Init::Variant& form) -> Form {
            if (!place.starts_with("checks"))
                refuse("\"variant\" is for checks; all variants start from the same data.");
            variantNamed(context.workspace, form.name);
            run.computed.push_back({form, layout, place});
            return Generator::Array{place};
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
    for (std::uint32_t i = 0; i < run.plan.buffers.size(); ++i) {
        planBuffer(i, 0, context, run);
        total += run.plan.buffers[i].parent ? 0 : run.plan.buffers[i].layout.bytes();
    }
    if (device && total > device->limits.globalBytes)
        refuse("The buffers need {} together, and {} has {} of memory. Make them smaller.",
               formatBytes(static_cast<std::uint64_t>(total)), device->name, formatBytes(device->limits.globalBytes));
}

} // namespace kiln
