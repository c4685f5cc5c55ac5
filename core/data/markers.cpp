#include "core/data/markers.h"

#include "core/data/deviation.h"

#include <cstring>

namespace kiln {

bool hasZeros(const Type& type, std::span<const std::byte> elements)
{
    return std::ranges::any_of(type.components, [&](const Component& component) {
        return visitScalar(component.scalar, [&]<typename T>(T) {
            constexpr std::array<std::byte, sizeof(T)> zero{};
            for (std::size_t at = component.offset; at < elements.size(); at += type.size) {
                if (std::memcmp(&elements[at], zero.data(), zero.size()) == 0)
                    return true;
            }
            return false;
        });
    });
}

Bytes markerOf(const Type& type)
{
    Bytes element(type.size, std::byte{0x5B});
    for (const Component& component : type.components) {
        if (isFloating(component.scalar))
            storeScalar(component.scalar, 0.7390851332151607, &element[component.offset]);
    }
    return element;
}

bool unmark(const CheckPlan& check, std::span<std::byte> actual, std::span<const std::byte> expected,
            CheckResult& unwritten)
{
    const Type& type = check.type;
    const Bytes marker = markerOf(type);
    bool hasEvidence = false;
    for (std::size_t start = 0; start < actual.size(); start += type.size, ++unwritten.count) {
        bool isUnwritten = false;
        for (const Component& component : type.components) {
            visitScalar(component.scalar, [&]<typename T>(T got) {
                std::byte* number = &actual[start + component.offset];
                T wanted{};
                std::memcpy(&got, number, sizeof(T));
                std::memcpy(&wanted, &expected[start + component.offset], sizeof(T));
                const bool isMarker = std::memcmp(number, &marker[component.offset], sizeof(T)) == 0;
                const bool mayBeZero = deviationOf(T{}, wanted).isWithin(check.tolerance);
                hasEvidence |= isMarker || !mayBeZero;
                if (mayBeZero && !deviationOf(got, wanted).isWithin(check.tolerance)) {
                    std::memset(number, 0, sizeof(T));
                    isUnwritten = true;
                }
            });
        }
        if (isUnwritten && unwritten.mismatches++ == 0)
            unwritten.firstIndex = unwritten.count;
    }
    return hasEvidence;
}

} // namespace kiln
