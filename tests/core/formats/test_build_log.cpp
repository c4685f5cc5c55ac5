#include "core/formats/assembler_log.h"
#include "core/formats/build_log.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* nvidiaFigures =
    "(): Warning: Function k is a kernel, so overriding noinline attribute. The function may be inlined when "
    "called.\n\n"
    "ptxas info    : 0 bytes gmem\n"
    "ptxas info    : Compiling entry function 'k' for 'sm_90a'\n"
    "ptxas info    : Function properties for k\n"
    "ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
    "ptxas info    : Used 8 registers, used 0 barriers\n"
    "ptxas info    : Compile time = 2.534 ms";

} // namespace

/// The logs are those of PoCL 3.1, Oclgrind 21.10 and NVIDIA's driver 580, with shorter paths.
class TestBuildLog : public QObject
{
    Q_OBJECT

private slots:
    void parsesBuildLogs_data()
    {
        const QString advice = "is used, but defined nowhere. Define it, not as static or inline, here or in a program "
                               "that \"link\" names.\n";
        columns({"log", "diagnostics"});
        row("PoCL", {"error: /w/a.cl:3:19: use of undeclared identifier 'missing'\n"
                     "error: /w/a.cl:4:10 <Spelling=/w/h.h:1:13>: use of undeclared identifier 'nope'\n"
                     "warning: /w/a.cl:4:20: equality comparison result unused\n"
                     "Device pthread-skylake-avx512-AMD EPYC failed to build the program\n",
                     "error /w/a.cl:3:18 use of undeclared identifier 'missing'\nerror /w/a.cl:4:10 use of undeclared "
                     "identifier 'nope'\n"
                     "warning /w/a.cl:4:20 equality comparison result unused\n"});
        row("PoCL's linker",
            {"Error(s) while linking: \nCannot find symbol f in kernel library\n", "error :0:0 'f' " + advice});
        row("PoCL's own file", {"error: /home/u/.cache/pocl/kcache/tempfile_inHiVC.cl:1:10: 'no.h' file not found\n",
                                "error :0:0 'no.h' file not found\n"});
        row("Oclgrind",
            {"In file included from input.cl:1:\n/w/a.cl:4:10: error: use of undeclared identifier 'nope'\n"
             "  o[1] = BAD; o[2] == 1;\n         ^\n/w/h.h:1:13: note: expanded from macro 'BAD'\n#define BAD nope\n   "
             "         ^\n",
             "error /w/a.cl:4:10 use of undeclared identifier 'nope'\nnote /w/h.h:1:13 expanded from macro 'BAD'\n"});
        row("after a #line", {"error: gen.cl:100:30: oops\n", "error gen.cl:100:30 oops\n"});
        row("Intel, a brace left open",
            {"In file included from 1:1:\n1:2:30: error: expected '}'\n    2 | #include \"/w/a.cl\"\n      |    ^\n",
             "error /w/a.cl:5:2 expected '}'\n"});
        row("Intel's linker",
            {"JIT session error: Symbols not found: [ _Z5twicef ]\n", "error /w/c.h:2:13 'twice' " + advice});
        row("rusticl's linker", {"(file=input,line=0,column=0,index=0): Unresolved external reference to \"f\".\n",
                                 "error :0:0 'f' " + advice});
        row("at the end", {"input.cl:2:30: error: expected '}'\n", "error /w/a.cl:5:2 expected '}'\n"});
        row("no-break space",
            {"error: /w/b.h:1:4: expected identifier\n",
             "error /w/b.h:1:4 expected identifier (the character here is U+00A0; retype it in ASCII)\n"});
        row("NVIDIA", {"/w/a.cl:3:19: error: use of undeclared identifier 'missing'\n  /* é */ o[0] = missing;\n"
                       "                 ^\n<kernel>:1:10: fatal error: 'no.h' file not found\n"
                       "(): Warning: Function k is a kernel, so overriding noinline attribute. The function may be "
                       "inlined when called.\n"
                       "ptxas info    : Used 12 registers\nptxas fatal   : Unresolved extern function 'f'\n",
                       "error /w/a.cl:3:18 use of undeclared identifier 'missing'\nerror :0:0 'no.h' file not found\n"
                       "error :0:0 'f' "
                           + advice});
        row("a missing function's place",
            {"Cannot find symbol twice in kernel library\n", "error /w/c.h:2:13 'twice' " + advice});
        row("NVIDIA's assembler",
            {"ptxas application ptx input, line 80; fatal   : Parsing error near '': syntax error\n"
             "ptxas fatal   : Ptx assembly aborted due to errors\n",
             "error :0:0 Parsing error near '': syntax error\nerror :0:0 Ptx assembly aborted due to errors\n"});
        row("NVIDIA, a brace left open",
            {"<kernel>:2:33: error: expected '}'\n#include \"/w/a.cl\"\n                                ^\n"
             "/w/a.cl:2:30: note: to match this '{'\nkernel void k(global int *o) {\n                             ^\n",
             "error /w/a.cl:5:2 expected '}'\nnote /w/a.cl:2:30 to match this '{'\n"});
        row("only noise", {nvidiaFigures, ""});
        row("quoted source that looks like a message",
            {"/w/a.cl:4:1: warning: unused label 'error'\nerror: return;\n^~~~~~\n",
             "warning /w/a.cl:4:1 unused label 'error'\n"});
    }
    void parsesBuildLogs()
    {
        const ProgramSource program{.sources = {"/w/a.cl"},
                                    .files = {{"/w/b.h", "int\u00a0x;"},
                                              {"/w/c.h", "// twice(x)\n/* é */ int twice(int);"},
                                              {"/w/a.cl", "#include \"h.h\"\nkernel void k(global int *o) {\n"
                                                          "  /* é */ o[0] = missing;\n  o[1] = BAD; o[2] == 1;\n}\n"}}};
        std::string found;
        for (const auto& [severity, file, line, column, message] : parseBuildLog(cell("log"), program))
            found += fmt::format("{} {}:{}:{} {}\n", severityName(severity), file, line, column, message);
        COMPARE_TEXT(found, cell("diagnostics"));
    }

