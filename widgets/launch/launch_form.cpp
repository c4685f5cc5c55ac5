#include "widgets/launch/launch_form.h"

#include "core/edits/launch_edits.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/planning/launches.h"
#include "core/session/document.h"
#include "widgets/common/forms/buffer_field.h"
#include "widgets/common/forms/field_tree.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/launch/sampler_field.h"
#include "widgets/launch/steps/turn_text.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>

namespace kiln {
namespace {

enum LaunchFormColumn { LaunchName, LaunchField, LaunchValue, LaunchMark, LaunchColumnCount };

/// The key of an argument that is an object with the number inside, such as {"local": 64}; else empty.
std::string numberKey(const Value* value)
{
    for (const char* key : {"local", "local_bytes", "value"}) {
        if (value && value->field(key))
            return key;
    }
    return {};
}

bool hasTree(const Parameter& parameter)
{
    const Type& type = parameter.type;
    return parameter.kind == Parameter::Kind::Value && !type.isOpaque()
        && (type.isAggregate() || !type.enumerators.empty());
}

} // namespace

LaunchForm::LaunchForm(const Context& context, std::size_t launch, KernelInfo kernel)
    : m_context(context)
    , m_launch(launch)
    , m_kernel(std::move(kernel))
    , m_grid(new QGridLayout(this))
    , m_groups(new Message)
    , m_roundUp(new QPushButton)
{
    setAcceptDrops(true); // so that a drop is told by its row
    m_grid->setContentsMargins(10, 2, 10, 8);
    m_grid->setVerticalSpacing(4);
    m_grid->setColumnStretch(LaunchField, 1);
    for (std::size_t position = 0; position < m_kernel.parameters.size(); ++position)
        addArgument(position);
    m_grid->setRowMinimumHeight(m_grid->rowCount(), 8);
    addSize("global", {});
    m_grid->addWidget(m_roundUp, m_grid->rowCount(), 0, 1, LaunchColumnCount);
    m_roundUp->setAccessibleName(tr("Round the global size up"));
    m_roundUp->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(m_roundUp, &QPushButton::clicked, this, &LaunchForm::roundUp);
    addSize("local", m_kernel.requiredGroup.empty() ? tr("driver's choice")
                                                    : qt(formatShape(m_kernel.requiredGroup)) + tr(", required"));
    addSize("offset", tr("none"));
    m_grid->addWidget(m_groups, m_grid->rowCount(), 0, 1, LaunchColumnCount);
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
    // One long name gives every argument's name a line of its own, and their fields the whole width.
    const bool isLong = place.starts_with("args.")
                     && std::ranges::any_of(m_kernel.parameters,
                                            [](const Parameter& parameter) { return parameter.name.size() > 12; });
    if (!isLong)
        label->setFixedWidth(label->sizeHint().width() + 2);
    if (!qobject_cast<BufferField*>(field))
        field->setAccessibleName(name);
    field->setToolTip(toolTipOf((type + " " + name).trimmed()));
    field->setMinimumWidth(80);
    auto* mark = new ElidedLabel(Tone::Warning);
    mark->setText(tr("guess"));
    mark->setFixedWidth(mark->sizeHint().width() + 2);

    Row& row = m_rows.emplace_back(Row{
        .place = std::move(place), .value = new ElidedLabel(Tone::Muted), .guessMark = mark, .problem = new Message});
    row.value->setMaximumWidth(fontMetrics().averageCharWidth() * 19);
    m_grid->addWidget(label, m_grid->rowCount(), LaunchName, 1, isLong ? LaunchColumnCount : 1);
    const int line = m_grid->rowCount() - (isLong ? 0 : 1);
    auto* fields = new QHBoxLayout;
    m_grid->addLayout(fields, line, isLong ? LaunchName : LaunchField, 1, isLong ? 2 : 1);
    fields->setSpacing(2);
    fields->addWidget(field, 1);
    if (button)
        fields->addWidget(button);
    if (dynamic_cast<SamplerField*>(field)) { // three lines high
        for (QLabel* beside : {label, row.value, mark}) {
            beside->setAlignment(Qt::AlignTop | Qt::AlignLeft);
            beside->setContentsMargins(0, 5, 0, 0);
        }
    }
    m_grid->addWidget(row.value, line, LaunchValue);
    m_grid->addWidget(mark, line, LaunchMark);
    m_grid->addWidget(row.problem, line + 1, 0, 1, LaunchColumnCount);
    return row;
}

void LaunchForm::addArgument(std::size_t position)
{
    const Parameter& parameter = m_kernel.parameters[position];
    const std::string name = parameterName(m_kernel, position);
    const std::string place = "args." + name;
    const QString type = qt(declaredType(parameter));
    if (parameter.isBuffer() || parameter.kind == Parameter::Kind::Image) {
        auto* field = new BufferField(m_context, m_kernel, position);
        Row& row = addRow(place, qt(name), type, field);
        row.buffer = field;
        connect(field, &BufferField::failed, this,
                [problem = row.problem](const QString& message) { problem->display(message, Tone::Error); });
    } else if (parameter.kind == Parameter::Kind::Sampler) {
        auto* field =
            new SamplerField(qt(name), [=, this](const Value& value) { editArgument(position, place, {}, value); });
        addRow(place, qt(name), type, field).sampler = field;
    } else if (hasTree(parameter)) {
        addTree(position);
    } else {
        auto* field = new QLineEdit;
        addRow(place, qt(name), type, field).text = field;
        field->setPlaceholderText(parameter.isLocal() ? tr("elements") : type);
        connect(field, &QLineEdit::textEdited, this, [=, this, isLocal = parameter.isLocal()] {
            const std::string key = numberKey(argument(position));
            editArgument(position, place, key.empty() && isLocal ? "local" : key, parseValue(textOf(field)));
        });
    }
}

void LaunchForm::addTree(std::size_t position)
{
    const Parameter& parameter = m_kernel.parameters[position];
    const std::string name = parameterName(m_kernel, position);
    auto* tree = new FieldTree(qt(name), parameter.type, [=, this](const Value& value, const std::string& place) {
        const Value* old = argument(position);
        const bool isTyped = old && isTypedValue(*old, m_kernel.parameters[position].type);
        editArgument(position, "args." + place, isTyped ? "value" : "", value);
    });
    addRow("args." + name, qt(name), qt(declaredType(parameter)), tree->field(), tree->toggle()).tree = tree;
    m_grid->addWidget(tree, m_grid->rowCount(), 0, 1, LaunchColumnCount);
}

void LaunchForm::addSize(const std::string& field, const QString& placeholder)
{
    auto* text = new QLineEdit;
    addRow(field, qt(field), {}, text).text = text;
    text->setPlaceholderText(placeholder);
    text->setToolTip(tr("One to three expressions with commas between them, dimension 0 first"));
    connect(text, &QLineEdit::textEdited, this, [=, this](const QString& typed) {
        edit(field, [&](LaunchSpec& launch) { setLaunchSize(launch, field, splitFormulas(typed.toStdString())); });
    });
}

void LaunchForm::edit(const std::string& place, const std::function<void(LaunchSpec&)>& change)
{
    m_context.document.edit(
        tr("Edit %1").arg(withoutMnemonics(qt(place))),
        [&](Workspace& workspace) { change(launchAt(workspace, m_launch)); },
        fmt::format("launch {} {}", m_launch, place));
}

const Value* LaunchForm::argument(std::size_t position) const
{
    return argumentFor(*launchesOf(m_context.document.workspace()).at(m_launch).launch, m_kernel, position);
}

void LaunchForm::editArgument(std::size_t position, const std::string& place, const std::string& key, Value value)
{
    if (const Value* old = argument(position); !key.empty()) {
        Value::Fields fields = old && old->field(key) ? *old->fields() : Value::Fields{{key}};
        findNamed(fields, key)->value = std::move(value);
        value = {std::move(fields)};
    }
    edit(place, [&](LaunchSpec& launch) { setArgument(launch, m_kernel, position, std::move(value)); });
}

std::optional<std::size_t> LaunchForm::bufferArgumentAt(QPoint point) const
{
    const int margin = m_grid->verticalSpacing() / 2;
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const QWidget* field = m_rows[i].buffer;
        if (field && point.y() >= field->y() - margin && point.y() < field->y() + field->height() + margin)
            return i;
    }
    return std::nullopt;
}

