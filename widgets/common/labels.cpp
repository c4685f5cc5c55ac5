#include "widgets/common/labels.h"

#include <QComboBox>
#include <QPainter>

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

HintStack::HintStack(QWidget* content)
    : m_hint(new Message)
{
    fillWithBase(m_hint);
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setContentsMargins(16, 4, 16, 4);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setTone(m_hint, Tone::Muted);
    if (content)
        addWidget(content);
    addWidget(m_hint);
}

void HintStack::setContent(QWidget* content)
{
    insertWidget(0, content);
}

void HintStack::setHint(const QString& hint)
{
    m_hint->setText(hint);
    setCurrentIndex(hint.isEmpty() ? 0 : count() - 1);
}

} // namespace kiln
