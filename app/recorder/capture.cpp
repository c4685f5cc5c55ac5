#include "app/recorder/capture.h"

#include <cstring>

namespace kiln::recorder {
namespace {

void requireSuccess(cl_int error)
{
    if (error != CL_SUCCESS)
        throw CaptureFailure("The driver gives the error " + std::to_string(error) + " when its data are read.");
}

template<typename Value>
Value valueIn(std::string_view bytes)
{
    Value value{};
    std::memcpy(&value, bytes.data(), sizeof(value)); // NOLINT(bugprone-sizeof-expression): it may be a handle
    return value;
}

/// The allocation that holds an address, and its start.
std::optional<std::pair<std::uintptr_t, SharedAllocation>>
allocationAt(const std::map<std::uintptr_t, SharedAllocation>& all, std::uintptr_t address)
{
    auto found = all.upper_bound(address);
    if (found == all.begin() || address - (--found)->first >= found->second.size)
        return {};
    return *found;
}

bool holdsSharedPointers(std::string_view bytes)
{
    const auto all = Locked()->sharedMemory;
    for (std::size_t at = 0; at + sizeof(void*) <= bytes.size() && !all.empty(); at += sizeof(void*)) {
        if (allocationAt(all, valueIn<std::uintptr_t>(bytes.substr(at))))
            return true;
    }
    return false;
}

} // namespace

bool wantsCapture(const Name& kernel)
{
    recording::Counters& shared = *counters();
    if (shared.isFull)
        return false;
    for (std::int64_t wanted = shared.wantedCaptures; wanted > 0;) {
        if (shared.wantedCaptures.compare_exchange_weak(wanted, wanted - 1))
            return true;
    }
    return std::ranges::any_of(settings().choices, [&](const Settings::Choice& choice) {
        const bool isOwn = choice.isOfEachKernel || choice.kernel == kernel.text;
        const Locked process;
        const std::uint64_t number = isOwn ? kernel.launches : shared.launches.load();
        return (isOwn || choice.kernel.empty()) && choice.first <= number && number <= choice.last;
    });
}

Capture::Capture(const Driver& driver, const LaunchCall& call, const Kernel& kernel)
    : m_driver(driver)
    , m_call(call)
    , m_name(*kernel.name)
{
    guarded([&] {
        if (!Locked()->openUserEvents.empty())
            throw CaptureFailure("A user event is still open, so waiting for the queue might never end.");
        describe(kernel);
        // A wait list that the driver refuses here makes the launch fail too.
        if (call.waits && call.waitCount > 0)
            requireSuccess(driver.clWaitForEvents(call.waitCount, call.waits));
        storeContents("before");
    });
}

void Capture::finish(std::uint32_t command)
{
    const auto log = [&] {
        recording::CaptureRecord record{command};
        std::ranges::copy(m_stored, record.description.begin());
        Locked()->log.add(record);
    };
    if (m_stored.empty())
        return;
    log(); // The launch may end the process.
    m_driver.clFinish(m_call.queue);
    guarded([&] {
        storeContents("after");
        log();
    });
    collectTimes();
}

void Capture::guarded(const std::function<void()>& work)
{
    Call time(Function::capture, m_driver);
    time.isLogged = true;
    time.record.name = m_name.number;
    time.record.start = now();
    try {
        work();
    } catch (const std::exception& failure) {
        const bool isOutOfMemory = dynamic_cast<const std::bad_alloc*>(&failure);
        Locked()->note((m_stored.empty() ? "A launch of " + m_name.text + " was not captured. "
                                         : "The outputs of a launch of " + m_name.text + " were not captured. ")
                       + (isOutOfMemory ? "There is too little memory." : failure.what()));
    }
    time.record.end = now();
}

void Capture::describe(const Kernel& kernel)
{
    if (!kernel.program)
        throw CaptureFailure("Its program is built in, or was made by an extension.");
    const auto list = [&](const std::size_t* sizes) {
        return std::vector(sizes, sizes + (sizes ? m_call.dimensions : 0));
    };
    m_description = {{"kernel", m_name.text},         {"program", storeProgram(*kernel.program)},
                     {"global", list(m_call.global)}, {"local", list(m_call.local)},
                     {"offset", list(m_call.offset)}, {"memory", Json::array()}};
    Json arguments = Json::array();
    for (const Argument& argument : kernel.arguments)
        arguments.push_back(describeArgument(argument));
    m_description["arguments"] = std::move(arguments);
}

Json Capture::describeArgument(const Argument& argument)
{
    switch (argument.kind) {
    case Argument::Kind::Unset: throw CaptureFailure("An argument is not set, or was set by an extension.");
    case Argument::Kind::Size: return {{"size", argument.size}};
    case Argument::Kind::SharedPointer: return describeShared(valueIn<std::uintptr_t>(argument.bytes));
    case Argument::Kind::Bytes: break;
    }
    std::optional<Object> object;
    if (const Locked process;
        argument.size == sizeof(void*) && process->objects.contains(valueIn<void*>(argument.bytes)))
        object = process->objects[valueIn<void*>(argument.bytes)];
    if (!object)
        return {{"bytes", std::vector<std::uint8_t>(argument.bytes.begin(), argument.bytes.end())}};
    if (!object->isSampler)
        return {{"memory", addMemory(valueIn<cl_mem>(argument.bytes), object->root)}, {"offset", 0}};
    const auto property = [&](cl_sampler_info name) {
        return ask<cl_uint>(m_driver.clGetSamplerInfo, valueIn<cl_sampler>(argument.bytes), name);
    };
    return {{"sampler",
             {{"normalized", property(CL_SAMPLER_NORMALIZED_COORDS) != 0},
              {"address", property(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE},
              {"filter", property(CL_SAMPLER_FILTER_MODE) - CL_FILTER_NEAREST}}}};
}

Json Capture::describeShared(std::uintptr_t address)
{
    if (address == 0)
        return {{"size", sizeof(void*)}};
    const auto allocation = allocationAt(Locked()->sharedMemory, address);
    if (!allocation)
        throw CaptureFailure("An argument points to memory that is not from clSVMAlloc.");
    const auto& [start, shared] = *allocation;
    const auto* handle = reinterpret_cast<const void*>(start); // NOLINT(performance-no-int-to-ptr)
    const std::size_t position = std::ranges::find(m_memory, handle, &Memory::handle) - m_memory.begin();
    if (position == m_memory.size()) {
        m_memory.push_back({handle, shared.size, true});
        m_description["memory"].push_back({{"root", shared.root},
                                           {"offset", 0},
                                           {"size", shared.size},
                                           {"kind", shared.isFineGrained ? "svm_fine" : "svm"}});
    }
    return {{"memory", position}, {"offset", address - start}};
}

std::size_t Capture::addMemory(cl_mem handle, std::uint64_t root)
{
    const std::size_t position = std::ranges::find(m_memory, handle, &Memory::handle) - m_memory.begin();
    if (position < m_memory.size())
        return position;
    const auto type = ask<cl_mem_object_type>(m_driver.clGetMemObjectInfo, handle, CL_MEM_TYPE);
    Memory memory{handle, ask<std::size_t>(m_driver.clGetMemObjectInfo, handle, CL_MEM_SIZE)};
    Json description{{"root", root}, {"offset", 0}, {"kind", "buffer"}};
    if (type == CL_MEM_OBJECT_BUFFER) {
        description["offset"] = ask<std::size_t>(m_driver.clGetMemObjectInfo, handle, CL_MEM_OFFSET);
    } else {
        const auto property = [&](cl_image_info name) {
            return ask<std::size_t>(m_driver.clGetImageInfo, handle, name);
        };
        const bool isArray = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
        std::vector<std::size_t> sizes{property(CL_IMAGE_WIDTH)};
        if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D)
            sizes.push_back(property(CL_IMAGE_HEIGHT));
        if (isArray || type == CL_MEM_OBJECT_IMAGE3D)
            sizes.push_back(property(isArray ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH));
        const auto format = ask<cl_image_format>(m_driver.clGetImageInfo, handle, CL_IMAGE_FORMAT);
        description["image"] = {{"order", format.image_channel_order - CL_R},
                                {"channel", format.image_channel_data_type - CL_SNORM_INT8},
                                {"array", isArray},
                                {"sizes", sizes}};
        sizes.resize(3, 1);
        memory.region = {sizes[0], sizes[1], sizes[2]};
        memory.size = property(CL_IMAGE_ELEMENT_SIZE) * sizes[0] * sizes[1] * sizes[2];
    }
    description["size"] = memory.size;
    m_memory.push_back(memory);
    m_description["memory"].push_back(std::move(description));
    return position;
}

std::string Capture::read(const Memory& memory) const
{
    requireRoom(memory.size);
    std::string bytes(memory.size, '\0');
    cl_command_queue queue = m_call.queue;
    if (memory.isShared) {
        requireSuccess(
            m_driver.clEnqueueSVMMemcpy(queue, CL_TRUE, bytes.data(), memory.handle, memory.size, 0, nullptr, nullptr));
        return bytes;
    }
    auto* handle = static_cast<cl_mem>(const_cast<void*>(memory.handle));
    constexpr std::array<std::size_t, 3> origin{};
    const auto readBuffer = [&](cl_mem buffer) {
        return m_driver.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, memory.size, bytes.data(), 0, nullptr, nullptr);
    };
    if (!(ask<cl_mem_flags>(m_driver.clGetMemObjectInfo, handle, CL_MEM_FLAGS)
          & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))) {
        requireSuccess(memory.region
                           ? m_driver.clEnqueueReadImage(queue, handle, CL_TRUE, origin.data(), memory.region->data(),
                                                         0, 0, bytes.data(), 0, nullptr, nullptr)
                           : readBuffer(handle));
        return bytes;
    }
    // The host may not read it, but the device may copy it.
    cl_int error = CL_SUCCESS;
    auto* context = ask<cl_context>(m_driver.clGetMemObjectInfo, handle, CL_MEM_CONTEXT);
    const std::unique_ptr<_cl_mem, decltype(m_driver.clReleaseMemObject)> copy(
        m_driver.clCreateBuffer(context, CL_MEM_READ_WRITE, memory.size, nullptr, &error), m_driver.clReleaseMemObject);
    requireSuccess(error);
    requireSuccess(memory.region ? m_driver.clEnqueueCopyImageToBuffer(queue, handle, copy.get(), origin.data(),
                                                                       memory.region->data(), 0, 0, nullptr, nullptr)
                                 : m_driver.clEnqueueCopyBuffer(queue, handle, copy.get(), 0, 0, memory.size, 0,
                                                                nullptr, nullptr));
    requireSuccess(m_driver.clFinish(queue));
    requireSuccess(readBuffer(copy.get()));
    return bytes;
}

void Capture::storeContents(const char* key)
{
    requireSuccess(m_driver.clFinish(m_call.queue));
    for (std::size_t i = 0; i < m_memory.size(); ++i) {
        const std::string bytes = read(m_memory[i]);
        m_description["memory"][i][key] = storeData(bytes);
        if (m_memory[i].isShared && holdsSharedPointers(bytes))
            m_description["memory"][i]["pointers"] = true;
    }
    m_stored = storeJson(m_description);
}

} // namespace kiln::recorder
