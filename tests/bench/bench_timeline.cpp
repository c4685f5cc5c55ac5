// The timeline's slowest frame at every zoom, and its memory, for runs of 1 and 10 million commands.

#include "core/session/session.h"
#include "tests/bench/figures.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"
#include "widgets/timeline/timeline_panel.h"

#include <QApplication>
#include <QEventLoop>

#include <ctime>
#include <malloc.h>
#include <random>
#include <sys/resource.h>

using namespace kiln;
using namespace kiln::bench;

namespace {

double threadTime()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

double heapBytes()
{
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// Uploads, kernels and downloads on a queue each, and an out-of-order queue with up to six kernels at once. All are
/// busy throughout, with 512 commands in flight and lengths that vary a hundredfold.
std::shared_ptr<FinishedRun> makeRun(std::size_t count)
{
    auto run = std::make_shared<FinishedRun>();
    RunResult& result = run->result;
    result.labels = {{EventKind::Write, "input", "upload", 1 << 20, 0, {0}},
                     {EventKind::Kernel, "blur_rows", "compute", 0, 0, {1}, {0}},
                     {EventKind::Kernel, "blur_columns", "compute", 0, 0, {2}},
                     {EventKind::Copy, "rows → kept", "compute", 1 << 20, 0, {3}},
                     {EventKind::Read, "output", "download", 1 << 20, 0, {4}, {2}},
                     {EventKind::Kernel, "histogram", "loose", 0, 0, {5}},
                     {EventKind::Kernel, "reduce", "loose", 0, 0, {6}},
                     {EventKind::Kernel, "scan_blocks", "loose", 0, 0, {7}}};
    constexpr std::int64_t built = 300'000'000, period = 30'000, inFlight = 64 * period;
    constexpr std::array<std::int64_t, 8> longest{period, 10'000, 10'000, 10'000, period, 60'000, 60'000, 60'000};
    constexpr std::array<std::int64_t, 8> offset{0, 0, 10'000, 20'000, 0, 7000, 3000, 0};
    std::mt19937 random(1);
    result.host.push_back({HostSpan::Kind::Build, 0, built});
    result.events.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t label = i % 8, turn = i / 8;
        const std::int64_t queued = built + turn * period;
        const std::int64_t started = queued + inFlight + offset.at(label);
        const std::int64_t duration = longest.at(label) * static_cast<std::int64_t>(1 + random() % 100) / 101;
        result.events.push_back({queued, started - 3000, started, started + duration, label, turn});
        if (i % 256 == 0) {
            result.host.push_back({HostSpan::Kind::Enqueue, queued, queued + 8 * period});
            result.host.push_back({HostSpan::Kind::Wait, queued + 8 * period, queued + 32 * period});
        }
    }
    return run;
}

template<typename Change>
void prepare(TimelineState& state, std::string_view name, Change&& change)
{
    const double before = threadTime();
    const double time = timed([&] {
        change();
        while (!state.isReady())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    });
    const double spent = threadTime() - before;
    fmt::print("{} took {}, of which {} on the UI thread.\n", name, formatDuration(time), formatDuration(spent));
}

/// Paints the whole panel at each zoom from all of the run to 10 ns. Each frame is somewhere else, so that the
/// processor's caches do not help, and has a selection and a measured range.
double slowestFrame(TimelinePanel& panel, std::string_view name)
{
    TimelineState& state = panel.state();
    const TimeSpan steps = state.index()->steps();
    std::mt19937 random(2);
    Samples wall, processor;
    for (int zoom = 0; state.limits().length() / std::exp2(zoom / 4.0) > 8; ++zoom) {
        for (int place = 0; place < 3; ++place) {
            const double length = state.limits().length() / std::exp2(zoom / 4.0);
            const double middle = steps.at(std::uniform_real_distribution(0.05, 0.95)(random));
            state.setView({middle - length / 2, middle + length / 2});
            state.setRange(state.view().part(0.4, 0.6));
            state.select({});
            state.stepSelection(1, 0);
            if (zoom % 8 == 0 && place == 0)
                emit state.contentChanged(); // as after a run: the overview is drawn anew
            const double before = threadTime();
            wall.add(timed([&] { panel.repaint(); }));
            processor.add(threadTime() - before);
        }
    }
    wall.print(name);
    processor.print("    the thread's CPU time");
    return wall.longest();
}

bool measure(Session& session, TimelinePanel& panel, std::size_t count, double limit)
{
    TimelineState& state = panel.state();
    const double empty = heapBytes();
    const std::shared_ptr<FinishedRun> run = makeRun(count);
    prepare(state, fmt::format("Laying out {}", plural(count, "event")), [&] { session.runs.showRun(run); });
    require(state.index() != nullptr, state.failure());
    QCoreApplication::processEvents();
    require(state.index()->rows().size() >= 9, "commands overlap");
    double slowest = slowestFrame(panel, "a frame");
    const double plain = (heapBytes() - empty) / static_cast<double>(count);

    prepare(state, "Filtering", [&] { state.setFilter("blur, input, output, reduce, scan"); });
    require(state.filtered()->count == count / 8 * 6, "the filter");
    slowest = std::max(slowest, slowestFrame(panel, "a frame with a filter"));
    const double filtered = (heapBytes() - empty) / static_cast<double>(count);
    state.setFilter({});

    const bool isFast =
        verdict("The slowest frame took " + formatDuration(slowest), formatDuration(limit), slowest <= limit);
    const bool isSmall =
        verdict(fmt::format("An event takes {:.1f} bytes, {} of them its own, and {:.1f} with a filter", plain,
                            sizeof(Event), filtered),
                "under 100", filtered < 100);
    return isFast && isSmall;
}

bool measureAlone(std::size_t count, double limit)
{
    Session session;
    Navigation navigation(session.document);
    TimelinePanel panel({session.document, session.inspection, session.runs, session.replay, navigation});
    panel.resize(1920, 400);
    panel.show();
    while (session.devices.isScanning())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return measure(session, panel, count, limit);
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    applyTheme(false);
    const bool small = measureAlone(1'000'000, 16e6);
    const bool large = measureAlone(10'000'000, 33e6);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("The whole process's peak was {:.1f} bytes for each of the 10 million.\n",
               static_cast<double>(usage.ru_maxrss) * 1024 / 1e7);
    return small && large ? 0 : 1;
}
