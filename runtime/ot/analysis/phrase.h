/* ERCs in words. Each has a W and an L. */
#pragma once

#include "base/document.h"
#include "ot/analysis/erc.h"

/* The names and signs, which all the phrases of a long typology share. For one thread. */
typedef struct Wording Wording;

Wording *wording_new(const Column *constraints, size_t n_constraints);
void wording_free(Wording *wording);

/* A ≫ {B, C}, or (A or B) ≫ C. */
Doc *erc_to_phrase(const Wording *wording, const ErcSet *set, size_t erc);

/* All of a set, with constraints that must dominate the same ones together: {A, B} ≫ C, C ≫ D. */
Doc *erc_set_to_phrase(const Wording *wording, const ErcSet *set);
