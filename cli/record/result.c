#include "cli/record/result.h"

#include "cli/record/scratch.h"
#include "profile/merge.h"
#include "render/export/writers.h"

/* Keeps either heaptrack's settings or the other formats'. Free `settings.items`. */
static fk_load_options asking_for_all(const fk_load_options *options, bool is_for_heaptrack)
{
    fk_load_options all = {
        .threads = options->threads,
        .request = {.metrics = FK_ALL_METRICS, .samples = FK_ALL_SAMPLES, .detail = FK_DETAIL_ALL}};
    for (size_t i = 0; i < options->settings.count; i++)
        if (cli_is_heaptrack_setting(options->settings.items[i]) == is_for_heaptrack)
            FK_PUSH(all.settings, options->settings.items[i]);
    return all;
}

static bool add_heaptrack(fk_profile *profile, const cli_session *session,
                          const fk_load_options *options, fk_log *log)
{
    fk_load_options all = asking_for_all(options, true);
    fk_profile *heap = fk_profile_new();
    bool ok = cli_load_heaptrack(session->heaptrack, heap, &all, log) == FK_LOADED;
    free(all.settings.items);
    if (ok)
        return fk_profile_absorb(profile, heap) || fk_fail(log, FK_TOTAL_TOO_LARGE);
    fk_profile_free(heap);
    return false;
}

/* Warnings go into the file, and the user hears them when it is read. */
static bool put_whole(fk_output *output, const cli_session *session, const fk_load_options *options,
                      fk_log *log)
{
    fk_load_options all = asking_for_all(options, false);
    fk_log quiet = {0};
    fk_profile *profile = fk_profile_new();
    bool ok = (fk_recorder_load(session->recorder, profile, &all, &quiet) == FK_LOADED &&
               (!session->heaptrack || add_heaptrack(profile, session, options, &quiet))) ||
              fk_fail(log, "%s", quiet.error);
    if (ok)
        fk_put_pprof(output, profile, &(fk_export_options){0}, log);
    fk_profile_free(profile);
    free(all.settings.items);
    return ok;
}

/* Our recording and heaptrack's become one by way of the saved form, so that options select from
 * both as from any file. */
static bool join(cli_session *session, const fk_load_options *options, fk_log *log)
{
    if (session->saved)
        return true;
    fk_output output = {cli_open_scratch(log), cli_temporary_folder()};
    if (!output.file)
        return false;
    bool ok = put_whole(&output, session, options, log);
    if (fk_output_finish(&output, log) && ok)
        session->saved = output.file;
    else
        fclose(output.file);
    return session->saved;
}

fk_loaded cli_load_result(cli_session *session, fk_profile *profile, const fk_load_options *options,
                          fk_log *log)
{
    if (!session->heaptrack)
        return fk_recorder_load(session->recorder, profile, options, log);
    fk_load_options rest = *options;
    rest.settings = (fk_settings){0};
    return join(session, options, log) ? cli_load_scratch(profile, session->saved, &rest, log)
                                       : FK_LOAD_FAILED;
}

bool cli_save_result(cli_session *session, fk_output *output, const fk_load_options *options,
                     fk_log *log)
{
    if (!session->heaptrack)
        return put_whole(output, session, options, log);
    if (!join(session, options, log))
        return false;
    cli_copy_scratch(output, session->saved);
    return true;
}
