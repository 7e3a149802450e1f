/* ERCs in words. Each has a W and an L. */
#pragma once

#include "ot/analysis/system.h"

/* A ≫ {B, C}, or (A or B) ≫ C. */
Doc *erc_to_phrase(const System *system, const ErcSet *set, size_t erc);

/* All of a set, with constraints that must dominate the same ones together: {A, B} ≫ C, C ≫ D. */
Doc *erc_set_to_phrase(const System *system, const ErcSet *set);
