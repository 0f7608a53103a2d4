/* Looks into an SVG with libxml2, as a program of someone else's would. */
#pragma once

#include "core/buffer.h"

/* Evaluates each line of `expressions`, with element names in no namespace, and appends a line for
 * each value or node. If `xml` is not well formed, appends a line that says so. */
void put_xpath_results(fk_buffer *out, fk_text xml, fk_text expressions);
