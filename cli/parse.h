/* Turns a command line into a command's arguments. */
#pragma once

#include "cli/command.h"

/* If `command` has subcommands and the command line starts with one, `command` becomes that, and
 * `skipped` counts the words that named it. */
bool cli_enter_subcommand(cli_command *command, int argc, char **argv, int *skipped, fk_log *log);

cli_arguments *cli_arguments_new(const cli_command *command);
void cli_arguments_free(const cli_command *command, cli_arguments *arguments);

bool cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *arguments,
               fk_log *log);
