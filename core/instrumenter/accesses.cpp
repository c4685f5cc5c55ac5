// Reads and writes a place: checks it, calls the hooks, and suppresses an access that fails.

#include "core/instrumenter/function_writer.h"

namespace kiln::instrument {

std::vector<Piece> piecesOf(const Place& place)
{
    if (place.lanes.empty())
        return {{0, place.shape.bytes}};
    std::vector<Piece> pieces;
    for (const unsigned lane : std::set(place.lanes.begin(), place.lanes.end())) {
        if (!pieces.empty() && pieces.back().offset + pieces.back().bytes == lane * place.shape.step)
            pieces.back().bytes += place.shape.step;
        else
            pieces.push_back({lane * place.shape.step, place.shape.step});
    }
    return pieces;
}

namespace {

bool mayBeShared(const Place& place)
{
    return place.space != AddressSpace::Private;
}

bool isInLiteral(const Place& place)
{
    return !place.variable && place.pointer.empty();
}

} // namespace

bool FunctionWriter::isInRegister(const Place& place)
{
    return place.variable && !isInMemory(place.variable);
}

Access FunctionWriter::check(const Place& place, std::string action)
{
    Access access{place.setup, newName(), newName(), newName(), m_program.addSite(place.location, std::move(action))};
    const std::string path = fmt::format("{}L{}", place.fixedOffset, place.offset);
    std::string origin = originOrNone(place.root);
    std::vector<std::string> tests;
    const std::uint64_t first = piecesOf(place).front().offset;
    const std::uint64_t size = piecesOf(place).back().offset + piecesOf(place).back().bytes - first;
    if (place.variable) {
        access.setup += fmt::format("kiln_origin {} = {}; long {} = {}; ", access.origin, origin, access.offset, path);
    } else {
        if (m_facts.searchedSpaces.contains(place.space) || m_facts.searchedSpaces.contains({})
            || (!place.space && !m_facts.searchedSpaces.empty()))
            origin = fmt::format("kiln_settled(kiln_s, {}, {}, (ulong){} + {})",
                                 m_program.addSite(place.location, "a pointer to a variable that Kiln cannot identify"),
                                 origin, place.pointer, path);
        access.setup += fmt::format("kiln_origin {0} = {1}; long {2} = (ulong){3} - {0}.base + {4}; ", access.origin,
                                    origin, access.offset, place.pointer, path);
        tests.push_back(fmt::format("kiln_holds({}, {} + {}, {})", access.origin, access.offset, first, size));
        if (place.alignment > 1)
            tests.push_back(fmt::format("((ulong){} % {} == 0)", place.pointer, place.alignment));
    }
    std::string index = "0", length = "0";
    for (const Place::Row& row : place.rows) {
        const std::string& test = tests.emplace_back(fmt::format("((ulong){} < {})", row.index, row.length));
        index = fmt::format("{} ? ({}) : (long){}", test, index, row.index);
        length = fmt::format("{} ? ({}) : {}", test, length, row.length);
    }
    if (tests.empty()) {
        access.isAllowed = "1";
        return access;
    }
    ++m_checks;
    access.setup += fmt::format(
        "bool {0} = {1}; if (__builtin_expect(!{0}, 0)) kiln_refuse(kiln_s, {2}, {3}, {4} + {5}, {6}, {7}, {8}, {9}); ",
        access.isAllowed, fmt::join(tests, " & "), access.site, access.origin, access.offset, first, size, index,
        length, place.alignment);
    return access;
}

std::string FunctionWriter::recordAccess(const Place& place, const Access& access, bool isWrite,
                                         const std::string& hash)
{
    const auto isWritten = [](const RegionFacts& region) {
        return region.isWritten && region.space != AddressSpace::Private;
    };
    if (!m_program.anyRegion(place.root.roots, isWritten))
        return {};
    std::string hooks;
    for (const Piece& piece : piecesOf(place))
        hooks += fmt::format("kiln_access(kiln_s, {}, {}, {} + {}, {}, KILN_PLAIN, {:d}, {}); ", access.site,
                             access.origin, access.offset, piece.offset, piece.bytes, isWrite, hash);
    return hooks;
}

std::string FunctionWriter::readHooks(const Place& place, const Access& access, Value& value)
{
    if (!m_program.isFull())
        return {};
    const Roots& roots = place.root.roots;
    std::string hooks;
    const auto isLocal = [](const RegionFacts& region) { return region.space == AddressSpace::Local; };
    const bool mayBeLocal = m_program.anyRegion(roots, isLocal);
    const auto mayBeUnset = [&](const RegionFacts& region) { return isLocal(region) || region.mayBeUnset; };
    if (place.shape.count() > 0 && m_program.anyRegion(roots, mayBeUnset)
        && !m_program.anyRegion(roots, &RegionFacts::isOpaque)) {
        value.unset = newSlot("uint");
        const auto unsetAt = [&](std::uint64_t offset, std::uint64_t count) {
            return fmt::format("kiln_unset_at(kiln_s, {}, {} + {}, {}, {})", access.origin, access.offset, offset,
                               count, place.shape.step);
        };
        std::string mask = place.lanes.empty() ? unsetAt(0, place.shape.count()) : "";
        for (std::size_t i = 0; i < place.lanes.size(); ++i)
            mask = eitherMask(mask, fmt::format("{} << {}", unsetAt(place.lanes[i] * place.shape.step, 1), i));
        hooks = fmt::format("{} = {}; ", value.unset, mask);
    }
    if (!mayBeShared(place))
        return hooks;
    m_facts.functions[m_function].touchesLocalMemory |= mayBeLocal;
    // A stale first read of a compare-and-swap loop only costs another turn.
    const bool isGuess = m_facts.functions[m_function].swapped.contains(baseVariable(place.expression));
    if (isGuess)
        return hooks
             + fmt::format("kiln_atomic_access(kiln_s, {}, {}, {}, {}, 0); ", access.site, access.origin, access.offset,
                           place.shape.bytes);
    for (const std::uint32_t region : roots)
        m_facts.regions[region].hasRacingReads |= !isLocal(m_facts.regions[region]);
    if (mayBeLocal)
        m_intervals.addRead(place.expression, roots);
    const bool isQuiet = place.space == AddressSpace::Local && !m_facts.racingReads.contains(place.expression);
    return isQuiet ? hooks : hooks + recordAccess(place, access, false, "0");
}

void FunctionWriter::narrowGranules(const Place& place)
{
    std::uint64_t sizes = place.alignment;
    for (const Piece& piece : piecesOf(place))
        sizes |= piece.offset | piece.bytes;
    for (const std::uint32_t number : place.root.roots)
        m_facts.regions[number].granule = std::min(m_facts.regions[number].granule, sizes & (~sizes + 1));
}

void FunctionWriter::noteWrite(const Place& place)
{
    narrowGranules(place);
    for (const std::uint32_t number : place.root.roots) {
        RegionFacts& region = m_facts.regions[number];
        region.isWritten = true;
        m_facts.functions[m_function].touchesLocalMemory |= region.space == AddressSpace::Local;
    }
    m_intervals.addWrite(place.root.roots);
}

std::string FunctionWriter::hashOf(QualType type, const std::string& name)
{
    if (type->isRecordType())
        return "kiln_s->item";
    if (!type->isVectorType())
        return type->isFloatingType() ? fmt::format("(ulong)as_u{}({})", m_types.bitsOf(type), name) : "(ulong)" + name;
    std::string hash = "0UL";
    for (unsigned lane = 0; lane < laneCount(type); ++lane)
        hash = fmt::format("({} * 31 + as_u{}({}).s{:x})", hash, m_types.bitsOf(type), name, lane);
    return hash;
}

/// The value's code is a name.
std::string FunctionWriter::writeHooks(const Place& place, const Access& access, const Value& value)
{
    if (m_program.watchesStores() && mayBeShared(place))
        return fmt::format("kiln_stored(kiln_s, {}, {}, {}, {}); {}", access.site, access.origin, access.offset,
                           place.shape.bytes, keepPart(place, access));
    if (!m_program.isFull())
        return keepPart(place, access);
    noteWrite(place);
    for (const std::uint32_t number : place.root.roots) {
        RegionFacts& region = m_facts.regions[number];
        region.mayBeUnset |= region.space == AddressSpace::Private && !value.unset.empty();
    }
    std::string hooks = recordAccess(place, access, true, hashOf(place.type, value.code));
    if (value.unset.empty() && !m_program.anyRegion(place.root.roots, &RegionFacts::mayBeUnset))
        return hooks;
    const MaskShape& shape = place.shape;
    const std::string mask = maskOrZero(placeLanes(value.unset, place.lanes));
    for (const Piece& piece : piecesOf(place))
        hooks += fmt::format("kiln_store_unset(kiln_s, {}, {}, {} + {}, {}, {}, {} >> {}, {}u); ", access.site,
                             access.origin, access.offset, piece.offset, piece.bytes, shape.step, mask,
                             piece.offset / shape.step,
                             shape.fields >> piece.offset / shape.step & lowBits(piece.bytes / shape.step));
    return hooks;
}

Value FunctionWriter::load(const Place& place)
{
    Value result{place.lvalue};
    result.isVarying = place.isVarying || (mayBeShared(place) && place.type.isVolatileQualified());
    if (isInRegister(place)) {
        if (place.type->isPointerType() || isHandle(place.type))
            result.origin = originSlot(place.variable);
        result.roots = factsOf(place.variable).roots;
        result.unset = pickLanes(maskSlot(place.variable), place.lanes);
    } else if (isInLiteral(place)) {
        result.unset = pickLanes(place.root.unset, place.lanes);
        for (const Place::Row& row : place.rows)
            result.code = fmt::format("({{ if ((ulong){0} >= {1}) {{ kiln_report(kiln_s, KILN_OUTSIDE_ROW, {2}, "
                                      "KILN_LITERAL, {0}, {1}); {0} = 0; }} {3}; }})",
                                      row.index, row.length, m_program.addSite(place.location, "reads"), result.code);
    } else {
        const Access access = check(place, "reads");
        const std::string hooks = readHooks(place, access, result);
        const std::string counts = countAccess(place, access, AccessKind::Load);
        const std::string none = newName();
        const std::string zero = m_types.zero(place.type);
        // The conditional operator would promote a narrow integer, and a struct may have const fields.
        const std::string choice =
            place.type->isRecordType()
                ? fmt::format("{} ? ({{ {}{}; }}) : {};", access.isAllowed, hooks, place.lvalue, none)
                : fmt::format("if ({0}) {{ {1}{3} = {2}; }} {3};", access.isAllowed, hooks, place.lvalue, none);
        if (access.isAllowed != "1")
            result.code = fmt::format("({{ {}{}{} {} = {}; {} }})", access.setup, counts,
                                      result.unset.empty() ? "" : result.unset + " = 0;",
                                      m_types.declare(place.type, none), zero.empty() ? "0" : zero, choice);
        else if (!hooks.empty() || !counts.empty())
            result.code = fmt::format("({{ {}{}{}{}; }})", access.setup, counts, hooks, place.lvalue);
        if (access.isAllowed != "1" && place.type->isEventT()) // events cannot be chosen between
            result.code = fmt::format("({{ {}{}; }})", access.setup, place.lvalue);
    }
    if (isInLiteral(place) && !place.setup.empty())
        result.code = fmt::format("({{ {}{}; }})", place.setup, result.code);
    return place.type->isPointerType() && !isInRegister(place) ? lookedUp(result, place.type) : result;
}

Value FunctionWriter::modify(const Place& place, bool reads, const std::function<Value(const Value&)>& change,
                             bool yieldsOld)
{
    const std::string before = newName();
    if (isInRegister(place) || isInLiteral(place)) {
        const Value old = load(place);
        Value result = change(old);
        std::string copies;
        if (place.variable) {
            Value whole = result;
            if (const std::string mask = maskSlot(place.variable); !mask.empty() && !place.lanes.empty()) {
                std::uint32_t others = ~0U;
                for (const unsigned lane : place.lanes)
                    others &= ~(1U << lane);
                whole.unset =
                    eitherMask(fmt::format("({} & {}u)", mask, others), placeLanes(result.unset, place.lanes));
            }
            noteAssignment(place.variable, whole);
            copies = copyShadows(place.variable, whole) + keepVariable(place.variable);
        }
        const Value now = load(place);
        return {yieldsOld ? fmt::format("({{ {} = {}; {}; {}{}; }})", m_types.declare(place.type, before), old.code,
                                        result.code, copies, before)
                          : fmt::format("({}, {}{})", result.code, copies, now.code),
                now.origin, now.roots, now.unset, result.isVarying};
    }

    const Access access = check(place, "writes");
    Value old{newName()};
    old.isVarying = place.isVarying;
    const std::string zero = m_types.zero(place.type);
    std::string code =
        fmt::format("{}{}{}; ", access.setup, m_types.declare(place.type, old.code), zero.empty() ? "" : " = " + zero);
    if (reads) {
        Access reading = access;
        reading.site = m_program.addSite(place.location, "reads");
        const std::string hooks = readHooks(place, reading, old);
        code +=
            fmt::format("{}{}if ({}) {{ {}{} = {}; }} ", countAccess(place, access, AccessKind::Load),
                        old.unset.empty() ? "" : old.unset + " = 0; ", access.isAllowed, hooks, old.code, place.lvalue);
    }
    if (yieldsOld)
        code += fmt::format("{} = {}; ", m_types.declare(place.type, before), old.code);
    Value result = change(old);
    code += result.code + "; ";
    result.code = old.code;
    if (place.variable)
        noteAssignment(place.variable, {.isVarying = result.isVarying || place.isVarying});
    code += fmt::format("{}if ({}) {{ {}; {}}} ", countAccess(place, access, AccessKind::Store), access.isAllowed,
                        place.store ? place.store(old.code) : place.lvalue + " = " + old.code,
                        writeHooks(place, access, result));
    result.code = fmt::format("({{ {}{}; }})", code, yieldsOld ? before : old.code);
    return reads && place.type->isPointerType() ? lookedUp(result, place.type) : result;
}

Value FunctionWriter::store(const Place& place, const Value& value)
{
    if (isInRegister(place) || isInLiteral(place)) {
        return modify(place, false, [&](const Value& old) {
            Value result = value;
            result.code = fmt::format("{} = {}", old.code, value.code);
            return result;
        });
    }
    // Clang evaluates the right side first.
    const std::string held = newName();
    Value result = modify(place, false, [&](const Value& old) {
        Value next = value;
        next.code = fmt::format("{} = {}", old.code, held);
        return next;
    });
    result.code = fmt::format("({{ {} = {}; {}; }})", m_types.declare(place.type, held), value.code, result.code);
    return result;
}

} // namespace kiln::instrument
