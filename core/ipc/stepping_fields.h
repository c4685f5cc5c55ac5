#pragma once

// A part of codec.cpp: the fields of stepped runs and the debugger.

namespace kiln {

KILN_FIELDS(ElementOfBuffer, buffer, index)
KILN_FIELDS(StepSetup, plan, isGuarded, wantsDigests, localSizes, watched)
KILN_FIELDS(Stride, until, count, namesForNext)
KILN_FIELDS(Digest, buffer, hash)
KILN_FIELDS(KernelCounts, kernel, launches, items, simulatedItems, instructions, flops, globalLoadBytes,
            globalStoreBytes, localLoadBytes, localStoreBytes, constantLoadBytes, barriers, atomics, byInstruction)
KILN_FIELDS(Halt, isEnd, done, last, digests, findings, notes, gaps, counts)
KILN_FIELDS(SimulationProgress, fraction, findings, failure)

KILN_FIELDS(Breakpoint, file, line)
KILN_FIELDS(MemoryWindow, name, first)
KILN_FIELDS(DebugCommand, action, item, breakpoints, watches, frame, window, from)
void to_json(Cbor&, const DebugValue&); // NOLINT(readability-identifier-naming): values nest
void from_json(const Cbor&, DebugValue&); // NOLINT(readability-identifier-naming)
KILN_FIELDS(DebugValue, name, type, text, parts, isError)
KILN_FIELDS(DebugFrame, function, file, line, variables)
KILN_FIELDS(DebugMemory, name, type, space, count)
KILN_FIELDS(DebugState, reason, fault, moment, item, localItem, group, frames, watches, memories, elements)

namespace ipc {

KILN_FIELDS(GetLocalSizes, device, globalSizes)
KILN_FIELDS(LocalSizeList, sizes)
KILN_FIELDS(BeginSteps, device, id, setup)
KILN_FIELDS(Advance, stride)
KILN_FIELDS(GetSteppedResult, wantsEvents)
KILN_FIELDS(Debug, command)

} // namespace ipc
} // namespace kiln
