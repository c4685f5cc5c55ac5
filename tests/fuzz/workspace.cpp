#include "core/formats/benchmark_file.h"
#include "core/formats/device_export.h"
#include "core/formats/json_tree.h"
#include "core/formats/tuning_json.h"
#include "core/formats/workspace_file.h"
#include "core/model/mentions.h"
#include "core/model/params.h"
#include "core/model/workspace_text.h"
#include "core/tools/history/record_json.h"
#include "tests/fuzz/harness.h"

#include <nlohmann/json.hpp>

// Workspaces, and the other JSON files that Kiln reads back. A key that only one kind has tells which it is.

namespace kiln::fuzz {
namespace {

void readWorkspaceTwice(std::string_view input)
{
    const std::string tree = printJson(parseJson(input));
    expectTaken("A printed tree", [&] { expect(printJson(parseJson(tree)) == tree, "it changes"); });

    const Workspace workspace = parseWorkspace(input);
    expectTaken("A saved workspace",
                [&] { expect(parseWorkspace(printWorkspace(workspace)) == workspace, "it changes"); });
    namesMentionedIn(workspace);
    for (const BufferSpec& buffer : workspace.buffers)
        describe(buffer);
    resolveParams(workspace.params);
}

void readRecordTwice(std::string_view input)
{
    historyFormatOf(input);
    const RunRecord record = parseRecord(input);
    expectTaken("A stored record", [&] { parseRecord(printRecord(record)); });
}

/// The journal passes over a line that throws anything.
void readJournalLine(std::string_view input)
{
    const std::vector<TuneAxis> axes{{"N", {"1", "2"}}, {"T", {"float"}, true}};
    try {
        variantToJson(axes, variantFromJson(axes, nlohmann::ordered_json::parse(input)));
    } catch (const nlohmann::json::exception&) {
        refuse("The line is measured again.");
    }
}

} // namespace

void feedWorkspace(std::string_view input)
{
    const auto mentions = [&](std::string_view key) { return input.find(key) != std::string_view::npos; };
    if (mentions("\"time_ms\""))
        readRecordTwice(input);
    else if (mentions("\"build_s\""))
        readJournalLine(input);
    else if (mentions("\"kernels\""))
        printBaseline(loadBenchmark(InputFolder().write("old.json", input)));
    else if (mentions("\"platforms\""))
        devicesAsText(loadDeviceExport(InputFolder().write("devices.json", input)));
    else
        readWorkspaceTwice(input);
}

} // namespace kiln::fuzz
