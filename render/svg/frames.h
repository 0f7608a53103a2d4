/* The element with id="frames". */
#pragma once

#include "render/svg/picture.h"

void fk_put_frames(fk_output *output, fk_picture *picture);
