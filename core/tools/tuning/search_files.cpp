#include "core/tools/tuning/search_files.h"

#include "core/formats/data/contents.h"
#include "core/model/error.h"
#include "core/model/variants.h"

#include <QCryptographicHash>
#include <QFile>

namespace kiln {

SearchFiles::SearchFiles(const Job& job)
{
    Workspace workspace = *job.workspace;
    forEachPath(workspace, [&](const std::string& path) {
        for (const std::string& one : expansionsOf(path, *job.workspace)) {
            const std::string resolved = job.files.resolve(one);
            if (std::string identity = identityIfReadable(resolved);
                !identity.empty() && !job.files.edited.contains(resolved))
                m_identities[resolved] = std::move(identity);
        }
    });
}

std::string SearchFiles::digest(const std::stop_token& stop) const
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const auto& entry : m_identities) {
        QFile file(QFile::decodeName(entry.first.c_str()));
        hash.addData(QByteArray::fromStdString(fmt::format("{} {}\n", entry.first, file.size())));
        file.open(QIODevice::ReadOnly);
        for (QByteArray piece; !(piece = file.read(pieceBytes)).isEmpty(); checkNotStopped(stop))
            hash.addData(piece);
    }
    return hash.result().toHex().toStdString();
}

void SearchFiles::requireUnchanged() const
{
    for (const auto& [path, identity] : m_identities) {
        if (identityIfReadable(path) != identity)
            refuse("{} changed during the search, so later variants would not compare with earlier ones. Tune again.",
                   path);
    }
}

} // namespace kiln
