#pragma once

// Part of codec.cpp, which has listed the model's other types by now.

namespace kiln {

KILN_FIELDS(Diagnostic, severity, file, line, column, message)
KILN_FIELDS(Insertion, file, offset, text)
KILN_FIELDS(Repair, refusal, insertions)
KILN_FIELDS(SourceReading, kernels, types, headers, repairs, hasErrors, declarations)
KILN_FIELDS(Translation, text, diagnostics, headers, zeroed, needsDoubles)
KILN_FIELDS(FeatureUse, feature, name, file, line, column, kernels, isExecuted)
KILN_FIELDS(FeatureUses, uses, hasErrors)
KILN_FIELDS(CodeContext, program, dialect, file)
KILN_FIELDS(TextSpan, begin, end)
KILN_FIELDS(CodeMark, severity, span, message)
KILN_FIELDS(OutlineEntry, name, isKernel, span, nameOffset)
KILN_FIELDS(CodeAnalysis, marks, inactive, outline, headers)
KILN_FIELDS(Completion, name, kind, detail)
KILN_FIELDS(Completions, items)
KILN_FIELDS(Overload, head, parameters)
KILN_FIELDS(Overloads, items)
KILN_FIELDS(CodeSymbol, name, description, isBuiltin, file, offset)

namespace ipc {

KILN_FIELDS(ReadSource, source, dialect)
KILN_FIELDS(FindFeatures, source, dialect)
KILN_FIELDS(TranslateCuda, source, dialect)
KILN_FIELDS(UseScratch, folder)
KILN_FIELDS(AnalyseCode, context)
KILN_FIELDS(CompleteCode, context, offset)
KILN_FIELDS(FindOverloads, context, callee, argument)
KILN_FIELDS(DescribeSymbol, context, offset)

} // namespace ipc
} // namespace kiln
