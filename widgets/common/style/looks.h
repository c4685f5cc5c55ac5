#pragma once

#include <QColor>

class QFrame;
class QWidget;

/// What one widget can ask of Kiln's style.
namespace kiln {

/// The colour of a label's text, or of a field's outline.
enum class Tone { Plain, Muted, Good, Warning, Error };

void setTone(QWidget* widget, Tone tone);
Tone toneOf(const QWidget* widget);
QColor colorOf(Tone tone);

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

/// Marks a checkable button whose arrow shows its state, so that it gets no highlight.
void setExpander(QWidget* button);
bool isExpander(const QWidget* button);

/// Gives the widget the background colour of editors and tables.
void fillWithBase(QWidget* widget);

} // namespace kiln
