/* The third element of an SVG's data: what each line of source cost. */
#pragma once

#include "render/svg/extra_data.h"

typedef struct fk_line_packer fk_line_packer;

/* Starts on the part that needs only the located profile, on another thread if that helps. */
fk_line_packer *fk_start_lines(const fk_picture *picture);

/* Does the rest, once the other two elements are packed. They must outlive the packer. */
void fk_pack_lines(fk_line_packer *self, const fk_records *drawn, const fk_extra_data *extra);

/* Writes the element if the profile has lines, and frees the packer. Source text apart, it takes at
 * most `room` bytes. */
void fk_put_line_data(fk_output *output, fk_line_packer *self, size_t room, fk_log *log);
