#include "core/data/scans/sources.h"

#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {

Pairing Sources::pairing(const std::string& buffer, const Reference& reference) const
{
    Reader actual = contents(buffer);
    return {std::move(actual), expected(buffer, reference)};
}

Reader Sources::open(const DataSource& source) const
{
    Reader reader = contents(source.buffer);
    BufferLayout layout = layoutOf(source, reader.layout);
    if (source.part == DataSource::Part::Difference)
        return pairing(source.buffer, source.reference).difference(layout);
    if (source.part == DataSource::Part::Reference)
        reader = pairing(source.buffer, source.reference).reference();
    reader.inputBytes = reader.inputBytes * layout.type.size / reader.layout.type.size;
    reader.layout = std::move(layout);
    return reader;
}

Reader generatedReader(const Generator& generator, const BufferLayout& layout, ContentStore& store)
{
    const auto make = [generator, layout, &store](std::uint64_t first, std::uint64_t count, Arena& arena) {
        const auto* array = std::get_if<Generator::Array>(&generator.form);
        if (array && !store.arrays().contains(array->key))
            refuse("The file that this run read for {} is no longer in memory. Run again.", inQuotes(layout.name));
        return store.get(generator, layout, first, arena.take(count * layout.type.size));
    };
    return {layout, inElementsOf(layout.type.size, make)};
}

Reader initialReader(const Plan& plan, std::uint32_t buffer, ContentStore& store)
{
    struct Layer
    {
        std::uint64_t start = 0, end = 0; ///< in the root's bytes
        Reader::Read bytes;
    };
    const auto rootOf = [&](std::uint32_t i) { return plan.buffers[i].parent.value_or(i); };
    std::vector<Layer> layers;
    for (const std::uint32_t i : initialisationOrder(plan)) {
        if (const BufferPlan& other = plan.buffers[i]; other.init && rootOf(i) == rootOf(buffer))
            layers.push_back({other.offset, other.offset + other.layout.bytes(),
                              generatedReader(*other.init, other.layout, store).bytes});
    }
    const auto read = [layers, base = plan.buffers[buffer].offset](std::uint64_t offset, std::uint64_t bytes,
                                                                   Arena& arena) -> std::span<const std::byte> {
        const std::uint64_t start = base + offset;
        const std::uint64_t end = start + bytes;
        const auto touches = [&](const Layer& layer) { return layer.start < end && layer.end > start; };
        const auto top = std::find_if(layers.rbegin(), layers.rend(), touches);
        if (top != layers.rend() && top->start <= start && top->end >= end)
            return top->bytes(start - top->start, bytes, arena);
        const std::span<std::byte> out = arena.take(bytes);
        std::ranges::fill(out, std::byte{});
        Arena passing; // there may be any number of layers
        for (const Layer& layer : layers) {
            if (!touches(layer))
                continue;
            const std::uint64_t from = std::max(start, layer.start);
            std::ranges::copy(layer.bytes(from - layer.start, std::min(end, layer.end) - from, passing),
                              out.data() + (from - start));
            passing.clear();
        }
        return out;
    };
    return {plan.buffers[buffer].layout, read};
}

} // namespace kiln
