#include "widgets/devices/objects_view.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/trees.h"
#include "widgets/devices/property_view.h"

namespace kiln {

ObjectsView::ObjectsView(RunController& runs)
    : m_runs(runs)
    , m_list(makeNameValueTree(tr("Live objects")))
    , m_properties(new PropertyView(tr("Object's properties")))
{
    m_list->setColumnCount(1);
    auto* splitter = makeSplitter({m_list, m_properties}, {2400, 7600});
    m_properties->setContentsMargins(6, 0, 0, 0);
    m_stack = new HintStack(splitter);
    (new QVBoxLayout(this))->addWidget(m_stack);
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item)
            m_properties->display(m_objects.at(item->data(0, Qt::UserRole).toUInt()).properties);
    });
    connect(&runs, &RunController::finished, this, [this] {
        if (isVisible())
            ask();
    });
}

void ObjectsView::display(const Target& target)
{
    if (std::exchange(m_target, target).device.id != target.device.id || m_objects.empty())
        m_stack->setHint(tr("Waiting for the driver…"));
    ask();
}

void ObjectsView::ask()
{
    if (!m_target.driver)
        return;
    const auto work = [target = m_target](const TaskContext& task) {
        return target.driver->ask(ipc::GetObjects{target.device.index}, {task.stop(), loadTimeout}).objects;
    };
    m_task = m_runs.ask(work, std::bind_front(&ObjectsView::fill, this));
}

void ObjectsView::fill(std::vector<LiveObject> objects, const Outcome& outcome)
{
    const QString wasCurrent = m_list->currentItem() ? m_list->currentItem()->text(0) : QString();
    m_list->setCurrentItem(nullptr);
    m_list->clear();
    m_objects = std::move(objects);
    std::map<std::string, QTreeWidgetItem*> kinds;
    QTreeWidgetItem* current = nullptr;
    for (uint position = 0; position < m_objects.size(); ++position) {
        const LiveObject& object = m_objects[position];
        QTreeWidgetItem*& kind = kinds[object.kind];
        if (!kind) {
            kind = addRow(m_list->invisibleRootItem(), qt(object.kind));
            kind->setData(0, Qt::UserRole, position);
            setBold(kind, true);
        }
        QTreeWidgetItem* row = addRow(kind, qt(object.name));
        row->setData(0, Qt::UserRole, position);
        current = !current || row->text(0) == wasCurrent ? row : current;
    }
    m_list->expandAll();
    m_list->setCurrentItem(current);
    m_stack->setHint(!outcome.ok()       ? tr("The driver could not be asked: %1").arg(qt(outcome.message))
                     : m_objects.empty() ? tr("Kiln holds nothing on this device. Run on it (F5), and its context, "
                                              "queues, programs, kernels, memory, samplers and events appear here.")
                                         : QString());
}

} // namespace kiln
