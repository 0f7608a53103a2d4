/* A profile summed up by line of source. It must have been read with FK_DETAIL_LINES, and named by
 * function. */
#pragma once

#include "profile/functions.h"

typedef struct fk_line_cost {
    fk_text name, file;
    uint32_t line; /* 0 for all that is not known to be on one */
    fk_cost cost;
} fk_line_cost;

typedef FK_ARRAY(fk_line_cost) fk_line_costs;

/* Whether some stack of the main metric has a frame with a line. */
bool fk_has_lines(const fk_profile *profile);

/* Whether a frame is in code that a runtime named in a perf map, which has no lines. This needs
 * FK_DETAIL_MODULES. */
bool fk_has_jit_code(const fk_profile *profile);

/* The known lines that have some of the main metric, with the greatest self first, or the greatest
 * total. `is_wanted` says for each frame whether its line counts, or is NULL for all. Free
 * `items`. */
fk_line_costs fk_rank_lines(const fk_profile *profile, bool by_total, const bool *is_wanted);

/* One overload or instance of a function, in one file. */
typedef struct fk_listing {
    fk_text name, file;
    fk_text signature; /* its linker name, demangled; or else its name */
    uint32_t first_line;
    fk_cost cost;
    fk_line_costs lines; /* in the file's order */
} fk_listing;

typedef struct fk_listings {
    FK_ARRAY(fk_listing) list; /* the greatest total first */
    fk_names signatures;
} fk_listings;

/* For the functions in `wanted`. */
fk_listings fk_find_listings(const fk_profile *profile, const fk_top_list *wanted);
void fk_listings_free(fk_listings *listings);
