#include "ot/weighted/weighted.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "ot/weighted/noise.h"

/* A lexicon has many tableaux with the same marks, and noise is slow to work through. */
struct Memo {
    pthread_mutex_t lock;
    GHashTable *known; /* a rivalry's bytes → its probabilities (double) */
    size_t size;       /* in bytes, roughly */
};

enum { MEMO_SIZE_LIMIT = 1 << 26 };

/* −Σ weight × copies × marks, for each candidate. */
static Number *sum_harmonies(const Tableau *tableau, const Roster *roster, const Number *weights) {
    Number *harmonies = numbers_new(tableau->n_candidates);
    Number *per_mark = numbers_new(tableau->n_columns);
    g_auto(Number) term;
    number_init(&term);
    for (size_t j = 0; j < tableau->n_columns; j++) {
        number_set_ratio(&term, tableau->columns[j].copies);
        number_multiply(&per_mark[j], &term,
                        &weights[roster_find_column(roster, &tableau->columns[j])]);
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Marks *row = tableau_row(tableau, i);
        for (size_t j = 0; j < tableau->n_columns; j++) {
            if (row[j] > 0) {
                number_set_integer(&term, row[j]);
                number_multiply(&term, &term, &per_mark[j]);
                number_subtract(&harmonies[i], &harmonies[i], &term);
            }
        }
    }
    numbers_free(per_mark, tableau->n_columns);
    return harmonies;
}

/* Sets which candidates are the most harmonic, and gives how many. */
static size_t find_best(bool *is_best, const Tableau *tableau, const Roster *roster,
                        const Number *weights) {
    Number *harmonies = sum_harmonies(tableau, roster, weights);
    size_t best = 0, count = 0;
    for (size_t i = 1; i < tableau->n_candidates; i++) {
        best = number_compare(&harmonies[i], &harmonies[best]) > 0 ? i : best;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        is_best[i] = number_compare(&harmonies[i], &harmonies[best]) == 0;
        count += is_best[i];
    }
    numbers_free(harmonies, tableau->n_candidates);
    return count;
}

/* The candidates that growing weights leave possible; NULL if no weight grows. */
static bool *find_possible(const Weighted *weighted, const Tableau *tableau) {
    if (weighted->growth == NULL) {
        return NULL;
    }
    bool *is_possible = g_new0(bool, tableau->n_candidates);
    find_best(is_possible, tableau, weighted->roster, weighted->growth);
    return is_possible;
}

Number *weighted_harmonies(const Weighted *weighted, const Tableau *tableau) {
    size_t count = roster_size(weighted->roster);
    Number *weights = numbers_new(count);
    for (size_t i = 0; i < count; i++) {
        number_set(&weights[i], &weighted->weights[i]);
        if (weighted->model == WEIGHTED_NOISY) {
            noise_settle(&weights[i], &weighted->noise);
        }
    }
    Number *harmonies = sum_harmonies(tableau, weighted->roster, weights);
    numbers_free(weights, count);
    g_autofree bool *is_possible = find_possible(weighted, tableau);
    for (size_t i = 0; is_possible != NULL && i < tableau->n_candidates; i++) {
        if (!is_possible[i]) {
            number_set_real(&harmonies[i], -INFINITY);
        }
    }
    return harmonies;
}

static void predict_harmonic(const Weighted *weighted, const Tableau *tableau,
                             Number *probabilities) {
    g_autofree bool *is_best = g_new(bool, tableau->n_candidates);
    size_t n_best = find_best(is_best, tableau, weighted->roster, weighted->weights);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        mpq_set_ui(number_ratio(&probabilities[i]), is_best[i], is_best[i] ? n_best : 1);
    }
}

static void predict_maxent(double *result, const Weighted *weighted, const Rivalry *rivalry,
                           const double *values) {
    g_autofree bool *is_possible = find_possible(weighted, rivalry->tableau);
    double least = INFINITY, total = 0;
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        result[i] =
            is_possible == NULL || is_possible[i] ? rivalry_penalty(rivalry, i, values) : INFINITY;
        least = fmin(least, result[i]);
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        result[i] = exp(least - result[i]);
        total += result[i];
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        result[i] /= total;
    }
}

static GBytes *rivalry_bytes(const Rivalry *rivalry) {
    GByteArray *bytes = g_byte_array_new();
    size_t sizes[] = {rivalry->n_candidates, rivalry->n_dividers};
    g_byte_array_append(bytes, (void *)sizes, sizeof sizes);
    g_byte_array_append(bytes, (void *)rivalry->dividers, rivalry->n_dividers * sizeof(Divider));
    g_byte_array_append(bytes, (void *)rivalry->starts,
                        (rivalry->n_candidates + 1) * sizeof(size_t));
    g_byte_array_append(bytes, (void *)rivalry->violations,
                        rivalry->starts[rivalry->n_candidates] * sizeof(Violation));
    return g_byte_array_free_to_bytes(bytes);
}

