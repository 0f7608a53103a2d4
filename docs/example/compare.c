/* Draws the change between two profiles of any format: compare BEFORE AFTER > change.svg */
#include <flamekit/flamekit.h>

static void print_warning(void *context, const char *message)
{
    fprintf(context, "compare: %s\n", message);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: compare BEFORE AFTER\n", stderr);
        return 2;
    }
    const char *comparing[] = {"stable-names", NULL};
    const char *drawing[] = {"title=What changed", NULL};
    fk_log log = {.warn = print_warning, .context = stderr};
    fk_profile *before = fk_profile_new(), *after = fk_profile_new(), *change = NULL;

    if (fk_read(before, argv[1], NULL, &log) && fk_read(after, argv[2], NULL, &log))
        change = fk_diff(before, after, comparing, &log);
    bool ok = change && fk_write_svg(change, stdout, drawing, &log);
    if (!ok)
        fprintf(stderr, "compare: %s\n", log.error);

    fk_profile_free(before);
    fk_profile_free(after);
    fk_profile_free(change);
    return ok ? 0 : 2;
}
