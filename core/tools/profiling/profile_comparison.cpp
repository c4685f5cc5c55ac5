#include "core/tools/profiling/profile_comparison.h"

#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {

const KernelProfile* counterpartOf(const KernelProfile& kernel, const Profile& profile, const Profile& baseline)
{
    const bool areAlone = profile.kernels.size() == 1 && baseline.kernels.size() == 1;
    return areAlone ? &baseline.kernels.front() : findNamed(baseline.kernels, kernel.name);
}

const LineProfile* counterpartOf(const LineProfile& line, const KernelProfile& kernel, const KernelProfile& baseline)
{
    auto earlier = std::ranges::count(kernel.lines.data(), &line, line.text, &LineProfile::text);
    const auto same = std::ranges::find_if(
        baseline.lines, [&](const LineProfile& other) { return other.text == line.text && earlier-- == 0; });
    return same == baseline.lines.end() || line.text.empty() ? nullptr : &*same;
}

std::string describeChange(std::optional<double> before, std::optional<double> after)
{
    if (!before || !after || std::abs(*after - *before) <= 0.005 * *before)
        return {};
    if (*before == 0)
        return "new";
    const double ratio = *after / *before;
    return ratio >= 2 ? fmt::format("{:.1f}×", ratio)
                      : fmt::format("{}{}", ratio < 1 ? "−" : "+", formatShare(std::abs(ratio - 1)));
}

std::vector<Advice> curedAdvice(const Profile& profile, const Profile& baseline)
{
    std::vector<Advice> cured;
    for (const KernelProfile& kernel : profile.kernels) {
        const KernelProfile* old = counterpartOf(kernel, profile, baseline);
        std::ranges::copy_if(baseline.advice, std::back_inserter(cured), [&](const Advice& advice) {
            return old && advice.kernel == old->name && std::ranges::none_of(profile.advice, [&](const Advice& other) {
                       return other.kind == advice.kind && other.kernel == kernel.name;
                   });
        });
    }
    return cured;
}

} // namespace kiln
