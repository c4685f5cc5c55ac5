// Calls of built-in functions, and of any other function that has no source.

#include "core/instrumenter/function_writer.h"
#include "core/model/text.h"

#include <regex>

namespace kiln::instrument {
namespace {

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names)
{
    return contains(names, name);
}

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool hasPointerArgument(const CallExpr* call)
{
    return std::any_of(call->arg_begin(), call->arg_end(), [](const Expr* argument) {
        return argument->getType()->isPointerType() || argument->getType()->isBlockPointerType();
    });
}

std::uint32_t flopsOf(const CallExpr* call, std::string_view name)
{
    if (call->getNumArgs() == 0 || !laneType(call->getArg(0)->getType())->isRealFloatingType()
        || !laneType(call->getType())->isRealFloatingType()
        || startsWithAny(name,
                         {"convert_", "as_", "shuffle", "select", "bitselect", "sub_group_", "work_group_", "intel_"}))
        return 0;
    const std::uint32_t lanes = laneCount(call->getArg(0)->getType());
    return name == "dot" ? 2 * lanes - 1 : isOneOf(name, {"fma", "mad"}) ? 2 * lanes : laneCount(call->getType());
}

/// Roughly, on a GPU.
std::uint32_t instructionsPerFlop(std::string_view name)
{
    const bool isSimple = isOneOf(name, {"fma", "mad", "dot", "fabs", "fmin", "fmax", "min", "max", "clamp", "floor",
                                         "ceil", "trunc", "rint", "copysign", "sign", "step", "mix"});
    return isSimple ? 1 : startsWithAny(name, {"native_", "half_"}) ? 4 : 12;
}

std::string callText(std::string_view name, const std::vector<std::string>& arguments)
{
    return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

} // namespace

Value FunctionWriter::hold(const Expr* argument, Value value, std::string& setup)
{
    if (m_program.isConstant(argument) || isHandle(argument->getType()))
        return value;
    const std::string name = newName();
    setup += fmt::format("{} = {}; ", m_types.declare(argument->getType(), name), value.code);
    value.code = name;
    return value;
}

std::string FunctionWriter::gap(SourceLocation location, std::string what)
{
    return fmt::format("kiln_report(kiln_s, KILN_GAP, {}, 0, 0, 0)", m_program.addSite(location, std::move(what)));
}

void FunctionWriter::makeOpaque(const Roots& roots)
{
    for (const std::uint32_t region : roots)
        m_facts.regions[region].isOpaque = true;
}

Value FunctionWriter::call(const CallExpr* call)
{
    if (const ::clang::FunctionDecl* callee = definitionCalledBy(call))
        return callHelper(call, callee);
    const std::string name = calleeName(call);
    if (!call->getDirectCallee())
        return {
            fmt::format("({}, {})", gap(call->getBeginLoc(), "a call of a block"), verbatim(call)), {}, {}, {}, true};
    if (isOneOf(name, {"barrier", "work_group_barrier", "sub_group_barrier"}))
        return barrier(call, name);
    if (isOneOf(name, {"mem_fence", "read_mem_fence", "write_mem_fence", "atomic_work_item_fence"}))
        return fence(call, name);
    if (isOneOf(name, {"async_work_group_copy", "async_work_group_strided_copy"}))
        return asynchronousCopy(call, "0");
    if (name == "wait_group_events")
        return waitForCopies(call);
    if (startsWithAny(name, {"read_image", "write_image"}))
        return image(call, name);
    if (!hasPointerArgument(call) || isOneOf(name, {"printf", "prefetch", "get_fence", "__builtin_prefetch"}))
        return plainBuiltin(call, name);
    if (startsWithAny(name, {"vload", "vstore"}))
        return vectorAccess(call, name);
    if (startsWithAny(name, {"atomic_", "atom_"}) && call->getArg(0)->getType()->isPointerType())
        return atomic(call, name);
    if (isOneOf(name, {"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}))
        return secondResult(call, name);
    if (isOneOf(name, {"to_global", "to_local", "to_private"})) {
        std::string setup;
        Value result = hold(call->getArg(0), value(call->getArg(0)), setup);
        const std::string named = newName(), origin = newSlot("kiln_origin", "KILN_NOWHERE");
        result.code = fmt::format(
            "({{ {0}{1} = {2}({3}); {4} = {5} ? kiln_rebased({6}, (ulong){3}, (ulong){5}) : KILN_NOWHERE; {5}; }})",
            setup, m_types.declare(call->getType(), named), name, result.code, origin, named, originOrNone(result));
        result.origin = origin;
        return result;
    }
    return unknownFunction(call, name);
}

Value FunctionWriter::plainBuiltin(const CallExpr* call, std::string_view name)
{
    const QualType type = call->getType();
    const bool isWatched = m_program.seeksOrigin() && laneType(type)->isRealFloatingType();
    // These take their result from other work-items, or from some lanes only.
    const bool isExchange = name.find("broadcast") != std::string::npos || name.find("shuffle") != std::string::npos;
    const bool isChoice = isOneOf(name, {"select", "bitselect"});
    const bool mixesLanes = isOneOf(name, {"cross", "normalize", "fast_normalize"});
    Value result;
    result.isVarying =
        startsWithAny(name, {"get_global_id", "get_local_id", "get_global_linear_id", "get_local_linear_id",
                             "get_sub_group_", "sub_group_", "intel_sub_group_", "work_group_scan", "clock", "__"});
    std::string setup;
    std::vector<std::string> arguments, masks;
    std::vector<std::pair<QualType, std::string>> operands;
    for (const Expr* argument : call->arguments()) {
        const bool isText = llvm::isa<::clang::StringLiteral>(argument->IgnoreParenImpCasts());
        Value given = isText ? Value{verbatim(argument)} : value(argument);
        if (name == "printf")
            given.code = use(given, argument, "prints");
        if (isWatched)
            given = hold(argument, std::move(given), setup);
        const unsigned lanes = laneCount(argument->getType());
        masks.push_back(lanes == laneCount(type) && !mixesLanes ? given.unset
                                                                : spreadMask(given.unset, lanes, laneCount(type)));
        result.isVarying |= given.isVarying;
        arguments.push_back(given.code);
        operands.emplace_back(argument->getType(), given.code);
    }
    if (isChoice && masks.size() == 3)
        masks = {masks[2], masks[0].empty() || masks[1].empty() ? "" : fmt::format("({} & {})", masks[0], masks[1])};
    for (const std::string& mask : masks)
        result.unset = isExchange || name == "printf" ? "" : eitherMask(result.unset, mask);
    const std::uint32_t flops = flopsOf(call, name);
    countOperations(call->getBeginLoc(), std::max(flops * instructionsPerFlop(name), 1U));
    countFlops(call->getBeginLoc(), type, flops, std::any_of(call->arg_begin(), call->arg_end(), isPromoted));
    result.code = callText(name, arguments);
    if (isWatched)
        result.code = fmt::format("({{ {}{}; }})", setup, watched(type, call->getBeginLoc(), result.code, operands));
    if (isGroupFunction(name)) {
        result.isVarying = name.find("scan") != std::string::npos;
        if (const std::string arrival = arrive(call->getBeginLoc()); !arrival.empty())
            result.code = fmt::format("({{ {} {}; }})", arrival, result.code);
    }
    return type->isPointerType() ? lookedUp(result, type) : result;
}

Value FunctionWriter::unknownFunction(const CallExpr* call, std::string_view name)
{
    std::vector<std::string> arguments;
    for (const Expr* argument : call->arguments()) {
        const Value given = value(argument);
        if (argument->getType()->isPointerType() && !argument->getType()->getPointeeType().isConstQualified())
            makeOpaque(given.roots);
        arguments.push_back(given.code);
    }
    Value result{fmt::format("({}, {})", gap(call->getBeginLoc(), fmt::format("what {} does with its pointers", name)),
                             callText(name, arguments))};
    result.isVarying = true;
    return call->getType()->isPointerType() ? lookedUp(result, call->getType()) : result;
}

Value FunctionWriter::vectorAccess(const CallExpr* call, std::string_view name)
{
    static const std::regex pattern("v(load|store)(a?)(_half)?([0-9]*)(_rt.)?");
    std::match_results<std::string_view::const_iterator> parts;
    if (!std::regex_match(name.begin(), name.end(), parts, pattern))
        return unknownFunction(call, name);
    const bool isStore = parts[1] == "store";
    const std::uint64_t count = parts[4].length() > 0 ? std::stoul(parts[4]) : 1;
    const bool isAligned = parts[2].length() > 0;
    const Value data = isStore ? value(call->getArg(0)) : Value();

    Place target = pointee(call->getArg(isStore ? 2 : 1));
    const std::uint64_t step = m_types.sizeOf(target.type);
    const std::uint64_t stride = step * (isAligned && count == 3 ? 4 : count);
    target.alignment = isAligned ? stride : step;
    std::string position;
    index(target, call->getArg(isStore ? 1 : 0), stride, {}, position);
    target.shape = {step * count, step, lowBits(count)};
    target.type = isStore ? call->getArg(0)->getType() : call->getType();
    target.location = call->getBeginLoc();
    target.lvalue = fmt::format("{}({}, {})", name, position, target.pointer);
    if (!isStore)
        return load(target);
    target.store = [&](const std::string& held) {
        return fmt::format("{}({}, {}, {})", name, held, position, target.pointer);
    };
    return {"(void)" + store(target, data).code};
}

Value FunctionWriter::secondResult(const CallExpr* call, std::string_view name)
{
    Value result;
    std::string setup;
    std::vector<std::string> arguments;
    for (unsigned i = 0; i + 1 < call->getNumArgs(); ++i) {
        const Value given = hold(call->getArg(i), value(call->getArg(i)), setup);
        result.unset = eitherMask(result.unset, given.unset);
        result.isVarying |= given.isVarying;
        arguments.push_back(given.code);
    }
    countOperations(call->getBeginLoc(), laneCount(call->getType()) * instructionsPerFlop(name));
    countFlops(call->getBeginLoc(), call->getType(), laneCount(call->getType()), false);
    const Place target = pointee(call->getArg(call->getNumArgs() - 1));
    Value second = result;
    second.code = newName();
    arguments.push_back("&" + second.code);
    const std::string first = newName();
    result.code = fmt::format("({{ {}{}; {} = {}; {}; {}; }})", setup, m_types.declare(target.type, second.code),
                              m_types.declare(call->getType(), first), callText(name, arguments),
                              store(target, second).code, first);
    return result;
}

Value FunctionWriter::atomic(const CallExpr* call, std::string_view name)
{
    const bool isInit = name == "atomic_init";
    const bool isSwap = name.find("cmpxchg") != std::string::npos || name.find("compare_exchange") != std::string::npos;
    const bool isWrite = !name.starts_with("atomic_load");
    const bool isRead = !isInit && !startsWithAny(name, {"atomic_store", "atomic_flag_clear"});
    if (const VarDecl* variable = baseVariable(call->getArg(0)); variable && isSwap)
        m_facts.functions[m_function].swapped.insert(variable);
    Place target = pointee(call->getArg(0));
    target.location = call->getBeginLoc();
    std::string setup, order;
    std::vector<std::string> arguments{target.pointer};
    for (unsigned i = 1; i < call->getNumArgs(); ++i) {
        const Expr* argument = call->getArg(i);
        if (argument->getType()->isPointerType()) { // the expected value, which a failed exchange overwrites
            const Place expected = pointee(argument);
            makeOpaque(expected.root.roots);
            target.setup += expected.setup;
            arguments.push_back(expected.pointer);
            continue;
        }
        Value given = value(argument);
        given.code = use(given, argument, fmt::format("gives {}", name));
        arguments.push_back(hold(argument, std::move(given), target.setup).code);
        if (order.empty() && argument->getType().getAsString().find("memory_order") != std::string::npos)
            order = arguments.back();
    }
    const Access access = check(target, isInit || !isRead ? "writes"
                                        : isWrite         ? "atomically updates"
                                                          : "atomically reads");

    std::string before, after;
    if (m_program.isFull()) {
        if (isWrite)
            noteWrite(target);
        for (const std::uint32_t region : target.root.roots)
            m_facts.regions[region].isAtomic |= !isInit;
        // Before OpenCL 2.0 an atomic orders nothing without a fence. Since then, its default order is the strongest.
        const bool isModern = target.type->isAtomicType() && !isInit;
        const bool isRelaxed = order.find("memory_order_relaxed") != std::string::npos;
        m_facts.hasAtomics = true;
        m_facts.hasFences |= isModern && !isRelaxed;
        const bool isOverwritten = name.find("xchg") != std::string::npos && !isSwap;
        if (isRead && !isOverwritten && !m_program.anyRegion(target.root.roots, &RegionFacts::isOpaque))
            before = fmt::format("kiln_use(kiln_s, {}, kiln_unset_at(kiln_s, {}, {}, 1, 1)); ",
                                 m_program.addSite(target.location, fmt::format("gives {}", name)), access.origin,
                                 access.offset);
        before += isInit ? recordAccess(target, access, true, "0")
                         : fmt::format("kiln_atomic_access(kiln_s, {}, {}, {}, {}, {:d}); ", access.site, access.origin,
                                       access.offset, target.shape.bytes, isWrite);
        const auto isOrdered = [&](std::string_view other) {
            return !isModern     ? "0"
                 : order.empty() ? "1"
                                 : fmt::format("({0} != memory_order_relaxed && {0} != {1})", order, other);
        };
        if (m_facts.synchronises() && isWrite && !isInit)
            before += fmt::format("kiln_release(kiln_s, {}); ", isOrdered("memory_order_acquire"));
        if (m_facts.synchronises() && isRead)
            after = fmt::format("kiln_s->has_loaded = 1; if ({}) kiln_acquire(kiln_s); ",
                                isModern ? isOrdered("memory_order_release") : "1");
    } else if (isWrite) {
        after = writeHooks(target, access, {});
    }
    m_program.draft.trace.hasAtomics |= verbatim(call->getArg(0)).find("kiln_ranks") == std::string::npos;
    const std::string held = newName();
    const bool hasResult = !call->getType()->isVoidType();
    // A suppressed exchange says that it succeeded, so that its loop ends.
    return {fmt::format("({{ {}{}{} if ({}) {{ {}{}{}; {}}} {} }})", access.setup,
                        countAccess(target, access, isInit ? AccessKind::Store : AccessKind::Atomic),
                        hasResult ? fmt::format("{} = {:d};", m_types.declare(call->getType(), held),
                                                isSwap && target.type->isAtomicType())
                                  : "",
                        access.isAllowed, before, hasResult ? held + " = " : "", callText(name, arguments), after,
                        hasResult ? held + ";" : ""),
            {},
            {},
            {},
            true};
}

Value FunctionWriter::image(const CallExpr* call, std::string_view name)
{
    const bool isWrite = name.starts_with("write");
    const bool hasSampler = call->getNumArgs() > 2 && call->getArg(1)->getType()->isSamplerT();
    const unsigned position = hasSampler ? 2 : 1;
    if (call->getNumArgs() != position + (isWrite ? 2 : 1))
        return {fmt::format("({}, {})", gap(call->getBeginLoc(), "an image's mipmaps or samples"),
                            plainBuiltin(call, name).code),
                {},
                {},
                {},
                true};
    std::string setup;
    std::vector<Value> given;
    std::vector<std::string> arguments;
    const std::string type = call->getArg(0)->getType().getCanonicalType().getAsString();
    const bool isArray = type.find("array") != std::string::npos;
    const unsigned axes = (type.find("3d") != std::string::npos   ? 3
                           : type.find("2d") != std::string::npos ? 2
                                                                  : 1)
                        + isArray;
    for (unsigned i = 0; i < call->getNumArgs(); ++i) {
        Value argument = value(call->getArg(i));
        if (i == position && !argument.unset.empty())
            argument.unset = fmt::format("({} & {}u)", argument.unset, lowBits(axes));
        // An image of one channel takes only the first lane.
        if (i > position)
            argument.unset = pickLanes(argument.unset, {0});
        argument.code = use(argument, call->getArg(i), i == position ? "indexes with" : "writes to an image");
        given.push_back(hold(call->getArg(i), std::move(argument), setup));
        arguments.push_back(given.back().code);
    }
    Value result{callText(name, arguments)};
    result.isVarying = std::ranges::any_of(given, &Value::isVarying);
    Place pixel{isWrite ? call->getArg(position + 1)->getType() : call->getType(), call->getBeginLoc()};
    pixel.root = given[0];
    pixel.space = AddressSpace::Global;
    pixel.shape = {1, 1, 0};
    pixel.expression = call;
    setup += countBytes(pixel, isWrite ? AccessKind::Store : AccessKind::Load, originOrNone(given[0]) + ".base", true);
    if (hasSampler && given[1].origin.empty()) {
        result.code = fmt::format("({{ {}{}; }})", setup, result.code);
        return result;
    }

    const QualType coordinate = call->getArg(position)->getType();
    const std::string lane = laneType(coordinate)->isRealFloatingType() ? "float" : "int";
    std::vector<std::string> at(4, "0"), size(4, "1");
    for (unsigned axis = 0; axis < axes; ++axis) {
        const bool isLayer = isArray && axis + 1 == axes;
        constexpr std::array<std::string_view, 3> extents{"width", "height", "depth"};
        size[axis] = fmt::format("(int)get_image_{}({})", isLayer ? "array_size" : extents.at(axis), arguments[0]);
        if (call->getArg(0)->getType().getCanonicalType().getAsString().find("buffer") != std::string::npos)
            size[axis] = fmt::format("KILN_BUFFER_WIDTH({})", arguments[0]);
        if (!(isLayer && hasSampler)) // a sampler clamps the layer
            at[axis] = coordinate->isVectorType() ? fmt::format("({}).s{}", arguments[position], axis)
                                                  : fmt::format("({})({})", lane, arguments[position]);
    }
    const std::string extent = fmt::format("(int4)({})", fmt::join(size, ", "));
    std::string point = fmt::format("({}4)({})", lane, fmt::join(at, ", "));
    if (lane == "float")
        point = fmt::format("kiln_sampled({}, {}, {})", originOrNone(given[1]), point, extent);
    const Access access{
        {}, {}, originOrNone(given[0]), newName(), m_program.addSite(pixel.location, isWrite ? "writes" : "reads")};
    ++m_checks;
    const std::string checked =
        fmt::format("kiln_pixel(kiln_s, {}, {}, {}, {}, {})", access.site, access.origin, point, extent, axes);
    setup +=
        fmt::format("long {} = {}; ", access.offset,
                    hasSampler ? fmt::format("{}.bytes & KILN_UNCLAMPED ? {} : 0", given[1].origin, checked) : checked);
    if (isWrite) {
        Value colour{newName()};
        result.code =
            fmt::format("({{ {}if ({} >= 0) {{ {}; {} = {}; {}}} }})", setup, access.offset, result.code,
                        m_types.declare(pixel.type, colour.code), arguments.back(), writeHooks(pixel, access, colour));
    } else {
        Value read;
        result.code =
            fmt::format("({{ {}{} >= 0 ? ({{ {}{}; }}) : ({})0; }})", setup, access.offset,
                        hasSampler ? "" : readHooks(pixel, access, read), result.code, m_types.declare(pixel.type));
    }
    return result;
}

} // namespace kiln::instrument
