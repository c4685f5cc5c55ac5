#pragma once

#include "core/model/code.h"
#include "core/model/cuda.h"
#include "core/model/features.h"

// The requests that kiln-lang takes. Their fields are listed once more, in language_fields.h.

namespace kiln::ipc {

struct ReadSource
{
    using Reply = SourceReading;
    ProgramSource source;
    Dialect dialect;
};

struct FindFeatures
{
    using Reply = FeatureUses;
    ProgramSource source;
    Dialect dialect;
};

struct TranslateCuda
{
    using Reply = Translation;
    ProgramSource source;
    Dialect dialect;
};

/// Names a folder for libclang's preambles, which a killed process cannot remove itself.
struct UseScratch
{
    using Reply = UseScratch;
    std::string folder;
};

struct AnalyseCode
{
    using Reply = CodeAnalysis;
    CodeContext context;
};

struct CompleteCode
{
    using Reply = Completions;
    CodeContext context;
    std::size_t offset = 0; ///< where the word begins
};

struct FindOverloads
{
    using Reply = Overloads;
    CodeContext context;
    TextSpan callee;
    std::size_t argument = 0; ///< the offset after the last ( or ,
};

struct DescribeSymbol
{
    using Reply = CodeSymbol;
    CodeContext context;
    std::size_t offset = 0;
};

} // namespace kiln::ipc

/// Their part of Message.
#define KILN_LANGUAGE_MESSAGES                                                                                         \
    ReadSource, SourceReading, UseScratch, AnalyseCode, CodeAnalysis, CompleteCode, Completions, FindOverloads,        \
        Overloads, DescribeSymbol, CodeSymbol, TranslateCuda, Translation, FindFeatures, FeatureUses
