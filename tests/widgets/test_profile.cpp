#include "core/devices/ceilings.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/profile/profile_margin.h"
#include "widgets/programs/listing_view.h"

#include <QHeaderView>
#include <QTabBar>
#include <QToolButton>

using namespace kiln;
using namespace kiln::test;

namespace {

class Profiling : public Workbench
{
public:
    Profiling()
    {
        write("k.cl", R"(kernel void k(global float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = 2 * in[i * 16];
    if (i < 0)
        out[0] = 0;
}
)");
        open(write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
            "buffers": {"in": {"type": "float", "shape": [16384]}, "out": {"type": "float", "shape": [1024]}},
            "steps": [{"launch": "k", "global": [1024], "local": [64], "args": ["in", "out"]}]})"));
    }

    void settle() const
    {
        await([this] { return !session->runs.isBusy(); });
        QCoreApplication::processEvents();
    }

    void profile()
    {
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_F5);
        settle();
    }

    /// Moves down a list by some entries.
    void choose(const QString& list, int steps) const
    {
        for (int i = 0; i < steps; ++i)
            QTest::keyClick(find<QComboBox>(list), Qt::Key_Down);
        settle();
    }

    void clickTab(const QString& bar, const QString& title) const
    {
        auto* tabs = find<QTabBar>(bar);
        for (int i = 0; i < tabs->count(); ++i) {
            if (tabs->tabText(i) == title)
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(i).center());
        }
    }

    QString marginText(int line) const
    {
        QByteArray text(32, '\0');
        text.truncate(
            editor()->SendScintilla(SourceEditor::SCI_MARGINGETTEXT, line - 1UL, static_cast<void*>(text.data())));
        return QString(text).trimmed();
    }

    long marginStyle(int line) const { return editor()->send(SourceEditor::SCI_MARGINGETSTYLE, line - 1); }

    bool isDimmed(int line) const
    {
        return editor()->send(SourceEditor::SCI_INDICATORVALUEAT, ProfileMargin::dimIndicator,
                              editor()->positionOf(line, 10));
    }

    QString rows(const QString& tree) const
    {
        QString text;
        for (QTreeWidgetItemIterator row(find<QTreeWidget>(tree)); *row; ++row) {
            for (int column = 0; column < (*row)->columnCount(); ++column)
                text += (*row)->text(column) + "|";
        }
        return text;
    }

    QString warp() const { return find<QWidget>("One warp")->accessibleDescription(); }

    /// The rows of the compiler's output that are lit.
    QString litCode() const
    {
        const auto* view = find<TextView>("Compiler output");
        QString text;
        for (int row = -1; (row = view->markerFindNext(row + 1, 1U << ListingView::litMarker)) >= 0;)
            text += view->text(row);
        return text;
    }
};

} // namespace

class TestProfileWindow : public QObject
{
    Q_OBJECT

private slots:
    void showsFiguresInTheEditorAndAWarpOnAClick()
    {
        Profiling kiln;
        kiln.profile();
        kiln.choose("Architecture", 1);
        VERIFY_CONTAINS(kiln.rows("Advice"), "32 sectors per warp, where 4 would do");
        VERIFY_CONTAINS(kiln.warp(), "32 lanes loading in[i * 16]. 32 sectors");
        QCOMPARE(kiln.marginStyle(3), ProfileMargin::coldestStyle + ProfileMargin::heatLevels - 1);
        QVERIFY(kiln.isDimmed(5) && !kiln.isDimmed(4));
        kiln.choose("Margin figure", 1);
        QCOMPARE(kiln.marginText(3), "1,024");

        kiln.clickInEditor("out[i]");
        VERIFY_CONTAINS(kiln.warp(), "32 lanes storing out[i]. 4 sectors");
        kiln.choose("Margin figure", 7);
        QCOMPARE(kiln.editor()->marginWidth(ProfileMargin::margin), 0);
    }

