#pragma once

#include "core/model/code.h"
#include "core/model/error.h"

#include <QComboBox>
#include <QPointer>

namespace kiln {

class SourceEditor;

/// Lists the current editor's kernels and functions, and shows the one that holds the caret.
class OutlineBox : public QComboBox
{
public:
    OutlineBox();

    /// May be null.
    void setEditor(SourceEditor* editor);
    /// After a failure, the box shows the failure instead of the outline.
    void setOutline(std::vector<OutlineEntry> outline, const Outcome& outcome);

    void showPopup() override;

private:
    void shift(std::size_t position, long bytes);
    void followCaret();
    void goTo(int index);

    QPointer<SourceEditor> m_editor;
    std::vector<OutlineEntry> m_outline; ///< kept in step with edits
};

} // namespace kiln
