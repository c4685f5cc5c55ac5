#include "tests/support/findings.h"
#include "tests/support/verify.h"

using namespace kiln::test;

namespace {

/// The body is on line 2. It runs as two groups of 32, on `a`, which holds ones, and `b`, which holds zeros.
CliResult checkBody(const Cli& cli, const std::string& body, const QString& flags = {})
{
    cli.workspace(
        fmt::format("kernel void k(global int *a, global int *b) {{ int i = get_global_id(0), l = i % 32;\n{}\n}}",
                    body),
        R"("buffers": {"a": {"type": "int", "shape": [64], "init": {"fill": 1}}, "b": {"type": "int", "shape": [64]}},
                     "steps": [{"launch": "k", "global": [64], "local": [32], "args": ["a", "b"]}])");
    return cli.json("check w.kiln " + flags);
}

} // namespace

/// What Check takes for a fault, and what it does not.
class TestCheckRules : public QObject
{
    Q_OBJECT

private slots:
    void saysWhatWentWrong_data()
    {
        columns({"body", "message"});
        row("a product", {"b[i] = i * 40000000;", "Work-item 54 computes 54 * 40000000, which overflows int."});
        row("a negation",
            {"int m = INT_MIN + i; b[i] = -m;", "Work-item 0 computes 0 - -2147483648, which overflows int."});
        row("a lane", {"b[i] = ((int2)(0, INT_MAX) + (i == 3)).y;", "Work-item 3 overflows a lane of int2 with +."});
        row("a division", {"b[i] = 7 / (i - 9);", "Work-item 9 divides an integer by zero."});
        row("an unsigned remainder",
            {"uint n = 5; n %= (uint)b[i];", "Work-item 0 takes the remainder of dividing an integer by zero."});
        row("far away, in another buffer", {"if (i == 1) a[b - a] = 2;", "Work-item 1 writes a["});
        row("through as_float", {"b[i] = as_float(a[i + 1]) > 0;", "Work-item 63 reads a[64], past its 64 elements."});
        row("through a stored pointer", {"global int *both[2] = {a + 1, b + 1}; if (i == 5) both[a[0]][63] = 1;",
                                         "Work-item 5 writes b[64], past its 64 elements."});
        row("through an integer", {"if (i == 2) *(global int *)((ulong)b + 400) = 1;", "Work-item 2 writes b[100]"});
        row("a null pointer",
            {"global int *p = i == 4 ? 0 : b + i; *p = 1;", "Work-item 4 writes through a null pointer."});
        row("an atomic", {"atomic_inc(b + i - 1);", "Work-item 0 atomically updates b[-1], before its start."});
        row("a row", {"local int t[4][16]; if (l == 0) t[1][a[0] + 15] = 1;",
                      "uses the index 16 in an array or row of 16, within t."});
        row("a copy", {"local int t[32]; event_t e = async_work_group_copy(t, a, 33, 0); wait_group_events(1, &e);",
                       "A work-group copies to t[32], past its 32 elements of local memory."});
        row("an unset lane", {"int4 v; v.x = v.y = v.z = i; int8 w = (int8)((int4)(i), v); b[i] = w.s7;",
                              "Work-item 0 writes an uninitialised value to b[0]."});
        row("an unset cell after barriers", {"local int t[32]; for (int n = 0; n < 3; n++) { if (l) t[l] = n; "
                                             "barrier(CLK_LOCAL_MEM_FENCE); } b[i] = t[l];",
                                             "Work-item 0 writes an uninitialised value to b[0]."});
        row("a return before a barrier", {"if (l == 7) return;\nbarrier(CLK_LOCAL_MEM_FENCE);",
                                          "work-item 7 of its group goes another way on line 2."});
        row("a goto past a barrier", {"if (l == 7) goto end;\nbarrier(CLK_LOCAL_MEM_FENCE); end: b[i] = 1;",
                                      "work-item 7 of its group goes another way on line 2."});
        row("a goto back over a barrier",
            {"int n = 0; again: barrier(CLK_LOCAL_MEM_FENCE);\nif (++n < 2 && l == 3) goto again;",
             "work-item 3 of its group make different numbers of turns of a loop with a barrier."});
        row("the first work-item's break",
            {"for (int n = 0; n < 2 + a[0]; n++) { barrier(CLK_LOCAL_MEM_FENCE);\nif (l == 0) break; }",
             "of its group"});
        row("a return from a loop in a branch",
            {"if (a[i]) { for (int n = 0; n < 2; n++) { if (l != 1) return; barrier(CLK_LOCAL_MEM_FENCE); if (a[i]) "
             "break; } }\nbarrier(CLK_LOCAL_MEM_FENCE);",
             "Work-item 1 reaches this"});
        row("a write against an atomic", {"if (i == 0) b[0] = 5; else if (i == 40) atomic_inc(b);",
                                          "Work-item 0 writes b[0] while work-item 40 atomically updates it."});
    }

