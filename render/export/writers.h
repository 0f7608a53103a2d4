/* The table of what a profile can be exported as. */
#pragma once

#include "profile/select.h"
#include "render/export/export.h"

typedef struct fk_writer {
    fk_exporter *write;
    fk_detail detail; /* that it has a use for; with lines, it takes all metrics and samples too */
    const char *whole_form_of; /* the format of input that it loses nothing of, or NULL */
    bool is_binary;
    bool is_like_input; /* it can hold a differential, or nothing at all */
} fk_writer;

/* Their names, in order, as the value of a choice option. */
#define FK_WRITER_CHOICES "pprof|speedscope|dot|folded"

extern const fk_writer fk_writers[];
