#pragma once

#include <Qsci/qscilexerpython.h>

namespace kiln {

class PythonLexer : public QsciLexerPython
{
public:
    using QsciLexerPython::QsciLexerPython;

    void restyle();
};

} // namespace kiln
