#pragma once

#include "core/building/listings.h"
#include "widgets/common/text_view.h"

namespace kiln {

/// A listing, with its comments and labels set off.
class ListingView : public TextView
{
public:
    ListingView();

    /// Goes to the kernel's code. For a new build of the kernel that is shown, it keeps the position in the kernel.
    void display(const Listing& listing, const std::string& kernel);
    /// Lights the instructions that come from a line of the source.
    void light(const std::string& file, int line);
    /// Scrolls to the kernel's first lit instruction, unless one is in sight.
    void showLit();
    /// The file and the line that the caret's instruction comes from; line 0 if that is not known.
    std::pair<std::string, int> origin() const;

    static constexpr int litMarker = 1;

private:
    void styleUpTo(long end);

    Listing m_listing;
    std::string m_kernel;
    long m_kernelLine = 0;
};

} // namespace kiln
