#include "cli/console.h"
#include "cli/flamekit/running.h"
#include "cli/flamekit/style.h"
#include "cli/flamekit/subcommands.h"
#include "cli/load.h"
#include "cli/progress.h"
#include "cli/record/contest.h"
#include "diff/check/report.h"
#include "diff/check/words.h"

enum { USUAL_RUNS = 20, MOST_RUNS = 400 };

typedef struct check_arguments {
    cli_arguments common;
    cli_style style;
    fk_trial_options trial;
    size_t first_after; /* among the paths; FK_NOWHERE without --vs */
    long rows;          /* negative if not given */

    bool runs_commands; /* the paths are their words, and have --vs among them */
    long runs;          /* negative if not given */
    cli_contest contest;
} check_arguments;

/* Its value is the first file after. The field is all the arguments. */
static bool parse_versus(const fk_option *option, const char *value, void *field, fk_log *log)
{
    check_arguments *arguments = field;
    if (arguments->first_after != FK_NOWHERE)
        return fk_fail(log, "give --%s once, between the runs before and those after",
                       option->name);
    arguments->first_after = arguments->common.paths.count;
    FK_PUSH(arguments->common.paths, value);
    return true;
}

/* Its value is the first word of the command before, and all that follows is an operand. */
static bool parse_run(const fk_option *option, const char *value, void *field, fk_log *log)
{
    check_arguments *arguments = field;
    if (arguments->common.paths.count)
        return fk_fail(log, "give files or --%s, not both", option->name);
    arguments->runs_commands = arguments->common.options_ended = true;
    FK_PUSH(arguments->common.paths, value);
    return true;
}

static bool parse_percent(const fk_option *option, const char *value, void *field, fk_log *log)
{
    fk_text text = fk_text_of(value);
    fk_drop_suffix(&text, "%");
    return (fk_parse_double(text, field) && *(double *)field >= 0) ||
           fk_refuse_value(option, value, "a percentage, 0 or more", log);
}

#define FIELD(name) offsetof(check_arguments, name)

static const fk_option options[] = {
    {"vs", FK_PARSED, 0, "FILE",
     "the files from here on are the runs after the change; with --run, the second command starts "
     "here",
     .parse = parse_versus},
    {"run", FK_PARSED, 0, "COMMAND",
     "record this command and the one after --vs, in turn; put all other options before it",
     .parse = parse_run},
    {"runs", FK_INTEGER, FIELD(runs), "N",
     "with --run, the most times to record each command (default: 20)"},
    {"duration", FK_PARSED, FIELD(contest.duration), "TIME",
     "with --run, stop recording after this long: 60 or 60s", .parse = cli_parse_duration},
    {"keep", FK_STRING, FIELD(contest.keep), "DIR",
     "with --run, save the recordings in this folder"},
    {"allow-cut", FK_FLAG, FIELD(trial.allows_cut), NULL,
     "accept runs that are cut short, such as DataFusion Comet's traces"},
    {"output", FK_STRING, FIELD(common.output), "FILE",
     "also draw a differential, which colours only the changes beyond noise", 0, 'o'},
    {"min-change", FK_PARSED, FIELD(trial.check.min_change), "PERCENT",
     "ignore growth below this share of the total before (default: 1; 0 with "
     "--watch; for resident memory 3, or 10 with under three runs a side)",
     .parse = parse_percent},
    {"exact", FK_FLAG, FIELD(trial.check.is_exact), NULL,
     "treat the counts as exact, like heaptrack's, so that one run on each side is enough"},
    {"watch", FK_PARSED, FIELD(trial.check.watch), "REGEX",
     "test only the matching functions, and not the total", FK_REPEATABLE,
     .parse = fk_parse_pattern},
    {"ignore", FK_PARSED, FIELD(common.load.shape.exclude), "REGEX",
     "leave out the matching functions, with all that they call", FK_REPEATABLE,
     .parse = fk_parse_pattern},
    {"top", FK_INTEGER, FIELD(rows), "N",
     "how many functions to list that grew, and that shrank (default: 20, or all in JSON; 0 for "
     "all)",
     0, 'n'},
    {"stable-names", FK_FLAG, FIELD(common.load.shape.stable_names), NULL,
     "remove the parts of names that change between builds and runs (the default)", FK_NEGATABLE},
    {0},
};

static const cli_section sections[] = {{"Most used", "run vs markdown output keep min-change"},
                                       {0}};

