#include "core/engine/simulation/explanation.h"

#include "core/model/text.h"

#include <fmt/format.h>

namespace kiln {
namespace {

using Participant = SimulatorReport::Participant;

struct Located
{
    std::string name;
    bool isBuffer = false;
    std::int64_t offset = 0; ///< in bytes from its start
    std::uint64_t bytes = 0, elementBytes = 1;
    Shape rows{}; ///< the lengths of an array's inner axes

    std::int64_t indexAt(std::int64_t byte) const
    {
        const auto size = static_cast<std::int64_t>(elementBytes);
        return byte >= 0 ? byte / size : -((size - 1 - byte) / size);
    }
    std::int64_t distance() const
    {
        return std::max({-offset, offset - static_cast<std::int64_t>(bytes) + 1, std::int64_t{0}});
    }
};

/// If the allocation has several sub-buffers, this picks the nearest.
std::optional<Located> locate(AddressSpace space, std::uint64_t address, const SimulatedLaunch& launch)
{
    const auto isShared = [](AddressSpace kind) {
        return kind == AddressSpace::Global || kind == AddressSpace::Constant;
    };
    std::optional<Located> best;
    const auto consider = [&](Located candidate, std::uint64_t start) {
        candidate.offset = static_cast<std::int64_t>(address - start);
        if (start != 0 && splitAddress(space, start).first == splitAddress(space, address).first
            && (!best || candidate.distance() < best->distance()))
            best = std::move(candidate);
    };
    for (const auto& buffer :
         isShared(space) ? std::span(launch.buffers) : std::span<const SimulatedLaunch::Argument>())
        consider({buffer.layout.name, true, 0, buffer.layout.bytes(), buffer.layout.type.size}, buffer.address);
    if (best || !launch.plugin)
        return best;
    for (const plugin_api::Region& region : launch.plugin->regions()) {
        if (region.space == space || (isShared(region.space) && isShared(space)))
            consider({region.name, false, 0, region.bytes, region.elementBytes, region.rows}, region.address);
    }
    return best;
}

/// Names the element, and returns it as "y[3]".
std::string pointAt(Finding& finding, const Located& place, std::int64_t byte)
{
    finding.buffer = place.name;
    finding.isBuffer = place.isBuffer;
    finding.index = place.indexAt(byte);
    std::string inner;
    std::int64_t rest = *finding.index;
    for (auto length = place.rows.rbegin(); length != place.rows.rend() && rest >= 0; ++length) {
        inner.insert(0, fmt::format("[{}]", rest % static_cast<std::int64_t>(*length)));
        rest /= static_cast<std::int64_t>(*length);
    }
    return fmt::format("{}[{}]{}", place.name, rest, inner);
}

std::string whoIsAt(const Site& site)
{
    return site.item.empty() ? "a work-group's copy" : "work-item " + formatItem(site.item);
}

std::string sentence(std::string text)
{
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    return text + ".";
}

void explainAccess(const SimulatorReport& report, const SimulatedLaunch& launch, Finding& finding)
{
    Site& site = finding.sites.front();
    site.role = report.isWrite ? "writes" : "reads";
    const std::uint64_t address = report.address.value_or(0);
    const auto [allocation, offset] = splitAddress(report.space, address);
    std::string what;
    if (const auto place = locate(report.space, address, launch)) {
        // A vector may begin inside and end outside.
        const std::string element = pointAt(
            finding, *place, place->offset < 0 ? place->offset : std::max<std::int64_t>(place->offset, place->bytes));
        what = describeOverrun(element, *finding.index, place->bytes / place->elementBytes);
        if (!place->isBuffer)
            what += fmt::format(" of {} memory", spaceName(report.space));
    } else if (allocation == 0) {
        what = "through a null pointer";
    } else {
        what = fmt::format("outside an array in {} memory, {} bytes from its start", spaceName(report.space), offset);
    }
    finding.message = sentence(fmt::format("{} {} {}", whoIsAt(site), site.role, what));
}

void explainDivergence(const SimulatorReport& report, const SimulatedLaunch& launch, Finding& finding)
{
    const std::string_view what = report.headline.ends_with("(barrier)") ? "barrier" : "copy";
    Site& site = finding.sites.front();
    finding.advice = fmt::format("Every work-item of a group must reach the same {}, as often as the others.", what);
    if (finding.sites.size() > 1) {
        site.role = "waits here";
        finding.sites[1].role = "wait here";
        finding.message =
            sentence(finding.sites[1].line == site.line
                         ? fmt::format("{} gives this {} other arguments than its group does", whoIsAt(site), what)
                         : fmt::format("{} is at this {}, and others of its group at the one on line {}", whoIsAt(site),
                                       what, finding.sites[1].line));
        return;
    }
    site.item = launch.plugin ? launch.forUser(launch.plugin->divergentItem()) : Shape();
    site.role = "never comes here";
    finding.message = fmt::format("Only {} of the {} work-items of group {} reach this {}{}.", report.part,
                                  report.whole, formatItem(launch.forUser(report.participants.front().group)), what,
                                  site.item.empty() ? "" : "; " + whoIsAt(site) + " does not");
}

void explainImageAccess(const SimulatorReport& report, const SimulatedLaunch& launch, Finding& finding)
{
    Site& site = finding.sites.front();
    site.role = report.isWrite ? "writes" : "reads";
    const auto image = std::ranges::find(launch.buffers, report.image, &SimulatedLaunch::Argument::parameter);
    const bool isKnown = image != launch.buffers.end();
    finding.buffer = isKnown ? image->layout.name : report.image;
    finding.message = sentence(fmt::format(
        "{} {} the image {} at ({}){}", whoIsAt(site), site.role, finding.buffer, report.pixel,
        isKnown ? ", outside its " + formatShape({image->layout.shape.rbegin(), image->layout.shape.rend()}) + " pixels"
                : ""));
}

} // namespace

std::optional<Finding> explainReport(SimulatorReport report, const SimulatedLaunch& launch)
{
    using enum SimulatorReport::Cause;
    report.participants.resize(std::max<std::size_t>(report.participants.size(), 1));
    if (report.cause == InvalidAccess && report.participants.front().instruction.find("_image") != std::string::npos)
        return {}; // the plugin reports it better
    Finding finding{.instance = launch.instance, .space = report.space};
    for (const Participant& participant : report.participants)
        finding.sites.push_back(launch.forUser(participant.site));
    const std::string who = whoIsAt(finding.sites.front());
    switch (report.cause) {
    case InvalidAccess:
        finding.kind = FindingKind::OutOfBounds;
        explainAccess(report, launch, finding);
        break;
    case OutsideImage:
        finding.kind = FindingKind::OutOfBounds;
        explainImageAccess(report, launch, finding);
        break;
    case StaticIndex:
        finding.kind = FindingKind::OutOfBounds;
        finding.index = report.part;
        finding.sites.front().role = "indexes";
        finding.message =
            sentence(fmt::format("{} uses the index {} in an array or row of {}", who, report.part, report.whole));
        break;
    case Misaligned:
        finding.kind = FindingKind::Misaligned;
        finding.message = sentence(who + " uses a pointer that is not aligned to its type");
        finding.advice = "Use vloadN and vstoreN for a vector at any other place.";
        break;
    case Divergence:
        finding.kind = FindingKind::BarrierDivergence;
        explainDivergence(report, launch, finding);
        break;
    default: finding.message = report.headline + ".";
    }
    return finding;
}

} // namespace kiln