    void saysWhatWentWrong()
    {
        const CliResult result = checkBody(Cli(), cell("body"));
        VERIFY_CONTAINS(result.message(), QString::fromStdString(cell("message")));
        QCOMPARE(result.exit, 1);
        QVERIFY(result["complete"].toBool());
    }

    void passesValidCode_data()
    {
        columns({"body"});
        row("neighbouring bytes", {"((global char *)b)[i] = i;"});
        row("lanes of one vector",
            {"global int4 *v = (global int4 *)b + i / 2 % 16; if (i < 32) { if (i % 2) v->x = i; else v->yz = i; }"});
        row("the same value from all", {"b[0] = 7;"});
        row("unsigned wrapping", {"b[i] = (uint)i * 4000000000u + (short)(i * 1000);"});
        row("a pointer that leaves and returns", {"global int *p = a - 100; b[i] = p[100 + i];"});
        row("a compare-and-swap loop", {"int old; do old = *b; while (atomic_cmpxchg(b, old, old + 2) != old);"});
        row("C11 atomics",
            {"atomic_fetch_add_explicit((global atomic_int *)b, 1, memory_order_relaxed, memory_scope_device);"});
        row("a flag after a fence", {"if (l == 0) { a[i] = 5; mem_fence(CLK_GLOBAL_MEM_FENCE); if (atomic_inc(b) == 1) "
                                     "b[1] = a[0] + a[32]; }"});
        row("a barrier under a group's own condition", {"if (a[i] + i / 32 > 1) barrier(CLK_LOCAL_MEM_FENCE);"});
        row("a barrier that a turn skips",
            {"int n = -1; while (++n < 2 + a[0]) { if (n == 1) continue; barrier(CLK_LOCAL_MEM_FENCE); }"});
        row("an unset value that goes unused",
            {"int x, y = x; float e; b[i] = (i < 0 ? y : 1) + fract(1.5f, &e) + e;"});
    }

    void passesValidCode()
    {
        VERIFY_CONTAINS(checkBody(Cli(), cell("body"), "--options -cl-std=CL3.0").message(), "Clean");
    }

    void aSuppressedWriteChangesNothing()
    {
        const CliResult result = checkBody(Cli(), "a[i + 1000000000L] = 1;\nb[i] = 1 / (a[i] - 1);");
        QCOMPARE(findingsOf(result), "out_of_bounds k.cl:2 a[1000000000] item 0\ndivision_by_zero k.cl:3 [] item 0");
        QCOMPARE(result["findings"][0]["count"].toInt(), 64);
    }

    void aCommentAcceptsOneKindOnItsLine()
    {
        const Cli cli;
        const CliResult some = checkBody(
            cli, "b[i + 1] = i * INT_MAX; // kiln-accept: overflow (a hash), out_of_bounds\na[i] = i * INT_MAX;");
        QCOMPARE(findingsOf(some), "overflow k.cl:3 [] item 2\nout_of_bounds k.cl:2 b[64] item 63");
        QCOMPARE(findingsOf(some, "accepted"), "overflow k.cl:2 [] item 2");
        const CliResult all = checkBody(cli, "b[i + 1] = i * INT_MAX; /* kiln-accept: overflow, out_of_bounds */");
        QCOMPARE(all.summary(), "ok");
        QCOMPARE(all.message(), "No new findings. Comments accept 2 findings.");
    }

    void whatItCannotFollowIsAGap()
    {
        const Cli cli;
        const std::string body = R"(__asm__ volatile("" : : "r"(b));)";
        const CliResult result = checkBody(cli, body);
        VERIFY_CONTAINS(result.summary(), "2 invalid: The check is incomplete");
        QCOMPARE(result["gaps"][0].toString(), "k.cl:2: Check cannot follow what inline assembly does with memory.");
        VERIFY_CONTAINS(checkBody(cli, "#ifndef KILN_IS_CHECKED\n" + body + "\n#endif").message(), "Clean");
    }

    void aSourceThatClangCannotReadIsExplained()
    {
        VERIFY_CONTAINS(checkBody(Cli(), "b[i] = _cl_abs(a[i]);").summary(), "Clang cannot read what the driver can");
    }

    void boundsAloneAreNeverClean()
    {
        const Cli cli;
        const CliResult result = checkBody(cli, "b[0] = i;", "--only bounds");
        QCOMPARE(result.summary(), "ok");
        QVERIFY(!result["complete"].toBool());
        QCOMPARE(findingsOf(checkBody(cli, "b[i + 1] = i;", "--only bounds")), "out_of_bounds k.cl:2 b[64] item 63");
    }

