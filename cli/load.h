/* From the command line's files to a shaped profile. */
#pragma once

#include "cli/command.h"

/* Sums all the files. */
fk_collapsed cli_load(fk_profile *profile, const cli_arguments *arguments, fk_log *log);

/* Reads the two files, BEFORE and AFTER, as a differential. With `needs_counts`, a side that has
 * none is an error. */
bool cli_load_pair(fk_profile *profile, const cli_arguments *arguments, bool needs_counts,
                   fk_log *log);
