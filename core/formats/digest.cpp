#include "core/formats/digest.h"

#include <QCryptographicHash>

namespace kiln {

std::string digestOf(std::string_view text)
{
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha256).toHex().toStdString();
}

} // namespace kiln
