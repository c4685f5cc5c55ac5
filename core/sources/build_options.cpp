#include "core/sources/build_options.h"

#include "core/model/text.h"

#include <QProcess>
#include <QRegularExpression>

#include <fmt/format.h>

namespace kiln {
namespace {

constexpr std::array<std::string_view, 3> preprocessorFlags{"-I", "-D", "-U"}; // in the order of BuildOption::Kind

QRegularExpression wholeOf(const char* pattern)
{
    return QRegularExpression(QString("\\A(?:%1\n)\\z").arg(pattern), QRegularExpression::ExtendedPatternSyntaxOption);
}

/// No pattern takes a quote or a stray space, since a driver splits the options again.
bool isAllowedOption(const std::string& option)
{
    static const QRegularExpression allowed = wholeOf(R"(
        # The standard's options and the vendors' share these prefixes.
          -(cl|nv|ze|qcom)-(?![\w-]*(dump|save|(?<!register-)file|output|path|dir\b|plugin|temps))[\w-]+
              (=[\w.,+-]+ | [ ](\d+|sm_\d+[a-z]?))?
        | -create-library | -enable-link-options
        | -x[ ]?(cl|clc\+\+|clcpp|spir) | -spir-std=[\d.]+ | -std=[\w.+]+
        | -v | -w | -W([\w+\#-]+(=[\w+\#-]+)?) | -pedantic(-errors)? | -Rpass(-missed|-analysis)?(=[\w.*|-]+)?
        | -O([0-5gsz]|fast)? | -g([0-3]|line-tables-only|dwarf(-[2-5])?)?
        # Many of clang's -f and -m options write files, so these are listed by name.
        | -f(no-)?(fast-math|finite-math-only|unsafe-math-optimizations|associative-math|reciprocal-math|approx-func
              |signed-zeros|trapping-math|math-errno|rounding-math|honor-nans|honor-infinities|strict-aliasing
              |strict-overflow|wrapv|signed-char|unsigned-char|builtin(-\w+)?|inline(-functions|-hint-functions)?
              |unroll-loops|vectorize|slp-vectorize|jump-tables|blocks|preserve-vec3-type|native-half-type
              |caret-diagnostics|color-diagnostics|show-column|spell-checking|diagnostics-show-option
              |bin-(source|llvmir|amdil|exe|hsail|bif30|encrypt)|use-native|kernel-vectorizer|kernel-unroller)
        | -f(fp-contract|fp-model|denormal-fp-math(-f32)?|error-limit|macro-backtrace-limit|bracket-depth
              |template-depth|constexpr-depth|constexpr-steps|kernel-vectorizer|kernel-unroller)=[\w,-]+
        | -m(no-)?(wavefrontsize64|cumode|unsafe-fp-atomics|xnack|sram-ecc|amdgpu-ieee)
        | -m(cpu|arch|code-object-version)=[\w:+-]+
        # Qualcomm's -Wf, hands any option to its front end, so only this one is taken.
        | -Wf,--force_disable_spir
        | -legacy | -profiling | -cmc | -vc-codegen | -auto-prefetch-level=\d)");
    return allowed.match(QString::fromStdString(option)).hasMatch();
}

std::string quotedWord(const std::string& word)
{
    // A quote beside an escaped one would be misread, so only the blanks are put between quotes.
    static const QRegularExpression blanks("(\\s+)");
    return QString::fromStdString(replaced(word, "\"", R"(""")")).replace(blanks, R"("\1")").toStdString();
}

} // namespace

std::vector<std::string> optionWords(const std::string& options)
{
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(options)))
        words.push_back(word.toStdString());
    return words;
}

std::vector<BuildOption> classifyOptions(const std::vector<std::string>& words)
{
    std::vector<BuildOption> options;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const bool hasNext = word + 1 != words.end();
        if (const auto* flag = std::ranges::find(preprocessorFlags, word->substr(0, 2));
            flag != preprocessorFlags.end()) {
            options.push_back({static_cast<BuildOption::Kind>(flag - preprocessorFlags.begin()),
                               word->size() == 2 && hasNext ? *++word : word->substr(2)});
            continue;
        }
        std::string text = *word;
        // A word without a dash is the value of the option before it, and so is all that follows -Xclang and its kin.
        if (hasNext && (!word[1].starts_with('-') || text.starts_with("-X") || text == "-mllvm"))
            text += " " + *++word;
        options.push_back({isAllowedOption(text) ? BuildOption::Kind::Driver : BuildOption::Kind::Forbidden, text});
    }
    return options;
}

std::string printOptions(const std::vector<BuildOption>& options)
{
    std::vector<std::string> words;
    for (const auto& [kind, text] : options) {
        const auto flag = static_cast<std::size_t>(kind);
        words.push_back(flag < preprocessorFlags.size() ? std::string(preprocessorFlags[flag]) + quotedWord(text)
                                                        : text);
    }
    return fmt::to_string(fmt::join(words, " "));
}

} // namespace kiln
