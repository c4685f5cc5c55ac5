#include "core/engine/tuning/reference.h"

#include "core/data/compare.h"
#include "core/data/numbers.h"
#include "core/data/sampling.h"

#include <cmath>

namespace kiln {
namespace {

/// An array's items and a vector's lanes stay together.
std::vector<Type> fieldsAsTypes(const Type& type)
{
    std::map<std::pair<std::string, Scalar>, Type> fields;
    for (const Component& component : type.components) {
        std::string name = type.isAggregate() ? component.name : "";
        name.resize(std::min(name.find('['), name.size()));
        Type& field = fields.try_emplace({name, component.scalar}, Type{type.name, type.size}).first->second;
        field.components.push_back(component);
    }
    std::vector<Type> types;
    for (auto& entry : fields)
        types.push_back(std::move(entry.second));
    return types;
}

/// The type must be dense.
Column numbersIn(const Type& type, std::span<const std::byte> elements)
{
    const Scalar scalar = type.components.front().scalar;
    return {elements.data(), scalarSize(scalar), elements.size() / scalarSize(scalar), scalar};
}

/// Continues from the counts in `result`, which are of numbers and not of elements.
void compareAsDoubles(const Column& actual, const Column& expected, const Tolerance& tolerance, CheckResult& result)
{
    const Type type = vectorType(Scalar::Double);
    Block got, wanted;
    for (std::size_t first = 0; first < actual.count; first += blockLength) {
        const Column part = actual.part(first, blockLength);
        compare(type, std::as_bytes(load(part, got)),
                std::as_bytes(load(expected.part(result.count, part.count), wanted)), tolerance, result);
    }
}

} // namespace

ReferenceOutputs::ReferenceOutputs(const cl::Queue& queue, std::span<const ResidentBuffer> buffers)
{
    for (const ResidentBuffer& buffer : buffers) {
        Output& output = m_outputs.emplace_back(buffer.layout, Bytes(buffer.isOutput ? buffer.layout.bytes() : 0));
        if (!output.bytes.empty())
            queue.read(buffer.memory, 0, output.bytes);
        survey(output);
    }
}

void ReferenceOutputs::survey(Output& output)
{
    const Type& whole = output.layout.type;
    for (Type& type : fieldsAsTypes(whole)) {
        // The stride is odd, so that it does not follow one column of a grid.
        const std::size_t stride = (output.layout.count() * type.components.size() >> 14 | 1) * whole.size;
        std::vector<double> sizes;
        for (std::size_t at = 0; at < output.bytes.size(); at += stride) {
            for (const Component& component : type.components) {
                const double size = std::abs(loadScalar(component.scalar, &output.bytes[at + component.offset]).real());
                if (std::isfinite(size) && size > 0)
                    sizes.push_back(size);
            }
        }
        output.isBlank = output.isBlank && sizes.empty();
        output.parts.push_back({std::move(type), typicalMagnitude(std::move(sizes))});
    }
    for (std::size_t at = 0; output.isBlank && at < output.bytes.size(); at += whole.size) {
        output.isBlank = std::ranges::none_of(whole.components, [&](const Component& component) {
            return std::abs(loadScalar(component.scalar, &output.bytes[at + component.offset]).real()) > 0;
        });
    }
}

void ReferenceOutputs::compareWith(const cl::Queue& queue, std::span<const ResidentBuffer> buffers,
                                   const std::optional<Tolerance>& given, TrialResult& result) const
{
    for (std::size_t i = 0; i < std::min(m_outputs.size(), buffers.size()); ++i) {
        const Output& old = m_outputs[i];
        const BufferLayout& layout = buffers[i].layout;
        const Type& type = layout.type;
        const bool isAlike = sameLayout(type, old.layout.type);
        if (old.bytes.empty())
            continue;
        OutputComparison& comparison = result.comparisons.emplace_back(layout.name, false, old.isBlank);
        if (type.isOpaque() || !(isAlike || (isDense(type) && isDense(old.layout.type) && old.parts.size() == 1))
            || layout.count() * type.components.size() != old.layout.count() * old.layout.type.components.size())
            continue;
        comparison.isCompared = true;
        std::vector<Tolerance> tolerances;
        for (const Part& part : old.parts) {
            Tolerance usual = toleranceByType({.type = part.type, .image = layout.image}, variantTolerances);
            usual.relative =
                std::max(usual.relative, isAlike ? 0 : toleranceByType(layout, variantTolerances).relative);
            usual.absolute = usual.relative * part.magnitude; // for sums that cancel
            tolerances.push_back(given.value_or(usual));
        }
        if (std::ranges::count(tolerances, tolerances.front()) == std::ssize(tolerances))
            comparison.tolerance = tolerances.front();
        std::vector<CheckResult> checks(old.parts.size(), CheckResult{layout.name});
        forEachChunk(layout, [&](std::uint64_t first, std::span<std::byte> actual) {
            queue.read(buffers[i].memory, first * type.size, actual);
            if (!isAlike)
                return compareAsDoubles(numbersIn(type, actual), numbersIn(old.layout.type, old.bytes), tolerances[0],
                                        checks[0]);
            for (std::size_t part = 0; part < checks.size(); ++part)
                compare(old.parts[part].type, actual, std::span(old.bytes).subspan(first * type.size), tolerances[part],
                        checks[part]);
        });
        result.checks.push_back(*std::ranges::max_element(checks, {}, &CheckResult::mismatches));
    }
}

} // namespace kiln
