#include "core/model/text.h"
#include "tests/core/formats/data_files.h"
#include "tests/support/property.h"

#include <cmath>
#include <numeric>
#include <random>

using namespace kiln;
using namespace kiln::test;
using namespace std::string_literals;

namespace {

std::string npy(std::string_view type, std::string_view shape, const std::string& data, bool fortran = false)
{
    const auto dict =
        fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type, fortran ? "True" : "False", shape);
    return "\x93NUMPY\1\0"s + static_cast<char>(dict.size()) + static_cast<char>(dict.size() >> 8) + dict + data;
}

Type anyType(int depth)
{
    const int kind = depth == 0 ? 0 : draw(0, 4);
    if (kind < 2)
        return vectorType(static_cast<Scalar>(draw(0, 10)), pick(std::array{1U, 1U, 2U, 3U, 4U, 8U}));
    if (kind == 2)
        return arrayOf(anyType(depth - 1), draw(1U, 3U));
    std::vector<Member> members;
    for (int i = draw(1, 3); i > 0; --i)
        members.push_back({fmt::format("f{}", i), 0, anyType(depth - 1)});
    return structOf(members, kind == 3 && draw(0, 1) == 0 ? Type::Kind::Union : Type::Kind::Struct);
}

/// Any bits but a NaN's, which text does not keep, and zeros in the padding.
Bytes anyContents(const BufferLayout& layout)
{
    std::mt19937_64 random(draw(0, 1 << 30));
    Bytes all(layout.bytes());
    for (std::size_t at = 0; at < all.size(); at += layout.type.size) {
        for (const Component& component : layout.type.components) {
            std::byte* number = &all[at + component.offset];
            do {
                const std::uint64_t bits = random();
                std::memcpy(number, &bits, scalarSize(component.scalar));
            } while (std::isnan(loadScalar(component.scalar, number).real()));
        }
    }
    return all;
}

} // namespace

class TestDataFiles : public QObject
{
    Q_OBJECT

    Scratch m_scratch;

    std::string read(const std::string& content, std::string_view type = "", Shape shape = {},
                     const std::optional<Number>& scale = {}) const
    {
        return readAs("a.npy", content, {"b", typeNamed(type), std::move(shape)}, scale);
    }

    /// Each file gets a folder of its own, since a file's times are coarser than these tests are quick.
    std::string readAs(std::string_view name, const std::string& content, const BufferLayout& layout = {},
                       const std::optional<Number>& scale = {}) const
    {
        static int count = 0;
        return shown(m_scratch.write(fmt::format("{}/{}", ++count, name), content), layout, scale);
    }

private slots:
    void readsNumPysLayouts()
    {
        COMPARE_TEXT(read(npy("'|i1'", "(2, 3)", "\1\2\3\4\5\6")), "char 2 × 3: 1 2 3 4 5 6");
        COMPARE_TEXT(read(npy("'|i1'", "(2L, 3L)", "\1\4\2\5\3\6", true), "float3"), "float3 2: (1, 2, 3) (4, 5, 6)");
        COMPARE_TEXT(read(npy("'>i2'", "(2,)", "\1\0\xff\xfa"s), "long"), "long 2: 256 -6");
        COMPARE_TEXT(read(npy("'|b1'", "()", "\1")), "uchar 1: 1");
        COMPARE_TEXT(read(npy("'<f4'", "(0, 3)", "", true)), "float 0 × 3:");
        const std::string complex = npy("'<c8'", "(2,)", bytesOf<float>({1, 2, 3, 4}));
        COMPARE_TEXT(read(complex), "float2 2: (1, 2) (3, 4)");
        COMPARE_TEXT(read(complex, "double"), "double 2 × 2: 1 2 3 4");
        COMPARE_TEXT(read(complex, "float4"), "float4 1: (1, 2, 3, 4)");
    }

