/* The fast paths of the Flight Recorder reader, against their plain twins; and its strings. */
#include "collapse/jfr/values.h"
#include "collapse/jfr/varint.h"
#include "profile/batch.h"
#include "tests/unit/unit.h"

enum { SEEDS = 40 };

START_TEST(skipping_varints_ends_where_taking_them_does)
{
    uint64_t seed = (uint64_t)_i;
    char bytes[500];
    for (size_t i = 0; i < sizeof bytes; i++) /* with some seeds, nine bytes are common */
        bytes[i] = (char)(next_random(&seed, SEEDS) < (uint64_t)_i ? 0x80 + i % 128 : i % 128);
    fk_cursor plain = {{bytes, sizeof bytes}};
    for (uint64_t count = 0; count < sizeof bytes + 2; count++) {
        fk_cursor fast = {{bytes, sizeof bytes}};
        fk_jfr_skip_varints(&fast, count);
        ck_assert(fast.rest.length == plain.rest.length && fast.has_overrun == plain.has_overrun);
        fk_jfr_take_varint(&plain);
    }
}
END_TEST

START_TEST(a_ninth_byte_has_eight_bits)
{
    fk_cursor at = {FK_TEXT("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x05")};
    ck_assert_uint_eq(fk_jfr_take_varint(&at), UINT64_MAX);
    ck_assert_uint_eq(fk_jfr_take_varint(&at), 5);
}
END_TEST

START_TEST(the_surrogates_in_a_name_are_joined)
{
    fk_cursor at = {FK_TEXT("\3\16x\xED\xA0\xBD\xED\xB8\x80한😀")};
    fk_buffer name = {0};
    fk_jfr_take_string(&at, &name);
    ck_assert_str_eq(fk_buffer_string(&name), "x😀한😀");
    fk_buffer_free(&name);
}
END_TEST

static void push_random_stack(fk_frames *frames, uint64_t *seed)
{
    for (uint64_t depth = next_random(seed, 90); depth; depth--)
        FK_PUSH(*frames, (fk_name)(next_random(seed, 20) == 0));
}

START_TEST(a_batch_gives_the_nodes_that_single_stacks_do)
{
    fk_node_id nodes[300];
    fk_tree tree;
    fk_batch batch = {&tree, 1 + (size_t)_i % 2, 1000};
    fk_frames frames = {0};
    fk_tree_init(&tree, 0);
    uint64_t seed = (uint64_t)_i, again = seed;
    for (size_t i = 0; i < FK_COUNT_OF(nodes); i++) {
        push_random_stack(&frames, &seed);
        fk_batch_add(&batch, &frames, &nodes[i]);
        if (i % 100 == 99)
            fk_batch_finish(&batch);
    }
    for (size_t i = 0; i < FK_COUNT_OF(nodes); i++) {
        fk_node_id node = FK_ROOT;
        for (push_random_stack(&frames, &again); frames.count;)
            node = fk_tree_child(&tree, node, frames.items[--frames.count]);
        ck_assert_uint_eq(node, nodes[i]);
    }
    free(frames.items);
    fk_batch_free(&batch);
    fk_tree_free(&tree);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, skipping_varints_ends_where_taking_them_does, 0, SEEDS);
    tcase_add_test(tests, a_ninth_byte_has_eight_bits);
    tcase_add_test(tests, the_surrogates_in_a_name_are_joined);
    tcase_add_loop_test(tests, a_batch_gives_the_nodes_that_single_stacks_do, 0, SEEDS);
}
