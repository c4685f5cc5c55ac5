#include "core/formats/conditions.h"
#include "core/formats/includes.h"
#include "core/model/text.h"
#include "core/sources/build_options.h"
#include "tests/support/cli.h"
#include "tests/support/property.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view storesValue = "\nkernel void k(global int *out) { *out = VALUE; }\n";

/// Writes a workspace that passes if its kernel stores 1.
void writeWorkspace(const Cli& cli, std::string_view name, std::string_view programs, std::string_view more = {})
{
    cli.write(name, fmt::format(
                        R"({{"format": 1, {} "programs": {{{}}}, "buffers": {{"out": {{"type": "int", "shape": [1]}}}},
        "steps": [{{"launch": "k", "global": [1], "args": ["out"]}}], "checks": [{{"buffer": "out", "expect": {{"fill": 1}}}}]}})",
                        more, programs));
}

/// The contents of all files under a folder.
std::string textUnder(const Cli& cli, const char* folder)
{
    std::string text;
    for (const auto& entry : fs::recursive_directory_iterator(cli.path(folder)))
        text += entry.is_regular_file() ? cli.read(entry.path().string()) : "";
    return text;
}

int runPython(const Cli& cli, const char* folder)
{
    Cli python;
    python.program = "/usr/bin/python3";
    return python.text((cli.path(folder) / "main.py").c_str()).exit;
}

std::string randomCondition(std::mt19937& random, int depth)
{
    constexpr std::array leaves{"0",
                                "1",
                                "2",
                                "010",
                                "0x10",
                                "3u",
                                "ONE",
                                "SUM",
                                "NONE",
                                "defined ONE",
                                "defined(NONE)",
                                "__DRIVER",
                                "defined(__DRIVER)"};
    constexpr std::array signs{"||", "&&", "|", "^", "&", "==", "!=", "<", ">", "<=", ">=", "+", "-", "*"};
    if (depth == 0)
        return leaves[random() % leaves.size()];
    const std::string left = randomCondition(random, depth - 1);
    switch (random() % 6) {
    case 0: return "!" + left;
    case 1: return "- " + left;
    case 2: return "(" + left + ")";
    default: return fmt::format("{} {} {}", left, signs[random() % signs.size()], randomCondition(random, depth - 1));
    }
}

} // namespace

class TestInputs : public QObject
{
    Q_OBJECT

private slots:
    void optionsThatWriteOrLoadAreForbidden()
    {
        for (const char* options : {"-dependency-file d -MT text",
                                    "-o out",
                                    "-oout",
                                    "-MD",
                                    "-MFout",
                                    "@more",
                                    "-w @more",
                                    "-Xclang -load",
                                    "-Xclang -w",
                                    "-mllvm -stats",
                                    "-load x.so",
                                    "-fplugin=x.so",
                                    "-fpass-plugin=x.so",
                                    "-Wp,-MD,out",
                                    "-Wl,-o,out",
                                    "-Wf,-o",
                                    "-save-temps",
                                    "-ftime-trace",
                                    "-fmodules",
                                    "-serialize-diagnostic-file out",
                                    "-gsplit-dwarf",
                                    "-stats-file=out",
                                    "-dump-opt-asm=out",
                                    "-cl-intel-dump=out",
                                    "-igc_opts DumpToCustomDir=out",
                                    "-s out",
                                    "--config x",
                                    "\"-w -o out\"",
                                    "\"-cl-std=CL1.2 -o out\"",
                                    "\"-w\t-MD\"",
                                    "\"-w\n\"",
                                    "-cl-nv-arch /out"}) {
            const std::vector<BuildOption> sorted = classifyOptions(optionWords(options));
            QVERIFY2(std::ranges::count(sorted, BuildOption::Kind::Driver, &BuildOption::kind) == 0, options);
        }
    }

