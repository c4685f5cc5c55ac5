#include "core/formats/data/picture.h"

#include "core/formats/files.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/os/process.h"

#include <QCoreApplication>
#include <QFile>
#include <QImage>
#include <QImageReader>
#include <QtEndian>

#include <cstring>
#include <mutex>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// This file appears to end once a stop is requested, which is the only way to interrupt a decoder.
class StoppableFile : public QFile
{
public:
    StoppableFile(const fs::path& path, std::stop_token stop)
        : QFile(path)
        , m_stop(std::move(stop))
    {
    }

protected:
    qint64 readData(char* data, qint64 size) override
    {
        return m_stop.stop_requested() ? -1 : QFile::readData(data, size);
    }

private:
    std::stop_token m_stop;
};

void prepareQt()
{
    static std::once_flag once;
    std::call_once(once, [] {
        QImageReader::setAllocationLimit(largestPictureBytes >> 20);
        // Without an application object Qt does not read qt.conf, which names the portable archive's JPEG plugin.
        const fs::path plugins = os::installationFolder() / "lib/plugins";
        if (!QCoreApplication::instance() && is_directory(plugins))
            QCoreApplication::addLibraryPath(QFile::decodeName(plugins.c_str()));
    });
}

/// Qt's name for the format. No other decoder gets to see the file.
const char* codecOf(std::string_view start)
{
    if (start.starts_with("\x89PNG"))
        return "png";
    if (start.starts_with("\xff\xd8"))
        return "jpeg";
    if (start.starts_with("BM"))
        return "bmp";
    refuse("It is not a PNG, JPEG, BMP, PGM or PPM picture.");
}

struct Decoder
{
    Decoder(const fs::path& path, const std::stop_token& stop)
        : start(readPart(path, 0, 64))
        , file(path, stop)
    {
        prepareQt();
        reader.setDevice(&file);
        reader.setFormat(codecOf(start));
        reader.setAutoDetectImageFormat(false);
        start.resize(64);
    }

    std::string start;
    StoppableFile file;
    QImageReader reader;
};

bool jpegHasEnd(const fs::path& path, const std::stop_token& stop)
{
    // The segments before the first scan are skipped, since a thumbnail among them has an end of its own.
    std::uint64_t at = 2;
    for (std::string head; (head = readPart(path, at, 4)).size() == 4 && head[0] == '\xff' && head[1] != '\xda';)
        at += head[1] == '\xff' ? 1 : 2 + qFromBigEndian<quint16>(&head[2]);
    for (std::string piece; (piece = readPart(path, at, 1 << 20)).size() > 1; at += piece.size() - 1) {
        checkNotStopped(stop);
        if (piece.find("\xff\xd9") != std::string::npos)
            return true;
    }
    return false;
}

std::uint64_t bmpLength(const std::string& header, const QSize& size)
{
    const auto word = [&](std::size_t at) { return std::uint64_t{qFromLittleEndian<quint32>(&header[at])}; };
    const bool isOs2 = word(14) == 12;
    if (!isOs2 && (word(30) == 1 || word(30) == 2)) // run-length encoded
        return word(10) + word(34);
    const std::uint64_t bits = word(isOs2 ? 24 : 28) & 0xffff;
    return word(10) + (size.width() * bits + 31) / 32 * 4 * size.height();
}

QImage decode(const fs::path& path, const std::stop_token& stop)
{
    Decoder decoder(path, stop);
    // Qt would silently invent the missing part of a truncated JPEG or BMP.
    if ((decoder.reader.format() == "jpeg" && !jpegHasEnd(path, stop))
        || (decoder.reader.format() == "bmp" && readableSize(path) < bmpLength(decoder.start, decoder.reader.size())))
        refuse("{} is cut short; fetch or save it again.", path.filename().string());
    QImage image = decoder.reader.read();
    checkNotStopped(stop);
    if (image.isNull())
        refuse("{} is damaged or cut short; fetch or save it again.", path.filename().string());
    if (decoder.reader.format() == "png" && decoder.start[25] == 0 && image.format() == QImage::Format_Indexed8) {
        for (int i = 0; i < image.colorCount(); ++i) { // Qt turns the transparent level of grey into black
            const int grey = i * 255 / (image.colorCount() - 1);
            image.setColor(i, qRgba(grey, grey, grey, qAlpha(image.color(i))));
        }
    }
    return image;
}

template<typename Sample>
void copyRow(const QImage& image, int y, std::size_t channels, std::byte* to)
{
    const uchar* line = image.constScanLine(y);
    if (image.format() == QImage::Format_Grayscale8 || image.format() == QImage::Format_Grayscale16) {
        std::memcpy(to, line, image.width() * sizeof(Sample));
        return;
    }
    for (int x = 0; x < image.width(); ++x) {
        std::array<Sample, 4> pixel{};
        if constexpr (sizeof(Sample) == 2) {
            std::memcpy(pixel.data(), line + x * sizeof(pixel), sizeof(pixel));
        } else {
            // Qt's conversions may pass through premultiplied alpha; pixel() does not.
            const QRgb rgb = image.depth() == 32 ? reinterpret_cast<const QRgb*>(line)[x] : image.pixel(x, y);
            pixel = {Sample(qRed(rgb)), Sample(qGreen(rgb)), Sample(qBlue(rgb)), Sample(qAlpha(rgb))};
        }
        if (channels == 2)
            pixel[1] = pixel[3];
        for (std::size_t channel = 0; channel < channels; ++channel, to += sizeof(Sample))
            std::memcpy(to, &pixel[channel], sizeof(Sample));
    }
}

} // namespace

