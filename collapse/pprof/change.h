/* A profile with negative values is a change, as from Go's heap?seconds=N. Counts are never
 * negative, so what shrank is a metric of its own. */
#pragma once

#include "collapse/reader.h"

/* The end of that metric's name. */
#define PPROF_DECREASE "-decrease"

fk_metric_info fk_pprof_decrease_of(const fk_metric_info *info);

/* For the end of the file. Makes it a differential, if the metric that is wanted has a decrease. */
void fk_pprof_show_change(fk_reader *reader);
