#include "render/report/top.h"

#include "cli/console.h"
#include "cli/flamekit/style.h"
#include "cli/flamekit/subcommands.h"
#include "cli/load.h"
#include "collapse/formats.h"
#include "profile/edit.h"
#include "render/report/amount.h"
#include "render/report/lines.h"

enum { CANDIDATES_SHOWN = 10 };

typedef struct top_arguments {
    cli_arguments common;
    cli_style style;
    fk_top_options top;
    const char *callers, *callees, *source;
    bool lists_lines;
    fk_strings source_folders;
    long rows; /* negative if not given */
} top_arguments;

#define FIELD(name) offsetof(top_arguments, name)

static const fk_option options[] = {
    {"lines", FK_FLAG, FIELD(lists_lines), NULL, "list lines of source, in place of functions"},
    {"source", FK_STRING, FIELD(source), "NAME",
     "show this function's source, with each line's cost"},
    {"source-dir", FK_STRINGS, FIELD(source_folders), "DIR",
     "also look for source files in this folder; may be repeated"},
    {"callers", FK_STRING, FIELD(callers), "NAME",
     "show where this function's cost comes from; part of its name is enough"},
    {"callees", FK_STRING, FIELD(callees), "NAME", "show where this function's cost goes"},
    {"tree", FK_FLAG, FIELD(top.is_tree), NULL,
     "show the heavy paths: all of them, or those of --callers or --callees"},
    {"top", FK_INTEGER, FIELD(rows), "N",
     "how many functions to list (default: 15, or all in JSON; 0 for all)", 0, 'n'},
    {"sort", FK_CHOICE, FIELD(top.sort), "self|total", "the order of the list (default: self)"},
    {"min-share", FK_POSITIVE, FIELD(top.min_share), "PERCENT",
     "leave smaller branches out of a tree (default: 2)"},
    {0},
};

static const cli_section sections[] = {
    {"Most used", "own-code lines source callers tree metric"},
    {0},
};

static void list_candidates(const fk_profile *profile, const fk_top_list *top_list)
{
    fk_buffer line = {0};
    for (size_t i = 0; i < FK_MIN(top_list->rows.count, CANDIDATES_SHOWN); i++) {
        const fk_ranked *function = &top_list->rows.items[i];
        fk_put_string(fk_cleared(&line), "  ");
        fk_put_share(&line, function->cost.total, fk_total(profile));
        fk_put_format(&line, "  %.*s", FK_SHOW(function->name));
        cli_say(fk_buffer_string(&line));
    }
    fk_buffer_free(&line);
}

static bool refuse_name(const fk_profile *profile, const fk_top_list *matches, const char *part,
                        fk_log *log)
{
    size_t count = matches->rows.count;
    if (!count)
        return fk_fail(log, "no function has \"%s\" in its name", part);
    list_candidates(profile, matches);
    return fk_fail(log, "\"%s\" is in the names of %zu functions%s; give more of the one you mean",
                   part, count, count > CANDIDATES_SHOWN ? ", of which those cost most" : "");
}

/* Sets `name` to that of the one function that `part`, if it was given, means. */
static bool find_function(const fk_profile *profile, const char *part, fk_text *name, fk_log *log)
{
    if (!part)
        return true;
    fk_top_list matches = fk_rank_by_cost(profile, &fk_main_metric(profile)->column, true);
    fk_keep_matches(&matches, part);
    bool is_found = matches.rows.count == 1 || refuse_name(profile, &matches, part, log);
    if (is_found)
        *name = fk_name_text(&profile->names,
                             fk_names_find(&profile->names, matches.rows.items[0].name));
    fk_top_list_free(&matches);
    return is_found;
}

static bool put_functions(fk_report *report, fk_profile *profile, top_arguments *arguments,
                          fk_log *log)
{
    fk_top_options *top = &arguments->top;
    fk_merge_locations(profile);
    bool ok = find_function(profile, arguments->callers, &top->callers, log) &&
              find_function(profile, arguments->callees, &top->callees, log);
    if (ok)
        fk_put_top(report, profile, top);
    return ok;
}

static bool put_source(fk_report *report, const fk_profile *profile, const top_arguments *arguments,
                       fk_log *log)
{
    fk_top_list matches = fk_rank_by_cost(profile, &fk_main_metric(profile)->column, true);
    bool ok = fk_keep_family(&matches, arguments->source) ||
              refuse_name(profile, &matches, arguments->source, log);

    fk_source_files files = {0};
    for (size_t i = 0; ok && i < arguments->source_folders.count; i++)
        ok = fk_add_source_folder(&files, arguments->source_folders.items[i], log) ||
             fk_fail(log, "--source-dir %s", log->error);
    if (ok)
        fk_put_source(report, profile, &matches, &files, arguments->top.rows);
    fk_source_files_free(&files);
    fk_top_list_free(&matches);
    return ok;
}

