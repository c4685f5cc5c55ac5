#pragma once

#include <QFileDialog>

namespace kiln {

/// A dialog that deletes itself when closed. Each of the filters ends in "(*.suffix)", and a name that is given with no
/// suffix takes the chosen filter's.
QFileDialog* makeSaveDialog(QWidget* parent, const QString& title, const QString& folder, const QStringList& filters,
                            const QString& chosenFilter = {});

} // namespace kiln
