#include "ot/ranking.h"

#include "base/error.h"
#include "base/table.h"
#include "ot/display.h"
#include "ot/exact.h"

/* Its two bit matrices then take 25 MB. */
enum { RANKING_ELEMENT_LIMIT = 10000 };

struct Ranking {
    Grammar grammar;
    size_t size;
    Symbol *names;
    GHashTable *places; /* name to place + 1 */
    size_t *elements;
    Poset *poset;
    bool *is_required;
    Number *copies;         /* or NULL when each is 1 */
    Number *element_copies; /* per element: those of all its names */
};

/* Takes `elements`, which are those of the closed poset. */
static Ranking *ranking_from_poset(const Symbol *names, size_t n_names, size_t *elements,
                                   const Poset *poset) {
    Ranking *ranking = grammar_new(&ranking_grammar, sizeof(Ranking));
    ranking->size = n_names;
    ranking->names = g_memdup2(names, n_names * sizeof(Symbol));
    ranking->places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < n_names; i++) {
        g_hash_table_insert(ranking->places, (void *)names[i], GSIZE_TO_POINTER(i + 1));
    }
    ranking->poset = poset_quotient(poset, elements, n_names);
    ranking->elements = elements;
    ranking->is_required = g_new0(bool, n_names);
    ranking->element_copies = numbers_new(ranking->poset->size);
    for (size_t i = 0; i < n_names; i++) {
        mpz_ptr count = mpq_numref(ranking->element_copies[elements[i]].ratio);
        mpz_add_ui(count, count, 1);
    }
    return ranking;
}

static void spell_cycle(GError **error, const GArray *cycle, const Symbol *names, size_t n_names,
                        const size_t *elements) {
    g_autoptr(GString) chain = g_string_new(NULL);
    for (size_t step = 0; step <= cycle->len; step++) {
        size_t element = g_array_index(cycle, size_t, step == cycle->len ? 0 : step), i = 0;
        while (i + 1 < n_names && elements[i] != element) {
            i++;
        }
        g_string_append_printf(chain, "%s%s", step == 0 ? "" : " ≫ ", names[i]);
    }
    error_set(error, ERROR_INPUT, "the ranking has a cycle: %s", chain->str);
}

/* Gives one element to the names that are in just the same links; returns how many there are. */
static size_t partition_by_links(size_t *elements, size_t n_names, const Link *links,
                                 size_t n_links) {
    size_t n_parts = 1;
    g_autoptr(GHashTable) renamed = g_hash_table_new(NULL, NULL);
    for (const Link *link = links; link < links + n_links; link++) {
        size_t first_new = n_parts;
        g_hash_table_remove_all(renamed);
        for (size_t m = 0; m < link->n_members; m++) {
            size_t *element = &elements[link->members[m]];
            if (*element < first_new) {
                void *old = GSIZE_TO_POINTER(*element);
                if (!g_hash_table_contains(renamed, old)) {
                    g_hash_table_insert(renamed, old, GSIZE_TO_POINTER(n_parts++));
                }
                *element = GPOINTER_TO_SIZE(g_hash_table_lookup(renamed, old));
            }
        }
    }
    g_autofree size_t *numbers = g_new0(size_t, n_parts);
    size_t count = 0;
    for (size_t i = 0; i < n_names; i++) {
        if (numbers[elements[i]] == 0) {
            numbers[elements[i]] = ++count;
        }
        elements[i] = numbers[elements[i]] - 1;
    }
    return count;
}

static void relate_links(Poset *poset, const size_t *elements, const Link *higher,
                         const Link *lower) {
    g_autofree Bits *tops = g_new0(Bits, poset->words);
    g_autofree Bits *bottoms = g_new0(Bits, poset->words);
    for (size_t m = 0; m < higher->n_members; m++) {
        bits_add(tops, elements[higher->members[m]]);
    }
    for (size_t m = 0; m < lower->n_members; m++) {
        bits_add(bottoms, elements[lower->members[m]]);
    }
    BITS_FOR_EACH(top, tops, poset->words) {
        bits_unite(poset_below(poset, top), bottoms, poset->words);
    }
    BITS_FOR_EACH(bottom, bottoms, poset->words) {
        bits_unite(poset_above(poset, bottom), tops, poset->words);
    }
}

