// Turning data files into a buffer's bytes, against reading the same file with nothing done to it.

#include "core/formats/data/data_file.h"
#include "tests/bench/figures.h"

#include <QFile>
#include <QTemporaryDir>

#include <cstring>

using namespace kiln;
using namespace kiln::bench;

namespace {

void saveFloats(const std::filesystem::path& path, const Shape& shape)
{
    saveDataFile(path, {"b", vectorType(Scalar::Float), shape}, [](std::uint64_t first, std::uint64_t count) {
        Bytes elements(count * sizeof(float));
        for (std::uint64_t i = 0; i < count; ++i) {
            const float value = static_cast<float>((first + i) % 9973) / 9973;
            std::memcpy(&elements[i * sizeof(float)], &value, sizeof(float));
        }
        return elements;
    });
}

/// The ratio of the two times.
double compare(std::string_view name, const std::filesystem::path& path, Scalar scalar)
{
    BufferLayout layout{"b", vectorType(scalar)};
    const double first = timed([&] { completeLayout(layout, path); });
    Samples plain, converted, planned;
    for (int i = 0; i < 5; ++i) {
        plain.add(timed([&] {
            QFile file(path);
            require(file.open(QIODevice::ReadOnly), "the file cannot be opened");
            while (!file.read(8 << 20).isEmpty()) {}
        }));
        DataFile file;
        planned.add(timed([&] { file = openDataFile(path, layout); }));
        std::uint64_t bytes = 0;
        converted.add(timed([&] { readDataFile(file, [&](const Bytes& piece) { bytes += piece.size(); }); }));
        require(bytes == layout.bytes(), "bytes are missing");
    }
    fmt::print("{}, {}; first look {}\n", name, formatBytes(file_size(path)), formatDuration(first));
    planned.print("planning again");
    plain.print("reading alone");
    converted.print("converting");
    return converted.median() / plain.median();
}

} // namespace

int main()
{
    const QTemporaryDir scratch;
    const std::filesystem::path folder = scratch.path().toStdString();
    saveFloats(folder / "a.npy", {8192, 8192});
    saveFloats(folder / "a.csv", {500'000, 10});
    compare("CSV into float", folder / "a.csv", Scalar::Float);
    compare("float .npy into double", folder / "a.npy", Scalar::Double);
    const double ratio = compare("float .npy into float", folder / "a.npy", Scalar::Float);
    return verdict(fmt::format("The same layout takes {:.2f} times as long as reading", ratio), "1.5", ratio <= 1.5)
             ? 0
             : 1;
}
