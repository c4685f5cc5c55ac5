#include "core/model/text.h"
#include "tests/core/pipeline/rig.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr std::string_view shapes = R"(
    typedef enum { OFF, ON = 5 } Mode;
    typedef struct { char tag; float3 pos; } Inner;
    typedef union { uchar byte; uint word; float real; } Either;
    struct __attribute__((packed)) Tight { char c; long l; short s; };
    typedef struct {
        Inner inner[2];
        short grid[2][3];
        Either either;
        Mode mode;
        union { int whole; float part; };
        struct Tight tight;
        int wide __attribute__((aligned(64)));
    } Outer;
    kernel void unpack(Outer o, global long *out) {
        out[0] = o.inner[1].tag; out[1] = o.inner[1].pos.z; out[2] = o.grid[1][2]; out[3] = o.either.word;
        out[4] = o.mode; out[5] = o.part; out[6] = o.tight.l; out[7] = o.wide;
    }
    kernel void tight(global struct Tight *t) { t[get_global_id(0)].l += t[get_global_id(0)].s; }
    kernel void smudge(global uchar *bytes) { bytes[1] = bytes[2] = 0xff; }
    kernel void inner(Inner value, global Inner *out) { out[0] = value; }
    kernel void either(Either value) {}
)";

/// Declares random structs and unions, of which later ones may hold earlier ones.
std::string randomDeclarations(int count)
{
    std::string text = "typedef enum { A, B } E;\n";
    for (int t = 0; t < count; ++t) {
        text += fmt::format("typedef {} {} {{", draw(0, 4) == 0 ? "union" : "struct",
                            pick(std::array{"", "", "", "__attribute__((packed))", "__attribute__((aligned(32)))"}));
        for (int f = draw(1, 5); f > 0; --f) {
            const std::string type =
                t > 0 && draw(0, 3) == 0 ? fmt::format("T{}", draw(0, std::min(t - 1, 5)))
                : draw(0, 9) == 0
                    ? "E"
                    : fmt::format("{}{}", pick(std::array{"char", "ushort", "int", "ulong", "float", "double"}),
                                  pick(std::array{"", "", "", "2", "3", "4", "8", "16"}));
            text += fmt::format(
                " {} f{}{}{};", type, f, pick(std::array{"", "", "", "[3]", "[2][2]"}),
                pick(std::array{"", "", "", "", " __attribute__((aligned(16)))", " __attribute__((packed))"}));
        }
        text += fmt::format(" }} T{};\n", t);
    }
    return text;
}

} // namespace

class TestStructs : public QObject
{
    Q_OBJECT

