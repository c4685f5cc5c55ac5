#include "widgets/common/style/looks.h"

#include "widgets/common/style/theme.h"

#include <QFrame>
#include <QStyle>

namespace kiln {
namespace {

template<typename Look>
Look lookOf(const QWidget* widget, const char* name, const Look& usual = {})
{
    const QVariant value = widget ? widget->property(name) : QVariant();
    return value.isValid() ? value.value<Look>() : usual;
}

} // namespace

void setTone(QWidget* widget, Tone tone)
{
    if (widget->property("tone") == QVariant::fromValue(tone))
        return;
    widget->setProperty("tone", QVariant::fromValue(tone));
    widget->style()->polish(widget);
    widget->update();
}

Tone toneOf(const QWidget* widget, Tone usual)
{
    return lookOf(widget, "tone", usual);
}

QColor colorOf(Tone tone)
{
    const Colors& c = colors();
    return std::array{c.text, c.muted, c.good, c.warning, c.error}.at(static_cast<std::size_t>(tone));
}

void setPadding(QWidget* widget, const QMargins& padding)
{
    widget->setProperty("padding", QVariant::fromValue(padding));
}

QMargins paddingOf(const QWidget* widget, const QMargins& usual)
{
    return lookOf(widget, "padding", usual);
}

void setSurface(QFrame* frame, Surface surface)
{
    frame->setProperty("surface", QVariant::fromValue(surface));
    frame->setFrameShape(QFrame::StyledPanel);
}

Surface surfaceOf(const QWidget* widget)
{
    return lookOf<Surface>(widget, "surface");
}

void setUnmarked(QWidget* button)
{
    button->setProperty("unmarked", true);
}

bool isUnmarked(const QWidget* button)
{
    return lookOf<bool>(button, "unmarked");
}

void fillWithBase(QWidget* widget)
{
    widget->setBackgroundRole(QPalette::Base);
    widget->setAutoFillBackground(true);
}

} // namespace kiln
