/* A metric and its counts, in words. */
#pragma once

#include "profile/profile.h"

/* "nanoseconds", as other tools spell it. `unit` is not FK_NO_UNIT. */
const char *fk_unit_word(fk_unit unit);

/* As --metric takes it. */
const char *fk_metric_name(const fk_metric_info *info);

/* What a count of 1 is: "bytes", "ns", "cycles" or "samples". */
const char *fk_count_name(const fk_metric_info *info);

/* "1.26 GiB" or "1,200" */
void fk_put_amount(fk_buffer *out, const fk_metric_info *info, fk_count count);

/* "1.26 GiB" or "1,200 samples". The name may come from the input, and is made harmless. */
void fk_put_named_amount(fk_buffer *out, const fk_metric_info *info, fk_count count);

/* "80.6%" */
void fk_put_share(fk_buffer *out, fk_count part, fk_count whole);

/* "leaked: 1.26 GiB", or just "1,200 samples" */
void fk_put_metric_total(fk_buffer *out, const fk_metric *metric);
