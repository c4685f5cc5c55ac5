#include "core/formats/digest.h"
#include "core/formats/workspace_file.h"
#include "core/tools/history/catalogue.h"
#include "core/tools/history/differences.h"
#include "core/tools/history/line_diff.h"
#include "core/tools/history/record_json.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <future>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

using Kind = RunRecord::Kind;

Capture captureOf(const std::string& source, Kind kind = Kind::Run, const std::string& size = "64")
{
    const Job job{std::make_shared<Workspace>(Workspace{.params = {{"N", size}}, .programs = {{"main", {"k.cl"}}}}),
                  {"/project", {{"/project/k.cl", std::make_shared<std::string>(source)}}}};
    Capture capture = captureEdits(job, {});
    capture.record.kind = kind;
    capture.record.timings = {.device = "cpu", .driver = "1", .kernels = {{"k", 2, 8, 4, {5, 4, 6}, 3, {4, 5, 6}}}};
    return capture;
}

std::string numbersOf(HistoryStore& store)
{
    std::string numbers;
    for (const StoredRun& run : store.list())
        numbers += fmt::format("{}{} ", run.number, run.record ? "" : "!");
    return numbers;
}

/// Every file under a folder, with its content.
std::map<std::string, std::string> contentsOf(const Scratch& files, const std::string& folder)
{
    std::map<std::string, std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator(files.path(folder))) {
        if (entry.is_regular_file())
            contents[entry.path()] = files.read(entry.path().lexically_relative(files.path()).string());
    }
    return contents;
}

std::size_t commonLines(const std::vector<int>& a, const std::vector<int>& b)
{
    std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < b.size(); ++j)
            table[i + 1][j + 1] = a[i] == b[j] ? table[i][j] + 1 : std::max(table[i][j + 1], table[i + 1][j]);
    }
    return table.back().back();
}

} // namespace

class TestHistory : public QObject
{
    Q_OBJECT

private slots:
    /// Never change the sample: users have histories like it. A new format gets a sample of its own beside it.
    void formatOneOpensWhole()
    {
        const Scratch files;
        fs::copy(KILN_HISTORY_SAMPLES "/format-1", files.path("h"), fs::copy_options::recursive);
        Catalogue catalogue(HistoryStore(files.path("h"), "/project/saxpy.kiln"));
        COMPARE_TEXT(numbersOf(catalogue.store()), "5 4 3 2 1 ");
        const HistoryListing listing = catalogue.list();
        for (const StoredRun& run : listing.runs)
            QCOMPARE(parseWorkspace(catalogue.store().sourcesOf(*run.record).workspace).steps.size(), 1);
        const StoredRun &edits = listing.runs[0], &live = listing.runs[1], &slower = listing.runs[2],
                        &pinned = listing.runs[3], &plain = listing.runs[4];
        QVERIFY(plain.record->kind == Kind::Run && live.record->kind == Kind::AutoRun
                && edits.record->kind == Kind::Edits);
        QVERIFY(plain.record->params == (std::vector<Definition>{{"N", "100000"}, {"A", "2"}}));
        QVERIFY(plain.record->checks == 1 && plain.record->failures.empty());
        VERIFY_CONTAINS(live.record->failures.at(0), "elements differ");
        QVERIFY(pinned.isPinned);
        COMPARE_TEXT(pinned.name, "first try");
        COMPARE_TEXT(slower.record->baseline, pinned.id);
        COMPARE_TEXT(slower.changes, "saxpy.cl +2 −1");
        QVERIFY(slower.record->timings.isInterleaved && slower.record->headline()->change->verdict == Verdict::Slower);
        QVERIFY(!slower.record->headline()->samples.empty() && !slower.record->timings.driver.empty());
        QVERIFY(listing.baseline->timings == pinned.record->timings);
        VERIFY_CONTAINS(*listing.baseline->job->files.edited.at("/project/saxpy.cl"), "y[i] += a * x[i];");

        catalogue.store().add(captureOf("new"));
        COMPARE_TEXT(numbersOf(catalogue.store()), "6 5 4 3 2 1 ");
    }

