#include "core/engine/checking/fault_messages.h"

#include "core/model/text.h"

namespace kiln {
namespace {

Site siteIn(const CheckedLaunch& launch, std::uint32_t number, std::uint64_t item)
{
    if (number >= launch.program.sites.size())
        refuse("The kernel overwrote Kiln's log, through something that Check cannot follow.");
    const CodeSite& site = launch.program.sites[number];
    return {site.file, site.line, site.column, launch.globalId(item), site.action};
}

std::int64_t floorDivided(std::int64_t dividend, std::uint64_t divisor)
{
    const auto by = static_cast<std::int64_t>(divisor);
    return dividend / by - (dividend % by < 0 ? 1 : 0);
}

bool isCopy(const Site& site)
{
    return site.role.starts_with("copies");
}

class FaultExplainer
{
public:
    FaultExplainer(const Fault& fault, const CheckedLaunch& launch)
        : m_fault(fault)
        , m_launch(launch)
        , m_bound(launch.bound(fault.region))
        , m_site(siteIn(launch, fault.site, fault.item))
        , m_finding{.sites = {m_site}, .instance = launch.instance, .count = fault.count}
    {
        const std::uint32_t number = m_bound ? m_bound->number : fault.region;
        if (number < launch.program.regions.size())
            m_region = launch.program.regions[number];
        if (m_bound)
            m_region.bytes = m_bound->size;
        if (m_bound && m_bound->buffer) {
            m_region.name = m_bound->name;
            m_region.elementBytes = m_bound->buffer->image ? 1 : m_bound->buffer->type.size;
        }
        m_region.elementBytes = std::max<std::uint64_t>(m_region.elementBytes, 1);
    }

    Finding explain()
    {
        using enum Fault::Kind;
        switch (m_fault.kind) {
        case PastEnd:
        case BeforeStart: explainOverrun(); break;
        case OutsideRow: explainRow(); break;
        case OutsideImage: explainImage(); break;
        case Misaligned:
            say(FindingKind::Misaligned, "{} {} through a pointer that is not aligned to its type's {} bytes",
                m_site.role, element(first()), m_fault.second);
            m_finding.advice = "Use vloadN and vstoreN for a vector at any other place.";
            break;
        case Race: explainRace(); break;
        case Divergence:
        case Parting: explainDivergence(); break;
        case UnsetUse:
        case UnsetStore: explainUnset(); break;
        default: explainArithmetic();
        }
        return std::move(m_finding);
    }

private:
    std::int64_t first() const { return static_cast<std::int64_t>(m_fault.first); }

    template<typename... Arguments>
    void say(FindingKind kind, fmt::format_string<Arguments...> deed, Arguments&&... arguments)
    {
        const Site& site = m_finding.sites.front();
        m_finding.kind = kind;
        m_finding.message = fmt::format("{} {}.", isCopy(site) ? "A work-group" : "Work-item " + formatItem(site.item),
                                        fmt::format(deed, std::forward<Arguments>(arguments)...));
    }

    /// Enters the element that holds a byte in the finding, and returns it as "tile[2][1]".
    std::string element(std::int64_t byte)
    {
        m_finding.buffer = m_region.name;
        m_finding.space = m_region.space;
        m_finding.isBuffer = m_bound && m_bound->buffer;
        std::int64_t rest = m_finding.index.emplace(floorDivided(byte, m_region.elementBytes));
        if (rest == 0 && !m_region.parameter && !m_finding.isBuffer && m_region.bytes == m_region.elementBytes)
            return m_region.name;
        std::string inner;
        for (auto length = m_region.rows.rbegin(); length != m_region.rows.rend() && rest >= 0; ++length) {
            inner.insert(0, fmt::format("[{}]", rest % static_cast<std::int64_t>(*length)));
            rest /= static_cast<std::int64_t>(*length);
        }
        return fmt::format("{}[{}]{}", m_region.name, rest, inner);
    }

