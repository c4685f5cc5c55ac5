#include "core/edits/buffer_edits.h"

#include "core/edits/step_edits.h"
#include "core/edits/step_text.h"
#include "core/model/error.h"
#include "core/model/step_kinds.h"
#include "core/model/text.h"
#include "core/model/variants.h"

#include <set>
#include <utility>

namespace kiln {
namespace {

/// Makes all that refers to any of `names` refer to `newName`.
Uses redirect(Workspace& workspace, const Programs& programs, const std::set<std::string>& names,
              const std::string& newName)
{
    Uses uses;
    const auto change = [&](std::string& name, const std::string& use) {
        if (!names.contains(name))
            return false;
        uses.push_back(use);
        name = newName;
        return true;
    };
    const auto inStep = [&](Step& step) {
        const std::string use = "the step " + titleOf(step);
        for (std::string* operand : operandsOf(step, Operand::Kind::Buffer))
            change(*operand, use);
        if (auto* launch = std::get_if<LaunchSpec>(&step.action)) {
            changeArguments(*launch, programs, uses, [&](Value& value, const Parameter* parameter) {
                const bool isUse = namesBuffer(value, parameter, workspace) && names.contains(*value.word());
                if (isUse)
                    value = {newName};
                return isUse;
            });
        }
    };
    for (std::vector<Step>* steps : stepListsOf(workspace))
        forEachStep(*steps, inStep);
    for (BufferSpec& buffer : workspace.buffers)
        change(buffer.parent, "the sub-buffer " + buffer.name);
    for (CheckSpec& check : workspace.checks) {
        const std::string use = "a check of " + check.buffer;
        change(check.buffer, use);
        if (auto* other = std::get_if<Init::Buffer>(&check.expect.form))
            change(other->name, use);
    }
    return withoutRepeats(uses);
}

/// A buffer and all that lie inside it.
std::set<std::string> familyOf(const Workspace& workspace, const std::string& name)
{
    std::set<std::string> family{name};
    for (std::size_t before = 0; std::exchange(before, family.size()) != family.size();) {
        for (const BufferSpec& buffer : workspace.buffers) {
            if (family.contains(buffer.parent))
                family.insert(buffer.name);
        }
    }
    return family;
}

} // namespace

void checkBufferName(const Workspace& workspace, const std::string& name, const std::string& own)
{
    if (name == own && !own.empty())
        return;
    checkName(name);
    if (name == "null")
        refuse("\"null\" stands for no buffer. Choose another name.");
    if (findNamed(workspace.buffers, name))
        refuse("There is a buffer {} already. Choose another name.", inQuotes(name));
}

std::string freeBufferName(const Workspace& workspace, std::string_view wish)
{
    std::string stem;
    for (const char character : wish) {
        if (isWordCharacter(static_cast<unsigned char>(character)))
            stem += character;
        else if (!stem.empty() && !stem.ends_with('_'))
            stem += '_';
    }
    if (stem.ends_with('_') && !wish.ends_with('_'))
        stem.pop_back();
    if (!isIdentifier(stem))
        stem = stem.empty() ? "data" : "data_" + stem;
    std::string name = stem;
    for (int number = 2; name == "null" || findNamed(workspace.buffers, name); ++number)
        name = fmt::format("{}_{}", stem, number);
    return name;
}

Uses usesOfBuffer(const Workspace& workspace, const Programs& programs, const std::string& name)
{
    Workspace copy = workspace;
    return redirect(copy, programs, familyOf(workspace, name), name);
}

void renameBuffer(Workspace& workspace, const Programs& programs, const std::string& name, const std::string& newName)
{
    checkBufferName(workspace, newName, name);
    BufferSpec* buffer = findNamed(workspace.buffers, name);
    if (!buffer || name == newName)
        return;
    redirect(workspace, programs, {name}, newName);
    buffer->name = newName;
    buffer->guessed = false;
}

void removeBuffer(Workspace& workspace, const std::string& name)
{
    const std::set<std::string> gone = familyOf(workspace, name);
    std::erase_if(workspace.buffers, [&](const BufferSpec& buffer) { return gone.contains(buffer.name); });
    std::erase_if(workspace.checks, [&](const CheckSpec& check) {
        const auto* other = std::get_if<Init::Buffer>(&check.expect.form);
        return gone.contains(check.buffer) || (other && gone.contains(other->name));
    });
    for (std::vector<Step>* steps : stepListsOf(workspace)) {
        Workspace part{.steps = std::move(*steps)};
        removeSteps(part, [&](const Step& step) {
            return std::ranges::any_of(operandTextsOf(step, Operand::Kind::Buffer),
                                       [&](const std::string& name) { return gone.contains(name); });
        });
        *steps = std::move(part.steps);
    }
}

} // namespace kiln
