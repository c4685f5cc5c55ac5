#include "core/formats/files.h"
#include "core/formats/includes.h"
#include "tests/support/scratch.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;
using namespace std::string_literals;

class TestFiles : public QObject
{
    Q_OBJECT

    Scratch m_scratch;

private slots:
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
