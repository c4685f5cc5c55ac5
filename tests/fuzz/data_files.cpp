#include "core/formats/data/data_file.h"
#include "core/model/error.h"
#include "tests/fuzz/harness.h"

// Data files: all that Kiln decodes itself, which leaves out PNG, JPEG and BMP.

namespace kiln::fuzz {
namespace {

/// The input's length picks one, so that seeds stay files of their own format.
BufferLayout targetFor(std::size_t length)
{
    static const std::vector<BufferLayout> layouts = [] {
        const Type pair = aggregateType(Type::Kind::Array, "short[2]", 4, {{.type = vectorType(Scalar::Short)}});
        const std::vector<Member> fields{
            {"id", 0, vectorType(Scalar::Int)}, {"pos", 8, vectorType(Scalar::Float, 2)}, {"w", 16, pair}};
        const ImageFormat format{"BGRA", "unorm_int8"};
        return std::vector<BufferLayout>{{"b", vectorType(Scalar::Half)},
                                         {"b", vectorType(Scalar::Long)},
                                         {"b", vectorType(Scalar::Float, 3)},
                                         {"b", vectorType(Scalar::UChar), {2, 3}},
                                         {"b", aggregateType(Type::Kind::Struct, "Body", 24, fields)},
                                         {"b", Type{"Opaque", 4}},
                                         {"b", pixelType(format), {}, ImageLayout{format}}};
    }();
    return layouts[length % layouts.size()];
}

void fillBuffer(const std::filesystem::path& path, BufferLayout layout, const std::optional<Number>& scale)
{
    completeLayout(layout, path);
    if (layout.type.name.empty() || layout.shape.empty() || layout.bytes() == 0)
        refuse("The planner asks for a type and a shape.");
    std::uint64_t bytes = 0;
    readDataFile(openDataFile(path, layout, scale), [&](const Bytes& piece) { bytes += piece.size(); });
    expect(bytes == layout.bytes(), "The file does not give the buffer's size.");
}

/// As the file has it, and converted.
void fillBuffers(const char* name, std::string_view input)
{
    const InputFolder folder;
    const std::filesystem::path path = folder.write(name, input);
    const auto scale = input.size() % 5 == 0 ? std::optional(Number(0.5)) : std::nullopt;
    try {
        fillBuffer(path, targetFor(input.size()), scale);
    } catch (const Error&) {
        return fillBuffer(path, {"b"}, {});
    }
    fillBuffer(path, {"b"}, {});
}

} // namespace

void feedNpy(std::string_view input)
{
    fillBuffers("a.npy", input);
}

void feedIdx(std::string_view input)
{
    const bool hasTab = input.find('\t') != std::string_view::npos;
    fillBuffers(input.starts_with('\0')  ? "a.idx"
                : input.starts_with('P') ? "a.pnm"
                : hasTab                 ? "a.tsv"
                                         : "a.csv",
                input);
}

} // namespace kiln::fuzz
