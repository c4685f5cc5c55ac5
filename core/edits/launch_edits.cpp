#include "core/edits/launch_edits.h"

#include "core/edits/value_edits.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/planning/launches.h"

namespace kiln {
namespace {

template<typename Launch>
auto& sizeNamed(Launch& launch, std::string_view field)
{
    return field == "global" ? launch.global : field == "local" ? launch.local : launch.offset;
}

} // namespace

const KernelInfo* kernelOf(const LaunchSpec& launch, const std::vector<ProgramInfo>& programs)
{
    const KernelInfo* kernel = nullptr;
    attempt([&] { kernel = findKernel(launch, programs).kernel; });
    return kernel;
}

void setLaunchSize(LaunchSpec& launch, const std::string& field, std::vector<Formula> formulas)
{
    sizeNamed(launch, field) = std::move(formulas);
    std::erase(launch.guessed, field);
}

const std::vector<Formula>& launchSize(const LaunchSpec& launch, std::string_view field)
{
    return sizeNamed(launch, field);
}

void setArgument(LaunchSpec& launch, const KernelInfo& kernel, std::size_t position, Value value)
{
    const std::string name = parameterName(kernel, position);
    std::erase(launch.guessed, "args." + name);
    if (auto* list = std::get_if<Value::List>(&launch.args.content)) {
        list->resize(std::max(list->size(), position + 1));
        (*list)[position] = std::move(value);
        return;
    }
    auto& fields = std::get<Value::Fields>(launch.args.content);
    if (Field* field = findNamed(fields, name))
        field->value = std::move(value);
    else
        fields.push_back({name, std::move(value)});
}

bool fitsSignature(const LaunchSpec& launch, const KernelInfo& kernel)
{
    std::size_t given = 0;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
        given += argumentFor(launch, kernel, i) ? 1 : 0;
    const bool hasNote = launch.args.field("note") && !findNamed(kernel.parameters, "note");
    const std::size_t all =
        launch.args.list() ? launch.args.list()->size() : launch.args.fields()->size() - (hasNote ? 1 : 0);
    return given == kernel.parameters.size() && given == all;
}

bool isTypedValue(const Value& argument, const Type& type)
{
    return argument.field("type") && argument.field("value") && !findNamed(type.members, "type")
        && argument.fields()->size() == (argument.field("note") ? 3 : 2);
}

void fitStructs(LaunchSpec& launch, const KernelInfo& kernel)
{
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const Parameter& parameter = kernel.parameters[i];
        const Value* old = argumentFor(launch, kernel, i);
        if (!old || parameter.kind != Parameter::Kind::Value || !parameter.type.isAggregate()
            || isTypedValue(*old, parameter.type))
            continue;
        if (Value value = fitted(*old, parameter.type); value != *old)
            setArgument(launch, kernel, i, std::move(value));
    }
}

} // namespace kiln
