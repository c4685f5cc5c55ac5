#pragma once

#include "widgets/buffers/view/view_settings.h"
#include "widgets/common/controllers.h"

#include <QWidget>

#include <map>
#include <memory>

class QStackedWidget;

namespace kiln {

class BufferPage;
class DifferenceBar;
struct FinishedRun;
class Navigator;
struct PaneButtons;
class PaneHead;
class SearchBar;
class StatisticsBar;
class TaskBar;

/// One buffer of the last run in one view, with its statistics. All but forget() and setRole() need a run with buffers.
class BufferPane : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, RunController, DataController, Navigation>;

    BufferPane(const Context& context, const PaneButtons& buttons);

    void takeRun();
    /// Drops the user's choices, since they were made for another document.
    void forget();
    void setRole(bool isAlone, bool isActive);

    void showBuffer(const std::string& name);
    /// Compares a check's buffer with its expected values, at the first difference.
    void showCheck(std::uint32_t check);
    void showElement(const std::string& buffer, std::uint64_t index, bool againstOtherDevice);
    void change(const std::function<void(ViewSettings&)>& change);
    void focusView();

    const BufferResult& buffer() const { return *m_buffer; }
    /// The selected element, in terms of the buffer's own type.
    std::optional<Position> ownPosition() const;
    BufferPage& page() const { return *m_page; }
    PaneHead& head() const { return *m_head; }
    Navigator& navigator() const { return *m_navigator; }

signals:
    void touched();
    /// Emitted when the pane shows another buffer, view or comparison.
    void changed();
    void moved();
    void menuRequested(const QPoint& position);
    void typesRequested(const QPoint& position);

protected:
    bool event(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void connectBars();
    void followRenames(const RunResult& before, const RunResult& after);
    void openPage();
    void refresh();
    void describe();
    void showPlace();
    void showFailure(const QString& message);

    Context m_context;
    PaneHead* m_head;
    SearchBar* m_search;
    QStackedWidget* m_stack;
    TaskBar* m_tasks;
    DifferenceBar* m_difference;
    StatisticsBar* m_statistics;
    Navigator* m_navigator;

    std::string m_chosen; ///< the buffer that the user last asked for
    std::shared_ptr<const FinishedRun> m_run;
    const BufferResult* m_buffer = nullptr; ///< in m_run
    std::map<std::string, BufferPage*> m_pages;
    BufferPage* m_page = nullptr;
    /// What the two bars were last asked about, so that a change of view starts no scan.
    std::optional<std::pair<DataSource, std::optional<std::uint32_t>>> m_summarised;
    std::optional<Reference> m_compared;
};

} // namespace kiln
