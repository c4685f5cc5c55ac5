// The time from a move of the mouse, which drags a param of the Mandelbrot example, until the new picture is painted.

#include "tests/bench/figures.h"
#include "tests/widgets/param_drag.h"
#include "widgets/buffers/charts/chart_view.h"

#include <QApplication>

using namespace kiln;
using namespace kiln::bench;

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    test::Workbench kiln;
    const RunController& runs = kiln.session->runs;
    kiln.openExample("mandelbrot");
    fmt::print("On {}\n", kiln.session->devices.current()->device.name);
    require(kiln.run() == "ok", "the first run");
    kiln.press(Qt::CTRL | Qt::Key_F5);
    const auto* image = kiln.window->findChild<ChartView*>();
    require(image != nullptr, "the picture");

    test::ParamDrag drag(kiln, "RE");
    Samples whole, added;
    for (int turn = 0; turn < 60; ++turn) {
        require(kiln.await([&] { return !runs.isBusy(); }), "the end of a run");
        QTest::qWait(30); // Runs that follow each other closely leave 20 ms to the viewers.
        const auto before = runs.lastRun();
        const double time = timed([&] {
            drag.moveBy(turn % 20 < 10 ? 12 : -12);
            require(
                kiln.await([&] { return runs.lastRun() != before && !runs.isLastRunOutdated() && image->isSettled(); }),
                "a new picture");
            QApplication::processEvents();
        });
        double kernels = 0;
        for (const LaunchTime& launch : runs.lastRun()->times)
            kernels += static_cast<double>(launch.total);
        whole.add(time);
        added.add(time - kernels);
    }
    whole.print("From a move to the picture");
    added.print("the same, less the kernels");
    return verdict("A repaint takes the kernels' time plus " + formatDuration(added.median()), "at most 16 ms",
                   added.median() <= 16e6)
             ? 0
             : 1;
}
