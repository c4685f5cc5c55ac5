#include "core/model/mentions.h"

#include "core/model/expression.h"
#include "core/model/overloaded.h"
#include "core/model/step_kinds.h"
#include "core/model/text.h"

namespace kiln {
namespace {

struct Collector
{
    std::set<std::string> names;

    template<typename... Parts>
    void all(const Parts&... parts)
    {
        ((*this)(parts), ...);
    }

    template<typename Item>
    void operator()(const std::vector<Item>& items)
    {
        for (const Item& item : items)
            (*this)(item);
    }

    template<typename... Forms>
    void operator()(const std::variant<Forms...>& form)
    {
        std::visit(*this, form);
    }

    void operator()(const std::string& text)
    {
        for (std::string& name : namesIn(text))
            names.insert(std::move(name));
    }

    void operator()(std::monostate) {}
    void operator()(const Value& value) { all(value.content); }
    void operator()(const Field& field) { all(field.value); }
    void operator()(const Param& param) { all(param.value); }
    void operator()(const Definition& definition) { all(definition.value); }
    void operator()(const ProgramSpec& program) { all(program.defines, program.typedefs, program.options); }
    void operator()(const Init::Fill& form) { all(form.value); }
    void operator()(const Init::Range& form) { all(form.start, form.step); }
    void operator()(const Init::Random& form) { all(form.low, form.high, form.seed); }
    void operator()(const Init::Values& form) { all(form.values); }
    void operator()(const Init::Expr& form) { all(form.formula); }
    void operator()(const Init::File& form)
    {
        all(form.scale, form.path.substr(std::min(form.path.find("${"), form.path.size())));
    }
    void operator()(const OneOf<Init::Python, Init::Variant> auto&) {}
    void operator()(const VariantSpec& variant)
    {
        all(variant.params);
        if (variant.steps)
            all(*variant.steps);
    }
    void operator()(const Init::Buffer& form) { all(form.name); }
    void operator()(const BufferSpec& buffer)
    {
        all(buffer.type, buffer.shape, buffer.init.form, buffer.parent, buffer.offset);
    }
    void operator()(const Step& step)
    {
        all(operandTextsOf(step, Operand::Kind::Buffer), operandTextsOf(step, Operand::Kind::Formula));
        if (const auto* launch = std::get_if<LaunchSpec>(&step.action))
            all(launch->global, launch->local, launch->offset, launch->args);
        if (const auto* inner = stepsInside(step))
            all(*inner);
    }
    void operator()(const CheckSpec& check) { all(check.buffer, check.expect.form, check.atol, check.rtol, check.ulp); }
};

} // namespace

std::set<std::string> namesMentionedIn(const Workspace& workspace)
{
    Collector collector;
    collector.all(workspace.params, workspace.programs, workspace.buffers, workspace.steps, workspace.checks,
                  workspace.variants, workspace.displaced);
    for (const SizeSpec& size : workspace.sizes)
        collector.all(namesOf(size));
    return std::move(collector.names);
}

} // namespace kiln
