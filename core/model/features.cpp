#include "core/model/features.h"

#include "core/model/text.h"

namespace kiln {
namespace {

constexpr auto featureTable = std::to_array<FeatureInfo>({
    {"__opencl_c_program_scope_global_variables", "program-scope variables", true, true},
    {"__opencl_c_generic_address_space", "the generic address space", true, true},
    {"__opencl_c_work_group_collective_functions", "work-group collective functions", true, true},
    {"__opencl_c_subgroups", "sub-groups", true},
    {"cl_khr_subgroup_shuffle", "shuffles in sub-groups", true},
    {"cl_khr_subgroup_shuffle_relative", "relative shuffles in sub-groups", true},
    {"cl_khr_subgroup_ballot", "ballots in sub-groups", true},
    {"cl_khr_subgroup_non_uniform_vote", "non-uniform votes in sub-groups", true},
    {"cl_khr_subgroup_non_uniform_arithmetic", "non-uniform arithmetic in sub-groups", true},
    {"cl_khr_subgroup_clustered_reduce", "clustered reductions in sub-groups", true},
    {"cl_khr_subgroup_rotate", "rotations in sub-groups", true},
    {"cl_intel_subgroups", "Intel's sub-groups"},
    {"cl_khr_fp16", "half precision"},
    {"cl_khr_fp64", "double precision"},
    {"__opencl_c_pipes", "pipes", true, true},
    {"__opencl_c_device_enqueue", "device-side enqueue", true, true},
    {"__opencl_c_images", "images"},
    {"__opencl_c_read_write_images", "read-write images", true, true},
    {"cl_khr_3d_image_writes", "writes to 3D images"},
    {"cl_khr_depth_images", "depth images"},
    {"cl_khr_int64_base_atomics", "64-bit atomics"},
    {"cl_khr_int64_extended_atomics", "extended 64-bit atomics"},
    {"cl_ext_float_atomics", "floating-point atomics", true},
    {"__opencl_c_atomic_order_acq_rel", "acquire and release atomics", true, true},
    {"__opencl_c_atomic_order_seq_cst", "sequentially consistent atomics", true, true},
    {"__opencl_c_atomic_scope_device", "atomics of device scope", true, true},
    {"__opencl_c_atomic_scope_all_devices", "atomics across devices", true, true},
    {"cl_khr_integer_dot_product", "integer dot products"},
    {"cl_khr_extended_bit_ops", "extended bit operations"},
    {"cl_ext_cxx_for_opencl", "C++ for OpenCL"},
});
static_assert(featureTable.size() == static_cast<std::size_t>(Feature::Cxx) + 1);

} // namespace

std::span<const FeatureInfo> allFeatures()
{
    return featureTable;
}

const FeatureInfo& infoOf(Feature feature)
{
    return featureTable.at(static_cast<std::size_t>(feature));
}

bool hasFeature(const Dialect& dialect, Feature feature)
{
    const auto has = [&](std::string_view name) {
        return contains(dialect.extensions, name) || contains(dialect.unlistedFeatures, name);
    };
    if (feature == Feature::Images)
        return dialect.images;
    if (feature == Feature::SubGroups && (has("cl_khr_subgroups") || has("cl_intel_subgroups")))
        return true;
    return has(infoOf(feature).name) || (infoOf(feature).isPartOfOpenclC2 && contains(dialect.standards, "CL2.0"));
}

std::string requestedStandard(const std::vector<std::string>& options)
{
    constexpr std::string_view prefix = "-cl-std=";
    std::string standard;
    for (const std::string& option : options) {
        if (option.starts_with(prefix))
            standard = option.substr(prefix.size());
    }
    std::ranges::transform(standard, standard.begin(), [](unsigned char c) { return std::toupper(c); });
    return standard;
}

} // namespace kiln