    void aValueThatDoesNotFitHasItsPosition()
    {
        const std::string ints = npy("'<i4'", "(2, 2)", bytesOf<int>({1, 2, 256, -1}));
        COMPARE_TEXT(read(ints, "uchar2"), "a.npy, index [1, 0]: 256 does not fit the type uchar (0 to 255).");
        const auto doubles = [](double value) { return npy("'<f8'", "(2,)", bytesOf<double>({0, value})); };
        VERIFY_CONTAINS(read(doubles(1.5), "int"), "index 1: 1.5 does not fit the type int, which holds no fractions");
        VERIFY_CONTAINS(read(doubles(NAN), "int"), "nan does not fit");
        VERIFY_CONTAINS(read(doubles(0x1p63), "long"), "does not fit");
        VERIFY_CONTAINS(read(doubles(1e39), "float"), "1e+39 does not fit the type float");
        VERIFY_CONTAINS(read(doubles(70000), "half"), "does not fit");
        COMPARE_TEXT(read(doubles(0x1p63), "ulong"), "ulong 2: 0 9223372036854775808");
        COMPARE_TEXT(read(doubles(-HUGE_VAL), "half"), "half 2: 0 -inf");

        std::vector<int> many(3'000'000);
        many[2'999'998] = -1;
        VERIFY_CONTAINS(read(npy("'<i4'", "(3000000,)", bytesOf(many)), "uint3"), "index 2999998: -1");
    }

    void anIntegerKeepsItsValueOrIsRefused()
    {
        const auto longs = [](long value) { return npy("'<i8'", "(2,)", bytesOf<long>({0, value})); };
        COMPARE_TEXT(read(longs(16777217), "float"),
                     "a.npy, index 1: The type float would change the integer 16777217 to 16777216. Use a type that "
                     "holds it, such as long or double, or add \"scale\": 1 to round.");
        COMPARE_TEXT(read(longs(16777217), "float", {}, 1), "float 2: 0 16777216");
        COMPARE_TEXT(read(longs((1L << 60) + 1), "long", {}, 1.0), "long 2: 0 1152921504606846977");
        COMPARE_TEXT(read(longs((1L << 60) + 2), "long", {}, 0.5), "long 2: 0 576460752303423489");
        VERIFY_CONTAINS(read(longs(LONG_MAX), "double"), "to 9223372036854775808");
        VERIFY_CONTAINS(read(npy("[('id', '<i4'), ('pos', '<u4', (2,))]", "(1,)", bytesOf<int>({1, 2, -1})), "S"),
                        "would change the integer 4294967295");
        VERIFY_CONTAINS(readAs("a.idx", "\0\0\x0c\1\0\0\0\1\1\0\0\1"s, {"b", typeNamed("float")}), "16777217");
        VERIFY_CONTAINS(readAs("a.pgm", "P5 1 1 65535\n\x08\1", {"b", typeNamed("half")}), "integer 2049 to 2048");

        QVERIFY(holds([&] {
            const long value = (draw(-(1L << 12), 1L << 12) << draw(0, 50)) + draw(-1, 1);
            BufferLayout layout{"b", vectorType(static_cast<Scalar>(draw(0, 10)))};
            const Scalar scalar = layout.type.components.front().scalar;
            static int count = 0;
            Bytes all;
            if (attempt([&] {
                    all = load(m_scratch.write(fmt::format("{}.npy", ++count), longs(value)), layout);
                }).ok()) {
                const Number stored = loadScalar(scalar, &all[layout.type.size]);
                RC_ASSERT(bool{(stored.isInteger() ? stored.integer() : static_cast<Int128>(stored.real())) == value});
            }
        }));
    }

    void scalesAnyFile()
    {
        const std::string bytes = npy("'|u1'", "(3,)", "\0\x33\xff"s);
        COMPARE_TEXT(read(bytes, "float", {}, 1.0 / 255), "float 3: 0 0.2 1");
        COMPARE_TEXT(read(bytes, "int", {}, 0.25), "int 3: 0 13 64");
        VERIFY_CONTAINS(read(bytes, "", {}, 2), "index 2: 255 times the scale 2 does not fit");
        COMPARE_TEXT(readAs("a.bin", bytesOf<long>({(1L << 60) + 1}), {"b", typeNamed("long")}, -2),
                     "long 1: -2305843009213693954");
    }

