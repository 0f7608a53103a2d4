/* What the readers of runtimes' own profiles have in common. */
#pragma once

#include "collapse/reader.h"

/* The frame of a sample that has none. */
#define FK_NO_STACK_NAME FK_TEXT("[no stack]")

/* `node`, or for the root that frame. No frames may be pushed. */
fk_node_id fk_or_no_stack(fk_builder *builder, fk_node_id node);

/* For a format that lists threads whether they run or wait. It has the metrics "samples", which is
 * of those that run, and "wall". The first function says whether waiting threads are wanted. */
bool fk_add_wall_metrics(fk_builder *builder);
void fk_add_wall_count(fk_builder *builder, fk_node_id node, fk_count count, bool is_running);

/* Warns if the file was understood, but nothing was added. Names its other metrics. */
void fk_warn_of_no_counts(fk_reader *reader);

/* For a file whose threads count different things, each of which is FK_DEFAULT: warns that only the
 * first is shown, unless a metric was chosen. */
void fk_warn_of_other_units(fk_reader *reader);

/* `number` units of `nanoseconds` each, to the nearest; or FK_NO_TIME if that is out of range. */
int64_t fk_time_from(fk_count number, uint64_t nanoseconds);

/* The sum, or FK_NO_TIME if either is that or the sum is out of range. */
int64_t fk_time_after(int64_t time, int64_t delta);
