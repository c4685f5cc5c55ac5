#include "core/tools/history/capture.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QListView>
#include <QPushButton>
#include <QScreen>
#include <QTimer>

using namespace kiln;
using namespace kiln::test;

namespace {

/// Answers the next modal dialogs as they open: a path for each file dialog, and "yes" for a question.
class Answers
{
public:
    explicit Answers(QStringList texts)
        : m_left(std::move(texts))
    {
        // A timer waits for its own handler, and an answer may open another dialog before it returns.
        QObject::connect(&m_timer, &QTimer::timeout, [this] {
            QTimer::singleShot(0, &m_timer, [this] { answer(QApplication::activeModalWidget()); });
        });
        m_timer.start(30);
    }

    bool areGiven() const { return m_left.empty(); }

private:
    void answer(QWidget* dialog)
    {
        if (!dialog || m_left.empty())
            return;
        const QString text = m_left.takeFirst();
        if (!qobject_cast<QFileDialog*>(dialog)) {
            QVERIFY(dialog->height() < dialog->screen()->size().height());
            const auto button = text == "yes" ? QDialogButtonBox::Yes : QDialogButtonBox::Cancel;
            return QTest::mouseClick(dialog->findChild<QDialogButtonBox*>()->button(button), Qt::LeftButton);
        }
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        name->setText(text);
        QTest::keyClick(name, Qt::Key_Return);
    }

    QStringList m_left;
    QTimer m_timer;
};

bool useDialogs(Workbench& kiln, Qt::Key key, const QStringList& texts)
{
    const Answers answers(texts);
    kiln.activate();
    kiln.press(Qt::ALT | Qt::SHIFT | key);
    const bool isDone = kiln.await([&] { return answers.areGiven() && !kiln.session->runs.isBusy(); });
    kiln.activate();
    return isDone;
}

} // namespace

