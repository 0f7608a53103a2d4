#include "diff/check/check.h"

#include "cli/console.h"
#include "cli/flamekit/style.h"
#include "cli/flamekit/subcommands.h"
#include "cli/load.h"
#include "cli/progress.h"
#include "diff/check/report.h"
#include "render/svg/render.h"

typedef struct check_arguments {
    cli_arguments common;
    cli_style style;
    fk_check_options check; /* its min_change is negative if not given */
    size_t first_after;     /* among the paths; FK_NOWHERE without --vs */
    long rows;              /* negative if not given */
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

static bool parse_percent(const fk_option *option, const char *value, void *field, fk_log *log)
{
    fk_text text = fk_text_of(value);
    fk_drop_suffix(&text, "%");
    return (fk_parse_double(text, field) && *(double *)field >= 0) ||
           fk_refuse_value(option, value, "a percentage, 0 or more", log);
}

#define FIELD(name) offsetof(check_arguments, name)

static const fk_option options[] = {
    {"vs", FK_PARSED, 0, "FILE", "this and the files that follow are the runs after",
     .parse = parse_versus},
    {"output", FK_STRING, FIELD(common.output), "FILE",
     "also draw a differential, in which only what is beyond noise has colour", 0, 'o'},
    {"min-change", FK_PARSED, FIELD(check.min_change), "PERCENT",
     "the least growth that matters, as a share of the total before (default: 1, or 0 with "
     "--watch)",
     .parse = parse_percent},
    {"exact", FK_FLAG, FIELD(check.is_exact), NULL,
     "the counts were not sampled, so one run a side will do, as it does for heaptrack"},
    {"watch", FK_PARSED, FIELD(check.watch), "REGEX",
     "test only the matching functions, and not the total", FK_REPEATABLE,
     .parse = fk_parse_pattern},
    {"ignore", FK_PARSED, FIELD(common.load.shape.exclude), "REGEX",
     "leave out the matching functions, with all that they call", FK_REPEATABLE,
     .parse = fk_parse_pattern},
    {"top", FK_INTEGER, FIELD(rows), "N",
     "how many functions to list each way (default: 20, or all in JSON; 0 for all)", 0, 'n'},
    {"stable-names", FK_FLAG, FIELD(common.load.shape.stable_names), NULL,
     "remove from names what changes between builds and runs (the default)", FK_NEGATABLE},
    {0},
};

static const cli_section sections[] = {{"Most used", "vs markdown output min-change exact"}, {0}};

static bool check_arguments_fit(const check_arguments *arguments, fk_log *log)
{
    const cli_arguments *common = &arguments->common;
    if (arguments->first_after == FK_NOWHERE || !arguments->first_after)
        return fk_fail(log, "give the runs as BEFORE... --vs AFTER...; see flamekit check --help");
    if (common->output && strcmp(common->output, "-") == 0)
        return fk_fail(log, "the report goes to standard output, so -o needs a file");
    return cli_check_style(&arguments->style, log);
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

static bool add_run(fk_runs *runs, const check_arguments *arguments, size_t number, fk_log *log)
{
    const fk_load_options *load = &arguments->common.load;
    const char *const *path = &arguments->common.paths.items[number];
    fk_profile *run = fk_profile_new();
    bool ok = fk_load(run, path, 1, load, log) == FK_LOADED;
    if (ok && !fk_total(run) && fk_shape_drops_stacks(&load->shape) &&
        !fk_main_metric(run)->info.is_exact)
        ok = fk_fail(log, "%s: no stack is left to compare", *path);
    if (!ok) {
        fk_profile_free(run);
        return false;
    }
    if (arguments->check.is_exact && fk_total(run))
        fk_main_metric(run)->info.is_exact = true;
    return fk_runs_add(runs, number < arguments->first_after ? FK_BEFORE : FK_AFTER, run, log) ||
           fk_fail(log, "%s: %s", *path, log->error);
}

static bool load(fk_runs *runs, check_arguments *arguments, fk_log *log)
{
    fk_load_options *load = &arguments->common.load;
    load->request.metrics = FK_OTHER_METRICS_TOO;
    load->request.samples = FK_ALL_SAMPLES;
    load->request.detail = FK_DETAIL_FILES;
    load->allows_two_counts = true;
    warn_of_repeats(arguments, log);
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->common.paths.count; i++)
        ok = add_run(runs, arguments, i, log);
    if (ok)
        fk_runs_finish(runs);
    return ok;
}

static bool draw(const fk_verdict *verdict, const cli_arguments *arguments, fk_log *log)
{
    fk_output *output = cli_open_result(arguments, NULL, log);
    if (!output)
        return false;
    fk_render_options options = fk_render_defaults;
    options.title = verdict->is_regression ? "Regression" : "No regression";
    options.subtitle = "The mean of the runs. A change within noise is drawn as none.";
    options.is_comparison = true;
    options.diff_color = FK_COLOR_SELF;
    options.threads = arguments->load.threads;
    fk_profile *profile = fk_verdict_profile(verdict);
    fk_log drawing = {0}; /* whose warnings are about single recordings */
    bool ok = fk_put_flame_graph(output, profile, &options, &drawing) || !fk_total(profile) ||
              fk_fail(log, "%s", drawing.error);
    fk_profile_free(profile);
    return cli_output_close(ok, log);
}

static bool print_verdict(const fk_verdict *verdict, const check_arguments *arguments, fk_log *log)
{
    cli_progress_stop();
    fk_report report = cli_report(&arguments->style, cli_output_open(NULL, log));
    fk_put_verdict(&report, verdict, cli_rows(&arguments->style, arguments->rows));
    return cli_output_close(true, log);
}

static void set_defaults(cli_arguments *common)
{
    check_arguments *arguments = (check_arguments *)common;
    common->load.shape.stable_names = true;
    arguments->check.own_code_rules = &common->load.shape.own_code_rules;
    arguments->check.min_change = -1;
    arguments->first_after = FK_NOWHERE;
    arguments->rows = -1;
}

static void release(cli_arguments *common)
{
    fk_patterns_free(&((check_arguments *)common)->check.watch);
}

static int run(cli_arguments *common, fk_log *log)
{
    check_arguments *arguments = (check_arguments *)common;
    if (arguments->check.min_change < 0)
        arguments->check.min_change = fk_has_patterns(&arguments->check.watch) ? 0 : 1;
    fk_runs runs = {0};
    fk_verdict verdict = {0};
    bool ok = check_arguments_fit(arguments, log) && load(&runs, arguments, log) &&
              fk_check_runs(&verdict, &runs, &arguments->check, log) &&
              print_verdict(&verdict, arguments, log) &&
              (!common->output || draw(&verdict, common, log));
    fk_verdict_free(&verdict);
    fk_runs_free(&runs);
    return !ok ? CLI_ERROR : verdict.is_regression ? CLI_CHECK_FAILED : CLI_SUCCESS;
}

cli_command cli_check(void)
{
    cli_command command = {
        .name = "flamekit check",
        .summary = "say whether a change made a function dearer, beyond noise",
        .operands = "BEFORE... --vs AFTER...",
        .description = "Compares runs from before a change with runs from after it, and names the "
                       "functions where growth starts. Each file is one run of the same work, in "
                       "any format. Sampled profiles need three a side, best recorded in turn.",
        .example = "flamekit check before-*.data --vs after-*.data -o change.svg\n"
                   "flamekit check --metric leaked --markdown before.zst --vs after.zst",
        .statuses = "0 for no regression, 1 for a regression, and 2 if the input is bad, cut, not "
                    "comparable or too little to decide.",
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
