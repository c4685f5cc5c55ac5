#include "widgets/timeline/timeline_saver.h"

#include "core/formats/files.h"
#include "core/formats/trace.h"
#include "core/pipeline/finished_run.h"
#include "core/session/document.h"
#include "widgets/common/labels.h"
#include "widgets/common/save_dialog.h"

#include <QBuffer>

namespace kiln {

namespace fs = std::filesystem;

TimelineSaver::TimelineSaver()
{
    connect(&m_progressDelay, &QTimer::timeout, this, [this] {
        m_mentionTime.stop();
        display(tr("Saving %1…").arg(m_saving.join(", ")),
                {{tr("Cancel"), [this] { std::ranges::for_each(m_tasks, &Task::stop); }}});
    });
    connect(&m_mentionTime, &QTimer::timeout, this, &QWidget::hide);
}

void TimelineSaver::saveTraceAs(Document& document, const std::shared_ptr<const FinishedRun>& run, bool isTable)
{
    ask(document, isTable ? tr("Comma-separated values") : tr("Chrome trace"), isTable ? "csv" : "json",
        [run](const fs::path& path, const std::stop_token& stop) {
            saveTrace(path, run->result, run->target.device.name, stop);
        });
}

void TimelineSaver::savePictureAs(Document& document, const QImage& picture)
{
    ask(document, tr("Picture"), "png", [picture](const fs::path& path, const std::stop_token&) {
        if (qt(path.extension().string()).toLower() != ".png")
            refuse("Cannot write a picture to {}. End the name in .png.", path.string());
        QBuffer bytes;
        if (!picture.save(&bytes, "PNG"))
            refuse("The picture is too large to write. Make the panel smaller.");
        writeAtomically(path, [&](const ByteSink& write) { write(bytes.data().toStdString()); });
    });
}

void TimelineSaver::ask(Document& document, const QString& kind, const QString& suffix, const Writer& write)
{
    const fs::path& file = document.path();
    QFileDialog* dialog = makeSaveDialog(window(), tr("Export Timeline"), qt(file.parent_path().string()),
                                         {QString("%1 (*.%2)").arg(kind, suffix)});
    dialog->selectFile(qt(file.stem().string()) + "-timeline." + suffix);
    askResultFile(dialog, document, this,
                  [this, write](const QString& path, const QString&) { save(path.toStdString(), write); });
}

void TimelineSaver::save(const fs::path& path, const Writer& write)
{
    const auto work = [path, write](const TaskContext& task) { write(path, task.stop()); };
    const auto done = [this, path](const Outcome& outcome) {
        const QString name = m_saving.takeFirst();
        m_tasks.pop_front();
        m_saving.isEmpty() ? m_progressDelay.stop() : m_progressDelay.start();
        outcome.ok() || outcome.status == Status::Stopped ? m_mentionTime.start() : m_mentionTime.stop();
        display(outcome.ok() ? tr("Saved %1.").arg(qt(path.string()))
                             : tr("%1 was not saved. %2").arg(name, qt(outcome.text())));
    };
    m_saving << fileNameOf(path);
    m_tasks.push_back(m_runner.run(work, done));
    m_progressDelay.start();
}

} // namespace kiln
