#include "core/ipc/child.h"
#include "core/ipc/codec.h"
#include "core/model/any_query.h"
#include "core/os/process.h"
#include "tests/support/verify.h"

#include <cstring>
#include <thread>

#include <fcntl.h>
#include <unistd.h>

using namespace kiln;
using namespace kiln::ipc;
using namespace kiln::test;

namespace {

Frame decoded(std::span<const std::byte> bytes)
{
    return decode([&](std::span<std::byte> part) {
        if (part.size() > bytes.size())
            throw Error({Status::Crashed, "cut short"});
        std::ranges::copy(bytes.first(part.size()), part.begin());
        bytes = bytes.subspan(part.size());
    });
}

template<typename T>
T sent(const T& message)
{
    return std::get<T>(decoded(encode(1, message)).message);
}

Run sampleRun()
{
    Run run{1, ~0ULL};
    run.plan.buffers = {
        {{"b", vectorType(Scalar::Half, 3), {2, 3}}, Generator{Generator::Random{-(Int128{1} << 63), 0.1, ~0ULL}}}};
    run.plan.steps = {
        {PlanStep::Repeat{{0}, Expression::parse("t * 2", Scope().with({"t"})), {{PlanStep::Swap{1, 2}}}}}};
    return run;
}

Outcome askShell(const std::string& script, const CallOptions& options = {})
{
    Child child({"sh", "-c", script});
    return attempt([&] { child.ask(FindDrivers{}, options); });
}

} // namespace

class TestIpc : public QObject
{
    Q_OBJECT

private slots:
    void aHelperInheritsNoOtherDescriptor()
    {
        std::array<int, 2> ends{};
        QCOMPARE(::pipe2(ends.data(), O_NONBLOCK), 0);
        ipc::Child child({os::helperPath("kiln-worker")});
        child.ask(ipc::FindDrivers{});
        ::close(ends[1]);
        char byte = 0;
        QCOMPARE(::read(ends[0], &byte, 1), 0); // the end, so nobody else can write
        ::close(ends[0]);
    }

    void plansTravelExactly()
    {
        const Run run = sent(sampleRun());
        QCOMPARE(run.id, ~0ULL);
        QCOMPARE(run.plan.buffers.at(0).layout, sampleRun().plan.buffers[0].layout);
        const auto& random = std::get<Generator::Random>(run.plan.buffers[0].init.value().form);
        COMPARE_TEXT(random.low.text() + " " + random.high.text(), "-9223372036854775808 0.1");
        const auto& repeat = std::get<PlanStep::Repeat>(run.plan.steps.at(0).action);
        COMPARE_TEXT(repeat.count.evaluate(std::array{Number(21)}).text(), "42");
        QCOMPARE(std::get<PlanStep::Swap>(repeat.steps.at(0).action).second, 2U);
    }

    void bytesAndTimesTravelExactly()
    {
        const std::string text("\xff\0x", 3);
        QCOMPARE(sent(Output{text}).text, text);
        const ProgramSource source{"p", {"/a"}, {{"/a", text}}, {"/"}, {"-w"}};
        const BuildUnits units{{"main", BuildUnit::Form::Source, source}, {"lib", BuildUnit::Form::Spirv, {}, text}};
        QCOMPARE(sent(Build{0, "main", units}).units, units);
        const Bytes bytes(1000, std::byte{7});
        const auto elements = std::make_shared<AnyAnswer>(AnyAnswer{query::Elements::Answer{bytes}});
        QCOMPARE(std::get<query::Elements::Answer>(sent(ScanState{1, elements}).answer->form).bytes, bytes);
        QCOMPARE(sent(RunResult{.events = {{.ended = 1'800'000'000'000'000'001}}}).events.at(0).ended,
                 1'800'000'000'000'000'001);
        const auto figures =
            std::make_shared<AnyAnswer>(AnyAnswer{Statistics{.min = std::numeric_limits<double>::quiet_NaN()}});
        COMPARE_TEXT(std::get<Statistics>(sent(ScanState{1, figures}).answer->form).min.text(), "nan");
    }

