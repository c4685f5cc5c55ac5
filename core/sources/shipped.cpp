#include "core/sources/shipped.h"

#include "core/formats/files.h"
#include "core/formats/json_reading.h"
#include "core/model/limits.h"
#include "core/os/process.h"

#include <QStandardPaths>

namespace kiln {
namespace {

std::vector<Sample> readGallery(const char* name, const char* fileKey)
{
    const std::filesystem::path folder = shippedFolder() / name;
    return json::listOf([&](const JsonNode& node) {
        const json::Object entry(node, {fileKey, "title", "summary"});
        Sample sample;
        sample.file = folder / entry.required(fileKey, json::text);
        sample.title = entry.required("title", json::text);
        sample.summary = entry.required("summary", json::text);
        const std::filesystem::path group = sample.file.parent_path().filename();
        sample.kind = group == "bugs" ? Sample::Kind::Bug : group == "slow" ? Sample::Kind::Slow : Sample::Kind::Plain;
        return sample;
    })(parseJson(readText(folder / "gallery.json", limits::MiB).text));
}

} // namespace

std::filesystem::path shippedFolder()
{
    return os::installationFolder() / "share/kiln";
}

std::vector<Sample> shippedExamples()
{
    return readGallery("examples", "workspace");
}

std::vector<Sample> shippedTemplates()
{
    return readGallery("templates", "source");
}

std::filesystem::path exampleCopies()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() + "/kiln/examples";
}

std::filesystem::path copyExample(const Sample& example)
{
    namespace fs = std::filesystem;
    const fs::path original = example.file.parent_path();
    const fs::path copy = exampleCopies() / original.filename();
    std::error_code reportedByTheWrite;
    fs::create_directories(copy, reportedByTheWrite);
    // The files are rewritten rather than copied, since the installed files may be read-only.
    for (const fs::path& file : fs::directory_iterator(original)) {
        if (const fs::path own = copy / file.filename(); !fs::exists(own))
            writeAtomically(own, [&](const ByteSink& write) { write(readPart(file, 0, readableSize(file))); });
    }
    return copy / example.file.filename();
}

} // namespace kiln
