#include "core/sources/embedded.h"
#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <random>

using namespace kiln::test;

class TestEmbedded : public QObject
{
    Q_OBJECT

private slots:
    void runsAKernelInAString_data()
    {
        columns({"file", "text"});
        const QString kernel = R"(kernel void k(global int *out) { if (get_global_id(0) == 0) printf("%d\n", 7); })";
        const QString escaped = QString(kernel).replace('\\', "\\\\");
        const QString quoted = QString(escaped).replace('"', "\\\"");
        row("Python", {"a.py", "'''The kernel. It's a void.'''\n# \"kernel void no(\nS = \"\"\"\n" + escaped
                                   + "\n\"\"\"\nraise SystemExit\n"});
        row("raw Python", {"a.py", "cl.Program(context, r'''" + kernel + "''').build()"});
        row("Windows", {"a.py", "\xEF\xBB\xBFS = '''\\\r\n#define SEVEN \\\\\r\n 7\r\n"
                                    + QString(escaped).replace(" 7", "SEVEN") + "'''\r\n"});
        row("joined lines", {"a.py", "S = (\"#define SEVEN \"  # why\n"
                                         + QString("  \"7\\n\"\n  \"" + quoted + "\")\n").replace(", 7", ", SEVEN")});
        row("beside a computed one",
            {"a.py", "A = f'''kernel void j() {{ {x}; }}'''\nB = '''" + escaped + "'''\nC = '''kernel void k() {}'''"});
        row("CuPy", {"a.py", "k = cp.RawKernel(r'''extern \"C\" __global__ void k() { if (blockIdx.x + threadIdx.x == "
                             "0) printf(\"%d\\n\", 7); }''', 'k')"});
        row("CLBlast", {"a.opencl", "// It's included.\nR\"(\n#define SEVEN 7\n)\"\n\nR\"("
                                        + QString(kernel).replace(" 7", " SEVEN") + "\n)\"\n"});
        row("C++", {"a.cpp", "#include <CL/cl.h>\nchar q = '\"'; int n = 1'000;\nauto s = R\"cl(" + kernel
                                 + ")cl\";\nint main() { puts(\"kernel\"); }"});
        row("C", {"a.c",
                  "const char *s = \"#define SEVEN 7\\n\"\n  \"" + QString(quoted).replace(" 7", " SEVEN") + "\\n\";"});
    }

    void runsAKernelInAString()
    {
        const Cli cli;
        cli.write(cell("file"), cell("text"));
        const CliResult result = cli.json("run " + QString::fromStdString(cell("file")));
        QCOMPARE(result.summary(), "ok");
        QCOMPARE(result["output"].toString(), "7\n");
    }

    void errorsAndFindingsAreAtTheFilesLines()
    {
        const Cli cli;
        cli.write("a.py", "import sys\n\nS = '''\nkernel void k(global int *out) {\n  out[0] = oops;\n}'''\n");
        const QJsonValue error = cli.json("build a.py")["diagnostics"][0];
        QCOMPARE(error["line"].toInt(), 5);
        QCOMPARE(error["column"].toInt(), 12);
        cli.write("a.py", "import sys\n\nS = '''\nkernel void k(global int *out) {\n  out[-1] = 1;\n}'''\n");
        QCOMPARE(cli.json("check a.py")["findings"][0]["line"].toInt(), 5);
    }

    void aBundleKeepsTheWholeFile()
    {
        const Cli cli;
        const std::string text = "import sys\nS = '''kernel void k(global int *out) { out[0] = 1; }'''\n";
        cli.write("a.py", text);
        QCOMPARE(cli.json("export a.py --to bundle -o bundle").summary(), "ok");
        COMPARE_TEXT(cli.read("bundle/a.py"), text);
    }

    void aComputedStringPointsToRecording_data()
    {
        columns({"file", "text"});
        row("fields", {"a.py", "\nS = f'''kernel void k(global {T} *out) {{}}'''"});
        row("format", {"a.py", "\nS = '''kernel void k(global {T} *out) {{}}'''.format(T='int')"});
        row("later", {"a.py", "\nS = '''kernel void k(global %s *out) {}'''\nbuild(S % 'int')"});
        row("a template", {"a.py", "\nS = Template('''kernel void $name() {}''')"});
        row("a sum", {"a.cpp", "\nauto s = head + R\"(kernel void k() {})\";"});
    }

    void aComputedStringPointsToRecording()
    {
        const Cli cli;
        cli.write(cell("file"), cell("text"));
        VERIFY_CONTAINS(cli.json("build " + QString::fromStdString(cell("file"))).message(),
                        ":2: The program computes this kernel's text. Record the application");
    }

    void everyLineKeepsItsPlace()
    {
        const std::array<std::string_view, 16> pieces{
            "\"",   "'", "\"\"\"", "R\"(", ")\"", "\\", "\\n", "\n",
            "\r\n", "#", "//",     "/*",   " ",   "(",  "r",   "kernel void k()"};
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp): the same cases every time
        int found = 0;
        for (int round = 0; round < 20000; ++round) {
            std::string text;
            for (auto count = random() % 14; count-- > 0;)
                text += pieces.at(random() % pieces.size());
            std::optional<std::string> source;
            kiln::attempt([&] { source = kiln::embeddedSourceOf(round % 2 ? "a.py" : "a.cpp", text); });
            if (!source)
                continue;
            ++found;
            const auto endsLineAlike = [](char a, char b) { return (a == '\n') == (b == '\n'); };
            QVERIFY2(std::ranges::equal(*source, text, endsLineAlike), text.c_str());
        }
        QVERIFY(found > 500);
    }

    void aMissingDefineIsAskedForOnce()
    {
        const Cli cli;
        cli.write("k.cl",
                  "kernel void k(global REAL *out) {\n REAL x = SIZE;\n out[SIZE] = x * SIZE;\n out[1] = SIZE; }");
        const QJsonArray errors = cli.json("build k.cl")["diagnostics"].toArray();
        QCOMPARE(errors.size(), 2);
        VERIFY_CONTAINS(errors[0].toObject()["message"].toString(), "-D REAL=");
        VERIFY_CONTAINS(errors[1].toObject()["message"].toString(), "-D SIZE=");
    }

    void findsPyOpenClsHeaders()
    {
        Cli cli;
        cli.write("env/lib/python3.99/site-packages/pyopencl/cl/pyopencl-own.h", "#define SEVEN 7\n");
        cli.write("env/bin/python", "");
        std::filesystem::permissions(cli.path("env/bin/python"), std::filesystem::perms::owner_all);
        cli.environment.insert("KILN_PYTHON", cli.path("env/bin/python").c_str());
        cli.write("k.cl", "#include <pyopencl-own.h>\nkernel void k(global int *out) { out[0] = SEVEN; }");
        QCOMPARE(cli.json("build k.cl").summary(), "ok");
    }
};

QTEST_GUILESS_MAIN(TestEmbedded)
#include "test_embedded.moc"
