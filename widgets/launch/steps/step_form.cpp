#include "widgets/launch/steps/step_form.h"

#include "core/edits/param_edits.h"
#include "core/edits/step_edits.h"
#include "core/edits/step_text.h"
#include "core/model/text.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/buffer_field.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"
#include "widgets/launch/steps/ordering_fields.h"
#include "widgets/launch/steps/step_words.h"
#include "widgets/launch/steps/turn_text.h"

#include <QComboBox>
#include <QGridLayout>
#include <QToolButton>

namespace kiln {
namespace {

enum StepFormColumn { StepFormName, StepFormField, StepFormValue, StepFormColumnCount };

} // namespace

StepForm::StepForm(const Context& context, StepPath path, const Step& step)
    : m_context(context)
    , m_path(std::move(path))
    , m_kind(step.action.index())
    , m_body(new QWidget)
    , m_grid(new QGridLayout(m_body))
{
    m_grid->setContentsMargins(10, 2, 10, 8);
    m_grid->setVerticalSpacing(4);
    m_grid->setColumnStretch(StepFormField, 1);
    m_grid->setColumnMinimumWidth(StepFormName, QFontMetrics(codeFont()).horizontalAdvance("global") + 2);
    auto* layout = makeColumn(this, {}); // addFold() puts a row above the body.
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
    if (std::holds_alternative<LaunchSpec>(step.action))
        addFold();
    else
        explain(wordsFor(step).explanation);
    const std::vector<Operand> operands = partsOf(step).operands;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const std::string key(operands[i].key);
        const QString name = i > 0 && key == operands[i - 1].key ? "with" : qt(key);
        switch (operands[i].kind) {
        case Operand::Kind::Buffer: addBuffer(name, operands[i], i); break;
        case Operand::Kind::Formula: addFormula(name, operands[i], i); break;
        case Operand::Kind::UserEvent:
            addName(
                name, key, {}, [i](const Step& own) { return *partsOf(own).operands[i].text; },
                [this](Workspace& workspace, const std::string& event) {
                    setSignalledEvent(workspace, m_path, event);
                });
        }
    }
    if (std::holds_alternative<RepeatSpec>(step.action))
        addName(
            "as", "as", tr("no counter"), [](const Step& own) { return std::get<RepeatSpec>(own.action).counter; },
            [this](Workspace& workspace, const std::string& name) {
                renameCounter(workspace, m_context.inspection.programs(), m_path, name);
            });
}

void StepForm::addOrderingRows(const Step& step)
{
    // A signal is the host's, so it needs the row only to be rid of a queue that a file gave it.
    if (!std::holds_alternative<SignalSpec>(step.action) || !step.queue.empty()) {
        auto* queue = new QueueField(m_context.document, m_path);
        addRow("queue", "queue", queue, queue->chooser(), [queue](const Step& own, const Turns&) {
            const std::optional<QueueSpec> shown = queue->display(own);
            return !shown ? QString() : shown->isOutOfOrder ? tr("out of order") : tr("in order");
        });
    }
    addName("id", "id", tr("none"), &Step::id,
            [this](Workspace& workspace, const std::string& id) { setStepId(workspace, m_path, id); });
    m_rows.back().input->setToolTip(tr("The name by which other steps wait for this one"));
    auto* after = new AfterField(m_context.document, m_path);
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
    setExpander(m_fold);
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

void StepForm::setOperand(Workspace& workspace, std::size_t index, std::string text) const
{
    Step& step = stepIn(workspace, m_path);
    textOf(step, partsOf(step).operands.at(index)) = std::move(text);
}

void StepForm::addFormula(const QString& name, const Operand& operand, std::size_t index)
{
    const std::string key(operand.key);
    auto* text = new QLineEdit;
    text->setPlaceholderText(qt(operand.hint));
    addRow(name, key, text, text, [=](const Step& step, const Turns& turns) {
        const Formula& formula = *partsOf(step).operands[index].text;
        showText(text, formula);
        return resultOf({formula}, turns);
    });
    connect(text, &QLineEdit::textEdited, this, [=, this] {
        m_context.document.edit(
            tr("Edit %1").arg(name), [&](Workspace& workspace) { setOperand(workspace, index, textOf(text)); },
            joinPlace(m_path, key));
    });
}

void StepForm::addBuffer(const QString& name, const Operand& operand, std::size_t index)
{
    QComboBox* chooser = makeChooser(name);
    addRow(name, std::string(operand.key), chooser, chooser, [=, this](const Step& step, const Turns& turns) {
        const std::string& given = *partsOf(step).operands[index].text;
        const std::vector<BufferSpec>& buffers = m_context.document.workspace().buffers;
        QStringList names;
        for (const BufferSpec& buffer : buffers)
            names << qt(buffer.name);
        setChoices(chooser, names);
        chooser->setPlaceholderText(qt(given));
        chooser->setCurrentIndex(static_cast<int>(names.indexOf(qt(given))));
        return summaryOf(findNamed(buffers, given), turns.first());
    });
    connect(chooser, &QComboBox::activated, this, [=, this] {
        m_context.document.edit(tr("Choose Buffer"), [&](Workspace& workspace) {
            setOperand(workspace, index, chooser->currentText().toStdString());
        });
    });
}

void StepForm::addName(const QString& name, const std::string& key, const QString& placeholder,
                       const std::function<std::string(const Step&)>& nameOf, NameField::Rename rename)
{
    auto* field = new NameField(m_context.document, joinPlace(m_path, key), std::move(rename));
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
    const Step* step = findStep(m_context.document.workspace(), m_path);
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
