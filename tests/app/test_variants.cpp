#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <QXmlStreamReader>

#include <fmt/format.h>

using namespace kiln::test;

namespace {

/// `pairs` misses the last column of an odd width.
constexpr const char* prefixSums = R"(
kernel void simple(global const float *x, global float *y, int w) {
    for (int r = get_global_id(0), c = 0; c < w; c++) {
        float sum = 0;
        for (int j = 0; j <= c; j++) sum += x[r * w + j];
        y[r * w + c] = sum;
    }
}
kernel void running(global const float *x, global float *y, int w) {
    float sum = 0;
    for (int r = get_global_id(0), c = 0; c < w; c++) y[r * w + c] = sum += x[r * w + c];
}
kernel void pairs(global const float *x, global float *y, int w) {
    float sum = 0;
    for (int r = get_global_id(0), c = 0; c < w / 2 * 2; c++) y[r * w + c] = sum += x[r * w + c];
}
kernel void wild(global const float *x, global float *y, int w) { y[(long)w << 36] = 1; }
)";
constexpr const char* againstSimple = R"("checks": [{"buffer": "y", "expect": {"variant": "simple"}}])";

struct Sums : Cli
{
    Sums(std::string_view members, const std::vector<std::string>& kernels = {"simple", "running", "pairs"},
         std::string_view data = "i % 5 + 1")
    {
        std::vector<std::string> variants;
        variants.reserve(kernels.size());
        for (const std::string& kernel : kernels)
            variants.push_back(fmt::format(
                R"("{0}": {{"steps": [{{"launch": "{0}", "global": ["H"], "args": ["x", "y", "W"]}}]}})", kernel));
        workspace(prefixSums, fmt::format(R"("params": {{"H": 4, "W": 400}}, "variants": {{{}}},
            "buffers": {{"x": {{"type": "float", "shape": ["H", "W"], "init": {{"expr": "{}"}}}}, "y": {{"type": "float", "shape": ["H", "W"]}}}},
            {})",
                                          fmt::join(variants, ", "), data, members));
    }
};

QString fieldsOf(const QJsonValue& list, const char* key)
{
    QStringList values;
    for (const auto& item : list.toArray())
        values << (item.toObject()[key].isNull() ? "null" : item.toObject()[key].toVariant().toString());
    return values.join(' ');
}

} // namespace

