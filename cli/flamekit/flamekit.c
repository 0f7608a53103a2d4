/* flamekit holds what has no counterpart in FlameGraph, so that the drop-in commands
 * stay simple. */
#include "cli/flamekit/subcommands.h"

static cli_subcommand *const subcommands[] = {
#ifdef __linux__
    cli_record,
#endif
    cli_top,    cli_info, cli_check, cli_export, NULL};

cli_command cli_flamekit(const char *program_name)
{
    (void)program_name;
    cli_command command = {
        .name = "flamekit",
        .summary = "record, read, check and convert profiles",
        .operands = "COMMAND",
        .description = "Records, reads, checks and converts profiles. Each command has a --help "
                       "of its own. To draw a recording that you already have, use flamegraph.",
        .example = "flamekit record -- target/release/server\n"
                   "flamekit top --own-code perf.data\n"
                   "flamekit check before-*.data --vs after-*.data\n"
                   "flamekit export --as pprof perf.data -o cpu.pprof",
        .subcommands = subcommands,
        .arguments_size = sizeof(cli_arguments),
    };
    FK_PUSH(command.groups, (cli_group){"Options", cli_about_options});
    return command;
}
