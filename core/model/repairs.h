#pragma once

#include "core/model/diagnostic.h"

#include <vector>

// Some compilers turn valid source into wrong code. libclang finds the places, and the driver builds a repaired copy.

namespace kiln {

/// core/opencl/quirks.h says which drivers have each bug.
enum class CompilerBug {
    StructParameter, ///< A kernel's change to a struct parameter reaches the next work-item.
    LocalInStaticFunction, ///< A kernel's __local variable is shared by all groups once a static function gets it.
    VectorTrigonometry, ///< One large lane of a float vector spoils the sine, cosine and tangent of the small ones.
    BufferImageWidth, ///< get_image_width() is missing for a buffer image, whose reads outside give 0.
    NormalizedLayer, ///< A sampler with normalized coordinates also scales the layer of an image array.
    LoopLimit, ///< A work-item's loops all end after 65,535 iterations in total.
};

/// The text has no line end unless it goes into the prelude, so that the user's lines keep their numbers.
struct Insertion
{
    std::string file; ///< a source file's path, or `preludeName`
    std::size_t offset = 0;
    std::string text;
};

struct Repair
{
    Diagnostic refusal; ///< is shown if the repair fails, and says how to avoid the bug; its column counts bytes
    std::vector<Insertion> insertions; ///< empty if the place cannot be repaired
};

/// A unit's repairs follow from its source and its device, so they never make two units differ.
struct Repairs
{
    std::vector<Repair> list;

    bool operator==(const Repairs&) const { return true; }
};

} // namespace kiln
