#include "widgets/launch/steps/name_field.h"

#include "core/model/error.h"
#include "core/session/document.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"

#include <QScopedValueRollback>

namespace kiln {

NameField::NameField(Document& document, std::string key, Rename rename)
    : m_document(document)
    , m_key(std::move(key))
    , m_rename(std::move(rename))
{
    connect(this, &QLineEdit::textEdited, this, &NameField::take);
    connect(this, &QLineEdit::editingFinished, this, [this] {
        m_basis.reset();
        m_refusal.clear();
        emit refusalChanged();
    });
}

void NameField::display(const std::string& name)
{
    if (!m_isTaking && m_refusal.isEmpty() && textOf(this) != name)
        setText(qt(name));
}

void NameField::take()
{
    const QScopedValueRollback taking(m_isTaking, true);
    // Anything else that has changed the workspace since must not be taken back.
    if (!m_basis || m_document.workspace() != m_result)
        m_basis = m_document.workspace();
    m_result = *m_basis;
    m_refusal = qt(attempt([this] { m_rename(m_result, textOf(this)); }).message);
    m_document.edit(
        tr("Edit %1").arg(accessibleName()), [this](Workspace& workspace) { workspace = m_result; }, m_key);
    emit refusalChanged();
}

} // namespace kiln
