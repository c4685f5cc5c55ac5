// Reads a workspace from each line of its input, and prints a line for each: "ok", or the reader's refusal.

#include "core/formats/workspace_file.h"
#include "core/model/error.h"

#include <iostream>

int main()
{
    for (std::string line; std::getline(std::cin, line);) {
        const kiln::Outcome outcome = kiln::attempt([&] { kiln::parseWorkspace(line); });
        std::cout << (outcome.ok() ? "ok" : outcome.text()) << '\n';
    }
}
