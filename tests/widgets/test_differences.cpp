#include "core/edits/buffer_edits.h"
#include "tests/support/verify.h"
#include "tests/widgets/viewers.h"

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* source = R"(kernel void k(global float *y, int extra)
{
    int i = get_global_id(0);
    y[i] = i == 300 ? 600.25f : i == 400 ? 400 : i == 50000 ? 101000 : i == 70000 ? NAN : 2 * i + (i == 9) * extra;
})";

constexpr const char* workspace = R"({"format": 1, "programs": {"p": {"sources": ["k.cl"]}},
    "buffers": {"x": {"type": "float", "shape": [100000], "init": {"range": [0, 1]}},
                "y": {"type": "float", "shape": [100000], "init": {"range": [0, 2]}}},
    "steps": [{"launch": "k", "global": [100000], "args": {"y": "y", "extra": 0}}],
    "checks": [{"buffer": "y", "expect": {"expr": "2 * i"}, "atol": 0.5},
               {"buffer": "x", "expect": {"expr": "i"}}]})";

} // namespace

/// Comparing a buffer with a reference, and keeping one as expected.
class TestDifferences : public QObject
{
    Q_OBJECT

    std::unique_ptr<Viewers> m_kiln;

    void compareWith(const QString& title)
    {
        m_kiln->press(Qt::CTRL | Qt::SHIFT | Qt::Key_D);
        m_kiln->pick(title);
    }

private slots:
    void init()
    {
        m_kiln = std::make_unique<Viewers>();
        m_kiln->write("k.cl", source);
        m_kiln->open(m_kiln->write("w.kiln", workspace));
        VERIFY_CONTAINS(m_kiln->run(), "A check failed");
        QApplication::processEvents();
    }

    void cleanup() { m_kiln.reset(); }

    void aFailedCheckOpensAtItsFirstDifference()
    {
        Viewers& kiln = *m_kiln;
        kiln.clickButton("Show the Difference in y");
        QCOMPARE(kiln.placeOnceAt("[400]"), "[400]");
        QCOMPARE(kiln.viewName() + " " + kiln.find<QComboBox>("Side shown")->currentText(), "Plot Difference");
        QCOMPARE(kiln.figure("Differences"), "3 of 100,000 differ from the expected values");
        QCOMPARE(kiln.figure("Largest absolute error") + " " + kiln.figure("Largest relative error"), "1000 0.5");

        VERIFY_CONTAINS(kiln.labelsOnceWith("differs by"), "[400] differs by -400");

        kiln.press(Qt::CTRL | Qt::Key_1);
        QCOMPARE(kiln.current(), "y[400] = 400, which differs from 800");
        kiln.press(Qt::Key_F8);
        QCOMPARE(kiln.placeOnceAt("[50000]"), "[50000]");
        kiln.clickButton("Next difference");
        QCOMPARE(kiln.placeOnceAt("[70000]"), "[70000]");
        QCOMPARE(kiln.current(), "y[70000] = nan, which differs from 140000");
        kiln.press(Qt::SHIFT | Qt::Key_F8);
        QCOMPARE(kiln.placeOnceAt("[50000]"), "[50000]");
        kiln.clickFigure("Largest relative error");
        QCOMPARE(kiln.placeOnceAt("[400]"), "[400]");
        kiln.clickFigure("Largest absolute error");
        QCOMPARE(kiln.placeOnceAt("[50000]"), "[50000]");
        kiln.press(Qt::CTRL | Qt::Key_F8);
        QCOMPARE(kiln.placeOnceAt("[400]"), "[400]");
        kiln.fill("Go to index", "300\n");
        QCOMPARE(kiln.current(), "y[300] = 600.25, which counts as 600");

        kiln.clickButton("Stop comparing");
        QCOMPARE(kiln.current(), "y[300] = 600.25");
    }

