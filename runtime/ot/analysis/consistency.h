/* Whether one ranking gives all the observed winners, and what it must be like.
 *
 * Without hidden structure this is one constraint demotion. With it, parses are chosen by
 * backtracking with inconsistency detection (Tesar 2004), the winner with the fewest viable parses
 * first. That can take exponential time, and is refused past a budget. */
#pragma once

#include "base/run.h"
#include "ot/analysis/evidence.h"

typedef struct {
    bool is_consistent;
    size_t *parses; /* per winner: its place among the winner's parses; 0 if inconsistent */
    ErcSet *ercs;   /* the system's premises, then the pairs' under those parses */
    GArray *pairs;  /* size_t: the pair of each ERC after the premises */
} Account;

Account *account_new(const Evidence *evidence, const Run *run, GError **error);
void account_free(Account *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Account, account_free)

/* Of inconsistent evidence, pairs (size_t) that conflict, and would not without any one of them. */
GArray *account_conflict(const Account *account, const Evidence *evidence, const Run *run,
                         GError **error);

/* Of consistent evidence, conditions that hold whichever parses are right: every domination that
 * does, and those disjunctions of the account's own skeletal basis that do. */
ErcSet *account_necessities(const Account *account, const Evidence *evidence, const Run *run,
                            GError **error);
