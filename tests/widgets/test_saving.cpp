#include "core/model/text.h"
#include "core/session/recovery.h"
#include "core/tools/history/history_store.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"

#include <QApplication>
#include <QDir>
#include <QProcess>
#include <QScopeGuard>
#include <QStringConverter>

#include <sys/resource.h>

#include <csignal>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* source = "#include \"h.h\"\nkernel void k(global int *out, int n) { out[0] = n + EXTRA; }\n";
constexpr const char* workspace = R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
    "buffers": {"out": {"type": "int", "shape": [1]}},
    "steps": [{"launch": "k", "global": [1], "args": {"out": "out", "n": 5}}]})";

fs::path writeProject(const Scratch& folder)
{
    folder.write("h.h", "#define EXTRA 100\n");
    folder.write("k.cl", source);
    return folder.write("w.kiln", workspace);
}

/// As most editors save: a new file takes the old one's name.
void replaceFile(const Scratch& folder, const char* name, std::string_view text)
{
    fs::rename(folder.write("new.tmp", text), folder.path(name));
}

/// Runs in a process of its own: edits the source and the launch, and is killed once the recovery copy has both.
[[noreturn]] void editAndDie(const fs::path& home)
{
    Workbench kiln(home);
    fs::remove_all(kiln.path());
    kiln.open(home / "w.kiln");
    kiln.replaceInEditor("n + EXTRA", "n * 2");
    kiln.fill("n", "21");
    kiln.await([&] {
        return std::ranges::any_of(fs::directory_iterator(home / "data/kiln/recovery"), [](const auto& entry) {
            return entry.path().extension() == ".unsaved"
                && readRecoveryFile(entry.path()).workspace.text.find("21") != std::string::npos;
        });
    });
    std::raise(SIGKILL);
    std::abort();
}

