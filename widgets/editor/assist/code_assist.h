#pragma once

#include <QWidget>

class QMenu;

namespace kiln {

class EditorPanel;
class Session;

/// Brings libclang's knowledge to the editors, and its actions to `menu`. The panel owns it.
class CodeAssist : public QObject
{
    Q_OBJECT

public:
    CodeAssist(Session& session, EditorPanel& panel, QMenu& menu);
};

} // namespace kiln
