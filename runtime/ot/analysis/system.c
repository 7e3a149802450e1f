#include "ot/analysis/system.h"

#include "base/error.h"
#include "base/table.h"

/* The union of the columns, as it is gathered. */
typedef struct {
    GPtrArray *columns; /* const Column: the first with each name that has copies, if any has */
    GHashTable *places; /* by name, from 1 */
    size_t uneven;
} Union;

static size_t place_of(GHashTable *places, Symbol name) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(places, name)) - 1;
}

static void unite(Union *all, const Column *column) {
    size_t place = place_of(all->places, column->name);
    if (place == NOT_FOUND) {
        g_ptr_array_add(all->columns, (void *)column);
        g_hash_table_insert(all->places, (void *)column->name, GSIZE_TO_POINTER(all->columns->len));
        return;
    }
    const Column *known = g_ptr_array_index(all->columns, place);
    if (mpq_sgn(known->copies) == 0) {
        all->columns->pdata[place] = (void *)column;
    } else if (mpq_sgn(column->copies) > 0 && !mpq_equal(known->copies, column->copies)) {
        all->uneven = MIN(all->uneven, place);
    }
}

/* The names (Symbol) in the disjunctions that no tableau has. */
static GPtrArray *find_absent(const Union *all, const Ranking *prior, const ErcSet *disjunctions) {
    GPtrArray *absent = g_ptr_array_new();
    for (size_t j = 0; disjunctions != NULL && j < disjunctions->n_constraints; j++) {
        if (place_of(all->places, ranking_name(prior, j)) == NOT_FOUND) {
            g_ptr_array_add(absent, (void *)ranking_name(prior, j));
        }
    }
    return absent;
}

static Tableau *make_heading(Union *all, const Ranking *prior, const ErcSet *disjunctions) {
    g_autoptr(GPtrArray) absent = find_absent(all, prior, disjunctions);
    Tableau *heading = tableau_new(symbol(""), 0, all->columns->len + absent->len);
    for (size_t j = 0; j < all->columns->len; j++) {
        column_set(&heading->columns[j], g_ptr_array_index(all->columns, j));
    }
    for (size_t k = 0, j = all->columns->len; k < absent->len; k++, j++) {
        Column *column = &heading->columns[j];
        column->name = g_ptr_array_index(absent, k);
        mpq_srcptr copies = ranking_copies(prior, ranking_find(prior, column->name));
        if (copies != NULL) {
            mpq_set(column->copies, copies);
        }
        g_hash_table_insert(all->places, (void *)column->name, GSIZE_TO_POINTER(j + 1));
    }
    return heading;
}

static bool is_aligned(const Tableau *tableau, const Tableau *heading) {
    if (tableau->n_columns != heading->n_columns) {
        return false;
    }
    for (size_t j = 0; j < heading->n_columns; j++) {
        const Column *column = &tableau->columns[j];
        if (column->name != heading->columns[j].name || mpq_sgn(column->copies) == 0) {
            return false;
        }
    }
    return true;
}

static Tableau *align(const Tableau *tableau, const Tableau *heading, GHashTable *places) {
    Tableau *aligned = tableau_new(tableau->input, tableau->n_candidates, heading->n_columns);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        candidate_set(&aligned->candidates[i], &tableau->candidates[i]);
    }
    for (size_t j = 0; j < heading->n_columns; j++) {
        column_set(&aligned->columns[j], &heading->columns[j]);
    }
    for (size_t j = 0; j < tableau->n_columns; j++) {
        if (mpq_sgn(tableau->columns[j].copies) == 0) {
            continue;
        }
        size_t place = place_of(places, tableau->columns[j].name);
        mpq_set(aligned->columns[place].copies, tableau->columns[j].copies);
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            tableau_row(aligned, i)[place] = tableau_row(tableau, i)[j];
        }
    }
    return aligned;
}

static bool align_all(System *system, const Tableau *const *tableaux, size_t n_tableaux,
                      GHashTable *places, GError **error) {
    size_t n_candidates = 0;
    size_t n_columns = 0;
    for (size_t i = 0; i < n_tableaux; i++) {
        if (!is_aligned(tableaux[i], system->heading)) {
            n_candidates += tableaux[i]->n_candidates;
            n_columns += system->n_constraints;
        }
    }
    /* A column takes the room of about thirty marks. */
    if (n_candidates * system->n_constraints + 30 * n_columns > TABLEAU_CELL_LIMIT) {
        return REFUSE(error,
                      "these tableaux have %zu different constraints among them, too many to lay "
                      "side by side; analyse fewer tableaux at once",
                      system->n_constraints);
    }
    system->tableaux = g_new(Tableau *, n_tableaux);
    system->n_tableaux = n_tableaux;
    for (size_t i = 0; i < n_tableaux; i++) {
        system->tableaux[i] = is_aligned(tableaux[i], system->heading)
                                  ? tableau_ref(tableaux[i])
                                  : align(tableaux[i], system->heading, places);
    }
    return true;
}

