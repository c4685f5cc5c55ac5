#pragma once

#include "core/model/signature.h"

namespace kiln {

/// What a .sim file says before its arguments.
struct SimLaunch
{
    std::string program, kernel;
    Shape global, local; ///< dimension 0 first
};

struct SimArgument
{
    enum class Form : std::uint8_t { Values, Fill, Range, Uninitialised, Null };

    std::string place; ///< "line 7"
    Form form = Form::Values;
    std::uint64_t size = 0; ///< in bytes
    Scalar scalar = Scalar::UChar;
    Bytes numbers; ///< all the values, one fill value, or a range's start and step
    bool isDumped = false;
    bool isRestricted = false; ///< `ro` or `wo`

    /// All `size` bytes.
    Bytes bytes() const;
};

/// Reads the files of oclgrind-kernel. What their numbers mean depends on the kernel's parameters, so the caller asks
/// for the parts in turn. An Error's place is a line.
class SimReader
{
public:
    /// The text must outlive the reader.
    explicit SimReader(std::string_view text)
        : m_rest(text)
    {
    }

    SimLaunch launch();
    SimArgument argument(const Parameter& parameter);
    /// Throws if any text is left unread.
    void finish();

private:
    /// Moves on to the next word, if there is one.
    bool advance();
    std::string_view word(std::string_view what);
    std::string place() const;

    std::string_view m_rest, m_line;
    std::size_t m_lineNumber = 0;
};

} // namespace kiln
