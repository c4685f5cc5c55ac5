#include "core/formats/importing/sim_reader.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <cmath>
#include <cstring>
#include <sstream>

namespace kiln {
namespace {

using SimForm = SimArgument::Form;

constexpr std::uint64_t mostSimBytes = 1024 * limits::MiB; // of an argument that has to be written out
constexpr std::array simScalars{Scalar::Char, Scalar::UChar, Scalar::Short, Scalar::UShort, Scalar::Int,
                                Scalar::UInt, Scalar::Long,  Scalar::ULong, Scalar::Float,  Scalar::Double};

/// Parses through a stream, as Oclgrind does: -1 is the largest uint, and a float is rounded once.
template<typename T>
bool streamed(std::string_view word, bool isHex, T& value)
{
    std::istringstream stream{std::string(word)};
    stream.imbue(std::locale::classic());
    stream >> (isHex ? std::hex : std::dec) >> value;
    return !stream.fail() && stream.eof();
}

void appendSimNumber(std::string_view word, Scalar scalar, bool isHex, Bytes& bytes)
{
    visitScalar(scalar, [&]<typename T>(T) {
        std::conditional_t<sizeof(T) == 1 || (sizeof(T) == 2 && !std::is_integral_v<T>), int, T> value{};
        if (!streamed(word, isHex, value))
            refuse("{} is not a {}{}.", inQuotes(word), isHex ? "hexadecimal number of type " : "number of type ",
                   scalarName(scalar));
        bytes.resize(bytes.size() + sizeof(T));
        storeScalar(scalar, Number(value), &bytes[bytes.size() - sizeof(T)]);
    });
}

std::uint64_t simSize(std::string_view word)
{
    std::int64_t size = 0;
    if (!streamed(word, false, size) || size < 1)
        refuse("{} is not a size: a whole number from 1 on is needed.", inQuotes(word));
    return static_cast<std::uint64_t>(size);
}

/// Oclgrind decides by how the type's name starts.
Scalar defaultSimScalar(const Parameter& parameter)
{
    const std::string name = replaced(parameter.spelling, "*", "");
    const std::optional<Type> builtin = builtinType(trimmed(name));
    for (const Scalar scalar : simScalars) {
        if (builtin ? builtin->components.front().scalar == scalar : name.starts_with(scalarName(scalar)))
            return scalar;
    }
    if (trimmed(name) != "void")
        refuse("{} is a {}, so its header must name the type of its numbers, as <size=16 float> does.", parameter.name,
               parameter.spelling);
    return Scalar::UChar;
}

/// The words between < and >.
struct SimHeader
{
    std::optional<Scalar> scalar;
    std::optional<std::string> size, fill, range;
    std::vector<std::string> flags;

