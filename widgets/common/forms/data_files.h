#pragma once

#include <QStringList>

#include <optional>

class QWidget;

namespace kiln {

class Session;

/// Asks for a data file. Empty if none is chosen.
QString chooseDataFile(Session& session, QWidget* parent);

/// Makes a buffer of each file, as one edit. The first also becomes the current launch's argument in this `position`.
/// An Error changes nothing.
void addDataFiles(Session& session, const QStringList& paths, std::optional<std::size_t> position = {});

} // namespace kiln
