#include "core/model/step_kinds.h"

#include "core/model/overloaded.h"

namespace kiln {

// The structured bindings stop compiling when a kind gains a field, which must then become an operand.
StepParts partsOf(const Step& step)
{
    using Kind = Operand::Kind;
    const Overloaded parts{
        [](const LaunchSpec& launch) -> StepParts {
            return {"launch",
                    {{Kind::Formula, "bytes", &launch.bytes, "moved, for GB/s"},
                     {Kind::Formula, "flops", &launch.flops, "done, for GFLOP/s"}}};
        },
        [](const RepeatSpec& repeat) -> StepParts {
            return {"repeat", {{Kind::Formula, "repeat", &repeat.count, "turns"}}};
        },
        [](const SwapSpec& swap) -> StepParts {
            const auto& [first, second] = swap;
            return {"swap", {{Kind::Buffer, "swap", &first}, {Kind::Buffer, "swap", &second}}, " ↔ "};
        },
        [](const CopySpec& copy) -> StepParts {
            const auto& [from, to] = copy;
            return {"copy", {{Kind::Buffer, "copy", &from}, {Kind::Buffer, "to", &to}}, " → "};
        },
        [](const ResetSpec& reset) -> StepParts {
            const auto& [buffer] = reset;
            return {"reset", {{Kind::Buffer, "reset", &buffer}}};
        },
        [](const ReadSpec& read) -> StepParts {
            const auto& [buffer] = read;
            return {"read", {{Kind::Buffer, "read", &buffer}}};
        },
        [](const BarrierSpec&) -> StepParts { return {"barrier"}; },
        [](const MarkerSpec&) -> StepParts { return {"marker"}; },
        [](const SignalSpec& signal) -> StepParts {
            const auto& [event] = signal;
            return {"signal", {{Kind::UserEvent, "signal", &event}}};
        },
    };
    return std::visit(parts, step.action);
}

std::string StepParts::joined() const
{
    std::string text;
    for (const Operand& operand : operands)
        text.append(&operand == operands.data() ? "" : separator).append(*operand.text);
    return text;
}

std::string& textOf(Step&, const Operand& operand)
{
    return const_cast<std::string&>(*operand.text);
}

std::vector<std::string*> operandsOf(Step& step, Operand::Kind kind)
{
    std::vector<std::string*> texts;
    for (const Operand& operand : partsOf(step).operands) {
        if (operand.kind == kind)
            texts.push_back(&textOf(step, operand));
    }
    return texts;
}

std::vector<std::string> operandTextsOf(const Step& step, Operand::Kind kind)
{
    std::vector<std::string> texts;
    for (const Operand& operand : partsOf(step).operands) {
        if (operand.kind == kind)
            texts.push_back(*operand.text);
    }
    return texts;
}

const std::vector<Step>& blankSteps()
{
    static const std::vector<Step> steps = []<typename... Specs>(const std::variant<Specs...>&) {
        return std::vector<Step>{Step{Specs()}...};
    }(Step().action);
    return steps;
}

} // namespace kiln
