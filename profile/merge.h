/* Putting profiles together. Each function that takes `from` without const frees it. */
#pragma once

#include "profile/profile.h"

fk_profile *fk_profile_copy(const fk_profile *profile);

/* A copy with only the frames' text, as fk_drop_locations would leave it. */
fk_profile *fk_copy_without_locations(const fk_profile *profile);

/* Adds what another thread read of the same input. Metrics go by name. Fails if a total would pass
 * FK_COUNT_MAX, and `into` can then only be freed. */
bool fk_profile_absorb(fk_profile *into, fk_profile *from);

/* Adds another input. The two main metrics become one, and the others go by name. If the measures
 * differ or a total does not fit, this fails and `into` is unchanged. */
bool fk_profile_append(fk_profile *into, fk_profile *from, fk_log *log);

/* Makes `before` a differential of the two main metrics. Fails, and changes nothing, if they are
 * not alike enough. */
bool fk_profile_compare(fk_profile *before, fk_profile *after, fk_log *log);

/* Adds the counts and samples of `from`, whose stack N ends at nodes[N] of `into`'s tree, or is
 * dropped for FK_NO_NODE. Both have the same threads. Fails as fk_profile_absorb does. */
bool fk_profile_add_stacks(fk_profile *into, const fk_profile *from, const fk_node_id *nodes);

#define FK_NO_NODE UINT32_MAX
