#pragma once

#include "core/model/memory.h"

#include <filesystem>

// The folders that the Intercept Layer for OpenCL Applications writes under CaptureReplay.

namespace kiln {

struct CapturedImage
{
    ImageLayout layout;
    std::array<std::uint64_t, 3> region{}; ///< dimension 0 first
};

/// A buffer's, image's or shared allocation's contents.
struct CapturedMemory
{
    std::uint64_t number = 0; ///< the same for arguments that share it
    std::uint64_t size = 0;
    std::uint64_t offset = 0; ///< of the argument's pointer, in bytes
    std::filesystem::path before, after; ///< `after` is empty if the application ended first
    std::optional<CapturedImage> image;
};

/// The layer keeps everything that was ever set at an argument's position, even for an earlier kernel with the same
/// handle. So several of these fields may be set, and there may be more arguments than parameters.
struct CapturedArgument
{
    std::optional<Bytes> value; ///< for memory or a sampler, its handle
    std::optional<std::uint64_t> localBytes; ///< any size that was set without a value, so a null pointer too
    std::optional<Sampler> sampler;
    std::optional<CapturedMemory> memory;
    std::string type; ///< as the driver names it; may be empty
};

struct LayerCapture
{
    std::filesystem::path folder;
    std::string kernel, options;
    std::string source; ///< empty if the program had none
    std::filesystem::path spirv; ///< empty if the program had none
    std::vector<std::filesystem::path> binaries;
    Shape global, local, offset; ///< the last two are empty if the launch had none
    std::vector<CapturedArgument> arguments;
};

/// The Enqueue_… folders of a Replay folder, or of the folder above one, in the order of their launches.
std::vector<std::filesystem::path> capturesIn(const std::filesystem::path& folder);

/// Reads an Enqueue_… folder, or the only one in a Replay folder. An Error's place is a file in it.
LayerCapture readCapture(const std::filesystem::path& folder);

} // namespace kiln
