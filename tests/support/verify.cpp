#include "tests/support/verify.h"

namespace kiln::test {

QString excerpt(const QString& text, const QString& part)
{
    return text.contains(part) ? part : text;
}

QString excerpt(const std::string& text, const QString& part)
{
    return excerpt(QString::fromStdString(text), part);
}

void columns(std::initializer_list<const char*> names)
{
    for (const char* name : names)
        QTest::addColumn<QString>(name);
}

void row(const char* name, std::initializer_list<QString> cells)
{
    QTestData& data = QTest::newRow(name);
    for (const QString& text : cells)
        data << text;
}

std::string cell(const char* column)
{
    return static_cast<const QString*>(QTest::qData(column, qMetaTypeId<QString>()))->toStdString();
}

std::string repeated(std::string_view text, std::size_t times)
{
    std::string result;
    result.reserve(text.size() * times);
    while (times-- > 0)
        result += text;
    return result;
}

} // namespace kiln::test
