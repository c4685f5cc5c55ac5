#include "core/formats/importing/capture_folder.h"

#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <charconv>
#include <span>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostCapturedArguments = 4096;
constexpr std::size_t longestCapturedNote = limits::MiB; // any file but code and data

std::vector<std::string> namesInFolder(const fs::path& folder)
{
    std::vector<std::string> names;
    if (fs::is_directory(folder)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder))
            names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

fs::path launchFolder(const fs::path& given)
{
    if (fs::exists(given / "kernelName.txt") || fs::exists(given / "worksizes.txt"))
        return given;
    const std::vector<fs::path> captures = capturesIn(given);
    if (captures.empty())
        refuse("{} holds no captured launch. Run the program under the Intercept Layer with CLI_CaptureReplay=1, and "
               "give one of its Replay/Enqueue_… folders.",
               given.string());
    if (captures.size() > 1) {
        std::vector<std::string> names;
        for (const fs::path& capture : std::span(captures).first(std::min<std::size_t>(captures.size(), 8)))
            names.push_back(capture.filename());
        refuse("{} holds {} launches. Give the folder of one, such as {}, or its number with --launch: {}{}.",
               captures.front().parent_path().string(), formatCount(captures.size()), captures.front().string(),
               fmt::join(names, ", "), names.size() < captures.size() ? " and others" : "");
    }
    return captures.front();
}

std::optional<std::uint64_t> decimalIn(std::string_view text)
{
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && stop == text.end() ? std::optional(number) : std::nullopt;
}

/// The number that a file's name has between these two.
std::optional<std::uint64_t> numberBetween(std::string_view name, std::string_view before, std::string_view after)
{
    if (!name.starts_with(before) || !name.substr(before.size()).ends_with(after))
        return {};
    return decimalIn(name.substr(before.size(), name.size() - before.size() - after.size()));
}

std::vector<std::string> capturedLines(std::string_view text)
{
    std::vector<std::string> lines;
    for (const std::string& line : split(replaced(text, "\r", "\n"), '\n')) {
        if (!trimmed(line).empty())
            lines.emplace_back(trimmed(line));
    }
    return lines;
}

Shape capturedNumbers(std::string_view text, std::size_t count = 0)
{
    Shape numbers;
    for (const std::string& line : capturedLines(text)) {
        for (const std::string& word : split(replaced(line, "\t", " "), ' ')) {
            if (!decimalIn(word))
                refuse("{} is not a whole number from 0 on.", inQuotes(word));
            numbers.push_back(*decimalIn(word));
        }
    }
    if (count != 0 && numbers.size() != count)
        refuse("It has {} in place of {}.", plural(numbers.size(), "number"), count);
    return numbers;
}

void readWorkSizes(std::string_view text, LayerCapture& capture)
{
    const std::vector<std::string> lines = capturedLines(text);
    if (lines.size() != 3)
        refuse("It has {}, and needs three: the global size, the local size and the offset.",
               plural(lines.size(), "line"));
    capture.global = capturedNumbers(lines[0]);
    capture.local = capturedNumbers(lines[1]);
    capture.offset = capturedNumbers(lines[2]);
    const std::size_t dimensions = capture.global.size();
    if (dimensions > 3 || capture.local.size() != dimensions || capture.offset.size() != dimensions)
        refuse("Its lines must all have the same count of numbers, from 1 to 3.");
    for (Shape* sizes : {&capture.local, &capture.offset}) {
        if (std::ranges::all_of(*sizes, [](std::uint64_t size) { return size == 0; }))
            sizes->clear();
    }
}

/// "CL_SAMPLER_NORMALIZED_COORDS = CL_TRUE, …", or "NULL"
Sampler capturedSampler(std::string_view text)
{
    Sampler sampler{true, Sampler::Address::Clamp, Sampler::Filter::Nearest}; // OpenCL's defaults
    if (trimmed(text) == "NULL")
        return sampler;
    for (const std::string& entry : split(trimmed(text), ',')) {
        const std::size_t equals = std::min(entry.find('='), entry.size() - 1);
        const std::string_view key = trimmed(std::string_view(entry).substr(0, equals));
        const std::string_view value = trimmed(std::string_view(entry).substr(equals + 1));
        if (key == "CL_SAMPLER_NORMALIZED_COORDS" && (value == "CL_TRUE" || value == "CL_FALSE"))
            sampler.normalized = value == "CL_TRUE";
        else if (key == "CL_SAMPLER_ADDRESSING_MODE")
            sampler.address = samplerAddressNamed(replaced(value, "CL_ADDRESS_", ""));
        else if (key == "CL_SAMPLER_FILTER_MODE")
            sampler.filter = samplerFilterNamed(replaced(value, "CL_FILTER_", ""));
        else
            refuse("Kiln's samplers have no {}.", inQuotes(trimmed(entry)));
    }
    return sampler;
}

