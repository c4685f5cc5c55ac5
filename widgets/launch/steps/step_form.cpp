#include "widgets/launch/steps/step_form.h"

#include "core/edits/param_edits.h"
#include "core/edits/step_edits.h"
#include "core/edits/step_text.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/session/session.h"
#include "widgets/common/forms/buffer_field.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/launch/steps/ordering_fields.h"
#include "widgets/launch/steps/turn_text.h"

#include <QComboBox>
#include <QGridLayout>
#include <QToolButton>

namespace kiln {
namespace {

enum StepFormColumn { StepFormName, StepFormField, StepFormValue, StepFormColumnCount };

} // namespace

StepForm::StepForm(Session& session, StepPath path, const Step& step)
    : m_session(session)
    , m_path(std::move(path))
    , m_kind(step.action.index())
    , m_body(new QWidget)
    , m_grid(new QGridLayout(m_body))
{
    m_grid->setContentsMargins(10, 2, 10, 8);
    m_grid->setVerticalSpacing(4);
    m_grid->setColumnStretch(StepFormField, 1);
    m_grid->setColumnMinimumWidth(StepFormName, QFontMetrics(codeFont()).horizontalAdvance("global") + 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    addOwnRows(step);
    m_grid->setRowMinimumHeight(m_grid->rowCount(), 4);
    addOrderingRows(step);
    layout->addWidget(m_body);

    const auto* launch = std::get_if<LaunchSpec>(&step.action);
    if (m_fold && launch)
        m_fold->setChecked(!(launch->bytes + launch->flops + orderingOf(step)).empty());
}

bool StepForm::isFor(const StepPath& path, const Step& step) const
{
    return path == m_path && step.action.index() == m_kind;
}

void StepForm::addOwnRows(const Step& step)
{
    const Overloaded add{
        [this](const LaunchSpec&) {
            addFold();
            addFormula("bytes", "bytes", &LaunchSpec::bytes, tr("moved, for GB/s"));
            addFormula("flops", "flops", &LaunchSpec::flops, tr("done, for GFLOP/s"));
        },
        [this](const RepeatSpec&) {
            explain(tr("Repeats the steps inside it. Their expressions can use the counter, which starts at 0."));
            addFormula("repeat", "repeat", &RepeatSpec::count, tr("turns"));
            addName(
                "as", "as", tr("no counter"), [](const Step& own) { return std::get<RepeatSpec>(own.action).counter; },
                [this](Workspace& workspace, const std::string& name) {
                    renameCounter(workspace, m_session.programs(), m_path, name);
                });
        },
        [this](const SwapSpec&) {
            explain(tr("The two buffers exchange names, for later steps and for checks. No data moves."));
            addBuffer("swap", "swap", &SwapSpec::first);
            addBuffer("with", "swap", &SwapSpec::second);
        },
        [this](const CopySpec&) {
            explain(tr("Copies a buffer to another of the same size, on the device."));
            addBuffer("copy", "copy", &CopySpec::from);
            addBuffer("to", "to", &CopySpec::to);
        },
        [this](const ResetSpec&) {
            explain(tr("Writes the buffer's first contents again."));
            addBuffer("reset", "reset", &ResetSpec::buffer);
        },
        [this](const ReadSpec&) {
            explain(tr("Transfers the buffer to the host, to time it."));
            addBuffer("read", "read", &ReadSpec::buffer);
        },
        [this](const BarrierSpec&) {
            explain(tr("Later steps on its queue wait for all that came before it there, or for what it waits for."));
        },
        [this](const MarkerSpec&) {
            explain(
                tr("Ends once all before it on its queue has, or what it waits for. Give it an id to wait for it."));
        },
        [this](const SignalSpec&) {
            explain(tr("The host completes this user event, which lets the steps that wait for it start."));
            addName(
                "signal", "signal", {}, [](const Step& own) { return std::get<SignalSpec>(own.action).event; },
                [this](Workspace& workspace, const std::string& name) { setSignalledEvent(workspace, m_path, name); });
        },
    };
    std::visit(add, step.action);
}

void StepForm::addOrderingRows(const Step& step)
{
    // A signal is the host's, so it needs the row only to be rid of a queue that a file gave it.
    if (!std::holds_alternative<SignalSpec>(step.action) || !step.queue.empty()) {
        auto* queue = new QueueField(m_session.document(), m_path);
        addRow("queue", "queue", queue, queue->chooser(), [queue](const Step& own, const Turns&) {
            const std::optional<QueueSpec> shown = queue->display(own);
            return !shown ? QString() : shown->isOutOfOrder ? tr("out of order") : tr("in order");
        });
    }
    addName("id", "id", tr("none"), &Step::id,
            [this](Workspace& workspace, const std::string& id) { setStepId(workspace, m_path, id); });
    m_rows.back().input->setToolTip(tr("The name by which other steps wait for this one"));
    auto* after = new AfterField(m_session.document(), m_path);
    addRow("after", "after", after, after->text(), [after](const Step& own, const Turns&) {
        after->display(own);
        return QString();
    });
}

void StepForm::addFold()
{
    m_fold = new QToolButton;
    m_fold->setText(tr("Work, queue and waits"));
    m_fold->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_fold->setCheckable(true);
    const auto unfold = [this](bool isOpen) {
        m_fold->setIcon(themedIcon(isOpen ? "branch-open" : "branch-closed", &Colors::muted));
        m_body->setHidden(!isOpen);
    };
    connect(m_fold, &QToolButton::toggled, this, unfold);
    unfold(false);
    auto* line = new QHBoxLayout;
    line->setContentsMargins(4, 0, 4, 2);
    line->addWidget(m_fold, 0, Qt::AlignLeft);
    static_cast<QBoxLayout*>(layout())->addLayout(line);
    m_body->setParent(this); // before it can be shown, and after the button in the order of tabs
}

void StepForm::explain(const QString& text)
{
    auto* message = new Message;
    m_grid->addWidget(message, 0, 0, 1, StepFormColumnCount);
    message->setContentsMargins(0, 4, 0, 4);
    message->display(text, Tone::Muted);
}

void StepForm::addRow(const QString& name, std::string key, QWidget* field, QWidget* input, Show show)
{
    auto* label = new QLabel(name);
    label->setFont(codeFont());
    input->setAccessibleName(name);
    input->setMinimumWidth(80);
    const Row& row =
        m_rows.emplace_back(Row{std::move(key), input, new ElidedLabel(Tone::Muted), new Message, std::move(show)});
    row.value->setMaximumWidth(fontMetrics().averageCharWidth() * 19);
    const int line = m_grid->rowCount();
    m_grid->addWidget(label, line, StepFormName);
    m_grid->addWidget(field, line, StepFormField);
    m_grid->addWidget(row.value, line, StepFormValue);
    m_grid->addWidget(row.problem, line + 1, 0, 1, StepFormColumnCount);
}

template<typename Spec>
void StepForm::addFormula(const QString& name, const std::string& key, Formula Spec::*member,
                          const QString& placeholder)
{
    auto* text = new QLineEdit;
    text->setPlaceholderText(placeholder);
    addRow(name, key, text, text, [=](const Step& step, const Turns& turns) {
        const Formula& formula = std::get<Spec>(step.action).*member;
        showText(text, formula);
        return resultOf({formula}, turns);
    });
    connect(text, &QLineEdit::textEdited, this, [=, this] {
        m_session.document().edit(
            tr("Edit %1").arg(name),
            [&](Workspace& workspace) { std::get<Spec>(stepIn(workspace, m_path).action).*member = textOf(text); },
            joinPlace(placeOfStep(m_path), key));
    });
}

template<typename Spec>
void StepForm::addBuffer(const QString& name, const std::string& key, std::string Spec::*member)
{
    QComboBox* chooser = makeChooser(name);
    addRow(name, key, chooser, chooser, [=, this](const Step& step, const Turns& turns) {
        const std::string& given = std::get<Spec>(step.action).*member;
        const std::vector<BufferSpec>& buffers = m_session.document().workspace().buffers;
        QStringList names;
        for (const BufferSpec& buffer : buffers)
            names << qt(buffer.name);
        setChoices(chooser, names);
        chooser->setPlaceholderText(qt(given));
        chooser->setCurrentIndex(static_cast<int>(names.indexOf(qt(given))));
        return summaryOf(findNamed(buffers, given), turns.first());
    });
    connect(chooser, &QComboBox::activated, this, [=, this] {
        m_session.document().edit(tr("Choose Buffer"), [&](Workspace& workspace) {
            std::get<Spec>(stepIn(workspace, m_path).action).*member = chooser->currentText().toStdString();
        });
    });
}

void StepForm::addName(const QString& name, const std::string& key, const QString& placeholder,
                       const std::function<std::string(const Step&)>& nameOf, NameField::Rename rename)
{
    auto* field = new NameField(m_session.document(), joinPlace(placeOfStep(m_path), key), std::move(rename));
    field->setPlaceholderText(placeholder);
    addRow(name, key, field, field, [=](const Step& step, const Turns&) {
        field->display(nameOf(step));
        return QString();
    });
    connect(field, &NameField::refusalChanged, this, &StepForm::showRows);
}

bool StepForm::refresh(const Step& step, const Turns& turns, const Outcome& problem)
{
    const std::string key = placeWithin(problem.place, placeOfStep(m_path)).value_or("");
    const bool isOwn = isFor(m_path, step) && std::ranges::count(m_rows, key, &Row::key) > 0;
    if (m_fold && isOwn && key != m_problem.place)
        m_fold->setChecked(true);
    m_problem = isOwn ? Outcome{problem.status, problem.message, key} : Outcome();
    m_turns = turns;
    showRows();
    return isOwn;
}

void StepForm::showRows()
{
    const Step* step = findStep(m_session.document().workspace(), m_path);
    if (!step || !isFor(m_path, *step)) // a field loses the focus as its form is replaced
        return;
    for (auto row = m_rows.begin(); row != m_rows.end(); ++row) {
        row->value->setText(row->show(*step, m_turns));
        const auto* name = qobject_cast<const NameField*>(row->input);
        const QString problem = name && !name->refusal().isEmpty() ? name->refusal()
                              : row->key == m_problem.place        ? qt(m_problem.message)
                                                                   : QString();
        const bool isLastOfKey = row + 1 == m_rows.end() || row[1].key != row->key;
        row->problem->display(isLastOfKey ? problem : QString(), Tone::Error);
        setTone(row->input, problem.isEmpty() ? Tone::Plain : Tone::Error);
    }
}

} // namespace kiln