    void aRunComesBackAsItWasAndEqualTextsAreKeptOnce()
    {
        const Scratch files;
        const std::string source("not UTF-8: \xff\r\n\0.", 16);
        Capture capture = captureOf(source, Kind::Benchmark);
        capture.record.failures = {"y: \"wrong\""};
        HistoryStore(files.path("h"), "d").add(capture, "a name");
        HistoryStore(files.path("h"), "d").add(captureOf(source, Kind::Run, "128"));

        Catalogue later(HistoryStore(files.path("h"), "d"));
        const auto runs = later.list().runs;
        QVERIFY(*runs.at(1).record == capture.record);
        COMPARE_TEXT(runs[1].name, "a name");
        COMPARE_TEXT(runs[0].changes, "N 64 → 128");
        QVERIFY(*later.store().sourcesOf(*runs[0].record).files.at("/project/k.cl") == source);
        QCOMPARE(contentsOf(files, "h/texts").size(), 3); // two workspaces and a source
        later.store().remove({runs[0].id});
        QCOMPARE(contentsOf(files, "h/texts").size(), 2);
        VERIFY_REFUSED(later.store().pin(runs[0].id), "no longer in the history");
    }

    void aNewerFormatIsLeftUntouched()
    {
        for (const char* newer : {"h/history.json", "h/runs/000002-a.json"}) {
            const Scratch files;
            HistoryStore store(files.path("h"), "d", {.runs = 1});
            const std::string id = store.add(captureOf("a"));
            files.write(newer, R"({"format": 2, "else": []})");
            const auto before = contentsOf(files, "h");
            VERIFY_REFUSED(store.list(), "A newer Kiln wrote this file's history, in format 2");
            VERIFY_REFUSED(store.add(captureOf("b")), "format 2");
            VERIFY_REFUSED(store.pin(id), "format 2");
            VERIFY_REFUSED(store.remove({id}), "format 2");
            HistoryStore(files.path("other"), "e", {.documents = 1}).pruneOtherHistories();
            QVERIFY(contentsOf(files, "h") == before);
        }
    }

    void damageSpoilsOnlyItsOwnRun()
    {
        const Scratch files;
        HistoryStore first(files.path("h"), "d");
        first.pin(first.add(captureOf("a", Kind::Benchmark)));
        const std::string record = "h/runs/" + first.add(captureOf("b")) + ".json", whole = files.read(record);
        files.write(record, whole.substr(0, whole.size() - 20));
        files.write("h/history.json", "");
        files.write("h/texts/" + digestOf("a"), "A");

        Catalogue second(HistoryStore(files.path("h"), "d"));
        second.store().add(captureOf("c"));
        COMPARE_TEXT(numbersOf(second.store()), "3 2! 1 ");
        VERIFY_CONTAINS(second.list().problem, "is damaged");
        QVERIFY(second.list().baseline->timings && !second.list().baseline->job);

        // Both can be mended.
        second.store().add(captureOf("a"));
        QVERIFY(second.list().baseline->job);
        files.write(record, whole);
        COMPARE_TEXT(*second.store().sourcesOf(*second.list().runs.at(2).record).files.at("/project/k.cl"), "b");
    }

    void anyRecordIsReadOrRefused()
    {
        const std::string whole = printRecord(captureOf("a").record);
        QVERIFY(holds([&] {
            std::string json = whole;
            json.replace(draw<std::size_t>(0, json.size() - 1), draw(0, 4),
                         pick(std::array{"", "\"", "-", "[]", "/", "9"}));
            try {
                for (const std::string& digest : digestsOf(parseRecord(json)))
                    RC_ASSERT(digest.size() == 64U && digest.find('/') == std::string::npos);
            } catch (const Error& error) {
                RC_ASSERT(!error.outcome().message.empty());
            }
        }));
    }

