#include "widgets/common/forms/queues_dialog.h"

#include "core/edits/queue_edits.h"
#include "core/model/error.h"
#include "core/session/document.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>

#include <span>

namespace kiln {
namespace {

class QueuesDialog : public QDialog
{
public:
    QueuesDialog(Document& document, std::string selected, QWidget* parent)
        : QDialog(parent)
        , m_document(document)
        , m_selected(std::move(selected))
    {
        setWindowTitle(tr("Queues"));
        setAttribute(Qt::WA_DeleteOnClose);
        m_list->setAccessibleName(tr("Queues"));
        m_isOutOfOrder->setToolTip(tr("Its commands wait only for their \"after\" and for barriers"));
        auto* side = new QVBoxLayout;
        const auto addButton = [&](const QString& text, const std::function<void()>& work) {
            auto* button = new QPushButton(text);
            button->setAutoDefault(false);
            connect(button, &QPushButton::clicked, this, work);
            side->addWidget(button);
            return button;
        };
        addButton(tr("&Add"), [this] { add(); });
        m_rename = addButton(tr("Re&name"), [this] { m_list->editItem(m_list->currentItem()); });
        m_remove = addButton(tr("&Remove"), [this] {
            edit(tr("Remove Queue"), [this](Workspace& workspace) { removeQueue(workspace, m_selected); });
        });
        side->addWidget(m_isOutOfOrder);
        side->addStretch();
        auto* top = makeRow(nullptr, {{m_list, 1}, side});
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
        makeColumn(this, {{top, 1}, m_note, buttons}, styleMargins, styleSpacing);
        resize(420, 280);

        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(m_list, &QListWidget::currentRowChanged, this, &QueuesDialog::showQueue);
        connect(m_list, &QListWidget::itemChanged, this, &QueuesDialog::rename);
        connect(m_isOutOfOrder, &QCheckBox::clicked, this, [this](bool isSet) {
            edit(tr("Edit Queue"), [&](Workspace& workspace) { setOutOfOrder(workspace, m_selected, isSet); });
        });
        connect(&document, &Document::workspaceChanged, this, &QueuesDialog::refresh);
        refresh();
    }

private:
    void edit(const QString& title, const std::function<void(Workspace&)>& change)
    {
        if (const Outcome outcome = attempt([&] { m_document.edit(title, change); }); !outcome.ok()) {
            refresh();
            m_note->display(qt(outcome.message), Tone::Error);
        }
    }

    void add()
    {
        edit(tr("Add Queue"), [this](Workspace& workspace) { m_selected = addQueue(workspace); });
        m_list->editItem(m_list->currentItem());
    }

    void rename(const QListWidgetItem* item)
    {
        edit(tr("Rename Queue"), [&, name = item->text().trimmed().toStdString()](Workspace& workspace) {
            renameQueue(workspace, m_queues.begin()[m_list->row(item)].name, name);
            m_selected = name;
        });
    }

    /// The rows are kept, since a row's own signal may be what changed the workspace.
    void refresh()
    {
        const QSignalBlocker quiet(m_list);
        m_queues = queuesOf(m_document.workspace());
        while (m_list->count() > std::ssize(m_queues))
            delete m_list->takeItem(m_list->count() - 1);
        int current = 0;
        for (int row = 0; const QueueSpec& queue : m_queues) {
            QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
            item->setText(qt(queue.name));
            item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, row > 0));
            current = queue.name == m_selected ? row : current;
            ++row;
        }
        m_list->setCurrentRow(current);
        showQueue(current);
    }

    void showQueue(int row)
    {
        const QueueSpec& queue = m_queues.begin()[std::max(row, 0)];
        m_selected = queue.name;
        m_isOutOfOrder->setChecked(queue.isOutOfOrder);
        m_rename->setEnabled(row > 0);
        m_remove->setEnabled(row > 0);
        const Uses uses = usesOfQueue(m_document.workspace(), queue.name);
        constexpr std::size_t most = 6;
        const std::string some =
            fmt::format("{}{}", fmt::join(std::span(uses).first(std::min(uses.size(), most)), ", "),
                        uses.size() > most ? ", …" : "");
        m_note->display(row <= 0       ? tr("The queue of the steps that name none.")
                        : uses.empty() ? tr("No step is on it. Choose it as a step's queue in the Launch panel.")
                                       : tr("On it: %1").arg(qt(some)),
                        Tone::Muted);
    }

    Document& m_document;
    std::string m_selected;
    std::vector<QueueSpec> m_queues; ///< as they are listed
    QListWidget* m_list = new QListWidget;
    QCheckBox* m_isOutOfOrder = new QCheckBox(tr("&Out of order"));
    Message* m_note = new Message;
    QPushButton* m_rename = nullptr;
    QPushButton* m_remove = nullptr;
};

} // namespace

void editQueues(Document& document, const std::string& selected, QWidget* parent)
{
    (new QueuesDialog(document, selected, parent))->open();
}

} // namespace kiln
