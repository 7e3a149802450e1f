/* The case for a ranking: observed tableaux taken as evidence, and the words to report it in. */
#pragma once

#include "builtins/analysis/analysis.h"
#include "ot/analysis/consistency.h"

typedef struct {
    const Run *run;
    const System *system;
    Evidence *evidence;
    Account *account;
} Case;

/* From the call's first argument. Tells the user where a winner had to be chosen. */
Case *case_new(const Call *call, GError **error);
void case_free(Case *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)

/* Fails on inconsistent evidence, and names the pairs in conflict. */
bool case_check(const Case *self, GError **error);

/* /input/ winner ≻ loser, for one parse of the winner. */
void case_append_pair(GString *out, const Case *self, size_t pair, size_t parse);

/* The parse of the pair's winner that the account chose. */
size_t case_parse(const Case *self, size_t pair);

/* Whether the pairs (size_t) might agree but for the ranking that the tableaux are under. */
bool case_blames_prior(const Case *self, const GArray *pairs);
