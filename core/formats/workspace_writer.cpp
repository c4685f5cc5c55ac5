#include "core/formats/files.h"
#include "core/formats/json_tree.h"
#include "core/formats/workspace_file.h"
#include "core/model/overloaded.h"
#include "core/model/step_kinds.h"
#include "core/model/variants.h"

namespace kiln {
namespace writing { // the reader has functions of the same names
namespace {

using Kind = JsonNode::Kind;

JsonNode text(const std::string& content)
{
    return {Kind::String, content};
}

JsonNode word(const std::string& content)
{
    return {isJsonNumber(content) ? Kind::Number : Kind::String, content};
}

template<typename Items, typename Write>
JsonNode listOf(const Items& items, Write write)
{
    JsonNode list{Kind::List};
    list.items.reserve(items.size());
    for (const auto& item : items)
        list.items.push_back(write(item));
    return list;
}

template<typename Items, typename Write>
JsonNode membersOf(const Items& items, Write write)
{
    JsonNode object = listOf(items, write);
    object.kind = Kind::Object;
    for (std::size_t i = 0; i < items.size(); ++i)
        object.items[i].key = items[i].name;
    return object;
}

class Object
{
public:
    Object& always(std::string key, JsonNode member)
    {
        member.key = std::move(key);
        m_node.items.push_back(std::move(member));
        return *this;
    }

    /// Leaves out what is empty.
    Object& optional(std::string key, JsonNode member)
    {
        return member.text.empty() && member.items.empty() ? *this : always(std::move(key), std::move(member));
    }

    Object& flag(std::string key, bool isSet) { return optional(std::move(key), {Kind::Flag, isSet ? "true" : ""}); }

