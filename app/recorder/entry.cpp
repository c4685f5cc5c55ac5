// The recorder's way in. Every loader, whatever its name and however it is linked, finds a driver's platforms through
// dlsym. The recorder stands in for dlsym, and so sees each platform before the application does.

#include "app/recorder/hooks.h"

#include <dlfcn.h>

#include <cstring>

namespace kiln::recorder {
namespace {

/// Up to 64 functions that each stand in for one of a driver's. `Body` gets that, and the arguments.
template<typename Body, typename Result, typename... Parameters>
class StandIns
{
public:
    static void* standInFor(void* real) { return find(real, std::make_index_sequence<count>()); }

private:
    static constexpr std::size_t count = 64;
    static inline std::array<std::atomic<void*>, count> reals;

    template<std::size_t position>
    static Result call(Parameters... arguments)
    {
        return Body()(reinterpret_cast<Result (*)(Parameters...)>(reals[position].load()), arguments...);
    }

    template<std::size_t... positions>
    static void* find(void* real, std::index_sequence<positions...>)
    {
        constexpr std::array functions{&call<positions>...};
        for (std::size_t i = 0; real && i < count; ++i) {
            if (void* known = nullptr; reals[i].compare_exchange_strong(known, real) || known == real)
                return reinterpret_cast<void*>(functions[i]);
        }
        return real;
    }
};

void* standInFor(const char* name, void* real);

struct ListPlatforms
{
    cl_int operator()(auto real, cl_uint room, cl_platform_id* platforms, cl_uint* count) const
    {
        cl_uint found = 0;
        const cl_int error = real(room, platforms, count);
        if (error == CL_SUCCESS && platforms && real(0, nullptr, &found) == CL_SUCCESS)
            std::for_each_n(platforms, std::min(room, found), hookDriverOf);
        return error;
    }
};

struct FindExtension
{
    void* operator()(auto real, const char* name) const { return name ? standInFor(name, real(name)) : real(name); }
};

/// Under version 2 of cl_khr_icd, a loader makes a table of its own with this.
struct FindFunction
{
    void* operator()(auto real, cl_platform_id platform, const char* name) const
    {
        void *own = real(platform, name), *hook = Patcher::hookNamed(name);
        const bool isHooked = &driverOf(platform) != *reinterpret_cast<Driver**>(platform);
        return own && hook && isHooked ? hook : own;
    }
};

void* standInFor(const char* name, void* real)
{
    if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return StandIns<ListPlatforms, cl_int, cl_uint, cl_platform_id*, cl_uint*>::standInFor(real);
    if (std::strcmp(name, "clGetExtensionFunctionAddress") == 0)
        return StandIns<FindExtension, void*, const char*>::standInFor(real);
    if (std::strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return StandIns<FindFunction, void*, cl_platform_id, const char*>::standInFor(real);
    return real;
}

using Lookup = void* (*)(void*, const char*) noexcept;

Lookup realDlsym()
{
    static std::atomic<void*> known;
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"}) {
        if (!known)
            known = ::dlvsym(RTLD_NEXT, "dlsym", version);
    }
    return reinterpret_cast<Lookup>(known.load());
}

[[gnu::noinline]] void* findInLibrary(void* library, const char* name) noexcept
{
    void* real = realDlsym()(library, name);
    return counters() ? standInFor(name, real) : real;
}

[[gnu::constructor]] void countProcess()
{
    if (counters())
        ++counters()->processes;
}

} // namespace
} // namespace kiln::recorder

// dlsym tells by its return address where RTLD_NEXT begins, so this must end in a jump. Compilers make one at -O2.
extern "C" void* dlsym(void* library,
                       const char* name) noexcept // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    using namespace kiln::recorder;
    const bool isOfDriver = library != RTLD_DEFAULT && library != RTLD_NEXT && name[0] == 'c' && name[1] == 'l';
    const Lookup lookup = isOfDriver ? findInLibrary : realDlsym();
    return lookup(library, name);
}