void LaunchForm::markDropTarget(std::optional<std::size_t> position)
{
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        if (const Row& row = m_rows[i]; row.buffer)
            setTone(row.buffer->chooser(), position == i             ? Tone::Good
                                           : row.problem->isHidden() ? Tone::Plain
                                                                     : Tone::Error);
    }
}

bool LaunchForm::refresh(const LaunchEntry& entry, const Turns& turns, const Outcome& problem)
{
    const LaunchSpec& launch = *entry.launch;
    const Scope& scope = turns.first();
    bool isTaken = false;
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const Row& row = m_rows[i];
        const auto within = problem.ok() ? std::nullopt : placeWithin(problem.place, joinPlace(entry.path, row.place));
        const Outcome own = within ? Outcome{problem.status, problem.message, *within} : Outcome();
        if (row.tree) {
            const Value* value = argumentFor(launch, m_kernel, i);
            row.tree->display(value && isTypedValue(*value, row.tree->type()) ? value->field("value") : value, scope,
                              own);
            row.value->setText(qt(m_kernel.parameters[i].spelling));
        } else if (i < m_kernel.parameters.size()) {
            showArgument(row, m_kernel.parameters[i], argumentFor(launch, m_kernel, i), turns);
        } else {
            showText(row.text, joinFormulas(launchSize(launch, row.place)));
            row.value->setText(resultOf(launchSize(launch, row.place), turns));
        }
        const bool isEmpty = row.text && row.text->text().isEmpty();
        row.guessMark->setVisible(contains(launch.guessed, row.place) && !isEmpty);
        row.problem->display(row.tree ? QString() : qt(own.text()), Tone::Error);
        if (QWidget* field = row.buffer ? row.buffer->chooser() : static_cast<QWidget*>(row.text))
            setTone(field, within ? Tone::Error : Tone::Plain);
        isTaken = isTaken || within;
    }
    const QString groups = groupsOf(launch, m_kernel, turns);
    m_groups->display(groups.contains('\n') ? groups : (groups + "\n" + legendOf(turns)).trimmed(), Tone::Muted);
    m_rounded = roundedGlobal(launch, m_kernel, turns);
    m_roundUp->setVisible(m_rounded != launch.global);
    m_roundUp->setText(m_rounded.size() == 1 && m_rounded.front().size() < 32
                           ? tr("Use %1").arg(withoutMnemonics(qt(m_rounded.front())))
                           : tr("Round Up to Whole Groups"));
    m_roundUp->setToolTip(
        toolTipOf(tr("global = %1\nThe kernel must skip the extra work-items.").arg(qt(joinFormulas(m_rounded)))));
    return isTaken;
}

void LaunchForm::roundUp()
{
    m_rows[m_kernel.parameters.size()].text->setFocus(); // the button is about to go
    m_context.document.edit(tr("Round Up"), [this](Workspace& workspace) {
        setLaunchSize(launchAt(workspace, m_launch), "global", m_rounded);
    });
}

void LaunchForm::showArgument(const Row& row, const Parameter& parameter, const Value* value, const Turns& turns) const
{
    if (row.text) {
        const std::string key = numberKey(value);
        const std::string text = !key.empty()              ? describe(*value->field(key))
                               : value && !value->isNull() ? describe(*value)
                                                           : "";
        showText(row.text, text);
        const QString result = resultOf(splitFormulas(text), turns);
        row.value->setText(!result.isEmpty() ? result
                           : key == "local_bytes"
                               ? tr("bytes")
                               : qt(parameter.isLocal() ? "local " + parameter.type.name : parameter.spelling));
        return;
    }
    if (row.sampler) {
        row.sampler->display(value, turns.first());
        row.value->setText(qt(parameter.spelling));
        return;
    }
    row.value->setText(summaryOf(row.buffer->display(value), turns.first()));
}

} // namespace kiln
