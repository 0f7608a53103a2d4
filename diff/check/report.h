/* A check's verdict, for people and for programs. docs/ci.md shows each form. */
#pragma once

#include "diff/check/verdict.h"
#include "render/report/table.h"

/* Lists up to `rows` functions that grew and as many that shrank, or all for 0. */
void fk_put_verdict(fk_report *report, const fk_verdict *verdict, size_t rows);

/* A differential in which only what is beyond noise has changed. Free it with fk_profile_free. */
fk_profile *fk_verdict_profile(const fk_verdict *verdict);
