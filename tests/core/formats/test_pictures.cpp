#include "tests/core/formats/data_files.h"
#include "tests/support/cli.h"
#include "tests/support/property.h"

#include <QBuffer>
#include <QImage>
#include <QtEndian>

using namespace kiln;
using namespace kiln::test;
using namespace std::string_literals;

namespace {

std::string word(quint32 value)
{
    return bytesOf<quint32>({qToBigEndian(value)});
}

std::string chunk(const std::string& name, const std::string& data)
{
    quint32 crc = ~0U;
    for (const unsigned char byte : name + data) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return word(data.size()) + name + data + word(~crc);
}

enum Colour : char { Grey = 0, Rgb = 2, Palette = 3, GreyAlpha = 4, Rgba = 6 };

/// Made without Qt's encoder, so the stored values are beyond doubt. All its rows are alike.
std::string png(quint32 width, char depth, Colour colour, const std::string& row, const std::string& chunks = "",
                quint32 height = 1)
{
    const QByteArray rows = QByteArray::fromStdString(repeated('\0' + row, row.empty() ? 1 : height));
    return "\x89PNG\r\n\x1a\n" + chunk("IHDR", word(width) + word(height) + depth + char{colour} + "\0\0\0"s) + chunks
         + chunk("IDAT", qCompress(rows, 1).sliced(4).toStdString()) + chunk("IEND", "");
}

std::string encoded(const QImage& image, const char* format)
{
    QBuffer buffer;
    image.save(&buffer, format, 100);
    return buffer.data().toStdString();
}

QImage plain(int side, QImage::Format format, const QColor& colour)
{
    QImage image(side, side, format);
    image.fill(colour);
    return image;
}

BufferLayout imageOf(const ImageFormat& format)
{
    return {"b", pixelType(format), {}, ImageLayout{format}};
}

} // namespace

class TestPictures : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    int m_files = 0;

    std::filesystem::path write(const std::string& content, std::string_view extension = "png")
    {
        return m_scratch.write(fmt::format("{}/p.{}", ++m_files, extension), content);
    }

    std::string read(const std::string& content, const BufferLayout& layout = {})
    {
        return shown(write(content), layout);
    }

    /// Saves the numbers as a PNG, and shows what that holds.
    std::string saved(const BufferLayout& layout, const std::vector<double>& numbers)
    {
        Bytes all(layout.bytes());
        const auto& components = layout.type.components;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const Component& component = components[i % components.size()];
            storeScalar(component.scalar, numbers[i],
                        &all[i / components.size() * layout.type.size + component.offset]);
        }
        const auto path = write("");
        const Outcome outcome = attempt([&] { save(path, layout, all); });
        return outcome.ok() ? shown(path, {}) : outcome.text();
    }

