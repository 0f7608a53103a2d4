#include "collapse/pprof/drop.h"

#include "names/symbol.h"

pprof_filter fk_pprof_filter(const pprof_file *file)
{
    pprof_filter filter = {0};
    fk_text drop = fk_pprof_string(file, &file->profile, PROFILE_DROP_FRAMES);
    fk_text keep = fk_pprof_string(file, &file->profile, PROFILE_KEEP_FRAMES);
    fk_log log = {0};
    if (drop.length && !(fk_add_pattern(&filter.drop, drop, true, &log) &&
                         (!keep.length || fk_add_pattern(&filter.keep, keep, true, &log)))) {
        fk_reader_remark(
            file->reader,
            "its drop_frames or keep_frames pattern cannot be read (%s), so all frames are kept",
            log.error);
        fk_patterns_free(&filter.drop);
    }
    return filter;
}

bool fk_pprof_drops(const pprof_filter *filter, fk_text function)
{
    fk_text name = fk_without_arguments(function);
    return fk_patterns_match(&filter->drop, name) && !fk_patterns_match(&filter->keep, name);
}

void fk_pprof_filter_finish(pprof_filter *filter, const pprof_file *file)
{
    fk_log log = {0};
    if (!fk_check_patterns(&filter->drop, &log) || !fk_check_patterns(&filter->keep, &log))
        fk_reader_fail(file->reader, "its drop_frames or keep_frames cannot be used: %s",
                       log.error);
    fk_patterns_free(&filter->drop);
    fk_patterns_free(&filter->keep);
}
