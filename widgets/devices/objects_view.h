#pragma once

#include "core/devices/targets.h"
#include "core/session/task_runner.h"

#include <QWidget>

class QTreeWidget;

namespace kiln {

class HintStack;
class PropertyView;
class RunController;

/// The OpenCL objects that a device's worker holds, and all that the driver says of each.
class ObjectsView : public QWidget
{
    Q_OBJECT

public:
    explicit ObjectsView(RunController& runs);

    void display(const Target& target);

private:
    void ask();
    void fill(std::vector<LiveObject> objects, const Outcome& outcome);

    RunController& m_runs;
    Target m_target;
    std::vector<LiveObject> m_objects;
    QTreeWidget* m_list;
    PropertyView* m_properties;
    HintStack* m_stack = nullptr;
    Task m_task;
};

} // namespace kiln
