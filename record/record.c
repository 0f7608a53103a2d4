#include "record/record.h"

#include "record/looks.h"
#include "record/replay.h"
#include "record/resident.h"
#include "record/stops.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WALL_TICK = 4 * MILLISECOND };

struct fk_recorder {
    const fk_record_options *options;
    rec_store *store;
    rec_engine *engine;
    rec_tasks tasks;
    rec_resident resident;
    int child_signals; /* readable when a thread has stopped, or a child has ended */
    int64_t start, end, next_look, started_at;
    int64_t last_cost;    /* of a look */
    int64_t earlier_time; /* on a processor, of a process that was running already */
    int usual_priority;
    bool has_ended;
    fk_record_facts facts;
};

static const char *advice_on_ptrace(const fk_record_options *options)
{
    long scope = fk_read_setting("/proc/sys/kernel/yama/ptrace_scope", 0);
    if (!options->is_child && kill(options->pid, 0) != 0)
        return "the process is another user's, so run flamekit as that user";
    if (scope > options->is_child && scope < 3 && geteuid() != 0)
        return options->is_child ? "allow ptrace with \"sudo sysctl kernel.yama.ptrace_scope=1\""
                                 : "allow ptrace with \"sudo sysctl kernel.yama.ptrace_scope=0\", "
                                   "or let flamekit start the program";
    return "in a container, allow ptrace with --cap-add SYS_PTRACE";
}

static const char *advice_on_perf_events(void)
{
    return fk_read_setting("/proc/sys/kernel/perf_event_paranoid", 0) > 2 && geteuid() != 0
               ? "allow perf events with \"sudo sysctl kernel.perf_event_paranoid=2\""
               : "in a container, allow perf events with --cap-add PERFMON";
}

static bool choose_engine(fk_recorder *self, fk_log *log)
{
    const fk_record_options *options = self->options;
    rec_call call;
    if (options->is_wall && !fk_read_call(options->pid, options->pid, &call))
        return fk_fail(log, "reading the stacks of threads that wait is not allowed; %s",
                       advice_on_ptrace(options));
    if (options->is_memory && !fk_may_read_pages(options->pid))
        return fk_fail(log, "reading which pages are resident is not allowed (%s); %s",
                       strerror(errno), advice_on_ptrace(options));
    if (options->engine != FK_PTRACE_ENGINE &&
        (self->engine = fk_perf_engine_new(self->store, options)))
        return true;
    if (options->engine == FK_PERF_ENGINE)
        return fk_fail(log, "perf events are not allowed (%s); %s", strerror(errno),
                       advice_on_perf_events());
    if ((self->engine = fk_ptrace_engine_new(options)))
        return true;
    if (options->engine == FK_PTRACE_ENGINE)
        return fk_fail(log, "ptrace is not allowed; %s", advice_on_ptrace(options));
    return fk_fail(log, "neither perf events nor ptrace are allowed, and one is needed: %s; or %s",
                   advice_on_ptrace(options), advice_on_perf_events());
}

/* The processor time of the processes that are still there, with the children that they waited for.
 */
static int64_t time_of_the_living(const fk_recorder *self)
{
    int64_t time = 0;
    rec_stat stat;
    FK_EACH(const rec_process, process, &self->tasks.processes)
        time += process->threads && fk_read_stat(process->pid, 0, &stat) ? stat.processor_time : 0;
    return time;
}

static bool check_process(const fk_record_options *options, fk_log *log)
{
    rec_status status;
    rec_schedule schedule;
    if (!fk_can_record_here())
        return fk_fail(
            log,
            "recording needs x86-64 or aarch64; record with perf, and give its file to flamegraph");
    if (!fk_read_schedule(getpid(), getpid(), &schedule))
        return fk_fail(log, "recording needs /proc, with each thread's schedstat");
    if (!fk_read_status(options->pid, &status) || status.is_zombie)
        return fk_fail(log, "there is no process %d", options->pid);
    return status.pid == options->pid ||
           fk_fail(log, "%d is a thread of process %d; give that, with --only-thread %d",
                   options->pid, status.pid, options->pid);
}

/* When all processors are busy, we would otherwise run only once a thread gives way, and samples
 * would gather at those places. Since Linux 6.12, whoever asks for short turns goes first. Only
 * root can have a larger share too. */
