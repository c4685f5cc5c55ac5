#pragma once

#include <QFileDialog>

#include <functional>

namespace kiln {

class Document;

/// A dialog that deletes itself when closed. Each of the filters ends in "(*.suffix)", and a name that is given with no
/// suffix takes the chosen filter's.
QFileDialog* makeSaveDialog(QWidget* parent, const QString& title, const QString& folder, const QStringList& filters,
                            const QString& chosenFilter = {});

/// Opens such a dialog for a result, and calls `save` with the path unless `receiver` is gone. The dialog asks before
/// it replaces any file. If the document reads that file, a second question says so.
void askResultFile(QFileDialog* dialog, const Document& document, QObject* receiver,
                   std::function<void(const QString& path, const QString& filter)> save);

} // namespace kiln