    void standardAndVendorOptionsAreAllowed()
    {
        for (const char* option : {"-cl-std=CLC++2021",
                                   "-cl-fast-relaxed-math",
                                   "-cl-fp32-correctly-rounded-divide-sqrt",
                                   "-cl-kernel-arg-info",
                                   "-cl-ext=-all,+cl_khr_fp64",
                                   "-cl-nv-maxrregcount=32",
                                   "-cl-nv-maxrregcount 32",
                                   "-cl-nv-arch sm_90a",
                                   "-cl-intel-256-GRF-per-thread",
                                   "-cl-intel-greater-than-4GB-buffer-required",
                                   "-ze-opt-large-register-file",
                                   "-cl-arm-non-uniform-work-group-size",
                                   "-qcom-accelerate-16-bit",
                                   "-w",
                                   "-v",
                                   "-Wf,--force_disable_spir",
                                   "-Werror",
                                   "-Wno-unused-variable",
                                   "-Werror=shadow",
                                   "-g",
                                   "-O3",
                                   "-fno-bin-llvmir",
                                   "-mwavefrontsize64",
                                   "-ffp-contract=off",
                                   "-x clc++",
                                   "-create-library"})
            QVERIFY2(classifyOptions(optionWords(option))
                         == (std::vector<BuildOption>{{BuildOption::Kind::Driver, option}}),
                     option);
    }

    void anAllowedOptionHidesNoOther()
    {
        QVERIFY(holds([] {
            constexpr std::array parts{"-w", "-W", "-cl-a", "=", " ", " ",  "\"", "\t",
                                       "\n", "-o", "/",     "@", "1", "-x", ",",  "-D"};
            std::string text;
            for (int count = draw(1, 7); count > 0; --count)
                text += pick(parts);
            for (const BuildOption& option : classifyOptions(optionWords(text))) {
                RC_ASSERT(option.kind != BuildOption::Kind::Driver
                          || (option.text.find_first_of("/@\"\t\n") == std::string::npos
                              && option.text.find(" -") == std::string::npos));
            }
        }));
    }

    void noWayLeadsSuchAnOptionToACompiler()
    {
        const SimulatingCli cli;
        cli.write("k.cl", "#define VALUE 1" + std::string(storesValue));
        const std::string option = fmt::format("-dependency-file {} -MT text", cli.path("written").string());
        writeWorkspace(cli, "plain.kiln", fmt::format(R"("main": {{"sources": "k.cl", "options": "{}"}})", option));
        writeWorkspace(cli, "param.kiln", R"("main": {"sources": "k.cl", "options": "-DA=${MORE}"})",
                       fmt::format(R"("params": {{"MORE": {{"text": "1 {}"}}}},)", option));
        writeWorkspace(
            cli, "link.kiln",
            fmt::format(
                R"("main": {{"sources": "k.cl", "link": "lib"}}, "lib": {{"sources": "k.cl", "options": "{}"}})",
                option));
        for (const QString& command : QStringList{
                 "build plain.kiln", "run param.kiln", "check link.kiln", "export plain.kiln --to cpp -o out",
                 "export plain.kiln --to bundle -o out", QString("build k.cl --options \"%1\"").arg(option.c_str())}) {
            const CliResult result = cli.json(command + (hasSimulator() ? " --device oclgrind" : ""));
            VERIFY_CONTAINS(result.message(), "is not allowed");
            QCOMPARE(result.exit, 2);
        }
        QVERIFY(!fs::exists(cli.path("written")));

        fs::copy(CAPTURE, cli.path("capture"), fs::copy_options::recursive);
        cli.write("capture/buildOptions.txt", "-DBIAS=5 -cl-mad-enable " + option);
        VERIFY_CONTAINS(cli.text("import capture -o imported.kiln").errors, "was left out");
        VERIFY_CONTAINS(cli.read("imported.kiln"), R"("options": "-DBIAS=5 -cl-mad-enable")");
    }

