#include "core/engine/initial_contents.h"

#include <bit>

namespace kiln {

const Bytes* fillPattern(const Plan& plan, std::uint32_t buffer)
{
    const BufferPlan& entry = plan.buffers[buffer];
    const std::size_t size = entry.layout.type.size;
    const auto* pattern = entry.init ? std::get_if<Generator::Pattern>(&entry.init->form) : nullptr;
    const bool canFill = pattern && pattern->elements.size() == size && std::has_single_bit(size) && size <= 128
                      && !entry.layout.image && entry.offset % size == 0 && entry.layout.bytes() > 0;
    return canFill ? &pattern->elements : nullptr;
}

bool isOverlaid(const Plan& plan, std::uint32_t buffer)
{
    const BufferPlan& whole = plan.buffers[buffer];
    return std::ranges::any_of(plan.buffers, [&](const BufferPlan& part) {
        return &part != &whole && part.init && part.parent == whole.parent.value_or(buffer)
            && part.offset < whole.offset + whole.layout.bytes() && whole.offset < part.offset + part.layout.bytes();
    });
}

void writeInitialContents(const cl::Queue& queue, const Plan& plan, std::span<const ResidentBuffer> buffers,
                          ContentStore& contents, Recorder& recorder, std::optional<std::uint32_t> root)
{
    for (const std::uint32_t i : initialisationOrder(plan)) {
        const BufferPlan& buffer = plan.buffers[i];
        if (!buffer.init || (root && root != buffer.parent.value_or(i)))
            continue;
        const BufferLayout& layout = buffer.layout;
        const cl::Memory& memory = buffers[i].memory;
        if (const Bytes* pattern = fillPattern(plan, i)) {
            recorder.begin(HostSpan::Kind::Wait);
            recorder.transfer(EventKind::Fill, layout.name, memory.bytes(),
                              [&] { return queue.fill(memory, *pattern); });
            continue;
        }
        forEachChunk(layout, [&](std::uint64_t first, std::span<std::byte> scratch) {
            recorder.begin(HostSpan::Kind::Generate, layout.name);
            const auto bytes = contents.get(*buffer.init, layout, first, scratch);
            recorder.begin(HostSpan::Kind::Wait);
            recorder.transfer(EventKind::Write, layout.name, bytes.size(),
                              [&] { return queue.write(memory, first * layout.type.size, bytes); });
        });
    }
    recorder.end();
}

} // namespace kiln
