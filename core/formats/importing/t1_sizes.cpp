#include "core/formats/importing/t1_reading.h"
#include "core/model/text.h"

namespace kiln {
namespace {

using T1Extent = std::array<PythonValue, 3>;

constexpr std::array t1Axes{"X", "Y", "Z"};

PythonValue t1Size(const JsonNode& node, const PythonNames& names)
{
    PythonValue size = translatePython(json::word(node), names);
    formulaOf(size);
    if (size.constant && size.constant->real() < 1)
        refuse("A size is at least 1, not {}.", size.text);
    return size;
}

PythonValue t1Product(const PythonValue& a, const PythonValue& b)
{
    return a.text == "1" ? b : b.text == "1" ? a : pythonBinary("*", a, b);
}

T1Extent t1Extent(const json::Object& kernel, std::string_view key, const PythonNames& names)
{
    return kernel.required(key, [&](const JsonNode& node) {
        const json::Object axes(node, {t1Axes.begin(), t1Axes.end()});
        const auto read = [&](const JsonNode& size) { return t1Size(size, names); };
        T1Extent extent;
        for (std::size_t d = 0; d < 3; ++d)
            extent[d] = d == 0 || axes.has(t1Axes[d]) ? axes.required(t1Axes[d], read) : pythonNumber(1);
        return extent;
    });
}

/// Leaves out the last dimensions if they have one work-item.
void setT1Launch(const T1Extent& global, const T1Extent& local, T1Problem& problem)
{
    std::size_t dimensions = 3;
    while (dimensions > 1 && global[dimensions - 1].text == "1" && local[dimensions - 1].text == "1")
        --dimensions;
    for (std::size_t d = 0; d < dimensions; ++d) {
        problem.global.push_back(global[d].text);
        problem.local.push_back(local[d].text);
    }
}

void readKttSizes(const json::Object& kernel, T1Reading& reading)
{
    PythonNames names = reading.scalars;
    names.emplace("defaultSize", pythonNumber(1));
    T1Extent global = t1Extent(kernel, "GlobalSize", names);
    const T1Extent local = t1Extent(kernel, "LocalSize", names);
    const auto isInGroups = [](const JsonNode& type) { return t1Choice(type, "OpenCL CUDA Vulkan") != 0; };
    if (kernel.has("GlobalSizeType") ? kernel.required("GlobalSizeType", isInGroups) : reading.problem.isCuda)
        std::ranges::transform(global, local, global.begin(), t1Product);
    setT1Launch(global, local, reading.problem);
}

/// Makes a macro of a size, unless a parameter has its name, and gives what stands for the size.
PythonValue defineT1Size(const std::string& name, const PythonValue& size, T1Reading& reading)
{
    if (reading.scalars.contains(name))
        return size;
    reading.problem.defines.push_back({name, size.constant ? size.text : "${" + name + "}"});
    if (size.constant)
        return size;
    reading.problem.derived.push_back({name, size.text});
    return {.text = name, .isUnsigned = true};
}

/// Kernel Tuner reads neither GlobalSize nor LocalSize, and its files have wrong ones.
void readKernelTunerSizes(const json::Object& kernel, T1Reading& reading)
{
    PythonNames names = reading.scalars;
    T1Extent global, local;
    for (std::size_t d = 0; d < 3; ++d) {
        const std::string name = "block_size_" + lowerCase(t1Axes[d]);
        const PythonValue& size = names.emplace(name, pythonNumber(d == 0 ? 256 : 1)).first->second;
        local[d] = defineT1Size(name, pythonInteger(size), reading);
    }
    const auto whole = [&](const JsonNode& node) { return pythonInteger(t1Size(node, names)); };
    std::vector<PythonValue> problemSize = kernel.required("ProblemSize", [&](const JsonNode& node) {
        const bool isList = node.kind == JsonNode::Kind::List;
        if (isList && (node.items.empty() || node.items.size() > 3))
            refuse("A launch has 1 to 3 dimensions, not {}.", node.items.size());
        std::vector<PythonValue> sizes = isList ? json::listOf(whole)(node) : std::vector{whole(node)};
        reading.lists["ProblemSize"] = isList ? pythonList(sizes) : sizes.front();
        return sizes;
    });
    problemSize.resize(3, pythonNumber(1));
    for (std::size_t d = 0; d < 3; ++d) {
        std::optional<PythonValue> divisor;
        forEachT1Item(kernel, fmt::format("GridDiv{}", t1Axes[d]), [&](const JsonNode& node) {
            divisor = t1Product(divisor.value_or(pythonNumber(1)), whole(node));
        });
        const PythonValue groups =
            pythonFunction("ceil_div", {problemSize[d], divisor.value_or(local[d])}, PythonValue::Kind::Integer);
        global[d] = t1Product(defineT1Size("grid_size_" + lowerCase(t1Axes[d]), groups, reading), local[d]);
    }
    defineT1Size("kernel_tuner", pythonNumber(1), reading);
    setT1Launch(global, local, reading.problem);

    T1Extent stated;
    if (attempt([&] { stated = t1Extent(kernel, "LocalSize", names); }).ok() && stated[0].text != local[0].text)
        reading.warn(
            fmt::format("LocalSize.X is {}, but Kernel Tuner launches groups of {}, and so does the workspace.",
                        stated[0].text, local[0].text));
}

} // namespace

void readT1Sizes(const json::Object& kernel, T1Reading& reading)
{
    if (reading.problem.isKernelTuners)
        readKernelTunerSizes(kernel, reading);
    else
        readKttSizes(kernel, reading);
}

} // namespace kiln
