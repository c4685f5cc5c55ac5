#include "core/engine/simulation/oclgrind_log.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

// As Oclgrind 21.10 words them.
const std::array<std::string, 3> reports{
    "Invalid write of size 4 at global memory address 0x1fffffffffffc\n\tKernel: k\n\tEntity: Global(3,1,0) "
    "Local(3,1,0) Group(0,0,0)\n"
    "\t  store i32 1, i32 addrspace(1)* %arrayidx, align 4, !dbg !30\n\tAt line 7 (column 10) of ./kiln-folder-0/a: "
    "(b).cl:\n\t  (source not available)\n\t",
    "Work-group divergence detected (barrier)\n\tKernel:     k\n\tWork-group: (1,0,0)\n\tOnly 36 out of 64 work-items "
    "executed barrier\n"
    "\t  call spir_func void @_Z7barrierj(i32 noundef 1) #4, !dbg !35\n\tAt line 10 (column 5) of k.cl:\n\t  (source "
    "not available)\n\t",
    "OCLGRIND FATAL ERROR (./src/core/WorkItem.cpp:1)\nUndefined external function: f\n\tKernel: k\n\tEntity: "
    "(unknown)\n\t(location unknown)\n\t"};

std::string digestOf(const SimulatorReport& report)
{
    std::string text = fmt::format("{} {}/{}", spaceName(report.space), report.part, report.whole);
    if (report.address) {
        const auto [allocation, offset] = splitAddress(report.space, *report.address);
        text += fmt::format(" #{}{:+}", allocation, offset);
    }
    for (const SimulatorReport::Participant& participant : report.participants)
        text +=
            fmt::format(" [{}:{}:{} {} in {}]", participant.site.file, participant.site.line, participant.site.column,
                        fmt::join(participant.site.item, ","), fmt::join(participant.group, ","));
    return text;
}

} // namespace

class TestSimulation : public QObject
{
    Q_OBJECT

private slots:
    void readsReports()
    {
        COMPARE_TEXT(digestOf(parseSimulatorReport(reports[0])),
                     "global 0/0 #2-4 [./kiln-folder-0/a: (b).cl:7:10 3,1,0 in 0,0,0]");
        COMPARE_TEXT(digestOf(parseSimulatorReport(reports[1])), "global 36/64 [k.cl:10:5  in 1,0,0]");
        COMPARE_TEXT(parseSimulatorReport(reports[2]).headline, "Undefined external function: f");
        QCOMPARE(parseSimulatorReport("\n").cause, SimulatorReport::Cause::None);
    }

    void aDamagedReportGivesWholeIdsOrNone()
    {
        QVERIFY(holds([] {
            std::string text = pick(reports);
            text.erase(draw<std::size_t>(0, text.size()), draw<std::size_t>(0, 60));
            text.insert(draw<std::size_t>(0, text.size()),
                        pick(std::array{"", "\n", ",", ")", "99999999999999999999999"}));
            for (const SimulatorReport::Participant& participant : parseSimulatorReport(text).participants)
                RC_ASSERT(participant.site.item.size() % 3 == 0U && participant.group.size() % 3 == 0U);
        }));
    }
};

QTEST_GUILESS_MAIN(TestSimulation)
#include "core/formats/digest.h"
#include "test_simulation.moc"
