/* Helper programs, run without a shell. */
#pragma once

#include "core/log.h"

#include <sys/types.h>

/* The whole path, without links, of the program that a shell would run for `name`; or NULL. Release
 * it with free(). */
char *fk_which(const char *name);

typedef struct fk_process {
    pid_t pid;
    int to;   /* its standard input */
    int from; /* its standard output */
} fk_process;

/* Looks for arguments[0] on the PATH. `arguments` ends with NULL. Its standard error is dropped. */
bool fk_process_start(fk_process *process, const char *const *arguments, fk_log *log);

/* False if the process has gone. That raises no SIGPIPE. */
bool fk_process_send(fk_process *process, const char *bytes, size_t length);

/* Closes both ends, unless they are -1, and waits. Gives the exit status, or 128 plus the signal's
 * number. */
int fk_process_finish(fk_process *process);
