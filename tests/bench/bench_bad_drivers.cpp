// Do a driver that crashes and one that hangs hold up the window, or the devices of another? The peer is the same start
// without them.

#include "tests/bench/figures.h"
#include "tests/widgets/workbench.h"

#include <QApplication>

using namespace kiln;
using namespace kiln::bench;
namespace fs = std::filesystem;

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const test::Scratch files;
    files.write("bad/crashing.icd", CRASHING_DRIVER);
    files.write("bad/hanging.icd", HANGING_DRIVER);
    fs::copy("/etc/OpenCL/vendors/pocl.icd", files.path("bad"));
    std::array<Samples, 2> shown;
    std::array<Samples, 2> usable;
    for (std::size_t turn = 0; turn < 22; ++turn) {
        qputenv("OCL_ICD_VENDORS", turn % 2 == 1 ? files.path("bad").c_str() : "pocl.icd");
        std::optional<test::Workbench> kiln;
        const double first = timed([&] { kiln.emplace(fs::path(), test::Workbench::Start::AtOnce); });
        const auto hasDevice = [&] { return kiln->session->devices.current() != nullptr; };
        shown.at(turn % 2).add(first);
        usable.at(turn % 2).add(first + timed([&] { require(kiln->await(hasDevice), "PoCL's device"); }));
    }
    shown[0].print("window, PoCL alone");
    shown[1].print("window, with bad drivers");
    usable[0].print("device, PoCL alone");
    usable[1].print("device, with bad drivers");
    const double longest = usable[1].longest();
    return verdict(fmt::format("Ratio {:.2f}, and at most {}", usable[1].median() / usable[0].median(),
                               formatDuration(longest)),
                   "1 s", longest < 1e9)
             ? 0
             : 1;
}
