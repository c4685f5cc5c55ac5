#include "core/formats/importing/python.h"
#include "core/formats/importing/sim_reader.h"
#include "core/formats/importing/t1_file.h"
#include "core/model/text.h"
#include "core/planning/elements.h"
#include "core/tools/importing/byte_values.h"
#include "tests/app/importing/samples.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

#include <cmath>

using namespace kiln;
using namespace kiln::test;

namespace {

const PythonNames pythonNames{{"n", PythonValue{.text = "n", .isUnsigned = true}},
                              {"s", PythonValue{.text = "s"}},
                              {"t", PythonValue{PythonValue::Kind::TextParam, "t"}}};

std::string shown(const PythonValue& value)
{
    std::vector<std::string> items;
    std::ranges::transform(value.items, std::back_inserter(items), shown);
    return value.kind == PythonValue::Kind::List ? fmt::format("[{}]", fmt::join(items, " ")) : value.text;
}

struct PythonCase
{
    std::string text;
    std::int64_t value = 0; ///< what Python gives
};

PythonCase drawPython(int depth, std::int64_t n, std::int64_t s)
{
    if (depth == 0) {
        const std::int64_t number = draw(-9, 9);
        return pick(std::array{PythonCase{"n", n}, PythonCase{"s", s}, PythonCase{std::to_string(number), number}});
    }
    const auto [first, a] = drawPython(depth - 1, n, s);
    const auto [second, b] = drawPython(draw(0, depth - 1), n, s);
    const auto quotient =
        static_cast<std::int64_t>(std::floor(static_cast<double>(a) / static_cast<double>(b == 0 ? 1 : b)));
    std::vector<PythonCase> forms{{"{} + {}", a + b},
                                  {"{} - {}", a - b},
                                  {"{} * {}", a * b},
                                  {"{} ^ ~{}", a ^ ~b},
                                  {"{} & {}", a & b},
                                  {"{} and {}", a == 0 ? a : b},
                                  {"{} or {}", a == 0 ? b : a},
                                  {"not {} == {}", a != b},
                                  {"{} < {} <= 4", a < b && b <= 4},
                                  {"{} if {} else 7", b == 0 ? 7 : a},
                                  {"min({}, {})", std::min(a, b)},
                                  {"{} in [{}, 2]", a == b || a == 2}};
    if (b != 0)
        forms.insert(forms.end(), {{"{} // {}", quotient}, {"{} % {}", a - quotient * b}, {"int({} / {})", a / b}});
    const PythonCase form = pick(forms);
    return {"(" + fmt::format(fmt::runtime(form.text), first, second) + ")", form.value};
}

/// A few bytes dropped, doubled or replaced.
std::string mangled(std::string text)
{
    for (int edits = draw(1, 3); edits > 0; --edits) {
        const auto place = draw<std::size_t>(0, text.size() - 1);
        const std::array pieces{std::string(), text.substr(place, 6),
                                std::string(1, pick(std::string_view("09-.,:()[]<>='\"\\ \n\xff")))};
        text.replace(place, 1, pick(pieces));
    }
    return text;
}

/// Whether it ends well, or with an Error and no other exception.
bool endsCleanly(const std::function<void()>& work)
{
    try {
        work();
    } catch (const Error& error) {
        return !error.outcome().message.empty();
    }
    return true;
}

SimArgument readSim(const std::string& text, Scalar scalar = Scalar::Int)
{
    SimReader reader(text);
    reader.launch();
    const Type type = vectorType(scalar);
    SimArgument argument =
        reader.argument({"p", type.name + "*", Parameter::Kind::Pointer, AddressSpace::Global, false, type});
    reader.finish();
    return argument;
}

const std::string simStart = "k.cl\nk\n4 1 1\n2 1 1\n";

} // namespace

