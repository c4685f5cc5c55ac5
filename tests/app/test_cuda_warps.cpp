#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <numeric>
#include <random>

using namespace kiln::test;

namespace {

constexpr std::uint32_t warpsInBlock = 3, blockCount = 2, threadCount = 32 * warpsInBlock * blockCount;

struct Warp
{
    std::uint32_t number = 0;
    std::array<std::uint32_t, 32> values{};
};

enum class Way { On, Continue, Break, Return };

/// Statements that change each thread's `v`, and what they do to one warp.
struct Piece
{
    std::string text;
    std::function<Way(Warp&)> run;
};

Piece forEachLane(std::string text, const std::function<std::uint32_t(const Warp&, std::uint32_t lane)>& next)
{
    return {std::move(text), [next](Warp& warp) {
                const Warp before = warp;
                for (std::uint32_t lane = 0; lane < 32; ++lane)
                    warp.values.at(lane) = next(before, lane);
                return Way::On;
            }};
}

Piece randomExchange(std::mt19937& random)
{
    const std::uint32_t by = 1 + random() % 15;
    switch (random() % 6) {
    case 0:
        return forEachLane(
            fmt::format("v += 3 * __shfl_down_sync(~0u, v, {});", by),
            [=](const Warp& w, std::uint32_t l) { return w.values.at(l) + 3 * w.values.at(l + by < 32 ? l + by : l); });
    case 1:
        return forEachLane(fmt::format("v = mix(v, {});", by),
                           [=](const Warp& w, std::uint32_t l) { return w.values.at(l) * 5 + w.values.at(l ^ by); });
    case 2:
        return forEachLane("v += __ballot_sync(~0u, v & 4);", [](const Warp& w, std::uint32_t l) {
            std::uint32_t votes = 0;
            for (std::uint32_t other = 0; other < 32; ++other)
                votes |= (w.values.at(other) >> 2 & 1) << other;
            return w.values.at(l) + votes;
        });
    case 3:
        return forEachLane(
            fmt::format("if (lane < 16) v += 2 * __shfl_xor_sync(0xffff, v, {});", by),
            [=](const Warp& w, std::uint32_t l) { return w.values.at(l) + (l < 16 ? 2 * w.values.at(l ^ by) : 0); });
    case 4: // A compiler cannot make a choice of values of this branch.
        return forEachLane(fmt::format("if (lane % 3 == 0) v += atomicAdd(out + i, {0}) * 0 + {0};", by),
                           [=](const Warp& w, std::uint32_t l) { return w.values.at(l) + (l % 3 == 0 ? by : 0); });
    default:
        return forEachLane(fmt::format("v ^= __shfl_sync(~0u, v + 1, {});", by),
                           [=](const Warp& w, std::uint32_t l) { return w.values.at(l) ^ (w.values.at(by) + 1); });
    }
}

Piece randomPiece(std::mt19937& random, int depth, bool isInLoop)
{
    const std::uint32_t kind = depth == 0 ? 0 : random() % 8, chosen = random() % 3;
    const bool isByBlock = random() % 2 == 0;
    const std::string part = isByBlock ? "blockIdx.x" : "warp";
    const auto partOf = [=](const Warp& warp) {
        return isByBlock ? warp.number / warpsInBlock : warp.number % warpsInBlock;
    };
    if (kind == 0)
        return randomExchange(random);
    const Piece a = randomPiece(random, depth - 1, isInLoop || kind == 1), b = randomPiece(random, depth - 1, isInLoop);
    if (kind == 1)
        return {fmt::format("for (int n = 0; n <= {}; n++) {{ {} }}", part, a.text), [=](Warp& warp) {
                    Way way = Way::On;
                    for (std::uint32_t n = 0; n <= partOf(warp) && way < Way::Break; ++n)
                        way = a.run(warp);
                    return way == Way::Return ? way : Way::On;
                }};
    if (kind == 2)
        return {fmt::format("if ({} == {}) {{ {} }} else {{ {} }}", part, chosen, a.text, b.text),
                [=](Warp& warp) { return (partOf(warp) == chosen ? a : b).run(warp); }};
    const Way jump = kind != 3 ? Way::On : isInLoop ? Way(1 + random() % 3) : Way::Return;
    const char* word = std::array{"", "continue;", "break;", "out[i] = v; return;"}.at(static_cast<std::size_t>(jump));
    return {a.text + (kind == 3 ? fmt::format(" if ({} == {}) {{ {} }} ", part, chosen, word) : " ") + b.text,
            [=](Warp& warp) {
                const Way way = a.run(warp);
                return way != Way::On ? way : jump != Way::On && partOf(warp) == chosen ? jump : b.run(warp);
            }};
}

void writeWarpCase(const Cli& cli, std::string_view body, std::string_view local = "[64]")
{
    cli.write("k.cu",
              fmt::format("__global__ void k(int *out) {{ int t = threadIdx.x, v = t;\n{}\nout[t] = v; }}", body));
    cli.write("w.kiln", fmt::format(R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cu"]}}}},
        "buffers": {{"out": {{"type": "int", "shape": [64]}}}},
        "steps": [{{"launch": "k", "global": [64], "local": {}, "args": ["out"]}}]}})",
                                    local));
}

} // namespace

