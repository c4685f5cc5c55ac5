#include "core/formats/data/table.h"
#include "core/formats/outputs/saved_files.h"
#include "tests/core/formats/data_files.h"
#include "tests/support/cli.h"
#include "tests/support/property.h"

#include <QStringEncoder>

using namespace kiln;
using namespace kiln::test;

class TestTables : public QObject
{
    Q_OBJECT

    Scratch m_scratch;
    int m_files = 0;

    std::filesystem::path write(std::string_view extension, const std::string& text)
    {
        return m_scratch.write(fmt::format("{}/t.{}", ++m_files, extension), text);
    }

    std::string readRow() { return shown(write(cell("extension"), cell("text")), {"b", typeNamed(cell("type"))}); }

private slots:
    void reads_data()
    {
        const QString square = "float 2 × 2: 1.5 2 -3 1000";
        const QString record = "S 1: {id: 7, pos: (1, 2)}";
        columns({"extension", "text", "type", "expected"});
        row("plain", {"csv", "1.5,2\n-3,1000", "", square});
        row("German Excel", {"csv", "Readings;\r\nleft;right\r\n1,5;2\r\n;\r\n-3;1000\r\n;\r\n\r\n", "", square});
        row("old Mac", {"CSV", "1.5, 2\r-3, +1E3\r", "", square});
        row("quotes", {"csv", "\"a, \"\"b\"\"\",\"two\nlines\"\n\"1.5\",\" 2\"\n\"-3\",\"1000\"\n", "", square});
        row("quoted decimal commas", {"csv", "a,b\n\"1,5\",2\n-3,1000\n", "", square});
        row("declared", {"csv", "sep=|\n1.5|2\n-3|1000\n", "", square});
        row("tabs", {"tsv", "my a\tmy b\t\n1,5\t2\t\n-3\t1000\t\n", "", square});
        row("savetxt", {"csv", "# it's \"a, b\n#\n1.500e+00 2.000e+00\n# more\n-3.000e+00 1.000e+03\n", "", square});
        row("aligned", {"txt", "Some title\n   1.5 \t   2  # first\n  -3     1000\n", "", square});
        row("units", {"csv", "a,b\n(m),(s)\n1.5,2\n-3,1000\n", "", square});
        row("numbered names", {"csv", "Run 5\nChannel 1,Channel 2\n1.5,2\n#12,34\n-3,1000\n", "", square});
        row("numbered name", {"csv", "Channel 1\n1\n2\n", "", "float 2: 1 2"});
        row("rulers", {"csv", "#####\n# title\n#####\n1\n2\n", "", "float 2: 1 2"});
        row("one row", {"csv", "1,2,3\n", "", "float 3: 1 2 3"});
        row("one column", {"csv", "Readings\n\"\"\nvalue\n1.234\n\n2\n", "", "float 2: 1.234 2"});
        row("one column, declared", {"csv", "sep=;\nvalue\n1,5\n2,25\n", "", "float 2: 1.5 2.25"});
        row("proven points", {"csv", "1.234;0.125\n", "", "float 2: 1.234 0.125"});
        row("special", {"csv", "NaN,-Inf,infinity,-0,1e-999,1e-45\n", "", "float 6: nan -inf inf -0 0 1e-45"});
        row("rounded once", {"csv", "7.038531e-26\n", "", "float 1: 7.038531e-26"});
        row("64 bits", {"csv", "18446744073709551615,9007199254740993.0,9.007199254740993e+15,0.000e+00", "ulong",
                        "ulong 4: 18446744073709551615 9007199254740993 9007199254740993 0"});
        row("exact in a float", {"csv", "033554432,-4611686018427387904", "", "float 2: 33554432 -4.611686e+18"});
        row("lanes", {"csv", "re,im\n1,2\n3,4\n", "int2", "int2 2: (1, 2) (3, 4)"});
        row("named lanes", {"csv", "t,Y,X\n0,1,2\n", "int2", "int2 1: (2, 1)"});
        row("fields in order", {"csv", "7,1,2\n", "S", record});
        row("fields by name", {"csv", ",Pos.Y,name,ID ,pos.x,note\n0,2,Ann,7,1,\n", "S", record});
        row("fields in a comment", {"txt", "# made today\n# pos.x pos.y id\n1 2 7\n", "S", record});
    }

