#include "core/devices/ceilings.h"
#include "tests/support/simulator.h"
#include "tests/support/ssh_server.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/roofline_view.h"
#include "widgets/devices/device_browser.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTabBar>
#include <QTableWidget>
#include <QTreeWidget>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* counting = "kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }\n";

class Browsing : public Workbench
{
public:
    using Workbench::Workbench;

    void browse(DeviceBrowser::Page page)
    {
        activate();
        press(Qt::Key_F4);
        QVERIFY(await([this] { return QApplication::activeWindow() == window->findChild<DeviceBrowser*>(); }));
        clickTab("Pages", page);
    }
    void clickTab(const QString& tabs, int tab) const
    {
        QTabBar* bar = find<QTabWidget>(tabs)->tabBar();
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
    }
    void enter(const QString& name, const QString& text) const
    {
        auto* field = find<QLineEdit>(name);
        QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, text);
    }
    void answerFileDialog(const QString& name) const
    {
        auto* field = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
        field->setText(path(name.toStdString()).c_str()); // typing would open its completer, which takes the Return
        QTest::keyClick(field, Qt::Key_Return);
    }
    /// A tree's rows, a line each.
    QString rows(const QString& tree) const
    {
        QString text;
        for (QTreeWidgetItemIterator row(find<QTreeWidget>(tree)); *row; ++row)
            text += (*row)->text(0) + "|" + (*row)->text(1) + "\n";
        return text;
    }
    bool lists(const QString& tree, const QString& part)
    {
        return await([&] { return rows(tree).contains(part); });
    }
    bool says(const QString& part)
    {
        return await([&] { return labels().contains(part); });
    }
    bool scanned()
    {
        return await([this] { return !session->devices.isScanning(); });
    }
    QString localName() const
    {
        return QString::fromStdString(chooseTarget(session->devices.drivers(), "").device.name);
    }
};

} // namespace

class TestDeviceBrowser : public QObject
{
    Q_OBJECT

private slots:
    void propertiesAreSearchedAndDevicesFiltered()
    {
        Browsing kiln;
        kiln.browse(DeviceBrowser::Properties);
        for (const char* fact : {"Compute units", "Local memory", "SPIR-V"})
            VERIFY_CONTAINS(kiln.labels(), fact);
        QVERIFY(kiln.lists("Properties", "image2d_t, to read"));
        kiln.enter("Search Properties", "device_address_bits");
        QCOMPARE(kiln.rows("Properties").count('\n'), 2);
        VERIFY_CONTAINS(kiln.rows("Properties"), "|64 bits");

        SKIP_WITHOUT_SIMULATOR();
        kiln.enter("Keywords", "oclgrind");
        QVERIFY(!kiln.rows("All devices").contains(kiln.localName()));
        VERIFY_CONTAINS(kiln.rows("All devices"), "Oclgrind Simulator");
        kiln.enter("Extensions", "cl_no_such");
        VERIFY_CONTAINS(kiln.labels(), "No device is listed");
    }

    void anExportOpensBesideTheDevices()
    {
        SKIP_WITHOUT_SIMULATOR();
        Browsing kiln;
        kiln.browse(DeviceBrowser::Comparison);
        const auto* table = kiln.find<QTableWidget>("Comparison");
        QCOMPARE(table->columnCount(), 2);
        const int differing = table->rowCount();
        kiln.clickButton("Differences only");
        QVERIFY(differing > 20 && table->rowCount() > differing);

        kiln.clickButton("Export…");
        kiln.answerFileDialog("theirs.json");
        QVERIFY(kiln.await([&] { return fs::exists(kiln.path("theirs.json")); }));
        kiln.clickButton("Open an Export…");
        kiln.answerFileDialog("theirs.json");
        QTRY_COMPARE(table->columnCount(), 4);
        kiln.write("broken.json", "{");
        kiln.clickButton("Open an Export…");
        kiln.answerFileDialog("broken.json");
        QVERIFY(kiln.says("broken.json: "));
    }

    void aPartRunsAndItsObjectsAreListed()
    {
        qputenv("POCL_MAX_PTHREAD_COUNT", "4");
        const auto restore = qScopeGuard([] { qunsetenv("POCL_MAX_PTHREAD_COUNT"); });
        Browsing kiln;
        kiln.open(kiln.write("k.cl", counting));
        kiln.browse(DeviceBrowser::Objects);
        QVERIFY(kiln.says("Kiln holds nothing"));
        kiln.clickButton("Partition…");
        kiln.enter("Compute units", "9");
        kiln.clickButton("OK");
        VERIFY_CONTAINS(kiln.labels(), "That takes 9 compute units");
        kiln.enter("Compute units", "2");
        kiln.clickButton("OK");
        QVERIFY(kiln.scanned());
        kiln.clickRow("All devices", "part 1", true);
        kiln.activate();
        QCOMPARE(kiln.run(), "ok");
        COMPARE_TEXT(kiln.session->runs.lastRun()->target.device.id, "pocl:0.1");
        QCOMPARE(kiln.cell(1, 1), "9");
        QVERIFY(kiln.lists("Live objects", "k (main)"));
        kiln.clickRow("Live objects", "k (main)");
        VERIFY_CONTAINS(kiln.rows("Object's properties"), "Arguments|1");
    }

