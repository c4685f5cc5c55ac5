#pragma once

#include "widgets/common/controllers.h"

#include <QMessageBox>
#include <QPointer>

namespace kiln {

/// Asks before the first run of a folder's Python, and remembers a yes.
class PythonConsent : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController>;

    PythonConsent(const Context& context, QWidget* window);

private:
    void ask();

    Context m_context;
    QWidget* m_window;
    QPointer<QMessageBox> m_question;
};

} // namespace kiln
