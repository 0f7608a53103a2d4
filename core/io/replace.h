/* Writing a file so that readers see either all of the old one or all of the new one. */
#pragma once

#include "core/log.h"

typedef struct fk_replacement {
    FILE *file;       /* write here */
    const char *name; /* as the caller gave it */
    char *target;     /* with links resolved */
    char *temporary;  /* NULL for a device, a pipe or /dev/fd/N, which is written directly */
} fk_replacement;

bool fk_replacement_open(fk_replacement *replacement, const char *path, fk_log *log);

/* One of these must follow a successful open. */
bool fk_replacement_commit(fk_replacement *replacement, fk_log *log);
void fk_replacement_discard(fk_replacement *replacement);

/* Whether the two paths lead to one regular file, or would once that is made. */
bool fk_is_same_file(const char *path, const char *other);
