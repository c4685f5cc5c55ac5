#pragma once

#include "widgets/common/text_view.h"

namespace kiln {

class SourceEditor : public TextView
{
    Q_OBJECT

public:
    SourceEditor(std::string path, std::string_view text);

    const std::string& path() const { return m_path; }

    /// Line and column count from 1, and columns count characters.
    void goTo(int line, int column);

    long positionOf(int line, int column) const;
    std::string_view lineEnd() const;

    /// One undoable edit.
    void replaceBytes(long start, long end, std::string_view bytes);
    /// Replaces only the part that differs, so that the caret, the scroll position and folds stay.
    void changeTo(std::string_view text);
    /// Of the selected lines, or the caret's.
    void toggleComment();
    /// Of the block around the caret.
    void toggleFold();

    void undo() override;
    void redo() override;
    void cut() override;
    void paste() override;
    /// A script that holds kernels in strings is edited as kernel source.
    bool isPython() const { return m_isPython; }

signals:
    void escapePressed();
    /// Scintilla's styles have been set anew.
    void restyled();
    /// Asks for the entries of a context menu.
    void menuRequested(QMenu* menu);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void adoptStyleOf(std::string_view text);
    void indentAfter(int character);
    void restyle();
    void fitMargin();

    const char* commentMark() const { return isPython() ? "#" : "//"; }

    std::function<void()> m_restyleLexer;
    std::string m_path;
    bool m_isPython;
};

} // namespace kiln
