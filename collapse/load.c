#include "collapse/load.h"

#include "collapse/file.h"
#include "collapse/states.h"
#include "collapse/sum.h"
#include "core/in_order.h"
#include "core/thread.h"
#include "profile/homonyms.h"
#include "profile/merge.h"

#include <inttypes.h>
#include <sys/stat.h>

/* A larger file waits for its turn, and then has all the threads to itself. */
enum { MAX_SMALL_FILE = 4 << 20 };

typedef struct run {
    const fk_load_options *options;
    fk_load_options on_one_thread; /* the same, for a file that is read beside others */
    const char *const *paths;
    fk_input *given; /* in place of the one path */
    size_t count;
    bool is_timeline;
    fk_log *log;

    fk_states states;
    fk_sum sum;
    uint64_t records;
    size_t kept_files, skipped_files;
    const char *first_unreadable; /* a file of a lenient format that gave no stack */
    const char *first_skip_file;
    fk_outcome skips;
    bool has_grave_skips;
    size_t files_without_metric;

    fk_metric_info best_default; /* among the files of `ranked_format` */
    const fk_format_row *ranked_format;
    bool defaults_differ; /* so the files must be read again, for the best */
    bool is_second_reading;
} run;

typedef struct turn {
    fk_file file;
    size_t number;
    bool is_read, is_left_out;
    bool is_admitted; /* the sum awaits its profile, if it still has one */
} turn;

static bool open_file(const run *run, fk_file *file)
{
    return fk_file_open(file, run->options->progress) &&
           fk_file_recognise(file, run->options->format);
}

static void read_file(run *run, turn *self, void *state, const fk_load_options *options)
{
    fk_work work = {.state = state, .state_lock = &run->states.lock, .options = options};
    self->is_left_out = run->states.run.is_left_out[self->number];
    if (!self->is_left_out)
        fk_file_read(&self->file, work, run->is_timeline);
    self->is_read = true;
}

static bool is_regular_file(const char *path, int64_t most_bytes)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= most_bytes;
}

/* Reads a file ahead of its turn, if the result cannot depend on those before it. */
static void read_ahead(void *context, void *item, size_t number)
{
    run *run = context;
    turn *self = item;
    fk_file_start(&self->file, run->paths[number]);
    self->file.input = run->given;
    self->number = number;
    if (run->sum.lanes == 1 || !is_regular_file(self->file.name, MAX_SMALL_FILE) ||
        !open_file(run, &self->file))
        return;
    void *state = fk_shared_state(&run->states, self->file.row);
    if (state)
        read_file(run, self, state, &run->on_one_thread);
}

/* Does whatever read_ahead left. Fails only for a fault in the options, which is no file's. */
static bool read_in_turn(run *run, turn *self)
{
    fk_file *file = &self->file;
    if (self->is_read || fk_file_has_failed(file) || (!file->row && !open_file(run, file)))
        return true;
    void *state = fk_state_for(&run->states, file->row, run->log);
    if (state)
        read_file(run, self, state, run->options);
    return state != NULL;
}

static void keep_file(run *run, const fk_file *file)
{
    fk_states_keep_file(&run->states, file->row, file->name, file->state, true);
    run->kept_files++;
    run->records += file->outcome.records;
    if (file->state && !file->outcome.records && !run->first_unreadable)
        run->first_unreadable = file->name;
    run->has_grave_skips |= fk_skips_are_grave(&file->outcome);
    if (run->skips.skipped) {
        run->skips.skipped += file->outcome.skipped;
    } else {
        run->skips = file->outcome;
        run->first_skip_file = file->name;
    }
}

static bool can_read_again(const run *run)
{
    for (size_t i = 0; i < run->count; i++)
        if (!is_regular_file(run->paths[i], INT64_MAX))
            return false;
    return true;
}

static void compare_defaults(run *run, const fk_file *file)
{
    const fk_metric_info *info = &fk_main_metric(file->profile)->info;
    if (!info->rank || run->options->request.metric ||
        (run->ranked_format && file->row != run->ranked_format))
        return;
    if (run->ranked_format && info->rank != run->best_default.rank && !run->defaults_differ)
        run->defaults_differ = can_read_again(run);
    if (!run->ranked_format || info->rank < run->best_default.rank)
        run->best_default = *info;
    run->ranked_format = file->row;
}

