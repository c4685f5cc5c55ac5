#pragma once

#include "core/opencl/platform.h"

// These functions return everything that the clGet…Info calls report about an object.

namespace kiln::cl {

std::vector<Property> propertiesOf(cl_context context, const Device& device);
std::vector<Property> propertiesOf(cl_command_queue queue, const Device& device);
std::vector<Property> propertiesOf(cl_program program, const Device& device);
std::vector<Property> propertiesOf(cl_kernel kernel, const Device& device);
std::vector<Property> propertiesOf(cl_mem memory, const Device& device);
std::vector<Property> propertiesOf(cl_sampler sampler, const Device& device);
std::vector<Property> propertiesOf(cl_event event, const Device& device);

} // namespace kiln::cl