    void theListOfLinesStartsAtTheCostliestAndKeepsItsSourceReadable()
    {
        Profiling kiln;
        kiln.profile();
        kiln.clickTab("Profile's pages", "Lines");
        auto* lines = kiln.find<QTreeWidget>("Lines");
        QCOMPARE(lines->currentItem()->text(0), "3");

        lines->setFixedWidth(450);
        QTRY_VERIFY(lines->viewport()->width() <= 450 && lines->columnWidth(1) >= 250);
        QVERIFY(lines->columnViewportPosition(3) < lines->viewport()->width()); // The cost is still in view.
        lines->setFixedWidth(1600);
        QTRY_COMPARE(lines->header()->length(), lines->viewport()->width());
    }

    void anEditOutdatesItAndTheNextIsCompared()
    {
        Profiling kiln;
        kiln.profile();
        kiln.choose("Architecture", 1);
        kiln.replaceInEditor("16", "1");
        QTRY_VERIFY(kiln.labels().contains("From before the last edit"));
        QCOMPARE(kiln.marginStyle(3), ProfileMargin::outdatedStyle);
        QVERIFY(!kiln.isDimmed(5));
        kiln.profile();
        VERIFY_CONTAINS(kiln.rows("Advice"), "Uncoalesced access|This is gone from k.");
        VERIFY_CONTAINS(kiln.rows("Modelled"), "Global load sectors|128|−88%");

        kiln.clickButton("Pin");
        kiln.replaceInEditor("* 1", "* 2");
        for (int turn = 0; turn < 2; ++turn) {
            kiln.profile();
            VERIFY_CONTAINS(kiln.rows("Modelled"), "Global load sectors|256|2.0×");
        }
    }

    void furtherRunsLeaveTheDataAlone()
    {
        Profiling kiln;
        kiln.profile();
        kiln.clickTab("Profile's pages", "Touches");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("in: 1,024 of 16,384 elements touched, once each."); }));
        kiln.clickTab("Profile's pages", "Work-groups");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("k: 16 work-groups in"); }));
        QCOMPARE(kiln.cell(5, 0), "0");
    }

    void ratesAndTheRooflineFillThemselvesIn()
    {
        Profiling kiln;
        kiln.profile();
        Peaks peaks;
        peaks[Ceiling::Bandwidth] = peaks[Ceiling::Fp32] = 1000;
        rememberPeaks(kiln.session->devices.current()->device, peaks);
        kiln.profile();
        kiln.clickTab("Profile's pages", "Roofline");
        VERIFY_CONTAINS(kiln.find<QWidget>("Roofline")->accessibleDescription(), "of the memory roof");
        kiln.press(Qt::Key_F6);
        QVERIFY(kiln.await([&] { return kiln.session->runs.report() && kiln.session->runs.report()->benchmark; }));
        QCOMPARE(kiln.session->runs.report()->benchmark->kernels.at(0).bytes, 8192);
    }

    void aLineLightsItsInstructions()
    {
        Profiling kiln;
        kiln.press(Qt::ALT | Qt::Key_7);
        kiln.press(Qt::CTRL | Qt::Key_B);
        QCOMPARE(kiln.awaitOutcome(), "ok");
        kiln.clickInEditor("out[i]");
        QVERIFY(kiln.await([&] { return !kiln.litCode().isEmpty(); }, 20'000));
        QVERIFY2(kiln.litCode().contains(QRegularExpression("store float|st.global")), qPrintable(kiln.litCode()));
        QVERIFY(!kiln.litCode().contains("!dbg"));

        kiln.clickTab("Listings", "AMD");
        QVERIFY(kiln.await([&] { return kiln.labels().contains(QRegularExpression("Occupancy|device libraries")); }));
        if (!kiln.labels().contains("Occupancy"))
            QSKIP("This needs rocm-device-libs.");
        VERIFY_CONTAINS(kiln.litCode(), "global_load_dword");
        kiln.clickInEditor("int i");
        QVERIFY(kiln.await([&] { return !kiln.litCode().contains("global_store"); }));
    }
};

QTEST_MAIN(TestProfileWindow)
#include "test_profile.moc"
