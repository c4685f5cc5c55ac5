#include "widgets/help/help_actions.h"

#include "widgets/help/manual.h"
#include "widgets/help/shortcut_list.h"

#include <QApplication>
#include <QMainWindow>
#include <QMenu>
#include <QMessageBox>

namespace kiln {

void addHelpActions(QMainWindow& window, QMenu& menu)
{
    menu.addAction(QObject::tr("&Manual"), Qt::Key_F1, &window, [&window] { showManual(window); });
    menu.addAction(QObject::tr("&Commands and Shortcuts…"), Qt::CTRL | Qt::Key_F1, &window,
                   [&window] { showShortcuts(window); });
    menu.addSeparator();
    menu.addAction(QObject::tr("&About Kiln"), &window, [&window] {
        QMessageBox::about(
            &window, QObject::tr("About Kiln"),
            QObject::tr("Kiln %1, a workbench for OpenCL kernels.\n\nFree software under the GNU General "
                        "Public License, version 3 or later.")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace kiln
