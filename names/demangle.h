/* C++ and Rust symbols as people write them. */
#pragma once

#include "core/buffer.h"

/* Each appends the readable form and returns true, or appends nothing and returns false. */

/* Either scheme, and the half-decoded legacy form "_$LT$a..B$GT$::run::h0123456789abcdef" that
 * C++ demanglers leave. Hashes go. */
bool fk_put_demangled_rust(fk_buffer *out, fk_text symbol);

/* Rust or C++. */
bool fk_put_demangled(fk_buffer *out, fk_text symbol);

/* The same without parameters and return type, as perf prints it. */
bool fk_put_demangled_bare(fk_buffer *out, fk_text symbol);

/* A method with its descriptor: "a/B.c(I[Ljava/lang/String;)V" is "a.B.c(int, String[])". */
bool fk_put_demangled_java(fk_buffer *out, fk_text symbol);

/* The same for a frame's name, in which the symbol may follow "module`" and come before an offset,
 * a file or a mark. `demangle` is one of the above. */
bool fk_put_demangled_frame(fk_buffer *out, fk_text name, bool (*demangle)(fk_buffer *, fk_text));
