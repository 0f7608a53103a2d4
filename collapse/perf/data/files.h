/* Finds the files that name a recording's code, and refuses those that are not the ones that ran.
 * The process may have been in a container, where paths and process ids are not the host's. */
#pragma once

#include "collapse/perf/data/code.h"

/* Does so for one piece of code, if that is still to be done. */
void fk_perf_prepare_code(pd_codes *codes, pd_code *code);
