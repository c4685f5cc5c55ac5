#include "core/model/line_directives.h"
#include "core/model/tested_macros.h"
#include "core/model/text.h"
#include "core/pipeline/pipeline.h"
#include "core/tools/assist/code_reader.h"
#include "tests/support/cli.h"
#include "tests/support/property.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* addsToReal =
    "kernel void k(global float *out, real a) { out[0] = (a + 1.5f) * (sizeof(real) / 4); }\n";

ProgramSource programOf(const std::string& text)
{
    return {.prelude = "#define __GIVEN__ 1\n", .sources = {"/w/k.cl"}, .files = {{"/w/k.cl", text}}};
}

std::string macrosTestedBy(const std::string& text)
{
    return fmt::to_string(fmt::join(testedDriverMacros(programOf(text), {}), " "));
}

/// Writes k.cl, and w.kiln with one launch of k that must leave `expected` in its buffer.
void writeJob(const Scratch& files, std::string_view source, std::string_view options, std::string_view expected,
              std::string_view type = "int", std::string_view args = R"("out")")
{
    files.write("k.cl", source);
    files.write("w.kiln",
                fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cl"], "options": "{}"}}}},
        "buffers": {{"out": {{"type": "{}", "shape": [1]}}}}, "steps": [{{"launch": "k", "global": [1], "args": [{}]}}],
        "checks": [{{"buffer": "out", "expect": {{"fill": {}}}}}]}})",
                            options, type, args, expected));
}

std::string inKernel(const std::string& body)
{
    return "kernel void k(global int *out) {\n" + body + "\n}\n";
}

/// "k.cl:3"
QString placeOf(const QJsonValue& entry)
{
    return QString("%1:%2").arg(entry["file"].toString().section('/', -1)).arg(entry["line"].toInt());
}

} // namespace

/// What differs from one driver's OpenCL C to another's: macros, features, and the handling of #line.
class TestDialects : public QObject
{
    Q_OBJECT

    const QString m_device = qEnvironmentVariable("KILN_TEST_DEVICE");

    /// On the device in KILN_TEST_DEVICE, if that is set.
    CliResult runOnAnyDevice(Cli& cli) const
    {
        if (m_device.isEmpty())
            return cli.json("run w.kiln");
        cli.environment = QProcessEnvironment::systemEnvironment();
        return cli.json("run w.kiln --device " + m_device);
    }

    Target target() const { return chooseTarget(loadDrivers(), m_device.isEmpty() ? "pocl" : m_device.toStdString()); }

    /// The features that the tests take as lacking are those of PoCL 3.
    static bool isPocl3() { return chooseTarget(loadDrivers(), "pocl").device.driverVersion.starts_with("3."); }

private slots:
    void findsTheMacrosThatASourceTests_data()
    {
        columns({"source", "names"});
        row("plain",
            {"__kernel void k(__global int *__restrict__ p) __attribute__((__unused__)) { p[__LINE__] = FLT_MAX; "
             "barrier(CLK_LOCAL_MEM_FENCE); }",
             ""});
        row("its own", {"#ifndef TILE\n#define TILE 4\n#endif\n#if defined(DEBUG) && __GIVEN__\n#endif\n", ""});
        row("a guard", {"// h\n#ifndef __UTIL_H__\n#define __UTIL_H__\nint f(void);\n#endif\n", ""});
        row("a guard with defined", {"#if !defined(_UTIL_H)\n#define _UTIL_H 1\n#endif\n", ""});
        row("no guard", {"#ifndef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 100\n#endif\n", "__OPENCL_VERSION__"});
        row("a pragma", {"#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", ""});
        row("comments and strings", {"// #if __A__\n/*\n#if __B__\n*/ constant char *s = \"\\\"__C__\";\n", ""});
        row("conditions", {"#if 0\n#elif defined FP_FAST_FMAF || __x86_64__\n#endif\n  # ifdef cl_khr_fp16\n#endif",
                           "FP_FAST_FMAF __x86_64__ cl_khr_fp16"});
        row("through macros", {"#define B CL_VERSION_2_0\n#define A (B + A)\n#if A\n#endif\n", "CL_VERSION_2_0"});
        row("an array size", {"int pad[__OPENCL_VERSION__ / 100];", "__OPENCL_VERSION__"});
        row("split by a backslash", {"#if __SP\\\r\nIR__\n#endif\n", "__SPIR__"});
        row("a built-in", {"#if defined(sqrt) || flag\n#endif\n#ifndef min\n#endif\n", "min sqrt"});
        row("a guard in lower case", {"#ifndef util_h\n#define util_h\n#endif\n", ""});
        row("a query", {"#if __has_builtin(__builtin_trap)\n#endif\n", "__has_builtin(__builtin_trap)"});
        row("the preprocessor's own", {"#if __has_include(\"a.h\") || defined(__cplusplus)\n#endif\n", ""});
    }
    void findsTheMacrosThatASourceTests() { COMPARE_TEXT(macrosTestedBy(cell("source")), cell("names")); }

