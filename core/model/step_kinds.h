#pragma once

#include "core/model/workspace.h"

// The one description of each kind of step. Reading, writing, renaming, removing, titles and forms derive from it.

namespace kiln {

/// A field of a step that holds one name or one formula.
struct Operand
{
    enum class Kind { Buffer, Formula, UserEvent };

    Kind kind = Kind::Buffer;
    std::string_view key; ///< in the file; the two buffers of a swap share one
    const std::string* text = nullptr; ///< points into the step
    std::string_view hint{}; ///< what an empty field for a formula says
};

/// A launch and a loop have further fields. Every other kind of step consists of its operands.
struct StepParts
{
    std::string_view keyword; ///< the key that tells the kind in the file
    std::vector<Operand> operands{};
    std::string_view separator = " "; ///< stands between the operands in a title

    std::string joined() const; ///< "a → b"
};

StepParts partsOf(const Step& step);

/// Gives the text of an operand from partsOf(step), for changing it.
std::string& textOf(Step& step, const Operand& operand);
std::vector<std::string*> operandsOf(Step& step, Operand::Kind kind);
std::vector<std::string> operandTextsOf(const Step& step, Operand::Kind kind);

/// Gives a step of each kind, with nothing filled in.
const std::vector<Step>& blankSteps();

} // namespace kiln
