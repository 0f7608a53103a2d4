#include "cli/flamekit/running.h"

#include "core/io/replace.h"
#include "profile/select.h"

#include <sys/stat.h>

bool cli_parse_duration(const fk_option *option, const char *value, void *field, fk_log *log)
{
    fk_instant duration = {0};
    const fk_option *until = fk_find_option(fk_request_option_table, FK_TEXT("until"));
    bool ok =
        until->parse(option, value, &duration, log) && !duration.is_percent && duration.amount;
    *(double *)field = fk_count_to_double(duration.amount) / 1e9;
    return ok || fk_refuse_value(option, value, "a time, such as 10, 10s or 500ms", log);
}

/* Opening a pipe would wait for its reader. */
bool cli_can_write(const char *path, fk_log *log)
{
    struct stat about;
    if (!path || strcmp(path, "-") == 0 || (stat(path, &about) == 0 && S_ISFIFO(about.st_mode)))
        return true;
    fk_replacement trial;
    if (!fk_replacement_open(&trial, path, log))
        return false;
    fk_replacement_discard(&trial);
    return true;
}
