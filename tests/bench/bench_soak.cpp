// A long day in one window: 2,000 edits, runs, crashes and Stops in a seeded order. What the window holds at the end is
// held against what it held after 200.

#include "tests/bench/figures.h"
#include "tests/bench/process_tree.h"
#include "tests/widgets/workbench.h"

#include <QApplication>
#include <QSignalSpy>
#include <QTabBar>

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <random>

using namespace kiln;
using namespace kiln::bench;
namespace fs = std::filesystem;

namespace {

struct Holdings
{
    std::size_t processes = 0, descriptors = 0, threads = 0, files = 0;
    double ownBytes = 0, allBytes = 0;

    void print(std::string_view when) const
    {
        fmt::print(
            "{:<12} {} helpers, {} descriptors, {} threads, {} temporary files; {:.1f} MiB, {:.1f} with helpers\n",
            when, processes, descriptors, threads, files, ownBytes / 0x1p20, allBytes / 0x1p20);
    }
};

/// A driver's linker that was killed with its worker is init's to bury, and here this process is init. Kiln's own
/// helpers lead their groups, so one of those that is left unburied still counts.
void buryOrphans()
{
    for (const pid_t process : familyOf(::getpid())) {
        std::string name;
        std::ifstream(fmt::format("/proc/{}/comm", process)) >> name;
        if (::getpgid(process) != process && ::waitpid(process, nullptr, WNOHANG) == process)
            fmt::print("Buried a helper's dead child, {}\n", name);
    }
}

Holdings holdings(const fs::path& temporary)
{
    buryOrphans();
    Holdings held;
    const std::vector<pid_t> family = familyOf(::getpid());
    held.processes = family.size() - 1;
    held.threads = entriesOf(::getpid(), "task").size();
    held.files = std::distance(fs::recursive_directory_iterator(temporary), {});
    held.ownBytes = residentBytes(::getpid());
    for (const pid_t process : family) {
        held.descriptors += entriesOf(process, "fd").size();
        held.allBytes += residentBytes(process);
    }
    return held;
}

class Day : public test::Workbench
{
public:
    explicit Day(const test::Scratch& home)
        : Workbench(home.path())
    {
        // Mode 2 ends by itself within seconds, since an endless kernel can wedge a GPU.
        home.write("k.cl",
                   "kernel void k(global float *out, int mode, int n) { float v = 100;\n"
                   "if (mode == 1) out[(size_t)1 << 42] = v;\n"
                   "if (mode == 2 && get_global_id(0) == 0) for (int i = 0; i < 2000000000; i++) v = v * 0.5f + 1;\n"
                   "out[get_global_id(0)] = v + n; }\n");
        open(home.write("k.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
            "buffers": {"out": {"type": "float", "shape": [256, 256]}},
            "steps": [{"launch": "k", "global": [65536], "local": [64], "args": {"out": "out", "mode": 0, "n": 0}}]})"));
    }

    void doSomething()
    {
        const std::array deeds{&Day::editSource, &Day::editArgument, &Day::save,       &Day::look,
                               &Day::runWell,    &Day::crash,        &Day::runAndStop, &Day::loseAHelper};
        std::discrete_distribution<std::size_t> choose{22, 16, 3, 8, 30, 10, 10, 1};
        (this->*deeds.at(choose(m_random)))();
        QTest::qWait(m_random() % 10 == 0 ? 250 : 1); // some pauses let the editor's libclang work
    }

    /// The same state at each reckoning: a worker that has built and run one new source.
    void settle()
    {
        crash();
        setConstant(m_unseen++);
        runWell();
        QTest::qWait(3000);
    }

private:
    void setConstant(int constant)
    {
        replaceInEditor(std::to_string(m_constant), QString::number(constant));
        m_constant = constant;
    }
    void editSource() { setConstant(m_random() % 8 == 0 ? m_unseen++ : 100 + static_cast<int>(m_random() % 10)); }
    void editArgument() { fill("n", QString::number(m_n = static_cast<int>(m_random() % 100))); }
    void save() { press(QKeySequence::Save); }

    void look()
    {
        if (auto* views = find<QTabBar>("Views"); views->isVisible())
            QTest::mouseClick(views, Qt::LeftButton, {},
                              views->tabRect(static_cast<int>(m_random() % views->count())).center());
        press(Qt::ALT | (m_random() % 2 == 0 ? Qt::Key_4 : Qt::Key_9)); // the timeline or the runs
    }

    void runWell()
    {
        fill("mode", "0");
        const QString outcome = run();
        require(outcome == "ok", outcome.toStdString());
        require(cell(0, 0) == QString::number(m_constant + m_n), "a run's result");
    }

    void crash()
    {
        fill("mode", "1");
        require(run().contains("crashed"), "the kernel did not crash");
    }

    /// Half are stopped at whatever they are doing, and the others in the kernel.
    void runAndStop()
    {
        fill("mode", "2");
        const QSignalSpy activity(&session->runs, &RunController::activityChanged);
        press(Qt::Key_F5);
        if (m_random() % 2 == 0)
            QTest::qWait(static_cast<int>(m_random() % 150));
        else
            await([&] { return !activity.isEmpty() && activity.last()[0] == "Running k"; });
        press(Qt::SHIFT | Qt::Key_F5);
        require(awaitOutcome().startsWith("Stopped"), "the kernel was not stopped");
    }

    void loseAHelper()
    {
        for (const pid_t process : familyOf(::getpid())) {
            std::error_code gone;
            if (fs::read_symlink(fmt::format("/proc/{}/exe", process), gone).filename() == "kiln-lang")
                ::kill(process, SIGKILL);
        }
        editSource();
    }

    std::mt19937 m_random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same day each time
    int m_constant = 100, m_n = 0, m_unseen = 1000;
};

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const test::Scratch home;
    const fs::path temporary = home.path("tmp");
    fs::create_directory(temporary);
    qputenv("TMPDIR", temporary.c_str());
    qputenv("POCL_CACHE_DIR", home.path("pocl").c_str());
    ::prctl(PR_SET_CHILD_SUBREAPER, 1); // so that an orphan still counts

    std::optional<Day> day(home);
    const auto reckonAfter = [&](int deeds, std::string_view when) {
        for (int i = 0; i < deeds; ++i)
            day->doSomething();
        day->settle();
        const Holdings held = holdings(temporary);
        held.print(when);
        return held;
    };
    const Holdings early = reckonAfter(200, "after 200");
    reckonAfter(800, "after 1,000");
    const Holdings late = reckonAfter(1000, "after 2,000");
    day.reset();
    const Holdings closed = holdings(temporary);
    closed.print("closed");
    for (const fs::path& left : fs::recursive_directory_iterator(temporary))
        fmt::print("  {}\n", left.lexically_relative(temporary).string());

    const bool leaks = late.processes > early.processes || late.descriptors > early.descriptors
                    || late.files > early.files || closed.processes > 0 || closed.files > 0;
    const bool isTight =
        verdict(leaks ? "Something leaked" : "Nothing leaked", "no process, descriptor or file", !leaks);
    const double own = late.ownBytes / early.ownBytes;
    const double all = late.allBytes / early.allBytes;
    return verdict(fmt::format("Memory ratio {:.3f}, and {:.3f} with helpers", own, all), "at most 1.1",
                   std::max(own, all) <= 1.1)
                && isTight
             ? 0
             : 1;
}
