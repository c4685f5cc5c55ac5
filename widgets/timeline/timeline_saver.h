#pragma once

#include "core/session/delay.h"
#include "core/session/task_runner.h"
#include "widgets/common/banner.h"

#include <filesystem>

namespace kiln {

class Document;
struct FinishedRun;

/// Asks for a file, writes it on another thread, and says how that is going.
class TimelineSaver : public Banner
{
    Q_OBJECT

public:
    TimelineSaver();

    /// The document gives the folder and the name to begin with.
    void saveTraceAs(Document& document, const std::shared_ptr<const FinishedRun>& run, bool isTable);
    void savePictureAs(Document& document, const QImage& picture);
    bool isSaving() const { return !m_saving.isEmpty(); }

private:
    using Writer = std::function<void(const std::filesystem::path&, const std::stop_token&)>;

    void ask(Document& document, const QString& kind, const QString& suffix, const Writer& write);
    void save(const std::filesystem::path& path, const Writer& write);

    Delay m_progressDelay{500};
    Delay m_mentionTime{4000};
    QStringList m_saving; ///< the files' names, in the order that they are written
    TaskRunner m_runner;
    std::deque<Task> m_tasks;
};

} // namespace kiln
