#include "core/model/text.h"
#include "tests/support/verify.h"
#include "tests/widgets/viewers.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QScrollBar>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* source = R"(
typedef enum { IDLE, BUSY = 7 } State;
typedef struct { int id; State state; float2 pos; short weights[3000]; } Record;
kernel void k(global Record *records, global float *line)
{
    int i = get_global_id(0);
    line[i] = i == 70000 || i == 90000 ? NAN : i == 80000 ? INFINITY : i == 500 ? -4 : i % 100;
    if (i < 20) {
        records[i].id = i;
        records[i].state = i == 1 ? BUSY : i == 2 ? (State)3 : IDLE;
        records[i].weights[2999] = -i;
    }
})";

constexpr const char* workspace = R"({"format": 1, "params": {"N": 100000}, "programs": {"p": {"sources": ["k.cl"]}},
    "buffers": {"grid": {"type": "int", "shape": [1200, 1000], "init": {"range": [0, 1]}},
                "pairs": {"type": "half2", "shape": [3], "init": {"values": [[0.1, "nan"], [1, 2], [3, 6]]}},
                "text": {"type": "uchar", "shape": [18], "init": {"range": [63, 1]}},
                "none": {"type": "int", "shape": [0]},
                "records": {"type": "Record", "shape": [20]},
                "line": {"type": "float", "shape": ["N"]}},
    "steps": [{"launch": "k", "global": ["N"], "args": ["records", "line"]}]})";

} // namespace

/// The buffer panel: panes, statistics, the table and the dump. The tests share a window, and each opens it afresh.
class TestViewers : public QObject
{
    Q_OBJECT

    std::unique_ptr<Viewers> m_kiln;

    Viewers& running()
    {
        m_kiln->open(m_kiln->path("w.kiln"));
        if (const QString outcome = m_kiln->run(); outcome != "ok")
            qFatal("%s", qPrintable(outcome));
        QApplication::processEvents();
        return *m_kiln;
    }

    static QString copied(Viewers& kiln)
    {
        QApplication::clipboard()->clear();
        kiln.press(QKeySequence::Copy);
        kiln.await([] { return !QApplication::clipboard()->text().isEmpty(); });
        return QApplication::clipboard()->text();
    }

    void saveAs(const QString& name)
    {
        m_kiln->press(Qt::CTRL | Qt::SHIFT | Qt::Key_E);
        auto* field = m_kiln->window->findChildren<QFileDialog*>().last()->findChild<QLineEdit*>("fileNameEdit");
        field->selectAll();
        QTest::keyClicks(field, name);
        QTest::keyClick(field, Qt::Key_Return);
        m_kiln->activate();
    }

private slots:
    void initTestCase()
    {
        m_kiln = std::make_unique<Viewers>();
        m_kiln->write("k.cl", source);
        m_kiln->write("w.kiln", workspace);
    }

    void cleanupTestCase() { m_kiln.reset(); }

