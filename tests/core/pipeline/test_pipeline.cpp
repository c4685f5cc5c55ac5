#include "core/devices/run_data.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

/// One pipeline and one worker serve every test in turn, as they do in an open window.
class TestPipeline : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    Pipeline m_pipeline;
    Target m_target;

    Report run(const Job& job, const Control& control = {})
    {
        return m_pipeline.perform(Goal::Run, job, &m_target, control);
    }

    Job bare(const std::string& start, const std::string& body)
    {
        return openJob(m_scratch.write("my kernels/src/k.cl",
                                       start + "\nkernel void k(volatile global int *out) { " + body + " }"));
    }

    /// The first element of "out", or why there is none.
    std::string result(const Job& job)
    {
        const Report report = run(job);
        if (!report.result)
            return report.outcome.text();
        return formatScalar(Scalar::Int, RunData(m_target.driver, report.result->id).read("out", 0, 1).data());
    }

private slots:
    void initTestCase()
    {
        qputenv("OCL_ICD_VENDORS", "pocl.icd");
        m_target = chooseTarget(loadDrivers(), "cpu");
        m_scratch.write("my kernels/src/a b.h", "#define V 1");
        m_scratch.write("my kernels/lib/outer.h", "#pragma once\n#include \"inner.h\"\n#include \"outer.h\"");
        m_scratch.write("my kernels/lib/inner.h", "\xef\xbb\xbf#define V 2\r\n");
        m_scratch.write("my kernels/src/inner.h", "#define V 3");
    }

    void findsHeaders_data()
    {
        columns({"start", "value"});
        row("with spaces", {"#include \"a b.h\"", "1"});
        row("beside the header that names it", {"#include \"../lib/outer.h\"", "2"});
        row("in angle brackets", {"#include <inner.h>", "3"});
        row("named by a macro", {"#define H \"../lib/outer.h\"\n#include H", "2"});
        row("missing on a dead branch", {"#if 0\n#include \"none.h\"\n#endif\n#define V 4", "4"});
        row("missing", {"#include \"none.h\"", "The build failed: k.cl:1: 'none.h' file not found"});
    }
    void findsHeaders() { COMPARE_TEXT(result(bare(cell("start"), "out[0] = V;")), cell("value")); }

    void editedTextStandsInForAFile()
    {
        Job job = bare("#include \"a b.h\"", "out[0] = V;");
        const std::string header = m_scratch.path("my kernels/src/a b.h");
        job.files.edited[header] = std::make_shared<std::string>("#define V 9");
        COMPARE_TEXT(result(job), "9");
        job.files.edited[header] = std::make_shared<std::string>("\n/* é */ oops x;");
        QCOMPARE(run(job).diagnostics.at(0), (Diagnostic{Severity::Error, header, 2, 9, "unknown type name 'oops'"}));
    }

    void warningsFollowTheirLine()
    {
        QCOMPARE(run(bare("", "out[0] == 1;")).diagnostics.at(0).line, 2);
        QCOMPARE(run(bare("\n\n", "out[0] == 1;")).diagnostics.at(0).line, 4);
    }

    void everyRunStartsFromInit()
    {
        const Job job = bare("", "out[0] += 5;");
        const Report first = run(job);
        COMPARE_TEXT(result(job), "5");
        VERIFY_REFUSED(RunData(m_target.driver, first.result.value().id).read("out", 0, 1), "no longer on the device");
    }

    void aChangedDataFileIsReadAgain()
    {
        const Job job = openJob(m_scratch.write(
            "w.kiln", R"({"format": 1, "buffers": {"out": {"type": "int", "init": {"file": "d.bin"}}}})"));
        m_scratch.write("d.bin", std::string("\1\0\0\0", 4));
        COMPARE_TEXT(result(job), "1");
        m_scratch.write("d.bin", std::string("\2\0\0\0\0\0\0\0", 8));
        COMPARE_TEXT(result(job), "2");
    }

    void aCrashCostsOnlyItsRun()
    {
        QCOMPARE(run(bare("", "out[1L << 42] = 1;")).outcome.status, Status::Crashed);
        COMPARE_TEXT(result(bare("", "out[0] += 5;")), "5");
    }

    void anEndlessKernelCanBeStopped()
    {
        std::stop_source stop;
        const auto stopOnceRunning = [&](const std::string& activity) {
            if (activity == "Running k")
                stop.request_stop();
        };
        const Outcome outcome =
            run(bare("", "while (out[0] == 0) {}"), {.stop = stop.get_token(), .onActivity = stopOnceRunning}).outcome;
        QCOMPARE(outcome.status, Status::Stopped);
        COMPARE_TEXT(outcome.message, "Stopped while k was running.");
        COMPARE_TEXT(result(bare("", "out[0] += 5;")), "5");
    }
};

QTEST_GUILESS_MAIN(TestPipeline)
#include "test_pipeline.moc"
