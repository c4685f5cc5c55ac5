#include "core/session/live/session.h"
#include "widgets/common/theme.h"
#include "widgets/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QFontDatabase>
#include <QSettings>

using namespace kiln;

namespace {

/// Before the QApplication exists, so that --help and --version need no display.
QString fileToOpen(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.setApplicationDescription("A workbench for OpenCL kernels.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "A source file (.cl, .cu, .ll) or a workspace (.kiln) to open.", "[FILE]");
    parser.process(application);
    return parser.positionalArguments().value(0);
}

void loadPortableFonts()
{
    const QDir fonts(QApplication::applicationDirPath() + "/../share/kiln/fonts");
    for (const QFileInfo& font : fonts.entryInfoList({"*.ttf"}))
        QFontDatabase::addApplicationFont(font.filePath());
}

} // namespace

int main(int argc, char** argv)
{
    QApplication::setApplicationName("kiln");
    QApplication::setOrganizationName("kiln");
    QApplication::setApplicationVersion(KILN_VERSION);
    const QString file = fileToOpen(argc, argv);

    const QApplication application(argc, argv);
    loadPortableFonts();
    QApplication::setWindowIcon(themedIcon("kiln"));
    const bool desktopIsDark = QApplication::palette().window().color().lightness() < 128;
    applyTheme(QSettings().value("darkTheme", desktopIsDark).toBool());

    Session session;
    MainWindow window(session);
    window.show();
    if (!file.isEmpty())
        window.open(file);
    return QApplication::exec();
}
