#include "core/formats/workspace_file.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "tests/support/verify.h"
#include "tests/widgets/form_bench.h"
#include "widgets/common/style/looks.h"
#include "widgets/launch/launch_form.h"

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr const char* structs = R"(typedef enum { SLOW = 10, FAST = 20 } Mode;
typedef struct {
    uchar id;
    struct { float2 pos; } inner;
    union { int whole; float real; };
    Mode mode;
    short table[400];
} Setup;
kernel void show(global float *out, Setup s) {
    float all[] = {s.id, s.inner.pos.y, s.real, s.mode, s.table[311], s.table[310]};
    out[get_global_id(0)] = all[get_global_id(0) % 6];
}
)";

constexpr const char* mirror = R"(
kernel void mirror(read_only image2d_t in, write_only image2d_t out, sampler_t how, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    write_imagef(out, (int2)(x, y), read_imagef(in, how, (float2)(width - 0.5f - x, y + 0.5f)));
}
kernel void other(read_only image2d_t in, global float4 *sums) {}
)";

} // namespace

/// Structs, samplers, buffers, checks and data files, as they are edited in the window.
class TestWorkspaceEditing : public QObject
{
    Q_OBJECT

private slots:
    void aStructIsEditedFieldByField()
    {
        FormBench kiln;
        kiln.open(kiln.write("k.cl", structs));
        QVERIFY(kiln.window->findChild<LaunchForm*>()->findChildren<QLineEdit*>().size() < 12);
        kiln.fill("s.id", "N");
        QVERIFY(kiln.shows("1024 does not fit the type uchar"));
        QCOMPARE(toneOf(kiln.find<QLineEdit>("s.id")), Tone::Error);
        kiln.type(" / 8");
        kiln.press(Qt::Key_Tab);
        kiln.press(Qt::Key_Space); // opens "inner"
        kiln.fill("s.inner.pos", "1, 2.5");
        kiln.choose("s {whole | real}", "real");
        kiln.fill("s.real", "0.25");
        kiln.choose("s.mode", "FAST");
        kiln.fill("s.table", "3");
        for (const char* branch : {"s.table", "s.table [300 … 399]", "s.table [310 … 319]"})
            kiln.clickButton(QString("Parts of ") + branch);
        QVERIFY(kiln.await([&] { return kiln.find<QLineEdit>("s.table[311]")->height() > 10; })); // laid out
        kiln.fill("s.table[311]", "-4");
        VERIFY_CONTAINS(kiln.find<QLineEdit>("s.table[311]")->toolTip(), "2 bytes at offset 646");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.floats("out", 6), std::vector<float>({128, 2.5, 0.25, 20, -4, 3}));

