#include "cli/console.h"
#include "cli/flamekit/subcommands.h"
#include "cli/load.h"
#include "profile/edit.h"
#include "profile/functions.h"
#include "render/export/writers.h"

typedef struct export_arguments {
    cli_arguments common;
    int writer;
    fk_export_options export;
} export_arguments;

#define FIELD(name) offsetof(export_arguments, name)

static const fk_option options[] = {
    {"as", FK_CHOICE, FIELD(writer), FK_WRITER_CHOICES, "the format to write"},
    {"title", FK_STRING, FIELD(export.title), "TEXT",
     "what speedscope and dot call the profile (default: the file's name)"},
    {"nodes", FK_INTEGER, FIELD(export.nodes), "N",
     "the most functions that dot shows (default: 60; 0 for all)"},
    {0},
};

static const cli_section sections[] = {{"Most used", "as output metric focus"}, {0}};

static bool check(const export_arguments *arguments, fk_log *log)
{
    if (!arguments->writer)
        return fk_fail(log, "say what to write, with --as " FK_WRITER_CHOICES);
    if (fk_writers[arguments->writer - 1].is_binary && cli_is_terminal(arguments->common.output))
        return fk_fail(log, "the result is binary, which a terminal cannot show; save it with -o");
    return true;
}

static bool load(fk_profile *profile, cli_arguments *arguments, const fk_writer *writer,
                 fk_log *log)
{
    fk_request *request = &arguments->load.request;
    request->detail = writer->detail;
    if (writer->detail == FK_DETAIL_ALL) {
        request->metrics = FK_ALL_METRICS;
        request->samples = arguments->paths.count > 1 ? FK_UNTIMED_SAMPLES : FK_ALL_SAMPLES;
    }
    arguments->load.allows_two_counts = true;
    if (!(writer->is_like_input ? cli_load(profile, arguments, log) == FK_LOADED
                                : cli_load_counts(profile, arguments, log)))
        return false;
    if (writer->detail == FK_DETAIL_LABELS)
        fk_reduce_to_functions(profile);
    else if (writer->detail == FK_DETAIL_TEXT)
        fk_drop_locations(profile);
    return true;
}

static void set_defaults(cli_arguments *common)
{
    ((export_arguments *)common)->export.nodes = 60;
}

static int run(cli_arguments *common, fk_log *log)
{
    export_arguments *arguments = (export_arguments *)common;
    fk_output *output =
        check(arguments, log)
            ? cli_open_result(common, fk_writers[arguments->writer - 1].whole_form_of, log)
            : NULL;
    if (!output)
        return CLI_ERROR;
    const fk_writer *writer = &fk_writers[arguments->writer - 1];
    fk_profile *profile = fk_profile_new();
    fk_buffer inputs = {0};
    bool ok = load(profile, common, writer, log);
    cli_put_inputs(&inputs, common);
    arguments->export.is_by_thread = common->load.request.by_thread;
    if (!arguments->export.title)
        arguments->export.title = fk_buffer_string(&inputs);
    if (ok)
        writer->write(output, profile, &arguments->export, log);
    fk_buffer_free(&inputs);
    fk_profile_free(profile);
    return cli_output_close(ok, log) ? CLI_SUCCESS : CLI_ERROR;
}

cli_command cli_export(void)
{
    cli_command command = {
        .name = "flamekit export",
        .summary = "convert a profile to pprof, speedscope, dot or folded text",
        .operands = "--as FORMAT [FILE]...",
        .description = "Writes a profile to keep, or for another tool. pprof keeps everything, and "
                       "needs no binaries to be read again; the others keep one metric. dot is a "
                       "call graph, for Graphviz to draw. The files are "
                       "summed; without any, standard input is read.",
        .example = "flamekit export --as pprof heaptrack.server.1234.zst -o heap.pprof\n"
                   "flamekit export --as speedscope app.jfr -o app.speedscope.json\n"
                   "flamekit export --as dot perf.data | dot -Tsvg > calls.svg",
        .sections = sections,
        .arguments_size = sizeof(export_arguments),
        .set_defaults = set_defaults,
        .run = run,
    };
    FK_PUSH(command.groups, (cli_group){"Writing", options});
    FK_PUSH(command.groups, (cli_group){NULL, cli_differential_option});
    cli_add_shared_groups(&command);
    return command;
}
