#pragma once

#include "core/model/queries.h"
#include "widgets/common/controllers.h"

#include <QObject>

#include <filesystem>

namespace kiln {

class TaskBar;

/// Writes the last run's data to files, one at a time, and reports to a task bar.
class BufferSaver : public QObject
{
public:
    using Context = Controllers<Document, RunController, DataController>;

    /// It belongs to the bar.
    BufferSaver(const Context& context, TaskBar& tasks);

    /// Asks for the file first.
    void saveAs(const DataSource& source);
    /// Saves a buffer under a new name beside the document, and makes a check expect that file. The check is the given
    /// one of the last run, else the buffer's first, else a new one.
    void keepAsExpected(const std::string& buffer, std::optional<std::uint32_t> check);
    bool isSaving() const;

private:
    /// Returns whether a save is in progress, and if so tells the user.
    bool isOccupied();
    void save(const DataSource& source, const std::filesystem::path& path, const std::function<void()>& done);

    Context m_context;
    TaskBar& m_tasks;
    QString m_filter; ///< the kind of file that was chosen last
};

} // namespace kiln
