#include "core/ipc/codec.h"
#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/ssh_server.h"
#include "tests/support/verify.h"

#include <QRegularExpression>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view source = R"(#include "step.h"
    kernel void add(global int *a) { a[get_global_id(0)] += STEP; }
    kernel void ready(global int *a) { printf("ready\n"); }
    kernel void spin(volatile global int *a) { while (a[0] != 0) {} }
    kernel void stray(global int *a) { a[1L << 42] = 1; }
)";

void launch(const Cli& cli, const QString& names)
{
    QStringList steps;
    for (const QString& name : names.split(' '))
        steps << QString(R"({"launch": "%1", "global": [1], "args": ["a"]})").arg(name);
    cli.write("step.h", "#define STEP 40\n");
    cli.write("a.csv", "2\n7\n");
    cli.workspace(source, fmt::format(R"("buffers": {{"a": {{"type": "int", "init": {{"file": "a.csv"}}}}}},
        "steps": [{}], "checks": [{{"buffer": "a", "expect": {{"values": [42, 7]}}}}])",
                                      steps.join(',').toStdString()));
}

} // namespace

class TestRemote : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("PATH", m_server.searchPath()); }
    void cleanup() { QTRY_COMPARE_WITH_TIMEOUT(m_server.workerCount(), 0, 20'000); }

    void everythingWorksOnAnotherHost()
    {
        Cli cli;
        cli.environment.insert("OCL_ICD_VENDORS", cli.path("tmp").c_str()); // this machine has no driver
        launch(cli, "ready add");
        const CliResult run = cli.json("run w.kiln --host server --save a=out.csv --stats a");
        QCOMPARE(run.summary(), "ok");
        QCOMPARE(run["device"]["id"].toString(), "server/pocl:0");
        QCOMPARE(run["output"].toString(), "ready\n");
        QCOMPARE(run["stats"][0]["max"].toInt(), 42);
        COMPARE_TEXT(cli.read("out.csv"), "42\n7\n");

        launch(cli, "add");
        if (hasSimulator())
            QCOMPARE(cli.json("run w.kiln --host server --device oclgrind").summary(), "ok");
        QVERIFY(cli.json("bench w.kiln --host server")["kernels"][0]["median_ns"].toDouble() > 0);
        QCOMPARE(cli.json("devices --cpus --host server").out.count(QRegularExpression(R"("host": ?"server")")), 1);
        cli.write("step.h", "\n#define STEP nothing\nint broken(;\n");
        const CliResult broken = cli.json("build k.cl --host server");
        QCOMPARE(broken.exit, 3);
        QVERIFY(broken["diagnostics"][0]["file"].toString().endsWith("step.h"));
        QCOMPARE(broken["diagnostics"][0]["line"].toInt(), 3);
    }

    void faultsAreFoundThereToo()
    {
        const Cli cli;
        launch(cli, "add");
        VERIFY_CONTAINS(cli.json("compare w.kiln --host server --device cpu --device local/cpu").message(),
                        "server/pocl:0 and pocl:0 agree");
        launch(cli, "stray");
        QCOMPARE(cli.json("check w.kiln --host server")["findings"][0]["line"].toInt(), 5);
        launch(cli, "add");
        QCOMPARE(cli.json("debug w.kiln --host server --watch a[1]")["stops"][0]["watches"][0]["value"].toString(),
                 "7");
    }

    void aCrashThereIsNoLostLink()
    {
        const Cli cli;
        launch(cli, "add stray");
        VERIFY_CONTAINS(cli.json("run w.kiln --host server").summary(),
                        "4 crashed: steps[1]: The kernel stray crashed (segmentation fault");
    }

    void aLinkCutInMidRunIsExplainedAndEndsTheKernel()
    {
        const Cli cli;
        launch(cli, "ready spin");
        QProcess process;
        cli.start(process, "run w.kiln --host server");
        QVERIFY(process.waitForReadyRead(60'000));
        QVERIFY(m_server.workerCount() > 0);
        m_server.cutLinks();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 4);
        VERIFY_CONTAINS(QString(process.readAllStandardError()), "The connection to server was lost");
    }

    void aTimeLimitEndsTheKernel()
    {
        const Cli cli;
        launch(cli, "spin");
        VERIFY_CONTAINS(cli.json("run w.kiln --host server --timeout 4").summary(),
                        "4 timeout: steps[0]: The kernel spin was still running");
    }

    void explains_data()
    {
        Bytes frame = ipc::encode(1, Survey());
        frame[offsetof(ipc::FrameHeader, version)] = std::byte{0xff};
        m_server.write("frame", {reinterpret_cast<const char*>(frame.data()), frame.size()});
        const auto script = [&](const char* name, const std::string& text) {
            fs::permissions(m_server.write(name, "#!/bin/sh\n" + text), fs::perms::owner_all);
            return QString("--host server --worker ") + m_server.path(name).c_str();
        };
        columns({"flags", "message"});
        row("refused", {"--host stranger", "stranger refused the login"});
        row("unknown key", {"--host impostor", "ssh does not know the host key of impostor"});
        row("closed", {"--host closed", "closed cannot be reached"});
        row("no worker", {"--host server --worker /absent/kiln-worker", "server has no kiln-worker to run"});
        row("other version", {script("newer", "cat ~/frame; cat >/dev/null"), "from another version of Kiln"});
        row("chatter", {script("chatty", "echo Welcome to this machine, friend; exec kiln-worker"), "~/.bashrc"});
        row("an option", {"--host=-oProxyCommand=true", "is no host"});
        row("a command", {"--host server;true", "is no host"});
        row("a port", {"--host server:22", "write ssh://server:22"});
    }
    void explains()
    {
        const CliResult result = Cli().json("devices " + QString::fromStdString(cell("flags")));
        VERIFY_CONTAINS(result.message(), cell("message").c_str());
        QCOMPARE(result.exit, 2);
    }

    void onlyWhatIsUsedTravels()
    {
        const Cli cli;
        const fs::path tap =
            m_server.write("tap", fmt::format("#!/bin/sh\ntee -a {} | kiln-worker\n", cli.path("sent").string()));
        fs::permissions(tap, fs::perms::owner_all);
        cli.write("secret.h", "// SECRET\n");
        cli.write("unused.cl", "#include \"secret.h\"\nkernel void other() {}");
        cli.write("k.cl", "// #include \"secret.h\"\n#ifdef NEVER\n#include \"secret.h\"\n#endif\nkernel void k() {}");
        cli.write("w.kiln",
                  R"({"format": 1, "programs": {"main": {"sources": "k.cl"}, "spare": {"sources": "unused.cl"}},
            "steps": [{"launch": "k", "global": [1], "args": []}]})");
        QCOMPARE(cli.json(QString("run w.kiln --host server --worker ") + tap.c_str()).summary(), "ok");
        const std::string sent = cli.read("sent");
        QVERIFY(sent.find("void k()") != std::string::npos);
        QVERIFY(sent.find("SECRET") == std::string::npos && sent.find("void other") == std::string::npos);
    }

    void sshNeverBecomesTheMasterOfOtherSessions()
    {
        const std::string config = m_server.read("ssh_config");
        const fs::path socket = m_server.path("control");
        m_server.write("ssh_config",
                       config + fmt::format("ControlMaster auto\nControlPersist 3\nControlPath {}\n", socket.string()));
        const QString summary = Cli().json("devices --cpus --host server").summary();
        m_server.write("ssh_config", config);
        QCOMPARE(summary, "ok");
        QVERIFY(!fs::exists(socket));
    }

    void aWorkersPathIsOnlyText()
    {
        const fs::path odd = m_server.path("it's $(false) `false`; \\ ! *");
        fs::create_symlink(m_server.path("remote/kiln-worker"), odd);
        QCOMPARE(Cli().json(QString(R"(devices --cpus --host server --worker "%1")").arg(odd.c_str())).summary(), "ok");
    }

private:
    SshServer m_server;
};

QTEST_GUILESS_MAIN(TestRemote)
#include "test_remote.moc"
