#include "core/session/recovery_file.h"

#include "core/formats/files.h"
#include "core/model/error.h"

#include <QCryptographicHash>
#include <QDataStream>

// A QDataStream of byte arrays: the format's name, the document, then path, text and basis for the workspace and for
// each source. Bytes, since a source need not be UTF-8.

namespace kiln {
namespace {

constexpr const char* formatName = "kiln recovery 1";

} // namespace

std::string fingerprint(std::string_view text)
{
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha1).toHex().toStdString();
}

void writeRecoveryFile(const std::filesystem::path& path, const UnsavedWork& work)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODeviceBase::WriteOnly);
    out.setVersion(QDataStream::Qt_6_4);
    const auto put = [&](const UnsavedWork::File& file) {
        for (const std::string* part : {&file.path, &file.text, &file.basis})
            out << QByteArray::fromStdString(*part);
    };
    out << QByteArray(formatName) << QByteArray::fromStdString(work.document);
    put(work.workspace);
    std::ranges::for_each(work.sources, put);
    writeAtomically(path, [&](const ByteSink& write) {
        write({bytes.constData(), static_cast<std::size_t>(bytes.size())});
    });
}

UnsavedWork readRecoveryFile(const std::filesystem::path& path)
{
    QDataStream in(QByteArray::fromStdString(readPart(path, 0, readableSize(path))));
    in.setVersion(QDataStream::Qt_6_4);
    const auto take = [&] {
        QByteArray part;
        if ((in >> part).status() != QDataStream::Ok)
            refuse("The recovery file {} is damaged.", path.string());
        return part.toStdString();
    };
    if (take() != formatName)
        refuse("The recovery file {} is from another version of Kiln.", path.string());
    UnsavedWork work{.document = take(), .workspace = {take(), take(), take()}};
    while (!in.atEnd())
        work.sources.push_back({take(), take(), take()});
    return work;
}

} // namespace kiln
