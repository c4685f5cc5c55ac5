#include "tests/support/verify.h"

#include <QProcess>

/// Which program loads which library. A driver or libclang inside the window could take it down.
class TestLinkage : public QObject
{
    Q_OBJECT

private slots:
    void libraries_data()
    {
        kiln::test::columns({"linked"});
        kiln::test::row("kiln", {"libQt6Core libQt6Widgets libfmt"});
        kiln::test::row("kiln-cli", {"libQt6Core libfmt"});
        kiln::test::row("kiln-worker", {"libOpenCL"});
        kiln::test::row("kiln-instrumenter", {"libclang libLLVM libfmt"});
        kiln::test::row("kiln-lang", {"libclang libLLVM libfmt"});
    }

    void libraries()
    {
        QFETCH(QString, linked);
        QProcess ldd;
        ldd.start("ldd", {QCoreApplication::applicationDirPath() + "/" + QTest::currentDataTag()});
        QVERIFY(ldd.waitForFinished() && ldd.exitCode() == 0);
        const QString listing = ldd.readAllStandardOutput();
        QStringList found{"libOpenCL", "libclang", "libLLVM", "libQt6Core", "libQt6Widgets", "libfmt"};
        found.removeIf([&](const QString& library) { return !listing.contains(library); });
        QCOMPARE(found.join(' '), linked);
    }
};

QTEST_GUILESS_MAIN(TestLinkage)
#include "test_linkage.moc"
