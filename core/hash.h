/* The one hash function for text: XXH3, inlined. */
#pragma once

#include "core/text.h"

/* The analyser gets only the declarations: it cannot follow xxHash's vector code. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

static inline uint32_t fk_hash(fk_text text)
{
    return (uint32_t)XXH3_64bits(text.data, text.length);
}
