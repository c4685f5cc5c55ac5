#include "core/building/source_reader.h"
#include "core/devices/targets.h"
#include "core/formats/workspace_file.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/planning/planner.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

const std::string source = R"(
kernel void k(float alpha, global float *out, constant int *table, local float4 *tile, uchar2 pair) {}
kernel __attribute__((reqd_work_group_size(8, 4, 1))) void fixed() {}
kernel void wide(double16 a, double16 b, double16 c) {})";

const std::string valid = R"({"format": 1, "params": {"N": 1000},
  "buffers": {"out": {"type": "float", "shape": ["N"]}, "table": {"type": "int", "shape": [4], "init": {"fill": 1}}},
  "steps": [
    {"launch": "k", "global": ["N"], "local": [10],
     "args": {"alpha": 2, "out": "out", "table": "table", "tile": {"local": 4}, "pair": [1, 2]}},
    {"launch": "fixed", "global": [16, 8]}],
  "checks": [{"buffer": "out", "expect": {"fill": 0}, "atol": 0}]})";

const DeviceInfo smallDevice{.name = "Small",
                             .limits = {.groupSize = 256,
                                        .groupExtent = {256, 256, 64},
                                        .localBytes = 1024,
                                        .allocationBytes = 8192,
                                        .globalBytes = 8200,
                                        .constantBytes = 64,
                                        .parameterBytes = 256}};

} // namespace

class TestPlanning : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    std::vector<ProgramInfo> m_programs;

    PreparedRun prepare(const std::string& text) const
    {
        const Workspace workspace = parseWorkspace(text);
        return prepareRun({workspace, resolveParams(workspace.params), m_programs, {m_scratch.path()}, &smallDevice});
    }

