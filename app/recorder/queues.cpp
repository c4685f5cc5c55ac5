// Times each command by its event. Every queue profiles, and one that was not asked to seems not to.

#include "app/recorder/queues.h"

#include <optional>

namespace kiln::recorder {
namespace {

/// Times are collected after every wait. Asking a busy driver is dear, so without waits it is asked only this often.
constexpr std::size_t collectionCount = 1024;
constexpr std::int64_t collectionTime = 50'000'000;

Queue& addQueue(const Driver& driver, cl_command_queue handle)
{
    auto* device = ask<cl_device_id>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE);
    const auto name = ask<std::string>(driver.clGetDeviceInfo, device, CL_DEVICE_NAME);
    const auto flags = ask<cl_command_queue_properties>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
    const Locked process;
    Queue& queue = process->allQueues.emplace_back(Queue{static_cast<std::uint32_t>(process->allQueues.size())});
    process->queues[handle] = &queue;
    process->log.add(recording::QueueRecord{flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}, name);
    return queue;
}

Queue* findQueue(cl_command_queue handle)
{
    const Locked process;
    const auto known = process->queues.find(handle);
    return known == process->queues.end() ? nullptr : known->second;
}

bool hidesTimes(cl_command_queue handle)
{
    const Queue* queue = findQueue(handle);
    return queue && queue->hidesTimes;
}

/// Absent while the command is unfinished.
std::optional<recording::TimesRecord> timesOf(const Queue::Command& command)
{
    const Driver& driver = driverOf(command.event);
    const auto time = [&](cl_profiling_info name) {
        return ask<std::int64_t>(driver.clGetEventProfilingInfo, command.event, name);
    };
    recording::TimesRecord times{.command = command.number, .ended = time(CL_PROFILING_COMMAND_END)};
    if (times.ended == 0) // Only a complete command has times.
        times.status = ask<cl_int>(driver.clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (times.status > CL_COMPLETE)
        return {};
    times.queued = time(CL_PROFILING_COMMAND_QUEUED);
    times.submitted = time(CL_PROFILING_COMMAND_SUBMIT);
    times.started = time(CL_PROFILING_COMMAND_START);
    times.ended = times.ended == 0 ? time(CL_PROFILING_COMMAND_END) : times.ended;
    driver.clReleaseEvent(command.event);
    return times;
}

/// Stops at the first unfinished command, unless it `isLast`.
void collectTimesOf(Queue& queue, bool isLast)
{
    for (std::optional<recording::TimesRecord> times;;) {
        Queue::Command command;
        {
            const Locked process;
            if (times)
                process->log.add(*times);
            if (queue.unfinished.empty()) {
                process->busyQueues.erase(&queue);
                return;
            }
            command = queue.unfinished.front();
            queue.unfinished.pop_front();
        }
        times = timesOf(command);
        if (!times && !isLast) {
            const Locked process;
            queue.unfinished.push_front(command);
            process->busyQueues.insert(&queue);
            return;
        }
    }
}

/// Absent if the list asks for profiling already, or for a queue on the device.
std::optional<std::vector<cl_queue_properties>> withProfiling(const cl_queue_properties* given)
{
    std::vector<cl_queue_properties> list{CL_QUEUE_PROPERTIES, 0};
    for (const cl_queue_properties* entry = given; entry && *entry; entry += 2) {
        if (*entry == CL_QUEUE_PROPERTIES)
            list[1] = entry[1];
        else
            list.insert(list.end(), entry, entry + 2);
    }
    if (list[1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE))
        return {};
    list[1] |= CL_QUEUE_PROFILING_ENABLE;
    list.push_back(0);
    return list;
}

} // namespace

void collectTimes(bool isLast)
{
    std::vector<Queue*> queues;
    {
        const Locked process;
        process->collected = now();
        queues.assign(process->busyQueues.begin(), process->busyQueues.end());
    }
    for (Queue* queue : queues)
        collectTimesOf(*queue, isLast);
}

std::uint32_t logCommand(Call& call, cl_command_queue handle, recording::CommandRecord& record, cl_event event,
                         Name* kernel)
{
    Queue* queue = findQueue(handle);
    queue = queue ? queue : &addQueue(call.driver, handle);
    record.call = call.record;
    record.queue = queue->number;
    std::uint32_t number = 0;
    bool isDue = false;
    {
        const Locked process;
        number = process->commandCount++;
        if (kernel) {
            record.call.name = kernel->number;
            record.ordinal = kernel->launches++;
            record.amount = counters()->launches++;
        }
        process->log.add(record);
        queue->unfinished.push_back({event, number});
        process->busyQueues.insert(queue);
        isDue =
            queue->unfinished.size() % collectionCount == 0 || call.record.end - process->collected > collectionTime;
    }
    if (call.record.isBlocking || isDue)
        collectTimes();
    return number;
}

void hookQueues(Patcher& patcher)
{
    KILN_HOOK(100, clCreateContext, [](auto& call, auto... arguments) {
        call.isLogged = true;
        return call(arguments...);
    });
    KILN_HOOK(100, clCreateCommandQueue,
              [](auto& call, cl_context context, cl_device_id device, auto flags, cl_int* error) {
                  cl_command_queue queue = call(context, device, flags | CL_QUEUE_PROFILING_ENABLE, error);
                  if (queue)
                      addQueue(call.driver, queue).hidesTimes = !(flags & CL_QUEUE_PROFILING_ENABLE);
                  return queue;
              });
    KILN_HOOK(200, clCreateCommandQueueWithProperties,
              [](auto& call, cl_context context, cl_device_id device, auto given, cl_int* error) {
                  // The queue that the application asked for tells which errors and properties it would see.
                  cl_command_queue theirs = call(context, device, given, error);
                  const auto list = theirs ? withProfiling(given) : std::nullopt;
                  cl_command_queue ours =
                      list ? call.driver.clCreateCommandQueueWithProperties(context, device, list->data(), nullptr)
                           : nullptr;
                  if (!ours) {
                      if (theirs)
                          addQueue(call.driver, theirs);
                      return theirs;
                  }
                  Queue& queue = addQueue(call.driver, ours);
                  queue.hidesTimes = true;
                  queue.properties = ask<std::vector<cl_queue_properties>>(call.driver.clGetCommandQueueInfo, theirs,
                                                                           CL_QUEUE_PROPERTIES_ARRAY);
                  call.driver.clReleaseCommandQueue(theirs);
                  return ours;
              });
    KILN_HOOK(100, clGetCommandQueueInfo,
              [](auto& call, cl_command_queue handle, auto name, std::size_t room, void* value, std::size_t* size) {
                  const Queue* queue = findQueue(handle);
                  const bool isHidden = queue && queue->hidesTimes;
                  std::size_t own = 0;
                  if (isHidden && name == CL_QUEUE_PROPERTIES_ARRAY
                      && call.untimed(handle, name, 0, nullptr, &own) == CL_SUCCESS) {
                      own = queue->properties.size() * sizeof(cl_queue_properties);
                      if (value && room < own)
                          return call.record.error = CL_INVALID_VALUE;
                      if (value)
                          std::ranges::copy(queue->properties, static_cast<cl_queue_properties*>(value));
                      if (size)
                          *size = own;
                      return cl_int{CL_SUCCESS};
                  }
                  if (call.untimed(handle, name, room, value, size) == CL_SUCCESS && isHidden
                      && name == CL_QUEUE_PROPERTIES && value)
                      *static_cast<cl_command_queue_properties*>(value) &=
                          ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
                  return call.record.error;
              });
    KILN_HOOK(100, clGetEventProfilingInfo, [](auto& call, cl_event event, auto... rest) {
        if (hidesTimes(ask<cl_command_queue>(call.driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)))
            return call.record.error = CL_PROFILING_INFO_NOT_AVAILABLE;
        return call.untimed(event, rest...);
    });

    constexpr auto wait = [](auto& call, auto... arguments) {
        call.isLogged = true;
        call.record.isBlocking = 1;
        call(arguments...);
        collectTimes();
        return call.record.error;
    };
    KILN_HOOK(100, clFinish, wait);
    KILN_HOOK(100, clWaitForEvents, wait);
    KILN_HOOK(100, clFlush, passOn);
    KILN_HOOK(100, clReleaseEvent, [](auto& call, cl_event event) {
        const bool isOpen = Locked()->openUserEvents.contains(event);
        if (isOpen
            && ask<cl_uint>(call.driver.clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT) == 1) // Nothing waits for it.
            Locked()->openUserEvents.erase(event);
        return call.untimed(event);
    });
    // The recorder's events would keep the queue and its context alive.
    KILN_HOOK(100, clReleaseCommandQueue, [](auto& call, cl_command_queue queue) {
        collectTimes();
        return call.untimed(queue);
    });
    KILN_HOOK(110, clCreateUserEvent, [](auto& call, auto... arguments) {
        cl_event event = call.untimed(arguments...);
        if (event)
            Locked()->openUserEvents.insert(event);
        return event;
    });
    KILN_HOOK(110, clSetUserEventStatus, [](auto& call, cl_event event, cl_int status) {
        if (call.untimed(event, status) == CL_SUCCESS)
            Locked()->openUserEvents.erase(event);
        return call.record.error;
    });
}

} // namespace kiln::recorder
