#include "widgets/common/labels.h"

#include <QComboBox>
#include <QPainter>
#include <QStyle>

#include <array>
#include <filesystem>

namespace kiln {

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

void setTone(QWidget* widget, Tone tone)
{
    constexpr std::array names{"plain", "muted", "good", "warning", "error"};
    const QString name = names.at(static_cast<std::size_t>(tone));
    if (widget->property("tone") == name)
        return;
    widget->setProperty("tone", name);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

Message::Message(QWidget* parent)
    : QLabel(parent)
{
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setMinimumWidth(1); // a long path must not widen its panel
    hide();
}

void Message::display(const QString& text, Tone tone)
{
    setText(text);
    setTone(this, tone);
    setHidden(text.isEmpty());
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

HintStack::HintStack(QWidget* content, QWidget* parent)
    : QStackedWidget(parent)
    , m_hint(new Message)
{
    m_hint->setObjectName("hint");
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setContentsMargins(16, 4, 16, 4);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setTone(m_hint, Tone::Muted);
    addWidget(content);
    addWidget(m_hint);
}

void HintStack::setHint(const QString& hint)
{
    m_hint->setText(hint);
    setCurrentIndex(hint.isEmpty() ? 0 : 1);
}

} // namespace kiln
