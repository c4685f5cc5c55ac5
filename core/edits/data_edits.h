#pragma once

#include "core/edits/references.h"
#include "core/sources/job.h"

// Making buffers, for a parameter or of a file, and giving them to launches.

namespace kiln {

/// As a workspace holds it: relative to its folder.
std::string pathInWorkspace(const FileContext& files, const std::filesystem::path& path);

/// Opaque if it cannot be told without the buffer's file.
Type elementTypeOf(const BufferSpec& buffer, const Workspace& workspace, const Programs& programs);

/// A new buffer or image for a parameter, shaped as its present one or else as the launch.
BufferSpec bufferFor(const Workspace& workspace, const LaunchSpec& launch, const KernelInfo& kernel,
                     std::size_t position);

/// The format for an image of a file, which a kernel reads with the same functions as one of the format `like`.
ImageFormat formatForFile(const std::filesystem::path& path, const ImageFormat& like);

/// A new buffer of a data file, fit for the kernel's parameter in this `position`. With none, a picture becomes an
/// image if the kernel, which may be null, takes any. An Error for what is no data file.
BufferSpec bufferOfFile(const Workspace& workspace, const FileContext& files, const std::filesystem::path& path,
                        const KernelInfo* kernel, std::optional<std::size_t> position);

// When these two give a guessed launch a file, its params W and H, or N, take the file's size, unless the user has set
// them or they are those of another of its files.

/// Replaces the buffer `name`, under a new name if need be, or adds one. It is no guess unless it is unchanged.
void putBuffer(Workspace& workspace, const Programs& programs, const FileContext& files, const std::string& name,
               BufferSpec buffer);
/// Makes a buffer an argument. A guessed one that this leaves unused goes.
void bindBuffer(Workspace& workspace, const Programs& programs, const FileContext& files, std::size_t launchNumber,
                std::size_t position, const std::string& name);

} // namespace kiln
