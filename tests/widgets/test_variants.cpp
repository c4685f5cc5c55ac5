#include "core/formats/workspace_file.h"
#include "core/model/params.h"
#include "core/model/variants.h"
#include "tests/support/verify.h"
#include "tests/widgets/form_bench.h"

#include <QClipboard>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>

using namespace kiln;
using namespace kiln::test;

namespace {

/// `pairs` misses the last column of an odd width.
constexpr const char* softmaxes = R"(
kernel void simple(global const float *x, global float *y, int rows, int cols) {
    int r = get_global_id(0);
    if (r >= rows) return;
    for (int c = 0; c < cols; c++) {
        float sum = 0;
        for (int j = 0; j < cols; j++) sum += exp(x[r * cols + j]);
        y[r * cols + c] = exp(x[r * cols + c]) / sum;
    }
}
kernel void hoisted(global const float *in, global float *out, int h, int w) {
    int r = get_global_id(0);
    if (r >= h) return;
    float sum = 0;
    for (int c = 0; c < w; c++) sum += exp(in[r * w + c]);
    for (int c = 0; c < w; c++) out[r * w + c] = exp(in[r * w + c]) / sum;
}
kernel void pairs(global const float *x, global float *y, int rows, int cols) {
    int r = get_global_id(0);
    if (r >= rows) return;
    float sum = 0;
    for (int c = 0; c < cols; c++) sum += exp(x[r * cols + c]);
    for (int c = 0; c < cols / 2 * 2; c++) y[r * cols + c] = exp(x[r * cols + c]) / sum;
}
)";

void clickCell(QTreeWidget* table, const QString& row, int column)
{
    QTreeWidgetItem* item =
        table->findItems(row, Qt::MatchExactly, table->accessibleName() == "Ranking" ? 1 : 0).value(0);
    QVERIFY2(item, qPrintable(row));
    table->scrollToItem(item);
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->visualRect(table->indexFromItem(item, column)).center());
}

void answerPythonQuestion(FormBench& kiln, bool allows)
{
    QVERIFY(kiln.await([] { return qobject_cast<QMessageBox*>(QApplication::activeModalWidget()) != nullptr; }));
    allows ? kiln.clickButton("Run Python") : QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape);
    QVERIFY(kiln.await([&] { return !kiln.window->findChild<QMessageBox*>(); }));
    kiln.activate();
}

} // namespace

