#include "core/session/live/session.h"
#include "core/session/shipped.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/settings/preferences.h"
#include "widgets/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QFontDatabase>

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

    const QApplication application(argc, argv);
    loadPortableFonts();
    QApplication::setWindowIcon(themedIcon("kiln"));
    Preferences::load().applyLook();

    Session session;
    std::optional<StylingPause> pause(std::in_place);
    MainWindow window(session);
    if (!file.isEmpty())
        window.open(file);
    pause.reset();
    window.show();
    return QApplication::exec();
}
