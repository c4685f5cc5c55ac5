#include "widgets/timeline/timeline_saver.h"

#include "core/formats/files.h"
#include "core/formats/trace.h"
#include "core/session/session.h"
#include "widgets/common/labels.h"
#include "widgets/common/save_dialog.h"

#include <QBuffer>

namespace kiln {

namespace fs = std::filesystem;

TimelineSaver::TimelineSaver(QWidget* parent)
    : Banner(parent)
{
    m_progressDelay.setSingleShot(true);
    m_progressDelay.setInterval(500);
    connect(&m_progressDelay, &QTimer::timeout, this, [this] {
        m_mentionTime.stop();
        display(tr("Saving %1…").arg(m_saving.join(", ")), {{tr("Cancel"), [this] { m_queue.stop({}); }}});
    });
    m_mentionTime.setSingleShot(true);
    m_mentionTime.setInterval(4000);
    connect(&m_mentionTime, &QTimer::timeout, this, &QWidget::hide);
}

void TimelineSaver::saveTraceAs(Session& session, const std::shared_ptr<const FinishedRun>& run, bool isTable)
{
    ask(session, isTable ? tr("Comma-separated values") : tr("Chrome trace"), isTable ? "csv" : "json",
        [run](const fs::path& path, const std::stop_token& stop) {
            saveTrace(path, run->result, run->target.device.name, stop);
        });
}

void TimelineSaver::savePictureAs(Session& session, const QImage& picture)
{
    ask(session, tr("Picture"), "png", [picture](const fs::path& path, const std::stop_token&) {
        if (qt(path.extension().string()).toLower() != ".png")
            refuse("Cannot write a picture to {}. End the name in .png.", path.string());
        QBuffer bytes;
        if (!picture.save(&bytes, "PNG"))
            refuse("The picture is too large to write. Make the panel smaller.");
        writeAtomically(path, [&](const ByteSink& write) { write(bytes.data().toStdString()); });
    });
}

void TimelineSaver::ask(Session& session, const QString& kind, const QString& suffix, const Writer& write)
{
    const fs::path& document = session.document().path();
    QFileDialog* dialog = makeSaveDialog(window(), tr("Export Timeline"), qt(document.parent_path().string()),
                                         {QString("%1 (*.%2)").arg(kind, suffix)});
    dialog->selectFile(qt(document.stem().string()) + "-timeline." + suffix);
    askResultFile(dialog, session, this,
                  [this, write](const QString& path, const QString&) { save(path.toStdString(), write); });
}

void TimelineSaver::save(const fs::path& path, const Writer& write)
{
    m_saving << fileNameOf(path);
    m_progressDelay.start();
    m_queue.post({}, [this, path, write](const std::stop_token& stop) {
        const Outcome outcome = attempt([&] { write(path, stop); });
        QMetaObject::invokeMethod(this, [this, path, outcome] {
            const QString name = m_saving.takeFirst();
            m_saving.isEmpty() ? m_progressDelay.stop() : m_progressDelay.start();
            outcome.ok() || outcome.status == Status::Stopped ? m_mentionTime.start() : m_mentionTime.stop();
            display(outcome.ok() ? tr("Saved %1.").arg(qt(path.string()))
                                 : tr("%1 was not saved. %2").arg(name, qt(outcome.text())));
        });
    });
}

} // namespace kiln
