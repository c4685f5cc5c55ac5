#include "core/language/assist/code_server.h"
#include "core/model/text.h"
#include "core/tools/assist/code_reader.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <QElapsedTimer>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* header = "typedef struct { char tag; float4 at; int count; } Body;\n"
                               "typedef float4 real4;\n"
                               "/// Doubles it.\n"
                               "float twice(float value);\n"
                               "#define LERP(a, b, t) ((a) + (t) * ((b) - (a)))\n";

struct Sample
{
    CodeContext context;
    std::size_t caret = 0;
};

/// A source that may include common.h, with @ for the caret.
Sample sample(const std::string& marked)
{
    const ProgramSource program{.prelude = "#define TILE 16\ntypedef float real;\n",
                                .sources = {"/w/k.cl"},
                                .files = {{"/w/k.cl", replaced(marked, "@", "")}, {"/w/common.h", header}}};
    return {{program, {}, "/w/k.cl"}, marked.find('@')};
}

Sample inKernel(const std::string& body)
{
    return sample("#include \"common.h\"\r\n// caf\xe9\r\nkernel void k(global Body *bodies, float4 v, real4 r, "
                  "global uint8 *wide) {\r\n/* \xc3\xa9 */ int index = 0;\r\n"
                  + body + "\r\n}\r\n");
}

std::string textOf(const CodeContext& context, TextSpan span)
{
    return context.program.file(context.file)->text.substr(span.begin, span.end - span.begin);
}

} // namespace

class TestCode : public QObject
{
    Q_OBJECT

private slots:
    void completes_data()
    {
        columns({"body", "offered", "withheld"});
        row("local", {"@ind", "index: int", "tag"});
        row("built-in", {"int i = @get", "get_global_id: size_t (uint)", "tag"});
        row("define", {"int i = @", "TILE: ", "tag"});
        row("header", {"@", "twice: float (float value)", "tag"});
        row("keyword", {"@lo", "local: ", "tag"});
        row("field", {"bodies[0].@", "at: float4", "index"});
        row("arrow", {"bodies->@c", "count: int", "sin"});
        row("swizzle", {"v.@", "xyz: float3", "s4"});
        row("in an open call", {"float f = max(bodies->at.@x", "w: float", "s4"});
        row("typedef", {"r.@", "lo: float2", "s4"});
        row("wide", {"wide[index].@", "s7: uint", "x"});
        row("of a swizzle", {"v.xy.@", "y: float", "z"});
        row("in a macro", {"LERP(v.@, 1, 2);", "y: float", "s4"});
        row("scalar", {"index.@", "", "x"});
        row("new name", {"float @si", "", "sin"});
    }
    void completes()
    {
        const auto [context, caret] = inKernel(cell("body"));
        std::string all = "\n";
        for (const Completion& item : m_server.complete(context, caret).items)
            all += item.name + ": " + item.detail + "\n";
        VERIFY_CONTAINS(all, QString::fromStdString("\n" + cell("offered")));
        QVERIFY(all.find("\n" + cell("withheld") + ":") == std::string::npos);
    }

    void findsOverloads_data()
    {
        columns({"body", "name", "best"});
        row("function", {"twice(@", "twice", "float twice: float value"});
        row("built-in", {"dot(v, @", "dot", "float dot: float4|float4"});
        row("after an error", {"get_local_id(nothing, @", "get_local_id", "get_local_id: u"});
        row("macro", {"LERP(1, @);", "LERP", "LERP: a|b|t"});
    }
    void findsOverloads()
    {
        const auto [context, caret] = inKernel(cell("body"));
        const std::size_t begin = context.program.files[0].text.rfind(cell("name"));
        const auto items = m_server.overloads(context, {begin, begin + cell("name").size()}, caret).items;
        QVERIFY(!items.empty());
        VERIFY_CONTAINS(fmt::format("{}: {}", items[0].head, fmt::join(items[0].parameters, "|")),
                        QString::fromStdString(cell("best")));
    }

    void describes_data()
    {
        columns({"body", "description", "defined"});
        row("local", {"in@dex++;", "int index\n4 bytes", "/w/k.cl"});
        row("struct", {"@Body b;", "     1    15  (padding)\n    16    16  float4 at", "/w/common.h"});
        row("pointer", {"@bodies++;", "Each Body: 48 bytes, aligned to 16", "/w/k.cl"});
        row("field", {"bodies->@count++;", "At offset 32 of Body", "/w/common.h"});
        row("prototype", {"@twice(1);", "float twice(float value)\n\nDoubles it.", "/w/common.h"});
        row("macro", {"@LERP(1, 2, 3);", "#define LERP(a, b, t) ((a) + (t)", "/w/common.h"});
        row("macro argument", {"LERP(@index, 2, 3);", "int index", "/w/k.cl"});
        row("define", {"index = @TILE;", "#define TILE 16", "<defines>"});
        row("built-in", {"v = @sin(v);", "float4 sin(float4)", "built in"});
        row("printf", {"@printf(\"a\");", "...)", "built in"});
        row("vector", {"@float3 f;", "16 bytes", "built in"});
        row("swizzle", {"v.@xy = 0;", "float2 .xy\n8 bytes", "built in"});
        row("comment", {"/* @index */", "", ""});
    }
    void describes()
    {
        const auto [context, caret] = inKernel(cell("body"));
        const CodeSymbol symbol = m_server.describe(context, caret);
        VERIFY_CONTAINS(symbol.description, QString::fromStdString(cell("description")));
        COMPARE_TEXT(symbol.isBuiltin ? "built in" : symbol.file, cell("defined"));
    }

