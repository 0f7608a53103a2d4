/* Recording time, with our own recorder. */
#include "cli/record/session.h"
#include "render/export/writers.h"

typedef struct sampler {
    fk_record_options options;
    rec_runtimes runtimes;
    fk_recorder *recorder;
} sampler;

static bool start(cli_session *session, fk_log *log)
{
    const cli_plan *plan = session->plan;
    sampler *self = session->state = fk_alloc_zeroed(1, sizeof *self);
    if (plan->command && !plan->leaves_runtimes)
        fk_ask_runtimes(&self->runtimes);
    if (plan->command &&
        !cli_hold_child(&session->program, &(cli_launch){plan->command, self->runtimes.variables},
                        log))
        return false;
    self->options = plan->sampling;
    self->options.is_child = plan->command != NULL;
    self->options.pid = plan->command ? session->program.pid : (pid_t)plan->pid;
    return (self->recorder = fk_recorder_new(&self->options, log)) != NULL;
}

static bool step(cli_session *session)
{
    return fk_recorder_step(((sampler *)session->state)->recorder);
}

static bool stop(cli_session *session, fk_log *log)
{
    (void)log;
    sampler *self = session->state;
    if (session->has_run)
        session->facts = *fk_recorder_stop(self->recorder, &self->runtimes);
    return true;
}

static fk_loaded load(cli_session *session, fk_profile *profile, const fk_load_options *options,
                      fk_log *log)
{
    return fk_recorder_load(((sampler *)session->state)->recorder, profile, options, log);
}

/* Warnings go into the file, and the user hears them when the picture is drawn. */
static bool keep(cli_session *session, fk_output *output, const fk_load_options *options,
                 fk_log *log)
{
    fk_load_options all = {.settings = options->settings,
                           .threads = options->threads,
                           .request = {.metrics = FK_ALL_METRICS,
                                       .samples = FK_ALL_SAMPLES,
                                       .detail = FK_DETAIL_LINES}};
    fk_log quiet = {0};
    fk_profile *profile = fk_profile_new();
    bool ok = load(session, profile, &all, &quiet) == FK_LOADED || fk_fail(log, "%s", quiet.error);
    if (ok)
        fk_put_pprof(output, profile, &(fk_export_options){0}, log);
    fk_profile_free(profile);
    return ok;
}

static void release(cli_session *session)
{
    sampler *self = session->state;
    fk_recorder_free(self->recorder);
    fk_runtimes_free(&self->runtimes);
    free(self);
}

const cli_profiler cli_time_profiler = {start, step, stop, load, keep, release};
