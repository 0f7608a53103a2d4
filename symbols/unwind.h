/* Finds a frame's caller from the registers and a copy of the stack, on x86-64 and aarch64.
 *
 * A module's call frame information is compiled into a small rule once for each address. */
#pragma once

#include "symbols/elf.h"

/* Registers go by their DWARF numbers. */
enum { FK_REGISTER_COUNT = 33 };

typedef struct fk_architecture {
    unsigned machine; /* as ELF numbers it */
    unsigned stack_pointer, frame_pointer, return_address;
    uint64_t address_mask; /* clears the bits that sign a pointer */
} fk_architecture;

extern const fk_architecture fk_x86_64, fk_aarch64;

/* One frame of a thread that was stopped. */
typedef struct fk_unwinder {
    const fk_architecture *architecture;
    uint64_t pc;
    uint64_t registers[FK_REGISTER_COUNT];
    fk_text stack;
    uint64_t stack_start; /* the address of its first byte */
    bool is_interrupted;  /* `pc` is the next instruction to run, and not a return address */
} fk_unwinder;

/* A module's rules. One thread at a time may use them. */
typedef struct fk_unwind_table fk_unwind_table;
typedef struct fk_unwind_rule fk_unwind_rule;

/* NULL without libdw. `elf` must outlive the table. `path` is its file, or NULL. */
fk_unwind_table *fk_unwind_table_open(const fk_elf *elf, const char *path);

/* Adds the .debug_frame of a debug file, if the table has none yet. */
void fk_unwind_table_add(fk_unwind_table *table, const fk_elf *debug, const char *path);

/* The same as a module's, from a JIT's bare .eh_frame, which is taken to lie at `address`.
 * `machine` is as ELF numbers it. */
fk_unwind_table *fk_unwind_table_of_eh_frame(fk_text eh_frame, uint64_t address, unsigned machine);

/* Takes NULL too. Frees its rules. */
void fk_unwind_table_close(fk_unwind_table *table);

/* Compiles the rule for one of the module's own addresses. NULL if it has none. */
const fk_unwind_rule *fk_unwind_rule_at(fk_unwind_table *table, uint64_t address);

/* Whether the return address is still in its register, as in a function that calls no other. */
bool fk_returns_by_register(const fk_unwind_rule *rule);

typedef enum fk_unwound {
    FK_UNWOUND,
    FK_AT_ROOT,
    FK_STACK_USED_UP, /* the caller's frame lies beyond the copy */
    FK_CALLER_UNKNOWN,
} fk_unwound;

/* Moves to the caller. For a NULL rule, the frame pointer is tried. */
fk_unwound fk_unwind(fk_unwinder *unwinder, const fk_unwind_rule *rule);

/* The same for code that has not touched the stack since it was called. */
fk_unwound fk_unwind_from_entry(fk_unwinder *unwinder);
