#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/types.h"
#include "tests/support/property.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

const Scope scope{{{"N", 1000}, {"TILE", 16}}, {{"T", "double"}}};

struct Tree
{
    std::string text;
    Int128 value;
    int precedence = 9;
};

/// A random expression with only the parentheses that C needs. Eight leaves of 14 bits stay within exact range.
Tree randomTree(int depth)
{
    if (depth == 0) {
        const int leaf = draw(-10'000, 10'000);
        return {std::to_string(leaf), leaf};
    }
    const Tree a = randomTree(depth - 1);
    const Tree b = randomTree(draw(0, depth - 1));
    const Int128 x = a.value;
    const Int128 y = b.value;
    const Tree op = pick(std::vector<Tree>{{"*", x * y, 8},
                                           {"+", x + y, 7},
                                           {"-", x - y, 7},
                                           {"<", x < y, 6},
                                           {">=", x >= y, 6},
                                           {"==", x == y, 5},
                                           {"&", x & y, 4},
                                           {"|", x | y, 3},
                                           {"&&", x != 0 && y != 0, 2},
                                           {"||", x != 0 || y != 0, 1},
                                           y == 0 ? Tree{"+", x, 7} : Tree{"%", x % y, 8}});
    const auto side = [](const Tree& tree, int weakest) {
        return tree.precedence < weakest ? "(" + tree.text + ")" : tree.text;
    };
    return {side(a, op.precedence) + " " + op.text + " " + side(b, op.precedence + 1), op.value, op.precedence};
}

std::string stored(Scalar scalar, std::string_view formula)
{
    std::array<std::byte, 8> bytes{};
    storeScalar(scalar, evaluate(formula, scope), bytes.data());
    return formatScalar(scalar, bytes.data());
}

} // namespace

class TestExpression : public QObject
{
    Q_OBJECT

private slots:
    void evaluates_data()
    {
        columns({"value"});
        row("2 + 3 * 4", {"14"});
        row("10 - 4 - 3", {"3"});
        row("1 << 2 + 1", {"8"});
        row("1 | 2 & 4", {"1"});
        row("0 ? 1 : 0 ? 2 : 3", {"3"});
        row("0 && 1 / 0", {"0"});
        row("7 / 2", {"3.5"});
        row("-7 % 3", {"-1"});
        row("floor(-7 / 2)", {"-4"});
        row("ceil_div(N, TILE)", {"63"});
        row("round_up(N, 64)", {"1024"});
        row("min(3, 1, 2) + max(4, abs(-5))", {"6"});
        row("log2(1024) + sqrt(16) + exp(0) + sin(0) + cos(0)", {"16"});
        row("0xFFFFFFFFFFFFFFFF", {"18446744073709551615"});
        row("9007199254740993 + 2", {"9007199254740995"});
        row("floor(18446744073709551615 / 2)", {"9223372036854775807"});
        row("pow(3, 40)", {"12157665459056928801"});
        row("-9223372036854775808", {"-9223372036854775808"});
        row("1.5f + 2u + 1e3", {"1003.5"});
        row("-inf", {"-inf"});
        row("nan == nan", {"0"});
    }
    void evaluates() { COMPARE_TEXT(evaluate(QTest::currentDataTag(), scope).text(), cell("value")); }

    void refusesSizes_data()
    {
        columns({"message"});
        row("N / 3", {"floor(a / b) or ceil_div(a, b)"});
        row("N % 0", {"Division by zero"});
        row("TIEL", {"Did you mean \"TILE\"?"});
        row("roundup(N, 2)", {"Did you mean \"round_up\"?"});
        row("pow(2)", {"takes 2 arguments, not 1"});
        row("2 ^ 3", {"pow(a, b)"});
        row("1,000", {"no thousands separators"});
        row("${N}", {"without ${ }"});
        row("T", {"is a text param"});
        row("(1 + 2", {"ends where"});
        row("1 << 65", {"outside 0 to 64"});
        row("0x10000000000000000", {"does not fit 64 bits"});
        row("1 << 63", {"too large"});
        row("1 - N", {"negative"});
        row("nan", {"where an integer is needed"});
    }
    void refusesSizes()
    {
        QFETCH(QString, message);
        VERIFY_REFUSED(evaluate(QTest::currentDataTag(), scope).toSize(), message);
    }

    void limitsDepthAndLength()
    {
        COMPARE_TEXT(evaluate(repeated("(", 64) + "1" + repeated(")", 64), {}).text(), "1");
        VERIFY_REFUSED(evaluate(repeated("(", 65) + "1" + repeated(")", 65), {}), "more than 64 deep");
        VERIFY_REFUSED(evaluate(repeated("1+", 3000) + "1", {}), "longer than the limit");
    }

