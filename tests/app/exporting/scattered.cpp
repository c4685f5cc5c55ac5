#include "tests/app/exporting/scattered.h"

#include <fmt/format.h>

namespace kiln::test {

void scatter(const Scratch& files)
{
    const std::string absolute = files.write("project/far/value.h", "#define FAR 1000\n");
    files.write("project/lib/value.h", "#define LIBRARY 100\n");
    files.write("project/option dir/option.h", "#define OPTION 10000\n");
    files.write("project/empty/unused.txt", "");
    files.write("project/up.h", "#define UP 100000\n");
    files.write("project/lib/k.cl", "#include \"value.h\"\n");
    files.write("project/work/value.h", "#define OWN 10\n");
    files.write("project/work/hidden.h", "#define HIDDEN 1\n");
    files.write("project/work/k.cl", fmt::format(R"(#include "../../project/work/value.h"
#include "{}"
#include <option.h>
#include <../up.h>
#include HEADER
kernel void k(global int* a, global int* b, global int* c) {{ *a += *b + *c + UP + OPTION + FAR + LIBRARY + OWN + HIDDEN + ${{N}}; }}
)",
                                                 absolute));
    files.write("project/a/in.csv", "1\n");
    files.write("project/work/data/in.csv", "4\n");
    files.write("project/work/w.kiln", fmt::format(R"({{"format": 1, "params": {{"N": 1}},
        "programs": {{"main": {{"sources": ["../lib/k.cl", "k.cl"], "template": true, "include": ["../empty", "/missing"],
            "defines": {{"HEADER": "\"hidden.h\""}}, "options": "-I \"../option dir\" \"-DSPACED=1 + 1\""}}}},
        "buffers": {{"a": {{"type": "int", "init": {{"file": "../a/in.csv"}}}},
                    "b": {{"type": "int", "init": {{"file": "{}"}}}},
                    "c": {{"type": "int", "init": {{"file": "data/in.csv"}}}}}},
        "steps": [{{"launch": "k", "global": ["N"], "args": ["a", "b", "c"]}}],
        "checks": [{{"buffer": "a", "expect": {{"fill": 111119}}}}]}})",
                                                   files.write("project/b/in.csv", "2\n").string()));
}

} // namespace kiln::test