class TestImportReaders : public QObject
{
    Q_OBJECT

private slots:
    void translatesPython_data()
    {
        columns({"python", "kiln"});
        row("joined", {"[1, 2] + list(range(32, 96+1, 32))", "[1 2 32 64 96]"});
        row("comprehension", {"[a * 2**b for a in (1, 3) for b in range(3) if a + b != 3]", "[1 2 6 12]"});
        row("nested", {"[[i for i in range(2)]]", "[[0 1]]"});
        row("tuple", {"0x10, 1_000, 'a\\'b', True, 2.,", "[16 1000 a'b 1 2.0]"});
        row("powers", {"[-2**2, 2**-1, 2**3**2]", "[-4 0.5 512]"});
        row("floats", {"[1 // 0.1, -7.5 % 2, int(-7 / 2)]", "[9.0 0.5 -3]"});
        row("skipped", {"[x and 6 // x for x in range(3, -1, -1)]", "[2 3 6 0]"});
        row("lists", {"max([3, 9, 4]) + [5, 6][-1] + sum(i for i in range(4)) + len([1])", "22"});
        row("chain", {"32 <= n * n <= 1024", "32 <= n * n && n * n <= 1024"});
        row("bits bind tighter than in C", {"n & 1 == 0", "(n & 1) == 0"});
        row("not binds looser", {"not n > 1 or n % 2 == 0", "!(n > 1) || n % 2 == 0"});
        row("quotients", {"n // 2 // (n * 3)", "floor(floor(n / 2) / (n * 3))"});
    }

    void translatesPython() { COMPARE_TEXT(shown(translatePython(cell("python"), pythonNames)), cell("kiln")); }

    void refusesPython_data()
    {
        columns({"python", "message"});
        row("call", {"os.getcwd()", "the function \"os.getcwd\""});
        row("lambda", {"lambda p: p", "cannot translate \"lambda p: p\""});
        row("name", {"m + 1", "The name \"m\" is unknown"});
        row("string param", {"t == 'a'", "t is a string parameter"});
        row("varying range", {"range(n)", "changes with the variant"});
        row("slice", {"[1, 2][:1]", "cannot translate \":1]\""});
        row("octal", {"010", "cannot translate \"010\""});
        row("huge", {"9**9**9", "no number of up to 64 bits"});
        row("long range", {"range(10**12)", "at most 10,000"});
        row("much work", {"[a for a in [['" + QString(64000, 'x') + "']] for b in range(999)]", "steps to write out"});
        row("deep", {QString(100, '(') + "1", "nested more than"});
        row("long", {"1" + QString("+1").repeated(999), "operators in a row"});
        row("doubling", {QString(20, '(') + "s" + QString(" ^ n)").repeated(20), "passes the limit"});
    }

    void refusesPython() { VERIFY_REFUSED(translatePython(cell("python"), pythonNames), cell("message").c_str()); }

    void formulasGiveWhatPythonDoes()
    {
        QVERIFY(holds([] {
            const std::int64_t n = draw(0, 12), s = draw(-12, 12);
            const PythonCase drawn = drawPython(draw(1, 3), n, s);
            RC_LOG() << drawn.text;
            const Formula formula = formulaOf(translatePython(drawn.text, pythonNames));
            RC_ASSERT(evaluate(formula, {{{"n", n}, {"s", s}}}).text() == std::to_string(drawn.value));
        }));
    }

    void valuesKeepEveryBit()
    {
        QVERIFY(holds([] {
            const Type type = vectorType(static_cast<Scalar>(draw(0, 10)), pick(std::array{1U, 2U, 4U}));
            Bytes bytes(type.size), again(type.size);
            for (std::byte& byte : bytes)
                byte = static_cast<std::byte>(pick(std::array{0, 0, 0x80, 0xff, draw(0, 255)}));
            if (const std::optional<Value> value = exactValue(type, bytes.data())) {
                storeSlots(planElement(*value, type, {}), {}, again.data());
                RC_ASSERT(again == bytes);
            } else {
                RC_ASSERT(formatElement(type, bytes.data()).find("nan") != std::string::npos);
            }
        }));
    }

