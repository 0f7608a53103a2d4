/* The profile itself, for the script and for reading back. */
#pragma once

#include "render/svg/picture.h"

typedef struct fk_packer fk_packer;

/* Starts on the lines of source, which need only the picture's options, threads and located
 * profile. */
fk_packer *fk_packer_new(fk_picture *picture);

/* Starts on the rest, which needs the strips and the scale. With several threads, the boxes can be
 * found and written meanwhile. */
void fk_start_packing(fk_packer *self);

/* Writes the result, and frees the packer. The picture has `size` bytes so far. */
void fk_put_data(fk_output *output, fk_packer *self, size_t size, fk_log *log);
