#include "core/formats/files.h"
#include "core/formats/json_reading.h"
#include "core/formats/workspace_file.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/step_kinds.h"
#include "core/model/text.h"
#include "core/model/variants.h"

namespace kiln {
namespace json {
namespace {

using Kind = JsonNode::Kind;

void checkDepth(int depth)
{
    if (depth > limits::nesting)
        refuse("This is nested too deeply: the limit is {} levels.", limits::nesting);
}

Value nestedValue(const JsonNode& node, int depth)
{
    checkDepth(depth);
    const auto inner = [&](const JsonNode& item) { return nestedValue(item, depth + 1); };
    switch (node.kind) {
    case Kind::Null: return {};
    case Kind::List: return {listOf(inner)(node)};
    case Kind::Object:
        return {membersOf([&](const JsonNode& member) { return Field{member.key, inner(member)}; })(node)};
    default: return {node.text};
    }
}

Value value(const JsonNode& node)
{
    return nestedValue(node, 0);
}

/// A list, which may be given as its only item.
template<auto Read>
std::vector<std::string> several(const JsonNode& node)
{
    return node.kind == Kind::List ? listOf(Read)(node) : std::vector{Read(node)};
}

std::vector<Formula> pair(const JsonNode& node)
{
    auto items = listOf(word)(node);
    if (items.size() != 2)
        refuse("Two items are needed here, not {}.", items.size());
    return items;
}

std::string identifier(const std::string& name)
{
    if (!isIdentifier(name))
        refuse("{} cannot be used in expressions: a name takes letters, digits and _, and starts with no digit.",
               inQuotes(name));
    return name;
}

Param param(const JsonNode& node)
{
    if (node.kind != Kind::Object)
        return {identifier(node.key), word(node)};
    const Object entry(node, {"value", "text", "guessed"});
    const bool isText = entry.oneOf({"value", "text"}) == "text";
    return {identifier(node.key), entry.required(isText ? "text" : "value", word), isText,
            entry.optional("guessed", flag), entry.note()};
}

Definition definition(const JsonNode& node)
{
    if (node.kind == Kind::Flag)
        return {node.key, flag(node) ? "1" : "0"};
    return {node.key, node.kind == Kind::Null ? "" : word(node)};
}

std::string options(const JsonNode& node)
{
    return fmt::format("{}", fmt::join(several<text>(node), " "));
}

std::string fileName(const JsonNode& node)
{
    if (text(node).empty())
        refuse("A file's path is needed here.");
    return text(node);
}

ProgramSpec program(const JsonNode& node)
{
    const Object entry(node,
                       {"sources", "defines", "typedefs", "include", "options", "template", "link", "spirv", "binary"});
    entry.oneOf({"sources", "spirv", "binary"});
    return {.name = node.key,
            .sources = entry.optional("sources", several<text>),
            .defines = entry.optional("defines", membersOf(definition)),
            .typedefs = entry.optional("typedefs", membersOf(definition)),
            .include = entry.optional("include", several<text>),
            .options = entry.optional("options", options),
            .isTemplate = entry.optional("template", flag),
            .link = entry.optional("link", several<text>),
            .spirv = entry.optional("spirv", fileName),
            .binary = entry.optional("binary", fileName),
            .note = entry.note()};
}

Init::Python python(const JsonNode& node)
{
    const std::string given = text(node);
    const std::size_t colon = given.rfind(':');
    if (colon == 0 || colon == std::string::npos || colon + 1 == given.size())
        refuse("Name a file and a function in it, as \"reference.py:softmax\", not {}.", inQuotes(given));
    return {given.substr(0, colon), given.substr(colon + 1)};
}

Init init(const JsonNode& node)
{
    const std::vector<std::string> forms{"fill", "range",  "random", "values", "expr",
                                         "file", "python", "buffer", "variant"};
    const Object entry(node, {"fill", "range", "random", "seed", "values", "cycle", "expr", "file", "scale", "array",
                              "python", "buffer", "variant"});
    const std::string form = entry.oneOf(forms);
    for (const auto& [key, owner] :
         {std::pair{"seed", "random"}, {"cycle", "values"}, {"scale", "file"}, {"array", "file"}}) {
        if (entry.has(key) && form != owner)
            refuse("\"{}\" goes only with \"{}\".", key, owner);
    }
    Init result{.note = entry.note()};
    if (form == "fill") {
        result.form = Init::Fill{entry.required(form, value)};
    } else if (form == "range") {
        const auto range = entry.required(form, pair);
        result.form = Init::Range{range[0], range[1]};
    } else if (form == "random") {
        const auto range = entry.required(form, pair);
        result.form = Init::Random{range[0], range[1], entry.optional("seed", word)};
    } else if (form == "values") {
        result.form = Init::Values{entry.required(form, listOf(value)), entry.optional("cycle", flag)};
    } else if (form == "expr") {
        result.form = Init::Expr{entry.required(form, value)};
    } else if (form == "file") {
        result.form =
            Init::File{entry.required(form, fileName), entry.optional("scale", word), entry.optional("array", text)};
    } else if (form == "python") {
        result.form = entry.required(form, python);
    } else if (form == "variant") {
        result.form = Init::Variant{entry.required(form, text)};
    } else {
        result.form = Init::Buffer{entry.required(form, text)};
    }
    return result;
}

std::optional<ImageFormat> imageFormat(const JsonNode& node)
{
    const Object entry(node, {"order", "channel"});
    return ImageFormat{entry.required("order", [](const JsonNode& name) { return imageOrderNamed(text(name)); }),
                       entry.required("channel", [](const JsonNode& name) { return imageChannelNamed(text(name)); })};
}

BufferSpec buffer(const JsonNode& node)
{
    const Object entry(node, {"type", "shape", "init", "guessed", "memory", "parent", "offset", "image", "array"});
    return {.name = node.key,
            .type = entry.optional("type", text),
            .shape = entry.optional("shape", several<word>),
            .init = entry.optional("init", init),
            .guessed = entry.optional("guessed", flag),
            .note = entry.note(),
            .memory = entry.optional("memory", [](const JsonNode& name) { return memoryKindNamed(text(name)); }),
            .parent = entry.optional("parent", text),
            .offset = entry.optional("offset", word),
            .image = entry.optional("image", imageFormat),
            .isArray = entry.optional("array", flag)};
}

Value arguments(const JsonNode& node)
{
    if (node.kind != Kind::List)
        require(node, Kind::Object);
    return value(node);
}

LaunchSpec launch(const Object& entry)
{
    return {.kernel = entry.required("launch", text),
            .program = entry.optional("program", text),
            .global = entry.required("global", several<word>),
            .local = entry.optional("local", several<word>),
            .offset = entry.optional("offset", several<word>),
            .args = entry.has("args") ? entry.required("args", arguments) : Value{Value::Fields{}},
            .bytes = entry.optional("bytes", word),
            .flops = entry.optional("flops", word),
            .guessed = entry.optional("guessed", listOf(text))};
}

bool onlyTrue(const JsonNode& node)
{
    if (!flag(node))
        refuse("The value here is true. To leave the step out, add \"disabled\": true.");
    return true;
}

/// The keys that a step may have: those of the kinds that it names, or of every kind if it names none.
std::vector<std::string> stepKeys(const JsonNode& node, const std::vector<std::string>& kinds)
{
    std::vector<std::string> keys = kinds;
    keys.insert(keys.end(), {"id", "queue", "after", "disabled"});
    const bool hasKind = std::ranges::any_of(kinds, [&](const std::string& kind) { return node.find(kind); });
    if (!hasKind || node.find("launch"))
        keys.insert(keys.end(), {"program", "global", "local", "offset", "args", "bytes", "flops", "guessed"});
    if (!hasKind || node.find("repeat"))
        keys.insert(keys.end(), {"as", "steps"});
    for (const Step& blank : blankSteps()) {
        const StepParts parts = partsOf(blank);
        for (const Operand& operand : parts.operands) {
            if ((!hasKind || node.find(parts.keyword)) && !contains(keys, operand.key))
                keys.emplace_back(operand.key);
        }
    }
    return keys;
}

/// Reads a step that consists of its operands.
void readOperands(const Object& entry, Step& step)
{
    const StepParts parts = partsOf(step);
    if (parts.operands.empty())
        entry.required(parts.keyword, onlyTrue);
    for (const Operand& operand : parts.operands)
        textOf(step, operand) = operand.kind == Operand::Kind::Formula ? entry.required(operand.key, word)
                                                                       : entry.required(operand.key, text);
}

Step step(const JsonNode& node, int depth)
{
    std::vector<std::string> kinds;
    for (const Step& blank : blankSteps())
        kinds.emplace_back(partsOf(blank).keyword);
    const Object entry(node, stepKeys(node, kinds));
    const std::string kind = entry.oneOf(kinds);
    Step result{.id = entry.optional("id", text),
                .note = entry.note(),
                .queue = entry.optional("queue", text),
                .after = entry.optional("after", several<text>),
                .isDisabled = entry.optional("disabled", flag)};
    if (kind == "launch") {
        result.action = launch(entry);
    } else if (kind == "repeat") {
        checkDepth(depth);
        result.action =
            RepeatSpec{entry.required(kind, word),
                       entry.optional("as", [](const JsonNode& name) { return identifier(text(name)); }),
                       entry.required("steps", listOf([&](const JsonNode& item) { return step(item, depth + 1); }))};
    } else if (kind == "swap") {
        const auto names = entry.required(kind, pair);
        result.action = SwapSpec{names[0], names[1]};
    } else {
        result.action = blankSteps().begin()[std::ranges::find(kinds, kind) - kinds.begin()].action;
        readOperands(entry, result);
    }
    return result;
}

QueueSpec queue(const JsonNode& node)
{
    if (node.key.empty())
        refuse("A queue needs a name.");
    const Object entry(node, {"out_of_order"});
    return {node.key, entry.optional("out_of_order", flag), entry.note()};
}

CheckSpec check(const JsonNode& node)
{
    const Object entry(node, {"buffer", "expect", "atol", "rtol", "ulp"});
    return {entry.required("buffer", text), entry.required("expect", init), entry.optional("atol", word),
            entry.optional("rtol", word),   entry.optional("ulp", word),    entry.note()};
}

std::optional<TuneSpec> tune(const JsonNode& node)
{
    const Object entry(node, {"space", "where", "atol", "rtol", "ulp"});
    const auto choices = [](const JsonNode& member) { return Field{member.key, value(member)}; };
    return TuneSpec{entry.optional("space", membersOf(choices)),
                    entry.optional("where", several<word>),
                    entry.note(),
                    entry.optional("atol", word),
                    entry.optional("rtol", word),
                    entry.optional("ulp", word)};
}

std::vector<Step> steps(const JsonNode& node)
{
    return listOf([](const JsonNode& item) { return step(item, 1); })(node);
}

VariantSpec variant(const JsonNode& node)
{
    checkVariantName(node.key);
    const Object entry(node, {"params", "steps"});
    VariantSpec result{.name = node.key, .note = entry.note()};
    result.params = entry.optional("params", membersOf(param));
    if (entry.has("steps"))
        result.steps = entry.required("steps", steps);
    return result;
}

Definition setting(const JsonNode& node)
{
    return {identifier(node.key), word(node)};
}

template<typename Read>
auto atMost(std::size_t limit, Read read)
{
    return [=](const JsonNode& node) {
        if (node.items.size() > limit)
            refuse("There are {}, and the limit is {}.", formatCount(node.items.size()), formatCount(limit));
        return read(node);
    };
}

void checkFormat(const JsonNode& node)
{
    require(node, Kind::Number);
    const std::uint64_t format = evaluate(node.text, {}).toSize();
    if (format > workspaceFormat)
        refuse("The workspace has format {}, and this Kiln reads format {}. Open it with a newer Kiln.", format,
               workspaceFormat);
    if (format == 0)
        refuse("There is no format 0; write \"format\": {}.", workspaceFormat);
}

} // namespace
} // namespace json

Workspace parseWorkspace(std::string_view text)
{
    using namespace json;
    const JsonNode root = parseJson(text);
    // The format is checked first, since a newer format's keys would otherwise only be reported as unknown.
    if (const JsonNode* format = root.find("format"))
        at("format", [&] { checkFormat(*format); });
    const Object entry(root, {"format", "params", "programs", "buffers", "queues", "steps", "variants", "chosen",
                              "sizes", "checks", "tune"});
    if (!entry.has("format"))
        refuse("The key \"format\" is missing; a workspace starts with \"format\": {}.", workspaceFormat);
    Workspace workspace{.note = entry.note(),
                        .params = entry.optional("params", membersOf(param)),
                        .programs = entry.optional("programs", membersOf(program)),
                        .buffers = entry.optional("buffers", membersOf(buffer)),
                        .steps = entry.optional("steps", steps),
                        .checks = entry.optional("checks", listOf(check)),
                        .tune = entry.optional("tune", tune),
                        .queues = entry.optional("queues", membersOf(queue))};
    workspace.variants = entry.optional("variants", atMost(limits::variants, membersOf(variant)));
    workspace.chosen = entry.optional("chosen", json::text);
    workspace.sizes = entry.optional("sizes", atMost(limits::sizes, listOf(membersOf(setting))));
    at("chosen", [&] { applyChosenVariant(workspace); });
    return workspace;
}

Workspace loadWorkspace(const std::filesystem::path& path)
{
    const TextFile file = readText(path, limits::workspaceBytes);
    Workspace workspace;
    if (const Outcome outcome = attempt([&] { workspace = parseWorkspace(file.text); }); !outcome.ok())
        refuse("{}: {}", path.filename().string(), outcome.text());
    return workspace;
}

} // namespace kiln