static void add_disjunctions(System *system, const ErcSet *disjunctions, GHashTable *places) {
    ErcSet *own = system->disjunctions;
    for (size_t i = 0; i < disjunctions->count; i++) {
        size_t erc = erc_set_add(own);
        BITS_FOR_EACH(j, erc_w(disjunctions, i), disjunctions->words) {
            bits_add(erc_w(own, erc), place_of(places, ranking_name(system->prior, j)));
        }
        BITS_FOR_EACH(j, erc_l(disjunctions, i), disjunctions->words) {
            bits_add(erc_l(own, erc), place_of(places, ranking_name(system->prior, j)));
        }
    }
    erc_set_append(system->premises, own, 0, own->count);
}

static void add_prior(System *system) {
    g_autofree size_t *ranked = g_new(size_t, system->n_constraints);
    for (size_t j = 0; j < system->n_constraints; j++) {
        ranked[j] = ranking_find_column(system->prior, &system->constraints[j]);
    }
    for (size_t higher = 0; higher < system->n_constraints; higher++) {
        size_t erc = NOT_FOUND;
        for (size_t j = 0; ranked[higher] != NOT_FOUND && j < system->n_constraints; j++) {
            if (ranked[j] != NOT_FOUND &&
                ranking_dominates(system->prior, ranked[higher], ranked[j])) {
                erc = erc == NOT_FOUND ? erc_set_add_domination(system->premises, higher, j) : erc;
                bits_add(erc_l(system->premises, erc), j);
            }
        }
    }
}

System *system_new(const Tableau *const *tableaux, size_t n_tableaux, const Ranking *prior,
                   const ErcSet *disjunctions, GError **error) {
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Union all = {columns, places, NOT_FOUND};
    for (size_t i = 0; i < n_tableaux; i++) {
        for (size_t j = 0; j < tableaux[i]->n_columns; j++) {
            unite(&all, &tableaux[i]->columns[j]);
        }
    }
    g_autoptr(System) system = g_atomic_rc_box_new0(System);
    system->heading = make_heading(&all, prior, disjunctions);
    system->constraints = system->heading->columns;
    system->n_constraints = system->heading->n_columns;
    system->wording = wording_new(system->constraints, system->n_constraints);
    system->uneven = all.uneven;
    system->disjunctions = erc_set_new(system->n_constraints);
    system->premises = erc_set_new(system->n_constraints);
    if (!align_all(system, tableaux, n_tableaux, places, error)) {
        return NULL;
    }
    if (prior != NULL) {
        system->prior = (Ranking *)grammar_as_ranking(grammar_ref(ranking_as_grammar(prior)));
        add_prior(system);
    }
    if (disjunctions != NULL) {
        add_disjunctions(system, disjunctions, places);
    }
    return g_steal_pointer(&system);
}

System *system_ref(const System *system) {
    return g_atomic_rc_box_acquire((System *)system);
}

static void system_clear(void *data) {
    System *system = data;
    for (size_t i = 0; i < system->n_tableaux; i++) {
        tableau_unref(system->tableaux[i]);
    }
    g_free(system->tableaux);
    tableau_unref(system->heading);
    wording_free(system->wording);
    g_clear_pointer(&system->prior, ranking_unref);
    erc_set_free(system->disjunctions);
    erc_set_free(system->premises);
}

void system_unref(System *system) {
    g_atomic_rc_box_release_full(system, system_clear);
}

Symbol *system_names(const System *system) {
    Symbol *names = g_new(Symbol, system->n_constraints);
    for (size_t j = 0; j < system->n_constraints; j++) {
        names[j] = system->constraints[j].name;
    }
    return names;
}

static Ranking *with_copies(Ranking *ranking, const System *system) {
    for (size_t j = 0; j < system->n_constraints; j++) {
        if (mpq_cmp_ui(system->constraints[j].copies, 1, 1) > 0) {
            ranking_set_copies(ranking, j, system->constraints[j].copies);
        }
    }
    return ranking;
}

Ranking *system_strata(const System *system, const size_t *strata) {
    g_autofree Symbol *names = system_names(system);
    return with_copies(ranking_new_strata(names, strata, system->n_constraints), system);
}

Ranking *system_entailed_order(const System *system, const ErcSet *set) {
    g_autofree Bits *winners = g_new0(Bits, set->words);
    g_autofree Bits *held = g_new0(Bits, set->words);
    g_autofree Bits *placed = g_new0(Bits, set->words);
    for (size_t i = 0; i < set->count; i++) {
        bits_unite(winners, erc_w(set, i), set->words);
    }
    g_autoptr(GArray) dominations = g_array_new(false, false, sizeof(Domination));
    BITS_FOR_EACH(higher, winners, set->words) {
        bits_add(held, higher);
        erc_set_demote(set, held, placed);
        bits_remove(held, higher);
        for (size_t lower = 0; lower < system->n_constraints; lower++) {
            if (lower != higher && !bits_has(placed, lower)) {
                Domination domination = {higher, lower};
                g_array_append_val(dominations, domination);
            }
        }
    }
    g_autofree Symbol *names = system_names(system);
    return with_copies(ranking_new(names, system->n_constraints,
                                   (const Domination *)(void *)dominations->data, dominations->len,
                                   NULL),
                       system);
}
