// How long an open window takes from an edit to its result, against a resident host program, and to answer Stop.

#include "tests/bench/figures.h"
#include "tests/bench/plain_host.h"
#include "tests/widgets/workbench.h"

#include <QApplication>
#include <QSignalSpy>
#include <QTableView>

using namespace kiln;
using namespace kiln::bench;

namespace {

std::string sourceWith(int constant)
{
    return fmt::format("kernel void k(global const float *x, global float *y)\n"
                       "{{ int i = get_global_id(0); y[i] = 2 * x[i] + {}; }}\n",
                       constant);
}

bool editToResult()
{
    constexpr std::size_t count = 1 << 20;
    test::Workbench kiln;
    int shown = 10000;
    kiln.write("k.cl", sourceWith(shown));
    kiln.open(
        kiln.write("k.kiln", R"({"format": 1, "params": {"N": "1 << 20"}, "programs": {"main": {"sources": ["k.cl"]}},
        "buffers": {"x": {"type": "float", "shape": ["N"], "init": {"fill": 1}}, "y": {"type": "float", "shape": ["N"]}},
        "steps": [{"launch": "k", "global": ["N"], "local": [64], "args": ["x", "y"]}]})"));
    const std::string device = kiln.session->devices.current()->device.name;
    fmt::print("Edit, run and result on {}\n", device);
    PlainHost host(device);
    host.addBuffer(count);
    host.addBuffer(count);

    // Every source is new to the driver. The first turn, in which each side loads the compiler, is left out.
    Samples ours;
    Samples theirs;
    for (int turn = 0; turn <= 61; ++turn) {
        kiln.replaceInEditor(std::to_string(shown), QString::number(shown / 10 + 1));
        shown += 10;
        const double window = timed([&] {
            kiln.type("0");
            require(kiln.run() == "ok", "Kiln's run");
            QApplication::processEvents(); // paints
        });
        if (turn == 0)
            kiln.cell(0, 0); // chooses the table
        const auto* table = kiln.find<QTableView>("Buffer contents"); // with no wait for data that are still to come
        require(table->isVisible() && table->model()->index(0, 0).data() == QString::number(shown + 2),
                "Kiln's result");
        QTest::qWait(300); // for the window's background work, which must not slow the peer
        const double plain = timed([&] {
            host.build(sourceWith(shown + 1));
            host.fill(0, 1);
            host.fill(1, 0);
            host.launch(count, 64);
            require(host.firstOf(1) == static_cast<float>(shown + 3), "the plain host's result");
        });
        if (turn > 0) {
            ours.add(window);
            theirs.add(plain);
        }
    }
    ours.print("Kiln, last key to painted");
    theirs.print("resident host");
    const double ratio = ours.median() / theirs.median();
    return verdict(fmt::format("Ratio {:.3f}", ratio), "at most 1.15", ratio <= 1.15);
}

bool stopLatency()
{
    test::Workbench kiln;
    // It ends by itself within seconds, since an endless kernel can wedge a GPU.
    kiln.open(kiln.write("k.cl", "kernel void slow(global float *out) { float v = out[get_global_id(0)];\n"
                                 "for (int i = 0; i < 2000000000; i++) v = v * 0.5f + 1;\n"
                                 "out[get_global_id(0)] = v; }\n"));
    Samples times;
    for (int turn = 0; turn < 5; ++turn) {
        const QSignalSpy activity(&kiln.session->runs, &RunController::activityChanged);
        kiln.press(Qt::Key_F5);
        kiln.await([&] { return !activity.isEmpty() && activity.last()[0] == "Running slow"; });
        QTest::qWait(400);
        times.add(timed([&] {
            kiln.press(Qt::SHIFT | Qt::Key_F5);
            require(kiln.awaitOutcome().startsWith("Stopped"), "the kernel was not stopped");
            QApplication::processEvents();
        }));
    }
    times.print("Stop, key to painted");
    return verdict("The longest is " + formatDuration(times.longest()), "at most 200 ms", times.longest() <= 200e6);
}

} // namespace

int main(int argc, char** argv)
{
    const test::Scratch caches;
    qputenv("POCL_CACHE_DIR", caches.path("pocl").c_str());
    qputenv("CUDA_CACHE_DISABLE", "1"); // for the peer, as in Kiln's worker
    const QApplication application(argc, argv);
    const bool isFast = editToResult();
    return stopLatency() && isFast ? 0 : 1;
}
