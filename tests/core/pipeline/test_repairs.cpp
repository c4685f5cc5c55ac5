#include "core/model/text.h"
#include "tests/core/pipeline/rig.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

// The index is 0, which the compiler cannot know, so the struct stays in memory.
const std::string structs = "typedef struct { int a[9]; int4 v; } S; void bump(int *p) { ++*p; }\n"
                            "#define AT (get_global_id(0) >> 20)\n#define OUT out[get_global_id(0)]\n";

const std::string structLaunch = R"("buffers": {"out": {"type": "int", "shape": [256]}},
    "steps": [{"launch": "k", "global": [256], "local": [8], "args": ["out", {"a": 0, "v": 0}]}],
    "checks": [{"buffer": "out", "expect": {"fill": 1}}])";

} // namespace

/// Valid sources from which PoCL computes wrong values unless Kiln repairs them.
class TestRepairs : public QObject
{
    Q_OBJECT

    Rig m_rig;

    std::vector<Repair> repairsOf(const std::string& text, const char* standard = "CL1.2")
    {
        const ProgramSource source{.sources = {"/k.cl"}, .files = {{"/k.cl", text}}, .includeFolders = {"/"}};
        const Dialect dialect{.standard = standard,
                              .bugs = {CompilerBug::StructParameter, CompilerBug::LocalInStaticFunction,
                                       CompilerBug::VectorTrigonometry}};
        const auto [reading, failure] = m_reader.read("k", source, dialect, {});
        if (reading.hasErrors || !failure.empty())
            throw std::logic_error("libclang could not read the source: " + failure + text);
        return reading.repairs;
    }

    SourceReader m_reader;

private slots:
    void aChangedStructParameterIsEachWorkItemsOwn_data()
    {
        columns({"kernel"});
        const QString body = "{ s.a[AT] += 1; OUT = s.a[AT]; }";
        row("assigned", {"kernel void k(global int *out, S s)" + body});
        row("through a pointer", {"kernel void k(global int *out, S s){bump(s.a + AT); OUT = s.a[AT];}"});
        row("named like a built-in", {"kernel void k(global int *out, S step) { OUT = ++step.a[AT]; }"});
        row("beside a local array", {"kernel void k(global int *out, S s)\r\n{\r\nlocal int t[8]; ++s.a[AT];"
                                     "t[get_local_id(0)] = s.a[AT]; barrier(CLK_LOCAL_MEM_FENCE); OUT = t[7]; }"});
        row("made by a macro",
            {"#define MAKE(name) kernel void name(global int *out, S s) \\\n" + body + "\nMAKE(k) MAKE(other)"});
        row("a shared list", {"#define LIST global int *out, S s\nkernel void other(LIST) { OUT = s.v.x; }\n"
                              "kernel void k(LIST)"
                              + body});
    }
    void aChangedStructParameterIsEachWorkItemsOwn()
    {
        COMPARE_TEXT(m_rig.complaints(structs + cell("kernel"), structLaunch), "");
    }

    void namesAndColumnsStayAndNothingIsBuiltTwice()
    {
        const std::string source = structs + "kernel void k(global int *out, S s) { OUT = ++s.a[AT]; 1 == 2; }";
        const Report first = m_rig.run(source, structLaunch);
        COMPARE_TEXT(first.outcome.text(), "");
        COMPARE_TEXT(first.programs.at(0).kernels.at(0).parameters.at(1).name, "s");
        for (const Diagnostic& warning : first.diagnostics)
            QCOMPARE(std::pair(warning.line, warning.column), std::pair(4, 58));
        QCOMPARE(m_rig.run(source, structLaunch).built.at(0), first.built.at(0));
        m_rig.target.driver->markForRestart(); // the next worker needs the repair too
        COMPARE_TEXT(m_rig.run(source, structLaunch).outcome.text(), "");
    }

    void whatCannotBeRepairedIsRefusedAtItsLine()
    {
        if (m_rig.target.device.dialect.bugs.empty())
            QSKIP("This driver needs no repairs.");
        for (const char* kernel :
             {"#define MAKE(p) kernel void k(global int *out, S p) { OUT = ++p.a[AT]; }\nMAKE(s)",
              "#define CAT(a, b) a##b\nkernel void k(global int *out, S CAT(s, 1)) { OUT = ++s1.a[AT]; }",
              "\nkernel void k(global int *out, S s) { int _cu_s = 0; OUT = ++s.a[AT] + _cu_s; }"}) {
            const Report report = m_rig.run(structs + kernel, structLaunch);
            QCOMPARE(report.outcome.status, Status::BuildError);
            VERIFY_CONTAINS(report.outcome.message, "k.cl:5");
            VERIFY_CONTAINS(report.outcome.message, "Copy it to a variable, and change that.");
        }
    }

