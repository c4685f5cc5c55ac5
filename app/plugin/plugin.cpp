// Kiln's plugin for Oclgrind: it tells the worker what the simulator's log and debugger leave out.

#include "app/plugin/extra_checks.h"
#include "app/plugin/inspection.h"

#include <llvm/IR/InstIterator.h>

#include <utility>

namespace kiln::plugin {
namespace {

using oclgrind::Memory;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

thread_local BarrierPaths barrierPaths;

std::uint64_t itemsOf(const WorkGroup& group)
{
    const oclgrind::Size3 size = group.getGroupSize();
    return size.x * size.y * size.z;
}

class Observer : public oclgrind::Plugin, public plugin_api::PluginApi
{
public:
    using Plugin::Plugin;

    void kernelBegin(const oclgrind::KernelInvocation* launch) override
    {
        m_launch = launch;
        m_previous = {};
        m_wakes = false;
    }

    void workGroupBegin(const WorkGroup*) override { barrierPaths.release(); }

    void workGroupComplete(const WorkGroup* group) override
    {
        if (onGroupEnded)
            onGroupEnded(itemsOf(*group));
    }

    void workGroupBarrier(const WorkGroup*, std::uint32_t) override
    {
        barrierPaths.release();
        if (std::exchange(m_wakes, false))
            wakeDebugger();
    }

    void workItemComplete(const WorkItem* item) override
    {
        if (onItemEnded)
            onItemEnded(shapeOf(item->getGlobalID()));
    }

    // Oclgrind calls this after its debugger has seen the instruction.
    void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                             const oclgrind::TypedValue&) override
    {
        checkImageAccess(*m_context, *m_launch->getKernel(), *item, *instruction);
        if (item->getState() == WorkItem::BARRIER)
            barrierPaths.arrive(*m_context, *item);
        m_overwritten.clear();
        const unsigned line = lineOf(*item->getCurrentInstruction());
        if (line > 0 && !isPrologue(*instruction))
            m_previous = {item, line};
        // In a function of one line, the debugger's only stop would be before the parameters have their values.
        if (isPrologue(*instruction) && lineOf(*instruction->getNextNode()) == line)
            wakeDebugger();
    }

    void memoryLoad(const Memory* memory, const WorkItem* item, std::size_t address, std::size_t size) override
    {
        checkFences(*m_context, fences, *memory, {address, size}, "read");
        const auto* call = llvm::dyn_cast_or_null<llvm::CallInst>(item->getCurrentInstruction());
        const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
        isPrinting = callee && callee->getName() == "printf" && memory->isAddressValid(address)
                  && *static_cast<const char*>(memory->getPointer(address)) != 0;
    }

    void memoryLoad(const Memory* memory, const WorkGroup*, std::size_t address, std::size_t size) override
    {
        checkFences(*m_context, fences, *memory, {address, size}, "read");
    }

    void memoryStore(const Memory* memory, const WorkItem* item, std::size_t address, std::size_t size,
                     const std::uint8_t*) override
    {
        checkFences(*m_context, fences, *memory, {address, size}, "write");
        if (memory->isAddressValid(address, size)) {
            const auto* old = static_cast<const std::byte*>(memory->getPointer(address));
            m_overwritten.push_back({item, memory, address, {old, old + size}});
        }
    }

    void memoryStore(const Memory* memory, const WorkGroup*, std::size_t address, std::size_t size,
                     const std::uint8_t*) override
    {
        checkFences(*m_context, fences, *memory, {address, size}, "write");
    }

    void memoryAtomicStore(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp, std::size_t address,
                           std::size_t size) override
    {
        memoryStore(memory, item, address, size, nullptr);
    }

    std::vector<plugin_api::Region> regions() const override
    {
        std::vector<plugin_api::Region> all =
            regionsOf(*m_launch->getKernel(), m_launch->getCurrentWorkGroup(), *m_context->getGlobalMemory());
        if (const WorkItem* item = m_launch->getCurrentWorkItem())
            std::ranges::move(privateRegionsOf(*item), std::back_inserter(all));
        return all;
    }

