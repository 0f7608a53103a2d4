#include "cli/console.h"
#include "cli/flamekit/running.h"
#include "cli/flamekit/subcommands.h"
#include "cli/progress.h"
#include "cli/record/result.h"
#include "cli/record/scratch.h"
#include "cli/record/summary.h"
#include "core/io/replace.h"
#include "profile/edit.h"
#include "render/svg/render.h"

#include <limits.h>
#include <unistd.h>

enum { HIGHEST_FREQUENCY = 100000 }; /* of the kernel's clock */

typedef struct record_arguments {
    cli_arguments common;
    cli_plan plan;
    const char *keep;
    bool leaves_heaptrack;
    long top;
    fk_render_options render;
} record_arguments;

#define FIELD(name) offsetof(record_arguments, name)

static const fk_option options[] = {
    {"output", FK_STRING, FIELD(common.output), "FILE", "draw here (default: flame.svg)", 0, 'o'},
    {"memory", FK_FLAG, FIELD(plan.sampling.is_memory), NULL,
     "record resident memory, in place of time"},
    {"no-heaptrack", FK_FLAG, FIELD(leaves_heaptrack), NULL,
     "with --memory, do not also run heaptrack, which can slow a program several times"},
    {"wall", FK_FLAG, FIELD(plan.sampling.is_wall), NULL,
     "record waiting too: for locks, files, sleep"},
    {"off-cpu", FK_FLAG, FIELD(plan.sampling.shows_waits), NULL,
     "like --wall, but draw only the waiting"},
    {"pid", FK_INTEGER, FIELD(plan.pid), "PID", "record a process that is already running", 0, 'p'},
    {"duration", FK_PARSED, FIELD(plan.duration), "TIME",
     "stop after this long: 10, 10s or 500ms. A COMMAND and what it started are then sent SIGTERM",
     .parse = cli_parse_duration},
    {"keep", FK_STRING, FIELD(keep), "FILE",
     "save the recording here, for flamekit top --lines and the other commands"},
    {"top", FK_INTEGER, FIELD(top), "N", "how many functions to list (default: 5; 0 for all)", 0,
     'n'},
    {"engine", FK_CHOICE, FIELD(plan.sampling.engine), "perf|ptrace",
     "how to sample (default: perf events if they are allowed)"},
    {"frequency", FK_INTEGER, FIELD(plan.sampling.frequency), "HZ",
     "samples a second (default: 997 with perf events and 249 with ptrace; for memory, 2000 and "
     "997)"},
    {"stack-size", FK_INTEGER, FIELD(plan.sampling.stack_size), "BYTES",
     "how much of the stack a perf event copies, to be unwound (default, and at most: 65528)"},
    {"frame-pointers", FK_FLAG, FIELD(plan.sampling.has_frame_pointers), NULL,
     "follow frame pointers instead of copying the stack; this costs less, but all the code must "
     "have them"},
    {"no-runtime-maps", FK_FLAG, FIELD(plan.leaves_runtimes), NULL,
     "do not set the variables that make Node, Python and the JVM name their code"},
    {0},
};

static const cli_section sections[] = {{"Most used", "output wall memory pid duration keep"}, {0}};

/* heaptrack's --cost is another name for --metric. */
static bool wants_heaptrack(fk_load_options *load)
{
    static const char *const metrics[] = {"peak", "leaked", "allocations", "temporary", NULL};
    bool has_setting = false;
    for (size_t i = 0; i < load->settings.count; i++) {
        fk_setting setting = load->settings.items[i];
        has_setting |= cli_is_heaptrack_setting(setting);
        if (cli_is_heaptrack_setting(setting) && setting.traits & FK_SELECTS &&
            !load->request.metric)
            load->request.metric = setting.value;
    }
    return has_setting || (load->request.metric &&
                           fk_any(fk_is_in_any_case, fk_text_of(load->request.metric), metrics));
}

