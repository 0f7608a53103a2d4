/* The public way to read. */
#include "collapse/formats.h"
#include "collapse/load.h"
#include "profile/homonyms.h"

/* "metrics,samples" */
static bool parse_keeps(const fk_option *option, const char *value, void *field, fk_log *log)
{
    fk_request *request = field;
    for (fk_text rest = fk_text_of(value); rest.length;) {
        fk_text name = fk_trim(fk_take_until(&rest, ','));
        if (fk_is_in_any_case(name, "metrics"))
            request->metrics = FK_OTHER_METRICS_TOO;
        else if (fk_is_in_any_case(name, "samples"))
            request->samples = FK_SAMPLES_FOR_TIMELINE;
        else
            return fk_refuse_value(option, value, "metrics, samples or both", log);
    }
    return true;
}

/* No command has this option: each knows what it needs kept. */
static const fk_option library_options[] = {
    {"keep", FK_PARSED, 0, "LIST", .parse = parse_keeps},
    {0},
};

static bool set_option(fk_load_options *options, const char *text, fk_log *log)
{
    const struct {
        const fk_option *table;
        void *target;
    } own[] = {{fk_load_option_table, options},       {fk_format_option_table, options},
               {fk_many_files_option_table, options}, {fk_request_option_table, &options->request},
               {library_options, &options->request},  {fk_shape_option_table, &options->shape}};
    const char *value;
    fk_text name = fk_split_option(text, &value);
    const fk_option *option;
    for (size_t i = 0; i < FK_COUNT_OF(own); i++)
        if ((option = fk_find_option(own[i].table, name)))
            return fk_set_option(option, own[i].target, value, log);

    bool is_negated = false;
    do {
        for (const fk_format_row *row = fk_formats; row->name; row++) {
            option = fk_find_option(row->format->options, name);
            if (option && (!is_negated || option->traits & FK_NEGATABLE)) {
                FK_PUSH(options->settings,
                        (fk_setting){option->name, is_negated ? "no" : value, option->traits});
                return true;
            }
        }
    } while (!is_negated && !value && (is_negated = fk_take_prefix(&name, "no-")));
    return fk_fail(log, "there is no option \"%s\"", text);
}

bool fk_read(fk_profile *profile, const char *path, const char *const *options, fk_log *log)
{
    if (profile->is_differential)
        return fk_fail(log, "nothing can be added to the result of fk_diff");
    fk_load_options chosen = {.request.detail = FK_DETAIL_LABELS};
    bool ok = true;
    for (; ok && options && *options; options++)
        ok = set_option(&chosen, *options, log);
    fk_strings paths = {0};
    if (path)
        FK_PUSH(paths, path);
    ok = ok && fk_add_listed_paths(&chosen, &paths, log) &&
         fk_load(profile, paths.items, paths.count, &chosen, log) == FK_LOADED;
    if (ok)
        fk_spell_homonyms_alike(profile);
    free(paths.items);
    fk_load_options_free(&chosen);
    return ok;
}
