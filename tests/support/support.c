#include "tests/support/support.h"

#include "render/export/export.h"

fk_loaded collapse_text(fk_profile *profile, fk_text input, const fk_load_options *options,
                        fk_log *log)
{
    fk_input *opened = fk_input_from_stream("input", fk_replay_stream(input, NULL, 0, ""), log);
    fk_loaded result = opened ? fk_load_input(profile, opened, options, log) : FK_LOAD_FAILED;
    fk_input_free(opened);
    return result;
}

static FILE *start_capture(fk_buffer *out)
{
    fk_buffer_free(out);
    FILE *file = open_memstream(&out->data, &out->length);
    if (!file)
        abort();
    return file;
}

static fk_text end_capture(fk_buffer *out, FILE *file, bool ok)
{
    fclose(file);
    out->capacity = out->length;
    out->length = ok ? out->length : 0;
    return fk_buffer_text(out);
}

fk_text folded_text(fk_buffer *out, const fk_profile *profile)
{
    fk_log log = {0};
    FILE *file = start_capture(out);
    return end_capture(out, file, fk_write_folded(profile, file, &log));
}

fk_text svg_text(fk_buffer *out, const fk_profile *profile, const fk_render_options *options)
{
    fk_log log = {0};
    fk_output output = {.file = start_capture(out), .name = "memory"};
    bool drawn = fk_put_flame_graph(&output, profile, options, &log);
    bool written = fk_output_finish(&output, &log);
    return end_capture(out, output.file, drawn && written);
}

fk_text pprof_bytes(fk_buffer *out, const fk_profile *profile)
{
    fk_log log = {0};
    fk_output output = {.file = start_capture(out), .name = "memory"};
    fk_put_pprof(&output, profile, &(fk_export_options){0}, &log);
    bool written = fk_output_finish(&output, &log);
    return end_capture(out, output.file, written);
}
