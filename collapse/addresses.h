/* Frames for the formats that may give native code only as a module and an address. */
#pragma once

#include "collapse/format.h"
#include "symbols/symbolizer.h"

/* Such a format's state must start with these fields. */
typedef struct fk_address_options {
    fk_symbolizer_options symbols;
    bool drops_inlines;
} fk_address_options;

// clang-format off
#define FK_ADDRESS_OPTIONS \
    FK_SYMBOLIZER_OPTIONS(offsetof(fk_address_options, symbols)), \
    {"no-inline", FK_FLAG, offsetof(fk_address_options, drops_inlines), NULL, \
     "leave out inlined calls"}
// clang-format on

/* For fk_format's `begin` and `release`. */
bool fk_begin_addresses(void *state, const fk_run *run, fk_log *log);
void fk_release_addresses(void *state);

/* What the request needs of fk_symbolize, apart from inlined calls. */
static inline unsigned fk_wanted_lines(const fk_builder *stacks)
{
    return (fk_wants_detail(stacks, FK_DETAIL_FILES) ? FK_WITH_LINES : 0U) |
           (fk_wants_detail(stacks, FK_DETAIL_ALL) ? FK_WITH_FIRST_LINES : 0U);
}

/* The first field is the caller's to set, and the rest start as zeros. */
typedef struct fk_namer {
    fk_reader *reader;
    fk_symbolizer *symbolizer;
    fk_place_in_code place;
    fk_table unusable; /* the modules that were needed but could not be used */
} fk_namer;

/* Warns of the modules that could not be used, unless the reader has failed. */
void fk_namer_finish(fk_namer *namer);

/* `build_id` is in hex, or empty. */
fk_module *fk_namer_module(fk_namer *namer, fk_text path, fk_text build_id);

typedef enum fk_address_kind {
    FK_FILE_OFFSET,
    FK_ELF_ADDRESS, /* as the file's own tables have it */
    FK_FROM_BASE    /* counted from where the first segment is loaded */
} fk_address_kind;

/* Pushes the functions at an address, innermost first, or else "[MODULE]". */
void fk_push_address(fk_namer *namer, fk_module *module, fk_address_kind kind, uint64_t address);

/* Pushes a function whose name is already known. Skips an inlined one if inlined calls are not
 * wanted. */
void fk_push_function(fk_reader *reader, fk_location at);