    void undefiningFollowsDefining()
    {
        const Cli cli;
        cli.write("k.cl", "#ifndef A\n#define VALUE 1\n#endif" + std::string(storesValue));
        writeWorkspace(cli, "w.kiln", R"("main": {"sources": "k.cl", "options": "-DA -U A"})");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void dotsLeaveTheFolderThatALinkLeadsTo_data()
    {
        columns({"program", "source"});
        row("a source", {R"("sources": "link/k.cl")", ""});
        row("a header", {R"("sources": "k.cl")", R"(#include "link/up.h")"});
        row("an include", {R"("sources": "k.cl")", R"(#include "link/../x.h")"});
        row("a searched folder", {R"("sources": "k.cl", "include": "link")", "#include <up.h>"});
        row("-I", {R"("sources": "k.cl", "options": "-Ilink/..")", "#include <only.h>"});
        row("a source's path", {R"("sources": "link/../inner/k.cl")", ""});
        row("a macro's header", {R"("sources": "k.cl")", "#define NAME(x) #x\n#include NAME(link/up.h)"});
    }

    void dotsLeaveTheFolderThatALinkLeadsTo()
    {
        const Cli cli;
        cli.write("real/x.h", "#define VALUE 1\n#warning the right one\n");
        cli.write("real/only.h", "#include \"x.h\"\n");
        cli.write("real/inner/up.h", "#include \"../x.h\"\n");
        cli.write("real/inner/k.cl", "#include \"../x.h\"" + std::string(storesValue));
        cli.write("work/x.h", "#define VALUE 2\n");
        cli.write("work/k.cl", cell("source") + std::string(storesValue));
        fs::create_directory_symlink("../real/inner", cli.path("work/link"));
        writeWorkspace(cli, "work/w.kiln", fmt::format(R"("main": {{{}}})", cell("program")));
        const CliResult run = cli.json("run work/w.kiln");
        QCOMPARE(run.summary(), "ok");
        QCOMPARE(run["diagnostics"][0]["file"].toString(), cli.path("real/x.h").c_str());
        QCOMPARE(cli.json("export work/w.kiln --to bundle -o bundle --yes").summary(), "ok");
        QCOMPARE(cli.json("export work/w.kiln --to python -o python --yes").summary(), "ok");
        for (const char* original : {"real", "work"})
            fs::remove_all(cli.path(original));
        QCOMPARE(cli.json("run bundle/w.kiln").summary(), "ok");
        QCOMPARE(runPython(cli, "python"), 0);
    }

    void dataAndMovedWorkspacesFollowLinksToo()
    {
        const Cli cli;
        cli.write("real/inner/.keep", "");
        cli.write("real/in.csv", "1\n");
        cli.write("in.csv", "2\n");
        fs::create_directory_symlink("real/inner", cli.path("link"));
        cli.workspace("kernel void k(global int *a) {}",
                      R"("buffers": {"a": {"type": "int", "init": {"file": "link/../in.csv"}}},
            "steps": [{"launch": "k", "global": [1], "args": ["a"]}], "checks": [{"buffer": "a", "expect": {"fill": 1}}])");
        QCOMPARE(cli.json("tune w.kiln -o link/moved.kiln").summary(), "ok");
        QCOMPARE(cli.json("run link/../inner/moved.kiln").summary(), "ok");
    }

    void exportsTakeOnlyWhatIsUsed()
    {
        const Cli cli;
        cli.write("secret.h", "// SECRET\n");
        cli.write("unused.cl", "#include \"secret.h\"\nkernel void other() {}");
        cli.write("vendor.h", "// for another driver\n");
        cli.write("wide.h", "// for another value\n");
        cli.write("value.h", "#ifndef GUARD\n#define GUARD\n#define VALUE 1\n#include \"value.h\"\n#endif\n");
        cli.write("k.cl",
                  "// #include \"secret.h\"\n"
                  "/*\n"
                  "#include \"secret.h\"\n"
                  "*/\n"
                  "#if !defined __OPENCL_VERSION__ || !defined __OPENCL_C_VERSION__ || !defined CL_VERSION_1_2\n"
                  "#include \"secret.h\"\n"
                  "#elif defined __cplusplus || defined __CUDACC__\n"
                  "#include \"secret.h\"\n"
                  "#elif 0\n"
                  "#include \"secret.h\"\n"
                  "#elif defined NEVER && __VENDOR__\n"
                  "#include \"secret.h\"\n"
                  "#elif defined __NV_CL_C_VERSION\n"
                  "#include \"vendor.h\"\n"
                  "#elif WIDTH > 4\n"
                  "#include \"wide.h\"\n"
                  "#endif\n"
                  "#include \"value.h\"\n"
                  "#if VALUE != 1\n"
                  "#include \"secret.h\"\n"
                  "#endif\n"
                      + std::string(storesValue));
        writeWorkspace(
            cli, "w.kiln",
            R"("main": {"sources": "k.cl", "defines": {"WIDTH": "${W}"}}, "spare": {"sources": "unused.cl"})",
            R"("params": {"W": 2},)");
        for (const char* kind : {"bundle", "cpp", "python"}) {
            QCOMPARE(cli.json(QString("export w.kiln --to %1 -o %1").arg(kind)).summary(), "ok");
            const std::string text = textUnder(cli, kind);
            QVERIFY(text.find("SECRET") == std::string::npos && text.find("void other") == std::string::npos);
            VERIFY_CONTAINS(text, "for another driver");
        }
        QCOMPARE(cli.json("run bundle/w.kiln --set W=8").summary(), "ok");
        QCOMPARE(runPython(cli, "python"), 0);
    }

    void aBundleKeepsAProgramThatOnlyDeclaresAType()
    {
        const Cli cli;
        cli.write("k.cl", "kernel void k(global void *out) {}");
        cli.write("types.cl", "typedef struct { int a; } Pair;");
        cli.write("w.kiln",
                  R"({"format": 1, "programs": {"main": {"sources": "k.cl"}, "types": {"sources": "types.cl"}},
            "buffers": {"out": {"type": "Pair", "shape": [1]}}, "steps": [{"launch": "k", "global": [1], "args": ["out"]}]})");
        QCOMPARE(cli.json("export w.kiln --to bundle -o bundle").summary(), "ok");
        QCOMPARE(cli.json("run bundle/w.kiln").summary(), "ok");
    }

