/* A profile's stacks as the lines of source that they pass through. */
#pragma once

#include "render/svg/cells.h"
#include "render/svg/records.h"

/* One line of one function. */
typedef struct fk_site {
    uint32_t function; /* among `functions` */
    fk_text file;
    uint32_t line; /* 0 for all of the function that is not known to be on one */
} fk_site;

typedef struct fk_lined_function {
    uint32_t number; /* the lowest that the data has for a name of it, plus 1; or 0 */
    bool has_lines;
    double share; /* its greatest total of any metric, in percent; 0 until they are ranked */
    size_t rank;  /* from 0 for the greatest share */
} fk_lined_function;

typedef struct fk_sites {
    const fk_profile *located;
    size_t metrics;                        /* how many of its metrics count */
    FK_ARRAY(fk_lined_function) functions; /* the first stands for threads and other labels */
    fk_names names;                        /* of those, without marks */
    size_t with_lines;                     /* how many of them have lines */
    FK_ARRAY(fk_site) list;                /* the first stands for all code without lines */
    fk_names keys;                         /* of those; their order is the same on every run */
    fk_name *of_frame;
    bool is_ranked;
} fk_sites;

fk_sites fk_find_sites(const fk_profile *located, size_t metrics);

/* Gives the functions their numbers in `records`. Those that it lacks lose their lines. */
void fk_number_lined_functions(fk_sites *self, const fk_records *records);

/* Fills in the functions' shares and ranks, unless that has been done. */
void fk_rank_lined_functions(fk_sites *self);

/* The stacks, with only the sites of the first `most` functions. */
typedef struct fk_site_paths {
    fk_buffer packed;       /* as docs/svg-data.md describes */
    FK_ARRAY(fk_name) used; /* the sites, by their numbers in that */
    fk_record_map map;
} fk_site_paths;

fk_site_paths fk_pack_site_paths(fk_sites *self, size_t most);

void fk_site_paths_free(fk_site_paths *paths);
void fk_sites_free(fk_sites *self);
