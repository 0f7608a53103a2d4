/* A profile may name, by patterns, functions that are to go with all that they call: an
 * allocator's, or the profiler's own. The patterns are in RE2's syntax, which PCRE2 reads too. */
#include "collapse/pprof/pprof.h"

#include "names/symbol.h"

pprof_filter fk_pprof_filter(const pprof_file *file)
{
    pprof_filter filter = {0};
    fk_text drop = fk_pprof_string(file, &file->profile, PROFILE_DROP_FRAMES);
    fk_text keep = fk_pprof_string(file, &file->profile, PROFILE_KEEP_FRAMES);
    fk_log log = {0};
    if (drop.length && !(fk_add_pattern(&filter.drop, drop, true, &log) &&
                         (!keep.length || fk_add_pattern(&filter.keep, keep, true, &log)))) {
        fk_reader_warn(
            file->reader,
            "its drop_frames or keep_frames pattern cannot be read (%s), so all frames are kept",
            log.error);
        fk_pprof_filter_free(&filter);
    }
    return filter;
}

bool fk_pprof_drops(const pprof_filter *filter, fk_text function)
{
    fk_text name = fk_without_arguments(function);
    return fk_patterns_match(&filter->drop, name) && !fk_patterns_match(&filter->keep, name);
}

void fk_pprof_filter_free(pprof_filter *filter)
{
    fk_patterns_free(&filter->drop);
    fk_patterns_free(&filter->keep);
}