    void growthIsBoundedAndSparesPinnedAndNamedRuns()
    {
        const Scratch files;
        HistoryStore store(files.path("h"), "d", {.runs = 2, .benchmarks = 1, .bytes = 5000});
        store.pin(store.add(captureOf("1")));
        store.rename(store.add(captureOf("2")), "keep");
        store.add(captureOf("3", Kind::Benchmark));
        for (const char* source : {"4", "5", "6"})
            store.add(captureOf(source));
        COMPARE_TEXT(numbersOf(store), "6 5 3 2 1 ");
        store.add(captureOf("7", Kind::Benchmark));
        COMPARE_TEXT(numbersOf(store), "7 6 5 2 1 ");
        store.add(captureOf(std::string(6000, 'x')));
        COMPARE_TEXT(numbersOf(store), "8 2 1 ");
        QCOMPARE(contentsOf(files, "h/texts").size(), 4);

        HistoryStore(files.path("unnamed"), "e").add(captureOf("1"));
        HistoryStore(files.path("newest"), "f", {.documents = 1}).pruneOtherHistories();
        COMPARE_TEXT(numbersOf(store), "2 1 ");
        QVERIFY(!fs::exists(files.path("unnamed")));
    }

    void liveModeLeavesOneRunInEachStretch()
    {
        const Scratch files;
        HistoryStore store(files.path("h"), "d");
        const auto addLive = [&](int minute) {
            Capture capture = captureOf(std::to_string(minute), Kind::AutoRun);
            capture.record.time = minute * 60'000;
            return store.add(capture);
        };
        for (int minute = 0; minute < 7; ++minute)
            addLive(minute);
        COMPARE_TEXT(numbersOf(store), "2 1 ");
        QCOMPARE(store.list().back().record->time, 4 * 60'000);
        store.pin(addLive(7));
        addLive(8);
        COMPARE_TEXT(numbersOf(store), "3 2 1 ");
    }

    void twoWindowsShareAHistory()
    {
        const Scratch files;
        const auto fill = [&](const std::string& name) {
            HistoryStore store(files.path("h"), "d", {.runs = 12});
            for (int i = 0; i < 10; ++i)
                store.add(captureOf(name + std::to_string(i)));
        };
        auto other = std::async(std::launch::async, fill, "a");
        fill("b");
        other.get();
        HistoryStore store(files.path("h"), "d");
        COMPARE_TEXT(numbersOf(store), "20 19 18 17 16 15 14 13 12 11 10 9 ");
        for (const StoredRun& run : store.list())
            QCOMPARE(store.sourcesOf(*run.record).files.size(), 1);
    }

    void aDiffIsShortestAndHoldsBothTexts()
    {
        QVERIFY(holds([] {
            const auto lines = rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 4));
            const std::vector<int> a = *lines, b = *lines;
            const auto textOf = [](const std::vector<int>& numbers) {
                return numbers.empty() ? "" : fmt::format("{}\n", fmt::join(numbers, "\n"));
            };
            const std::string before = textOf(a), after = textOf(b);
            std::string old, now;
            std::size_t same = 0;
            for (const DiffLine& line : diffLines(before, after)) {
                old += line.kind != DiffLine::Kind::Added ? line.text : "";
                now += line.kind != DiffLine::Kind::Removed ? line.text : "";
                same += line.kind == DiffLine::Kind::Same ? 1 : 0;
                RC_ASSERT(line.number == (line.kind == DiffLine::Kind::Removed ? old : now).size() / 2);
            }
            RC_ASSERT(old == before && now == after);
            RC_ASSERT(same == commonLines(a, b));
        }));
    }

    void differencesShowTheChangesWithTheirSurroundings()
    {
        const auto shown = [](const std::string& before, const std::string& after) {
            std::string text;
            for (const DifferenceLine& line : differencesOf(captureOf(before).sources, captureOf(after).sources))
                text += " -+#~"[static_cast<int>(line.kind)] + line.text + "|";
            return text;
        };
        COMPARE_TEXT(shown("a\n", "a\n"), "");
        COMPARE_TEXT(shown("a\nb\nc\nd\ne\nf\ng\nh\ni\n", "A\nb\nc\nd\ne\nf\ng\nh\ni"),
                     "#k.cl  +2 −2|-a|+A| b| c| d|~…| f| g| h|-i|+i|~no line end|");
        const std::string huge = shown(repeated("a\n", 100'000), repeated("b\n", 100'000));
        QVERIFY(huge.starts_with("#k.cl  +100,000 −100,000|") && huge.ends_with("cut at 5,000 lines|"));
    }
};

QTEST_GUILESS_MAIN(TestHistory)
#include "core/formats/digest.h"
#include "test_history.moc"
