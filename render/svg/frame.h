/* One box of the picture. `label` is room to work in. */
#pragma once

#include "render/svg/picture.h"

void fk_put_frame(fk_buffer *out, fk_buffer *label, fk_picture *picture, const fk_area *area,
                  const fk_box *box);
fk_rgb fk_palette_color(fk_picture *picture, fk_name name);
