#include "core/opencl/memory.h"

#include "core/model/text.h"

namespace kiln::cl {
namespace {

cl_mem_object_type objectType(ImageKind kind)
{
    constexpr std::array<cl_mem_object_type, imageKindCount> types{
        CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D_ARRAY,
        CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,  CL_MEM_OBJECT_IMAGE3D};
    return types.at(static_cast<std::size_t>(kind));
}

cl_mem_flags accessFor(bool isWritten)
{
    return isWritten ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
}

cl_uint constantFor(const std::string& name, const std::vector<std::string>& names, cl_uint first)
{
    return first + static_cast<cl_uint>(std::ranges::find(names, name) - names.begin());
}

void checkFormat(const Context& context, const ImageLayout& image, bool isWritten)
{
    const std::vector<ImageFormat> formats = imageFormats(context, image.kind, isWritten);
    if (contains(formats, image.format))
        return;
    std::vector<std::string> orders;
    std::vector<std::string> channels;
    for (const ImageFormat& format : formats) {
        if (format.order == image.format.order)
            channels.push_back(format.channel);
        if (!contains(orders, format.order))
            orders.push_back(format.order);
    }
    const std::string advice = !channels.empty() ? fmt::format(" Its channel types for {} are {}.", image.format.order,
                                                               fmt::join(channels, ", "))
                             : !orders.empty()   ? fmt::format(" Its channel orders are {}.", fmt::join(orders, ", "))
                                                 : "";
    at("image", [&] {
        refuse("{} cannot {} an {} of {}.{}", trimmed(context.device().info<std::string>(CL_DEVICE_NAME)),
               isWritten ? "write" : "read", imageTypeName(image.kind), image.format.text(), advice);
    });
}

/// Releases a buffer together with its sub-buffers, the newest first. NVIDIA's driver crashes if overlapping ones go in
/// the order that they were made.
struct BufferReleaser
{
    std::vector<cl_mem> parts;

    void operator()(cl_mem whole) const
    {
        std::for_each(parts.rbegin(), parts.rend(), clReleaseMemObject);
        clReleaseMemObject(whole);
    }
};

} // namespace

Memory Memory::buffer(const Context& context, std::size_t bytes)
{
    Memory memory;
    memory.m_bytes = bytes;
    memory.m_handle.reset(create("allocate a buffer", clCreateBuffer, context.get(), CL_MEM_READ_WRITE,
                                 std::max<std::size_t>(bytes, 1), nullptr),
                          BufferReleaser());
    return memory;
}

Memory Memory::svm(const Context& context, std::size_t bytes, bool isFineGrained)
{
    if (context.device().version() < 200) // the call may never return
        refuse("This device has no shared virtual memory.");
    const cl_svm_mem_flags flags = CL_MEM_READ_WRITE | (isFineGrained ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
    void* pointer = clSVMAlloc(context.get(), flags, std::max<std::size_t>(bytes, 1), 0);
    if (!pointer)
        refuse("The driver could not allocate {} of shared virtual memory. Use a smaller size.", formatBytes(bytes));
    Memory memory;
    memory.m_bytes = bytes;
    memory.m_pointer.reset(static_cast<std::byte*>(pointer),
                           [owner = context.get()](std::byte* start) { clSVMFree(owner, start); });
    return memory;
}

Memory Memory::image(const Context& context, const ImageLayout& image, const Shape& shape, bool isWritten)
{
    checkFormat(context, image, isWritten);
    Memory memory;
    memory.m_pixelBytes = pixelType(image.format).size;
    memory.m_bytes = elementCount(shape) * memory.m_pixelBytes;
    std::copy(shape.rbegin(), shape.rend(), memory.m_extent.begin());

    const cl_image_format format{constantFor(image.format.order, imageOrderNames(), CL_R),
                                 constantFor(image.format.channel, imageChannelNames(), CL_SNORM_INT8)};
    const std::size_t axes = shape.size() - (isImageArray(image.kind) ? 1 : 0);
    cl_image_desc description{.image_type = objectType(image.kind),
                              .image_width = memory.m_extent[0],
                              .image_height = axes > 1 ? memory.m_extent[1] : 0,
                              .image_depth = axes > 2 ? memory.m_extent[2] : 0,
                              .image_array_size = isImageArray(image.kind) ? shape.front() : 0};
    if (image.kind == ImageKind::LineBuffer) {
        memory.m_parent = buffer(context, memory.m_bytes).m_handle;
        description.buffer = memory.m_parent.get();
    }
    memory.m_handle.reset(
        create("allocate an image", clCreateImage, context.get(), accessFor(isWritten), &format, &description, nullptr),
        clReleaseMemObject);
    return memory;
}

Memory Memory::part(std::size_t offset, std::size_t bytes) const
{
    return region(bytes > 0 || m_pointer ? offset : 0, bytes);
}

// OpenCL has no sub-buffers of sub-buffers, so all are of the whole allocation.
Memory Memory::region(std::size_t offset, std::size_t bytes) const
{
    Memory memory;
    memory.m_bytes = bytes;
    memory.m_origin = m_origin + offset;
    if (m_pointer) {
        memory.m_pointer = {m_pointer, m_pointer.get() + offset};
        return memory;
    }
    memory.m_parent = m_parent ? m_parent : m_handle;
    const cl_buffer_region span{memory.m_origin, std::max<std::size_t>(bytes, 1)};
    cl_mem handle = create("make a sub-buffer", clCreateSubBuffer, memory.m_parent.get(), CL_MEM_READ_WRITE,
                           CL_BUFFER_CREATE_TYPE_REGION, &span);
    std::get_deleter<BufferReleaser>(memory.m_parent)->parts.push_back(handle);
    memory.m_handle = {memory.m_parent, handle};
    return memory;
}

std::vector<ImageFormat> imageFormats(const Context& context, ImageKind kind, bool isWritten)
{
    const auto list =
        std::bind_front(clGetSupportedImageFormats, context.get(), accessFor(isWritten), objectType(kind));
    cl_uint count = 0;
    if (!context.device().info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) || list(0, nullptr, &count) != CL_SUCCESS
        || count == 0)
        return {};
    std::vector<cl_image_format> listed(count);
    check(list(count, listed.data(), nullptr), "list its image formats");
    std::vector<ImageFormat> formats;
    for (const cl_image_format& format : listed) {
        const std::size_t order = format.image_channel_order - CL_R;
        const std::size_t channel = format.image_channel_data_type - CL_SNORM_INT8;
        if (order < imageOrderNames().size() && channel < imageChannelNames().size()) // the rest are vendors' own
            formats.push_back({imageOrderNames()[order], imageChannelNames()[channel]});
    }
    return formats;
}

SamplerHandle createSampler(const Context& context, const Sampler& sampler)
{
    return SamplerHandle(create("make a sampler", clCreateSampler, context.get(),
                                sampler.normalized ? CL_TRUE : CL_FALSE,
                                CL_ADDRESS_NONE + static_cast<cl_uint>(sampler.address),
                                CL_FILTER_NEAREST + static_cast<cl_uint>(sampler.filter)));
}

} // namespace kiln::cl
