/* Runs the inputs that the fuzzers left, each through the target that its folder is named after. */
#include "tests/fuzz/targets.h"
#include "tests/unit/unit.h"

#include <glob.h>

START_TEST(the_corpus_passes)
{
    glob_t found;
    ck_assert_int_eq(glob("tests/fuzz/corpus/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        static char bytes[16 << 10];
        FILE *file = fopen(found.gl_pathv[i], "rb");
        ck_assert_ptr_nonnull(file);
        size_t length = fread(bytes, 1, sizeof bytes, file);
        ck_assert(feof(file));
        fclose(file);

        *strrchr(found.gl_pathv[i], '/') = '\0';
        ck_assert(fuzz_target(fk_base_name(fk_text_of(found.gl_pathv[i])).data,
                              (fk_text){bytes, length}));
    }
    globfree(&found);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_corpus_passes);
}
