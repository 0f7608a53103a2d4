/* Remembers which frames a line of input stands for.
 *
 * Most frame lines are repeats even when few whole stacks are, so a line is parsed and its names
 * are tidied only the first time. The cache is bounded: when full, it starts again. */
#pragma once

#include "collapse/reader.h"
#include "core/map.h"

/* All zeros is an empty cache. It serves one reader. */
typedef struct fk_line_cache {
    fk_map lines;
    fk_frames names;
} fk_line_cache;

/* If `line` is known, pushes its frames and returns true. */
bool fk_cache_recall(fk_line_cache *cache, fk_reader *reader, fk_text line);

/* Notes that `line` stands for the reader's frames from number `first` on. */
void fk_cache_remember(fk_line_cache *cache, const fk_reader *reader, fk_text line, size_t first);

void fk_cache_free(fk_line_cache *cache);
