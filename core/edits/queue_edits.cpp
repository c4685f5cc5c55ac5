#include "core/edits/queue_edits.h"

#include "core/edits/step_text.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln {
namespace {

void redirectQueue(Workspace& workspace, const std::string& name, const std::string& newName)
{
    forEachStep(workspace.steps, [&](Step& step) {
        if (step.queue == name)
            step.queue = newName;
    });
}

} // namespace

std::string addQueue(Workspace& workspace)
{
    std::string name;
    for (int number = 2; name.empty() || findNamed(workspace.queues, name); ++number)
        name = fmt::format("queue_{}", number);
    workspace.queues.push_back({name});
    return name;
}

void setOutOfOrder(Workspace& workspace, const std::string& name, bool isOutOfOrder)
{
    if (QueueSpec* queue = findNamed(workspace.queues, name))
        queue->isOutOfOrder = isOutOfOrder;
    else if (name == defaultQueue)
        workspace.queues.push_back({name, isOutOfOrder});
    if (name == defaultQueue)
        std::erase(workspace.queues, QueueSpec{name}); // as it is without being declared
}

void renameQueue(Workspace& workspace, const std::string& name, const std::string& newName)
{
    if (name == newName)
        return;
    if (name == defaultQueue)
        refuse("The default queue keeps its name. Add another queue.");
    if (newName.empty())
        refuse("A queue needs a name.");
    if (newName == defaultQueue || findNamed(workspace.queues, newName))
        refuse("There is a queue {} already. Choose another name.", inQuotes(newName));
    if (QueueSpec* queue = findNamed(workspace.queues, name)) {
        redirectQueue(workspace, name, newName);
        queue->name = newName;
    }
}

Uses usesOfQueue(const Workspace& workspace, const std::string& name)
{
    Uses uses;
    for (const ListedStep& listed : listSteps(workspace)) {
        if (listed.step->queue == name)
            uses.push_back(titleOf(*listed.step));
    }
    return uses;
}

void removeQueue(Workspace& workspace, const std::string& name)
{
    if (name != defaultQueue)
        redirectQueue(workspace, name, {});
    std::erase_if(workspace.queues, [&](const QueueSpec& queue) { return queue.name == name; });
}

} // namespace kiln
