#include "core/model/error.h"
#include "tests/fuzz/harness.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::fuzz;

/// Runs the harnesses without libFuzzer.
class TestReplay : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < harnesses().size(); ++i)
            QTest::newRow(std::string(harnesses()[i].name).c_str()) << i;
    }

    /// One that is refused would leave the fuzzer at the parser's door.
    void everySeedIsTaken()
    {
        const std::vector<std::string> seeds = harness().seeds();
        QVERIFY(!seeds.empty());
        for (const std::string& seed : seeds)
            COMPARE_TEXT(attempt([&] { harness().feed(seed); }).text(), "");
    }

    void earlierFindingsAreTakenOrRefused()
    {
        for (const std::string& input : inputsIn(std::filesystem::path("findings") / harness().name))
            COMPARE_TEXT(attempt([&] { harness().takes(input); }).text(), "");
    }

private:
    static const Harness& harness()
    {
        QFETCH_GLOBAL(const std::size_t, index);
        return harnesses()[index];
    }
};

QTEST_GUILESS_MAIN(TestReplay)
#include "test_replay.moc"
