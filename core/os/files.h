#pragma once

#include <filesystem>
#include <functional>
#include <vector>

// File operations that std::filesystem lacks. A write that fails is an Error that names the file and the reason.

namespace kiln::os {

/// Gives a file's contents, piece by piece, to the function that it is called with.
using Producer = std::function<void(const std::function<void(std::string_view)>&)>;

/// Why the user may not write to this file or into this folder, if so.
std::error_code writeDenial(const std::filesystem::path& path);

/// Writes to a FIFO or a device.
void writeSpecialFile(const std::filesystem::path& path, const Producer& produce);

/// Writes the new file `temporary`, which is to replace `path`. Only its owner can read it if `path` exists.
void writeReplacement(const std::filesystem::path& temporary, const std::filesystem::path& path,
                      const Producer& produce);

/// Gives `finished` the owner, the permissions and then the name of `path`. It fails where a new file could not stand
/// for the old one, because it would lack the other hard links or the owner.
bool replaceByRenaming(const std::filesystem::path& finished, const std::filesystem::path& path);

/// Writes `size` bytes in place. A full disk stops it before it changes a byte.
void overwrite(const std::filesystem::path& path, std::uint64_t size, const Producer& produce);

/// A text that differs once the file has been changed or replaced, even by a copy that kept its time of modification.
std::string changeStamp(const std::filesystem::path& path);

/// In the order of their names. A folder that is missing has none.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

/// Matches a pattern with a shell's * and [], where * also matches a slash.
bool matchesPattern(const std::string& name, const std::string& pattern);

} // namespace kiln::os