    void aDriverGetsAHeaderThatOnlyItsOwnMacroReaches()
    {
        const Cli cli;
        cli.write("right/value.h", "#define VALUE 1\n");
        // PoCL renames its built-ins with macros, of which neither Kiln nor libclang knows.
        cli.write("right/k.cl",
                  "#ifdef sin\n#include \"value.h\"\n#else\n#define VALUE 2\n#endif" + std::string(storesValue));
        writeWorkspace(cli, "w.kiln", R"("main": {"sources": "right/k.cl"})");
        QCOMPARE(cli.json("run w.kiln").summary(), "ok");
    }

    void filesFromOutsideNeedAYes()
    {
        const Cli cli;
        const QString header = cli.write("private/value.h", "#define VALUE 1\n").c_str();
        const QString data = cli.write("private/in.csv", "0\n").c_str();
        cli.write("repository/common.h", "");
        cli.write("repository/work/k.cl", "#include \"value.h\"\n#include \"../common.h\"" + std::string(storesValue));
        fs::create_symlink(header.toStdString(), cli.path("repository/work/value.h"));
        fs::create_directory_symlink("../../private", cli.path("repository/work/data"));
        cli.write("repository/work/w.kiln", R"({"format": 1, "programs": {"main": {"sources": "k.cl"}},
            "buffers": {"out": {"type": "int", "init": {"file": "data/in.csv"}}},
            "steps": [{"launch": "k", "global": [1], "args": ["out"]}]})");
        const QString command = "export repository/work/w.kiln -o out --force --to ";
        QCOMPARE(cli.json(command + "bundle")["outside"].toArray().size(), 3);
        cli.write("repository/.git/HEAD", "ref: refs/heads/main\n");
        for (const char* kind : {"bundle", "cpp"}) {
            const CliResult refused = cli.json(command + kind);
            QCOMPARE(refused.exit, 2);
            QCOMPARE(refused["outside"].toArray(), (QJsonArray{data, header}));
            VERIFY_CONTAINS(refused.message(), header);
            QVERIFY(!fs::exists(cli.path("out")));
            const QJsonArray origins = cli.json(command + kind + " --yes")["origins"].toArray();
            QVERIFY(origins.contains(header) && origins.contains(data));
            VERIFY_CONTAINS(cli.text(command + kind + " --yes").out, "value.h, from " + header);
            fs::remove_all(cli.path("out"));
        }
    }

    void anImportFromOutsideNeedsAYes()
    {
        const Cli cli;
        const QString header = cli.write("value.h", "#define VALUE 1\n").c_str();
        cli.write("download/k.cl", "#include \"../value.h\"" + std::string(storesValue));
        cli.write("download/k.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=4 fill=0>\n");
        const CliResult refused = cli.json("import download/k.sim -o w.kiln --force");
        QCOMPARE(refused.exit, 2);
        QCOMPARE(refused["outside"].toArray(), QJsonArray{header});
        QVERIFY(!fs::exists(cli.path("w-files")));
        QCOMPARE(cli.json("import download/k.sim -o w.kiln --yes").summary(), "ok");
    }

    void pragmaOnceHoldsAcrossLinks()
    {
        const Cli cli;
        cli.write("inc/r.h", "#pragma once\nint one(void) { return 1; }\n#define VALUE one()\n");
        fs::create_directory_symlink("inc", cli.path("linked"));
        fs::create_symlink("inc/r.h", cli.path("alias.h"));
        cli.write("k.cl",
                  "#include \"inc/r.h\"\n#include \"linked/r.h\"\n#include \"alias.h\"" + std::string(storesValue));
        writeWorkspace(cli, "w.kiln", R"("main": {"sources": "k.cl"})");
        for (const char* command : {"run w.kiln", "export w.kiln --to bundle -o bundle", "run bundle/w.kiln",
                                    "export w.kiln --to python -o python"})
            QCOMPARE(cli.json(command).summary(), "ok");
        QCOMPARE(runPython(cli, "python"), 0);
    }

    void aMacrosAbsolutePathIsMadeRelative()
    {
        const Cli cli;
        const std::string header = cli.write("work/sub/value.h", "#define VALUE 1\n");
        cli.write("work/k.cl", "#include HEADER" + std::string(storesValue));
        writeWorkspace(cli, "work/w.kiln",
                       fmt::format(R"("main": {{"sources": "k.cl", "defines": {{"HEADER": "<{}>"}}}})", header));
        for (const char* kind : {"bundle", "python"})
            QCOMPARE(cli.json(QString("export work/w.kiln --to %1 -o %1").arg(kind)).summary(), "ok");
        cli.write("work/sub/value.h", "#define VALUE 2\n");
        QCOMPARE(cli.json("run bundle/w.kiln").summary(), "ok");
        QCOMPARE(runPython(cli, "python"), 0);
    }

    void includesAreFoundOnlyOutsideCommentsAndStrings()
    {
        QVERIFY(holds([] {
            constexpr std::array noise{"// #include \"no.h\"\n",
                                       "/* \n#include \"no.h\"\n*/\n",
                                       "// \\\n#include \"no.h\"\n",
                                       "f(\"/*\");\r\n",
                                       "it's\n",
                                       "'\"' /* \"\n#include <no.h> */\r",
                                       "R\"x(\n#include \"no.h\"\n)x\"\n"};
            constexpr std::array forms{"#include \"{}\"\n", "/**/ # /**/ include /* */ \"{}\" // x\n",
                                       "#inc\\\nlude\"{}\"\r\n"};
            std::string source;
            std::vector<Include> expected;
            for (int count = draw(0, 8); count > 0; --count) {
                expected.push_back({fmt::format("a//{}.h", count), true});
                source += pick(noise) + replaced(pick(forms), "{}", expected.back().name);
            }
            RC_ASSERT(possibleIncludes(source) == expected);
            possibleIncludes(source.substr(0, draw<std::size_t>(0, source.size())));
        }));
    }

    void conditionsAgreeWithARealPreprocessor()
    {
        std::mt19937 random(1);
        Macros macros;
        std::string source;
        for (const char* definition : {"ONE 1", "SUM ONE + 1"}) {
            macros.define(definition, Truth::Yes);
            source += fmt::format("#define {}\n", definition);
        }
        int decided = 0;
        for (int i = 0; i < 2000; ++i) {
            const std::string condition = randomCondition(random, i % 4);
            if (const Truth truth = macros.evaluate(condition); truth != Truth::Maybe && ++decided)
                source += fmt::format("#if {0}({1})\n#error {1}\n#endif\n", truth == Truth::Yes ? "!" : "", condition);
        }
        QVERIFY(decided > 1000);
        Cli compiler;
        compiler.program = COMPILER;
        compiler.write("conditions.cpp", source);
        for (const char* driver : {"", "-D__DRIVER=7"})
            QCOMPARE(compiler.text(QString("-E -w conditions.cpp ") + driver).errors, "");
    }
};

QTEST_GUILESS_MAIN(TestInputs)
#include "test_inputs.moc"
