#include "core/formats/npy.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <array>
#include <charconv>

namespace kiln {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
// In the order of Scalar.
constexpr std::array<std::string_view, 11> typeCodes{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"};

[[noreturn]] void damaged()
{
    refuse("Its header is damaged.");
}

/// What follows a key in the header, which is a Python dict.
std::string_view after(std::string_view dict, std::string_view key)
{
    const auto start = dict.find(fmt::format("'{}'", key));
    const auto colon = dict.find(':', start);
    if (colon == std::string_view::npos)
        damaged();
    return trimmed(dict.substr(colon + 1));
}

std::string_view enclosed(std::string_view text, char open, char close)
{
    const auto end = text.find(close, 1);
    if (!text.starts_with(open) || end == std::string_view::npos)
        damaged();
    return text.substr(1, end - 1);
}

Shape shapeOf(std::string_view tuple)
{
    Shape shape;
    for (const std::string& part : split(trimmed(tuple), ',')) {
        const std::string_view digits = trimmed(part);
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), shape.emplace_back());
        if (error != std::errc{} || (end != digits.end() && *end != 'L')) // Python 2 wrote 3L
            damaged();
    }
    return shape;
}

} // namespace

NpyHeader parseNpyHeader(std::string_view bytes)
{
    if (bytes.starts_with("PK"))
        refuse("It is an .npz archive; save one array with numpy.save.");
    if (!bytes.starts_with(magic) || bytes.size() < 12)
        refuse("It is not a NumPy .npy file.");
    const auto byte = [&](std::size_t i) { return std::size_t{static_cast<unsigned char>(bytes[i])}; };
    if (byte(6) < 1 || byte(6) > 3)
        refuse("It has .npy version {}, and Kiln reads 1 to 3.", byte(6));
    const std::size_t start = byte(6) == 1 ? 10 : 12;
    const std::size_t length = byte(8) | byte(9) << 8 | (byte(6) == 1 ? 0 : byte(10) << 16 | byte(11) << 24);
    if (start + length > bytes.size())
        damaged();
    const std::string dict = replaced(bytes.substr(start, length), "\"", "'");

    if (after(dict, "descr").starts_with('['))
        refuse("It holds records, and this version of Kiln reads only plain numbers.");
    const std::string_view description = enclosed(after(dict, "descr"), '\'', '\'');
    const std::string_view code =
        description.substr(std::min(description.find_first_not_of("<>|="), description.size()));
    const auto* known = std::ranges::find(typeCodes, code == "b1" ? "u1" : code);
    if (known == typeCodes.end())
        refuse("Its type {} is no integer or float type of OpenCL; convert it with astype() or view().",
               inQuotes(description));
    const std::string_view order = after(dict, "fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False"))
        damaged();
    return {static_cast<Scalar>(known - typeCodes.begin()), description.starts_with('>'), order.starts_with("True"),
            shapeOf(enclosed(after(dict, "shape"), '(', ')')), start + length};
}

std::string printNpyHeader(Scalar scalar, const Shape& shape)
{
    std::string dict = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   scalarSize(scalar) == 1 ? '|' : '<', typeCodes.at(static_cast<std::size_t>(scalar)),
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    dict.append(63 - (10 + dict.size()) % 64, ' ').append("\n"); // the data start at a multiple of 64
    return fmt::format("{}{}{}{}{}{}", magic, '\1', '\0', static_cast<char>(dict.size() & 0xff),
                       static_cast<char>(dict.size() >> 8), dict);
}

} // namespace kiln
