#include "core/tools/tuning/journal.h"

#include "core/formats/digest.h"
#include "core/formats/tuning_json.h"
#include "core/formats/workspace_file.h"
#include "core/model/params.h"
#include "core/model/text.h"

#include <QDir>
#include <QStandardPaths>

#include <nlohmann/json.hpp>

namespace kiln {
namespace {

constexpr qsizetype mostJournals = 100;

QDir journalFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/kiln/searches";
}

QString journalFor(const Job& job, const std::string& dataDigest, const DeviceInfo& device, const Search& search)
{
    // A result stays valid if the space's values or conditions change, or, where checks verify it, the untuned values.
    Workspace workspace = *job.workspace;
    if (workspace.tune) {
        workspace.tune->space.clear();
        workspace.tune->where.clear();
    }
    for (const TuneAxis& axis : search.axes) {
        if (!search.launch && !workspace.checks.empty())
            setParam(workspace, axis.name, "0");
    }
    std::string text = fmt::format("{}\n{}\n{}\n{}\n{} {} {}\n{}\n{}", job.files.folder.string(), device.id,
                                   device.fullName(), device.driverVersion, static_cast<int>(search.strategy),
                                   search.seed, search.launch.value_or(UINT32_MAX),
                                   fmt::join(namesOf(search.axes), " "), printWorkspace(workspace));
    for (const auto& [path, content] : job.files.edited)
        text += path + digestOf(*content);
    text += dataDigest;
    return journalFolder().filePath(QString::fromStdString(digestOf(text).substr(0, 32)) + ".jsonl");
}

} // namespace

Journal::Journal(const Job& job, const std::string& dataDigest, const DeviceInfo& device, const Search& search)
    : m_axes(search.axes)
    , m_file(journalFor(job, dataDigest, device, search))
    , m_lock(m_file.fileName() + ".lock")
{
    QDir folder = journalFolder();
    folder.mkpath(".");
    m_lock.setStaleLockTime(0); // a dead owner's lock is still taken over
    if (!m_lock.tryLock() && m_lock.error() == QLockFile::LockFailedError)
        refuse("the same search is under way elsewhere");
    if (!m_file.open(QIODevice::ReadWrite | QIODevice::Unbuffered))
        refuse("{} cannot be written: {}", folder.path().toStdString(), m_file.errorString().toStdString());
    for (const QString& name : folder.entryList({"*.jsonl"}, QDir::Files, QDir::Time).mid(mostJournals)) {
        if (folder.filePath(name) != m_file.fileName())
            folder.remove(name);
    }
}

std::vector<VariantResult> Journal::resume(std::uint64_t budget)
{
    std::vector<VariantResult> results;
    std::string end;
    for (const std::string& line : split(m_file.readAll().toStdString(), '\n')) {
        attempt([&] { // a kill can leave half a line
            const auto entry = nlohmann::ordered_json::parse(line);
            if (end = entry.value("end", ""); end.empty())
                results.push_back(variantFromJson(m_axes, entry));
        });
    }
    if (end.empty() || (end == "budget" && (budget == 0 || budget > results.size())))
        return results;
    clear();
    return {};
}

void Journal::append(const std::string& line)
{
    const QByteArray bytes = QByteArray::fromStdString("\n" + line);
    if (!m_file.seek(m_file.size()) || m_file.write(bytes) != bytes.size())
        refuse("{} cannot be written: {}", m_file.fileName().toStdString(), m_file.errorString().toStdString());
}

void Journal::add(const VariantResult& variant)
{
    append(variantToJson(m_axes, variant).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void Journal::conclude(bool isSpaceSpent)
{
    append(isSpaceSpent ? R"({"end":"space"})" : R"({"end":"budget"})");
}

} // namespace kiln
