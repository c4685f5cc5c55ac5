#pragma once

#include "core/model/workspace.h"

#include <QWidget>

class QTreeWidget;
class QTreeWidgetItem;

namespace kiln {

class HintStack;
class Session;

/// An outline of the workspace. A click shows an entry in its own panel, and a double click edits it.
class WorkspacePanel : public QWidget
{
    Q_OBJECT

public:
    explicit WorkspacePanel(Session& session, QWidget* parent = nullptr);

    /// Asks for a name and adds a param.
    void addParam();

private:
    enum class Kind { None, Param, Buffer, Launch, Check, Source };

    void fill();
    QTreeWidgetItem* addSection(const QString& title);
    QTreeWidgetItem* addEntry(QTreeWidgetItem* parent, Kind kind, const QString& key, const std::string& place,
                              const std::string& name, const std::string& value, bool guessed = false);
    void addSteps(QTreeWidgetItem* parent, const std::vector<Step>& steps, const std::string& outer, int& launches);
    void reveal(QTreeWidgetItem* item);
    void editEntry(QTreeWidgetItem* item);
    void takeParam(QTreeWidgetItem* item);

    Session& m_session;
    QTreeWidget* m_tree;
    HintStack* m_stack;
    std::vector<std::string> m_shownFiles;
    std::string m_shownProblem;
    QStringList m_collapsed; ///< the sections' titles
};

} // namespace kiln
