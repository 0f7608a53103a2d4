/* The public way to read. */
#include "collapse/collapse.h"

static const fk_option own_options[] = {
    {"format", FK_STRING, offsetof(fk_collapse_options, format), "NAME"},
    {"compat", FK_FLAG, offsetof(fk_collapse_options, compat)},
    {"threads", FK_INTEGER, offsetof(fk_collapse_options, threads), "N"},
    {0},
};

static bool take_option(fk_collapse_options *options, const char *text, fk_log *log)
{
    const char *value;
    fk_text name = fk_split_option(text, &value);
    for (const fk_format_row *row = fk_formats; row->name; row++) {
        const fk_option *option = fk_find_option(row->format->options, name);
        if (option) {
            FK_PUSH(options->settings, (fk_setting){option->name, value});
            return true;
        }
    }
    return fk_set_options(own_options, options, (const char *[]){text, NULL}, log);
}

static bool add_whole(fk_profile *profile, const fk_profile *added, const char *path, fk_log *log)
{
    if (added->total > FK_COUNT_MAX - profile->total)
        return fk_fail(log, "%s: " FK_TOTAL_TOO_LARGE, path);
    if (!fk_about_add(&profile->about, &added->about, log))
        return fk_fail(log, "%s: %s", path, log->error);
    return fk_profile_merge(profile, added);
}

bool fk_read(fk_profile *profile, const char *path, const char *const *options, fk_log *log)
{
    if (profile->is_differential)
        return fk_fail(log, "nothing can be added to the result of fk_diff");
    fk_collapse_options collapse = {.runs_perf = true};
    bool ok = true;
    for (; ok && options && *options; options++)
        ok = take_option(&collapse, *options, log);

    fk_profile *added = fk_profile_new();
    ok = ok && fk_collapse_files(added, &path, 1, &collapse, log) == FK_COLLAPSED &&
         add_whole(profile, added, path, log);
    fk_profile_free(added);
    free(collapse.settings.items);
    return ok;
}
