#pragma once

#include "widgets/common/controllers.h"

#include <QPointer>

#include <optional>

class QWidget;

namespace kiln {

class FileActions;
class LaunchForm;

/// Takes the files that are dropped anywhere on the window, ahead of fields and editors, which would take their names
/// as text. A kernel or a workspace is opened, and a data file becomes a buffer.
class FileDrops : public QObject
{
public:
    using Context = Controllers<Document, InspectionController, Navigation>;

    FileDrops(const Context& context, FileActions& files, QWidget& window);

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override;

private:
    bool isInWindow(const QObject* receiver) const;
    void markRow(LaunchForm* form, std::optional<std::size_t> position);
    void take(const QStringList& paths, std::optional<std::size_t> position);

    Context m_context;
    FileActions& m_files;
    QPointer<LaunchForm> m_marked;
};

} // namespace kiln
