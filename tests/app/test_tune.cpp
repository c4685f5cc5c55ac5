#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

#include <QDir>
#include <QJsonDocument>

#include <csignal>

using namespace kiln::test;

namespace {

/// Its work grows with `turns`, and it leaves 1 in each element.
constexpr std::string_view spin = R"(
    kernel void k(global int *out, global const int *in, int turns) {
        float x = 2;
        for (int i = 0; i < turns; i++) x = sqrt(x * x + in[0]);
        out[get_global_id(0)] = x > 1 && in[1] == 0;
    })";

constexpr std::string_view checked = R"("checks": [{"buffer": "out", "expect": {"fill": 1}}],)";

void writeSpin(const Cli& cli, std::string_view source, std::string_view more, std::string_view tune)
{
    cli.write("k.cl", source);
    cli.write("w.kiln", fmt::format(R"({{"format": 1, "params": {{"MODE": 0, "TURNS": 3000, "N": 256}},
        "programs": {{"main": {{"sources": ["k.cl"], "defines": {{"MODE": "${{MODE}}"}}}}}},
        "buffers": {{"out": {{"type": "int", "shape": ["N"]}}, "in": {{"type": "int", "shape": [2], "init": {{"file": "in.csv"}}}}}},
        "steps": [{{"launch": "k", "global": ["N"], "local": [64], "args": ["out", "in", "TURNS"], "bytes": "4 * N"}}],
        {} "tune": {{{}}}}})",
                                    more, tune));
    cli.write("in.csv", "0\n0\n");
}

QString textOf(const QJsonValue& params)
{
    QStringList values;
    for (const auto& value : params.toObject())
        values << value.toVariant().toString();
    return values.join(' ');
}

/// By their values, in the order of the params' names.
QMap<QString, QJsonObject> resultsOf(const CliResult& result)
{
    QMap<QString, QJsonObject> results;
    for (const auto& entry : result["results"].toArray())
        results[textOf(entry.toObject()["params"])] = entry.toObject();
    return results;
}

QString statusesOf(const CliResult& result)
{
    QStringList all;
    for (const QJsonObject& entry : resultsOf(result))
        all << textOf(entry["params"]) + " " + entry["status"].toString();
    return all.join(", ");
}

/// The variants that the only journal has whole.
QList<QJsonObject> journalOf(const Cli& cli)
{
    QList<QJsonObject> entries;
    for (const QString& name : QDir(cli.path("data/kiln/searches").c_str()).entryList({"*.jsonl"})) {
        for (const QByteArray& line :
             QByteArray::fromStdString(cli.read("data/kiln/searches/" + name.toStdString())).split('\n')) {
            if (const QJsonObject entry = QJsonDocument::fromJson(line).object(); entry.contains("params"))
                entries << entry;
        }
    }
    return entries;
}

constexpr std::string_view manyTurns = R"("space": {"TURNS": {"from": 3000, "to": 42000, "step": 1000}})";

