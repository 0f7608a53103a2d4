/* For the formats that are JSON: telling them apart, and reading them with core/io/json.h. */
#pragma once

#include "collapse/reader.h"
#include "core/io/json.h"

/* Calls `read` for each of the input's documents, and makes what goes wrong with the JSON the
 * reader's failure, at its byte. A document that is cut short is one such thing. */
void fk_read_json(fk_reader *reader, void (*read)(void *context, fk_json *json), void *context);

typedef enum fk_key_search { FK_KEY_FOUND, FK_KEY_ABSENT, FK_KEY_MAY_FOLLOW } fk_key_search;

/* Goes through the keys of the object that `head` starts with, and those one level down as
 * "outer.inner", lists aside, until `matches` returns true for one. */
fk_key_search fk_find_json_key(fk_text head, bool (*matches)(void *context, fk_text key),
                               void *context);
