#pragma once

#include "widgets/common/style/looks.h"

#include <QLabel>
#include <QStackedWidget>

class QComboBox;

namespace kiln {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString fileNameOf(const std::string& path);

/// Escapes text for a tool tip, which would otherwise read the user's text as HTML.
QString toolTipOf(const QString& text);
/// Escapes text for a tab, button or menu, which would otherwise read & as a shortcut.
QString withoutMnemonics(QString text);

/// Refills a combo box only if its items differ, so that an open list is not disturbed.
void setChoices(QComboBox* box, const QStringList& items);

/// Plain text that wraps, and takes no room while it is empty.
class Message : public QLabel
{
public:
    explicit Message(QWidget* parent = nullptr);
    void display(const QString& text, Tone tone = Tone::Plain);

protected:
    void enterEvent(QEnterEvent* event) override;
};

/// One line of plain text that is elided when space is short, and then has its whole text as a tool tip.
class ElidedLabel : public QLabel
{
public:
    explicit ElidedLabel(Tone tone = Tone::Plain, QWidget* parent = nullptr);
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A panel's content or, while it has none, a line that says what to do next.
class HintStack : public QStackedWidget
{
public:
    /// Content that is costly to make can be added later, when the hint is about to be hidden.
    explicit HintStack(QWidget* content = nullptr);
    void setContent(QWidget* content);
    /// An empty hint shows the content.
    void setHint(const QString& hint);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLabel* m_hint;
};

} // namespace kiln
