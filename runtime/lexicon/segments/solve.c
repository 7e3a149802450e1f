#include "lexicon/segments/solve.h"

#include <string.h>

#include "base/error.h"
#include "lexicon/segments/spelling.h"

/* The text that a's current piece is the same as. The other one's piece goes into d. */
typedef enum { LIKE_B, LIKE_C } Side;

enum { UNSOLVABLE = 1000, STEP_LIMIT = 100000000 };

/* How much of a, b and c has been read. */
typedef struct {
    guint8 a, of[2], side;
} State;

typedef struct {
    GPtrArray *a, *of[2]; /* letters, as Symbol */
    guint16 *cuts;        /* for each state, the fewest further cuts */
    bool *is_in_set;
    size_t steps;
    GString *solution;
    GPtrArray *solutions;
    const Run *run;
} Solver;

static GPtrArray *letters_of(const char *text) {
    GPtrArray *letters = g_ptr_array_new();
    for (const char *at = text; *at != '\0' && letters->len <= SOLVE_LENGTH_LIMIT;) {
        g_autofree char *letter = g_strndup(at, spelling_next_letter(at) - at);
        g_ptr_array_add(letters, (void *)symbol(letter));
        at += strlen(letter);
    }
    return letters;
}

static size_t state_index(const Solver *solver, State state) {
    size_t index = state.a * ((size_t)solver->of[LIKE_B]->len + 1) + state.of[LIKE_B];
    return (index * (solver->of[LIKE_C]->len + 1) + state.of[LIKE_C]) * 2 + state.side;
}

static int cuts_at(const Solver *solver, State state) {
    return solver->cuts[state_index(solver, state)];
}

/* The three moves: a letter of a is matched, a letter goes into d, or a new piece starts. */
static bool match(const Solver *solver, State *state) {
    const GPtrArray *like = solver->of[state->side];
    return state->a < solver->a->len && state->of[state->side] < like->len &&
           solver->a->pdata[state->a++] == like->pdata[state->of[state->side]++];
}

static Symbol emit(const Solver *solver, State *state) {
    const GPtrArray *source = solver->of[!state->side];
    return state->of[!state->side] < source->len ? source->pdata[state->of[!state->side]++] : NULL;
}

static State cut(State state) {
    state.side = !state.side;
    return state;
}

static bool is_final(const Solver *solver, State state) {
    return state.a == solver->a->len && state.of[LIKE_B] == solver->of[LIKE_B]->len &&
           state.of[LIKE_C] == solver->of[LIKE_C]->len;
}

static int cuts_within_piece(const Solver *solver, State state) {
    State matched = state;
    State emitted = state;
    int by_matching = match(solver, &matched) ? cuts_at(solver, matched) : UNSOLVABLE;
    int by_emitting = emit(solver, &emitted) != NULL ? cuts_at(solver, emitted) : UNSOLVABLE;
    return is_final(solver, state) ? 0 : MIN(by_matching, by_emitting);
}

static void count_cuts(Solver *solver) {
    for (size_t i = solver->a->len + 1; i-- > 0;) {
        for (size_t j = solver->of[LIKE_B]->len + 1; j-- > 0;) {
            for (size_t k = solver->of[LIKE_C]->len + 1; k-- > 0;) {
                State state = {i, {j, k}, LIKE_B};
                int like_b = cuts_within_piece(solver, state);
                int like_c = cuts_within_piece(solver, cut(state));
                solver->cuts[state_index(solver, state)] = MIN(like_b, like_c + 1);
                solver->cuts[state_index(solver, cut(state))] = MIN(like_c, like_b + 1);
            }
        }
    }
}

/* Adds the state to the set if it is new and needs just so many cuts. */
static void include(Solver *solver, GArray *states, State state, int cuts) {
    if (cuts_at(solver, state) == cuts && !solver->is_in_set[state_index(solver, state)]) {
        solver->is_in_set[state_index(solver, state)] = true;
        g_array_append_val(states, state);
    }
}

/* Adds the states that are reached with nothing put into d. */
static void close_set(Solver *solver, GArray *states) {
    for (size_t i = 0; i < states->len; i++) {
        State state = g_array_index(states, State, i);
        int cuts = cuts_at(solver, state);
        include(solver, states, cut(state), cuts - 1);
        if (match(solver, &state)) {
            include(solver, states, state, cuts);
        }
    }
    for (size_t i = 0; i < states->len; i++) {
        solver->is_in_set[state_index(solver, g_array_index(states, State, i))] = false;
    }
    solver->steps += states->len;
}

static GArray *states_after(Solver *solver, const GArray *states, Symbol letter) {
    GArray *after = g_array_new(FALSE, FALSE, sizeof(State));
    for (size_t i = 0; i < states->len; i++) {
        State state = g_array_index(states, State, i);
        int cuts = cuts_at(solver, state);
        if (emit(solver, &state) == letter) {
            include(solver, after, state, cuts);
        }
    }
    return after;
}

/* Lists the solutions that start with the letters so far, which lead to just these states. */
static bool list_solutions(Solver *solver, GArray *states, GError **error) {
    close_set(solver, states);
    if (solver->solutions->len == SOLUTION_LIMIT || solver->steps > STEP_LIMIT) {
        return REFUSE(error, "this analogy has too many equally simple solutions to list");
    }
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    size_t length = solver->solution->len;
    for (size_t i = 0; i < states->len; i++) {
        State state = g_array_index(states, State, i);
        if (is_final(solver, state)) {
            g_ptr_array_add(solver->solutions, g_strdup(solver->solution->str));
            break; /* all solutions have the same length */
        }
        Symbol letter = emit(solver, &state);
        if (letter != NULL && !g_ptr_array_find(tried, letter, NULL)) {
            g_ptr_array_add(tried, (void *)letter);
            g_autoptr(GArray) after = states_after(solver, states, letter);
            g_string_append(solver->solution, letter);
            if (after->len > 0 && !list_solutions(solver, after, error)) {
                return false;
            }
            g_string_truncate(solver->solution, length);
        }
    }
    return run_continues(solver->run, error);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *solve_analogy(const char *a, const char *b, const char *c, const Run *run,
                         GError **error) {
    g_autoptr(GPtrArray) of_a = letters_of(a);
    g_autoptr(GPtrArray) of_b = letters_of(b);
    g_autoptr(GPtrArray) of_c = letters_of(c);
    if (MAX(of_a->len, MAX(of_b->len, of_c->len)) > SOLVE_LENGTH_LIMIT) {
        return REFUSE_NULL(error, "the words of an analogy have at most %d letters each",
                           SOLVE_LENGTH_LIMIT);
    }
    size_t n_states = (size_t)2 * (of_a->len + 1) * (of_b->len + 1) * (of_c->len + 1);
    g_autofree guint16 *cuts = g_new(guint16, n_states);
    g_autofree bool *is_in_set = g_new0(bool, n_states);
    g_autoptr(GString) solution = g_string_new(NULL);
    g_autoptr(GPtrArray) solutions = g_ptr_array_new_with_free_func(g_free);
    Solver solver = {of_a, {of_b, of_c}, cuts, is_in_set, 0, solution, solutions, run};
    count_cuts(&solver);

    State start = {0, {0, 0}, LIKE_B};
    int fewest = MIN(cuts_at(&solver, start), cuts_at(&solver, cut(start)));
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(State));
    include(&solver, states, start, fewest);
    include(&solver, states, cut(start), fewest);
    if (fewest < UNSOLVABLE && !list_solutions(&solver, states, error)) {
        return NULL;
    }
    g_ptr_array_sort(solutions, compare_texts);
    return g_steal_pointer(&solutions);
}
