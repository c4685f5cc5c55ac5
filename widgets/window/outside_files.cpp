#include "widgets/window/outside_files.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>
#include <QVBoxLayout>

namespace kiln {

Consent OutsideFiles::consent()
{
    m_met = m_allowed;
    return [this](const std::vector<std::filesystem::path>& files) {
        m_met = files;
        return !areUnconfirmed();
    };
}

bool OutsideFiles::confirm(QWidget* window)
{
    QDialog dialog(window);
    dialog.setWindowTitle(QDialog::tr("Copy Files from Outside"));
    auto* list = new QListWidget;
    list->setAccessibleName(QDialog::tr("Files from outside"));
    for (const std::filesystem::path& file : m_met)
        list->addItem(qt(printable(file.string())));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Yes | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(new QLabel(QDialog::tr("These files are outside the document's repository or folder:")));
    layout->addWidget(list);
    layout->addWidget(new QLabel(
        QDialog::tr("Copy %1? Whoever gets the copy can read what is in it.").arg(qt(plural(m_met.size(), "file")))));
    layout->addWidget(buttons);
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    buttons->button(QDialogButtonBox::Cancel)->setFocus();
    // A file's name is at the end of its path, so the dialog is as wide as the paths, as far as the screen allows.
    const int wanted = list->sizeHintForColumn(0) + 4 * dialog.fontMetrics().height();
    dialog.resize(std::min(wanted, dialog.screen()->availableSize().width() * 9 / 10), dialog.sizeHint().height());
    if (dialog.exec() != QDialog::Accepted)
        return false;
    m_allowed = m_met;
    return true;
}

} // namespace kiln
