/* Taking C++, Rust, Java and Go symbols apart. docs/formats.md states the rules. */
#pragma once

#include "core/buffer.h"

/* Without a final "+0xHEX". */
fk_text fk_without_offset(fk_text symbol);

/* Without the function's own argument list, and whatever follows that. Parentheses that belong to
 * the name stay: "f<(int)1>", "operator()", "main()::{lambda()#1}", "pkg.(*T).Method". */
fk_text fk_without_arguments(fk_text symbol);

/* Whether `symbol` has ".(" and later ").", as a Go method has. */
bool fk_is_go_method(fk_text symbol);

/* "a->b->c" is a call to `a`, with `b` and `c` inlined into it. Takes the first of those, and the
 * arrow after it. With `every_arrow`, those in "operator->" and "fn() -> T" count too. */
fk_text fk_take_inlined_call(fk_text *symbol, bool every_arrow);

/* Without the " (a=1, b=2)" that a debugger puts after a function's name, and what follows that. */
fk_text fk_without_values(fk_text frame);

/* Appends `symbol` with each outermost "<...>" emptied to "<>". Operators are left whole. */
void fk_put_without_templates(fk_buffer *out, fk_text symbol);
