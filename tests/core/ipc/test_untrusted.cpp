#include "core/ipc/codec.h"
#include "core/ipc/remote.h"
#include "core/ipc/vetting.h"
#include "core/model/text.h"
#include "tests/core/pipeline/rig.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::ipc;
using namespace kiln::test;

namespace {

Outcome receive(const Message& request, std::span<const std::byte> bytes)
{
    return attempt([&] {
        Frame frame = decode([&](std::span<std::byte> part) {
            if (part.size() > bytes.size())
                throw Error({Status::Crashed, "cut short"});
            std::ranges::copy(bytes.first(part.size()), part.begin());
            bytes = bytes.subspan(part.size());
        });
        Vetter().check(request, frame.message);
    });
}

} // namespace

/// What a worker sends, and what a user types as a host, are taken as data.
class TestUntrusted : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const Report report = m_rig.run("kernel void k(global int *a) { a[1] = 1; }", R"(
            "buffers": {"a": {"type": "int", "shape": [4]}}, "steps": [{"launch": "k", "global": [1], "args": ["a"]}],
            "checks": [{"buffer": "a", "expect": {"values": [0, 1, 0, 0]}}])");
        COMPARE_TEXT(report.outcome.text(), "");
        m_result = *report.result;
        m_run = {0, m_result.id, *report.plan};
    }

    void aResultMustFitWhatWasAsked()
    {
        const auto changed = [&](const std::function<void(RunResult&)>& change) {
            RunResult result = m_result;
            change(result);
            return receive(m_run, encode(1, result)).text();
        };
        COMPARE_TEXT(changed([](RunResult&) {}), "");
        VERIFY_CONTAINS(changed([](RunResult& result) { result.buffers.clear(); }), "a run's result");
        VERIFY_CONTAINS(changed([](RunResult& result) { result.buffers[0].layout.shape = {1ULL << 60}; }), "layout");
        VERIFY_CONTAINS(changed([](RunResult& result) { result.buffers[0].head.resize(17); }), "first elements");
        VERIFY_CONTAINS(changed([](RunResult& result) { result.events[0].label = 99; }), "an event");
        VERIFY_CONTAINS(changed([](RunResult& result) { result.events[0].ended = INT64_MIN; }), "an event");
        VERIFY_CONTAINS(receive(FindDrivers{}, encode(1, m_result)).text(), "the kind of answer");
    }

    void aWorkerCannotPoseAsTheSettingsOrDriveTheTerminal()
    {
        const Survey posing{{{"x.so", std::string(DriverInfo::added)}}};
        VERIFY_CONTAINS(receive(FindDrivers{}, encode(1, posing)).text(), "origin");
        Message failure = Outcome{Status::Invalid, "a\x1b[2Jb"};
        Vetter().check(FindDrivers{}, failure);
        QVERIFY(std::get<Outcome>(failure).message.find('\x1b') == std::string::npos);
    }

    void anyChangeToAFrameIsTakenOrCountsAsACrash()
    {
        const std::array<std::pair<Message, Bytes>, 2> talks{
            {{m_run, encode(1, m_result)}, {LoadDriver{}, encode(1, PlatformList{m_rig.drivers.back().platforms})}}};
        QVERIFY(holds([&] {
            auto [request, frame] = pick(talks);
            for (int left = draw(1, 4); left > 0; --left)
                frame[draw(sizeof(FrameHeader), frame.size() - 1)] = static_cast<std::byte>(draw(0, 255));
            const Outcome outcome = receive(request, frame);
            RC_ASSERT(outcome.ok() || outcome.status == Status::Crashed);
        }));
    }

    void nestingAndLengthsAreBounded()
    {
        const auto nested = [](int depth) {
            SourceReading reading;
            Type* type = &reading.types.emplace_back().type;
            for (; depth > 0; --depth) {
                type->kind = Type::Kind::Struct;
                type = &type->members.emplace_back().type;
            }
            return receive(ReadSource{}, encode(1, reading)).text();
        };
        COMPARE_TEXT(nested(100), "");
        VERIFY_CONTAINS(nested(1000), "nested too deeply");

        Bytes frame = encode(1, ProbeValues{{1}});
        frame[sizeof(FrameHeader) + 3] = std::byte{0x7f}; // the list's length
        VERIFY_CONTAINS(receive(RunProbe{.count = 1}, frame).text(), "wrong size");

        const Type item{.size = 1, .components = {{std::string(100'000, 'x')}}};
        const Type array{.size = 100'000, .kind = Type::Kind::Array, .members = {{.type = item}}};
        VERIFY_CONTAINS(receive(ReadSource{}, encode(1, SourceReading{.types = {{"t", array}}})).text(), "memory");
    }

    void anEnumHasOnlyItsOwnValues()
    {
        COMPARE_TEXT(receive(FindDrivers{}, encode(1, Outcome{Status::Stopped})).text(), "");
        const auto past = static_cast<Status>(static_cast<int>(Status::Stopped) + 1);
        VERIFY_CONTAINS(receive(FindDrivers{}, encode(1, Outcome{past})).text(), "unknown value");
    }

    void aHostsNameIsNeverAnOptionOrACommand()
    {
        for (const char* name : {"gpu", "me@gpu.lab-1", "ssh://me@gpu:2222", "me@corp@gpu", "fe80::1%eth0"})
            COMPARE_TEXT(attempt([&] { checkHostName(name); }).text(), "");
        QVERIFY(holds([] {
            constexpr std::array pieces{"a", "-", "@", ":", "ssh://", " ", "$", "`", ";", "'", "\n", "%", ".", "|"};
            std::string name;
            for (int left = draw(1, 4); left > 0; --left)
                name += pick(pieces);
            std::vector<std::string> command;
            if (!attempt([&] { command = workerCommand({name}); }).ok())
                return;
            RC_ASSERT(name[0] != '-' && name.find_first_of(" $`;'\n|") == std::string::npos);
            RC_ASSERT(command.end()[-3] == "--" && command.end()[-2] == name);
        }));
    }

    void aPartitionReadsAsItIsWritten()
    {
        QVERIFY(holds([] {
            constexpr std::array pieces{"1", "0", "4294967296", ",", " ", "-", ":", "numa", "12"};
            std::string text = pick(std::array{"equally:", "Counts:", "affinity:", ""});
            for (int left = draw(0, 3); left > 0; --left)
                text += pick(pieces);
            Partition partition;
            if (attempt([&] { partition = parsePartition(text); }).ok())
                RC_ASSERT(!partition.values.empty() && parsePartition(describe(partition)) == partition);
        }));
    }

private:
    Rig m_rig;
    Run m_run;
    RunResult m_result;
};

QTEST_GUILESS_MAIN(TestUntrusted)
#include "test_untrusted.moc"
