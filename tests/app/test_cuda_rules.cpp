#include "core/model/assertion.h"
#include "core/model/limits.h"
#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <random>

using namespace kiln::test;

namespace {

/// Eight threads in a block, and two blocks, with an int for each in `out`.
void writeCudaCase(const Cli& cli, std::string_view source, std::string_view expected, std::string_view arguments = "")
{
    cli.write("k.cu", source);
    cli.write("w.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cu"]}}}},
        "buffers": {{"out": {{"type": "int", "shape": [16]}}}},
        "steps": [{{"launch": "k", "global": [16], "local": [8], "args": ["out"{}]}}],
        "checks": [{{"buffer": "out", "expect": {{"expr": "{}"}}}}]}})",
                                    arguments, expected));
}

void writeAssertingLoop(const Cli& cli, std::string_view body)
{
    cli.write("k.cu",
              fmt::format("__device__ int get(int *p, int i) {{\n assert(i < 16 && \"100%\");\n"
                          " return p[i]; }}\n__global__ void k(int *out, int turn) {{ int t = threadIdx.x;\n{}}}",
                          body));
    cli.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cu"]}},
        "buffers": {"out": {"type": "int", "shape": [16]}},
        "steps": [{"repeat": 6, "as": "n", "steps": [{"launch": "k", "global": [16], "local": [16], "args": ["out", "n"]}]}]})");
}

} // namespace

