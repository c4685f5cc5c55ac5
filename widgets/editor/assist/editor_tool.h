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
    SourceEditor* editor() const { return m_editor; }

    /// Closes the popup, and forgets any answer that is still to come.
    virtual void dismiss() = 0;
    virtual void typed(char) {}
    /// The text, the caret or the scroll position has changed.
    virtual void follow() {}
    /// Whether the tool has used the key up.
    virtual bool takeKey(const QKeyEvent& key) = 0;

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QPointer<SourceEditor> m_editor;
};

} // namespace kiln
