#pragma once

#include "core/tools/exporting/export.h"
#include "widgets/common/controllers.h"
#include "widgets/window/outside_files.h"

#include <QObject>

class QMenu;
class QWidget;

namespace kiln {

class FileActions;

/// Importing other tools' files, and exporting host programs and bundles.
class ExchangeActions : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, RunController>;

    ExchangeActions(const Context& context, FileActions& files, QMenu& menu, QWidget* window);

signals:
    /// With any warnings, which should stay until they are read.
    void done(const QString& message, bool hasWarnings);

private:
    using Retry = std::function<void(bool replaces, const OutsideFiles&)>;

    void askImport(bool isFolder);
    void askExport(ExportKind kind);
    /// If files are from outside the project or in the way, it asks, and calls `again`.
    bool conclude(const Outcome& outcome, OutsideFiles outside, bool replaces, const Retry& again);
    void startImport(const std::string& from, const std::string& workspace, bool replaces,
                     const OutsideFiles& known = {});
    void startExport(const ExportRequest& request, const OutsideFiles& known = {});
    bool confirm(const QString& title, const QString& question);

    Context m_context;
    FileActions& m_files;
    QWidget* m_window;
};

} // namespace kiln