private slots:
    void initTestCase()
    {
        const ProgramSource program{.sources = {"/k.cl"}, .files = {{"/k.cl", source}}};
        m_programs = {{"main", SourceReader().read("main", program, {}, {}).reading.kernels}};
        m_scratch.write("odd.bin", "12345");
        m_scratch.write("two.bin", "12345678");
    }

    void resolvesAValidWorkspace()
    {
        const PreparedRun run = prepare(valid);
        QVERIFY(run.warnings.empty());
        QCOMPARE(run.launchCount, 2U);
        QVERIFY(run.plan.buffers.at(0).isOutput && !run.plan.buffers.at(1).isOutput);
        const LaunchValues values = evaluateLaunch(run.plan.launches.at(0), {});
        QCOMPARE(values.global, Shape{1000});
        QCOMPARE(values.localBytes.at(3), 64U);
        QCOMPARE(values.data.at(4), (Bytes{std::byte{1}, std::byte{2}}));
        QCOMPARE(evaluateLaunch(run.plan.launches.at(1), {}).local, (Shape{8, 4}));
    }

    void refuses_data()
    {
        columns({"from", "to", "place", "message"});
        const QString fixed = R"({"launch": "fixed", "global": [16, 8]})";
        const QString fill = R"({"fill": 1})";
        row("not a multiple", {"[10]", "[64]", "steps[0].global", "round_up(1000, 64) = 1024"});
        row("in dimension 1",
            {"[16, 8]", "[16, 9]", "steps[1].global", "9 in dimension 1 is not a multiple of local size 4"});
        row("group too large", {"[10]", "[500]", "steps[0].local", "the limit on Small is 256"});
        row("group too deep",
            {R"(["N"], "local": [10])", R"([1, 1, 128], "local": [1, 1, 128])", "steps[0].local", "which is 64"});
        row("empty group", {"[10]", "[0]", "steps[0].local", "at least 1"});
        row("other dimensions", {"[10]", "[10, 1]", "steps[0].local", "2 dimensions"});
        row("four dimensions", {"[16, 8]", "[8, 4, 1, 1]", "steps[1].global", "1 to 3"});
        row("negative offset", {"[10]", R"([10], "offset": [-1])", "steps[0].offset", "negative"});
        row("fraction", {"[10]", R"(["N / 3"])", "steps[0].local", "ceil_div"});
        row("not the required group",
            {"[16, 8]", R"([16, 8], "local": [4, 4])", "steps[1].local", "reqd_work_group_size(8, 4, 1)"});
        row("too flat for it", {"[16, 8]", "[16]", "steps[1].local", "that many dimensions"});
        row("local memory", {R"("local": 4)", R"("local": 65)", "steps[0].args.tile", "Small has 1 KiB"});
        row("no local memory", {R"("local": 4)", R"("local": 0)", "steps[0].args.tile", "at least one"});
        row("buffer for local", {R"({"local": 4})", R"("out")", "steps[0].args.tile", "size in elements"});
        row("allocation", {"1000", "3000", "buffers.out", "largest allocation on Small is 8 KiB"});
        row("all allocations", {"1000", "2048", "", "together"});
        row("constant memory", {"[4]", "[17]", "steps[0].args.table", "at most 64 B"});
        row("argument space",
            {fixed, R"({"launch": "wide", "global": [1], "args": [1, 2, 3]})", "steps[1]", "take 384 B"});
        row("argument size", {": 2,", R"(: {"type": "double", "value": 2},)", "steps[0].args.alpha", "8 bytes"});
        row("argument count", {fixed, R"({"launch": "wide", "global": [1], "args": [1]})", "steps[1].args",
                               "3 arguments (a, b, c), not 1"});
        row("misspelt argument", {"alpha", "alhpa", "steps[0].args", "Did you mean \"alpha\"?"});
        row("missing argument", {R"("alpha": 2,)", "", "steps[0].args", "needs a value for alpha"});
        row("buffer for a number", {": 2,", R"(: "out",)", "steps[0].args.alpha", "is a buffer"});
        row("number for a buffer", {R"("out": "out")", R"("out": 3)", "steps[0].args.out", "no buffer"});
        row("lanes", {"[1, 2]", "[1, 2, 3]", "steps[0].args.pair", "list of 2"});
        row("lane too large", {"[1, 2]", "[1, 256]", "steps[0].args.pair", "256 does not fit"});
        row("misspelt kernel", {"fixed", "fixd", "steps[1].launch", "Did you mean \"fixed\"?"});
        row("misspelt type", {"float", "flaot", "buffers.out.type", "Did you mean \"float\"?"});
        row("too few values", {fill, R"({"values": [1, 2]})", "buffers.table.init.values", "cycle"});
        row("bad value", {fill, R"({"values": [1, 2, 0.5, 4]})", "buffers.table.init.values[2]", "fraction"});
        row("empty range", {fill, R"({"random": [3, 3]})", "buffers.table.init", "excluded"});
        row("range overflows", {fill, R"({"range": [2147483646, 1]})", "buffers.table.init", "Element 3"});
        row("ragged file", {fill, R"({"file": "odd.bin"})", "buffers.table.init", "5 bytes"});
        row("short file", {fill, R"({"file": "two.bin"})", "buffers.table.init", "holds 2 elements"});
        row("missing file", {fill, R"({"file": "none.npy"})", "buffers.table.init", "none.npy"});
        row("unlike buffers", {R"({"fill": 0})", R"({"buffer": "table"})", "checks[0].expect", "cannot be compared"});
        row("negative tolerance", {R"("atol": 0)", R"("atol": -1)", "checks[0].atol", "from 0 up"});
        row("swap", {fixed, R"({"swap": ["out", "tabel"]})", "steps[1].swap", "Did you mean \"table\"?"});
        row("one turn of a loop",
            {fixed, R"({"repeat": 9, "as": "t", "steps": [{"launch": "fixed", "global": ["t == 7 ? 9 : 8", 4]}]})",
             "steps[1].steps[0].global", "at t = 7"});
        row("commands", {fixed, R"({"repeat": "1 << 40", "steps": [{"repeat": "1 << 40", "steps": []}]})",
                         "steps[1].steps[0].repeat", "10,000,000 commands"});
        row("launches around a loop",
            {fixed, R"({"repeat": 9999999, "steps": [)" + fixed + "]}, " + fixed, "", "10,000,000 commands"});
    }
    void refuses()
    {
        QFETCH(QString, message);
        const Outcome outcome = attempt([&] { prepare(replaced(valid, cell("from"), cell("to"))); });
        VERIFY_CONTAINS(outcome.message, message);
        COMPARE_TEXT(outcome.place, cell("place"));
        QCOMPARE(outcome.status, Status::Invalid);
    }

    void anotherTypeOfBufferOnlyWarns()
    {
        COMPARE_TEXT(prepare(replaced(valid, "float", "uint")).warnings.at(0).message,
                     "steps[0].args.out: The buffer \"out\" holds uint, and the parameter points to float.");
    }

    void aBufferThatWouldBeMisreadIsRefused()
    {
        VERIFY_REFUSED(prepare(replaced(valid, "float", "half")),
                       R"(holds half, and the parameter points to float. The kernel would misread its bytes.)");
        m_scratch.write("a.pgm", "P5 1 1 255\nA");
        VERIFY_REFUSED(prepare(replaced(valid, R"("type": "float", "shape": ["N"])", R"("init": {"file": "a.pgm"})")),
                       R"(Give the buffer "type": "float".)");
    }

    void countsAKernelsOwnLocalMemory()
    {
        const auto restore = qScopeGuard([this, programs = m_programs] { m_programs = programs; });
        m_programs[0].kernels[0].resources = {.groupSize = 8, .localBytes = 960};
        VERIFY_CONTAINS(prepare(valid).warnings.at(0).message, "up to 8");
        m_programs[0].kernels[0].resources = {.groupSize = 8, .localBytes = 961};
        VERIFY_REFUSED(prepare(valid), "961 B of it declared in the kernel");
    }

    void aKernelInTwoProgramsNeedsAChoice()
    {
        m_programs.push_back({"other", {m_programs[0].kernels.at(1)}});
        const auto restore = qScopeGuard([this] { m_programs.pop_back(); });
        VERIFY_REFUSED(prepare(valid), "choose one with \"program\"");
        COMPARE_TEXT(prepare(replaced(valid, "[16, 8]", R"([16, 8], "program": "other")")).plan.launches.at(1).program,
                     "other");
    }

    void choosesADevice()
    {
        const auto driver = [](const std::string& name, const std::string& vendor, DeviceType type) {
            const DeviceInfo device{.id = name + ":0", .name = "Chip", .vendor = vendor, .type = type};
            return DriverStatus{std::make_shared<Driver>(Host(), DriverInfo{name, "icd"}, name, DeviceSetup()),
                                Outcome(),
                                {{.devices = {device}}}};
        };
        std::vector drivers{driver("sim", "Bristol", DeviceType::Simulator), driver("host", "Acme", DeviceType::Cpu),
                            driver("card", "Big Corp", DeviceType::Gpu)};
        COMPARE_TEXT(chooseTarget(drivers, "").device.id, "card:0");
        COMPARE_TEXT(chooseTarget(drivers, "CPU").device.id, "host:0");
        COMPARE_TEXT(chooseTarget(drivers, "sim:0").device.id, "sim:0");
        COMPARE_TEXT(chooseTarget(drivers, "nothing, BIG c,acme").device.id, "card:0");
        VERIFY_REFUSED(chooseTarget(drivers, "nothing"), "The devices are: sim:0 (Chip), host:0");
        drivers.pop_back();
        COMPARE_TEXT(chooseTarget(drivers, "").device.id, "host:0");
        VERIFY_REFUSED(chooseTarget(drivers, "gpu"), "No device matches");
        drivers.pop_back();
        VERIFY_REFUSED(chooseTarget(drivers, ""), "runs only when you choose it");
    }
};

QTEST_GUILESS_MAIN(TestPlanning)
#include "test_planning.moc"