    void largeDataTravelBetweenSmallFields()
    {
        for (const std::size_t size : {65'535, 65'536, 65'537, 200'000, 20'000'000}) {
            std::string text(size, 'x');
            for (std::size_t i = 0; i < size; i += 997)
                text[i] = static_cast<char>(i);
            const Output output = sent(Output{text, true, text + "end"});
            QVERIFY(output.text == text && output.cut && output.assertion == text + "end");
        }
    }

    void theSessionsOwnFieldsDoNotTravel()
    {
        const DriverInfo driver = sent(Survey{{{"x.so", "here", {"A=1"}}}}).drivers.at(0);
        QVERIFY(driver == (DriverInfo{"x.so", "here"}));
        const StepInstance instance = sent(StopReport{.last = StepInstance{1, 2, {3}, "k"}}).last.value();
        QVERIFY(instance.label == 1 && instance.turn == 2 && instance.path.empty() && instance.name.empty());
    }

    void refusesDamagedHeaders()
    {
        const auto damage = [](std::size_t offset) {
            Bytes frame = encode(1, sampleRun());
            frame[offset] = std::byte{0xff};
            decoded(frame);
        };
        VERIFY_REFUSED(damage(offsetof(FrameHeader, magic)), "not a frame");
        VERIFY_REFUSED(damage(offsetof(FrameHeader, version)), "another version");
        VERIFY_REFUSED(damage(offsetof(FrameHeader, kind)), "unknown kind");
        VERIFY_REFUSED(damage(offsetof(FrameHeader, bodyBytes) + 3), "too large");

        for (const int change : {-1, 1}) {
            Bytes frame = encode(1, Output{"text"});
            std::byte& size = frame[offsetof(FrameHeader, bodyBytes)];
            size = static_cast<std::byte>(std::to_integer<int>(size) + change);
            frame.emplace_back();
            VERIFY_REFUSED(decoded(frame), "wrong size");
        }
    }

    void damagedFieldsCountAsACrash()
    {
        const Bytes whole = encode(1, sampleRun());
        for (std::size_t i = sizeof(FrameHeader); i < whole.size(); ++i) {
            Bytes frame = whole;
            frame[i] = ~frame[i];
            const Outcome outcome = attempt([&] { decoded(frame); });
            QVERIFY(outcome.ok() || outcome.status == Status::Crashed);
            QCOMPARE(attempt([&] { decoded(std::span(whole).first(i)); }).status, Status::Crashed);
        }
    }

    void tellsHowAChildDied_data()
    {
        columns({"script", "cause"});
        row("signal", {"kill -SEGV $$", "segmentation fault"});
        row("exit", {"echo one >&2; echo last words >&2; exit 3", "exit status 3: last words"});
        row("chatter", {"echo Welcome to this machine, and enjoy it; sleep 100", "not a frame"});
    }
    void tellsHowAChildDied()
    {
        QFETCH(QString, cause);
        const Outcome outcome = askShell(cell("script"));
        QCOMPARE(outcome.status, Status::Crashed);
        VERIFY_CONTAINS(outcome.message, cause);
    }

    void timesOutOnASilentOrNoisyChild()
    {
        QCOMPARE(askShell("trap '' TERM; sleep 1000", {.timeout = Seconds(0.1)}).status, Status::Timeout);
        QCOMPARE(askShell("yes >&2", {.timeout = Seconds(0.1)}).status, Status::Timeout);
    }

    void stopsFromAnotherThread()
    {
        std::stop_source stop;
        const std::jthread stopper([&] {
            std::this_thread::sleep_for(Seconds(0.05));
            stop.request_stop();
        });
        QCOMPARE(askShell("sleep 1000", {stop.get_token()}).status, Status::Stopped);
    }

    void outlivesARefusalAndRestartsAfterAKill()
    {
        Child lang({os::helperPath("kiln-lang")});
        VERIFY_REFUSED(lang.ask(FindDrivers{}), "does not take this request");
        QVERIFY(lang.isRunning());
        lang.kill();
        QVERIFY(!lang.isRunning());
        const ProgramSource source{.sources = {"/k.cl"}, .files = {{"/k.cl", "kernel void k() {}"}}};
        COMPARE_TEXT(lang.ask(ReadSource{source}).kernels.at(0).name, "k");
        VERIFY_REFUSED(Child({os::helperPath("missing")}).ask(FindDrivers{}), "cannot start");
    }
};

QTEST_GUILESS_MAIN(TestIpc)
#include "test_ipc.moc"
