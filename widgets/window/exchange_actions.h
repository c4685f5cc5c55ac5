#pragma once

#include "core/session/exporting/export.h"

#include <QObject>

class QMenu;
class QWidget;

namespace kiln {

class FileActions;
class Session;

/// Importing other tools' files, and exporting host programs and bundles.
class ExchangeActions : public QObject
{
    Q_OBJECT

public:
    ExchangeActions(Session& session, FileActions& files, QMenu& menu, QWidget* window);

signals:
    /// With any warnings, which should stay until they are read.
    void done(const QString& message, bool hasWarnings);

private:
    void askImport(bool isFolder);
    void askExport(ExportKind kind);
    /// If files are in the way, it asks, and calls `again`.
    bool conclude(const Outcome& outcome, const std::function<void()>& again);
    void startImport(const std::string& from, const std::string& workspace, bool replaces);
    /// `allowed` are the files from outside the project that the user has said yes to.
    void startExport(const ExportRequest& request, const std::vector<std::filesystem::path>& allowed = {});
    bool confirm(const QString& title, const QString& question);

    Session& m_session;
    FileActions& m_files;
    QWidget* m_window;
};

} // namespace kiln