    bool has(std::string_view flag) const { return contains(flags, flag); }
};

SimHeader parseSimHeader(std::string_view text)
{
    const std::vector<std::string> flags{"dump", "hex", "noinit", "null", "ro", "wo"};
    SimHeader header;
    for (const std::string& word : split(replaced(text, "\t", " "), ' ')) {
        const std::string key = word.substr(0, word.find('='));
        const auto* scalar = std::ranges::find(simScalars, word, scalarName);
        auto* value = key == "size"  ? &header.size
                    : key == "fill"  ? &header.fill
                    : key == "range" ? &header.range
                                     : nullptr;
        if (value ? value->has_value() : scalar != simScalars.end() && header.scalar)
            refuse("The header gives its {} twice.", value ? key : "type");
        if (value && word.size() <= key.size() + 1)
            refuse("{0} needs a value, with no spaces: {0}={1}.", key, key == "range" ? "0:1:15" : "16");
        if (value)
            *value = word.substr(key.size() + 1);
        else if (scalar != simScalars.end())
            header.scalar = *scalar;
        else if (contains(flags, word))
            header.flags.push_back(word);
        else
            refuse("{} is unknown in a header. It takes size=, fill=, range=, a scalar type, {}.", inQuotes(word),
                   fmt::join(flags, ", "));
    }
    return header;
}

void checkSimHeader(const SimHeader& header, const Parameter& parameter)
{
    if (parameter.kind != Parameter::Kind::Pointer && parameter.kind != Parameter::Kind::Value)
        refuse("{} is of type {}, which a .sim file cannot fill.", parameter.name, parameter.spelling);
    for (const std::string& flag : header.flags) {
        if (flag != "hex" && !parameter.isBuffer())
            refuse("{} is only for buffers, and {} is {}.", flag, parameter.name, declaredType(parameter));
    }
    if (header.has("ro") && header.has("wo"))
        refuse("ro and wo cannot stand together.");
    const int initialisers = (header.fill ? 1 : 0) + (header.range ? 1 : 0) + (header.has("noinit") ? 1 : 0);
    if (initialisers > 1)
        refuse("A header takes only one of fill, range and noinit.");
    if (header.has("null") && (header.size || initialisers > 0 || header.has("dump")))
        refuse("A null pointer has no size and no contents.");
    if (!header.has("null") && !header.size)
        refuse("The header needs the size of {} in bytes, as in <size=16>.", parameter.name);
}

void readSimRange(const std::string& range, bool isHex, SimArgument& argument)
{
    const std::vector<std::string> words = split(range, ':');
    if (words.size() != 3 || std::ranges::count(range, ':') != 2)
        refuse("A range is START:STEP:END, not {}.", inQuotes(range));
    for (const std::string& word : words)
        appendSimNumber(word, argument.scalar, isHex, argument.numbers);
    const std::size_t width = scalarSize(argument.scalar);
    const auto term = [&](std::size_t i) { return loadScalar(argument.scalar, &argument.numbers[i * width]); };
    // Floats are subtracted as floats, which decides whether 0.1:1:9.1 has a whole count.
    const auto single = [&](std::size_t i) { return static_cast<float>(term(i).real()); };
    const double span = argument.scalar == Scalar::Float ? single(2) - single(0) + single(1)
                      : argument.scalar == Scalar::Double
                          ? term(2).real() - term(0).real() + term(1).real()
                          : Number(term(2).integer() - term(0).integer() + term(1).integer()).real();
    const std::uint64_t wanted = argument.size / width;
    if (const double count = span / term(1).real(); count != static_cast<double>(wanted))
        refuse("The range {} has {} numbers, and size={} takes {} of type {}.", range, count, argument.size, wanted,
               scalarName(argument.scalar));
    argument.numbers.resize(2 * width);
}

} // namespace

Bytes SimArgument::bytes() const
{
    if (form == Form::Values)
        return numbers;
    if (size > mostSimBytes)
        refuse("Kiln writes out at most {} for an argument, and this has {}.", formatBytes(mostSimBytes),
               formatBytes(size));
    Bytes all(size);
    if (form != Form::Fill && form != Form::Range)
        return all;
    visitScalar(scalar, [&]<typename T>(T value) {
        T step{};
        std::memcpy(&value, numbers.data(), sizeof(T));
        std::memcpy(&step, &numbers[numbers.size() - sizeof(T)], sizeof(T));
        for (std::size_t offset = 0; offset < size; offset += sizeof(T)) {
            std::memcpy(&all[offset], &value, sizeof(T));
            // Oclgrind adds the step again and again, so a float's errors add up.
            if (form == Form::Range && offset + sizeof(T) < size)
                value = static_cast<T>(value + step);
        }
    });
    return all;
}

std::string SimReader::place() const
{
    return fmt::format("line {}", std::max<std::size_t>(m_lineNumber, 1));
}

bool SimReader::advance()
{
    while ((m_line = trimmed(m_line)).empty() && !m_rest.empty()) {
        const std::size_t end = std::min(m_rest.find_first_of("\r\n"), m_rest.size());
        m_line = m_rest.substr(0, std::min(end, m_rest.substr(0, end).find('#')));
        m_rest.remove_prefix(end);
        m_rest.remove_prefix(m_rest.starts_with("\r\n") ? 2 : m_rest.empty() ? 0 : 1);
        ++m_lineNumber;
    }
    return !m_line.empty();
}

std::string_view SimReader::word(std::string_view what)
{
    if (!advance())
        at(place(), [&] { refuse("The file ends where {} is expected.", what); });
    const std::string_view found = m_line.substr(0, m_line.find_first_of(" \t<", 1));
    m_line.remove_prefix(found.size());
    return found;
}

SimLaunch SimReader::launch()
{
    SimLaunch launch;
    launch.program = word("the program's file");
    launch.kernel = word("the kernel's name");
    if (!isIdentifier(launch.kernel))
        at(place(), [&] {
            refuse("{} is not a kernel's name. The program's path before it cannot have spaces.",
                   inQuotes(launch.kernel));
        });
    for (std::size_t i = 0; i < 6; ++i) {
        const std::string_view size = word(i < 3 ? "a global size" : "a local size");
        at(place(), [&] {
            if (size.starts_with('<'))
                refuse("Three global sizes and three local sizes must come before the arguments.");
            (i < 3 ? launch.global : launch.local).push_back(simSize(size));
            if (i >= 3 && launch.global[i - 3] % launch.local.back() != 0)
                refuse("The local size {} does not divide the global size {}.", size, launch.global[i - 3]);
        });
    }
    return launch;
}

SimArgument SimReader::argument(const Parameter& parameter)
{
    const bool goesOn = advance();
    SimArgument argument{place()};
    bool isHex = false;
    at(argument.place, [&] {
        if (!goesOn)
            refuse("The file ends before the argument {}.", parameter.name);
        const std::size_t end = m_line.find('>');
        if (!m_line.starts_with('<') || end == std::string_view::npos)
            refuse("The header of {}, such as <size=16>, is expected at {}.", parameter.name, inQuotes(m_line));
        const SimHeader header = parseSimHeader(m_line.substr(1, end - 1));
        m_line.remove_prefix(end + 1);
        checkSimHeader(header, parameter);
        // OpenCL has no empty buffer.
        if (header.has("null") || (parameter.isBuffer() && header.size == "0")) {
            argument.form = SimForm::Null;
            return;
        }
        isHex = header.has("hex");
        argument.isDumped = header.has("dump");
        argument.isRestricted = header.has("ro") || header.has("wo");
        argument.size = simSize(*header.size);
        if (header.has("noinit") || parameter.isLocal()) {
            argument.form = SimForm::Uninitialised;
            return;
        }
        argument.scalar = header.scalar ? *header.scalar : defaultSimScalar(parameter);
        if (argument.size % scalarSize(argument.scalar) != 0)
            refuse("size={} counts bytes, so it must be a multiple of the {} of a {}.", argument.size,
                   scalarSize(argument.scalar), scalarName(argument.scalar));
        argument.form = header.fill ? SimForm::Fill : header.range ? SimForm::Range : SimForm::Values;
        if (header.fill)
            appendSimNumber(*header.fill, argument.scalar, isHex, argument.numbers);
        if (header.range)
            readSimRange(*header.range, isHex, argument);
    });
    while (argument.form == SimForm::Values && argument.numbers.size() < argument.size) {
        const std::size_t width = scalarSize(argument.scalar);
        if (!advance() || m_line.starts_with('<'))
            at(argument.place, [&] {
                refuse("{} has {}, and size={} takes {}.", parameter.name,
                       plural(argument.numbers.size() / width, "value"), argument.size, argument.size / width);
            });
        const std::string_view value = word("a value");
        at(place(), [&] { appendSimNumber(value, argument.scalar, isHex, argument.numbers); });
    }
    return argument;
}

void SimReader::finish()
{
    if (advance())
        at(place(), [&] { refuse("{} follows the kernel's last argument.", inQuotes(m_line)); });
}

} // namespace kiln
