#include "collapse/file.h"

#include "collapse/foreign.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

void fk_file_start(fk_file *file, const char *name)
{
    *file = (fk_file){.name = name, .log = fk_holding_log(&file->remarks)};
}

/* A folder stands for the file "data" in it, which is what perf record --threads leaves. */
bool fk_file_open(fk_file *file, fk_progress *progress)
{
    if (file->input)
        return true;
    fk_put_format(&file->inner_path, "%s/data", file->name);
    const char *inner = fk_buffer_string(&file->inner_path);
    bool is_folder = strcmp(file->name, "-") != 0 && access(inner, F_OK) == 0;
    file->input =
        fk_input_open(is_folder ? inner : file->name, is_folder ? NULL : progress, &file->log);
    file->owns_input = true;
    if (file->input && is_folder) {
        file->input->name = file->name;
        file->input->progress = progress;
    }
    return file->input != NULL;
}

bool fk_file_recognise(fk_file *file, const char *name)
{
    if (!name)
        fk_lengthen_head(file->input);
    fk_text head = fk_buffer_text(&file->input->head);
    file->name = file->input->name;
    file->row = fk_choose_format(name, head, &file->log);
    return file->row &&
           (fk_form_for(file->row, head)->is_binary || !fk_refuse_foreign(file->input, &file->log));
}

static void refuse_unreadable(fk_file *file)
{
    const fk_outcome *outcome = &file->outcome;
    fk_set_error(&file->log, "%s: no %s stacks found", file->name, file->row->name);
    if (outcome->skipped)
        fk_set_error(&file->log, "%s (line %" PRIu64 ": %s)", file->log.error,
                     outcome->first_skipped_line, outcome->first_skip_cause);
}

static bool read_stacks(fk_file *file, const fk_work *work)
{
    fk_text head = fk_buffer_text(&file->input->head);
    fk_outcome *outcome = &file->outcome;
    bool ok = fk_run_workers(work, file->input, file->profile, outcome, &file->log);
    bool is_excused = ok && work->format->is_lenient && !outcome->records && !fk_is_foreign(head);
    if (!outcome->records && !is_excused) {
        if (ok)
            refuse_unreadable(file);
        fk_suggest_format(head, file->row, &file->log);
        return false;
    }
    if (work->format->is_lenient)
        outcome->sign_of_cut = NULL;
    if (ok && outcome->sign_of_cut) {
        fk_buffer cause = {0};
        fk_put_format(&cause, "%s, so the input may be cut short", outcome->sign_of_cut);
        fk_add_diagnostic(
            &file->profile->diagnostics,
            (fk_diagnostic){FK_CUT_SHORT, .cause = fk_buffer_string(&cause), .file = file->name});
        fk_buffer_free(&cause);
    }
    return ok;
}

static void select_from(fk_file *file, const fk_request *request)
{
    fk_profile *profile = file->profile;
    fk_log *log = &file->log;
    bool had_counts = fk_stack_count(profile) > 0;
    fk_extent extent = profile->extent;
    if (!fk_select(profile, request, log)) {
        fk_set_error(log, "%s: %s", file->name, log->error);
        return;
    }
    if (fk_selects_time(request) && had_counts && !fk_total(profile)) {
        fk_buffer length = {0};
        fk_put_quantity(&length, (double)(extent.last - extent.first), FK_NANOSECONDS);
        fk_warn(log, "%s: no sample is left after --since and --until; it lasts %s", file->name,
                fk_buffer_string(&length));
        fk_buffer_free(&length);
    }
}

void fk_file_read(fk_file *file, fk_work work, bool is_timeline)
{
    if (file->input->is_blank) {
        fk_warn(&file->log, "%s: the input is empty", file->name);
        return;
    }
    work.format = work.options->source ? work.options->source_format
                                       : fk_form_for(file->row, fk_buffer_text(&file->input->head));
    work.file_state = file->state = fk_alloc_zeroed(file->row->format->state_size + 1, 1);
    file->profile = fk_profile_new();
    file->profile->is_timeline = is_timeline;
    FK_SET_FIELD(file->profile->format, fk_text_of(file->row->name));
    struct stat status;
    if (file->input->is_file && stat(file->name, &status) == 0)
        file->profile->recorded_at = status.st_mtime;
    if (read_stacks(file, &work))
        select_from(file, &work.options->request);
}

void fk_file_demand_whole(fk_file *file)
{
    const fk_outcome *outcome = &file->outcome;
    if (fk_file_has_failed(file))
        return;
    if (!file->profile)
        fk_set_error(&file->log, "%s: it is empty", file->name);
    else if (!outcome->records)
        fk_set_error(&file->log, "%s: no stacks found", file->name);
    else if (outcome->sign_of_cut)
        fk_set_error(&file->log, "%s: it is cut short: %s", file->name, outcome->sign_of_cut);
    else if (fk_is_partial(file->profile) || fk_skips_are_grave(outcome))
        fk_set_error(&file->log, "%s: it is cut short or mostly unreadable", file->name);
}

void fk_file_free(fk_file *file)
{
    if (file->state && file->row->format->release)
        file->row->format->release(file->state);
    free(file->state);
    fk_profile_free(file->profile);
    fk_buffer_free(&file->remarks);
    if (file->owns_input)
        fk_input_free(file->input);
    fk_buffer_free(&file->inner_path);
}
