/* Names the addresses of a process that has gone, from the files that it had loaded. Every format
 * that has only addresses uses this one.
 *
 * Only one thread at a time may add or open modules. Each open module may be queried by one
 * thread at a time, and different modules in parallel. */
#pragma once

#include "core/option.h"
#include "names/location.h"
#include "symbols/elf_symbols.h"
#include "symbols/inlines.h"

typedef struct fk_symbolizer_options {
    fk_strings binaries; /* each stands for the module of its build id, or else of its base name */
    const char *sysroot; /* goes before every other path */
    const char *addr2line; /* the program to ask, in place of libdw */
} fk_symbolizer_options;

/* The rows for a format's table of options, whose state has these at `offset`. */
// clang-format off
#define FK_SYMBOLIZER_OPTIONS(offset) \
    {"binary", FK_STRINGS, (offset) + offsetof(fk_symbolizer_options, binaries), "PATH", \
     "where the program, or a library, is now; may be repeated"}, \
    {"sysroot", FK_STRING, (offset) + offsetof(fk_symbolizer_options, sysroot), "DIR", \
     "a copy of the other machine's files"}, \
    {"addr2line", FK_STRING, (offset) + offsetof(fk_symbolizer_options, addr2line), "PATH", \
     "the program that finds inlined calls (default: libdw, or else addr2line)"}
// clang-format on

/* Fails if a --binary is no ELF file. */
bool fk_check_symbolizer_options(const fk_symbolizer_options *options, fk_log *log);
void fk_symbolizer_options_free(fk_symbolizer_options *options);

typedef struct fk_symbolizer fk_symbolizer;

/* `options` must outlive it. */
fk_symbolizer *fk_symbolizer_new(const fk_symbolizer_options *options);

/* Takes NULL too. Frees its modules. */
void fk_symbolizer_free(fk_symbolizer *symbolizer);

/* A program or a library. */
typedef struct fk_module {
    fk_text path;     /* as the process knew it; followed by a NUL */
    fk_text build_id; /* its bytes, or nothing */
    char build_id_in_hex[65];
    bool is_program; /* set this to let a --binary that fits no other module stand for it */

    /* Set by fk_module_open. */
    bool was_tried;
    char *file;        /* where it was found, or last looked for */
    bool is_chosen;    /* by --binary or --sysroot */
    const fk_elf *elf; /* NULL if it cannot be used */
    char *problem;     /* why it cannot be used */

    fk_symbolizer *symbolizer;
    struct fk_module_names *names;
} fk_module;

/* Adds it if it is new, but does not look for its file yet. `identity` tells apart files that had
 * the same path, or is 0. */
fk_module *fk_symbolizer_module(fk_symbolizer *symbolizer, fk_text path, fk_text build_id,
                                uint64_t identity);

/* Like fk_module_open, for a caller that knows where the file is. A --binary still takes
 * precedence. On failure, the module is unchanged. */
bool fk_module_open_at(fk_module *module, const char *file);

/* Looks for the file once: among the --binary files, under the --sysroot or at its own path, and
 * in perf's cache. One whose build id differs is never taken. Returns whether it can be used. */
bool fk_module_open(fk_module *module);

/* For a caller that can tell by other means that the file is not the one that ran. */
void fk_module_reject(fk_module *module, const char *problem);

/* All zeros to start with; free(calls.items) releases it. Its texts are valid until the
 * symbolizer is freed. */
typedef struct fk_place_in_code {
    fk_symbol symbol;
    fk_calls calls; /* from debug information, if that was asked for and there is any */
} fk_place_in_code;

/* `address` is the module's own, as fk_elf_address_of gives it. `detail` is 0, or the same for all
 * questions about a module. Returns whether it has a name. */
bool fk_symbolize(fk_module *module, uint64_t address, unsigned detail, fk_place_in_code *place);

/* The address of the first function whose mangled name is `name`. */
bool fk_module_find_symbol(fk_module *module, fk_text name, uint64_t *address);

/* Appends a call's name as addr2line would give it: demangled, with its parameters. `number`
 * counts from the innermost; without calls, number 0 is the symbol. */
void fk_put_function(fk_buffer *out, const fk_place_in_code *place, size_t number);

/* What is known of the same call, for a naming policy: all but its name and its address. It is
 * valid for as long as the place. */
fk_location fk_call_location(const fk_module *module, const fk_place_in_code *place, size_t number);

/* After the last question: fails if an --addr2line did not work, and warns if inlined calls are
 * missing for want of both libdw and addr2line. */
bool fk_symbolizer_report(const fk_symbolizer *symbolizer, fk_log *log);
