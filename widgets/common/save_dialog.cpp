#include "widgets/common/save_dialog.h"

#include "core/formats/outputs/outputs.h"
#include "core/session/document.h"
#include "core/sources/inputs.h"
#include "widgets/common/labels.h"

#include <QMessageBox>

namespace kiln {
namespace {

bool isInput(const std::filesystem::path& path, const Document& document)
{
    if (std::error_code missing; !document.isOpen() || !std::filesystem::is_regular_file(path, missing))
        return false;
    std::vector<std::filesystem::path> inputs = inputsOf(document.snapshot());
    inputs.insert(inputs.end(), document.dependencies().begin(), document.dependencies().end());
    inputs.push_back(document.path());
    return std::ranges::any_of(inputs, [&](const auto& input) { return isSameFile(path, input); });
}

} // namespace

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

void askResultFile(QFileDialog* dialog, const Document& document, QObject* receiver,
                   std::function<void(const QString& path, const QString& filter)> save)
{
    QObject::connect(dialog, &QDialog::accepted, receiver, [dialog, &document, receiver, save = std::move(save)] {
        const QString path = dialog->selectedFiles().value(0), filter = dialog->selectedNameFilter();
        if (!isInput(path.toStdString(), document))
            return save(path, filter);
        auto* box = new QMessageBox(
            QMessageBox::Warning, QObject::tr("Replace an Input"),
            QObject::tr(
                "The workspace reads %1, so replacing it changes the next run or its checks. Replace it anyway?")
                .arg(path),
            QMessageBox::Yes | QMessageBox::Cancel, dialog->parentWidget());
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setTextFormat(Qt::PlainText);
        box->setDefaultButton(QMessageBox::Cancel);
        QObject::connect(box, &QDialog::finished, receiver, [=](int answer) {
            if (answer == QMessageBox::Yes)
                save(path, filter);
        });
        box->open();
    });
    dialog->open();
}

} // namespace kiln