void killAnEditingKiln(const Scratch& home)
{
    QProcess process;
    process.start(QCoreApplication::applicationFilePath(), {"--edit-and-die", home.path().c_str()});
    QVERIFY(process.waitForFinished(100'000));
    QCOMPARE(process.exitCode(), SIGKILL);
}

} // namespace

/// Nothing typed is lost, and nothing on disk is harmed.
class TestSaving : public QObject
{
    Q_OBJECT

private slots:
    void savingChangesOnlyTheEditedBytes_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto utf16 = [](const QString& text) {
            return QByteArray(QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(text));
        };
        QTest::newRow("Latin-1") << QByteArray("1;\n// caf\xe9\n") << QByteArray("2;\n3;\n// caf\xe9\n");
        QTest::newRow("CRLF and a mark") << QByteArray("\xef\xbb\xbf"
                                                       "1;\r\n//\r\n")
                                         << QByteArray("\xef\xbb\xbf"
                                                       "2;\r\n3;\r\n//\r\n");
        QTest::newRow("mixed, no last end") << QByteArray("1;\n//\r\n// \t") << QByteArray("2;\n3;\n//\r\n// \t");
        QTest::newRow("UTF-16") << utf16("1;\r\n// é😀\r\n") << utf16("2;\r\n3;\r\n// é😀\r\n");
    }

    void savingChangesOnlyTheEditedBytes()
    {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        Workbench kiln;
        const fs::path real = kiln.write("real.cl", before.toStdString());
        fs::permissions(real, fs::perms::owner_all);
        fs::create_symlink(real, kiln.path("k.cl"));
        kiln.open(kiln.path("k.cl"));
        kiln.replaceInEditor("1", "2;\n3");
        kiln.press(QKeySequence::Save);
        QCOMPARE(QByteArray::fromStdString(kiln.read("real.cl")), after);
        QVERIFY(fs::is_symlink(kiln.path("k.cl")) && fs::status(real).permissions() == fs::perms::owner_all);
    }

    void aFailedSaveKeepsTheFileAndTheText()
    {
        Workbench kiln;
        kiln.open(writeProject(kiln));
        kiln.type("// mine\n");
        {
            // As a full disk would, this lets the first bytes through.
            std::signal(SIGXFSZ, SIG_IGN);
            rlimit usual{};
            ::getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit tight{10, usual.rlim_max};
            const auto restore = qScopeGuard([&] { ::setrlimit(RLIMIT_FSIZE, &usual); });
            ::setrlimit(RLIMIT_FSIZE, &tight);
            kiln.press(QKeySequence::Save);
        }
        VERIFY_CONTAINS(kiln.labels(), "Cannot write");
        COMPARE_TEXT(kiln.read("k.cl"), source);
        QVERIFY(kiln.window->isWindowModified());

        kiln.press(QKeySequence::Save);
        COMPARE_TEXT(kiln.read("k.cl"), std::string("// mine\n") + source);
        QVERIFY(!kiln.labels().contains("Cannot write"));
    }

    void aChangeThatKeepsSizeAndTimeIsFollowed()
    {
        Workbench kiln;
        kiln.open(writeProject(kiln));
        const auto change = [&](const char* name, std::string_view from, std::string_view to) {
            const auto time = std::filesystem::last_write_time(kiln.path(name));
            std::filesystem::last_write_time(kiln.write(name, replaced(kiln.read(name), from, to)), time);
        };
        change("k.cl", "n +", "n -");
        QVERIFY(kiln.await([&] { return kiln.editor()->bytes().find("n - EXTRA") != std::string::npos; }));
        QCOMPARE(kiln.run(), "ok");
        change("h.h", "100", "200");
        QVERIFY(kiln.await([&] { return kiln.session->runs.isLastRunOutdated(); }));
        change("w.kiln", "\"n\": 5", "\"n\": 7");
        QCOMPARE(kiln.run(), "ok"); // with no pause for the system to report it
        QVERIFY(kiln.await([&] { return kiln.cell(0, 0) == "-193"; }));
    }

    void changesOnDiskAreFollowed()
    {
        Workbench kiln;
        kiln.open(writeProject(kiln));
        kiln.clickButton("Live");
        QVERIFY(kiln.await([&] { return kiln.cell(0, 0) == "105"; }));
        for (const char* extra : {"200", "300"}) { // the second is to a file that replaced the one first watched
            replaceFile(kiln, "h.h", fmt::format("#define EXTRA {}\n", extra));
            QVERIFY(kiln.await([&] { return kiln.cell(0, 0).toInt() == std::stoi(extra) + 5; }));
        }
        kiln.write("k.cl", replaced(source, "n +", "n -"));
        QVERIFY(kiln.await([&] { return kiln.cell(0, 0) == "-295"; }));
        VERIFY_CONTAINS(kiln.editor()->bytes(), "n - EXTRA");

        kiln.write("w.kiln", "{");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("not valid JSON"); }));
        kiln.write("w.kiln", replaced(workspace, "\"n\": 5", "\"n\": 7"));
        QVERIFY(kiln.await([&] { return kiln.cell(0, 0) == "-293"; }));
        QVERIFY(!kiln.window->isWindowModified() && !kiln.labels().contains("not valid JSON"));
    }

    void aConflictIsTheUsersToResolve()
    {
        Workbench kiln;
        kiln.open(writeProject(kiln));
        kiln.type("// mine\n");
        replaceFile(kiln, "k.cl", "// theirs\n");
        kiln.press(QKeySequence::Save); // before the change has been noticed
        COMPARE_TEXT(kiln.read("k.cl"), "// theirs\n");
        kiln.clickButton("Load from Disk");
        COMPARE_TEXT(kiln.editor()->bytes(), "// theirs\n");
        kiln.editor()->setFocus();
        kiln.press(QKeySequence::Undo);
        VERIFY_CONTAINS(kiln.editor()->bytes(), "// mine");

        kiln.fill("n", "6");
        kiln.write("w.kiln", replaced(workspace, "\"n\": 5", "\"n\": 7"));
        QVERIFY(kiln.await([&] { return kiln.labels().contains("w.kiln has changed on disk"); }));
        kiln.clickButton("Keep My Edits");
        kiln.press(QKeySequence::Save);
        VERIFY_CONTAINS(kiln.read("w.kiln"), "\"n\": 6");
        VERIFY_CONTAINS(kiln.read("k.cl"), "// mine");
    }

    void twoWindowsOnOneWorkspaceLoseNothing()
    {
        Workbench first;
        Workbench second(first.path());
        const fs::path file = writeProject(first);
        const auto work = [&](Workbench& kiln, const QString& mark, const QString& n) {
            kiln.activate();
            kiln.open(file);
            kiln.type(mark);
            kiln.fill("n", n);
            QCOMPARE(kiln.run(), "ok");
        };
        work(first, "/* first */", "1");
        work(second, "/* second */", "2");
        // Each keeps a recovery copy of its own, and takes the other's for no crash.
        QVERIFY(
            first.await([&] { return QDir(first.path("data/kiln/recovery")).entryList({"*.unsaved"}).size() == 2; }));
        QVERIFY(!Workbench(first.path()).labels().contains("unsaved edits"));

        // The second saves before it can have heard of the first one's change.
        second.activate();
        first.session->document.save();
        second.press(QKeySequence::Save);
        VERIFY_CONTAINS(first.read("k.cl"), "/* first */");
        VERIFY_CONTAINS(first.read("w.kiln"), "\"n\": 1");
        VERIFY_CONTAINS(second.editor()->bytes(), "/* second */");

        for (const char* name : {"k.cl has changed", "w.kiln has changed"}) {
            QVERIFY(second.await([&] { return second.labels().contains(name); }));
            second.clickButton("Keep My Edits");
        }
        second.press(QKeySequence::Save);
        QVERIFY(first.await([&] {
            return first.editor()->bytes().starts_with("/* second */") && first.find<QLineEdit>("n")->text() == "2";
        }));
        // What the first had saved is still within reach of its Undo, and both runs are in the one history.
        first.activate();
        first.editor()->setFocus();
        first.press(QKeySequence::Undo);
        first.press(QKeySequence::Undo);
        VERIFY_CONTAINS(first.editor()->bytes(), "/* first */");
        QCOMPARE(first.find<QLineEdit>("n")->text(), "1");
        QCOMPARE(HistoryStore(HistoryStore::folderFor(file), file).list().size(), 2U);
    }

    void aDeletedSourceStaysOpenAndUnsaved()
    {
        Workbench kiln;
        kiln.open(writeProject(kiln));
        fs::remove(kiln.path("k.cl"));
        QVERIFY(kiln.await([&] { return kiln.window->isWindowModified(); }));
        kiln.press(QKeySequence::Save);
        COMPARE_TEXT(kiln.read("k.cl"), source);
    }

    void editsAreRecoveredAfterAKill()
    {
        const Scratch home;
        writeProject(home);
        killAnEditingKiln(home);
        {
            Workbench kiln(home.path());
            VERIFY_CONTAINS(kiln.labels(), "unsaved edits to k.cl, w.kiln");
            kiln.clickButton("Recover");
            QCOMPARE(kiln.run(), "ok");
            QCOMPARE(kiln.cell(0, 0), "42");
            COMPARE_TEXT(home.read("k.cl"), source); // recovering saves nothing

            QVERIFY(kiln.await([&] { return Recovery(kiln.session->document).abandoned().empty(); }));
            kiln.press(QKeySequence::Save);
            VERIFY_CONTAINS(home.read("k.cl"), "n * 2");
        }
        QVERIFY(fs::is_empty(home.path("data/kiln/recovery")));
    }

    void recoveredEditsDoNotOverwriteNewerFiles()
    {
        const Scratch home;
        writeProject(home);
        killAnEditingKiln(home);
        home.write("k.cl", "// newer\n");
        fs::remove(home.path("w.kiln"));
        Workbench kiln(home.path());
        kiln.clickButton("Recover");
        VERIFY_CONTAINS(kiln.editor()->bytes(), "n * 2");
        VERIFY_CONTAINS(kiln.labels(), "k.cl has changed on disk");
        VERIFY_CONTAINS(home.read("w.kiln"), "\"n\": 21");
        kiln.press(QKeySequence::Save);
        COMPARE_TEXT(home.read("k.cl"), "// newer\n");
    }
};

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    if (QApplication::arguments().value(1) == "--edit-and-die")
        editAndDie(argv[2]);
    TestSaving test;
    return QTest::qExec(&test, argc, argv);
}

#include "test_saving.moc"
