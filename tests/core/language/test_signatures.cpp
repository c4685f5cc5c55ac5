#include "core/language/signatures.h"
#include "core/model/expression.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

SourceReading read(const std::string& text, const Dialect& dialect = {})
{
    return readSignatures({.sources = {"/w/k.cl"}, .files = {{"/w/k.cl", text}}}, dialect);
}

} // namespace

class TestSignatures : public QObject
{
    Q_OBJECT

private slots:
    void knowsAPointerThatIsOnlyAssigned_data()
    {
        columns({"answer"});
        for (const char* body :
             {"p[n] = 1;", "if (n) p[0] = n; else p[1] = 2;", "SET(p, n);", "n = p[0] = 3;", "*p = n;"})
            row(body, {"yes"});
        for (const char* body : {"p[n] += 1;", "p[0] = p[1];", "p[p[0]] = 1;", "p[0]++;", "n = p[0] == 1;", "use(p);",
                                 "if (p[0] && n) p[0] = 0;", "global int *q = p; p[0] = *q;", "atomic_inc(&p[0]);",
                                 "n = *p + 1;", "*p += 1;", "n = (p++ + 1)[0];"})
            row(body, {"no"});
    }
    void knowsAPointerThatIsOnlyAssigned()
    {
        const SourceReading reading = read(fmt::format(
            "#define SET(a, v) a[0] = v\nvoid use(global int *);\nkernel void k(global int *p, int n) {{ {} }}",
            QTest::currentDataTag()));
        COMPARE_TEXT(reading.kernels.at(0).parameters.at(0).isOnlyAssigned ? "yes" : "no", cell("answer"));
    }

    void readsParameters_data()
    {
        columns({"declared", "type", "size"});
        row("real p", {"real", "float", "4"});
        row("unsigned p", {"uint", "uint", "4"});
        row("enum Mode p", {"enum Mode", "uint", "4"});
        row("short3 p", {"short3", "short3", "8"});
        row("global const real *restrict p", {"global const real*", "float", "4"});
        row("global volatile unsigned long *const p", {"global ulong*", "ulong", "8"});
        row("constant double2 *p", {"constant double2*", "double2", "16"});
        row("local real p[]", {"local real*", "float", "4"});
        row("global const int p[8]", {"global const int*", "int", "4"});
        row("Input p", {"global const Input", "float", "4"});
        row("global half *p", {"global half*", "half", "2"});
        row("global void *p", {"global void*", "void", "0"});
        row("global foo *p", {"global foo*", "foo", "8"});
        row("global struct foo *p", {"global struct foo*", "struct foo", "8"});
        row("foo p", {"foo", "foo", "8"});
        row("global const uchar (*p)[6]", {"global const uchar[6]*", "uchar[6]", "6"});
        row("global char2 (*p)[3][8]", {"global char2[3][8]*", "char2[3][8]", "48"});
        row("global int p[][4]", {"global int[4]*", "int[4]", "16"});
        row("write_only image2d_t p", {"image2d_t", "image2d_t", "0"});
    }
    void readsParameters()
    {
        const SourceReading reading =
            read(fmt::format("typedef float real; typedef global const real *Input; enum Mode {{ A }};"
                             "typedef struct foo {{ char c; int i; }} foo; kernel void k({}) {{}}",
                             QTest::currentDataTag()));
        QVERIFY(!reading.hasErrors);
        const Parameter& parameter = reading.kernels.at(0).parameters.at(0);
        COMPARE_TEXT(parameter.name, "p");
        COMPARE_TEXT(declaredType(parameter), cell("declared"));
        COMPARE_TEXT(parameter.type.name, cell("type"));
        COMPARE_TEXT(std::to_string(parameter.type.size), cell("size"));
    }

    void findsKernelsThatMacrosMake()
    {
        const SourceReading reading =
            read("#define MAKE(T) __kernel void fill_##T(__global T *out) {}\n"
                 "void helper(int kernel_size) {}\nkernel void declared(int);\nMAKE(int)\nMAKE(float)\n");
        QCOMPARE(reading.kernels.size(), 2U);
        COMPARE_TEXT(reading.kernels[1].name, "fill_float");
        COMPARE_TEXT(reading.kernels[1].file, "/w/k.cl");
        QCOMPARE(reading.kernels[1].line, 5);
    }

    void readsTheRequiredGroup()
    {
        const auto reading = read("#define T 8\nkernel __attribute__((reqd_work_group_size(T * 2, T, 1))) void k() {}");
        QCOMPARE(reading.kernels.at(0).requiredGroup, (Shape{16, 8, 1}));
    }

    void followsTheDevicesExtensions()
    {
        const std::string source = "#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif";
        COMPARE_TEXT(read(source).types.at(0).type.name, "double");
        COMPARE_TEXT(read(source, {.standard = "CL3.0", .extensions = {}}).types.at(0).type.name, "float");
    }

    void readsWhatItCanOfABrokenSource()
    {
        const SourceReading reading = read("kernel void k(mystery a, int n) { oops( }");
        QVERIFY(reading.hasErrors);
        QCOMPARE(reading.kernels.at(0).parameters.at(0).kind, Parameter::Kind::Unknown);
        COMPARE_TEXT(reading.kernels[0].parameters.at(1).type.name, "int");
    }

    void readsUsageThroughCalls()
    {
        const auto kernels =
            read("int z() { return get_global_id(2); } kernel void deep() { z(); } kernel void none() {}"
                 "kernel void tile() { local int t[4][8]; t[get_local_id(1)][0] = 0; }")
                .kernels;
        QCOMPARE(kernels.at(0).usage, (KernelUsage{3, false}));
        QCOMPARE(kernels.at(1).usage, KernelUsage());
        QCOMPARE(kernels.at(2).usage, (KernelUsage{2, true, {4, 8}, 128}));
    }

    /// With 100 work-items in groups of 10, and n = 7.
    void estimatesReach_data()
    {
        columns({"highest"});
        row("p[i] = 0;", {"99"});
        row("p[3 * i + 2] = p[i % n];", {"299"});
        row("for (int k = 0; k < n; ++k) p[i * n + k] = 0;", {"699"});
        row("int k = 0; while (k < n) p[k++ * 0] = p[i * n + k];", {"699"});
        row("global float *row = p + i * n; row[1] = 0;", {"694"});
        row("p[get_group_id(0)] = 0;", {"9"});
        row("vstore4((float4)0, i, p);", {"399"});
        row("vstore4((float4)0, 0, &p[i]);", {"102"});
        row("((global float8 *)p)[i] = 0;", {"799"});
        row("((global uchar *)p)[i] = 0;", {"24"});
        row("*(global float4 *)(p + 4 * i) = 0;", {"399"});
        row("i *= 3; p[i + 2] = 0;", {"299"});
        row("int j; j = 2 * i; if (n) j = 0; p[j] = 0;", {"198"});
        row("p += 4 * i; p[3] = 0;", {"399"});
        row("p[(int)p[1]] = 0;", {"1"});
    }
    void estimatesReach()
    {
        const auto reading = read(fmt::format(
            "kernel void k(global float *p, int n) {{ int i = get_global_id(0); {} }}", QTest::currentDataTag()));
        Int128 highest = -1;
        for (const std::string& bound : reading.kernels.at(0).parameters.at(0).reach)
            highest = std::max(highest, evaluate(bound, {{{"g0", 100}, {"l0", 10}, {"a1", 7}}}).toInteger());
        COMPARE_TEXT(Number(highest).text(), cell("highest"));
    }
};

QTEST_GUILESS_MAIN(TestSignatures)
#include "test_signatures.moc"
