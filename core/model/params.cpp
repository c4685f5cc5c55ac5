#include "core/model/params.h"

#include "core/model/error.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln {
namespace {

class Resolver
{
public:
    explicit Resolver(const std::vector<Param>& params)
    {
        for (const Param& param : params) {
            if (param.isText)
                m_scope.texts[param.name] = param.value;
            else
                m_formulas[param.name] = &param;
        }
        // All params are entered first, so that an error can suggest any. Each gets its real value before it is used.
        for (const auto& entry : m_formulas)
            m_scope.numbers[entry.first] = 0;
    }

    Scope resolveAll() &&
    {
        for (const auto& entry : m_formulas)
            resolve(*entry.second);
        return std::move(m_scope);
    }

private:
    static void checkChain(std::size_t depth)
    {
        if (depth > limits::nesting)
            refuse("Params use each other more than {} deep.", limits::nesting);
    }

    /// Returns the length of the longest chain of params below it.
    std::size_t resolve(const Param& param)
    {
        if (const auto known = m_depths.find(param.name); known != m_depths.end())
            return known->second;
        const std::string place = joinPlace("params", param.name);
        at(place, [&] {
            if (contains(m_chain, param.name))
                refuse("The param depends on itself: {} → {}.", fmt::join(m_chain, " → "), param.name);
            checkChain(m_chain.size());
        });
        m_chain.push_back(param.name);
        std::size_t depth = 0;
        for (const std::string& name : namesIn(std::string_view(param.value).substr(0, limits::expressionBytes))) {
            if (const auto used = m_formulas.find(name); used != m_formulas.end())
                depth = std::max(depth, resolve(*used->second) + 1);
        }
        m_chain.pop_back();
        if (m_scope.numbers.size() > 1) // or the param would be suggested for a name in its own value
            m_scope.numbers.erase(param.name);
        m_scope.numbers[param.name] = at(place, [&] {
            checkChain(depth); // whatever the order of their names
            return evaluate(param.value, m_scope);
        });
        return m_depths[param.name] = depth;
    }

    std::map<std::string, const Param*> m_formulas;
    std::map<std::string, std::size_t> m_depths;
    std::vector<std::string> m_chain;
    Scope m_scope;
};

std::string valueText(std::string_view name, const Scope& scope)
{
    if (const auto text = scope.texts.find(name); text != scope.texts.end())
        return text->second;
    if (const auto number = scope.numbers.find(name); number != scope.numbers.end())
        return number->second.text();
    std::vector<std::string> known;
    for (const auto& entry : scope.texts)
        known.push_back(entry.first);
    for (const auto& entry : scope.numbers)
        known.push_back(entry.first);
    refuse("There is no param {}. {}", inQuotes(name), suggestion(name, known));
}

} // namespace

Scope resolveParams(const std::vector<Param>& params)
{
    return Resolver(params).resolveAll();
}

std::string substitute(std::string_view text, const Scope& scope)
{
    std::string result;
    for (auto open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
        const auto close = text.find('}', open);
        if (close == std::string_view::npos)
            refuse("{} lacks its closing brace.", inQuotes(text.substr(open)));
        result.append(text.substr(0, open)).append(valueText(trimmed(text.substr(open + 2, close - open - 2)), scope));
        if (result.size() > limits::sourceBytes)
            refuse("With its params put in, the text passes the limit of {}.", formatBytes(limits::sourceBytes));
        text.remove_prefix(close + 1);
    }
    return result.append(text);
}

void setParam(Workspace& workspace, std::string_view name, std::string value)
{
    Param* param = findNamed(workspace.params, name);
    if (!param)
        refuse("There is no param {}. {}", inQuotes(name), suggestion(name, namesOf(workspace.params)));
    param->value = std::move(value);
    param->guessed = false;
}

} // namespace kiln
