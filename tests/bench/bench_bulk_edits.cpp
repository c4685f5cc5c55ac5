// Commands that change every line of a source, on 10,000 lines against the same on 1,000.

#include "tests/bench/figures.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"

#include <QApplication>

#include <ctime>

using namespace kiln;
using namespace kiln::bench;

namespace {

using Times = std::vector<std::pair<std::string, Samples>>;

/// The processor time of the window's thread, which other programs on the machine do not add to.
double threadNanoseconds()
{
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

Times timeCommands(std::size_t lines)
{
    test::Workbench kiln;
    const std::string source = test::repeated("constant float weights = 1.5f * (2 + 3); // a note\n", lines);
    kiln.open(kiln.write("k.cl", source));
    Times times;
    for (int turn = 0; turn < 5; ++turn) {
        std::size_t command = 0;
        const auto measure = [&](const char* name, const std::function<void()>& work) {
            const std::string before = kiln.editor()->bytes();
            const double start = threadNanoseconds();
            work();
            QApplication::processEvents();
            (turn == 0 ? times.emplace_back(name, Samples()) : times[command++])
                .second.add(threadNanoseconds() - start);
            require(kiln.editor()->bytes() != before, name);
        };
        const auto press = [&](const char* name, const QKeySequence& keys) {
            kiln.press(QKeySequence::SelectAll);
            measure(name, [&] { kiln.press(keys); });
        };
        press("comment", Qt::CTRL | Qt::Key_Slash);
        press("undo it", QKeySequence::Undo);
        press("redo it", QKeySequence::Redo);
        press("uncomment", Qt::CTRL | Qt::Key_Slash);
        press("indent", Qt::Key_Tab);
        press("unindent", Qt::SHIFT | Qt::Key_Tab);
        kiln.press(Qt::CTRL | Qt::Key_H);
        kiln.fill("Find", "float");
        kiln.fill("Replace with", "double");
        measure("Replace All", [&] { kiln.clickButton("Replace All"); });
        kiln.press(Qt::Key_Escape);
        press("undo Replace All", QKeySequence::Undo);
        require(kiln.editor()->bytes() == source, "the text is not back as it was");
    }
    return times;
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const Times few = timeCommands(1'000);
    const Times many = timeCommands(10'000);
    double worst = 0;
    for (std::size_t i = 0; i < few.size(); ++i) {
        few[i].second.print(few[i].first + ", 1,000");
        many[i].second.print(many[i].first + ", 10,000");
        worst = std::max(worst, many[i].second.median() / few[i].second.median());
    }
    return verdict(fmt::format("Ten times the lines take up to {:.1f} times as long", worst), "at most 12", worst <= 12)
             ? 0
             : 1;
}
