/* What flamekit record says about a run, on standard error. */
#pragma once

#include "cli/record/session.h"

/* The times and the memory, and what was unusual about the run. */
void cli_state_facts(const cli_session *session, fk_log *log);

/* The processes, and the first `rows` of the functions. It reshapes the profile. */
void cli_summarise(fk_profile *profile, const cli_session *session, const fk_load_options *load,
                   size_t rows);

/* Says so if the recording lacks much or all of what it should hold. False if that is an error. */
bool cli_check_recording(const fk_profile *profile, const cli_session *session,
                         const fk_load_options *load, fk_log *log);
