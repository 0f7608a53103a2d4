#include "tests/fuzz/targets.h"

#include "collapse/heaptrack/suppressions.h"
#include "diff/normalize.h"
#include "diff/report.h"
#include "names/symbol.h"
#include "profile/shape.h"
#include "render/folded.h"
#include "render/svg/nameattr.h"
#include "render/svg/palette_map.h"
#include "symbols/elf_symbols.h"
#include "tests/support/support.h"

#include <unistd.h>

static void require(bool holds, const char *property)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", property);
        abort();
    }
}

/* Each bit of an input's length turns some options on, so that inputs stay plain files. */
static fk_load_options options_for(const char *format, size_t bits)
{
    static const fk_setting choices[][4] = {
        {{"all"}, {"samples"}, {"includeoffset"}, {"shorten-pkgs"}},
        {{"tid"}, {"full-templates"}, {"modules", "no"}, {"include-tname", "no"}},
        {{"srcline"}, {"counters"}, {"thread", "0"}, {"pid"}},
        {{"addrs"}, {"flamegraph-cost-type", "leaked"}, {"include-tid"}, {"no-comm"}},
    };
    fk_load_options options = {
        .format = format,
        .compat = bits & 1,
        .threads = 1,
        .allows_two_counts = true,
        .request = {.by_thread = bits & 32,
                    .metrics = bits & 64 ? FK_OTHER_METRICS_TOO : FK_MAIN_METRIC,
                    .samples = bits & 64 ? FK_ALL_SAMPLES : FK_NO_SAMPLES,
                    .detail = bits & 64 ? FK_DETAIL_ALL : FK_DETAIL_TEXT}};
    /* An input must not make us open this machine's files. */
    FK_PUSH(options.settings, (fk_setting){"sysroot", "/dev/null/none"});
    for (size_t i = 0; i < FK_COUNT_OF(choices); i++)
        for (size_t n = 0; bits >> (i + 1) & 1 && n < FK_COUNT_OF(choices[i]); n++)
            FK_PUSH(options.settings, choices[i][n]);
    return options;
}

static void check_folded_round_trip(const fk_profile *profile, fk_text folded)
{
    fk_log log = {0};
    fk_profile *again = fk_profile_new();
    fk_load_options options = {.format = "folded", .threads = 1};
    fk_buffer input = {0};
    fk_put_string(&input, "start 0\n"); /* so that no name is taken for a file's magic number */
    fk_put(&input, folded);
    require(collapse_text(again, fk_buffer_text(&input), &options, &log) == FK_LOADED,
            "folded output can be read");
    /* A name that is a run of NUL bytes is taken for a hole, and that is said. One that
     * starts with "# " may be taken for a note. */
    require(fk_total(again) == fk_total(profile) || fk_is_partial(again) ||
                fk_contains(folded, "# "),
            "folded output keeps the total");
    fk_profile_free(again);
    fk_buffer_free(&input);
}

typedef struct reading {
    fk_profile *profile;
    fk_loaded result;
    fk_log log;
    fk_buffer table, folded;
} reading;

/* Few stacks that are very deep make folded text of a size that only slows the fuzzer. */
static bool is_small(const reading *done)
{
    return done->result == FK_LOADED && done->profile->tree.nodes.count < 5000;
}

static void read_with(reading *done, fk_load_options options, fk_text input)
{
    options.table = &done->table;
    done->profile = fk_profile_new();
    done->result = collapse_text(done->profile, input, &options, &done->log);
    require(done->result == FK_LOADED || done->log.error[0], "a failure has a message");
    if (is_small(done))
        folded_text(&done->folded, done->profile);
}

static void free_reading(reading *done)
{
    fk_profile_free(done->profile);
    fk_buffer_free(&done->table);
    fk_buffer_free(&done->folded);
}

static void check_threads(const reading *alone, fk_load_options options, fk_text input)
{
    reading threaded = {0};
    options.threads = 2;
    options.block_size = 200;
    read_with(&threaded, options, input);
    require(threaded.result == alone->result, "threads fail if and only if one alone does");
    require(fk_is_partial(threaded.profile) == fk_is_partial(alone->profile),
            "threads see the same cuts");
    require(!is_small(alone) || !is_small(&threaded) ||
                fk_equal(fk_buffer_text(&alone->folded), fk_buffer_text(&threaded.folded)),
            "threads change no stack");
    require(fk_total(threaded.profile) == fk_total(alone->profile), "threads change no total");
    free_reading(&threaded);
}

static void check_saved_round_trip(const reading *original)
{
    reading again = {0};
    fk_buffer saved = {0};
    fk_load_options options = {
        .format = "pprof", .threads = 1, .request = {.metrics = FK_ALL_METRICS}};
    read_with(&again, options, pprof_bytes(&saved, original->profile));
    require(again.result == FK_LOADED, "the saved form can be read");
    require(fk_total(again.profile) == fk_total(original->profile),
            "the saved form keeps the total");
    require(fk_is_partial(again.profile) == fk_is_partial(original->profile),
            "the saved form keeps a cut");
    free_reading(&again);
    fk_buffer_free(&saved);
}

