#include "core/tools/exporting/host_program.h"

#include "core/formats/exporting/runtime.h"
#include "core/model/plan_walker.h"
#include "core/sources/consent.h"
#include "core/tools/exporting/host_export.h"

namespace kiln {
namespace {

// No text of the user's comes before these: Python would take "coding: x" in its first two lines for an encoding.
constexpr std::string_view cppHead = R"(// An OpenCL host program, exported from Kiln.
//   cmake -S . -B build && cmake --build build && build/main [DEVICE]

#include "host.hpp")";

constexpr std::string_view pythonHead = R"(# An OpenCL host program, exported from Kiln. It needs PyOpenCL and NumPy.
#   python3 main.py [DEVICE]

import numpy as np
import pyopencl as cl
from pyopencl import cltypes

from host import Type, formula, load, local, main, pack, uniform, values
from host import ceil_div, cos, exp, log2, power, round_up, sin, sqrt, whole)";

constexpr std::string_view cppTail = R"(
int main(int argc, char** argv) {
    return host_main(argc, argv, __FILE__, run);
}
)";

constexpr std::string_view pythonTail = R"(

if __name__ == "__main__":
    main(run)
)";

std::vector<BufferLayout> layoutsAfterSwaps(const Plan& plan)
{
    PlanWalker walker(plan);
    while (walker.next()) {}
    return layoutsUnder(plan, walker.holders());
}

std::string toleranceCode(const Script& script, const Tolerance& tolerance)
{
    const std::string absolute = literalOf(tolerance.absolute, script.language());
    const std::string relative = literalOf(tolerance.relative, script.language());
    return script.isCpp() ? fmt::format("{{/*atol*/ {}, /*rtol*/ {}, /*ulp*/ {}}}", absolute, relative, tolerance.ulp)
                          : fmt::format("atol={}, rtol={}, ulp={}", absolute, relative, tolerance.ulp);
}

void writeCheck(HostExport& host, const CheckSpec& spec, const CheckPlan& check, const BufferLayout& layout)
{
    Script& script = host.script;
    const std::string& buffer = host.buffers[check.buffer];
    script.comment(spec.note);
    const auto* generator = std::get_if<Generator>(&check.expected);
    std::string arguments = generator ? writeContents(host, buffer, layout, spec.expect, *generator)
                                      : fmt::format("host.read({})", host.buffers[std::get<1>(check.expected)]);
    const bool isNarrowed = !sameLayout(check.type, layout.type);
    if (check.tolerance != Tolerance() || isNarrowed)
        arguments += ", " + toleranceCode(script, check.tolerance);
    if (isNarrowed)
        arguments += script.pick(", &", ", compared=") + host.types.recordOf(check.type);
    script.statement(fmt::format("host.check({}, {}, {})", stringLiteral(spec.buffer), buffer, arguments));
}

} // namespace

ExchangeResult writeHostProgram(const ExportRequest& request, NewFiles& files, const FileContext& context,
                                const Report& report, PreparedRun& run, const Control& control)
{
    const Workspace& workspace = *report.workspace;
    Script script(request.kind == ExportKind::Cpp ? HostLanguage::Cpp : HostLanguage::Python);
    FormulaWriter formulas(workspace.params, script);
    TypeWriter types(script);
    HostExport host{report, context, run, control, files, script, formulas, types};
    std::vector<std::filesystem::path> taken = programFilesOf(host);
    for (const DataFile& file : run.dataFiles) {
        if (!file.memory)
            taken.push_back(file.path);
    }
    requireConsent("export", request.allowsOutside, context.folder, taken);
    const std::string mainFile = script.pick("main.cpp", "main.py");
    files.stage(mainFile);
    addRuntime(script.language(), files);

    control.announce("Writing " + mainFile);
    script.open(script.pick("static void run(Host& host)", "def run(host)"));
    for (const auto part : {writeKernels, writeMemory, writeSteps}) {
        part(host);
        script.gap();
    }
    const std::vector<BufferLayout> layouts = layoutsAfterSwaps(run.plan);
    for (std::size_t i = 0; i < run.plan.checks.size(); ++i)
        writeCheck(host, workspace.checks[i], run.plan.checks[i], layouts[run.plan.checks[i].buffer]);
    script.close();
    const std::string body = script.take();

    // Only now is it known which params and types are needed.
    script.line(script.pick(cppHead, pythonHead));
    script.gap();
    script.comment(fmt::format("From the workspace {}. {}", request.name, workspace.note));
    script.gap();
    formulas.declareParams();
    types.declareTypes();
    script.gap();
    files.add(mainFile, script.take() + script.pick("", "\n") + body + script.pick(cppTail, pythonTail));
    return {files.commit(), std::move(host.warnings)};
}

} // namespace kiln
