#include "ot/analysis/typology.h"

#include <string.h>

#include "base/error.h"
#include "base/table.h"
#include "ot/contest.h"
#include "ot/verify.h"

/* In fields and words filtered. A typology takes about a hundred per language. */
enum { WORK_PER_LANGUAGE = 1000, LEAST_WORK = 50000000 };

typedef struct {
    Typology *typology;
    size_t limit;
    size_t work, budget;
} Survey;

static Language *language_at(const Typology *typology, size_t language) {
    return &g_array_index(typology->languages, Language, language);
}

static const Bits *survivors_of(const Typology *typology, const Language *language) {
    return &g_array_index(typology->survivors, Bits, language->survivors);
}

/* Past the budget nothing is eliminated any more, which brings the walk to a quick end. */
static bool filter(void *data, size_t column, const Bits *survivors, Bits *best) {
    Survey *survey = data;
    return survey->work <= survey->budget &&
           lineup_filter(survey->typology->lineup, column, survivors, best, &survey->work);
}

static Survey survey_new(Typology *typology, size_t limit) {
    return (Survey){typology, limit, 0, LEAST_WORK + WORK_PER_LANGUAGE * MIN(limit, UINT32_MAX)};
}

static bool is_within_budget(const Survey *survey, GError **error) {
    return survey->work <= survey->budget ||
           REFUSE(error, "the typology needs more work than its limit of %zu languages allows",
                  survey->limit);
}

static bool visit(void *data, const Bits *survivors, mpq_srcptr share, GError **error) {
    const Survey *survey = data;
    Typology *typology = survey->typology;
    if (!is_within_budget(survey, error)) {
        return false;
    }
    if (lineup_is_excluded(typology->lineup, survivors)) {
        mpq_sub(typology->share, typology->share, share);
        return true;
    }
    if (typology->languages->len == survey->limit) {
        return REFUSE(error, "the typology is past its limit of %zu language%s", survey->limit,
                      plural(survey->limit));
    }
    Language language = {.survivors = typology->survivors->len};
    mpq_init(language.volume);
    mpq_set(language.volume, share);
    g_array_append_val(typology->languages, language);
    g_array_append_vals(typology->survivors, survivors, (guint)typology->lineup->words);
    return true;
}

static Order *system_order(const System *system, GError **error) {
    return order_new(system->prior, system->constraints, system->n_constraints, error);
}

static bool measure_languages(Typology *typology, size_t limit, Run *run, GError **error) {
    const Lineup *lineup = typology->lineup;
    g_autoptr(Order) order = system_order(lineup->system, error);
    if (order == NULL) {
        return false;
    }
    Survey survey = survey_new(typology, limit);
    if (lineup->fields->len == 0) {
        return visit(&survey, lineup->everyone, typology->share, error);
    }
    g_auto(Contest) contest;
    contest_init(&contest, lineup->stack, order);
    contest_drop_noncommittal(&contest);
    contest_merge_deciders(&contest);
    Walk walk = {.order = order,
                 .deciders = contest.deciders,
                 .n_deciders = contest.n_deciders,
                 .start = lineup->everyone,
                 .words = lineup->words,
                 .filter = filter,
                 .visit = visit,
                 .data = &survey};
    return walk_orders(&walk, run, error);
}

/* How far the listing has got at one tableau. */
typedef struct {
    size_t next;   /* class to try */
    size_t n_ercs; /* from the tableaux before it */
} Turn;

/* Moves on to the next class that can win along with the earlier choices, if there is one. */
static bool take_turn(Survey *survey, Turn *turn, size_t t, ErcSet *ercs, Bits *survivors) {
    const Lineup *lineup = survey->typology->lineup;
    const Contenders *contenders = g_ptr_array_index(lineup->contenders, t);
    for (; turn->next < contenders->count; turn->next++) {
        ercs->count = turn->n_ercs;
        contenders_add_ercs(ercs, contenders, lineup->system->tableaux[t],
                            contenders->firsts[turn->next]);
        survey->work += ercs->count * ercs->words / 2 + 4 * contenders->count;
        if (erc_set_is_consistent(ercs)) {
            lineup_choose(lineup, survivors, t, turn->next++);
            return true;
        }
    }
    return false;
}