class TestExchange : public QObject
{
    Q_OBJECT

private slots:
    void aCudaSourceShowsItsTranslationAndRuns()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cu", "__global__ void k(float *out) { out[threadIdx.x] = sqrtf(16); }\n"));
        auto* view = kiln.find<TextView>("OpenCL translation");
        QVERIFY(view->isVisible());
        VERIFY_CONTAINS(view->bytes(), "kernel void k(global float *out)");
        kiln.replaceInEditor("sqrtf", "__shfl");
        QVERIFY(kiln.await([&] { return kiln.labels().contains("from before the source had an error"); }));
        VERIFY_CONTAINS(kiln.run(), "k.cu:1: __shfl is not translated");
        kiln.replaceInEditor("__shfl", "log2f");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 0), "4");
        QVERIFY(useDialogs(kiln, Qt::Key_T, {kiln.path("k.cl").c_str()}));
        VERIFY_CONTAINS(kiln.read("k.cl"), "log2((float)16)");
    }

    void whatIsTypedInAFileDialogReplacesItsSelection()
    {
        Workbench kiln;
        kiln.write("passed/k.cl", "");
        QFileDialog dialog(nullptr, {}, kiln.path("passed").c_str());
        dialog.show();
        auto* files = dialog.findChild<QListView*>("listView");
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        QVERIFY(kiln.await([&] { return files->model()->rowCount(files->rootIndex()) == 1; }));
        // Without the focus, Qt keeps an earlier selection as it does while its completer is open.
        name->clearFocus();
        files->setCurrentIndex(files->model()->index(0, 0, files->rootIndex()));
        name->selectAll();
        QTest::keyClick(name, 'x');
        QCOMPARE(dialog.selectedFiles(), QStringList{kiln.path("passed/x").c_str()});
    }

    void importsAndExportsFromTheFileMenu()
    {
        Workbench kiln;
        kiln.write("twice.cl", "kernel void twice(global int *data) { data[get_global_id(0)] *= 2; }\n");
        const auto sim = kiln.write("twice.sim", "twice.cl\ntwice\n4 1 1\n1 1 1\n<size=16 range=5:1:8 dump>\n");
        QVERIFY(useDialogs(kiln, Qt::Key_O, {sim.c_str(), kiln.path("w.kiln").c_str()}));
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.cell(0, 1), "12");

        kiln.write("out/w-files/twice.cl", "in the way");
        QVERIFY(useDialogs(kiln, Qt::Key_B, {kiln.path("out").c_str(), "no"}));
        COMPARE_TEXT(kiln.read("out/w-files/twice.cl"), "in the way");
        QVERIFY(useDialogs(kiln, Qt::Key_B, {kiln.path("out").c_str(), "yes"}));
        COMPARE_TEXT(kiln.read("out/w-files/twice.cl"), kiln.read("twice.cl"));
        std::filesystem::create_directory(kiln.path("host"));
        QVERIFY(useDialogs(kiln, Qt::Key_C, {kiln.path("host").c_str()}));
        VERIFY_CONTAINS(kiln.read("host/CMakeLists.txt"), "OpenCL");
    }

    void anExportAsksBeforeItTakesAFileFromOutside()
    {
        Workbench kiln;
        kiln.write("private/value.h", "#define VALUE 1\n");
        kiln.open(
            kiln.write("work/k.cl", "#include \"../private/value.h\"\nkernel void k(global int *a) { *a = VALUE; }"));
        std::filesystem::create_directory(kiln.path("out"));
        QVERIFY(useDialogs(kiln, Qt::Key_B, {kiln.path("out").c_str(), "no"}));
        QVERIFY(std::filesystem::is_empty(kiln.path("out")));
        QVERIFY(useDialogs(kiln, Qt::Key_B, {kiln.path("out").c_str(), "yes"}));
        COMPARE_TEXT(kiln.read("out/sources/private/value.h"), "#define VALUE 1\n");
    }

    void anImportAsksAboutManyFilesWithinTheScreen()
    {
        Workbench kiln;
        std::string source;
        for (int i = 0; i < 200; ++i)
            source += fmt::format("#include \"{}\"\n", kiln.write(fmt::format("private/{}.h", i), "").string());
        kiln.write("work/k.cl", source + "kernel void k(global int *a) {}");
        const QString sim = kiln.write("work/k.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=4 fill=0>\n").c_str();
        for (const QString answer : {"no", "yes"}) {
            QVERIFY(useDialogs(kiln, Qt::Key_O, {sim, kiln.path("w.kiln").c_str(), answer}));
            QCOMPARE(std::filesystem::exists(kiln.path("w.kiln")), answer == "yes");
        }
    }

    void aResultReplacesAnInputOnlyAfterASecondQuestion()
    {
        Workbench kiln;
        const QString header = kiln.write("value.cl", "#define VALUE 1\n").c_str();
        kiln.open(kiln.write("k.cu", "#include \"value.cl\"\n__global__ void k(int *out) { *out = VALUE; }\n"));
        QVERIFY(kiln.find<TextView>("OpenCL translation")->isVisible());
        QVERIFY(useDialogs(kiln, Qt::Key_T, {header, "yes", "no"}));
        COMPARE_TEXT(kiln.read("value.cl"), "#define VALUE 1\n");
        QVERIFY(useDialogs(kiln, Qt::Key_T, {header, "yes", "yes"}));
        VERIFY_CONTAINS(kiln.read("value.cl"), "Translated from CUDA");
    }

    void theHistoryKeepsOnlyWhatARunUsed()
    {
        Workbench kiln;
        kiln.write("secret.h", "");
        kiln.write("unused.cl", "kernel void other() {}");
        const auto source = kiln.write("k.cl", "#if 0\n#include \"secret.h\"\n#endif\nkernel void k() {}");
        kiln.open(kiln.write("w.kiln", R"({"format": 1, "steps": [{"launch": "k", "global": [1], "args": []}],
            "programs": {"main": {"sources": "k.cl"}, "spare": {"sources": "unused.cl"}}})"));
        QCOMPARE(kiln.run(), "ok");
        const Texts kept =
            captureRun(*kiln.session->runs.lastRun(), kiln.session->document.snapshot().files).sources.files;
        QVERIFY(kept.size() == 1 && kept.contains(source));
    }
};

QTEST_MAIN(TestExchange)
#include "test_exchange.moc"
