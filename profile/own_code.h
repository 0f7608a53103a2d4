/* Charges what libraries cost to the program's own code that called them. */
#pragma once

#include "core/pattern.h"
#include "profile/profile.h"

/* What a user adds to the rules of names/library.h. `also_own` prevails. */
typedef struct fk_own_code_rules {
    fk_patterns also_own, not_own;
} fk_own_code_rules;

/* For each node of the tree, whether its frame is the program's own. To be released with free(). */
bool *fk_find_own_code(const fk_profile *profile, const fk_own_code_rules *rules);

/* The same for each frame, whatever called it. */
bool *fk_find_own_frames(const fk_profile *profile, const fk_own_code_rules *rules);

/* Drops the other frames, and keeps their counts. A stack that has no own code stays whole, and
 * so do the threads and labels that stacks start with. */
void fk_keep_own_code(fk_profile *profile, const fk_own_code_rules *rules);
