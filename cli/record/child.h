/* Starts programs without a shell, in two steps, so that a profiler can attach in between. */
#pragma once

#include "core/option.h"

#include <sys/types.h>

typedef struct cli_launch {
    const char *const *arguments; /* ends with NULL; the first is looked for on the PATH */
    fk_settings variables;        /* to add to its environment */
    /* For a helper program, its standard input, output and error. Ctrl-C does not reach a helper.
     * NULL for the user's program, which shares our streams. */
    const int *streams;
} cli_launch;

/* All zeros means that there is no child. */
typedef struct cli_child {
    const char *name;
    pid_t pid; /* 0 once it has ended */
    int line;  /* our connection to the child, while it is held */

    int status; /* once it has ended, as wait() gives it */
} cli_child;

/* Forks the child, which then waits to be released. No other thread may be running. */
bool cli_hold_child(cli_child *child, const cli_launch *launch, fk_log *log);

/* Lets the child run its program. If the program cannot be run, the child ends and errno says
 * why. */
bool cli_release_child(cli_child *child, fk_log *log);

/* Waits for the child to end. A child that is still held never runs its program. */
void cli_end_child(cli_child *child);

/* As a shell gives it: the program's own, or 128 plus the number of the signal that ended it. */
int cli_exit_status(int wait_status);

/* Runs `task` in a fork, and waits for it. Only its changes to the `size` bytes of `state` come
 * back. `activity` is for the progress line. Fails if there can be no fork. */
bool cli_run_in_fork(void (*task)(void *state), void *state, size_t size, const char *activity,
                     fk_log *log);
