#include "core/engine/staging.h"

#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/paths.h"
#include "core/model/text.h"
#include "core/opencl/quirks.h"

#include <atomic>
#include <fstream>
#include <thread>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folderPrefix = "kiln-build-";
constexpr std::string_view preludeFile = "kiln-defines.h";
constexpr std::string_view treeName = "kiln-tree";

std::atomic<bool> removesInBackground = false;

// The name is relative and the same every time, so that drivers' caches still hit.
std::string linkName(std::size_t index)
{
    return fmt::format("kiln-folder-{}", index);
}

fs::path mirrored(const fs::path& path)
{
    return treeName / ("/" / path).lexically_normal().relative_path();
}

void write(const fs::path& path, const std::string& text)
{
    std::ofstream file(path, std::ios::binary);
    if (!(file << text << std::flush))
        refuse("Kiln cannot write to the temporary folder {}. Is the disk full?", fs::current_path().string());
}

/// A header that is named by its absolute path must come from the mirror too: the disk may have an older text, or be
/// another machine's.
std::string withMirroredPaths(std::string text, const ProgramSource& program)
{
    for (const std::string_view start : {"\"/", "</"}) {
        for (auto at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
            const std::size_t lineStart = text.find_last_of("\r\n", at) + 1,
                              end = text.find_first_of("\">\r\n", at + 1);
            const std::string_view before = trimmed(std::string_view(text).substr(lineStart, at - lineStart));
            const std::string_view directive = before.starts_with('#') ? trimmed(before.substr(1)) : "";
            if ((directive.starts_with("include") || directive.starts_with("define"))
                && program.file(fs::path(text.substr(at + 1, end - at - 1)).lexically_normal().native()))
                text.insert(at + 1, treeName);
        }
    }
    return text;
}

void mirrorFiles(const ProgramSource& program)
{
    for (const auto& [folder, real] : program.passedFolders) {
        if (program.file(folder))
            continue;
        fs::create_directories(mirrored(real));
        fs::create_directories(mirrored(folder).parent_path());
        if (!fs::exists(mirrored(folder)))
            fs::create_directory_symlink(fs::absolute(mirrored(real)), mirrored(folder));
    }
    const auto add = [](const fs::path& path, const std::string& text) {
        fs::create_directories(mirrored(path).parent_path());
        write(mirrored(path), text);
    };
    for (std::size_t i = 0; i < program.withheld.size(); ++i)
        add(program.withheld[i], fmt::format("#error {}\n", withheldError(i)));
    for (const SourceFile& file : program.files)
        add(file.path, withMirroredPaths(file.text, program));
    // Two names of one header must be one file here too, or #pragma once would let it in twice.
    for (const auto& [twin, first] : program.passedFolders) {
        if (!program.file(twin) || fs::equivalent(mirrored(twin), mirrored(first)))
            continue;
        fs::remove(mirrored(twin));
        fs::create_symlink(fs::canonical(mirrored(first)), mirrored(twin));
    }
}

} // namespace

Staging::Folder::Folder()
{
    std::error_code gone;
    m_previous = fs::current_path(gone);
    const fs::path parent = fs::absolute(fs::temp_directory_path());
    try {
        m_folder = std::make_unique<os::TemporaryFolder>(parent, folderPrefix);
    } catch (const fs::filesystem_error& failure) {
        refuse("Kiln cannot make the folder {}: {}. Set TMPDIR to a folder that you can write to.",
               failure.path1().string(), failure.code().message());
    }
    fs::current_path(m_folder->path());
}

Staging::Folder::~Folder()
{
    std::error_code ignored;
    fs::current_path(m_previous, ignored);
    if (removesInBackground) // If no thread can start, the folder goes here, with the closure that owns it.
        attempt([&] { std::thread([folder = std::move(m_folder)]() mutable { folder.reset(); }).detach(); });
}

Staging::Staging(const ProgramSource& program, std::string_view afterPrelude)
    : m_includeFolders(program.includeFolders)
    , m_source(fmt::format("#include \"{}\"\n", preludeFile))
    , m_options("-I .")
{
    write(preludeFile, withMirroredPaths(program.prelude, program) + std::string(afterPrelude));
    mirrorFiles(program);
    for (std::size_t i = 0; i < m_includeFolders.size(); ++i) {
        fs::create_directories(mirrored(m_includeFolders[i]));
        fs::create_directory_symlink(mirrored(m_includeFolders[i]), linkName(i));
        m_options += " -I " + linkName(i);
    }
    for (const fs::path source : program.sources) {
        const auto folder = std::ranges::find(m_includeFolders, source.parent_path().string());
        m_source += fmt::format("#include \"{}/{}\"\n", linkName(folder - m_includeFolders.begin()),
                                source.filename().string());
    }
}

std::string Staging::userPath(const BuildUnits& units, const std::string& staged)
{
    std::string_view name = std::string_view(staged).substr(staged.starts_with("./") ? 2 : 0);
    name.remove_prefix(name.starts_with(treeName) ? treeName.size() : 0);
    for (const BuildUnit& unit : units) {
        const auto readLink = [&](const fs::path& folder) {
            const auto passed = unit.source.passedFolders.find(folder);
            return passed == unit.source.passedFolders.end() ? folder : fs::path(passed->second);
        };
        for (std::size_t i = 0; i < unit.source.includeFolders.size(); ++i) {
            if (!name.starts_with(linkName(i) + "/"))
                continue;
            const fs::path folder = unit.source.includeFolders[i];
            if (std::string path = withoutDots(folder / name.substr(linkName(i).size() + 1), readLink);
                unit.source.file(path))
                return path;
        }
        // clang drops the part of an absolute #line path that it shares with the working directory.
        for (const SourceFile& file : unit.source.files) {
            if (file.path == name || (translationIn(unit.source) && file.path.ends_with("/" + std::string(name))))
                return file.path;
        }
    }
    return {};
}

std::string Staging::restorePaths(std::string log) const
{
    const auto restore = [&](std::string_view staged, std::string_view real) {
        log = replaced(replaced(log, fmt::format("./{}", staged), staged), staged, real);
    };
    restore(preludeFile, preludeName);
    restore(fmt::format("{}/", treeName), "/");
    for (std::size_t i = 0; i < m_includeFolders.size(); ++i)
        restore(linkName(i) + "/", (fs::path(m_includeFolders[i]) / "").string());
    return log;
}

void Staging::removeInBackground()
{
    removesInBackground = true;
}

void Staging::removeAbandoned()
{
    std::error_code ignored;
    os::TemporaryFolder::removeAbandoned(fs::temp_directory_path(ignored), folderPrefix);
}

} // namespace kiln
