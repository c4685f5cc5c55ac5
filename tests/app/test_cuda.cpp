#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <random>
#include <utility>

using namespace kiln::test;

namespace {

/// "error 3: message" for each diagnostic.
QString diagnosticsOf(const CliResult& result)
{
    QString text;
    for (const auto& entry : result["diagnostics"].toArray()) {
        const QJsonObject diagnostic = entry.toObject();
        if (!diagnostic["file"].toString().endsWith(".cu"))
            text += "elsewhere ";
        text += QString("%1 %2: %3\n")
                    .arg(diagnostic["severity"].toString())
                    .arg(diagnostic["line"].toInt())
                    .arg(diagnostic["message"].toString());
    }
    return text;
}

void writeLaunch(const Cli& cli, std::string_view source, std::string_view members)
{
    cli.write("k.cu", source);
    cli.write("w.kiln",
              fmt::format(
                  R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cu"], "defines": {{"GIVEN": 5}}}}}}, {}}})",
                  members));
}

/// A random expression over unsigned numbers, much of it behind macros, and its value.
std::pair<std::string, std::uint32_t> randomExpression(std::mt19937& random, int depth)
{
    const std::uint32_t leaf = random() % 50;
    if (depth == 0)
        return {random() % 2 ? fmt::format("{}u", leaf) : fmt::format("in[{}]", leaf), leaf};
    const auto [a, x] = randomExpression(random, depth - 1);
    const auto [b, y] = randomExpression(random, static_cast<int>(random() % depth));
    const std::vector<std::pair<std::string_view, std::uint32_t>> forms{
        {"({} + {})", x + y},
        {"SUB({}, {})", x - y},
        {"OP({}, *, {})", x * y},
        {"({} - -{})", x + y},
        {"(- -{} ^ ~{})", x ^ ~y},
        {"OP({}, >>, {} % 32)", x >> y % 32},
        {"pick({}, {})", x < y ? x : y},
        {"({} ? {} : 9u)", x ? y : 9},
        {"((void){}, {})", y},
        {"unsigned({} && !{})", x && !y},
        {"OP({}, |, sizeof(char[1 + 1]) & {})", x | (2 & y)},
        {"bump({}, {})", x + y + 1},
    };
    const auto& [form, value] = forms[random() % forms.size()];
    return {"(unsigned)" + fmt::format(fmt::runtime(form), a, b), value};
}

} // namespace

class TestCuda : public QObject
{
    Q_OBJECT

private slots:
    void givesWhatRealCudaGives_data()
    {
        columns({"arguments"});
        row("the language", {"run \"" CUDA_FILES "/suite.kiln\""});
        row("warps, classes and more", {"run \"" CUDA_FILES "/modern.kiln\""});
    }

    void givesWhatRealCudaGives()
    {
        const CliResult result = Cli().json(QString::fromStdString(cell("arguments")) + " --timeout 100");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(diagnosticsOf(result), "");
        QVERIFY(result["checks"].toArray().size() >= 40);
    }

