#include "ot/analysis/conditions.h"

#include "base/table.h"
#include "ot/analysis/basis.h"
#include "ot/analysis/phrase.h"
#include "ot/display.h"

typedef struct {
    Grammar grammar;
    System *system;
    ErcSet *basis;      /* NULL for a language */
    Typology *typology; /* NULL for anything else */
    size_t language;

    gsize is_ready;
    Ranking *order;
    ErcSet *disjunctions;
} Conditions;

static const GrammarType conditions_grammar;

static ErcSet *disjunctions_of(const ErcSet *basis) {
    ErcSet *disjunctions = erc_set_new(basis->n_constraints);
    for (size_t i = 0; i < basis->count; i++) {
        if (erc_is_disjunction(basis, i)) {
            erc_set_append(disjunctions, basis, i, 1);
        }
    }
    return disjunctions;
}

static ErcSet *find_basis(const Conditions *conditions) {
    if (conditions->basis != NULL) {
        return erc_set_copy(conditions->basis);
    }
    g_autoptr(ErcSet) ercs = typology_ercs(conditions->typology, conditions->language);
    return basis_new(ercs, BASIS_SKELETAL, NULL, NULL);
}

static const Conditions *worked_out(const Grammar *grammar) {
    Conditions *conditions = (Conditions *)grammar;
    if (g_once_init_enter(&conditions->is_ready)) {
        g_autoptr(ErcSet) basis = find_basis(conditions);
        conditions->order = system_entailed_order(conditions->system, basis);
        conditions->disjunctions = disjunctions_of(basis);
        g_once_init_leave(&conditions->is_ready, true);
    }
    return conditions;
}

Grammar *conditions_new(const System *system, const ErcSet *basis) {
    g_autoptr(ErcSet) disjunctions = disjunctions_of(basis);
    if (disjunctions->count == 0) {
        g_autoptr(Ranking) order = system_entailed_order(system, basis);
        return grammar_ref(ranking_as_grammar(order));
    }
    Conditions *conditions = grammar_new(&conditions_grammar, sizeof(Conditions));
    conditions->system = system_ref(system);
    conditions->basis = erc_set_copy(basis);
    return &conditions->grammar;
}

Grammar *conditions_of_language(const Typology *typology, size_t language) {
    Conditions *conditions = grammar_new(&conditions_grammar, sizeof(Conditions));
    conditions->system = system_ref(typology->lineup->system);
    conditions->typology = typology_ref(typology);
    conditions->language = language;
    return &conditions->grammar;
}

const Ranking *conditions_order(const Grammar *grammar) {
    return grammar->type == &conditions_grammar ? worked_out(grammar)->order
                                                : grammar_as_ranking(grammar);
}

const ErcSet *conditions_disjunctions(const Grammar *grammar) {
    return grammar->type == &conditions_grammar ? worked_out(grammar)->disjunctions : NULL;
}

static bool have_same_names(const Conditions *a, const Bits *in_a, const Conditions *b,
                            const Bits *in_b) {
    BITS_FOR_EACH(j, in_a, a->disjunctions->words) {
        size_t place = ranking_find(b->order, ranking_name(a->order, j));
        if (place == NOT_FOUND || !bits_has(in_b, place)) {
            return false;
        }
    }
    return bits_count(in_a, a->disjunctions->words) == bits_count(in_b, b->disjunctions->words);
}

static bool has_disjunction(const Conditions *conditions, const Conditions *other, size_t erc) {
    const ErcSet *own = conditions->disjunctions;
    for (size_t i = 0; i < own->count; i++) {
        if (have_same_names(conditions, erc_w(own, i), other, erc_w(other->disjunctions, erc)) &&
            have_same_names(conditions, erc_l(own, i), other, erc_l(other->disjunctions, erc))) {
            return true;
        }
    }
    return false;
}

/* A skeletal basis is unique, so equivalent conditions have the very same disjunctions. */
bool conditions_equal(const Grammar *a, const Grammar *b) {
    const ErcSet *of_a = conditions_disjunctions(a);
    const ErcSet *of_b = conditions_disjunctions(b);
    bool is_equal = of_a != NULL && of_b != NULL && of_a->count == of_b->count &&
                    ranking_equal(conditions_order(a), conditions_order(b));
    for (size_t i = 0; is_equal && i < of_b->count; i++) {
        is_equal = has_disjunction(worked_out(a), worked_out(b), i);
    }
    return is_equal;
}

