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

Cause causeOf(std::string_view headline)
{
    constexpr std::array<std::pair<std::string_view, Cause>, 17> causes{{
        {"Invalid read of image", Cause::OutsideImage},
        {"Invalid write of image", Cause::OutsideImage},
        {"Invalid read of size", Cause::InvalidAccess},
        {"Invalid write of size", Cause::InvalidAccess},
        {"Index (", Cause::StaticIndex},
        {"Invalid memory load", Cause::Misaligned},
        {"Invalid memory store", Cause::Misaligned},
        {"Unaligned address", Cause::Misaligned},
        {"Read-write data race", Cause::Race},
        {"Write-write data race", Cause::Race},
        {"Work-group divergence", Cause::Divergence},
        {"Uninitialized value written", Cause::UninitializedValue},
        {"Uninitialized address", Cause::UninitializedAddress},
        {"Instruction depends on an uninit", Cause::UninitializedAddress},
        {"Controlflow depends on uninit", Cause::UninitializedBranch},
        {"OCLGRIND FATAL ERROR", Cause::Fatal},
        {"", Cause::Other},
    }};
    return std::ranges::find_if(causes, [&](const auto& entry) { return headline.starts_with(entry.first); })->second;
}

void readHeadline(SimulatorReport& report)
{
    const std::string_view line = report.headline;
    report.cause = causeOf(line);
    report.isWrite = line.starts_with("Invalid write") || line.starts_with("Write-write")
                  || line.starts_with("Invalid memory store");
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

/// "_Z3sinf" gives "sin", and "llvm.fmuladd.v4f32" stays.
std::string_view builtinName(std::string_view symbol)
{
    const std::size_t start = symbol.find_first_not_of("0123456789", 2);
    return symbol.starts_with("_Z") && start != std::string_view::npos
             ? symbol.substr(start, leadingNumber(symbol.substr(2)))
             : symbol;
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
        } else if (contains(std::array{"Entity", "First entity", "Second entity", "Work-item"},
                            line.substr(0, line.find(':')))) {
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

std::string_view calleeOf(std::string_view instruction)
{
    const std::string_view symbol = textAfter(textAfter(instruction, "call "), "@");
    return builtinName(symbol.substr(0, symbol.find('(')));
}

std::pair<std::uint64_t, std::int64_t> splitAddress(AddressSpace space, std::uint64_t address)
{
    const int bits = space == AddressSpace::Private ? 32 : 48;
    const std::uint64_t allocation = (address + (std::uint64_t{1} << (bits - 1))) >> bits;
    return {allocation, static_cast<std::int64_t>(address - (allocation << bits))};
}

void addInstructionCounts(std::string_view text, double scale, KernelCounts& counts)
{
    const std::map<std::string_view, double*> traffic{{"load global", &counts.globalLoadBytes},
                                                      {"store global", &counts.globalStoreBytes},
                                                      {"load local", &counts.localLoadBytes},
                                                      {"store local", &counts.localStoreBytes},
                                                      {"load constant", &counts.constantLoadBytes}};
    for (const std::string& line : split(text, '\n')) {
        std::string_view name = textAfter(line, " - ");
        const double count = static_cast<double>(leadingNumber(trimmed(line))) * scale;
        if (name.empty() || count == 0)
            continue;
        const double bytes = static_cast<double>(leadingNumber(textAfter(name, " ("))) * scale;
        name = trimmed(name.substr(0, name.find('(')));
        name = name.starts_with("call ") ? builtinName(name.substr(5)) : name;
        counts.instructions += count;
        counts.byInstruction[std::string(name)] += count;
        if (const auto total = traffic.find(name); total != traffic.end())
            *total->second += bytes;
        if (contains(std::array{"fadd", "fsub", "fmul", "fdiv"}, name))
            counts.flops += count;
        if (name.starts_with("llvm.fmuladd") || name == "fma" || name == "mad")
            counts.flops += 2 * count;
        counts.barriers += name == "barrier" || name == "work_group_barrier" ? count : 0;
        counts.atomics += name.starts_with("atomic_") || name.starts_with("atom_") ? count : 0;
    }
}

} // namespace kiln
