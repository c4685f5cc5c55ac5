#pragma once

#include "core/model/signature.h"
#include "core/model/workspace.h"

namespace kiln {

/// What a guessed launch's values follow from.
struct GuessedSizes
{
    std::vector<Formula> axes; ///< of the data, fastest first, as params
    Shape group;

    Formula all() const; ///< their product
};

bool isInteger(const Type& type); ///< a scalar one

/// A value for a scalar, vector or struct, by its name and its fields' names.
Value guessValue(std::string_view name, const Type& type, const GuessedSizes& sizes);

Value guessSampler();

/// An image of the parameter's kind, in a format that every device with images has. `seed` is for its pixels.
BufferSpec guessImage(const Parameter& parameter, const GuessedSizes& sizes, std::size_t seed);

} // namespace kiln