        kiln.replaceInEditor("uchar id;", "int extra; uchar id;");
        QVERIFY(kiln.shows("extra"));
        QCOMPARE(kiln.find<QLineEdit>("s.id")->text(), "N / 8");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.floats("out", 6), std::vector<float>({128, 2.5, 0.25, 20, -4, 3}));
    }

    void oneNumberForAllAndAStaleStructAreEdited()
    {
        FormBench kiln;
        kiln.write("k.cl", structs);
        kiln.open(kiln.write("k.kiln", R"({"format": 1, "programs": {"main": {"sources": "k.cl"}},
            "buffers": {"out": {"type": "float", "shape": 6}},
            "steps": [{"launch": "show", "global": 6, "args": ["out", 7]}]})"));
        QCOMPARE(kiln.find<QLineEdit>("s.whole")->text(), "7");
        kiln.fill("s.id", "1");
        COMPARE_TEXT(describe(launchesOf(kiln.workspace())[0].launch->args),
                     "out, {id: 1, inner: 7, whole: 7, mode: 7, table: 7}");
        kiln.replaceInEditor("Mode mode;", "Mode mode; int more;");
        QVERIFY(kiln.shows("also needs a value for more"));
        kiln.clickButton("Fit the Arguments to the Signature");
        COMPARE_TEXT(kiln.argument("s"), "{id: 1, inner: 7, whole: 7, mode: 7, table: 7, more: 0}");
    }

    void buffersAreRenamedAndRemovedWithUndo()
    {
        FormBench kiln;
        kiln.openExample("saxpy");
        const Workspace before = kiln.workspace();
        kiln.clickRow("Workspace", "y");
        kiln.press(Qt::Key_F2);
        kiln.type("x\n");
        QVERIFY(kiln.shows(R"(There is a buffer "x" already)"));
        kiln.clickRow("Workspace", "y");
        kiln.press(Qt::Key_F2);
        kiln.type("sum\n");
        QVERIFY(kiln.await([&] { return kiln.argument("y") == "sum"; }, 5'000));
        QCOMPARE(kiln.run(), "ok");

        kiln.clickRow("Workspace", "sum");
        kiln.press(Qt::Key_Delete);
        VERIFY_CONTAINS(kiln.labels(), "the argument y of saxpy\n  • a check of sum");
        kiln.leaveDialog(Qt::Key_Return);
        QVERIFY(kiln.shows(R"(There is no buffer "sum")"));
        kiln.press(QKeySequence::Undo);
        kiln.press(QKeySequence::Undo);
        QVERIFY(kiln.workspace() == before);
    }

    void paramsAreAddedRenamedAndRemoved()
    {
        FormBench kiln;
        kiln.openExample("saxpy");
        answerNextDialog("HALF = A / 2");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_M);
        kiln.activate();
        kiln.clickRow("Workspace", "A");
        kiln.press(Qt::Key_F2);
        kiln.type("GAIN\n");
        QVERIFY(kiln.await([&] { return kiln.argument("a") == "GAIN"; }, 5'000));
        COMPARE_TEXT(kiln.workspace().params.back().value, "GAIN / 2");
        kiln.clickRow("Workspace", "GAIN");
        kiln.clickButton("Remove an entry");
        VERIFY_CONTAINS(kiln.labels(), "the param HALF");
        kiln.leaveDialog(Qt::Key_Return);
        QVERIFY(!findNamed(kiln.workspace().params, "GAIN"));
        QCOMPARE(kiln.run(), "ok");
    }

    void dataFilesAreChosenFromTheMenuAndTheDialog()
    {
        FormBench kiln;
        kiln.open(kiln.write("k.cl", "kernel void keep(global float *a) {}"));
        kiln.write("levels.csv", "2\n4\n6\n");
        answerNextDialog("levels.csv");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_A);
        kiln.activate();
        COMPARE_TEXT(kiln.buffer("levels"), "levels.csv");

        kiln.clickButton("Edit the buffer of a");
        kiln.choose("Starts as", "File");
        answerNextDialog("levels.csv", QApplication::activeModalWidget());
        kiln.clickButton("Browse…");
        QVERIFY(kiln.shows("3 elements of 4 bytes"));
        kiln.enter("Scale", "1 / 4");
        kiln.leaveDialog(Qt::Key_Return);
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.floats("a", 3), std::vector<float>({0.5, 1, 1.5}));
    }

    void theDialogValidatesAndCancelChangesNothing()
    {
        FormBench kiln;
        kiln.openExample("saxpy");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_N);
        kiln.enter("Shape", "4, 256");
        QVERIFY(kiln.shows("4 × 256: 1,024 elements of 4 bytes = 4 KiB"));
        kiln.enter("Type", "flaot");
        QVERIFY(kiln.shows(R"(There is no type "flaot")"));
        kiln.enter("Name", "x");
        QVERIFY(kiln.shows("already"));
        kiln.leaveDialog(Qt::Key_Escape);
        QVERIFY(!kiln.window->isWindowModified());

        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_N);
        kiln.enter("Name", "tail");
        kiln.choose("Kind", "Sub-buffer");
        kiln.choose("Parent", "y");
        kiln.enter("Shape", "16");
        kiln.enter("Offset", "1");
        QVERIFY(kiln.shows("needs an alignment of"));
        kiln.enter("Offset", "1024");
        kiln.leaveDialog(Qt::Key_Return);
        COMPARE_TEXT(kiln.buffer("tail"), "float[16], in y from 1024");
        QCOMPARE(kiln.run(), "ok");
    }

    void aNewBufferFitsItsParameterAndIsFilledByFields()
    {
        FormBench kiln;
        kiln.open(kiln.write("k.cl", "typedef struct { uchar id; float mass; } Body;\n"
                                     "kernel void weigh(global const Body *bodies, global float *out)\n"
                                     "{ int i = get_global_id(0); out[i] = bodies[i].id * bodies[i].mass; }\n"));
        kiln.choose("bodies", "New…");
        kiln.enter("Name", "mine");
        kiln.choose("Starts as", "One value");
        kiln.enter("Value.id", "300");
        QVERIFY(kiln.shows("300 does not fit"));
        QCOMPARE(toneOf(kiln.find<QLineEdit>("Value.id")), Tone::Error);
        kiln.enter("Value.id", "3");
        kiln.enter("Value.mass", "1.5");
        kiln.leaveDialog(Qt::Key_Return);
        COMPARE_TEXT(kiln.buffer("mine"), "Body[N], all {id: 3, mass: 1.5}");
        kiln.replaceInEditor("weigh", "weight");
        QCOMPARE(kiln.run(), "ok");
        COMPARE_TEXT(kiln.buffers(), "out, mine");
        QCOMPARE(kiln.floats("out", 1), std::vector{4.5F});

        kiln.clickRow("Workspace", "out");
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
        kiln.enter("Value", "4");
        kiln.leaveDialog(Qt::Key_Return);
        VERIFY_CONTAINS(kiln.run(), "A check failed");
        kiln.clickRow("Workspace", "Checks");
        kiln.press(Qt::Key_Down);
        kiln.clickButton("Edit an entry");
        kiln.enter("Absolute tolerance", "0.5");
        kiln.leaveDialog(Qt::Key_Return);
        QCOMPARE(kiln.run(), "ok");
    }

    void theDialogKeepsWhatItDoesNotShow()
    {
        FormBench kiln;
        kiln.write("k.cl", "kernel void k(global int2 *a) {}");
        const std::string text = R"({"format": 1, "programs": {"main": {"sources": "k.cl"}},
            "buffers": {"a": {"type": "int2", "shape": 2, "note": "mine", "init": {"values": [[1, 2], 3], "note": "too"}}},
            "steps": [{"launch": "k", "global": 1, "args": ["a"]}]})";
        kiln.open(kiln.write("k.kiln", text));
        kiln.clickButton("Edit the buffer of a");
        kiln.enter("Shape", "3");
        QVERIFY(kiln.shows("2 values are given for 3 elements"));
        kiln.leaveDialog(Qt::Key_Return);
        COMPARE_TEXT(printWorkspace(kiln.workspace()),
                     printWorkspace(parseWorkspace(replaced(text, R"("shape": 2)", R"("shape": 3)"))));
    }

    void aPictureDroppedOnAnArgumentIsRunOn()
    {
        FormBench kiln;
        if (!kiln.session->devices.current()->device.dialect.images)
            QSKIP("The device has no images");
        kiln.drop(kiln.write("kernels/k.cl", mirror), kiln.window->centralWidget());
        QVERIFY(kiln.shows("sampler_t"));
        QImage picture(5, 3, QImage::Format_RGB888);
        picture.fill(Qt::red);
        picture.setPixelColor(4, 0, Qt::blue);
        QVERIFY(picture.save(kiln.path("my photo.png").c_str()));
        const Workspace before = kiln.workspace();
        kiln.drop(kiln.path("my photo.png"), kiln.find<QComboBox>("in"));
        COMPARE_TEXT(kiln.buffer("my_photo"), "image RGBA unorm_int8, ../my photo.png");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.floats("out", 2), std::vector<float>({0, 0, 1, 1, 1, 0, 0, 1}));
        VERIFY_CONTAINS(kiln.labels(), "= 5, 3");
        kiln.choose("Kernel", "other");
        COMPARE_TEXT(kiln.argument("in"), "my_photo");
        kiln.press(QKeySequence::Undo);
        kiln.press(QKeySequence::Undo);
        QVERIFY(kiln.workspace() == before);

        kiln.choose("how.address", "repeat");
        QVERIFY(kiln.shows("OpenCL repeats only normalised"));
        kiln.choose("how.normalized", "normalised");
        COMPARE_TEXT(kiln.argument("how"), "{normalized: true, address: repeat, filter: nearest}");
        QCOMPARE(kiln.find<QComboBox>("in")->findText("null"), 2);
        kiln.clickButton("Edit the buffer of out");
        QVERIFY(kiln.await([&] { return kiln.find<QComboBox>("Format")->count() > 0; }));
        kiln.choose("Format", "RGBA unorm_int8");
        kiln.leaveDialog(Qt::Key_Return);
        COMPARE_TEXT(kiln.buffer("out"), "image RGBA unorm_int8[H, W], zeros");
    }

    void dataDroppedOnTheEditorIsNotText()
    {
        FormBench kiln;
        kiln.drop(kiln.write("early.csv", "1\n"), kiln.window->centralWidget());
        QVERIFY(kiln.shows("Open a kernel or a workspace first"));
        const std::string source = "kernel void twice(global float *a) { a[get_global_id(0) % 3] *= 2; }\n";
        kiln.open(kiln.write("k.cl", source));
        kiln.drop(kiln.write("samples.csv", "1.5\n2\n3\n"), kiln.editor());
        COMPARE_TEXT(kiln.editor()->bytes(), source);
        COMPARE_TEXT(kiln.buffer("samples"), "samples.csv");
        kiln.drop(kiln.write("notes.pdf", "%PDF"), kiln.find<QLineEdit>("global"));
        QVERIFY(kiln.shows("notes.pdf is no data file"));
        kiln.drop(kiln.write("broken.png", "no picture"), kiln.editor());
        QVERIFY(kiln.shows("broken.png"));
        COMPARE_TEXT(kiln.buffers(), "a, samples");

        kiln.drop(kiln.path("samples.csv"), kiln.find<QComboBox>("a"));
        kiln.fill("global", "3");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.floats("samples_2", 3), std::vector<float>({3, 4, 6}));
    }
};

QTEST_MAIN(TestWorkspaceEditing)
#include "test_workspace_editing.moc"
