/* The rules that might impugn a rule: those of its pattern that it includes, and that could leave
 * a remainder whose upper limit is below its confidence. Finding them takes a walk through the
 * pattern's tree, which passes over subtrees that have too few hits to matter. */
#pragma once

#include "models/mgl/rules.h"

typedef struct {
    guint32 rule;
    float floor; /* the remainder's upper limit is no less */
} Suspect;

/* The suspects (Suspect) whose floor is within `confidence`, lowest first. The floors hold even if
 * words are left out that give the rule up to `absent` hits. */
GArray *suspects_find(const RuleSet *set, const Rule *rule, const Quantiles *upper, Units absent,
                      double confidence);

enum { SHORTLIST_LENGTH = 24 };

typedef struct Shortlist {
    size_t count; /* below SHORTLIST_LENGTH if there are no others */
    Suspect suspects[];
} Shortlist;

/* The first suspects, whichever word is left out. The set remembers them, so `upper` must always be
 * the same for one set. Safe on several threads. */
const Shortlist *suspects_shortlist(const RuleSet *set, const Rule *rule, const Quantiles *upper);
