#include "widgets/variants/variant_actions.h"

#include "core/edits/new_steps.h"
#include "core/edits/variant_edits.h"
#include "core/model/text.h"
#include "core/session/variant_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/variants/variant_dialogs.h"

#include <QMenu>

namespace kiln {

VariantActions::VariantActions(const Context& context, QWidget& window, QObject* owner)
    : QObject(owner)
    , m_context(context)
    , m_add(new QMenu(tr("Add as a &Variant"), &window))
{
    m_add->setIcon(themedIcon("add-entry", &Colors::muted));
    m_add->menuAction()->setIconText(tr("Add"));
    m_edit = makeAction(this, tr("Ed&it Variant…"), {}, [this, &window] { editVariant(m_context.document, &window); });
    m_edit->setIcon(themedIcon("edit", &Colors::muted));
    m_edit->setIconText(tr("Edit"));
    m_remove = makeAction(this, tr("Re&move Variant"), {}, [this] { remove(); });
    m_remove->setIcon(themedIcon("trash", &Colors::muted));
    m_remove->setIconText(tr("Remove"));
    m_sizes = makeAction(this, tr("&Sizes to Test…"), Qt::CTRL | Qt::ALT | Qt::Key_Z,
                         [this, &window] { editSizes(m_context, &window); });
    m_sizes->setIconText(tr("Sizes…"));
    m_test = makeAction(this, tr("T&est"), Qt::CTRL | Qt::Key_F7, [this] { m_context.variants.test(); });
    m_test->setIcon(themedIcon("run", &Colors::good));
    m_test->setStatusTip(tr("Runs every variant at every size, and makes the checks"));
    showKeysInToolTip(m_test);
    connect(m_add, &QMenu::aboutToShow, this, &VariantActions::fillAddMenu);
    const auto enable = [this] {
        for (QAction* action : {adding(), m_sizes, m_test})
            action->setEnabled(m_context.document.isOpen());
        for (QAction* action : {m_edit, m_remove})
            action->setEnabled(!m_context.document.workspace().variants.empty());
    };
    connect(&context.document, &Document::workspaceChanged, this, enable);
    enable();
}

QAction* VariantActions::adding() const
{
    return m_add->menuAction();
}

void VariantActions::fillMenu(QMenu& menu) const
{
    menu.addSeparator();
    menu.addActions({adding(), m_edit, m_remove, m_sizes});
}

void VariantActions::fillAddMenu()
{
    m_add->clear();
    for (const LaunchSpec& kernel : kernelChoices(m_context.inspection.programs())) {
        const std::string title = kernel.program.empty() ? kernel.kernel : kernel.kernel + " (" + kernel.program + ")";
        m_add->addAction(withoutMnemonics(qt(title)), this, [this, kernel] {
            edit(tr("Add Variant"),
                 [&](Workspace& workspace) { addKernelAsVariant(workspace, m_context.inspection.programs(), kernel); });
        });
    }
    m_add->addSeparator();
    m_add->addAction(tr("A &Copy of the Present Steps"), this, [this] { edit(tr("Add Variant"), duplicateVariant); });
}

void VariantActions::edit(const QString& title, const std::function<void(Workspace&)>& change)
{
    if (const Outcome outcome = attempt([&] { m_context.document.edit(title, change); }); !outcome.ok())
        emit failed(qt(outcome.text()));
}

void VariantActions::remove()
{
    const Workspace before = m_context.document.workspace();
    edit(tr("Remove Variant"), [&](Workspace& workspace) { removeVariant(workspace, before.chosen); });
    const bool tookChecks = m_context.document.workspace().checks != before.checks;
    emit m_context.navigation.statusRequested(
        (tookChecks ? tr("Removed %1, and the checks that expect it. Undo brings them back.")
                    : tr("Removed %1. Undo brings it back."))
            .arg(qt(before.chosen)));
}

} // namespace kiln
