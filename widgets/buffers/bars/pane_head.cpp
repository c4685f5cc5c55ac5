#include "widgets/buffers/bars/pane_head.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QComboBox>
#include <QEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QTabBar>
#include <QToolButton>

namespace kiln {
namespace {

QToolButton* buttonFor(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAccessibleName(action->iconText());
    button->setFocusPolicy(Qt::NoFocus); // each has a shortcut
    return button;
}

QToolButton* buttonFor(QMenu* menu, const QString& icon, const QString& name)
{
    auto* button = new QToolButton;
    button->setIcon(themedIcon(icon));
    button->setText(name);
    button->setAccessibleName(name);
    button->setToolTip(name);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QToolButton::clicked, menu,
                     [button, menu] { menu->popup(button->mapToGlobal(QPoint(0, button->height()))); });
    return button;
}

} // namespace

PaneHead::PaneHead(const PaneButtons& buttons)
    : m_buffers(new QComboBox)
    , m_tabs(new QTabBar)
    , m_views(new QComboBox)
    , m_index(new QLineEdit)
    , m_compare(buttonFor(buttons.compare, "compare", tr("Compare")))
    , m_split(buttonFor(buttons.split))
    , m_enlarge(buttonFor(buttons.enlarge))
    , m_close(buttonFor(buttons.close))
{
    const int character = fontMetrics().averageCharWidth();
    m_buffers->setAccessibleName(tr("Buffer shown"));
    m_buffers->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_buffers->setMinimumWidth(9 * character);
    m_buffers->setMaximumWidth(24 * character);
    m_tabs->setAccessibleName(tr("Views"));
    m_tabs->setUsesScrollButtons(false);
    m_views->setAccessibleName(tr("View"));
    m_views->setMinimumWidth(9 * character);
    for (const char* name : viewNames) {
        m_tabs->addTab(tr(name));
        m_views->addItem(tr(name));
    }
    m_index->setAccessibleName(tr("Go to index"));
    m_index->setToolTip(tr("Go to a flat index, or one for each axis, slowest first: 12, 40"));
    m_index->setMinimumWidth(7 * character);
    m_index->setMaximumWidth(16 * character);
    setPlace({});

    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* layout = makeRow(this, {}, {4, 2, 2, 2}, 2);
    for (QWidget* widget :
         QWidgetList{m_buffers, m_tabs, m_views, m_compare, m_index, buttonFor(buttons.all, "more", tr("Buffer menu")),
                     m_split, m_enlarge, m_close}) {
        if (widget == m_index)
            layout->addStretch();
        layout->addWidget(widget, widget == m_index ? 1 : 0);
        widget->installEventFilter(this);
    }

    connect(m_buffers, &QComboBox::textActivated, this, &PaneHead::bufferChosen);
    connect(m_views, &QComboBox::activated, this, [this](int index) { emit viewChosen(ViewKind(index)); });
    // A click on the tab that Kiln picked makes it the user's choice too.
    for (const auto signal : {&QTabBar::currentChanged, &QTabBar::tabBarClicked}) {
        connect(m_tabs, signal, this, [this](int index) {
            if (index >= 0)
                emit viewChosen(ViewKind(index));
        });
    }
    connect(m_index, &QLineEdit::returnPressed, this, [this] { emit indexEntered(m_index->text()); });
}

void PaneHead::setBuffers(const QStringList& names)
{
    setChoices(m_buffers, names);
}

void PaneHead::display(const QString& buffer, ViewKind view)
{
    const QSignalBlocker quiet(m_tabs);
    m_buffers->setCurrentText(buffer);
    m_tabs->setCurrentIndex(static_cast<int>(view));
    m_views->setCurrentIndex(static_cast<int>(view));
}

void PaneHead::setPlace(const QString& place)
{
    m_index->setPlaceholderText(place.isEmpty() ? tr("Go to index") : place);
    if (!m_index->hasFocus())
        m_index->clear();
}

void PaneHead::setRole(bool isAlone, bool isActive)
{
    m_isAlone = isAlone;
    m_isActive = isActive;
    fit();
    update();
}

void PaneHead::focusIndex()
{
    m_index->setFocus();
    m_index->selectAll();
}

void PaneHead::popUpComparisons()
{
    m_compare->click();
}

void PaneHead::fit()
{
    const int room = width() / fontMetrics().averageCharWidth();
    const bool hasTabs = room >= 96;
    m_tabs->setVisible(hasTabs);
    m_views->setVisible(!hasTabs);
    m_compare->setToolButtonStyle(room >= 80 ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
    m_split->setVisible(room >= 72);
    m_enlarge->setVisible(room >= 46);
    m_compare->setVisible(room >= 42);
    m_close->setVisible(!m_isAlone);
}

bool PaneHead::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonPress)
        emit touched();
    return false;
}

void PaneHead::resizeEvent(QResizeEvent*)
{
    fit();
}

void PaneHead::paintEvent(QPaintEvent*)
{
    if (m_isActive && !m_isAlone)
        QPainter(this).fillRect(0, 0, width(), 2, colors().accent);
}

} // namespace kiln