class TestCudaRules : public QObject
{
    Q_OBJECT

private slots:
    void givesCudasValue_data()
    {
        columns({"before", "body", "expected"});
        row("specialisation",
            {"#include <type_traits>\ntemplate <class T, class = void> struct S { static const int v = 1; };"
             "template <class T> struct S<T, std::enable_if_t<std::is_integral_v<T>>> { static const int v = 9; };",
             "r = S<int>::v * 10 + S<float>::v;", "91"});
        row("byte order", {"#include <endian.h>\n#if __BYTE_ORDER == __BIG_ENDIAN\n#error big\n#endif", "r = 1;", "1"});
        row("beside half", {"#include <cuda_fp16.h>\ntemplate <class T> struct S { enum { v = 1 }; };"
                            "template <> struct S<half> { enum { v = 2 }; }; __device__ int f(float) { return 30; }"
                            "__device__ int f(half h) { return __half2float(h); }",
                            "r = S<int>::v + f(1);", "31"});
        row("beside host code",
            {"#include <cublas_v2.h>\n#include <thrust/sort.h>\n#include <helper_cuda.h>\n#include <iostream>\n"
             "cublasHandle_t r; struct Timer { cudaGraph_t g; }; void f(thrust::device_vector<int> &v) {};\n"
             "__device__ int check() { return 4; } void check(cublasStatus_t s) { std::cout << s; }",
             "r = check();", "4"});
        row("pow",
            {"", "float x = 4097 + r; r = (pow(x, 2) - 16785400) * sizeof(pow(x, 2)) + sizeof(fma(x, x, 1));", "80"});
        row("NDEBUG", {"#define NDEBUG\n#include <cassert>", "assert(++r < 0);", "0"});
        row("assert", {"", "assert(++r > 0);", "1"});
        row("a constant of an object",
            {"struct S { static const int K = 5; }; __device__ S f(int &n) { n += 10; return S(); }",
             "int v = f(r).K; r += v;", "15"});
        row("a constexpr call",
            {"constexpr __device__ int f(int *p) { return *p = 10, 5; }", "int v = f(&r); r += v;", "15"});
        row("shifts", {"", "int n = 32 + r; r = (1u << n) + (-8 >> n + 9) * 3 + (1ull << 2 * n) + (1u << 32);", "-3"});
        row("NaN", {"", "r = (int)NAN + ((int)(double)NAN == INT_MIN) + 2 * (ilogbf(r) == INT_MIN);", "3"});
        row("alignment", {"",
                          "__shared__ char a[3]; __shared__ __align__(64) char b; __align__(64) char c[3];"
                          "r = 1 + (size_t)&b % 64 + (size_t)c % 64 + (size_t)a % 16;",
                          "1"});
        row("a return before a barrier", {"",
                                          "__shared__ int s[8]; int t = threadIdx.x; if (t > 4) return; s[t] = t + 1; "
                                          "__syncthreads(); r = s[4 - t];",
                                          "max(5 - i % 8, 0)"});
        row("a return after a barrier in a loop",
            {"", "for (int n = 0;; n++) { __syncthreads(); out[i] = n; if (n == threadIdx.x) return; }", "i % 8"});
        row("a whole block's return",
            {"__device__ int vote(int v) { return __syncthreads_count(v); }",
             "int b = blockIdx.x; if (b > 0) return; r = vote(i < 3);", "3 * (1 - floor(i / 8))"});
        row("a helper's barrier after a return",
            {"template <int N> __device__ int sum(const int own[N], int t) { __shared__ int s[8]; s[t] = own[0];"
             "__syncthreads(); int r = 0; for (int i = 0; i < 5; i++) r += s[i]; __syncthreads(); return r; }",
             "int t = threadIdx.x, own[1] = {t}; if (t > 4) return; r = sum<1>(own, t) + sum<1>(own, t) + "
             "__syncthreads_count(1);",
             "25 * min(max(5 - i % 8, 0), 1)"});
        row("a return in a helper", {"__device__ void f(int &r, int t) { __shared__ int s[8]; if (t > 4) return;"
                                     "s[t] = t + 1; __syncthreads(); r = s[4 - t]; }",
                                     "f(r, threadIdx.x);", "max(5 - i % 8, 0)"});
        row("a barrier in a branch", {"",
                                      "__shared__ int s[8]; for (int t = threadIdx.x; t < 5; t += 8) {"
                                      "s[t] = t + 1; __syncthreads(); r = s[4 - t]; }",
                                      "max(5 - i % 8, 0)"});
        row("a barrier that a goto skips", {"",
                                            "__shared__ int s[8]; int t = threadIdx.x; if (t > 4) goto end;"
                                            "s[t] = t + 1; __syncthreads(); r = s[4 - t]; end:",
                                            "max(5 - i % 8, 0)"});
        row("a warp's reduction",
            {"__device__ void fold(volatile int *s, int t) { s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1]; }",
             "__shared__ int s[8]; int t = threadIdx.x; s[t] = t; if (t < 4) fold(s, t); __syncthreads(); r = s[0];",
             "28"});
        row("a warp's scan", {"",
                              "volatile __shared__ int s[8]; int t = threadIdx.x; s[t] = 1;"
                              "for (int w = 1; w < 8; w *= 2) if (t >= w) s[t] += s[t - w]; r = s[t];",
                              "i % 8 + 1"});
        row("a warp's exchange", {"",
                                  "__shared__ int s[8]; volatile int *v = s; int t = threadIdx.x; s[t] = t;"
                                  "int x = v[7 - t]; s[t] = x; if (t == 7) s[0] += 10; r = v[0] + v[t ^ 1] * (t > 1);",
                                  "17 + min(floor(i % 8 / 2), 1) * (6 - i % 8 + 2 * (i % 2))"});
        row("a barrier in a condition, after a return",
            {"", "if (threadIdx.x > 3) return; r = i < 8 && __syncthreads_or(i == 2);", "max(1 - floor(i / 4), 0)"});
        row("an aligned address",
            {"", "__shared__ int s[4]; s[2] = 6; size_t at = (size_t)((char *)s + 9); r = *(int *)(at & ~3ul);", "6"});
        row("a host method with an error",
            {"struct S { int v = 3; void f(cudaGraph_t g) { oops(); } __device__ int g() { return v; } };",
             "r = S().g();", "3"});
        row("an instance with an error",
            {"template <class T> __device__ int f(T x) { return x.v; } struct S { int v; };"
             "__global__ void other() { f(1); }",
             "r = f(S{4});", "4"});
        row("the clock", {"", "long long start = clock64(); r = clock64() >= start;", "1"});
        row("nvcc's macros",
            {"#include <bits/stdc++.h>\n#if defined(__clang__) || __GNUC__ < 5 || !defined(__CUDA_RUNTIME_H__)\n"
             "#error not nvcc\n#endif",
             "r = std::max(r, 2);", "2"});
        row("an own uint64_t", {"typedef unsigned long long uint64_t;", "uint64_t n = 4; r = n;", "4"});
        row("dim3 as uint3", {"", "uint3 d = blockDim; r = d.x + d.y;", "9"});
        row("volatile with barriers",
            {"",
             "volatile __shared__ int s[8]; int t = threadIdx.x; s[t] = 1; s[t] = s[t] + 1; __syncthreads();"
             "for (int w = 4; w; w /= 2) { if (t < w) s[t] += s[t + w]; __syncthreads(); } r = s[0];",
             "16"});
    }

