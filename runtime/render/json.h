/* Documents as JSON. doc/output.md gives the schema. */
#pragma once

#include "base/document.h"

/* One JSON value. `digits`, unless negative, rounds each number's "value" but not its fraction. */
void json_append(GString *out, const Doc *doc, int digits);

void json_append_string(GString *out, const char *text);
