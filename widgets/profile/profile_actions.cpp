#include "widgets/profile/profile_actions.h"

#include "core/session/profile_controller.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/editor_panel.h"
#include "widgets/profile/profile_margin.h"

#include <QMenu>
#include <QToolBar>

namespace kiln {

void addProfileActions(const Controllers<Document, ProfileController>& context, EditorPanel& editors, QMenu& menu,
                       QToolBar& toolBar)
{
    QAction* action = menu.addAction(themedIcon("profile", &Colors::accent), QObject::tr("Pr&ofile"),
                                     Qt::CTRL | Qt::SHIFT | Qt::Key_F5, &context.profiles, &ProfileController::profile);
    action->setStatusTip(QObject::tr("Says why each kernel takes its time, line by line"));
    const auto update = [context, action] { action->setEnabled(context.document.isOpen()); };
    QObject::connect(&context.document, &Document::stateChanged, action, update);
    update();
    toolBar.addAction(action);

    const auto attach = [context](SourceEditor* editor) { new ProfileMargin(context, *editor); };
    QObject::connect(&editors, &EditorPanel::editorAdded, &editors, attach);
    std::ranges::for_each(editors.editors(), attach);
}

} // namespace kiln