Ranking *ranking_new_chains(const Symbol *names, size_t n_names, const Link *links, size_t n_links,
                            GError **error) {
    g_autofree size_t *elements = g_new0(size_t, n_names);
    size_t n_elements = partition_by_links(elements, n_names, links, n_links);
    if (n_elements > RANKING_ELEMENT_LIMIT) {
        return REFUSE_NULL(error,
                           "the ranking puts constraints in %zu different places, and the limit "
                           "is %d; a stratum counts as one",
                           n_elements, RANKING_ELEMENT_LIMIT);
    }
    g_autoptr(Poset) poset = poset_new(n_elements);
    const Link *higher = NULL;
    for (const Link *link = links; link < links + n_links; link++) {
        if (link->n_members > 0) { /* a chain passes through an empty stratum */
            if (higher) {
                relate_links(poset, elements, higher, link);
            }
            higher = link;
        }
        higher = link->ends_chain ? NULL : higher;
    }
    g_autoptr(GArray) cycle = poset_close(poset);
    if (cycle) {
        spell_cycle(error, cycle, names, n_names, elements);
        return NULL;
    }
    return ranking_from_poset(names, n_names, g_steal_pointer(&elements), poset);
}

Ranking *ranking_new(const Symbol *names, size_t n_names, const Domination *dominations,
                     size_t n_dominations, GError **error) {
    g_autofree Link *links = g_new(Link, 2 * n_dominations + 1);
    for (size_t d = 0; d < n_dominations; d++) {
        links[2 * d] = (Link){&dominations[d].higher, 1, false};
        links[2 * d + 1] = (Link){&dominations[d].lower, 1, true};
    }
    return ranking_new_chains(names, n_names, links, 2 * n_dominations, error);
}

Ranking *ranking_new_strata(const Symbol *names, const size_t *strata, size_t n_names) {
    g_autoptr(Poset) chain = poset_new_chain(strata, n_names);
    return ranking_from_poset(names, n_names, g_memdup2(strata, n_names * sizeof *strata), chain);
}

void ranking_set_copies(Ranking *ranking, size_t index, mpq_srcptr copies) {
    if (!ranking->copies) {
        ranking->copies = numbers_new(ranking->size);
        for (size_t i = 0; i < ranking->size; i++) {
            number_set_integer(&ranking->copies[i], 1);
        }
    }
    if (!mpq_equal(ranking->copies[index].ratio, copies)) {
        mpq_ptr total = ranking->element_copies[ranking->elements[index]].ratio;
        mpq_sub(total, total, ranking->copies[index].ratio);
        mpq_add(total, total, copies);
        number_set_ratio(&ranking->copies[index], copies);
    }
}

void ranking_require(Ranking *ranking, size_t index) {
    ranking->is_required[index] = true;
}

bool ranking_requires(const Ranking *ranking, size_t index) {
    return ranking->is_required[index];
}

Ranking *ranking_copy(const Ranking *ranking) {
    size_t *elements = g_memdup2(ranking->elements, ranking->size * sizeof *elements);
    Ranking *copy = ranking_from_poset(ranking->names, ranking->size, elements, ranking->poset);
    for (size_t i = 0; i < ranking->size; i++) {
        copy->is_required[i] = ranking->is_required[i];
        if (ranking->copies) {
            ranking_set_copies(copy, i, ranking->copies[i].ratio);
        }
    }
    return copy;
}

bool ranking_equal(const Ranking *a, const Ranking *b) {
    size_t n_elements = a->poset->size;
    if (a->size != b->size || n_elements != b->poset->size) {
        return false;
    }
    g_autofree size_t *images = g_new0(size_t, n_elements); /* b's element + 1 */
    for (size_t i = 0; i < a->size; i++) {
        size_t place = ranking_find(b, a->names[i]), *image = &images[a->elements[i]];
        if (place == NOT_FOUND || (*image != 0 && *image != b->elements[place] + 1)) {
            return false;
        }
        *image = b->elements[place] + 1;
    }
    for (size_t x = 0; x < n_elements; x++) {
        for (size_t y = 0; y < n_elements; y++) {
            if (poset_dominates(a->poset, x, y) !=
                poset_dominates(b->poset, images[x] - 1, images[y] - 1)) {
                return false;
            }
        }
    }
    return true;
}

