/* Tells a program's own code from that of its language: the standard library, the runtime and the
 * allocator of Rust, C, C++, Java and Go, and the kernel. */
#pragma once

#include "core/text.h"

typedef enum fk_code_kind {
    FK_OWN_CODE,
    FK_LIBRARY_CODE, /* it may call the program back, as a sort does */
    FK_SYSTEM_CODE,  /* what it calls is not the program's either, whatever the names */
} fk_code_kind;

/* `name` is a frame's text, as any format spells it. `module` and `file` are empty if unknown.
 * A function such as select is the C library's only if its module is unknown or `has_libc`. */
fk_code_kind fk_kind_of_code(fk_text name, fk_text module, fk_text file, bool has_libc);

/* Whether a module that has this function has the C library linked in. */
bool fk_is_sign_of_libc(fk_text name);

/* Whether it is a source file of a language whose functions' names do not say where they are. */
bool fk_is_script(fk_text file);

/* Whether it stands for code without a name: "[unknown]", "[libc.so.6]" or an address. */
bool fk_is_nameless(fk_text name);