    void badDriversAreExplainedAndHoldUpNoOther()
    {
        const Scratch home;
        home.write("config/kiln/devices.json",
                   R"({"drivers": [{"library": ")" CRASHING_DRIVER R"("}, {"library": ")" HANGING_DRIVER R"("}]})");
        Browsing kiln(home.path(), Workbench::Start::AtOnce);
        kiln.open(kiln.write("k.cl", counting));
        QCOMPARE(kiln.run(), "ok");
        QVERIFY(kiln.session->devices.isScanning());
        kiln.browse(DeviceBrowser::Drivers);
        QVERIFY(kiln.scanned());
        QVERIFY(kiln.says("hung while loading"));
        for (const char* part : {"crashed while loading", "Update or reinstall it", "see dmesg"})
            VERIFY_CONTAINS(kiln.labels(), part);
    }

    void aDriverIsAddedWithoutARestart()
    {
        Browsing kiln;
        kiln.browse(DeviceBrowser::Drivers);
        kiln.clickButton("Add Driver…");
        kiln.enter("Library", "libpocl.so.2");
        QTest::keyClicks(kiln.find<QPlainTextEdit>("Environment"), "POCL_DEVICES=basic");
        kiln.clickButton("OK");
        // Newer versions of PoCL have renamed this device.
        QVERIFY(kiln.await([&] { return kiln.rows("Devices").contains(QRegularExpression("basic-|cpu-minimal-")); }));
        QCOMPARE(loadSetup().drivers.size(), 1U);
    }

    void ceilingsGiveABenchmarkItsShareAndARoofline()
    {
        Browsing kiln;
        kiln.write("k.cl", counting);
        kiln.open(kiln.write("w.kiln", R"({"format": 1, "programs": {"main": {"sources": ["k.cl"]}},
            "buffers": {"out": {"type": "int", "shape": [65536]}},
            "steps": [{"launch": "k", "global": [65536], "args": ["out"], "bytes": 262144, "flops": 65536}]})"));
        kiln.press(Qt::Key_F6);
        QCOMPARE(kiln.awaitOutcome(), "ok");
        QVERIFY(kiln.lists("Runs", "1"));
        kiln.clickTab("Views of the run", 3);
        QVERIFY(kiln.says("Choose Devices > Measure Ceilings"));

        kiln.browse(DeviceBrowser::Ceilings);
        kiln.clickButton("Measure");
        kiln.clickButton("Stop");
        QVERIFY(kiln.await([&] { return !kiln.session->runs.isBusy(); }));
        const DeviceInfo device = kiln.session->devices.current()->device;
        QVERIFY(!recallPeaks(device.fullName(), device.driverVersion));
        kiln.clickButton("Measure");
        QVERIFY(kiln.await([&] { return !kiln.session->runs.isBusy(); }));
        QVERIFY(recallPeaks(device.fullName(), device.driverVersion));
        QVERIFY(kiln.window->findChild<RooflineView*>()->isVisible());
        VERIFY_CONTAINS(kiln.labels(), "% of peak");
    }

    void aRemoteRunSurvivesStopAndACutLink()
    {
        const SshServer server;
        const QByteArray usual = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", usual); });
        qputenv("PATH", server.searchPath());
        Browsing kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(volatile global int *out) {\nwhile (0) {} *out = 7; }\n"));
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_H);
        kiln.enter("Host", "-server");
        kiln.clickButton("OK");
        VERIFY_CONTAINS(kiln.labels(), "is no host");
        kiln.enter("Host", "stranger");
        kiln.clickButton("OK");
        QVERIFY(kiln.says("stranger refused the login"));
        kiln.enter("Host", "server");
        kiln.clickButton("OK");
        QVERIFY(kiln.scanned());
        kiln.activate();
        auto* chooser = kiln.find<QComboBox>("Device");
        while (kiln.session->devices.current()->device.id != "server/pocl:0"
               && chooser->currentIndex() < chooser->count() - 1)
            QTest::keyClick(chooser, Qt::Key_Down);
        QCOMPARE(kiln.run(), "ok");
        COMPARE_TEXT(kiln.session->runs.lastRun()->target.device.host, "server");
        QCOMPARE(kiln.cell(0, 0), "7");

        const int workers = server.workerCount();
        const auto spin = [&] {
            QString activity;
            const QObject listener;
            connect(&kiln.session->runs, &RunController::activityChanged, &listener,
                    [&](const QString& now) { activity = now; });
            kiln.press(Qt::Key_F5);
            return kiln.await([&] { return activity.startsWith("Running"); });
        };
        kiln.replaceInEditor("0) {}", "*out != 5) {}");
        const std::string edited = kiln.editor()->bytes();
        QVERIFY(spin());
        kiln.press(Qt::SHIFT | Qt::Key_F5);
        QTRY_COMPARE_WITH_TIMEOUT(server.workerCount(), workers - 1, 20'000);

        QVERIFY(spin());
        server.cutLinks();
        VERIFY_CONTAINS(kiln.awaitOutcome(), "The connection to server was lost");
        QTRY_COMPARE_WITH_TIMEOUT(server.workerCount(), 0, 20'000);
        COMPARE_TEXT(kiln.editor()->bytes(), edited);
        kiln.replaceInEditor("*out != 5", "0");
        QCOMPARE(kiln.run(), "ok");

        // While the host is out of reach, no local device stands in for it.
        fs::rename(server.path("user.pub"), server.path("away"));
        kiln.press(Qt::CTRL | Qt::Key_R);
        QVERIFY(kiln.scanned());
        VERIFY_CONTAINS(kiln.run(), "server/pocl:0, is not available. server refused the login");
        fs::rename(server.path("away"), server.path("user.pub"));
        QCOMPARE(kiln.run(), "ok");
        COMPARE_TEXT(kiln.session->runs.lastRun()->target.device.host, "server");
        QCOMPARE(loadSetup().hosts.size(), 1U);
    }
};

QTEST_MAIN(TestDeviceBrowser)
#include "test_device_browser.moc"