    void matchesRecordsByName()
    {
        const std::string file = npy("[('pos', '<f8', (2,)), ('when', '<M8[s]'), ('', '|V1'), ('id', '>u2')]", "(1,)",
                                     bytesOf<double>({1.5, 2, 0}) + "\0\1\2"s);
        COMPARE_TEXT(read(file, "S"), "S 1: {id: 258, pos: (1.5, 2)}");
        VERIFY_CONTAINS(read(file), "when (<M8[s])");
        VERIFY_CONTAINS(read(file, "float"), "holds records with the fields pos, id");
        COMPARE_TEXT(read(npy("[('id', '|u1'), ('pos', [('y', '|u1'), (('x', 's0'), '|u1')])]", "(1,)", "\1\2\3"), "S"),
                     "S 1: {id: 1, pos: (3, 2)}");
        COMPARE_TEXT(read(npy("[('a', '|u1'), ('b', '|S2')]", "(1,)", "\1AB")), "record 1: {a: 1, b: [65, 66]}");
        VERIFY_CONTAINS(read(npy("[('id', '<i4'), ('poss', '<f4', (2,))]", "(0,)", ""), "S"), "which S needs. Did you");
        VERIFY_CONTAINS(read(npy("[('id', '<i4'), ('pos', '<f4', (3,))]", "(0,)", ""), "S"), "float[3] in a.npy");
        VERIFY_CONTAINS(read(npy("[('id', '<f4'), ('pos', '|u1', (2,))]", "(1,)", bytesOf<float>({0.5}) + "12"), "S"),
                        "index 0, field id: 0.5");
    }

    void shapesMustAgree()
    {
        const std::string file = npy("'|u1'", "(2, 3)", "\1\2\3\4\5\6");
        COMPARE_TEXT(read(file, "S"), "S 2: {id: 1, pos: (2, 3)} {id: 4, pos: (5, 6)}");
        COMPARE_TEXT(read(file, "int", {6}), "int 6: 1 2 3 4 5 6");
        VERIFY_CONTAINS(read(file, "int", {3, 2}), "holds 2 × 3 elements of int, and the buffer has 3 × 2");
        VERIFY_CONTAINS(read(file, "int2"), "does not fit the 2 lanes");
        VERIFY_CONTAINS(read(npy("'|u1'", "(3, 6)", repeated("1", 18)), "S"), "does not fit the 3 numbers");
    }

    void readsFortranOrderInBands_data()
    {
        QTest::addColumn<Shape>("shape");
        QTest::newRow("small") << Shape{3, 1, 4, 5};
        QTest::newRow("several bands") << Shape{3000, 30, 100};
        QTest::newRow("rows larger than a band") << Shape{2, 3, 3'000'000};
    }

    void readsFortranOrderInBands()
    {
        QFETCH(const Shape, shape);
        std::vector<std::uint64_t> positions(elementCount(shape));
        std::iota(positions.begin(), positions.end(), 0);
        BufferLayout layout{"b", typeNamed("uint")};
        const auto tuple = fmt::format("({})", fmt::join(shape, ", "));
        const Bytes all = load(m_scratch.write("f.npy", npy("'<u8'", tuple, bytesOf(positions), true)), layout);
        for (std::uint64_t i = 0; i < positions.size(); i += 1 + i / 100) {
            std::uint64_t expected = 0;
            for (std::uint64_t axis = shape.size(), rest = i; axis-- > 0; rest /= shape[axis])
                expected = expected * shape[axis] + rest % shape[axis];
            QCOMPARE(loadScalar(Scalar::UInt, &all[i * 4]).toSize(), expected);
        }
    }

    void readsIdx()
    {
        COMPARE_TEXT(readAs("t10k-images-idx3-ubyte", "\0\0\x08\3\0\0\0\1\0\0\0\2\0\0\0\2\1\2\3\xff"s),
                     "uchar 1 × 2 × 2: 1 2 3 255");
        COMPARE_TEXT(readAs("a.IDX", "\0\0\x0d\1\0\0\0\1\x3f\xc0\0\0"s), "float 1: 1.5");
        VERIFY_CONTAINS(readAs("labels.idx1-ubyte", "\0\0\x08\1\0\0\0\2\1"s), "cut short");
        VERIFY_CONTAINS(readAs("a.idx", "\0\0\x08\1\0\0\0\1\1\2"s), "1 byte more");
        QVERIFY(isDataFile("a/train-labels.idx1-ubyte") && !isDataFile("k.cl") && !isDataFile("my-idx"));
    }

