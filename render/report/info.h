/* What a recording is: its format, length, metrics, threads, counters and health. */
#pragma once

#include "profile/profile.h"
#include "render/report/report.h"

/* Lists at most so many threads, or all for 0. The profile has kept its metrics and samples, and
 * its counters are in the order to show. Its diagnostics name their files only if `is_sum`. */
void fk_put_info(fk_report *report, const fk_profile *profile, size_t threads, bool is_sum);
