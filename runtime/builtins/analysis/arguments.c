/* Finding a ranking for observed winners, and arguing for it. */
#include "builtins/analysis/case.h"
#include "ot/analysis/basis.h"
#include "ot/analysis/conditions.h"
#include "ot/analysis/demotion.h"
#include "ot/analysis/phrase.h"

static Value *builtin_consistent(const Call *call, GError **error) {
    g_autoptr(Case) self = case_new(call, error);
    return self == NULL ? NULL : value_truth(self->account->is_consistent);
}

static void note_parses(const Call *call, const Case *self) {
    size_t count = self->evidence->n_ambiguous;
    if (count > 0) {
        interp_note(call->interp,
                    "%zu winner%s several possible structures; this rests on the first choice "
                    "that works, which ercs() shows, and others may work too",
                    count, count == 1 ? " has" : "s have");
    }
}

static bool name_faithfulness(Bits *faithfulness, const System *system, const Value *names,
                              GError **error) {
    for (size_t i = 0; i < sequence_length(names); i++) {
        Symbol name = constraint_name_from_value(list_item(names, i), error);
        if (name == NULL) {
            return false;
        }
        size_t column = tableau_find_column(system->heading, name);
        if (column == NOT_FOUND) {
            g_autofree Symbol *known = system_names(system);
            error_set(error, ERROR_INPUT, "no tableau has a constraint \"%s\"", name);
            error_suggest(error, name, known, system->n_constraints);
            return false;
        }
        bits_add(faithfulness, column);
    }
    return true;
}

static bool guess_faithfulness(Bits *faithfulness, const Call *call, const System *system,
                               GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    bool is_guess = false;
    for (size_t j = 0; j < system->n_constraints; j++) {
        const Column *column = &system->constraints[j];
        is_guess = is_guess || column->kind == CONSTRAINT_UNKNOWN;
        if (constraint_is_faithfulness(column)) {
            bits_add(faithfulness, j);
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", column->name);
        }
    }
    if (names->len == 0) {
        return FAIL(error, "a bias keeps faithfulness low, but no constraint looks like "
                           "faithfulness; list them with faithfulness: {...}");
    }
    if (is_guess) {
        interp_note(
            call->interp,
            "taken as faithfulness: %s; to change that, list them with faithfulness:", names->str);
    }
    return true;
}

static Value *builtin_rcd(const Call *call, GError **error) {
    Bias bias = (Bias)call_choice(call, 1);
    const Value *named = call->args[2];
    if (bias == BIAS_NONE && !value_is_none(named)) {
        return FAIL_NULL(error, "faithfulness: matters only with bias: \"bcd\" or \"lfcd\"");
    }
    g_autoptr(Case) self = case_new(call, error);
    if (self == NULL || !case_check(self, error)) {
        return NULL;
    }
    g_autofree Bits *faithfulness = g_new0(Bits, self->account->ercs->words);
    if (bias != BIAS_NONE &&
        !(value_is_none(named) ? guess_faithfulness(faithfulness, call, self->system, error)
                               : name_faithfulness(faithfulness, self->system, named, error))) {
        return NULL;
    }
    note_parses(call, self);
    g_autofree size_t *strata =
        demote(self->system, self->account->ercs, bias, faithfulness, call->run, error);
    return strata == NULL
               ? NULL
               : value_grammar((Grammar *)ranking_as_grammar(system_strata(self->system, strata)));
}

/* A table with a column for each constraint between the others. NULL-terminated lists. */
static Value *comparative_table(const System *system, const char *const *before,
                                const char *const *after, size_t n_rows, GError **error) {
    if (n_rows * (system->n_constraints + 3) > LIST_LENGTH_LIMIT) {
        return REFUSE_NULL(error,
                           "%zu pairs by %zu constraints is too large a table; ask for "
                           "minimal: true",
                           n_rows, system->n_constraints);
    }
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    for (; *before != NULL; before++) {
        g_ptr_array_add(headings, (void *)*before);
    }
    for (size_t j = 0; j < system->n_constraints; j++) {
        g_ptr_array_add(headings, (void *)system->constraints[j].name);
    }
    for (; after != NULL && *after != NULL; after++) {
        g_ptr_array_add(headings, (void *)*after);
    }
    return value_table((const char *const *)headings->pdata, headings->len);
}

static void append_preferences(Value *table, const ErcSet *set, size_t erc) {
    g_autoptr(Value) w = value_text("W");
    g_autoptr(Value) l = value_text("L");
    g_autoptr(Value) neither = value_text("");
    for (size_t j = 0; j < set->n_constraints; j++) {
        const Value *otherwise = bits_has(erc_l(set, erc), j) ? l : neither;
        table_append(table, value_ref(bits_has(erc_w(set, erc), j) ? w : otherwise));
    }
}

static Value *pair_table(const Case *self, size_t n_rows, GError **error) {
    static const char *const headings[] = {"input", "winner", "loser", NULL};
    return comparative_table(self->system, headings, NULL, n_rows, error);
}

/* A row for each of the winner's parses, or just for the one that the account chose. */
static void append_pair(Value *table, const Case *self, size_t pair) {
    const Tableau *tableau = evidence_tableau(self->evidence, pair);
    const Winner *winner = evidence_winner(self->evidence, pair);
    const Candidate *loser = &tableau->candidates[evidence_pair(self->evidence, pair)->loser];
    for (size_t k = 0; k < winner->parses->len; k++) {
        g_autoptr(ErcSet) erc = erc_set_new(self->system->n_constraints);
        if ((self->account->is_consistent && k != case_parse(self, pair)) ||
            !evidence_add_erc(erc, self->evidence, pair, k)) {
            continue;
        }
        table_append(table, value_text(tableau->input));
        table_append(
            table, value_text(candidate_structure(&tableau->candidates[winner_parse(winner, k)])));
        table_append(table, value_text(candidate_structure(loser)));
        append_preferences(table, erc, 0);
    }
}

