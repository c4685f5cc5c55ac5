#include "core/model/assertion.h"
#include "core/model/text.h"
#include "core/translator/function_writer.h"
#include "core/translator/literals.h"

// The toolkit's functions that have an annotation in place of a body.

namespace kiln::cuda {
namespace {

std::string filled(std::string_view form, const std::vector<Code>& values)
{
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
        const bool standsAlone = form[at] == '$' && contains(std::string_view("( "), form[at - 1])
                              && at + 2 < form.size() && contains(std::string_view("),"), form[at + 2])
                              && form.front() != '(';
        text += form[at] != '$' ? std::string(1, form[at])
                                : values.at(form[++at] - '0').as(standsAlone ? Binding::Assignment : Binding::Prefix);
    }
    return text;
}

std::string_view textOf(const Expr* argument)
{
    const auto* literal = dyn_cast<StringLiteral>(argument->IgnoreParenImpCasts());
    if (!literal)
        unsupported(argument, "A format that is no literal");
    return literal->getString();
}

} // namespace

std::string FunctionWriter::report(Where where, std::string_view condition) const
{
    const Diagnostic place =
        m_program.unit().diagnosticAt(m_function.site.isValid() ? m_function.site : where.location);
    return "(void)" + assertionReport(place.file, place.line, stringOf(condition));
}

std::vector<Code> FunctionWriter::builtinArguments(const CallExpr* call)
{
    std::vector<Code> values;
    for (const Expr* argument : call->arguments()) {
        Code& value = values.emplace_back(expression(argument));
        // OpenCL has more overloads, so the argument must have the very type that CUDA's had.
        const QualType type = argument->getType();
        if (isNumber(type)
            && (m_context.getTypeSize(type) < 32
                || !m_context.hasSameUnqualifiedType(type, argument->IgnoreParenImpCasts()->getType())))
            value = prefixed("(" + m_types.nameOf(type, argument) + ")", value);
    }
    return values;
}

Code FunctionWriter::print(const CallExpr* call)
{
    std::vector<std::string> texts{formatStringOf(textOf(call->getArg(0)))};
    for (const Expr* argument : llvm::drop_begin(call->arguments())) {
        // CUDA's printf promotes floats to doubles, but a device may have no doubles, so the promotion is removed.
        const auto* promotion = dyn_cast<ImplicitCastExpr>(argument);
        texts.push_back(
            expression(promotion && promotion->getCastKind() == CK_FloatingCast ? promotion->getSubExpr() : argument)
                .asArgument());
    }
    return {fmt::format("printf({})", fmt::join(texts, ", "))};
}

Code FunctionWriter::image(const CallExpr* call, const FunctionDecl* function, const std::string& form)
{
    std::vector<Code> values = builtinArguments(call);
    const auto* parameter = dyn_cast_or_null<ParmVarDecl>(m_program.targetOf(values.front().target()));
    if (!parameter && values.front().target() != Space::Unknown)
        refuseAt(call, "A texture or a surface must come from a parameter of the kernel.");
    if (!parameter) // until a later pass
        return {"?"};
    const std::vector<std::string> words = split(form, ' ');
    const std::string &access = words.at(1), &type = words.at(2);
    std::string text = form.substr(form.find(type) + type.size() + 1);
    const bool hasSampler = text.find("$s") != std::string::npos;
    ImageUse& use = m_program.imageFor(parameter);
    if (!use.type.empty() && (use.type != type || use.hasSampler != hasSampler))
        refuseAt(call, "{} is used as two kinds of texture or surface.", nameOf(parameter));
    if (access != "any" && use.access != "any" && use.access != access)
        refuseAt(call, "{} is both read and written, and an image in OpenCL 1.2 is only one of the two.",
                 nameOf(parameter));
    use = {access == "any" ? use.access : access, type, hasSampler};
    if (access == "write_only" && type == "image3d_t")
        m_program.need("#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n");
    if (type == "image1d_buffer_t" && text.starts_with("get_image_width")
        && m_program.abilities().lacksBufferImageWidth)
        return {"INT_MAX"};
    const ImageNames& names = imageUsed(parameter, call);
    values.front() = {names.image};
    if (const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs()) {
        const std::string wide = m_types.nameOf(arguments->get(0).getAsType(), call);
        text = replaced(text, "$t", wide.substr(0, wide == "uint4" ? 2 : 1));
    }
    return {filled(replaced(text, "$s", names.sampler), values),
            text.starts_with('(') ? Binding::Prefix : Binding::Postfix};
}

Code FunctionWriter::builtin(const CallExpr* call, const FunctionDecl* function, const std::string& form)
{
    m_types.nameOf(call->getType(), call);
    if (form == "@make")
        return compound(call);
    if (form == "@assert" || form == "@report" || form == "@trap")
        return {report(call, form == "@trap" ? "that __trap() is not reached" : textOf(call->getArg(0))),
                Binding::Prefix};
    if (form == "@barrier")
        return barrier(call);
    if (form == "@printf")
        return print(call);
    if (form == "@shuffle" || form == "@ballot" || form == "@syncwarp" || form == "@lane")
        return warpFunction(call, form);
    if (form.starts_with("@image"))
        return image(call, function, form);
    if (form.starts_with("@refused"))
        refuseAt(call, "{}", form.substr(form.find(' ') + 1));
    if (form == "@clock" && !m_program.abilities().hasCycleCounter)
        refuseAt(call,
                 "This device has no clock that a kernel can read. An NVIDIA GPU has one, and so has PoCL on x86.");
    if (form == "@clock")
        return {"((long)__builtin_readcyclecounter())"};
    if (form == "@instrumented") {
        m_program.need(fmt::format("#ifndef {0}\n#define {0} 0\n#endif\n", instrumentedMacro));
        return {std::string(instrumentedMacro)};
    }
    const std::vector<Code> values = builtinArguments(call);
    if (form == "@shared")
        return after(hasEffects(call->getArg(0)) ? effectOf(values[0]) + ", " : "",
                     {values[0].target() == Space::Local ? "1" : "0"});
    if (form == "@volatile") {
        const QualType type = m_context.getPointerType(call->getType().withConst().withVolatile());
        const Code value = pointee(pointerCast(values[0], type, true, nullptr));
        return pointingLike({value.text, value.binding}, value);
    }
    if (form.starts_with("atom_"))
        m_program.need("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                       "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n");
    if (form.starts_with("atom") && (values[0].target() == Space::Private || values[0].target() == Space::Constant))
        refuseAt(call,
                 "{} needs shared memory or a buffer here. A __device__ variable is a buffer only if it starts at 0.",
                 nameOf(function));
    Code code{filled(form, values), form.starts_with('(') && !form.ends_with(')') ? Binding::Prefix : Binding::Postfix};
    code.slots.resize(1 + m_types.targetCount(call->getType()), fixedCell(Space::Global));
    return code;
}

} // namespace kiln::cuda
