/* What is said about a box, and about a comparison as a whole, as XML text. */
#pragma once

#include "render/svg/picture.h"

void fk_put_caption(fk_buffer *out, const fk_picture *picture, const fk_area *area,
                    const fk_box *box);
fk_text fk_box_name(const fk_picture *picture, const fk_area *area,
                    const fk_box *box); /* not escaped */
void fk_put_comparison(fk_buffer *out, const fk_picture *picture, fk_count before, fk_count after);
