#include "core/devices/run_data.h"
#include "core/tools/checking/check.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <QDirIterator>

using namespace kiln;
using namespace kiln::test;

namespace {

using Contents = std::map<std::string, Bytes>;

Contents contentsOf(const Report& report)
{
    Contents contents;
    for (const BufferResult& buffer : report.result.value().buffers)
        contents[buffer.layout.name] =
            RunData(report.target->driver, report.result->id).read(buffer.layout.name, 0, buffer.layout.count());
    return contents;
}

/// Writes valid code with side effects in awkward places. All arithmetic is unsigned, so none of it is undefined.
class RandomCode
{
public:
    std::string kernel()
    {
        std::string body;
        for (int i = 0; i < 12; ++i)
            body += statement(2) + "\n";
        return fmt::format(R"(typedef struct {{ uchar tag; uint4 lanes; uint list[4]; }} Record;
            #define TWICE(x) ((x) + (x))
            constant uint table[4] = {{3, 1, 4, 1}};
            uint *pick(uint *a, uint *b, uint n) {{ return n % 2 ? a : b; }}
            uint bump(uint *p) {{ if (*p % 3 == 0) return ++*p; return *p -= 2; }}
            kernel void k(global uint *all) {{
                global uint *out = all + 8 * get_global_id(0);
                uint a = get_global_id(0), b = 5, n = 0, own[4] = {{1, 2}}, *p = own;
                Record r = {{7}};
                {}
                out[4] = a; out[5] = b + n; out[6] = own[0] ^ own[1] ^ own[2] ^ own[3];
                out[7] = r.tag + r.lanes.x + r.lanes.y + r.lanes.w + r.list[0] + r.list[3];
            }})",
                           body);
    }

private:
    std::string place(int depth)
    {
        const std::string index = depth > 0 ? fmt::format("({}) % 4", value(depth - 1)) : "1";
        return fmt::format(
            fmt::runtime(pick(std::array{"a", "b", "own[{}]", "out[{}]", "*(p + {})", "r.list[{}]", "(&r)->lanes.y",
                                         "r.lanes.wx.s0", "r.tag", "*pick(&a, &b, {})", "({})[out]"})),
            index);
    }

    std::string value(int depth)
    {
        if (depth == 0)
            return pick(std::array{"a", "b", "3u", "(uint)sizeof own[n++]"});
        return fmt::format(
            fmt::runtime(pick(std::array{"(uint){2}", "({0} + {1})", "{0} * {1}", "({0} / ({1} | 1))", "TWICE({0})",
                                         "(uint)clz(((global uchar *)out)[({0}) % 4])", "({0} % 2 ? {1} : {2})",
                                         "(uint)({0} && {1})", "table[({0}) % 4]", "max((uint){0}, (uint){1})",
                                         "vload2(({0}) % 2, out).y", "as_uint(as_uchar4((uint)({0})).wzyx)",
                                         "((uint2)({0}, {1})).y", "({0}, {1})"})),
            value(depth - 1), value(depth - 1), place(depth - 1));
    }

    std::string statement(int depth)
    {
        if (depth == 0 || draw(0, 1) == 0)
            return fmt::format(
                fmt::runtime(pick(std::array{"{0} = {1};", "{0} += {1};", "{0} ^= {1};", "n += ({0})++;",
                                             "own[n++ % 4] = {1};", "n += bump(&b);", "r.lanes.xw = (uint2)({1}, n);",
                                             "vstore2((uint2)(n), ({1}) % 2, own);"})),
                place(2), value(2));
        const int label = ++m_labels;
        return fmt::format(
            fmt::runtime(pick(
                std::array{"if (({0}) % 2) {1} else {2}",
                           "for (uint i = 0; i < 3; i++) {{ if (({0}) % 3 == i) continue; {1} if (a % 2) break; {2} }}",
                           "switch (({0}) % 3) {{ case 0: {1} case 1: {2} break; default: n++; }}",
                           "do {1} while (n++ % 4 == 0);", "{{ if (({0}) % 2) goto skip{3}; {1} skip{3}: {2} }}"})),
            value(1), statement(depth - 1), statement(depth - 1), label);
    }

    int m_labels = 0;
};

} // namespace

/// The instrumented copy of a valid kernel computes what the kernel does, and finds nothing.
class TestInstrumenter : public QObject
{
    Q_OBJECT

    /// Empty if all is well.
    std::string differenceIn(const Job& job)
    {
        const Report run = m_pipeline.perform(Goal::Run, job, &m_target, {});
        if (!run.result)
            return run.outcome.text();
        const Contents plain = contentsOf(run);
        const CheckReport check = checkOnDevice(m_pipeline, {job, m_target}, {}, {});
        if (!check.summary().starts_with("Clean"))
            return fmt::format("{} {}", check.report.outcome.text(), fmt::join(check.gaps, " "));
        for (const auto& [name, bytes] : contentsOf(check.report)) {
            if (bytes != plain.at(name) && name != "nodes") // the svm example's addresses
                return name + " differs";
        }
        return {};
    }

    Pipeline m_pipeline;
    Target m_target = chooseTarget(loadDrivers(), "pocl");

private slots:
    void everyExampleGivesTheSameData_data()
    {
        columns({"path"});
        for (QDirIterator files(EXAMPLES, {"*.kiln"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            const QFileInfo file = files.nextFileInfo();
            if (file.dir().dirName() != "bugs")
                row(qPrintable(file.baseName()), {file.filePath()});
        }
    }

    void everyExampleGivesTheSameData()
    {
        qputenv("KILN_PYTHON", "/usr/bin/python3");
        Job job = openJob(cell("path"));
        job.files.mayRunPython = true;
        COMPARE_TEXT(differenceIn(job), "");
    }

    void randomCodeGivesTheSameData()
    {
        const Scratch files;
        const auto workspace =
            files.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": "k.cl", "options": "-w"}},
            "buffers": {"out": {"type": "uint", "shape": [128], "init": {"expr": "i * 7"}}}, "steps": [{"launch": "k", "global": [16], "local": [4], "args": ["out"]}]})");
        if (!qEnvironmentVariableIsSet("RC_PARAMS")) // each case takes two builds
            qputenv("RC_PARAMS", "seed=1 max_success=8 noshrink=1");
        QVERIFY(holds([&] {
            const std::string source = RandomCode().kernel();
            files.write("k.cl", source);
            RC_LOG() << source;
            RC_ASSERT(differenceIn(openJob(workspace)) == std::string());
        }));
    }
};

QTEST_GUILESS_MAIN(TestInstrumenter)
#include "test_instrumenter.moc"
