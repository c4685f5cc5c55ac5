#include "tests/support/cli.h"
#include "tests/support/verify.h"

using namespace kiln::test;

class TestRun : public QObject
{
    Q_OBJECT

    const std::string m_kernels = fmt::format("#include \"{}\"", RUN_KERNELS);

private slots:
    void computes_data()
    {
        columns({"buffers", "steps", "expect"});
        const auto out = [](const char* type, const char* shape) {
            return QString(R"("out": {"type": "%1", "shape": [%2]})").arg(type, shape);
        };
        row("by name",
            {out("real", "1000") + R"(, "x": {"type": "float", "shape": [1000], "init": {"range": [1, 0.5]}})",
             R"j({"launch": "axpy", "global": ["round_up(1000, 64)"], "local": [64], "args": {"n": 1000, "y": "out", "x": "x", "a": 2}})j",
             R"({"expr": "2 + i"})"});
        row("three dimensions",
            {out("int", "2, 3, 4"), R"({"launch": "ids", "global": [4, 3, 2], "local": [2, 3, 1], "args": ["out"]})",
             R"({"expr": "100 * z + 10 * y + x"})"});
        row("offset", {out("int", "3, 4"), R"({"launch": "ids", "global": [2, 1], "offset": [1, 2], "args": ["out"]})",
                       R"({"values": [0, 0, 0, 0, 0, 0, 0, 0, 0, 21, 22, 0]})"});
        row("typedefs and enums",
            {out("double", "5"), R"({"launch": "scalars", "global": [1], "args": [1.5, 255, -32768, 1, "nan", "out"]})",
             R"({"values": [1.5, 255, -32768, 1, "nan"]})"});
        row("64 bits",
            {out("ulong", "2"),
             R"({"launch": "longs", "global": [1], "args": [18446744073709551615, -9223372036854775807, "out"]})",
             R"({"values": ["0xFFFFFFFFFFFFFFFF", 9223372036854775809]})"});
        row("vectors",
            {R"("out": {"type": "float3", "shape": [3], "init": {"values": [[0, 0, 0], [1, 1, 1]], "cycle": true}})",
             R"({"launch": "vectors", "global": [3], "args": [[1, 2, 3], [0, -2], 10, "out"]})",
             R"({"values": [[8, 6, 4], [9, 7, 5], [8, 6, 4]]})"});
        row("constant and null",
            {out("int", "4") + R"(, "t": {"type": "int", "init": {"values": [5, 6, 7, 8]}})",
             R"({"launch": "lookup", "global": [4], "args": ["t", "out", null]})", R"({"range": [8, -1]})"});
        row("two local arguments",
            {out("int", "8"),
             R"({"launch": "reverse", "global": [8], "local": [4], "args": [{"local": 4}, {"local": 4}, "out"]})",
             R"({"values": [3, 2, 1, 0, 7, 6, 5, 4]})"});
        row("required group",
            {out("int", "1"),
             R"({"launch": "idle", "global": [1]}, {"launch": "fixed", "global": [6, 6], "args": ["out"]})",
             R"({"fill": 32})"});
        row("loop and swap",
            {out("int", "4") + R"(, "next": {"type": "int", "shape": [4]})",
             R"({"repeat": 3, "as": "t", "steps": [{"launch": "normalize", "global": [4], "args": {"in": "out", "out": "next", "step": "t + 1"}}, {"swap": ["out", "next"]}]})",
             R"({"fill": 123})"});
        row("half", {out("float", "2") + R"(, "h": {"type": "half", "init": {"values": [0.5, "-inf"]}})",
                     R"({"launch": "halves", "global": [2], "args": ["h", "out"]})", R"({"values": [0.5, "-inf"]})"});
        row("no work", {out("int", "0"), R"({"launch": "ids", "global": [0], "args": ["out"]})", R"({"fill": 0})"});
        row("many chunks",
            {R"("out": {"type": "uint", "shape": [5000001], "init": {"range": [0, 1]}})", "", R"({"expr": "i"})"});
    }
    void computes()
    {
        const Cli cli;
        cli.workspace(m_kernels,
                      fmt::format(R"("buffers": {{{}}}, "steps": [{}], "checks": [{{"buffer": "out", "expect": {}}}])",
                                  cell("buffers"), cell("steps"), cell("expect")));
        const CliResult result = cli.json("run w.kiln");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["checks"][0]["passed"].toBool(), true);
        QCOMPARE(result["diagnostics"].toArray().size(), 0);
    }

    void everyTypeReachesTheDeviceAndBack()
    {
        QStringList buffers;
        QStringList checks;
        for (const QString scalar :
             {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}) {
            for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
                buffers << QString(R"("%1": {"type": "%1", "shape": [3], "init": {"fill": 7}})").arg(scalar + lanes);
                checks << QString(R"({"buffer": "%1", "expect": {"expr": "7"}})").arg(scalar + lanes);
            }
        }
        const Cli cli;
        cli.workspace(
            m_kernels,
            QString(R"("buffers": {%1}, "checks": [%2])").arg(buffers.join(','), checks.join(',')).toStdString());
        const CliResult result = cli.json("run w.kiln");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["checks"].toArray().size(), 66);
    }

    void aFailedCheckCountsItsMismatches()
    {
        const Cli cli;
        cli.workspace(m_kernels, R"("buffers": {"a": {"type": "float", "shape": [100], "init": {"fill": 1}},
                "b": {"type": "float", "shape": [100], "init": {"expr": "i < 93 ? 1 : 1.001"}}},
            "checks": [{"buffer": "a", "expect": {"buffer": "b"}, "rtol": 1e-2}, {"buffer": "a", "expect": {"buffer": "b"}, "ulp": 4}])");
        const CliResult result = cli.json("run w.kiln --stats a");
        VERIFY_CONTAINS(result.summary(), "1 failed: ");
        QCOMPARE(result["checks"][0]["passed"].toBool(), true);
        QCOMPARE(result["checks"][1]["mismatches"].toInt(), 7);
        QCOMPARE(result["checks"][1]["first_index"].toInt(), 93);
        QCOMPARE(result["stats"][0]["mean"].toDouble(), 1.0);
        VERIFY_CONTAINS(cli.text("run w.kiln").out, "FAILED  a: 7 of 100 elements differ");
    }

    void eventsAreInOrder()
    {
        const Cli cli;
        cli.workspace(m_kernels, R"("buffers": {"out": {"type": "int", "shape": [4]}},
            "steps": [{"repeat": 600, "steps": [{"launch": "idle", "global": [1]}]}, {"launch": "ids", "global": [4], "args": ["out"]}])");
        QString kinds;
        qint64 lastEnd = 0;
        for (const QJsonValue event : cli.json("run w.kiln")["events"].toArray()) {
            kinds += event["kind"].toString() + " " + event["name"].toString() + ",";
            QVERIFY(event["queued_ns"].toInteger(-1) >= 0
                    && event["queued_ns"].toInteger() <= event["submit_ns"].toInteger());
            QVERIFY(std::max(lastEnd, event["submit_ns"].toInteger()) <= event["start_ns"].toInteger());
            lastEnd = event["end_ns"].toInteger();
            QVERIFY(event["start_ns"].toInteger() <= lastEnd);
        }
        QCOMPARE(kinds, "fill out," + QString("kernel idle,").repeated(600) + "kernel ids,read out,");
    }

    void shortCommandsStartInBatches()
    {
        Cli cli;
        cli.environment.insert("POCL_MAX_PTHREAD_COUNT", "2");
        cli.workspace(m_kernels, R"("steps": [{"repeat": 20000, "steps": [{"launch": "idle", "global": [1]}]}])");
        const QJsonArray events = cli.json("run w.kiln")["events"].toArray();
        QCOMPARE(events.size(), 20000);
        int batches = 0;
        for (qsizetype first = 512; first + 512 <= events.size(); first += 256)
            batches += events[first]["start_ns"].toInteger() >= events[first + 511]["queued_ns"].toInteger() ? 1 : 0;
        QVERIFY(batches > 0);

        cli.environment.remove("POCL_MAX_PTHREAD_COUNT");
        cli.environment.insert("POCL_DEVICES", "basic"); // which would never start a batch
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void aBatchOfShortCommandsHoldsNoStepForEver_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<int>("added");
        const QString add = R"({"launch": "add", "global": [1], "args": ["a", null])";
        QTest::newRow("the end") << R"({"swap": ["b", "c"]})" << 0;
        QTest::newRow("an empty launch") << R"({"launch": "add", "global": [0], "args": ["a", null], "after": "x"})"
                                         << 0;
        QTest::newRow("a signal that waits") << add + R"(, "id": "y"}, {"signal": "go", "after": "y"})" << 1;
        QTest::newRow("a wait for a signal")
            << R"({"repeat": 600, "steps": [)" + add + R"(, "after": "go"}]}, {"signal": "go", "after": "x"})" << 600;
        QTest::newRow("transfers and fences")
            << R"({"repeat": 300, "steps": [{"reset": "b"}, {"copy": "b", "to": "c"}, {"read": "c"},
                                            {"barrier": true}, {"marker": true}]})"
            << 0;
    }

    void aBatchOfShortCommandsHoldsNoStepForEver()
    {
        QFETCH(const QString, steps);
        QFETCH(const int, added);
        const Cli cli;
        cli.workspace("kernel void add(global int *a, read_only image2d_t unused) { ++*a; }",
                      fmt::format(R"("params": {{"N": 0}}, "buffers": {{"a": {{"type": "int", "shape": [1]}},
                "b": {{"type": "int", "shape": [4], "init": {{"range": [0, 1]}}}},
                "c": {{"type": "int", "shape": [4], "memory": "svm"}}}},
                "steps": [{{"repeat": "N", "id": "x", "steps": [{{"launch": "add", "global": [1], "args": ["a", null]}}]}}, {}],
                "checks": [{{"buffer": "a", "expect": {{"expr": "N + {}"}}}}])",
                                  steps.toStdString(), added));
        for (const int count : {2048, 2100}) // between two batches, and inside one
            QCOMPARE(cli.json(QString("run w.kiln --set N=%1").arg(count)).summary(), "ok");
    }

    void savedFilesFeedAnotherRun()
    {
        const Cli cli;
        cli.workspace(m_kernels,
                      R"("buffers": {"v": {"type": "short3", "shape": [2, 2], "init": {"expr": ["i", "x", "-y"]}}})");
        QCOMPARE(cli.json("run w.kiln --save v=v.npy --save v=v.bin").summary(), "ok");
        VERIFY_CONTAINS(cli.read("v.npy"), "'descr': '<i2', 'fortran_order': False, 'shape': (2, 2, 3)");
        QCOMPARE(cli.read("v.bin").substr(24), std::string("\3\0\1\0\xff\xff\0\0", 8));
        cli.write("other/w.kiln", R"({"format": 1,
            "buffers": {"plain": {"init": {"file": "../v.npy"}}, "raw": {"type": "short3", "init": {"file": "../v.bin"}}},
            "checks": [{"buffer": "plain", "expect": {"values": [0, 0, 0, 1, 1, 0, 2, 0, -1, 3, 1, -1]}},
                       {"buffer": "raw", "expect": {"file": "../v.npy"}}]})");
        QCOMPARE(cli.json("run other/w.kiln").summary(), "ok");
    }

    void paramsReachTheProgram()
    {
        const Cli cli;
        cli.write("k.cl", "kernel void k(global real *out) { out[0] = ADD(A, B) + ${N}; }");
        cli.write("w.kiln", R"j({"format": 1, "params": {"N": 1, "M": "N * 10", "T": {"text": "int"}},
            "programs": {"p": {"sources": ["k.cl"], "template": true, "typedefs": {"real": "${T}"},
                               "defines": {"ADD(a,b)": "(a + b)", "A": "${M}"}, "options": "-DB=0.5f"}},
            "buffers": {"out": {"type": "${T}", "shape": [1]}}, "steps": [{"launch": "k", "global": [1], "args": ["out"]}]})j");
        QCOMPARE(cli.json("run w.kiln --stats out")["stats"][0]["max"].toDouble(), 11.0);
        QCOMPARE(cli.json("run w.kiln --stats out --set N=1+1 --set T=float")["stats"][0]["max"].toDouble(), 22.5);
    }

    void printfLeavesTheJsonWhole()
    {
        const Cli cli;
        cli.write("k.cl", "kernel void k() { printf(\"{\\\"n\\\": %d\\t\\\\ é %c\", 42, 255); }");
        QCOMPARE(cli.json("run k.cl")["output"].toString(), "{\"n\": 42\t\\ é \uFFFD");
        QVERIFY(cli.text("run k.cl").out.startsWith("{\"n\": 42"));
    }

    void aPrintfFloodIsCut()
    {
        const Cli cli;
        cli.workspace("kernel void k() { printf(\"" + repeated("x", 999) + "\\n\"); }",
                      R"("steps": [{"launch": "k", "global": [20000], "local": [10]}])");
        const CliResult result = cli.json("run w.kiln");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["output"].toString().size(), 16 << 20);
        VERIFY_CONTAINS(result["diagnostics"][0]["message"].toString(), "cut at 16 MiB");
    }

    void aLargePrivateArrayFitsTheStack()
    {
        const Cli cli;
        cli.workspace(R"(kernel void k(global int *out) {
                int own[1024], i = get_global_id(0);
                for (int j = 0; j < 1024; ++j) own[j] = i + j;
                barrier(CLK_GLOBAL_MEM_FENCE);
                out[i] = own[out[i]]; })",
                      R"("buffers": {"out": {"type": "int", "shape": [8192], "init": {"fill": 5}}},
               "steps": [{"launch": "k", "global": [8192], "local": [4096], "args": ["out"]}], "checks": [{"buffer": "out", "expect": {"range": [5, 1]}}])");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }
};

QTEST_GUILESS_MAIN(TestRun)
#include "test_run.moc"