    Rig m_rig;

private slots:
    void passes_data()
    {
        columns({"buffer", "launch", "expect"});
        row("every shape by value", {R"("type": "long", "shape": [8])", R"("unpack", "global": [1], "args": [{
                "inner": [0, {"tag": -3, "pos": [1, 2, "1 + 2"]}], "grid": [7, [4, 5, 6]], "either": {"real": 1},
                "mode": "ON", "part": 2.5, "tight": [1, -9223372036854775807, 2], "wide": true}, "b"])",
                                     R"({"values": [-3, 3, 6, "0x3f800000", 5, 2, -9223372036854775807, 1]})"});
        row("packed, by its tag",
            {R"("type": "Tight", "shape": [3], "init": {"expr": {"c": 1, "l": "i << 40", "s": 2}})",
             R"("tight", "global": [3], "args": ["b"])", R"({"expr": {"c": 1, "l": "(i << 40) + 2", "s": 2}})"});
        row("one number for all", {R"("type": "struct Tight", "shape": [2], "init": {"fill": 4})",
                                   R"("tight", "global": [2], "args": ["b"])", R"({"fill": [4, 8, 4]})"});
        row("padding is ignored", {R"("type": "Inner", "shape": [1], "init": {"fill": 1})",
                                   R"("smudge", "global": [1], "args": ["b"])", R"({"fill": 1})"});
        row("so are a union's other members",
            {R"("type": "Either", "shape": [1], "init": {"fill": {"byte": 9}})",
             R"("smudge", "global": [1], "args": ["b"])", R"({"fill": {"byte": 9}})"});
    }
    void passes()
    {
        const Report report = m_rig.run(
            shapes,
            fmt::format(
                R"("buffers": {{"b": {{{}}}}}, "steps": [{{"launch": {}}}], "checks": [{{"buffer": "b", "expect": {}}}])",
                cell("buffer"), cell("launch"), cell("expect")));
        COMPARE_TEXT(report.outcome.text(), "");
        for (const Diagnostic& diagnostic : report.diagnostics)
            QVERIFY2(diagnostic.message.find("confirm") == std::string::npos, diagnostic.message.c_str());
    }

    void refuses_data()
    {
        columns({"kernel", "args", "message"});
        row("missing", {"inner", R"({"tag": 1}, "b")", "args.value: Inner also needs a value for pos."});
        row("unknown", {"inner", R"({"tag": 1, "pso": 2}, "b")", R"(Inner has no field "pso". Did you mean "pos"?)"});
        row("too large", {"inner", R"({"tag": 300, "pos": 0}, "b")", "args.value.tag: 300 does not fit the type char"});
        row("too large for one", {"inner", R"(300, "b")", "args.value.tag: 300 does not fit"});
        row("lanes",
            {"inner", R"({"tag": 1, "pos": [1, 2]}, "b")", "args.value.pos: The type float3 takes a list of 3"});
        row("two members", {"either", R"({"byte": 1, "real": 2})", "A union takes one of its members: byte or real."});
        row("no member", {"either", "{}", "A union takes one of its members: byte or word or real."});
        row("a failed check",
            {"inner", R"([1, [2, 3, 4]], "b")", "{tag: 1, pos: (2, 3, 4)} and should be {tag: 0, pos: (0, 0, 0)}"});
    }
    void refuses()
    {
        VERIFY_CONTAINS(m_rig.complaints(shapes, fmt::format(R"("buffers": {{"b": {{"type": "Inner", "shape": [1]}}}},
            "steps": [{{"launch": "{}", "global": [1], "args": [{}]}}], "checks": [{{"buffer": "b", "expect": {{"fill": 0}}}}])",
                                                             cell("kernel"), cell("args"))),
                        cell("message").c_str());
    }

    void refusesALayoutThatTheDeviceSeesOtherwise()
    {
        // Only the driver's build has this macro.
        const std::string source =
            "typedef struct { char a;\n#ifdef KILN_SOURCE_HASH\nlong extra;\n#endif\nint b; } S;\n"
            "kernel void k(S s) {}";
        VERIFY_CONTAINS(m_rig.complaints(source, R"("steps": [{"launch": "k", "global": [1], "args": [0]}])"),
                        "lays out S otherwise than Kiln reads it: the offset of b is 16 bytes there, not 4.");
    }

    void confirmsOnceWhileTheDeclarationsStay()
    {
        const auto confirmations = [&](std::string_view field, int constant) {
            int count = 0;
            const Control control{
                .onActivity = [&](const std::string& text) { count += text.starts_with("Confirming") ? 1 : 0; }};
            const Report report = m_rig.run(
                fmt::format("typedef struct {{ {} once; }} S; kernel void k(S s, global int *p) {{ if (p) *p = {}; }}",
                            field, constant),
                R"("steps": [{"launch": "k", "global": [1], "args": [0, null]}])", control);
            return report.outcome.ok() ? count : -1;
        };
        QCOMPARE(confirmations("int", 1), 1);
        QCOMPARE(confirmations("int", 2), 0);
        QCOMPARE(confirmations("float", 2), 1);
    }

    void aHugeStructSaysWhatToDo()
    {
        std::string source = "typedef struct { char a, b; } T0;";
        for (int i = 1; i < 30; ++i)
            source += fmt::format("typedef struct {{ T{0} a, b; }} T{1};", i - 1, i);
        VERIFY_CONTAINS(m_rig.complaints(source, R"("buffers": {"b": {"type": "T29", "shape": [1]}})"),
                        "Kiln cannot lay out T29");
    }

    /// A build takes most of a second, so each case has many types.
    void randomLayoutsAreTheDevices()
    {
        if (!qEnvironmentVariableIsSet("RC_PARAMS"))
            qputenv("RC_PARAMS", "seed=1 max_success=5 noshrink=1");
        QVERIFY(holds([&] {
            const std::string declarations = randomDeclarations(40);
            const Report read =
                m_rig.pipeline.perform(Goal::Inspect, m_rig.job(declarations, R"("steps": [])"), &m_rig.target, {});
            std::vector<std::uint64_t> expected;
            std::string body;
            const auto ask = [&](const std::string& expression, std::uint64_t value) {
                body += fmt::format("out[{}] = {};\n", expected.size(), expression);
                expected.push_back(value);
            };
            RC_ASSERT(read.programs.at(0).types.size() == 41U);
            for (const auto& [name, type] : read.programs.at(0).types) {
                RC_ASSERT(!type.isOpaque());
                ask(fmt::format("sizeof({})", name), type.size);
                for (const Member& member : type.members)
                    ask(fmt::format("__builtin_offsetof({}, {})", name, member.name), member.offset);
                // The flattened numbers too. A vector's lane has no address, so its first stands for it.
                for (int i = 0; type.isAggregate() && i < 4; ++i) {
                    const Component& number = pick(type.components);
                    const std::string last = number.name.substr(number.name.rfind('.') + 1);
                    if (last.starts_with('f') || last == "x" || last == "s0")
                        ask(fmt::format("__builtin_offsetof({}, {})", name,
                                        last.starts_with('f') ? number.name
                                                              : number.name.substr(0, number.name.rfind('.'))),
                            number.offset);
                }
            }
            const Report report = m_rig.run(declarations + "kernel void k(global ulong *out) {" + body + "}",
                                            fmt::format(R"("buffers": {{"out": {{"type": "ulong", "shape": [{}]}}}},
                    "steps": [{{"launch": "k", "global": [1], "args": ["out"]}}],
                    "checks": [{{"buffer": "out", "expect": {{"values": [{}]}}}}])",
                                                        expected.size(), fmt::join(expected, ", ")));
            RC_ASSERT(report.outcome.text() == "");
        }));
    }
};

QTEST_GUILESS_MAIN(TestStructs)
#include "test_structs.moc"
