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

/// Whether a file starts with Kiln's header for a device binary, even if the rest is damaged.
bool isDeviceBinary(std::string_view file);

std::string packDeviceBinary(const DeviceBinary& binary);
/// Throws an Error that says what is wrong, worded so that it can follow the file's name.
DeviceBinary unpackDeviceBinary(std::string_view file);

} // namespace kiln