void conditions_add_notes(Doc *doc, const Grammar *grammar) {
    const ErcSet *disjunctions = conditions_disjunctions(grammar);
    for (size_t i = 0; disjunctions != NULL && i < disjunctions->count; i++) {
        g_autoptr(Doc) phrase =
            erc_to_phrase(worked_out(grammar)->system->wording, disjunctions, i);
        g_autofree char *text = doc_to_line(phrase);
        doc_add_note(doc, "Also %s.", text);
    }
}

/* The class that wins under all the conditions' orders, or NOT_FOUND if that varies. */
static size_t find_sure_winner(const System *system, const Contenders *contenders) {
    g_autoptr(ErcSet) premises = erc_set_copy(system->premises);
    size_t winner = NOT_FOUND;
    for (size_t k = 0; k < contenders->count; k++) {
        if (contenders_can_win(premises, contenders, system->tableaux[0], contenders->firsts[k])) {
            if (winner != NOT_FOUND) {
                return NOT_FOUND;
            }
            winner = k;
        }
    }
    return winner;
}

static bool conditions_predict(const Grammar *grammar, const Tableau *tableau,
                               Number *probabilities, Run *run, GError **error) {
    const Conditions *conditions = worked_out(grammar);
    if (conditions->disjunctions->count == 0) {
        return ranking_grammar.predict(ranking_as_grammar(conditions->order), tableau,
                                       probabilities, run, error);
    }
    g_autoptr(System) system =
        system_new(&tableau, 1, conditions->order, conditions->disjunctions, error);
    g_autoptr(Contenders) contenders =
        system == NULL ? NULL : contenders_new(system->tableaux[0], error);
    if (contenders == NULL) {
        return false;
    }
    if (run->verify) {
        run_tally_check(run,
                        "tableaux under disjunctive conditions, which no second method covers");
    }
    size_t winner = find_sure_winner(system, contenders);
    if (winner != NOT_FOUND) {
        Number *chances = numbers_new(contenders->count);
        number_set_integer(&chances[winner], 1);
        contenders_share(probabilities, chances, contenders, tableau->n_candidates);
        numbers_free(chances, contenders->count);
        return true;
    }
    g_autoptr(Typology) typology = typology_new(system, BY_STRUCTURE, LANGUAGE_LIMIT, run, error);
    if (typology != NULL) {
        typology_marginals(probabilities, typology, 0);
    }
    return typology != NULL;
}

static Doc *conditions_show_tableau(const Grammar *grammar, const Tableau *tableau,
                                    const Number *probabilities) {
    const Conditions *conditions = worked_out(grammar);
    if (conditions->disjunctions->count == 0) {
        return ranked_tableau_to_document(tableau, conditions->order, probabilities);
    }
    /* Which mark is fatal depends on how the disjunctions are met. */
    Doc *doc = tableau_to_document(tableau, NULL, probabilities);
    g_autoptr(Doc) phrase = conditions_grammar.to_phrase(grammar);
    g_autofree char *text = doc_to_line(phrase);
    doc_add_note(doc, "Under %s.", text);
    return doc;
}

static Doc *conditions_to_phrase(const Grammar *grammar) {
    const Conditions *conditions = (const Conditions *)grammar;
    g_autoptr(ErcSet) basis = find_basis(conditions);
    return erc_set_to_phrase(conditions->system->wording, basis);
}

static void conditions_clear(Grammar *grammar) {
    Conditions *conditions = (Conditions *)grammar;
    system_unref(conditions->system);
    g_clear_pointer(&conditions->typology, typology_unref);
    g_clear_pointer(&conditions->order, ranking_unref);
    erc_set_free(conditions->basis);
    erc_set_free(conditions->disjunctions);
}

static const GrammarType conditions_grammar = {
    .name = "set of ranking conditions",
    .predict = conditions_predict,
    .show_tableau = conditions_show_tableau,
    .to_document = conditions_to_phrase,
    .to_phrase = conditions_to_phrase,
    .clear = conditions_clear,
};
