#pragma once

#include "core/model/code.h"
#include "core/model/cuda.h"
#include "core/model/features.h"
#include "core/model/instrumentation.h"
#include "core/model/overloaded.h"

// The requests that kiln-lang and kiln-instrumenter take.

namespace kiln::ipc {

/// The reply to a request that has no result.
struct Done
{};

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

/// For kiln-instrumenter.
struct TranslateCuda
{
    using Reply = Translation;
    ProgramSource source;
    Dialect dialect;
};

/// Names a folder for libclang's preambles, which a killed process cannot remove itself.
struct UseScratch
{
    using Reply = Done;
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

// The requests of kiln-instrumenter.

struct Instrument
{
    using Reply = InstrumentedProgram;
    ProgramSource source;
    Dialect dialect;
    InstrumenterOptions options;

    bool operator==(const Instrument&) const = default;
};

struct Assembly
{
    std::string text;
};

struct CompileForAmd
{
    using Reply = Assembly;
    ProgramSource source;
    std::string processor; ///< "gfx90a"
};

template<typename T>
concept IsLanguageRequest = OneOf<T, ReadSource, FindFeatures, UseScratch, AnalyseCode, CompleteCode, FindOverloads,
                                  DescribeSymbol, TranslateCuda, Instrument, CompileForAmd>;

} // namespace kiln::ipc

/// Their part of Message.
#define KILN_LANGUAGE_MESSAGES                                                                                         \
    ReadSource, SourceReading, UseScratch, AnalyseCode, CodeAnalysis, CompleteCode, Completions, FindOverloads,        \
        Overloads, DescribeSymbol, CodeSymbol, TranslateCuda, Translation, FindFeatures, FeatureUses, Instrument,      \
        InstrumentedProgram, CompileForAmd, Assembly