    void namesTheCauseOfAWrongFile()
    {
        const std::string gzip = "\x1f\x8b\x08\x08 and so on";
        for (const char* name : {"train-images-idx3-ubyte.gz", "a.idx", "a.csv", "a.npy", "a.png", "a.bin"})
            VERIFY_CONTAINS(readAs(name, gzip), "gunzip");
        VERIFY_CONTAINS(readAs("a.bin", npy("'|u1'", "(1,)", "1")), "rename it to .npy");
        VERIFY_CONTAINS(readAs("a.npz", "PK\3\4"), "cut short");
        VERIFY_CONTAINS(readAs("a.dat", "1234"), ".npy, .npz, .csv");
        VERIFY_CONTAINS(read("version https://git-lfs.github.com/spec/v1"), "git lfs pull");
        VERIFY_CONTAINS(read(npy("'|O'", "(0,)", "")), "pickled");
        VERIFY_CONTAINS(read(npy("'<U3'", "(0,)", "")), "astype()");
        VERIFY_CONTAINS(read(npy("'<f4'", "(-1,)", "")), "damaged");
        VERIFY_CONTAINS(read(npy("'<f4'", "(4294967296, 4294967296)", "")), "too large");
        VERIFY_CONTAINS(read(npy("[('a', '<f4', (99999999999,))]", "(0,)", "")), "more than 131,072 numbers");
        VERIFY_CONTAINS(read(npy(repeated("[", 5000), "(0,)", "")), "nested");
        const std::string whole = npy("[('a', '<f4')]", "(2,)", "12345678");
        for (std::size_t length = 0; length < whole.size(); ++length)
            VERIFY_CONTAINS(read(whole.substr(0, length)), "Cannot use a.npy.");
    }

    void aDamagedHeaderIsRefusedOrRead()
    {
        const std::string whole = npy("[('id', '>i2'), ('pos', '<f4', (2,))]", "(2, 2)", repeated("0", 40), true);
        QVERIFY(holds([&] {
            std::string damaged = whole;
            for (int i = draw(1, 3); i > 0; --i)
                damaged[draw<std::size_t>(6, 100)] = pick("0129()[]',:<|VSf \xff");
            const std::string text = read(damaged, pick(std::array{"", "S"}));
            RC_ASSERT(text.find("a.npy") != std::string::npos || text.starts_with("S ") || text.starts_with("record "));
        }));
    }

    void theKeyFollowsAllThatShapesTheBytes()
    {
        const auto path = m_scratch.write("key.bin", "12345678");
        const BufferLayout layout{"b", typeNamed("int"), {2}};
        const DataFile file = openDataFile(path, layout);
        QCOMPARE(openDataFile(path, {"other", layout.type, {2}}).key, file.key);
        QVERIFY(openDataFile(path, layout, 2).key != file.key);
        QVERIFY(openDataFile(path, {"b", typeNamed("float"), {2}}).key != file.key);

        const std::stop_source stop;
        stop.request_stop();
        const auto ignore = [](const Bytes&) {};
        QCOMPARE(attempt([&] { readDataFile(file, ignore, stop.get_token()); }).status, Status::Stopped);

        std::filesystem::rename(m_scratch.write("new.bin", "87654321"), path);
        QVERIFY(openDataFile(path, layout).key != file.key);
        VERIFY_REFUSED(readDataFile(file, ignore), "changed while it was read");
    }

    void savedBuffersReadBack()
    {
        int count = 0;
        QVERIFY(holds([&] {
            BufferLayout layout{"b", anyType(3)};
            for (int axes = draw(1, 3); axes > 0; --axes)
                layout.shape.push_back(draw(1U, 3U));
            const Bytes all = anyContents(layout);
            for (const char* extension : {"npy", "csv", "tsv", "bin"}) {
                const auto path = m_scratch.path(fmt::format("saved{}.{}", ++count, extension));
                save(path, layout, all);
                RC_ASSERT(std::ranges::equal(load(path, layout), all));
            }
        }));
    }
};

QTEST_GUILESS_MAIN(TestDataFiles)
#include "test_data_files.moc"
