#include "core/model/device_digest.h"

#include "core/model/text.h"

namespace kiln {
namespace {

ComparedProperty compareProperty(const Property& model, const std::vector<const Property*>& all)
{
    const bool isList = std::ranges::any_of(all, [](const Property* one) { return one && !one->items.empty(); })
                     && std::ranges::all_of(all, [](const Property* one) {
                            return one && !one->hasFailed() && (!one->items.empty() || one->text == "none");
                        });
    const auto isCommon = [&](const std::string& item) {
        return std::ranges::all_of(all, [&](const Property* one) { return contains(one->items, item); });
    };
    ComparedProperty row{model.name, model.group, model.label};
    row.differs = std::ranges::any_of(all, [&](const Property* one) {
        return !one || (isList ? !std::ranges::all_of(one->items, isCommon) : one->data != model.data);
    });
    // Rounded sizes can read alike where they differ.
    const bool readsAlike =
        std::ranges::all_of(all, [&](const Property* one) { return one && one->text == model.text; });
    const bool isLong = std::ranges::any_of(all, [](const Property* one) { return one && one->text.size() > 60; });
    for (const Property* one : all) {
        std::string& cell = row.cells.emplace_back(one ? one->text : "");
        if (row.differs && isList) {
            std::vector<std::string> own = one->items;
            const bool sharesSome = std::erase_if(own, isCommon) > 0;
            if (sharesSome && isLong)
                cell = own.empty() ? "only the common ones" : fmt::format("also {}", fmt::join(own, ", "));
        } else if (const auto* number = one ? std::get_if<std::uint64_t>(&one->data) : nullptr;
                   number && row.differs && readsAlike) {
            cell += fmt::format(" ({})", formatCount(*number));
        }
    }
    return row;
}

} // namespace

std::vector<KeyFact> keyFactsOf(const DeviceInfo& device)
{
    const auto text = [&](const std::string& name) { return device.text("CL_DEVICE_" + name); };
    const auto has = [&](const std::string& name) { return !text(name).empty() && text(name) != "none"; };
    const auto yesIf = [](bool holds) { return holds ? "yes" : "no"; };
    const auto mentions = [&](const std::string& name, std::string_view part) {
        return lowerCase(text(name)).find(part) != std::string::npos;
    };
    return {
        {"Compute units", text("MAX_COMPUTE_UNITS") + " at " + text("MAX_CLOCK_FREQUENCY")},
        {"Global memory", text("GLOBAL_MEM_SIZE")},
        {"Largest buffer", text("MAX_MEM_ALLOC_SIZE")},
        {"Local memory", text("LOCAL_MEM_SIZE")},
        {"Constant buffer", text("MAX_CONSTANT_BUFFER_SIZE")},
        {"Largest group", text("MAX_WORK_GROUP_SIZE")},
        {"Group extents", text("MAX_WORK_ITEM_SIZES")},
        {"fp64", yesIf(has("DOUBLE_FP_CONFIG"))},
        {"fp16", yesIf(has("HALF_FP_CONFIG"))},
        {"Images", has("IMAGE2D_MAX_WIDTH")
                       ? replaced(text("IMAGE2D_MAX_WIDTH") + " × " + text("IMAGE2D_MAX_HEIGHT"), " pixels", "")
                       : "no"},
        {"SVM", mentions("SVM_CAPABILITIES", "fine")     ? "fine-grained"
                : mentions("SVM_CAPABILITIES", "coarse") ? "coarse-grained"
                                                         : "no"},
        {"SPIR-V", yesIf(mentions("IL_VERSION", "spir-v"))},
    };
}

std::vector<ComparedProperty> compareKeyFacts(std::span<const DeviceInfo> devices)
{
    std::vector<ComparedProperty> rows;
    for (const DeviceInfo& device : devices) {
        const std::vector<KeyFact> facts = keyFactsOf(device);
        rows.resize(facts.size());
        for (std::size_t i = 0; i < facts.size(); ++i) {
            rows[i].group = "Summary";
            rows[i].label = facts[i].label;
            rows[i].cells.push_back(facts[i].text);
            rows[i].differs |= facts[i].text != rows[i].cells.front();
        }
    }
    return rows;
}

std::vector<ComparedProperty> compareDevices(std::span<const DeviceInfo> devices)
{
    std::vector<ComparedProperty> rows;
    for (const DeviceInfo& device : devices) {
        for (const Property& property : device.properties.all()) {
            if (findNamed(rows, property.name))
                continue;
            std::vector<const Property*> all;
            for (const DeviceInfo& other : devices)
                all.push_back(findNamed(other.properties.all(), property.name));
            rows.push_back(compareProperty(property, all));
        }
    }
    return grouped(std::move(rows));
}

} // namespace kiln
