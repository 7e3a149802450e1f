#include "ot/analysis/consistency.h"

#include "base/error.h"
#include "base/table.h"
#include "ot/analysis/basis.h"
#include "ot/analysis/subset.h"

/* In ERCs read by the consistency checks of one question: a few seconds. */
static const size_t SEARCH_BUDGET = 500000000;

/* A winner with several parses, and what each of them demands. */
typedef struct {
    size_t winner;
    GPtrArray *demands; /* ErcSet */
    size_t chosen;      /* or NOT_FOUND */
} Choice;

typedef struct {
    const Evidence *evidence;
    const Run *run;
    ErcSet *known;   /* from the premises, unambiguous winners and the choices made */
    GArray *choices; /* Choice */
    size_t work;
} Puzzle;

static void choice_clear(void *choice) {
    g_ptr_array_unref(((Choice *)choice)->demands);
}

static void puzzle_clear(Puzzle *puzzle) {
    g_clear_pointer(&puzzle->known, erc_set_free);
    g_clear_pointer(&puzzle->choices, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Puzzle, puzzle_clear)

static Choice *puzzle_choice(const Puzzle *puzzle, size_t index) {
    return &g_array_index(puzzle->choices, Choice, index);
}

static void add_choice(Puzzle *puzzle, size_t pair) {
    const Evidence *evidence = puzzle->evidence;
    Choice choice = {evidence_pair(evidence, pair)->winner,
                     g_ptr_array_new_with_free_func((GDestroyNotify)erc_set_free), NOT_FOUND};
    for (size_t k = 0; k < evidence_winner(evidence, pair)->parses->len; k++) {
        g_ptr_array_add(choice.demands, erc_set_new(puzzle->known->n_constraints));
    }
    g_array_append_val(puzzle->choices, choice);
}

/* The search reads each set many times, so what it entails is dropped first. */
static bool shrink(ErcSet **set, const Run *run, GError **error) {
    if (!erc_set_is_consistent(*set)) {
        (*set)->count = 0;
        erc_set_add(*set);
        return true;
    }
    ErcSet *reduced = erc_set_reduce(*set, run, error);
    if (reduced == NULL) {
        return false;
    }
    erc_set_free(*set);
    *set = reduced;
    return true;
}

static bool shrink_all(Puzzle *puzzle, GError **error) {
    for (size_t i = 0; i < puzzle->choices->len; i++) {
        GPtrArray *demands = puzzle_choice(puzzle, i)->demands;
        for (size_t k = 0; k < demands->len; k++) {
            if (!shrink((ErcSet **)&demands->pdata[k], puzzle->run, error)) {
                return false;
            }
        }
    }
    return puzzle->choices->len == 0 || shrink(&puzzle->known, puzzle->run, error);
}

/* Starts afresh on some of the pairs, or on the first `n_pairs` if `pairs` is NULL. */
static bool puzzle_pose(Puzzle *puzzle, const size_t *pairs, size_t n_pairs, GError **error) {
    const Evidence *evidence = puzzle->evidence;
    puzzle_clear(puzzle);
    puzzle->known = erc_set_copy(evidence->system->premises);
    puzzle->choices = g_array_new(false, false, sizeof(Choice));
    g_array_set_clear_func(puzzle->choices, choice_clear);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < n_pairs; i++) {
        size_t pair = pairs == NULL ? i : pairs[i];
        const Winner *winner = evidence_winner(evidence, pair);
        if (winner->parses->len == 1) {
            evidence_add_erc(puzzle->known, evidence, pair, 0);
            continue;
        }
        if (!g_hash_table_contains(places, winner)) {
            g_hash_table_insert(places, (void *)winner, GSIZE_TO_POINTER(puzzle->choices->len));
            add_choice(puzzle, pair);
        }
        Choice *choice =
            puzzle_choice(puzzle, GPOINTER_TO_SIZE(g_hash_table_lookup(places, winner)));
        for (size_t k = 0; k < winner->parses->len; k++) {
            evidence_add_erc(g_ptr_array_index(choice->demands, k), evidence, pair, k);
        }
    }
    return shrink_all(puzzle, error);
}