static bool check(const record_arguments *arguments, fk_log *log)
{
    const cli_plan *plan = &arguments->plan;
    if (!plan->pid == !arguments->common.paths.count)
        return fk_fail(log, "give %s; see flamekit record --help",
                       plan->pid ? "a command or --pid, not both" : "a command to run, or --pid");
    const fk_record_options *sampling = &plan->sampling;
    const char *keep = arguments->keep;
    if (plan->pid > INT_MAX)
        return fk_fail(log, "there is no process %ld", plan->pid);
    if (plan->needs_heaptrack && !plan->tries_heaptrack)
        return fk_fail(
            log, "that metric or option needs heaptrack, %s",
            plan->pid
                ? "which can crash a process that it attaches to; resident-at-exit shows a leak too"
                : "so leave out --no-heaptrack");
    if (sampling->is_memory && (sampling->is_wall || sampling->shows_waits))
        return fk_fail(log, "give --memory or --%s, not both",
                       sampling->is_wall ? "wall" : "off-cpu");
    if (!sampling->frequency || sampling->frequency > HIGHEST_FREQUENCY || !sampling->stack_size ||
        sampling->stack_size > FK_LARGEST_STACK)
        return fk_fail(log,
                       "--frequency must be from 1 to 100000, and --stack-size from 1 to 65528");
    if (keep && (fk_is(fk_text_of(keep), "-") || fk_is_same_file(keep, arguments->common.output)))
        return fk_fail(log, "--keep needs a file of its own");
    const char *program = plan->pid ? "" : arguments->common.paths.items[0];
    if (fk_has_byte(fk_text_of(program), '/') &&
        (fk_is_same_file(program, arguments->common.output) ||
         (keep && fk_is_same_file(program, keep))))
        return fk_fail(log, "%s: that would replace the program; give -o or --keep another name",
                       program);
    if (cli_is_terminal(arguments->common.output))
        return fk_fail(log, "the result is an SVG, which a terminal cannot show; give -o a file");
    return fk_check_render_options(&arguments->render, log) &&
           cli_can_write(arguments->common.output, log) && cli_can_write(keep, log);
}

static void complete_plan(record_arguments *arguments)
{
    cli_plan *plan = &arguments->plan;
    fk_request *request = &arguments->common.load.request;
    plan->sampling.is_wall |= plan->sampling.shows_waits;
    plan->sampling.frequency = FK_MAX(plan->sampling.frequency, 0);
    plan->sampling.settings = &arguments->common.load.settings;
    FK_PUSH(arguments->common.paths, NULL);
    plan->command = plan->pid ? NULL : arguments->common.paths.items;

    bool has_several = plan->sampling.is_memory || plan->sampling.is_wall;
    request->metrics =
        has_several && !arguments->render.flamechart ? FK_ALL_METRICS : FK_MAIN_METRIC;
    request->samples = FK_SAMPLES_FOR_TIMELINE;
    request->detail = FK_DETAIL_ALL;
    arguments->render.compat = arguments->common.load.compat;
    arguments->render.threads = arguments->common.load.threads;
}

static bool keep(cli_session *session, const record_arguments *arguments, const char *path,
                 fk_log *log)
{
    fk_output *output = cli_output_open(path, log);
    return output &&
           cli_output_close(cli_save_result(session, output, &arguments->common.load, log), log);
}

/* What could not be drawn or kept is saved all the same, since it may have taken an hour. */
static void rescue(cli_session *session, const record_arguments *arguments, fk_log *log)
{
    fk_buffer path = {0};
    fk_put_format(&path, "%s/flamekit-XXXXXX", cli_temporary_folder());
    fk_buffer_string(&path);
    int fd = mkstemp(path.data);
    if (fd >= 0 && close(fd) == 0 && keep(session, arguments, path.data, log)) {
        fk_set_error(log, "the recording is kept in %s", path.data);
        cli_say(log->error);
    } else if (fd >= 0) {
        unlink(path.data);
    }
    fk_buffer_free(&path);
}

/* A program that ends before the first sample gets the small picture that says so, since an older
 * one must not pass for its own. */
static bool draw(fk_profile *profile, cli_session *session, const record_arguments *arguments,
                 fk_log *log)
{
    profile->is_timeline = arguments->render.flamechart;
    fk_loaded loaded = cli_load_result(session, profile, &arguments->common.load, log);
    fk_output *output =
        loaded == FK_LOAD_FAILED ? NULL : cli_output_open(arguments->common.output, log);
    if (!output)
        return false;
    fk_trim_frames(profile);
    bool ok = fk_put_flame_graph(output, profile, &arguments->render, log) || !fk_total(profile);
    return cli_output_close(ok, log);
}

