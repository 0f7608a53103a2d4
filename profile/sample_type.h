/* pprof's way to describe a metric, as a type and a unit: "inuse_space" in "bytes". */
#pragma once

#include "profile/metric.h"

/* For the formats that give only a metric's name: what other tools mean by that name. */
fk_meaning fk_usual_meaning(fk_text name);

fk_metric_info fk_describe_sample_type(fk_text type, fk_text unit);

/* Turns a unit of time into "nanoseconds" and one of size into "bytes", and gives what to multiply
 * its values by. Any other unit stays, with a factor of 1. */
uint64_t fk_to_base_unit(fk_text *unit);

/* `count` is not negative and `factor` not 0. A product that is too large comes back as just over
 * FK_COUNT_MAX, so that it fails where totals are checked. */
fk_count fk_multiply_count(fk_count count, uint64_t factor);
