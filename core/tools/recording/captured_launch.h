#pragma once

#include "core/tools/recording/recording.h"

#include <map>

namespace kiln {

/// One launch with all that it needs. Each path is that of one of the recording's data files.
struct CapturedLaunch
{
    struct Unit
    {
        enum class Form { Source, Spirv, Binary };

        Form form = Form::Source;
        std::filesystem::path code;
        std::string options, folder;
        std::map<std::string, std::filesystem::path> headers; ///< by the paths that they had

        bool operator==(const Unit&) const = default;
    };
    /// A buffer, an image or a shared allocation.
    struct Memory
    {
        std::uint64_t root = 0; ///< the same for a buffer and its sub-buffers, within a process
        std::uint64_t offset = 0, size = 0;
        MemoryKind kind = MemoryKind::Buffer;
        std::optional<ImageFormat> image;
        Shape shape; ///< of an image, slowest axis first
        bool isArray = false, holdsPointers = false;
        std::filesystem::path before, after; ///< `after` is empty if the application ended first
    };
    struct Pointer
    {
        std::size_t memory = 0;
        std::uint64_t offset = 0;
    };
    /// Of __local memory, or of a null pointer.
    struct Size
    {
        std::uint64_t bytes = 0;
    };
    using Argument = std::variant<Bytes, Size, Pointer, Sampler>;

    std::uint64_t index = 0;
    std::string kernel;
    std::vector<Unit> program; ///< several if it was linked
    Shape global, local, offset;
    std::vector<Argument> arguments;
    std::vector<Memory> memory;
};

/// An Error if the launch was not captured, or its files are damaged.
CapturedLaunch readCapturedLaunch(const Recording& recording, const RecordedLaunch& launch);

/// Reads all its data, and refuses any that have changed since they were captured.
void verifyData(const CapturedLaunch& launch);

} // namespace kiln