static bool predict_with_noise(double *result, const Weighted *weighted, const Rivalry *rivalry,
                               const double *values, Run *run, GError **error) {
    struct Memo *memo = weighted->memo;
    size_t size = rivalry->n_candidates * sizeof(double);
    g_autoptr(GBytes) key = rivalry_bytes(rivalry);
    pthread_mutex_lock(&memo->lock);
    const double *known = g_hash_table_lookup(memo->known, key);
    pthread_mutex_unlock(&memo->lock);
    if (known != NULL) {
        memcpy(result, known, size);
        return true;
    }
    if (!(weighted->model == WEIGHTED_STOCHASTIC ? stochastic_predict : noisy_predict)(
            result, rivalry, values, &weighted->noise, run, error)) {
        return false;
    }
    pthread_mutex_lock(&memo->lock);
    if (memo->size < MEMO_SIZE_LIMIT && !g_hash_table_contains(memo->known, key)) {
        memo->size += g_bytes_get_size(key) + size;
        g_hash_table_insert(memo->known, g_steal_pointer(&key), g_memdup2(result, size));
    }
    pthread_mutex_unlock(&memo->lock);
    return true;
}

double *weighted_values(const Weighted *weighted, const Rivalry *rivalry) {
    double *values = g_new(double, rivalry->n_dividers);
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        values[j] = number_to_double(&weighted->weights[rivalry->dividers[j].constraint]);
    }
    return values;
}

static bool weighted_predict(const Grammar *grammar, const Tableau *tableau, Number *probabilities,
                             Run *run, GError **error) {
    const Weighted *weighted = grammar_as_weighted(grammar);
    g_autoptr(Rivalry) rivalry = rivalry_new(tableau, weighted->roster, error);
    if (rivalry == NULL) {
        return false;
    }
    if (weighted->model == WEIGHTED_HARMONIC) {
        predict_harmonic(weighted, tableau, probabilities);
        return true;
    }
    g_autofree double *values = weighted_values(weighted, rivalry);
    g_autofree double *reals = g_new0(double, tableau->n_candidates);
    if (weighted->model == WEIGHTED_MAXENT || rivalry->n_dividers == 0) {
        predict_maxent(reals, weighted, rivalry, values);
    } else if (!predict_with_noise(reals, weighted, rivalry, values, run, error)) {
        return false;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        number_set_real(&probabilities[i], reals[i]);
    }
    return true;
}

static void weighted_clear(Grammar *grammar) {
    Weighted *weighted = (Weighted *)grammar;
    numbers_free(weighted->weights, roster_size(weighted->roster));
    if (weighted->growth != NULL) {
        numbers_free(weighted->growth, roster_size(weighted->roster));
    }
    roster_unref(weighted->roster);
    g_free(weighted->mu);
    g_free(weighted->sigma);
    g_array_unref(weighted->settings);
    g_ptr_array_unref(weighted->notes);
    g_free(weighted->warning);
    pthread_mutex_destroy(&weighted->memo->lock);
    g_hash_table_unref(weighted->memo->known);
    g_free(weighted->memo);
}

#define WEIGHTED_TYPE(name_)                                                                       \
    {                                                                                              \
        .name = (name_), .predict = weighted_predict, .show_tableau = weighted_show_tableau,       \
        .to_document = weighted_to_document, .to_phrase = weighted_to_phrase,                      \
        .clear = weighted_clear                                                                    \
    }

static const GrammarType weighted_types[] = {
    [WEIGHTED_HARMONIC] = WEIGHTED_TYPE("Harmonic Grammar"),
    [WEIGHTED_MAXENT] = WEIGHTED_TYPE("MaxEnt grammar"),
    [WEIGHTED_STOCHASTIC] = WEIGHTED_TYPE("Stochastic OT grammar"),
    [WEIGHTED_NOISY] = WEIGHTED_TYPE("Noisy Harmonic Grammar"),
};

static void setting_clear(void *data) {
    Setting *setting = data;
    g_free(setting->text);
    number_clear(&setting->number);
}

Weighted *weighted_new(WeightedModel model, const Roster *roster) {
    Weighted *weighted = grammar_new(&weighted_types[model], sizeof(Weighted));
    weighted->model = model;
    weighted->roster = roster_ref(roster);
    weighted->weights = numbers_new(roster_size(roster));
    weighted->settings = g_array_new(false, false, sizeof(Setting));
    g_array_set_clear_func(weighted->settings, setting_clear);
    weighted->notes = g_ptr_array_new_with_free_func(g_free);
    weighted->memo = g_new0(struct Memo, 1);
    pthread_mutex_init(&weighted->memo->lock, NULL);
    weighted->memo->known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    return weighted;
}

void weighted_unref(Weighted *weighted) {
    grammar_unref(&weighted->grammar);
}

const Weighted *grammar_as_weighted(const Grammar *grammar) {
    return grammar->type->predict == weighted_predict ? (const Weighted *)grammar : NULL;
}

void weighted_weight(Number *result, const Weighted *weighted, size_t constraint) {
    int growth = weighted->growth == NULL ? 0 : number_sign(&weighted->growth[constraint]);
    if (growth == 0) {
        number_set(result, &weighted->weights[constraint]);
    } else {
        number_set_real(result, copysign(INFINITY, growth));
    }
}

double weighted_aic(const Weighted *weighted) {
    return 2 * (double)roster_size(weighted->roster) - 2 * weighted->log_likelihood;
}

double weighted_bic(const Weighted *weighted) {
    return log(weighted->tokens) * (double)roster_size(weighted->roster) -
           2 * weighted->log_likelihood;
}
