// How the window copes with a 4 GiB buffer: the time to any table position, its memory, and the longest stall.

#include "tests/bench/figures.h"
#include "tests/widgets/viewers.h"
#include "widgets/buffers/charts/chart_view.h"

#include <QElapsedTimer>
#include <QTimer>

#include <random>
#include <sys/resource.h>

using namespace kiln;
using namespace kiln::bench;

namespace {

constexpr std::uint64_t side = 32768; // floats
constexpr double limit = 50e6;

/// The longest time for which the event loop did not turn while `work` ran.
template<typename Work>
double longestStall(Work&& work)
{
    QElapsedTimer sinceTick;
    qint64 longest = 0;
    const auto tick = [&] {
        longest = std::max(longest, sinceTick.nsecsElapsed());
        sinceTick.start();
    };
    QTimer ticks;
    ticks.setTimerType(Qt::PreciseTimer);
    QObject::connect(&ticks, &QTimer::timeout, tick);
    ticks.start(1);
    sinceTick.start();
    work();
    tick();
    return static_cast<double>(longest);
}

bool isFilled(const QTableView& table)
{
    const QRect area = table.viewport()->rect();
    const auto orLast = [](int found, int count) { return found < 0 ? count - 1 : found; };
    const int bottom = orLast(table.rowAt(area.bottom()), table.model()->rowCount());
    const int right = orLast(table.columnAt(area.right()), table.model()->columnCount());
    bool isFilled = true;
    for (int row = table.rowAt(0); row <= bottom; ++row) {
        for (const int column : {table.columnAt(0), right})
            isFilled = table.model()->index(row, column).data().toString() != "…" && isFilled;
    }
    return isFilled;
}

/// From Enter in the index field until every cell in sight is painted.
double jump(test::Viewers& kiln, std::mt19937_64& random)
{
    const std::uint64_t element = random() % (side * side);
    kiln.fill("Go to index", QString::number(element));
    QApplication::processEvents();
    const auto* table = kiln.find<QTableView>("Buffer contents");
    const double time = timed([&] {
        kiln.type("\n");
        kiln.await([&] { return isFilled(*table); });
        QApplication::processEvents();
    });
    require(kiln.current().section(" = ", 1).toDouble() == static_cast<double>(element % 9973), "a cell's value");
    return time;
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("POCL_MEMORY_LIMIT", "16"); // in GiB; PoCL's largest allocation is a quarter of it
    const QApplication application(argc, argv);
    test::Viewers kiln;
    kiln.write("k.cl", "kernel void k(global float *out) { size_t i = get_global_id(0); out[i] = i % 9973; }");
    kiln.open(kiln.write("k.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"]}}}},
        "buffers": {{"out": {{"type": "float", "shape": [{0}, {0}]}}}},
        "steps": [{{"launch": "k", "global": ["{0} * {0}"], "local": [256], "args": ["out"]}}]}})",
                                               side)));
    fmt::print("{} of floats on {}\n", formatBytes(4 * side * side), kiln.session->devices.current()->device.name);
    const QString outcome = kiln.run();
    require(outcome == "ok", outcome.toStdString());

    // The buffer opens as an image, so its overview and its statistics are computed together.
    const auto hasStatistics = [zeros = kiln.find<QAbstractButton>("Zeros")] { return !zeros->text().endsWith("…"); };
    const auto* image = kiln.window->findChild<ChartView*>();
    double scans = 0;
    const double stall = longestStall([&] {
        scans = timed([&] {
            require(kiln.await([&] { return hasStatistics() && image->isSettled(); }, 600'000), "the overview");
        });
    });
    require(kiln.figure("Maximum") == "9972", "the maximum");
    fmt::print("The statistics and the overview took {}.\n", formatDuration(scans));

    kiln.press(Qt::CTRL | Qt::Key_1);
    kiln.press(Qt::CTRL | Qt::Key_F11);
    std::mt19937_64 random(1);
    Samples idle;
    for (int turn = 0; turn < 100; ++turn)
        idle.add(jump(kiln, random));
    Samples busy;
    for (const char* type : {"int", "float (its own)", "uint", "float (its own)"}) { // each starts the statistics anew
        kiln.clickButton("Type and shape");
        kiln.pick(type);
        if (QByteArrayView(type).startsWith("float")) {
            QTest::qWait(30);
            do
                busy.add(jump(kiln, random));
            while (!hasStatistics());
        }
    }
    idle.print("Go to index");
    busy.print("the same, during statistics");

    const double slowest = std::max(idle.longest(), busy.longest());
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const auto memory = static_cast<std::uint64_t>(usage.ru_maxrss) << 10;
    const std::array holds{
        verdict("The slowest position took " + formatDuration(slowest), "at most 50 ms", slowest <= limit),
        verdict("The longest stall was " + formatDuration(stall), "at most 50 ms", stall <= limit),
        verdict("The window's memory peaked at " + formatBytes(memory), "under 300 MiB", memory < (300U << 20))};
    return contains(holds, false) ? 1 : 0;
}
