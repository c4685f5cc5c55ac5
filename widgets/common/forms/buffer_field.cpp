#include "widgets/common/forms/buffer_field.h"

#include "core/edits/data_edits.h"
#include "core/edits/launch_edits.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/planning/launches.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/buffer_dialog.h"
#include "widgets/common/forms/data_files.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QPointer>
#include <QToolButton>

namespace kiln {

QString summaryOf(const BufferSpec* buffer, const Scope& scope)
{
    if (!buffer)
        return {};
    if (const auto* file = std::get_if<Init::File>(&buffer->init.form); file && buffer->shape.empty())
        return fileNameOf(file->path);
    std::string type = buffer->image ? buffer->image->order : buffer->type;
    attempt([&] { type = substitute(type, scope); });
    return qt(fmt::format("{}[{}]", type, valuesText(buffer->shape, scope)));
}

BufferField::BufferField(const Context& context, const KernelInfo& kernel, std::size_t position)
    : m_context(context)
    , m_kernel(kernel)
    , m_position(position)
    , m_chooser(makeChooser(qt(parameterName(kernel, position))))
{
    auto* button = new QToolButton;
    m_edit = button;
    button->setIcon(themedIcon("edit", &Colors::muted));
    button->setToolTip(tr("Edit the buffer's type, shape and first contents"));
    button->setAccessibleName(tr("Edit the buffer of %1").arg(m_chooser->accessibleName()));
    makeRow(this, {{m_chooser, 1}, button}, {}, 2);
    m_chooser->setMinimumWidth(80);
    connect(button, &QToolButton::clicked, this,
            [this] { editBuffer(m_context, m_chooser->currentText().toStdString(), window()); });
    connect(m_chooser, &QComboBox::activated, this, &BufferField::choose);
}

const BufferSpec* BufferField::display(const Value* value)
{
    const bool isImage = m_kernel.parameters[m_position].kind == Parameter::Kind::Image;
    const auto& buffers = m_context.document.workspace().buffers;
    const BufferSpec* given = value && value->word() ? findNamed(buffers, *value->word()) : nullptr;
    QStringList choices;
    m_shown = -1;
    for (const BufferSpec& buffer : buffers) {
        if (&buffer == given)
            m_shown = static_cast<int>(choices.size());
        if (&buffer == given || buffer.image.has_value() == isImage)
            choices << qt(buffer.name);
    }
    m_buffers = static_cast<int>(choices.size());
    m_shown = value && value->isNull() ? m_buffers : m_shown;
    setChoices(m_chooser, choices << "null" << tr("New…") << tr("From a File…"));
    m_chooser->view()->setMinimumWidth(m_chooser->view()->sizeHintForColumn(0) + 24);
    m_chooser->setPlaceholderText(value ? qt(describe(*value)) : tr("none"));
    m_chooser->setCurrentIndex(m_shown);
    m_edit->setEnabled(given != nullptr);
    return given;
}

void BufferField::choose(int index)
{
    Document& document = m_context.document;
    const std::size_t number = m_context.navigation.currentLaunch();
    const int fromEnd = m_chooser->count() - 1 - index;
    if (fromEnd > 1) {
        const std::string name = m_chooser->itemText(index).toStdString();
        return document.edit(tr("Edit %1").arg(m_chooser->accessibleName()), [&](Workspace& workspace) {
            if (index < m_buffers)
                bindBuffer(workspace, m_context.inspection.programs(), document.snapshot().files, number, m_position,
                           name);
            else
                setArgument(launchAt(workspace, number), m_kernel, m_position, {});
        });
    }
    m_chooser->setCurrentIndex(m_shown);
    if (fromEnd == 1) {
        const Workspace& workspace = document.workspace();
        return addBuffer(m_context,
                         bufferFor(workspace, *launchesOf(workspace).at(number).launch, m_kernel, m_position), window(),
                         m_position);
    }
    const QPointer alive(this); // the signature may change while the dialog is open
    if (const QString path = chooseDataFile(m_context.document, window()); alive && !path.isEmpty()) {
        if (const Outcome outcome = attempt([&] { addDataFiles(m_context, {path}, m_position); }); !outcome.ok())
            emit failed(qt(outcome.text()));
    }
}

} // namespace kiln
