#pragma once

#include "core/model/plan.h"
#include "core/opencl/context.h"

namespace kiln::cl {

/// A buffer, sub-buffer, image or shared virtual allocation. Copies refer to the same memory.
class Memory
{
public:
    /// OpenCL has no empty buffers, so a buffer of 0 bytes allocates 1 byte.
    static Memory buffer(const Context& context, std::size_t bytes);
    static Memory svm(const Context& context, std::size_t bytes, bool isFineGrained);
    /// Refuses a format that the device lacks, and names those that it has.
    static Memory image(const Context& context, const ImageLayout& image, const Shape& shape, bool isWritten);
    /// Returns a part of a buffer or of a shared virtual allocation. The part keeps its parent alive, and is freed with
    /// it.
    Memory part(std::size_t offset, std::size_t bytes) const;
    /// The part that leaves this many bytes at each end.
    Memory inside(std::size_t margin) const { return region(margin, m_bytes - 2 * margin); }

    std::size_t bytes() const { return m_bytes; }
    /// Null for shared virtual memory.
    cl_mem handle() const { return m_handle.get(); }
    /// For a sub-buffer, the allocation that it lies in and its offset there; otherwise its own handle and 0.
    std::pair<cl_mem, std::size_t> root() const
    {
        return {m_parent && !isImage() ? m_parent.get() : handle(), m_origin};
    }
    /// Null for all but shared virtual memory.
    std::byte* pointer() const { return m_pointer.get(); }
    /// What clSVMAlloc returned for the allocation that this lies in. root() has the offset from it.
    std::byte* svmBase() const { return m_pointer ? pointer() - m_origin : nullptr; }

    bool isImage() const { return m_pixelBytes != 0; }
    std::size_t pixelBytes() const { return m_pixelBytes; }
    /// An image's size, fastest axis first. For an image array, the last axis in use counts the images.
    const std::array<std::size_t, 3>& extent() const { return m_extent; }

    /// Whether this is a whole plain buffer that nothing else refers to, so that it can be given new contents.
    bool isReusable() const { return m_handle.use_count() == 1 && !m_parent && !isImage(); }

private:
    using Object = std::shared_ptr<std::remove_pointer_t<cl_mem>>;

    Memory region(std::size_t offset, std::size_t bytes) const;

    std::size_t m_bytes = 0;
    std::size_t m_origin = 0; ///< in the parent
    Object m_parent;
    Object m_handle;
    std::shared_ptr<std::byte> m_pointer;
    std::size_t m_pixelBytes = 0;
    std::array<std::size_t, 3> m_extent{1, 1, 1};
};

/// The formats that kernels can read, or also write, in one kind of image.
std::vector<ImageFormat> imageFormats(const Context& context, ImageKind kind, bool isWritten);

using SamplerHandle = Handle<cl_sampler, clReleaseSampler>;
SamplerHandle createSampler(const Context& context, const Sampler& sampler);

} // namespace kiln::cl