static bool take_turn(void *context, void *item)
{
    run *run = context;
    turn *self = item;
    fk_file *file = &self->file;
    if (!read_in_turn(run, self))
        return false;
    if (self->is_left_out)
        return true;
    if (run->options->keeps_going)
        fk_file_demand_whole(file);
    if (file->profile && (fk_file_has_failed(file) || !run->options->reports_health))
        fk_log_diagnostics(&file->profile->diagnostics, &file->log);
    if (run->is_second_reading)
        file->remarks.length = 0;
    if (!fk_file_has_failed(file) && file->profile) {
        compare_defaults(run, file);
        run->files_without_metric += fk_main_metric(file->profile)->info.is_absent;
    }
    if (run->defaults_differ) {
        fk_pass_held_warnings(&file->remarks, run->log);
        return true;
    }
    if (!fk_file_has_failed(file) && file->profile &&
        !fk_sum_admit(&run->sum, &file->profile, &file->log))
        fk_set_error(&file->log, "%s: %s", file->name, file->log.error);

    self->is_admitted = !fk_file_has_failed(file);
    if (self->is_admitted || !run->options->keeps_going)
        fk_pass_held_warnings(&file->remarks, run->log);
    if (self->is_admitted) {
        keep_file(run, file);
        return true;
    }
    if (!run->options->keeps_going)
        return fk_fail(run->log, "%s", file->log.error);
    fk_warn(run->log, "skipped %s", file->log.error);
    run->skipped_files++;
    if (file->row)
        fk_states_drop_file(&run->states, file->row);
    return true;
}

/* A profile with the same metrics, and nothing counted. */
static fk_profile *empty_like(const fk_profile *model)
{
    fk_profile *empty = fk_profile_new();
    empty->is_timeline = model->is_timeline;
    FK_SET_FIELD(empty->format, fk_text_of(model->format));
    for (size_t i = 0; i < model->metrics.count; i++)
        fk_profile_metric(empty, &model->metrics.items[i].info);
    return empty;
}

/* For --like. */
static bool read_model(run *run)
{
    turn self = {.number = run->count};
    fk_file *file = &self.file;
    fk_file_start(file, run->options->like);
    bool ok = read_in_turn(run, &self);
    if (ok)
        fk_file_demand_whole(file);
    ok = ok && (!fk_file_has_failed(file) || fk_fail(run->log, "--like %s", file->log.error)) &&
         fk_profile_append(run->sum.whole, empty_like(file->profile), run->log);
    if (ok)
        fk_states_keep_file(&run->states, file->row, file->name, file->state, false);
    fk_file_free(file);
    return ok;
}

static void add_stacks(void *context, void *item, size_t lane)
{
    run *run = context;
    turn *self = item;
    if (self->is_admitted && self->file.profile) {
        fk_sum_add_admitted(&run->sum, self->file.profile, lane);
        self->file.profile = NULL;
    }
    fk_file_free(&self->file);
}

static fk_loaded refuse_unreadable(const run *run)
{
    fk_buffer names = {0};
    fk_put_format_names(&names);
    fk_set_error(run->log, "%s: no stacks found; the formats that can be read are %s",
                 run->first_unreadable, fk_buffer_string(&names));
    fk_buffer_free(&names);
    return FK_NOTHING_READABLE;
}

/* The first words are flamegraph.pl's, which scripts look for. */
static void diagnose_skips(const run *run, fk_profile *sum)
{
    fk_buffer cause = {0};
    fk_put_format(&cause,
                  "Ignored %" PRIu64 " lines with invalid format; the first is %s:%" PRIu64 ": %s",
                  run->skips.skipped, run->first_skip_file, run->skips.first_skipped_line,
                  run->skips.first_skip_cause);
    fk_add_diagnostic(&sum->diagnostics,
                      (fk_diagnostic){run->has_grave_skips ? FK_CUT_SHORT : FK_LEFT_OUT,
                                      .cause = fk_buffer_string(&cause)});
    if (!run->options->reports_health || !run->records)
        fk_warn(run->log, "%s", fk_buffer_string(&cause));
    fk_buffer_free(&cause);
}

