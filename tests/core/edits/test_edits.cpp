#include "core/edits/buffer_edits.h"
#include "core/edits/data_edits.h"
#include "core/edits/guess.h"
#include "core/edits/param_edits.h"
#include "core/edits/value_edits.h"
#include "core/formats/workspace_file.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/pipeline/pipeline.h"
#include "core/planning/elements.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

#include <QImage>

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* source = R"(
typedef struct { int a; float2 pos; union { int bits; float real; }; struct { short lo, hi; } pair; int items[3]; } Item;
kernel void advance(global float *x, int n, Item item, sampler_t sampler) { x[get_global_id(0)] = n; }
kernel void blend(read_only image2d_t in, read_only image2d_t table, write_only image2d_t out, int width, int height) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, at));
}
)";

// "a" is a buffer, a param and a field.
constexpr const char* tangled = R"({"format": 1,
  "params": {"a": 4, "twice": "2 * a", "linear": 1},
  "programs": {"main": {"sources": ["k.cl"], "defines": {"A": "a${a}"}}},
  "buffers": {"a": {"type": "float", "shape": ["a"]}, "b": {"type": "float", "shape": ["twice"], "init": {"expr": "i + a"}},
              "part": {"parent": "a", "shape": [2]}},
  "steps": [{"repeat": 2, "as": "t", "steps": [
    {"launch": "advance", "global": ["a"], "args": {"x": "a", "n": "a", "item": {"a": "a"}, "sampler": {"filter": "linear"}}},
    {"launch": "advance", "global": [1], "args": ["part", "t", 0, {}]},
    {"swap": ["a", "b"]}]}],
  "checks": [{"buffer": "b", "expect": {"buffer": "a"}}, {"buffer": "b", "expect": {"fill": 0}}]})";

std::string argumentsOf(const Workspace& workspace, std::size_t launch = 0)
{
    return describe(launchesOf(workspace).at(launch).launch->args);
}

Value drawValue(int depth)
{
    const int form = depth == 0 ? 0 : draw(0, 2);
    if (form == 0)
        return {pick(std::vector<std::string>{"1", "min(a, 2)", "(a + 1) * (b)", "(a)", "a ? 1 : 2"})};
    Value::List items;
    Value::Fields fields;
    for (int left = draw(form == 1 ? 2 : 0, 3); left > 0; --left) {
        items.push_back(drawValue(depth - 1));
        fields.push_back({fmt::format("f{}", left), items.back()});
    }
    return form == 1 ? Value{items} : Value{fields};
}

} // namespace

/// The changes that the window makes to a workspace.
class TestEdits : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    Job m_bare;
    Programs m_programs;
    Type m_item;

    std::string withPart(const std::string& whole, const std::string& place, const std::string& part) const
    {
        Value value = parseValue(whole);
        setPart(value, m_item, pathOfPlace(m_item, place), parseValue(part));
        return describe(value);
    }

    Workspace guessed(const std::string& kernel) const
    {
        Workspace workspace = *m_bare.workspace;
        guessWorkspace(workspace, m_programs.front(), kernel);
        return workspace;
    }

    /// Returns the params W and H once the guesses have been renewed.
    std::string givePicture(Workspace& workspace, std::size_t position, int width, int height) const
    {
        const std::filesystem::path path = m_scratch.path(fmt::format("{} by {}.png", width, height));
        QImage picture(width, height, QImage::Format_RGB888);
        picture.fill(Qt::red);
        picture.save(path.c_str());
        const BufferSpec buffer = bufferOfFile(workspace, m_bare.files, path, &m_programs[0].kernels[1], position);
        putBuffer(workspace, m_programs, m_bare.files, {}, buffer);
        bindBuffer(workspace, m_programs, m_bare.files, 0, position, buffer.name);
        guessWorkspace(workspace, m_programs.front(), {});
        return substitute("${W} ${H}", resolveParams(workspace.params));
    }

