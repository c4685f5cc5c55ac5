#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

struct ProgramSource;

/// The value of a condition, where it may depend on the driver. `min` is "and", and `max` is "or".
enum class Truth { No, Maybe, Yes };

Truth negated(Truth truth);

/// What is known of a program's macros before a driver is chosen. The names that drivers define, such as
/// `__NV_CL_C_VERSION` and `cl_khr_fp64`, may have any value or none.
class Macros
{
public:
    /// With `othersMayExist`, every name is treated as one that a driver may define.
    explicit Macros(bool othersMayExist = false);

    /// Defines the macros that all compilers of the program's language agree on.
    void assumeLanguageOf(const ProgramSource& program);

    /// These functions take the text after the directive's name, and whether the directive is reached.
    void define(std::string_view definition, Truth isReached);
    void undefine(std::string_view name, Truth isReached);

    Truth isDefined(std::string_view name) const;
    /// The text that a macro without parameters stands for, if that is certain.
    std::optional<std::string> valueOf(std::string_view name) const;
    /// Evaluates the expression of an #if. Whatever it cannot read is Maybe.
    Truth evaluate(std::string_view condition) const;
    /// A counter that increases with each change.
    std::size_t revision() const { return m_revision; }

private:
    struct State
    {
        Truth isDefined = Truth::No;
        std::optional<std::string> value;

        bool operator==(const State&) const = default;
    };

    State stateOf(std::string_view name) const;
    void set(std::string_view name, State state, Truth isReached);

    std::map<std::string, State, std::less<>> m_states;
    bool m_othersMayExist;
    std::size_t m_revision = 0;
};

} // namespace kiln