static fk_loaded finish(run *run, fk_profile *sum)
{
    if (!run->kept_files) {
        fk_set_error(run->log, "skipped %zu of %zu file%s, so there is no result",
                     run->skipped_files, run->count, fk_plural(run->count));
        return FK_LOAD_FAILED;
    }
    if (!fk_states_finish(&run->states, sum, run->records, run->log))
        return FK_LOAD_FAILED;
    const fk_metric_info *info = &fk_main_metric(sum)->info;
    if (info->is_absent) {
        fk_set_error(run->log,
                     "none of the files has the metric \"%s\"; flamekit info lists what one has",
                     info->name);
        return FK_LOAD_FAILED;
    }
    if (run->files_without_metric)
        fk_warn(run->log, "%zu of the %zu files had no events of %s", run->files_without_metric,
                run->count, info->name);
    if (run->skips.skipped)
        diagnose_skips(run, sum);
    if (run->first_unreadable && !run->records)
        return refuse_unreadable(run);
    if (run->first_unreadable && !run->options->compat) {
        refuse_unreadable(run);
        return FK_LOAD_FAILED;
    }

    const char *first_file = run->states.kept.items[0]->first_file;
    if (!fk_check_patterns(&run->options->request.threads, run->log) ||
        !fk_check_patterns(&run->options->request.processes, run->log) ||
        !fk_check_selected_threads(sum, &run->options->request, run->log)) {
        fk_set_error(run->log, "%s: %s", first_file, run->log->error);
        return FK_LOAD_FAILED;
    }
    bool had_stacks = fk_stack_count(sum) > 0;
    const fk_request *request = &run->options->request;
    if (!had_stacks && fk_leaves_threads_out(request) && !fk_selects_time(request))
        fk_warn(run->log, "%s: the threads that match --only-%s have no samples that count",
                first_file, fk_has_patterns(&request->threads) ? "thread" : "process");
    if (run->kept_files > 1)
        fk_spell_homonyms_alike(sum);
    fk_shape(sum, &run->options->shape);
    if (!fk_check_shape_patterns(&run->options->shape, run->log))
        return FK_LOAD_FAILED;
    if (had_stacks && !fk_stack_count(sum))
        fk_warn(run->log, "%s: no stack is left after --focus, --only and --exclude", first_file);
    if (run->skipped_files)
        fk_warn(run->log, "skipped %zu of %zu files", run->skipped_files, run->count);
    return FK_LOADED;
}

static fk_loaded load(run *run, fk_profile *profile)
{
    const fk_load_options *options = run->options;
    if (options->format && !fk_choose_format(options->format, FK_TEXT(""), run->log))
        return FK_LOAD_FAILED;
    size_t threads =
        profile->is_timeline ? 1 : FK_MIN(fk_thread_count((size_t)options->threads), run->count);
    run->on_one_thread = *options;
    run->on_one_thread.threads = 1;
    run->is_timeline = profile->is_timeline;
    run->states = fk_states_start(options, run->paths, run->count);
    run->sum = fk_sum_start(profile->is_timeline, threads);
    run->sum.pools_samples = options->request.samples == FK_UNTIMED_SAMPLES;

    fk_stages stages = {sizeof(turn), run, read_ahead, take_turn, add_stacks};
    bool ok = (!options->like || read_model(run)) && fk_run_in_order(&stages, run->count, threads);
    fk_profile *sum = fk_sum_finish(&run->sum);
    fk_loaded result = ok && !run->defaults_differ ? finish(run, sum) : FK_LOAD_FAILED;
    if (result != FK_LOADED) {
        fk_profile_free(sum);
    } else if (!fk_profile_append(profile, sum, run->log)) {
        fk_set_error(run->log, "%s: %s", run->states.kept.items[0]->first_file, run->log->error);
        result = FK_LOAD_FAILED;
    }
    fk_states_free(&run->states);
    return result;
}

/* --own-code knows a library by its module and files too. */
static fk_load_options completed(fk_load_options options)
{
    if (fk_wants_own_code(&options.shape))
        options.request.detail |= FK_DETAIL_MODULES;
    return options;
}

fk_loaded fk_load_input(fk_profile *profile, fk_input *input, const fk_load_options *options,
                        fk_log *log)
{
    fk_load_options all = completed(*options);
    run run = {.options = &all, .paths = &input->name, .given = input, .count = 1, .log = log};
    return load(&run, profile);
}

fk_loaded fk_load(fk_profile *profile, const char *const *paths, size_t count,
                  const fk_load_options *options, fk_log *log)
{
    static const char *const standard_input = "-";
    fk_load_options all = completed(*options);
    all.has_several_files = count > 1 || options->like;
    run first = {.options = &all,
                 .paths = count ? paths : &standard_input,
                 .count = FK_MAX(count, 1),
                 .log = log};
    run second = first;
    fk_loaded result = load(&first, profile);
    if (!first.defaults_differ)
        return result;
    all.request.metric = first.best_default.name;
    second.is_second_reading = true;
    return load(&second, profile);
}
