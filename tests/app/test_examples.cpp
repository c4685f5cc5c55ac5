#include "core/formats/workspace_file.h"
#include "tests/support/cli.h"
#include "tests/support/verify.h"

#include <QJsonDocument>

using namespace kiln;
using namespace kiln::test;
namespace fs = std::filesystem;

namespace {

/// A copy of the examples, to run and to edit. None but the bugs makes a kernel fault, so any device will do.
class Examples : public Cli
{
public:
    Examples()
    {
        environment.remove("OCL_ICD_VENDORS");
        if (qEnvironmentVariableIsSet("OCL_ICD_VENDORS"))
            environment.insert("OCL_ICD_VENDORS", qEnvironmentVariable("OCL_ICD_VENDORS"));
        fs::copy(EXAMPLES, path(), fs::copy_options::recursive);
    }

    QJsonArray gallery() const { return QJsonDocument::fromJson(read("gallery.json").c_str()).array(); }

    CliResult run(const QString& name) const
    {
        return json(QString("run %1/%1.kiln --device %2").arg(name, qEnvironmentVariable("KILN_TEST_DEVICE", "pocl")));
    }
};

/// What an example needs that a device may lack, in the words of the refusal.
const QMap<QString, QString> optionalFeatures{{"image_blur", "has no images"}, {"svm", "has no shared virtual memory"}};

} // namespace

class TestExamples : public QObject
{
    Q_OBJECT

private slots:
    void theGalleryListsEveryWorkspaceOnce()
    {
        QStringList listed, present;
        for (const auto& item : Examples().gallery()) {
            const QJsonObject entry = item.toObject();
            listed << entry["workspace"].toString();
            QVERIFY2(!entry["title"].toString().isEmpty(), qPrintable(listed.last()));
            const qsizetype length = entry["summary"].toString().size();
            QVERIFY2(length > 0 && length <= 34, qPrintable(listed.last())); // more would not fit on its card
        }
        for (const auto& entry : fs::recursive_directory_iterator(EXAMPLES)) {
            if (entry.path().extension() == ".kiln")
                present << entry.path().lexically_relative(EXAMPLES).c_str();
        }
        listed.sort();
        present.sort();
        QVERIFY(listed.size() >= 12);
        QCOMPARE(listed, present);
    }

    void eachHasANoteAndSavesUnchanged()
    {
        const Examples examples;
        for (const auto& item : examples.gallery()) {
            const QJsonObject entry = item.toObject();
            const std::string file = entry["workspace"].toString().toStdString();
            const Workspace workspace = loadWorkspace(examples.path(file));
            QVERIFY2(!workspace.note.empty() && workspace.note.size() <= 220, file.c_str());
            QVERIFY2(file.starts_with("bugs/") || !workspace.checks.empty(), file.c_str());
            QVERIFY2(printWorkspace(workspace) == examples.read(file), file.c_str());
        }
    }

    void passesItsChecks_data()
    {
        columns({"name"});
        for (const auto& item : Examples().gallery()) {
            const QJsonObject entry = item.toObject();
            const QString name = entry["workspace"].toString().section('/', 0, 0);
            if (name != "bugs" && name != "slow") // the tests of Check and Profile run those
                row(qPrintable(name), {name});
        }
    }

    void passesItsChecks()
    {
        const QString name = cell("name").c_str();
        const CliResult result = Examples().run(name);
        // PoCL has every feature, so a refusal there is a fault.
        if (result.exit == 2 && optionalFeatures.contains(name) && qEnvironmentVariableIsSet("KILN_TEST_DEVICE")) {
            VERIFY_CONTAINS(result.message(), optionalFeatures[name]);
            return;
        }
        QCOMPARE(result.summary(), "ok");
        const QJsonArray checks = result["checks"].toArray();
        QVERIFY(!checks.isEmpty());
        for (const auto& check : checks)
            QVERIFY(check.toObject()["passed"].toBool());
        QVERIFY2(result["diagnostics"].toArray().isEmpty(), qPrintable(result.out.left(2000)));
    }

    /// Where a check has a tolerance, it must be too tight to hide a small slip.
    void aSlipFailsItsCheck_data()
    {
        columns({"right", "wrong"});
        row("fft", {"-(float)k / span", "-(float)k / span * 1.0001f"});
        row("heat", {"x == n - 1", "x >= n - 2"});
        row("image_blur", {"+ 0.5f", "+ 0.25f"});
        row("link", {"x[i]", "x[i] * 0.9999f"});
        row("mandelbrot", {"x + 0.5f", "x + 0.4f"});
        row("nbody", {"j < n", "j < n - 1"});
        row("network", {"fmax(sum, 0.0f)", "fmax(sum, 0.01f)"});
    }

    void aSlipFailsItsCheck()
    {
        const Examples examples;
        const QString name = QTest::currentDataTag();
        const std::string file = QString("%1/%1.cl").arg(name).toStdString();
        std::string source = examples.read(file);
        VERIFY_CONTAINS(source, cell("right").c_str());
        examples.write(file, source.replace(source.find(cell("right")), cell("right").size(), cell("wrong")));
        const CliResult result = examples.run(name);
        if (result.exit == 2 && optionalFeatures.contains(name))
            QSKIP(qPrintable(result.message()));
        QVERIFY2(result.exit == 1, qPrintable(result.summary()));
        QVERIFY(result["checks"][0]["mismatches"].toInt() > 0);
    }
};

QTEST_GUILESS_MAIN(TestExamples)
#include "test_examples.moc"