    void aShadowThatDoesNotFitTakesSeveralPasses()
    {
        const Cli cli;
        cli.workspace(
            "kernel void k(global int *a, global int *b) { int i = get_global_id(0); if (i == 0) printf(\"hello\");\n"
            "a[i + 1] = i;\nb[i == 7 ? 299999 : i] = i; }",
            R"("buffers": {"a": {"type": "int", "shape": [300000]}, "b": {"type": "int", "shape": [300000]}},
                         "steps": [{"launch": "k", "global": [300000], "local": [100], "args": ["a", "b"]}])");
        const CliResult result = cli.json("check w.kiln --shadow-memory 1");
        QCOMPARE(findingsOf(result), "out_of_bounds k.cl:2 a[300000] item 299999\nrace k.cl:3 b[299999] item 7");
        QCOMPARE(result["findings"][0]["count"].toInt(), 1);
        QCOMPARE(cli.text("check w.kiln --shadow-memory 1").out.count("hello"), 1);
        VERIFY_CONTAINS(result["notes"][0].toString(), "ran 5 times");
        QVERIFY(result["complete"].toBool());
    }

    void twoParametersMayBeOneMemory()
    {
        const Cli cli;
        cli.workspace(
            "kernel void k(global const int *in, global int *out) { int i = get_global_id(0);\nif (i == 0) out[0] = "
            "1;\nif (i == 9) out[9] = in[256]; }",
            R"("buffers": {"all": {"type": "int", "shape": [512]}, "tail": {"type": "int", "shape": [256], "parent": "all", "offset": 256}},
                         "steps": [{"launch": "k", "global": [16], "args": ["all", "tail"]}])");
        const QJsonValue finding = cli.json("check w.kiln")["findings"][0];
        QCOMPARE(finding["kind"].toString(), "race");
        QCOMPARE(finding["line"].toInt() * 10 + finding["other"]["line"].toInt(), 32);
    }

    void followsPointersInSharedVirtualMemory()
    {
        const Cli cli;
        cli.workspace(
            "kernel void link(global ulong *at, global int *data) { *at = (ulong)(data + 2); }\n"
            "kernel void use(global ulong *at) { ((global int *)*at)[get_global_id(0)] = 1; }",
            R"("buffers": {"at": {"type": "ulong", "shape": [1], "memory": "svm"}, "data": {"type": "int", "shape": [8], "memory": "svm"}},
                         "steps": [{"launch": "link", "global": [1], "args": ["at", "data"]}, {"launch": "use", "global": [7], "args": ["at"]}])");
        QCOMPARE(findingsOf(cli.json("check w.kiln")), "out_of_bounds k.cl:2 data[8] item 6");
    }

    void followsCallsIntoLinkedPrograms()
    {
        const Cli cli;
        cli.write("k.cl", "int at(global int *p); kernel void k(global int *a) { a[0] = at(a); }");
        cli.write("lib.cl", "\nint at(global int *p) { return p[N]; }");
        cli.write(
            "w.kiln",
            R"({"format": 1, "programs": {"main": {"sources": "k.cl", "link": "lib"}, "lib": {"sources": "lib.cl", "defines": {"N": 4}}},
            "buffers": {"a": {"type": "int", "shape": [4]}}, "steps": [{"launch": "k", "global": [1], "args": ["a"]}]})");
        QCOMPARE(findingsOf(cli.json("check w.kiln")), "out_of_bounds lib.cl:2 a[4] item 0");
    }

    void aBinaryHasNoSource()
    {
        const Cli cli;
        cli.write("k.cl", "kernel void k(global int *a) { a[0] = 1; }");
        QCOMPARE(cli.json("build k.cl --save-binary k.bin").summary(), "ok");
        cli.write(
            "w.kiln",
            R"({"format": 1, "programs": {"main": {"binary": "k.bin"}}, "buffers": {"a": {"type": "int", "shape": [4]}},
                                "steps": [{"launch": "k", "global": [1], "args": ["a"]}]})");
        const QString summary = cli.json("check w.kiln").summary();
        VERIFY_CONTAINS(summary, "2 invalid: \"main\" has no source");
        VERIFY_CONTAINS(summary, "with guards");
    }

    void theAdviceOnANanNamesFastMath()
    {
        const Cli cli;
        cli.workspace(
            "kernel void k(global float *x) { int i = get_global_id(0);\nfloat r = sqrt(x[i]);\nx[i] = r + 1; }",
            R"("buffers": {"x": {"type": "float", "shape": [4], "init": {"values": [1, 2, -1, 2]}}}, "steps": [{"launch": "k", "global": [4], "args": ["x"]}])");
        const CliResult result = cli.json("run w.kiln --find-nan --options -cl-fast-relaxed-math");
        QCOMPARE(findingsOf(result), "nan k.cl:2 x[2] item 2");
        VERIFY_CONTAINS(result["findings"][0]["advice"].toString(), "-cl-fast-relaxed-math");
    }
};

QTEST_GUILESS_MAIN(TestCheckRules)
#include "test_check_rules.moc"
