#pragma once

#include "core/opencl/table.h"

#include <array>

// The names of flags and choices. A number is written out where OpenCL's headers lack it, or have dropped it.

namespace kiln::cl::names {

inline constexpr std::array deviceTypes{KILN_NAME(CL_DEVICE_TYPE_CUSTOM), KILN_NAME(CL_DEVICE_TYPE_ACCELERATOR),
                                        KILN_NAME(CL_DEVICE_TYPE_GPU), KILN_NAME(CL_DEVICE_TYPE_CPU),
                                        KILN_NAME(CL_DEVICE_TYPE_DEFAULT)};
inline constexpr std::array floats{KILN_NAME(CL_FP_DENORM),           KILN_NAME(CL_FP_INF_NAN),
                                   KILN_NAME(CL_FP_ROUND_TO_NEAREST), KILN_NAME(CL_FP_ROUND_TO_ZERO),
                                   KILN_NAME(CL_FP_ROUND_TO_INF),     KILN_NAME(CL_FP_FMA),
                                   KILN_NAME(CL_FP_SOFT_FLOAT),       KILN_NAME(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)};
inline constexpr std::array floatAtomics{
    NamedValue{1, "CL_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT"}, NamedValue{2, "CL_GLOBAL_FP_ATOMIC_ADD_EXT"},
    NamedValue{4, "CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT"},    NamedValue{0x10000, "CL_LOCAL_FP_ATOMIC_LOAD_STORE_EXT"},
    NamedValue{0x20000, "CL_LOCAL_FP_ATOMIC_ADD_EXT"},   NamedValue{0x40000, "CL_LOCAL_FP_ATOMIC_MIN_MAX_EXT"}};
inline constexpr std::array caches{KILN_NAME(CL_NONE), KILN_NAME(CL_READ_ONLY_CACHE), KILN_NAME(CL_READ_WRITE_CACHE)};
inline constexpr std::array localMemory{KILN_NAME(CL_NONE), KILN_NAME(CL_LOCAL), KILN_NAME(CL_GLOBAL)};
inline constexpr std::array queues{KILN_NAME(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                   KILN_NAME(CL_QUEUE_PROFILING_ENABLE), KILN_NAME(CL_QUEUE_ON_DEVICE),
                                   KILN_NAME(CL_QUEUE_ON_DEVICE_DEFAULT)};
inline constexpr std::array svm{KILN_NAME(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
                                KILN_NAME(CL_DEVICE_SVM_FINE_GRAIN_BUFFER), KILN_NAME(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM),
                                KILN_NAME(CL_DEVICE_SVM_ATOMICS)};
inline constexpr std::array atomics{
    KILN_NAME(CL_DEVICE_ATOMIC_ORDER_RELAXED),    KILN_NAME(CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
    KILN_NAME(CL_DEVICE_ATOMIC_ORDER_SEQ_CST),    KILN_NAME(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    KILN_NAME(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP), KILN_NAME(CL_DEVICE_ATOMIC_SCOPE_DEVICE),
    KILN_NAME(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)};
inline constexpr std::array partitions{
    KILN_NAME(CL_NONE), KILN_NAME(CL_DEVICE_PARTITION_EQUALLY), KILN_NAME(CL_DEVICE_PARTITION_BY_COUNTS),
    KILN_NAME(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN), NamedValue{0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL"}};
inline constexpr std::array affinities{
    KILN_NAME(CL_DEVICE_AFFINITY_DOMAIN_NUMA),     KILN_NAME(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE),
    KILN_NAME(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE), KILN_NAME(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE),
    KILN_NAME(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE), KILN_NAME(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)};
inline constexpr std::array fissions{
    KILN_NAME(CL_NONE), KILN_NAME(CL_DEVICE_PARTITION_EQUALLY_EXT), KILN_NAME(CL_DEVICE_PARTITION_BY_COUNTS_EXT),
    KILN_NAME(CL_DEVICE_PARTITION_BY_NAMES_EXT), KILN_NAME(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT)};
inline constexpr std::array fissionAffinities{
    KILN_NAME(CL_AFFINITY_DOMAIN_L1_CACHE_EXT), KILN_NAME(CL_AFFINITY_DOMAIN_L2_CACHE_EXT),
    KILN_NAME(CL_AFFINITY_DOMAIN_L3_CACHE_EXT), KILN_NAME(CL_AFFINITY_DOMAIN_L4_CACHE_EXT),
    KILN_NAME(CL_AFFINITY_DOMAIN_NUMA_EXT),     KILN_NAME(CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT)};
inline constexpr std::array executions{KILN_NAME(CL_EXEC_KERNEL), KILN_NAME(CL_EXEC_NATIVE_KERNEL)};
inline constexpr std::array deviceQueues{KILN_NAME(CL_DEVICE_QUEUE_SUPPORTED),
                                         KILN_NAME(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)};
inline constexpr std::array commandBuffers{NamedValue{1, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR"},
                                           NamedValue{2, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR"},
                                           NamedValue{4, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR"},
                                           NamedValue{8, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"}};
inline constexpr std::array mutableDispatch{
    KILN_NAME(CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR), KILN_NAME(CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR),
    KILN_NAME(CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR), KILN_NAME(CL_MUTABLE_DISPATCH_ARGUMENTS_KHR),
    KILN_NAME(CL_MUTABLE_DISPATCH_EXEC_INFO_KHR)};
inline constexpr std::array externalMemory{KILN_NAME(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR),
                                           KILN_NAME(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR),
                                           KILN_NAME(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR),
                                           NamedValue{0x2063, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR"},
                                           NamedValue{0x2064, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR"},
                                           NamedValue{0x2065, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR"},
                                           NamedValue{0x2066, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR"},
                                           KILN_NAME(CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR)};
inline constexpr std::array semaphores{KILN_NAME(CL_SEMAPHORE_TYPE_BINARY_KHR)};
inline constexpr std::array semaphoreHandles{
    KILN_NAME(CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR), KILN_NAME(CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR),
    KILN_NAME(CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR), KILN_NAME(CL_SEMAPHORE_HANDLE_SYNC_FD_KHR),
    NamedValue{0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR"}};
inline constexpr std::array terminations{NamedValue{1, "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR"}};
inline constexpr std::array dotProducts{KILN_NAME(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
                                        KILN_NAME(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR)};
inline constexpr std::array kernelClocks{NamedValue{1, "CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR"},
                                         NamedValue{2, "CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR"},
                                         NamedValue{4, "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR"}};
inline constexpr std::array intelFeatures{KILN_NAME(CL_DEVICE_FEATURE_FLAG_DP4A_INTEL),
                                          KILN_NAME(CL_DEVICE_FEATURE_FLAG_DPAS_INTEL)};
inline constexpr std::array intelMemory{KILN_NAME(CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL),
                                        KILN_NAME(CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL),
                                        KILN_NAME(CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL),
                                        KILN_NAME(CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)};
inline constexpr std::array armTerminations{KILN_NAME(CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM),
                                            KILN_NAME(CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM),
                                            KILN_NAME(CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM)};
inline constexpr std::array armScheduling{KILN_NAME(CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM),
                                          KILN_NAME(CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM),
                                          KILN_NAME(CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM),
                                          KILN_NAME(CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM),
                                          KILN_NAME(CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM),
                                          KILN_NAME(CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM),
                                          KILN_NAME(CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM),
                                          NamedValue{0x80, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM"}};

} // namespace kiln::cl::names
