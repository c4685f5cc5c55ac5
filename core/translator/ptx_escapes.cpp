#include "core/translator/ptx_escapes.h"

#include <cctype>
#include <vector>

namespace kiln::cuda {

std::string withEscapedRegisters(std::string source)
{
    const auto isLetter = [&](std::size_t at) {
        return at < source.size() && std::isalpha(static_cast<unsigned char>(source[at]));
    };
    for (std::size_t at = source.find("asm"); at < source.size(); at = source.find("asm", at + 1)) {
        const std::size_t opening = source.find_first_not_of("_volatie \t\r\n", at + 3);
        if (opening == std::string::npos || source[opening] != '(' || (at > 0 && isLetter(at - 1)))
            continue;
        std::vector<std::size_t> registers;
        bool isInString = false;
        for (at = opening + 1; at < source.size() && (isInString || (source[at] != ':' && source[at] != ')')); ++at) {
            isInString ^= source[at] == '"';
            if (isInString && source[at] == '%' && isLetter(at + 1) && isLetter(at + 2))
                registers.push_back(at);
            else if (isInString && (source[at] == '\\' || (source[at] == '%' && source[at + 1] == '%')))
                ++at;
        }
        for (auto sign = registers.rbegin(); at < source.size() && source[at] == ':' && sign != registers.rend();
             ++sign)
            source.insert(*sign, "%");
    }
    return source;
}

} // namespace kiln::cuda