    void explainOverrun()
    {
        const bool isNull = m_bound && !m_bound->buffer && m_region.bytes == 0 && m_region.space != AddressSpace::Local;
        if (m_fault.region == Fault::nullRegion || isNull) {
            m_finding.buffer = m_region.name;
            return say(FindingKind::OutOfBounds, "{} through {}", m_site.role,
                       isNull ? m_region.name + ", which is null" : "a null pointer");
        }
        if (m_region.name.empty())
            return say(FindingKind::OutOfBounds, "{} {}", m_site.role,
                       m_fault.region == Fault::literalRegion ? "outside a literal"
                                                              : "an address that is in no buffer or array");
        // A vector may begin inside and end outside.
        const std::string name = element(first() < 0 ? first() : std::max<std::int64_t>(first(), m_region.bytes));
        say(FindingKind::OutOfBounds, "{} {}{}", m_site.role,
            describeOverrun(name, *m_finding.index, m_region.bytes / m_region.elementBytes),
            m_finding.isBuffer ? ""
                               : fmt::format(" {} {} memory", first() < 0 ? "in" : "of", spaceName(m_region.space)));
    }

    void explainRow()
    {
        m_finding.buffer = m_region.name;
        m_finding.space = m_region.space;
        m_finding.index = first();
        say(FindingKind::OutOfBounds, "uses the index {} in an array or row of {}{}", first(), m_fault.second,
            m_region.name.empty() ? "" : ", within " + m_region.name);
    }

    void explainImage()
    {
        std::vector at{static_cast<std::int32_t>(m_fault.first), static_cast<std::int32_t>(m_fault.first >> 32),
                       static_cast<std::int32_t>(m_fault.second)};
        at.resize(std::min<std::size_t>(m_fault.second >> 32, at.size()));
        const Shape shape = m_bound && m_bound->buffer ? m_bound->buffer->shape : Shape(at.size(), 1);
        m_finding.buffer = m_region.name;
        say(FindingKind::OutOfBounds, "{} the image {} at ({}), outside its {} pixels", m_site.role, m_region.name,
            fmt::join(at, ", "), formatShape({shape.rbegin(), shape.rend()}));
        if (m_site.role == "reads")
            m_finding.advice = "A sampler that clamps or repeats makes such a read valid.";
    }

    void explainRace()
    {
        std::vector<Site>& sites = m_finding.sites;
        sites.push_back(siteIn(m_launch, m_fault.otherSite, m_fault.second));
        std::ranges::stable_sort(sites, {}, [](const Site& site) {
            return std::tuple(isCopy(site), site.role != "reads", site.role != "writes", site.line, site.item);
        });
        const Site& other = sites.back();
        const std::string place = other.file != sites.front().file ? " at " + describe(other)
                                : other.line != sites.front().line ? fmt::format(" on line {}", other.line)
                                                                   : "";
        say(FindingKind::Race, "{} {} while {} {} it{}", sites.front().role, element(first()),
            isCopy(other) ? "a work-group" : "work-item " + formatItem(other.item), other.role, place);
        const bool isOneGroup = m_launch.groupOf(m_fault.item) == m_launch.groupOf(m_fault.second);
        if (!isOneGroup)
            m_finding.advice = "They are in different work-groups, and a barrier helps only within one work-group. Use "
                               "atomics for both, a second buffer, or two launches.";
        else if (isCopy(other))
            m_finding.advice = "A copy goes on until wait_group_events() is called with its event. It needs a barrier "
                               "after earlier accesses to its memory, too.";
        else
            m_finding.advice =
                fmt::format("A barrier with CLK_{}_MEM_FENCE must come between the two, unless both are atomic.",
                            m_region.space == AddressSpace::Local ? "LOCAL" : "GLOBAL");
        if (isOneGroup && m_region.space != AddressSpace::Local && !isCopy(other))
            m_finding.advice += " It helps only within one work-group.";
    }

    void explainDivergence()
    {
        const Site& branch = m_finding.sites.emplace_back(siteIn(m_launch, m_fault.otherSite, m_fault.second));
        if (m_fault.kind == Fault::Kind::Parting)
            say(FindingKind::BarrierDivergence,
                "and work-item {} of its group make different numbers of turns of a loop with a barrier",
                formatItem(branch.item));
        else
            say(FindingKind::BarrierDivergence, "reaches this, but work-item {} of its group goes another way {}",
                formatItem(branch.item),
                branch.file == m_site.file ? fmt::format("on line {}", branch.line) : "at " + describe(branch));
        m_finding.advice = "Every work-item of a group must reach the same barrier or copy, as often as the others.";
    }