    void variablesHideParams()
    {
        const std::array<Number, 1> values{3};
        COMPARE_TEXT(Expression::parse("N * TILE", scope.with({"N"})).evaluate(values).text(), "48");
    }

    void agreesWithIntegerArithmetic()
    {
        QVERIFY(holds([] {
            const Tree tree = randomTree(3);
            RC_ASSERT(evaluate(tree.text, {}).text() == Number(tree.value).text());
        }));
    }

    void garbageIsEvaluatedOrRefused()
    {
        QVERIFY(holds([] {
            constexpr std::array words{"(", ")",  "N", "0x", "1e", "9",    ".",    "-",
                                       "/", "<<", "?", ":",  ",",  "min(", "\xff", " "};
            std::string text;
            for (int count = draw(0, 8); count > 0; --count)
                text += pick(words);
            try {
                evaluate(text, scope);
            } catch (const Error& error) {
                RC_ASSERT(error.outcome().status == Status::Invalid);
            }
        }));
    }

    void paramsUseEachOther()
    {
        const Scope resolved = resolveParams({{"A", "B * 2"}, {"B", "Z + 1"}, {"T", "float", true}, {"Z", "3"}});
        COMPARE_TEXT(substitute("${T}${B} x[${ A }]", resolved), "float4 x[8]");
        VERIFY_REFUSED(substitute("${Q}", resolved), "no param \"Q\"");
        VERIFY_REFUSED(substitute("${A", resolved), "closing brace");
        VERIFY_REFUSED(resolveParams({{"A", "B"}, {"B", "A"}}), "params.A: The param depends on itself: A → B → A");
        VERIFY_REFUSED(resolveParams({{"N", "8"}, {"HALF", "n / 2"}}), R"(no param "n". Did you mean "N"?)");
        VERIFY_REFUSED(resolveParams({{"A", "b"}, {"SIZE", "1"}, {"T", "int", true}}), R"(Did you mean "T"?)");
        VERIFY_REFUSED(resolveParams({{"A", "width"}, {"B", "1"}, {"C", "B"}}), "Choose from: B, C.");
    }

    void valuesAreNeverWrapped()
    {
        COMPARE_TEXT(stored(Scalar::Char, "-128"), "-128");
        COMPARE_TEXT(stored(Scalar::ULong, "(1 << 64) - 1"), "18446744073709551615");
        COMPARE_TEXT(stored(Scalar::Half, "0.1"), "0.1");
        COMPARE_TEXT(stored(Scalar::Float, "inf"), "inf");
        VERIFY_REFUSED(stored(Scalar::Char, "128"), "does not fit the type char (-128 to 127)");
        VERIFY_REFUSED(stored(Scalar::UInt, "-1"), "does not fit");
        VERIFY_REFUSED(stored(Scalar::ULong, "1 << 64"), "does not fit");
        VERIFY_REFUSED(stored(Scalar::Half, "70000"), "does not fit");
        VERIFY_REFUSED(stored(Scalar::Float, "1e39"), "does not fit");
        VERIFY_REFUSED(stored(Scalar::Int, "0.5"), "fraction");
    }

    void formattedScalarsReadBack()
    {
        QVERIFY(holds([] {
            const auto scalar = static_cast<Scalar>(draw(0, 10));
            auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
            auto* bytes = reinterpret_cast<std::byte*>(&bits);
            const Number before = loadScalar(scalar, bytes);
            storeScalar(scalar, evaluate(formatScalar(scalar, bytes), {}), bytes);
            RC_ASSERT(loadScalar(scalar, bytes).text() == before.text());
        }));
    }

    void typesHaveOpenClLayouts()
    {
        QCOMPARE(builtinType("float3").value().size, 16U);
        QCOMPARE(builtinType("float3").value().components.size(), 3U);
        QCOMPARE(builtinType("double16").value().components.back().offset, 120U);
        COMPARE_TEXT(builtinType("unsigned int").value().name, "uint");
        QVERIFY(!builtinType("float5"));
        VERIFY_REFUSED(elementCount({1ULL << 32, 1ULL << 31}), "too large");
    }

    void figuresHaveUnits()
    {
        COMPARE_TEXT(formatCount(1'048'576), "1,048,576");
        COMPARE_TEXT(formatBytes(1536), "1.50 KiB");
        COMPARE_TEXT(formatDuration(41'230), "41.2 µs");
        COMPARE_TEXT(formatDuration(999'700), "1.00 ms");
    }
};

QTEST_GUILESS_MAIN(TestExpression)
#include "test_expression.moc"
