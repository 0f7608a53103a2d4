/* What the two forms of GHC's profile share. */
#pragma once

#include "collapse/reader.h"
#include "core/io/json.h"

extern const fk_metric_info fk_ghc_ticks, fk_ghc_bytes;

/* From "src/Lib.hs:(14,1)-(15,41)". What is in angle brackets is no place. */
fk_location fk_ghc_location(fk_text name, fk_text module, fk_text source);

/* Reads what +RTS -pj writes. */
void fk_ghc_read_json(void *context, fk_json *json);
