#include "core/edits/guess.h"
#include "core/edits/launch_edits.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/scratch.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

class TestGuessing : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    Pipeline m_pipeline;
    Target m_target; ///< the simulator, or without it PoCL, where guards find the stray writes
    Job m_everyday;

private slots:
    void initTestCase()
    {
        // Oclgrind logs each access outside a buffer. The first and the last work-group show the extremes.
        qunsetenv("OCL_ICD_VENDORS");
        qputenv("OCLGRIND_QUICK", "1");
        qputenv("OCLGRIND_LOG", m_scratch.path("log").c_str());
        m_target = chooseTarget(loadDrivers(), hasSimulator() ? "oclgrind" : "pocl");
        m_everyday = openJob(EVERYDAY_KERNELS);
        m_everyday.isGuarded = !hasSimulator(); // guards would hide reads from Oclgrind
    }

    void staysInsideItsBuffers_data()
    {
        columns({"global", "local"});
        for (const char* kernel : {"saxpy", "stencil", "rowSums", "histogram", "vectors", "recast", "strided", "gather",
                                   "chunks", "assigned", "bodies", "rows"})
            row(kernel, {"N", ""});
        for (const char* kernel : {"transpose", "heat", "convolve", "grey", "picture", "labels"})
            row(kernel, {"W, H", ""});
        row("volume", {"W, H, D", ""});
        row("matmul", {"N, N", ""});
        row("matvec", {"H", ""});
        row("reduce", {"N", "64"});
        row("tiled", {"N, N", "16, 16"});
        row("required", {"N", ""});
        row("single", {"1", ""});
        row("idle", {"1", ""});
    }
    void staysInsideItsBuffers()
    {
        Job job = m_everyday;
        job.kernel = QTest::currentDataTag();
        const std::size_t logged = m_scratch.read("log").size();
        const Report report = m_pipeline.perform(Goal::Run, job, &m_target, {});
        COMPARE_TEXT(report.outcome.text(), "");
        COMPARE_TEXT(m_scratch.read("log").substr(logged), "");
        const LaunchSpec& launch = *launchesOf(*report.workspace).at(0).launch;
        COMPARE_TEXT(joinFormulas(launch.global), cell("global"));
        COMPARE_TEXT(joinFormulas(launch.local), cell("local"));
    }

    void aLocalArgumentFitsItsGroup_data()
    {
        columns({"body", "width", "launch"});
        const QString rowPerGroup = "red[l] = x[get_group_id(0) * cols + l];";
        row("a row for each group", {rowPerGroup, "", "H * 256; 256; {local: 256}"});
        row("a short row", {rowPerGroup, "20", "H * 16; 16; {local: 16}"});
        row("an element for each item", {"red[l] = x[get_global_id(0)];", "16", "W * H; 64; {local: 64}"});
        row("indices in a helper", {"put(red, l); x[get_global_id(0)] = red[0];", "16", "W * H; 64; {local: 256}"});
        row("an async copy", {"event_t e = async_work_group_copy(red, x, cols, 0); wait_group_events(1, &e); "
                              "x[get_global_id(0)] = red[l];",
                              "1000", "W * H; 64; {local: 1000}"});
        row("indexed by data",
            {"red[l] = 0; red[(int)(x[get_global_id(0)] * 100)] = 1;", "16", "W * H; 64; {local: 256}"});
        row("a variable from data",
            {"int j = l; j = x[get_global_id(0)] * cols; red[j] = 1;", "1000", "W * H; 64; {local: 1000}"});
        row("all that fits", {"red[l] = 0; red[(int)x[get_global_id(0)]] = 1;", "16384", "W * H; 64; {local: 8192}"});
    }
    void aLocalArgumentFitsItsGroup()
    {
        Job job = openJob(m_scratch.write(
            "k.cl", "void put(local float *p, int l) { p[2 * l] = 1; }\n"
                    "kernel void k(global float *x, int rows, int cols, local float *red) { int l = get_local_id(0); "
                        + cell("body") + "}"));
        Workspace workspace = *job.workspace;
        if (!cell("width").empty())
            workspace.params.push_back({"W", cell("width")});
        job.workspace = std::make_shared<Workspace>(workspace);
        job.isGuarded = m_everyday.isGuarded;
        const std::size_t logged = m_scratch.read("log").size();
        const Report report = m_pipeline.perform(Goal::Run, job, &m_target, {});
        COMPARE_TEXT(report.outcome.text() + m_scratch.read("log").substr(logged), "");
        const LaunchSpec& launch = *launchesOf(*report.workspace).at(0).launch;
        COMPARE_TEXT(fmt::format("{}; {}; {}", joinFormulas(launch.global), joinFormulas(launch.local),
                                 describe(*launch.args.field("red"))),
                     cell("launch"));
    }

    void aLocalArgumentFitsAnyGroupThatTheDriverMayChoose()
    {
        Job job = openJob(m_scratch.write("k.cl", "kernel void k(local int *p) { p[get_local_id(0)] = 1; }"));
        Workspace workspace = *m_pipeline.perform(Goal::Inspect, job, nullptr, {}).workspace;
        launchAt(workspace, 0).local.clear();
        std::erase(launchAt(workspace, 0).guessed, "local");
        job.workspace = std::make_shared<Workspace>(workspace);
        workspace = *m_pipeline.perform(Goal::Inspect, job, nullptr, {}).workspace;
        COMPARE_TEXT(describe(launchAt(workspace, 0).args), "{p: {local: 1024}}");
    }

    void theSimulatorDoesLogOverruns()
    {
        SKIP_WITHOUT_SIMULATOR();
        Job job = openJob(m_scratch.write("k.cl", "kernel void k(global int *p) { p[-1] = 0; }"));
        job.isGuarded = m_everyday.isGuarded;
        COMPARE_TEXT(m_pipeline.perform(Goal::Run, job, &m_target, {}).outcome.text(), "");
        VERIFY_CONTAINS(m_scratch.read("log"), "Invalid write");
    }

    void picksTheFirstKernelThatItCanFill()
    {
        const Job job =
            openJob(m_scratch.write("k.cl", "typedef struct { char c[1 << 20]; } Huge;\n"
                                            "kernel void a(Huge h) {} kernel void z() {} kernel void b() {}"));
        const Report report = m_pipeline.perform(Goal::Inspect, job, nullptr, {});
        COMPARE_TEXT(launchesOf(*report.workspace).at(0).launch->kernel, "z");
    }

    void prefersAKernelOfTheFileItself()
    {
        m_scratch.write("other.cl", "kernel void theirs() {}");
        const Job job = openJob(m_scratch.write("k.cl", "#include \"other.cl\"\nkernel void own() {}"));
        const Report report = m_pipeline.perform(Goal::Inspect, job, nullptr, {});
        COMPARE_TEXT(launchesOf(*report.workspace).at(0).launch->kernel, "own");
    }

    void roundsTheUsersSizeUpToWholeGroups()
    {
        Job job = openJob(m_scratch.write("k.cl", "kernel void k(global int *p, int n) { *p = get_local_id(0) < n; }"));
        Workspace workspace = *m_pipeline.perform(Goal::Inspect, job, nullptr, {}).workspace;
        setParam(workspace, "N", "1000");
        job.workspace = std::make_shared<Workspace>(workspace);
        const Report report = m_pipeline.perform(Goal::Inspect, job, nullptr, {});
        COMPARE_TEXT(report.outcome.text(), "");
        COMPARE_TEXT(joinFormulas(launchesOf(*report.workspace).at(0).launch->global), "round_up(N, 64)");
    }

    void anAddedLaunchWritesOverNothingAndTakesItsNamesakesNumbers()
    {
        const Job job = openJob(m_scratch.write("k.cl", R"(
            kernel void first(global int *mask, global int *cost, int no_of_nodes, int level, float mix)
            { int i = get_global_id(0); cost[i] += mask[i]; }
            kernel void second(global int *mask, global int *over, int level, int mix)
            { mask[get_global_id(0)] = 1; *over = 1; })"));
        const Report report = m_pipeline.perform(Goal::Inspect, job, nullptr, {});
        Workspace workspace = *report.workspace;
        const std::vector<KernelInfo>& kernels = report.programs.at(0).kernels;
        setArgument(launchAt(workspace, 0), kernels[0], 3, {"N / 2"});
        setArgument(launchAt(workspace, 0), kernels[0], 4, {"0.5"});
        workspace.steps.push_back({LaunchSpec{.kernel = "second"}});
        guessAddedLaunch(workspace, 1, kernels[1]);
        COMPARE_TEXT(describe(*launchAt(workspace, 0).args.field("no_of_nodes")), "N");
        COMPARE_TEXT(describe(launchAt(workspace, 1).args), "{mask: mask, over: over, level: N / 2, mix: 1}");
        COMPARE_TEXT(describe(workspace.buffers.back()), "int[N], zeros");
    }

    void keepsWhatTheUserGaveWhenTheSignatureChanges()
    {
        Job job =
            openJob(m_scratch.write("k.cl", "kernel void k(global int *old, int n) { old[get_global_id(0)] = n; }"));
        Workspace workspace = *m_pipeline.perform(Goal::Inspect, job, nullptr, {}).workspace;
        QVERIFY(workspace.params.at(0).guessed && workspace.buffers.at(0).guessed);
        QVERIFY(contains(launchAt(workspace, 0).guessed, "args.n"));
        setParam(workspace, "N", "77");
        std::get<Value::Fields>(launchAt(workspace, 0).args.content).at(1).value = {"5"};
        std::erase(launchAt(workspace, 0).guessed, "args.n");

        job.workspace = std::make_shared<Workspace>(workspace);
        m_scratch.write("k.cl", "kernel void k(int n, float scale, global float2 *out) { out[get_global_id(0)] = n; }");
        workspace = *m_pipeline.perform(Goal::Inspect, job, nullptr, {}).workspace;
        COMPARE_TEXT(describe(launchAt(workspace, 0).args), "{n: 5, scale: 2, out: out}");
        COMPARE_TEXT(workspace.params.at(0).value, "77");
        QCOMPARE(workspace.buffers.size(), 1U);
        COMPARE_TEXT(describe(workspace.buffers[0]), "float2[N], zeros");
    }
};

QTEST_GUILESS_MAIN(TestGuessing)
#include "test_guessing.moc"