    void reads() { COMPARE_TEXT(readRow(), cell("expected")); }

    void refuses_data()
    {
        columns({"extension", "text", "type", "expected"});
        row("short row", {"csv", "1,2\n\n3\n", "", "Row 3 has 1 cell, and row 1 has 2"});
        row("long row", {"csv", "a,b\n1,234,5\n", "", "Row 2 has 3 cells, and row 1 has 2"});
        row("empty cell", {"csv", "1,2,3\n4,,6\n", "", "t.csv, row 2, column 2: The cell is empty"});
        row("empty column", {"tsv", "a\tb\n1\t\n", "", "row 2, column 2: The cell is empty"});
        row("empty in one column", {"csv", "1\n\"\"\n2\n", "", "row 2, column 1: The cell is empty"});
        row("empty first value", {"csv", "a\n\"\"\n2\n", "", "row 2, column 1: The cell is empty"});
        row("total", {"csv", "1;2\n3;4\nEnd\n", "", "Row 3, column 1: \"End\" is not a number"});
        row("text", {"csv", "a,b\nn/a,2\n3,4\n", "", "row 2, column 1: \"n/a\" is not a number"});
        row("first row missing", {"csv", "NA,NA\n3,4\n", "", "Row 1, column 1"});
        row("first value with words", {"csv", "mass\nabout 5\n6\n", "", "Row 2, column 1"});
        row("error is no comment", {"csv", "1,2\n#N/A,4\n", "", "row 2, column 1: \"#N/A\" is a spreadsheet's error"});
        row("error in one column", {"csv", "#DIV/0!\n1\n", "", "Row 1, column 1"});
        row("too wide", {"csv", "1.5\n########\n2.5\n", "", "row 2, column 1: \"###\" is a spreadsheet's error"});
        row("too wide, aligned", {"txt", "1 2\n#### 4\n5 6\n", "", "row 2, column 1"});
        row("LibreOffice", {"csv", "Err:502\n1.5\n", "", "\"Err:502\" is a spreadsheet's error"});
        row("index and numbered names", {"csv", ",0,1\n0,0.5,1.5\n", "", "row numbers from pandas"});
        row("past long", {"csv", "18446744073709551615", "double", "such as ulong"});
        row("thousands", {"csv", "1;1.234,5\n", "", "without thousands separators"});
        row("only thousands", {"csv", "\"1,234.5\"\n", "", "without thousands separators"});
        row("thousands commas", {"csv", "1,\"1,234\"\n", "", "Row 1, column 2: \"1,234\" may have a thousands"});
        row("thousands points", {"csv", "1;12.500\n", "", "may have a thousands"});
        row("thousands spaces", {"tsv", "1 234\t5\n6 789\t0\n", "", "thousands"});
        row("both marks", {"csv", "1,5;1.234\n", "", "one decimal mark"});
        row("one column or two", {"csv", "value\n1,5\n2,25\n", "", "may be a decimal comma"});
        row("index", {"csv", ",a,b\n0,1,2\n", "", "row numbers from pandas"});
        row("open quote", {"csv", "1,2\n\"3,4\n5,6\n", "", "Row 2 opens a quote"});
        row("header only", {"csv", "a,b\n", "", "no numbers"});
        row("empty", {"csv", "", "", "It is empty"});
        row("binary", {"txt", QString("1") + QChar(0), "", "zero bytes"});
        row("too large", {"csv", "#\n1,256\n", "uchar", "row 2, column 2: 256 does not fit the type uchar"});
        row("past 64 bits", {"csv", "-9223372036854775809", "long", "does not fit"});
        row("fraction", {"csv", "1.5", "int", "no fractions"});
        row("tiny fraction", {"csv", "9007199254740992.5", "long", "does not fit"});
        row("rounded as float",
            {"csv", "1\n-16777217\n", "", "row 2, column 1: The type float would change the integer"});
        row("rounded as half", {"csv", "2049", "half", "would change the integer 2049 to 2048"});
        row("rounded as double", {"csv", "9007199254740993", "double", "to 9007199254740992"});
        row("rounded past 64 bits", {"csv", "100000000000000000000001", "double", "would change the integer"});
        row("rounded in a field", {"csv", "16777217,1,+16777217", "S", "column 3: The type float would change"});
        row("past float", {"csv", "1e39", "", "does not fit the type float"});
        row("past double", {"csv", "1e999", "double", "too large"});
        row("missing field", {"csv", "id,pos.x,y\n1,2,3\n", "S", "row 1: The header has no column \"pos.y\""});
        row("repeated field", {"csv", "id,id,pos.x,pos.y\n1,2,3,4\n", "S", "Two columns"});
    }

