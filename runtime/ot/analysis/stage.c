#include "ot/analysis/stage.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/table.h"
#include "ot/analysis/contenders.h"
#include "ot/analysis/outputs.h"
#include "ot/exact.h"

/* The work allowed for scoring the ranking in which all constraints are free. */
enum { ROOT_BUDGET = 200000000 };

typedef struct {
    Tableau *tableau;  /* its contenders */
    size_t *output_of; /* per contender */
    size_t n_outputs;
    double *tokens; /* per output */
} Sample;

static void sample_free(void *data) {
    Sample *sample = data;
    tableau_unref(sample->tableau);
    g_free(sample->output_of);
    g_free(sample->tokens);
    g_free(sample);
}

static Sample *sample_new(const Tableau *tableau, const Outputs *outputs, GError **error) {
    g_autoptr(Contenders) contenders = contenders_new(tableau, error);
    if (contenders == NULL) {
        return NULL;
    }
    Sample *sample = g_new(Sample, 1);
    *sample =
        (Sample){contenders_tableau(contenders, tableau), g_new(size_t, tableau->n_candidates),
                 outputs->count, g_new0(double, outputs->count)};
    for (size_t i = 0, row = 0; i < tableau->n_candidates; i++) {
        if (contenders->class_of[i] != NOT_FOUND) {
            sample->output_of[row++] = outputs->of_candidate[i];
        }
    }
    return sample;
}

/* Tableaux with the same key have the same probabilities under every ranking. */
static GBytes *sample_key(const System *system, size_t place, const Outputs *outputs) {
    const Tableau *tableau = system->tableaux[place];
    size_t identity = system->uneven == NOT_FOUND ? 0 : place;
    GString *key = g_string_new_len((const char *)&identity, sizeof identity);
    g_string_append_len(key, (const char *)outputs->of_candidate,
                        (gssize)(tableau->n_candidates * sizeof(size_t)));
    g_string_append_len(key, (const char *)tableau->marks,
                        (gssize)(tableau->n_candidates * tableau->n_columns * sizeof(Marks)));
    return g_string_free_to_bytes(key);
}

static bool gather_samples(Stages *stages, GError **error) {
    const System *system = stages->system;
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t t = 0; t < system->n_tableaux; t++) {
        g_autoptr(Outputs) outputs = outputs_new(system->tableaux[t]);
        if (!outputs_are_observed(outputs)) {
            continue;
        }
        g_autoptr(GBytes) key = sample_key(system, t, outputs);
        Sample *sample = g_hash_table_lookup(known, key);
        if (sample == NULL) {
            sample = sample_new(system->tableaux[t], outputs, error);
            if (sample == NULL) {
                return false;
            }
            g_ptr_array_add(stages->samples, sample);
            g_hash_table_insert(known, g_bytes_ref(key), sample);
        }
        for (size_t k = 0; k < outputs->count; k++) {
            sample->tokens[k] += number_to_double(&outputs->tokens[k]);
        }
        if (number_to_double(&outputs->total) > 1e100) {
            return FAIL(error, "\"%s\" has too many tokens to compute a likelihood",
                        system->tableaux[t]->input);
        }
    }
    return stages->samples->len > 0 || fail_unobserved(error);
}

static bool takes_part(const Stages *stages, size_t constraint) {
    const ErcSet *premises = stages->system->premises;
    for (size_t i = 0; i < premises->count; i++) {
        if (bits_has(erc_w(premises, i), constraint) || bits_has(erc_l(premises, i), constraint)) {
            return true;
        }
    }
    for (size_t s = 0; s < stages->samples->len; s++) {
        const Tableau *tableau = ((const Sample *)stages->samples->pdata[s])->tableau;
        for (size_t i = 1; i < tableau->n_candidates; i++) {
            if (tableau_row(tableau, i)[constraint] != tableau_row(tableau, 0)[constraint]) {
                return true;
            }
        }
    }
    return false;
}

static bool choose_constraints(Stages *stages, GError **error) {
    for (size_t j = 0; j < stages->system->n_constraints; j++) {
        if (!takes_part(stages, j)) {
            continue;
        }
        if (stages->n_constraints == FIT_CONSTRAINT_LIMIT) {
            return REFUSE(error,
                          "more than %d constraints bear on the observations, too many to search "
                          "their strata; maxent() has no such limit",
                          FIT_CONSTRAINT_LIMIT);
        }
        stages->constraints[stages->n_constraints++] = j;
    }
    return true;
}

