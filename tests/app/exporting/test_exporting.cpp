#include "core/formats/workspace_file.h"
#include "core/tools/exporting/export.h"
#include "tests/app/exporting/scattered.h"
#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <QRegularExpression>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

/// What a run's checks came to: "passed", or the mismatches and the first of them.
QStringList verdictsOf(const CliResult& run)
{
    QStringList verdicts;
    for (const auto entry : run["checks"].toArray()) {
        const QJsonObject check = entry.toObject();
        verdicts << (check["passed"].toBool()
                         ? "passed"
                         : QString("%1 from %2").arg(check["mismatches"].toInt()).arg(check["first_index"].toInt()));
    }
    return verdicts;
}

QStringList verdictsIn(const QString& output)
{
    QStringList verdicts;
    for (const auto& match :
         QRegularExpression(R"(: (passed|FAILED in (\d+) of \d+ elements; element (\d+)))").globalMatch(output))
        verdicts << (match.captured(1) == "passed" ? "passed" : match.captured(2) + " from " + match.captured(3));
    return verdicts;
}

constexpr std::string_view storeKernel = "kernel void k(global long* out, long value) { *out = value; }";

} // namespace

class TestExporting : public QObject
{
    Q_OBJECT

    CliResult tool(const QString& program, const QString& arguments)
    {
        m_tools.program = program;
        return m_tools.text(arguments);
    }

    /// Exports in both languages, into the folders cpp and python, and compiles.
    void exportBoth(const Cli& cli, const QString& workspace)
    {
        for (const char* kind : {"cpp", "python"})
            QCOMPARE(cli.json(QString("export %1 --to %2 -o %2").arg(workspace, kind)).summary(), "ok");
        const CliResult compiled = tool(
            COMPILER,
            QString(
                "-std=c++17 -Wall -Wextra -Werror %1/main.cpp build/CMakeFiles/main.dir/host.cpp.o -lOpenCL -o %1/main")
                .arg(cli.path("cpp").c_str()));
        QVERIFY2(compiled.exit == 0, qPrintable(compiled.errors));
    }

    /// From another working folder.
    std::array<CliResult, 2> runBoth(const Cli& cli, const QString& device = {})
    {
        return {tool(cli.path("cpp/main").c_str(), device),
                tool("/usr/bin/python3", QString("%1 %2").arg(cli.path("python/main.py").c_str(), device))};
    }

    void expectBoth(const Cli& cli, const CliResult& kilns)
    {
        QVERIFY2(!verdictsOf(kilns).empty(), qPrintable(kilns.summary()));
        for (const CliResult& run : runBoth(cli)) {
            QVERIFY2(run.exit == kilns.exit, qPrintable(run.out + run.errors));
            QCOMPARE(verdictsIn(run.out), verdictsOf(kilns));
        }
    }

    Cli m_tools;

private slots:
    /// The other tests link the runtime that this compiles.
    void initTestCase()
    {
        m_tools.write("bare.cl", storeKernel);
        QCOMPARE(m_tools.json("export bare.cl --to cpp -o .").summary(), "ok");
        for (
            const QString& arguments :
            {QString(
                 R"(-S . -B build -G Ninja -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror" -DCMAKE_CXX_COMPILER=)" COMPILER),
             QString("--build build")}) {
            const CliResult step = tool(CMAKE, arguments);
            QVERIFY2(step.exit == 0, qPrintable(step.out + step.errors));
        }
    }

    void aBareFileRunsOnTheDeviceNamed()
    {
        const CliResult run = tool(m_tools.path("build/main").c_str(), "nothing,PORTABLE");
        QCOMPARE(run.exit, 0);
        VERIFY_CONTAINS(run.out, "kernel k: ");
    }

    void examplesPassTheirChecks_data()
    {
        columns({"path"});
        for (const auto& entry : fs::recursive_directory_iterator(EXAMPLES)) {
            if (entry.path().extension() == ".kiln" && entry.path().parent_path().filename() != "bugs")
                row(entry.path().stem().c_str(), {entry.path().c_str()});
        }
    }

