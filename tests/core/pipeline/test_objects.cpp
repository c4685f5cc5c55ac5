#include "core/model/text.h"
#include "tests/core/pipeline/rig.h"
#include "tests/support/verify.h"

using namespace kiln;
using namespace kiln::test;

class TestObjects : public QObject
{
    Q_OBJECT

private slots:
    void everyKindOfObjectAnswers()
    {
        Rig rig;
        const auto ask = [&] { return rig.target.driver->ask(ipc::GetObjects{rig.target.device.index}).objects; };
        QVERIFY(ask().empty());
        COMPARE_TEXT(rig.complaints(R"(kernel void k(read_only image2d_t in, sampler_t s, global float4 *out)
                                       { *out = read_imagef(in, s, (int2)(0)); })",
                                    R"("queues": {"side": {"out_of_order": true}},
            "buffers": {"in": {"image": {"order": "RGBA", "channel": "unorm_int8"}, "shape": [3, 5]},
                        "out": {"type": "float4", "shape": [2]}},
            "steps": [{"launch": "k", "global": [1], "queue": "side",
                       "args": ["in", {"normalized": false, "address": "clamp_to_edge", "filter": "nearest"}, "out"]}])"),
                     "");
        std::string all;
        for (const LiveObject& object : ask()) {
            for (const Property& property : object.properties) {
                all += fmt::format("{}: {} = {}\n", object.kind, property.name, property.text);
                if (property.hasFailed())
                    qInfo("%s: %s", property.name.c_str(), property.text.c_str());
            }
        }
        for (const char* line :
             {"Context: CL_CONTEXT_NUM_DEVICES = 1", "Queues: CL_QUEUE_PROPERTIES = out of order",
              "Programs: CL_PROGRAM_BUILD_STATUS = success", "Kernels: CL_KERNEL_NUM_ARGS = 3",
              "Memory objects: CL_MEM_SIZE = 32 B", "Images: CL_IMAGE_WIDTH = 5",
              "Samplers: CL_SAMPLER_FILTER_MODE = nearest", "Events: CL_EVENT_COMMAND_TYPE = ndrange kernel"})
            VERIFY_CONTAINS(all, line);
    }
};

QTEST_GUILESS_MAIN(TestObjects)
#include "test_objects.moc"
