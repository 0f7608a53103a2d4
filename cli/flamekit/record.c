#include "cli/console.h"
#include "cli/flamekit/style.h"
#include "cli/flamekit/subcommands.h"
#include "cli/progress.h"
#include "cli/record/session.h"
#include "core/io/replace.h"
#include "profile/edit.h"
#include "render/report/amount.h"
#include "render/report/top.h"
#include "render/svg/render.h"

#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_STACK = 65528 }; /* that a sample has room for */

typedef struct record_arguments {
    cli_arguments common;
    cli_plan plan;
    fk_instant duration;
    bool memory, off_cpu;
    long top;
    fk_render_options render;
} record_arguments;

static bool parse_duration(const fk_option *option, const char *value, void *field, fk_log *log)
{
    const fk_instant *duration = field;
    const fk_option *until = fk_find_option(fk_request_option_table, FK_TEXT("until"));
    return (until->parse(option, value, field, log) && !duration->is_percent && duration->amount) ||
           fk_refuse_value(option, value, "a time, such as 10, 10s or 500ms", log);
}

#define FIELD(name) offsetof(record_arguments, name)

static const fk_option options[] = {
    {"output", FK_STRING, FIELD(common.output), "FILE", "draw here (default: flame.svg)", 0, 'o'},
    {"memory", FK_FLAG, FIELD(memory), NULL, "record allocations, with heaptrack"},
    {"off-cpu", FK_FLAG, FIELD(off_cpu), NULL, "record waiting: for locks, files, sleep"},
    {"pid", FK_INTEGER, FIELD(plan.pid), "PID", "record a process that is already running", 0, 'p'},
    {"duration", FK_PARSED, FIELD(duration), "TIME",
     "stop after this long: 10, 10s or 500ms. A COMMAND is then sent SIGTERM",
     .parse = parse_duration},
    {"keep", FK_STRING, FIELD(plan.path), "FILE", "save the recording here"},
    {"top", FK_INTEGER, FIELD(top), "N", "how many functions to list (default: 5; 0 for all)", 0,
     'n'},
    {"frequency", FK_INTEGER, FIELD(plan.frequency), "HZ", "samples a second (default: 997)"},
    {"stack-size", FK_INTEGER, FIELD(plan.stack_size), "BYTES",
     "how much of the stack each sample copies, to be unwound (default: 32768; at most 65528)"},
    {"frame-pointers", FK_FLAG, FIELD(plan.has_frame_pointers), NULL,
     "follow frame pointers instead, which costs far less, if all the code has them"},
    {0},
};

static const cli_section sections[] = {{"Most used", "output memory off-cpu pid duration keep"},
                                       {0}};

static bool check(const record_arguments *arguments, fk_log *log)
{
    const cli_plan *plan = &arguments->plan;
    if (!plan->pid == !arguments->common.paths.count)
        return fk_fail(log, "give %s; see flamekit record --help",
                       plan->pid ? "a command or --pid, not both" : "a command to run, or --pid");
    if (arguments->memory && arguments->off_cpu)
        return fk_fail(log, "give --memory or --off-cpu, not both");
    if (!plan->frequency || !plan->stack_size || plan->stack_size > LARGEST_STACK)
        return fk_fail(log, "--frequency must be above 0, and --stack-size from 1 to 65528");
    if (plan->path && (fk_is(fk_text_of(plan->path), "-") ||
                       fk_is_same_file(plan->path, arguments->common.output)))
        return fk_fail(log, "--keep needs a file of its own");
    const char *program = plan->pid ? "" : arguments->common.paths.items[0];
    if (fk_has_byte(fk_text_of(program), '/') &&
        (fk_is_same_file(program, arguments->common.output) ||
         (plan->path && fk_is_same_file(program, plan->path))))
        return fk_fail(log, "%s: that would replace the program; give -o or --keep another name",
                       program);
    if (cli_is_terminal(arguments->common.output))
        return fk_fail(log, "the result is an SVG, which a terminal cannot show; give -o a file");
    return fk_check_render_options(&arguments->render, log);
}

static void complete_plan(record_arguments *arguments)
{
    cli_plan *plan = &arguments->plan;
    fk_request *request = &arguments->common.load.request;
    plan->profiler = arguments->memory    ? &cli_memory_profiler
                     : arguments->off_cpu ? &cli_off_cpu_profiler
                                          : &cli_cpu_profiler;
    plan->duration = fk_count_to_double(arguments->duration.amount) / 1e9;
    FK_PUSH(arguments->common.paths, NULL);
    plan->command = plan->pid ? NULL : arguments->common.paths.items;

    request->metric = request->metric ? request->metric : plan->profiler->metric;
    request->metrics =
        arguments->memory && !arguments->render.flamechart ? FK_ALL_METRICS : FK_MAIN_METRIC;
    request->samples = FK_SAMPLES_FOR_TIMELINE;
    request->detail = FK_DETAIL_FILES;
    arguments->render.compat = arguments->common.load.compat;
    arguments->render.threads = arguments->common.load.threads;
}

/* heaptrack writes a line or two even if it saw nothing. */
static bool has_contents(const char *path)
{
    struct stat about;
    return stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size > 64;
}

/* Our process has a moment's work to do before it becomes the program. */
static void drop_own_stacks(fk_profile *profile, fk_log *log)
{
    fk_shape_options shape = {0};
    if (fk_parse_pattern(options, "^" CLI_HELD_NAME, &shape.exclude, log))
        fk_shape(profile, &shape);
    fk_shape_options_free(&shape);
}

/* A program that ends before the first sample gets the small picture that says so, since an older
 * one must not pass for its own. */