void ranking_unref(Ranking *ranking) {
    grammar_unref((Grammar *)ranking);
}

const Grammar *ranking_as_grammar(const Ranking *ranking) {
    return (const Grammar *)ranking;
}

const Ranking *grammar_as_ranking(const Grammar *grammar) {
    return grammar && grammar->type == &ranking_grammar ? (const Ranking *)grammar : NULL;
}

size_t ranking_size(const Ranking *ranking) {
    return ranking->size;
}

Symbol ranking_name(const Ranking *ranking, size_t index) {
    return ranking->names[index];
}

size_t ranking_find(const Ranking *ranking, Symbol name) {
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(ranking->places, name));
    return place == 0 ? NOT_FOUND : place - 1;
}

size_t ranking_find_column(const Ranking *ranking, const Column *column) {
    size_t place = ranking_find(ranking, column->name);
    return place == NOT_FOUND && column->abbreviation ? ranking_find(ranking, column->abbreviation)
                                                      : place;
}

mpq_srcptr ranking_copies(const Ranking *ranking, size_t index) {
    return ranking->copies ? ranking->copies[index].ratio : NULL;
}

mpq_srcptr ranking_element_copies(const Ranking *ranking, size_t element) {
    return ranking->element_copies[element].ratio;
}

const Poset *ranking_poset(const Ranking *ranking) {
    return ranking->poset;
}

size_t ranking_element(const Ranking *ranking, size_t index) {
    return ranking->elements[index];
}

bool ranking_dominates(const Ranking *ranking, size_t higher, size_t lower) {
    return poset_dominates(ranking->poset, ranking->elements[higher], ranking->elements[lower]);
}

GPtrArray *ranking_members(const Ranking *ranking) {
    GPtrArray *members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t e = 0; e < ranking->poset->size; e++) {
        g_ptr_array_add(members, g_array_new(false, false, sizeof(size_t)));
    }
    for (size_t i = 0; i < ranking->size; i++) {
        g_array_append_val(g_ptr_array_index(members, ranking->elements[i]), i);
    }
    return members;
}

GArray *ranking_covers(const Ranking *ranking) {
    GArray *covers = g_array_new(false, false, sizeof(Domination));
    g_autoptr(GPtrArray) members = ranking_members(ranking);
    g_autofree Bits *covered = g_new(Bits, ranking->poset->words);
    for (size_t higher = 0; higher < ranking->size; higher++) {
        poset_covered(covered, ranking->poset, ranking->elements[higher]);
        BITS_FOR_EACH(element, covered, ranking->poset->words) {
            const GArray *lower = g_ptr_array_index(members, element);
            for (size_t m = 0; m < lower->len; m++) {
                Domination cover = {higher, g_array_index(lower, size_t, m)};
                g_array_append_val(covers, cover);
            }
        }
    }
    return covers;
}

static bool predict(const Grammar *grammar, const Tableau *tableau, Number *probabilities, Run *run,
                    GError **error) {
    return ranking_predict(probabilities, tableau, grammar_as_ranking(grammar), run, error);
}

static Doc *show_tableau(const Grammar *grammar, const Tableau *tableau,
                         const Number *probabilities) {
    return ranked_tableau_to_document(tableau, grammar_as_ranking(grammar), probabilities);
}

static Doc *to_document(const Grammar *grammar) {
    return ranking_to_phrase(grammar_as_ranking(grammar), false);
}

static Doc *to_phrase(const Grammar *grammar) {
    return ranking_to_phrase(grammar_as_ranking(grammar), true);
}

static void clear(Grammar *grammar) {
    Ranking *ranking = (Ranking *)grammar;
    g_free(ranking->names);
    g_hash_table_unref(ranking->places);
    g_free(ranking->elements);
    g_free(ranking->is_required);
    numbers_free(ranking->element_copies, ranking->poset->size);
    poset_free(ranking->poset);
    if (ranking->copies) {
        numbers_free(ranking->copies, ranking->size);
    }
}

const GrammarType ranking_grammar = {
    .name = "ranking",
    .predict = predict,
    .show_tableau = show_tableau,
    .to_document = to_document,
    .to_phrase = to_phrase,
    .clear = clear,
};
