#include "core/formats/importing/t1_reading.h"
#include "core/model/expression.h"
#include "core/model/text.h"

namespace kiln {
namespace {

constexpr std::size_t mostT1Items = 256;

void readT1Kernel(const JsonNode& node, T1Reading& reading)
{
    const json::Object kernel = reading.open(
        node, "Language KernelName KernelFile KernelTypeNames CompilerOptions GlobalSize LocalSize GlobalSizeType "
              "ProblemSize GridDivX GridDivY GridDivZ SharedMemory Arguments ReferenceArguments "
              "Device Profiling SimulationInput BenchmarkName Stream Misc");
    T1Problem& problem = reading.problem;
    problem.kernel = kernel.required("KernelName", [&](const JsonNode& name) {
        if (!isIdentifier(json::text(name)) || !kernel.optional("KernelTypeNames", json::listOf(json::text)).empty())
            refuse("Kiln launches a kernel by a plain name, so it cannot import the template or expression {}.",
                   inQuotes(name.text));
        return name.text;
    });
    problem.file = kernel.required("KernelFile", json::text);
    problem.options = fmt::to_string(fmt::join(kernel.optional("CompilerOptions", json::listOf(json::text)), " "));
    problem.sharedBytes =
        kernel.optional("SharedMemory", [](const JsonNode& size) { return evaluate(json::word(size), {}).toSize(); });
    readT1Sizes(kernel, reading);
    readT1Arguments(kernel, reading);
}

} // namespace

void T1Reading::warn(std::string warning)
{
    if (!contains(problem.warnings, warning))
        problem.warnings.push_back(std::move(warning));
}

json::Object T1Reading::open(const JsonNode& node, std::string_view keys)
{
    json::require(node, JsonNode::Kind::Object);
    if (node.items.size() > mostT1Items)
        refuse("An object has at most {} keys here.", mostT1Items);
    const std::vector<std::string> known = split(keys, ' ');
    std::vector<std::string> present;
    for (const JsonNode& member : node.items) {
        if (!contains(known, present.emplace_back(member.key)) && problem.warnings.size() < mostT1Items)
            warn(fmt::format("The key {} is unknown, and was left out. {}", inQuotes(member.key),
                             suggestion(member.key, known)));
    }
    return {node, std::move(present)};
}

std::size_t t1Choice(const JsonNode& node, std::string_view names)
{
    const std::vector<std::string> known = split(names, ' ');
    const auto found = std::ranges::find(known, json::text(node));
    if (found == known.end())
        refuse("Kiln cannot import {}. It takes {}.", inQuotes(node.text), fmt::join(known, ", "));
    return static_cast<std::size_t>(found - known.begin());
}

void forEachT1Item(const json::Object& object, std::string_view key, const std::function<void(const JsonNode&)>& read)
{
    object.optional(key, [&](const JsonNode& list) {
        json::require(list, JsonNode::Kind::List);
        if (list.items.size() > mostT1Items)
            refuse("A list has at most {} entries here.", mostT1Items);
        for (std::size_t i = 0; i < list.items.size(); ++i)
            at(indexPlace(i), [&] { read(list.items[i]); });
        return true;
    });
}

T1Problem parseT1(std::string_view text)
{
    const JsonNode root = parseJson(text);
    const JsonNode *space = root.find("ConfigurationSpace"), *kernel = root.find("KernelSpecification");
    if (!space || !kernel)
        refuse("This is no T1 tuning file: it lacks the key \"{}\".",
               space ? "KernelSpecification" : "ConfigurationSpace");
    T1Reading reading;
    const json::Object file =
        reading.open(root, "ConfigurationSpace KernelSpecification Search Budget General BenchmarkConfig $schema");
    if (file.has("Search") || file.has("Budget"))
        reading.warn("Search and Budget were left out. Give kiln-cli tune a --strategy, --budget or --time.");
    at("KernelSpecification", [&] {
        json::require(*kernel, JsonNode::Kind::Object);
        const JsonNode* language = kernel->find("Language");
        if (!language)
            refuse("The key \"Language\" is missing.");
        reading.problem.isCuda = at("Language", [&] { return t1Choice(*language, "OpenCL CUDA"); }) == 1;
    });
    // Kernel Tuner cannot do without this key, and KTT does not have it.
    reading.problem.isKernelTuners = kernel->find("ProblemSize") != nullptr;
    at("ConfigurationSpace", [&] { readT1Space(*space, reading); });
    at("KernelSpecification", [&] { readT1Kernel(*kernel, reading); });
    return std::move(reading.problem);
}

} // namespace kiln
