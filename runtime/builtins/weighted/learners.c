/* harmonic, maxent and gla. */
#include <math.h>

#include "builtins/weighted/weighted.h"
#include "ot/analysis/conditions.h"
#include "ot/weighted/gla.h"
#include "ot/weighted/harmonic.h"
#include "ot/weighted/maxent.h"

/* The first argument of every learner. */
typedef struct {
    Tableaux *tableaux;
    Corpus *corpus;
    const Ranking *ranking; /* that the tableaux are under, or NULL */
} Lesson;

static void lesson_clear(Lesson *lesson) {
    g_clear_pointer(&lesson->corpus, corpus_free);
    g_clear_pointer(&lesson->tableaux, tableaux_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lesson, lesson_clear)

static bool ranks_anything(const Ranking *ranking) {
    g_autoptr(GArray) covers = ranking_covers(ranking);
    return covers->len > 0;
}

/* A weighted grammar binds nothing, so a fit can be made afresh on tableaux that are under one. */
static bool take_prior(Lesson *lesson, const Grammar *grammar, const Call *call, bool keeps_ranking,
                       GError **error) {
    const Ranking *ranking = grammar == NULL ? NULL : conditions_order(grammar);
    if (ranking == NULL) {
        return true;
    }
    const ErcSet *disjunctions = conditions_disjunctions(grammar);
    bool has_disjunctions = disjunctions != NULL && disjunctions->count > 0;
    if (has_disjunctions || (!keeps_ranking && ranks_anything(ranking))) {
        return FAIL(
            error,
            "%s cannot keep to the %s that the tableaux are under; free them with `under none`%s",
            call->builtin->name, has_disjunctions ? "disjunctions" : "ranking",
            has_disjunctions ? "" : ", or use gla, which can");
    }
    if (keeps_ranking && lesson->ranking != NULL && !ranking_equal(ranking, lesson->ranking)) {
        return FAIL(error,
                    "the tableaux are under different rankings; put the whole list under one");
    }
    lesson->ranking = ranking;
    return true;
}

static bool lesson_init(Lesson *lesson, const Call *call, bool keeps_ranking, GError **error) {
    const Tableaux *tableaux = lesson->tableaux = tableaux_from_value(call->args[0], error);
    if (tableaux == NULL) {
        return false;
    }
    for (size_t i = 0; i < tableaux->count; i++) {
        if ((i == 0 || tableaux->grammars[i] != tableaux->grammars[i - 1]) &&
            !take_prior(lesson, tableaux->grammars[i], call, keeps_ranking, error)) {
            return false;
        }
    }
    lesson->corpus = corpus_new(tableaux->tableaux, tableaux->count, error);
    return lesson->corpus != NULL;
}

static Value *builtin_harmonic(const Call *call, GError **error) {
    g_auto(Lesson) lesson = {0};
    if (!lesson_init(&lesson, call, false, error)) {
        return NULL;
    }
    return value_weighted(harmonic_fit(lesson.corpus, call->run, error), call->interp);
}

enum { MAXENT_MU = 1, MAXENT_SIGMA, MAXENT_NEGATIVE, MAXENT_STARTS, MAXENT_STEPS };

static bool check_maxent(const MaxentSettings *settings, const Roster *roster, GError **error) {
    for (size_t i = 0; i < roster_size(roster); i++) {
        if (!check_magnitude(settings->mu[i], "mu:", error)) {
            return false;
        }
        if (settings->sigma[i] < 1 / WEIGHT_LIMIT) {
            return FAIL(error, "sigma: is a standard deviation, so it must be positive");
        }
        if (isinf(settings->sigma[i]) && settings->mu[i] != 0) {
            return FAIL(error, "\"%s\" has a mu but no sigma, so its prior would have no effect",
                        roster_name(roster, i));
        }
    }
    if (settings->n_starts < 1 || settings->n_starts > MAXENT_START_LIMIT) {
        return FAIL(error, "starts: must be between 1 and %d", MAXENT_START_LIMIT);
    }
    return settings->step_limit > 0 || FAIL(error, "steps: must be at least 1");
}

static Value *builtin_maxent(const Call *call, GError **error) {
    g_auto(Lesson) lesson = {0};
    if (!lesson_init(&lesson, call, false, error)) {
        return NULL;
    }
    const Roster *roster = lesson.corpus->roster;
    g_autofree double *mu = call_per_constraint(call, MAXENT_MU, roster, 0, error);
    g_autofree double *sigma =
        mu == NULL ? NULL : call_per_constraint(call, MAXENT_SIGMA, roster, INFINITY, error);
    MaxentSettings settings = {mu, sigma, value_as_truth(call->args[MAXENT_NEGATIVE]),
                               call_count(call, MAXENT_STARTS), call_count(call, MAXENT_STEPS)};
    if (sigma == NULL || !check_maxent(&settings, roster, error)) {
        return NULL;
    }
    return value_weighted(maxent_fit(lesson.corpus, &settings, call->run, error), call->interp);
}

enum { GLA_MODEL = 1, GLA_DATA, GLA_PLASTICITY, GLA_INITIAL, GLA_UPDATE, GLA_GAP, GLA_NOISE };

/* One plasticity (double) per stage. */
static GArray *read_plasticities(const Value *value, GError **error) {
    static const double falling[] = {1, 0.1, 0.01, 0.001};
    g_autoptr(GArray) plasticities = g_array_new(false, false, sizeof(double));
    if (value_is_none(value)) {
        return g_array_append_vals(g_steal_pointer(&plasticities), falling, G_N_ELEMENTS(falling));
    }
    bool is_list = value_kind(value) == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? MAX(sequence_length(value), 1) : 1); i++) {
        const Value *item = is_list && i < sequence_length(value) ? list_item(value, i) : value;
        double plasticity = value_kind(item) == VALUE_NUMBER ? value_as_double(item) : 0;
        if (plasticity <= 0) {
            return FAIL_NULL(error,
                             "plasticity: is a positive number, or a list with one for each stage");
        }
        if (!check_magnitude(plasticity, "plasticity:", error)) {
            return NULL;
        }
        g_array_append_val(plasticities, plasticity);
    }
    return g_steal_pointer(&plasticities);
}

