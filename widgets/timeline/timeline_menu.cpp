#include "widgets/common/style/theme.h"
#include "widgets/timeline/timeline_saver.h"
#include "widgets/timeline/timeline_view.h"
#include "widgets/timeline/tracks_view.h"

#include "widgets/common/panel_parts.h"

#include <QLineEdit>
#include <QMenu>
#include <QTabBar>

namespace kiln {

/// Its keys work anywhere in the window.
QAction* TimelineView::addCommand(const QString& title, const QKeySequence& keys, const std::function<void()>& command)
{
    QAction* action = m_menu->addAction(title, keys, this, [this, command] {
        emit wanted();
        command();
    });
    showKeysInToolTip(action);
    action->setEnabled(false);
    connect(&m_state, &TimelineState::contentChanged, action,
            [this, action] { action->setEnabled(m_state.index() != nullptr); });
    return action;
}

/// Its keys are plain ones, which work while the tracks have the focus.
QAction* TimelineView::addTrackCommand(const QString& title, const QKeySequence& keys,
                                       const std::function<void()>& command, const std::function<bool()>& isEnabled)
{
    QAction* action = addCommand(title, keys, [this, command] {
        showPage(false);
        command();
    });
    action->setShortcutContext(Qt::WidgetShortcut);
    if (isEnabled)
        connect(&m_state, &TimelineState::changed, action, [action, isEnabled] { action->setEnabled(isEnabled()); });
    return action;
}

void TimelineView::fillMenu()
{
    using Fit = TimelineState::Fit;
    const auto hasMarks = [this] { return m_state.selection() || m_state.range(); };
    m_buttons.fitSteps = addTrackCommand(tr("&Fit the Steps"), Qt::Key_Home, [this] { m_state.fit(Fit::Steps); });
    m_buttons.fitSteps->setIconText(tr("Fit steps"));
    m_buttons.fitAll = addTrackCommand(tr("Fit &All"), Qt::Key_End, [this] { m_state.fit(Fit::All); });
    m_buttons.fitAll->setIconText(tr("Fit all"));
    addTrackCommand(
        tr("&Zoom to Selection"), Qt::Key_Z, [this] { m_state.zoomToSelection(); }, hasMarks);
    addTrackCommand(tr("Zoom &In"), Qt::Key_Plus, [this] { m_tracks->zoom(2); });
    addTrackCommand(tr("Zoom &Out"), Qt::Key_Minus, [this] { m_tracks->zoom(0.5); });
    const auto pan = [this](double by) { return [this, by] { m_state.setView(m_state.view().part(by, 1 + by)); }; };
    addTrackCommand(tr("Pan &Left"), Qt::Key_Left, pan(-0.125));
    addTrackCommand(tr("Pan &Right"), Qt::Key_Right, pan(0.125));
    m_menu->addSeparator();

    const auto step = [this](QPoint by) { return [this, by] { m_tracks->stepSelection(by); }; };
    addTrackCommand(tr("Select &Next"), Qt::SHIFT | Qt::Key_Right, step({1, 0}));
    addTrackCommand(tr("Select &Previous"), Qt::SHIFT | Qt::Key_Left, step({-1, 0}));
    addTrackCommand(tr("Select Abo&ve"), Qt::SHIFT | Qt::Key_Up, step({0, -1}));
    addTrackCommand(tr("Select &Below"), Qt::SHIFT | Qt::Key_Down, step({0, 1}));
    const auto hasSelection = [this] { return m_state.selection().has_value(); };
    addTrackCommand(
        tr("&Measure to Selection"), Qt::Key_M, [this] { m_state.measureSelection(); }, hasSelection);
    const auto clear = [this] {
        m_state.setRange({});
        m_state.select({});
    };
    addTrackCommand(tr("&Clear Selection"), Qt::Key_Escape, clear, hasMarks);
    m_menu->addSeparator();

    addCommand(tr("Fil&ter by Name"), Qt::ALT | Qt::Key_Slash, [this] {
        m_filter->setFocus();
        m_filter->selectAll();
    });
    m_buttons.summary =
        addCommand(tr("&Summary"), Qt::ALT | Qt::Key_U, [this] { showPage(m_tabs->currentIndex() == 0); });
    m_buttons.summary->setCheckable(true);
    // It has to work without a run as well, or opening a file would leave the panel large.
    m_buttons.enlarge = m_menu->addAction(themedIcon("enlarge"), tr("&Enlarge"), Qt::CTRL | Qt::SHIFT | Qt::Key_F11);
    m_buttons.enlarge->setCheckable(true);
    m_buttons.enlarge->setToolTip(tr("Enlarge (Ctrl+Shift+F11)"));
    m_buttons.enlarge->setIconVisibleInMenu(false); // it would hide the check mark
    m_menu->addSeparator();

    const auto saveTrace = [this](bool isTable) {
        return [this, isTable] {
            const std::shared_ptr<const TimelineIndex>& index = m_state.index();
            m_saver->saveTraceAs(m_document, {index, &index->run()}, isTable);
        };
    };
    addCommand(tr("E&xport Chrome Trace…"), Qt::CTRL | Qt::ALT | Qt::Key_E, saveTrace(false));
    addCommand(tr("Export CSV…"), Qt::CTRL | Qt::ALT | Qt::Key_C, saveTrace(true));
    addCommand(tr("Export PN&G…"), Qt::CTRL | Qt::ALT | Qt::Key_P,
               [this] { m_saver->savePictureAs(m_document, picture()); });
}

} // namespace kiln