/* The first --vs ends the command before. */
static bool split_commands(check_arguments *arguments, fk_log *log)
{
    static const char *const metrics[] = {"cpu", "wall", "resident", "resident-at-exit", NULL};
    fk_strings *words = &arguments->common.paths;
    size_t versus = 0;
    while (versus < words->count && strcmp(words->items[versus], "--vs") != 0)
        versus++;
    if (!versus || versus + 1 >= words->count)
        return fk_fail(
            log, "give the commands as --run BEFORE... --vs AFTER..., after all other options");
    if (arguments->runs >= 0 && (arguments->runs < FK_FEWEST_RUNS || arguments->runs > MOST_RUNS))
        return fk_fail(log, "--runs must be from %d to %d", FK_FEWEST_RUNS, MOST_RUNS);
    const char *metric = arguments->common.load.request.metric;
    if (metric && !fk_any(fk_is, fk_text_of(metric), metrics))
        return fk_fail(log, "with --run, --metric takes cpu, wall, resident or resident-at-exit");
    if (arguments->trial.check.is_exact)
        return fk_fail(log, "--run samples the commands, so leave out --exact");
    FK_PUSH(*words, NULL);
    words->items[versus] = NULL;
    words->count = 0; /* they are no inputs */
    arguments->contest.commands[FK_BEFORE] = words->items;
    arguments->contest.commands[FK_AFTER] = words->items + versus + 1;
    arguments->contest.most_runs = arguments->runs < 0 ? USUAL_RUNS : (size_t)arguments->runs;
    return true;
}

static bool check_arguments_fit(check_arguments *arguments, fk_log *log)
{
    const cli_arguments *common = &arguments->common;
    if (common->output && strcmp(common->output, "-") == 0)
        return fk_fail(log, "the report goes to standard output, so -o needs a file");
    if (!cli_check_style(&arguments->style, log))
        return false;
    if (arguments->runs_commands)
        return split_commands(arguments, log) && cli_can_write(common->output, log);
    if (arguments->first_after == FK_NOWHERE || !arguments->first_after)
        return fk_fail(log, "give the runs as BEFORE... --vs AFTER...; see flamekit check --help");
    return (arguments->runs < 0 && !arguments->contest.keep && arguments->contest.duration <= 0) ||
           fk_fail(log, "--runs, --duration and --keep need --run");
}

static void warn_of_repeats(const check_arguments *arguments, fk_log *log)
{
    const fk_strings *paths = &arguments->common.paths;
    fk_names seen[FK_SIDES] = {0};
    for (size_t i = 0; i < paths->count; i++) {
        fk_names *side = &seen[i >= arguments->first_after];
        size_t count = fk_names_count(side);
        if (fk_intern(side, fk_text_of(paths->items[i])) < count) {
            fk_warn(log, "%s is given twice on one side, which hides the noise between runs",
                    paths->items[i]);
            break;
        }
    }
    fk_names_free(&seen[FK_BEFORE]);
    fk_names_free(&seen[FK_AFTER]);
}

/* Only the runs after need lines, since those are the ones that a reviewer can open. */
static void plan_loading(fk_load_options loads[FK_SIDES], check_arguments *arguments)
{
    fk_load_options load = arguments->common.load;
    fk_request *request = &load.request;
    arguments->trial.metric = request->metric;
    arguments->trial.is_narrowed = fk_selects_time(request) || fk_leaves_threads_out(request) ||
                                   fk_shape_drops_stacks(&load.shape);
    request->metrics = FK_OTHER_METRICS_TOO;
    if (fk_is_figure(request->metric) && !fk_selects_time(request)) {
        request->metric = NULL;
        request->metrics = FK_ALL_METRICS;
    }
    request->samples = FK_ALL_SAMPLES;
    load.allows_two_counts = true;
    loads[FK_BEFORE] = loads[FK_AFTER] = load;
    loads[FK_BEFORE].request.detail = FK_DETAIL_MODULES;
    loads[FK_AFTER].request.detail = FK_DETAIL_ALL;
}

static bool add_run(fk_trial *trial, int side, const char *path, const fk_load_options *load,
                    fk_log *log)
{
    fk_profile *run = fk_profile_new();
    bool ok = fk_load(run, &path, 1, load, log) == FK_LOADED;
    if (ok && !fk_total(run) && fk_shape_drops_stacks(&load->shape) &&
        !fk_main_metric(run)->info.is_exact)
        ok = fk_fail(log, "%s: no stack is left to compare", path);
    if (!ok) {
        fk_profile_free(run);
        return false;
    }
    return fk_trial_add(trial, side, run, log) || fk_fail(log, "%s: %s", path, log->error);
}

