#include "core/language/assist/builtins.h"

#include "core/language/layout.h"
#include "core/language/translation_unit.h"
#include "core/model/text.h"

#include <map>

namespace kiln::clang {

std::vector<Completion> readBuiltins(std::vector<std::string> arguments)
{
    arguments.emplace_back("-cl-no-stdinc");
    const std::string main = "#include \"" KILN_CLANG_HEADERS "/opencl-c.h\"\n";
    const IndexHandle index(clang_createIndex(0, 0), clang_disposeIndex);
    const UnitHandle unit = parse(index.get(), mainFile, arguments, {{mainFile, main.data(), main.size()}});

    std::map<std::string, std::vector<CXCursor>> functions;
    for (const CXCursor cursor : childrenOf(clang_getTranslationUnitCursor(unit.get()))) {
        if (cursor.kind == CXCursor_FunctionDecl)
            functions[nameOf(cursor)].push_back(cursor);
    }
    std::vector<Completion> builtins;
    for (const auto& [name, overloads] : functions) {
        const CXType type = clang_getCursorType(overloads.front());
        std::vector<std::string> parameters;
        for (int i = 0; i < clang_getNumArgTypes(type); ++i)
            parameters.push_back(take(clang_getTypeSpelling(clang_getArgType(type, i))));
        if (clang_isFunctionTypeVariadic(type))
            parameters.emplace_back("...");
        const std::string signature =
            fmt::format("{} ({})", spellingOf(clang_getResultType(type)), fmt::join(parameters, ", "));
        builtins.push_back({name, Completion::Kind::Builtin,
                            overloads.size() > 1 ? plural(overloads.size(), "overload") : readable(signature)});
    }
    for (const std::string& word : split("kernel global local constant private read_only write_only read_write", ' ')) {
        builtins.push_back({word, Completion::Kind::Keyword});
        builtins.push_back({"__" + word, Completion::Kind::Keyword});
    }
    for (const std::string& word : split("restrict inline true false vec_step", ' '))
        builtins.push_back({word, Completion::Kind::Keyword});
    for (const std::string& name :
         split("bool half image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t", ' '))
        builtins.push_back({name, Completion::Kind::Type});
    return builtins;
}

} // namespace kiln::clang
