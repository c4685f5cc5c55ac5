#include "tests/support/simulator.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTabBar>
#include <QTreeWidget>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* oneProgram = R"({"format": 1, "params": {"F": 3}, "programs": {"main": {"sources": ["k.cl"]}},
    "buffers": {"out": {"type": "int", "shape": [1]}},
    "steps": [{"launch": "k", "program": "main", "global": [1], "args": ["out"]}]})";

constexpr const char* tiled = "kernel void k(global int *out) {\nlocal int t[64];\nt[out[1]] = "
                              "7;\nbarrier(CLK_LOCAL_MEM_FENCE);\n*out = t[out[2]];\n}\n";

class Programs : public Workbench
{
public:
    void openDialog()
    {
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        QVERIFY(await([] { return QApplication::activeModalWidget(); }, 5000));
    }

    /// Types over a field of the dialog.
    void enter(const QString& name, const QString& text)
    {
        QWidget* field = name == "Name" || name == "Options" ? static_cast<QWidget*>(find<QLineEdit>(name))
                                                             : find<QPlainTextEdit>(name);
        QVERIFY2(field->isVisible(), qPrintable(name));
        QTest::keySequence(field, QKeySequence::SelectAll);
        for (const QChar character : text)
            character == '\n' ? QTest::keyClick(field, Qt::Key_Return) : QTest::keyClicks(field, character);
    }

    void clickItem(const QString& name, int row)
    {
        QCoreApplication::processEvents();
        auto* list = find<QListWidget>(name);
        const QRect item = list->visualItemRect(list->item(row));
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          {item.left() + 8, item.center().y()}); // on its check box
    }

    /// Whether the dialog closed.
    bool confirm()
    {
        clickButton("OK");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (QApplication::activeModalWidget())
            return false;
        activate();
        return true;
    }

    QString build()
    {
        await([this] { return !session->runs.isBusy(); });
        press(Qt::CTRL | Qt::Key_B);
        return awaitOutcome();
    }

    /// The compiler's listing, once it has `part`.
    std::string listing(std::string_view part)
    {
        const auto* view = find<TextView>("Compiler output");
        await([&] { return view->isVisible() && view->bytes().find(part) != std::string::npos; }, 20'000);
        return view->bytes() + labels().toStdString();
    }

    const Workspace& workspace() const { return session->document.workspace(); }
    bool isOnNvidia() const { return session->devices.current()->device.id.starts_with("nvidia"); }
};

} // namespace

class TestPrograms : public QObject
{
    Q_OBJECT

private slots:
    void theCompilerPanelShowsCodeAndChanges()
    {
        Programs kiln;
        kiln.open(kiln.write("k.cl", tiled));
        kiln.press(Qt::ALT | Qt::Key_7);
        VERIFY_CONTAINS(kiln.labels(), "to see what the compiler makes");
        QCOMPARE(kiln.build(), "ok");
        const char* start = kiln.isOnNvidia() ? ".entry k(" : "void @k(";
        VERIFY_CONTAINS(kiln.listing(start), start);
        const auto* view = kiln.find<TextView>("Compiler output");
        VERIFY_CONTAINS(view->text(view->firstVisibleLine()), start);
        QCOMPARE(kiln.labels().contains("Registers"), kiln.isOnNvidia());
        QCOMPARE(kiln.find<QLabel>("Local: change")->text(), "");
        if (!kiln.isOnNvidia()) {
            auto* tabs = kiln.find<QTabBar>("Listings");
            QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
            VERIFY_CONTAINS(view->text(view->firstVisibleLine()), "k_workgroup>:");
        }

        kiln.replaceInEditor("64", "128");
        VERIFY_CONTAINS(kiln.labels(), "Edited since this build");
        for (int turn = 0; turn < 2; ++turn) { // a build that changes nothing keeps the comparison
            QCOMPARE(kiln.build(), "ok");
            VERIFY_CONTAINS(kiln.find<QLabel>("Local: change")->text(), "▲ 256 B");
        }
        kiln.replaceInEditor("128", "oops");
        VERIFY_CONTAINS(kiln.build(), "oops");
        VERIFY_CONTAINS(kiln.labels(), "from the last build that succeeded");
    }

    void aHiddenCompilerPanelAsksForNothing()
    {
        Programs kiln;
        kiln.open(kiln.write("k.cl", tiled));
        const QSignalSpy started(&kiln.session->runs, &RunController::started);
        QCOMPARE(kiln.build(), "ok");
        QTest::qWait(100);
        QCOMPARE(started.size(), 1);
        kiln.press(Qt::ALT | Qt::Key_7);
        VERIFY_CONTAINS(kiln.listing("k("), "k(");
        QCOMPARE(started.size(), 2);
    }

    void allDevicesLeadToTheSource()
    {
        Programs kiln;
        kiln.write("h.h", "#if __OPENCL_VERSION__ < 200\n\n#error too old\n#endif\n");
        kiln.open(kiln.write("k.cl", std::string("#include \"h.h\"\n") + tiled));
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        const auto* tree = kiln.find<QTreeWidget>("Builds for all devices");
        QVERIFY(kiln.await([&] { return tree->isVisible(); }));
        QCOMPARE(tree->topLevelItemCount(), std::ssize(targetsOf(kiln.session->devices.drivers())));
        QVERIFY(!tree->findItems("1 kernel built, no warnings", Qt::MatchExactly, 1).isEmpty());
        SKIP_WITHOUT_SIMULATOR(); // the one device that fails
        kiln.clickRow("Builds for all devices", "h.h:3:2");
        COMPARE_TEXT(kiln.editor()->bytes(), kiln.read("h.h"));
        QCOMPARE(kiln.editor()->send(TextView::SCI_LINEFROMPOSITION, kiln.editor()->send(TextView::SCI_GETCURRENTPOS)),
                 2);
    }

