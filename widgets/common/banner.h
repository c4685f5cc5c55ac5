#pragma once

#include <QFrame>

#include <functional>

class QHBoxLayout;

namespace kiln {

class Message;

/// A strip with a message and perhaps some choices. Unlike a dialog, it lets work go on.
class Banner : public QFrame
{
    Q_OBJECT

public:
    struct Choice
    {
        QString label;
        std::function<void()> action;
    };

    explicit Banner(QWidget* parent = nullptr);

    /// With no choices, it gets a close button. Any button hides it.
    void display(const QString& text, const std::vector<Choice>& choices = {});

private:
    Message* m_message;
    QHBoxLayout* m_buttons;
};

} // namespace kiln
