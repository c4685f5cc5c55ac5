#include "core/building/translations.h"

#include "core/formats/files.h"
#include "core/formats/outputs/saved_files.h"
#include "core/model/error.h"
#include "core/model/params.h"
#include "core/model/text.h"

namespace kiln {

std::vector<std::string> kernelsLaunchedFrom(const Job& job, const std::string& program)
{
    if (job.isBare && !job.kernel.empty())
        return {job.kernel};
    std::vector<std::string> names;
    for (const LaunchEntry& entry : launchesOf(*job.workspace)) {
        const LaunchSpec& launch = *entry.launch;
        if ((launch.program.empty() || launch.program == program) && !contains(names, launch.kernel)
            && (!entry.isDisabled || contains(launch.kernel, '<')))
            names.push_back(launch.kernel);
    }
    return names;
}

std::vector<KernelInstance> instancesAmong(const std::vector<std::string>& kernels, const Scope& scope)
{
    std::vector<KernelInstance> instances;
    for (const std::string& name : kernels) {
        const std::size_t opening = name.find('<');
        if (opening == std::string::npos)
            continue;
        const std::string written = substitute(name, scope);
        std::string text = written.substr(0, opening);
        for (auto at = written.begin() + std::ssize(text); at != written.end();) {
            const auto end = std::find_if(at, written.end(), [](char c) { return !isIdentifier(std::string{'_', c}); });
            const std::string word(at, std::max(end, at + 1));
            text += scope.numbers.contains(word) || scope.texts.contains(word) ? substitute("${" + word + "}", scope)
                                                                               : word;
            at += std::ssize(word);
        }
        if (!text.ends_with('>') || text.find_first_of(";{}#\"'\\\n") != std::string::npos)
            refuse(
                "{} is no kernel's name. A template's arguments are types, numbers and params, as in scan<float, N>.",
                inQuotes(text));
        instances.push_back({name, text});
    }
    return instances;
}

void addWhatCudaTells(std::vector<KernelInfo>& kernels, const Translation& translation)
{
    for (KernelInfo& kernel : kernels) {
        for (Parameter& parameter : kernel.parameters)
            parameter.startsAtZero = translation.zeroed.contains(parameter.name);
        if (const TranslatedKernel* translated = findNamed(translation.kernels, kernel.name)) {
            kernel.usage.block = translated->block;
            kernel.usage.warps = translated->warps;
            kernel.usage.unnormalizedSamplers = translated->unnormalizedSamplers;
        }
    }
}

void checkTranslationName(const std::filesystem::path& path)
{
    if (extensionOf(path) != ".cl")
        refuse("A translation's name ends in .cl, and {} does not.", path.string());
}

void saveTranslation(const SourceFile& translation, const std::filesystem::path& path)
{
    checkTranslationName(path);
    writeText(path, {withChecksum(translation.text)});
}

} // namespace kiln
