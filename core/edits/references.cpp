#include "core/edits/references.h"

#include "core/edits/launch_edits.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/planning/launches.h"

#include <set>

namespace kiln {

bool isWordCharacter(unsigned char character)
{
    return character < 128 && (std::isalnum(character) || character == '_');
}

void changeArguments(LaunchSpec& launch, const Programs& programs, Uses& uses,
                     const std::function<bool(Value&, const Parameter*)>& change)
{
    const KernelInfo* kernel = kernelOf(launch, programs);
    const auto visit = [&](Value& value, const std::string& name) {
        const Parameter* parameter = nullptr;
        for (std::size_t i = 0; kernel && i < kernel->parameters.size(); ++i)
            parameter = parameterName(*kernel, i) == name ? &kernel->parameters[i] : parameter;
        if ((parameter || name != "note") && change(value, parameter)) {
            std::erase(launch.guessed, "args." + name);
            uses.push_back(fmt::format("the argument {} of {}", name, launch.kernel));
        }
    };
    if (auto* fields = std::get_if<Value::Fields>(&launch.args.content)) {
        for (Field& field : *fields)
            visit(field.value, field.name);
    } else if (auto* list = std::get_if<Value::List>(&launch.args.content)) {
        for (std::size_t i = 0; i < list->size(); ++i)
            visit((*list)[i],
                  kernel && i < kernel->parameters.size() ? parameterName(*kernel, i) : fmt::format("arg{}", i));
    }
}

Uses withoutRepeats(const Uses& uses)
{
    Uses distinct;
    std::set<std::string> seen;
    std::ranges::copy_if(uses, std::back_inserter(distinct), [&](const auto& use) { return seen.insert(use).second; });
    return distinct;
}

void checkName(const std::string& name)
{
    if (!isIdentifier(name))
        refuse("A name takes letters, digits and _, and starts with no digit.");
}

bool namesBuffer(const Value& argument, const Parameter* parameter, const Workspace& workspace)
{
    if (!argument.word())
        return false;
    if (parameter && parameter->kind != Parameter::Kind::Unknown)
        return parameter->isBuffer() || parameter->kind == Parameter::Kind::Image;
    return findNamed(workspace.buffers, *argument.word()) != nullptr;
}

} // namespace kiln
