#pragma once

#include <QLabel>

// Popups are children of the window rather than windows, so they never take the focus and need no window manager.

namespace kiln {

class SourceEditor;

enum class Side { Above, Below };

/// Shows a popup beside a position's line, on the other side if only that has room. Hides it if the position is out of
/// view. `inset` is how far its text stands from its left edge.
void placePopup(QWidget& popup, const SourceEditor& editor, long position, Side side, int inset);

/// A few lines of text in the code font.
class Tip : public QLabel
{
public:
    Tip(const QString& name, QWidget* window);

    void display(const QString& html, const SourceEditor& editor, long position, Side side);
};

/// Text for a Tip, shown as it is.
QString plainHtml(std::string_view text, const QColor& color);

} // namespace kiln
