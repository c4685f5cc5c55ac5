#include "tests/support/simulator.h"
#include "tests/widgets/workbench.h"
#include "widgets/buffers/buffer_panel.h"

#include <QDockWidget>
#include <QHeaderView>
#include <QScopeGuard>
#include <QStyleOption>
#include <QTableView>
#include <QToolBar>

#include <malloc.h>

using namespace kiln;
using namespace kiln::test;

namespace {

QList<int> dockHeights(const Workbench& kiln)
{
    QCoreApplication::processEvents();
    QList<int> heights;
    for (const char* name : {"devices", "workspace", "timeline"})
        heights << kiln.dock(name)->height();
    return heights;
}

} // namespace

/// Panels and panes as they come and go.
class TestLayout : public QObject
{
    Q_OBJECT

private slots:
    void resettingDocksWhatFloats()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        const QList<int> usual = dockHeights(kiln);
        auto* dock = kiln.dock("workspace");
        QTest::mouseClick(dock->findChild<QWidget*>("qt_dockwidget_floatbutton"), Qt::LeftButton);
        QVERIFY(dock->isFloating());
        kiln.activate();
        kiln.press(Qt::ALT | Qt::Key_V);
        QVERIFY(QApplication::activePopupWidget());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_R);
        QTRY_VERIFY(!dock->isFloating() && dock->isVisible());
        QTRY_COMPARE(dockHeights(kiln), usual);
    }

    void squeezedDocksGetTheirHeightsBack()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        const QList<int> usual = dockHeights(kiln);
        for (int turn = 0; turn < 3; ++turn) {
            kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F11);
            QVERIFY(dockHeights(kiln).back() > 2 * usual.back());
            kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F11);
            QTRY_COMPARE(dockHeights(kiln), usual);
        }
        kiln.press(Qt::CTRL | Qt::ALT | Qt::Key_4);
        QVERIFY(dockHeights(kiln) != usual);
        kiln.openExample("blur");
        QTRY_COMPARE(dockHeights(kiln), usual);
    }

    void theToolBarKeepsItsButtonsWhileDebugging()
    {
        SKIP_WITHOUT_SIMULATOR();
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.press(Qt::CTRL | Qt::Key_F9);
        QVERIFY(kiln.await([&] { return kiln.session->debugger.phase() == DebugController::Phase::Stopped; }));
        QCoreApplication::processEvents();
        const auto* bar = kiln.window->findChild<QToolBar*>("toolbar");
        QCOMPARE(bar->actions().back()->iconText(), "Continue");
        QVERIFY(bar->widgetForAction(bar->actions().back())->isVisible());
    }

    void aNarrowColumnHoldsItsTitle()
    {
        Workbench kiln;
        kiln.openExample("mandelbrot");
        QCOMPARE(kiln.run(), "ok");
        kiln.press(Qt::CTRL | Qt::Key_1);
        const QHeaderView* header = kiln.find<QTableView>("Buffer contents")->horizontalHeader();
        const int last = header->count() - 1;
        QCOMPARE(header->model()->headerData(last, Qt::Horizontal).toString(), "767.w");
        QStyleOptionHeader heading;
        heading.rect = {0, 0, header->sectionSize(last), header->height()};
        QVERIFY(header->style()->subElementRect(QStyle::SE_HeaderLabel, &heading, header).width()
                >= header->fontMetrics().horizontalAdvance("767.w"));
    }

    void aChartCanGoFromUnderThePointer()
    {
        mallopt(M_PERTURB, 165); // so that a use of freed memory crashes without a sanitizer too
        const auto restore = qScopeGuard([] { mallopt(M_PERTURB, 0); });
        Workbench kiln;
        kiln.openExample("mandelbrot");
        QCOMPARE(kiln.run(), "ok");
        auto* panel = kiln.window->findChild<BufferPanel*>();
        for (const Qt::Key view : {Qt::Key_2, Qt::Key_3, Qt::Key_4}) {
            kiln.press(Qt::SHIFT | Qt::Key_F6);
            kiln.press(Qt::CTRL | view);
            QWidget* canvas = kiln.window->focusWidget();
            QTest::qWait(50); // for the layout
            QTest::mouseMove(kiln.window->windowHandle(), {1, 1});
            QTest::mouseMove(kiln.window->windowHandle(), canvas->mapTo(kiln.window.get(), canvas->rect().center()));
            QTRY_VERIFY(canvas->underMouse() && panel->paneCount() == 2);
            kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_W);
            QCOMPARE(panel->paneCount(), 1);
        }
    }
};

QTEST_MAIN(TestLayout)
#include "test_layout.moc"