static bool check_gla(const GlaSettings *settings, size_t n_constraints, GError **error) {
    for (size_t i = 0; i < n_constraints; i++) {
        if (!check_magnitude(settings->initial[i], "initial:", error)) {
            return false;
        }
    }
    if (settings->n_data < settings->n_stages) {
        return FAIL(error, "data: must be at least %zu, one for each plasticity",
                    settings->n_stages);
    }
    if (settings->n_data > GLA_DATA_LIMIT) {
        return REFUSE(error,
                      "data: is past the limit of %d; to go on from a grammar g, give initial: g",
                      GLA_DATA_LIMIT);
    }
    if (settings->noise.deviation == 0) {
        return FAIL(error, "the GLA needs some noise; rcd learns a ranking without any");
    }
    if (settings->update == UPDATE_CALIBRATED && settings->model == WEIGHTED_NOISY) {
        return FAIL(error, "update: \"calibrated\" is for Stochastic OT, not noisy HG");
    }
    return (settings->gap >= 0 || FAIL(error, "gap: cannot be negative")) &&
           check_magnitude(settings->gap, "gap:", error);
}

static Value *builtin_gla(const Call *call, GError **error) {
    g_auto(Lesson) lesson = {0};
    GlaSettings settings = {.model = call_choice(call, GLA_MODEL) == 0 ? WEIGHTED_STOCHASTIC
                                                                       : WEIGHTED_NOISY,
                            .update = call_choice(call, GLA_UPDATE),
                            .n_data = call_count(call, GLA_DATA),
                            .gap = value_as_double(call->args[GLA_GAP])};
    if (!lesson_init(&lesson, call, true, error) ||
        !call_noise(&settings.noise, call, GLA_NOISE, settings.model, error)) {
        return NULL;
    }
    const Roster *roster = lesson.corpus->roster;
    g_autoptr(GArray) plasticities = read_plasticities(call->args[GLA_PLASTICITY], error);
    g_autofree double *initial =
        plasticities == NULL ? NULL : call_per_constraint(call, GLA_INITIAL, roster, 100, error);
    if (initial == NULL) {
        return NULL;
    }
    settings.initial = initial;
    settings.plasticities = &g_array_index(plasticities, double, 0);
    settings.n_stages = plasticities->len;
    settings.ranking = lesson.ranking;
    if (!check_gla(&settings, roster_size(roster), error)) {
        return NULL;
    }
    return value_weighted(gla_learn(lesson.corpus, &settings, call->run, error), call->interp);
}

const Builtin weighted_learner_builtins[] = {
    {.name = "harmonic",
     .function = builtin_harmonic,
     .help = "the least Harmonic Grammar weights that give the observed winners",
     .parameters = {TABLEAUX("tableaux")}},
    {.name = "maxent",
     .function = builtin_maxent,
     .help = "the MaxEnt grammar that best fits the observed frequencies, under a Gaussian prior",
     .parameters = {TABLEAUX("tableaux"), PER_CONSTRAINT("mu", TAKES_NUMBER, "0"),
                    PER_CONSTRAINT("sigma", TAKES_NUMBER, "none"),
                    OPTIONAL("negative", TAKES_TRUTH, "false"),
                    OPTIONAL("starts", TAKES_COUNT, "10"),
                    OPTIONAL("steps", TAKES_COUNT, "10000")}},
    {.name = "gla",
     .function = builtin_gla,
     .help = "a Stochastic OT or noisy HG grammar, by the Gradual Learning Algorithm",
     .parameters = {TABLEAUX("tableaux"), CHOICE("model", "stochastic|noisy"),
                    OPTIONAL("data", TAKES_COUNT, "400000"),
                    OPTIONAL("plasticity", TAKES_NUMBER | TAKES_LIST, "none"),
                    PER_CONSTRAINT("initial", TAKES_NUMBER, "100"),
                    CHOICE("update", "symmetric|calibrated"), OPTIONAL("gap", TAKES_NUMBER, "20"),
                    NOISE_PARAMETERS}},
    {0},
};
