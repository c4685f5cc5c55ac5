#pragma once

#include <QAbstractButton>

namespace kiln {

/// A button with a title and a second line, both plain text that is elided when space is short.
class WelcomeCard : public QAbstractButton
{
public:
    enum class Look { Framed, Flat };

    WelcomeCard(const QString& title, const QString& detail, Look look);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    Look m_look;
};

} // namespace kiln
