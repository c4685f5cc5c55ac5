#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kiln {

/// Where Kiln's examples, templates and manual are installed: share/kiln, beside the programs' folder.
std::filesystem::path shippedFolder();

/// An example or a template.
struct Sample
{
    /// An example may have a planted fault, or a planted cause of slowness.
    enum class Kind { Plain, Bug, Slow };

    std::filesystem::path file;
    std::string title, summary;
    Kind kind = Kind::Plain;
};

/// Returns the samples in display order, and throws an Error if they are not installed.
std::vector<Sample> shippedExamples();
std::vector<Sample> shippedTemplates();

/// Where the user's copies of the examples lie.
std::filesystem::path exampleCopies();
/// Copies an example's folder for the user, and returns the copy's workspace. Files that are already there are kept.
std::filesystem::path copyExample(const Sample& example);

} // namespace kiln
