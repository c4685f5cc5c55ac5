#include "app/cli/copied_files.h"

#include "core/os/streams.h"

#include <iostream>

namespace kiln::cli {
namespace {

bool askOnTerminal(const std::vector<std::string>& outside)
{
    if (!os::isTerminal(os::Stream::Input) || !os::isTerminal(os::Stream::Errors))
        return false;
    printErr("These files are outside the document's repository or folder:\n");
    for (const std::string& file : outside)
        printErr("  {}\n", printable(file));
    printErr("Copy them? [y/N] ");
    std::string reply;
    std::getline(std::cin, reply);
    return contains(std::array{"y", "yes"}, lowerCase(trimmed(reply)));
}

} // namespace

void CopiedFiles::declare(Flags& flags)
{
    flags.add("-y,--yes", m_allowsOutside, "Also copy files from outside FILE's repository or folder");
}

Consent CopiedFiles::consent(bool isJson)
{
    return [this, isJson](const std::vector<std::filesystem::path>& files) {
        m_outside.assign(files.begin(), files.end());
        return m_allowsOutside || (!isJson && askOnTerminal(m_outside));
    };
}

void CopiedFiles::printText() const
{
    for (const auto& [path, origin] : made.files)
        printWritten(path.string() + (origin.empty() ? "" : ", from " + origin.string()));
}

void CopiedFiles::addJson(Json& object) const
{
    object["files"] = listOf(made.files, [](const WrittenFile& file) { return Json(file.path.string()); });
    object["origins"] = listOf(made.files, [](const WrittenFile& file) { return orNull(file.origin.string()); });
    object["outside"] = m_outside;
}

} // namespace kiln::cli