    void examplesPassTheirChecks()
    {
        const Cli cli;
        exportBoth(cli, QString("\"%1\"").arg(cell("path").c_str()));
        for (const CliResult& run : runBoth(cli)) {
            QVERIFY2(run.exit == 0, qPrintable(run.out + run.errors));
            QCOMPARE(verdictsIn(run.out), QStringList(std::ssize(loadWorkspace(cell("path")).checks), "passed"));
            VERIFY_CONTAINS(run.out, " us, the mean of ");
        }
    }

    void stepsAndChecksAgreeWithKiln()
    {
        const Cli cli;
        fs::copy(WORKSPACES, cli.path(), fs::copy_options::recursive);
        exportBoth(cli, "steps.kiln");
        const CliResult kilns = cli.json("run steps.kiln");
        QCOMPARE(verdictsOf(kilns), QStringList(12, "passed") << "1 from 0"
                                                              << "4 from 0"
                                                              << "1 from 1");
        expectBoth(cli, kilns);
        VERIFY_CONTAINS(cli.read("cpp/main.cpp"), "for (Int t = 0; t < kNone; ++t)");
        VERIFY_CONTAINS(cli.read("python/main.py"), "for lambda_turn in range(EOF):");
    }

    void contentsHaveKilnsBytes()
    {
        const Cli cli;
        fs::copy(WORKSPACES, cli.path(), fs::copy_options::recursive);
        Workspace workspace = loadWorkspace(cli.path("contents.kiln"));
        const std::vector<BufferSpec> buffers = workspace.buffers;
        QString saves;
        for (const BufferSpec& buffer : buffers)
            saves += QString(" --save %1=%1.bin").arg(buffer.name.c_str());
        QCOMPARE(cli.json("run contents.kiln" + saves).summary(), "ok");
        // As bytes, since a check overlooks padding and the sign of a zero.
        for (const BufferSpec& buffer : buffers) {
            const std::string file = buffer.name + ".bin", bytes = buffer.name + "_bytes";
            if (const auto size = fs::file_size(cli.path(file)); size > 0) {
                workspace.buffers.push_back(
                    {.name = bytes, .type = "uchar", .shape = {std::to_string(size)}, .parent = buffer.name});
                workspace.checks.push_back({bytes, Init{Init::File{file}}});
            }
        }
        saveWorkspace(cli.path("w.kiln"), workspace);
        exportBoth(cli, "w.kiln");
        const CliResult kilns = cli.json("run w.kiln");
        QCOMPARE(kilns.summary(), "ok");
        expectBoth(cli, kilns);
        for (const BufferSpec& buffer : buffers) {
            const auto hasFile = [&](const char* kind) {
                return fs::exists(cli.path(kind) / "data" / (buffer.name + "_init.bin"));
            };
            QVERIFY2((hasFile("cpp") || hasFile("python")) == buffer.name.starts_with("file_"), buffer.name.c_str());
        }
    }

    void scatteredFilesTravelAndAWrongKernelFails()
    {
        const Cli cli;
        scatter(cli);
        const CliResult kilns = cli.json("run project/work/w.kiln");
        QCOMPARE(kilns.summary(), "ok");
        exportBoth(cli, "project/work/w.kiln --yes");
        QCOMPARE(cli.json("export project/work/w.kiln --to bundle -o bundle --yes").summary(), "ok");
        fs::remove_all(cli.path("project"));
        fs::rename(cli.path("bundle"), cli.path("moved"));
        expectBoth(cli, kilns);
        QCOMPARE(cli.json("run moved/w.kiln").summary(), "ok");
        VERIFY_CONTAINS(cli.read("moved/sources/project/work/k.cl"), "${N}");

        for (const char* kind : {"cpp", "python"})
            cli.write(fmt::format("{}/kernels/main/project/work/hidden.h", kind), "#define HIDDEN 2\n");
        for (const CliResult& run : runBoth(cli)) {
            QCOMPARE(run.exit, 1);
            VERIFY_CONTAINS(run.out, "check a: FAILED in 1 of 1 elements; element 0 is 111120, not 111119");
        }
        for (const char* kind : {"cpp", "python"})
            cli.write(fmt::format("{}/kernels/main/project/work/hidden.h", kind), "#error broken on purpose\n");
        for (const CliResult& run : runBoth(cli)) {
            QCOMPARE(run.exit, 2);
            VERIFY_CONTAINS(run.errors, "broken on purpose");
        }
        for (const CliResult& run : runBoth(cli, "abacus")) {
            QCOMPARE(run.exit, 2);
            VERIFY_CONTAINS(run.errors, "No device matches \"abacus\"");
        }
    }

