/* The whole SVG, or one that only has `message`. */
#pragma once

#include "render/svg/data.h"

void fk_put_document(fk_output *output, fk_picture *picture, fk_packer *packer, fk_log *log);
void fk_put_error_document(fk_output *output, fk_picture *picture, const char *message);
