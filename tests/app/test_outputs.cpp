#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

/// A workspace whose check fails, among files that nothing may destroy.
struct Project : Cli
{
    Project()
    {
        workspace(
            "#define TABLE(name) #name\n#include \"k.h\"\nconstant int table[] = {\n#include TABLE(table.csv)\n};\n"
            "kernel void k(global int *out) { *out = table[0]; }",
            R"("params": {"N": 1}, "buffers": {"out": {"type": "int", "init": {"file": "in.csv"}}},
            "steps": [{"launch": "k", "global": [1], "args": ["out"]}],
            "checks": [{"buffer": "out", "expect": {"file": "want.csv"}}])");
        for (const auto& [name, text] : own)
            write(name, text);
        fs::create_symlink("want.csv", path("soft.csv"));
        fs::create_hard_link(path("want.csv"), path("hard.csv"));
        fs::create_symlink("mine.cl", path("disguised.csv"));
        fs::create_symlink("new.csv", path("dangling.csv"));
        fs::create_directory_symlink(".", path("here"));
    }

    /// Runs a shell's command line, in which $0 is kiln-cli.
    CliResult shell(const QString& line)
    {
        write("script", line.toStdString());
        Cli copy;
        copy.program = "/bin/sh";
        copy.environment = environment;
        return copy.text(QString(R"(-c "cd %1 && . ./script" %2)").arg(path().c_str(), program));
    }

    const std::map<std::string, std::string> own{{"k.h", "// a header\n"},
                                                 {"table.csv", "5\n"},
                                                 {"in.csv", "0\n"},
                                                 {"want.csv", "6\n"},
                                                 {"mine.cl", "// by hand\n"},
                                                 {"README.md", "# Mine\n\nSome prose.\n"},
                                                 {"notes.txt", "Platform 9\n"},
                                                 {"other.json", R"({"format": 1})"},
                                                 {"people.csv", "name,phone\nBob,555\n"},
                                                 {"remarks.csv", "1\n2\n# measured\n"},
                                                 {"notes.npy", "Some prose.\n"},
                                                 {"notes.png", "Some prose.\n"},
                                                 {"old.cl", "// Translated from CUDA by Kiln.\n// improved\n"},
                                                 {"notes.csv", "who,what\n"},
                                                 {"k.cu", "__global__ void k(int *out) { *out = 1; }\n"}};
};

std::ptrdiff_t entriesIn(const fs::path& folder)
{
    return std::distance(fs::directory_iterator(folder), {});
}

} // namespace

class TestOutputs : public QObject
{
    Q_OBJECT

private slots:
    void nothingIsReplacedUnasked_data()
    {
        columns({"command", "message"});
        const auto add = [](const char* command, const char* message) { row(command, {command, message}); };
        for (const char* input :
             {"want.csv", "in.csv", "./want.csv", "soft.csv", "hard.csv", "here/want.csv", "table.csv"})
            add(qPrintable(QString("run w.kiln --save out=") + input), "cannot replace it");
        add("run w.kiln --trace want.csv", "cannot replace it");
        add("bench k.cl --baseline w.kiln --trace in.csv", "cannot replace it");
        add("bench w.kiln --baseline other.json --trace other.json", "cannot replace it");
        add("build w.kiln --save-binary want.csv", "cannot replace it");
        add("build w.kiln --save-binary k.h", "cannot replace it");
        add("tune w.kiln --export want.csv", "cannot replace it");
        add("sweep w.kiln --over N=1,2 --export hard.csv", "cannot replace it");
        add("devices --with other.json --export other.json", "cannot replace it");
        add("run w.kiln --save out=disguised.csv", "exists already");
        for (const char* mine : {"people.csv", "remarks.csv", "notes.csv", "notes.npy", "notes.png"})
            add(qPrintable(QString("run w.kiln --save out=") + mine), "exists already");
        add("build k.cu --save-translation old.cl", "exists already");
        add("run w.kiln --trace other.json", "exists already");
        add("run w.kiln --trace notes.csv", "exists already");
        add("build w.kiln --save-binary mine.cl", "exists already");
        add("build k.cu --save-translation mine.cl", "exists already");
        add("devices --export README.md", "exists already");
        add("devices --export notes.txt", "exists already");
        add("tune w.kiln -o other.json", "exists already");
        add("new k.cl -o other.json", "exists already");
        add("run w.kiln --save out=new.csv --trace here/new.csv", "another output");
        add("run w.kiln --save out=new.csv --save out=dangling.csv", "another output");
        add("build k.cu --save-translation new.cl --save-binary new.cl", "another output");
        add("tune w.kiln --export new.json -o new.json", "another output");
    }

