#pragma once

#include "widgets/common/controllers.h"

#include <QObject>

class QAction;
class QMenu;
class QWidget;

namespace kiln {

/// One row of the workspace's outline.
struct WorkspaceEntry
{
    enum class Kind { None, Param, Buffer, Queue, Step, Check, Source };

    Kind kind = Kind::None;
    std::string key; ///< a name, a path, a step's place or a check's number

    bool operator==(const WorkspaceEntry&) const = default;
};

/// Adding, editing, renaming and removing the workspace's entries, for menus and buttons.
class WorkspaceActions : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, InspectionController, RunController, Navigation>;

    /// The keys that act on the current entry do so only while `panel` has the focus.
    WorkspaceActions(const Context& context, QWidget& panel);

    void setCurrent(const WorkspaceEntry& entry);
    void fillMenu(QMenu& menu) const;

    /// Throws an Error if the name is invalid or taken.
    void rename(const WorkspaceEntry& entry, const std::string& name);

    QList<QAction*> adding() const { return m_adding; }
    QAction* editing() const { return m_edit; }
    QAction* removing() const { return m_remove; }

signals:
    /// Names, and the values of params, are typed in their rows.
    void typingWanted(bool isName);
    void failed(const QString& message);

private:
    void enable();
    void addParam();
    void addDataFile();
    void edit();
    void remove();

    Context m_context;
    QWidget& m_panel;
    WorkspaceEntry m_current;
    QList<QAction*> m_adding;
    QAction* m_edit;
    QAction* m_rename;
    QAction* m_remove;
};

} // namespace kiln
