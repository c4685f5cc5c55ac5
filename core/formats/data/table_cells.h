#pragma once

#include "core/model/types.h"

namespace kiln {

/// How a cell spells its number.
struct Spelling
{
    bool isNumber = false;
    char mark = 0; ///< the decimal point or comma, if it has one
    bool mayBeThousands = false; ///< as 1,234 and 12.500 may
    std::size_t digits = 0; ///< without the exponent's
    std::size_t wholeDigits = 0; ///< at most so many stand before the mark once the exponent is applied
};

Spelling spellingOf(std::string_view cell);

/// #N/A, #DIV/0!, Err:502 and their translations, or the ### of a column that is too narrow.
bool isSpreadsheetError(std::string_view cell);

/// Whether a cell that is not a number looks meant as one, rather than as a name: n/a, 1,234.5, (3), 12 kg.
bool resemblesValue(std::string_view cell);

/// Explains why the cell is not a number, and what to do.
std::string explainCell(std::string_view cell);

/// Writes a cell's number, with either decimal mark, as a scalar. Anything else is an Error.
void storeCell(std::string_view cell, const std::optional<Number>& scale, Scalar scalar, std::byte* to);

enum class IntegerConversion { Kept, Rounded, Refused };

/// What storeCell() does to a whole number in a `float`. A fraction counts as kept, as does a number from 1e16 on.
IntegerConversion conversionToFloat(std::string_view cell);

} // namespace kiln
