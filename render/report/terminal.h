/* Text at a terminal, where a character may take no column, or two. */
#pragma once

#include "core/buffer.h"

#define FK_BOLD "\033[1m"
#define FK_FAINT "\033[2m"
#define FK_RED "\033[31m"
#define FK_YELLOW "\033[33m"

/* However narrow the terminal, a name gets this many columns. */
enum { FK_SHORTEST_NAME = 16 };

/* How many columns it takes, once it has been made printable. */
size_t fk_text_width(fk_text text);

/* How many of its bytes fit in so many columns. */
size_t fk_bytes_within(fk_text text, size_t columns);

/* Appends a name, printable, and shortened if it does not fit. */
void fk_put_name_within(fk_buffer *out, fk_text name, size_t columns);

/* `color` may be NULL. */
void fk_put_colored(fk_buffer *out, const char *color, fk_text text);

/* Ends the line that began at `start`, without its final spaces. A line that starts with "::" is a
 * command to GitHub Actions, so that gets a quote in front. */
void fk_end_line(fk_buffer *out, size_t start);
