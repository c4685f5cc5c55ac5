#include "core/building/driver_macros.h"

#include "core/devices/macro_cache.h"
#include "core/model/limits.h"
#include "core/model/tested_macros.h"
#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::string_view macroProbeName = "kiln_macro_probe";

/// The operator of a name such as "__has_builtin(x)". It is empty for a macro's name.
std::string queryOf(const std::string& name)
{
    return name.ends_with(')') ? name.substr(0, name.find('(')) : "";
}

/// An OpenCL C 1.2 kernel that writes the length of a text and then its characters, one to an element. The text has a
/// line for each name: the expansion in parentheses, or a dash. The parentheses keep a comma from splitting it.
std::string macroProbe(const std::set<std::string>& names, std::size_t room)
{
    std::string text = "#define KILN_QUOTE(x) #x\n#define KILN_EXPANSION(x) KILN_QUOTE((x))\n"
                       "__constant char kiln_text[] =\n";
    for (const std::string& name : names) {
        const std::string query = queryOf(name);
        text += fmt::format("#ifdef {}\nKILN_EXPANSION({}) \"\\n\"\n#else\n\"-\\n\"\n#endif\n",
                            query.empty() ? name : query, name);
    }
    return text
         + fmt::format(R"(;
__kernel void {}(__global ulong *kiln_out)
{{
    const uint kiln_length = sizeof(kiln_text) - 1;
    kiln_out[0] = kiln_length;
    for (uint kiln_i = 0; kiln_i < kiln_length && kiln_i < {}u; ++kiln_i)
        kiln_out[kiln_i + 1] = (uchar)kiln_text[kiln_i];
}}
)",
                       macroProbeName, room);
}

std::string runMacroProbe(Driver& driver, const MacroCache::Key& key, const std::set<std::string>& names,
                          const ipc::CallOptions& options)
{
    const std::string path = "/kiln/macros.cl";
    for (std::size_t room = 4096;;) {
        const ProgramSource source{.sources = {path},
                                   .files = {{path, macroProbe(names, room)}},
                                   .includeFolders = {"/kiln"},
                                   .options = key.second};
        const BuildUnit unit{.source = source};
        const std::vector<std::uint64_t> values =
            driver.ask(ipc::RunProbe{key.first, {unit}, std::string(macroProbeName), room + 1}, options).values;
        const std::uint64_t length = values.front();
        if (length <= room) {
            const auto characters = std::span(values).subspan(1, length);
            return {characters.begin(), characters.end()};
        }
        if (length > limits::sourceBytes)
            refuse("The macros' values pass the limit of {}.", formatBytes(limits::sourceBytes));
        room = length;
    }
}

MacroValues parseMacroAnswers(const std::set<std::string>& names, const std::string& text)
{
    const std::vector<std::string> lines = split(replaced(printable(text), "\r", " "), '\n');
    if (lines.size() != names.size())
        refuse("The driver answered for {} of {}.", lines.size(), plural(names.size(), "macro"));
    MacroValues values;
    for (auto line = lines.begin(); const std::string& name : names) {
        values[name] = line->size() < 2 ? std::nullopt : std::optional(line->substr(1, line->size() - 2));
        ++line;
    }
    return values;
}

/// The name of a macro with parameters expands to itself. Some drivers also rename built-ins, as sqrt to _cl_sqrt, or
/// make macros of OpenCL's keywords, with values that only their own compiler can read.
bool standsForItself(const std::string& name, const std::string& value)
{
    return value == name || value.ends_with("_" + name)
        || contains(std::array{"__kernel", "__global", "__local", "__constant", "__private", "__generic", "__read_only",
                               "__write_only", "__read_write"},
                    name);
}

std::string macroLines(const MacroValues& values)
{
    std::string lines;
    for (const auto& [name, value] : values) {
        if (const std::string query = queryOf(name); !query.empty())
            lines +=
                fmt::format("#pragma clang diagnostic push\n"
                            "#pragma clang diagnostic ignored \"-Wbuiltin-macro-redefined\"\n"
                            "#undef {0}\n#define {0}(x) __kiln{0}_##x\n#define __kiln{0}_{1} {2}\n"
                            "#pragma clang diagnostic pop\n",
                            query, name.substr(query.size() + 1, name.size() - query.size() - 2), value.value_or("0"));
        else if (!value)
            lines += fmt::format("#undef {}\n", name);
        else if (standsForItself(name, *value))
            lines += fmt::format("#ifndef {0}\n#define {0} {0}\n#endif\n", name);
        else
            lines += fmt::format("#undef {0}\n#define {0} {1}\n", name, *value);
    }
    return lines;
}

} // namespace

std::string driverMacrosFor(const ProgramSource& program, const Target& target, MacroWorker worker,
                            const Control& control)
{
    const std::set<std::string> names = testedDriverMacros(program, target.device.dialect);
    if (names.empty() || !target.driver)
        return {};
    const MacroCache::Key key{target.device.index, program.options};
    const bool isShared = worker == MacroWorker::Shared;
    const auto ask = [&](const std::set<std::string>& missing) {
        control.announce("Asking the driver for its macros");
        const std::shared_ptr<Driver> driver = isShared ? target.driver : target.driver->clone();
        return parseMacroAnswers(
            missing, runMacroProbe(*driver, key, missing, {control.stop, isShared ? control.timeout : loadTimeout}));
    };
    // A spare worker does not retry, or a reader would start one at every edit for as long as an option is wrong.
    return macroLines(target.driver->macros().lookUp(key, names, ask, isShared, control.stop));
}

} // namespace kiln