/* The contenders that have the same marks in all the strata so far. Lower strata can only divide
 * a group's probability among its members. */
typedef struct {
    uint64_t marks; /* a hash: a collision would merge two groups, which only weakens the ceiling */
    size_t first;
    double probability, tokens;
} Group;

typedef struct {
    double probability;
    size_t group; /* of its first possible contender */
} Output;

static size_t find_group(Group *groups, size_t *n_groups, const Stages *stages, Bits placed,
                         const Tableau *tableau, size_t row) {
    uint64_t marks = 0;
    BITS_FOR_EACH(c, &placed, 1) {
        marks = hash_mix(marks, tableau_row(tableau, row)[stages->constraints[c]]);
    }
    size_t group = 0;
    while (group < *n_groups && groups[group].marks != marks) {
        group++;
    }
    if (group == *n_groups) {
        groups[(*n_groups)++] = (Group){.marks = marks, .first = row};
    }
    return group;
}

static Bits differences(const Stages *stages, const Tableau *tableau, size_t a, size_t b) {
    Bits differing = 0;
    for (size_t c = 0; a != b && c < stages->n_constraints; c++) {
        size_t j = stages->constraints[c];
        differing |= (Bits)(tableau_row(tableau, a)[j] != tableau_row(tableau, b)[j]) << c;
    }
    return differing;
}

/* At best each group's probability is divided as its tokens are. */
static void score(Stage *stage, const Sample *sample, const Output *outputs, Group *groups) {
    for (size_t k = 0; k < sample->n_outputs; k++) {
        if (outputs[k].probability > 0) {
            groups[outputs[k].group].tokens += sample->tokens[k];
        } else {
            stage->fit.impossible += sample->tokens[k];
        }
    }
    for (size_t k = 0; k < sample->n_outputs; k++) {
        if (outputs[k].probability > 0 && sample->tokens[k] > 0) {
            const Group *group = &groups[outputs[k].group];
            double best = group->probability * sample->tokens[k] / group->tokens;
            stage->fit.log_likelihood += sample->tokens[k] * log(outputs[k].probability);
            stage->ceiling += sample->tokens[k] * log(best);
        }
    }
    if (stage->live == 0) {
        stage->ceiling = stage->fit.log_likelihood;
    }
}

static void describe(Stage *stage, const Stages *stages, Bits placed, const Number *probabilities) {
    const Sample *sample = g_ptr_array_index(stages->samples, stage->sample);
    const Tableau *tableau = sample->tableau;
    g_autofree Group *groups = g_new0(Group, tableau->n_candidates);
    g_autofree Output *outputs = g_new0(Output, sample->n_outputs);
    size_t n_groups = 0;
    bool straddles = false;
    stage->prediction = stage->survivors = stage->sample;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        if (number_sign(&probabilities[i]) == 0) {
            continue;
        }
        /* Equal fractions give equal doubles, and none is small enough to vanish in practice. */
        double probability = MAX(mpq_get_d(probabilities[i].ratio), DBL_MIN);
        uint64_t bits = 0;
        memcpy(&bits, &probability, sizeof bits);
        size_t group = find_group(groups, &n_groups, stages, placed, tableau, i);
        groups[group].probability += probability;
        stage->live |= differences(stages, tableau, groups[group].first, i);
        stage->prediction = hash_mix(hash_mix(stage->prediction, i), bits);
        stage->survivors = hash_mix(stage->survivors, group);

        Output *output = &outputs[sample->output_of[i]];
        straddles = straddles || (output->probability > 0 && output->group != group);
        *output = (Output){output->probability + probability, group};
    }
    /* A label with parses in several groups can draw on them all. */
    for (size_t k = 0; straddles && k < sample->n_outputs; k++) {
        outputs[k].group = 0;
        groups[0].probability = 1;
    }
    score(stage, sample, outputs, groups);
}