/// Signals a search once it has four results, and gives what it printed.
QJsonObject interrupt(const Cli& cli, int signal, int* exit = nullptr)
{
    QProcess process;
    cli.start(process, "tune w.kiln --json");
    if (!QTest::qWaitFor([&] { return journalOf(cli).size() >= 4; }, 60'000))
        qFatal("The search did not get under way");
    ::kill(static_cast<pid_t>(process.processId()), signal);
    process.waitForFinished();
    if (exit)
        *exit = process.exitCode();
    return QJsonDocument::fromJson(process.readAllStandardOutput()).object();
}

} // namespace

class TestTune : public QObject
{
    Q_OBJECT

private slots:
    void recordsEachFaultAndGoesOn()
    {
        const Cli cli;
        writeSpin(cli, R"(
            kernel void k(global int *out, global const int *in, int turns) {
                float x = 2;
                for (int i = 0; i < (MODE == 0 ? turns : 1); i++) x = sqrt(x * x + in[0]);
                out[get_global_id(0)] = MODE != 1 && x > 1 && in[1] == 0;
                if (MODE == 2) out[(size_t)1 << 42] = 1;
                if (MODE == 3) out[256] = 1;
                while (MODE == 4) ((volatile global int *)out)[0] = 1;
            #if MODE == 5
                no code
            #endif
            })",
                  checked, R"("space": {"MODE": [0, 1, 2, 3, 4, 5, 6]})");
        const CliResult result = cli.json("tune w.kiln --timeout 5 --export all.csv --export t4.json -o best.kiln");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(statusesOf(result), "0 ok, 1 failed, 2 crashed, 3 failed, 4 timeout, 5 build_error, 6 ok");
        QCOMPARE(textOf(result["best"]["params"]), "6");
        VERIFY_CONTAINS(resultsOf(result)["3"]["message"].toString(), "A kernel wrote out[256]");
        VERIFY_CONTAINS(resultsOf(result)["5"]["message"].toString(), "k.cl:10");
        VERIFY_CONTAINS(cli.read("best.kiln"), R"("MODE": 6,)");
        VERIFY_CONTAINS(cli.read("all.csv"),
                        "MODE,status,verdict,median_ns,low_ns,high_ns,samples,gbps,gflops,message\n6,ok,best,");

        const QJsonObject t4 = QJsonDocument::fromJson(QByteArray::fromStdString(cli.read("t4.json"))).object();
        QMap<QString, QJsonObject> entries;
        for (const auto& entry : t4["results"].toArray())
            entries[textOf(entry.toObject()["configuration"])] = entry.toObject();
        QStringList kinds;
        for (const QJsonObject& entry : entries)
            kinds << entry["invalidity"].toString();
        QCOMPARE(kinds.join(' '), "correct correctness runtime correctness timeout compile correct");
        QCOMPARE(entries["6"]["measurements"].toArray()[0].toObject()["value"].toDouble(),
                 result["best"]["median_ns"].toDouble() / 1e6);
    }

    void buildsOnceForVariantsThatShareAProgram()
    {
        const Cli cli;
        writeSpin(
            cli, spin, checked,
            R"("space": {"TURNS": [3000, 10, 9000], "N": [256, 100], "MODE": [0, 1]}, "where": ["TURNS < 9000 || N > 100"])");
        const CliResult result = cli.json("tune w.kiln --workers 1");
        QCOMPARE(result["results"].toArray().size(), 10);
        QCOMPARE(result["builds"].toInt(), 2);
        QCOMPARE(result["best"]["params"]["TURNS"].toInt(), 10);
        VERIFY_CONTAINS(resultsOf(result)["0 100 10"]["message"].toString(), "not a multiple of local size 64");
        QCOMPARE(resultsOf(result)["0 100 10"]["status"].toString(), "invalid");
        QVERIFY(resultsOf(result)["1 256 9000"]["dropped"].toBool());
        QCOMPARE(statusesOf(cli.json("tune w.kiln --set MODE=1 --set N=256 --set TURNS=5")), "1 256 5 ok");
    }

    void aVariantThatWritesAnInputIsWrongAndSpoilsNoOther()
    {
        const Cli cli;
        writeSpin(cli, R"(
            kernel void k(global int *out, global const int *in, int turns) {
                out[get_global_id(0)] = turns == 1 || in[1] == 0;
                if (turns == 1) ((global int *)in)[1] = 7;
            })",
                  checked, R"("space": {"TURNS": [3000, 1, 2]})");
        const CliResult result = cli.json("tune w.kiln --workers 1");
        QCOMPARE(statusesOf(result), "1 failed, 2 ok, 3000 ok");
        VERIFY_CONTAINS(resultsOf(result)["1"]["message"].toString(), "It writes to in,");
    }

    void anInputThatTheUntunedVariantWritesIsComparedToo()
    {
        const Cli cli;
        writeSpin(cli, R"(
            kernel void k(global int *out, global const int *in, int turns) {
                out[get_global_id(0)] = 1;
                if (turns != 3) ((global int *)in)[1] = turns == 2 ? 8 : 7;
            })",
                  "", R"("space": {"TURNS": [3000, 1, 2, 3]})");
        QCOMPARE(statusesOf(cli.json("tune w.kiln --workers 1")), "1 ok, 2 failed, 3 failed, 3000 ok");
    }

    void aResultThatCannotBeComparedIsNotVerified()
    {
        const Cli cli;
        cli.workspace(R"(kernel void k(global int *same, global int *sums) { *same = sums[get_global_id(0)] = 1; }
            kernel void first(global int *same, global const int *sums) { *same = *sums; })",
                      R"("params": {"N": 1}, "tune": {"space": {"N": [1, 2]}},
            "buffers": {"same": {"type": "int", "shape": [1]}, "sums": {"type": "int", "shape": ["N"]}},
            "steps": [{"launch": "k", "global": ["N"], "args": ["same", "sums"]}])");
        QCOMPARE(statusesOf(cli.json("tune w.kiln")), "1 ok, 2 invalid");
        cli.write("w.kiln", QString::fromStdString(cli.read("w.kiln"))
                                .replace(R"("sums"]}])",
                                         R"("sums"]}, {"launch": "first", "global": [1], "args": ["same", "sums"]}])")
                                .toStdString());
        QCOMPARE(statusesOf(cli.json("tune w.kiln")), "1 ok, 2 ok");
    }

    // Compiling the second kernel takes thousands of times as long as both kernels do.
    void compilingIsNoSample()
    {
        Cli cli;
        cli.environment.insert("POCL_CACHE_DIR", cli.path("cold").c_str());
        cli.write("k.cl",
                  "kernel void a(global int *out) { out[0] = MODE; } kernel void b(global int *out) { out[0] = 1; }");
        cli.write("w.kiln", R"({"format": 1, "params": {"MODE": 0}, "tune": {"space": {"MODE": [0, 1, 2]}},
            "programs": {"main": {"sources": ["k.cl"], "defines": {"MODE": "${MODE}"}}},
            "buffers": {"out": {"type": "int", "shape": [1]}},
            "steps": [{"launch": "a", "global": [1], "args": ["out"]}, {"launch": "a", "global": [2], "args": ["out"]},
                      {"launch": "a", "global": [4], "args": ["out"]}, {"launch": "b", "global": [1], "args": ["out"]}]})");
        QCOMPARE(cli.json("tune w.kiln").summary(), "ok");
        QCOMPARE(journalOf(cli).size(), 3);
        for (const QJsonObject& entry : journalOf(cli))
            QVERIFY(entry["samples_ns"].toArray().size() >= 3);
    }

    void oneSampleGivesNoInterval()
    {
        const Cli cli;
        writeSpin(cli, spin, checked, R"("space": {"TURNS": [1, 1000000]})");
        cli.write("w.kiln", QString::fromStdString(cli.read("w.kiln")).replace(": 3000,", ": 1,").toStdString());
        const QJsonObject slow = resultsOf(cli.json("tune w.kiln"))["1000000"];
        QVERIFY(slow["dropped"].toBool());
        QCOMPARE(slow["low_ns"].isNull(), slow["samples_ns"].toArray().size() < 3);
    }

    void resumingGoesByTheDataFilesContents()
    {
        const Cli cli;
        writeSpin(cli, spin, checked, manyTurns);
        const auto resumes = [&](int budget) {
            return resultsOf(
                       cli.json(QString("tune w.kiln --strategy random --budget %1").arg(budget)))["3000"]["resumed"]
                .toBool();
        };
        QVERIFY(!resumes(1));
        cli.write("in.csv", "0\n0\n");
        QVERIFY(resumes(2));
        const auto modified = std::filesystem::last_write_time(cli.path("in.csv"));
        std::filesystem::last_write_time(cli.write("in.csv", "1\n0\n"), modified);
        QVERIFY(!resumes(3));
    }

    void aDataFileThatChangesEndsTheSearch()
    {
        const Cli cli;
        writeSpin(cli, spin, checked, manyTurns);
        QProcess process;
        cli.start(process, "tune w.kiln");
        QVERIFY(QTest::qWaitFor([&] { return !journalOf(cli).isEmpty(); }, 60'000));
        cli.write("in.csv", "1\n0\n");
        QVERIFY(process.waitForFinished(120'000));
        QCOMPARE(process.exitCode(), 2);
        VERIFY_CONTAINS(QString(process.readAllStandardError()), "in.csv changed during the search");
    }

    void withoutChecksTheUntunedOutputJudges()
    {
        const Cli cli;
        const auto tuned = [&](std::string_view tolerance) {
            cli.write(
                "k.cl",
                "kernel void k(global real *out, float off) { out[get_global_id(0)] = 100 + get_global_id(0) + off; }");
            cli.write("w.kiln", fmt::format(R"({{"format": 1, "params": {{"T": {{"text": "float"}}, "OFF": 0, "N": 64}},
                "programs": {{"main": {{"sources": ["k.cl"], "typedefs": {{"real": "${{T}}"}}}}}},
                "buffers": {{"out": {{"type": "${{T}}", "shape": ["N"]}}}},
                "steps": [{{"launch": "k", "global": ["N"], "args": ["out", "OFF"]}}],
                "tune": {{"space": {{"T": ["float", "double"], "OFF": [0.001, 1], "N": [64, 32]}}, "where": ["N == 64 || OFF == 1"]{}}}}})",
                                            tolerance));
            return cli.json("tune w.kiln");
        };
        const CliResult result = tuned("");
        QCOMPARE(statusesOf(result), "32 1 double invalid, 32 1 float invalid, 64 0.001 double ok, 64 0.001 float ok, "
                                     "64 1 double failed, 64 1 float failed");
        VERIFY_CONTAINS(result["verification"].toString(), "out within rtol 0.0001, atol 0.013");
        QCOMPARE(resultsOf(tuned(R"(, "atol": 1)"))["64 1 double"]["status"].toString(), "ok");
        const CliResult strict = tuned(R"(, "atol": 0)");
        QCOMPARE(strict.exit, 1);
        QVERIFY(strict["best"].isNull());
    }

    void eachFieldHasItsOwnToleranceAndGapsAreNamed()
    {
        const Cli cli;
        cli.workspace(R"(typedef struct { float small; int id; double large; } S;
            kernel void k(global S *out, global float *blank, global int *varying, int mode) {
                *out = (S){mode == 1 ? 5e-4f : 1e-3f, 1000000 + (mode == 2), 1e6 + (mode == 3)}; })",
                      R"("params": {"MODE": 0}, "tune": {"space": {"MODE": [0, 1, 2, 3, 4]}},
            "buffers": {"out": {"type": "S", "shape": [1]}, "blank": {"type": "float", "shape": [9]},
                        "varying": {"type": "int", "shape": ["1 + MODE"]}},
            "steps": [{"launch": "k", "global": [1], "args": ["out", "blank", "varying", "MODE"]}])");
        const CliResult result = cli.json("tune w.kiln");
        QCOMPARE(statusesOf(result), "0 ok, 1 failed, 2 failed, 3 failed, 4 ok");
        VERIFY_CONTAINS(result.out, "only zeros or NaNs in blank");
        VERIFY_CONTAINS(result.out, "varying is not verified");
    }

    void tunesTheLocalSizeOfABareFile()
    {
        const Cli cli;
        cli.write("k.cl", "kernel void k(global int *out) { out[get_global_id(0)] = get_local_size(0) >= 4; }");
        const CliResult result = cli.json("tune k.cl --set N=64");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(statusesOf(result), "1 failed, 16 ok, 2 failed, 32 ok, 4 ok, 64 ok, 8 ok");
        VERIFY_CONTAINS(cli.text("tune k.cl --set N=64").out, "must give the untuned variant's out exactly");
    }

    void reportsATieAsATie()
    {
        const Cli cli;
        writeSpin(cli, spin, checked, R"("space": {"TURNS": [3000, 3001, 3002, 3003, 30000]})");
        const CliResult result = cli.json("tune w.kiln");
        QVERIFY(!resultsOf(result)["30000"]["finalist"].toBool());
        for (const QJsonObject& entry : resultsOf(result))
            QVERIFY(!entry["finalist"].toBool() || entry["tie"].toBool() || entry == result["best"].toObject());
    }

    void aBudgetEndsASearchAndAHigherOneGoesOn()
    {
        const Cli cli;
        writeSpin(cli, spin, checked,
                  R"("space": {"TURNS": {"from": 1, "to": 9000}, "N": {"from": 64, "to": 64000, "step": 64}})");
        const auto search = [&](int budget) {
            return resultsOf(cli.json(QString("tune w.kiln --strategy random --seed 3 --budget %1").arg(budget)));
        };
        const auto resumed = [](const auto& results) {
            return std::ranges::count_if(results, [](const QJsonObject& entry) { return entry["resumed"].toBool(); });
        };
        const auto first = search(2), again = search(2), more = search(3);
        QCOMPARE(first.size(), 2);
        QCOMPARE(again.keys(), first.keys());
        QCOMPARE(resumed(again), 0);
        QCOMPARE(more.size(), 3);
        QCOMPARE(resumed(more), 2);
        QCOMPARE(cli.json("tune w.kiln --time 0.001")["results"].toArray().size(), 1);
    }

    void aKilledSearchResumesAndMeasuresNothingTwice()
    {
        const Cli cli;
        writeSpin(cli, spin, checked, manyTurns);
        interrupt(cli, SIGKILL);
        const QList<QJsonObject> before = journalOf(cli);
        QVERIFY(before.size() < 40);

        const CliResult result = cli.json("tune w.kiln");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["results"].toArray().size(), 40);
        QCOMPARE(resultsOf(result).size(), 40);
        QCOMPARE(journalOf(cli).size(), 40); // each measurement adds a line
        for (const QJsonObject& old : before) {
            const QJsonObject now = resultsOf(result)[textOf(old["params"])];
            QVERIFY(now["resumed"].toBool());
            QCOMPARE(now["at_s"], old["at_s"]);
            const bool isInFinal = now["finalist"].toBool() || now == result["untuned"].toObject();
            QVERIFY(isInFinal || now["samples_ns"] == old["samples_ns"]);
        }
    }

    void aChangeStartsAStoppedSearchAfresh_data()
    {
        columns({"file", "content", "flags"});
        row("source", {"k.cl", QString::fromUtf8(spin.data(), std::ssize(spin)) + "\n", ""});
        row("data", {"in.csv", "1\n0\n", ""});
        row("device", {"other", "", "--partition equally:1"});
        row("asked", {"other", "", "--restart"});
    }

    void aChangeStartsAStoppedSearchAfresh()
    {
        const Cli cli;
        writeSpin(cli, spin, checked, manyTurns);
        int exit = 0;
        const QJsonObject stopped = interrupt(cli, SIGINT, &exit);
        QCOMPARE(exit, 130);
        QCOMPARE(stopped["results"].toArray().size(), journalOf(cli).size());
        cli.write(cell("file"), cell("content"));
        const CliResult result =
            cli.json(QString("tune w.kiln --strategy exhaustive --budget 1 ") + cell("flags").c_str());
        QCOMPARE(result["results"].toArray().size(), 1);
        QVERIFY(!result["best"]["resumed"].toBool());
    }

    void refusesBeforeSearching_data()
    {
        columns({"tune", "flags", "message"});
        row("nothing left", {R"("space": {"MODE": [1]}, "where": ["MODE > 1"])", "", "tune.where: No combination"});
        row("export", {R"("space": {})", "--export out.txt", "End the name in .csv"});
        row("overwriting", {R"("space": {})", "-o w.kiln", "Add --force"});
        row("step", {R"("space": {})", "--step q", "There is no launch"});
    }

    void refusesBeforeSearching()
    {
        const Cli cli;
        writeSpin(cli, spin, checked, cell("tune"));
        const CliResult result = cli.json(QString("tune w.kiln ") + cell("flags").c_str());
        QCOMPARE(result.exit, 2);
        VERIFY_CONTAINS(result.message(), cell("message").c_str());
        QVERIFY(result["results"].isArray() && result["best"].isNull());
    }

    void sweepsVariantsAndDevices()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        writeSpin(cli, spin, "", R"("space": {})");
        const CliResult result =
            cli.json("sweep w.kiln --over N=64,100,128 --set TURNS=2 --variant TURNS=1 --variant TURNS=20,MODE=1 "
                     "--device cpu --device oclgrind --export sweep.csv");
        QCOMPARE(result.exit, 2);
        VERIFY_CONTAINS(result.message(), "At N = 100 (pocl:0: TURNS = 1)");
        QCOMPARE(result["lines"].toArray().size(), 4);
        const QJsonValue last = result["lines"][3];
        QCOMPARE(last["label"].toString(), "oclgrind:0: TURNS = 20, MODE = 1");
        QCOMPARE(last["points"][2]["bytes"].toInt(), 512);
        QVERIFY(last["points"][2]["median_ns"].toDouble() > result["lines"][0]["points"][2]["median_ns"].toDouble());
        VERIFY_CONTAINS(cli.read("sweep.csv"), "\n\"oclgrind:0: TURNS = 20, MODE = 1\",oclgrind:0,128,ok,");
    }
};

QTEST_GUILESS_MAIN(TestTune)
#include "test_tune.moc"
