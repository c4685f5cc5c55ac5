#include "tests/app/recording/sample.h"
#include "tests/support/cli.h"
#include "tests/support/ssh_server.h"
#include "tests/support/verify.h"

using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

class Recorder : public Cli
{
public:
    Recorder() { environment.insert("XDG_CACHE_HOME", path("user-cache").c_str()); }

    CliResult record(const QString& flags, const QString& scene) const
    {
        return text(QString("record -o rec %1 -- %2").arg(flags, sampleCommand(*this, scene)));
    }

    QString plainOutput(const QString& scene) const
    {
        QProcess process;
        process.setWorkingDirectory(path().c_str());
        process.setProcessEnvironment(environment);
        process.startCommand(sampleCommand(*this, scene));
        process.waitForFinished();
        return process.readAllStandardOutput();
    }

    /// "scale* add", with a star for each captured launch.
    QString launches() const
    {
        QStringList names;
        for (const QJsonValue launch : json("launches rec")["launches"].toArray())
            names << launch["name"].toString() + (launch["captured"].toBool() ? "*" : "");
        return names.join(' ');
    }

    /// Imports launches as w.kiln, and runs that. Returns "ok" with the number of checks, or what went wrong.
    QString replay(const QString& range) const
    {
        const CliResult made = json("import rec -o w.kiln --force --launch " + range);
        if (made.exit != 0 || !made["diagnostics"].toArray().isEmpty())
            return made.out;
        const CliResult run = json("run w.kiln");
        return QString("%1 %2").arg(run.summary()).arg(run["checks"].toArray().size());
    }
};

} // namespace

class TestRecord : public QObject
{
    Q_OBJECT

private slots:
    void aDriverWithNoDeviceGetsNoNote()
    {
        Recorder cli;
        cli.environment.remove("OCL_ICD_VENDORS"); // The system's drivers include Mesa's.
        QCOMPARE(cli.record("", "scale").exit, 0);
        QCOMPARE(cli.json("launches rec")["notes"].toArray(), QJsonArray());
    }

    void aCaptureReplays_data()
    {
        columns({"launches", "range", "checks"});
        row("pipeline", {"scale* add* add* add*", "0-3", "ok 1"});
        row("images", {"shrink*", "0", "ok 1"});
        row("svm", {"scale*", "0", "ok 1"});
        row("linked", {"scale*", "0", "ok 1"});
    }

    void aCaptureReplays()
    {
        const Recorder cli;
        const CliResult result = cli.record("--capture all", QTest::currentDataTag());
        QCOMPARE(result.exit, 0);
        QCOMPARE(result.out, cli.plainOutput(QTest::currentDataTag()));
        fs::remove_all(cli.path("headers"));
        COMPARE_TEXT(cli.launches().toStdString(), cell("launches"));
        COMPARE_TEXT(cli.replay(cell("range").c_str()).toStdString(), cell("checks"));
    }

    void aPipelinePassesEditsOnAndKeepsOverlaps()
    {
        const Recorder cli;
        cli.record("--capture 0-2 --capture add:2", "pipeline");
        QCOMPARE(cli.replay("1"), "ok 1");
        VERIFY_CONTAINS(cli.read("w.kiln"), R"("parent": "to_all")");
        QCOMPARE(cli.replay("0-3"), "ok 1");
        QCOMPARE(QString(cli.read("w.kiln").c_str()).count(R"("copy")"), 1);
        cli.write("w-files/factor.h", "#define FACTOR 4\n");
        QCOMPARE(cli.json("run w.kiln").exit, 1);
    }

    void choosesLaunches_data()
    {
        columns({"launches"});
        row("first", {"scale* add* add add"});
        row("add", {"scale add* add* add*"});
        row("add:1-5", {"scale add add* add*"});
        row("2", {"scale add add* add"});
    }

    void choosesLaunches()
    {
        const Recorder cli;
        cli.record(QString("--capture ") + QTest::currentDataTag(), "pipeline");
        COMPARE_TEXT(cli.launches().toStdString(), cell("launches"));
    }

    void timesLieOnOneClockAndDataAreStoredOnce()
    {
        const Recorder cli;
        cli.record("--capture all", "pipeline");
        double end = 0;
        for (const QJsonValue launch : cli.json("launches rec --trace t.csv")["launches"].toArray()) {
            QVERIFY(launch["start_ns"].toDouble() > end && launch["end_ns"].toDouble() > launch["start_ns"].toDouble());
            end = launch["end_ns"].toDouble();
        }
        VERIFY_CONTAINS(cli.read("t.csv"), "add (captured)");
        const auto isWhole = [](const fs::directory_entry& file) { return file.file_size() == 4096 * sizeof(int); };
        QCOMPARE(std::ranges::count_if(fs::directory_iterator(cli.path("rec/data")), isWhole),
                 6); // of 10 that were read
        QCOMPARE(fs::status(cli.path("rec")).permissions(), fs::perms::owner_all);
    }