static bool evaluate(Stage *stage, Stages *stages, GError **error) {
    const Tableau *tableau = ((const Sample *)stages->samples->pdata[stage->sample])->tableau;
    g_autofree size_t *strata = g_new(size_t, tableau->n_columns + 1);
    size_t level = FIT_CONSTRAINT_LIMIT;
    for (size_t j = 0; j < tableau->n_columns; j++) {
        strata[j] = level;
    }
    Bits placed = 0;
    for (const Stage *step = stage; step->parent != NULL; step = step->parent) {
        level--;
        placed |= step->stratum;
        BITS_FOR_EACH(c, &step->stratum, 1) {
            strata[stages->constraints[c]] = level;
        }
    }
    g_autoptr(Order) order = order_new_strata(strata, tableau->columns, tableau->n_columns);
    g_autoptr(Solution) solution = exact_solve(tableau, order, stages->run, error);
    if (solution == NULL) {
        return false;
    }
    Number *probabilities = numbers_new(tableau->n_candidates);
    solution_probabilities(probabilities, solution, tableau->n_candidates);
    describe(stage, stages, placed, probabilities);
    numbers_free(probabilities, tableau->n_candidates);
    stages->work +=
        200 + (5 * tableau->n_candidates + 2 * solution->n_states) * stages->n_constraints;
    stages->work += solution->steps / 8;
    return true;
}

static guint stage_hash(const void *key) {
    const Stage *stage = key;
    return (guint)hash_mix((uintptr_t)stage->parent * UINT64_C(0x100000001b3), stage->stratum);
}

static gboolean stage_equal(const void *left, const void *right) {
    const Stage *a = left;
    const Stage *b = right;
    return a->parent == b->parent && a->stratum == b->stratum;
}

Stages *stages_new(const System *system, Run *run, GError **error) {
    g_autoptr(Stages) stages = g_new0(Stages, 1);
    stages->system = system;
    stages->run = run;
    stages->samples = g_ptr_array_new_with_free_func(sample_free);
    stages->roots = g_ptr_array_new_with_free_func(g_free);
    stages->stages = g_hash_table_new_full(stage_hash, stage_equal, g_free, NULL);
    if (!gather_samples(stages, error) || !choose_constraints(stages, error)) {
        return NULL;
    }
    for (size_t s = 0; s < stages->samples->len; s++) {
        Stage *root = g_new0(Stage, 1);
        root->sample = s;
        g_ptr_array_add(stages->roots, root);
        if (!evaluate(root, stages, error)) {
            return NULL;
        }
        if (stages->work > ROOT_BUDGET) {
            return REFUSE_NULL(error,
                               "exact probabilities under even one ranking take too long here "
                               "for a search; rcd() finds strata for data that do not vary, "
                               "and maxent() fits variation");
        }
    }
    return g_steal_pointer(&stages);
}

void stages_free(Stages *stages) {
    if (stages != NULL) {
        g_ptr_array_unref(stages->samples);
        g_ptr_array_unref(stages->roots);
        g_hash_table_unref(stages->stages);
        g_free(stages);
    }
}

const Stage *stages_next(Stages *stages, const Stage *stage, Bits stratum, GError **error) {
    if ((stratum & stage->live) == 0) {
        return stage;
    }
    Stage wanted = {.parent = stage, .stratum = stratum & stage->live, .sample = stage->sample};
    stages->work++;
    Stage *next = g_hash_table_lookup(stages->stages, &wanted);
    if (next != NULL) {
        return next;
    }
    if (wanted.stratum == stage->live) {
        wanted.fit = stage->fit;
        wanted.ceiling = stage->fit.log_likelihood;
        wanted.prediction = stage->prediction;
    } else if (!evaluate(&wanted, stages, error)) {
        return NULL;
    }
    if (wanted.live == 0) {
        wanted.survivors = 0;
    }
    next = g_memdup2(&wanted, sizeof wanted);
    g_hash_table_add(stages->stages, next);
    return next;
}

const Stage *stages_last(Stages *stages, size_t sample, const Bits *strata, size_t n_strata,
                         GError **error) {
    const Stage *stage = g_ptr_array_index(stages->roots, sample);
    for (size_t i = 0; i < n_strata && stage != NULL && stage->live != 0; i++) {
        stage = stages_next(stages, stage, strata[i], error);
    }
    return stage;
}

static int compare_roughly(double a, double b) {
    double rounding = 1e-11 * MAX(1, MAX(fabs(a), fabs(b)));
    return (a > b + rounding) - (a < b - rounding);
}

int fit_compare(Fit a, Fit b) {
    int order = compare_roughly(b.impossible, a.impossible);
    return order != 0 ? order : compare_roughly(a.log_likelihood, b.log_likelihood);
}
