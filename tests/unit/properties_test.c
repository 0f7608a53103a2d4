/* What must hold for any input, tried on seeded random ones. */
#include "render/folded.h"
#include "tests/support/xpath.h"
#include "tests/unit/unit.h"

#include <fnmatch.h>
#include <glob.h>
#include <zlib.h>
#include <zstd.h>

enum { SEEDS = 30 };

/* Names that are prefixes of one another, with bytes on both sides of ';'. */
static void put_random_stack(fk_buffer *out, uint64_t *seed)
{
    static const char *const pieces[] = {
        "a", "a", ".", "z", ";a", ";a", "a_long_shared_prefix", "\xC3\xA9"};
    fk_put_byte(out, 'a');
    for (uint64_t length = next_random(seed, 9); length; length--)
        fk_put_string(out, pieces[next_random(seed, FK_COUNT_OF(pieces))]);
}

static uint64_t put_random_profile(fk_buffer *out, uint64_t seed)
{
    uint64_t total = 0;
    for (int line = 0; line < 500; line++) {
        uint64_t count = 1 + next_random(&seed, 1U << next_random(&seed, 30));
        put_random_stack(out, &seed);
        fk_put_format(out, " %llu\n", (unsigned long long)count);
        total += count;
    }
    return total;
}

static fk_profile *profile_of(fk_text input, const char *format)
{
    fk_profile *profile = fk_profile_new();
    fk_log log = {0};
    ck_assert_msg(collapse_text(profile, input, &(fk_load_options){.format = format}, &log) ==
                      FK_LOADED,
                  "%s", log.error);
    return profile;
}

START_TEST(counts_are_conserved_from_input_to_folded_text_to_svg)
{
    fk_buffer input = {0}, folded = {0}, svg = {0}, again = {0};
    fk_count total = fk_whole(put_random_profile(&input, (uint64_t)_i)), sum = 0, count;
    fk_profile *profile = profile_of(fk_buffer_text(&input), "folded");

    fk_text previous = FK_TEXT("");
    for (fk_text lines = folded_text(&folded, profile); lines.length;) {
        fk_text stack = fk_take_line(&lines);
        ck_assert(fk_drop_count(&stack, &count) && fk_compare(previous, stack) < 0);
        previous = stack;
        sum += count;
    }
    ck_assert(sum == total);

    fk_profile *read_back = profile_of(svg_text(&svg, profile, &fk_render_defaults), "svg");
    ck_assert(fk_equal(folded_text(&again, read_back), fk_buffer_text(&folded)));
    fk_profile_free(read_back);

    /* And from the boxes alone, when all are drawn. */
    fk_render_options all_drawn = fk_render_defaults;
    all_drawn.minwidth = (fk_given_amount){"0"};
    svg.length = fk_find(svg_text(&svg, profile, &all_drawn), "<metadata id");
    fk_put_string(&svg, "</svg>");
    read_back = profile_of(fk_buffer_text(&svg), "svg");
    ck_assert(fk_total(read_back) == total);

    fk_profile_free(read_back);
    fk_profile_free(profile);
    fk_buffer_free(&input);
    fk_buffer_free(&folded);
    fk_buffer_free(&svg);
    fk_buffer_free(&again);
}
END_TEST

static void put_random_bytes(fk_buffer *out, uint64_t *seed, char least)
{
    static const char *const pieces[] = {
        "]]>", "--", "</script>", "&#0", "\xED\xA0\x80", "\xEF\xBF\xBF", "\xF0\x9F", "\"", "%"};
    for (int i = 0; i < 40; i++) {
        char byte = (char)((uint64_t)least + next_random(seed, 256 - (uint64_t)least));
        if (next_random(seed, 4) == 0)
            fk_put_string(out, pieces[next_random(seed, FK_COUNT_OF(pieces))]);
        else if (byte != '\n' && byte != ';')
            fk_put_byte(out, byte);
    }
}

START_TEST(any_bytes_in_names_and_options_give_well_formed_xml)
{
    uint64_t seed = (uint64_t)_i;
    fk_buffer input = {0}, option = {0}, svg = {0}, frames = {0};
    fk_put_string(&input, "first 1\n");
    for (int line = 0; line < 20; line++) {
        put_random_bytes(&input, &seed, 0);
        fk_put_format(&input, "%d 1\n", line);
    }
    put_random_bytes(&option, &seed, 1);

    fk_render_options options = fk_render_defaults;
    options.title = options.subtitle = options.notes = options.countname = options.nametype =
        options.fonttype = fk_buffer_string(&option);
    options.encoding = _i % 2 ? "ISO-8859-1" : NULL;
    fk_profile *profile = profile_of(fk_buffer_text(&input), "folded");
    put_xpath_results(&frames, svg_text(&svg, profile, &options),
                      FK_TEXT("count(//*[@id='frames']/g)\ncount(//script)"));
    assert_text(fk_buffer_text(&frames), "22\n1\n");

    fk_profile_free(profile);
    fk_buffer_free(&input);
    fk_buffer_free(&option);
    fk_buffer_free(&svg);
    fk_buffer_free(&frames);
}
END_TEST

