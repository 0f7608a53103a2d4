/* Compiled once for each target, which FUZZ_TARGET names. */
#include "tests/fuzz/targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!fuzz_target(FUZZ_TARGET, (fk_text){(const char *)data, size}))
        abort();
    return 0;
}
