#include "core/building/binaries.h"
#include "core/building/listings.h"
#include "core/building/llvm_ir.h"
#include "core/devices/run_data.h"
#include "core/formats/spirv.h"
#include "core/formats/workspace_file.h"
#include "core/model/text.h"
#include "core/pipeline/pipeline.h"
#include "tests/app/spirv_module.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

constexpr std::string_view skeleton = R"({"format": 1, "programs": {PROGRAMS}, )"
                                      R"("buffers": {"out": {"type": "int", "shape": [1]}}, )"
                                      R"("steps": [{"launch": "k", "global": [1], "args": ["out"]}]})";

class TestBuilding : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    Pipeline m_pipeline;
    Target m_target;
    int m_builds = 0;

    Report perform(Goal goal, const Job& job)
    {
        const auto count = [this](const std::string& activity) { m_builds += activity.starts_with("Building"); };
        m_builds = 0;
        return m_pipeline.perform(goal, job, &m_target, {.onActivity = count});
    }

    Job workspace(std::string_view programs)
    {
        return openJob(m_scratch.write("w.kiln", replaced(skeleton, "PROGRAMS", programs)));
    }

    /// The kernel's result, and the number of builds that it took.
    std::string result(const Job& job)
    {
        const Report report = perform(Goal::Run, job);
        if (!report.result)
            return report.outcome.text();
        const Bytes first = RunData(m_target.driver, report.result->id).read("out", 0, 1);
        return fmt::format("{} after {}", formatScalar(Scalar::Int, first.data()), plural(m_builds, "build"));
    }

    static std::string fileNames(const Report& report)
    {
        std::string names;
        for (const std::filesystem::path path : report.files)
            names += path.filename().string() + " ";
        return names;
    }

