/* A call tree's heavy paths. */
#pragma once

#include "profile/own_code.h"
#include "render/report/table.h"

typedef struct fk_branch {
    fk_text name;
    fk_name frame;
    fk_count self, total;
    size_t depth; /* from 0 */
    size_t children;
    bool is_last, is_only; /* among its siblings */
} fk_branch;

/* Each comes before its children, and the heaviest of those first. */
typedef FK_ARRAY(fk_branch) fk_branches;

/* Those down to `depth` levels that have at least `least`, and more than 0. Free `items`. */
fk_branches fk_find_branches(const fk_profile *profile, fk_count least, size_t depth);

/* The paths that have at least `min_share` percent. For people, frames in a straight run that keep
 * back less than that are counted rather than named, if they are a library's or a recursion. */
void fk_put_tree(fk_report *report, const char *key, const fk_profile *profile, double min_share,
                 const fk_own_code_rules *rules);
