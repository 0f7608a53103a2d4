/* Folded text: "frame;frame;frame COUNT", root first, one line a stack. */
#pragma once

#include "core/io/output.h"
#include "profile/profile.h"

/* Writes the stacks sorted bytewise. A differential's lines end in "BEFORE AFTER". `threads` is
 * the most to use, where 0 follows the processors. The profile has no locations. */
void fk_put_folded(fk_output *output, const fk_profile *profile, size_t threads);
