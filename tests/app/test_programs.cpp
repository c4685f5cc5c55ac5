#include "core/model/text.h"
#include "tests/app/spirv_module.h"
#include "tests/support/cli.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr std::string_view byPosition = R"(["out", {"type": "int", "value": 7}, {"local_bytes": 4}])";
constexpr std::string_view caller =
    "int triple(int x);\nkernel void k(global int *out, int n, local int *s) { *s = n; *out = triple(*s); }\n";
constexpr std::string_view callee = "int triple(int x) { return 3 * x; }\n";
constexpr std::string_view tripleInIr = R"(target triple = "spir64-unknown-unknown"
define spir_kernel void @k(i32 addrspace(1)* %out, i32 %n, i32 addrspace(3)* %s) {
  %tripled = mul i32 %n, 3
  store i32 %tripled, i32 addrspace(1)* %out, align 4
  ret void
})";

/// On PoCL, unless KILN_TEST_DEVICE chooses another device: nothing here makes a kernel fault.
class Project : public Cli
{
public:
    Project()
    {
        environment.remove("OCL_ICD_VENDORS");
        if (qEnvironmentVariableIsSet("OCL_ICD_VENDORS"))
            environment.insert("OCL_ICD_VENDORS", qEnvironmentVariable("OCL_ICD_VENDORS"));
        write("k.cl", caller);
        write("lib.cl", callee);
        write("whole.cl", std::string(callee).append(caller));
        write("k.spv", {reinterpret_cast<const char*>(spirvModule.data()), sizeof(spirvModule)});
    }

    CliResult on(const QString& arguments) const { return json(arguments + " --device " + device); }

    /// Passes if k writes 21.
    CliResult run(std::string_view programs) const
    {
        write("w.kiln",
              fmt::format(R"({{"format": 1, "programs": {{{}}}, "buffers": {{"out": {{"type": "int", "shape": [1]}}}},
            "steps": [{{"launch": "k", "global": [1], "args": {}}}], "checks": [{{"buffer": "out", "expect": {{"fill": 21}}}}]}})",
                          programs, byPosition));
        return on("run w.kiln");
    }

    CliResult runBinary(std::string_view content) const
    {
        write("given.bin", content);
        return run(R"("main": {"binary": "given.bin"})");
    }

    QString device = qEnvironmentVariable("KILN_TEST_DEVICE", "pocl");
};

/// "severity file:line:column" of each diagnostic but the notes.
QString places(const QJsonValue& diagnostics)
{
    QStringList list;
    for (const auto& item : diagnostics.toArray()) {
        const QJsonObject entry = item.toObject();
        if (entry["severity"] != "note")
            list << QString("%1 %2:%3:%4")
                        .arg(entry["severity"].toString(), entry["file"].toString().section('/', -1))
                        .arg(entry["line"].toInt())
                        .arg(entry["column"].toInt());
    }
    return list.join(", ");
}

} // namespace

