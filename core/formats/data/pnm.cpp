#include "core/formats/data/pnm.h"

#include "core/formats/data/arrays.h"
#include "core/formats/data/picture.h"
#include "core/model/error.h"

#include <fstream>

namespace kiln {
namespace {

/// The next number, after any blanks and comments.
std::optional<std::uint32_t> takeNumber(std::istream& file)
{
    while ((file >> std::ws).peek() == '#') {
        while (file && file.peek() != '\n' && file.peek() != '\r')
            file.get();
    }
    std::uint32_t number = 0;
    if (!std::isdigit(file.peek()) || !(file >> number))
        return std::nullopt;
    return file.eof() || std::isspace(file.peek()) || file.peek() == '#' ? std::optional(number) : std::nullopt;
}

} // namespace

Contents examinePnm(const std::filesystem::path& path)
{
    std::ifstream file(path, std::ios::binary);
    const int kind = file.ignore().get();
    if (kind != '2' && kind != '3' && kind != '5' && kind != '6')
        refuse("It is not a PGM or PPM picture, which starts with P2, P3, P5 or P6. Convert it to PNG.");
    const auto width = takeNumber(file);
    const auto height = takeNumber(file);
    const auto white = takeNumber(file);
    if (!width || !height || !white || *width == 0 || *height == 0 || *white == 0 || *white > 65535)
        refuse("Its header is damaged: it needs a width, a height and a largest value of 1 to 65535.");
    if (!std::isspace(file.get()))
        refuse("It has no pixels after its header.");

    const std::size_t channels = kind == '2' || kind == '5' ? 1 : 3;
    Contents contents = pictureContents(path, {*height, *width}, channels, *white);
    contents.offset = static_cast<std::uint64_t>(file.tellg());
    if (kind < '5') {
        contents.storage = Contents::Storage::PlainPnm;
        return contents;
    }
    contents.bigEndian.assign(channels, true);
    checkLength(contents, readableSize(path));
    // A CR LF after the header would shift every pixel by one byte.
    if (file.unget().get() == '\r' && file.peek() == '\n'
        && file_size(path) > contents.offset + elementCount(contents.shape) * contents.item.size)
        refuse("Its line ends were changed to Windows', which damages the pixels. Write or copy it in binary mode.");
    return contents;
}

void readPlainPnm(const Contents& contents, const PieceSink& sink)
{
    constexpr std::uint64_t step = 1 << 18;
    std::ifstream file(contents.path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(contents.offset));
    const std::uint64_t total = elementCount(contents.shape);
    for (std::uint64_t first = 0; first < total; first += step) {
        const std::uint64_t count = std::min(step, total - first);
        Bytes pixels(count * contents.item.size);
        for (std::uint64_t i = 0; i < count; ++i) {
            for (const Component& channel : contents.item.components) {
                const auto value = takeNumber(file);
                if (!value || *value > contents.white)
                    refuse("{}, pixel x {}, y {}: {} where a number from 0 to {} is needed.", contents.name(),
                           (first + i) % contents.shape[1], (first + i) / contents.shape[1],
                           value        ? fmt::format("{} stands", *value)
                           : file.eof() ? "the file ends"
                                        : "other text stands",
                           contents.white);
                storeScalar(channel.scalar, *value, &pixels[i * contents.item.size + channel.offset]);
            }
        }
        sink(std::move(pixels));
    }
}

} // namespace kiln
