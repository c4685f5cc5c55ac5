#pragma once

#include "core/model/workspace.h"

#include <QLineEdit>

namespace kiln {

class Document;

/// A name that other parts of the workspace refer to. Each keystroke renames it from what it was when the typing began,
/// so the names that the text passes through leave no trace.
class NameField : public QLineEdit
{
    Q_OBJECT

public:
    /// It throws an Error for a name that is not to be had.
    using Rename = std::function<void(Workspace&, const std::string&)>;

    /// Edits in a row with the same `key` undo together.
    NameField(Document& document, std::string key, Rename rename);

    void display(const std::string& name);
    /// Why the workspace does not have what is typed; empty if it does.
    const QString& refusal() const { return m_refusal; }

signals:
    void refusalChanged();

private:
    void take();

    Document& m_document;
    std::string m_key;
    Rename m_rename;
    std::optional<Workspace> m_basis;
    Workspace m_result; ///< of the last keystroke
    QString m_refusal;
    bool m_isTaking = false;
};

} // namespace kiln
