/* Phonological rules, which apply to whatever a morphological rule derives, stem included. They
 * apply in order, each at the leftmost place where it changes something, and the whole list is
 * gone through again until nothing changes (Albright and Hayes 2002). */
#pragma once

#include "models/mgl/training.h"

/* A reference-counted array of rules. */
GPtrArray *phonology_new(void);

/* Adds "A → B" or "A → B / C __ D". A, C and D are segments and [features], B is segments, ∅ or
 * nothing is the empty string, and # is the edge of the word. */
bool phonology_declare(GPtrArray *phonology, const Inventory *inventory, const char *text,
                       GError **error);

/* Adds a learnt rule. Nobody is to blame if such rules feed one another for ever, so they just stop
 * after as many passes as the form has segments. */
void phonology_add_replacement(GPtrArray *phonology, const Inventory *inventory, Form from,
                               Form to);

/* Adds the rules of another. */
void phonology_extend(GPtrArray *phonology, const GPtrArray *other);

const char *phonology_rule_text(const GPtrArray *phonology, size_t index);

/* Fails if a declared rule never stops applying. */
bool phonology_apply(DerivedForm *form, const GPtrArray *phonology, const Inventory *inventory,
                     GError **error);

/* Sets `is_hit` on each of the pattern's sites. */
bool phonology_mark_hits(GArray *sites, const GPtrArray *phonology, const Training *training,
                         size_t pattern, GError **error);