    void foldsNoiseAway_data()
    {
        columns({"log", "tidy"});
        row("NVIDIA's figures", {nvidiaFigures, ""});
        row("NVIDIA's empty line", {"\n", ""});
        for (const QString joining : {"<kernel>", "input.cl"}) {
            const QString kept =
                "In file included from /w/a.cl:1:\n/w/h.h:2:1: error: unknown type name 'oops'\noops x;\n^\n";
            row(qPrintable(joining), {"In file included from " + joining + ":2:\n" + kept, kept});
        }
    }
    void foldsNoiseAway() { COMPARE_TEXT(tidyBuildLog(cell("log")), cell("tidy")); }

    void readsTheAssemblersFigures()
    {
        const std::string log =
            std::string(nvidiaFigures)
            + "\nptxas info    : Function properties for helper\n"
              "ptxas         .     16 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
              "ptxas info    : Compiling entry function 'k2' for 'sm_90a'\n"
              "ptxas info    : Function properties for k2\n"
              "ptxas         .     400 bytes stack frame, 24 bytes spill stores, 32 bytes spill loads\n"
              "ptxas info    : Used 32 registers, used 1 barriers, 400 bytes cumulative stack size, 32 bytes smem\n";
        std::vector<KernelInfo> kernels;
        for (const char* name : {"k", "k2", "untold"})
            kernels.push_back({.name = name, .resources = KernelResources()});
        readAssemblerFigures(log, kernels);
        QVERIFY(kernels[0].resources == (KernelResources{0, 0, 0, 0, 8, 0, 0, 0}));
        QVERIFY(kernels[1].resources == (KernelResources{0, 0, 0, 0, 32, 400, 24, 32}));
        QVERIFY(kernels[2].resources == KernelResources());
    }
};

QTEST_GUILESS_MAIN(TestBuildLog)
#include "test_build_log.moc"
