#pragma once

#include "core/model/workspace.h"

// T1 is the input format that Kernel Tuner and KTT share. docs/importing.md tells where the two read it differently.

namespace kiln {

struct T1Param
{
    std::string name;
    std::vector<std::string> values;
    std::string preferred; ///< its Default; may be empty, or none of the values
    bool isText = false;
};

struct T1Argument
{
    enum class Kind : std::uint8_t { Scalar, Vector, Local, Symbol };

    std::string name; ///< may be empty
    Kind kind = Kind::Vector;
    Type type;
    Formula size; ///< in elements; empty for a scalar, or if a file gives the size
    Init init; ///< a scalar's is a Fill; a path is relative to the T1 file
    bool isConstant = false; ///< it is also copied to the __constant__ array of its name
};

/// A T1 file in Kiln's terms, with every expression translated.
struct T1Problem
{
    std::vector<T1Param> params;
    std::vector<Formula> where;
    std::vector<Param> derived; ///< the sizes that Kernel Tuner defines
    std::vector<Definition> defines;
    std::string kernel, file, options;
    bool isCuda = false;
    bool isKernelTuners = false; ///< the file is Kernel Tuner's rather than KTT's
    std::vector<Formula> global, local; ///< in work-items
    std::uint64_t sharedBytes = 0;
    std::vector<T1Argument> arguments;
    std::vector<CheckSpec> references; ///< each names an argument
    std::vector<std::string> warnings;
};

T1Problem parseT1(std::string_view text);

} // namespace kiln