Contents pictureContents(const fs::path& path, Shape shape, std::size_t channels, unsigned white)
{
    Type pixel = vectorType(white > 255 ? Scalar::UShort : Scalar::UChar, channels);
    pixel.size = channels * scalarSize(pixel.components.front().scalar);
    for (std::size_t i = 0; i < channels; ++i)
        pixel.components[i].name = (channels < 3 ? "la" : "rgba")[i];
    return {
        .path = path, .meaning = Contents::Meaning::Pixels, .item = pixel, .shape = std::move(shape), .white = white};
}

Contents examinePicture(const fs::path& path, const std::stop_token& stop)
{
    Decoder decoder(path, stop);
    if (!QImageReader::supportedImageFormats().contains(decoder.reader.format()))
        refuse("This installation of Qt lacks its JPEG plugin. Convert the picture to PNG.");
    const QSize size = decoder.reader.size();
    if (size.isEmpty())
        refuse("Its header is damaged or cut short, or it is a variant of {} that Kiln cannot read.",
               decoder.reader.format().toUpper().toStdString());
    const Shape shape{static_cast<std::uint64_t>(size.height()), static_cast<std::uint64_t>(size.width())};
    const QImage::Format format = decoder.reader.imageFormat();
    const QPixelFormat pixel = QImage::toPixelFormat(format);
    // Qt counts 4 bytes for a smaller pixel too.
    if (Int128{elementCount(shape)} * std::max(pixel.bitsPerPixel() / 8, 4) > largestPictureBytes)
        refuse("Its {} pixels pass the limit of {} for a decoded picture. Convert it to .npy or PPM.",
               formatShape(shape), formatBytes(largestPictureBytes));

    const bool isPng = decoder.reader.format() == "png";
    bool isGrey = pixel.colorModel() == QPixelFormat::Grayscale || (isPng && (decoder.start[25] & 2) == 0);
    bool hasAlpha = pixel.alphaUsage() == QPixelFormat::UsesAlpha;
    if (pixel.colorModel() == QPixelFormat::Indexed) { // Qt gives the palette only with the pixels
        const QImage image = decode(path, stop);
        isGrey = image.allGray();
        hasAlpha = image.hasAlphaChannel();
    }
    Contents contents =
        pictureContents(path, shape, (isGrey ? 1 : 3) + hasAlpha, isPng && decoder.start[24] == 16 ? 65535 : 255);
    contents.storage = Contents::Storage::Compressed;
    return contents;
}

void readPicture(const Contents& contents, const PieceSink& sink, const std::stop_token& stop)
{
    const QImage image = decode(contents.path, stop);
    const std::size_t channels = contents.item.components.size();
    const bool isDeep = contents.white > 255;
    const bool isPlainGrey = image.pixelFormat().colorModel() == QPixelFormat::Grayscale;
    if (Shape{std::uint64_t(image.height()), std::uint64_t(image.width())} != contents.shape
        || isDeep != (image.format() == QImage::Format_Grayscale16 || image.depth() == 64)
        || (isPlainGrey && channels > 1))
        refuse("The pixels of {} are not what its header says. Save it again.", contents.name());
    const std::size_t rowBytes = image.width() * contents.item.size;
    const int step = static_cast<int>(std::max<std::size_t>(pieceBytes / rowBytes, 1));
    for (int top = 0; top < image.height(); top += step) {
        const int rows = std::min(step, image.height() - top);
        Bytes pixels(rows * rowBytes);
        for (int row = 0; row < rows; ++row)
            (isDeep ? copyRow<quint16> : copyRow<quint8>)(image, top + row, channels, &pixels[row * rowBytes]);
        sink(std::move(pixels));
    }
}

std::string channelsOf(const BufferLayout& layout, std::size_t lanes)
{
    if (layout.image) {
        const std::string& channel = layout.image->format.channel;
        if (channel.starts_with("unorm_short") || channel.starts_with("unorm_int_"))
            refuse("{} packs its channels into one number, and no picture file does. Use another channel type, or a "
                   ".npy file.",
                   channel);
    }
    std::string named;
    for (const Component& component : layout.type.components) {
        const std::string name = lowerCase(component.name);
        if (contains(std::array{"r", "g", "b", "a", "red", "green", "blue", "alpha"}, name)
            || (layout.image && name == "x"))
            named += name.front();
    }
    // A struct's a and b need not be colours.
    if (lanes > 1 && named.size() == lanes && contains(named, 'r'))
        return named;
    return std::string(lanes < 3 ? "la" : "rgba").substr(0, lanes);
}

std::optional<ImageFormat> pictureFormat(const fs::path& path)
{
    std::optional<ImageFormat> format;
    if (formatOf(path) != FileFormat::Picture)
        return format;
    // The window calls this, so it must not decode a palette's pixels as examinePicture() does.
    attempt([&] {
        const std::string start = readPart(path, 0, 32);
        const bool isDeep = start.starts_with('P') ? contentsOf(path, {})->white > 255
                                                   : codecOf(start) == std::string_view("png") && start.at(24) == 16;
        format = {"RGBA", isDeep ? "unorm_int16" : "unorm_int8"};
    });
    return format;
}

} // namespace kiln