class TestPrograms : public QObject
{
    Q_OBJECT

private slots:
    void messagesAboutATemplateHaveItsOwnColumns()
    {
        const Cli cli;
        cli.write("k.cl", "kernel void k(global int *o) { *o = ${K} + bad; }");
        cli.write("w.kiln", R"({"format": 1, "params": {"K": 12345678},
            "programs": {"main": {"sources": ["k.cl"], "template": true}}})");
        QCOMPARE(cli.json("build w.kiln")["diagnostics"][0]["column"].toInt(), 44);
    }

    void links_data()
    {
        columns({"programs", "other", "result"});
        const QString main = R"("main": {"sources": ["k.cl"], "link": ["other"]}, )";
        const QString pair = main + R"("other": {"sources": ["other.cl"]})";
        const QString lib = R"(, "lib": {"sources": ["lib.cl"]})";
        const QString triple = QString::fromUtf8(callee.data());
        row("two units", {pair, triple, "ok"});
        row("its own defines", {main + R"("other": {"sources": ["other.cl"], "defines": {"F": 3}})",
                                "int triple(int x) { return F * x; }", "ok"});
        row("through another", {main + R"("other": {"sources": ["other.cl"], "link": ["lib"]})" + lib, "", "ok"});
        row("reached twice",
            {R"("main": {"sources": ["k.cl"], "link": ["other", "lib"]}, "other": {"sources": ["other.cl"], "link": "lib"})"
                 + lib,
             "", "ok"});
        row("a library that needs its user",
            {R"("lib": {"sources": ["k.cl"]}, "main": {"sources": ["lib.cl"], "link": ["lib"]})", "", "ok"});
        row("a kernel with no parameters", {pair, triple + "kernel void none() {}", "ok"});
        row("with options",
            {R"("main": {"sources": ["k.cl"], "link": "lib", "options": "-cl-std=CL1.2 -Werror -cl-fast-relaxed-math"})"
                 + lib,
             "", "ok"});
        row("unresolved", {pair, "int other(int x) { return x; }",
                           "3 build_error: The build failed: k.cl:1: 'triple' is used, but defined nowhere"});
        row("unresolved, and clashing when joined",
            {pair, "typedef int k;", "3 build_error: The build failed: k.cl:1: 'triple' is used"});
        row("not linked", {R"("main": {"sources": ["k.cl"]})" + lib, "",
                           "3 build_error: The build failed: k.cl:1: 'triple' is used"});
        row("defined twice",
            {R"("main": {"sources": ["whole.cl"], "link": ["lib"]})" + lib, "", "a function that is defined twice"});
        row("an error in the library",
            {pair, "\noops x;", "3 build_error: The build failed: other.cl:2: unknown type name"});
        row("unknown",
            {main + R"("others": {"sources": ["lib.cl"]})", "", "2 invalid: programs.main.link: There is no program"});
        row("itself", {R"("main": {"sources": ["whole.cl"], "link": ["main"]})", "",
                       "2 invalid: programs.main.link: The links form a cycle: main → main"});
        row("a cycle", {main + R"("other": {"sources": ["lib.cl"], "link": ["main"]})", "", "main → other → main"});
        row("a binary", {main + R"("other": {"binary": "lib.cl"})", "", "cannot be linked again"});
        row("two forms", {R"("main": {"sources": ["k.cl"], "spirv": "k.spv"})", "", "2 invalid"});
    }
    void links()
    {
        const Project project;
        project.write("other.cl", cell("other"));
        const QString summary = project.run(cell("programs")).summary();
        QVERIFY2((summary == "ok") == (cell("result") == "ok"), qPrintable(summary));
        VERIFY_CONTAINS(summary, cell("result").c_str());
    }

    void theSimulatorSurvivesAnUnresolvedFunction()
    {
        SKIP_WITHOUT_SIMULATOR();
        Project project;
        project.device = "oclgrind";
        VERIFY_CONTAINS(project.run(R"("main": {"sources": ["k.cl"]})").summary(), "3 build_error");
        QCOMPARE(
            project.run(R"("main": {"sources": ["k.cl"], "link": "lib"}, "lib": {"sources": ["lib.cl"]})").summary(),
            "ok");
    }

    void aSavedBinaryRuns()
    {
        const Project project;
        QCOMPARE(
            project.run(R"("lib": {"sources": ["lib.cl"]}, "main": {"sources": ["k.cl"], "link": "lib"})").summary(),
            "ok");
        VERIFY_CONTAINS(project.on("build w.kiln --save-binary k.kbin --program lib").summary(), "is a library");
        VERIFY_CONTAINS(project.on("build w.kiln --save-binary lib.cl").summary(), "cannot replace it");
        QCOMPARE(project.on("build w.kiln --save-binary k.kbin").summary(), "ok");
        QCOMPARE(project.on("build whole.cl --save-binary k.bin --raw").summary(), "ok");
        QCOMPARE(project.runBinary(project.read("k.kbin")).summary(), "ok");
        QCOMPARE(project.runBinary(project.read("k.bin")).summary(), "ok");
        QCOMPARE(project.on("build k.kbin")["kernels"][0]["name"], "k");
    }

    void aBadBinaryIsRefused()
    {
        Project project;
        QCOMPARE(project.on("build whole.cl --save-binary k.kbin").summary(), "ok");
        const std::string saved = project.read("k.kbin");
        const std::string raw = saved.substr(saved.find('\n', saved.find("sha256")) + 1);
        const auto flipped = [&](std::size_t at) {
            return std::string(saved).replace(at, 1, 1, static_cast<char>(saved[at] ^ 1));
        };
        for (const std::string& damaged :
             {saved.substr(0, saved.size() - 1), saved.substr(0, 30), saved + "x", flipped(0),
              flipped(saved.find("device: ") + 9), flipped(saved.size() / 2), replaced(saved, "\n", "\r\n"),
              raw.substr(0, raw.size() / 2), std::string(callee)}) {
            const CliResult result = project.runBinary(damaged);
            VERIFY_CONTAINS(result.summary(), "2 invalid: programs.main.binary");
            VERIFY_CONTAINS(result.message(), "is damaged");
        }
        VERIFY_CONTAINS(project.runBinary("").summary(), "is empty");
        VERIFY_CONTAINS(project.runBinary(project.read("k.spv")).summary(), "is SPIR-V");
    }

    void anotherDevicesBinaryIsRefused()
    {
        SKIP_WITHOUT_SIMULATOR();
        Project project;
        QCOMPARE(project.on("build whole.cl --save-binary k.kbin").summary(), "ok");
        QCOMPARE(project.on("build whole.cl --save-binary k.bin --raw").summary(), "ok");
        project.device = "oclgrind";
        for (const char* name : {"k.kbin", "k.bin"})
            VERIFY_CONTAINS(project.runBinary(project.read(name)).summary(), "given.bin was made for another device");
    }

    void aDeviceWithoutSpirvSaysSo()
    {
        SKIP_WITHOUT_SIMULATOR();
        Project project;
        project.device = "oclgrind";
        VERIFY_CONTAINS(project.run(R"("main": {"spirv": "k.spv"})").summary(),
                        "2 invalid: programs.main.spirv: Oclgrind Simulator (oclgrind:0) does not take SPIR-V");
        project.write("k.ll", tripleInIr);
        VERIFY_CONTAINS(project.run(R"("main": {"sources": ["k.ll"]})").summary(), "does not take SPIR-V");
    }

    void spirvRuns()
    {
        Project project;
        project.device.clear();
        for (const auto& platform : project.json("devices")["platforms"].toArray()) {
            for (const auto& entry : platform.toObject().value("devices").toArray()) {
                const QJsonValue device = entry;
                if (device["properties"]["CL_DEVICE_IL_VERSION"].toString().contains("SPIR-V"))
                    project.device = device["id"].toString();
            }
        }
        if (project.device.isEmpty())
            QSKIP("No device here takes SPIR-V.");
        QCOMPARE(project.run(R"("main": {"spirv": "k.spv"})").summary(), "ok");
        project.write("k.ll", tripleInIr);
        QCOMPARE(project.run(R"("main": {"sources": ["k.ll"]})").summary(), "ok");
        QCOMPARE(project.run(R"("main": {"spirv": "k.spv", "link": "lib"}, "lib": {"sources": ["lib.cl"]})").summary(),
                 "ok");
    }

    void messagesAreRightOnEveryDeviceAndOnACacheHit()
    {
        const Project project;
        project.write("é h.h", "\nvoid h(int x) { /* π */ x == 1; }\n");
        project.write("a.cl", "#include \"é h.h\"\n");
        project.write("b.cl", "\r\n\r\nkernel void k(global int *o) { /* 漢字 */ o[0] == V; }\r\n");
        project.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["a.cl", "b.cl"]}}})");
        for (int turn = 0; turn < 2; ++turn) {
            const CliResult result = project.json("build w.kiln -D V=1 --all-devices");
            QCOMPARE(result.summary(), "ok");
            QVERIFY(!result["builds"].toArray().isEmpty());
            for (const auto& item : result["builds"].toArray()) {
                const QJsonValue build = item;
                QCOMPARE(places(build["diagnostics"]), "warning é h.h:2:27, warning b.cl:3:46");
                QVERIFY(build["kernels"][0]["resources"]["max_group_size"].toInt() > 0);
                QCOMPARE(build["kernels"][0]["resources"]["registers"].isDouble(),
                         build["device"]["id"].toString().startsWith("nvidia"));
                for (const char* noise : {"kiln-folder", "<kernel>", "input.cl", "noinline", "ptxas"})
                    QVERIFY2(!build["log"].toString().contains(noise), noise);
            }
        }
        const CliResult failed = project.json("build w.kiln --all-devices");
        VERIFY_CONTAINS(failed.summary(), "3 build_error: Built for 0 of");
        for (const auto& build : failed["builds"].toArray())
            VERIFY_CONTAINS(places(build.toObject().value("diagnostics")), "error b.cl:3:49");
    }

    void eachDeviceHasItsOwnResult()
    {
        SKIP_WITHOUT_SIMULATOR();
        const Project project;
        project.write("k.cl", "#if __OPENCL_VERSION__ < 200\n#error too old\n#endif\nkernel void k(global int *o) {}");
        const CliResult result = project.text("build k.cl --all-devices");
        QCOMPARE(result.exit, 3);
        VERIFY_CONTAINS(result.out, "1 kernel built, no warnings");
        VERIFY_CONTAINS(result.errors, "k.cl:2:2: error: [oclgrind:0] too old");
    }
};

QTEST_GUILESS_MAIN(TestPrograms)
#include "test_programs.moc"