static const char *how_to_get_lines(const fk_profile *profile)
{
    if (fk_has_jit_code(profile))
        return "only a runtime's own profiler has lines for the code that it compiles: "
               "node --cpu-prof, py-spy, or " FK_JFR_COMMAND;
    const fk_format_row *row = fk_find_format(profile->format);
    if (row && row->format->how_to_get_lines)
        return row->format->how_to_get_lines;
    return "build with debug information (-g), record with flamekit record --keep FILE, and give "
           "that file";
}

static bool refuse_for_want_of_lines(const fk_profile *profile, const cli_arguments *arguments,
                                     fk_log *log)
{
    fk_buffer inputs = {0};
    cli_put_inputs(&inputs, arguments);
    fk_set_error(log, "%s: no source lines were read%s; %s", fk_buffer_string(&inputs),
                 fk_wants_own_code(&arguments->load.shape) ? " for your own code" : " from it",
                 how_to_get_lines(profile));
    fk_buffer_free(&inputs);
    return false;
}

static bool put_lines(fk_report *report, const fk_profile *profile, const top_arguments *arguments,
                      fk_log *log)
{
    bool has_lines = arguments->source ? fk_has_lines(profile) || !fk_total(profile)
                                       : fk_put_lines(report, profile, &arguments->top);
    if (!has_lines)
        return refuse_for_want_of_lines(profile, &arguments->common, log);
    return !arguments->source || put_source(report, profile, arguments, log);
}

static bool check(const top_arguments *arguments, fk_log *log)
{
    bool has_calls = arguments->callers || arguments->callees || arguments->top.is_tree;
    if (arguments->lists_lines + (arguments->source != NULL) + has_calls > 1)
        return fk_fail(
            log,
            "--lines and --source cannot be used together, or with --tree, --callers or --callees");
    return cli_check_style(&arguments->style, log);
}

static void release(cli_arguments *common)
{
    free(((top_arguments *)common)->source_folders.items);
}

static void set_defaults(cli_arguments *common)
{
    ((top_arguments *)common)->rows = -1;
    ((top_arguments *)common)->top.min_share = 2;
}

static int run(cli_arguments *common, fk_log *log)
{
    top_arguments *arguments = (top_arguments *)common;
    fk_output *output = check(arguments, log) ? cli_open_result(common, NULL, log) : NULL;
    if (!output)
        return CLI_ERROR;

    bool wants_lines = arguments->lists_lines || arguments->source;
    common->load.request.detail = wants_lines              ? FK_DETAIL_ALL
                                  : arguments->top.is_tree ? FK_DETAIL_MODULES
                                                           : FK_DETAIL_LABELS;
    arguments->top.own_code_rules = &common->load.shape.own_code_rules;
    arguments->top.lists_only_own_lines = fk_wants_own_code(&common->load.shape);
    arguments->top.rows = cli_rows(&arguments->style, arguments->rows);
    fk_profile *profile = fk_profile_new();
    fk_report report = cli_report(&arguments->style, output);
    bool ok = cli_load_counts(profile, common, log);
    fk_name_by_function(profile);
    ok = ok && (wants_lines ? put_lines(&report, profile, arguments, log)
                            : put_functions(&report, profile, arguments, log));
    fk_profile_free(profile);
    return cli_output_close(ok, log) ? CLI_SUCCESS : CLI_ERROR;
}

cli_command cli_top(void)
{
    cli_command command = {
        .name = "flamekit top",
        .summary = "list the functions or lines that cost most, or a function's callers or source",
        .operands = "[FILE]...",
        .description = "Lists functions by what they cost themselves, and in total with all that "
                       "they call. Recursion counts once. The files are summed; without any, "
                       "standard input is read.",
        .example = "flamekit top perf.data\n"
                   "flamekit top --own-code --lines --metric leaked heaptrack.server.1234.zst\n"
                   "flamekit top --callers memcpy perf.data\n"
                   "flamekit top --source parse --source-dir src app.jfr",
        .sections = sections,
        .arguments_size = sizeof(top_arguments),
        .set_defaults = set_defaults,
        .release = release,
        .run = run,
    };
    FK_PUSH(command.groups, (cli_group){"Showing", options});
    FK_PUSH(command.groups, (cli_group){NULL, cli_style_options, FIELD(style)});
    FK_PUSH(command.groups, (cli_group){NULL, cli_differential_option});
    cli_add_shared_groups(&command);
    return command;
}
