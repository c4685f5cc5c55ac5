#pragma once

#include "core/edits/step_paths.h"
#include "widgets/common/controllers.h"

#include <QObject>

class QAction;
class QMenu;
class QWidget;

namespace kiln {

class StepSelection;

/// All that can be done to the list of steps, for menus and buttons.
class StepActions : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, RunController>;

    /// Keys that the editor has too act only in `panel`.
    StepActions(const Context& context, StepSelection& selection, QWidget& panel);

    /// Keys that a field has too act only there.
    void addListKeysTo(QWidget& list) const;
    void fillMenu(QMenu& menu) const;
    QWidget* makeToolBar() const;
    /// For a panel that shows no list.
    QWidget* makeAddButton(const QString& text = {}) const;

    void move(const StepPath& gap);

private:
    using Change = std::function<StepPath(Workspace&, const StepPath&)>;

    QAction* make(const QString& title, const QString& icon, const QKeySequence& keys, QWidget* scope,
                  const std::function<void()>& work);
    void edit(const QString& title, const Change& change);
    void fillAddMenu();
    void offerKinds(const QWidget* below) const;
    void enable();

    Context m_context;
    StepSelection& m_selection;
    QMenu* m_kinds;
    QMenu* m_kernels;
    QAction *m_add, *m_wrap, *m_duplicate, *m_up, *m_down, *m_disable, *m_remove, *m_runUpTo, *m_queues;
};

} // namespace kiln
