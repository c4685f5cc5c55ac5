#pragma once

#include "core/model/queries.h"
#include "widgets/common/controllers.h"

#include <QObject>

namespace kiln {

class BufferPane;
class SearchBar;
class TaskBar;

/// Takes a pane to an index, a match or a difference. Searches go round the end of the buffer.
class Navigator : public QObject
{
public:
    using Context = Controllers<RunController, DataController>;

    /// It belongs to the pane.
    Navigator(const Context& context, BufferPane& pane, SearchBar& search, TaskBar& tasks);

    void goTo(Position position);
    void goToIndex(const QString& text);

    void openSearch();
    /// By the search bar's condition.
    void findMatch(bool backwards);
    /// The condition also becomes the one that findMatch() goes on with.
    void findFirst(const std::string& condition);

    /// These need a comparison.
    void findDifference(bool backwards);
    void findDifferenceFrom(Position from, bool backwards);

private:
    Position nextPosition(bool backwards) const;
    void findMatchFrom(Position from, bool backwards);
    void find(query::Find query, const QString& ifNone);
    /// Runs `work` with the params of the last run, and shows its Error.
    void tryWithParams(const std::function<void(const Scope&)>& work);

    Context m_context;
    BufferPane& m_pane;
    SearchBar& m_search;
    TaskBar& m_tasks;
};

} // namespace kiln