private slots:
    void llvmIrBecomesSpirvOrNamesItsFault()
    {
        const std::string ir =
            "target triple = \"spir64-unknown-unknown\"\ndefine spir_kernel void @k() {\n  ret void\n}\n";
        std::vector<Diagnostic> diagnostics;
        QVERIFY(isSpirv(spirvFromIr("/k.ll", ir, diagnostics)));
        VERIFY_REFUSED(spirvFromIr("/k.ll", replaced(ir, "ret", "rat"), diagnostics), "k.ll:3: expected instruction");
        VERIFY_REFUSED(spirvFromIr("/k.ll", replaced(ir, "spir64", "x86_64"), diagnostics),
                       "must be for a SPIR target");
        VERIFY_REFUSED(spirvFromIr("/k.bc", ir, diagnostics), "Invalid bitcode");
        QCOMPARE(diagnostics.size(), 3);
    }

    void initTestCase()
    {
        m_target = chooseTarget(loadDrivers(), qEnvironmentVariable("KILN_TEST_DEVICE", "pocl").toStdString());
    }

    void rebuildsOnlyWhatChanged_data()
    {
        columns({"include"});
        row("a header", {"#include \"v.h\""});
        row("a header's header", {"#include \"outer.h\""});
        row("a header named by a macro", {"#define H \"outer.h\"\n#include H"});
    }
    void rebuildsOnlyWhatChanged()
    {
        m_scratch.write("outer.h", "#include \"v.h\"");
        const auto header = m_scratch.write("v.h", "#define V 1");
        const std::string name = std::to_string(cell("include").size()) + ".cl";
        m_scratch.write(name, cell("include") + "\nint value(void) { return V; }");
        m_scratch.write("k.cl", "int value(void); kernel void k(global int *out) { *out = value(); }");
        const Job job = workspace(
            replaced(R"("main": {"sources": "k.cl", "link": "lib"}, "lib": {"sources": "NAME"})", "NAME", name));
        VERIFY_CONTAINS(result(job), "1 after");
        COMPARE_TEXT(result(job), "1 after 0 builds");
        const auto built = perform(Goal::Build, job).built;
        m_scratch.write("v.h", "#define V 1");
        QVERIFY(perform(Goal::Build, job).built == built);

        const auto time = std::filesystem::last_write_time(header);
        m_scratch.write("v.h", "#define V 2");
        std::filesystem::last_write_time(header, time); // neither its size nor its time gives the edit away
        COMPARE_TEXT(result(job), "2 after 1 build");
        VERIFY_CONTAINS(fileNames(Pipeline().perform(Goal::Inspect, job, nullptr, {})), "v.h");
    }

    void anEditedHeaderIsBuiltEvenByItsAbsolutePath()
    {
        const std::string header = m_scratch.write("absolute.h", "#define V 1");
        m_scratch.write("absolute.cl", "#include \"" + header + "\"\nkernel void k(global int *out) { *out = V; }");
        Job job = workspace(R"("main": {"sources": "absolute.cl"})");
        job.files.edited[header] = std::make_shared<std::string>("#define V 2\n#warning edited");
        VERIFY_CONTAINS(result(job), "2 after");
        COMPARE_TEXT(perform(Goal::Build, job).diagnostics.at(0).file, header);
    }

    void aMacrosHeaderIsDroppedOnceItIsNoLongerNamed()
    {
        m_scratch.write("first.h", "#define V 1");
        const std::string source =
            "#define NAME(x) #x\n#include NAME(first.h)\nkernel void k(global int *out) { *out = V; }";
        m_scratch.write("named.cl", source);
        const Job job = workspace(R"("main": {"sources": "named.cl"})");
        VERIFY_CONTAINS(result(job), "1 after");
        m_scratch.write("named.cl", replaced(source, "#include NAME(first.h)", "#define V 2"));
        QCOMPARE(perform(Goal::Build, job).built.at(0)->units.at(0).source.files.size(), 1);
    }

    void aHeaderThatAppearsIsFound()
    {
        m_scratch.write("late.cl", "#define H \"late.h\"\n#include H\nkernel void k(global int *out) { *out = V; }");
        const Job job = workspace(R"("main": {"sources": "late.cl"})");
        VERIFY_CONTAINS(result(job), "'late.h' file not found");
        m_scratch.write("late.h", "#define V 5");
        VERIFY_CONTAINS(result(job), "5 after");
    }

    void filesAreKnownWhenTheFirstBuildFails()
    {
        m_scratch.write("bad.cl", "oops");
        m_scratch.write("good.cl", "#include \"outer.h\"");
        COMPARE_TEXT(
            fileNames(perform(Goal::Build, workspace(R"("a": {"sources": "bad.cl"}, "b": {"sources": "good.cl"})"))),
            "bad.cl good.cl outer.h v.h ");
    }

    void aParamCannotChangeCompiledCode()
    {
        const Job job = workspace(R"("main": {"binary": "k.kbin", "defines": {"TILE": "${TILE}"}})");
        VERIFY_CONTAINS(result(job), "programs.main.defines.TILE: The program is compiled already");
    }

    void aBinarysKernelsAreKnownOnceItIsBuilt()
    {
        m_scratch.write("k.cl", "kernel void k(global int *out) { *out = 4; }");
        saveBinary(perform(Goal::Build, workspace(R"("main": {"sources": "k.cl"})")), "", m_scratch.path("k.kbin"),
                   BinaryFile::Checked, {});
        const Job job = workspace(R"("main": {"binary": "k.kbin"})");
        const Report before = perform(Goal::Inspect, job);
        COMPARE_TEXT(before.outcome.text() + fileNames(before), "k.kbin ");
        COMPARE_TEXT(result(job), "4 after 1 build");
        COMPARE_TEXT(perform(Goal::Inspect, job).programs.at(0).kernels.at(0).name, "k");
    }

    void listingsHoldEachKernel()
    {
        m_scratch.write(
            "two.cl",
            "kernel void k(global int *out) { *out = 4; }\nkernel void second(global int *out) { *out = 12345; }");
        const Report report = perform(Goal::Run, workspace(R"("main": {"sources": "two.cl"})"));
        const std::string binary = fetchBinary(m_target, *report.built.at(0), {});
        const bool isPtx = m_target.device.id.starts_with("nvidia");
        std::string titles;
        for (const Listing& listing : listingsOf(binary, {})) {
            titles += listing.title + listing.problem + ";";
            QVERIFY2(listing.startOf("k") != std::string::npos && listing.startOf("second") != std::string::npos,
                     titles.c_str());
        }
        COMPARE_TEXT(titles, isPtx ? "PTX;" : "LLVM IR;Assembly;");

        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", m_scratch.path().c_str());
        const std::string problem = listingsOf(binary, {}).front().problem;
        qputenv("PATH", path);
        VERIFY_CONTAINS(problem, isPtx ? "" : "needs llvm-dis");
        VERIFY_CONTAINS(problem, isPtx ? "" : "sudo apt install llvm-"); // of the driver's version
    }

    void theAssemblerIsNoNewerThanTheTranslator()
    {
        const Scratch tools;
        const auto add = [&](const std::string& name) {
            const auto script =
                tools.write(name, "#!/bin/sh\nread -r earlier <program; printf \"$earlier " + name + '"');
            std::filesystem::permissions(script, std::filesystem::perms::owner_all);
        };
        const auto translate = [&] {
            const QByteArray path = qgetenv("PATH");
            qputenv("PATH", tools.path().c_str());
            std::vector<Diagnostic> diagnostics;
            std::string ran;
            const Outcome outcome = attempt([&] { ran = spirvFromIr("k.ll", "", diagnostics); });
            qputenv("PATH", path);
            return ran + outcome.message;
        };
        VERIFY_CONTAINS(translate(), "needs llvm-spirv");
        add("llvm-spirv-18");
        add("llvm-as-19");
        VERIFY_CONTAINS(translate(), "sudo apt install llvm-18");
        add("llvm-as-17");
        COMPARE_TEXT(translate(), "llvm-as-17 llvm-spirv-18");
        add("llvm-spirv-19");
        COMPARE_TEXT(translate(), "llvm-as-19 llvm-spirv-19");
    }

    void spirvIsCheckedBeforeADriverSeesIt()
    {
        const std::string module(reinterpret_cast<const char*>(spirvModule.data()), sizeof(spirvModule));
        COMPARE_TEXT(attempt([&] { checkSpirv(module); }).message, "");
        for (std::size_t size = 4; size < module.size(); ++size)
            VERIFY_REFUSED(checkSpirv(module.substr(0, size)), "is damaged");
        VERIFY_REFUSED(checkSpirv("kernel void k() {}"), "is not a SPIR-V module");
        VERIFY_REFUSED(checkSpirv(std::string(module).replace(32, 1, "\1")), "Vulkan");
    }

    void programKeysSurviveSavingAndMoving()
    {
        const Job job =
            workspace(R"("a": {"spirv": "a.spv", "link": ["b"]}, "b": {"sources": "b.cl"}, "c": {"binary": "c.kbin"})");
        QVERIFY(parseWorkspace(printWorkspace(*job.workspace)) == *job.workspace);
        const Workspace moved = relocated(*job.workspace, "/w", "/w/sub");
        COMPARE_TEXT(moved.programs[0].spirv + moved.programs[2].binary, "../a.spv../c.kbin");
    }
};

QTEST_GUILESS_MAIN(TestBuilding)
#include "test_building.moc"
