#pragma once

#include "core/formats/data/data_file.h"
#include "core/model/device.h"
#include "core/model/diagnostic.h"
#include "core/model/signature.h"
#include "core/sources/job.h"

#include <chrono>
#include <stop_token>

namespace kiln {

struct PlanContext
{
    const Workspace& workspace;
    const Scope& scope;
    const std::vector<ProgramInfo>& programs;
    const FileContext& files;
    const DeviceInfo* device = nullptr; ///< without one, its limits go unchecked
    std::stop_token stop;
};

/// What a launch does in one run, over all its turns that have any work-items.
struct LaunchWork
{
    std::uint64_t launches = 0;
    double bytes = 0, flops = 0;
};

/// Contents that only running something can give. Until the pipeline does, their array's key is their place.
struct ComputedData
{
    std::variant<Init::Python, Init::Variant> source;
    BufferLayout layout;
    std::string place;
};

struct PreparedRun
{
    Plan plan;
    std::vector<DataFile> dataFiles;
    std::vector<Diagnostic> warnings;
    std::uint64_t launchCount = 0; ///< with the loops unrolled
    std::vector<LaunchWork> work; ///< by launch number
    std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now(); ///< when the planning did
    std::vector<ComputedData> computed{};

    void warn(std::string_view place, std::string_view message);
};

/// Resolves a workspace and validates all of it, every turn of every loop included. An Error names the place at fault.
PreparedRun prepareRun(const PlanContext& context);

/// An empty formula stands for 0.
Tolerance planTolerance(const Formula& atol, const Formula& rtol, const Formula& ulp, const Scope& scope);

/// The position of a buffer, or an Error that suggests a name.
std::uint32_t bufferIndex(const Workspace& workspace, std::string_view name);

} // namespace kiln
