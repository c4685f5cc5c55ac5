#include "app/plugin/extra_checks.h"

#include "app/plugin/inspection.h"

namespace kiln::plugin {

void checkFences(const oclgrind::Context& context, std::span<const plugin_api::Span> fences,
                 const oclgrind::Memory& memory, plugin_api::Span accessed, const char* access)
{
    const auto [address, size] = accessed;
    if (fences.empty() || memory.getAddressSpace() != oclgrind::AddrSpaceGlobal
        || !memory.isAddressValid(address, size))
        return;
    bool isFenced = false;
    for (const plugin_api::Span& fence : fences) {
        if (address >= fence.address && address + size <= fence.address + fence.bytes)
            return;
        isFenced = isFenced || memory.extractBuffer(fence.address) == memory.extractBuffer(address);
    }
    if (!isFenced)
        return;
    std::ostringstream text;
    text << "Invalid " << access << " of size " << size << " at global memory address 0x" << std::hex << address;
    context.logError(text.str().c_str());
}

void checkImageAccess(const oclgrind::Context& context, const oclgrind::Kernel& kernel, const oclgrind::WorkItem& item,
                      const llvm::Instruction& instruction)
{
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
    const bool writes = name.startswith("_Z12write_image") || name.startswith("_Z13write_imageui");
    const bool reads =
        (name.startswith("_Z11read_image") || name.startswith("_Z12read_imageui")) && call->arg_size() == 2;
    if (!writes && !reads) // a sampler says what lies outside
        return;
    const std::size_t handle = item.getOperand(call->getArgOperand(0)).getPointer();
    const cl_image_desc& image =
        reinterpret_cast<const oclgrind::Image*>(handle)->desc; // NOLINT(performance-no-int-to-ptr)
    Shape extent{image.image_width};
    if (image.image_type == CL_MEM_OBJECT_IMAGE2D || image.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY
        || image.image_type == CL_MEM_OBJECT_IMAGE3D)
        extent.push_back(image.image_height);
    if (image.image_type == CL_MEM_OBJECT_IMAGE3D)
        extent.push_back(image.image_depth);
    if (image.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY || image.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        extent.push_back(image.image_array_size);

    const oclgrind::TypedValue at = item.getOperand(call->getArgOperand(1));
    std::string pixel;
    bool isInside = true;
    for (unsigned axis = 0; axis < extent.size(); ++axis) {
        isInside = isInside && static_cast<std::uint64_t>(at.getSInt(axis)) < extent[axis];
        pixel.append(axis > 0 ? ", " : "").append(std::to_string(at.getSInt(axis)));
    }
    if (isInside)
        return;
    std::string parameter = "?";
    for (const llvm::Argument& argument : kernel.getFunction()->args()) {
        if (argument.getType()->isPointerTy() && item.getOperand(&argument).getPointer() == handle)
            parameter = kernel.getArgumentName(argument.getArgNo()).str();
    }
    context.logError(std::string(writes ? "Invalid write" : "Invalid read")
                         .append(" of image " + parameter)
                         .append(" at " + pixel)
                         .c_str());
}

void BarrierPaths::arrive(const oclgrind::Context& context, const oclgrind::WorkItem& item)
{
    const std::vector<const llvm::Instruction*> calls = callsOf(item);
    if (m_first.empty())
        m_first = calls;
    if (calls == m_first || calls.front() != m_first.front()) // Oclgrind reports different barriers itself
        return;
    const auto [own, others] = std::mismatch(calls.rbegin(), calls.rend(), m_first.rbegin(), m_first.rend());
    oclgrind::Context::Message message(oclgrind::ERROR, &context);
    message << "Work-group divergence detected (barrier)\nWork-item: " << oclgrind::Context::Message::CURRENT_ENTITY
            << "\n"
            << *own << "\n"
            << *others << "\n";
    message.send();
}

} // namespace kiln::plugin
