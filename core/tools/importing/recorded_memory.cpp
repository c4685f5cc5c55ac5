#include "core/tools/importing/recorded_memory.h"

#include "core/model/text.h"

#include <numeric>

namespace kiln {
namespace {

/// What tells one of the application's allocations from another.
auto allocationOf(const CapturedLaunch::Memory& memory)
{
    return std::tuple(memory.root, memory.kind, memory.image ? memory.image->text() : "", memory.shape);
}

} // namespace

RecordedMemory::RecordedMemory(const std::vector<CapturedLaunch>& launches, Draft& draft)
    : m_draft(draft)
{
    std::vector<const Memory*> all;
    for (const CapturedLaunch& launch : launches) {
        for (const Memory& memory : launch.memory)
            all.push_back(&memory);
    }
    std::ranges::sort(all, {}, [](const Memory* memory) { return std::pair(allocationOf(*memory), memory->offset); });
    for (const Memory* memory : all) {
        if (m_blocks.empty() || allocationOf(*m_blocks.back().first) != allocationOf(*memory)
            || memory->offset >= m_blocks.back().end)
            m_blocks.push_back({memory, memory->offset});
        Block& block = m_blocks.back();
        block.end = std::max(block.end, memory->offset + memory->size);
        block.unit = std::gcd(block.unit, std::gcd(memory->offset - block.start, memory->size));
        m_positions[memory] = m_blocks.size() - 1;
    }
    for (const CapturedLaunch& launch : launches) {
        for (const CapturedLaunch::Argument& argument : launch.arguments) {
            if (const auto* pointer = std::get_if<CapturedLaunch::Pointer>(&argument)) {
                Block& block = blockOf(launch.memory[pointer->memory]);
                block.unit = std::gcd(block.unit, pointer->offset);
            }
        }
    }
}

RecordedMemory::Block& RecordedMemory::blockOf(const Memory& memory)
{
    return m_blocks[m_positions.at(&memory)];
}

/// A parameter of no known type takes any view of its bytes.
std::string RecordedMemory::viewOf(Block& block, std::uint64_t offset, std::uint64_t size, const Parameter& parameter)
{
    const Memory& first = *block.first;
    if (block.views.empty()) {
        const Type type = first.image ? pixelType(*first.image) : m_draft.elementFor(parameter, block.unit);
        BufferSpec& whole =
            m_draft.addBuffer(size == block.end - block.start ? parameter.name : parameter.name + "_all");
        whole.type = first.image ? "" : type.name;
        whole.shape = formulasOf(first.image ? first.shape : Shape{(block.end - block.start) / type.size});
        whole.memory = first.kind;
        whole.image = first.image;
        whole.isArray = first.isArray;
        block.elementBytes = type.size;
        block.isFloat = type.name.starts_with("float") || type.name.starts_with("double");
        block.views.push_back({block.start, block.end - block.start, type.name, whole.name});
    }
    const Type type = m_draft.elementFor(parameter, size);
    for (const View& view : block.views) {
        if (view.offset == offset && view.size == size
            && (first.image || parameter.type.isOpaque() || view.type == type.name))
            return view.name;
    }
    BufferSpec& part = m_draft.addBuffer(parameter.name);
    part.type = type.name;
    part.shape = formulasOf({size / type.size});
    part.parent = block.views.front().name;
    part.offset = std::to_string((offset - block.start) / block.elementBytes);
    return block.views.emplace_back(View{offset, size, type.name, part.name}).name;
}

std::string RecordedMemory::bind(const CapturedLaunch& launch, const CapturedLaunch::Pointer& pointer,
                                 const Parameter& parameter)
{
    const Memory& memory = launch.memory[pointer.memory];
    Block& block = blockOf(memory);
    block.isWritten |= !parameter.readOnly && !parameter.isOnlyRead && parameter.space != AddressSpace::Constant;
    if (memory.holdsPointers)
        m_draft.warn(fmt::format(
            "{} holds pointers, which lead nowhere outside the application. Kiln cannot move them.", parameter.name));
    return viewOf(block, memory.offset + pointer.offset, memory.size - pointer.offset, parameter);
}

/// Whether the piece differs from what the block last held, wherever that is known.
bool RecordedMemory::hasChanged(const Block& block, const Piece& piece)
{
    const auto overlaps = [&](const Piece& other) {
        return other.offset < piece.offset + piece.size && piece.offset < other.offset + other.size;
    };
    const auto last = std::find_if(block.history.rbegin(), block.history.rend(), overlaps);
    if (last == block.history.rend() || (last->offset == piece.offset && last->size == piece.size))
        return last != block.history.rend() && last->file != piece.file;
    const std::string now = readPart(piece.file, 0, piece.size);
    std::string known = now;
    for (const Piece& other : block.history) {
        const std::uint64_t start = std::max(other.offset, piece.offset),
                            end = std::min(other.offset + other.size, piece.offset + piece.size);
        if (start < end)
            known.replace(start - piece.offset, end - start, readPart(other.file, start - other.offset, end - start));
    }
    return known != now;
}

std::vector<Step> RecordedMemory::follow(const CapturedLaunch& launch)
{
    std::vector<Step> steps;
    for (const Memory& memory : launch.memory) {
        Block& block = blockOf(memory);
        const Piece before{memory.offset, memory.size, memory.before};
        if (hasChanged(block, before)) {
            const std::string target = viewOf(block, memory.offset, memory.size, {"part"});
            BufferSpec& data = m_draft.addBuffer(fmt::format("{}_for_{}", target, launch.index));
            const BufferSpec& like = *findNamed(m_draft.workspace.buffers, target);
            data.type = like.type;
            data.shape = like.shape;
            data.image = like.image;
            data.isArray = like.isArray;
            data.init = fileOf(before, data.name);
            steps.push_back(
                {.action = CopySpec{data.name, target}, .note = "The application changed this between the launches."});
        }
        block.history.push_back(before);
    }
    for (const Memory& memory : launch.memory) {
        Block& block = blockOf(memory);
        block.hasOutputs &= !memory.after.empty();
        if (!memory.after.empty() && memory.after != memory.before) {
            block.isWritten = true;
            block.history.push_back({memory.offset, memory.size, memory.after});
        }
    }
    return steps;
}

Init RecordedMemory::fileOf(const Piece& whole, const std::string& name)
{
    const auto [entry, isNew] = m_copies.try_emplace(whole.file);
    if (isNew)
        entry->second = m_draft.copyFile(name + ".bin", whole.file);
    return {Init::File{entry->second}};
}

/// The later pieces lie over the earlier ones.
Init RecordedMemory::contentsOf(const Block& block, const std::vector<Piece>& pieces, const std::string& name)
{
    if (pieces.back().size == block.end - block.start)
        return fileOf(pieces.back(), name);
    std::string bytes(block.end - block.start, '\0');
    for (const Piece& piece : pieces)
        bytes.replace(piece.offset - block.start, piece.size, readPart(piece.file, 0, piece.size));
    return {Init::File{m_draft.addFile(name + ".bin", bytes)}};
}

void RecordedMemory::finish(bool hasAtomics)
{
    for (const Block& block : m_blocks) {
        if (block.views.empty())
            continue;
        const std::string& name = block.views.front().name;
        findNamed(m_draft.workspace.buffers, name)->init =
            contentsOf(block, {block.history.rbegin(), block.history.rend()}, name);
        if (block.isWritten && !block.hasOutputs)
            m_draft.warn(fmt::format("{} has no check, since the launch's outputs were not captured.", name));
        if (!block.isWritten || !block.hasOutputs)
            continue;
        CheckSpec check{name, contentsOf(block, block.history, name + ".expected")};
        if (hasAtomics && block.isFloat) {
            check.atol = check.rtol = "1e-4";
            check.note = "The source has atomics, whose order changes how sums are rounded.";
        }
        m_draft.workspace.checks.push_back(std::move(check));
    }
}

} // namespace kiln
