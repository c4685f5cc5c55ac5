#pragma once

#include <QColor>
#include <QMargins>

class QFrame;
class QWidget;

/// What one widget can ask of Kiln's style.
namespace kiln {

/// The colour of a label's or a header's text, or of a field's outline.
enum class Tone { Plain, Muted, Good, Warning, Error };

void setTone(QWidget* widget, Tone tone);
Tone toneOf(const QWidget* widget, Tone usual = Tone::Plain);
QColor colorOf(Tone tone);

/// Around the text of a button or a chooser, or of each tab, cell or heading.
void setPadding(QWidget* widget, const QMargins& padding);
QMargins paddingOf(const QWidget* widget, const QMargins& usual);
constexpr QMargins smallTabs(8, 4, 8, 6), lowChooser(5, 1, 2, 1);

enum class Surface {
    None,
    Banner, ///< stands out
    Note, ///< with a line below
    Footer, ///< with a line above
    Card,
    Popup,
    Ring, ///< only an outline, round what has the focus
};

void setSurface(QFrame* frame, Surface surface);
Surface surfaceOf(const QWidget* widget);

/// For a checkable button whose icon tells its state.
void setUnmarked(QWidget* button);
bool isUnmarked(const QWidget* button);

/// Gives it the ground of editors and tables.
void fillWithBase(QWidget* widget);

} // namespace kiln