class TestVariants : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("KILN_PYTHON", "/usr/bin/python3"); }

    void aBareFileBecomesVariantsWithAReferenceAndSizes()
    {
        FormBench kiln;
        kiln.open(kiln.write("softmax.cl", softmaxes));
        kiln.clickButton("Add 2 Kernels as Variants");
        COMPARE_TEXT(joinFormulas(namesOf(kiln.workspace().variants)), "simple, hoisted, pairs");
        COMPARE_TEXT(kiln.buffers(), "x, y");

        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
        kiln.choose("Expected", "Python function");
        kiln.leaveDialog(Qt::Key_Return);
        QVERIFY(kiln.editor()->isPython());
        VERIFY_CONTAINS(kiln.editor()->bytes(), "def reference(x):");
        kiln.replaceInEditor("raise NotImplementedError(\"Return the buffer's contents as an array.\")",
                             "return np.exp(x) / np.exp(x).sum(1, keepdims=True)");
        kiln.press(Qt::Key_F5);
        answerPythonQuestion(kiln, true);
        VERIFY_CONTAINS(kiln.awaitOutcome(), "A check failed");
        kiln.clickButton("It Is Close: See the Errors…");
        QVERIFY(kiln.shows("Rounding in another order"));
        kiln.leaveDialog(Qt::Key_Return);
        QCOMPARE(kiln.run(), "ok");

        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_Z);
        kiln.enter("Sizes", "w = 2");
        kiln.clickButton("Add Awkward Sizes");
        QVERIFY(kiln.shows(R"(Line 1: There is no param "w")"));
        kiln.enter("Sizes", "W = 2");
        kiln.clickButton("Add Awkward Sizes");
        kiln.clickButton("OK");
        kiln.activate();
        kiln.press(Qt::CTRL | Qt::Key_F7);
        QVERIFY(kiln.shows("3 variants at 12 sizes: 6 of 36 tests failed."));

        clickCell(kiln.find<QTreeWidget>("Tests"), "W = 7", 3);
        VERIFY_CONTAINS(kiln.awaitOutcome(), "the first is [6]");
        COMPARE_TEXT(kiln.workspace().chosen, "pairs");
        QVERIFY(kiln.shows("256 of 1,792"));
        clickCell(kiln.find<QTreeWidget>("Tests"), "W = 197", 3);
        VERIFY_CONTAINS(kiln.awaitOutcome(), "the first is [196]");
        QVERIFY(kiln.shows("Runs are at the tested size, W = 197."));
        QVERIFY(findNamed(kiln.workspace().params, "W")->value != "197");

        kiln.session->document.edit("Odd Width", [](Workspace& workspace) { setParam(workspace, "W", "197"); });
        QVERIFY(!kiln.labels().contains("tested size"));
        kiln.press(Qt::CTRL | Qt::Key_F7);
        QVERIFY(kiln.await([&] { return !kiln.session->runs.isBusy(); }));
        kiln.press(Qt::Key_F6);
        QVERIFY(kiln.shows("hoisted is the fastest"));
        clickCell(kiln.find<QTreeWidget>("Ranking"), "hoisted", 1);
        COMPARE_TEXT(kiln.workspace().chosen, "hoisted");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        const QStringList rows = QApplication::clipboard()->text().split('\n');
        QVERIFY2(rows[0].startsWith("Rank\tVariant\t") && rows[1].startsWith("1\thoisted\t")
                     && rows[3].startsWith("–\tpairs\twrong"),
                 qPrintable(rows.join('\n')));
        kiln.press(Qt::CTRL | Qt::ALT | Qt::SHIFT | Qt::Key_C);
        QCOMPARE(QApplication::clipboard()->image().width(), kiln.find<QTreeWidget>("Ranking")->width());

        answerNextDialog("all.md");
        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_R);
        QVERIFY(kiln.await([&] { return std::filesystem::exists(kiln.path("all.md")); }));
        for (const char* part :
             {"| 1 | hoisted | passed |", "| W = 7 | passed | passed | **wrong** |", "### Changes since run 1"})
            VERIFY_CONTAINS(kiln.read("all.md"), part);
    }

    void pythonRunsOnlyOnceItsFolderIsAllowed()
    {
        FormBench kiln;
        kiln.write("r.py", "open('ran', 'w')\ndef f(): return [7]");
        const auto path = kiln.write(
            "w.kiln", R"({"format": 1, "buffers": {"a": {"type": "int", "shape": 1, "init": {"python": "r.py:f"}}}})");
        kiln.open(path);
        kiln.press(Qt::CTRL | Qt::Key_B);
        QCOMPARE(kiln.awaitOutcome(), "ok");
        kiln.press(Qt::Key_F5);
        answerPythonQuestion(kiln, false);
        QCOMPARE(kiln.awaitOutcome(), "Stopped.");
        QVERIFY(!std::filesystem::exists(kiln.path("ran")));
        kiln.press(Qt::Key_F5);
        answerPythonQuestion(kiln, true);
        QCOMPARE(kiln.awaitOutcome(), "ok");

        FormBench later(kiln.path());
        later.open(path);
        QCOMPARE(later.run(), "ok");
    }

    void editsReachEveryVariant()
    {
        FormBench kiln;
        kiln.openExample("softmax");
        kiln.choose("Variant", "grouped");
        for (const auto& [name, newName] : {std::pair{"W", "COLS"}, {"GROUP", "G"}, {"y", "out"}}) {
            kiln.clickRow("Workspace", name);
            kiln.press(Qt::Key_F2);
            kiln.type(newName);
            kiln.press(Qt::Key_Return);
            QCoreApplication::processEvents();
        }
        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_7);
        kiln.clickButton("Edit Variant");
        kiln.enter("Name", "rows");
        kiln.enter("Its own params", "G = 32");
        kiln.leaveDialog(Qt::Key_Return);
        kiln.press(Qt::CTRL | Qt::Key_F7);
        answerPythonQuestion(kiln, true);
        QVERIFY(kiln.shows("24 tests passed"));
        const QString stored = QString::fromStdString(printWorkspace(kiln.workspace()));
        QVERIFY(!stored.contains(R"("W")") && !stored.contains("GROUP"));
        VERIFY_CONTAINS(stored, R"("chosen": "rows")");

        for (int left = 3; left > 0; --left)
            kiln.clickButton("Remove Variant");
        QVERIFY(kiln.workspace().variants.empty());
        COMPARE_TEXT(launchesOf(kiln.workspace()).at(0).launch->kernel, "softmax_vector");
        QCOMPARE(kiln.run(), "ok");
    }
};

QTEST_MAIN(TestVariants)
#include "test_variants.moc"