    JsonNode finish(const std::string& note, bool oneLine = false)
    {
        optional("note", text(note));
        m_node.oneLine = oneLine;
        return std::move(m_node);
    }

private:
    JsonNode m_node{Kind::Object};
};

JsonNode value(const Value& content);

JsonNode fields(const Value::Fields& members)
{
    return membersOf(members, [](const Field& field) { return value(field.value); });
}

JsonNode value(const Value& content)
{
    const Overloaded write{
        [](std::monostate) { return JsonNode(); },
        [](const std::string& formula) {
            return formula == "true" || formula == "false" ? JsonNode{Kind::Flag, formula} : word(formula);
        },
        [](const Value::List& items) { return listOf(items, value); },
        [](const Value::Fields& members) { return fields(members); },
    };
    JsonNode node = std::visit(write, content.content);
    node.oneLine = true;
    return node;
}

JsonNode pair(const std::string& first, const std::string& second, JsonNode (*write)(const std::string&))
{
    return {Kind::List, "", {write(first), write(second)}};
}

JsonNode param(const Param& entry)
{
    if (!entry.isText && !entry.guessed && entry.note.empty())
        return word(entry.value);
    return Object()
        .always(entry.isText ? "text" : "value", entry.isText ? text(entry.value) : word(entry.value))
        .flag("guessed", entry.guessed)
        .finish(entry.note, true);
}

JsonNode program(const ProgramSpec& entry)
{
    const auto definition = [](const Definition& item) { return word(item.value); };
    Object object;
    if (!entry.isCompiled())
        object.always("sources", listOf(entry.sources, text));
    return object.optional("spirv", text(entry.spirv))
        .optional("binary", text(entry.binary))
        .optional("defines", membersOf(entry.defines, definition))
        .optional("typedefs", membersOf(entry.typedefs, definition))
        .optional("include", listOf(entry.include, text))
        .optional("options", text(entry.options))
        .flag("template", entry.isTemplate)
        .optional("link", listOf(entry.link, text))
        .finish(entry.note);
}

JsonNode init(const Init& entry)
{
    Object object;
    bool oneLine = true;
    const Overloaded write{
        [&](std::monostate) { object.always("fill", word("0")); },
        [&](const Init::Fill& form) { object.always("fill", value(form.value)); },
        [&](const Init::Range& form) { object.always("range", pair(form.start, form.step, word)); },
        [&](const Init::Random& form) {
            object.always("random", pair(form.low, form.high, word)).optional("seed", word(form.seed));
        },
        [&](const Init::Values& form) {
            object.always("values", listOf(form.values, value)).flag("cycle", form.cycle);
            oneLine = form.values.size() <= 16;
        },
        [&](const Init::Expr& form) { object.always("expr", value(form.formula)); },
        [&](const Init::File& form) {
            object.always("file", text(form.path))
                .optional("array", text(form.array))
                .optional("scale", word(form.scale));
        },
        [&](const Init::Python& form) { object.always("python", text(form.path + ":" + form.function)); },
        [&](const Init::Variant& form) { object.always("variant", text(form.name)); },
        [&](const Init::Buffer& form) { object.always("buffer", text(form.name)); },
    };
    std::visit(write, entry.form);
    return object.finish(entry.note, oneLine);
}

JsonNode imageFormat(const ImageFormat& format)
{
    return Object().always("order", text(format.order)).always("channel", text(format.channel)).finish("", true);
}

JsonNode buffer(const BufferSpec& entry)
{
    return Object()
        .optional("type", text(entry.type))
        .optional("image", entry.image ? imageFormat(*entry.image) : JsonNode())
        .flag("array", entry.isArray)
        .optional("shape", listOf(entry.shape, word))
        .optional("memory", text(entry.memory == MemoryKind::Buffer ? "" : std::string(memoryKindName(entry.memory))))
        .optional("parent", text(entry.parent))
        .optional("offset", word(entry.offset))
        .optional("init", entry.init == Init() ? JsonNode() : init(entry.init))
        .flag("guessed", entry.guessed)
        .finish(entry.note);
}

JsonNode step(const Step& entry)
{
    Object object;
    const StepParts parts = partsOf(entry);
    const auto* launch = std::get_if<LaunchSpec>(&entry.action);
    const auto* repeat = std::get_if<RepeatSpec>(&entry.action);
    if (launch) {
        JsonNode arguments = value(launch->args);
        arguments.oneLine = false;
        object.always("launch", text(launch->kernel))
            .optional("program", text(launch->program))
            .always("global", listOf(launch->global, word))
            .optional("local", listOf(launch->local, word))
            .optional("offset", listOf(launch->offset, word))
            .always("args", std::move(arguments))
            .optional("bytes", word(launch->bytes))
            .optional("flops", word(launch->flops))
            .optional("guessed", listOf(launch->guessed, text));
    } else if (const auto* swap = std::get_if<SwapSpec>(&entry.action)) {
        object.always("swap", pair(swap->first, swap->second, text));
    } else if (parts.operands.empty()) {
        object.flag(std::string(parts.keyword), true);
    } else {
        for (const Operand& operand : parts.operands)
            object.always(std::string(operand.key),
                          (operand.kind == Operand::Kind::Formula ? word : text)(*operand.text));
    }
    if (repeat)
        object.optional("as", text(repeat->counter)).always("steps", listOf(repeat->steps, step));
    return object.optional("queue", text(entry.queue))
        .optional("id", text(entry.id))
        .optional("after", listOf(entry.after, text))
        .flag("disabled", entry.isDisabled)
        .finish(entry.note, !launch && !repeat);
}

JsonNode queue(const QueueSpec& entry)
{
    return Object()
        .always("out_of_order", {Kind::Flag, entry.isOutOfOrder ? "true" : "false"})
        .finish(entry.note, true);
}

JsonNode check(const CheckSpec& entry)
{
    return Object()
        .always("buffer", text(entry.buffer))
        .always("expect", init(entry.expect))
        .optional("atol", word(entry.atol))
        .optional("rtol", word(entry.rtol))
        .optional("ulp", word(entry.ulp))
        .finish(entry.note);
}

JsonNode variant(const VariantSpec& entry)
{
    Object object;
    object.optional("params", membersOf(entry.params, param));
    if (entry.steps)
        object.always("steps", listOf(*entry.steps, step));
    return object.finish(entry.note);
}

JsonNode size(const SizeSpec& entry)
{
    JsonNode node = membersOf(entry, [](const Definition& setting) { return word(setting.value); });
    node.oneLine = true;
    return node;
}

JsonNode tune(const TuneSpec& entry)
{
    return Object()
        .always("space", fields(entry.space))
        .optional("where", listOf(entry.where, word))
        .optional("atol", word(entry.atol))
        .optional("rtol", word(entry.rtol))
        .optional("ulp", word(entry.ulp))
        .finish(entry.note);
}

} // namespace
} // namespace writing

std::string printWorkspace(const Workspace& workspace)
{
    using namespace writing;
    Workspace stored = workspace;
    retractChosenVariant(stored);
    const bool isFirstChosen = stored.variants.empty() || stored.chosen == stored.variants.front().name;
    return printJson(Object()
                         .always("format", word(std::to_string(workspaceFormat)))
                         .optional("note", text(stored.note))
                         .optional("params", membersOf(stored.params, param))
                         .optional("programs", membersOf(stored.programs, program))
                         .optional("buffers", membersOf(stored.buffers, buffer))
                         .optional("queues", membersOf(stored.queues, queue))
                         .optional("steps", listOf(stored.steps, step))
                         .optional("variants", membersOf(stored.variants, variant))
                         .optional("chosen", text(isFirstChosen ? "" : stored.chosen))
                         .optional("sizes", listOf(stored.sizes, size))
                         .optional("checks", listOf(stored.checks, check))
                         .optional("tune", stored.tune ? tune(*stored.tune) : JsonNode())
                         .finish(""));
}

void saveWorkspace(const std::filesystem::path& path, const Workspace& workspace)
{
    writeText(path, {printWorkspace(workspace)});
}

} // namespace kiln