static bool draw(fk_profile *profile, const record_arguments *arguments, const char *recording,
                 fk_log *log)
{
    profile->is_timeline = arguments->render.flamechart;
    fk_loaded loaded = has_contents(recording)
                           ? fk_load(profile, &recording, 1, &arguments->common.load, log)
                           : FK_NOTHING_READABLE;
    fk_output *output =
        loaded == FK_LOAD_FAILED ? NULL : cli_output_open(arguments->common.output, log);
    if (!output)
        return false;
    drop_own_stacks(profile, log);
    fk_trim_frames(profile);
    bool ok = fk_put_flame_graph(output, profile, &arguments->render, log) || !fk_total(profile);
    return cli_output_close(ok, log);
}

static void put_hot_spots(fk_report *report, const fk_profile *profile, const fk_metric *metric,
                          size_t rows)
{
    fk_buffer words = {0};
    fk_put_metric_total(&words, metric);
    fk_put_string(&words, ", with libraries charged to their callers");
    fk_put_gap(report);
    fk_put_heading(report, &words);
    fk_put_hot_spots(report, profile, metric, rows);
    fk_buffer_free(&words);
}

static void summarise(fk_profile *profile, const record_arguments *arguments)
{
    fk_output output = {.file = stderr, .name = "standard error"};
    fk_report report = cli_report(&(cli_style){0}, &output);
    fk_keep_own_code(profile, &arguments->common.load.shape.own_code_rules);
    fk_reduce_to_functions(profile);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fk_metric *metric = &profile->metrics.items[i];
        bool is_wanted = i == 0 || (!arguments->common.load.request.metric &&
                                    strcmp(metric->info.name, "leaked") == 0);
        if (is_wanted && metric->column.total)
            put_hot_spots(&report, profile, metric, (size_t)arguments->top);
    }
    fk_put_gap(&report);
    fk_output_finish(&output, &(fk_log){0});
}

/* Otherwise the heap of `cargo run` or of a script would pass for that of the program. */
static void warn_of_unseen_memory(const fk_profile *profile, const cli_session *session,
                                  fk_log *log)
{
    enum { BESIDE_ANY_HEAP = 10 << 20 }; /* code, stacks and heaptrack itself */
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fk_metric *metric = &profile->metrics.items[i];
        double seen = fk_count_to_double(metric->column.total);
        double used = (double)session->program.peak_memory;
        if (strcmp(metric->info.name, "peak") != 0 || used < BESIDE_ANY_HEAP + 10 * seen)
            continue;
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
}

static void conclude(fk_profile *profile, const record_arguments *arguments,
                     const cli_session *session, fk_log *log)
{
    const char *kept = arguments->plan.path;
    const fk_load_options *load = &arguments->common.load;
    if (!fk_total(profile))
        fk_warn(log, "nothing was recorded; %s", arguments->plan.profiler->why_empty);
    else if (!arguments->common.quiet)
        summarise(profile, arguments);
    if (arguments->memory && fk_total(profile) && !fk_shape_drops_stacks(&load->shape))
        warn_of_unseen_memory(profile, session, log);
    fk_warn(log, "drew %s%s%s", arguments->common.output, kept ? ", and kept " : "",
            kept ? kept : "");
}

static void set_defaults(cli_arguments *common)
{
    record_arguments *arguments = (record_arguments *)common;
    common->output = "flame.svg";
    arguments->plan = (cli_plan){.frequency = 997, .stack_size = 32768};
    arguments->top = 5;
    arguments->render = fk_render_defaults;
}

static int run(cli_arguments *common, fk_log *log)
{
    record_arguments *arguments = (record_arguments *)common;
    if (!check(arguments, log))
        return CLI_ERROR;
    complete_plan(arguments);

    cli_session session;
    fk_profile *profile = fk_profile_new();
    bool ok = cli_run_session(&session, &arguments->plan, log) &&
              draw(profile, arguments, session.path.data, log);
    cli_progress_stop();
    bool is_spared = !ok && session.has_run && access(session.path.data, F_OK) == 0;
    if (ok)
        conclude(profile, arguments, &session, log);
    else
        cli_say(log->error);
    if (is_spared) {
        fk_set_error(log, "the recording is kept in %s", session.path.data);
        cli_say(log->error);
    }
    log->error[0] = '\0'; /* the program's status may be CLI_ERROR too */
    cli_end_session(&session, is_spared);
    fk_profile_free(profile);
    return session.status || ok ? session.status : CLI_ERROR;
}

cli_command cli_record(void)
{
    static const char *const formats[] = {"perf", "heaptrack", NULL};
    cli_command command = {
        .name = "flamekit record",
        .summary = "profile a program, draw the picture and name the hot spots",
        .operands = "[--] COMMAND [ARGUMENT]...",
        .description =
            "Runs a command under perf, or heaptrack for --memory. It then draws a flame "
            "graph, and lists the top functions on standard error. An ordinary release "
            "build will do, so long as it is not stripped. Ctrl-C stops the command, and "
            "still draws.",
        .example = "flamekit record -- target/release/server --port 80\n"
                   "flamekit record --memory -o heap.svg -- ./import data.csv\n"
                   "flamekit record --off-cpu --pid 1234 --duration 10s --keep perf.data",
        .statuses = "The command's, or 128 plus the signal that ended it. If that is 0 but "
                    "recording or drawing failed, 2.",
        .sections = sections,
        .runs_operands = true,
        .recorded_formats = formats,
        .arguments_size = sizeof(record_arguments),
        .set_defaults = set_defaults,
        .run = run,
    };
    FK_PUSH(command.groups, (cli_group){"Recording", options});
    FK_PUSH(command.groups, (cli_group){"Drawing", fk_render_option_table, FIELD(render)});
    cli_add_shared_groups(&command);
    return command;
}
