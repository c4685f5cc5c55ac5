#include "widgets/editor/define_bar.h"

#include "core/building/missing_defines.h"
#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace kiln {
namespace {

constexpr int mostFields = 4; ///< The next build asks for the rest.

} // namespace

DefineBar::DefineBar(const Context& context, QWidget* parent)
    : QWidget(parent)
    , m_context(context)
    , m_fields(new QFormLayout)
{
    auto* button = new QPushButton(tr("Define and Build"));
    button->setToolTip(tr("Adds these to the program's defines. A value may hold a param, as ${TILE}."));
    makeRow(this, {m_fields, button, {}}, {8, 4, 8, 4})->setAlignment(button, Qt::AlignBottom);
    connect(button, &QPushButton::clicked, this, &DefineBar::define);
    connect(&context.runs, &RunController::finished, this, &DefineBar::refresh);
    refresh();
}

void DefineBar::refresh()
{
    while (m_fields->rowCount() > 0) {
        // Return in a field may be what started the build.
        const QFormLayout::TakeRowResult row = m_fields->takeRow(0);
        for (const QLayoutItem* item : {row.labelItem, row.fieldItem}) {
            item->widget()->hide();
            item->widget()->deleteLater();
            delete item;
        }
    }
    const Report* report = m_context.runs.report();
    for (const Diagnostic& diagnostic : report ? report->diagnostics : std::vector<Diagnostic>()) {
        const QString name = qt(missingDefineIn(diagnostic));
        if (name.isEmpty() || m_fields->rowCount() == mostFields)
            continue;
        auto* field = new QLineEdit;
        field->setAccessibleName(name);
        field->setPlaceholderText(diagnostic.message.starts_with("unknown type") ? tr("a type, such as float")
                                                                                 : tr("its value"));
        field->setProperty("file", qt(diagnostic.file));
        connect(field, &QLineEdit::returnPressed, this, &DefineBar::define);
        m_fields->addRow(tr("Define %1 as").arg(name), field);
    }
    setVisible(m_fields->rowCount() > 0);
}

void DefineBar::define()
{
    std::vector<const QLineEdit*> given;
    for (int row = 0; row < m_fields->rowCount(); ++row) {
        const auto* field = qobject_cast<QLineEdit*>(m_fields->itemAt(row, QFormLayout::FieldRole)->widget());
        if (!field->text().trimmed().isEmpty())
            given.push_back(field);
    }
    if (given.empty())
        return m_fields->itemAt(0, QFormLayout::FieldRole)->widget()->setFocus();
    const FileContext files = m_context.document.snapshot().files;
    m_context.document.edit(tr("Define"), [&](Workspace& workspace) {
        for (const QLineEdit* field : given) {
            const auto hasFile = [&](const ProgramSpec& program) {
                return std::ranges::any_of(program.sources, [&](const std::string& path) {
                    return qt(files.resolve(path).string()) == field->property("file");
                });
            };
            // A header may belong to any program.
            const bool isInSource = std::ranges::any_of(workspace.programs, hasFile);
            for (ProgramSpec& program : workspace.programs) {
                if (isInSource ? hasFile(program) : !program.isCompiled())
                    program.defines.push_back(
                        {field->accessibleName().toStdString(), field->text().trimmed().toStdString()});
            }
        }
    });
    m_context.runs.build();
}

} // namespace kiln