/// The region, a pixel's size, two pitches, and OpenCL's constants for the channel type, the order and the kind.
CapturedImage capturedImage(std::string_view text, std::uint64_t bytes)
{
    constexpr std::array kinds{ImageKind::Plane, ImageKind::Volume,    ImageKind::PlaneArray,
                               ImageKind::Line,  ImageKind::LineArray, ImageKind::LineBuffer};
    const Shape numbers = capturedNumbers(text, 9);
    const auto named = [&](const auto& list, std::size_t line, std::uint64_t first, std::string_view what) {
        if (numbers[line] - first >= list.size())
            refuse("Kiln does not know the {} {:#x}.", what, numbers[line]);
        return list[numbers[line] - first];
    };
    CapturedImage image;
    image.region = {numbers[0], numbers[1], numbers[2]};
    image.layout.format.channel = named(imageChannelNames(), 6, 0x10D0, "channel type");
    image.layout.format.order = named(imageOrderNames(), 7, 0x10B0, "channel order");
    image.layout.kind = named(kinds, 8, 0x10F1, "kind of image");
    const std::uint64_t wanted =
        elementCount({numbers[0], numbers[1], numbers[2], pixelType(image.layout.format).size});
    if (wanted != bytes)
        refuse("Such an image has {}, and its file in Pre has {}.", plural(wanted, "byte"), formatCount(bytes));
    return image;
}

class CaptureReader
{
public:
    explicit CaptureReader(const fs::path& folder) { m_capture.folder = folder; }

    LayerCapture read() &&
    {
        inFile("kernelName.txt", [&](std::string_view text) {
            if (m_capture.kernel = trimmed(text); !isIdentifier(m_capture.kernel))
                refuse("{} is not a kernel's name.", inQuotes(m_capture.kernel));
        });
        inFile("worksizes.txt", [&](std::string_view text) { readWorkSizes(text, m_capture); });
        inFile("buildOptions.txt", [&](std::string_view text) { m_capture.options = trimmed(text); });
        for (const std::string& name : namesInFolder(m_capture.folder))
            readEntry(name);
        for (const std::string& name : namesInFolder(path("Pre")))
            readMemory(name);
        readTypes();
        return std::move(m_capture);
    }

private:
    fs::path path(const fs::path& name) const { return m_capture.folder / name; }

    /// Text that the layer got from the driver may end in a zero byte.
    void inFile(const std::string& name, const std::function<void(std::string_view)>& take,
                std::size_t limit = longestCapturedNote) const
    {
        const std::string text = readText(path(name), limit).text;
        at(name, [&] { take(std::string_view(text).substr(0, text.find_last_not_of('\0') + 1)); });
    }

    CapturedArgument& argument(std::uint64_t position)
    {
        if (position >= mostCapturedArguments)
            refuse("A launch has at most {} arguments, and this has one at {}.", formatCount(mostCapturedArguments),
                   position);
        m_capture.arguments.resize(std::max<std::size_t>(m_capture.arguments.size(), position + 1));
        return m_capture.arguments[position];
    }

