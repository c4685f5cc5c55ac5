#pragma once

#include <string_view>

// These stand apart because moc takes Python's // in a raw string for a comment.

namespace kiln::test {

constexpr std::string_view smallT1 = R"({"ConfigurationSpace": {
    "TuningParameters": [{"Name": "B", "Type": "int", "Values": "[2**i for i in range(3)]", "Default": 2}],
    "Conditions": [{"Expression": "1 < B <= 4"}]},
  "KernelSpecification": {"Language": "CUDA", "KernelName": "k", "KernelFile": "k.cu",
    "GlobalSize": {"X": "64 // B"}, "LocalSize": {"X": "B"},
    "Arguments": [{"Name": "a", "Type": "int8", "MemoryType": "Vector", "Size": 64, "FillType": "Constant", "FillValue": 1}],
    "ReferenceArguments": [{"TargetName": "a", "FillType": "Generator", "DataSource": "i % 4"}]}})";

constexpr std::string_view kttT1 = R"json({"ConfigurationSpace": {"TuningParameters": [
      {"Name": "PER", "Type": "uint", "Values": "[2**i for i in range(3)]"},
      {"Name": "HALF", "Type": "float", "Values": "[2]"}, {"Name": "REAL", "Type": "string", "Values": "['int']"}],
    "Conditions": [{"Parameters": ["PER"], "Expression": "1 < PER <= 4"}]},
  "KernelSpecification": {"Language": "OpenCL", "KernelName": "k", "KernelFile": "k.cl", "SharedMemory": 16,
    "CompilerOptions": ["-D MORE=1"], "GlobalSize": {"X": "64 // PER"}, "LocalSize": {"X": "8"},
    "Arguments": [{"Name": "the out", "Type": "float", "MemoryType": "Vector", "Size": 64, "FillType": "Random", "FillValue": 1},
      {"Type": "int32", "MemoryType": "Vector", "FillType": "BinaryRaw", "DataSource": "in.bin"},
      {"Name": "bias", "Type": "float", "MemoryType": "Symbol", "Size": 2, "FillType": "Generator", "DataSource": "4 * i"},
      {"Type": "int32", "MemoryType": "Scalar", "FillValue": 3}],
    "ReferenceArguments": [{"Name": "r", "TargetName": "the out", "FillType": "Generator", "DataSource": "1.5 * i + 5"}]}})json";

constexpr std::string_view kernelTunerT1 = R"json({"ConfigurationSpace": {"TuningParameters": [
      {"Name": "block_size_x", "Type": "int", "Values": "[4] + list(range(8, 16+1, 8))", "Default": 8}], "Condtions": []},
  "KernelSpecification": {"Language": "OpenCL", "KernelName": "k", "KernelFile": "k.cl", "CompilerOptions": ["-std=c++11"],
    "ProblemSize": [20], "GlobalSize": {"X": "99999"}, "LocalSize": {"X": "block_size_x"},
    "Arguments": [{"Name": "out", "Type": "float", "MemoryType": "Vector", "FillType": "Constant", "FillValue": 0,
                   "Size": "ProblemSize[0] + min(block_size_x) + 1"}]}})json";

} // namespace kiln::test