    void nothingIsReplacedUnasked()
    {
        const Project cli;
        const CliResult result = cli.json(cell("command").c_str());
        VERIFY_CONTAINS(result.message(), cell("message").c_str());
        VERIFY_CONTAINS(result.message(), "--force");
        QCOMPARE(result.exit, 2);
        for (const auto& [name, text] : cli.own)
            COMPARE_TEXT(cli.read(name), text);
        QVERIFY(!fs::exists(cli.path("new.csv")));
    }

    void forceReplaces()
    {
        const Project cli;
        QCOMPARE(cli.json("run w.kiln --save out=want.csv --force").exit, 1);
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        for (const char* command : {"devices --export README.md", "build k.cu --save-translation mine.cl",
                                    "sweep w.kiln --over N=1 --export notes.csv"})
            QCOMPARE(cli.json(QString(command) + " --force").summary(), "ok");
    }

    void resultsAreSavedAgainUntilTheyAreEdited()
    {
        const Project cli;
        for (const char* command :
             {"run k.cl --save out=o.npy --trace t.json", "run k.cl --save out=o.csv --save out=o.bin --trace t.csv",
              "tune k.cl --budget 2 --export v.csv", "devices --export d.txt", "devices --export d.md",
              "build k.cl --raw --save-binary k.out", "build k.cu --save-translation t.cl", "new k.cl -o n.kiln"}) {
            QCOMPARE(cli.json(command).summary(), "ok");
            QCOMPARE(cli.json(command).summary(), "ok");
        }
        cli.write("t.cl", cli.read("t.cl") + "// improved\n");
        VERIFY_CONTAINS(cli.json("build k.cu --save-translation t.cl").message(), "exists already");
        for (const std::string name : {"t.csv", "t.json", "v.csv"}) {
            cli.write(name, cli.read(name) + "# my notes\n");
            VERIFY_CONTAINS(cli.json(QString("run k.cl --trace ") + name.c_str()).message(), "exists already");
        }
        cli.write("d.md", cli.read("d.md") + "My remarks.\n");
        VERIFY_CONTAINS(cli.json("devices --export d.md").message(), "exists already");
    }

    void outputsAreCheckedBeforeTheBuild()
    {
        const Cli cli;
        cli.write("k.cl", "no kernel");
        fs::create_directory(cli.path("folder.csv"));
        for (const char* command :
             {"run k.cl --save out=none/o.csv", "bench k.cl --trace folder.csv", "build k.cl --save-binary none/k.kbin",
              "tune k.cl --export folder.csv", "new k.cl -o none/w.kiln", "export k.cl --to cpp -o k.cl/out"})
            VERIFY_CONTAINS(cli.json(command).summary(), "Cannot write");
    }

    void aSaveKeepsLinksOwnerAndMode()
    {
        const Project cli;
        const uid_t owner = ::geteuid() == 0 ? 1234 : ::geteuid();
        for (const char* name : {"one.csv", "two.csv"}) {
            QCOMPARE(::chown(cli.write(name, "1\n2\n3\n").c_str(), owner, -1), 0);
            fs::permissions(cli.path(name), fs::perms(0640));
        }
        fs::create_hard_link(cli.path("two.csv"), cli.path("twin.csv"));
        cli.json("run w.kiln --save out=one.csv --save out=two.csv --save out=dangling.csv");
        for (const char* name : {"one.csv", "twin.csv"}) {
            struct stat file = {};
            ::stat(cli.path(name).c_str(), &file);
            QVERIFY(file.st_uid == owner && (file.st_mode & ALLPERMS) == 0640);
            COMPARE_TEXT(cli.read(name), "5\n");
        }
        COMPARE_TEXT(cli.read("new.csv"), "5\n");

        fs::create_hard_link(cli.write("out/main.py", "old"), cli.path("twin.py"));
        QCOMPARE(cli.json("export w.kiln --to python -o out --force").summary(), "ok");
        COMPARE_TEXT(cli.read("twin.py"), cli.read("out/main.py"));
    }

