/* What a reader knows of one frame of a stack. The words are pprof's. */
#pragma once

#include "names/mark.h"

/* In both structures, what is unknown is empty or 0. The texts belong to whoever filled them in. */
typedef struct fk_function {
    fk_text name;
    fk_text linker_name; /* or another full name, which tells overloads and instances apart */
    fk_text file;
    uint32_t first_line, first_column;
} fk_function;

typedef struct fk_location {
    fk_function function;
    uint32_t line;  /* the one that was running, or that made the call */
    unsigned kinds; /* see names/mark.h */
    fk_text module;
    fk_text build_id; /* in hex */
    uint64_t address; /* as an offset into the module's file, if that is known */
} fk_location;
