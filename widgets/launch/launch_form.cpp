#include "widgets/launch/launch_form.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/live/launch_edits.h"
#include "core/session/live/session.h"
#include "core/session/planning/launches.h"
#include "widgets/common/buffer_dialog.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QToolButton>

namespace kiln {
namespace {

enum Column { NameColumn, FieldColumn, ValueColumn, MarkColumn, ColumnCount };

/// The formulas' values; nothing if one is wrong.
std::vector<Number> valuesOf(const std::vector<Formula>& formulas, const Scope& scope)
{
    std::vector<Number> values;
    const auto evaluateAll = [&] {
        for (const Formula& formula : formulas)
            values.push_back(evaluate(formula, scope));
    };
    return attempt(evaluateAll).ok() ? values : std::vector<Number>();
}

std::string valuesText(const std::vector<Formula>& formulas, const Scope& scope)
{
    std::vector<std::string> texts;
    std::ranges::transform(valuesOf(formulas, scope), std::back_inserter(texts), formatFigure);
    return joinFormulas(texts);
}

/// "= 1024", unless that only repeats what was typed.
QString resultOf(const std::vector<Formula>& formulas, const Scope& scope)
{
    const std::string values = valuesText(formulas, scope);
    return values.empty() || values == joinFormulas(formulas) ? QString() : qt("= " + values);
}

QString groupsOf(const LaunchSpec& launch, const KernelInfo& kernel, const Scope& scope)
{
    std::string text;
    attempt([&] {
        const auto product = [&](const std::vector<Formula>& formulas) {
            return evaluate(fmt::format("({})", fmt::join(formulas, ") * (")), scope).toSize();
        };
        const std::uint64_t items = product(launch.global);
        text = plural(items, "work-item");
        const std::uint64_t group = launch.local.empty() ? elementCount(kernel.requiredGroup) : product(launch.local);
        if ((!launch.local.empty() || !kernel.requiredGroup.empty()) && group > 0 && items % group == 0)
            text += fmt::format(" in {} of {}", plural(items / group, "group"), group);
    });
    return qt(text);
}

/// Leaves alone a field that already means this, so that what is being typed keeps its spaces and its cursor.
void showText(QLineEdit* field, const std::string& text)
{
    const auto typed = splitFormulas(field->text().toStdString());
    const bool isJustCleared = field->hasFocus() && field->isModified() && typed.empty();
    if (typed != splitFormulas(text) && !isJustCleared) {
        field->setText(qt(text));
        field->setCursorPosition(0);
    }
}

/// The key of an argument that is an object with the number inside, such as {"local": 64}; else empty.
std::string numberKey(const Value* value)
{
    for (const char* key : {"local", "local_bytes", "value"}) {
        if (value && value->field(key))
            return key;
    }
    return {};
}

} // namespace

LaunchForm::LaunchForm(Session& session, std::size_t launch, KernelInfo kernel, QWidget* parent)
    : QWidget(parent)
    , m_session(session)
    , m_launch(launch)
    , m_kernel(std::move(kernel))
    , m_grid(new QGridLayout(this))
    , m_groups(new Message)
{
    m_grid->setContentsMargins(10, 2, 10, 8);
    m_grid->setVerticalSpacing(4);
    m_grid->setColumnStretch(FieldColumn, 1);
    for (std::size_t position = 0; position < m_kernel.parameters.size(); ++position)
        addArgument(position);
    m_grid->setRowMinimumHeight(m_grid->rowCount(), 8);
    addSize("global", {});
    addSize("local", m_kernel.requiredGroup.empty() ? tr("driver's choice")
                                                    : qt(formatShape(m_kernel.requiredGroup)) + tr(", required"));
    addSize("offset", tr("none"));
    m_grid->addWidget(m_groups, m_grid->rowCount(), 0, 1, ColumnCount);
    m_grid->setRowStretch(m_grid->rowCount(), 1);
}

bool LaunchForm::isFor(std::size_t launch, const KernelInfo& kernel) const
{
    const auto looks = [](const Parameter& p) { return std::tuple(p.name, p.kind, declaredType(p), p.type); };
    return launch == m_launch && kernel.requiredGroup == m_kernel.requiredGroup
        && std::ranges::equal(kernel.parameters, m_kernel.parameters, {}, looks, looks);
}

LaunchForm::Row& LaunchForm::addRow(std::string place, const QString& name, const QString& type, QWidget* field,
                                    QWidget* button)
{
    auto* label = new ElidedLabel;
    label->setText(name);
    label->setFont(codeFont());
    const bool isLong = name.size() > 12; // then it gets a line of its own
    if (!isLong)
        label->setFixedWidth(label->sizeHint().width() + 2);
    field->setAccessibleName(name);
    field->setToolTip(toolTipOf((type + " " + name).trimmed()));
    field->setMinimumWidth(80);
    auto* mark = new ElidedLabel(Tone::Warning);
    mark->setText(tr("guess"));
    mark->setFixedWidth(mark->sizeHint().width() + 2);

    Row& row =
        m_rows.emplace_back(Row{std::move(place), qobject_cast<QLineEdit*>(field), qobject_cast<QComboBox*>(field),
                                new ElidedLabel(Tone::Muted), mark, new Message});
    row.value->setMaximumWidth(fontMetrics().averageCharWidth() * 19);
    m_grid->addWidget(label, m_grid->rowCount(), NameColumn, 1, isLong ? ColumnCount : 1);
    const int line = m_grid->rowCount() - (isLong ? 0 : 1);
    auto* fields = new QHBoxLayout;
    m_grid->addLayout(fields, line, FieldColumn);
    fields->setSpacing(2);
    fields->addWidget(field, 1);
    if (button)
        fields->addWidget(button);
    m_grid->addWidget(row.value, line, ValueColumn);
    m_grid->addWidget(mark, line, MarkColumn);
    m_grid->addWidget(row.problem, line + 1, 0, 1, ColumnCount);
    return row;
}

void LaunchForm::addArgument(std::size_t position)
{
    const Parameter& parameter = m_kernel.parameters[position];
    const std::string name = parameterName(m_kernel, position);
    const std::string place = "args." + name;
    const QString type = qt(declaredType(parameter));
    if (!parameter.isBuffer()) {
        QLineEdit* field = addRow(place, qt(name), type, new QLineEdit).text;
        field->setPlaceholderText(parameter.isLocal() ? tr("elements") : type);
        connect(field, &QLineEdit::textEdited, this, [=, this, isLocal = parameter.isLocal()](const QString& text) {
            edit(place, [&](LaunchSpec& launch) {
                const Value* old = argumentFor(launch, m_kernel, position);
                Value value = parseValue(text.toStdString());
                if (const std::string key = numberKey(old); !key.empty()) {
                    Value::Fields fields = *old->fields();
                    findNamed(fields, key)->value = value;
                    value = {std::move(fields)};
                } else if (isLocal) {
                    value = {Value::Fields{{"local", value}}};
                }
                setArgument(launch, m_kernel, position, std::move(value));
            });
        });
        return;
    }
    auto* chooser = new QComboBox;
    auto* button = new QToolButton;
    button->setIcon(themedIcon("edit", &Colors::muted));
    button->setToolTip(tr("Edit the buffer's type, shape and first contents"));
    button->setAccessibleName(tr("Edit the buffer of %1").arg(qt(name)));
    connect(button, &QToolButton::clicked, this,
            [=, this] { editBuffer(m_session.document(), chooser->currentText().toStdString(), window()); });
    addRow(place, qt(name), type, chooser, button);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(chooser, &QComboBox::activated, this, [=, this](int index) {
        const QString buffer = chooser->itemText(index);
        const bool isNull = index == chooser->count() - 1;
        edit(place, [&](LaunchSpec& launch) {
            setArgument(launch, m_kernel, position, isNull ? Value() : Value{buffer.toStdString()});
        });
    });
}

void LaunchForm::addSize(const std::string& field, const QString& placeholder)
{
    QLineEdit* text = addRow(field, qt(field), {}, new QLineEdit).text;
    text->setPlaceholderText(placeholder);
    text->setToolTip(tr("One to three expressions with commas between them, dimension 0 first"));
    connect(text, &QLineEdit::textEdited, this, [=, this](const QString& typed) {
        edit(field, [&](LaunchSpec& launch) { setLaunchSize(launch, field, splitFormulas(typed.toStdString())); });
    });
}

void LaunchForm::edit(const std::string& place, const std::function<void(LaunchSpec&)>& change)
{
    m_session.document().edit(
        tr("Edit %1").arg(withoutMnemonics(qt(place))),
        [&](Workspace& workspace) { change(launchAt(workspace, m_launch)); },
        fmt::format("launch {} {}", m_launch, place));
}

bool LaunchForm::refresh(const LaunchEntry& entry, const Outcome& problem)
{
    const LaunchSpec& launch = *entry.launch;
    Scope scope;
    attempt([&] { scope = resolveParams(m_session.document().workspace().params); });
    for (const std::string& counter : entry.counters)
        scope.numbers[counter] = 0;

    bool isTaken = false;
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const Row& row = m_rows[i];
        if (i < m_kernel.parameters.size()) {
            showArgument(row, m_kernel.parameters[i], argumentFor(launch, m_kernel, i), scope);
        } else {
            showText(row.text, joinFormulas(launchSize(launch, row.place)));
            row.value->setText(resultOf(launchSize(launch, row.place), scope));
        }
        const bool isEmpty = row.text && row.text->text().isEmpty();
        row.guessMark->setVisible(contains(launch.guessed, row.place) && !isEmpty);
        const bool isAtFault = problem.place == joinPlace(entry.place, row.place);
        row.problem->display(isAtFault ? qt(problem.message) : QString(), Tone::Error);
        if (row.text)
            setTone(row.text, isAtFault ? Tone::Error : Tone::Plain);
        isTaken = isTaken || isAtFault;
    }
    m_groups->display(groupsOf(launch, m_kernel, scope), Tone::Muted);
    return isTaken;
}