    void aFifoIsWrittenTo()
    {
        Project cli;
        QCOMPARE(::mkfifo(cli.path("pipe.csv").c_str(), 0600), 0);
        cli.shell(R"(timeout 100 cat pipe.csv >got & "$0" run w.kiln --save out=pipe.csv; wait)");
        COMPARE_TEXT(cli.read("got"), "5\n");
        QVERIFY(fs::is_fifo(cli.path("pipe.csv")));
    }

    void theWaitForAFifosReaderCanBeStopped()
    {
        const Project cli;
        QCOMPARE(::mkfifo(cli.path("pipe.csv").c_str(), 0600), 0);
        QProcess process;
        cli.start(process, "tune k.cl --budget 2 --export first.csv --export pipe.csv");
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(cli.path("first.csv")), 60'000);
        QTest::qWait(500); // Nothing shows when the wait has begun.
        ::kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), 130);
    }

    void aFailedWriteIsReported()
    {
        Project cli;
        for (const char* arguments : {"devices", "devices --json", "--help", "run k.cl"}) {
            const CliResult result = cli.shell(QString(R"("$0" %1 >/dev/full)").arg(arguments));
            VERIFY_CONTAINS(result.errors, "Cannot write to standard output: No space left on device.");
            QCOMPARE(result.exit, 2);
        }
        QCOMPARE(cli.shell(R"("$0" devices >&-)").exit, 2);
        VERIFY_CONTAINS(cli.shell(R"("$0" run k.cl --trace t.json >t.json)").errors, "another output");

        fs::create_symlink("/dev/full", cli.path("full.csv"));
        VERIFY_CONTAINS(cli.json("run k.cl --save out=full.csv").message(), "The disk is full");

        QCOMPARE(cli.json("devices --export d.json").summary(), "ok");
        const std::string before = cli.read("d.json");
        const auto entries = entriesIn(cli.path());
        VERIFY_CONTAINS(cli.shell(R"(ulimit -f 8; "$0" devices --export d.json)").errors, "File too large");
        QVERIFY(cli.read("d.json") == before && entriesIn(cli.path()) == entries);
    }

    void anInterruptedExportLeavesNothing()
    {
        const Cli cli;
        // The export tests this formula for each element, which takes long.
        cli.workspace("kernel void k(global char *out) {}", R"("buffers": {"out": {"type": "char", "shape": [200000000],
            "init": {"expr": "(i * i + i % 3 + i % 7 + i * 5 % 9) % 100"}}},
            "steps": [{"launch": "k", "global": [1], "args": ["out"]}])");
        for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
            QProcess process;
            cli.start(process, "export w.kiln --to cpp -o out");
            const auto hasBegun = [&] {
                std::error_code missing;
                return std::ranges::any_of(fs::directory_iterator(cli.path("out"), missing),
                                           [](const fs::path& waiting) { return fs::exists(waiting / "host.hpp"); });
            };
            QTRY_VERIFY_WITH_TIMEOUT(hasBegun(), 60'000);
            ::kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished(60'000));
            QCOMPARE(fs::exists(cli.path("out")), signal == SIGKILL);
            QVERIFY(signal != SIGINT || process.exitCode() == 130);
        }
        QCOMPARE(cli.json("export w.kiln --to bundle -o out").summary(), "ok");
        QCOMPARE(entriesIn(cli.path("out")), 2);
    }
};

QTEST_GUILESS_MAIN(TestOutputs)
#include "test_outputs.moc"
