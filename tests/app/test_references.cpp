#include "core/pipeline/pipeline.h"
#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <thread>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* twice =
    "kernel void k(global const int *in, global int *out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }";

struct Doubling : Cli
{
    explicit Doubling(std::string_view python, std::string_view init = R"({"expr": "i"})")
    {
        write("r.py", python);
        workspace(twice, fmt::format(R"("params": {{"N": 6, "F": 2.0, "T": {{"text": "a b"}}}},
            "buffers": {{"in": {{"type": "int", "shape": [2, "N / 2"], "init": {}}}, "out": {{"type": "int", "shape": [2, "N / 2"]}}}},
            "steps": [{{"launch": "k", "global": "N", "args": ["in", "out"]}}],
            "checks": [{{"buffer": "out", "expect": {{"python": "r.py:f"}}}}])",
                                     init));
    }
};

void runNumpy(const Cli& folder, const char* code)
{
    QProcess python;
    python.setWorkingDirectory(folder.path().c_str());
    python.start("/usr/bin/python3", {"-c", QString("import numpy as np\n") + code});
    QVERIFY2(python.waitForFinished() && python.exitCode() == 0, python.readAllStandardError());
}

/// Runs in this process, as the window does.
struct Resident
{
    Job jobOf(const Cli& cli) const
    {
        Job job = openJob(cli.path("w.kiln"));
        job.files.mayRunPython = true;
        return job;
    }
    std::string run(const Job& job, const Control& control = {})
    {
        return pipeline.perform(Goal::Run, job, &target, control).outcome.text();
    }

    Target target = chooseTarget(loadDrivers(), "pocl");
    Pipeline pipeline;
};

} // namespace

