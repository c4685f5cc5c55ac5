#include "core/formats/data/picture.h"
#include "core/formats/data/saving.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <QBuffer>
#include <QImage>

#include <cmath>

namespace kiln {
namespace {

struct Canvas
{
    std::uint64_t height = 0, width = 0;
    std::string channels; ///< as channelsOf() gives them
    Scalar scalar = Scalar::UChar;
};

Canvas canvasOf(const BufferLayout& layout)
{
    const auto& components = layout.type.components;
    Shape shape = layout.shape;
    std::size_t lanes = components.size();
    if (lanes == 1 && !layout.image && shape.size() > 2 && contains(Shape{1, 3, 4}, shape.back())) {
        lanes = shape.back();
        shape.pop_back();
    }
    while (shape.size() > 2 && shape.front() == 1)
        shape.erase(shape.begin());
    if (shape.size() != 2 || layout.count() == 0)
        refuse("{} has the shape {}, and a picture needs height × width, or height × width × 3 or 4 channels. Change "
               "the shape, or save it as .npy.",
               inQuotes(layout.name), formatShape(layout.shape));
    if (!contains(Shape{1, 3, 4}, lanes)
        || std::ranges::count(components, components.front().scalar, &Component::scalar) != std::ssize(components))
        refuse("{} holds {}, and a pixel is 1, 3 or 4 numbers of one type. Save it as .npy.", inQuotes(layout.name),
               layout.type.name);
    Canvas canvas{shape[0], shape[1], channelsOf(layout, lanes), components.front().scalar};
    if (lanes > 1 && !contains(canvas.channels, 'b'))
        refuse("{} has no blue channel, and a picture needs one. Save it as .npy.", inQuotes(layout.name));
    constexpr std::uint64_t longestSide = 1'000'000; // libpng's limit
    if (std::max(shape[0], shape[1]) > longestSide
        || elementCount(shape) * (canvas.scalar == Scalar::UChar || lanes == 1 ? 4 : 8) > largestPictureBytes)
        refuse("{} pixels are too many for a picture. Save it as .npy.", formatShape(shape));
    return canvas;
}

QImage::Format imageFormatOf(const Canvas& canvas, bool isDeep)
{
    if (canvas.channels.size() == 1)
        return isDeep ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8;
    if (contains(canvas.channels, 'a'))
        return isDeep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888;
    return isDeep ? QImage::Format_RGBX64 : QImage::Format_RGBX8888;
}

/// Absent if a value needs the 16 bits that were not asked for.
std::optional<QImage> paint(const Canvas& canvas, bool isDeep, const BufferLayout& layout, const ElementSource& source)
{
    QImage image(static_cast<int>(canvas.width), static_cast<int>(canvas.height), imageFormatOf(canvas, isDeep));
    if (image.isNull())
        throw std::bad_alloc();
    image.fill(Qt::white);
    const bool isFloat = isFloating(canvas.scalar);
    const std::size_t stride = canvas.channels.size() == 1 ? 1 : 4;
    std::vector<std::size_t> places; // by lane; npos for none
    for (const char channel : canvas.channels)
        places.push_back(channel == 'l' ? 0 : std::string_view("rgba").find(channel));

    std::size_t x = 0, y = 0, lane = 0;
    bool needsDepth = false;
    const auto put = [&](const std::byte* number) {
        const double value = loadScalar(canvas.scalar, number).real();
        if (!(value >= 0 && value <= (isFloat ? 1 : 65535)))
            refuse("The pixel at x {}, y {} has the value {}, and a PNG holds {}. Bring the values into that range (an "
                   "image of unorm_int8 does), or save them as .npy.",
                   x, y, formatScalar(canvas.scalar, number), isFloat ? "floats from 0 to 1" : "0 to 65535");
        const auto sample = static_cast<quint16>(isFloat ? std::round(value * 65535) : value);
        needsDepth |= !isDeep && sample > 255;
        uchar* line = image.scanLine(static_cast<int>(y));
        if (isDeep)
            reinterpret_cast<quint16*>(line)[x * stride + places[lane]] = sample;
        else
            line[x * stride + places[lane]] = static_cast<uchar>(sample);
    };
    forEachPiece(layout, source, [&](std::uint64_t, const Bytes& elements) {
        for (std::size_t at = 0; at < elements.size(); at += layout.type.size) {
            for (const Component& component : layout.type.components) {
                if (places[lane] != std::string_view::npos)
                    put(&elements[at + component.offset]);
                if (++lane < places.size())
                    continue;
                lane = 0;
                if (++x == canvas.width) {
                    x = 0;
                    ++y;
                }
            }
        }
    });
    return needsDepth ? std::nullopt : std::optional(image);
}

} // namespace

void writePng(const BufferLayout& layout, const ElementSource& source, const ByteSink& write)
{
    const Canvas canvas = canvasOf(layout);
    // Small values in a wide integer type would look black in 16 bits.
    auto image = paint(canvas, isFloating(canvas.scalar) || canvas.scalar == Scalar::UShort, layout, source);
    if (!image)
        image = paint(canvas, true, layout, source);
    QBuffer encoded;
    if (!image->save(&encoded, "png"))
        refuse("{} could not be encoded as PNG. Save it as .npy.", inQuotes(layout.name));
    write({encoded.data().constData(), static_cast<std::size_t>(encoded.size())});
}

} // namespace kiln