static void ask_to_go_first(void)
{
    setpriority(PRIO_PROCESS, 0, -20);
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {sizeof attributes, .nice = getpriority(PRIO_PROCESS, 0),
                    .runtime = MILLISECOND / 10};
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

fk_recorder *fk_recorder_new(const fk_record_options *options, fk_log *log)
{
    rec_store *store = check_process(options, log) ? fk_store_new(options, log) : NULL;
    if (!store)
        return NULL;
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* if our parent had it ignored, there would be no status */
    sigprocmask(SIG_BLOCK, &signals, NULL);

    fk_recorder *self = fk_alloc(1, sizeof *self);
    *self = (fk_recorder){options,
                          store,
                          .tasks = {store, options, fk_may_stop(options->pid)},
                          .child_signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC),
                          .started_at = time(NULL),
                          .usual_priority = getpriority(PRIO_PROCESS, 0)};
    if (!choose_engine(self, log)) {
        fk_recorder_free(self);
        return NULL;
    }
    prctl(PR_SET_CHILD_SUBREAPER, options->is_child);
    ask_to_go_first();
    FK_PUSH(self->engine->descriptors, (struct pollfd){self->child_signals, POLLIN});
    self->tasks.reads_programs = !self->engine->follows_programs;
    self->facts.engine = self->engine->words;
    self->facts.period = self->engine->period;
    self->tasks.now = self->start = fk_monotonic_time();
    if (!options->is_child || options->is_memory)
        fk_find_tasks(&self->tasks);
    if (!options->is_child) {
        self->tasks.last_look = self->start;
        self->earlier_time = time_of_the_living(self);
    }
    if (options->is_memory)
        fk_resident_start(&self->resident, &self->tasks, self->engine);
    return self;
}

void fk_recorder_free(fk_recorder *self)
{
    if (!self)
        return;
    if (self->engine)
        self->engine->free(self->engine);
    close(self->child_signals);
    fk_resident_free(&self->resident);
    fk_tasks_free(&self->tasks);
    fk_store_free(self->store);
    fk_buffer_free(&self->facts.survivors);
    free(self);
}

/* Stops are reported here too, but are taken elsewhere. */
static void reap(fk_recorder *self)
{
    struct signalfd_siginfo unused;
    while (read(self->child_signals, &unused, sizeof unused) > 0) {
    }
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
        if (pid == self->options->pid && !WIFSTOPPED(status)) {
            self->has_ended = true;
            self->facts.status = status;
        } else if (pid == self->options->helper) {
            self->facts.helper_status = status;
        }
    }
}

static void collect(fk_recorder *self)
{
    reap(self);
    if (self->engine->collect)
        self->engine->collect(self->engine);
    self->tasks.now = fk_monotonic_time();
    fk_take_stops(&self->tasks);
}

static void wait_until(fk_recorder *self, int64_t time)
{
    rec_descriptors *descriptors = &self->engine->descriptors;
    int64_t length = FK_MAX(time - fk_monotonic_time(), 0);
    ppoll(descriptors->items, descriptors->count,
          &(struct timespec){length / SECOND, length % SECOND}, NULL);
    for (size_t i = 0; i < descriptors->count; i++)
        if (descriptors->items[i].revents & POLLHUP) /* its thread has ended; the ticks go on */
            descriptors->items[i].fd = -1;
}

static void note_memory(fk_recorder *self)
{
    rec_status status;
    FK_EACH(const rec_process, process, &self->tasks.processes)
        if (process->threads && fk_read_status(process->pid, &status))
            self->facts.peak_memory = FK_MAX(self->facts.peak_memory, status.peak_memory);
}

/* With hundreds of threads the ticks grow longer, so that looking takes at most a part of the time.
 */
static void look(fk_recorder *self)
{
    enum { COST_FACTOR = 10 };
    int64_t tick =
        self->options->is_wall ? FK_MIN(self->engine->tick, WALL_TICK) : self->engine->tick;
    fk_find_tasks(&self->tasks);
    collect(self); /* for the mappings of those that were just found */
    int64_t before = fk_thread_time();
    if (self->options->is_memory)
        fk_look_at_memory(&self->resident);
    else
        fk_look_at_threads(&self->tasks, self->engine);
    self->tasks.last_look = self->tasks.now;
    int64_t cost = fk_thread_time() - before; /* which is high once, when a file is first read */
    self->next_look = self->tasks.now +
                      FK_MAX(tick, FK_MIN(COST_FACTOR * FK_MIN(cost, self->last_cost), 25 * tick));
    self->last_cost = cost;
    if (self->options->is_child)
        return;
    const rec_process *process = fk_table_find(&self->tasks.processes, FK_KEY(self->options->pid));
    self->has_ended |= !process || !process->threads;
    if (!self->facts.peak_memory)
        note_memory(self);
}

