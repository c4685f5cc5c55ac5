#pragma once

#include "core/planning/planner.h"

// What is particular to sub-buffers, shared virtual memory and images. Without a device, its limits go unchecked.

namespace kiln {

/// Refuses keys that do not go together.
void checkMemoryKeys(const BufferSpec& spec);

/// Refuses a kind of memory that the device lacks, or a size that it cannot hold.
void checkMemory(const BufferPlan& buffer, const DeviceInfo* device);

/// Places a sub-buffer in its parent, which has been planned.
void placeSubBuffer(BufferPlan& buffer, const BufferSpec& spec, const PlanContext& context, const Plan& plan);

/// Binds an image to a parameter. A one-dimensional image becomes the kind that the parameter takes.
void bindImage(BufferPlan& image, const Parameter& parameter, const DeviceInfo* device);
/// A format that suits the way the kernel uses the image.
ImageFormat formatFor(const Parameter& parameter);
/// The kind and format that stand in for null.
ImageLayout blankImageFor(const Parameter& parameter, const DeviceInfo* device);
/// Refuses an image that the kernel was seen to use as another kind of number than it holds.
void checkPixels(const BufferLayout& image, const Parameter& parameter);

Sampler planSampler(const Value& value, const Scope& scope, const DeviceInfo* device);

} // namespace kiln