private slots:
    void initTestCase()
    {
        m_bare = openJob(m_scratch.write("k.cl", source));
        m_programs = Pipeline().perform(Goal::Inspect, m_bare, nullptr, {}).programs;
        m_item = resolveType("Item", m_programs);
    }

    void valuesReadBackFromTheirText()
    {
        QVERIFY(holds([] {
            const Value value = drawValue(3);
            RC_ASSERT(parseValue(describe(value)) == value);
        }));
    }

    void onePartIsSetHoweverTheWholeIsWritten()
    {
        COMPARE_TEXT(withPart("7", "pair.hi", "1"), "{a: 7, pos: 7, bits: 7, pair: {lo: 7, hi: 1}, items: 7}");
        COMPARE_TEXT(withPart("7", "real", "0.5"), "{a: 7, pos: 7, pair: 7, items: 7, real: 0.5}");
        COMPARE_TEXT(withPart("1, 2, 3, 4, 5", "items[1]", "N"), "1, 2, 3, 4, (5, N, 5)");
        COMPARE_TEXT(withPart("{bits: 1, pos: 2, note: mine}", "pos.y", "3"), "{bits: 1, pos: (2, 3), note: mine}");
        COMPARE_TEXT(withPart("{bits: 1, pos: 2}", "bits", "3"), "{bits: 3, pos: 2}");
    }

    void editedPartsGiveTheNumbersThatWereTyped()
    {
        QVERIFY(holds([this] {
            Value value = parseValue(pick(std::vector<std::string>{"0", "0, 0, 0, 0, 0"}));
            std::map<std::size_t, int> typed;
            for (int left = draw(1, 6); left > 0; --left) {
                const Component component = pick(m_item.components);
                typed[component.offset] = left;
                setPart(value, m_item, pathOfPlace(m_item, component.name), {std::to_string(left)});
            }
            RC_ASSERT(fitted(value, m_item) == value);
            const std::vector<Slot> planned = planElement(value, m_item, {});
            RC_ASSERT(planned.size() == m_item.components.size());
            for (const Slot& slot : planned)
                RC_ASSERT(slot.value.evaluate().real() == typed[slot.offset]);
        }));
    }

    void whatStillAppliesSurvivesAChangedStruct()
    {
        const Value old = parseValue("{gone: 1, real: 2, a: (1, 2), pair: {hi: 4, mid: 5}, items: (6, 7)}");
        COMPARE_TEXT(describe(fitted(old, m_item)), "{real: 2, a: 0, pair: {hi: 4, lo: 0}, items: (6, 7, 0), pos: 0}");
    }

    void renamingABufferLeavesParamsAndFieldsAlone()
    {
        Workspace workspace = parseWorkspace(tangled);
        renameBuffer(workspace, m_programs, "a", "c");
        renameBuffer(workspace, m_programs, "part", "half");
        std::string expected = tangled;
        for (const auto& [from, to] : {std::pair{R"("a": {"type")", R"("c": {"type")"},
                                       {R"("parent": "a")", R"("parent": "c")"},
                                       {R"("x": "a")", R"("x": "c")"},
                                       {R"(["a", "b"])", R"(["c", "b"])"},
                                       {R"("buffer": "a")", R"("buffer": "c")"},
                                       {R"("part")", R"("half")"}})
            expected = replaced(expected, from, to);
        COMPARE_TEXT(printWorkspace(workspace), printWorkspace(parseWorkspace(expected)));
        VERIFY_REFUSED(renameBuffer(workspace, m_programs, "c", "b"), R"(There is a buffer "b" already)");
        VERIFY_REFUSED(renameBuffer(workspace, m_programs, "c", ""), "A name takes letters");
    }

    void removingABufferTakesWhatDependsOnIt()
    {
        Workspace workspace = parseWorkspace(tangled);
        COMPARE_TEXT(joinFormulas(usesOfBuffer(workspace, m_programs, "a")),
                     "the argument x of advance, the step swap a ↔ b, the sub-buffer part, a check of b");
        removeBuffer(workspace, "a");
        COMPARE_TEXT(joinFormulas(namesOf(workspace.buffers)), "b");
        QCOMPARE(workspace.checks.size(), 1U);
        QCOMPARE(std::get<RepeatSpec>(workspace.steps[0].action).steps.size(), 2U);
    }

    void renamingAParamLeavesBuffersAndKeywordsAlone()
    {
        Workspace workspace = parseWorkspace(tangled);
        renameParam(workspace, m_programs, "a", "N");
        renameParam(workspace, m_programs, "linear", "L");
        COMPARE_TEXT(argumentsOf(workspace), "{x: a, n: N, item: {a: N}, sampler: {filter: linear}}");
        COMPARE_TEXT(describe(workspace.buffers[1]), "float[twice], i + N");
        COMPARE_TEXT(workspace.params[1].value, "2 * N");
        COMPARE_TEXT(workspace.programs[0].defines[0].value, "a${N}");
        VERIFY_REFUSED(renameParam(workspace, m_programs, "N", "t"), "has another meaning");
        VERIFY_REFUSED(renameParam(workspace, m_programs, "N", "i"), "has another meaning");
        VERIFY_REFUSED(renameParam(workspace, m_programs, "N", "nan"), "is a number");
    }

    void aRemovedParamLeavesItsValue()
    {
        Workspace workspace = parseWorkspace(tangled);
        COMPARE_TEXT(joinFormulas(usesOfParam(workspace, m_programs, "twice")), "the buffer b");
        removeParam(workspace, m_programs, "twice");
        removeParam(workspace, m_programs, "a");
        COMPARE_TEXT(describe(workspace.buffers[1]), "float[(2 * 4)], i + 4");
        COMPARE_TEXT(workspace.programs[0].defines[0].value, "a4");
    }

    void editsOutliveRenewedGuesses()
    {
        Workspace workspace = guessed("advance");
        renameBuffer(workspace, m_programs, "x", "mine");
        renameParam(workspace, m_programs, "N", "COUNT");
        putBuffer(workspace, m_programs, m_bare.files, {}, {"spare", "int", {"3"}});
        guessWorkspace(workspace, m_programs.front(), {});
        COMPARE_TEXT(joinFormulas(namesOf(workspace.buffers)), "mine, spare");
        COMPARE_TEXT(joinFormulas(namesOf(workspace.params)), "COUNT");
        VERIFY_CONTAINS(argumentsOf(workspace), "{x: mine, n: COUNT,");
    }

    void aGuessedLaunchTakesItsPicturesSize()
    {
        Workspace workspace = guessed("blend");
        COMPARE_TEXT(givePicture(workspace, 0, 30, 20), "30 20");
        COMPARE_TEXT(describe(workspace.buffers.back()), "image RGBA unorm_int8, 30 by 20.png");
        COMPARE_TEXT(joinFormulas(namesOf(workspace.buffers)), "table, out, data_30_by_20");
        COMPARE_TEXT(givePicture(workspace, 1, 16, 1), "30 20"); // a second input is no new size
        COMPARE_TEXT(givePicture(workspace, 0, 8, 6), "8 6");
        setParam(workspace, "W", "5");
        COMPARE_TEXT(givePicture(workspace, 0, 9, 7), "5 6");
    }

    void aGuessedLaunchTakesItsListsLength()
    {
        Workspace workspace = guessed("advance");
        m_scratch.write("short.csv", "1\n2\n3\n");
        putBuffer(workspace, m_programs, m_bare.files, "x", {"x", "float", {}, {Init::File{"short.csv"}}});
        COMPARE_TEXT(findNamed(workspace.params, "N")->value, "3");
    }

    void buffersAreDescribed()
    {
        COMPARE_TEXT(describe(BufferSpec{.shape = {"4"}, .parent = "all", .offset = "32"}), "[4], in all from 32");
        COMPARE_TEXT(describe(BufferSpec{"b", "int", {"N"}, {}, false, {}, MemoryKind::Svm}), "int[N], SVM, zeros");
    }
};

QTEST_GUILESS_MAIN(TestEdits)
#include "test_edits.moc"
