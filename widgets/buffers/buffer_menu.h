#pragma once

#include "widgets/buffers/bars/pane_head.h"
#include "widgets/common/controllers.h"

namespace kiln {

class BufferPane;
class BufferPanel;

/// Everything that can be done with the active pane, for the menu bar, the panes' buttons and the right mouse button.
class BufferMenu : public QObject
{
public:
    /// It belongs to the panel.
    using Context = Controllers<RunController, ReplayController, Navigation>;

    BufferMenu(const Context& context, BufferPanel& panel);

    const PaneButtons& buttons() const { return m_buttons; }
    QMenu& types() const { return *m_types; }
    /// Enables and checks the actions to suit the active pane.
    void update();

private:
    using Command = std::function<void(BufferPane&)>;
    using Test = std::function<bool(BufferPane&)>;

    QAction* add(QMenu& menu, const QString& title, const QKeySequence& keys, const Command& command,
                 const Test& isEnabled = {}, const Test& isChecked = {});
    void addViews(QMenu& menu);
    void addSearches(QMenu& menu);
    void addComparisons(QMenu& menu);
    void addHistory(QMenu& menu);
    void addPanes(QMenu& menu);
    void fillTypes();
    void fillReferences();
    void stepBuffer(BufferPane& pane, int step);

    struct Rule
    {
        QAction* action;
        Test isEnabled, isChecked;
    };

    Context m_context;
    BufferPanel& m_panel;
    PaneButtons m_buttons;
    QMenu* m_types = nullptr;
    QAction* m_keep = nullptr;
    std::vector<Rule> m_rules;
};

} // namespace kiln