    void explainUnset()
    {
        if (m_fault.kind == Fault::Kind::UnsetStore)
            say(FindingKind::Uninitialized, "writes an uninitialised value to {}", element(first()));
        else if (m_site.role == "writes to an image")
            say(FindingKind::Uninitialized, "writes an uninitialised value to an image");
        else
            say(FindingKind::Uninitialized, "{} an uninitialised value", m_site.role);
        m_finding.sites.front().role = "uses it";
        m_finding.advice = "It comes from a private variable or local memory that is read before it is written.";
    }

    /// The site's action is an operator and a type.
    void explainArithmetic()
    {
        const std::string symbol = m_site.role.substr(0, m_site.role.find(' '));
        const std::string type = m_site.role.substr(std::min(symbol.size() + 1, m_site.role.size()));
        m_finding.sites.front().role = "computes it";
        if (m_fault.kind == Fault::Kind::Division) {
            say(FindingKind::DivisionByZero, "{} an integer by zero",
                symbol == "%" ? "takes the remainder of dividing" : "divides");
            m_finding.advice = "The result differs between devices. Check went on as if the divisor were 1.";
            return;
        }
        const bool isVector = !type.empty() && std::isdigit(static_cast<unsigned char>(type.back()));
        if (isVector)
            say(FindingKind::Overflow, "overflows a lane of {} with {}", type, symbol);
        else
            say(FindingKind::Overflow, "computes {} {} {}, which overflows {}", first(), symbol,
                static_cast<std::int64_t>(m_fault.second), type);
        m_finding.advice = type.starts_with("long")
                             ? "Use an unsigned type if it is meant to wrap."
                             : "Use long or size_t for a large index, or an unsigned type if it is meant to wrap.";
    }

    const Fault& m_fault;
    const CheckedLaunch& m_launch;
    const BoundRegion* m_bound;
    Region m_region; ///< with the name and the sizes that it has in the launch
    const Site m_site;
    Finding m_finding;
};

} // namespace

Finding explainFault(const Fault& fault, const CheckedLaunch& launch)
{
    return FaultExplainer(fault, launch).explain();
}

std::string explainGap(const Fault& fault, const CheckedLaunch& launch)
{
    const Site site = siteIn(launch, fault.site, fault.item);
    if (fault.kind == Fault::Kind::ClockFull)
        return fmt::format(
            "{}: The search for races ends after {} barriers in a launch of this size. Use smaller params.",
            describe(site),
            formatCount(std::uint64_t{1} << (launch.itemShift - launch.timeShift - launch.program.tickBits)));
    if (fault.kind == Fault::Kind::LoopLeft)
        return fmt::format("{}: A work-item was taken out of this loop after 100,000 accesses out of bounds.",
                           describe(site));
    return fmt::format("{}: Check cannot follow {}.", describe(site), site.role);
}

Finding explainOrigin(std::span<const Fault> faults, const CheckedLaunch& launch)
{
    Finding finding{.kind = FindingKind::Nan, .instance = launch.instance};
    const Fault *store = nullptr, *making = nullptr;
    for (const Fault& fault : faults) {
        if (fault.kind == Fault::Kind::Stored && (!store || store->otherSite == 0))
            store = &fault;
        if (fault.kind == Fault::Kind::Made && (!making || fault.item < making->item))
            making = &fault;
    }
    if (!store)
        return finding;
    // A work-item that made none has it from another, through memory.
    if (store->otherSite > 0 || making)
        finding.sites.push_back(store->otherSite > 0 ? siteIn(launch, store->otherSite - 1, store->item)
                                                     : siteIn(launch, making->site, making->item));
    finding.sites.emplace_back(siteIn(launch, store->site, store->item)).role = "stores it";
    return finding;
}

} // namespace kiln