void LaunchForm::showArgument(const Row& row, const Parameter& parameter, const Value* value, const Scope& scope) const
{
    if (row.text) {
        const std::string key = numberKey(value);
        const std::string text = !key.empty()              ? describe(*value->field(key))
                               : value && !value->isNull() ? describe(*value)
                                                           : "";
        showText(row.text, text);
        const QString result = resultOf(splitFormulas(text), scope);
        row.value->setText(!result.isEmpty() ? result
                           : key == "local_bytes"
                               ? tr("bytes")
                               : qt(parameter.isLocal() ? "local " + parameter.type.name : parameter.spelling));
        return;
    }
    const auto& buffers = m_session.document().workspace().buffers;
    const BufferSpec* given = value && value->word() ? findNamed(buffers, *value->word()) : nullptr;
    QStringList names;
    for (const BufferSpec& buffer : buffers)
        names << qt(buffer.name);
    names << "null";
    setChoices(row.buffer, names);
    row.buffer->view()->setMinimumWidth(row.buffer->view()->sizeHintForColumn(0) + 24);
    row.buffer->setPlaceholderText(value ? qt(describe(*value)) : QString());
    row.buffer->setCurrentIndex(given                      ? static_cast<int>(given - buffers.data())
                                : value && value->isNull() ? row.buffer->count() - 1
                                                           : -1);
    row.value->setText(given ? qt(fmt::format("{}[{}]", given->type, valuesText(given->shape, scope))) : QString());
}

} // namespace kiln
