/* The functions of a binary, by address: from its symbol tables, and its stubs. */
#pragma once

#include "core/buffer.h"
#include "symbols/elf.h"

typedef struct fk_elf_symbols fk_elf_symbols;

/* `debug` is the binary's debug file, or NULL. Both must outlive the result. */
fk_elf_symbols *fk_elf_symbols_new(const fk_elf *binary, const fk_elf *debug);

/* Takes NULL too. */
void fk_elf_symbols_free(fk_elf_symbols *symbols);

typedef struct fk_symbol {
    fk_text name; /* mangled, and with any version, as in "memcpy@@GLIBC_2.14"; or nothing */
    uint64_t address;
    bool is_stub; /* it only jumps to the function of that name, through the linkage table */
} fk_symbol;

/* Returns the function that contains `address`, never just the nearest one. Among aliases, it
 * chooses as perf does. */
fk_symbol fk_symbol_spanning(fk_elf_symbols *symbols, uint64_t address);

/* The address of the first function whose mangled name is `name`. This looks at them all. */
bool fk_symbol_named(const fk_elf_symbols *symbols, fk_text name, uint64_t *address);
