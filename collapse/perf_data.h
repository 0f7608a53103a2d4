/* perf's binary recordings, read by running `perf script`. */
#pragma once

#include "core/input.h"

bool fk_is_perf_data(fk_text head);

/* The text of `recording`, under the same name. `fields` is for perf script -F, or NULL. Reading
 * the text fails if perf does. NULL on failure. */
fk_input *fk_perf_script(fk_input *recording, const char *fields, fk_log *log);
