/* A script is known by its URL, whose password and query may hold sessions and tokens. */
#pragma once

#include "core/buffer.h"

bool fk_has_url(fk_text text);

/* Appends `text` with each URL less its user, password, query and fragment, and a "data:" one less
 * its data. A line and a column that follow a URL stay. */
void fk_put_without_secrets(fk_buffer *out, fk_text text);
