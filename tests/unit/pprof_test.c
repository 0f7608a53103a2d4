/* The corners of pprof that Go's own profiles do not have. */
#include "tests/unit/unit.h"

static void put_varint(fk_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        fk_put_byte(out, (char)(value | 0x80));
    fk_put_byte(out, (char)value);
}

/* Encodes fields that are written as 1=NUMBER, 2'TEXT' or 3{FIELDS}. */
static void encode(fk_buffer *out, fk_text *source) // NOLINT(misc-no-recursion)
{
    while ((*source = fk_trim_start(*source)).length && !fk_take_prefix(source, "}")) {
        uint64_t field, value;
        ck_assert(fk_parse_decimal(fk_take_while(source, fk_is_digit), &field));
        if (fk_take_prefix(source, "=")) {
            bool is_negative = fk_take_prefix(source, "-");
            ck_assert(fk_parse_decimal(fk_take_while(source, fk_is_digit), &value));
            put_varint(out, field << 3);
            put_varint(out, is_negative ? -value : value);
            continue;
        }
        fk_buffer inner = {0};
        if (fk_is(fk_take(source, 1), "{"))
            encode(&inner, source);
        else
            fk_put(&inner, fk_take_until(source, '\''));
        put_varint(out, field << 3 | 2);
        put_varint(out, inner.length);
        fk_put(out, fk_buffer_text(&inner));
        fk_buffer_free(&inner);
    }
}

/* Strings 0 to 7; functions main, work and malloc; a location for each, and a fourth in which
 * malloc is inlined into work. */
#define TABLES                                                                     \
    "6'' 6'cpu' 6'count' 6'main' 6'work' 6'malloc(size_t)' 6'ms' 6'thread'"        \
    "5{1=1 2=3} 5{1=2 2=4} 5{1=30 3=5} 4{1=1 4{1=1}} 4{1=2 4{1=2}} 4{1=3 4{1=30}}" \
    "4{1=4 4{1=30} 4{1=2}}"
#define COUNTS TABLES "1{1=1 2=2}"

static const struct {
    const char *source;
    const char *wanted; /* the warning and then the stacks, or the error */
} profiles[] = {
    {"2{2=5 1=2 1=1} 2{1'\4\1' 2'\7'} 2{2=1} 20=1 " COUNTS,
     "[no stack] 1\nmain;work 5\nmain;work;malloc(size_t)_[i] 7\n"},
    {TABLES "1{1=1 2=6} 2{1=1 2=3}", "main 3000000\n"},
    {TABLES "1{1=3 2=2} 1{1=4 2=2} 14=3 2{1=1 2=3 2=4}", "main 3\n"},
    {COUNTS "1{1=1 2=6} 2{1=1 2=3 2=4}", "main 4000000\n"},
    {COUNTS "2{1=1 2=3 3{1=7 2=4}} 2{1=1 2=1 3{1=7 3=42}}", "42;main 1\nwork;main 3\n"},
    {COUNTS "4{1=9 3=4096} 2{1=9 2=1}", "0x1000 1\n"},
    {COUNTS, "input: it has no samples\n"},

    {COUNTS "6'(?:m|c)allo\\w|x.*' 7=8 2{1=2 1=3 1=1 2=1} 2{1=2 1=4 1=1 2=2} 2{1=2 1=3 2=4}",
     "main 1\nmain;work 2\nmalloc(size_t);work 4\n"},
    {COUNTS "6'^[a-w]+$' 6'main|work' 7=8 8=9 2{1=3 1=2 1=1 2=1}", "main;work 1\n"},
    {COUNTS "6'((a{99}){99}){99}' 7=8 2{1=1 2=1}",
     "input: its drop_frames or keep_frames pattern cannot be read (regular expression is too "
     "large), so all frames are kept\nmain 1\n"},

    {"2{1=1 2=-3} 2{1=2 2=5} 2{1=2 2=-1}" COUNTS,
     "input: it is a change: cpu is what grew, and --metric cpu-decrease what shrank\nwork 4\n"},
    {COUNTS "1{1=3 2=2} 2{1=1 2=3 2=0}",
     "input: it has no counts of main, so its metric is cpu\nmain 3\n"},
    {"2{1=8 2=1}" COUNTS, "input: at byte 2: there is no location 8; the file may be cut short"},
    {"2{1=1 2=1 2=1}" COUNTS, "input: at byte 2: a sample has 2 values for 1 sample type"},
    {"4{1=9 4{1=3}} 2{1=9 2=1}" COUNTS,
     "input: at byte 6: there is no function 3; the file may be cut short"},
    {"4{1=9} 4{1=9}" COUNTS, "input: at byte 6: two locations have the id 9"},
    {"1{1=8}" TABLES,
     "input: at byte 2: string 8 is wanted, but there are 8; the file may be cut short"},
    {TABLES "1{1=1 2=6} 2{1=1 2=9000000000000000000}",
     "input: the counts add up to more than 2^63 - 1"},
};

static void note_warning(void *context, const char *message)
{
    fk_put_format(context, "%s\n", message);
}

START_TEST(a_profile_folds_or_is_refused)
{
    fk_buffer bytes = {0}, got = {0}, folded = {0};
    encode(&bytes, &(fk_text){profiles[_i].source, strlen(profiles[_i].source)});
    fk_log log = {.warn = note_warning, .context = &got};
    fk_profile *profile = fk_profile_new();
    fk_load_options options = {.request.by_thread = strstr(profiles[_i].source, "3{1=7") != NULL};
    if (collapse_text(profile, fk_buffer_text(&bytes), &options, &log) == FK_LOADED)
        fk_put(&got, folded_text(&folded, profile));
    else
        fk_put_string(&got, log.error);
    assert_text(fk_buffer_text(&got), profiles[_i].wanted);
    fk_profile_free(profile);
    fk_buffer_free(&bytes);
    fk_buffer_free(&got);
    fk_buffer_free(&folded);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_profile_folds_or_is_refused, profiles);
}