static void fuzz_format(const char *format, fk_text input)
{
    fk_load_options options = options_for(format, input.length);
    reading alone = {0};
    read_with(&alone, options, input);
    if (is_small(&alone))
        check_folded_round_trip(alone.profile, fk_buffer_text(&alone.folded));
    if (is_small(&alone) && options.request.detail == FK_DETAIL_ALL)
        check_saved_round_trip(&alone);
    check_threads(&alone, options, input);
    free_reading(&alone);
    free(options.settings.items);
}

static void report_on(const fk_profile *profile, size_t bits)
{
    fk_summary summary;
    fk_log log = {0};
    fk_output output = {.file = fopen("/dev/null", "w"), .name = "report"};
    fk_summarise(&summary, profile, bits & 1);
    for (fk_report_style style = FK_REPORT_TEXT; style <= FK_REPORT_JSON; style++)
        fk_put_diff_report(&output, &summary, style, bits % 3);
    fk_summary_free(&summary);
    fk_output_finish(&output, &log);
    fclose(output.file);
}

static void fuzz_render(fk_text input)
{
    static const char *const palettes[] = {"hot", "java", "js", "chain", "rust", "python", "perl"};
    size_t bits = input.length;
    fk_log log = {0};
    fk_profile *profile = fk_profile_new(), *again = fk_profile_new();
    profile->is_timeline = bits % 5 == 0;
    fk_load_options reading = {.format = "folded", .threads = 1, .allows_two_counts = true};
    if (collapse_text(profile, input, &reading, &log) == FK_LOADED && fk_total(profile)) {
        fk_buffer svg = {0};
        fk_render_options options = fk_render_defaults;
        char *text = fk_copy_string(fk_head(input, 40));
        options.title = options.notes = options.countname = options.fonttype = text;
        options.colors = palettes[bits % FK_COUNT_OF(palettes)];
        options.hash = bits & 1;
        options.reverse = bits & 2;
        options.encoding = bits & 4 ? "US-ASCII" : NULL;
        options.unit = (int)(bits % 3);
        options.is_comparison = profile->is_differential && !profile->is_timeline && bits & 8;
        if (profile->is_differential && !profile->is_timeline) {
            report_on(profile, bits);
            fk_normalize(profile, bits & 16 ? FK_ROUND_RUNNING_SUM : FK_ROUND_DOWN);
        }

        reading.format = "svg";
        require(collapse_text(again, svg_text(&svg, profile, &options), &reading, &log) ==
                    FK_LOADED,
                "the SVG can be read");
        require(fk_total(again) == fk_total(profile) &&
                    again->before.total == profile->before.total,
                "the SVG keeps the totals");
        free(text);
        fk_buffer_free(&svg);
    }
    fk_profile_free(profile);
    fk_profile_free(again);
}

static void fuzz_names(fk_text input)
{
    fk_buffer out = {0};
    fk_put_without_templates(&out, input);
    require(out.length <= input.length && fk_without_arguments(input).length <= input.length,
            "tidying only shortens");

    fk_profile *profile = fk_profile_new();
    fk_builder builder = fk_builder_start(profile, &(fk_request){0});
    fk_push_frame(&builder, input);
    fk_add_stack(&builder, FK_ONE);
    fk_builder_free(&builder);
    fk_shape(profile, &(fk_shape_options){.demangle = input.length & 1, .stable_names = true});
    fk_text folded = folded_text(&out, profile);
    require(!fk_has_byte(folded, ';') && fk_count_byte(folded, '\n') == 1,
            "a name stays one frame");
    fk_profile_free(profile);
    fk_buffer_free(&out);
}

/* The files that options name, and the modules that a heap dump does. */
static void fuzz_side_files(fk_text input)
{
    char path[] = "/tmp/flamekit-fuzz-XXXXXX";
    int fd = mkstemp(path);
    require(fd >= 0 && write(fd, input.data, input.length) == (ssize_t)input.length &&
                close(fd) == 0,
            "scratch file");

    fk_log log = {0};
    fk_nameattrs nameattrs = {0};
    fk_nameattrs_read(&nameattrs, path, &log);
    fk_nameattrs_free(&nameattrs);

    fk_palette_map map = {0};
    fk_palette_map_read(&map, path, &log);
    fk_palette_map_free(&map);

    fk_suppressions suppressions = {0};
    fk_read_suppressions(&suppressions, path, &log);
    fk_is_suppressed(&suppressions, fk_head(input, 100));
    fk_suppressions_free(&suppressions);

    fk_elf *elf = fk_elf_open(path, &log);
    if (elf) {
        uint64_t address = input.length;
        fk_elf_address_of(elf, input.length / 2, &address);
        fk_elf_symbols *symbols = fk_elf_symbols_new(elf, NULL);
        require(fk_symbol_spanning(symbols, address).name.length + fk_elf_build_id(elf).length <=
                    2 * input.length,
                "text is within the file");
        fk_elf_symbols_free(symbols);
        fk_elf_close(elf);
    }
    unlink(path);
}

bool fuzz_target(const char *name, fk_text input)
{
    if (strcmp(name, "render") == 0)
        fuzz_render(input);
    else if (strcmp(name, "names") == 0)
        fuzz_names(input);
    else if (strcmp(name, "side-files") == 0)
        fuzz_side_files(input);
    else if (strcmp(name, "detect") == 0)
        fuzz_format(NULL, input);
    else if (fk_find_format(name))
        fuzz_format(name, input);
    else
        return false;
    return true;
}
