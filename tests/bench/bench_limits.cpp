// Is input past a limit refused within a second, with 1 GiB of memory? Each time is a whole kiln-cli, from its start to
// its end. An argument picks the cases whose names contain it.

#include "tests/app/limit_cases.h"
#include "tests/bench/figures.h"

#include <QCoreApplication>

using namespace kiln;
using namespace kiln::bench;

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    Samples medians;
    std::string slowest;
    for (const test::LimitCase& past : test::limitCases()) {
        if (argc > 1 && past.name.find(argv[1]) == std::string::npos)
            continue;
        test::Cli cli;
        past.write(cli);
        Samples times;
        for (int turn = 0; turn < 3; ++turn) {
            test::CliResult result;
            times.add(timed([&] { result = past.run(cli); }));
            require(result.exit == 2 && result.message().contains(past.words.c_str()),
                    past.name + " gave " + result.summary().toStdString());
        }
        times.print(past.name);
        medians.add(times.median());
        slowest = times.median() == medians.longest() ? past.name : slowest;
    }
    require(!slowest.empty(), "no case has that name");
    return verdict(fmt::format("The median case takes {}, and the slowest ({}) {}", formatDuration(medians.median()),
                               slowest, formatDuration(medians.longest())),
                   "1 s", medians.longest() < 1e9)
             ? 0
             : 1;
}
