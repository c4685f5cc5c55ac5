#pragma once

#include <string>
#include <string_view>

namespace kiln {

/// A driver's binary, and what it was made for. Drivers trust a binary and crash on a damaged one, so Kiln saves it
/// behind a few lines of text that give its origin, its size and a checksum.
struct DeviceBinary
{
    std::string platform, device, driverVersion;
    std::string code;

    bool operator==(const DeviceBinary&) const = default;
};

/// Whether a file starts as one of these, even a damaged one.
bool isDeviceBinary(std::string_view file);

std::string packDeviceBinary(const DeviceBinary& binary);
/// An Error says what is wrong, in words that follow the file's name.
DeviceBinary unpackDeviceBinary(std::string_view file);

} // namespace kiln