class TestCudaWarps : public QObject
{
    Q_OBJECT

private slots:
    void randomKernelsAgreeWithAModel()
    {
        std::mt19937 random(qEnvironmentVariableIntValue("KILN_SEED"));
        std::string source =
            "__device__ unsigned mix(unsigned v, int by) { return v * 5 + __shfl_xor_sync(~0u, v, by); }\n";
        std::vector<std::string> buffers, steps, checks;
        for (int k = 0; k < 16; ++k) {
            const Piece piece = randomPiece(random, 1 + k % 4, false);
            source += fmt::format(
                "__global__ void k{}(unsigned *out) {{ const int i = blockIdx.x * blockDim.x + threadIdx.x, "
                "lane = i % 32, warp = threadIdx.x / 32; unsigned v = i;\n{} out[i] = v; }}\n",
                k, piece.text);
            std::vector<std::uint32_t> expected;
            for (Warp warp; warp.number < warpsInBlock * blockCount; ++warp.number) {
                std::iota(warp.values.begin(), warp.values.end(), 32 * warp.number);
                piece.run(warp);
                expected.insert(expected.end(), warp.values.begin(), warp.values.end());
            }
            buffers.push_back(fmt::format(R"("b{}": {{"type": "uint", "shape": [{}]}})", k, threadCount));
            steps.push_back(fmt::format(R"({{"launch": "k{0}", "global": [{1}], "local": [{2}], "args": ["b{0}"]}})", k,
                                        threadCount, 32 * warpsInBlock));
            checks.push_back(
                fmt::format(R"({{"buffer": "b{}", "expect": {{"values": [{}]}}}})", k, fmt::join(expected, ",")));
        }
        const Cli cli;
        cli.write("k.cu", source);
        cli.write(
            "w.kiln",
            fmt::format(
                R"({{"format": 1, "programs": {{"main": {{"sources": ["k.cu"]}}}}, "buffers": {{{}}}, "steps": [{}], "checks": [{}]}})",
                fmt::join(buffers, ","), fmt::join(steps, ","), fmt::join(checks, ",")));
        const CliResult result = cli.json("run w.kiln --timeout 100");
        QVERIFY2(result.exit == 0, qPrintable(result.summary() + "\n" + source.c_str()));
        QCOMPARE(result["checks"].toArray().size(), 16);
    }

    void threadsOfOneMaskAtTwoCallsFail()
    {
        const Cli cli;
        writeWarpCase(cli,
                      "if (t % 2) v = __shfl_sync(~0u, v, 0); else v = __shfl_sync(~0u, -v, 1) + __any_sync(~0u, v);");
        VERIFY_CONTAINS(cli.json("run w.kiln").message(),
                        "k.cu:1: The assertion that the threads of a mask meet at one call failed");
    }

    void warpsNeedALocalSize()
    {
        const Cli cli;
        writeWarpCase(cli, "v = __shfl_sync(~0u, v, 0);", "[]");
        VERIFY_CONTAINS(cli.json("run w.kiln").message(), "k uses warps, so it needs a local size");
    }

    void theToolsWorkAtCudaLines_data()
    {
        columns({"guard"});
        row("with barriers", {""});
        row("in rounds", {"if (t < 32)"});
    }

    void theToolsWorkAtCudaLines()
    {
        const Cli cli;
        writeWarpCase(cli, cell("guard") + " for (int by = 16; by > 0; by /= 2)\nv += __shfl_xor_sync(~0u, v, by);");
        QCOMPARE(cli.json("check w.kiln").summary(), "ok");
        const QJsonValue probe = cli.json("probe w.kiln --at 4 --expr v")["probes"][0];
        QCOMPARE(probe["reached"].toInt(), 64);
        QCOMPARE(probe["max"].toInt(), cell("guard").empty() ? 1520 : 496);
        const QJsonArray stops = cli.json("debug w.kiln --item 1 --break 3 --watch v --stops 9")["stops"].toArray();
        QCOMPARE(stops.size(), 5);
        QCOMPARE(stops[1].toObject()["watches"][0]["value"].toVariant().toString(), "18");

        const CliResult profile = cli.json("profile w.kiln");
        QCOMPARE(profile["kernels"][0]["global_store_bytes"].toInt(), 256);
        QCOMPARE(profile["kernels"][0]["local_store_bytes"].toInt(), 0);
        for (const auto& line : profile["lines"].toArray())
            COMPARE_TEXT(line.toObject()["file"].toString().toStdString(), cli.path("k.cu").string());

        writeWarpCase(cli, cell("guard") + " v = __shfl_xor_sync(~0u, v, 1);\natomicAdd((float *)out + v + 33, 1.0f);");
        const QJsonValue finding = cli.json("check w.kiln")["findings"][0];
        QCOMPARE(finding["kind"].toString(), "out_of_bounds");
        QCOMPARE(finding["line"].toInt(), 3);
    }
};

QTEST_GUILESS_MAIN(TestCudaWarps)
#include "test_cuda_warps.moc"
