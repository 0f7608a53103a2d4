/* What our saved form holds beyond pprof's own fields: see profile/pprof_schema.h. */
#pragma once

#include "collapse/pprof/tables.h"

/* Gives the profile its format, extent, diagnostics and counters. */
void fk_pprof_read_saved_facts(const pprof_file *file);

fk_metric_info fk_pprof_saved_metric(const pprof_file *file, const pprof_record *type);