    void noKeyHasTwoMeanings()
    {
        QStringList keys;
        for (const QAction* action : m_kiln->window->findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                if (action->shortcutContext() != Qt::WindowShortcut)
                    continue;
                QVERIFY2(!keys.contains(key.toString()), qPrintable(key.toString()));
                keys << key.toString();
            }
        }
        QVERIFY(keys.contains("Ctrl+F11"));
    }

    void eachBufferKeepsItsViewAndPosition()
    {
        Viewers& kiln = running();
        QCOMPARE(kiln.viewName(), "Plot");
        kiln.showBuffer("grid");
        QCOMPARE(kiln.viewName(), "Image");
        kiln.fill("Go to index", "1100, N / 1000\n");
        kiln.press(Qt::CTRL | Qt::Key_1);
        QCOMPARE(kiln.current(), "grid[1100, 100] = 1100100");
        kiln.press(Qt::ALT | Qt::Key_PageDown);
        QCOMPARE(kiln.cell(0, 0) + " " + kiln.cell(0, 1), "0.1 nan");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.find<QComboBox>("Buffer shown")->currentText(), "pairs");
        kiln.press(Qt::ALT | Qt::Key_PageUp);
        QCOMPARE(kiln.viewName(), "Table");
        QCOMPARE(kiln.current(), "grid[1100, 100] = 1100100");
        const auto* table = kiln.find<QTableView>("Buffer contents");
        QVERIFY(table->viewport()->rect().contains(table->visualRect(table->currentIndex())));

        kiln.fill("Go to index", "1200, 0\n");
        VERIFY_CONTAINS(kiln.labels(), "1200 is past the end: there are 1,200.");
    }

    void statisticsLeadToWhatTheyCount()
    {
        Viewers& kiln = running();
        QCOMPARE(kiln.figure("Type and shape"), "float · 100000 · 391 KiB");
        QCOMPARE(kiln.figure("Minimum") + " " + kiln.figure("Maximum"), "-4 99");
        QCOMPARE(kiln.figure("NaNs") + " " + kiln.figure("Infinities") + " " + kiln.figure("Zeros"), "2 1 996");
        kiln.clickFigure("NaNs");
        QCOMPARE(kiln.placeOnceAt("[70000]"), "[70000]");
        kiln.press(Qt::Key_F7);
        QCOMPARE(kiln.placeOnceAt("[90000]"), "[90000]");
        kiln.clickFigure("Infinities");
        QCOMPARE(kiln.placeOnceAt("[80000]"), "[80000]");
        kiln.clickFigure("Minimum");
        QCOMPARE(kiln.placeOnceAt("[500]"), "[500]");
        QCOMPARE(kiln.viewName(), "Plot");

        kiln.showBuffer("pairs");
        kiln.choose("Statistics of", "y");
        QCOMPARE(kiln.figure("Mean") + " " + kiln.figure("Standard deviation") + " " + kiln.figure("NaNs"), "4 2 1");
    }

    void searchesGoBothWaysAndRound()
    {
        Viewers& kiln = running();
        kiln.press(Qt::CTRL | Qt::Key_1);
        kiln.press(QKeySequence::Find); // the buffer's, since it has the focus
        kiln.type("v == 99 && i > N - 250\n");
        QCOMPARE(kiln.placeOnceAt("[99799]"), "[99799]");
        kiln.press(Qt::Key_F3);
        QCOMPARE(kiln.placeOnceAt("[99899]"), "[99899]");
        kiln.clickButton("Previous match");
        QCOMPARE(kiln.placeOnceAt("[99799]"), "[99799]");
        kiln.press(Qt::SHIFT | Qt::Key_F7);
        QCOMPARE(kiln.placeOnceAt("[99999]"), "[99999]");
        QCOMPARE(kiln.current(), "line[99999] = 99");

        kiln.fill("Condition", "< -5\n");
        VERIFY_CONTAINS(kiln.labelsOnceWith("No number"), "No number matches");
        kiln.fill("Condition", "> limit\n");
        VERIFY_CONTAINS(kiln.labels(), "limit");
        kiln.press(Qt::Key_Escape);
        QVERIFY(kiln.find<QTableView>("Buffer contents")->hasFocus());
    }

    void fieldsHaveColumnsAndEnumsNames()
    {
        Viewers& kiln = running();
        kiln.showBuffer("records");
        QCOMPARE(kiln.viewName(), "Table");
        QCOMPARE(kiln.cell(0, 1) + " " + kiln.cell(1, 1) + " " + kiln.cell(2, 1), "IDLE BUSY 3");
        QCOMPARE(kiln.find<QTableView>("Buffer contents")->model()->headerData(3, Qt::Horizontal).toString(), "pos.y");
        kiln.clickCell(1, 1);
        kiln.press(Qt::CTRL | Qt::Key_End);
        QCOMPARE(kiln.current(), "records[19].weights[2999] = -19");
        kiln.press(Qt::CTRL | Qt::Key_5);
        QCOMPARE(kiln.current("Buffer bytes"), "records[120318] = ed");
    }

    void numbersReadAsHexBitsOrAnotherType()
    {
        Viewers& kiln = running();
        kiln.fill("Go to index", "500\n");
        kiln.press(Qt::CTRL | Qt::Key_8);
        QCOMPARE(kiln.current(), "line[500] = 0xc0800000");
        kiln.press(Qt::CTRL | Qt::Key_9);
        QCOMPARE(kiln.current(), "line[500] = 1 10000001 00000000000000000000000");
        kiln.press(Qt::CTRL | Qt::Key_7);
        kiln.clickFigure("Type and shape");
        kiln.pick("ushort");
        kiln.press(Qt::Key_Right);
        QCOMPARE(kiln.current(), "line[1001] = 49280");
        QCOMPARE(kiln.figure("Minimum") + " " + kiln.figure("NaNs"), "0 0");
        VERIFY_CONTAINS(kiln.figure("Type and shape"), "float as ushort · 200000");
        kiln.clickFigure("Type and shape");
        kiln.pick("float (its own)");
        QCOMPARE(kiln.current(), "line[500] = -4");
    }

    void theDumpHasOffsetsBytesAndText()
    {
        Viewers& kiln = running();
        kiln.showBuffer("text");
        kiln.press(Qt::CTRL | Qt::Key_5);
        QAbstractItemModel* model = kiln.find<QTableView>("Buffer bytes")->model();
        const QAbstractItemModelTester tester(model);
        kiln.press(Qt::CTRL | Qt::Key_End);
        QCOMPARE(kiln.current("Buffer bytes"), "text[17] = 50");
        QCOMPARE(model->headerData(1, Qt::Vertical).toString(), "00000010");
        QCOMPARE(model->index(0, 16).data().toString(), "?@ABCDEFGHIJKLMN");
        kiln.press(Qt::SHIFT | Qt::Key_Left);
        QCOMPARE(copied(kiln), "4f\t50");
    }

    void selectionsAreCopiedUpToALimit()
    {
        Viewers& kiln = running();
        kiln.showBuffer("grid");
        kiln.press(Qt::CTRL | Qt::Key_1);
        kiln.clickCell(1, 1);
        kiln.clickCell(2, 3, Qt::ShiftModifier);
        QCOMPARE(copied(kiln), "1001\t1002\t1003\n2001\t2002\t2003");

        const QHeaderView* header = kiln.find<QTableView>("Buffer contents")->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(2) + 20, 5});
        const QStringList column = copied(kiln).split('\n');
        QCOMPARE(column.size(), 1200);
        QCOMPARE(column.last(), "1199002");

        kiln.press(QKeySequence::SelectAll);
        QVERIFY(copied(kiln).endsWith("\t999998\t999999"));
        VERIFY_CONTAINS(kiln.labels(), "the limit is 1,000,000");
    }

    void anEmptyBufferTakesEveryKey()
    {
        Viewers& kiln = running();
        kiln.showBuffer("none");
        for (const Qt::Key view : {Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_5, Qt::Key_1}) {
            kiln.press(Qt::CTRL | view);
            for (const Qt::Key key : {Qt::Key_End, Qt::Key_A, Qt::Key_C})
                kiln.press(Qt::CTRL | key);
        }
        QCOMPARE(kiln.figure("Mean") + kiln.figure("Zeros"), "–0");
        kiln.fill("Go to index", "0\n");
        VERIFY_CONTAINS(kiln.labels(), "past the end");
    }

    void panesStandSideBySide()
    {
        Viewers& kiln = running();
        const auto shown = [&] {
            QMap<int, QString> byPlace;
            for (const QComboBox* box : kiln.window->findChildren<QComboBox*>()) {
                if (box->isVisible() && box->accessibleName() == "Buffer shown")
                    byPlace[box->mapToGlobal(QPoint()).x()] = box->currentText();
            }
            return byPlace.values().join(' ');
        };
        kiln.clickButton("Add Pane");
        QTRY_COMPARE(shown(), "line grid");
        kiln.press(Qt::ALT | Qt::Key_PageDown);
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(shown(), "line pairs");

        const QSize usual = kiln.editor()->size();
        const int height = kiln.find<QWidget>("Buffer pane")->height();
        kiln.press(Qt::CTRL | Qt::Key_F11);
        QTRY_VERIFY(kiln.find<QWidget>("Buffer pane")->height() > 2 * height);
        kiln.press(Qt::ALT | Qt::Key_0);
        QTRY_COMPARE(kiln.find<QWidget>("Buffer pane")->height(), height);
        QCOMPARE(kiln.editor()->size(), usual);
        QVERIFY(kiln.editor()->hasFocus());

        kiln.press(Qt::CTRL | Qt::Key_F6); // to the active pane, and on to the first
        kiln.press(Qt::CTRL | Qt::Key_F6);
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_W);
        QCOMPARE(shown(), "pairs");
    }

    void aBufferIsSavedOrTheReasonGiven()
    {
        Viewers& kiln = running();
        kiln.showBuffer("text");
        saveAs("out.bin");
        VERIFY_CONTAINS(kiln.labelsOnceWith("Saved "), "out.bin.");
        COMPARE_TEXT(kiln.read("out.bin"), "?@ABCDEFGHIJKLMNOP");
        saveAs("out.doc");
        VERIFY_CONTAINS(kiln.labelsOnceWith("not saved"), "out.doc was not saved.");
        QVERIFY(!exists(kiln.path("out.doc")));
    }

    void aLongSaveCanBeCancelled()
    {
        Viewers& kiln = *m_kiln;
        kiln.open(kiln.write("big.kiln", replaced(workspace, "[1200, 1000]", "[8000, 5000]")));
        QCOMPARE(kiln.run(), "ok");
        kiln.showBuffer("grid");
        kiln.press(Qt::CTRL | Qt::Key_1);
        saveAs("big.csv");
        VERIFY_CONTAINS(kiln.labelsOnceWith("Saving"), "Saving big.csv…");
        QCOMPARE(kiln.cell(7999, 4999), "39999999");
        QString question;
        QTimer::singleShot(0, [&] {
            auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
            QVERIFY(box);
            question = box->text();
            QTest::keyClick(box, Qt::Key_Escape);
        });
        QVERIFY(!kiln.window->close());
        VERIFY_CONTAINS(question, "still being saved");
        kiln.window->activateWindow(); // There is no window manager to do it.
        QVERIFY(QTest::qWaitForWindowActive(kiln.window.get()));
        kiln.clickButton("Cancel");
        VERIFY_CONTAINS(kiln.labels(), "big.csv was not saved.");
        QCOMPARE(kiln.run(), "ok");
        QVERIFY(!exists(kiln.path("big.csv")));
    }

    void theTableReachesAnyRowOfALongBuffer()
    {
        Viewers& kiln = *m_kiln;
        kiln.write("long.cl", "kernel void k(global uchar *out) { size_t i = get_global_id(0); out[i] = i % 251; }");
        kiln.open(kiln.write("long.kiln", R"({"format": 1, "programs": {"p": {"sources": ["long.cl"]}},
            "buffers": {"b": {"type": "uchar", "shape": [100000000, 1]}},
            "steps": [{"launch": "k", "global": [100000000], "args": ["b"]}]})"));
        QCOMPARE(kiln.run(), "ok");
        kiln.press(Qt::CTRL | Qt::Key_1);
        kiln.fill("Go to index", "77000000\n");
        QCOMPARE(kiln.current(), "b[77000000, 0] = 228");
        for (int i = 0; i < 1500; ++i) // across several moves of the model's window
            kiln.press(Qt::SHIFT | Qt::Key_PageDown);
        const auto row = kiln.current().mid(2, 8).toULongLong();
        QVERIFY(row > 77'004'096 && row < 77'100'000);
        QCOMPARE(kiln.current(), QString("b[%1, 0] = %2").arg(row).arg(row % 251));
        QTest::keyClick(kiln.find<QScrollBar>("Rows"), Qt::Key_Home); // the selection stays, far out of sight
        const QString text = copied(kiln);
        QVERIFY(text.startsWith("228\n229\n"));
        QCOMPARE(text.count('\n'), row - 77'000'000);
        kiln.press(Qt::Key_Down);
        QCOMPARE(kiln.current(), QString("b[%1, 0] = %2").arg(row + 1).arg((row + 1) % 251));
        kiln.press(Qt::CTRL | Qt::Key_End);
        QCOMPARE(kiln.current(), "b[99999999, 0] = 93");
    }
};

QTEST_MAIN(TestViewers)
#include "test_viewers.moc"
