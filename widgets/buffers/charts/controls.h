#pragma once

#include "core/model/plan.h"
#include "widgets/common/interval.h"

#include <QLineEdit>

class QComboBox;
class QSpinBox;
class QToolButton;

// The small controls of a view's row. All of them shrink when the pane is narrow.

namespace kiln {

/// A list of more lanes and fields than this would be slow to fill, and of no use to choose from.
constexpr std::uint32_t mostListedComponents = 256;

QComboBox* compactBox(const QString& name);
QSpinBox* compactSpinBox(const QString& name);
QToolButton* compactButton(const QString& name, const QString& icon = {});

/// Two typed numbers, or none for an automatic range.
class RangeField : public QLineEdit
{
    Q_OBJECT

public:
    explicit RangeField(const QString& name);

    const std::optional<Interval>& range() const { return m_range; }
    void setRange(std::optional<Interval> range);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void rangeEdited();
    /// `problem` is empty once the text is valid again.
    void problemChanged(const QString& problem);

private:
    void read();
    void setProblem(const QString& problem);

    std::optional<Interval> m_range;
};

/// "0.25 to 1", each with the digits that the range's length calls for.
QString rangeText(const Interval& range);
/// A lane's or field's name; the buffer's for a scalar.
QString componentName(const BufferLayout& layout, std::uint32_t component);

} // namespace kiln