static bool list_languages(Typology *typology, size_t limit, const Run *run, GError **error) {
    const Lineup *lineup = typology->lineup;
    size_t n_turns = lineup->spokesmen->len;
    Survey survey = survey_new(typology, limit);
    g_autoptr(ErcSet) ercs = erc_set_copy(lineup->system->premises);
    g_autofree Bits *survivors = g_memdup2(lineup->everyone, lineup->words * sizeof(Bits));
    g_autofree Turn *turns = g_new0(Turn, n_turns + 1);
    g_auto(Ratio) zero;
    mpq_init(zero);
    turns[0].n_ercs = ercs->count;
    for (size_t depth = 0; run_continues(run, error) && is_within_budget(&survey, error);) {
        if (depth == n_turns && !visit(&survey, survivors, zero, error)) {
            return false;
        }
        if (depth < n_turns &&
            take_turn(&survey, &turns[depth], g_array_index(lineup->spokesmen, size_t, depth), ercs,
                      survivors)) {
            turns[++depth] = (Turn){0, ercs->count};
        } else if (depth-- == 0) {
            return true;
        }
    }
    return false;
}

/* Larger first; then by the first tableau in which they differ, earlier candidates first. */
static int compare_languages(const void *left, const void *right, void *data) {
    const Language *a = left;
    const Language *b = right;
    if (a->estimate != b->estimate) {
        return a->estimate > b->estimate ? -1 : 1;
    }
    if (!mpq_equal(a->volume, b->volume)) {
        return mpq_cmp(b->volume, a->volume);
    }
    const Typology *typology = data;
    for (size_t w = 0; w < typology->lineup->words; w++) {
        Bits differences = survivors_of(typology, a)[w] ^ survivors_of(typology, b)[w];
        if (differences != 0) {
            return survivors_of(typology, a)[w] & differences & -differences ? -1 : 1;
        }
    }
    return 0;
}

static void sort_languages(Typology *typology) {
    for (size_t i = 0; i < typology->languages->len; i++) {
        /* Truncation keeps the order, which is all that is asked of it. */
        language_at(typology, i)->estimate = mpq_get_d(language_at(typology, i)->volume);
    }
    g_array_sort_with_data(typology->languages, compare_languages, typology);
}