    void givesCudasValue()
    {
        const Cli cli;
        writeCudaCase(
            cli,
            fmt::format("{}\n__global__ void k(int *out) {{ int i = blockIdx.x * 8 + threadIdx.x, r = out[i];\n"
                        "{}\nout[i] = r; }}\n",
                        cell("before"), cell("body")),
            cell("expected"));
        cli.write("math.h", "#error A file beside the source is no standard header.\n");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void alignsDynamicSharedMemoryAndKeepsItsElements()
    {
        const Cli cli;
        writeCudaCase(cli,
                      "__global__ void k(int *out) { __shared__ char a[3]; extern __shared__ __align__(64) short s[];\n"
                      "a[0] = 1; __syncthreads(); s[threadIdx.x] = 2; out[blockIdx.x * 8 + threadIdx.x] = (size_t)s % "
                      "64 + a[0] + "
                      "s[threadIdx.x]; }",
                      "3", R"(, {"local": 7})");
        QCOMPARE(cli.json("build k.cu")["kernels"][0]["args"][1]["type"].toString(), "short*");
        QCOMPARE(cli.json("check w.kiln")["findings"][0]["index"].toInt(), 7);
        cli.write("w.kiln", QString::fromStdString(cli.read("w.kiln")).replace(": 7", ": 8").toStdString());
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void anEarlyReturnChecksClean()
    {
        const Cli cli;
        writeCudaCase(cli,
                      "__global__ void k(int *out) { __shared__ int s[8]; int t = threadIdx.x; if (t > 4) return;\n"
                      "s[t] = t; __syncthreads(); out[blockIdx.x * 8 + t] = s[4 - t]; }",
                      "max(4 - i % 8, 0)");
        QCOMPARE(cli.json("check w.kiln").summary(), "ok");
    }

    void checkStillFindsADivergentBarrier()
    {
        const Cli cli;
        writeCudaCase(cli, "__global__ void k(int *out) {\n if (threadIdx.x < 4) __syncthreads(); }", "0");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        QCOMPARE(cli.json("check w.kiln")["findings"][0]["kind"].toString(), "barrier_divergence");
    }

    void checkFindsARaceThatOnlyAWarpFunctionSeparates()
    {
        const Cli cli;
        const auto check = [&](std::string_view start, std::string_view between, std::string_view reader) {
            cli.write("k.cu", fmt::format("__global__ void k(int *out) {{ __shared__ int s; int t = threadIdx.x; {}\n"
                                          "if (t == 0) s = 5; __syncthreads(); int v = {} ? s : 0;\n"
                                          "{}; v += __shfl_xor_sync(~0u, v, 1); __syncwarp();\n"
                                          "if (t == 0) s = v; out[t] = v; }}",
                                          start, reader, between));
            cli.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cu"]}},
                "buffers": {"out": {"type": "int", "shape": [96]}},
                "steps": [{"launch": "k", "global": [96], "local": [96], "args": ["out"]}]})");
            return cli.json("check w.kiln");
        };
        for (const std::string_view start : {"", "if (t >= 64) return;"}) {
            const auto racing = check(start, "", "true");
            QCOMPARE(racing["findings"].toArray().size(), 1);
            QCOMPARE(racing["findings"][0]["kind"].toString(), "race");
            QCOMPARE(check(start, "__syncthreads()", "true").summary(), "ok");
            QCOMPARE(check(start, "", "t < 32").summary(), "ok");
        }
    }

    void anObjectThatPointsIntoItselfIsNeverCopied()
    {
        const Cli cli;
        const auto run = [&](std::string_view members, std::string_view body) {
            writeCudaCase(
                cli,
                fmt::format(
                    "struct S {{ int v[1] = {{}}; {} }};\n"
                    "__global__ void k(int *out) {{ {} s.v[0] = 7; out[blockIdx.x * 8 + threadIdx.x] = s.p[0]; }}",
                    members, body),
                "7");
            return cli.json("run w.kiln").summary();
        };
        for (const std::string_view members :
             {"int *p; __device__ S() : p(v) {}", "int *p = &v[0]; __device__ S() {}",
              "int (&p)[1]; __device__ S() : p(v) {}",
              "int *p; __device__ void reset() { p = v; } __device__ S() { reset(); }"}) {
            QCOMPARE(run(members, "S s = S();"), "ok");
            VERIFY_CONTAINS(run(members, "S both[] = {S(), S()}; S &s = both[1];"), "may point into itself");
            VERIFY_CONTAINS(run(members, "S s = out[0] ? S() : S();"), "may point into itself");
        }
        QCOMPARE(run("int *p; __device__ S(int *q) : p(q) { v[0] = 1; }", "int n = 7; S s = n ? S(&n) : S(&n);"), "ok");
    }