    void blanksOnlyLineDirectives()
    {
        struct Piece
        {
            std::string text;
            bool isDirective = false;
        };
        const std::vector<Piece> pieces{{"#line 7", true},
                                        {"# 12 \"a/*.cl\" 3", true},
                                        {"#/**/line /* two\nlines */ 9 // why", true},
                                        {"#li\\\nne 5", true},
                                        {"%:line N", true},
                                        {"/*\n#line 7\n*/"},
                                        {"// \\\n#line 7"},
                                        {"#define S(line) \\\n#line"},
                                        {"constant char *s = \"/*\\\"\";"},
                                        {"#error don't"},
                                        {"#lines"},
                                        {"#"},
                                        {""}};
        QVERIFY(holds([&] {
            std::string text, expected;
            for (int i = draw(0, 12); i > 0; --i) {
                const Piece piece = pick(pieces);
                const std::string end = pick(std::array{"\n", "\r\n", "\r"});
                text += piece.text + end;
                for (const char c : piece.text + end)
                    expected += piece.isDirective && c != '\n' && c != '\r' ? ' ' : c;
            }
            const std::optional<ProgramSource> plain = withoutLineDirectives(programOf(text));
            RC_ASSERT(plain.has_value() == (text != expected));
            RC_ASSERT(plain.value_or(programOf(text)).files.front().text == expected);
        }));
    }

    void scansAnyText()
    {
        QVERIFY(holds([] {
            std::string text;
            for (int i = draw(0, 40); i > 0; --i)
                text += pick(std::array{"#", "if ", "ifndef ", "define ", "line",    "\\", "\n", "\r", "/", "*",   "\"",
                                        "'", "%:",  "__A__",   "!",       "defined", "(",  ")",  " ",  "1", "\xe9"});
            RC_ASSERT(withoutLineDirectives(programOf(text)).value_or(programOf(text)).files.front().text.size()
                      == text.size());
            RC_ASSERT(std::ranges::all_of(testedDriverMacros(programOf(text), {}), isIdentifier));
        }));
    }

    void theDriversMacrosChooseTheType_data()
    {
        const auto choice = [](const QString& condition) {
            return condition + "\ntypedef float real;\n#else\ntypedef int real;\n#endif\n";
        };
        columns({"head", "options"});
        row("the version", {choice("#if __OPENCL_VERSION__ >= 120"), ""});
        row("libclang's own", {choice("#ifndef __SPIR__"), ""});
        row("a vendor's", {choice("#if defined(POCL_DEVICE_ADDRESS_BITS) || defined(__NV_CL_C_VERSION)"), ""});
        row("through a macro", {"#define NEW (__OPENCL_VERSION__ > 100)\n" + choice("#if NEW"), ""});
        row("through a define", {choice("#if V"), "-DV=__OPENCL_VERSION__"});
        row("pasted", {"#define GET(x) __OPENCL_##x\n" + choice("#if GET(VERSION__)"), ""});
        row("pasted anywhere", {"#define CAT(a, b) a##b\n" + choice("#if CAT(__OPENCL_VER, SION__)"), ""});
        row("by an option",
            {choice("#if defined(__FAST_RELAXED_MATH__) && __OPENCL_VERSION__"), "-cl-fast-relaxed-math -Werror"});
        row("in a header", {"#include \"real.h\"\n", ""});
        row("in a header that a macro names",
            {"#ifdef __OPENCL_C_VERSION__\n#define H \"real.h\"\n#endif\n#include H\n", ""});
        QString many = "#if 0";
        for (int i = 0; i < 2500; ++i)
            many += QString(" || __NONE%1__").arg(i);
        row("after many others", {many + "\n#endif\n" + choice("#if __OPENCL_VERSION__"), ""});
    }
    void theDriversMacrosChooseTheType()
    {
        Cli cli;
        cli.write("real.h", "#if __OPENCL_VERSION__\ntypedef float real;\n#else\ntypedef int real;\n#endif\n");
        writeJob(cli, cell("head") + addsToReal, cell("options"), "3.5", "float", R"("out", 2)");
        QCOMPARE(runOnAnyDevice(cli).summary(), "ok");
    }

