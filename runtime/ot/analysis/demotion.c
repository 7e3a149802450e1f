#include "ot/analysis/demotion.h"

#include <string.h>

#include "base/error.h"

/* In ERCs read while BCD tries subsets: a few seconds. */
static const size_t SUBSET_BUDGET = 1000000000;

typedef struct {
    const System *system;
    const Bits *faithfulness;
    const Run *run;
    size_t words;
    ErcSet *unmet;
    Bits *placed;
    size_t work;
} Demotion;

static bool is_empty(const Bits *set, size_t words) {
    return bits_next(set, words, 0) == SIZE_MAX;
}

/* The unplaced constraints that prefer no loser still to be explained. */
static void find_rankable(const Demotion *state, const Bits *placed, Bits *rankable) {
    erc_set_blocked(state->unmet, placed, rankable);
    for (size_t w = 0; w < state->words; w++) {
        size_t n_here = state->system->n_constraints - w * WORD_BITS;
        Bits all = n_here >= WORD_BITS ? ~(Bits)0 : ((Bits)1 << n_here) - 1;
        rankable[w] = all & ~rankable[w] & ~placed[w];
    }
}

/* Narrows the stratum to its members in (or, with `wanted` false, outside) the set, if any are. */
static bool favour(Bits *stratum, const Bits *set, bool wanted, size_t words) {
    Bits any = 0;
    for (size_t w = 0; w < words; w++) {
        any |= stratum[w] & (wanted ? set[w] : ~set[w]);
    }
    for (size_t w = 0; any != 0 && w < words; w++) {
        stratum[w] &= wanted ? set[w] : ~set[w];
    }
    return any != 0;
}

static bool favour_active(const Demotion *state, Bits *stratum) {
    g_autofree Bits *active = g_new0(Bits, state->words);
    for (size_t i = 0; i < state->unmet->count; i++) {
        bits_unite(active, erc_w(state->unmet, i), state->words);
    }
    return favour(stratum, active, true, state->words);
}

/* How many markedness constraints can be ranked after these, before any more faithfulness. */
static size_t count_freed(Demotion *state, const Bits *chosen) {
    Bits *placed = g_newa(Bits, state->words);
    Bits *next = g_newa(Bits, state->words);
    memcpy(placed, state->placed, state->words * sizeof(Bits));
    bits_unite(placed, chosen, state->words);
    for (size_t freed = 0;; freed += bits_count(next, state->words)) {
        state->work += (state->unmet->count + 20) * state->words;
        find_rankable(state, placed, next);
        if (!favour(next, state->faithfulness, false, state->words)) {
            return freed;
        }
        bits_unite(placed, next, state->words);
    }
}

/* The next way to pick `size` increasing numbers below `count`; false after the last. */
static bool next_combination(size_t *picks, size_t size, size_t count) {
    for (size_t i = size; i-- > 0;) {
        if (picks[i] < count - size + i) {
            picks[i]++;
            for (size_t k = i + 1; k < size; k++) {
                picks[k] = picks[k - 1] + 1;
            }
            return true;
        }
    }
    return false;
}

/* BCD: the fewest faithfulness constraints that free some markedness and, of such sets, the first
 * that frees the most. */
static bool choose_gang(Demotion *state, Bits *stratum, GError **error) {
    if (count_freed(state, stratum) == 0) {
        return true;
    }
    size_t count = 0;
    g_autofree size_t *members = g_new(size_t, bits_count(stratum, state->words));
    BITS_FOR_EACH(j, stratum, state->words) {
        members[count++] = j;
    }
    g_autofree size_t *picks = g_new(size_t, count);
    Bits *gang = g_newa(Bits, state->words);
    for (size_t size = 1, most = 0; most == 0 && size < count; size++) {
        for (size_t i = 0; i < size; i++) {
            picks[i] = i;
        }
        do {
            if (state->work > SUBSET_BUDGET) {
                return REFUSE(error,
                              "BCD has too many sets of %zu among %zu faithfulness constraints "
                              "to try; bias: \"lfcd\" needs no search",
                              size, count);
            }
            if (!run_continues(state->run, error)) {
                return false;
            }
            memset(gang, 0, state->words * sizeof(Bits));
            for (size_t i = 0; i < size; i++) {
                bits_add(gang, members[picks[i]]);
            }
            size_t freed = count_freed(state, gang);
            if (freed > most) {
                most = freed;
                memcpy(stratum, gang, state->words * sizeof(Bits));
            }
        } while (next_combination(picks, size, count));
    }
    return true;
}

