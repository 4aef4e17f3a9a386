#include "app/cli/groups.h"

// NOLINTNEXTLINE(bugprone-exception-escape): runCommandLine() catches what the commands throw
int main(int argc, char** argv)
{
    return oscilab::cli::runCommandLine(argc, argv, oscilab::cli::addCommandGroups);
}
