/* The reports by line: `top --lines` and `top --source`. The profile is as profile/lines.h
 * wants it. */
#pragma once

#include "core/io/source_files.h"
#include "profile/lines.h"
#include "render/report/top.h"

/* The lines that cost most. Writes nothing and returns false if there is cost, but no line. */
bool fk_put_lines(fk_report *report, const fk_profile *profile, const fk_top_options *options);

/* The source of `functions`, with the cost beside each line. It shows at most `rows` of their
 * overloads and instances, or all for 0. */
void fk_put_source(fk_report *report, const fk_profile *profile, const fk_top_list *functions,
                   fk_source_files *files, size_t rows);
