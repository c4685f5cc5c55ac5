#pragma once

#include "widgets/common/labels.h"

#include <QAbstractButton>

namespace kiln {

/// A short name and a value, which may lead somewhere when it is clicked.
class FigureButton : public QAbstractButton
{
public:
    /// `name` is for tool tips and screen readers.
    FigureButton(const QString& name, QString caption);

    /// `action` says what a click does; without one, it does nothing. A warning or an error stands out.
    void display(const QString& value, Tone tone = Tone::Plain, const QString& action = {});
    /// Shows a placeholder until a value arrives. It keeps the old value's width, so that the row does not jump at each
    /// run.
    void displayPending(const QString& mark = QStringLiteral("…"));
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool hitButton(const QPoint& point) const override;

private:
    QString m_caption, m_value;
    int m_textWidth = 0;
    Tone m_tone = Tone::Plain;
    bool m_isLink = false;
};

/// A row of small widgets that wraps instead of hiding any, with a thin line for progress.
class FigureBar : public QWidget
{
public:
    explicit FigureBar(QWidget* parent = nullptr);

protected:
    template<typename Widget>
    Widget* add(Widget* widget)
    {
        widget->setParent(this);
        m_items.push_back(widget);
        return widget;
    }
    /// Call after an item's size or visibility has changed.
    void arrange();
    /// Nothing is drawn for 0.
    void setProgress(double fraction);

    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<QWidget*> m_items;
    double m_progress = 0;
};

} // namespace kiln
