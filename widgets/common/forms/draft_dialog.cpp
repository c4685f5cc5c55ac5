#include "widgets/common/forms/draft_dialog.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/planning/planner.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QApplication>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QPushButton>

namespace kiln {

/// The state that trials share with the dialog. A trial that reads a large file may outlast the dialog.
struct DraftDialog::Shared
{
    std::vector<ProgramInfo> programs;
    FileContext files;

    Verdict judge(Workspace trial, const DeviceInfo* device) const
    {
        Verdict verdict;
        FileContext known = files;
        for (const std::string& path : pythonFilesOf(trial)) // OK makes a file that is missing.
            known.edited.try_emplace(known.resolve(path), std::make_shared<std::string>());
        const auto plan = [&] {
            const Scope scope = resolveParams(trial.params);
            const PreparedRun run = prepareRun({trial, scope, programs, known, device});
            if (!run.plan.buffers.empty())
                verdict.layout = run.plan.buffers.front().layout;
        };
        verdict.problem = attempt(plan);
        if (!verdict.problem.ok() && !trial.buffers.empty()) { // the size may be known all the same
            device = nullptr;
            trial.checks.clear();
            if (!trial.buffers.front().shape.empty())
                trial.buffers.front().init = {};
            attempt(plan);
        }
        return verdict;
    }
};

DraftDialog::DraftDialog(const Context& context, const QString& title, QWidget* parent)
    : QDialog(parent)
    , m_context(context)
    , m_form(new QGridLayout)
    , m_problem(new Message)
    , m_buttons(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel))
    , m_shared(std::make_shared<Shared>())
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(520);
    m_shared->programs = context.inspection.programs();
    m_shared->files = context.document.snapshot().files;
    attempt([&] { m_scope = resolveParams(context.document.workspace().params); });
    m_form->setColumnStretch(1, 1);
    makeColumn(this, {m_form, m_problem, {}, m_buttons}, styleMargins, styleSpacing);
    connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QLabel* DraftDialog::addField(const QString& label, QWidget* field, const std::string& key)
{
    const Row& row = m_rows.emplace_back(Row{key, new QLabel(label), field, new Message});
    const int line = m_form->rowCount();
    m_form->addWidget(row.label, line, 0);
    m_form->addWidget(field, line, 1);
    m_form->addWidget(row.problem, line + 1, 1);
    row.label->setBuddy(field);
    if (field->accessibleName().isEmpty() && field->focusPolicy() != Qt::NoFocus)
        field->setAccessibleName(QString(label).remove('&'));
    return row.label;
}

void DraftDialog::setShown(QWidget* field, bool isShown)
{
    std::ranges::find(m_rows, field, &Row::field)->label->setVisible(isShown);
    field->setVisible(isShown);
}

Workspace DraftDialog::trialOf(std::vector<BufferSpec> buffers) const
{
    const Workspace& workspace = m_context.document.workspace();
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        if (const BufferSpec* parent = findNamed(workspace.buffers, buffers[i].parent);
            parent && !findNamed(buffers, parent->name))
            buffers.push_back(*parent);
    }
    return {.params = workspace.params, .buffers = std::move(buffers), .variants = workspace.variants};
}

void DraftDialog::attemptTrial(Workspace trial, std::string place)
{
    m_buttons->button(QDialogButtonBox::Ok)->setEnabled(true);
    const Target* target = m_context.devices.current();
    const auto work = [shared = m_shared, trial = std::move(trial), place = std::move(place),
                       device = target ? std::optional(target->device) : std::nullopt](const TaskContext&) {
        Verdict verdict = shared->judge(trial, device ? &*device : nullptr);
        verdict.problem.place = placeWithin(verdict.problem.place, place).value_or(verdict.problem.place);
        return verdict;
    };
    static auto* const runner = new TaskRunner(qApp); // Closing a dialog must not wait for its trial.
    m_trial = runner->run(work, [this](const Verdict& verdict) { judge(verdict); });
}

void DraftDialog::refuseDraft(const Outcome& problem)
{
    m_trial.cancel();
    m_buttons->button(QDialogButtonBox::Ok)->setEnabled(false);
    judge({problem});
}

void DraftDialog::showProblem(const Outcome& problem)
{
    bool isShown = problem.ok();
    for (const Row& row : m_rows) {
        if (row.key.empty())
            continue;
        const auto inner = isShown ? std::nullopt : placeWithin(problem.place, row.key);
        row.problem->display(inner ? qt(Outcome{{}, problem.message, *inner}.text()) : QString(), Tone::Error);
        setTone(row.field, inner ? Tone::Error : Tone::Plain);
        isShown = isShown || inner;
    }
    m_problem->display(isShown ? QString() : qt(problem.text()), Tone::Error);
    // A window's least height does not allow for text that wraps.
    layout()->activate();
    const int needed = layout()->totalHeightForWidth(width());
    if (isVisible() && std::exchange(m_neededHeight, needed) != needed)
        resize(width(), std::max(needed, minimumSizeHint().height()));
}

} // namespace kiln
