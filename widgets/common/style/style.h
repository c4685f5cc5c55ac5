#pragma once

#include <QProxyStyle>

#include <optional>

class QStyleOptionComboBox;
class QStyleOptionDockWidget;
class QStyleOptionHeader;
class QStyleOptionMenuItem;
class QStyleOptionToolButton;
class QStyleOptionViewItem;

namespace kiln {

/// Fusion, made flat and given the theme's colours. A style sheet could do that too, but it doubles the time to start.
class Style : public QProxyStyle
{
public:
    Style();

    using QProxyStyle::polish;
    void polish(QWidget* widget) override;
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* answer) const override;
    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override;

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                           const QWidget* widget) const override;
    QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override;
    QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                         const QWidget* widget) const override;

    // These are in style_painting.cpp.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override;

private:
    static QMargins buttonPadding(const QWidget* button);
    /// The room beside the text of a cell that has one line and nothing else, or none for any other cell. Most are
    /// such, and Fusion would lay their text out three times.
    static std::optional<QMargins> marginsIfPlain(const QStyleOptionViewItem& cell, const QWidget* view);

    /// Fusion's own label, with its text in another colour.
    template<typename Option>
    void drawLabel(ControlElement element, Option option, const QColor& color, QPainter* painter,
                   const QWidget* widget) const;
    /// Returns whether it could.
    bool drawPlainCell(const QStyleOptionViewItem& cell, QPainter* painter, const QWidget* view) const;
    void drawHeading(const QStyleOptionHeader& heading, QPainter* painter, const QWidget* header) const;
    void drawChoice(QStyleOptionComboBox chooser, QPainter* painter, const QWidget* widget) const;
    void drawMenuBarItem(const QStyleOptionMenuItem& item, QPainter* painter) const;
    void drawDockTitle(const QStyleOptionDockWidget& title, QPainter* painter, const QWidget* widget) const;
    void drawToolButton(const QStyleOptionToolButton& button, QPainter* painter, const QWidget* widget) const;
};

} // namespace kiln
