#include "widgets/buffers/buffer_saver.h"

#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/data_controller.h"
#include "core/session/run_controller.h"
#include "widgets/buffers/bars/task_bar.h"
#include "widgets/common/save_dialog.h"

#include <QRegularExpression>

namespace kiln {
namespace {

namespace fs = std::filesystem;

QString fileStemOf(const std::string& buffer)
{
    return qt(buffer).replace(QRegularExpression("[^\\w-]", QRegularExpression::UseUnicodePropertiesOption), "_");
}

/// Even the file that the check has now is left alone, since undoing the edit goes back to it.
std::string unusedName(const Document& document, const std::string& buffer)
{
    for (int number = 1;; ++number) {
        std::string name = fmt::format("{}.{}.expected{}.npy", document.path().stem().string(),
                                       fileStemOf(buffer).toStdString(), number > 1 ? fmt::format("-{}", number) : "");
        std::error_code unreadable; // saving will say so
        if (!fs::exists(fs::symlink_status(document.resolve(name), unreadable)))
            return name;
    }
}

/// A check that is replaced keeps its tolerance and its note. Returns what it expected; empty if there was none.
std::string expectFile(Workspace& workspace, const std::string& buffer, std::optional<std::uint32_t> preferred,
                       std::string file)
{
    auto& checks = workspace.checks;
    auto check = std::ranges::find(checks, buffer, &CheckSpec::buffer);
    if (preferred && *preferred < checks.size() && checks[*preferred].buffer == buffer)
        check = checks.begin() + *preferred;
    std::string replaced = check == checks.end() ? "" : describe(check->expect);
    if (check == checks.end())
        check = checks.insert(check, {buffer});
    check->expect = {Init::File{std::move(file)}};
    return replaced;
}

} // namespace

BufferSaver::BufferSaver(const Context& context, TaskBar& tasks)
    : QObject(&tasks)
    , m_context(context)
    , m_tasks(tasks)
{
    connect(&context.document, &Document::opened, this,
            [this] { m_tasks.abandon(tr("Another document was opened first.")); });
    const auto dismiss = [this] {
        if (!m_tasks.isBusy())
            m_tasks.dismiss();
    };
    connect(&context.runs, &RunController::started, this, dismiss);
    connect(&context.document.undoStack(), &QUndoStack::indexChanged, this, dismiss);
}

bool BufferSaver::isSaving() const
{
    return m_tasks.isBusy();
}

bool BufferSaver::isOccupied()
{
    if (m_tasks.isBusy())
        m_tasks.remark(tr("Another file is still being saved. Wait for it, or cancel it."));
    return m_tasks.isBusy();
}

void BufferSaver::saveAs(const DataSource& source)
{
    if (isOccupied())
        return;
    QFileDialog* dialog =
        makeSaveDialog(m_tasks.window(), tr("Save Buffer"), qt(m_context.document.path().parent_path().string()),
                       {tr("NumPy array (*.npy)"), tr("Comma-separated values (*.csv)"), tr("Picture (*.png)"),
                        tr("Raw bytes (*.bin)")},
                       m_filter);
    dialog->selectFile(fileStemOf(source.buffer) + "." + dialog->defaultSuffix());
    askResultFile(dialog, m_context.document, this, [this, source](const QString& path, const QString& filter) {
        m_filter = filter;
        save(source, path.toStdString(), [this, path] { m_tasks.mention(tr("Saved %1.").arg(path)); });
    });
}

void BufferSaver::keepAsExpected(const std::string& buffer, std::optional<std::uint32_t> check)
{
    if (isOccupied())
        return;
    Document& document = m_context.document;
    if (!findNamed(document.workspace().buffers, buffer))
        return m_tasks.display(tr("The workspace no longer has %1. Run again first.").arg(qt(inQuotes(buffer))),
                               Tone::Error);
    const std::string name = unusedName(document, buffer);
    const fs::path path = document.resolve(name);
    save({buffer}, path, [this, &document, buffer, check, name, path] {
        // The workspace may have been saved to another folder meanwhile.
        const std::string file = document.resolve(name) == path ? name : path.string();
        std::string replaced;
        document.edit(tr("Keep %1 as Expected").arg(qt(buffer)),
                      [&](Workspace& workspace) { replaced = expectFile(workspace, buffer, check, file); });
        const QString kept = tr("From the next run on, %1 is checked against %2").arg(qt(buffer), qt(name));
        if (replaced.empty())
            m_tasks.display(kept + ".", Tone::Good);
        else
            m_tasks.display(kept + tr(", in place of %1. Ctrl+Z undoes that.").arg(qt(inQuotes(replaced))),
                            Tone::Warning);
    });
}

void BufferSaver::save(const DataSource& source, const fs::path& path, const std::function<void()>& done)
{
    const QString name = fileNameOf(path);
    const auto reply = m_tasks.begin<std::monostate>(tr("Saving %1…").arg(name), tr("%1 was not saved.").arg(name),
                                                     [done](std::monostate) { done(); });
    m_tasks.task() = m_context.data.save(source, path, reply);
}

} // namespace kiln