    void describesWhatThePreambleHolds()
    {
        const auto include = sample("#include \"co@mmon.h\"\nint f();\n");
        COMPARE_TEXT(m_server.describe(include.context, include.caret).file, "/w/common.h");
        const auto use = sample("// top\n#define N 4\nconstant int n = @N;\n");
        const CodeSymbol symbol = m_server.describe(use.context, use.caret);
        COMPARE_TEXT(symbol.description, "#define N 4");
        COMPARE_TEXT(symbol.file, "/w/k.cl");
        QCOMPARE(symbol.offset, 15U);
    }

    void marksErrorsAndFollowsHeaders()
    {
        auto [context, caret] = inKernel("/* \xe9\xe9 */ index = @missing;");
        auto marks = m_server.analyse(context).marks;
        QCOMPARE(marks.size(), 1U);
        QCOMPARE(marks[0].span.begin, caret);

        context.program.files[1].text += "constant int missing = broken;\n";
        marks = m_server.analyse(context).marks;
        VERIFY_CONTAINS(marks.at(0).message, "common.h:6: use of undeclared identifier 'broken'");
        COMPARE_TEXT(textOf(context, marks[0].span), "\"common.h\"");

        context.file = "/w/common.h";
        marks = m_server.analyse(context).marks;
        QCOMPARE(marks.size(), 1U);
        QCOMPARE(marks[0].span.begin, context.program.files[1].text.find("broken"));
    }

    void joinsSources()
    {
        CodeContext context = sample("kernel void k(global real *x) { *x = first(); }\n").context;
        context.program.sources.insert(context.program.sources.begin(), "/w/a.cl");
        context.program.files.push_back({"/w/a.cl", "real first() { return TILE; }\n"});
        for (const char* file : {"/w/k.cl", "/w/a.cl"}) {
            context.file = file;
            const CodeAnalysis analysis = m_server.analyse(context);
            QVERIFY(analysis.marks.empty());
            QCOMPARE(analysis.outline.size(), 1U);
            QCOMPARE(analysis.outline[0].isKernel, context.file == "/w/k.cl");
        }
    }

    void findsInactiveLines()
    {
        CodeContext context = sample("#if TILE < 8\n#define A\n#endif\n#ifndef cl_khr_fp64\nint b;\n#else\nvoid c();\n"
                                     "#endif\n#if 0 \\\r\n || 0\r\nint d;\r\n#endif\r\n")
                                  .context;
        const auto inactive = [&] {
            std::string all;
            for (const TextSpan span : m_server.analyse(context).inactive)
                all += textOf(context, span);
            return all;
        };
        COMPARE_TEXT(inactive(), "#define A\nint b;\nint d;\r\n");
        context.dialect.extensions.clear();
        COMPARE_TEXT(inactive(), "#define A\nvoid c();\nint d;\r\n");
    }

    void readsAHeaderThatIsNotReached()
    {
        CodeContext context = sample("void f() {}\n").context;
        context.file = "/w/common.h";
        context.program.files[1].text = "Unknown g();\nvoid h() {}\n";
        const CodeAnalysis analysis = m_server.analyse(context);
        QVERIFY(analysis.marks.empty());
        COMPARE_TEXT(analysis.outline.at(0).name, "h");
    }

    void placesAnswersInATemplate()
    {
        const Scratch files;
        const std::string text = "/* \xe9 \xc3\xa9 */ ${ELEMENT} one(${ELEMENT} x) { return oops + one(${BAD}); }\n";
        const std::string path = files.write("k.cl", text);
        const CodeQuestion question{
            openJob(
                files.write("w.kiln", R"({"format": 1, "params": {"ELEMENT": {"text": "int"}, "BAD": {"text": "nil"}},
                "programs": {"main": {"sources": ["k.cl"], "template": true}}})")),
            {},
            path};
        CodeReader reader;
        const auto marks = reader.analyse(question).marks;
        QCOMPARE(marks.size(), 2U);
        QCOMPARE(marks[0].span.begin, text.find("oops"));
        COMPARE_TEXT(text.substr(marks[1].span.begin, marks[1].span.end - marks[1].span.begin), "${BAD}");
        QCOMPARE(reader.describe(question, text.find("x)")).place.column, 37);
    }

    void givesUpOnAHangingTextOnce()
    {
        std::string text = "#define M0 1\n";
        for (int i = 1; i < 40; ++i)
            text += fmt::format("#define M{0} M{1} + M{1}\n", i, i - 1);
        const Scratch files;
        const std::string path = files.write("k.cl", text + "#if M39\n#endif\n");
        const CodeQuestion question{openJob(path), {}, path};
        CodeReader reader(ipc::Seconds(2));
        VERIFY_REFUSED(reader.analyse(question), "libclang hung");
        // A question that reached the helper again would end as stopped.
        std::stop_source stop;
        stop.request_stop();
        VERIFY_REFUSED(reader.complete({question.job, {}, path, stop.get_token()}, 0), "libclang hung");
        files.write("k.cl", "void f() {}\n");
        QCOMPARE(reader.analyse(question).outline.size(), 1U);
    }

private:
    CodeServer m_server;
};

QTEST_GUILESS_MAIN(TestCode)
#include "test_code.moc"