    void refuses() { VERIFY_CONTAINS(readRow(), QString::fromStdString(cell("expected"))); }

    void everyDialectGivesTheSameNumbers()
    {
        QVERIFY(holds([&] {
            const QString separator = pick(std::array{",", ", ", ";", "\t", " "});
            const QString end = pick(std::array{"\n", "\r\n", "\r"});
            const QString quote = pick(std::array{"", "\""});
            const bool hasCommas = separator == ";";
            const int columns = draw(2, 4);
            QString text = draw(0, 1) == 0 ? "" : QStringList(columns, quote + "Größe" + quote).join(separator) + end;
            std::vector<double> numbers;
            for (int rows = draw(1, 5); rows > 0; --rows) {
                QStringList cells;
                while (cells.size() < columns) {
                    numbers.push_back(draw(-99999, 99999) / 4.0);
                    cells << quote + QString::number(numbers.back(), 'g', 9).replace('.', hasCommas ? ',' : '.')
                                 + quote;
                }
                text += cells.join(separator) + end.repeated(draw(1, 2));
            }
            const auto encoding =
                pick(std::array{QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE});
            const QByteArray bytes = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(text);
            BufferLayout layout{"b", typeNamed("double")};
            const Bytes all = load(write(pick(std::array{"csv", "txt"}), bytes.toStdString()), layout);
            RC_ASSERT(bytesOf(all) == bytesOf(numbers));
        }));
    }

    void aLateRowIsJudgedAsAnEarlyOne()
    {
        // The survey splits only the first rows, and those that look unusual.
        QVERIFY(holds([&] {
            std::string odd;
            for (int i = draw(1, 6); i > 0; --i)
                odd += pick(std::array{"1", "1", "1", "0", "1677721", ",", ",", ".", "-", "+", "e", " ", "#", "\""});
            const std::string type = pick(std::array{"float", "double", "long"});
            const auto lastRowAfter = [&](std::size_t rows) {
                BufferLayout layout{"b", typeNamed(type)};
                Bytes all;
                attempt([&] { all = load(write("csv", "sep=,\n" + repeated("1.0,2\n", rows) + odd), layout); });
                return all.empty() ? "refused" : bytesOf(all).substr(2 * rows * layout.type.size);
            };
            RC_LOG() << odd;
            RC_ASSERT(lastRowAfter(2) == lastRowAfter(200));
        }));
    }

