#include "widgets/common/save_dialog.h"

namespace kiln {

QFileDialog* makeSaveDialog(QWidget* parent, const QString& title, const QString& folder, const QStringList& filters,
                            const QString& chosenFilter)
{
    auto* dialog = new QFileDialog(parent, title, folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->selectNameFilter(chosenFilter);
    const auto takeSuffix = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
    };
    takeSuffix(filters.contains(chosenFilter) ? chosenFilter : filters.front());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, takeSuffix);
    return dialog;
}

} // namespace kiln
