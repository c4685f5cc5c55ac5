#pragma once

#include <QWidget>

class QMenu;

namespace kiln {

class Session;

/// Fills the Program menu. The window owns it.
class ProgramActions : public QObject
{
    Q_OBJECT

public:
    ProgramActions(Session& session, QMenu& menu, QWidget* window);

signals:
    void buildForAllRequested();
    void failed(const QString& message);

private:
    void chooseProgram();
    void chooseFile(const QString& program);
    void saveBinary(const std::string& program, const std::string& path, bool isRaw);

    Session& m_session;
    QWidget* m_window;
};

} // namespace kiln