    void aLayeredTextureGivesItsLayerOrIsRefused()
    {
        const Cli cli;
        cli.write("k.cu", "__global__ void k(float *out, cudaTextureObject_t t) {"
                          " out[threadIdx.x] = tex2DLayered<float>(t, 0.3f, 0.3f, threadIdx.x); }");
        const auto run = [&](bool isNormalized) {
            cli.write("w.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cu"]}}}},
                "buffers": {{"out": {{"type": "float", "shape": [4]}}, "t": {{"array": true, "shape": [4, 2, 2],
                    "image": {{"order": "R", "channel": "float"}}, "init": {{"expr": "z"}}}}}},
                "steps": [{{"launch": "k", "global": [4], "local": [4], "args": ["out", "t", {{"normalized": {}}}]}}],
                "checks": [{{"buffer": "out", "expect": {{"expr": "i"}}}}]}})",
                                            isNormalized));
            return cli.json("run w.kiln").summary();
        };
        QCOMPARE(run(false), "ok");
        if (const auto normalized = run(true); normalized != "ok")
            VERIFY_CONTAINS(normalized, "PoCL reads the wrong layer");
    }

    void aFailedAssertFails_data()
    {
        columns({"command", "body"});
        const QString guarded = "out[t] = get(out, t == 5 && turn == 3 ? 1 << 30 : t);";
        row("run", {"run", guarded});
        row("bench", {"bench", guarded});
        row("check", {"check", guarded});
        row("the first NaN", {"run --find-nan", guarded});
        row("before a wild write",
            {"run", "int j = t == 5 && turn == 3 ? 1 << 30 : t; get(out, j); out[j] = 1; __syncthreads();"});
        row("past the limit on output",
            {"run",
             QString(R"(for (int n = 0; n < %1; n++) printf("%100d", n); )").arg(kiln::limits::outputBytes / 3000)
                 + guarded});
    }

    void aFailedAssertFails()
    {
        const Cli cli;
        writeAssertingLoop(cli, cell("body"));
        const CliResult result = cli.json(QString::fromStdString(cell("command")) + " w.kiln");
        QCOMPARE(result.exit, 1);
        VERIFY_CONTAINS(result.message(), "k.cu:2: The assertion i < 16 && \"100%\" failed in work-item 5.");
        const QJsonValue finding = result["findings"][0];
        QCOMPARE(finding["kind"].toString(), "assertion");
        QCOMPARE(finding["line"].toInt(), 2);
        QCOMPARE(finding["counters"]["n"].toInt(), 3);
        QVERIFY(!result["output"].toString().contains("assertion"));
    }

    void aFailedAssertFailsAVariantUnlessItIsOff()
    {
        const Cli cli;
        writeAssertingLoop(cli, "out[t] = 1; assert(t < 3);");
        QCOMPARE(cli.json("tune w.kiln").exit, 1);
        QCOMPARE(cli.json("run w.kiln -D NDEBUG").summary(), "ok");
    }

    void reportsAreFoundHoweverTheOutputIsCut()
    {
        const std::string report = "\036/a:b.cu:7: assertion failed in work-item (1, 2, 0) of 2D: x: y\n";
        const std::array<std::string, 5> pieces{"text", "\n", "\036", "\036 not one\n", report};
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp): the same cases every time
        for (int round = 0; round < 300; ++round) {
            std::string printed, others, passed;
            for (int i = 0; i < 6; ++i) {
                const std::string& piece = pieces.at(random() % pieces.size());
                printed += piece;
                others += piece == report ? "" : piece;
            }
            kiln::AssertionFilter filter;
            for (std::size_t at = 0, size = 0; at < printed.size(); at += size)
                passed += filter.pass(printed.substr(at, size = 1 + random() % 40));
            COMPARE_TEXT(passed + filter.flush(), others);
            COMPARE_TEXT(filter.takeReport(), printed == others ? "" : report);
        }
        COMPARE_TEXT(describe(kiln::parseAssertion(report).value()),
                     "a:b.cu:7: The assertion x: y failed in work-item (1, 2).");
    }
};

QTEST_GUILESS_MAIN(TestCudaRules)
#include "test_cuda_rules.moc"
