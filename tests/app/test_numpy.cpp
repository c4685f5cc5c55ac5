#include "tests/support/cli.h"
#include "tests/support/verify.h"

using namespace kiln::test;

/// Kiln reads what NumPy saves, and NumPy reads what Kiln saves. numpy_exchange.py has the arrays.
class TestNumPy : public QObject
{
    Q_OBJECT

private slots:
    void everyTypeGoesThereAndBack()
    {
        const Cli cli;
        Cli python;
        python.program = "/usr/bin/python3"; // the one that sees the system's NumPy
        const auto numpy = [&](const char* command) {
            return python.text(QString("\"%1\" %2 \"%3\"").arg(NUMPY_EXCHANGE, command, cli.path().c_str()));
        };
        const CliResult written = numpy("write");
        QVERIFY2(written.exit == 0, qPrintable(written.errors));
        QCOMPARE(cli.json("run w.kiln " + written.out.trimmed()).summary(), "ok");
        const CliResult checked = numpy("check");
        QVERIFY2(checked.exit == 0, qPrintable(checked.errors));
        QCOMPARE(checked.out, "84 arrays agree\n");
    }
};

QTEST_GUILESS_MAIN(TestNumPy)
#include "test_numpy.moc"
