/* Any bytes as text in JSON and Markdown, never as markup. Bad UTF-8 becomes U+FFFD. */
#pragma once

#include "core/buffer.h"

/* With its quotes. */
void fk_put_json_string(fk_buffer *out, fk_text text);

/* As code, fit for a table's cell. A very long name is cut, and says so. */
void fk_put_markdown_name(fk_buffer *out, fk_text name);

/* The same, shortened first so that a table stays readable. */
void fk_put_short_markdown_name(fk_buffer *out, fk_text name);

/* For a word within a sentence: what could be markup becomes a space. */
void fk_put_plain_words(fk_buffer *out, const char *words);