/* The first parse from `from` on that agrees with what is known, or NOT_FOUND. */
static size_t next_viable(Puzzle *puzzle, const Choice *choice, size_t from) {
    size_t count = puzzle->known->count;
    for (size_t k = from; k < choice->demands->len; k++) {
        const ErcSet *demand = g_ptr_array_index(choice->demands, k);
        erc_set_append(puzzle->known, demand, 0, demand->count);
        puzzle->work += puzzle->known->count + 1;
        bool is_viable = erc_set_is_consistent(puzzle->known);
        puzzle->known->count = count;
        if (is_viable) {
            return k;
        }
    }
    return NOT_FOUND;
}

/* The open choice with the fewest viable parses, or NULL once all are made. */
static Choice *most_constrained(Puzzle *puzzle) {
    Choice *best = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < puzzle->choices->len && fewest > 1; i++) {
        Choice *choice = puzzle_choice(puzzle, i);
        if (choice->chosen != NOT_FOUND) {
            continue;
        }
        size_t viable = 0;
        for (size_t k = next_viable(puzzle, choice, 0); k != NOT_FOUND && ++viable < fewest;) {
            k = next_viable(puzzle, choice, k + 1);
        }
        if (viable < fewest) {
            best = choice;
            fewest = viable;
        }
    }
    return best;
}

/* A choice that has been made, and how much was known before it. */
typedef struct {
    Choice *choice;
    size_t n_known;
} Decision;

/* Adds what a parse demands and is not known yet, which keeps the checks short. */
static void learn(Puzzle *puzzle, const ErcSet *demand) {
    for (size_t i = 0; i < demand->count; i++) {
        if (!erc_set_entails(puzzle->known, erc_w(demand, i), erc_l(demand, i))) {
            erc_set_append(puzzle->known, demand, i, 1);
        }
    }
}

/* Moves the last decision that can move on to its next viable parse, undoing those after it. */
static bool advance(Puzzle *puzzle, GArray *decisions) {
    for (; decisions->len > 0; g_array_set_size(decisions, decisions->len - 1)) {
        const Decision *last = &g_array_index(decisions, Decision, decisions->len - 1);
        Choice *choice = last->choice;
        puzzle->known->count = last->n_known;
        choice->chosen =
            next_viable(puzzle, choice, choice->chosen == NOT_FOUND ? 0 : choice->chosen + 1);
        if (choice->chosen != NOT_FOUND) {
            learn(puzzle, g_ptr_array_index(choice->demands, choice->chosen));
            return true;
        }
    }
    return false;
}

/* If it is solved, the choices stay made and their demands known. */
static bool puzzle_solve(Puzzle *puzzle, bool *is_solved, GError **error) {
    for (size_t i = 0; i < puzzle->choices->len; i++) {
        puzzle_choice(puzzle, i)->chosen = NOT_FOUND;
    }
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(Decision));
    for (*is_solved = erc_set_is_consistent(puzzle->known); *is_solved;
         *is_solved = advance(puzzle, decisions)) {
        Decision decision = {most_constrained(puzzle), puzzle->known->count};
        if (decision.choice == NULL) {
            break;
        }
        if (puzzle->work > SEARCH_BUDGET) {
            return REFUSE(error,
                          "the hidden structures of %zu winners leave too many combinations to "
                          "try; give part of the ranking with under, or observe fewer inputs",
                          puzzle->evidence->n_ambiguous);
        }
        if (!run_continues(puzzle->run, error)) {
            return false;
        }
        g_array_append_val(decisions, decision);
    }
    return true;
}

Account *account_new(const Evidence *evidence, const Run *run, GError **error) {
    g_autoptr(Account) account = g_new0(Account, 1);
    account->parses = g_new0(size_t, evidence->winners->len);
    account->ercs = erc_set_copy(evidence->system->premises);
    account->pairs = g_array_new(false, false, sizeof(size_t));
    g_auto(Puzzle) puzzle = {.evidence = evidence, .run = run};
    if (!puzzle_pose(&puzzle, NULL, evidence->pairs->len, error) ||
        !puzzle_solve(&puzzle, &account->is_consistent, error)) {
        return NULL;
    }
    for (size_t i = 0; account->is_consistent && i < puzzle.choices->len; i++) {
        account->parses[puzzle_choice(&puzzle, i)->winner] = puzzle_choice(&puzzle, i)->chosen;
    }
    for (size_t pair = 0; pair < evidence->pairs->len; pair++) {
        size_t parse = account->parses[evidence_pair(evidence, pair)->winner];
        if (evidence_add_erc(account->ercs, evidence, pair, parse)) {
            g_array_append_val(account->pairs, pair);
        }
    }
    return g_steal_pointer(&account);
}

