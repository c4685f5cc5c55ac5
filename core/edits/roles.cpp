#include "core/edits/roles.h"

#include "core/model/text.h"

#include <array>
#include <cctype>

namespace kiln {
namespace {

/// "numRows_A2" gives num, rows, a.
std::vector<std::string> wordsOf(std::string_view name)
{
    std::string spaced;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const auto letter = static_cast<unsigned char>(name[i]);
        if (i > 0 && std::isupper(letter) && std::islower(static_cast<unsigned char>(name[i - 1])))
            spaced += ' ';
        spaced += std::isalpha(letter) ? name[i] : ' ';
    }
    return split(lowerCase(spaced), ' ');
}

bool hasAny(const std::vector<std::string>& words, std::string_view list)
{
    return std::ranges::any_of(split(list, ' '), [&](const std::string& word) { return contains(words, word); });
}

// The first row with one of a name's words decides: "filter_width" is a window, and "num_rows" a height.
constexpr std::array<std::pair<Role, std::string_view>, 12> roles{{
    {Role::Origin, "offset start begin first base off origin min minimum lo low lower black"},
    {Role::Iterations, "iter iters iteration iterations steps nsteps niter maxiter repeats rounds passes"},
    {Role::Window, "filter kernel mask window stencil taps ksize channels ch"},
    {Role::Group, "block tile group local blocksize"},
    {Role::Bins, "bins nbins buckets"},
    {Role::Stride, "stride pitch ld lda ldb ldc"},
    {Role::Width, "w width wd cols columns ncols nx xsize sizex dimx"},
    {Role::Height, "h height ht rows nrows ny ysize sizey dimy"},
    {Role::Depth, "depth nz zsize sizez dimz slices"},
    {Role::Count,
     "n m k count size len length num total elements items dim ni nj nk numel inum no number end pixels npixels"},
    {Role::Factor, "a alpha scale factor gain scalar"},
    {Role::Small, "dt eps epsilon rate tolerance tol softening"},
}};

} // namespace

Role roleOf(std::string_view parameterName)
{
    const auto words = wordsOf(parameterName);
    const auto* found = std::ranges::find_if(roles, [&](const auto& role) { return hasAny(words, role.second); });
    if (found == roles.end() && lowerCase(parameterName).ends_with("min"))
        return Role::Origin;
    if (found == roles.end() && lowerCase(parameterName).starts_with("offset")) // such as offsetd
        return Role::Origin;
    return found == roles.end() ? Role::Other : found->first;
}

bool isResult(const Parameter& parameter)
{
    return parameter.isOnlyAssigned
        || hasAny(
               wordsOf(parameter.name),
               "out output dst dest destination result results res sum sums partial partials total hist histogram bins "
               "count counts counter");
}

} // namespace kiln
