#include "tests/core/pipeline/rig.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

namespace {

constexpr std::string_view kernels = R"(
    #define X get_global_id(0)
    #define Y get_global_id(1)
    #define Z get_global_id(2)
    #define I ((Z * get_global_size(1) + Y) * get_global_size(0) + X)
    kernel void twice(global float *a) { a[X] *= 2; }
    kernel void add(global const float *a, global float *b) { b[X] += a[X]; }
    kernel void line(read_only image1d_t in, global float *out) { out[I] = read_imagef(in, (int)X).y; }
    kernel void strip(read_only image1d_buffer_t in, global float *out) { out[I] = read_imagef(in, (int)X).y; }
    kernel void lines(read_only image1d_array_t in, global float *out) { out[I] = read_imagef(in, (int2)(X, Y)).y; }
    kernel void plane(read_only image2d_t in, global float *out) { out[I] = read_imagef(in, (int2)(X, Y)).x; }
    kernel void planes(read_only image2d_array_t in, global float *out) { out[I] = read_imagef(in, (int4)(X, Y, Z, 0)).y; }
    kernel void volume(read_only image3d_t in, global float *out) { out[I] = read_imagef(in, (int4)(X, Y, Z, 0)).y; }
    kernel void count(read_only image2d_t in, write_only image2d_t out) {
        write_imageui(out, (int2)(X, Y), read_imageui(in, (int2)(X, Y)) + 1);
    }
    kernel void sample(read_only image2d_t in, sampler_t how, float x, global float *out) {
        *out = read_imagef(in, how, (float2)(x, 0.5f)).x;
    }
)";

QString image(const char* channel, const char* shape, const char* more = R"("init": {"range": [0, 1]})")
{
    return QString(R"("in": {"image": {"order": "RGBA", "channel": "%1"}, "shape": [%2], %3})")
        .arg(channel, shape, more);
}

QString floats(const char* name, const char* shape, const char* more = R"("init": {"fill": 1})")
{
    return QString(R"("%1": {"type": "float", "shape": [%2], %3})").arg(name, shape, more);
}

QString launch(const char* kernel, const char* global, const QString& args = R"("in", "out")")
{
    return QString(R"({"launch": "%1", "global": [%2], "args": [%3]})").arg(kernel, global, args);
}

std::string members()
{
    return fmt::format(R"("buffers": {{{}}}, "steps": [{}])", cell("buffers"), cell("steps"));
}

} // namespace

class TestMemory : public QObject
{
    Q_OBJECT

