/* AML as Skousen defines it, one supracontext after another: the check on the fast method, with
 * which it shares no code. */
#pragma once

#include "models/aml.h"

/* Sets the pointers to each of the model's entries, which start as zeros. `options.features` is
 * not NULL. False, with nothing done, if the lattice is too large. */
bool aml_lattice(Number *pointers, const Model *model, AmlOptions options, Query query);
