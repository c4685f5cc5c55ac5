#include "core/formats/device_binary.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <QCryptographicHash>

namespace kiln {
namespace {

constexpr std::string_view binaryMagic = "kiln-binary ";
constexpr std::string_view format = "1";

std::string checksum(const DeviceBinary& binary)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const std::string* part : {&binary.platform, &binary.device, &binary.driverVersion, &binary.code})
        hash.addData(QByteArrayView(*part));
    return hash.result().toHex().toStdString();
}

[[noreturn]] void damaged(std::string_view why)
{
    refuse("is damaged: {}. Save it again from the source.", why);
}

/// Takes a line that starts with `lead` off the front, and returns the rest of that line.
std::string takeLine(std::string_view& file, std::string_view lead)
{
    const auto end = file.find('\n');
    if (!file.starts_with(lead) || end == std::string_view::npos)
        damaged("its header is unreadable");
    std::string value(file.substr(lead.size(), end - lead.size()));
    file.remove_prefix(end + 1);
    return value;
}

} // namespace

bool isDeviceBinary(std::string_view file)
{
    const std::string_view head = file.substr(0, 1024);
    return head.starts_with(binaryMagic)
        || (head.find("\nbytes: ") != std::string_view::npos && head.find("\nsha256: ") != std::string_view::npos);
}

std::string packDeviceBinary(const DeviceBinary& binary)
{
    return fmt::format("{}{}\nplatform: {}\ndevice: {}\ndriver: {}\nbytes: {}\nsha256: {}\n{}", binaryMagic, format,
                       binary.platform, binary.device, binary.driverVersion, binary.code.size(), checksum(binary),
                       binary.code);
}

DeviceBinary unpackDeviceBinary(std::string_view file)
{
    const std::string version = takeLine(file, binaryMagic);
    if (version.ends_with('\r'))
        damaged("its line ends were converted, as git does to a file that it takes for text");
    if (version != format)
        refuse("has format {}, and this Kiln reads format {}. Save it again from the source.", inQuotes(version),
               format);
    DeviceBinary binary{takeLine(file, "platform: "), takeLine(file, "device: "), takeLine(file, "driver: ")};
    const std::string bytes = takeLine(file, "bytes: ");
    const std::string sum = takeLine(file, "sha256: ");
    if (bytes != std::to_string(file.size()))
        damaged(fmt::format("it has {} of code, and its header says {}", plural(file.size(), "byte"), inQuotes(bytes)));
    binary.code = file;
    if (sum != checksum(binary))
        damaged("its checksum does not match");
    return binary;
}

} // namespace kiln
