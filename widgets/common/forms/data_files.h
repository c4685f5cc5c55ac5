#pragma once

#include "widgets/common/controllers.h"

#include <QStringList>

#include <optional>

class QWidget;

namespace kiln {

/// Asks for a data file. Empty if none is chosen.
QString chooseDataFile(const Document& document, QWidget* parent);

/// Makes a buffer of each file, as one edit. The first also becomes the current launch's argument in this `position`.
/// An Error changes nothing.
void addDataFiles(const Controllers<Document, InspectionController, Navigation>& context, const QStringList& paths,
                  std::optional<std::size_t> position = {});

} // namespace kiln
