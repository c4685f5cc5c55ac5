#pragma once

#include "widgets/timeline/timeline_state.h"

#include <QWidget>

class QLineEdit;
class QMenu;
class QStackedWidget;
class QTabBar;
class QTimer;

namespace kiln {

class Document;
class HintStack;
class TracksView;
class Message;
class SplitBar;
class SummaryTable;
class TimelineSaver;

/// A run in time: tracks for the host and each queue, or a summary of its kernels and transfers.
class TimelineView : public QWidget
{
    Q_OBJECT

public:
    /// The document gives an export its folder. `emptyHint` shows while there is no run.
    TimelineView(Document& document, QString emptyHint);
    ~TimelineView() override;

    /// Null clears it.
    void setRun(std::shared_ptr<const FinishedRun> run);
    /// See TracksView::setEarlier().
    void setEarlier(bool isEarlier);
    void clearFilter();

    TimelineState& state() { return m_state; }
    QMenu* menu() const { return m_menu; }
    QAction* enlargeAction() const { return m_buttons.enlarge; }

signals:
    /// One of its commands needs it in view.
    void wanted();

private:
    void makeViews();
    QLayout* makeBar();
    void followState();
    void showPage(bool isSummary);
    QImage picture();

    // These are in timeline_menu.cpp.
    void fillMenu();
    QAction* addCommand(const QString& title, const QKeySequence& keys, const std::function<void()>& command);
    QAction* addTrackCommand(const QString& title, const QKeySequence& keys, const std::function<void()>& command,
                             const std::function<bool()>& isEnabled = {});

    Document& m_document;
    QString m_emptyHint;
    std::size_t m_eventCount = 0; ///< of the latest run
    TimelineState m_state;
    HintStack* m_hint;
    QTimer* m_patience; ///< until work on a large run is mentioned
    QMenu* m_menu;
    struct
    {
        QAction *fitSteps, *fitAll, *summary, *enlarge;
    } m_buttons{};

    // These are null until the first run.
    TracksView* m_tracks = nullptr;
    SummaryTable* m_summary = nullptr;
    Message* m_clock = nullptr;
    SplitBar* m_split = nullptr;
    TimelineSaver* m_saver = nullptr;
    QTabBar* m_tabs = nullptr;
    QLineEdit* m_filter = nullptr;
    QStackedWidget *m_strips = nullptr, *m_pages = nullptr;
    HintStack* m_summaryHint = nullptr;
};

} // namespace kiln
