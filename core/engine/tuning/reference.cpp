#include "core/engine/tuning/reference.h"

#include "core/data/compare.h"
#include "core/data/numbers.h"
#include "core/data/sampling.h"

#include <cmath>

namespace kiln {
namespace {

/// Of a dense type.
Column numbersIn(const Type& type, std::span<const std::byte> elements)
{
    const Scalar scalar = type.components.front().scalar;
    return {elements.data(), scalarSize(scalar), elements.size() / scalarSize(scalar), scalar};
}

/// Goes on where the result stands, which counts numbers and not elements.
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
    }
}

std::vector<double> ReferenceOutputs::magnitudes() const
{
    std::vector<double> magnitudes;
    for (const auto& [layout, bytes] : m_outputs) {
        // Odd, so that it does not follow one column of a grid.
        const std::size_t stride = (layout.count() * layout.type.components.size() >> 14 | 1) * layout.type.size;
        std::vector<double> sizes;
        for (std::size_t at = 0; at < bytes.size(); at += stride) {
            for (const Component& component : layout.type.components) {
                const double size = std::abs(loadScalar(component.scalar, &bytes[at + component.offset]).real());
                if (isFloating(component.scalar) && std::isfinite(size) && size > 0)
                    sizes.push_back(size);
            }
        }
        magnitudes.push_back(sizes.empty() ? 0 : quantile(std::move(sizes), 0.5));
    }
    return magnitudes;
}

std::vector<CheckResult> ReferenceOutputs::compareWith(const cl::Queue& queue, std::span<const ResidentBuffer> buffers,
                                                       std::span<const Tolerance> tolerances) const
{
    std::vector<CheckResult> results;
    for (std::size_t i = 0; i < std::min({m_outputs.size(), buffers.size(), tolerances.size()}); ++i) {
        const Output& old = m_outputs[i];
        const BufferLayout& layout = buffers[i].layout;
        const Type& type = layout.type;
        const bool isAlike = sameLayout(type, old.layout.type);
        if (old.bytes.empty() || !(isAlike || (isDense(type) && isDense(old.layout.type)))
            || layout.count() * type.components.size() != old.layout.count() * old.layout.type.components.size())
            continue;
        CheckResult& result = results.emplace_back(layout.name);
        forEachChunk(layout, [&](std::uint64_t first, std::span<std::byte> actual) {
            queue.read(buffers[i].memory, first * type.size, actual);
            if (isAlike)
                compare(type, actual, std::span(old.bytes).subspan(first * type.size), tolerances[i], result);
            else
                compareAsDoubles(numbersIn(type, actual), numbersIn(old.layout.type, old.bytes), tolerances[i], result);
        });
    }
    return results;
}

} // namespace kiln