    void plainLinesGiveTheBytesOfQuotedOnes()
    {
        QVERIFY(holds([&] {
            const std::string type = pick(std::array{"float", "float2", "double", "int", "uchar", "long"});
            std::string plain = "sep=,\n", quoted = plain;
            for (int cell = 0; cell < 6 * 8; ++cell) {
                std::string text =
                    std::to_string(type == "uchar" ? draw(0, 257) : draw(-9'999'999, 9'999'999) >> draw(0, 23));
                if (type.starts_with("float") || type == "double")
                    text += fmt::format(".{}{}", draw(0, 999'999'999) >> draw(0, 30),
                                        pick(std::array{"", "", "", "e-3", "E+02", "e-20", "5", "5000001"}));
                const char* end = cell % 3 == 2 ? "\n" : ",";
                plain += text + end;
                quoted += '"' + text + '"' + end;
            }
            const BufferLayout layout{"b", typeNamed(type), {48 / typeNamed(type).components.size()}};
            RC_ASSERT(shown(write("csv", plain), layout) == shown(write("csv", quoted), layout));
        }));
    }

    void linesMaySpanReads()
    {
        // Rows of 7 bytes put a read's end at every place in a row, between CR and LF too.
        const std::string rows = repeated("12,34\r\n", 300'000);
        VERIFY_CONTAINS(shown(write("csv", rows + "1,x"), {}), "row 300001, column 2");
        VERIFY_CONTAINS(shown(write("csv", rows + "1,e1"), {"b", typeNamed("long")}), "row 300001, column 2");
        BufferLayout layout{"b", typeNamed("long16")};
        const Bytes all = load(write("csv", repeated(repeated("7,", 15) + "9\n", 70'000)), layout);
        QCOMPARE(layout.shape, Shape{70'000});
        COMPARE_TEXT(formatScalar(Scalar::Long, &all[all.size() - 8]), "9");
    }

    void aRowInDoubtNeedsAShape()
    {
        const Cli cli;
        const auto run = [&](std::string_view table, std::string_view shape) {
            cli.write("a.csv", table);
            cli.write("w.kiln",
                      fmt::format(R"({{"format": 1, "buffers": {{"a": {{{}"init": {{"file": "a.csv"}}}}}}}})", shape));
            return cli.json("run w.kiln").summary();
        };
        QCOMPARE(run("mass\n\n1\n# checked\n2\n\n", ""), "ok");
        VERIFY_CONTAINS(run("mass\n1\n\n2\n", ""), "a.csv, row 3: The blank row may be a missing value");
        QCOMPARE(run("mass\n1\n\n2\n", R"("shape": [2], )"), "ok");
        VERIFY_CONTAINS(run("0,1\n0.5,2.0\n", ""), "a.csv, row 1: The row 0, 1, … may be the names");
        QCOMPARE(run("0,1\n0.5,2.0\n", R"("shape": [2, 2], )"), "ok");
        for (const char* table : {"0\n0.5\n1.5\n", "0,1,2\n5.0,6,7\n8.0,9,10\n"})
            VERIFY_CONTAINS(run(table, ""), "that pandas gives to columns");
        for (const char* table : {"a,b\n1,2\n,\n3,4\n", "a,b\n,\n3,4\n", "1\t2\n\t\n3\t4\n"})
            VERIFY_CONTAINS(run(table, ""), "may be a missing value");
        for (const char* table : {"0,1\n1,0\n", "0\n0.5\n1\n", "0.0,1\n0.5,2.0\n", "t,\n,\na,b\n1,2\n\n3,4\n,\n,\n"})
            QCOMPARE(run(table, ""), "ok");
        QCOMPARE(run("0\n" + repeated("0.5\n", 300) + "1\n", ""), "ok");
    }

    void aSavedTableReadsBackAndIsKnownAsKilns()
    {
        QVERIFY(holds([&] {
            const BufferLayout layout{"b",
                                      typeNamed(pick(std::array{"float", "float2"})),
                                      {draw<std::uint64_t>(1, 3), draw<std::uint64_t>(1, 2)}};
            Bytes all(layout.bytes());
            const std::size_t columns = layout.shape.back() * layout.type.components.size();
            for (std::size_t i = 0; i < all.size() / sizeof(float); ++i)
                storeScalar(Scalar::Float, i < columns ? static_cast<double>(i) : pick(std::array{0.5, 0.5, 2.0, 1e30}),
                            &all[i * sizeof(float)]);
            const auto path = write(pick(std::array{"csv", "tsv"}), "");
            save(path, layout, all);
            checkRowCount(*contentsOf(path, {}));
            BufferLayout read{"b", typeNamed("float")};
            RC_ASSERT(bytesOf(load(path, read)) == bytesOf(all) && isSavedData(path));
        }));
    }

    void aWholeNumberThatIsWrittenAsAFloatIsAWarning()
    {
        const Cli cli;
        cli.write("w.kiln", R"({"format": 1, "buffers": {"a": {"init": {"file": "a.csv"}}}})");
        for (const char* cell : {"16777217.0", "1.677721700000000000e+07", "1677.7217e4", "123456790"}) {
            cli.write("a.csv", fmt::format("{}33554432\n1.5e10\n{}\n", repeated("0.5\n", 200), cell));
            const CliResult result = cli.json("run w.kiln");
            QCOMPARE(result.summary(), "ok");
            VERIFY_CONTAINS(result["diagnostics"][0]["message"].toString(),
                            QString("row 203, column 1: A float cannot hold %1 exactly").arg(cell));
        }
    }

    void savesWholeNumbersWithAllDigits()
    {
        const std::string numbers = bytesOf<float>({123456792.0F, -0x1p62F, 0.1F});
        const auto* first = reinterpret_cast<const std::byte*>(numbers.data());
        save(m_scratch.path("whole.csv"), {"b", typeNamed("float"), {3}}, Bytes(first, first + numbers.size()));
        COMPARE_TEXT(m_scratch.read("whole.csv"), "123456792\n-4611686018427387904\n0.1\n");
    }

    void quotesChangeNoCell()
    {
        // A line without quotes is split by Kiln, and any other by libcsv.
        QVERIFY(holds([&] {
            const std::string separator = pick(std::array{",", ";", "\t", " "});
            std::string plain = "sep=" + separator + "\n", quoted = plain;
            for (int rows = draw(1, 3); rows > 0; --rows) {
                std::string rest;
                for (int cells = draw(0, 3); cells > 0; --cells)
                    rest += separator + pick(std::array{"2", "2", "2", " 3 ", "", " ", "x", "4\t"});
                plain += "1" + rest + "\n";
                quoted += "\"1\"" + rest + "\n";
            }
            RC_ASSERT(shown(write("csv", plain), {}) == shown(write("csv", quoted), {}));
        }));
    }

    void aStoppedSurveyIsNotRemembered()
    {
        const auto path = write("csv", "1,2\n");
        const std::stop_source stop;
        stop.request_stop();
        BufferLayout layout;
        QCOMPARE(attempt([&] { completeLayout(layout, path, stop.get_token()); }).status, Status::Stopped);
        COMPARE_TEXT(shown(path, {}, 0.5), "float 2: 0.5 1");
    }

    void savesRowsAsTheBufferIsShaped()
    {
        const auto saved = [&](std::string_view name, const BufferLayout& layout) {
            Bytes all(layout.bytes());
            storeScalar(layout.type.components.front().scalar, 7, all.data());
            save(m_scratch.path(name), layout, all);
            return m_scratch.read(name);
        };
        COMPARE_TEXT(saved("a.csv", {"b", typeNamed("float"), {2, 3}}), "7,0,0\n0,0,0\n");
        COMPARE_TEXT(saved("a.tsv", {"b", typeNamed("int3"), {2}}), "7\t0\t0\n0\t0\t0\n");
        COMPARE_TEXT(saved("a.csv", {"b", typeNamed("S"), {1, 2}}), "id,pos.x,pos.y\n7,0,0\n0,0,0\n");
        QVERIFY(isSavedData(m_scratch.path("a.csv")));
        VERIFY_REFUSED(saved("a.jpg", {"b", typeNamed("int"), {1}}), "use .npy, .npz, .csv, .tsv, .png, .bin, .raw");
    }
};

QTEST_GUILESS_MAIN(TestTables)
#include "test_tables.moc"
