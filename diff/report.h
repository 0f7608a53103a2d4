/* What changed most, for people and for programs. docs/diff.md shows each style. */
#pragma once

#include "core/io/output.h"
#include "diff/summary.h"

typedef enum fk_report_style {
    FK_NO_REPORT,
    FK_REPORT_TEXT,
    FK_REPORT_MARKDOWN,
    FK_REPORT_JSON
} fk_report_style;

/* The same, as the value of a choice option. */
#define FK_REPORT_CHOICES "text|markdown|json"

/* Lists `top` functions for each ranking, or all for 0. Reorders the summary's functions. The JSON
 * may gain keys in later releases, but none changes or goes. */
void fk_put_diff_report(fk_output *output, fk_summary *summary, fk_report_style style, size_t top);

/* "1,200 samples" or "1.26 GiB" */
void fk_put_report_amount(fk_buffer *out, const fk_summary *summary, fk_count count);
