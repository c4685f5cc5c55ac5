#pragma once

#include "widgets/editor/source_editor.h"

#include <QPointer>

class QKeyEvent;

namespace kiln {

/// Something that pops up in whichever editor is current.
class EditorTool : public QObject
{
public:
    using QObject::QObject;

    /// May be null.
    void setEditor(SourceEditor* editor);

protected:
    /// Also returns null while the editor is being destroyed, when it still gets events but is only a QWidget.
    SourceEditor* editor() const { return qobject_cast<SourceEditor*>(m_editor); }

    /// Closes the popup, and forgets any answer that is still to come.
    virtual void dismiss() = 0;
    virtual void typed(char) {}
    /// The text, the caret or the scroll position has changed.
    virtual void follow() {}
    /// Returns whether the tool has consumed the key.
    virtual bool takeKey(const QKeyEvent& key) = 0;

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QPointer<QObject> m_editor;
};

} // namespace kiln