    Rig m_rig;

private slots:
    void computes_data()
    {
        columns({"buffers", "steps", "expect"});
        const QString indices = R"({"expr": "i"})";
        const char* asArray = R"("array": true, "init": {"range": [0, 1]})";
        const QString out = "," + floats("out", "24");
        row("line", {image("float", "24") + out, launch("line", "24"), indices});
        row("line in a buffer", {image("float", "24") + out, launch("strip", "24"), indices});
        row("lines", {image("float", "4, 6", asArray) + out, launch("lines", "6, 4"), indices});
        row("plane of halves", {image("half_float", "4, 6") + out, launch("plane", "6, 4"), indices});
        row("planes", {image("float", "2, 3, 4", asArray) + out, launch("planes", "4, 3, 2"), indices});
        row("volume", {image("float", "2, 3, 4") + out, launch("volume", "4, 3, 2"), indices});
        // Chunks end in the middle of a row and of a slice.
        row("volume in chunks", {image("float", "131, 127, 129") + "," + floats("out", "131, 127, 129"),
                                 launch("volume", "129, 127, 131"), indices});
        row("normalised, blue first",
            {R"("in": {"image": {"order": "bgra", "channel": "unorm_int8"}, "shape": [4, 6], "init": {"fill": [0, 0, 255, 0]}})"
                 + out,
             launch("plane", "6, 4"), R"({"fill": 1})"});
        row("written and swapped", {image("unsigned_int8", "3, 5", R"("init": {"expr": "i"})") + ","
                                        + image("unsigned_int8", "3, 5").replace("\"in\"", "\"out\""),
                                    R"({"repeat": 3, "steps": [)" + launch("count", "5, 3", R"("out", "in")")
                                        + R"(, {"swap": ["in", "out"]}]})",
                                    R"({"expr": "i + 3"})"});

        const auto sampled = [&](const char* name, const char* how, const char* x, const char* expected) {
            row(name, {image("float", "1, 4") + "," + floats("out", "1"),
                       launch("sample", "1", QString(R"("in", {%1}, %2, "out")").arg(how, x)),
                       QString(R"({"fill": %1})").arg(expected)});
        };
        sampled("edge", "", "9", "3");
        sampled("border", R"("address": "clamp")", "9", "0");
        sampled("linear", R"("filter": "linear")", "2", "1.5");
        sampled("repeat", R"("normalized": true, "address": "repeat")", "1.4", "1");
        sampled("mirror", R"("normalized": true, "address": "mirrored_repeat")", "1.4", "2");

        const QString middle = R"({"expr": "i >= 1024 && i < 1034 ? 2 : 1"})";
        const QString part = R"("in": {"parent": "out", "offset": 1024, "shape": [10]}, )";
        row("sub-buffer before its parent", {part + floats("out", "2048"), launch("twice", "10", "\"in\""), middle});
        row("sub-buffer of a sub-buffer",
            {R"("deep": {"parent": "in", "shape": [5], "init": {"fill": 2}}, )" + part + floats("out", "2048"), "",
             R"({"expr": "i >= 1024 && i < 1029 ? 2 : 1"})"});
        row("part of shared memory", {R"("in": {"parent": "out", "offset": 3, "shape": [2]}, )"
                                          + floats("out", "6", R"("memory": "svm", "init": {"range": [0, 1]})"),
                                      launch("twice", "2", "\"in\""), R"({"values": [0, 1, 2, 6, 8, 5]})"});
        row("shared memory swapped with a buffer",
            {floats("in", "9", R"("memory": "svm", "init": {"fill": 3})") + "," + floats("out", "9"),
             R"({"repeat": 3, "steps": [)" + launch("add", "9") + R"(, {"swap": ["in", "out"]}]})", R"({"fill": 7})"});
        row("null image", {floats("out", "1"), launch("plane", "1", R"(null, "out")"), R"({"fill": 0})"});
        row("one buffer twice", {floats("out", "9"), launch("add", "9", R"("out", "out")"), R"({"fill": 2})"});
    }
    void computes()
    {
        COMPARE_TEXT(
            m_rig.complaints(
                kernels, members() + fmt::format(R"(, "checks": [{{"buffer": "out", "expect": {}}}])", cell("expect"))),
            "");
    }

    void complains_data()
    {
        columns({"buffers", "steps", "message"});
        const QString all = floats("out", "2048") + ",";
        row("misaligned",
            {all + R"("in": {"parent": "out", "offset": 3, "shape": [1]})", "",
             QString("needs an alignment of %1 bytes").arg(m_rig.target.device.memory.subBufferAlignment)});
        row("past the end", {all + R"("in": {"parent": "out", "offset": 1024, "shape": [1025]})", "",
                             R"(buffers.in.offset: From element 1024 on, 1,025 elements reach past the end of "out")"});
        row("its own parent",
            {R"("in": {"parent": "in", "shape": [1]})", "", "buffers.in.parent: The buffer lies inside itself"});
        row("offset alone", {floats("in", "1", R"("offset": 0)"), "", R"("offset" goes only with "parent")"});
        row("unknown memory", {floats("in", "1", R"("memory": "svn")"), "", R"(Did you mean "svm"?)"});
        row("unknown channel", {image("unorm_8", "1"), "", "buffers.in.image.channel: There is no channel type"});
        row("format",
            {R"("in": {"image": {"order": "RGB", "channel": "float"}, "shape": [2, 2]})", "",
             QString::fromStdString(m_rig.target.device.name) + " cannot read an image2d_t of RGB float. Its channel"});
        row("too wide", {image("float", "1, 1000000"), "", "and the largest image2d_t on"});
        row("no pixels", {image("float", "0, 4"), "", "An image needs at least one pixel."});
        row("pixel out of range",
            {image("unorm_int8", "2, 2", R"("init": {"fill": 256})"), "", "256 does not fit the type uchar"});
        row("wrong kind",
            {all + image("float", "4"), launch("plane", "1"), "the parameter is an image2d_t, which has 2 axes."});
        row("buffer for an image", {all + floats("in", "1"), launch("plane", "1"), R"(args.in: "in" is a buffer)"});
        row("image for a pointer", {all + image("float", "4"), launch("add", "1"), R"(args.a: "in" is an image)"});
        row("swap",
            {all + image("float", "4"), R"({"swap": ["in", "out"]})", "steps[0].swap: \"in\" and \"out\" cannot swap"});
        row("wrong read function",
            {all + image("signed_int32", "2, 2"), launch("plane", "1"), "needs read_imagei; the kernel's read_imagef"});
        row("sampler", {all + image("float", "2, 2"), launch("sample", "1", R"("in", {"address": "repeat"}, 0, "out")"),
                        "args.how: OpenCL repeats only normalised coordinates"});
    }
    void complains() { VERIFY_CONTAINS(m_rig.complaints(kernels, members()), cell("message").c_str()); }

