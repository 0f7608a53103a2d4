/* Runs the library on text in memory. Shared by the unit tests and the fuzzers. */
#pragma once

#include "collapse/formats.h"
#include "collapse/load.h"
#include "render/svg/render.h"

/* Reads `input` into `profile`, calling it "input". */
fk_loaded collapse_text(fk_profile *profile, fk_text input, const fk_load_options *options,
                        fk_log *log);

/* These replace what is in `out`, and return it. */
fk_text folded_text(fk_buffer *out, const fk_profile *profile);

fk_text pprof_bytes(fk_buffer *out, const fk_profile *profile);

/* Empty if drawing fails. `profile` is left as it is. */
fk_text svg_text(fk_buffer *out, const fk_profile *profile, const fk_render_options *options);
