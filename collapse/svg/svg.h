/* The two ways from a flame graph back to stacks. */
#pragma once

#include "collapse/reader.h"
#include "profile/sample_type.h"

/* Fills in the measure and the name, where a picture does not say. */
static inline void fk_complete_svg_metric(fk_metric_info *info)
{
    if (!info->measure[0] && strcmp(info->countname, "bytes") == 0)
        FK_SET_FIELD(info->measure, FK_TEXT("bytes"));
    if (!info->name[0])
        FK_SET_FIELD(info->name, fk_text_of(info->measure[0] ? info->measure : "samples"));
    info->meaning = fk_usual_meaning(fk_text_of(info->name));
}

/* data.c: our own files hold the profile itself, in two elements. The second may be empty. */
void fk_read_svg_data(fk_reader *reader, fk_text first, fk_text second);

/* A frame as flamegraph.pl or inferno drew it. */
typedef struct fk_svg_box {
    fk_text title;
    double left, right, y;
} fk_svg_box;

/* boxes.c: works out from their places which box stands on which. */
void fk_read_svg_boxes(fk_reader *reader, const fk_svg_box *boxes, size_t count,
                       fk_metric_info *info);
