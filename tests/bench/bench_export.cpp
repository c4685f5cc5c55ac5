// Is the time of an export linear in the number of steps? Each time is a whole kiln-cli, from its start to its end.

#include "tests/bench/figures.h"
#include "tests/support/cli.h"

#include <QCoreApplication>

using namespace kiln;
using namespace kiln::bench;

namespace {

/// The steps are launches that wait for the one before, and unnamed loops, since both need names of their own.
double exportTime(const char* kind, int count)
{
    std::vector<std::string> steps;
    for (int i = 0; i < count; ++i) {
        const std::string launch = fmt::format(R"("launch": "k", "global": [1], "args": ["a", {}])", i);
        steps.push_back(i % 2 == 1 ? fmt::format(R"({{"repeat": 2, "steps": [{{{}}}]}})", launch)
                                   : fmt::format(R"({{"id": "s{}", "after": [{}], {}}})", i,
                                                 i > 0 ? fmt::format(R"("s{}")", i - 2) : "", launch));
    }
    const test::Cli cli;
    cli.workspace(
        "kernel void k(global int *a, int n) { *a += n; }",
        fmt::format(R"("buffers": {{"a": {{"type": "int", "shape": [1]}}}}, "steps": [{}])", fmt::join(steps, ",")));
    Samples times;
    for (int turn = 0; turn < 5; ++turn) {
        test::CliResult result;
        times.add(timed([&] { result = cli.json(QString("export w.kiln -o out --to ") + kind); }));
        require(result.exit == 0, result.summary().toStdString());
    }
    times.print(fmt::format("{}, {}", kind, plural(count, "step")));
    return times.median();
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    bool holds = true;
    for (const char* kind : {"cpp", "python", "bundle"}) {
        const double few = exportTime(kind, 1'000), ratio = exportTime(kind, 10'000) / few;
        holds &= verdict(fmt::format("Ten times the steps take {:.1f} times as long", ratio), "10", ratio <= 10);
    }
    return holds ? 0 : 1;
}
