#include "tests/unit/unit.h"

void assert_text(fk_text got, const char *wanted)
{
    ck_assert_msg(fk_is(got, wanted), "expected \"%s\" but got \"%.*s\"", wanted,
                  FK_SHOW(fk_head(got, 1000)));
}

uint64_t next_random(uint64_t *seed, uint64_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed >> 24) % limit;
}

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc ? fk_base_name(fk_text_of(argv[0])).data : "unit");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 600); /* to end a hang, not to judge speed */
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return !passed;
}
