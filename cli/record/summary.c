#include "cli/record/summary.h"

#include "cli/flamekit/style.h"
#include "profile/edit.h"
#include "render/report/amount.h"
#include "render/report/threads.h"
#include "render/report/top.h"

#include <signal.h>
#include <sys/wait.h>

static bool is_of_memory(const cli_session *session)
{
    return session->plan->profiler == &cli_memory_profiler;
}

static void state_figures(const fk_record_facts *facts, fk_log *log)
{
    fk_buffer words = {0};
    fk_put_quantity(&words, (double)facts->clock_time, FK_NANOSECONDS);
    fk_put_string(&words, " on the clock, ");
    fk_put_quantity(&words, (double)facts->processor_time, FK_NANOSECONDS);
    fk_put_string(&words, " of processor time, ");
    fk_put_quantity(&words, (double)facts->peak_memory, FK_BYTES);
    fk_warn(log, "%s peak resident memory", fk_buffer_string(&words));
    fk_buffer_free(&words);
}

void cli_state_facts(const cli_session *session, fk_log *log)
{
    const fk_record_facts *facts = &session->facts;
    state_figures(facts, log);
    fk_warn(log, "recorded with %s", facts->engine);
    if (!session->plan->sampling.is_wall && !is_of_memory(session) &&
        facts->clock_time > SECOND / 10 && facts->processor_time < facts->clock_time / 2)
        fk_warn(log,
                "the program mostly waited, which this recording leaves out; --wall shows where");
    int signal_number = WIFSIGNALED(facts->status) ? WTERMSIG(facts->status) : 0;
    if (signal_number)
        fk_warn(log, "the program was killed by signal %d (%s)%s", signal_number,
                strsignal(signal_number),
                signal_number == SIGKILL ? ", as happens when memory runs out" : "");
    if (facts->survivors.length)
        fk_warn(log, "the recording ended with the command, but these are still running: %.*s",
                FK_SHOW(fk_buffer_text(&facts->survivors)));
    if (facts->runtime_maps)
        fk_warn(log, "had Node, Python or the JVM name its code, through the environment; "
                     "--no-runtime-maps leaves that as it is");
}

static const fk_metric *find_metric(const fk_profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (strcmp(profile->metrics.items[i].info.name, name) == 0)
            return &profile->metrics.items[i];
    return NULL;
}

static void put_hot_spots(fk_report *report, const fk_profile *profile, const fk_metric *metric,
                          size_t rows)
{
    if (!metric || !metric->column.total)
        return;
    fk_buffer words = {0};
    fk_put_metric_total(&words, metric);
    fk_put_string(&words, ", with libraries charged to their callers");
    fk_put_gap(report);
    fk_put_heading(report, &words);
    fk_put_hot_spots(report, profile, metric, rows);
    fk_buffer_free(&words);
}

void cli_summarise(fk_profile *profile, const cli_session *session, const fk_load_options *load,
                   size_t rows)
{
    fk_output output = {.file = stderr, .name = "standard error"};
    fk_report report = cli_report(&(cli_style){0}, &output);
    const fk_metric *cpu = find_metric(profile, "cpu"), *wall = find_metric(profile, "wall");
    if (cpu)
        fk_put_processes(&report, profile, cpu, rows);
    if (wall && wall->samples.count && fk_main_metric(profile) != cpu) {
        fk_put_waits(&report, profile, wall,
                     &(fk_wait_options){session->pid, rows, &load->shape.own_code_rules});
    } else {
        fk_keep_own_code(profile, &load->shape.own_code_rules);
        fk_reduce_to_functions(profile);
        put_hot_spots(&report, profile, fk_main_metric(profile), rows);
        if (!load->request.metric)
            put_hot_spots(&report, profile, find_metric(profile, "leaked"), rows);
    }
    fk_put_gap(&report);
    fk_output_finish(&output, &(fk_log){0});
}

/* Otherwise the heap of `cargo run` or of a script would pass for that of the program. */
static void warn_of_unseen_memory(const fk_metric *peak, const cli_session *session, fk_log *log)
{
    enum { BESIDE_ANY_HEAP = 10 << 20 }; /* code, stacks and heaptrack itself */
    double seen = fk_count_to_double(peak->column.total), used = (double)session->facts.peak_memory;
    if (used < BESIDE_ANY_HEAP + 10 * seen)
        return;
    fk_buffer figures = {0};
    fk_put_quantity(&figures, seen, FK_BYTES);
    fk_put_string(&figures, " of the ");
    fk_put_quantity(&figures, used, FK_BYTES);
    fk_warn(log,
            "heaptrack saw %s that %s used. It misses mmap, other allocators and other "
            "processes; if that command starts your program, record the program itself",
            fk_buffer_string(&figures), session->program.name);
    fk_buffer_free(&figures);
}

static bool check_samples(const cli_session *session, fk_log *log)
{
    enum { SURE_SAMPLES = 10, USUAL_FREQUENCY = 200 };
    long frequency = session->plan->sampling.frequency;
    frequency = frequency ? FK_MIN(frequency, USUAL_FREQUENCY) : USUAL_FREQUENCY;
    if (session->facts.has_samples)
        return true;
    if (session->facts.processor_time >= SECOND / frequency * SURE_SAMPLES)
        return fk_fail(log, "there are no samples, though the program ran; a debugger may have "
                            "it, or it may be set-user-ID, or have run only in the kernel");
    fk_warn(log, "nothing was recorded; the program used too little processor time to be sampled");
    return true;
}

bool cli_check_recording(const fk_profile *profile, const cli_session *session,
                         const fk_load_options *load, fk_log *log)
{
    if (!is_of_memory(session))
        return check_samples(session, log);
    const fk_metric *peak = find_metric(profile, "peak");
    if (!fk_total(profile))
        fk_warn(log,
                "nothing was recorded; heaptrack sees only the malloc of a program that is linked "
                "dynamically and not started by a script, and a signal loses its last few calls");
    else if (peak && !fk_shape_drops_stacks(&load->shape))
        warn_of_unseen_memory(peak, session, log);
    return true;
}
