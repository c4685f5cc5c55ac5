#pragma once

#include <QTimer>

class QAction;
class QMenu;

namespace kiln {

class CodeService;
class EditorPanel;
class EditorTool;
class OutlineBox;
class Session;
class SourceEditor;

/// Connects libclang's analysis to the editors, and adds its actions to `menu`. The panel owns it.
class CodeAssist : public QObject
{
    Q_OBJECT

public:
    CodeAssist(Session& session, EditorPanel& panel, QMenu& menu);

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

    Session& m_session;
    EditorPanel& m_panel;
    CodeService* m_service;
    OutlineBox* m_outline;
    std::vector<EditorTool*> m_tools;
    QList<QAction*> m_actions;
    QTimer m_pause;
};

} // namespace kiln
