#include "core/session/session.h"
#include "core/sources/shipped.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/settings/preferences.h"
#include "widgets/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QFontDatabase>

#include <fontconfig/fontconfig.h>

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
    const QDir fonts(qt((shippedFolder() / "fonts").string()));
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

    std::jthread fontReader(FcInit); // reads the system's fonts while Qt connects to the display
    const QApplication application(argc, argv);
    QApplication::setWindowIcon(themedIcon("kiln"));
    Session session;
    fontReader.join();
    loadPortableFonts();
    Preferences::load().applyLook();

    MainWindow window(session);
    file.isEmpty() ? window.show() : window.showWith(file);
    return QApplication::exec();
}
