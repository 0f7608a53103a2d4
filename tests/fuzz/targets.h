/* What the fuzzers run. A target aborts if one of its properties fails. */
#pragma once

#include "core/text.h"

/* `name` is a format's, or one of: detect, render, names, side-files. False if it is neither. */
bool fuzz_target(const char *name, fk_text input);
