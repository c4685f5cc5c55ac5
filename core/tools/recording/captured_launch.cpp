#include "core/tools/recording/captured_launch.h"

#include "core/formats/files.h"
#include "core/formats/json_tree.h"
#include "core/hosting/recorded_application.h"
#include "core/model/data_hash.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using Description = nlohmann::json;

class DescriptionReader
{
public:
    explicit DescriptionReader(fs::path folder)
        : m_folder(std::move(folder))
    {
    }

    CapturedLaunch read(const std::string& name) const
    {
        const std::string text = readText(fileOf(name), limits::workspaceBytes).text;
        parseJson(text); // for its limit on nesting
        const Description all = Description::parse(text);
        CapturedLaunch launch{.kernel = all.at("kernel"),
                              .global = all.at("global"),
                              .local = all.at("local"),
                              .offset = all.at("offset")};
        for (const Description& unit : all.at("program"))
            launch.program.push_back(unitIn(unit));
        for (const Description& memory : all.at("memory"))
            launch.memory.push_back(memoryIn(memory));
        for (const Description& argument : all.at("arguments"))
            launch.arguments.push_back(argumentIn(argument, launch.memory));
        require(!launch.program.empty() && isIdentifier(launch.kernel));
        return launch;
    }

private:
    static void require(bool holds)
    {
        if (!holds)
            refuse("Its description cannot be right.");
    }

    /// A recording may come from anyone, so a link must not lead an import to another of the user's files.
    fs::path fileOf(const std::string& name, std::optional<std::uint64_t> size = {}) const
    {
        const fs::path relative = fs::path(recording::dataName) / name;
        require(isDataName(relative.native()));
        fs::path path = m_folder / relative;
        if (fs::is_symlink(path) || fs::is_symlink(path.parent_path())
            || readableSize(path) != size.value_or(readableSize(path)))
            refuse("{} is not as it was written.", relative.string());
        return path;
    }

    CapturedLaunch::Unit unitIn(const Description& given) const
    {
        using Form = CapturedLaunch::Unit::Form;
        const std::string form = given.at("form");
        CapturedLaunch::Unit unit{form == "source"  ? Form::Source
                                  : form == "spirv" ? Form::Spirv
                                                    : Form::Binary,
                                  fileOf(given.at("data")), given.at("options"), given.at("folder")};
        for (const Description& header : given.at("headers"))
            unit.headers[header.at("path")] = fileOf(header.at("data"));
        return unit;
    }

    CapturedLaunch::Memory memoryIn(const Description& given) const
    {
        CapturedLaunch::Memory memory{given.at("root"), given.at("offset"), given.at("size"),
                                      memoryKindNamed(given.at("kind").get<std::string>())};
        require(memory.size > 0 && memory.offset < std::uint64_t{1} << 60);
        memory.holdsPointers = given.value("pointers", false);
        memory.before = fileOf(given.at("before"), memory.size);
        if (given.contains("after"))
            memory.after = fileOf(given.at("after"), memory.size);
        if (!given.contains("image"))
            return memory;
        const Description& image = given.at("image");
        const std::size_t order = image.at("order"), channel = image.at("channel");
        if (order >= imageOrderNames().size() || channel >= imageChannelNames().size())
            refuse("An image has a format from an extension, which a workspace cannot have.");
        memory.image = {imageOrderNames()[order], imageChannelNames()[channel]};
        memory.isArray = image.at("array");
        memory.shape = image.at("sizes").get<Shape>();
        std::ranges::reverse(memory.shape);
        return memory;
    }

    static CapturedLaunch::Argument argumentIn(const Description& given,
                                               const std::vector<CapturedLaunch::Memory>& memory)
    {
        if (given.contains("size"))
            return CapturedLaunch::Size{given.at("size")};
        if (given.contains("memory")) {
            const CapturedLaunch::Pointer pointer{given.at("memory"), given.at("offset")};
            require(pointer.memory < memory.size() && pointer.offset < memory[pointer.memory].size);
            return pointer;
        }
        if (given.contains("sampler")) {
            const Description& sampler = given.at("sampler");
            const std::size_t address = sampler.at("address"), filter = sampler.at("filter");
            require(address < samplerAddressNames().size() && filter < samplerFilterNames().size());
            return Sampler{sampler.at("normalized"), static_cast<Sampler::Address>(address),
                           static_cast<Sampler::Filter>(filter)};
        }
        Bytes bytes;
        for (const Description& byte : given.at("bytes"))
            bytes.push_back(static_cast<std::byte>(byte.get<std::uint8_t>()));
        return bytes;
    }

    fs::path m_folder;
};

} // namespace

CapturedLaunch readCapturedLaunch(const Recording& recording, const RecordedLaunch& launch)
{
    if (launch.capture == 0 && launch.isSlowed)
        refuse("The capture of launch {} failed. kiln-cli launches has a note on why.", launch.index);
    if (launch.capture == 0)
        refuse("Launch {} was not captured. Record again with --capture {}:{}.", launch.index,
               recording.kernels[launch.kernel].name, launch.ordinal);
    CapturedLaunch captured;
    const Outcome outcome = attempt([&] {
        try {
            captured = DescriptionReader(recording.folder).read(recording.captures[launch.capture - 1]);
        } catch (const Description::exception&) {
            refuse("Its description is damaged.");
        }
    });
    if (!outcome.ok())
        refuse("The capture of launch {} cannot be read. {}", launch.index, outcome.text());
    captured.index = launch.index;
    return captured;
}

void verifyData(const CapturedLaunch& launch)
{
    const auto verify = [&](const fs::path& path) {
        if (path.empty())
            return;
        const os::MappedFile file(path, os::MappedFile::Access::Read);
        if (recording::hashOf({reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()})
            != path.filename())
            refuse("The capture of launch {} is damaged: {} is not as it was written.", launch.index, path.string());
    };
    for (const CapturedLaunch::Unit& unit : launch.program) {
        verify(unit.code);
        for (const auto& [name, path] : unit.headers)
            verify(path);
    }
    for (const CapturedLaunch::Memory& memory : launch.memory) {
        verify(memory.before);
        verify(memory.after == memory.before ? "" : memory.after);
    }
}

} // namespace kiln
