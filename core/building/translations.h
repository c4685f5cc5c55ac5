#pragma once

#include "core/model/cuda.h"
#include "core/model/expression.h"
#include "core/model/program.h"
#include "core/sources/job.h"

#include <filesystem>

namespace kiln {

/// The names of the kernels that a job may launch from a program, each once.
std::vector<std::string> kernelsLaunchedFrom(const Job& job, const std::string& program);
/// Those of the names that have template arguments, in which each param's name stands for its value.
std::vector<KernelInstance> instancesAmong(const std::vector<std::string>& kernels, const Scope& scope);
/// Adds what the OpenCL text does not show.
void addWhatCudaTells(std::vector<KernelInfo>& kernels, const Translation& translation);

void checkTranslationName(const std::filesystem::path& path);
void saveTranslation(const SourceFile& translation, const std::filesystem::path& path);

} // namespace kiln
