/* Each NAME_test.c defines add_tests, and main.c runs them, from the project's folder. */
#pragma once

#include "tests/support/support.h"

#include <check.h>

void add_tests(TCase *tests);

/* Runs `test` once for each row of `table`, with its number in _i. */
#define ADD_TABLE_TEST(tests, test, table) \
    tcase_add_loop_test(tests, test, 0, (int)FK_COUNT_OF(table))

void assert_text(fk_text got, const char *wanted);

/* The same numbers on every run, below `limit`. */
uint64_t next_random(uint64_t *seed, uint64_t limit);