static GHashTable *bytes_table_new(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

/* The first place that was offered with these bytes. */
static size_t first_with(GHashTable *table, const void *bytes, size_t size, size_t place) {
    g_autoptr(GBytes) key = g_bytes_new(bytes, size);
    if (!g_hash_table_contains(table, key)) {
        g_hash_table_insert(table, g_bytes_ref(key), GSIZE_TO_POINTER(place));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(table, key));
}

static int compare_labels(const void *left, const void *right) {
    return strcmp(*(const Symbol *)left, *(const Symbol *)right);
}

/* For each class, the first that has the same labels. Sets `repeats` if that is ever another. */
static size_t *find_homophones(const Contenders *contenders, const Tableau *tableau,
                               bool *repeats) {
    g_autoptr(GPtrArray) classes = contenders_labels(contenders, tableau, BY_LABEL);
    g_autoptr(GHashTable) seen = bytes_table_new();
    size_t *firsts = g_new(size_t, contenders->count);
    for (size_t k = 0; k < contenders->count; k++) {
        GPtrArray *labels = g_ptr_array_index(classes, k);
        g_ptr_array_sort(labels, compare_labels);
        firsts[k] = first_with(seen, labels->pdata, labels->len * sizeof(Symbol), k);
        *repeats = *repeats || firsts[k] != k;
    }
    return firsts;
}

static void merge_by_label(Typology *typology) {
    const System *system = typology->lineup->system;
    g_autoptr(GPtrArray) homophones = g_ptr_array_new_with_free_func(g_free);
    bool repeats = false;
    for (size_t t = 0; t < system->n_tableaux; t++) {
        g_ptr_array_add(homophones, find_homophones(typology->lineup->contenders->pdata[t],
                                                    system->tableaux[t], &repeats));
    }
    if (!repeats) {
        return;
    }
    g_autoptr(GHashTable) seen = bytes_table_new();
    g_autofree guint32 *key = g_new(guint32, system->n_tableaux);
    size_t count = 0;
    for (size_t i = 0; i < typology->languages->len; i++) {
        for (size_t t = 0; t < system->n_tableaux; t++) {
            const size_t *firsts = g_ptr_array_index(homophones, t);
            key[t] = (guint32)firsts[typology_winner(typology, i, t)];
        }
        size_t place = first_with(seen, key, system->n_tableaux * sizeof *key, count);
        Language *first = language_at(typology, place);
        if (place == count) {
            first->survivors = language_at(typology, i)->survivors;
            mpq_swap(first->volume, language_at(typology, i)->volume);
            count++;
        } else {
            mpq_add(first->volume, first->volume, language_at(typology, i)->volume);
        }
    }
    typology->has_merged = count < typology->languages->len;
    g_array_set_size(typology->languages, (guint)count);
    sort_languages(typology);
}

/* The volumes must add up to each candidate's probability, as a plain method finds it. */
static bool verify_volumes(const Typology *typology, Run *run, GError **error) {
    const System *system = typology->lineup->system;
    bool ok = true;
    for (size_t t = 0; ok && t < system->n_tableaux; t++) {
        const Tableau *tableau = system->tableaux[t];
        Number *probabilities = numbers_new(tableau->n_candidates);
        typology_marginals(probabilities, typology, t);
        ok = verify_probabilities(probabilities, tableau, system->prior, run, error);
        numbers_free(probabilities, tableau->n_candidates);
    }
    return ok;
}

static void language_clear(void *language) {
    mpq_clear(((Language *)language)->volume);
}

static Typology *start(const System *system, GError **error) {
    g_autoptr(Typology) typology = g_atomic_rc_box_new0(Typology);
    mpq_init(typology->share);
    mpq_set_ui(typology->share, 1, 1);
    typology->survivors = g_array_new(false, false, sizeof(Bits));
    typology->languages = g_array_new(false, false, sizeof(Language));
    g_array_set_clear_func(typology->languages, language_clear);
    typology->lineup = lineup_new(system, error);
    return typology->lineup == NULL ? NULL : g_steal_pointer(&typology);
}

static Typology *finish(Typology *typology, Grain grain) {
    sort_languages(typology);
    if (grain == BY_LABEL) {
        merge_by_label(typology);
    }
    return typology;
}

Typology *typology_new(const System *system, Grain grain, size_t limit, Run *run, GError **error) {
    if (system->uneven != NOT_FOUND) {
        return FAIL_NULL(error,
                         "\"%s\" has different numbers of copies in different tableaux, so they "
                         "have no total orders in common; volumes: false lists the languages",
                         system->constraints[system->uneven].name);
    }
    g_autoptr(Typology) typology = start(system, error);
    if (typology == NULL || !measure_languages(typology, limit, run, error)) {
        return NULL;
    }
    for (size_t i = 0; system->disjunctions->count > 0 && i < typology->languages->len; i++) {
        mpq_ptr volume = language_at(typology, i)->volume;
        mpq_div(volume, volume, typology->share);
    }
    if (run->verify && system->disjunctions->count == 0 && !verify_volumes(typology, run, error)) {
        return NULL;
    }
    return finish(g_steal_pointer(&typology), grain);
}

Typology *typology_new_unmeasured(const System *system, Grain grain, size_t limit, Run *run,
                                  GError **error) {
    g_autoptr(Typology) typology = start(system, error);
    if (typology == NULL || !list_languages(typology, limit, run, error)) {
        return NULL;
    }
    return finish(g_steal_pointer(&typology), grain);
}

Typology *typology_ref(const Typology *typology) {
    return g_atomic_rc_box_acquire((Typology *)typology);
}

static void typology_clear(void *data) {
    Typology *typology = data;
    lineup_free(typology->lineup);
    g_array_unref(typology->languages);
    g_array_unref(typology->survivors);
    mpq_clear(typology->share);
}

void typology_unref(Typology *typology) {
    g_atomic_rc_box_release_full(typology, typology_clear);
}

size_t typology_winner(const Typology *typology, size_t language, size_t tableau) {
    return lineup_survivor(typology->lineup,
                           survivors_of(typology, language_at(typology, language)), tableau);
}

void typology_marginals(Number *probabilities, const Typology *typology, size_t tableau) {
    const Contenders *contenders = g_ptr_array_index(typology->lineup->contenders, tableau);
    Number *chances = numbers_new(contenders->count);
    for (size_t i = 0; i < typology->languages->len; i++) {
        mpq_ptr chance = chances[typology_winner(typology, i, tableau)].ratio;
        mpq_add(chance, chance, typology_volume(typology, i));
    }
    contenders_share(probabilities, chances, contenders,
                     typology->lineup->system->tableaux[tableau]->n_candidates);
    numbers_free(chances, contenders->count);
}

ErcSet *typology_ercs(const Typology *typology, size_t language) {
    const Lineup *lineup = typology->lineup;
    ErcSet *set = erc_set_copy(lineup->system->premises);
    for (size_t i = 0; i < lineup->spokesmen->len; i++) {
        size_t t = g_array_index(lineup->spokesmen, size_t, i);
        const Contenders *contenders = g_ptr_array_index(lineup->contenders, t);
        contenders_add_ercs(set, contenders, lineup->system->tableaux[t],
                            contenders->firsts[typology_winner(typology, language, t)]);
    }
    return set;
}

bool typology_count_orders(mpq_ptr count, const Typology *typology, Run *run, GError **error) {
    g_autoptr(Order) order = system_order(typology->lineup->system, error);
    mpq_set_ui(count, 0, 1);
    if (order == NULL || !order_count(mpq_numref(count), order, run, error)) {
        return false;
    }
    mpq_mul(count, count, typology->share);
    return true;
}