static bool judge(fk_trial *trial, check_arguments *arguments, fk_log *log)
{
    fk_load_options loads[FK_SIDES];
    plan_loading(loads, arguments);
    arguments->contest.loads = loads;
    if (arguments->runs_commands)
#ifdef FK_LINUX
        return cli_hold_contest(&arguments->contest, trial, &arguments->trial, log);
#else
        return fk_fail(log, "--run needs Linux; record the runs yourself, and give their files");
#endif
    warn_of_repeats(arguments, log);
    for (size_t i = 0; i < arguments->common.paths.count; i++) {
        int side = i < arguments->first_after ? FK_BEFORE : FK_AFTER;
        if (!add_run(trial, side, arguments->common.paths.items[i], &loads[side], log))
            return false;
    }
    return fk_trial_judge(trial, log);
}

static bool draw(const fk_trial *trial, const check_arguments *arguments, fk_log *log)
{
    const cli_arguments *common = &arguments->common;
    fk_output *output = arguments->runs_commands ? cli_output_open(common->output, log)
                                                 : cli_open_result(common, NULL, log);
    return output && cli_output_close(fk_draw_trial(output, trial, common->load.threads, log), log);
}

static bool print_verdict(const fk_trial *trial, const check_arguments *arguments, fk_log *log)
{
    cli_progress_stop();
    fk_report report = cli_report(&arguments->style, cli_output_open(NULL, log));
    fk_put_trial(&report, trial, cli_rows(&arguments->style, arguments->rows));
    return cli_output_close(true, log);
}

static bool check_decided(const fk_trial *trial, fk_log *log)
{
    if (trial->ruling != FK_UNDECIDED)
        return true;
    fk_buffer remedy = {0};
    fk_put_remedy(&remedy, trial);
    fk_set_error(log, "these runs cannot tell; %s", fk_buffer_string(&remedy));
    fk_buffer_free(&remedy);
    return false;
}

static void set_defaults(cli_arguments *common)
{
    check_arguments *arguments = (check_arguments *)common;
    common->load.shape.stable_names = true;
    arguments->trial.check.own_code_rules = &common->load.shape.own_code_rules;
    arguments->trial.check.min_change = -1;
    arguments->first_after = FK_NOWHERE;
    arguments->rows = arguments->runs = -1;
}

static void release(cli_arguments *common)
{
    fk_patterns_free(&((check_arguments *)common)->trial.check.watch);
}

static int run(cli_arguments *common, fk_log *log)
{
    check_arguments *arguments = (check_arguments *)common;
    fk_trial trial = {&arguments->trial};
    bool ok = check_arguments_fit(arguments, log) && judge(&trial, arguments, log) &&
              print_verdict(&trial, arguments, log) &&
              (!common->output || draw(&trial, arguments, log)) && check_decided(&trial, log);
    fk_trial_free(&trial);
    return !ok ? CLI_ERROR : trial.ruling == FK_GREW ? CLI_CHECK_FAILED : CLI_SUCCESS;
}

cli_command cli_check(void)
{
    cli_command command = {
        .name = "flamekit check",
        .summary = "say whether a change made a program slower or larger, and where",
        .operands = "[--run] BEFORE... --vs AFTER...",
        .description =
            "Compares runs from before a change with runs from after it, and names the "
            "functions where growth starts. With --run it records two commands itself. "
            "Otherwise each file is one run of the same work, in any format, and sampled "
            "profiles need three runs on each side.",
        .example = "flamekit check -o change.svg --run old/bench --vs new/bench\n"
                   "flamekit check --markdown before-*.data --vs after-*.data",
        .statuses = "0 for no regression, 1 for a regression, and 2 if the runs cannot tell, a "
                    "command fails, or the input is bad, cut or not comparable.",
        .sections = sections,
        .has_sides = true,
        .arguments_size = sizeof(check_arguments),
        .set_defaults = set_defaults,
        .release = release,
        .run = run,
    };
    FK_PUSH(command.groups, (cli_group){"Checking", options});
    FK_PUSH(command.groups, (cli_group){NULL, cli_style_options, FIELD(style)});
    FK_PUSH(command.groups, (cli_group){NULL, cli_differential_option});
    cli_add_shared_groups(&command);
    return command;
}
