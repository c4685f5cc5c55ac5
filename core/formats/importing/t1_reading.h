#pragma once

#include "core/formats/importing/python.h"
#include "core/formats/importing/t1_file.h"
#include "core/formats/json_reading.h"

namespace kiln {

struct T1Reading
{
    T1Problem problem;
    PythonNames scalars; ///< each parameter as the param of its name
    PythonNames lists; ///< each parameter as the list of its values, as Kernel Tuner's argument sizes see it

    void warn(std::string warning);
    /// T1 allows any key, so one that is not among the space-separated `keys` only gives a warning.
    json::Object open(const JsonNode& node, std::string_view keys);
};

/// The position of a string among the space-separated `names`.
std::size_t t1Choice(const JsonNode& node, std::string_view names);
/// Throws for a list that is longer than any real tuning problem needs.
void forEachT1Item(const json::Object& object, std::string_view key, const std::function<void(const JsonNode&)>& read);

void readT1Space(const JsonNode& node, T1Reading& reading);
void readT1Sizes(const json::Object& kernel, T1Reading& reading);
void readT1Arguments(const json::Object& kernel, T1Reading& reading);

} // namespace kiln
