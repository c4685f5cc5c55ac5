#pragma once

#include "widgets/buffers/view/view_settings.h"
#include "widgets/common/controllers.h"

#include <QStackedWidget>

#include <memory>

namespace kiln {

class BufferView;
struct FinishedRun;
class TableView;
class TaskBar;

/// One buffer's views in one pane. Each is made when it is first shown and then stays, with its zoom and position.
class BufferPage : public QStackedWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, RunController, DataController, Navigation>;

    BufferPage(const Context& context, TaskBar& tasks);

    ViewSettings& settings() { return m_settings; }
    /// Shows a buffer of the last run according to the settings. The functions below refer to the last call.
    void display(const BufferResult& buffer);

    ViewKind viewKind() const { return m_kind; }
    /// The contents, under the type that they are read as.
    const DataSource& source() const { return m_source; }
    const BufferLayout& bufferLayout() const { return m_layout; }
    /// Absent unless a comparison is chosen and can be made; referenceProblem() says why it cannot.
    const std::optional<Reference>& reference() const { return m_reference; }
    const QString& referenceProblem() const { return m_referenceProblem; }
    /// The side of a comparison that a chart shows.
    std::optional<DataSource::Part> part() const;
    /// Null while a chart is shown.
    TableView* table() const;

    const std::optional<Position>& position() const { return m_position; }
    void goTo(Position position);

signals:
    void moved();
    void failed(const QString& message);

private:
    /// A view, and the data that it was last given.
    struct Entry
    {
        BufferView* view = nullptr;
        std::weak_ptr<const FinishedRun> run;
        DataSource source;
        std::optional<Position> position;
    };

    Entry& entry();
    BufferView* makeView();
    void takeLayout(BufferLayout layout);

    Context m_context;
    TaskBar& m_tasks;
    ViewSettings m_settings;
    ViewKind m_kind = ViewKind::Table;
    DataSource m_source;
    BufferLayout m_layout;
    std::optional<Reference> m_reference;
    QString m_referenceProblem;
    std::optional<Position> m_position;
    std::array<Entry, viewNames.size()> m_entries;
};

} // namespace kiln