    void fineGrainedMemoryRunsOrNamesTheDevice()
    {
        const std::string said = m_rig.complaints(kernels, R"("buffers": {"a": {"type": "float", "memory": "svm_fine",
            "init": {"values": [1, 2]}}}, "steps": [{"launch": "twice", "global": [2], "args": ["a"]}],
            "checks": [{"buffer": "a", "expect": {"values": [2, 4]}}])");
        if (m_rig.target.device.memory.hasFineSvm)
            COMPARE_TEXT(said, "");
        else
            VERIFY_CONTAINS(said, (m_rig.target.device.name + " has no fine-grained SVM").c_str());
    }

    void aTypedefOfASamplerRunsOrIsRefused()
    {
        const std::string said = m_rig.complaints(
            "typedef sampler_t how_t; kernel void k(read_only image2d_t in, how_t how, global float *out) {"
            "*out = read_imagef(in, how, (float2)(0.5f)).x; }",
            R"("buffers": {"out": {"type": "float", "shape": [1]}},
            "steps": [{"launch": "k", "global": [1], "args": [null, {}, "out"]}])");
        if (m_rig.target.device.id.starts_with("pocl"))
            VERIFY_CONTAINS(said, "Declare the parameter as sampler_t, not how_t.");
        else
            COMPARE_TEXT(said, "");
    }

    void aDeviceWithoutSharedMemoryIsNamed()
    {
        SKIP_WITHOUT_SIMULATOR();
        const Target simulator = chooseTarget(m_rig.drivers, "oclgrind");
        const Job job = m_rig.job("", R"("buffers": {"a": {"type": "int", "shape": [1], "memory": "svm"}})");
        VERIFY_CONTAINS(m_rig.pipeline.perform(Goal::Run, job, &simulator, {}).outcome.text(),
                        "buffers.a.memory: Oclgrind Simulator has no shared virtual memory");
    }

    void anUnchangedInputIsGeneratedOnceAndWrittenEachTime()
    {
        const auto run = [&](int step) {
            Report report = m_rig.run(
                kernels,
                fmt::format(R"("buffers": {{"a": {{"type": "float", "shape": [100], "init": {{"range": [0, {}]}}}},
                "b": {{"type": "float", "shape": [10], "init": {{"random": [0, 1]}}}}}},
                "steps": [{{"launch": "twice", "global": [100], "args": ["a"]}}],
                "checks": [{{"buffer": "a", "expect": {{"expr": "2 * {} * i"}}}}])",
                            step, step),
                {.isInteractive = true});
            return report.outcome.ok() ? report.result.value() : RunResult();
        };
        QCOMPARE(run(1).generatedBytes, 840U);
        const RunResult again = run(1);
        QCOMPARE(again.generatedBytes, 0U);
        QVERIFY(again.buffers.at(0).hasPrevious);
        QCOMPARE(run(3).generatedBytes, 800U);
    }
};

QTEST_GUILESS_MAIN(TestMemory)
#include "test_memory.moc"