/* Whether no candidate violates `specific` more than `general`, and some violate it less. */
static bool is_more_specific(const System *system, size_t specific, size_t general) {
    bool differs = false;
    for (size_t t = 0; t < system->n_tableaux; t++) {
        const Tableau *tableau = system->tableaux[t];
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            const Marks *row = tableau_row(tableau, i);
            if (row[specific] > row[general]) {
                return false;
            }
            differs = differs || row[specific] < row[general];
        }
    }
    return differs;
}

static void favour_specific(const Demotion *state, Bits *stratum) {
    g_autofree Bits *general = g_new0(Bits, state->words);
    BITS_FOR_EACH(j, stratum, state->words) {
        BITS_FOR_EACH(other, stratum, state->words) {
            if (other != j && is_more_specific(state->system, other, j)) {
                bits_add(general, j);
                break;
            }
        }
    }
    favour(stratum, general, false, state->words);
}

/* The fewest other faithfulness constraints, more general ones aside, with which a constraint
 * shares the work of excluding some loser. */
static size_t count_helpers(const Demotion *state, size_t constraint) {
    g_autofree Bits *helpers = g_new0(Bits, state->words);
    BITS_FOR_EACH(j, state->faithfulness, state->words) {
        if (j != constraint && !is_more_specific(state->system, constraint, j)) {
            bits_add(helpers, j);
        }
    }
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < state->unmet->count; i++) {
        const Bits *w = erc_w(state->unmet, i);
        if (bits_has(w, constraint)) {
            size_t count = 0;
            for (size_t k = 0; k < state->words; k++) {
                count += (size_t)__builtin_popcountll(w[k] & helpers[k]);
            }
            fewest = MIN(fewest, count);
        }
    }
    return fewest;
}

static void favour_autonomous(const Demotion *state, Bits *stratum) {
    g_autofree Bits *best = g_new0(Bits, state->words);
    size_t fewest = SIZE_MAX;
    BITS_FOR_EACH(j, stratum, state->words) {
        size_t helpers = count_helpers(state, j);
        if (helpers < fewest) {
            fewest = helpers;
            memset(best, 0, state->words * sizeof(Bits));
        }
        if (helpers == fewest) {
            bits_add(best, j);
        }
    }
    favour(stratum, best, true, state->words);
}

static bool apply_bias(Demotion *state, Bias bias, Bits *stratum, GError **error) {
    if (bias == BIAS_NONE || favour(stratum, state->faithfulness, false, state->words) ||
        !favour_active(state, stratum)) {
        return true;
    }
    if (bias == BIAS_BCD) {
        return choose_gang(state, stratum, error);
    }
    favour_specific(state, stratum);
    favour_autonomous(state, stratum);
    return true;
}

static void place(Demotion *state, const Bits *stratum) {
    ErcSet *unmet = state->unmet;
    bits_unite(state->placed, stratum, state->words);
    size_t count = 0;
    for (size_t i = 0; i < unmet->count; i++) {
        if (!erc_is_met(unmet, i, stratum)) {
            memmove(erc_w(unmet, count++), erc_w(unmet, i), 2 * state->words * sizeof(Bits));
        }
    }
    unmet->count = count;
}

size_t *demote(const System *system, const ErcSet *ercs, Bias bias, const Bits *faithfulness,
               const Run *run, GError **error) {
    g_autoptr(ErcSet) unmet = erc_set_copy(ercs);
    g_autofree Bits *placed = g_new0(Bits, ercs->words);
    g_autofree Bits *stratum = g_new0(Bits, ercs->words);
    g_autofree size_t *strata = g_new0(size_t, system->n_constraints + 1);
    Demotion state = {system, faithfulness, run, ercs->words, unmet, placed, 0};
    for (size_t level = 0;; level++) {
        find_rankable(&state, placed, stratum);
        if (is_empty(stratum, state.words)) {
            return g_steal_pointer(&strata);
        }
        if (!run_continues(run, error) || !apply_bias(&state, bias, stratum, error)) {
            return NULL;
        }
        BITS_FOR_EACH(j, stratum, state.words) {
            strata[j] = level;
        }
        place(&state, stratum);
    }
}

bool constraint_is_faithfulness(const Column *column) {
    static const char *const prefixes[] = {"max", "dep",   "ident", "id(", "id-",
                                           "id[", "faith", "*map",  "f:"};
    if (column->kind == CONSTRAINT_IO || column->kind == CONSTRAINT_OO) {
        return true;
    }
    for (size_t i = 0; column->kind == CONSTRAINT_UNKNOWN && i < G_N_ELEMENTS(prefixes); i++) {
        if (g_ascii_strncasecmp(column->name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}
