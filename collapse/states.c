#include "collapse/states.h"

static size_t format_count(void)
{
    size_t count = 0;
    while (fk_formats[count].name)
        count++;
    return count;
}

fk_states fk_states_start(const fk_load_options *options, const char *const *paths, size_t count)
{
    return (fk_states){{options, paths, count, fk_alloc_zeroed(count + 1, sizeof(bool))},
                       PTHREAD_MUTEX_INITIALIZER,
                       fk_alloc_zeroed(format_count(), sizeof(fk_used_format))};
}

static void forget_state(fk_used_format *used)
{
    if (used->state && used->row->format->release)
        used->row->format->release(used->state);
    free(used->state);
    used->state = NULL;
}

void fk_states_free(fk_states *states)
{
    for (size_t i = 0; i < format_count(); i++)
        forget_state(&states->by_row[i]);
    free(states->run.is_left_out);
    free(states->by_row);
    free(states->kept.items);
    pthread_mutex_destroy(&states->lock);
}

static fk_used_format *entry_for(const fk_states *states, const fk_format_row *row)
{
    return &states->by_row[row - fk_formats];
}

void *fk_shared_state(const fk_states *states, const fk_format_row *row)
{
    fk_used_format *used = entry_for(states, row);
    return atomic_load(&used->is_shared) ? used->state : NULL;
}

static bool apply_settings(const fk_run *run, const fk_used_format *used, fk_log *log)
{
    const fk_load_options *options = run->options;
    const fk_format *format = used->row->format;
    if (format->defaults)
        memcpy(used->state, format->defaults, format->state_size);
    for (size_t i = 0; i < options->settings.count; i++) {
        fk_setting setting = options->settings.items[i];
        const fk_option *option = fk_find_option(format->options, fk_text_of(setting.name));
        if (option && !fk_set_option(option, used->state, setting.value, log))
            return false;
    }
    return !format->begin || format->begin(used->state, run, log);
}

void *fk_state_for(fk_states *states, const fk_format_row *row, fk_log *log)
{
    fk_used_format *used = entry_for(states, row);
    if (used->state)
        return used->state;
    used->row = row;
    used->state = fk_alloc_zeroed(row->format->state_size + 1, 1);
    return apply_settings(&states->run, used, log) ? used->state : NULL;
}

void fk_states_keep_file(fk_states *states, const fk_format_row *row, const char *name,
                         void *file_state, bool is_counted)
{
    fk_used_format *used = entry_for(states, row);
    const fk_format *format = row->format;
    if (!used->first_file) {
        used->first_file = name;
        FK_PUSH(states->kept, used);
    }
    if (!format->keep_file ||
        (file_state && format->keep_file(used->state, file_state, is_counted)))
        atomic_store(&used->is_shared, true);
}

/* A format's first file may settle things for all, as perf's does the event. */
void fk_states_drop_file(fk_states *states, const fk_format_row *row)
{
    fk_used_format *used = entry_for(states, row);
    if (!used->first_file)
        forget_state(used);
}

/* An option that none of the formats has is an error if it selects, and otherwise a warning. */
static bool check_settings_used(const fk_states *states, fk_log *log)
{
    for (size_t i = 0; i < states->run.options->settings.count && states->kept.count; i++) {
        const fk_setting *option = &states->run.options->settings.items[i];
        bool is_used = false;
        for (size_t f = 0; f < states->kept.count; f++)
            is_used |= fk_find_option(states->kept.items[f]->row->format->options,
                                      fk_text_of(option->name)) != NULL;

        const fk_used_format *first = states->kept.items[0];
        if (!is_used && option->traits & FK_SELECTS)
            return fk_fail(log,
                           "%s: --%s does not apply to %s input; --metric and --only-thread select "
                           "from any format",
                           first->first_file, option->name, first->row->name);
        if (!is_used)
            fk_warn(log, "%s: --%s has no effect on %s input", first->first_file, option->name,
                    first->row->name);
    }
    return true;
}

bool fk_states_finish(fk_states *states, fk_profile *sum, uint64_t records, fk_log *log)
{
    for (size_t i = 0; i < states->kept.count; i++) {
        const fk_used_format *used = states->kept.items[i];
        const fk_format *format = used->row->format;
        if (format->finish && !format->finish(used->state, &states->run, sum, records, log))
            return false;
    }
    return check_settings_used(states, log);
}
