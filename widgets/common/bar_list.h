#pragma once

#include <QWidget>

namespace kiln {

/// Labelled horizontal bars under headings. The bars under one heading share a scale.
class BarList : public QWidget
{
public:
    struct Bar
    {
        QString label, text;
        double value = 0;
    };
    struct Section
    {
        QString title;
        QColor color;
        std::vector<Bar> bars;
    };

    void display(std::vector<Section> sections);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const;

    std::vector<Section> m_sections;
};

} // namespace kiln
