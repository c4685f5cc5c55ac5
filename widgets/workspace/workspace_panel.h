#pragma once

#include "core/model/workspace.h"
#include "widgets/common/controllers.h"
#include "widgets/workspace/workspace_actions.h"

#include <QWidget>

class QTreeWidget;
class QTreeWidgetItem;

namespace kiln {

class HintStack;
class Message;

/// An outline of the workspace. A click shows an entry in its own panel, and a double click edits it.
class WorkspacePanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, InspectionController, RunController, Navigation>;

    explicit WorkspacePanel(const Context& context);

    WorkspaceActions& edits() const { return *m_actions; }

private:
    void fill();
    using Kind = WorkspaceEntry::Kind;

    QWidget* makeButtons();
    QTreeWidgetItem* addSection(const QString& title);
    QTreeWidgetItem* addEntry(QTreeWidgetItem* parent, Kind kind, const QString& key, const std::string& place,
                              const std::string& name, const std::string& value, bool guessed = false);
    void addSteps(QTreeWidgetItem* section);
    void reveal(QTreeWidgetItem* item);
    void editEntry(QTreeWidgetItem* item);
    void takeTyped(QTreeWidgetItem* item, int column);

    Context m_context;
    QTreeWidget* m_tree;
    WorkspaceActions* m_actions;
    Message* m_problem;
    HintStack* m_stack = nullptr;
    std::vector<std::string> m_shownFiles;
    std::string m_shownProblem;
    QStringList m_collapsed; ///< the sections' titles
};

} // namespace kiln