    void aDeviceBinaryRuns()
    {
        const Cli cli;
        cli.write("k.cl", storeKernel);
        QCOMPARE(cli.json("build k.cl --save-binary k.bin").summary(), "ok");
        cli.write("w.kiln", R"({"format": 1, "programs": {"main": {"binary": "k.bin"}},
            "buffers": {"out": {"type": "long", "shape": [1]}},
            "steps": [{"launch": "k", "global": [1], "args": ["out", {"type": "long", "value": 3}]}],
            "checks": [{"buffer": "out", "expect": {"fill": 3}}]})");
        exportBoth(cli, "w.kiln");
        QCOMPARE(cli.json("export w.kiln --to bundle -o bundle").summary(), "ok");
        fs::remove(cli.path("k.bin"));
        expectBoth(cli, cli.json("run bundle/w.kiln"));
    }

    void aRefusalNamesItsStepAndWritesNothing()
    {
        const Cli cli;
        cli.workspace(storeKernel, R"("buffers": {"out": {"type": "long", "shape": [1]}},
            "steps": [{"repeat": 2, "as": "a", "steps": [{"repeat": 2, "as": "b", "steps": [
                {"launch": "k", "global": [1], "args": ["out", "(a + b << 64) % 7"]}]}]}])");
        VERIFY_CONTAINS(cli.json("export w.kiln --to cpp -o out").summary(),
                        "steps[0].steps[0].steps[0].args.value: This step cannot be exported");
        QVERIFY(!fs::exists(cli.path("out")));

        cli.write("out/main.py", "mine");
        VERIFY_CONTAINS(cli.json("export k.cl --to python -o out").summary(), "main.py exists already");
        COMPARE_TEXT(cli.read("out/main.py"), "mine");
        QCOMPARE(cli.json("export k.cl --to python -o out --force").summary(), "ok");
    }

    void aBundleHasUnsavedEdits()
    {
        const Cli cli;
        cli.workspace("not yet a kernel", R"("buffers": {"out": {"type": "long", "shape": [1]}},
            "steps": [{"launch": "k", "global": [1], "args": ["out", 3]}],
            "checks": [{"buffer": "out", "expect": {"fill": 3}}])");
        Job job = openJob(cli.path("w.kiln"));
        job.files.edited[job.files.resolve("k.cl")] = std::make_shared<std::string>("#include \"new.h\"\n");
        job.files.edited[job.files.resolve("new.h")] = std::make_shared<std::string>(storeKernel);
        Pipeline pipeline;
        const ExchangeResult made =
            exportWorkspace({ExportKind::Bundle, "sent", cli.path("bundle")}, pipeline, job, nullptr, {});
        COMPARE_TEXT(made.files.front().path.string(), cli.path("bundle/sent.kiln").string());
        QCOMPARE(cli.json("run bundle/sent.kiln").summary(), "ok");
    }

    void aBundleTakesABareFileAndABrokenWorkspace()
    {
        const Cli cli;
        cli.workspace(storeKernel, R"("steps": [{"launch": "other", "global": [1]}])");
        QCOMPARE(cli.json("export k.cl --to bundle -o bare").summary(), "ok");
        QCOMPARE(cli.json("run bare/k.kiln").summary(), "ok");
        const CliResult broken = cli.text("export w.kiln --to bundle -o broken");
        QCOMPARE(broken.exit, 0);
        VERIFY_CONTAINS(broken.out + broken.errors, "The workspace does not run as it is. steps[0].launch");
        fs::remove(cli.path("k.cl"));
        VERIFY_CONTAINS(cli.json("export w.kiln --to bundle -o lost").summary(), "programs.main.sources");
        QVERIFY(!fs::exists(cli.path("lost")));
    }
};

QTEST_GUILESS_MAIN(TestExporting)
#include "test_exporting.moc"
