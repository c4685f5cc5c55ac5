#pragma once

#include "core/tools/importing/draft.h"
#include "core/tools/recording/captured_launch.h"

namespace kiln {

/// Makes a draft's buffers from the memory of captured launches. Memory that overlapped in the application becomes one
/// buffer and its sub-buffers, so each launch sees what the earlier ones wrote.
class RecordedMemory
{
public:
    /// The launches must outlive this object.
    RecordedMemory(const std::vector<CapturedLaunch>& launches, Draft& draft);

    /// The name of the buffer for an argument. Call it for all of a launch's arguments before follow().
    std::string bind(const CapturedLaunch& launch, const CapturedLaunch::Pointer& pointer, const Parameter& parameter);
    /// Takes the launch's data. Returns the steps that bring what the application changed since the launch before.
    std::vector<Step> follow(const CapturedLaunch& launch);
    /// Adds the initial contents and the checks. Floats get a tolerance if the order of atomics may change them.
    void finish(bool hasAtomics);

private:
    using Memory = CapturedLaunch::Memory;

    struct Piece
    {
        std::uint64_t offset = 0, size = 0;
        std::filesystem::path file;
    };
    struct View
    {
        std::uint64_t offset = 0, size = 0;
        std::string type, name;
    };
    /// Offsets are the application's.
    struct Block
    {
        const Memory* first = nullptr;
        std::uint64_t start = 0, end = 0;
        std::uint64_t unit = 0; ///< divides the size, and the distance of each view from the start
        std::size_t elementBytes = 1;
        std::vector<View> views{}; ///< the first is the whole
        std::vector<Piece> history{}; ///< what it has been seen to hold, the latest last
        bool isWritten = false, isFloat = false, hasOutputs = true;
    };

    Block& blockOf(const Memory& memory);
    std::string viewOf(Block& block, std::uint64_t offset, std::uint64_t size, const Parameter& parameter);
    static bool hasChanged(const Block& block, const Piece& piece);
    Init fileOf(const Piece& whole, const std::string& name);
    Init contentsOf(const Block& block, const std::vector<Piece>& pieces, const std::string& name);

    Draft& m_draft;
    std::vector<Block> m_blocks;
    std::map<const Memory*, std::size_t> m_positions;
    std::map<std::filesystem::path, std::string> m_copies; ///< by data file
};

} // namespace kiln
