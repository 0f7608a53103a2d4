#include "cli/record/summary.h"

#include "cli/flamekit/style.h"
#include "names/library.h"
#include "profile/edit.h"
#include "profile/lines.h"
#include "render/report/amount.h"
#include "render/report/counters.h"
#include "render/report/threads.h"
#include "render/report/top.h"

#include <signal.h>
#include <sys/wait.h>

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

static void state_peaks(const cli_session *session, fk_log *log)
{
    const fk_record_facts *facts = &session->facts;
    fk_buffer ours = {0}, kernels = {0};
    fk_put_quantity(&ours, (double)facts->recorded_peak, FK_BYTES);
    fk_put_quantity(&kernels, (double)facts->peak_memory, FK_BYTES);
    fk_warn(log, "the stacks add up to %s at the peak, and the kernel's figure is %s%s%s",
            fk_buffer_string(&ours), fk_buffer_string(&kernels),
            facts->processes > 1 ? ", for the largest process alone" : "",
            session->plan->command ? "" : ", since it started");
    if (session->has_tried_heaptrack && facts->is_wrapper)
        fk_warn(log,
                "heaptrack saw only %s, and not the program that it started; for heaptrack's "
                "metrics, record the program itself",
                session->program.name);
    else if (session->has_tried_heaptrack && !session->heaptrack)
        fk_warn(log, "heaptrack saw nothing; it needs a program that is linked dynamically");
    fk_buffer_free(&ours);
    fk_buffer_free(&kernels);
}

void cli_state_facts(const cli_session *session, fk_log *log)
{
    const fk_record_facts *facts = &session->facts;
    state_figures(facts, log);
    fk_warn(log, "recorded with %s%s", facts->engine,
            session->heaptrack ? ", and with heaptrack, which --no-heaptrack leaves out" : "");
    if (session->options.is_memory)
        state_peaks(session, log);
    if (!session->options.is_wall && !session->options.is_memory &&
        facts->clock_time > SECOND / 10 && facts->processor_time < facts->clock_time / 2)
        fk_warn(
            log,
            facts->processor_time + facts->queued_time < facts->clock_time / 2
                ? "the program mostly waited, which this recording leaves out; --wall shows where"
                : "the machine was busy, so the program often waited for a free processor");
    int signal_number = WIFSIGNALED(facts->status) ? WTERMSIG(facts->status) : 0;
    if (signal_number)
        fk_warn(log, "the program was killed by signal %d (%s)%s", signal_number,
                strsignal(signal_number),
                signal_number == SIGKILL ? ", as happens when memory runs out" : "");
    if (facts->survivors.length)
        fk_warn(log, "the recording ended with the command, but these are still running: %.*s",
                FK_SHOW(fk_buffer_text(&facts->survivors)));
    if (facts->runtime_maps)
        fk_warn(log, "the command got environment variables that make Node, Python and the JVM "
                     "name their code; --no-runtime-maps turns that off");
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

/* Whether the program has named functions of its own, and no lines. A stripped program and a
 * runtime need other advice. */
static bool lacks_debug_information(const fk_profile *profile, const fk_own_code_rules *rules)
{
    bool *is_own = fk_find_own_frames(profile, rules), has_names = false, has_lines = false;
    for (fk_name frame = 0; frame < fk_frame_count(profile); frame++) {
        fk_location at = fk_frame_location(profile, frame);
        has_lines |= is_own[frame] && at.line;
        has_names |=
            is_own[frame] && at.module.length && !fk_is_nameless(fk_frame_text(profile, frame));
    }
    free(is_own);
    return has_names && !has_lines && !fk_has_jit_code(profile) &&
           !fk_has_fault(&profile->diagnostics, FK_MISSING_NAMES);
}

void cli_summarise(fk_profile *profile, const cli_session *session, const fk_load_options *load,
                   size_t rows, fk_log *log)
{
    static const char *const also_listed[] = {"resident-at-exit", "leaked"};
    fk_output output = {.file = stderr, .name = "standard error"};
    fk_report report = cli_report(&(cli_style){0}, &output);
    const fk_metric *cpu = fk_find_metric(profile, "cpu"), *wall = fk_find_metric(profile, "wall");
    const fk_metric *resident = fk_find_metric(profile, "resident");
    bool advises = lacks_debug_information(profile, &load->shape.own_code_rules);
    fk_put_counters(&report, profile);
    if (cpu || resident)
        fk_put_processes(&report, profile, cpu ? cpu : resident, rows);
    if (wall && wall->samples.count && fk_main_metric(profile) != cpu) {
        fk_put_waits(&report, profile, wall,
                     &(fk_wait_options){session->options.pid, rows, &load->shape.own_code_rules});
    } else {
        fk_keep_own_code(profile, &load->shape.own_code_rules);
        fk_reduce_to_functions(profile);
        put_hot_spots(&report, profile, fk_main_metric(profile), rows);
        for (size_t i = 0; i < FK_COUNT_OF(also_listed) && !load->request.metric; i++)
            put_hot_spots(&report, profile, fk_find_metric(profile, also_listed[i]), rows);
    }
    fk_put_gap(&report);
    fk_output_finish(&output, &(fk_log){0});
    if (advises)
        fk_warn(log, "the program has no debug information, so inlined functions count as their "
                     "callers; to see them, and lines, build with -g (for cargo, debug = true)");
}

static void compare_peaks(const fk_metric *heap, const cli_session *session, fk_log *log)
{
    enum { BESIDE_ANY_HEAP = 16 << 20 }; /* code, stacks and heaptrack itself */
    double asked = fk_count_to_double(heap->column.total);
    double held = (double)session->facts.recorded_peak;
    if (FK_MAX(asked, held) < 1.5 * FK_MIN(asked, held) + BESIDE_ANY_HEAP)
        return;
    fk_buffer figures = {0};
    fk_put_string(&figures, "resident is what the program really held (");
    fk_put_quantity(&figures, held, FK_BYTES);
    fk_put_string(&figures, "), and heaptrack's peak is what it requested from malloc (");
    fk_put_quantity(&figures, asked, FK_BYTES);
    fk_warn(log, "%s); %s", fk_buffer_string(&figures),
            asked > held ? "memory that is never touched is not resident"
                         : "heaptrack misses mmap, other allocators, and what malloc keeps");
    fk_buffer_free(&figures);
}

static bool check_samples(const cli_session *session, fk_log *log)
{
    enum { SURE_SAMPLES = 10, SURE_TIME = 50 * MILLISECOND };
    const fk_record_facts *facts = &session->facts;
    if (facts->has_samples)
        return true;
    if (facts->processor_time >= FK_MAX(SURE_SAMPLES * facts->period, SURE_TIME))
        return fk_fail(log,
                       "there are no samples, though the program ran; a debugger may be attached "
                       "to it, or it may be set-user-ID, or have run only in the kernel");
    fk_warn(log, "nothing was recorded; the program used too little processor time to be sampled");
    return true;
}

bool cli_check_recording(const fk_profile *profile, const cli_session *session,
                         const fk_load_options *load, fk_log *log)
{
    const fk_metric *heap = fk_find_metric(profile, "peak");
    if (heap && !fk_shape_drops_stacks(&load->shape) && !fk_leaves_threads_out(&load->request))
        compare_peaks(heap, session, log);
    return check_samples(session, log);
}