static Value *all_pairs(const Case *self, GError **error) {
    Value *table = pair_table(self, self->evidence->pairs->len, error);
    for (size_t pair = 0; table != NULL && pair < self->evidence->pairs->len; pair++) {
        append_pair(table, self, pair);
    }
    return table;
}

static Value *support_text(const Case *self, const ErcSet *basis, size_t erc) {
    g_autoptr(GArray) support = basis_support(self->account->ercs, basis, erc);
    size_t n_premises = self->system->premises->count;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < support->len; i++) {
        size_t place = g_array_index(support, size_t, i);
        g_string_append(text, i == 0 ? "" : "; ");
        if (place < n_premises) {
            g_string_append(text, "the ranking given");
        } else {
            size_t pair = g_array_index(self->account->pairs, size_t, place - n_premises);
            case_append_pair(text, self, pair, case_parse(self, pair));
        }
    }
    return value_text_take(g_string_free(text, false));
}

static Value *basis_table(const Case *self, BasisKind kind, GError **error) {
    static const char *const before[] = {"argument", NULL};
    static const char *const after[] = {"support", NULL};
    g_autoptr(ErcSet) basis = basis_new(self->account->ercs, kind, self->run, error);
    Value *table =
        basis == NULL ? NULL : comparative_table(self->system, before, after, basis->count, error);
    for (size_t i = 0; table != NULL && i < basis->count; i++) {
        g_autoptr(Doc) phrase = erc_to_phrase(self->system->wording, basis, i);
        table_append(table, value_text_take(doc_to_line(phrase)));
        append_preferences(table, basis, i);
        table_append(table, support_text(self, basis, i));
    }
    return table;
}

static Value *builtin_ercs(const Call *call, GError **error) {
    g_autoptr(Case) self = case_new(call, error);
    if (self == NULL) {
        return NULL;
    }
    BasisKind kind = (BasisKind)call_choice(call, 2);
    bool is_minimal = value_as_truth(call->args[1]) || kind == BASIS_INFORMATIVE;
    if (is_minimal && !case_check(self, error)) {
        return NULL;
    }
    if (self->account->is_consistent) {
        note_parses(call, self);
    }
    return is_minimal ? basis_table(self, kind, error) : all_pairs(self, error);
}

static Value *builtin_conflict(const Call *call, GError **error) {
    g_autoptr(Case) self = case_new(call, error);
    if (self == NULL || self->account->is_consistent) {
        return self == NULL ? NULL : pair_table(self, 0, error);
    }
    g_autoptr(GArray) pairs = account_conflict(self->account, self->evidence, call->run, error);
    Value *table = pairs == NULL ? NULL : pair_table(self, pairs->len, error);
    if (table == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < pairs->len; i++) {
        append_pair(table, self, g_array_index(pairs, size_t, i));
    }
    table_add_note(table, "No ranking %sputs a W above all the Ls of every row%s.",
                   case_blames_prior(self, pairs) ? "that respects the one given " : "",
                   self->evidence->n_ambiguous > 0 ? ", whichever structure each winner has" : "");
    return table;
}

static Value *builtin_necessary(const Call *call, GError **error) {
    g_autoptr(Case) self = case_new(call, error);
    if (self == NULL || !case_check(self, error)) {
        return NULL;
    }
    g_autoptr(ErcSet) basis = account_necessities(self->account, self->evidence, call->run, error);
    if (basis == NULL) {
        return NULL;
    }
    for (size_t i = 0; self->evidence->n_ambiguous > 0 && i < self->account->ercs->count; i++) {
        const ErcSet *ercs = self->account->ercs;
        if (!erc_set_entails(basis, erc_w(ercs, i), erc_l(ercs, i))) {
            interp_note(call->interp, "these conditions hold whatever the winners' hidden "
                                      "structures are; each choice of structures needs more");
            break;
        }
    }
    return value_grammar(conditions_new(self->system, basis));
}

const Builtin argument_builtins[] = {
    {"consistent",
     builtin_consistent,
     "whether one ranking gives all the observed winners",
     {TABLEAUX("tableaux")}},
    {"rcd",
     builtin_rcd,
     "strata that give the observed winners, by constraint demotion: plain, BCD or LFCD",
     {TABLEAUX("tableaux"), CHOICE("bias", "none|bcd|lfcd"),
      OPTIONAL("faithfulness", TAKES_LIST, "none")}},
    {"ercs",
     builtin_ercs,
     "the comparative tableau of all winner–loser pairs, or with minimal: true their basis",
     {TABLEAUX("tableaux"), OPTIONAL("minimal", TAKES_TRUTH, "false"),
      CHOICE("basis", "skeletal|informative")}},
    {"conflict",
     builtin_conflict,
     "winner–loser pairs that no ranking satisfies, none of them spare; empty if one does",
     {TABLEAUX("tableaux")}},
    {"necessary",
     builtin_necessary,
     "the partial order that the observed winners entail, with any leftover disjunctions",
     {TABLEAUX("tableaux")}},
    {0},
};
