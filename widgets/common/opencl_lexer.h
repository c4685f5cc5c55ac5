#pragma once

#include <Qsci/qscilexercpp.h>

namespace kiln {

/// Gives a lexer the theme's font and paper, and a colour for each list of its styles.
void styleLexer(QsciLexer& lexer, std::initializer_list<std::pair<QColor, std::vector<int>>> styles);

/// Highlights OpenCL C: its keywords, types and built-in functions each have a colour of the theme.
class OpenClLexer : public QsciLexerCPP
{
public:
    explicit OpenClLexer(QObject* parent = nullptr);

    const char* language() const override { return "OpenCL C"; }
    const char* keywords(int set) const override;

    void restyle();
};

} // namespace kiln
