#include "core/model/text.h"
#include "core/os/files.h"
#include "core/tools/recording/captured_launch.h"
#include "core/tools/recording/hints.h"
#include "tests/app/recording/sample.h"
#include "tests/support/cli.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

class TestRecordings : public QObject
{
    Q_OBJECT

    Cli m_cli;
    fs::path m_log;

    /// Reads the recording whole, while one of its files has other contents.
    Outcome readWith(const fs::path& file, const std::string& bytes) const
    {
        const std::string original = m_cli.read(file.native());
        m_cli.write(file.native(), bytes);
        Outcome outcome = attempt([&] {
            const Recording recording = readRecording(m_cli.path("rec"));
            for (const RecordedLaunch& launch : recording.launches)
                readCapturedLaunch(recording, launch);
        });
        m_cli.write(file.native(), original);
        return outcome;
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(m_cli.text("record -o rec --capture all -- " + sampleCommand(m_cli, "pipeline")).exit, 0);
        for (const fs::path& path : os::entriesOf(m_cli.path("rec")))
            m_log = path.extension() == ".log" ? path : m_log;
        fs::resize_file(m_log, 8192);
    }

    void damageIsNamed()
    {
        VERIFY_CONTAINS(readWith(m_log, "This is no log at all.").text(), ".log: A record cannot be right.");
        VERIFY_CONTAINS(readWith("rec/recording.json", R"({"format": 2})").text(), "Open it with a newer Kiln.");
        VERIFY_CONTAINS(readWith("rec/recording.json", "{").text(), "recording.json");
        const Recording recording = readRecording(m_cli.path("rec"));
        VERIFY_CONTAINS(readWith(readCapturedLaunch(recording, recording.launches[0]).memory[0].before, "short").text(),
                        "is not as it was written");
    }

    void anyDamageIsReadOrRefused()
    {
        const Recording recording = readRecording(m_cli.path("rec"));
        const std::array files{m_log, m_log, recording.folder / "data" / recording.captures.back(),
                               recording.folder / "recording.json"};
        QVERIFY(holds([&] {
            const fs::path file = pick(files);
            std::string bytes = m_cli.read(file.native());
            const std::size_t used = bytes.find_last_not_of('\0');
            for (int i = draw(1, 4); i > 0; --i)
                bytes[draw<std::size_t>(0, used)] = static_cast<char>(draw(0, 255));
            if (draw(0, 4) == 0)
                bytes.resize(draw<std::size_t>(0, used));
            const Outcome outcome = readWith(file, bytes);
            RC_ASSERT(outcome.ok() || outcome.message.find("cannot be read") != std::string::npos
                      || outcome.message.find("capture") != std::string::npos);
        }));
    }

    void hintsNameBlockingReadsAndTinyLaunches()
    {
        Recording recording{.kernels = {{"small", 500, 0, 2'000'000, 4000}, {"large", 500, 0, 90'000'000, 180'000}}};
        const std::vector<RecordingHint> hints =
            hintsFor(recording, {.blockingReads = std::vector<std::int64_t>(20, 1'000'000)});
        QCOMPARE(hints.size(), 2);
        VERIFY_CONTAINS(hints[0].message, "20 blocking reads made the host wait for 20.0 ms");
        VERIFY_CONTAINS(hints[1].message, "small is launched 500 times for 4.00 µs each");
    }

    void aDriverThatCompilesLateIsNotTheApplicationsFault()
    {
        constexpr std::int64_t ms = 1'000'000;
        Recording recording{.launches = {{.index = 0, .event = 0}, {.index = 1, .kernel = 1, .event = 1}}};
        recording.timeline.labels = {{.name = "k", .isRecorded = true}};
        recording.timeline.events = {{0, 0, 0, ms}, {2 * ms, 2 * ms, 100 * ms, 101 * ms}};
        VERIFY_CONTAINS(hintsFor(recording, {}).at(0).message, "For 98.0 ms of that, a kernel's first launch was");
        recording.timeline.events[1].queued = 99 * ms;
        VERIFY_CONTAINS(hintsFor(recording, {}).at(0).message, "Queue the next work");
    }
};

QTEST_GUILESS_MAIN(TestRecordings)
#include "test_recordings.moc"
