#include "widgets/buffers/charts/controls.h"

#include "widgets/common/chart.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QRegularExpression>
#include <QSpinBox>
#include <QToolButton>

namespace kiln {
namespace {

class CompactBox : public QComboBox
{
public:
    QSize sizeHint() const override { return QComboBox::sizeHint().boundedTo({150, 100}); }
    QSize minimumSizeHint() const override { return sizeHint().boundedTo({56, 100}); }

    void showPopup() override
    {
        view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 24, 400));
        QComboBox::showPopup();
    }
};

template<typename Widget>
Widget* named(Widget* widget, const QString& name)
{
    widget->setAccessibleName(name);
    widget->setToolTip(name);
    return widget;
}

} // namespace

QComboBox* compactBox(const QString& name)
{
    QComboBox* box = named(new CompactBox, name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    return box;
}

QSpinBox* compactSpinBox(const QString& name)
{
    QSpinBox* box = named(new QSpinBox, name);
    box->setKeyboardTracking(false); // each digit on the way would start a scan
    box->setAccelerated(true);
    box->setAlignment(Qt::AlignRight);
    box->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    box->setMinimumWidth(64);
    box->setMaximumWidth(box->fontMetrics().horizontalAdvance("width 000000") + 24);
    return box;
}

QToolButton* compactButton(const QString& name, const QString& icon)
{
    QToolButton* button = named(new QToolButton, name);
    button->setFocusPolicy(Qt::TabFocus);
    if (!icon.isEmpty())
        button->setIcon(themedIcon(icon));
    return button;
}

RangeField::RangeField(const QString& name)
{
    setAccessibleName(name);
    setToolTip(tr("%1: two numbers, such as 0 to 1. While this is empty, the data decide.").arg(name));
    setPlaceholderText(tr("auto range"));
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    connect(this, &QLineEdit::editingFinished, this, &RangeField::read);
}

QSize RangeField::sizeHint() const
{
    return {fontMetrics().horizontalAdvance("-0.125 to 0.125") + 12, QLineEdit::sizeHint().height()};
}

QSize RangeField::minimumSizeHint() const
{
    return {48, sizeHint().height()};
}

void RangeField::setRange(std::optional<Interval> range)
{
    m_range = range;
    setText(range ? rangeText(*range) : QString());
    setCursorPosition(0);
    setProblem({});
}

void RangeField::setProblem(const QString& problem)
{
    setTone(this, problem.isEmpty() ? Tone::Plain : Tone::Error);
    emit problemChanged(problem);
}

void RangeField::read()
{
    if (!isModified())
        return;
    setModified(false);
    static const QRegularExpression separator(R"(to|\.\.|[,;\s])");
    const QStringList words = text().split(separator, Qt::SkipEmptyParts);
    std::optional<Interval> range;
    if (!text().trimmed().isEmpty()) {
        bool hasLow = false, hasHigh = false;
        range = {words.value(0).toDouble(&hasLow), words.value(1).toDouble(&hasHigh)};
        if (words.size() != 2 || !hasLow || !hasHigh || !std::isfinite(range->low) || !std::isfinite(range->high))
            return setProblem(tr("A range is two finite numbers, such as 0 to 1.5."));
        if (range->low >= range->high)
            return setProblem(tr("A range goes from a lower number to a higher one."));
        range = range->divisible();
    }
    m_range = range;
    setProblem({});
    emit rangeEdited();
}

QString rangeText(const Interval& range)
{
    const double step = range.divisible().halfLength() / 50;
    return RangeField::tr("%1 to %2").arg(scaleLabel(range.low, step), scaleLabel(range.high, step));
}

QString componentName(const BufferLayout& layout, std::uint32_t component)
{
    const std::string& name = layout.type.components.at(component).name;
    return qt(name.empty() ? layout.name : name);
}

} // namespace kiln
