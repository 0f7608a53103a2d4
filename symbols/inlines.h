/* Which calls were inlined at an address, by a file's DWARF. One thread at a time may use one. */
#pragma once

#include "core/memory.h"
#include "core/text.h"

/* A function that is running at some address, and the place in it. */
typedef struct fk_call {
    fk_text name; /* mangled, if the file has it so */
    fk_text file; /* empty, and the line 0, if unknown or not asked for */
    uint32_t line;
    uint32_t first_line; /* of the function, if it is declared in that file */
} fk_call;

/* Innermost first. The last is the real function, into which the others were inlined. */
typedef FK_ARRAY(fk_call) fk_calls;

typedef struct fk_inlines fk_inlines;

/* What is wanted, beyond a symbol. */
enum {
    FK_WITH_INLINES = 1,
    FK_WITH_LINES = 2,
    FK_WITH_FIRST_LINES = 4, /* of the functions; only together with lines */
};

/* NULL if libdw is not there, or cannot read the file. `shared_path` is that of the file's dwz
 * part, or NULL. */
fk_inlines *fk_inlines_open(const char *path, const char *shared_path, unsigned detail);

/* Takes NULL too. The calls' texts are valid until then. */
void fk_inlines_close(fk_inlines *inlines);

/* Appends the calls at `address`, if the file knows of any. Lines cost more than all the rest. */
void fk_inlines_at(fk_inlines *inlines, uint64_t address, fk_calls *calls);