class TestReferences : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("KILN_PYTHON", "/usr/bin/python3"); }

    void aFunctionGetsWhatItNames_data()
    {
        columns({"python", "summary"});
        row("buffers and params", {"def f(in_, N, F, T, more=0):\n assert (N, T, in_.shape) == (6, 'a b', (2, 3)) and "
                                   "type(N) is int and type(F) is float\n return in_ * F",
                                   "ok"});
        row("changing its input", {"def f(in_, /):\n print('hello')\n in_ *= 2\n return in_", "ok"});
        row("a flat list", {"def f(N): return list(range(0, 2 * N, 2))", "ok"});
        row("as Windows saves it", {"\ufeff# \u00e9\r\ndef f(in_):\r\n\treturn in_ * 2\r\n", "ok"});
        row("a main block", {"def f(in_): return in_ * 2\nif __name__ == '__main__': 1 / 0", "ok"});
        row("wrong", {"def f(in_): return in_ * 3", "1 failed"});
        row("an exception", {"def g(): 1 / 0\ndef f(): g()",
                             "2 invalid: checks[0].expect: The function f failed (r.py:1): ZeroDivisionError"});
        row("syntax", {"\ndef f(:", "(r.py:2): SyntaxError"});
        row("no function", {"def g(): pass", "It has g."});
        row("an unknown name", {"def f(ouf): pass", R"(Did you mean "out"?)"});
        row("no result", {"\n\ndef f(): pass", "(r.py:3): It returns None"});
        row("transposed", {"def f(in_): return in_.T", "It returns the shape (3, 2), and the buffer has (2, 3)."});
        row("fractions", {"def f(in_): return in_ + 0.5", "It returns 0.5, which int32 cannot hold."});
        row("exit", {"import sys\ndef f(): sys.exit(3)", "SystemExit: 3"});
        row("a crash", {"import os\ndef f(): os.abort()", "2 invalid: checks[0].expect: Python crashed"});
        row("endless", {"def f():\n while True: pass", "4 timeout"});
    }

    void aFunctionGetsWhatItNames()
    {
        const bool isEndless = cell("summary") == "4 timeout";
        VERIFY_CONTAINS(Doubling(cell("python")).json(isEndless ? "run w.kiln --timeout 4" : "run w.kiln").summary(),
                        cell("summary").c_str());
    }

    void anExceptionIsADiagnosticInItsOwnFile()
    {
        const Doubling cli("import helper\ndef f(): helper.g()");
        cli.write("helper.py", "\n\ndef g(): raise ValueError('no')");
        const QJsonValue place = cli.json("test w.kiln")["diagnostics"][0];
        QVERIFY(place["file"].toString().endsWith("helper.py"));
        QCOMPARE(place["line"].toInt(), 3);
        QVERIFY(!std::filesystem::exists(cli.path("__pycache__")));
    }

    void functionsMakeInputsToo()
    {
        const Doubling cli("import numpy as np\ndef make(N): return np.random.randint(0, 99, N)\ndef loop(in_): return "
                           "in_\ndef f(in_): return 2 * in_",
                           R"({"python": "r.py:make"})");
        for (const char* command : {"run", "check", "profile", "test"})
            QCOMPARE(cli.json(QString(command) + " w.kiln").summary(), "ok");
        cli.write("w.kiln", QString::fromStdString(cli.read("w.kiln")).replace(":make", ":loop").toStdString());
        VERIFY_CONTAINS(cli.json("run w.kiln").message(), "takes its own result");
    }

    void everyLayoutReachesPythonAndComesBack()
    {
        const Cli cli;
        cli.write("r.py", "def a(v):\n assert v.shape == (2, 3) and v[1, 2] == 3\n return v * 2\n"
                          "def b(s):\n s['id'] += 1\n return s\ndef c(): return [1 + 2j]\ndef d(part): return "
                          "part\ndef e(none): return none");
        cli.workspace("typedef struct { char id; float2 at; } S; kernel void k(global S *s) {}", R"("buffers": {
            "v": {"type": "float3", "shape": 2, "init": {"fill": [1, 2, 3]}}, "s": {"type": "S", "shape": 1, "init": {"fill": {"id": 4, "at": [5, 6]}}},
            "all": {"type": "int", "shape": 2048, "init": {"expr": "i"}}, "part": {"parent": "all", "offset": 1024, "shape": 2}, "none": {"type": "int", "shape": 0},
            "a": {"type": "half3", "shape": 2, "init": {"python": "r.py:a"}}, "b": {"type": "S", "shape": 1, "init": {"python": "r.py:b"}},
            "c": {"type": "double2", "shape": 1, "init": {"python": "r.py:c"}}, "d": {"type": "long", "shape": 2, "init": {"python": "r.py:d"}}},
            "checks": [{"buffer": "a", "expect": {"fill": [2, 4, 6]}}, {"buffer": "b", "expect": {"fill": {"id": 5, "at": [5, 6]}}},
            {"buffer": "c", "expect": {"fill": [1, 2]}}, {"buffer": "d", "expect": {"values": [1024, 1025]}}, {"buffer": "none", "expect": {"python": "r.py:e"}}])");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void onlyRunningNeedsPython()
    {
        Doubling cli("open('ran', 'w')\ndef f(in_): return 2 * in_");
        for (const char* command : {"build w.kiln", "check w.kiln", "export w.kiln --to bundle -o b"})
            QCOMPARE(cli.json(command).summary(), "ok");
        Resident kiln;
        VERIFY_CONTAINS(kiln.run(openJob(cli.path("w.kiln"))), "may not run this folder's Python");
        QVERIFY(!std::filesystem::exists(cli.path("ran")));
        QCOMPARE(cli.json("run b/w.kiln").summary(), "ok");
        cli.environment.insert("KILN_PYTHON", "/no/python");
        VERIFY_CONTAINS(cli.json("run w.kiln").summary(), R"(2 invalid: checks[0].expect: Cannot start "/no/python")");
    }

    void itIsCalledAgainOnlyWhenItsInputsChange()
    {
        const Doubling cli("import helper\ndef f(in_):\n open('calls', 'a').write('x')\n return in_ * helper.K * "
                           "int(open('gain').read())");
        cli.write("helper.py", "K = 2");
        cli.write("gain", "1");
        Resident kiln;
        const auto expect = [&](const Job& job, bool passes, std::size_t calls) {
            QCOMPARE(kiln.run(job).empty(), passes);
            QCOMPARE(cli.read("calls").size(), calls);
        };
        Job job = kiln.jobOf(cli);
        expect(job, true, 1);
        cli.write("k.cl", std::string(twice) + "\n");
        expect(job, true, 1);
        Workspace other = *job.workspace;
        other.params[1].value = "3";
        expect(job.with(other), true, 1);
        other.params[0].value = "8";
        expect(job.with(other), true, 2);
        expect(job, true, 2);
        cli.write("gain", "10");
        expect(job, false, 3);
        cli.write("helper.py", "K = 0.2 # then");
        job.files.edited[job.files.resolve("r.py")] =
            std::make_shared<std::string>(cli.read("r.py") + " // 1 * 0 + 2 * in_");
        expect(job, true, 4);
        cli.write("helper.py", "K = None");
        expect(job, false, 5);
    }

    void stopKillsPython()
    {
        const Doubling cli("def f():\n open('began', 'w').close()\n while True: pass");
        Resident kiln;
        const std::stop_source stop;
        const std::jthread stopper([&](const std::stop_token& done) {
            while (!std::filesystem::exists(cli.path("began")) && !done.stop_requested())
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            std::stop_source(stop).request_stop();
        });
        COMPARE_TEXT(kiln.run(kiln.jobOf(cli), {stop.get_token()}), "Stopped.");
        cli.write("r.py", "def f(in_): return 2 * in_");
        COMPARE_TEXT(kiln.run(kiln.jobOf(cli)), "");
    }

    void archivesAreReadAsNumpySavesThem_data()
    {
        columns({"save", "init", "summary"});
        row("one array", {"np.savez('a6.npz', a)", "", "ok"});
        row("compressed, by column", {"np.savez_compressed('a6.npz', b=a * 0, a=np.asfortranarray(a.astype('>i8')))",
                                      R"(, "array": "a")", "ok"});
        row("which one", {"np.savez('a6.npz', a=a, b=a)", "", R"("array" must name one: a, b.)"});
        row("no such array", {"np.savez('a6.npz', data=a)", R"(, "array": "date")", R"(Did you mean "data"?)"});
        row("cut short", {"np.savez('a6.npz', a); open('a6.npz', 'r+b').truncate(99)", "", "It is cut short"});
        row("damaged", {"np.savez('a6.npz', a); b = open('a6.npz', 'rb').read(); open('a6.npz', "
                        "'wb').write(b.replace(a.tobytes(), bytes(a.nbytes)))",
                        "", "CRC error"});
        row("pickled", {"np.savez('a6.npz', a={'x': 1})", "", "pickled"});
    }

    void archivesAreReadAsNumpySavesThem()
    {
        const Doubling cli("def f(): return [2, 4, 6, 8, 10, 12]", R"({"file": "a${N}.npz")" + cell("init") + "}");
        runNumpy(cli, ("a = np.arange(1, 7).reshape(2, 3)\n" + cell("save")).c_str());
        VERIFY_CONTAINS(cli.json("run w.kiln").summary(), cell("summary").c_str());
    }

    void anArchiveTakesSeveralBuffers()
    {
        const Doubling cli("def f(in_): return 2 * in_");
        for (int time = 0; time < 2; ++time)
            QCOMPARE(cli.json("run w.kiln --save in=o.npz --save out=o.npz").summary(), "ok");
        runNumpy(
            cli,
            "z = np.load('o.npz')\nassert list(z) == ['in', 'out'] and z['out'].tolist() == [[0, 2, 4], [6, 8, 10]]");
    }

    void aBundleHasTheFileOfEachSize()
    {
        const Doubling cli("def f(in_): return 2 * in_", R"({"file": "sets/${N}.csv"})");
        cli.write("sets/6.csv", "1,2,3\n4,5,6\n");
        cli.write("sets/4.csv", "1,2\n4,5\n");
        cli.write("w.kiln", QString::fromStdString(cli.read("w.kiln"))
                                .replace(R"("checks")", R"("sizes": [{"N": 4}, {"N": 6}], "checks")")
                                .toStdString());
        VERIFY_CONTAINS(cli.json("run w.kiln --save out=sets/4.csv").message(), "The command reads");
        QCOMPARE(cli.json("export w.kiln --to bundle -o b").summary(), "ok");
        std::filesystem::remove_all(cli.path("sets"));
        QCOMPARE(cli.json("test b/w.kiln").summary(), "ok");
    }
};

QTEST_GUILESS_MAIN(TestReferences)
#include "test_references.moc"
