#pragma once

#include "core/model/error.h"

#include <QTest>

#include <string>

/// Compares anything that converts to std::string, and shows both texts on failure.
#define COMPARE_TEXT(actual, expected) QCOMPARE(QString::fromStdString(actual), QString::fromStdString(expected))

/// Verifies that a QString or std::string contains `part`.
#define VERIFY_CONTAINS(text, part) QCOMPARE(kiln::test::excerpt(text, part), QString(part))

/// Verifies that a statement throws an Error whose place and message, together, contain `part`.
#define VERIFY_REFUSED(statement, part) VERIFY_CONTAINS(kiln::attempt([&] { statement; }).text(), part)

namespace kiln::test {

/// `part` if the text contains it, else the text.
QString excerpt(const QString& text, const QString& part);
QString excerpt(const std::string& text, const QString& part);

/// Declares a table's columns, all of type QString.
void columns(std::initializer_list<const char*> names);
void row(const char* name, std::initializer_list<QString> cells);
/// The current row's cell.
std::string cell(const char* column);

std::string repeated(std::string_view text, std::size_t times);

} // namespace kiln::test
