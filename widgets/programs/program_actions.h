#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QMenu;

namespace kiln {

/// Fills the Program menu. The window owns it.
class ProgramActions : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, RunController, Navigation>;

    ProgramActions(const Context& context, QMenu& menu, QWidget* window);

signals:
    void buildForAllRequested();
    void failed(const QString& message);

private:
    void chooseProgram();
    void chooseFile(const QString& program);
    void saveBinary(const std::string& program, const std::string& path, bool isRaw);

    Context m_context;
    QWidget* m_window;
};

} // namespace kiln