private slots:
    void readsPngAsStored()
    {
        const std::string gamma = chunk("gAMA", word(100000));
        COMPARE_TEXT(read(png(2, 8, Grey, "\1\x80", gamma)), "uchar 1 × 2: 1 128");
        COMPARE_TEXT(read(png(1, 16, Grey, "\1\2", gamma)), "ushort 1 × 1: 258");
        COMPARE_TEXT(read(png(2, 1, Grey, "\x40")), "uchar 1 × 2: 0 255");
        COMPARE_TEXT(read(png(1, 8, Rgb, "\1\2\x80", gamma)), "uchar4 1 × 1: (1, 2, 128, 255)");
        COMPARE_TEXT(read(png(1, 16, Rgb, "\0\1\0\2\1\3"s)), "ushort4 1 × 1: (1, 2, 259, 65535)");
        COMPARE_TEXT(read(png(2, 8, Rgba, "\7\x8\x9\0\xc9\2\3\1"s)), "uchar4 1 × 2: (7, 8, 9, 0) (201, 2, 3, 1)");
        COMPARE_TEXT(read(png(1, 16, Rgba, "\0\1\0\2\1\3\0\1"s)), "ushort4 1 × 1: (1, 2, 259, 1)");
        COMPARE_TEXT(read(png(1, 8, GreyAlpha, "\7\1")), "uchar4 1 × 1: (7, 7, 7, 1)");
        COMPARE_TEXT(read(png(1, 16, GreyAlpha, "\1\7\0\1"s), {"b", typeNamed("int2")}), "int2 1 × 1: (263, 1)");
        COMPARE_TEXT(read(png(2, 8, Grey, "\1\2", chunk("tRNS", "\0\2"s))),
                     "uchar4 1 × 2: (1, 1, 1, 255) (2, 2, 2, 0)");
        COMPARE_TEXT(read(png(2, 16, Grey, "\1\1\0\2"s, chunk("tRNS", "\0\2"s))),
                     "ushort4 1 × 2: (257, 257, 257, 65535) (2, 2, 2, 0)");
        COMPARE_TEXT(read(png(2, 8, Palette, "\1\0"s, chunk("PLTE", "\1\2\3\4\5\6") + chunk("tRNS", "\1"))),
                     "uchar4 1 × 2: (4, 5, 6, 255) (1, 2, 3, 1)");
        COMPARE_TEXT(read(png(1, 8, Palette, "\1", chunk("PLTE", "\1\1\1\5\5\5"))), "uchar 1 × 1: 5");
    }

    void readsPnmAsStored()
    {
        const auto pnm = [&](const std::string& content) { return shown(write(content, "ppm"), {}); };
        COMPARE_TEXT(pnm("P5\n# GIMP\n2 1\n100\n\n\x20"), "uchar 1 × 2: 10 32");
        COMPARE_TEXT(pnm("P6 1 1 1023\n\0\1\0\2\3\xff"s), "ushort4 1 × 1: (1, 2, 1023, 1023)");
        COMPARE_TEXT(pnm("P3\r# old Mac\r1 1\r\n255\r\n1 2\r\n3"), "uchar4 1 × 1: (1, 2, 3, 255)");
        VERIFY_CONTAINS(pnm("P2 2 1 9 1 10"), "pixel x 1, y 0: 10 stands");
        VERIFY_CONTAINS(pnm("P2 2 1 9 1"), "the file ends");
        VERIFY_CONTAINS(pnm("P5 2 1 255\n1"), "cut short");
        VERIFY_CONTAINS(pnm("P5\r\n2 1\r\n255\r\n12"), "line ends");
        VERIFY_CONTAINS(pnm("P5 2 -1 255\n1"), "damaged");
    }

    void readsJpegAndBmpWhateverTheyAreCalled()
    {
        COMPARE_TEXT(read(encoded(plain(1, QImage::Format_RGB32, {1, 2, 3}), "bmp")), "uchar4 1 × 1: (1, 2, 3, 255)");
        COMPARE_TEXT(read(encoded(plain(1, QImage::Format_Grayscale8, {9, 9, 9}), "bmp")), "uchar 1 × 1: 9");
        COMPARE_TEXT(read(encoded(plain(1, QImage::Format_Grayscale8, {9, 9, 9}), "jpeg")), "uchar 1 × 1: 9");
        for (const char* format : {"png", "jpeg", "bmp"}) {
            const std::string whole = encoded(plain(64, QImage::Format_RGB32, Qt::red), format);
            VERIFY_CONTAINS(read(whole.substr(0, whole.size() - 30)), "cut short");
        }
    }

    void aDamagedPictureIsRefusedOrRead()
    {
        QVERIFY(holds([&] {
            const auto format = pick(std::array{QImage::Format_Mono, QImage::Format_Grayscale8, QImage::Format_ARGB32});
            std::string file = encoded(plain(5, format, Qt::white), pick(std::array{"bmp", "jpeg", "ppm", "pgm"}));
            file[draw<std::size_t>(0, std::min<std::size_t>(file.size(), 180) - 1)] = pick("\1\2\3\4\x08\x10\x20\x39");
            BufferLayout layout;
            const Outcome outcome = attempt([&] {
                completeLayout(layout, write(file));
                if (layout.count() < 1'000'000)
                    load(write(file), layout);
            });
            RC_ASSERT(outcome.ok() || outcome.message.find("p.png") != std::string::npos);
        }));
    }

    void fillsAnyFittingBuffer()
    {
        const std::string rgb = png(2, 8, Rgb, "\1\2\3\4\5\xff");
        COMPARE_TEXT(read(rgb, imageOf({"BGRA", "unorm_int8"})), "uchar4 1 × 2: (3, 2, 1, 255) (255, 5, 4, 255)");
        COMPARE_TEXT(read(rgb, imageOf({"ARGB", "unorm_int16"})), "ushort4 1 × 2: (65535, 1, 2, 3) (65535, 4, 5, 255)");
        COMPARE_TEXT(read(rgb, {"b", typeNamed("float3")}), "float3 1 × 2: (1, 2, 3) (4, 5, 255)");
        COMPARE_TEXT(read(rgb, {"b", typeNamed("float")}), "float 1 × 2 × 3: 1 2 3 4 5 255");
        COMPARE_TEXT(read(rgb, {"b", {}, {1, 2, 3}}), "uchar 1 × 2 × 3: 1 2 3 4 5 255");
        COMPARE_TEXT(read(rgb, {"b", typeNamed("int"), {8}}), "int 8: 1 2 3 255 4 5 255 255");
        COMPARE_TEXT(shown(write(png(1, 8, Grey, "\x33")), imageOf({"RGBA", "float"}), 1.0 / 255),
                     "float4 1 × 1: (0.2, 0.2, 0.2, 1)");
        VERIFY_CONTAINS(read(rgb, {"b", typeNamed("char3")}), "p.png, pixel x 1, y 0, channel b: 255 does not fit");
        VERIFY_CONTAINS(read(rgb, {"b", typeNamed("float"), {1, 2}}), "is in colour");
        VERIFY_CONTAINS(read(rgb, {"b", typeNamed("uchar4"), {2, 2}}), "holds 1 × 2 elements");
        VERIFY_CONTAINS(read(rgb, imageOf({"RGB", "unorm_short_565"})), "packs its channels");
    }

    void tellsTheWindowAFormat()
    {
        COMPARE_TEXT(pictureFormat(write(png(1, 16, Grey, "12")))->text(), "RGBA unorm_int16");
        COMPARE_TEXT(pictureFormat(write("P5 1 1 255\n1", "pgm"))->text(), "RGBA unorm_int8");
        QVERIFY(!pictureFormat(write("1,2", "csv")) && !pictureFormat(write("text")) && !pictureFormat("none.png"));
    }

    void passesQtsAllocationLimit()
    {
        const auto path = write(png(8200, 8, Grey, repeated("\7", 8200), "", 8200));
        BufferLayout layout;
        QCOMPARE(load(path, layout).back(), std::byte{7});
        VERIFY_CONTAINS(read(png(60000, 8, Rgb, "", "", 60000)), "limit of 2 GiB");
    }

    void theCommandLineReadsJpegWithoutADisplay()
    {
        Cli cli;
        for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            cli.environment.remove(variable);
        cli.write("p.jpg", encoded(plain(8, QImage::Format_RGB32, Qt::white), "jpeg"));
        const auto run = [&](std::string_view scale) {
            cli.write("w.kiln", fmt::format(R"({{"format": 1, "checks": [{{"buffer": "a", "expect": {{"fill": 1}}}}],
                "buffers": {{"a": {{"type": "half4", "init": {{"file": "p.jpg", "scale": "{}"}}}}}}}})",
                                            scale));
            return cli.json("run w.kiln").summary();
        };
        QCOMPARE(run("1 / 255"), "ok");
        VERIFY_CONTAINS(run("1000"), "2 invalid: buffers.a.init: p.jpg");
    }

    void savesWithoutClipping()
    {
        COMPARE_TEXT(saved({"b", typeNamed("float"), {1, 3}}, {0, 0.2, 1}), "ushort 1 × 3: 0 13107 65535");
        COMPARE_TEXT(saved({"b", typeNamed("int"), {1, 2}}, {0, 255}), "uchar 1 × 2: 0 255");
        COMPARE_TEXT(saved({"b", typeNamed("int"), {1, 1, 3}}, {1, 2, 256}), "ushort4 1 × 1: (1, 2, 256, 65535)");
        BufferLayout image = imageOf({"BGRA", "unorm_int8"});
        image.shape = {1, 1};
        COMPARE_TEXT(saved(image, {1, 2, 3, 0}), "uchar4 1 × 1: (3, 2, 1, 0)");
        VERIFY_CONTAINS(saved({"b", typeNamed("float"), {2, 2}}, {0, 0, 1.5}), "x 0, y 1 has the value 1.5");
        VERIFY_CONTAINS(saved({"b", typeNamed("half"), {1, 1}}, {NAN}), "value nan");
        VERIFY_CONTAINS(saved({"b", typeNamed("int"), {1, 1}}, {-1}), "0 to 65535");
        VERIFY_CONTAINS(saved({"b", typeNamed("uchar"), {4}}, {}), "height × width");
        VERIFY_CONTAINS(saved({"b", typeNamed("float2"), {2, 2}}, {}), "1, 3 or 4 numbers");
    }

    void savedPicturesReadBack()
    {
        QVERIFY(holds([&] {
            const Scalar scalar = pick(std::array{Scalar::UChar, Scalar::UShort, Scalar::Long});
            BufferLayout layout{"b", vectorType(scalar, pick(std::array{1U, 3U, 4U})), {draw(1U, 5U), draw(1U, 5U)}};
            Bytes all(layout.bytes());
            for (std::size_t at = 0; at < all.size(); at += layout.type.size) {
                for (const Component& lane : layout.type.components)
                    storeScalar(scalar, draw(0, scalar == Scalar::UChar ? 255 : 65535), &all[at + lane.offset]);
            }
            const auto path = write("");
            save(path, layout, all);
            RC_ASSERT(std::ranges::equal(load(path, layout), all));
        }));
    }
};

QTEST_GUILESS_MAIN(TestPictures)
#include "test_pictures.moc"
