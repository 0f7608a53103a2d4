/* The levels that a trace logs as it goes, such as the memory in use. */
#pragma once

#include "profile/profile.h"
#include "render/report/table.h"

/* For each, its course as a sparkline, its peak and the time of that.  */
void fk_put_counters(fk_report *report, const fk_profile *profile);
