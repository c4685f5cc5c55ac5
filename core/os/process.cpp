#include "core/os/process.h"

#include "core/model/error.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace kiln::os {
namespace {

namespace fs = std::filesystem;

fs::path programFolder()
{
    return fs::read_symlink("/proc/self/exe").parent_path();
}

} // namespace

fs::path installationFolder()
{
    return programFolder().parent_path();
}

fs::path helperPath(std::string_view name)
{
    const fs::path beside = programFolder() / name, installed = installationFolder() / "lib/kiln" / name;
    std::error_code unreadable;
    return !exists(beside, unreadable) && exists(installed, unreadable) ? installed : beside;
}

void setVariable(const char* name, const std::string& value)
{
    ::setenv(name, value.c_str(), 1);
}

void unsetVariable(const char* name)
{
    ::unsetenv(name);
}

void leadProcessGroup()
{
    ::setpgid(0, 0);
}

void limitMemory(std::uint64_t bytes)
{
    const rlimit limit{bytes, bytes};
    ::setrlimit(RLIMIT_DATA, &limit);
}

void setThreadStackSize(std::size_t bytes)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

std::uint64_t physicalMemory()
{
    return static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
}

Library::Library(const std::string& name, Binding binding)
    : m_handle(::dlopen(name.c_str(), (binding == Binding::Lazy ? RTLD_LAZY : RTLD_NOW) | RTLD_LOCAL))
{
    if (!m_handle)
        refuse("{}", ::dlerror());
}

void* Library::find(const char* symbol) const
{
    return ::dlsym(m_handle, symbol);
}

fs::path Library::path() const
{
    link_map* module = nullptr;
    ::dlinfo(m_handle, RTLD_DI_LINKMAP, &module);
    return fs::weakly_canonical(module->l_name);
}

} // namespace kiln::os
