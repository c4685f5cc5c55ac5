#include "core/formats/assembler_log.h"
#include "core/formats/line_tables.h"
#include "core/model/text.h"
#include "core/tools/profiling/occupancy.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

#include <set>

using namespace kiln;
using namespace kiln::test;

namespace {

const Architecture nvidia = architectureFor({}, "nvidia");

/// Each row of the text, after its origin if it has one.
std::string shown(const TracedCode& code)
{
    std::string text;
    std::size_t at = 0;
    for (const TracedCode::Origin& origin : code.origins) {
        const std::size_t end = code.text.find('\n', at) + 1;
        text += (origin.line > 0 ? fmt::format("{}:{}", code.files[origin.file], origin.line) : "")
              + code.text.substr(at, end - at);
        at = end;
    }
    return text;
}

} // namespace

class TestProfiling : public QObject
{
    Q_OBJECT

private slots:
    void sectorsAndPassesAreThoseOfASlowCount()
    {
        QVERIFY(holds([] {
            std::vector<std::int64_t> offsets(32);
            std::set<std::int64_t> sectors;
            std::array<std::set<std::int64_t>, 32> banks;
            const auto range = draw<std::int64_t>(1, 500);
            for (std::int64_t& offset : offsets) {
                offset = draw(0, 3) == 0 ? idleLane : 4 * draw<std::int64_t>(0, range);
                if (offset == idleLane)
                    continue;
                sectors.insert(offset / 32);
                banks.at(offset / 4 % 32).insert(offset);
            }
            const AccessCost cost = sectorsOf(offsets, 4, 4, nvidia);
            RC_ASSERT(cost.actual == sectors.size() && cost.fewest <= cost.actual);
            RC_ASSERT(passesOf(offsets, 4, 4, true, nvidia).actual
                      == std::ranges::max(banks, {}, &std::set<std::int64_t>::size).size());
        }));
    }

    void occupancyNamesItsLimit()
    {
        const UnitCapacity h100 = capacityOf({}, nvidia).value();
        COMPARE_TEXT(occupancyOf(h100, 256, 32, 0).text(), "64 of 64 warps");
        COMPARE_TEXT(occupancyOf(h100, 256, 33, 0).text(), "48 of 64 warps, limited by registers");
        COMPARE_TEXT(occupancyOf(h100, 32, 16, 0).text(), "32 of 64 warps, limited by the local size");
        COMPARE_TEXT(occupancyOf(h100, 128, 16, 48 << 10).text(), "16 of 64 warps, limited by local memory");
    }

    void ptxLosesItsLineTable()
    {
        COMPARE_TEXT(shown(traceAssembly(".entry k()\n{\n\t.loc\t1 7 3\n$L__tmp0:\n\t@%p1 bra $L__BB0_2;\n$L__BB0_2:\n"
                                         "\t.loc 2 9 1, function_name $L__info, inlined_at 1 7 3\n\tret;\n}\n"
                                         "\t.file\t1 \"a b/k.cl\"\n\t.file 2 \"/tmp\" \"h.h\" md5 0x12\n"
                                         "\t.section\t.debug_str\n\t{\n.b8 1\n\t}\n")),
                     ".entry k()\n{\na b/k.cl:7\t@%p1 bra $L__BB0_2;\n$L__BB0_2:\nh.h:9\tret;\n}\n");
    }

    void llvmLosesItsDebugInformation()
    {
        COMPARE_TEXT(
            shown(traceLlvm("define void @k() !dbg !3 {\n  call void @llvm.dbg.value(metadata i32 0), !dbg !4\n"
                            "  store i32 1, ptr %p, !dbg !4, !tbaa !5\n}\n!2 = !DIFile(filename: \"k.cl\")\n"
                            "!3 = distinct !DISubprogram(scope: !2, file: !2, line: 1)\n"
                            "!4 = !DILocation(line: 6, column: 2, scope: !3)\n!5 = !{}\n")),
            "define void @k() {\nk.cl:6  store i32 1, ptr %p, !tbaa !5\n}\n!5 = !{}\n");
    }

    void anyTextHasAnOriginForEachRow()
    {
        QVERIFY(holds([] {
            static constexpr std::array pieces{"\n",
                                               "\n",
                                               "\t",
                                               " ",
                                               "\"",
                                               ".loc ",
                                               ".file ",
                                               "1",
                                               "99999999999",
                                               "!",
                                               " !dbg !",
                                               "scope: !",
                                               "file: !",
                                               "line:",
                                               ">:",
                                               ":",
                                               ":\t",
                                               "<k",
                                               "mov",
                                               ".section .debug_",
                                               ".amdhsa_kernel k",
                                               "; TotalNumVgprs:"};
            std::string text;
            for (int i = draw(0, 60); i > 0; --i)
                text += pick(pieces);
            resourcesInAmdCode(text, "k");
            for (const TracedCode& code : {traceAssembly(text), traceLlvm(text), traceDisassembly(text)}) {
                RC_ASSERT(std::ranges::count(code.text, '\n') == std::ssize(code.origins));
                for (const TracedCode::Origin& origin : code.origins)
                    RC_ASSERT(origin.line == 0 || origin.file < code.files.size());
            }
        }));
    }
};

QTEST_GUILESS_MAIN(TestProfiling)
#include "test_profiling.moc"
