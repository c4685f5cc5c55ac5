#pragma once

#include "tests/support/cli.h"

#include <QFileInfo>

namespace kiln::test {

/// "race k.cl:5 part[63] item 0", a line for each finding.
inline QString findingsOf(const CliResult& result, const char* list = "findings")
{
    QStringList lines;
    for (const auto& entry : result[list].toArray()) {
        const QJsonObject finding = entry.toObject();
        QStringList item;
        for (const auto& id : finding["work_item"].toArray())
            item << QString::number(id.toInt());
        lines << QString("%1 %2:%3 %4[%5] item %6")
                     .arg(finding["kind"].toString(), QFileInfo(finding["file"].toString()).fileName())
                     .arg(finding["line"].toInt())
                     .arg(finding["buffer"].toString(),
                          finding["index"].isNull() ? "" : QString::number(finding["index"].toInteger()),
                          item.join(','));
    }
    return lines.join('\n');
}

} // namespace kiln::test