    void theApplicationSeesTheSameErrorsAndTheyAreListed()
    {
        const Recorder cli;
        const CliResult result = cli.record("--capture all", "mistakes");
        QCOMPARE(result.out, cli.plainOutput("mistakes"));
        VERIFY_CONTAINS(result.errors,
                        "clSetKernelArg (add, argument 2) failed with CL_INVALID_ARG_SIZE. The value's size");
        VERIFY_CONTAINS(result.errors, "clEnqueueNDRangeKernel (add) failed with CL_INVALID_KERNEL_ARGS");
        VERIFY_CONTAINS(result.errors, "clCreateKernel (absent) failed");
    }

    void threadsAndChildrenAreRecorded()
    {
        const Recorder cli;
        cli.write("both.sh",
                  fmt::format("read word; echo $word; {} & {}; wait; exit 7",
                              sampleCommand(cli, "threads").toStdString(), sampleCommand(cli, "scale").toStdString()));
        QProcess process;
        cli.start(process, "record -o rec --capture first -- env SECRET=hunter2 sh both.sh");
        process.write("hello\n");
        QVERIFY(process.waitForFinished(120'000));
        QCOMPARE(process.exitCode(), 7);
        QVERIFY(process.readAllStandardOutput().startsWith("hello\n"));
        const CliResult listed = cli.json("launches rec");
        QCOMPARE(listed["kernels"][0]["launches"], 201);
        QCOMPARE(listed["launches"][200]["index"], 200);
        for (const auto& file : fs::recursive_directory_iterator(cli.path("rec")))
            QVERIFY(file.is_directory() || cli.read(file.path().native()).find("hunter2") == std::string::npos);
    }

    void argumentsPassAsTheyAre()
    {
        QCOMPARE(Recorder().text("record -o rec -- echo [a,b] [] --json -- -o").out, "[a,b] [] --json -- -o\n");
    }

    void aCommandThatCannotStartLeavesTheOlderRecording()
    {
        const Recorder cli;
        cli.record("--capture first", "scale");
        QCOMPARE(cli.text("record -o rec -- ./absent").exit, 2);
        QCOMPARE(cli.launches(), "scale*");

        for (const auto& file : fs::directory_iterator(cli.path("rec/data"))) {
            if (file.file_size() == 4096 * sizeof(int))
                cli.write(file.path().native(), std::string(file.file_size(), 'x'));
        }
        VERIFY_CONTAINS(cli.replay("0"), "is not as it was written");
    }

    void aKilledApplicationLeavesItsRecording()
    {
        const Recorder cli;
        QCOMPARE(cli.record("--capture first", "killed").exit, 137);
        VERIFY_CONTAINS(cli.text("launches rec").out, "ended by a signal: killed");
        QCOMPARE(cli.replay("0"), "ok 1");
    }

    void anOpenUserEventIsNoDeadlock()
    {
        const Recorder cli;
        const CliResult result = cli.record("--capture all", "gated");
        QCOMPARE(result.out, cli.plainOutput("gated"));
        VERIFY_CONTAINS(result.errors, "A user event is still open");
    }

    void capturingEndsAtTheBudget()
    {
        const Recorder cli;
        const CliResult result = cli.record("--capture all --budget 4", "large");
        QCOMPARE(result.out, cli.plainOutput("large"));
        VERIFY_CONTAINS(result.errors, "reached the budget of 4 MiB");
        QCOMPARE(cli.launches(), "scale* scale* scale* scale scale");
    }

    void recoversTheSourceOfACachedBinary()
    {
        const Recorder cli;
        cli.record("", "cached");
        cli.record("--capture first", "cached");
        QCOMPARE(cli.replay("0"), "ok 1");
        VERIFY_CONTAINS(cli.read("w-files/scale.cl"), "*= FACTOR");

        fs::remove_all(cli.path("user-cache/kiln"));
        cli.record("--capture first", "cached");
        VERIFY_CONTAINS(cli.replay("0"), "Delete the application's kernel cache");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void replacesAKernelAndCompares()
    {
        const Recorder cli;
        QCOMPARE(cli.record("--capture first", "scale").out, "25159680\n");
        QCOMPARE(cli.replay("0"), "ok 1");
        cli.write("w-files/factor.h", "#pragma once\n#define FACTOR (BASE + 5)\n");
        const CliResult edited = cli.record("--capture first --replace scale=w-files/scale.cl", "scale");
        QCOMPARE(edited.out, "50319360\n");
        VERIFY_CONTAINS(edited.errors, "differ in 1 of 1");

        cli.write("bad.cl", "kernel void scale(global int *a) { oops; }");
        const CliResult broken = cli.record("--replace scale=bad.cl --replace other=bad.cl", "scale");
        QCOMPARE(broken.out, "25159680\n");
        VERIFY_CONTAINS(broken.errors, "The edited scale does not build");
        VERIFY_CONTAINS(broken.errors, "made no such kernel");
    }

    void anEditedKernelMustTakeTheSameArguments_data()
    {
        columns({"types", "parameters", "note"});
        const char* const accepted = "took the place of the application's";
        row("a value", {"", "global int *to, global int *from, float more",
                        "takes more as float where the application passes int, so the application's own ran"});
        row("an element", {"", "global float *to, global int *from, int more",
                           "takes to as global float* where the application passes global int*"});
        row("a space", {"", "global int *to, local int *from, int more", "takes from as local int* where"});
        row("a pointer", {"", "global int *to, long from, int more", "takes from as long where"});
        row("a typedef", {"typedef uint word;", "global int *to, global int *from, word more", "takes more as word"});
        row("a parameter less", {"", "global int *to, global int *from", "has 2 parameters in place of 3"});
        row("names and qualifiers", {"", "global int *restrict a, constant int *b, const int c", accepted});
        row("another name for it", {"typedef int word;", "global word *to, global int *from, word more", accepted});
    }

    void anEditedKernelMustTakeTheSameArguments()
    {
        const Recorder cli;
        cli.write("add.cl", fmt::format("{}\nkernel void add({}) {{}}", cell("types"), cell("parameters")));
        const CliResult result = cli.record("--replace add=add.cl", "pipeline");
        VERIFY_CONTAINS(result.errors, cell("note").c_str());
        QCOMPARE(result.out != cli.plainOutput("pipeline"), cell("note").starts_with("took"));
    }

    void aTypedefThatChangedItsMeaningIsNoticed()
    {
        const Recorder cli;
        cli.write("spin.cl", "typedef float amount;\nkernel void spin(global int *values, amount turns) {}");
        VERIFY_CONTAINS(cli.record("--replace spin=spin.cl", "wasteful").errors, "gives amount another meaning");
    }

    void theTypesOfALinkedOrCachedKernelAreComparedToo()
    {
        const Recorder cli;
        cli.write("scale.cl", "kernel void scale(global float *values) {}");
        for (const char* scene : {"linked", "cached", "cached"}) {
            const QString text = cli.record("--replace scale=scale.cl", scene).errors;
            VERIFY_CONTAINS(text, "takes values as global float*");
            QVERIFY(!text.contains("it had an edited scale")); // The run before refused it too.
        }
        fs::remove_all(cli.path("user-cache/kiln"));
        VERIFY_CONTAINS(cli.record("--replace scale=scale.cl", "cached").errors, "does not tell the types");
    }

    void importsLaunchesByTheirKernel()
    {
        const Recorder cli;
        cli.record("--capture scale --capture add:1-2", "pipeline");
        for (const auto& [which, note] : {std::pair("scale", "Launch 0 of"), std::pair("add:1", "Launch 2 of"),
                                          std::pair("add:1-2", "Launches add:1-2 of")}) {
            QCOMPARE(cli.replay(which), "ok 1");
            VERIFY_CONTAINS(cli.read("w.kiln"), note);
        }
        VERIFY_CONTAINS(cli.replay("add"), "2 captured launches of add, from 2 to 3. Choose with --launch add:N");
        VERIFY_CONTAINS(cli.replay("add:0-1"), "Record again with --capture add:0-1");
        VERIFY_CONTAINS(cli.replay("add:3"), "There is no launch add:3. The last is add:2.");
        VERIFY_CONTAINS(cli.replay("scal:0"), "launched no kernel");
        VERIFY_CONTAINS(cli.replay("add:x"), "is no launch");
    }

    void pointsOutWhatWastesTime()
    {
        const Recorder cli;
        const QString text = cli.record("", "wasteful").errors;
        VERIFY_CONTAINS(text, "1 build had the same source");
        VERIFY_CONTAINS(text, "The device was idle");
    }

    void explains_data()
    {
        columns({"arguments", "message"});
        row("no OpenCL", {"record -o rec -- true", "loaded no OpenCL driver"});
        row("no program", {"record -o rec -- absent-program", "no program \"absent-program\""});
        row("other files", {"record -o . -- true", "has other files in it"});
        row("a bad choice", {"record -o rec --capture k:3-1 -- true", "ends before it begins"});
        row("no separator", {"record -o rec true", "come after --"});
        row("no recording", {"launches .", "is no recording"});
    }

    void explains()
    {
        const Recorder cli;
        cli.write("mine.txt", "");
        VERIFY_CONTAINS(cli.text(cell("arguments").c_str()).errors, cell("message").c_str());
        QVERIFY(fs::exists(cli.path("mine.txt")));
    }

    void recordsOnAnotherMachine()
    {
        const SshServer server;
        Recorder cli;
        cli.environment.insert("PATH", server.searchPath());
        const CliResult result = cli.record(
            QString("--host server --capture all --folder %1 --env OCL_ICD_VENDORS=pocl.icd").arg(cli.path().c_str()),
            "pipeline");
        QVERIFY2(result.exit == 0, qPrintable(result.errors));
        QCOMPARE(result.out, cli.plainOutput("pipeline"));
        QCOMPARE(cli.replay("0-3"), "ok 1");
    }
};

QTEST_GUILESS_MAIN(TestRecord)
#include "test_record.moc"
