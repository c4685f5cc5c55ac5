#pragma once

#include <QWidget>

#include <optional>
#include <vector>

namespace kiln {

class ElidedLabel;

struct LegendEntry
{
    QColor color;
    QString text;

    bool operator==(const LegendEntry&) const = default;
};

/// A view's one line of text: what is under the pointer or else a note, the legend, and progress. It keeps its height,
/// so that the picture never moves and nothing covers it.
class Caption : public QWidget
{
public:
    explicit Caption(QWidget* parent = nullptr);

    /// The caption shows the first of these four that is set.
    void setProblem(const QString& text);
    void setReadOut(const QString& text);
    void setProgress(std::optional<double> fraction);
    void setNote(const QString& text);

    void setLegend(std::vector<LegendEntry> legend);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();
    int widthOf(const LegendEntry& entry) const;

    ElidedLabel* m_label;
    QString m_problem, m_readOut, m_note;
    std::optional<double> m_progress;
    std::vector<LegendEntry> m_legend;
    int m_legendStart = 0;
};

} // namespace kiln
