#include "core/session/variant_controller.h"

#include "core/model/stopwatch.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/tools/variants/testing.h"

namespace kiln {

VariantController::VariantController(Document& document, RunController& runs)
    : m_document(document)
    , m_runs(runs)
{
    connect(&document, &Document::opened, this, [this] {
        m_tests.reset();
        m_ranking.reset();
        m_testProblem = {};
        emit testsChanged();
        emit rankingChanged();
    });
    connect(&runs, &RunController::ranked, this, [this](const Ranking& ranking, std::uint64_t revision) {
        m_ranking = ranking;
        m_rankingRevision = revision;
        emit rankingChanged();
    });
    const auto abandon = [this] {
        if (std::exchange(m_isTesting, false))
            emit testsChanged();
    };
    connect(&runs, &RunController::started, this, abandon);
    connect(&runs, &RunController::finished, this, abandon);
    connect(&runs, &RunController::started, this, [this] { m_isOpening = false; });
    connect(&runs, &RunController::finished, this, &VariantController::followRun);
}

void VariantController::test()
{
    if (!m_document.isOpen())
        return;
    const auto onResult = [this](const TestGrid& grid) {
        m_tests = grid;
        emit testsChanged();
    };
    const auto work = [onResult](const WorkContext& context) {
        const auto show = context.task.onUiThread(onResult);
        Stopwatch watch;
        return testVariants(context.pipeline, context.job, context.target, {}, context.control,
                            [&](const TestGrid& grid) {
                                if (watch.seconds() > 0.1 || grid.results.size() == 1) {
                                    show(grid);
                                    watch = {};
                                }
                            });
    };
    m_runs.leaveTest();
    m_runs.setAutoRun(false); // Otherwise each edit would end the test.
    m_runs.startTool(work, [this](const TestReport& result) {
        m_isTesting = false;
        m_tests = result.grid;
        const bool hasEnded = m_tests && m_tests->at(m_tests->sizes.size() - 1, m_tests->variants.size() - 1);
        m_testProblem = hasEnded ? Outcome() : result.report.outcome;
        emit testsChanged();
        m_runs.conclude(result.report.outcome);
    });
    m_isTesting = m_runs.isBusy();
    m_tests.reset();
    m_testProblem = {};
    m_testsRevision = m_document.revision();
    emit testBegan();
    emit testsChanged();
}

void VariantController::choose(const std::string& variant)
{
    if (!findNamed(m_document.workspace().variants, variant))
        return;
    const std::uint64_t before = m_document.revision();
    m_document.edit(tr("Choose Variant"), [&](Workspace& workspace) { workspace = withVariant(workspace, variant); });
    for (std::uint64_t* revision : {&m_testsRevision, &m_rankingRevision})
        *revision = *revision == before ? m_document.revision() : *revision;
}

void VariantController::open(const std::string& variant, const SizeSpec& size)
{
    choose(variant);
    m_runs.enterTest(size);
    m_runs.run();
    m_isOpening = true;
}

void VariantController::followRun()
{
    if (!std::exchange(m_isOpening, false) || !m_runs.lastRun() || m_runs.isLastRunEarlier())
        return;
    const std::vector<CheckResult>& checks = m_runs.lastRun()->result.checks;
    if (const auto failed = std::ranges::find(checks, false, &CheckResult::passed); failed != checks.end())
        emit differenceFound(static_cast<std::uint32_t>(failed - checks.begin()));
}

} // namespace kiln