    void simValuesSurviveAnyLayout()
    {
        QVERIFY(holds([] {
            const bool isHex = draw(0, 1) == 1;
            std::vector<std::uint16_t> values(draw(1, 9));
            std::string text = fmt::format("{}<ushort size={}{}>", simStart, 2 * values.size(), isHex ? " hex" : "");
            for (std::uint16_t& value : values) {
                value = draw(0, 65535);
                text += fmt::format(fmt::runtime(isHex ? "{:#x}{}" : "{}{}"), value,
                                    pick(std::array{" ", "\t", "\r\n", "\n\n", "# <1>\n"}));
            }
            RC_ASSERT(std::ranges::equal(readSim(text).bytes(), std::as_bytes(std::span(values))));
        }));
    }

    void refusesSim_data()
    {
        columns({"argument", "message"});
        row("few", {"<size=12>\n1\n2", "line 5: p has 2 values, and size=12 takes 3"});
        row("many", {"<size=4>\n1 2", "line 6: \"2\" follows"});
        row("fraction", {"<size=4>\n\n1.5", "line 7: \"1.5\" is not a number of type int"});
        row("char", {"<size=1 char> 200", "200 does not fit"});
        row("range", {"<size=16 range=0:1:4>", "has 5 numbers"});
        row("endless range", {"<size=16 range=0:0:4>", "has inf numbers"});
        row("elements", {"<size=6 fill=0>", "counts bytes"});
        row("word", {"<size=4 fill=0 dmp>", "\"dmp\" is unknown"});
        row("none", {"", "ends before the argument p"});
    }

    void refusesSim() { VERIFY_REFUSED(readSim(simStart + cell("argument")), cell("message").c_str()); }

    void t1CountsWorkItems()
    {
        const auto global = [](std::string_view more) {
            return parseT1(replaced(smallT1, "\"KernelName\"", std::string(more) + "\"KernelName\"")).global.front();
        };
        COMPARE_TEXT(global(""), "floor(64 / B) * B");
        COMPARE_TEXT(global(R"("GlobalSizeType": "OpenCL",)"), "floor(64 / B)");
        COMPARE_TEXT(global(R"("ProblemSize": 1000,)"), "1024");
        COMPARE_TEXT(global(R"("ProblemSize": [1000], "GridDivX": ["B"],)"), "grid_size_x * 256");
    }

    void refusesT1_data()
    {
        columns({"from", "to", "message"});
        row("values", {"2**i", "round(i)", "ConfigurationSpace.TuningParameters[0].Values: In"});
        row("type", {"2**i", "i / 2", "is not of the parameter's Type"});
        row("language", {"CUDA", "Vulkan", "KernelSpecification.Language: Kiln cannot import \"Vulkan\""});
        row("script", {"Constant", "Script", "Arguments[0].FillType: Kiln cannot import \"Script\""});
        row("fill", {"\"FillValue\": 1", "\"FillValue\": 300", "Arguments[0].FillValue: 300 does not fit"});
        row("target", {"\"TargetName\": \"a\"", "\"TargetName\": \"b\"", "no Vector argument \"b\""});
        row("results", {"ConfigurationSpace", "results", "no T1 tuning file"});
    }

    void refusesT1() { VERIFY_REFUSED(parseT1(replaced(smallT1, cell("from"), cell("to"))), cell("message").c_str()); }

    void mangledInputEndsCleanly()
    {
        QVERIFY(holds([] {
            const std::string python =
                mangled("[n // 2**i if i else -1.5e1 for i in range(1, 4) if i not in ('a' == 'b', 2)][0]");
            const std::string sim =
                mangled(simStart + pick(std::array{"<size=16 float range=0:0.5:1.5 dump>", "<size=8 hex> 1 ff"}));
            const std::string t1 = mangled(std::string(smallT1));
            RC_ASSERT(endsCleanly([&] { translatePython(python, pythonNames); }));
            RC_ASSERT(endsCleanly([&] { readSim(sim); }));
            RC_ASSERT(endsCleanly([&] { parseT1(t1); }));
        }));
    }
};

QTEST_GUILESS_MAIN(TestImportReaders)
#include "test_readers.moc"
