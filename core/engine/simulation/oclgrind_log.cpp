#include "core/engine/simulation/oclgrind_log.h"

#include "core/model/text.h"

#include <charconv>

namespace kiln {
namespace {

using Cause = SimulatorReport::Cause;

/// What follows the first `lead`; empty if there is none.
std::string_view textAfter(std::string_view text, std::string_view lead)
{
    const std::size_t at = text.find(lead);
    return at == std::string_view::npos ? std::string_view() : text.substr(at + lead.size());
}

template<typename Integer = std::uint64_t>
Integer leadingNumber(std::string_view text, int base = 10)
{
    Integer number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, base);
    return number;
}

/// "Global(1,2,0)"; empty if there is none.
Shape idAfter(std::string_view line, std::string_view lead)
{
    const std::string_view rest = textAfter(line, lead);
    Shape id;
    for (const std::string& number : split(rest.substr(0, rest.find(')')), ','))
        id.push_back(leadingNumber(number));
    return id.size() == 3 ? id : Shape();
}

Cause causeOfHeadline(std::string_view headline)
{
    constexpr std::array<std::pair<std::string_view, Cause>, 11> causes{{
        {"Invalid read of image", Cause::OutsideImage},
        {"Invalid write of image", Cause::OutsideImage},
        {"Invalid read of size", Cause::InvalidAccess},
        {"Invalid write of size", Cause::InvalidAccess},
        {"Index (", Cause::StaticIndex},
        {"Invalid memory load", Cause::Misaligned},
        {"Invalid memory store", Cause::Misaligned},
        {"Unaligned address", Cause::Misaligned},
        {"Work-group divergence", Cause::Divergence},
        {"OCLGRIND FATAL ERROR", Cause::Fatal},
        {"", Cause::Other},
    }};
    return std::ranges::find_if(causes, [&](const auto& entry) { return headline.starts_with(entry.first); })->second;
}

void readHeadline(SimulatorReport& report)
{
    const std::string_view line = report.headline;
    report.cause = causeOfHeadline(line);
    report.isWrite = line.starts_with("Invalid write") || line.starts_with("Invalid memory store");
    report.size = leadingNumber(textAfter(line, " of size "));
    if (const std::string_view digits = textAfter(line, " address 0x"); !digits.empty())
        report.address = leadingNumber(digits, 16);
    for (const AddressSpace space : {AddressSpace::Private, AddressSpace::Local, AddressSpace::Constant}) {
        if (!textAfter(line, std::string(spaceName(space)) + " memory").empty())
            report.space = space;
    }
    const std::string_view image = textAfter(line, " of image ");
    report.image = image.substr(0, image.find(' '));
    report.pixel = textAfter(image, " at ");
    report.part = leadingNumber<std::int64_t>(textAfter(line, "Index ("));
    report.whole = leadingNumber<std::int64_t>(textAfter(line, "array size ("));
}

} // namespace

SimulatorReport parseSimulatorReport(std::string_view text)
{
    SimulatorReport report;
    const std::vector<std::string> lines = split(text, '\n');
    if (lines.size() < 2)
        return report;
    report.headline = trimmed(lines.front());
    readHeadline(report);
    if (report.cause == Cause::Fatal)
        report.headline = trimmed(lines[1]);

    SimulatorReport::Participant participant;
    for (std::size_t i = 1; i < lines.size(); ++i) {
        const std::string_view line = trimmed(lines[i]);
        if (line.starts_with("Only ")) {
            report.part = leadingNumber<std::int64_t>(textAfter(line, "Only "));
            report.whole = leadingNumber<std::int64_t>(textAfter(line, " out of "));
        } else if (line.starts_with("Work-group:")) {
            participant.group = idAfter(line, "(");
        } else if (contains(std::array{"Entity", "Work-item"}, line.substr(0, line.find(':')))) {
            participant.site.item = idAfter(line, "Global(");
            participant.group = idAfter(line, "Group(");
        } else if (line.starts_with("At line ") || line.starts_with("Debugging information not")
                   || line == "(location unknown)") {
            const std::string_view file = textAfter(line, ") of ");
            participant.site.file = file.substr(0, file.rfind(':'));
            participant.site.line = leadingNumber<int>(textAfter(line, "At line "));
            participant.site.column = leadingNumber<int>(textAfter(line, "(column "));
            participant.instruction = trimmed(lines[i - 1]);
            report.participants.push_back(participant);
            participant.site = {};
        }
    }
    return report;
}

std::pair<std::uint64_t, std::int64_t> splitAddress(AddressSpace space, std::uint64_t address)
{
    const int bits = space == AddressSpace::Private ? 32 : 48;
    const std::uint64_t allocation = (address + (std::uint64_t{1} << (bits - 1))) >> bits;
    return {allocation, static_cast<std::int64_t>(address - (allocation << bits))};
}

} // namespace kiln