static bool conclude(fk_profile *profile, const cli_session *session,
                     const record_arguments *arguments, fk_log *log)
{
    const char *kept = arguments->keep;
    if (fk_total(profile) && session->facts.has_samples && !arguments->common.quiet)
        cli_summarise(profile, session, &arguments->common.load, (size_t)arguments->top, log);
    if (!cli_check_recording(profile, session, &arguments->common.load, log))
        return false;
    fk_warn(log, "drew %s%s%s", arguments->common.output, kept ? ", and kept " : "",
            kept ? kept : "");
    return true;
}

static void set_defaults(cli_arguments *common)
{
    record_arguments *arguments = (record_arguments *)common;
    common->output = "flame.svg";
    arguments->plan.sampling = (fk_record_options){.frequency = -1, .stack_size = FK_LARGEST_STACK};
    arguments->top = 5;
    arguments->render = fk_render_defaults;
}

static void release(cli_arguments *common)
{
    free(((record_arguments *)common)->render.source_folders.items);
}

static int run(cli_arguments *common, fk_log *log)
{
    record_arguments *arguments = (record_arguments *)common;
    cli_plan *plan = &arguments->plan;
    plan->tries_heaptrack = plan->sampling.is_memory && !plan->pid && !arguments->leaves_heaptrack;
    plan->needs_heaptrack = plan->sampling.is_memory && wants_heaptrack(&common->load);
    if (!check(arguments, log))
        return CLI_ERROR;
    complete_plan(arguments);

    cli_session session;
    fk_profile *profile = fk_profile_new();
    bool ok = cli_run_session(&session, plan, log);
    if (ok)
        cli_state_facts(&session, log);
    bool is_kept = ok && arguments->keep && (ok = keep(&session, arguments, arguments->keep, log));
    bool is_drawn = ok && draw(profile, &session, arguments, log);
    cli_progress_stop();
    ok = is_drawn && conclude(profile, &session, arguments, log);
    bool has_error = !ok && log->error[0]; /* a closed pipe is none */
    if (has_error)
        cli_say(log->error);
    if (has_error && !is_drawn && !is_kept && session.facts.has_samples)
        rescue(&session, arguments, log);
    log->error[0] = '\0'; /* the program's status may be CLI_ERROR too */
    int status = cli_exit_status(session.facts.status);
    cli_session_free(&session);
    fk_profile_free(profile);
    return status || ok ? status : CLI_ERROR;
}

cli_command cli_record(void)
{
    static const char *const formats[] = {"perf", "heaptrack", NULL};
    cli_command command = {
        .name = "flamekit record",
        .summary = "profile a program, draw the picture and name the hot spots",
        .operands = "[--] COMMAND [ARGUMENT]...",
        .description =
            "Runs a command and samples it, with no need of perf or root. It then draws a flame "
            "graph, and lists the top functions on standard error. An ordinary release build "
            "works, as long as it is not stripped. Ctrl-C stops the command, and still draws.",
        .example = "flamekit record -- target/release/server --port 80\n"
                   "flamekit record --memory -o heap.svg -- ./import data.csv\n"
                   "flamekit record --wall --pid 1234 --duration 10s --keep server.pprof",
        .statuses = "The command's, or 128 plus the signal that ended it. If that is 0 but "
                    "recording or drawing failed, 2.",
        .sections = sections,
        .runs_operands = true,
        .recorded_formats = formats,
        .arguments_size = sizeof(record_arguments),
        .set_defaults = set_defaults,
        .release = release,
        .run = run,
    };
    FK_PUSH(command.groups, (cli_group){"Recording", options});
    FK_PUSH(command.groups, (cli_group){"Drawing", fk_render_option_table, FIELD(render)});
    FK_PUSH(command.groups, (cli_group){"Drawing", fk_source_option_table, FIELD(render)});
    cli_add_shared_groups(&command);
    return command;
}
