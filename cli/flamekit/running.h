/* What the subcommands that run a program share. */
#pragma once

#include "core/option.h"

/* For an option whose field is a double, in seconds. */
bool cli_parse_duration(const fk_option *option, const char *value, void *field, fk_log *log);

/* Checks that `path` can be written, so that a long recording is not wasted. `path` may be NULL. */
bool cli_can_write(const char *path, fk_log *log);