class TestVariants : public QObject
{
    Q_OBJECT

private slots:
    void withNoChecksOnlyResultsAreCompared()
    {
        const Cli cli;
        cli.workspace(R"(
            kernel void halves(global float *x, global float *part) { int i = get_global_id(0); part[i] = x[2 * i] + x[2 * i + 1]; }
            kernel void total(global float *x, global float *sum, int n) { while (n--) sum[0] += x[n]; })",
                      R"("params": {"N": 8}, "buffers": {"x": {"type": "float", "shape": ["N"], "init": {"fill": 1}},
            "part": {"type": "float", "shape": ["N / 2"]}, "sum": {"type": "float", "shape": [1]}}, "variants": {
            "two": {"steps": [{"launch": "halves", "global": ["N / 2"], "args": ["x", "part"]},
                              {"launch": "total", "global": [1], "args": ["part", "sum", "N / 2"]}]},
            "one": {"steps": [{"launch": "total", "global": [1], "args": ["x", "sum", "N"]}]}})");
        const CliResult test = cli.text("test w.kiln");
        QCOMPARE(test.exit, 0);
        VERIFY_CONTAINS(test.out + test.errors, "Only sum is compared.");
        QCOMPARE(cli.json("sweep w.kiln --over N=4,6").summary(), "ok");
    }

    void aMaskHidesNoError()
    {
        const Cli cli;
        const auto variant = [](int sign) {
            return fmt::format(R"({{"steps": [{{"launch": "k", "global": [100], "args": ["y", {}]}}]}})", sign);
        };
        cli.workspace(
            "kernel void k(global float *y, int sign) { int i = get_global_id(0); y[i] = i < 80 ? -1e9f : sign * i; }",
            fmt::format(
                R"("buffers": {{"y": {{"type": "float", "shape": [100]}}}}, "variants": {{"right": {}, "wrong": {}}})",
                variant(1), variant(-1)));
        const CliResult test = cli.text("test w.kiln");
        QCOMPARE(test.exit, 1);
        QVERIFY(!(test.out + test.errors).contains("with a margin"));
    }

    void unwrittenIntegersFail_data()
    {
        columns({"body"});
        row("a moved parameter", {"y += i; if (i < 4) y[0] = 0;"});
        row("a local pointer", {"global int *own = (global int*)((global char*)y + 4 * i); if (i < 4) *own = 0;"});
        row("vstore", {"if (i == 0) vstore4((int4)0, 0, y);"});
        row("a field", {"if (i < 4) ((global One*)y)[i].a = 0;"});
    }
    void unwrittenIntegersFail()
    {
        const Cli cli;
        cli.workspace(
            "typedef struct { int a; } One; kernel void k(global int *y) { int i = get_global_id(0); " + cell("body")
                + " }",
            R"("buffers": {"y": {"type": "int", "shape": [5]}}, "checks": [{"buffer": "y", "expect": {"fill": 0}}],
                         "steps": [{"launch": "k", "global": [5], "args": ["y"]}])");
        VERIFY_CONTAINS(cli.json("test w.kiln").message(), "[4]");
    }

    void aLaterStepHidesNoUnwrittenElement_data()
    {
        columns({"first", "expected", "summary"});
        row("skipped, then scaled", {"if (i != 0) y[i] = i;", "2 * i", "failed"});
        row("written, then scaled", {"y[i] = i;", "2 * i", "ok"});
        row("a sum", {"y[i] += i;", "2 * i", "ok"});
        row("sums that all cancel", {"y[i] += 0 * i;", "0", "ok"});
    }
    void aLaterStepHidesNoUnwrittenElement()
    {
        const Cli cli;
        cli.workspace("kernel void k(global float *y) { int i = get_global_id(0); " + cell("first")
                          + " } kernel void twice(global float *y) { y[get_global_id(0)] *= 2; }",
                      R"("buffers": {"y": {"type": "float", "shape": [5]}}, "steps": [
                {"launch": "k", "global": [5], "args": ["y"]}, {"launch": "twice", "global": [5], "args": ["y"]}],
                "checks": [{"buffer": "y", "expect": {"expr": ")"
                          + cell("expected") + R"("}}])");
        QCOMPARE(cli.json("test w.kiln").exit, cell("summary") == "ok" ? 0 : 1);
    }

    void testFindsTheWrongTail_data()
    {
        columns({"checks"});
        row("against a variant", {againstSimple});
        row("with no checks", {R"("checks": [])"});
    }

    void testFindsTheWrongTail()
    {
        const Sums cli(cell("checks") + R"(, "sizes": [{"W": 8}, {"W": 7}, {"W": 1, "H": 3}])");
        const CliResult result = cli.json("test w.kiln");
        VERIFY_CONTAINS(result.summary(),
                        "1 failed: 3 variants at 3 sizes: 2 of 9 tests failed. The first is pairs at W = 7.");
        QCOMPARE(fieldsOf(result["results"], "status"), "ok ok ok ok ok failed ok ok failed");
        QCOMPARE(result["results"][8]["params"], QJsonObject({{"H", 3}, {"W", 1}}));
        QCOMPARE(cli.json("test w.kiln --variant running").summary(), "ok");
        QCOMPARE(fieldsOf(cli.json("test w.kiln --variant pairs --size W=2 --size W=3,H=1")["results"], "status"),
                 "ok failed");
    }

    void awkwardSizesFindItToo()
    {
        const CliResult result = Sums(againstSimple).json("test w.kiln --awkward --variant pairs --set H=2");
        QStringList wrong;
        for (const auto& item : result["results"].toArray()) {
            if (item.toObject()["status"] != "ok")
                wrong << QString::number(item.toObject()["params"].toObject()["W"].toInt());
        }
        QCOMPARE(wrong.join(' '), "1 7 63 65 197 1");
    }

    void aCrashCostsOnlyItsOwnVariant()
    {
        const Sums cli(againstSimple, {"simple", "wild", "running"});
        QCOMPARE(fieldsOf(cli.json("test w.kiln")["results"], "status"), "ok crashed ok");
        const CliResult ranked = cli.json("bench w.kiln");
        QCOMPARE(ranked.exit, 1);
        QCOMPARE(fieldsOf(ranked["variants"], "status"), "ok ok crashed");
    }

    void benchRanksTheRightOnes()
    {
        const Sums cli(againstSimple);
        const CliResult result = cli.json("bench w.kiln --set W=801 --variant pairs");
        QVERIFY(result.exit == 1 && result["variants"].toArray().isEmpty());
        const CliResult all = cli.json("bench w.kiln --set W=801");
        VERIFY_CONTAINS(all.summary(), "1 failed: pairs has no rank.");
        QCOMPARE(fieldsOf(all["variants"], "name"), "running simple pairs");
        QCOMPARE(fieldsOf(all["variants"], "rank"), "1 2 null");
        const QJsonValue best = all["variants"][0];
        QCOMPARE(best["speedup"].toDouble(), all["variants"][1]["median_ns"].toDouble() / best["median_ns"].toDouble());
        QCOMPARE(fieldsOf(best["kernels"], "name"), "running"); // The reference is no part of its time.
    }

    void eachVariantHasItsOwnDefines()
    {
        const Cli cli;
        cli.write("k.cl", "kernel void k(global int *y) { *y = V; }");
        cli.write("w.kiln",
                  R"({"format": 1, "params": {"V": 1}, "programs": {"p": {"sources": "k.cl", "defines": {"V": "${V}"}}},
            "buffers": {"y": {"type": "int", "shape": 1}}, "steps": [{"launch": "k", "global": 1, "args": ["y"]}],
            "variants": {"two": {"params": {"V": 2}}, "one": {}, "twin": {"params": {"V": "1 + 1"}}, "broken": {"params": {"V": {"text": "?"}}}},
            "checks": [{"buffer": "y", "expect": {"variant": "two"}}]})");
        const CliResult result = cli.json("test w.kiln");
        QCOMPARE(fieldsOf(result["results"], "status"), "ok failed ok build_error");
        VERIFY_CONTAINS(cli.json("run w.kiln --variant one").message(), "which is 1 and should be 2");
        QCOMPARE(fieldsOf(cli.json("test w.kiln --set V=5")["results"], "status"), "ok ok ok ok");
        VERIFY_CONTAINS(cli.json("run w.kiln --variant twim").summary(),
                        R"(2 invalid: --variant: There is no variant "twim". Did you mean "twin"?)");
    }

    void aSweepHasALineForEachVariant()
    {
        const Sums cli(againstSimple);
        const CliResult result = cli.json("sweep w.kiln --over W=7,8 --report s.html");
        QCOMPARE(fieldsOf(result["lines"], "label"), "simple running pairs");
        QCOMPARE(fieldsOf(result["lines"][2]["points"], "status"), "failed ok");
        VERIFY_CONTAINS(cli.read("s.html"), "✕ a wrong result");
        QCOMPARE(fieldsOf(cli.json("sweep w.kiln --over W=8 --variant running --variant H=2")["lines"], "label"),
                 "running H = 2");
    }

    void aZeroThatNothingWroteDoesNotPass()
    {
        const Sums cli(againstSimple, {"simple", "pairs"}, "0");
        QCOMPARE(cli.json("run w.kiln --set W=7").summary(), "ok");
        const CliResult result = cli.json("run w.kiln --variant pairs --set W=7");
        VERIFY_CONTAINS(result.message(), "y: 4 of 28 elements were never written");
        QCOMPARE(result["checks"][0]["first_index"].toInt(), 6);
        QCOMPARE(fieldsOf(cli.json("sweep w.kiln --over W=7,8")["lines"][1]["points"], "status"), "failed ok");
    }

    void zerosThatKernelsCountOnPass_data()
    {
        columns({"type", "init", "body", "test"});
        row("a sum", {"float", "", "y[0] += 2;", "ok"});
        row("a counter", {"int", "", "y[atomic_add(y, 2) << 20];", "ok"});
        row("filled on purpose", {"float", R"(, "init": {"fill": 0})", "y[0] = 2;", "ok"});
        row("written zeros", {"uchar", "", "y[0] = 2; y[1] = 0;", "ok"});
        row("left out", {"int", "", "y[0] = 2;", "failed"});
        row("left out, and read again", {"float", "", "y[0] = 4; y[0] /= 2;", "failed"});
    }

    void zerosThatKernelsCountOnPass()
    {
        const Cli cli;
        cli.workspace(
            fmt::format("kernel void k(global {} *y) {{ {} }}", cell("type"), cell("body")),
            fmt::format(
                R"("buffers": {{"y": {{"type": "{}", "shape": 2{}}}}}, "steps": [{{"launch": "k", "global": 1, "args": ["y"]}}],
                          "checks": [{{"buffer": "y", "expect": {{"values": [2, 0]}}}}])",
                cell("type"), cell("init")));
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
        COMPARE_TEXT(cell("test"), cli.json("test w.kiln")["status"].toString().toStdString());
    }

    void onlyANarrowMissGetsATolerance_data()
    {
        columns({"actual", "expected", "offer"});
        row("relative", {"(i + 1) * 1.000003", "i + 1", "1e-05 0"});
        row("cancelling", {"i - 50 + 0.0001", "i - 50", "2e-05 0.0002"});
        row("wrong", {"i == 7 ? 8.5 : i + 1", "i + 1", "0 0"});
        row("beside a sentinel", {"i == 0 ? 1e38 : i + 0.5", "i == 0 ? 1e38 : i", "0 0"});
    }

    void onlyANarrowMissGetsATolerance()
    {
        const Cli cli;
        const auto runWith = [&](double rtol, double atol) {
            cli.write(
                "w.kiln",
                fmt::format(
                    R"({{"format": 1, "buffers": {{"y": {{"type": "float", "shape": 100, "init": {{"expr": "{}"}}}}}},
                "checks": [{{"buffer": "y", "expect": {{"expr": "{}"}}, "rtol": {}, "atol": {}}}]}})",
                    cell("actual"), cell("expected"), rtol, atol));
            return cli.json("run w.kiln");
        };
        const CliResult strict = runWith(0, 0);
        const QJsonValue offer = strict["checks"][0]["suggestion"];
        QCOMPARE(strict.exit, 1);
        COMPARE_TEXT(fmt::format("{} {}", offer["rtol"].toDouble(), offer["atol"].toDouble()), cell("offer"));
        QCOMPARE(runWith(offer["rtol"].toDouble(), offer["atol"].toDouble()).exit, offer.isNull() ? 1 : 0);
    }

    void usersTextStaysTextInReports()
    {
        const Sums cli(againstSimple);
        QString text = QString::fromStdString(cli.read("w.kiln"));
        cli.write("w.kiln", text.replace(R"("pairs": {)", "\"<b>|*&\\\"@x\": {").toStdString());
        for (int time = 0; time < 2; ++time) // Each replaces its own last result.
            QCOMPARE(cli.json("test w.kiln --size W=7 --junit j.xml --report r.html").exit, 1);
        VERIFY_CONTAINS(cli.read("r.html"), R"(<th class="">&lt;b&gt;|*&amp;&quot;@x</th>)");
        QCOMPARE(cli.json("test w.kiln --size W=7 --report r.md").exit, 1);
        VERIFY_CONTAINS(cli.read("r.md"), "| running | \\<b\\>\\|\\*\\&\"@&#8288;x |");
        QStringList seen;
        QXmlStreamReader xml(QString::fromStdString(cli.read("j.xml")));
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement)
                seen << xml.name().toString() + xml.attributes().value("classname").toString()
                            + xml.attributes().value("failures").toString();
        }
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        QCOMPARE(seen.join(' '),
                 "testsuites testsuite1 testcasew.simple testcasew.running testcasew.<b>|*&\"@x failure");

        cli.write("r.md", cli.read("r.md") + "My notes.\n");
        VERIFY_CONTAINS(cli.json("test w.kiln --report r.md").summary(), "2 invalid: --report: r.md exists already");
        QVERIFY(cli.read("r.md").ends_with("My notes.\n"));
    }

    void reportsHaveFindingsAdviceAndChanges()
    {
        const Cli cli;
        std::filesystem::copy(EXAMPLES, cli.path(), std::filesystem::copy_options::recursive);
        QCOMPARE(cli.json("check bugs/overrun.kiln --report a.md").exit, 1);
        VERIFY_CONTAINS(cli.read("a.md"), "| **Out of bounds** | overrun.cl:");
        QCOMPARE(cli.json("profile slow/transpose.kiln --as nvidia --report b.html").summary(), "ok");
        VERIFY_CONTAINS(cli.read("b.html"), "Uncoalesced");
        std::filesystem::copy(cli.path("saxpy"), cli.path("old"));
        cli.write("saxpy/saxpy.cl", "// ``` new\n" + cli.read("old/saxpy.cl"));
        cli.json("bench saxpy/saxpy.kiln --baseline old/saxpy.kiln --report c.md");
        VERIFY_CONTAINS(cli.read("c.md"), "``````diff\nsaxpy.cl  +1 −0\n+// ``` new\n");
    }

    void theSoftmaxExamplePassesAtAllItsSizes()
    {
        const CliResult result = Cli().json("test " EXAMPLES "/softmax/softmax.kiln");
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["results"].toArray().size(), 24);
    }
};

QTEST_GUILESS_MAIN(TestVariants)
#include "test_variants.moc"
