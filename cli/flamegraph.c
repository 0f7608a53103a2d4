#include "cli/console.h"
#include "cli/load.h"
#include "diff/normalize.h"

static const fk_option comparing_options[] = {
    {"diff", FK_FLAG, CLI_FIELD(render.is_comparison), NULL,
     "compare two profiles, BEFORE and AFTER"},
    {"normalize", FK_FLAG, CLI_FIELD(normalize), NULL,
     "scale the counts before to the total after, to compare shares"},
    {0},
};

static bool load(fk_profile *profile, cli_arguments *arguments, fk_log *log)
{
    if (arguments->render.is_comparison)
        return cli_load_pair(profile, arguments, true, log);

    profile->is_timeline = arguments->render.flamechart;
    arguments->collapse.allows_two_counts = true;
    fk_collapsed result = cli_load(profile, arguments, log);
    if (result == FK_NOTHING_READABLE)
        cli_say(log->error); /* and go on, to the picture that says there are no counts */
    return result != FK_COLLAPSE_FAILED;
}

static bool check(const cli_arguments *arguments, fk_log *log)
{
    if (!fk_check_render_options(&arguments->render, log))
        return false;
    if (cli_is_terminal(arguments->output))
        return fk_fail(log, "the result is an SVG, which a terminal cannot show; save it with "
                            "-o flame.svg or > flame.svg, and open that in a browser");
    return true;
}

static int run(cli_arguments *arguments, fk_log *log)
{
    fk_output *output = check(arguments, log) ? cli_output_open(arguments->output, log) : NULL;
    if (!output)
        return CLI_ERROR;
    fk_profile *profile = fk_profile_new();
    bool ok = load(profile, arguments, log);
    if (ok && arguments->normalize && !profile->is_differential)
        fk_warn(log, "--normalize has no effect without two profiles to compare");
    if (ok && arguments->normalize)
        fk_normalize_finely(profile);
    arguments->render.threads = arguments->collapse.threads;
    ok = ok && fk_put_flame_graph(output, profile, &arguments->render, log);
    fk_profile_free(profile);
    return cli_output_close(ok, log) ? CLI_SUCCESS : CLI_ERROR;
}

cli_command cli_flamegraph(const char *program_name)
{
    (void)program_name;
    cli_command command = {
        .name = "flamegraph",
        .summary = "draw a profile as an interactive SVG",
        .operands = "[FILE]...",
        .description =
            "Draws folded stacks, or a profiler's own output, as one interactive SVG. "
            "The files are summed; without any, standard input is read. Each may be gzip or zstd.",
        .example = "perf script | stackcollapse-perf --all | flamegraph > cpu.svg\n"
                   "flamegraph heaptrack.server.1234.zst -o heap.svg\n"
                   "flamegraph --diff before.folded after.folded -o change.svg",
        .run = run,
    };
    FK_PUSH(command.groups, (cli_group){"Drawing", fk_render_option_table, CLI_FIELD(render)});
    FK_PUSH(command.groups, (cli_group){"Comparing", comparing_options});
    FK_PUSH(command.groups, (cli_group){NULL, cli_differential_option});
    cli_add_shared_groups(&command);
    return command;
}