    void randomKernelsGiveWhatRealCudaGives()
    {
        Cli cli;
        const QString kiln = std::exchange(cli.program, qEnvironmentVariable("PYTHON", "/usr/bin/python3"));
        QCOMPARE(
            cli.text("\"" CUDA_FILES "/random_kernels.py\" workspace 1 32 \"" CUDA_FILES "/random_results.bin\"").exit,
            0);
        cli.program = kiln;
        const CliResult result = cli.json("run random.kiln --timeout 200");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["checks"].toArray().size(), 32);
    }

    void operatorsSurviveMacrosAndTemplates()
    {
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp): the same cases every time
        std::string source =
            "#define SUB(a, b) (a - b)\n#define OP(a, op, b) (a op b)\n"
            "template <typename T> __device__ T pick(T a, T b) { return OP(a, <, b) ? a : b; }\n"
            "__device__ unsigned bump(unsigned a, unsigned b) { OP(a, +=, b++); return OP(a, ++, + 1); }\n"
            "__global__ void k(const unsigned *in, unsigned *out) {\n";
        std::vector<std::uint32_t> values;
        while (values.size() < 150) {
            const auto [text, value] = randomExpression(random, 4);
            source += fmt::format("out[{}] = {};\n", values.size(), text);
            values.push_back(value);
        }
        const Cli cli;
        writeLaunch(cli, source + "}\n",
                    fmt::format(R"("steps": [{{"launch": "k", "global": [1], "args": ["in", "out"]}}],
            "buffers": {{"in": {{"type": "uint", "shape": [50], "init": {{"range": [0, 1]}}}}, "out": {{"type": "uint", "shape": [150]}}}},
            "checks": [{{"buffer": "out", "expect": {{"values": [{}]}}}}])",
                                fmt::join(values, ",")));
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void refusesByLineAndName_data()
    {
        columns({"before", "body", "message"});
        row("an old shuffle", {"", "*out = __shfl_down(*out, 1);", "error 3: __shfl_down is not translated"});
        row("a grid's barrier",
            {"#include <cooperative_groups.h>", "cooperative_groups::sync(cooperative_groups::this_grid());",
             "error 3: OpenCL cannot synchronise a whole grid"});
        row("a tile of warps", {"#include <cooperative_groups.h>",
                                "using namespace cooperative_groups; tiled_partition<64>(this_thread_block()).sync();",
                                "error 3: A tile of more than 32 threads"});
        row("a global texture", {"__device__ cudaTextureObject_t picture;", "*out = tex2D<int>(picture, 0, 0);",
                                 "error 1: picture holds a pointer or a texture"});
        row("a chosen function", {"__device__ int f() { return 1; } __device__ int g() { return 2; }",
                                  "*out = (*out ? f : g)();", "error 3: A call through a pointer"});
        row("a virtual method", {"struct S { virtual __device__ int f() { return 1; } };", "S s; *out = s.f();",
                                 "error 1: The class S, which has a virtual"});
        row("a host function",
            {"int f() { return 1; } __host__ __device__ int g() { return f(); }", "*out = g();", "error 1: "});
        row("texture",
            {"texture<float, 2> picture;", "*out = tex2D(picture, 0, 0);", "error 1: texture is not translated"});
        row("PTX",
            {"", R"(asm("mov.u32 %0, %%laneid;" : "=r"(*out));)", "error 3: Inline PTX runs only on an NVIDIA GPU"});
        row("destructor",
            {"struct S { int *p; __device__ ~S() { *p = 1; } };", "S s{out};", "error 1: The destructor ~S"});
        row("bit-field", {"struct S { int v : 3; };", "S s = {1}; *out = s.v;", "error 1: A bit-field"});
        row("recursion",
            {"__device__ int f(int n) { return n ? f(n - 1) : 0; }", "*out = f(3);", "error 1: f calls itself"});
        row("two spaces", {"", "__shared__ int s; int *p = *out ? &s : out; *p = 1;",
                           "error 3: This makes a pointer to shared memory"});
        row("a variable with a value", {"__device__ int count = 5;", "count++;", "error 3: This changes a variable"});
        row("unknown type",
            {"typedef mystery real;", "real x = 1.5; *out = 2 * x;", "error 1: unknown type name 'mystery'"});
        row("lost overload", {"__device__ int f(int) { return 1; } __device__ int f(mystery) { return 2; }",
                              "*out = f(1.5);", "error 1: unknown type"});
        row("typo", {"", "*out = 1 +;", "error 3: expected expression"});
        row("#error", {"#error no", "", "error 1: #error no"});
        row("a missing header", {"#include \"cuda_config.h\"", "", "error 1: cuda_config.h was not found"});
        row("a missing header in brackets", {"#include <cuda_tuning.h>", "", "error 1: cuda_tuning.h was not found"});
        row("a broken condition", {"#if CHECK(1)\n#endif", "", "error 1: function-like macro 'CHECK' is not defined"});
        row("lost specialisation",
            {"template <class T> struct S { static const int v = 1; }; template <> struct S<mystery> {};",
             "*out = S<int>::v;", "error 1: use of undeclared identifier 'mystery'"});
        row("lost behind a constant", {"template <class T, class = void> struct S { enum { v = 1 }; }; template <class "
                                       "T> struct S<T, no::if_t<T>> "
                                       "{ enum { v = 2 }; }; const int n = S<int>::v;",
                                       "*out = n;", "error 1: use of undeclared identifier 'no'"});
        row("skipped overload",
            {"__device__ int f(double) { return 1; } template <class T> __device__ no::if_t<no::is<T>, T> "
             "f(T) { return 2; } ;",
             "*out = f(1);", "error 1: use of undeclared identifier 'no'"});
        row("kernel inside host code", {"int main() {", "", "error 2: function definition is not allowed"});
        row("a constant's long shift",
            {"const unsigned mask = (1u << 32) - 1;", "*out = mask;", "error 1: shift count"});
        row("too wide an alignment",
            {"", "extern __shared__ __align__(256) char s[]; *out = *s;", "error 3: s asks for an alignment"});
        row("an error in a method", {"struct S { __device__ int f() { return oops; } };", "*out = S().f();",
                                     "error 1: use of undeclared identifier 'oops'"});
        row("a broken variable", {"__device__ mystery g;", "g = 1;", "error 1: unknown type name 'mystery'"});
    }

    void refusesByLineAndName()
    {
        const Cli cli;
        cli.write("k.cu", fmt::format("{}\n__global__ void k(int *out) {{\n{}\n}}\n", cell("before"), cell("body")));
        const CliResult result = cli.json("build k.cu");
        VERIFY_CONTAINS(diagnosticsOf(result), cell("message").c_str());
        QCOMPARE(result.exit, 3);
    }

    /// Clang 16 skips the kernel as it recovers from the error, which must then fail the build. Clang 19 reads it.
    void losesNoKernelToAnErrorBeforeIt()
    {
        const Cli cli;
        cli.write("k.cu", "__global__ void first() {} template <class T> __device__ no::if_t<no::is<T>, T> f(T x) "
                          "{ return x; }\n__global__ void k(int *out) {}\n");
        const CliResult result = cli.json("build k.cu");
        if (result.exit == 0)
            QCOMPARE(result["kernels"][1]["name"].toString(), "k");
        else
            VERIFY_CONTAINS(diagnosticsOf(result), "error 1: use of undeclared identifier 'no'");
    }

    void makesNoInstanceOfAnUnknownType()
    {
        const Cli cli;
        cli.write("k.cu", "typedef mystery T;\ntemplate <class U> __global__ void k(U *p) { *p = 1; }\n"
                          "void f(T *p) { k<T><<<1, 1>>>(p); k<<<1, 1>>>(p); }");
        QCOMPARE(diagnosticsOf(cli.json("build k.cu")), "error 1: unknown type name 'mystery'\n");
    }

    void aKernelIsRefusedAlone()
    {
        const Cli cli;
        cli.write("k.cu", "__global__ void rows(float **all) {}\n__global__ void plain(int *out) { *out = 1; }\n");
        const CliResult result = cli.json("build k.cu");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["kernels"].toArray().size(), 1);
        QCOMPARE(result["refused"][0]["name"].toString(), "rows");
        QCOMPARE(result["refused"][0]["line"].toInt(), 1);
        VERIFY_CONTAINS(diagnosticsOf(result), "warning 1: rows is left out: all holds a pointer");
        QCOMPARE(cli.json("run k.cu").summary(), "ok");
        QCOMPARE(cli.json("run k.cu --kernel rows").exit, 3);

        cli.write("k.cu",
                  "__global__ void typo(int *out) { *out = oops; }\n__global__ void plain(int *out) { *out = 1; }\n");
        QCOMPARE(cli.json("build k.cu").exit, 3);
        QCOMPARE(cli.json("run k.cu").summary(), "ok");
    }

    void aLaunchGivesATemplatesArguments()
    {
        const Cli cli;
        const auto write = [&](std::string_view launch) {
            writeLaunch(
                cli, "template <class T, int N> __global__ void k(T *out) { out[threadIdx.x] = N / T(2); }",
                fmt::format(R"("params": {{"T": {{"text": "float"}}, "N": 3}}, "tune": {{"space": {{"N": [3, 5, -7]}}}},
                "buffers": {{"out": {{"type": "float", "shape": [4]}}}}, "checks": [{{"buffer": "out", "expect": {{"fill": "N / 2.0"}}}}],
                "steps": [{{"launch": "{}", "global": [4], "local": [4], "args": ["out"]}}])",
                            launch));
        };
        write("k<T, N>");
        for (const char* command : {"run", "check", "profile", "tune", "export --to python -o host"}) {
            const CliResult result = cli.json(command + QString(" w.kiln"));
            QCOMPARE(result.summary() + diagnosticsOf(result), "ok");
        }
        Cli python;
        python.program = qEnvironmentVariable("PYTHON", "/usr/bin/python3");
        QCOMPARE(python.text(QString("\"%1\"").arg(cli.path("host/main.py").c_str())).exit, 0);
        write("k<N, T>");
        VERIFY_CONTAINS(diagnosticsOf(cli.json("run w.kiln")), "error 1: k<3, float> is no instance of this template");
    }

    void aGuessTakesTheSourcesBlock()
    {
        const Cli cli;
        cli.write("k.cuh",
                  "__global__ void k(int *out) { out[threadIdx.y] = blockDim.x * 100 + blockDim.y; }\n"
                  "void f(int *p, int n) { int rows = 2; dim3 block(24, rows + 0 * sizeof n); k<<<n, block>>>(p);\n"
                  "dim3 other(24, rows); k<<<n, other>>>(p); }");
        QCOMPARE(cli.json("run k.cuh --stats out")["stats"][0]["max"].toInt(), 2402);
    }

    void narrowFloatsAreBuffers_data()
    {
        columns({"type", "name", "saved"});
        row("half", {"__half", "half", "'<f2'"});
        row("bfloat16", {"__nv_bfloat16", "bfloat16", "'<V2'"});
    }

    void narrowFloatsAreBuffers()
    {
        const Cli cli;
        const auto write = [&](std::string_view init) {
            writeLaunch(
                cli,
                fmt::format("#include <cuda_bf16.h>\n__global__ void k({0} *x, {0} by) {{\nx[threadIdx.x] *= by; }}",
                            cell("type")),
                fmt::format(R"("buffers": {{"x": {{"type": "{}", "shape": [4], "init": {}}}}},
                "steps": [{{"launch": "k", "global": [4], "local": [4], "args": ["x", -1.5]}}])",
                            cell("name"), init));
        };
        write(R"({"range": [0, 0.5]})");
        QCOMPARE(cli.json("build k.cu")["kernels"][0]["args"][0]["type"].toString(), (cell("name") + "*").c_str());
        const CliResult result = cli.json("run w.kiln --stats x --save x=x.npy");
        QCOMPARE(result.summary() + diagnosticsOf(result), "ok");
        QCOMPARE(result["stats"][0]["min"].toDouble(), -2.25);
        QVERIFY(cli.read("x.npy").find(cell("saved")) != std::string::npos);
        write(R"({"file": "x.npy"})");
        QCOMPARE(cli.json("run w.kiln --stats x")["stats"][0]["max"].toDouble(), 3.375);
        QCOMPARE(cli.json("probe w.kiln --at 3 --expr x[threadIdx.x]")["probes"][0]["min"].toDouble(), -2.25);
        cli.write("f.py", "def f(N=4):\n    return [0.5, 1, 2, -3]\n");
        write(R"({"python": "f.py:f"})");
        Cli withPython;
        withPython.environment.insert("KILN_PYTHON", qEnvironmentVariable("PYTHON", "/usr/bin/python3"));
        QCOMPARE(withPython.json(QString("run \"%1\" --stats x").arg(cli.path("w.kiln").c_str()))["stats"][0]["max"]
                     .toDouble(),
                 4.5);
    }

    void aSurfaceIsWrittenAsAnImage()
    {
        const Cli cli;
        const auto write = [&](int width) {
            writeLaunch(
                cli,
                "__global__ void k(cudaSurfaceObject_t out) {\nsurf2Dwrite(threadIdx.x + 4.0f * threadIdx.y, out, "
                "threadIdx.x * 4, threadIdx.y); }",
                fmt::format(R"("buffers": {{"out": {{"image": {{"order": "R", "channel": "float"}}, "shape": [2, 4]}}}},
                "steps": [{{"launch": "k", "global": [{0}, 2], "local": [{0}, 2], "args": ["out"]}}],
                "checks": [{{"buffer": "out", "expect": {{"range": [0, 1]}}}}])",
                            width));
        };
        write(4);
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        write(5);
        VERIFY_CONTAINS(cli.json("run w.kiln").message(),
                        "k.cu:2: The assertion that a surface access is inside failed");
    }

    void findsTheInstancesThatHostTemplatesLaunch()
    {
        const Cli cli;
        cli.write("k.cu", "template <int N> __global__ void k(int *out) { *out = N; }\n"
                          "template <int N> void go(int *p) { k<N><<<1, 1>>>(p); } template void go<8>(int *);\n"
                          "template <int M> struct Host { void run(); }; template <int N> void Host<N>::run() "
                          "{ cudaGraph_t g; k<N + 1><<<1, g>>>(0); }\n"
                          "int main() { int *p; cudaMalloc(&p, 4); go<4>(p); Host<5>().run(); k<2><<<1, 1>>>(p); }");
        QStringList names;
        for (const auto& kernel : cli.json("build k.cu")["kernels"].toArray())
            names << kernel.toObject()["name"].toString();
        names.sort();
        QCOMPARE(names.join(' '), "k_2 k_4 k_6 k_8");
    }

    void skipsHostCodeAndSavesTheTranslation()
    {
        const Cli cli;
        cli.write("k.cu", "\xEF\xBB\xBF#include <cuda_runtime.h>\r\n#include <vector>\r\nusing namespace std;\r\n"
                          R"(
            struct Timer { cudaEvent_t start; void stop() { cudaEventRecord(start); } };
            template <typename T> __global__ void fill(T *out, int n) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) out[i] = i;
                if (i == 3) printf("%lld %.1f\n", 1ll << 40, out[3] / 2);
            }
            int main() { vector<float> host(9); float *d; cudaMalloc(&d, 36); fill<float><<<1, host.size()>>>(d, 9); cout << 1; })");
        const CliResult result = cli.json("run k.cu --stats out");
        QCOMPARE(result.summary() + diagnosticsOf(result), "ok");
        QCOMPARE(result["output"].toString(), "1099511627776 1.5\n");
        QCOMPARE(result["stats"][0]["max"].toInt(), 1023);

        QCOMPARE(cli.json("build k.cu --save-translation k.cl").summary(), "ok");
        QCOMPARE(cli.json("run k.cl")["output"], result["output"]);
        VERIFY_CONTAINS(cli.json("build k.cu --save-translation k.cu").message(), "ends in .cl");
    }

    void keepsNamesAndLayoutsForTheWorkspace()
    {
        const Cli cli;
        writeLaunch(
            cli,
            "typedef float real; __constant__ real scale[1];\n"
            "__global__ void kernel(const float3 *local, float3 half, bool on, real *out) {\n"
            "  *out = on ? (local[1].x + half.z) * scale[0] + GIVEN : 0; }",
            R"("buffers": {"points": {"type": "float3", "shape": [2], "init": {"values": [[1, 2, 3], [4, 5, 6]]}},
                "two": {"type": "real", "shape": [1], "init": {"fill": 2}}, "out": {"type": "real", "shape": [1]}},
            "steps": [{"launch": "kernel", "global": [1], "args": {"local": "points", "half": [7, 8, 9], "on": 1, "out": "out", "scale": "two"}}],
            "checks": [{"buffer": "out", "expect": {"fill": 31}}])");
        const CliResult result = cli.json("run w.kiln --stats points --save points=points.csv");
        QCOMPARE(result.summary() + diagnosticsOf(result), "ok");
        QCOMPARE(result["stats"][0]["mean"].toDouble(), 3.5);
        VERIFY_CONTAINS(cli.read("points.csv"), "4,5,6");

        const CliResult exported = cli.json("export w.kiln --to python -o host");
        QCOMPARE(exported.summary() + diagnosticsOf(exported), "ok");
        VERIFY_CONTAINS(cli.read("host/main.py"), "-cl-fp32-correctly-rounded-divide-sqrt");
        Cli python;
        python.program = qEnvironmentVariable("PYTHON", "/usr/bin/python3");
        QCOMPARE(python.text(QString("\"%1\"").arg(cli.path("host/main.py").c_str())).exit, 0);
        QCOMPARE(cli.json("export w.kiln --to bundle -o bundle").summary(), "ok");
        std::filesystem::remove(cli.path("k.cu"));
        QCOMPARE(cli.json("run bundle/w.kiln").summary(), "ok");
    }

    void aGuessKeepsWhatStartsAtZero()
    {
        const Cli cli;
        cli.write("k.cu", "__device__ unsigned hits = 0; __constant__ float bias = 0;\n"
                          "__global__ void k() { atomicAdd(&hits, threadIdx.x < 1e6 + bias ? 1 + bias : 0); }");
        QCOMPARE(cli.json("run k.cu --stats hits")["stats"][0]["max"].toInt(), 1024);
    }

    void aVoteAddsNoDimensionToAGuess()
    {
        const Cli cli;
        cli.write("k.cu", "__global__ void k(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] ="
                          "__syncthreads_count(threadIdx.x < 5); }");
        const QJsonObject statistics = cli.json("run k.cu --stats out")["stats"][0].toObject();
        QCOMPARE(statistics["min"].toInt(), 5);
        QCOMPARE(statistics["max"].toInt(), 5);
    }

    void eachThreadHasItsOwnCopyOfAStruct()
    {
        const Cli cli;
        writeLaunch(
            cli,
            "struct S { int v[9]; }; __global__ void k(S s, int *out) { out[threadIdx.x] = ++s.v[out[threadIdx.x]]; }",
            R"("buffers": {"out": {"type": "int", "shape": [8]}}, "checks": [{"buffer": "out", "expect": {"fill": 1}}],
            "steps": [{"launch": "k", "global": [8], "local": [8], "args": [{"v": [0, 0, 0, 0, 0, 0, 0, 0, 0]}, "out"]}])");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void eachBlockHasItsOwnSharedMemoryInAHelper_data()
    {
        columns({"helper", "body"});
        row("a vote",
            {"", "right = __syncthreads_count(threadIdx.x < b) + __syncthreads_count(threadIdx.x < 32 - b) == 32"
                 " && __syncthreads_or(threadIdx.x == b) && __syncthreads_and(b < 32);"});
        row("a pointer", {"__device__ int sum(int *s, int v) { SUM }",
                          "__shared__ int s[32]; right = sum(s, b) + sum(s, 1 - b) == 32;"});
        row("a reference", {"__device__ int sum(int (&s)[32], int v) { SUM }",
                            "__shared__ int s[32]; right = sum(s, b) + sum(s, 1 - b) == 32;"});
        row("its own",
            {"__device__ int sum(int v) { __shared__ int s[32]; SUM }", "right = sum(b) + sum(1 - b) == 32;"});
        row("the file's",
            {"__shared__ int s[32]; __device__ int sum(int v) { SUM }", "right = sum(b) + sum(1 - b) == 32;"});
        row("handed on", {"__device__ int inner(int *s, int v) { SUM } __device__ int sum(int *s, int v) { return "
                          "inner(s + 1, v); }",
                          "__shared__ int s[33]; right = sum(s, b) + sum(s, 1 - b) == 32;"});
    }

    void eachBlockHasItsOwnSharedMemoryInAHelper()
    {
        QFETCH(QString, helper);
        QFETCH(QString, body);
        // Long and called twice, so that the driver does not inline it; and so many blocks that some run at once.
        const QString source =
            "#define SYNC __syncthreads();\n"
            "#define FOLD(w) if (threadIdx.x < w) atomicAdd(s + threadIdx.x, s[threadIdx.x + w]); SYNC\n"
            "#define SUM SYNC s[threadIdx.x] = v; SYNC FOLD(16) FOLD(8) FOLD(4) FOLD(2) FOLD(1) return s[0];\n"
            + helper + "\n__global__ void k(int *out) { int right, b = blockIdx.x % 32;\n" + body
            + "\nout[blockIdx.x * 32 + threadIdx.x] = right; }";
        const Cli cli;
        writeLaunch(cli, source.toStdString(), R"("buffers": {"out": {"type": "int", "shape": [1048576]}},
            "steps": [{"launch": "k", "global": [1048576], "local": [32], "args": ["out"]}],
            "checks": [{"buffer": "out", "expect": {"fill": 1}}])");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void findingsAndBreakpointsAreAtCudaLines()
    {
        const Cli cli;
        writeLaunch(
            cli,
            "\n\n__device__ void put(int *p, int i)\n{\n    p[i + 1] = i;\n}\n"
            "__global__ void k(int *out) {\n put(out, threadIdx.x); }\n",
            R"("buffers": {"out": {"type": "int", "shape": [4]}}, "steps": [{"launch": "k", "global": [4], "local": [4], "args": ["out"]}])");
        const QJsonValue finding = cli.json("check w.kiln")["findings"][0];
        COMPARE_TEXT(finding["file"].toString().toStdString(), cli.path("k.cu").string());
        QCOMPARE(finding["line"].toInt(), 5);
        QCOMPARE(cli.json("debug w.kiln --break 5 --item 1 --stops 1")["stops"][0]["frames"][1]["line"].toInt(), 8);
    }
};

QTEST_GUILESS_MAIN(TestCuda)
#include "test_cuda.moc"
