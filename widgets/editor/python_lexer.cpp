#include "widgets/editor/python_lexer.h"

#include "widgets/common/opencl_lexer.h"
#include "widgets/common/style/theme.h"

namespace kiln {

void PythonLexer::restyle()
{
    const Colors& c = colors();
    styleLexer(*this, {{c.keyword, {Keyword}},
                       {c.builtin, {ClassName, FunctionMethodName}},
                       {c.number, {Number}},
                       {c.directive, {Decorator}},
                       {c.comment, {Comment, CommentBlock}},
                       {c.string,
                        {DoubleQuotedString, SingleQuotedString, TripleSingleQuotedString, TripleDoubleQuotedString,
                         UnclosedString, DoubleQuotedFString, SingleQuotedFString, TripleSingleQuotedFString,
                         TripleDoubleQuotedFString}}});
}

} // namespace kiln
