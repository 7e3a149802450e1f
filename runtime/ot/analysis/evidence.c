#include "ot/analysis/evidence.h"

#include <string.h>

#include "base/error.h"
#include "base/table.h"
#include "ot/analysis/contenders.h"

static bool have_same_marks(const Tableau *tableau, size_t a, size_t b) {
    return tableau->n_columns == 0 || memcmp(tableau_row(tableau, a), tableau_row(tableau, b),
                                             tableau->n_columns * sizeof(Marks)) == 0;
}

/* Keeps one parse of each class of contenders: wherever another beats the other labels, so does
 * the winner of the tableau. If all are bounded they all stay, to be shown in the conflict. */
static bool prune_parses(GArray *parses, const Tableau *tableau, GError **error) {
    g_autoptr(Contenders) contenders = contenders_new(tableau, error);
    if (contenders == NULL) {
        return false;
    }
    g_autofree bool *is_taken = g_new0(bool, contenders->count);
    guint n_kept = 0;
    for (size_t i = 0; i < parses->len; i++) {
        size_t parse = g_array_index(parses, size_t, i);
        size_t class = contenders->class_of[parse];
        if (class != NOT_FOUND && !is_taken[class]) {
            is_taken[class] = true;
            g_array_index(parses, size_t, n_kept++) = parse;
        }
    }
    if (n_kept > 0) {
        g_array_set_size(parses, n_kept);
    }
    return true;
}

static bool add_winner(Evidence *evidence, size_t place, const Outputs *outputs, size_t output,
                       GError **error) {
    const Tableau *tableau = evidence->system->tableaux[place];
    Winner winner = {place, g_array_new(false, false, sizeof(size_t))};
    g_array_append_val(evidence->winners, winner);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        size_t other = outputs->of_candidate[i];
        if (other == output) {
            g_array_append_val(winner.parses, i);
        } else {
            Pair pair = {evidence->winners->len - 1, i, number_sign(&outputs->tokens[other]) > 0};
            g_array_append_val(evidence->pairs, pair);
        }
    }
    if (winner.parses->len > 1 && !prune_parses(winner.parses, tableau, error)) {
        return false;
    }
    evidence->n_ambiguous += winner.parses->len > 1;
    return true;
}

static bool add_tableau(Evidence *evidence, size_t place, GError **error) {
    g_autoptr(Outputs) outputs = outputs_new(evidence->system->tableaux[place]);
    if (!outputs_are_observed(outputs)) {
        return true;
    }
    for (size_t k = 0; k < outputs->count; k++) {
        if (outputs_is_winner(outputs, k) && !add_winner(evidence, place, outputs, k, error)) {
            return false;
        }
        if (evidence->pairs->len > PAIR_LIMIT) {
            return REFUSE(error,
                          "the observations make more than %d winner–loser pairs; drop the bounded "
                          "candidates with contenders()",
                          PAIR_LIMIT);
        }
    }
    evidence->n_variable += outputs_have_minority(outputs);
    return true;
}

static void winner_clear(void *winner) {
    g_array_unref(((Winner *)winner)->parses);
}

Evidence *evidence_new(const System *system, GError **error) {
    g_autoptr(Evidence) evidence = g_new0(Evidence, 1);
    evidence->system = system_ref(system);
    evidence->winners = g_array_new(false, false, sizeof(Winner));
    g_array_set_clear_func(evidence->winners, winner_clear);
    evidence->pairs = g_array_new(false, false, sizeof(Pair));
    for (size_t i = 0; i < system->n_tableaux; i++) {
        if (!add_tableau(evidence, i, error)) {
            return NULL;
        }
    }
    return evidence->winners->len > 0 || fail_unobserved(error) ? g_steal_pointer(&evidence) : NULL;
}

void evidence_free(Evidence *evidence) {
    if (evidence != NULL) {
        system_unref(evidence->system);
        g_array_unref(evidence->winners);
        g_array_unref(evidence->pairs);
        g_free(evidence);
    }
}

bool evidence_add_erc(ErcSet *set, const Evidence *evidence, size_t pair, size_t parse) {
    const Tableau *tableau = evidence_tableau(evidence, pair);
    size_t winner = winner_parse(evidence_winner(evidence, pair), parse);
    size_t loser = evidence_pair(evidence, pair)->loser;
    if (evidence_pair(evidence, pair)->may_tie && have_same_marks(tableau, winner, loser)) {
        return false;
    }
    erc_set_add_pair(set, tableau_row(tableau, winner), tableau_row(tableau, loser));
    return true;
}
