#include "core/formats/json_tree.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

#include <nlohmann/json.hpp>

#include <unordered_set>

namespace kiln {
namespace {

using Kind = JsonNode::Kind;
using Json = nlohmann::json;

// A nested step takes two levels, its object and its list, and the innermost step has a few of its own.
constexpr std::size_t deepest = 2 * limits::nesting + 8;
// Two bytes of text become a node of a hundred, so the limit on a file's size alone would allow gigabytes.
constexpr std::size_t mostValues = 2'000'000;

/// How many items each list and object can have, in the order that they open. Refuses too many before any is made.
std::vector<std::uint32_t> countItems(std::string_view text)
{
    std::vector<std::uint32_t> counts;
    std::vector<std::size_t> open;
    std::size_t values = 0;
    bool isInString = false;
    for (std::size_t i = 0; i < text.size() && open.size() <= deepest; ++i) {
        const char c = text[i];
        if (isInString || c == '"') {
            i += c == '\\' ? 1 : 0;
            isInString = isInString != (c == '"');
        } else if (c == '[' || c == '{') {
            open.push_back(counts.size());
            counts.push_back(1);
            ++values;
        } else if (c == ',' && !open.empty()) {
            ++counts[open.back()];
            ++values;
        } else if ((c == ']' || c == '}') && !open.empty()) {
            open.pop_back();
        }
        if (values > mostValues)
            refuse("It has more than the limit of {} values. Put large data in files.", formatCount(mostValues));
    }
    return counts;
}

/// Gives a hint for a common mistake in hand-written or pasted JSON, at the start of `rest`.
std::string_view hintFor(std::string_view before, std::string_view rest, std::string_view reason)
{
    if (rest.starts_with('/') || rest.starts_with('#'))
        return " JSON has no comments; give the entry a \"note\".";
    if (trimmed(before).ends_with(',') && (rest.starts_with('}') || rest.starts_with(']')))
        return " Remove the comma before it.";
    if (rest.starts_with("\u00a0"))
        return " That is a no-break space; type an ordinary one.";
    if (rest.starts_with("“") || rest.starts_with("”") || rest.starts_with('\''))
        return " JSON takes only straight double quotes.";
    if (rest.starts_with('N') || rest.starts_with('I'))
        return R"( Write "nan" or "inf", and any name, in quotes.)";
    return reason.find("UTF-8") != std::string_view::npos ? " Save the file as UTF-8." : "";
}

class Builder : public nlohmann::json_sax<Json>
{
public:
    explicit Builder(std::string_view text)
        : m_text(text)
        , m_counts(countItems(text))
    {
    }

    bool null() override { return add(Kind::Null, ""); }
    bool boolean(bool value) override { return add(Kind::Flag, value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override { return add(Kind::Number, std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(Kind::Number, std::to_string(value)); }
    bool number_float(number_float_t, const string_t& text) override
    {
        return add(Kind::Number, replaced(text, ",", ".")); // the lexer puts in the locale's decimal point
    }
    bool string(string_t& text) override { return add(Kind::String, std::move(text)); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(Kind::Object); }
    bool start_array(std::size_t) override { return open(Kind::List); }
    bool key(string_t& text) override
    {
        m_key = std::move(text);
        return true;
    }

    bool end_object() override
    {
        std::unordered_set<std::string_view> keys;
        for (const JsonNode& member : m_open.back()->items) {
            if (!keys.insert(member.key).second)
                at(place(), [&] { refuse("The key {} is given twice.", inQuotes(member.key)); });
        }
        return end_array();
    }

    bool end_array() override
    {
        m_open.pop_back();
        return true;
    }

    bool parse_error(std::size_t position, const std::string&, const Json::exception& error) override
    {
        const std::string_view before = m_text.substr(0, position > 0 ? position - 1 : 0);
        const std::string_view rest = m_text.substr(before.size());
        std::string_view reason = error.what();
        const auto dash = reason.find(" - ");
        reason.remove_prefix(dash == std::string_view::npos ? reason.find("] ") + 2 : dash + 3);
        reason = reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200));
        refuse("Line {}, column {} is not valid JSON: {}.{}", std::ranges::count(before, '\n') + 1,
               before.size() - before.rfind('\n'), reason, hintFor(before, rest, reason));
    }

    JsonNode root;

private:
    JsonNode& next()
    {
        JsonNode& node = m_open.empty() ? root : m_open.back()->items.emplace_back();
        node.key = std::exchange(m_key, {});
        return node;
    }

    bool add(Kind kind, std::string text)
    {
        JsonNode& node = next();
        node.kind = kind;
        node.text = std::move(text);
        return true;
    }

    bool open(Kind kind)
    {
        if (m_open.size() >= deepest)
            refuse("The file is nested too deeply: the limit is {} levels.", limits::nesting);
        m_open.push_back(&next());
        m_open.back()->kind = kind;
        m_open.back()->items.reserve(m_counts.at(m_opened++));
        return true;
    }

    std::string place() const
    {
        std::string path;
        for (std::size_t i = 1; i < m_open.size(); ++i) {
            const JsonNode& parent = *m_open[i - 1];
            path = joinPlace(path, parent.kind == Kind::List ? indexPlace(parent.items.size() - 1) : m_open[i]->key);
        }
        return path;
    }

    std::string_view m_text;
    std::vector<std::uint32_t> m_counts;
    std::size_t m_opened = 0;
    std::vector<JsonNode*> m_open;
    std::string m_key;
};

std::string quote(const std::string& text)
{
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

void print(const JsonNode& node, std::size_t indent, bool oneLine, std::string& out)
{
    if (node.kind < Kind::List) {
        out += node.kind == Kind::Null ? "null" : node.kind == Kind::String ? quote(node.text) : node.text;
        return;
    }
    constexpr std::size_t itemsInRow = 16;
    const bool isList = node.kind == Kind::List;
    const bool isPlain =
        isList && std::ranges::all_of(node.items, [](const auto& item) { return item.kind < Kind::List; });
    oneLine = oneLine || node.oneLine || node.items.empty() || (isPlain && node.items.size() <= itemsInRow);
    out += isList ? '[' : '{';
    for (std::size_t i = 0; i < node.items.size(); ++i) {
        out += i == 0 ? "" : ",";
        if (!oneLine && (!isPlain || i % itemsInRow == 0))
            out.append("\n").append(indent + 2, ' ');
        else if (i > 0)
            out += ' ';
        if (!isList)
            out += quote(node.items[i].key) + ": ";
        print(node.items[i], indent + 2, oneLine, out);
    }
    if (!oneLine)
        out.append("\n").append(indent, ' ');
    out += isList ? ']' : '}';
}

} // namespace

const JsonNode* JsonNode::find(std::string_view name) const
{
    const auto found = std::ranges::find(items, name, &JsonNode::key);
    return kind != Kind::Object || found == items.end() ? nullptr : &*found;
}

JsonNode parseJson(std::string_view text)
{
    Builder builder(text);
    Json::sax_parse(text, &builder);
    return std::move(builder.root);
}

std::string printJson(const JsonNode& node)
{
    std::string out;
    print(node, 0, false, out);
    return out + '\n';
}

bool isJsonNumber(std::string_view text)
{
    // "-0" would come back as 0.
    return !text.empty() && text != "-0" && text.find_first_not_of("0123456789+-.eE") == std::string_view::npos
        && Json::accept(text);
}

} // namespace kiln
