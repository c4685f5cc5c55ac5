#pragma once

#include "core/session/run_controller.h"

namespace kiln {

/// The window's last test and last ranking of variants.
class VariantController : public QObject
{
    Q_OBJECT

public:
    VariantController(Document& document, RunController& runs);

    void test();
    /// An undoable edit, which leaves the results current.
    void choose(const std::string& variant);
    /// Chooses a variant, and runs it at a size as Test does. See RunController::enterTest().
    void open(const std::string& variant, const SizeSpec& size);

    const std::optional<TestGrid>& tests() const { return m_tests; }
    const std::optional<Ranking>& ranking() const { return m_ranking; }
    bool isTesting() const { return m_isTesting; }
    /// Why the last test did not run, or did not end.
    const Outcome& testProblem() const { return m_testProblem; }
    bool areTestsCurrent() const { return m_tests && m_testsRevision == m_document.revision(); }
    bool isRankingCurrent() const { return m_ranking && m_rankingRevision == m_document.revision(); }

signals:
    void testBegan();
    void testsChanged();
    void rankingChanged();
    /// The run that open() began has a failed check, at this position.
    void differenceFound(std::uint32_t check);

private:
    void followRun();

    Document& m_document;
    RunController& m_runs;
    std::optional<TestGrid> m_tests;
    std::optional<Ranking> m_ranking;
    Outcome m_testProblem;
    std::uint64_t m_testsRevision = 0, m_rankingRevision = 0;
    bool m_isTesting = false, m_isOpening = false;
};

} // namespace kiln