    void otherReferencesAreComparedExactly()
    {
        Viewers& kiln = *m_kiln;
        kiln.showBuffer("y");
        kiln.press(Qt::CTRL | Qt::Key_1);
        compareWith("Previous Run");
        VERIFY_CONTAINS(kiln.figure("Differences"), "No previous run");
        kiln.run();
        QCOMPARE(kiln.figure("Differences"), "✓ Equal to the previous run");
        kiln.fill("extra", "5");
        kiln.run();
        QCOMPARE(kiln.figure("Differences"), "1 of 100,000 differs from the previous run");
        kiln.clickFigure("Differences");
        QCOMPARE(kiln.current(), "y[9] = 23, which differs from 18");

        compareWith("Initial Contents");
        QCOMPARE(kiln.figure("Differences"), "5 of 100,000 differ from the initial contents");
        compareWith("Buffer x");
        QCOMPARE(kiln.figure("Differences"), "99,998 of 100,000 differ from x");
        QCOMPARE(kiln.current(), "y[9] = 23, which differs from 9");
    }

    void aRenamedBufferKeepsItsView()
    {
        Viewers& kiln = *m_kiln;
        kiln.clickButton("Show the Difference in y");
        kiln.press(Qt::CTRL | Qt::Key_4);
        kiln.session->document.edit("Rename", [&](Workspace& edited) {
            renameBuffer(edited, kiln.session->inspection.programs(), "y", "doubled");
        });
        VERIFY_CONTAINS(kiln.run(), "doubled: 3 of");
        QCOMPARE(kiln.viewName(), "Histogram");
        QCOMPARE(kiln.figure("Differences"), "3 of 100,000 differ from the expected values");
    }

    void imagesOnTwoScalesAreNotCalledDifferent()
    {
        Viewers& kiln = *m_kiln;
        kiln.open(kiln.write("images.kiln", R"({"format": 1, "buffers": {
            "a": {"image": {"order": "RGBA", "channel": "unorm_int8"}, "shape": [2, 2], "init": {"fill": 255}},
            "b": {"image": {"order": "RGBA", "channel": "float"}, "shape": [2, 2], "init": {"fill": 2}}}})"));
        QCOMPARE(kiln.run(), "ok");
        VERIFY_CONTAINS(kiln.labelsOnceWith("Black to white"), "0 to 1. Values up to 2 show as white");
        compareWith("Buffer a");
        VERIFY_CONTAINS(kiln.figure("Differences"), R"("b" stores 1.0 as 1, and "a" as 255)");
    }

    void keepingAsExpectedIsOneEditAndOverwritesNothing()
    {
        Viewers& kiln = *m_kiln;
        kiln.write("w.y.expected.npy", "somebody's");
        const Workspace before = kiln.session->document.workspace();
        kiln.clickButton("Show the Difference in y");
        kiln.clickButton("Compare");
        kiln.pick("Keep as Expected");
        VERIFY_CONTAINS(kiln.labelsOnceWith("next run"),
                        R"(y is checked against w.y.expected-2.npy, in place of "2 * i")");
        COMPARE_TEXT(kiln.read("w.y.expected.npy"), "somebody's");
        const auto checks = kiln.session->document.workspace().checks;
        QVERIFY(checks.size() == 2 && checks[0].atol == "0.5" && checks[1] == before.checks[1]);
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.figure("Differences"), "✓ Equal to the expected values");
        kiln.press(QKeySequence::Undo);
        QVERIFY(kiln.session->document.workspace() == before);

        kiln.open(kiln.path("k.cl"));
        QCOMPARE(kiln.run(), "ok");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_X);
        VERIFY_CONTAINS(kiln.labelsOnceWith("next run"), "k.y.expected.npy");
        QCOMPARE(kiln.run(), "ok");
        VERIFY_CONTAINS(kiln.labels(), "1 check passed");
        kiln.fill("extra", "3");
        VERIFY_CONTAINS(kiln.run(), "the first is [9], which is 21");
    }
};

QTEST_MAIN(TestDifferences)
#include "test_differences.moc"
