#pragma once

#include "core/session/job_queue.h"
#include "widgets/common/banner.h"

#include <QTimer>

#include <filesystem>

namespace kiln {

class Session;
struct FinishedRun;

/// Asks for a file, writes it on another thread, and says how that is going.
class TimelineSaver : public Banner
{
    Q_OBJECT

public:
    explicit TimelineSaver(QWidget* parent = nullptr);

    /// The session's document gives the folder and the name to begin with.
    void saveTraceAs(Session& session, const std::shared_ptr<const FinishedRun>& run, bool isTable);
    void savePictureAs(Session& session, const QImage& picture);

private:
    using Writer = std::function<void(const std::filesystem::path&, const std::stop_token&)>;

    void ask(Session& session, const QString& kind, const QString& suffix, const Writer& write);
    void save(const std::filesystem::path& path, const Writer& write);

    QTimer m_progressDelay, m_mentionTime;
    QStringList m_saving; ///< the files' names, in the order that they are written
    JobQueue m_queue;
};

} // namespace kiln
