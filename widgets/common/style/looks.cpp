#include "widgets/common/style/looks.h"

#include "widgets/common/style/theme.h"

#include <QFrame>
#include <QStyle>

namespace kiln {

void setTone(QWidget* widget, Tone tone)
{
    if (widget->property("tone") == QVariant::fromValue(tone))
        return;
    widget->setProperty("tone", QVariant::fromValue(tone));
    widget->style()->polish(widget);
    widget->update();
}

Tone toneOf(const QWidget* widget)
{
    return widget ? widget->property("tone").value<Tone>() : Tone::Plain;
}

QColor colorOf(Tone tone)
{
    const Colors& c = colors();
    return std::array{c.text, c.muted, c.good, c.warning, c.error}.at(static_cast<std::size_t>(tone));
}

void setSurface(QFrame* frame, Surface surface)
{
    frame->setProperty("surface", QVariant::fromValue(surface));
    frame->setFrameShape(QFrame::StyledPanel);
}

Surface surfaceOf(const QWidget* widget)
{
    return widget ? widget->property("surface").value<Surface>() : Surface::None;
}

void setExpander(QWidget* button)
{
    button->setProperty("expander", true);
}

bool isExpander(const QWidget* button)
{
    return button && button->property("expander").toBool();
}

void fillWithBase(QWidget* widget)
{
    widget->setBackgroundRole(QPalette::Base);
    widget->setAutoFillBackground(true);
}

} // namespace kiln