    void readEntry(const std::string& name)
    {
        if (name == "kernel.cl") {
            inFile(
                name, [&](std::string_view text) { m_capture.source = text; }, limits::sourceBytes);
        } else if (name == "kernel.spv" && readableSize(path(name)) > 1) {
            m_capture.spirv = path(name);
        } else if (numberBetween(name, "DeviceBinary", ".bin") && readableSize(path(name)) > 0) {
            m_capture.binaries.push_back(path(name));
        } else if (const auto value = numberBetween(name, "Argument", ".bin")) {
            const std::uint64_t size = readableSize(path(name));
            if (size == 0 || size > longestCapturedNote)
                at(name, [&] {
                    refuse("An argument has 1 byte to {}, not {}.", formatBytes(longestCapturedNote),
                           formatBytes(size));
                });
            const std::string content = readPart(path(name), 0, size);
            const auto bytes = std::as_bytes(std::span(content));
            argument(*value).value = Bytes(bytes.begin(), bytes.end());
        } else if (const auto local = numberBetween(name, "Local", ".txt")) {
            inFile(name,
                   [&](std::string_view text) { argument(*local).localBytes = capturedNumbers(text, 1).front(); });
        } else if (const auto sampler = numberBetween(name, "Sampler", ".txt")) {
            inFile(name, [&](std::string_view text) { argument(*sampler).sampler = capturedSampler(text); });
        }
    }

    /// "Enqueue_0001_Kernel_k_Arg_2_Buffer_0003.bin", or "…_Arg_2_Image_0003_8x8x1_32bpp.raw"
    void readMemory(const std::string& name)
    {
        const std::string marker = "_Kernel_" + m_capture.kernel + "_Arg_", stem = fs::path(name).stem();
        const std::size_t start = stem.find(marker);
        if (!name.starts_with("Enqueue_") || start == std::string::npos)
            return;
        const std::vector<std::string> parts = split(stem.substr(start + marker.size()), '_');
        const bool isImage = parts.size() == 5 && parts[1] == "Image";
        if (!(isImage || (parts.size() == 3 && parts[1] == "Buffer")) || !decimalIn(parts[0]) || !decimalIn(parts[2]))
            refuse("Pre/{} is not named as the Intercept Layer names a buffer or an image.", name);
        CapturedMemory memory{.number = *decimalIn(parts[2]), .before = path("Pre") / name};
        memory.size = readableSize(memory.before);
        if (const fs::path after = path("Post") / name; fs::exists(after))
            memory.after = after;
        if (memory.size == 0 || (!memory.after.empty() && readableSize(memory.after) != memory.size))
            refuse("{} is cut short in Pre or in Post. LayerCapture the launch again.", name);
        const std::string offset = "SVM_Arg_Offset_" + parts[0] + ".txt";
        if (isImage) {
            inFile("Image_MetaData_" + parts[0] + ".txt",
                   [&](std::string_view text) { memory.image = capturedImage(text, memory.size); });
        } else if (fs::exists(path(offset))) {
            inFile(offset, [&](std::string_view text) {
                if (memory.offset = capturedNumbers(text, 1).front(); memory.offset >= memory.size)
                    refuse("The offset {} lies outside the buffer's {}.", memory.offset, plural(memory.size, "byte"));
            });
        }
        std::optional<CapturedMemory>& slot = argument(*decimalIn(parts[0])).memory;
        if (slot)
            refuse(
                "Pre has two files for argument {}, so two runs wrote into this folder. Delete it, and capture again.",
                parts[0]);
        slot = std::move(memory);
    }

    /// A driver reports either all argument types or none.
    void readTypes()
    {
        if (!fs::exists(path("ArgumentDataTypes.txt")))
            return;
        inFile("ArgumentDataTypes.txt", [&](std::string_view text) {
            const std::vector<std::string> types = capturedLines(text);
            for (std::size_t i = 0; i < types.size(); ++i)
                argument(i).type = types[i];
            if (!types.empty())
                m_capture.arguments.resize(types.size());
        });
    }

    LayerCapture m_capture;
};

} // namespace

std::vector<fs::path> capturesIn(const fs::path& folder)
{
    const fs::path replay = fs::is_directory(folder / "Replay") ? folder / "Replay" : folder;
    std::vector<fs::path> captures;
    for (const std::string& name : namesInFolder(replay)) {
        if (name.starts_with("Enqueue_") && fs::is_directory(replay / name))
            captures.push_back(replay / name);
    }
    std::ranges::stable_sort(captures, {}, [](const fs::path& path) { return path.filename().string().find('_', 8); });
    return captures;
}

LayerCapture readCapture(const fs::path& folder)
{
    return CaptureReader(launchFolder(folder)).read();
}

} // namespace kiln
