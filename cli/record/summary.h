/* What flamekit record says about a run, on standard error. */
#pragma once

#include "cli/record/session.h"

/* Reports the run's times and memory, and anything unusual about it. */
void cli_state_facts(const cli_session *session, fk_log *log);

/* Lists the processes, and the top `rows` functions. This reshapes the profile. */
void cli_summarise(fk_profile *profile, const cli_session *session, const fk_load_options *load,
                   size_t rows, fk_log *log);

/* Warns if much or all of the recording is missing. Returns false if that is an error. */
bool cli_check_recording(const fk_profile *profile, const cli_session *session,
                         const fk_load_options *load, fk_log *log);