    void everyKeyIsEditedAsOneChange()
    {
        Programs kiln;
        kiln.write("k.cl", "item times(item x);\nkernel void k(global int *out) { *out = times(MIX(1, ONE)) + ${F}; }");
        kiln.write("first.cl", "#include <one.h>");
        kiln.write("my headers/one.h", "#define ONE 1");
        kiln.write("lib.cl", "int times(int x) { return F * x; }");
        kiln.open(kiln.write("w.kiln", oneProgram));
        const Workspace before = kiln.workspace();
        kiln.openDialog();
        kiln.clickButton("Add");
        kiln.enter("Files", "lib.cl");
        kiln.enter("Defines", "F=${F}");
        kiln.clickItem("Programs", 0);
        kiln.enter("Name", "front");
        kiln.enter("Files", "first.cl\nk.cl");
        kiln.enter("Defines", "MIX(a,b)=((a) * 10 + (b))");
        kiln.enter("Typedefs", "item=int");
        kiln.enter("Include", "my headers");
        kiln.enter("Options", "-cl-mad-enable");
        QTest::keyClick(kiln.find<QWidget>("Template"), Qt::Key_Space);
        kiln.clickItem("Link with", 0);
        kiln.clickItem("Programs", 1);
        kiln.enter("Name", "lib");
        QVERIFY(kiln.confirm());
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "36");
        COMPARE_TEXT(kiln.workspace().programs[0].options, "-cl-mad-enable");

        const Workspace edited = kiln.workspace();
        kiln.openDialog();
        kiln.clickItem("Programs", 1);
        kiln.clickButton("Remove");
        QVERIFY(kiln.confirm());
        QVERIFY(kiln.workspace().programs.size() == 1 && kiln.workspace().programs[0].link.empty());
        for (const Workspace* earlier : {&edited, &before}) {
            kiln.find<QWidget>("Buffer contents")->setFocus();
            kiln.press(QKeySequence::Undo);
            QVERIFY(kiln.workspace() == *earlier);
        }
    }

    void faultsAreShownBesideTheirField()
    {
        Programs kiln;
        kiln.write("k.cl", tiled);
        kiln.open(kiln.write("w.kiln", oneProgram));
        const auto problem = [&](const QString& field) {
            return kiln.confirm() ? "it closed"
                                  : kiln.find<QWidget>(field)->parentWidget()->findChild<QLabel*>()->text();
        };
        kiln.openDialog();
        kiln.clickButton("Add");
        VERIFY_CONTAINS(problem("Files"), "Name a file");
        kiln.enter("Files", "none.cl");
        VERIFY_CONTAINS(problem("Files"), "Cannot read");
        kiln.enter("Files", "k.cl");
        kiln.enter("Defines", "A=${G}");
        VERIFY_CONTAINS(problem("Defines"), "G");
        kiln.enter("Defines", "A");
        kiln.clickItem("Link with", 0);
        kiln.clickItem("Programs", 0);
        kiln.clickItem("Link with", 0);
        VERIFY_CONTAINS(problem("Link with"), "main → program2 → main");
        kiln.enter("Name", "main");
        VERIFY_CONTAINS(problem("Name"), "Another program has this name");
        kiln.clickButton("Cancel");
        QVERIFY(!kiln.session->document.isModified());
    }

    void aBareFileKeepsItsOneProgram()
    {
        Programs kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global int *out) { *out = V; }"));
        kiln.openDialog();
        QVERIFY(!kiln.find<QWidget>("Programs")->isVisible() && !kiln.find<QWidget>("Made from")->isVisible());
        kiln.enter("Defines", "V=8");
        QVERIFY(kiln.confirm());
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "8");
    }

    void aBinaryIsSavedAndLoaded()
    {
        Programs kiln;
        kiln.write("k.cl", "kernel void k(global int *out) { *out = 5; }");
        kiln.open(kiln.write("w.kiln", oneProgram));
        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_B);
        auto* dialog = kiln.window->findChild<QFileDialog*>();
        QVERIFY(dialog);
        QTest::keyClick(dialog->findChild<QLineEdit*>("fileNameEdit"), Qt::Key_Return);
        QVERIFY(kiln.await([&] { return !kiln.session->runs.isBusy(); }));
        QVERIFY(kiln.read("main.kbin").starts_with("kiln-binary 1\n"));

        kiln.activate();
        kiln.openDialog();
        QTest::keyClick(kiln.find<QComboBox>("Made from"), Qt::Key_End);
        kiln.enter("Files", "main.kbin");
        QVERIFY(kiln.confirm());
        COMPARE_TEXT(kiln.workspace().programs[0].binary, "main.kbin");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "5");
    }
};

QTEST_MAIN(TestPrograms)
#include "test_programs.moc"
