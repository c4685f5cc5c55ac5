#include "core/data/generate.h"
#include "core/formats/data_file.h"
#include "core/formats/files.h"
#include "core/formats/includes.h"
#include "core/formats/npy.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;
using namespace std::string_literals;

namespace {

std::string npy(std::string_view type, std::string_view fortran, std::string_view shape, const std::string& data)
{
    const auto dict = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type, fortran, shape);
    return "\x93NUMPY\1\0"s + static_cast<char>(dict.size()) + '\0' + dict + data;
}

Bytes load(const std::filesystem::path& path, const BufferLayout& layout)
{
    const DataFile file = openDataFile(path);
    const std::string content = readPart(path, file.offset, file.bytes);
    const auto data = std::as_bytes(std::span(content));
    Bytes elements(layout.bytes());
    generate({file.array}, layout, {{file.array.key, {data.begin(), data.end()}}}, 0, elements);
    return elements;
}

} // namespace

class TestFiles : public QObject
{
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void readsNpyLayouts()
    {
        const auto numbers = [&](const std::string& content) {
            const Type six{"six",
                           6,
                           {{"", 0, Scalar::Char},
                            {"", 1, Scalar::Char},
                            {"", 2, Scalar::Char},
                            {"", 3, Scalar::Char},
                            {"", 4, Scalar::Char},
                            {"", 5, Scalar::Char}}};
            return formatElement(
                six, load(m_scratch.write("a.npy", content), {"b", vectorType(Scalar::Char), {2, 3}}).data());
        };
        COMPARE_TEXT(numbers(npy("'|i1'", "False", "(2, 3)", "\1\2\3\4\5\6")), "(1, 2, 3, 4, 5, 6)");
        COMPARE_TEXT(numbers(npy("'|i1'", "True", "(2L, 3L)", "\1\4\2\5\3\6")), "(1, 2, 3, 4, 5, 6)");
        COMPARE_TEXT(numbers(npy("'>i2'", "False", "(6,)", "\0\1\0\2\0\3\0\4\0\5\xff\xfa"s)), "(1, 2, 3, 4, 5, -6)");
        VERIFY_REFUSED(numbers(npy("'<i2'", "False", "(6,)", "\0\1\0\2\0\3\0\4\0\5\0\6"s)), "256 does not fit");
    }

    void refusesOtherFiles()
    {
        const auto open = [&](const std::string& content) { openDataFile(m_scratch.write("a.npy", content)); };
        VERIFY_REFUSED(open(npy("'<c8'", "False", "(0,)", "")), "astype()");
        VERIFY_REFUSED(open(npy("'|O'", "False", "(0,)", "")), "astype()");
        VERIFY_REFUSED(open(npy("[('a', '<i4')]", "False", "(0,)", "")), "records");
        VERIFY_REFUSED(open(npy("'<f4'", "False", "(-1,)", "")), "damaged");
        VERIFY_REFUSED(open(npy("'<f4'", "False", "(4294967296, 4294967296)", "")), "too large");
        VERIFY_REFUSED(open("PK\3\4"), ".npz");
        const std::string whole = npy("'<f4'", "False", "(2,)", "12345678");
        for (std::size_t length = 0; length < whole.size(); ++length)
            VERIFY_REFUSED(open(whole.substr(0, length)), "Cannot use a.npy.");
    }

    void writesNumPysHeader()
    {
        const std::string header = printNpyHeader(Scalar::Float, {3});
        QCOMPARE(header.size(), 128U);
        QVERIFY(header.starts_with("\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (3,), } "s));
        QVERIFY(header.ends_with(" \n"));
    }

    void savedBuffersReadBack()
    {
        QVERIFY(holds([&] {
            const BufferLayout layout{"b", vectorType(static_cast<Scalar>(draw(0, 10)), pick(std::array{1U, 3U, 4U})),
                                      Shape(draw(1U, 3U), draw(0U, 4U))};
            Bytes elements(layout.bytes());
            generate({Generator::Random{0, 100}}, layout, {}, 0, elements);
            const auto path = m_scratch.path(pick(std::array{"saved.npy", "saved.bin"}));
            saveDataFile(path, layout, [&](std::uint64_t, std::uint64_t) { return elements; });
            RC_ASSERT(std::ranges::equal(load(path, layout), elements));
        }));
    }

    void findsIncludesInEveryBranch()
    {
        QCOMPARE(possibleIncludes("#include \"a b.h\"\r\n#if 0\n #  include<c.h>\n#endif\n#if __has_include(\"d.h\")\n"
                                  "#include MACRO\n#include \"open\nint include = 1;"),
                 (std::vector<Include>{{"a b.h", true}, {"c.h", false}, {"d.h", true}}));
    }

    void aFailedWriteLeavesTheOldFile()
    {
        const Scratch scratch;
        const auto fail = [](const ByteSink& write) {
            write("new");
            refuse("No more.");
        };
        VERIFY_REFUSED(writeAtomically(scratch.write("f", "old"), fail), "No more.");
        COMPARE_TEXT(scratch.read("f"), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
        VERIFY_REFUSED(writeText(scratch.path("none/f"), {"x"}), "Cannot write");
        VERIFY_REFUSED(readText(scratch.path(), 100), "it is a folder");
    }

    void textIsWrittenBackAsItWas()
    {
        for (const std::string& bytes : {"\xe9\r\n"s, "\xef\xbb\xbfx"s, "\xff\xfex\0\xe9\0"s, "\xfe\xff\0x"s, ""s}) {
            writeText(m_scratch.path("copy"), readText(m_scratch.write("text", bytes), 100));
            QCOMPARE(m_scratch.read("copy"), bytes);
        }
    }
};

QTEST_GUILESS_MAIN(TestFiles)
#include "test_files.moc"
