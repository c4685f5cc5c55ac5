#include "core/language/feature_names.h"

#include "core/model/text.h"

namespace kiln::clang {
namespace {

struct BuiltinFamily
{
    Feature feature;
    std::string_view names; ///< a final * stands for any ending
};

/// The first match counts, so a name comes before a pattern that covers it.
constexpr auto builtinFamilies = std::to_array<BuiltinFamily>({
    {Feature::GenericAddressSpace, "to_global to_local to_private get_fence"},
    {Feature::WorkGroupFunctions,
     "work_group_all work_group_any work_group_broadcast work_group_reduce_* work_group_scan_*"},
    {Feature::Pipes,
     "read_pipe write_pipe reserve_read_pipe reserve_write_pipe commit_read_pipe commit_write_pipe get_pipe_* "
     "is_valid_reserve_id work_group_reserve_* work_group_commit_* sub_group_reserve_* sub_group_commit_*"},
    {Feature::SubGroupRelativeShuffles, "sub_group_shuffle_up sub_group_shuffle_down"},
    {Feature::SubGroupShuffles, "sub_group_shuffle sub_group_shuffle_xor"},
    {Feature::SubGroupBallots,
     "sub_group_ballot* sub_group_inverse_ballot sub_group_broadcast_first sub_group_non_uniform_broadcast "
     "get_sub_group_eq_mask get_sub_group_ge_mask get_sub_group_gt_mask get_sub_group_le_mask get_sub_group_lt_mask"},
    {Feature::SubGroupVotes, "sub_group_elect sub_group_non_uniform_all* sub_group_non_uniform_any"},
    {Feature::SubGroupArithmetic, "sub_group_non_uniform_*"},
    {Feature::SubGroupRotations, "sub_group_rotate sub_group_clustered_rotate"},
    {Feature::SubGroupClusters, "sub_group_clustered_reduce_*"},
    {Feature::IntelSubGroups, "intel_sub_group_*"},
    {Feature::SubGroups,
     "sub_group_all sub_group_any sub_group_barrier sub_group_broadcast sub_group_reduce_* sub_group_scan_* "
     "get_sub_group_* get_num_sub_groups get_max_sub_group_size get_enqueued_num_sub_groups memory_scope_sub_group"},
    {Feature::DeviceEnqueue,
     "enqueue_kernel enqueue_marker get_default_queue get_kernel_work_group_size get_kernel_preferred_* ndrange_1D "
     "ndrange_2D ndrange_3D create_user_event retain_event release_event set_user_event_status"},
    {Feature::AcquireRelease, "memory_order_acq* memory_order_release"},
    {Feature::SequentialConsistency, "memory_order_seq_cst"},
    {Feature::DeviceScope, "memory_scope_device"},
    {Feature::AllDevicesScope, "memory_scope_all_*"},
    {Feature::IntegerDotProducts, "dot_acc_sat dot_4x8packed_*"},
    {Feature::BitFields, "bitfield_insert bitfield_extract_* bit_reverse"},
    {Feature::Half, "convert_half* read_imageh write_imageh"},
    {Feature::Double, "convert_double*"},
});

bool isInFamily(std::string_view name, std::string_view names)
{
    return std::ranges::any_of(split(names, ' '), [&](std::string_view entry) {
        return entry.ends_with('*') ? name.starts_with(entry.substr(0, entry.size() - 1)) : name == entry;
    });
}

CXTypeKind laneKindOf(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_ExtVector ? clang_getElementType(type).kind : type.kind;
}

std::optional<Feature> featureOfAtomic(std::string_view name, CXTypeKind result)
{
    if (name.starts_with("atom_") && (result == CXType_Long || result == CXType_ULong))
        return isInFamily(name, "atom_min atom_max atom_and atom_or atom_xor") ? Feature::ExtendedAtomics64
                                                                               : Feature::Atomics64;
    if (name.starts_with("atomic_fetch_") && (result == CXType_Float || result == CXType_Double))
        return Feature::FloatAtomics;
    if (!name.ends_with("_explicit")
        && isInFamily(
            name, "atomic_load atomic_store atomic_exchange atomic_compare_exchange_* atomic_fetch_* atomic_flag_*"))
        return Feature::SequentialConsistency;
    return {};
}

} // namespace

std::optional<Feature> featureOfBuiltin(std::string_view name, CXType result)
{
    for (const BuiltinFamily& family : builtinFamilies) {
        if (isInFamily(name, family.names))
            return family.feature;
    }
    return featureOfAtomic(name, result.kind == CXType_Invalid ? result.kind : laneKindOf(result));
}

std::vector<Feature> featuresOfType(CXType type)
{
    type = clang_getCanonicalType(type);
    const CXTypeKind kind = type.kind;
    if (kind == CXType_Pointer) {
        // Every device takes a pointer to half, for vload_half.
        const CXType target = clang_getPointeeType(type);
        return target.kind == CXType_Half ? std::vector<Feature>() : featuresOfType(target);
    }
    if (kind == CXType_ConstantArray || kind == CXType_IncompleteArray)
        return featuresOfType(clang_getArrayElementType(type));
    if (isHalf(type) || laneKindOf(type) == CXType_Double)
        return {isHalf(type) ? Feature::Half : Feature::Double};
    if (kind == CXType_Pipe || kind == CXType_OCLReserveID)
        return {Feature::Pipes};
    if (kind == CXType_BlockPointer || kind == CXType_OCLQueue)
        return {Feature::DeviceEnqueue};
    if (kind < CXType_OCLImage1dRO || kind > CXType_OCLImage3dRW)
        return {};
    std::vector<Feature> features{Feature::Images};
    if (kind >= CXType_OCLImage1dRW)
        features.push_back(Feature::ReadWriteImages);
    if (kind == CXType_OCLImage3dWO || kind == CXType_OCLImage3dRW)
        features.push_back(Feature::ImageWrites3d);
    if (take(clang_getTypeSpelling(type)).find("depth") != std::string::npos)
        features.push_back(Feature::DepthImages);
    return features;
}

bool isHalf(CXType type)
{
    return laneKindOf(type) == CXType_Half;
}

} // namespace kiln::clang
