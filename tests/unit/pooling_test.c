#include "profile/builder.h"
#include "render/svg/timeline.h"
#include "tests/unit/unit.h"

enum { SAMPLES = 1500000, THREADS = 2, FIRST = 123456789, INTERVAL = 100003 };

static fk_profile *record(uint64_t stacks, bool is_for_timeline)
{
    fk_request request = {.samples = is_for_timeline ? FK_SAMPLES_FOR_TIMELINE : FK_ALL_SAMPLES};
    fk_profile *profile = fk_profile_new();
    fk_builder builder = fk_builder_start(profile, &request);
    const fk_thread *threads[THREADS] = {
        fk_find_thread(&builder, (fk_thread){FK_TEXT("1"), FK_TEXT("a")}),
        fk_find_thread(&builder, (fk_thread){FK_TEXT("2"), FK_TEXT("b")})};
    builder.is_in_time_order = true;
    uint64_t seed = 1;
    for (int64_t i = 0; i < SAMPLES; i++) {
        char name[24];
        snprintf(name, sizeof name, "f%d", (int)next_random(&seed, stacks));
        fk_set_time(&builder, FIRST + i * INTERVAL);
        builder.thread = threads[next_random(&seed, THREADS)];
        fk_push_frame(&builder, fk_text_of(name));
        fk_add_stack(&builder, fk_whole(1 + next_random(&seed, 9)));
    }
    fk_builder_free(&builder);
    ck_assert(fk_select(profile, &request, &(fk_log){0}));
    return profile;
}

static void add_to_cells(fk_count *cells, const fk_profile *profile, const fk_timeline *grid,
                         int sign)
{
    const fk_sample_log *log = &profile->metrics.items[0].samples;
    for (fk_sample_cursor at = fk_first_sample(log); fk_next_sample(&at);)
        cells[((size_t)at.sample.stack * THREADS + at.sample.thread - 1) * grid->buckets +
              fk_bucket_at(grid, at.sample.time)] += sign * at.sample.value;
}

static const struct {
    uint64_t stacks;
    size_t fewest_buckets, most_buckets;
} recordings[] = {{20, 300, 500}, {1000, 25, 200}};

START_TEST(a_long_log_stays_short_and_its_buckets_exact)
{
    uint64_t stacks = recordings[_i].stacks;
    fk_profile *whole = record(stacks, false), *pooled = record(stacks, true);
    ck_assert_uint_eq(whole->metrics.items[0].samples.count, SAMPLES);
    ck_assert_uint_lt(pooled->metrics.items[0].samples.count, SAMPLES / 2);

    fk_timeline grid = fk_plan_timeline(pooled, 1);
    ck_assert_uint_ge(grid.buckets, recordings[_i].fewest_buckets);
    ck_assert_uint_le(grid.buckets, recordings[_i].most_buckets);
    size_t count = (stacks + 1) * THREADS * grid.buckets, differing = 0;
    fk_count *cells = fk_alloc_zeroed(count, sizeof *cells);
    add_to_cells(cells, whole, &grid, 1);
    add_to_cells(cells, pooled, &grid, -1);
    for (size_t i = 0; i < count; i++)
        differing += cells[i] != 0;
    ck_assert_uint_eq(differing, 0);
    free(cells);
    fk_timeline_free(&grid);
    fk_profile_free(whole);
    fk_profile_free(pooled);
}

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, a_long_log_stays_short_and_its_buckets_exact, recordings);
}