    void aLocalVariableIsEachGroupsOwn_data()
    {
        columns({"helper", "argument"});
        const QString body = " { p[get_local_id(0)] = get_group_id(0); }\n";
        row("static", {"static __attribute__((noinline)) void put(local int *p)" + body, "t"});
        row("by a macro", {"#define HELPER __attribute__((noinline)) static inline\n"
                           "HELPER void put(local int p[])"
                               + body,
                           "t"});
        row("noinline when declared",
            {"__attribute__((__noinline__)) static void put(local int *p);\nstatic void put(local int *p)" + body,
             "t"});
        row("too large to inline", {"#define TEN(x) x x x x x x x x x x\nstatic void fill(local int *p) { volatile int "
                                    "v = 0; TEN(TEN(v += p[v & 63] & v;)) p[get_local_id(0)] = get_group_id(0); }\n"
                                    "static void put(local int *p) { fill(p); fill(p); }\n",
                                    "t"});
        row("inline", {"inline __attribute__((noinline)) void put(local int *p)" + body, "t"});
        row("declared first",
            {"static void put(local int *p);\n__attribute__((noinline)) void put(local int *p)" + body, "t"});
        row("in a struct", {"typedef struct { local int *p; } Tile;\nstatic __attribute__((noinline)) void put(Tile t)"
                            "{ t.p[get_local_id(0)] = get_group_id(0); }\n",
                            "(Tile){t}"});
    }
    void aLocalVariableIsEachGroupsOwn()
    {
        COMPARE_TEXT(m_rig.complaints(cell("helper") + "kernel void k(global int *out) { local int t[64]; put("
                                          + cell("argument")
                                          + "); barrier(CLK_LOCAL_MEM_FENCE);"
                                            "out[get_global_id(0)] = t[63 - get_local_id(0)]; }",
                                      R"json("buffers": {"out": {"type": "int", "shape": [65536]}},
                    "steps": [{"launch": "k", "global": [65536], "local": [64], "args": ["out"]}],
                    "checks": [{"buffer": "out", "expect": {"expr": "floor(i / 64)"}}])json"),
                     "");
    }

    void oneLargeLaneSpoilsNoOther_data()
    {
        columns({"lanes"});
        for (const char* lanes : {"2", "3", "16"})
            row(lanes, {lanes});
    }
    void oneLargeLaneSpoilsNoOther()
    {
        const std::string source = replaced(R"(
            int differs(float a, float b) { return !(fabs(a - b) <= 1e-6f * fabs(b) || (isnan(a) && isnan(b))); }
            int count(VECTOR v, float large, float small) { return differs(v.x, large) + differs(v.y, small); }
            kernel void k(global const float *large, global int *wrong, global VECTOR *cosines, float step)
            {
                const size_t i = get_global_id(0);
                const float a = large[i % 4], b = step * (i + 1);
                VECTOR x = b, c;
                x.x = a;
                wrong[i] = count(sin(x), sin(a), sin(b)) + count(cos(x), cos(a), cos(b)) + count(tan(x), tan(a), tan(b))
                         + count(half_sin(x), half_sin(a), half_sin(b)) + count(sincos(x, &c), sin(a), sin(b))
                         + count(sincos(x, cosines + i), sin(a), sin(b));
                wrong[i] += count(c, cos(a), cos(b)) + count(cosines[i], cos(a), cos(b));
            })",
                                            "VECTOR", "float" + cell("lanes"));
        COMPARE_TEXT(m_rig
                         .run(source, R"("buffers": {"wrong": {"type": "int", "shape": [1024]},
                        "large": {"type": "float", "init": {"values": [3e9, -8388608, "inf", 1]}},
                        "cosines": {"type": "float)"
                                          + cell("lanes") + R"(", "shape": [1024]}},
                    "steps": [{"launch": "k", "global": [1024], "args": ["large", "wrong", "cosines", 1e-5]}],
                    "checks": [{"buffer": "wrong", "expect": {"fill": 0}}])")
                         .outcome.text(),
                     "");
    }

    void aGenericPointerMayBeALocalOne()
    {
        const std::string source = "static void f(int *p) { *p = 1; } kernel void k() { local int t; f(&t); }";
        QCOMPARE(repairsOf(source, "CL2.0").size(), 1U);
    }

    void otherSourcesNeedNoRepair()
    {
        QVERIFY(repairsOf("static int f(local int *p) { return *p; } kernel void k(local int *p) { f(p); }").empty());
        QVERIFY(repairsOf("static int f(int i) { return i; } kernel void k() { local int t; t = f(1); }").empty());
        QVERIFY(repairsOf("kernel void k(global float *f, global double2 *d) { *f = sin(*f); *d = sin(*d); }").empty());
        QVERIFY(repairsOf(structs + "void helper(S s) { s.a[0] = 1; }").empty());
    }

    void aParameterIsCopiedIfAndOnlyIfItIsChanged()
    {
        const std::array reads{
            "*out = s.a[AT];",        "*out = s.v.x + (s).v.zw.y;", "S t = s; t.a[0] = 1;", "*out = sizeof(s);",
            "*out = peek(&s);",       "int4 v = s.v * 2;",          "*out = *s.a;",         "{ S s; s.v = 1; }",
            "out[s.a[1]] = -s.a[2];", "S *p = &s; *out = p->v.x;"};
        const std::array writes{"s.a[AT] = 1;", "s.v.x++;",      "s.v.wzyx = 1;",     "(s).v += 2;",
                                "bump(s.a);",   "s = (S){};",    "bump(&s.a[*out]);", "S *p = &s; p->v = 1;",
                                "*s.a = 1;",    "SET(s.v.xyzw);"};
        QVERIFY(holds([&] {
            std::string body;
            bool changes = false;
            for (int i = draw(1, 3); i > 0; --i) {
                const bool isWrite = draw(0, 3) == 0;
                changes = changes || isWrite;
                body += fmt::format("{{ {} }}\n", isWrite ? pick(writes) : pick(reads));
            }
            RC_LOG() << body;
            const auto repairs = repairsOf(structs + "#define SET(x) x = 1\nint peek(S *p) { return p->a[0]; }\n"
                                           + "kernel void k(global int *out, S s) {" + body + "}");
            RC_ASSERT(repairs.size() == (changes ? 1U : 0U));
        }));
    }
};

QTEST_GUILESS_MAIN(TestRepairs)
#include "test_repairs.moc"