void account_free(Account *account) {
    if (account != NULL) {
        g_free(account->parses);
        erc_set_free(account->ercs);
        g_array_unref(account->pairs);
        g_free(account);
    }
}

static bool pairs_conflict(void *data, const size_t *pairs, size_t n_pairs, bool *holds,
                           GError **error) {
    bool is_solved = false;
    bool ok = puzzle_pose(data, pairs, n_pairs, error) && puzzle_solve(data, &is_solved, error);
    *holds = !is_solved;
    return ok;
}

/* The pairs (size_t) that may take part in a conflict. Strong ones make short conflicts. */
static GArray *find_suspects(const Account *account, const Evidence *evidence) {
    GArray *suspects = g_array_new(false, false, sizeof(size_t));
    if (evidence->n_ambiguous > 0) {
        for (size_t pair = 0; pair < evidence->pairs->len; pair++) {
            g_array_append_val(suspects, pair);
        }
        return suspects;
    }
    size_t n_premises = evidence->system->premises->count;
    Bits *placed = g_newa(Bits, account->ercs->words);
    erc_set_demote(account->ercs, NULL, placed);
    g_autofree size_t *places = erc_set_by_strength(account->ercs);
    for (size_t i = 0; i < account->ercs->count; i++) {
        if (places[i] >= n_premises && !erc_is_met(account->ercs, places[i], placed)) {
            g_array_append_val(suspects,
                               g_array_index(account->pairs, size_t, places[i] - n_premises));
        }
    }
    return suspects;
}

GArray *account_conflict(const Account *account, const Evidence *evidence, const Run *run,
                         GError **error) {
    g_autoptr(GArray) suspects = find_suspects(account, evidence);
    g_auto(Puzzle) puzzle = {.evidence = evidence, .run = run};
    return minimal_subset((const size_t *)(void *)suspects->data, suspects->len, pairs_conflict,
                          &puzzle, error);
}

/* Keeps "some of `w` dominates `lower`" if no parses allow `lower` above them all. */
static bool keep_if_necessary(ErcSet *kept, Puzzle *puzzle, const Bits *w, size_t lower,
                              GError **error) {
    size_t n_known = puzzle->known->count;
    BITS_FOR_EACH(j, w, kept->words) {
        erc_set_add_domination(puzzle->known, lower, j);
    }
    bool is_solved = false;
    bool ok = puzzle_solve(puzzle, &is_solved, error);
    puzzle->known->count = n_known;
    if (ok && !is_solved) {
        size_t erc = erc_set_add(kept);
        bits_unite(erc_w(kept, erc), w, kept->words);
        bits_add(erc_l(kept, erc), lower);
    }
    return ok;
}

/* Adds to a basis an ERC for each constraint and all that it must dominate. */
static void add_dominations(ErcSet *set) {
    g_autoptr(ErcSet) basis = erc_set_copy(set);
    Bits *placed = g_newa(Bits, set->words);
    for (size_t higher = 0; higher < set->n_constraints; higher++) {
        size_t erc = erc_set_add(set);
        bits_add(erc_w(set, erc), higher);
        erc_set_demote(basis, erc_w(set, erc), placed);
        erc_set_blocked(basis, placed, erc_l(set, erc));
        bits_remove(erc_l(set, erc), higher);
    }
}

ErcSet *account_necessities(const Account *account, const Evidence *evidence, const Run *run,
                            GError **error) {
    g_autoptr(ErcSet) own = basis_new(account->ercs, BASIS_SKELETAL, run, error);
    if (own == NULL || evidence->n_ambiguous == 0) {
        return g_steal_pointer(&own);
    }
    add_dominations(own);
    g_auto(Puzzle) puzzle = {.evidence = evidence, .run = run};
    if (!puzzle_pose(&puzzle, NULL, evidence->pairs->len, error)) {
        return NULL;
    }
    g_autoptr(ErcSet) kept = erc_set_copy(puzzle.known);
    for (size_t i = 0; i < own->count; i++) {
        BITS_FOR_EACH(lower, erc_l(own, i), own->words) {
            if (!keep_if_necessary(kept, &puzzle, erc_w(own, i), lower, error)) {
                return NULL;
            }
        }
    }
    return basis_new(kept, BASIS_SKELETAL, run, error);
}