    void aTypeIsNeverMistaken_data()
    {
        columns({"condition", "refusal"});
        row("a built-in", {"defined(sqrt)", ""});
        row("__has_builtin", {"__has_builtin(__builtin_ia32_pause) || __has_builtin(__builtin_arm_yield)", ""});
        row("other queries", {"__has_attribute(target) && __has_extension(c_static_assert) && !__has_feature(x)", ""});
        row("a query that all agree on", {"__has_include(\"k.cl\")", ""});
        row("a query in a macro",
            {"0\n#endif\n#define HAS(x) __has_builtin(x)\n#if HAS(__builtin_ia32_pause) || HAS(__builtin_arm_yield)",
             " is float on "});
        row("the target", {"!__is_target_arch(spir64)", " is float on "});
    }
    void aTypeIsNeverMistaken()
    {
        const Cli cli;
        const std::string head =
            "#if " + cell("condition") + "\ntypedef float real;\n#else\ntypedef int real;\n#endif\n";
        for (const auto& [rest, args] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"typedef global float *P; kernel void k(P out, real a) { *out = sqrt(a * 8.f); }", R"("out", 2)"},
                 {"typedef struct { real a[1]; ulong n; signed char c; enum { A } e; float3 v; } S;\n"
                  "kernel void k(global float out[], S s) { *out = s.a[0] * 2; }",
                  R"("out", {"a": 2, "n": 0, "c": 0, "e": 0, "v": 0})"}}) {
            writeJob(cli, head + rest, "", "4", "float", args);
            VERIFY_CONTAINS(cli.json("run w.kiln").summary(), cell("refusal").empty() ? "ok" : cell("refusal").c_str());
        }
    }

    void theCacheFolderMayBeRelative()
    {
        Cli cli;
        cli.environment.insert("POCL_CACHE_DIR", "cold");
        writeJob(cli, inKernel("*out = 4;"), "", "4");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        QVERIFY(std::filesystem::exists(cli.path("cold")));
    }

    void theDriversMacrosSizeAnArray()
    {
        Cli cli;
        writeJob(cli,
                 "typedef struct { int pad[__OPENCL_VERSION__ / 100]; int last; } S;\n"
                 "kernel void k(global int *out, S s) { *out = s.last; }",
                 "", "7", "int", R"("out", {"pad": 0, "last": 7})");
        QCOMPARE(runOnAnyDevice(cli).summary(), "ok");
    }

    void theEnvironmentCanDefineAnyName()
    {
        Cli cli;
        cli.environment.insert("POCL_EXTRA_BUILD_FLAGS", "-DWIDE");
        writeJob(cli, std::string("#ifdef WIDE\ntypedef float real;\n#else\ntypedef int real;\n#endif\n") + addsToReal,
                 "", "3.5", "float", R"("out", 2)");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void asksOnceAndOnlyWhenNeeded()
    {
        const Scratch files;
        const Target device = target();
        std::string type;
        const auto questions = [&](Goal goal, const std::string& head) {
            int count = 0;
            const Job job = openJob(
                files.write("k.cl", head + "\ntypedef float real;\n#else\ntypedef int real;\n#endif\n" + addsToReal));
            const Report report = Pipeline().perform(
                goal, job, &device,
                {.onActivity = [&](const std::string& activity) { count += activity.starts_with("Asking"); }});
            type = report.outcome.ok() ? report.programs[0].kernels[0].parameters[1].type.name : report.outcome.text();
            return count;
        };
        QCOMPARE(questions(Goal::Build, "#ifdef DEBUG"), 0);
        QCOMPARE(questions(Goal::Inspect, "#if __OPENCL_VERSION__"), 1);
        COMPARE_TEXT(type, "float");
        QCOMPARE(questions(Goal::Build, "// an edit\n#if __OPENCL_VERSION__ > 1"), 0);
        QCOMPARE(questions(Goal::Build, "#if __OPENCL_VERSION__ && !__NO_SUCH_MACRO__"), 1);
        QCOMPARE(questions(Goal::Inspect, "#if __NO_SUCH_MACRO__"), 0);
        COMPARE_TEXT(type, "int");
    }

    void aWrongOptionKeepsItsOwnMessage()
    {
        const Cli cli;
        writeJob(cli, "#if __OPENCL_VERSION__\n#endif\n" + inKernel(""), "-cl-nonsense", "0");
        VERIFY_CONTAINS(cli.json("run w.kiln").summary(), "3 build_error: The build failed: Invalid build option");
    }

    void theSimulatorTakesTheDevicesBranch()
    {
        const Cli cli;
        const auto source = [](std::string_view inDevicesBranch, std::string_view otherType) {
            return fmt::format(
                "#ifdef POCL_DEVICE_ADDRESS_BITS\ntypedef float real; {}\n#else\ntypedef {} real;\n#endif\n{}",
                inDevicesBranch, otherType, addsToReal);
        };
        const auto debug = [&] { return cli.json("debug w.kiln --break 6 --stops 1 --watch a"); };
        writeJob(cli, source("", "int"), "", "4", "float", R"("out", 2.5)");
        QCOMPARE(debug()["stops"][0]["watches"][0]["value"].toString(), "2.5");
        const char* newerCode =
            "void f(void) { atomic_work_item_fence(0, memory_order_relaxed, memory_scope_work_group); }";
        cli.write("k.cl", source(newerCode, "float"));
        QCOMPARE(debug()["stops"][0]["watches"][0]["value"].toString(), "2.5");
    }

    void theEditorReadsAHiddenHeaderByContent()
    {
        const Scratch files;
        const auto header = files.write("v.h", "int one(void);\n");
        const std::string path = files.write("k.cl", "#define H \"v.h\"\n#include H\nint f(void) { return one(); }\n");
        const CodeQuestion question{openJob(path), {}, path};
        CodeReader reader;
        QCOMPARE(reader.analyse(question).marks.size(), 0U);
        const auto time = std::filesystem::last_write_time(header);
        files.write("v.h", "int two(void);\n");
        std::filesystem::last_write_time(header, time);
        QCOMPARE(reader.analyse(question).marks.size(), 1U);
    }

    void namesTheFeatureThatIsLacking_data()
    {
        const auto body = [](const char* text) { return QString::fromStdString(inKernel(text)); };
        const QString cl2 = "-cl-std=CL2.0";
        const QString variables = "The program uses program-scope variables";
        columns({"source", "options", "message"});
        row("a variable", {"global int n = 4;\n" + body("*out = ++n;"), cl2, "k.cl:3: " + variables});
        row("a variable by default", {"global int n = 4;\n" + body("*out = n;"), "", "k.cl:1: " + variables});
        row("a static in a kernel", {body("static volatile int n = 4; *out = n;"), cl2, "k.cl:2: " + variables});
        row("a static in a helper",
            {"int next(void) { static int n; return n++; }\n" + body("*out = next();"), cl2, "k.cl:1: " + variables});
        row("through its address", {"int n[2]; global int *global p = n;\n" + body("*p = 1;"), cl2, variables});
        row("through a returned pointer",
            {"int n[2]; global int *at(void) { return n + 1; }\n" + body("*at() = 1;"), cl2, variables});
        row("through a swizzle", {"struct { int2 v[2]; } s;\n" + body("(s.v[1]).x = 1;"), cl2, variables});
        row("by an atomic", {"int n;\n" + body("atomic_inc(&n);"), cl2, variables});
        row("in the driver's branch", {"int n;\n" + body("#ifndef __SPIR__\nn = 1;\n#endif"), cl2, variables});
        row("where libclang crashes",
            {"#ifndef KILN_SOURCE_HASH\n#pragma clang __debug crash\n#endif\nint n;\n" + body("*out = ++n;"), cl2,
             "k.cl:4: " + variables});
        row("sub-groups", {body("*out = get_sub_group_size();"), "", "k.cl:2: The program uses sub-groups"});
        row("sub-groups, half tested",
            {"#ifdef cl_khr_subgroups\n#endif\n" + body("*out = sub_group_reduce_add(1);"), cl2, "uses sub-groups"});
        row("shuffles", {body("*out = sub_group_shuffle(1, 0u);"), cl2, "shuffles in sub-groups"});
        row("work-groups", {body("*out = work_group_scan_inclusive_add(1);"), cl2,
                            "k.cl:2: The program uses work-group collective functions"});
        row("work-groups by default", {body("*out = work_group_any(1);"), "", "work-group collective functions"});
        row("generic", {"void f(int *p) { *p = 3; }\n" + body("f(out);"), cl2,
                        "k.cl:3: The program uses the generic address space"});
        row("generic by name", {body("int i; generic int *p = &i;"), "", "the generic address space"});
        row("half", {"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + body("half h = *out; *out = h * h;"), "",
                     "k.cl:3: The program uses half precision"});
        row("half vectors", {"kernel void k(global half4 *out) {}", "", "half precision"});
        row("pipes", {"kernel void k(read_only pipe int p) { int i; read_pipe(p, &i); }", cl2, "pipes"});
        row("enqueue", {body("enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *out = 1; });"), cl2,
                        "device-side enqueue"});
        row("C++",
            {"template<class T> T f(T x) { return x; }\n" + body("*out = f(3);"), "-cl-std=CLC++", "C++ for OpenCL"});
    }
    void namesTheFeatureThatIsLacking()
    {
        if (!isPocl3())
            QSKIP("This PoCL has more features.");
        const Cli cli;
        writeJob(cli, cell("source"), cell("options"), "0");
        const CliResult result = cli.json("run w.kiln");
        VERIFY_CONTAINS(result.summary(), "2 invalid: ");
        VERIFY_CONTAINS(result.summary(), cell("message").c_str());
        VERIFY_CONTAINS(result.summary(), "No device here has that.");
        QCOMPARE(result["diagnostics"].toArray().size(), 1);
    }

    void runsWhatTheDeviceRunsRight_data()
    {
        const auto body = [](const char* text) { return QString::fromStdString(inKernel(text)); };
        columns({"source"});
        row("a const table", {"global const int t[2] = {4, 5};\n" + body("global const int *p = t; *out = p[*out];")});
        row("a variable that is only read",
            {"struct { int2 v[2]; } s = {{(int2)(4, 5)}};\n" + body("*out = s.v[*out].x + 0 * sizeof s;")});
        row("a table behind a pointer", {"int t[2] = {4, 5};\n" + body("global int *p = t; *out = p[*out];")});
        row("a table in a helper",
            {"int t[2] = {4, 5}; int get(global int *p, int i) { return p[i]; }\n" + body("*out = get(t, *out);")});
        row("a static constant", {body("static constant int t[2] = {4, 5}; *out = t[*out];")});
        row("a kernel that is not launched", {"int n; kernel void other(void) { ++n; }\n" + body("*out = 4;")});
        row("a branch that is left out", {"#ifdef __SPIR__\nint n;\n#endif\n"
                                          + body("#if defined(__SPIR__) || defined(cl_khr_subgroups)\nn = "
                                                 "sub_group_reduce_add(1);\n#endif\n*out = 4;")});
        row("a function of its own",
            {"int sub_group_reduce_add(int x) { return x; }\n" + body("*out = sub_group_reduce_add(4);")});
    }
    void runsWhatTheDeviceRunsRight()
    {
        if (!isPocl3())
            QSKIP("A newer PoCL has no OpenCL C 2.0.");
        const Cli cli;
        writeJob(cli, cell("source"), "-cl-std=CL2.0", "4");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void aBinaryWithVariablesIsRefusedToo()
    {
        if (!isPocl3())
            QSKIP("This PoCL has more features.");
        const Cli cli;
        const auto runBinary = [&](const std::string& source) {
            writeJob(cli, source, "-cl-std=CL2.0", "4");
            std::filesystem::remove(cli.path("k.kbin"));
            cli.json("build w.kiln --save-binary k.kbin");
            cli.write("w.kiln", replaced(cli.read("w.kiln"), R"("sources": ["k.cl"])", R"("binary": "k.kbin")"));
            return cli.json("run w.kiln").summary();
        };
        VERIFY_CONTAINS(runBinary("int n; kernel void other(void) { ++n; }\n" + inKernel("*out = 4;")),
                        "2 invalid: The program uses program-scope variables");
        QCOMPARE(
            runBinary("int n = 4;\n"
                      + inKernel("volatile local int t; t = n; barrier(0); printf(\"%f\", sin(1.f * t)); *out = t;")),
            "ok");
    }

    void anOrdinaryErrorStaysOne()
    {
        const Cli cli;
        for (const auto& [source, options] : std::initializer_list<std::pair<std::string, const char*>>{
                 {"int n;\n" + inKernel("*out = nothing;"), isPocl3() ? "-cl-std=CL2.0" : "-cl-std=CL3.0"},
                 {"int n;\n" + inKernel(""), "-cl-std=CL1.2"},
                 {inKernel("}\nint i = 0;\nout[i] = 1;"), ""},
                 {inKernel("local int *p = out;"), ""},
                 {inKernel("*out = work_group_size;"), ""}}) {
            writeJob(cli, source, options, "0");
            VERIFY_CONTAINS(cli.json("run w.kiln").summary(), "3 build_error");
        }
    }

    void theSimulatorRefusesWhatItCannotRun()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        const auto run = [&](const std::string& source) {
            writeJob(cli, source, "-cl-std=CL2.0", "4");
            return cli.json("run w.kiln --device oclgrind").summary();
        };
        VERIFY_CONTAINS(
            run("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + inKernel("half h = *out + 2; *out = h * h;")),
            "uses half precision");
        VERIFY_CONTAINS(run("void f(int *p) { *p = 4; }\n" + inKernel("f(out);")), "uses the generic address space");
        VERIFY_CONTAINS(run(inKernel("*out = work_group_reduce_add(4);")), "uses work-group collective functions");
        QCOMPARE(run("int n = 3;\n" + inKernel("*out = ++n;")), "ok");
    }

    void namesADeviceThatHasTheFeature()
    {
        SKIP_WITHOUT_SIMULATOR();
        const SimulatingCli cli;
        writeJob(cli, "kernel void k(read_write image2d_t image) {}", "", "0");
        const QString summary = cli.json("build w.kiln --device oclgrind").summary();
        VERIFY_CONTAINS(summary, "2 invalid: k.cl:1: The program uses read-write images");
        VERIFY_CONTAINS(summary, "Choose pocl:0");
    }

    void placesAreInTheUsersFile_data()
    {
        columns({"directive"});
        row("#line with a file", {"#line 100 \"/elsewhere/filter.cl\""});
        row("#line", {"#line 100"});
        row("a marker", {"# 12 \"filter.cl\""});
        row("a system header's marker", {"# 1 \"filter.h\" 1 3"});
    }
    void placesAreInTheUsersFile()
    {
        const SimulatingCli cli;
        const auto write = [&](const std::string& body) {
            writeJob(cli, cell("directive") + "\n" + inKernel(body), "", "0");
        };
        write("*out = nothing;");
        QCOMPARE(placeOf(cli.json("build w.kiln")["diagnostics"][0]), "k.cl:3");
        write("int i = __LINE__;\nout[i] = 1;");
        QCOMPARE(placeOf(cli.json("debug w.kiln --break 3 --stops 1")["stops"][0]["frames"][0]), "k.cl:3");
        VERIFY_CONTAINS(cli.text("check w.kiln").out, "k.cl:4");
    }

    void lineDirectivesKeepTheirMeaning()
    {
        Cli cli;
        writeJob(cli, "#line 100 \"ab\"\n" + inKernel("*out = __LINE__ + sizeof(__FILE__);"), "", "104");
        QCOMPARE(runOnAnyDevice(cli).summary(), "ok");
        writeJob(cli, std::string("# 1 \"real.h\" 3\ntypedef float real;\n") + addsToReal, "", "3.5", "float",
                 R"("out", 2)");
        QCOMPARE(runOnAnyDevice(cli).summary(), "ok");
    }

    void linkedProgramsKeepTheirDefinesInTheDebugger()
    {
        const Cli cli;
        cli.write("k.cl", "int f(void);\n" + inKernel("int n = N * 10 + f();\n*out = n;"));
        cli.write("lib.cl", "int f(void) { return N; }");
        cli.write("w.kiln",
                  R"({"format": 1, "programs": {"main": {"sources": "k.cl", "defines": {"N": 4}, "link": "lib"},
            "lib": {"sources": "lib.cl", "defines": {"N": 2}}}, "buffers": {"out": {"type": "int", "shape": [1]}},
            "steps": [{"launch": "k", "global": [1], "args": ["out"]}]})");
        const auto debug = [&] { return cli.json("debug w.kiln --break k.cl:4 --stops 1 --watch n"); };
        QCOMPARE(debug()["stops"][0]["watches"][0]["value"].toString(), "42");
        cli.write("n.h", "#pragma once\nenum { n_value = N };\n");
        for (const char* name : {"k.cl", "lib.cl"})
            cli.write(name, cli.read(name) + "\n#include \"n.h\"\n");
        VERIFY_CONTAINS(debug().summary(), "differ in the macro N");
    }
};

QTEST_GUILESS_MAIN(TestDialects)
#include "test_dialects.moc"
