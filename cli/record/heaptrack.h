/* Runs heaptrack beside the recorder. Its command is a script that writes to the program's standard
 * output and may open a window, so its two parts are run directly: a library that is loaded into
 * the program, and an interpreter that reads what that writes to a named pipe. */
#pragma once

#include "cli/record/child.h"
#include "record/record.h"

typedef struct cli_heaptrack cli_heaptrack;

bool cli_has_heaptrack(void);

/* Whether the option is one of those for reading heaptrack's recordings. */
bool cli_is_heaptrack_setting(fk_setting setting);

/* Starts the interpreter, and gives its id. Appends to the variables for the program's environment.
 * NULL on failure. */
cli_heaptrack *cli_start_heaptrack(fk_settings *variables, pid_t *interpreter, fk_log *log);

/* Call this regularly. If the interpreter has died, it empties the pipe, so that the program can go
 * on. */
void cli_watch_heaptrack(cli_heaptrack *self);

/* For when the program has ended. Completes `helper_status`. False if nothing was recorded. */
bool cli_stop_heaptrack(cli_heaptrack *self, fk_record_facts *facts, fk_log *log);

/* As fk_load. A recording that lacks its end says so in a diagnostic. */
fk_loaded cli_load_heaptrack(const cli_heaptrack *self, fk_profile *profile,
                             const fk_load_options *options, fk_log *log);

void cli_heaptrack_free(cli_heaptrack *self);
