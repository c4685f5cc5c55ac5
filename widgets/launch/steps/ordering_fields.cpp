#include "widgets/launch/steps/ordering_fields.h"

#include "core/edits/queue_edits.h"
#include "core/edits/step_edits.h"
#include "core/edits/step_text.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/document.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/forms/queues_dialog.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace kiln {
namespace {

QToolButton* addWithButton(QWidget* owner, QWidget* field, const QString& icon, const QString& purpose)
{
    auto* button = new QToolButton;
    button->setIcon(themedIcon(icon, &Colors::muted));
    button->setToolTip(purpose);
    button->setAccessibleName(purpose);
    makeRow(owner, {{field, 1}, button}, {}, 2);
    return button;
}

/// That of the nearest loop around the step that names one; else empty.
std::string loopQueue(const Workspace& workspace, StepPath path)
{
    for (path.pop_back(); const Step* loop = findStep(workspace, path); path.pop_back()) {
        if (!loop->queue.empty())
            return loop->queue;
    }
    return {};
}

} // namespace

QueueField::QueueField(Document& document, StepPath path)
    : m_document(document)
    , m_path(std::move(path))
    , m_chooser(makeChooser("queue"))
{
    connect(addWithButton(this, m_chooser, "edit", tr("Edit the queues")), &QToolButton::clicked, this,
            [this] { editQueues(m_document, m_current, window()); });
    connect(m_chooser, &QComboBox::activated, this, &QueueField::choose);
}

std::optional<QueueSpec> QueueField::display(const Step& step)
{
    const std::vector<QueueSpec> queues = queuesOf(m_document.workspace());
    const std::string inherited = loopQueue(m_document.workspace(), m_path);
    m_current = !step.queue.empty() ? step.queue : !inherited.empty() ? inherited : queues.front().name;
    m_names = namesOf(queues);
    QStringList choices;
    for (const std::string& name : m_names)
        choices << qt(name);
    if (!inherited.empty()) {
        m_names.emplace(m_names.begin());
        choices.prepend(tr("%1, as its loop").arg(qt(inherited)));
    } else if (step.queue != defaultQueue) {
        m_names.front().clear();
    }
    setChoices(m_chooser, choices << tr("New Queue"));
    m_chooser->view()->setMinimumWidth(m_chooser->view()->sizeHintForColumn(0) + 24);
    m_chooser->setPlaceholderText(qt(step.queue));
    const auto own = std::ranges::find(m_names, step.queue);
    m_chooser->setCurrentIndex(own == m_names.end() ? -1 : static_cast<int>(own - m_names.begin()));
    const QueueSpec* current = findNamed(queues, m_current);
    return current ? std::optional(*current) : std::nullopt;
}

void QueueField::choose(int index)
{
    m_document.edit(tr("Choose Queue"), [&](Workspace& workspace) {
        stepIn(workspace, m_path).queue = index < std::ssize(m_names) ? m_names.begin()[index] : addQueue(workspace);
    });
}

AfterField::AfterField(Document& document, StepPath path)
    : m_document(document)
    , m_path(std::move(path))
    , m_text(new QLineEdit)
{
    m_text->setAccessibleName("after");
    m_text->setPlaceholderText(tr("nothing"));
    m_text->setToolTip(tr("The ids and user events that it waits for, with commas between them"));
    QToolButton* button = addWithButton(this, m_text, "more", tr("Choose what it waits for"));
    auto* menu = new QMenu(this);
    connect(button, &QToolButton::clicked, this, [=, this] {
        offer(*menu);
        menu->popup(mapToGlobal(rect().bottomLeft()));
    });
    connect(m_text, &QLineEdit::textEdited, this, [this] {
        m_document.edit(
            tr("Edit after"), [this](Workspace& workspace) { stepIn(workspace, m_path).after = typed(); },
            joinPlace(m_path, "after"));
    });
}

std::vector<std::string> AfterField::typed() const
{
    std::vector<std::string> names;
    for (const std::string& part : split(textOf(m_text), ',')) {
        if (const std::string_view name = trimmed(part); !name.empty())
            names.emplace_back(name);
    }
    return names;
}

void AfterField::display(const Step& step)
{
    if (typed() != step.after)
        m_text->setText(qt(joinFormulas(step.after)));
}

void AfterField::offer(QMenu& menu)
{
    const Workspace& workspace = m_document.workspace();
    menu.clear();
    for (const Awaitable& known : awaitablesFor(workspace, m_path)) {
        const bool isAwaited = contains(findStep(workspace, m_path)->after, known.name);
        const QString what = known.isUserEvent ? tr("user event")
                           : known.isInTime    ? qt(titleOf(*findStep(workspace, known.path)))
                                               : tr("not queued before this step");
        QAction* action = menu.addAction(withoutMnemonics(qt(known.name) + "\t" + what));
        action->setCheckable(true);
        action->setChecked(isAwaited);
        action->setEnabled(known.isInTime || isAwaited);
        connect(action, &QAction::triggered, this, [this, name = known.name] {
            m_document.edit(tr("Edit after"), [&](Workspace& edited) {
                if (auto& after = stepIn(edited, m_path).after; std::erase(after, name) == 0)
                    after.push_back(name);
            });
        });
    }
    if (menu.isEmpty())
        menu.addAction(tr("Give another step an id, or add a signal"))->setEnabled(false);
}

} // namespace kiln
