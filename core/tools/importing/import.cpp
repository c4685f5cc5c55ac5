#include "core/tools/importing/import.h"

#include "core/formats/importing/capture_folder.h"
#include "core/model/recording_setup.h"
#include "core/model/text.h"
#include "core/tools/importing/importers.h"
#include "core/tools/recording/recording.h"

namespace kiln {
namespace {

std::filesystem::path chosenCapture(const std::filesystem::path& folder, const ChosenLaunches& launches)
{
    if (!launches.kernel.empty())
        refuse("The Intercept Layer's captures are chosen by their number, as in --launch 3.");
    if (launches.first != launches.last)
        refuse("The Intercept Layer's captures can be imported only one at a time.");
    for (const std::filesystem::path& capture : capturesIn(folder)) {
        if (capture.filename().string().starts_with(fmt::format("Enqueue_{}_", launches.first)))
            return capture;
    }
    refuse("{} has no folder Enqueue_{}_….", folder.string(), launches.first);
}

} // namespace

ChosenLaunches parseChosenLaunches(std::string_view text)
{
    const std::size_t colon = text.find(':');
    const std::string kernel(text.substr(0, colon));
    if (!isIdentifier(kernel) && (text.empty() || !std::isdigit(static_cast<unsigned char>(text.front()))))
        refuse("{} is no launch. Write N, N-M, KERNEL, KERNEL:N or KERNEL:N-M, counting from 0.", inQuotes(text));
    if (isIdentifier(text))
        return {0, UINT64_MAX, kernel};
    const auto [first, last] = parseLaunchRange(isIdentifier(kernel) ? text.substr(colon + 1) : text);
    return {first, last, isIdentifier(kernel) ? kernel : ""};
}

ExchangeResult importWorkspace(const std::filesystem::path& from, const std::filesystem::path& workspace, bool replaces,
                               const Consent& allowsOutside, const Control& control, const LaunchRange& launches)
{
    checkWorkspaceName(workspace);
    const bool isFolder = std::filesystem::is_directory(from);
    const std::string extension = extensionOf(from);
    if (!isFolder)
        readableSize(from);
    if (!isFolder && extension != ".sim" && extension != ".json")
        refuse("Kiln cannot import {}. It takes a recording, an Intercept Layer's Enqueue_… folder, an Oclgrind .sim "
               "file or a T1 "
               ".json file.",
               from.string());
    if (launches && !isFolder)
        refuse("--launch is for a recording, or the Intercept Layer's Replay folder.");
    Draft draft(workspace, replaces, control);
    const std::filesystem::path path = std::filesystem::absolute(from);
    if (isFolder && isRecording(path))
        importRecording(path, launches, draft);
    else if (isFolder)
        importCapture(launches ? chosenCapture(path, *launches) : path, draft);
    else
        (extension == ".sim" ? importSim : importT1)(path, draft);
    return draft.commit(isFolder ? from : std::filesystem::absolute(from).parent_path(), allowsOutside);
}

} // namespace kiln
