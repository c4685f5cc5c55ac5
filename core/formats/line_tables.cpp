#include "core/formats/line_tables.h"

#include "core/model/text.h"

#include <charconv>
#include <map>
#include <sstream>
#include <unordered_map>

namespace kiln {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::vector<std::string_view> rowsOf(std::string_view text)
{
    std::vector<std::string_view> rows;
    for (std::size_t at = 0; at < text.size(); at += rows.back().size() + 1)
        rows.push_back(text.substr(at, text.find('\n', at) - at));
    return rows;
}

/// The number after `label`; -1 if there is none.
int numberAfter(std::string_view row, std::string_view label)
{
    const std::size_t at = row.find(label);
    const std::string_view digits = at == nowhere ? "" : trimmed(row.substr(at + label.size()));
    int number = -1;
    std::from_chars(digits.begin(), digits.end(), number);
    return number;
}

/// The text between the quote at `open` and the next.
std::string_view quotedAt(std::string_view row, std::size_t open)
{
    return open == nowhere ? "" : row.substr(open + 1, row.find('"', open + 1) - open - 1);
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

class CodeTracer
{
public:
    TracedCode::Origin originAt(std::string_view file, int line)
    {
        const std::size_t position = std::ranges::find(m_code.files, file) - m_code.files.begin();
        if (position == m_code.files.size())
            m_code.files.emplace_back(file);
        return {position, std::max(line, 0)};
    }

    void add(std::string_view row, TracedCode::Origin origin = {})
    {
        if (trimmed(row).empty() && (m_code.text.empty() || m_code.text.ends_with("\n\n")))
            return;
        m_code.text.append(row).append("\n");
        m_code.origins.push_back(origin);
    }

    TracedCode take() { return std::move(m_code); }

private:
    TracedCode m_code;
};

} // namespace

TracedCode traceAssembly(std::string_view text)
{
    const std::vector<std::string_view> rows = rowsOf(text);
    std::map<int, std::string_view> files; // PTX has them at its end
    for (const std::string_view row : rows) {
        if (const std::size_t close = row.rfind('"'); trimmed(row).starts_with(".file") && close != nowhere)
            files[numberAfter(row, ".file")] = quotedAt(row, row.rfind('"', close - 1));
    }
    CodeTracer tracer;
    TracedCode::Origin origin;
    bool isDebugSection = false;
    for (const std::string_view row : rows) {
        const std::string_view code = trimmed(row);
        if (startsWithAny(code, {".section", ".text", ".amdgpu_metadata", ".entry", ".visible", ".func"}))
            isDebugSection = code.find(".debug_") != nowhere || code == ".amdgpu_metadata";
        if (startsWithAny(code, {".loc ", ".loc\t"})) {
            int file = 0, line = 0;
            std::istringstream(std::string(code.substr(4))) >> file >> line;
            origin = tracer.originAt(files[file], line);
        } else if (!isDebugSection
                   && !startsWithAny(code, {".file", ".cfi_", ".Ltmp", ".Lfunc_", "$L__tmp", "$L__func_"})) {
            if (code == "}" || startsWithAny(code, {".size", ".entry", ".visible", ".func"}))
                origin = {};
            const bool isInstruction = !code.empty()
                                    && (std::islower(static_cast<unsigned char>(code.front())) || code.front() == '@')
                                    && code.size() < row.size() && row.front() != code.front();
            tracer.add(row, isInstruction ? origin : TracedCode::Origin());
        }
    }
    return tracer.take();
}

TracedCode traceLlvm(std::string_view text)
{
    const std::vector<std::string_view> rows = rowsOf(text);
    std::unordered_map<int, std::string_view> nodes;
    for (const std::string_view row : rows) {
        if (row.starts_with('!'))
            nodes[numberAfter(row, "!")] = row;
    }
    CodeTracer tracer;
    for (const std::string_view row : rows) {
        if (row.find("@llvm.dbg.") != nowhere || trimmed(row).starts_with("#dbg_")
            || (row.starts_with('!') && (row.find("!DI") != nowhere || row.starts_with("!llvm.dbg"))))
            continue;
        constexpr std::string_view mark = " !dbg !";
        const std::size_t at = row.find(mark);
        if (at == nowhere || at == 0) {
            tracer.add(row);
            continue;
        }
        const std::string_view location = nodes[numberAfter(row, mark)];
        const std::string_view file = nodes[numberAfter(nodes[numberAfter(location, "scope: !")], "file: !")];
        const std::size_t end = std::min(row.find_first_not_of("0123456789", at + mark.size()), row.size());
        tracer.add(std::string(row.substr(0, at - (row[at - 1] == ','))).append(row.substr(end)),
                   row.starts_with(' ')
                       ? tracer.originAt(quotedAt(file, file.find('"')), numberAfter(location, "line:"))
                       : TracedCode::Origin());
    }
    return tracer.take();
}

TracedCode traceDisassembly(std::string_view text)
{
    CodeTracer tracer;
    TracedCode::Origin origin;
    bool isWanted = false;
    for (std::string_view row : rowsOf(text)) {
        if (row.ends_with(">:")) {
            row.remove_prefix(row.find(' ') + 1);
            isWanted = !startsWithAny(row, {"<deregister_tm_clones>", "<register_tm_clones>", "<__do_global_dtors_aux>",
                                            "<frame_dummy>", "<call_weak_fn>"});
            origin = {};
            if (isWanted) {
                tracer.add({});
                tracer.add(row);
            }
        } else if (isWanted && row.find(":\t") != nowhere) {
            tracer.add(row, origin);
        } else if (const std::size_t colon = row.rfind(':'); isWanted && colon != nowhere && !row.ends_with(':')) {
            origin = tracer.originAt(row.substr(0, colon), numberAfter(row.substr(colon), ":"));
        }
    }
    return tracer.take();
}

} // namespace kiln
