#include "widgets/common/labels.h"

#include <QComboBox>
#include <QPainter>

#include <filesystem>

namespace kiln {
namespace {

/// It takes whatever room there is, so its text need not be measured.
class Hint : public Message
{
public:
    QSize sizeHint() const override { return {0, 0}; }
    QSize minimumSizeHint() const override { return {0, 0}; }
    bool hasHeightForWidth() const override { return false; }
    int heightForWidth(int) const override { return -1; }
};

} // namespace

QString fileNameOf(const std::string& path)
{
    return qt(std::filesystem::path(path).filename().string());
}

QString toolTipOf(const QString& text)
{
    const QString style = text.size() > 80 ? "pre-wrap" : "pre";
    return text.isEmpty() ? text : "<p style='white-space:" + style + "'>" + text.toHtmlEscaped() + "</p>";
}

QString withoutMnemonics(QString text)
{
    return text.replace('&', "&&");
}

void setChoices(QComboBox* box, const QStringList& items)
{
    QStringList old;
    for (int i = 0; i < box->count(); ++i)
        old << box->itemText(i);
    if (old != items) {
        box->clear();
        box->addItems(items);
    }
}

Message::Message(QWidget* parent)
    : QLabel(parent)
{
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setMinimumWidth(1); // a long path must not widen its panel
    hide();
}

void Message::display(const QString& text, Tone tone)
{
    setText(text);
    setTone(this, tone);
    if (parent() || text.isEmpty())
        setHidden(text.isEmpty());
    else // it shows with the parent that it gets, and not as a window now
        setAttribute(Qt::WA_WState_ExplicitShowHide, false);
}

/// The text becomes selectable only on hover, since selectable text takes several times as long to lay out.
void Message::enterEvent(QEnterEvent*)
{
    setTextInteractionFlags(Qt::TextSelectableByMouse);
}

ElidedLabel::ElidedLabel(Tone tone, QWidget* parent)
    : QLabel(parent)
{
    setTextFormat(Qt::PlainText);
    setTone(this, tone);
}

QSize ElidedLabel::minimumSizeHint() const
{
    return {0, QLabel::minimumSizeHint().height()};
}

void ElidedLabel::paintEvent(QPaintEvent*)
{
    const QString shown = fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1);
    setToolTip(shown == text() ? QString() : toolTipOf(text()));
    QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()), shown);
}

HintStack::HintStack(QWidget* content)
    : m_hint(new Hint)
{
    fillWithBase(m_hint);
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setContentsMargins(16, 4, 16, 4);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setTone(m_hint, Tone::Muted);
    addWidget(m_hint); // first, since the first is laid out at once
    if (content)
        setContent(content);
}

void HintStack::setContent(QWidget* content)
{
    addWidget(content);
}

void HintStack::setHint(const QString& hint)
{
    m_hint->setText(hint);
    setCurrentIndex(hint.isEmpty() ? 1 : 0);
}

void HintStack::showEvent(QShowEvent*)
{
    setHint(m_hint->text());
}

} // namespace kiln