    Shape divergentItem() const override
    {
        const WorkGroup* group = m_launch->getCurrentWorkGroup();
        const oclgrind::Size3 size = group ? group->getGroupSize() : oclgrind::Size3();
        for (std::size_t i = 0; i < size.x * size.y * size.z; ++i) {
            if (const WorkItem* item = group->getWorkItem({i, size}); item->getState() == WorkItem::FINISHED)
                return shapeOf(item->getGlobalID());
        }
        return {};
    }

    plugin_api::StoppedItem stoppedItem() const override
    {
        const WorkItem& item = current();
        plugin_api::StoppedItem now{static_cast<plugin_api::StoppedItem::State>(item.getState()),
                                    {.item = shapeOf(item.getGlobalID())},
                                    shapeOf(item.getLocalID()),
                                    shapeOf(item.getWorkGroup()->getGroupID())};
        // A work-item that has already finished is positioned past its last instruction.
        if (item.getState() == WorkItem::FINISHED)
            return now;
        const llvm::Instruction& instruction = *item.getCurrentInstruction();
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        const bool isBack = call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration()
                         && m_previous.first == &item
                         && (item.getCallStack().empty() || item.getCallStack().top() != call);
        now.site = siteOf(instruction, &item);
        now.depth = callsOf(item).size();
        now.instruction = &instruction;
        now.isNewLine = !isBack && m_previous != std::pair(&item, lineOf(instruction));
        now.isPrologue = isPrologue(instruction);
        return now;
    }

    std::vector<plugin_api::Frame> frames() const override { return framesOf(current(), *m_launch->getKernel()); }

    std::vector<plugin_api::Variable> memories() const override
    {
        const oclgrind::Kernel& kernel = *m_launch->getKernel();
        return memoriesOf(kernel, regionsOf(kernel, current().getWorkGroup(), *m_context->getGlobalMemory()));
    }

    bool read(AddressSpace space, std::uint64_t address, std::span<std::byte> bytes) const override
    {
        const Memory* memory = space == AddressSpace::Private ? current().getPrivateMemory()
                             : space == AddressSpace::Local   ? current().getWorkGroup()->getLocalMemory()
                                                              : m_context->getGlobalMemory();
        if (bytes.empty() || !memory->isAddressValid(address, bytes.size()))
            return false;
        std::memcpy(bytes.data(), memory->getPointer(address), bytes.size());
        for (const Overwritten& old : m_overwritten) {
            for (std::size_t i = 0; old.item == &current() && old.memory == memory && i < old.bytes.size(); ++i) {
                if (const std::uint64_t offset = old.address + i - address; offset < bytes.size())
                    bytes[offset] = old.bytes[i];
            }
        }
        return true;
    }

    std::vector<Site> linesWithCode() const override
    {
        std::vector<Site> sites;
        for (const llvm::Function& function : *m_launch->getKernel()->getFunction()->getParent()) {
            for (const llvm::Instruction& instruction : llvm::instructions(function)) {
                if (lineOf(instruction) > 0 && !isPrologue(instruction))
                    sites.push_back(siteOf(instruction, nullptr));
            }
        }
        return sites;
    }

    void wakeAfterBarrier() override { m_wakes = true; }
    bool isAboutToWake() const override { return m_wakes; }

private:
    struct Overwritten
    {
        const WorkItem* item;
        const Memory* memory;
        std::uint64_t address;
        Bytes bytes;
    };

    static unsigned lineOf(const llvm::Instruction& instruction)
    {
        return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
    }

    // Oclgrind's debugger stops after the next instruction whenever an error is reported.
    void wakeDebugger() const { m_context->notifyMessage(oclgrind::ERROR, ""); }
    const WorkItem& current() const { return *m_launch->getCurrentWorkItem(); }

    const oclgrind::KernelInvocation* m_launch = nullptr;
    std::pair<const WorkItem*, unsigned> m_previous; ///< the last instruction's work-item and line
    std::vector<Overwritten> m_overwritten; ///< by the instruction under way
    bool m_wakes = false;
};

Observer* latestObserver = nullptr;

} // namespace
} // namespace kiln::plugin

// A worker keeps its context for life, so the observer is never released.
extern "C" void initializePlugins(oclgrind::Context* context)
{
    context->registerPlugin(kiln::plugin::latestObserver = new kiln::plugin::Observer(context));
}

extern "C" kiln::plugin_api::PluginApi* kilnPluginApi()
{
    return kiln::plugin::latestObserver;
}
