#include "tests/app/limit_cases.h"

using namespace kiln::test;

class TestLimits : public QObject
{
    Q_OBJECT

private slots:
    void theRefusalNamesTheLimit_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < m_cases.size(); ++i)
            QTest::newRow(m_cases[i].name.c_str()) << i;
    }
    void theRefusalNamesTheLimit()
    {
        QFETCH(const std::size_t, index);
        const LimitCase& past = m_cases[index];
        Cli cli;
        past.write(cli);
        const CliResult result = past.run(cli);
        VERIFY_CONTAINS(result.summary(), past.words.c_str());
        QCOMPARE(result.exit, 2);
    }

private:
    const std::vector<LimitCase> m_cases = limitCases();
};

QTEST_GUILESS_MAIN(TestLimits)
#include "test_limits.moc"
