#include "cli/record/session.h"

#include "cli/progress.h"

#include <signal.h>
#include <sys/wait.h>

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static volatile sig_atomic_t is_interrupted, signal_to_pass_on;

/* A terminal sends its signals to the program as well. A process sends them to us alone. */
static void note_signal(int number, siginfo_t *about, void *unused)
{
    (void)unused;
    is_interrupted = true;
    if (about->si_pid)
        signal_to_pass_on = number;
}

static void catch_signals(struct sigaction *previous)
{
    struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < FK_COUNT_OF(stopping_signals); i++) {
        sigaction(stopping_signals[i], NULL, &previous[i]);
        if (stopping_signals[i] != SIGHUP || previous[i].sa_handler != SIG_IGN) /* as by nohup */
            sigaction(stopping_signals[i], &action, NULL);
    }
}

static bool is_late(const cli_session *self, int64_t start)
{
    double duration = self->plan->duration;
    return duration > 0 && (double)(fk_monotonic_time() - start) >= duration * SECOND;
}

static bool step(cli_session *self)
{
    if (self->heaptrack)
        cli_watch_heaptrack(self->heaptrack);
    return fk_recorder_step(self->recorder);
}

/* A program of ours decides for itself what a signal means. */
static void watch_program(cli_session *self, int64_t start)
{
    pid_t spared = self->options.helper;
    while (step(self)) {
        if (signal_to_pass_on)
            kill(self->options.pid, signal_to_pass_on);
        signal_to_pass_on = 0;
        if (!self->is_stopped && is_late(self, start)) {
            fk_recorder_time_is_up(self->recorder);
            self->is_stopped = fk_signal_descendants(SIGTERM, spared) > 0;
        }
    }
    /* A script ends at once, and its program may need a moment more. */
    for (int64_t limit = fk_monotonic_time() + SECOND; (self->is_stopped || is_interrupted) &&
                                                       fk_monotonic_time() < limit &&
                                                       fk_signal_descendants(0, spared);)
        step(self);
}

static void watch(cli_session *self)
{
    int64_t start = fk_monotonic_time();
    if (self->plan->command)
        watch_program(self, start);
    else
        while (!is_interrupted && !is_late(self, start) && step(self)) {
        }
}

static bool hold_program(cli_session *self, fk_log *log)
{
    const cli_plan *plan = self->plan;
    fk_settings variables = {0};
    if (!plan->leaves_runtimes)
        fk_ask_runtimes(&self->runtimes, &variables);
    if (plan->needs_heaptrack || (plan->tries_heaptrack && cli_has_heaptrack()))
        self->heaptrack = cli_start_heaptrack(&variables, &self->options.helper, log);
    if (log->error[0] && !plan->needs_heaptrack) {
        fk_warn(log, "going on without heaptrack: %s", log->error);
        log->error[0] = '\0';
    }
    bool ok = !log->error[0] &&
              cli_hold_child(&self->program, &(cli_launch){plan->command, variables}, log);
    free(variables.items);
    return ok;
}

/* Leaves the program, if there is one, held. */
static bool start(cli_session *self, fk_log *log)
{
    self->options.is_child = self->plan->command != NULL;
    if (self->options.is_child && !hold_program(self, log))
        return false;
    self->options.pid = self->options.is_child ? self->program.pid : (pid_t)self->plan->pid;
    return (self->recorder = fk_recorder_new(&self->options, log)) != NULL;
}

/* heaptrack sees only the first program, so the heap of a script must not pass for that of what it
 * starts. */
static void stop_heaptrack(cli_session *self, fk_log *log)
{
    bool has_recorded = cli_stop_heaptrack(self->heaptrack, &self->facts, log);
    self->has_tried_heaptrack = !self->facts.helper_status;
    if (has_recorded && (!self->facts.is_wrapper || self->plan->needs_heaptrack))
        return;
    cli_heaptrack_free(self->heaptrack);
    self->heaptrack = NULL;
}

bool cli_run_session(cli_session *session, const cli_plan *plan, fk_log *log)
{
    struct sigaction previous[FK_COUNT_OF(stopping_signals)];
    *session = (cli_session){plan, plan->sampling};
    bool shows_progress = cli_progress_pause(); /* the terminal is the program's */
    catch_signals(previous);
    bool has_run = start(session, log) &&
                   (!is_interrupted || fk_fail(log, "stopped before the recording began")) &&
                   (!plan->command || cli_release_child(&session->program, log));
    if (has_run && shows_progress && !plan->command)
        cli_progress_resume("recording; Ctrl-C stops");
    if (has_run)
        watch(session);
    else
        cli_end_child(&session->program);

    cli_progress_pause();
    if (has_run)
        session->facts = *fk_recorder_stop(session->recorder, &session->runtimes);
    if (session->heaptrack)
        stop_heaptrack(session, log);
    if (session->is_stopped && cli_exit_status(session->facts.status) == 128 + SIGTERM)
        session->facts.status = 0;
    for (size_t i = 0; i < FK_COUNT_OF(stopping_signals); i++)
        sigaction(stopping_signals[i], &previous[i], NULL);
    if (shows_progress)
        cli_progress_resume("finishing the recording");
    return has_run;
}

void cli_session_free(cli_session *session)
{
    fk_recorder_free(session->recorder);
    fk_runtimes_free(&session->runtimes);
    cli_heaptrack_free(session->heaptrack);
    if (session->saved)
        fclose(session->saved);
}