/* What became of reading an input. */
typedef struct verdict {
    bool is_loaded, is_partial;
    bool warns_of_cut;
    fk_log log;
} verdict;

static void note_cut(void *context, const char *message)
{
    *(bool *)context |= strstr(message, "cut short") != NULL;
}

static void judge(verdict *result, fk_text input)
{
    *result = (verdict){.log = {.warn = note_cut, .context = &result->warns_of_cut}};
    fk_profile *profile = fk_profile_new();
    fk_setting no_files = {"sysroot", "/dev/null/none"};
    fk_load_options options = {.threads = 1, .settings = {&no_files, 1, 1}, .block_size = 4096};
    result->is_loaded = collapse_text(profile, input, &options, &result->log) == FK_LOADED;
    result->is_partial = fk_is_partial(profile);
    fk_profile_free(profile);
}

/* Any other error would send the user looking for the wrong cause. */
static bool reports_cut(const verdict *result, const char *const *causes)
{
    fk_text error = fk_text_of(result->log.error);
    return result->is_loaded
               ? result->warns_of_cut && result->is_partial
               : fk_starts_with(error, "input:") && fk_any(fk_contains, error, causes);
}

static void for_each_fixture(void (*test)(const char *path, fk_text contents))
{
    glob_t found;
    ck_assert_int_eq(glob("fixtures/[rs]*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fk_buffer contents = {0};
        ck_assert(fk_read_whole_file(found.gl_pathv[i], &contents, &(fk_log){0}));
        test(found.gl_pathv[i], fk_head(fk_buffer_text(&contents), 1200));
        fk_buffer_free(&contents);
    }
    globfree(&found);
}

static void cut_plain(const char *path, fk_text contents)
{
    /* A cut may come before the first stack, and libxml2 names the part that is unfinished. */
    static const char *const causes[] = {"cut short", "stacks found", "but no dump", "the XML is",
                                         NULL};
    /* Folded text and Instruments' copies often end without a newline, and a bare array may end
     * between any two events. So may our exports between fields, once they are out of their gzip.
     */
    bool may_end_anywhere = strstr(path, ".folded") || strstr(path, ".instruments") ||
                            fk_starts_with(contents, "[") ||
                            fnmatch("*/released/*.pprof", path, 0) == 0;
    for (size_t length = 1; length + 1 < contents.length; length++) {
        fk_text cut = fk_head(contents, length);
        verdict result;
        judge(&result, cut);
        /* Before it shows its format, a first line such as "v 10" is a folded stack. */
        if (!may_end_anywhere && !fk_ends_with(cut, "\n") && fk_detect_format(cut))
            ck_assert_msg(reports_cut(&result, causes), "%s cut at %zu: %s", path, length,
                          result.log.error);
    }
}

START_TEST(a_cut_in_a_line_is_reported)
{
    for_each_fixture(cut_plain);
}
END_TEST

static void cut_compressed(const char *path, fk_text contents)
{
    char packed[2][2000];
    size_t sizes[2] = {
        ZSTD_compress(packed[0], sizeof packed[0], contents.data, contents.length, 1)};
    z_stream gzip = {.next_in = (Bytef *)contents.data,
                     .avail_in = (uInt)contents.length,
                     .next_out = (Bytef *)packed[1],
                     .avail_out = sizeof packed[1]};
    ck_assert_int_eq(deflateInit2(&gzip, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY),
                     Z_OK);
    ck_assert_int_eq(deflate(&gzip, Z_FINISH), Z_STREAM_END);
    sizes[1] = gzip.total_out;
    deflateEnd(&gzip);

    static const char *const causes[] = {"data is cut short", NULL};
    for (size_t method = 0; method < 2; method++) {
        for (size_t length = 4; length < sizes[method]; length++) { /* from the magic number on */
            verdict result;
            judge(&result, (fk_text){packed[method], length});
            ck_assert_msg(reports_cut(&result, causes), "%s, method %zu, cut at %zu: %s", path,
                          method, length, result.log.error);
        }
    }
}

START_TEST(a_cut_compressed_stream_is_always_reported)
{
    for_each_fixture(cut_compressed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, counts_are_conserved_from_input_to_folded_text_to_svg, 0, SEEDS);
    tcase_add_loop_test(tests, any_bytes_in_names_and_options_give_well_formed_xml, 0, SEEDS);
    tcase_add_test(tests, a_cut_in_a_line_is_reported);
    tcase_add_test(tests, a_cut_compressed_stream_is_always_reported);
}
