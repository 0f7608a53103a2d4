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

const char *cli_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool is_late(const cli_session *self, int64_t start)
{
    double duration = self->plan->duration;
    return duration > 0 && (double)(fk_monotonic_time() - start) >= duration * SECOND;
}

/* A program of ours decides for itself what a signal means. */
static void watch_program(cli_session *self, int64_t start)
{
    while (self->plan->profiler->step(self)) {
        if (signal_to_pass_on)
            kill(self->pid, signal_to_pass_on);
        signal_to_pass_on = 0;
        if (!self->is_stopped && is_late(self, start))
            self->is_stopped = fk_signal_descendants(SIGTERM, self->helper.pid) > 0;
    }
    /* A script ends at once, and its program may need a moment more. */
    for (int64_t limit = fk_monotonic_time() + SECOND; (self->is_stopped || is_interrupted) &&
                                                       fk_monotonic_time() < limit &&
                                                       fk_signal_descendants(0, self->helper.pid);)
        self->plan->profiler->step(self);
}

static void watch(cli_session *self)
{
    int64_t start = fk_monotonic_time();
    if (self->plan->command)
        watch_program(self, start);
    else
        while (!is_interrupted && !is_late(self, start) && self->plan->profiler->step(self)) {
        }
    self->facts.clock_time = fk_monotonic_time() - start;
}

bool cli_run_session(cli_session *session, const cli_plan *plan, fk_log *log)
{
    struct sigaction previous[FK_COUNT_OF(stopping_signals)];
    *session = (cli_session){plan};
    bool shows_progress = cli_progress_pause(); /* the terminal is the program's */
    catch_signals(previous);
    bool ok = plan->profiler->start(session, log);
    session->pid = plan->command ? session->program.pid : (pid_t)plan->pid;
    session->has_run = ok &&
                       (!is_interrupted || fk_fail(log, "stopped before the recording began")) &&
                       (!plan->command || cli_release_child(&session->program, log));
    if (session->has_run && shows_progress && !plan->command)
        cli_progress_resume("recording; Ctrl-C stops");
    if (session->has_run)
        watch(session);
    else
        cli_end_child(&session->program);

    cli_progress_pause();
    ok = plan->profiler->stop(session, log) && session->has_run;
    if (session->is_stopped && cli_exit_status(session->facts.status) == 128 + SIGTERM)
        session->facts.status = 0;
    for (size_t i = 0; i < FK_COUNT_OF(stopping_signals); i++)
        sigaction(stopping_signals[i], &previous[i], NULL);
    if (shows_progress)
        cli_progress_resume("finishing the recording");
    return ok;
}
