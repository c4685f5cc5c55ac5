#include "widgets/window/python_consent.h"

#include "core/session/run_controller.h"
#include "widgets/common/labels.h"

#include <QPushButton>
#include <QSettings>

namespace kiln {
namespace {

constexpr const char* pythonFoldersKey = "pythonFolders";

} // namespace

PythonConsent::PythonConsent(const Context& context, QWidget* window)
    : QObject(window)
    , m_context(context)
    , m_window(window)
{
    connect(&context.runs, &RunController::pythonNeeded, this, &PythonConsent::ask);
    connect(&context.document, &Document::workspaceChanged, this, [&document = context.document] {
        if (!document.mayRunPython() && !pythonFilesOf(document.workspace()).empty()
            && QSettings().value(pythonFoldersKey).toStringList().contains(qt(document.folder().native())))
            document.allowPython();
    });
}

void PythonConsent::ask()
{
    if (m_question)
        return;
    const QString folder = qt(m_context.document.folder().native());
    QStringList files;
    for (const std::string& path : pythonFilesOf(m_context.document.workspace()))
        files << qt(path);
    m_question = new QMessageBox(
        QMessageBox::Question, tr("Run Python"),
        tr("This workspace calls %1. Python can do anything that you can, so run only code that you trust.\n\n"
           "Run Python for the workspaces in this folder, from now on?\n%2")
            .arg(files.join(", "), folder),
        QMessageBox::Cancel, m_window);
    m_question->setAttribute(Qt::WA_DeleteOnClose);
    m_question->setTextFormat(Qt::PlainText);
    const QPushButton* allow = m_question->addButton(tr("&Run Python"), QMessageBox::AcceptRole);
    m_question->setDefaultButton(QMessageBox::Cancel); // Live mode may ask while the user types.
    connect(m_question, &QDialog::finished, this, [this, allow, folder] {
        const QMessageBox* question = std::exchange(m_question, nullptr);
        if (question->clickedButton() != allow || folder != qt(m_context.document.folder().native())) {
            m_context.runs.setAutoRun(false);
            return m_context.runs.stop();
        }
        QSettings().setValue(pythonFoldersKey, QSettings().value(pythonFoldersKey).toStringList() << folder);
        m_context.runs.allowPython();
    });
    m_question->open();
}

} // namespace kiln
