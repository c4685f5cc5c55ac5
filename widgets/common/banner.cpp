#include "widgets/common/banner.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QPushButton>
#include <QToolButton>

namespace kiln {
namespace {

/// The text takes the banner's width, so the layout need not measure it at other widths.
class BannerText : public Message
{
public:
    QSize sizeHint() const override { return {1, fontMetrics().height()}; }
    QSize minimumSizeHint() const override { return sizeHint(); }
};

} // namespace

Banner::Banner(QWidget* parent)
    : QFrame(parent)
    , m_message(new BannerText)
    , m_buttons(new QHBoxLayout)
{
    setSurface(this, Surface::Banner);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    makeRow(this, {{m_message, 1}, m_buttons}, {10, 5, 6, 5});
    hide();
}

void Banner::display(const QString& text, const std::vector<Choice>& choices)
{
    for (QAbstractButton* old : findChildren<QAbstractButton*>()) {
        old->hide();
        old->deleteLater(); // its own click may have led here
    }
    m_message->display(text);
    for (const Choice& choice : choices) {
        auto* button = new QPushButton(choice.label);
        connect(button, &QPushButton::clicked, this, [this, action = choice.action] {
            hide();
            action();
        });
        m_buttons->addWidget(button);
    }
    if (choices.empty()) {
        auto* close = new QToolButton;
        close->setIcon(themedIcon("close"));
        close->setToolTip(tr("Dismiss"));
        close->setAccessibleName(tr("Dismiss"));
        connect(close, &QToolButton::clicked, this, &QWidget::hide);
        m_buttons->addWidget(close);
    }
    show();
}

} // namespace kiln
