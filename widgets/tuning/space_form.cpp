#include "widgets/tuning/space_form.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/tuning_digest.h"
#include "core/model/workspace_text.h"
#include "core/planning/planner.h"
#include "core/session/document.h"
#include "core/tools/tuning/space_spec.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"

#include <QGridLayout>
#include <QLineEdit>

namespace kiln {
namespace {

constexpr std::string_view spacePrefix = "space.";

Formula* toleranceIn(TuneSpec& tune, std::string_view key)
{
    return key == "atol" ? &tune.atol : key == "rtol" ? &tune.rtol : key == "ulp" ? &tune.ulp : nullptr;
}

std::string tuneText(TuneSpec tune, const std::string& key)
{
    if (const Formula* tolerance = toleranceIn(tune, key))
        return *tolerance;
    if (!key.starts_with(spacePrefix))
        return joinFormulas(tune.where);
    const Field* field = findNamed(tune.space, key.substr(spacePrefix.size()));
    return field ? describe(field->value) : "";
}

void setTuneText(TuneSpec& tune, const std::string& key, const std::string& text)
{
    if (Formula* tolerance = toleranceIn(tune, key)) {
        *tolerance = text;
        return;
    }
    if (!key.starts_with(spacePrefix)) {
        tune.where = splitFormulas(text);
        return;
    }
    const std::string name = key.substr(spacePrefix.size());
    Value values = parseValue(text);
    if (values.word())
        values = {Value::List{values}};
    if (text.empty())
        std::erase_if(tune.space, [&](const Field& field) { return field.name == name; });
    else if (Field* field = findNamed(tune.space, name))
        field->value = std::move(values);
    else
        tune.space.push_back({name, std::move(values)});
}

/// A tuned name that is not a param has a row too, or it could not be removed.
std::vector<std::string> keysFor(const Workspace& workspace)
{
    std::vector<std::string> keys;
    for (const auto& names : {namesOf(workspace.params), namesOf(workspace.tune.value_or(TuneSpec()).space)}) {
        for (const std::string& name : names) {
            if (const std::string key = std::string(spacePrefix) + name; !contains(keys, key))
                keys.push_back(key);
        }
    }
    if (!keys.empty())
        keys.emplace_back("where");
    if (workspace.checks.empty())
        keys.insert(keys.end(), {"rtol", "atol", "ulp"});
    return keys;
}

} // namespace

SpaceForm::SpaceForm(Document& document)
    : m_document(document)
{
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(&m_pause, &QTimer::timeout, this, &SpaceForm::measure);
    for (const auto signal : {&Document::opened, &Document::workspaceChanged})
        connect(&document, signal, this, &SpaceForm::follow);
}

void SpaceForm::showEvent(QShowEvent*)
{
    follow();
}

void SpaceForm::follow()
{
    if (!isVisible())
        return;
    const Workspace& workspace = m_document.workspace();
    if (std::vector<std::string> keys = keysFor(workspace); keys != m_keys)
        rebuild(m_keys = std::move(keys));
    for (const Row& row : m_rows) {
        // What is being typed stays as it is, while it means the same.
        TuneSpec typed;
        setTuneText(typed, row.key, textOf(row.field));
        if (const std::string text = tuneText(workspace.tune.value_or(TuneSpec()), row.key);
            text != tuneText(typed, row.key)) {
            row.field->setText(qt(text));
            row.field->setCursorPosition(0);
        }
        if (const Param* param = row.key.starts_with(spacePrefix)
                                   ? findNamed(workspace.params, row.key.substr(spacePrefix.size()))
                                   : nullptr)
            row.field->setPlaceholderText(tr("stays %1").arg(qt(param->value)));
    }
    m_pause.start();
}

void SpaceForm::rebuild(const std::vector<std::string>& keys)
{
    if (m_content) { // one of its fields may be the cause of this call
        m_content->hide();
        m_content->setParent(nullptr);
        m_content->deleteLater();
    }
    m_rows.clear();
    layout()->addWidget(m_content = new QWidget);
    m_grid = new QGridLayout(m_content);
    m_grid->setContentsMargins(8, 4, 6, 2);
    m_grid->setVerticalSpacing(2);
    for (const std::string& key : keys) {
        if (key.starts_with(spacePrefix)) {
            const QString name = qt(key.substr(spacePrefix.size()));
            QLineEdit* field = addRow(name, key);
            field->setAccessibleName(tr("Values of %1").arg(name));
            field->setToolTip(
                tr("The values to try: 8, 16, 32 or {from: 1, to: 64, step: 1} or {from: 1, to: 64, times: 2}"));
        } else if (key == "where") {
            QLineEdit* field = addRow("where", key);
            field->setPlaceholderText(tr("no conditions"));
            field->setToolTip(
                tr("Conditions that a variant must meet, with commas between them: X * Y &lt;= 256, N % X == 0")
                    .prepend("<qt>"));
        } else {
            QLineEdit* field = addRow(qt(key), key);
            field->setPlaceholderText(tr("by the type"));
            field->setToolTip(tr("With no checks, how far a variant's output may be from the untuned variant's"));
        }
    }
    m_grid->setRowStretch(m_grid->rowCount(), 1);
    tabThrough(this, m_content);
}

QLineEdit* SpaceForm::addRow(const QString& label, const std::string& key)
{
    const Row& row = m_rows.emplace_back(key, new QLineEdit, new Message);
    auto* name = new ElidedLabel;
    name->setText(label);
    name->setMinimumWidth(std::min(name->sizeHint().width(), 110));
    const int line = m_grid->rowCount();
    m_grid->addWidget(name, line, 0);
    m_grid->addWidget(row.field, line, 1);
    m_grid->addWidget(row.problem, line + 1, 0, 1, 2);
    m_grid->setColumnStretch(1, 1);
    row.field->setAccessibleName(tr("Tuning's %1").arg(label));
    connect(row.field, &QLineEdit::textEdited, this, [this, key, field = row.field] { take(key, textOf(field)); });
    connect(row.field, &QLineEdit::returnPressed, this, &SpaceForm::startWanted);
    return row.field;
}

void SpaceForm::take(const std::string& key, const std::string& text)
{
    m_document.edit(
        tr("Change the Tuning"),
        [&](Workspace& workspace) {
            TuneSpec tune = workspace.tune.value_or(TuneSpec());
            setTuneText(tune, key, text);
            workspace.tune = tune == TuneSpec() ? std::nullopt : std::optional(tune);
        },
        "tune." + key);
}

void SpaceForm::measure()
{
    const Workspace& workspace = m_document.workspace();
    const TuneSpec tune = workspace.tune.value_or(TuneSpec());
    QString size = workspace.params.empty() ? tr("Add a param to the workspace to tune more than the local size.")
                                            : tr("Give a param some values to tune more than the local size.");
    const Outcome outcome = attempt([&] {
        if (!tune.space.empty())
            size = qt(describe(spaceOf(workspace).size()));
        const Scope scope = resolveParams(workspace.params);
        at("tune", [&] { planTolerance(tune.atol, tune.rtol, tune.ulp, scope); });
    });
    bool isPlaced = false;
    for (const Row& row : m_rows) {
        const bool isAtFault = placeWithin(outcome.place, "tune." + row.key).has_value();
        const bool isCut = row.key == "where"
                        && row.field->fontMetrics().horizontalAdvance(row.field->text()) > row.field->width() - 10;
        row.problem->display(qt(isAtFault ? outcome.message
                                : isCut   ? fmt::format("{}", fmt::join(tune.where, "\n"))
                                          : ""),
                             isAtFault ? Tone::Error : Tone::Muted);
        setTone(row.field, isAtFault ? Tone::Error : Tone::Plain);
        isPlaced = isPlaced || isAtFault;
    }
    emit measured(outcome.ok() ? size
                  : isPlaced   ? tr("%1 has an error.").arg(qt(outcome.place))
                               : qt(outcome.text()),
                  !outcome.ok());
}

} // namespace kiln
