#include "render/export/writers.h"

#include "render/folded.h"

static void put_folded(fk_output *output, const fk_profile *profile,
                       const fk_export_options *options, fk_log *log)
{
    (void)options, (void)log;
    fk_put_folded(output, profile, 1);
}

const fk_writer fk_writers[] = {
    {fk_put_pprof, FK_DETAIL_ALL, "pprof", .is_binary = true},
    {fk_put_speedscope},
    {fk_put_dot, FK_DETAIL_LABELS},
    {put_folded, .whole_form_of = "folded", .is_like_input = true},
};
