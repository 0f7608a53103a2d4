/* Removes from names what changes between builds and runs. Both are fk_renamers. */
#pragma once

#include "core/buffer.h"

/* Each 0xHEX becomes "0x...". */
bool fk_strip_hex(const void *unused, fk_text name, fk_buffer *out);

/* That, and Rust's hashes, compilers' suffixes and the JVM's numbers for generated classes go. */
bool fk_stabilise(const void *unused, fk_text name, fk_buffer *out);