bool fk_recorder_step(fk_recorder *self)
{
    wait_until(self, self->has_ended ? fk_monotonic_time() + WALL_TICK : self->next_look);
    collect(self);
    if (self->tasks.now >= self->next_look && !self->has_ended)
        look(self);
    fk_scan_memory(&self->resident);
    return !self->has_ended;
}

void fk_recorder_time_is_up(fk_recorder *self)
{
    if (self->options->is_memory)
        fk_close_memory(&self->resident);
}

static void name_survivors(fk_recorder *self)
{
    enum { MOST_NAMED = 200 };
    fk_buffer *list = &self->facts.survivors;
    rec_status status;
    rec_stat stat;
    FK_EACH(const rec_process, process, &self->tasks.processes)
        if (process->threads && list->length < MOST_NAMED &&
            fk_read_status(process->pid, &status) && !status.is_zombie &&
            fk_read_stat(process->pid, 0, &stat))
            fk_put_format(list, "%s%s (%d)", list->length ? ", " : "", stat.name, process->pid);
}

static void find_facts(fk_recorder *self)
{
    fk_record_facts *facts = &self->facts;
    struct rusage used = {0};
    self->tasks.next_search = 0;
    fk_find_tasks(&self->tasks);
    note_memory(self);
    if (self->options->is_child) {
        getrusage(RUSAGE_CHILDREN, &used);
        name_survivors(self);
    }
    facts->clock_time = self->end - self->start;
    facts->processor_time = fk_time_used(&used) + time_of_the_living(self) - self->earlier_time;
    facts->peak_memory = FK_MAX(facts->peak_memory, used.ru_maxrss * 1024);
    facts->has_samples = self->store->stacks > 0;
}

/* Once a process has ended, the kernel gives its processor time only to its parent. */
static bool has_lost_its_count(const fk_recorder *self)
{
    return self->has_ended && !self->options->is_child;
}

static void finish_time(fk_recorder *self)
{
    fk_close_books(&self->tasks, self->engine);
    self->facts.queued_time = self->tasks.queued;
    if (has_lost_its_count(self))
        self->facts.processor_time = self->store->run;

    /* What threads ran after their last look, or before their first. */
    int64_t missed = self->facts.processor_time - self->store->run;
    if (missed > self->facts.processor_time / 100)
        fk_store_add(self->store,
                     (rec_sample){self->options->pid, 0, FK_ROOT, self->engine->unsampled,
                                  self->end - missed, missed});
}

static void finish_memory(fk_recorder *self)
{
    fk_record_facts *facts = &self->facts;
    rec_resident *resident = &self->resident;
    fk_close_memory(resident);
    const rec_space *largest =
        fk_finish_memory(resident, self->options->is_child ? facts->peak_memory : 0);
    facts->is_wrapper =
        largest && (largest->process->pid != self->options->pid || largest->images > 1);
    if (has_lost_its_count(self) && resident->spaces.count)
        facts->processor_time =
            FK_MAX(resident->spaces.items[0]->processor_time - self->earlier_time, 0);
    facts->recorded_peak = resident->peak;
    for (size_t i = 0; i < resident->spaces.count; i++)
        facts->processes += resident->spaces.items[i]->peak_number == resident->peak_number;
    facts->has_samples = resident->peak > 0;
}

const fk_record_facts *fk_recorder_stop(fk_recorder *self, const rec_runtimes *runtimes)
{
    collect(self);
    self->end = self->tasks.now;
    /* A thread that is seized would stay stopped. One that never comes out of the kernel is let go
     * when we end. */
    for (self->tasks.may_stop = false;
         self->tasks.seized.count && fk_monotonic_time() < self->end + SECOND / 4; collect(self))
        wait_until(self, fk_monotonic_time() + MILLISECOND);
    self->tasks.now = self->end;
    find_facts(self);
    (self->options->is_memory ? finish_memory : finish_time)(self);
    self->engine->free(self->engine);
    self->engine = NULL;
    setpriority(PRIO_PROCESS, 0, self->usual_priority);
    fk_store_finish(self->store);
    if (runtimes)
        self->facts.runtime_maps = fk_tidy_after_runtimes(runtimes, &self->tasks, self->started_at);
    return &self->facts;
}

fk_loaded fk_recorder_load(fk_recorder *self, fk_profile *profile, const fk_load_options *options,
                           fk_log *log)
{
    const fk_record_facts *facts = &self->facts;
    rec_replay replay = {self->store, &self->resident, self->options, self->start, self->end};
    if (self->options->is_child)
        replay.facts = (fk_run_facts){facts->clock_time, facts->processor_time, facts->peak_memory};
    return fk_replay(profile, &replay, options, log);
}
