#pragma once

#include "core/session/delay.h"
#include "widgets/common/controllers.h"

class QAction;
class QMenu;

namespace kiln {

class CodeController;
class EditorPanel;
class EditorTool;
class OutlineBox;
class SourceEditor;

/// Connects libclang's analysis to the editors, and adds its actions to `menu`. The panel owns it.
class CodeAssist : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, RunController, Navigation>;

    CodeAssist(const Context& context, EditorPanel& panel, QMenu& menu);

signals:
    /// Typing has paused, and the current editor's text is on its way to libclang.
    void analysing();
    /// The editor shows the answer, or that there is none.
    void analysed();

private:
    void attach(SourceEditor* editor);
    void switchEditor();
    void analyse();
    void showDriverMarks();

    Context m_context;
    EditorPanel& m_panel;
    CodeController* m_service;
    OutlineBox* m_outline;
    std::vector<EditorTool*> m_tools;
    QList<QAction*> m_actions;
    Delay m_pause;
};

} // namespace kiln
