#include "ot/weighted/gla.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#include "base/numeral.h"
#include "base/statistics.h"
#include "ot/weighted/noise.h"

/* A value has not settled if it went this many times as far as a random walk of its steps would. */
static const double DRIFT_THRESHOLD = 6;

enum { BATCH = 16, CACHED_DATA = 1000 };

typedef struct {
    const Rivalry *rivalry;
    size_t output;
    size_t candidate; /* the only one with that label, or NOT_FOUND */
} Datum;

/* A constraint's steps during the current stage. */
typedef struct {
    double sum, sum_of_squares;
} Travel;

typedef struct {
    const GlaSettings *settings;
    Speaker *speaker;
    GArray *data; /* Datum */
    gsl_ran_discrete_t *frequencies;
    GArray *dominations; /* Domination, between places in the roster */
    double *values;      /* per constraint */
    double *gathered;    /* per divider */
    Travel *travels;
    size_t n_errors; /* during the current stage */
} Learner;

static void learner_clear(Learner *learner) {
    speaker_free(learner->speaker);
    g_array_unref(learner->data);
    gsl_ran_discrete_free(learner->frequencies);
    g_array_unref(learner->dominations);
    g_free(learner->values);
    g_free(learner->gathered);
    g_free(learner->travels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Learner, learner_clear)

static void gather_data(Learner *learner, const Corpus *corpus) {
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(double));
    g_autofree size_t *candidates = g_new0(size_t, corpus->most_candidates);
    for (guint i = 0; i < corpus->rivalries->len; i++) {
        const Rivalry *rivalry = corpus_rivalry(corpus, i);
        for (size_t candidate = 0, n_seen = 0; candidate < rivalry->n_candidates; candidate++) {
            size_t output = rivalry->outputs->of_candidate[candidate];
            candidates[output] = output == n_seen ? candidate : NOT_FOUND;
            n_seen += output == n_seen;
        }
        for (size_t output = 0; output < rivalry->outputs->count; output++) {
            if (rivalry->tokens[output] > 0) {
                Datum datum = {rivalry, output, candidates[output]};
                g_array_append_val(learner->data, datum);
                g_array_append_val(tokens, rivalry->tokens[output]);
            }
        }
    }
    learner->frequencies = gsl_ran_discrete_preproc(tokens->len, &g_array_index(tokens, double, 0));
}

static void gather_dominations(Learner *learner, const Roster *roster, const Ranking *ranking) {
    for (size_t i = 0; i < ranking_size(ranking); i++) {
        for (size_t j = 0; j < ranking_size(ranking); j++) {
            Domination domination = {roster_find(roster, ranking_name(ranking, i)),
                                     roster_find(roster, ranking_name(ranking, j))};
            if (ranking_dominates(ranking, i, j) && domination.higher != NOT_FOUND &&
                domination.lower != NOT_FOUND && domination.higher != domination.lower) {
                g_array_append_val(learner->dominations, domination);
            }
        }
    }
}

/* No chain of dominations is longer than their number, so neither is the pushing down. */
static void keep_dominations(Learner *learner) {
    bool has_moved = true;
    for (guint pass = 0; has_moved && pass < learner->dominations->len; pass++) {
        has_moved = false;
        for (guint i = 0; i < learner->dominations->len; i++) {
            Domination domination = g_array_index(learner->dominations, Domination, i);
            double ceiling = learner->values[domination.higher] - learner->settings->gap;
            if (learner->values[domination.lower] > ceiling) {
                learner->values[domination.lower] = ceiling;
                has_moved = true;
            }
        }
    }
}

static void move(Learner *learner, const Rivalry *rivalry, size_t divider, double step) {
    size_t constraint = rivalry->dividers[divider].constraint;
    learner->values[constraint] += step;
    learner->travels[constraint].sum += step;
    learner->travels[constraint].sum_of_squares += step * step;
}

static void update_symmetrically(Learner *learner, const Rivalry *rivalry, size_t heard, size_t own,
                                 double plasticity) {
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        gint64 preference = rivalry_preference(rivalry, heard, own, j);
        move(learner, rivalry, j,
             plasticity * (learner->speaker->is_ranking
                               ? (preference > 0) - (preference < 0)
                               : (double)preference * rivalry->dividers[j].copies));
    }
}

/* Only the constraints that caused the error fall, and the others rise by less in all. */
static void update_calibrated(Learner *learner, const Rivalry *rivalry, size_t heard, size_t own,
                              double plasticity) {
    const double *drawn = learner->speaker->drawn;
    double highest_ally = -INFINITY, n_allies = 0, n_demoted = 0;
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        if (rivalry_preference(rivalry, heard, own, j) > 0) {
            highest_ally = fmax(highest_ally, drawn[j]);
            n_allies++;
        }
    }
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        if (rivalry_preference(rivalry, heard, own, j) < 0 && drawn[j] >= highest_ally) {
            move(learner, rivalry, j, -plasticity);
            n_demoted++;
        }
    }
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        if (rivalry_preference(rivalry, heard, own, j) > 0) {
            move(learner, rivalry, j, plasticity * n_demoted / (n_allies + 1));
        }
    }
}

static void prefetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < MIN(size, 2048); offset += 64) {
        __builtin_prefetch((const char *)start + offset);
    }
}

/* A large corpus is out of the processor's cache, and fetching many tableaux at once is faster. */
static void draw_batch(const Datum *batch[BATCH], const Learner *learner) {
    for (size_t i = 0; i < BATCH; i++) {
        batch[i] = &g_array_index(learner->data, Datum,
                                  gsl_ran_discrete(learner->speaker->random, learner->frequencies));
    }
    for (size_t i = 0; learner->data->len > CACHED_DATA && i < BATCH; i++) {
        const Rivalry *rivalry = batch[i]->rivalry;
        __builtin_prefetch(rivalry->outputs->of_candidate);
        prefetch(rivalry->dividers, rivalry->n_dividers * sizeof(Divider));
        prefetch(rivalry->tableau->marks,
                 rivalry->n_candidates * rivalry->tableau->n_columns * sizeof(Marks));
        if (!learner->speaker->is_ranking) {
            prefetch(rivalry->violations,
                     rivalry->starts[rivalry->n_candidates] * sizeof(Violation));
        }
    }
}

static void hear(Learner *learner, const Datum *datum, double plasticity) {
    Speaker *speaker = learner->speaker;
    const Rivalry *rivalry = datum->rivalry;
    rivalry_gather(learner->gathered, rivalry, learner->values);
    speaker_draw(speaker, rivalry, learner->gathered);
    size_t own = speaker_choose(speaker, rivalry, NOT_FOUND);
    if (rivalry->outputs->of_candidate[own] == datum->output) {
        return;
    }
    learner->n_errors++;
    size_t heard = datum->candidate != NOT_FOUND ? datum->candidate
                                                 : speaker_choose(speaker, rivalry, datum->output);
    (learner->settings->update == UPDATE_CALIBRATED ? update_calibrated : update_symmetrically)(
        learner, rivalry, heard, own, plasticity);
    keep_dominations(learner);
}

/* How often two speakers with the observed frequencies would disagree. */
static double disagreement(const Corpus *corpus) {
    double agreeing = 0;
    for (guint i = 0; i < corpus->rivalries->len; i++) {
        const Rivalry *rivalry = corpus_rivalry(corpus, i);
        for (size_t output = 0; output < rivalry->outputs->count; output++) {
            agreeing += rivalry->tokens[output] * (rivalry->tokens[output] / rivalry->total);
        }
    }
    return fmax(0, 1 - agreeing / corpus->total);
}

static void describe_progress(Weighted *weighted, const Learner *learner, const Corpus *corpus,
                              size_t n_last) {
    g_autofree bool *drifts = g_new(bool, roster_size(corpus->roster));
    for (size_t i = 0; i < roster_size(corpus->roster); i++) {
        const Travel *travel = &learner->travels[i];
        drifts[i] = fabs(travel->sum) > DRIFT_THRESHOLD * sqrt(travel->sum_of_squares);
    }
    g_autofree char *drifting = roster_list(corpus->roster, drifts);
    if (drifting != NULL) {
        weighted->warning = g_strdup_printf(
            "the GLA has not converged: in its last stage the data were still pushing %s one way%s",
            drifting,
            learner->dominations->len == 0 ? ""
                                           : "; it kept to the ranking that the tableaux are "
                                             "under, and `under none` frees them");
    }
    g_autoptr(GString) note = g_string_new("In its last stage the learner erred on ");
    numeral_append_fixed(note,
                         &(Number){.real = 100.0 * (double)learner->n_errors / (double)n_last}, 2);
    g_string_append(note, "% of the data; one that matched every frequency would err on ");
    numeral_append_fixed(note, &(Number){.real = 100 * disagreement(corpus)}, 2);
    weighted_add_note(weighted, g_strconcat(note->str, "%.", NULL));
}

static void describe_settings(Weighted *weighted, const Learner *learner) {
    const GlaSettings *settings = learner->settings;
    weighted_add_setting(weighted, "data", (double)settings->n_data);
    g_autoptr(GString) plasticities = g_string_new("");
    for (size_t stage = 0; stage < settings->n_stages; stage++) {
        g_string_append(plasticities, stage == 0 ? "{" : ", ");
        numeral_append(plasticities, &(Number){.real = settings->plasticities[stage]});
    }
    weighted_add_text_setting(weighted, "plasticity", g_string_append_c(plasticities, '}')->str);
    if (statistics_varies(settings->initial, roster_size(weighted->roster))) {
        weighted_add_text_setting(weighted, "initial", "by constraint");
    } else {
        weighted_add_setting(weighted, "initial", settings->initial[0]);
    }
    weighted_add_text_setting(weighted, "update",
                              settings->update == UPDATE_CALIBRATED ? "calibrated" : "symmetric");
    if (learner->dominations->len > 0) {
        weighted_add_setting(weighted, "gap", settings->gap);
    }
}

Weighted *gla_learn(const Corpus *corpus, const GlaSettings *settings, Run *run, GError **error) {
    size_t count = roster_size(corpus->roster), n_last = 0;
    g_auto(Learner) learner = {.settings = settings,
                               .speaker =
                                   speaker_new(settings->model, &settings->noise, run_seed(run, 1),
                                               corpus->most_candidates, corpus->most_dividers),
                               .data = g_array_new(false, false, sizeof(Datum)),
                               .dominations = g_array_new(false, false, sizeof(Domination)),
                               .values = g_memdup2(settings->initial, count * sizeof(double)),
                               .gathered = g_new(double, corpus->most_dividers),
                               .travels = g_new0(Travel, count)};
    gather_data(&learner, corpus);
    if (settings->ranking != NULL) {
        gather_dominations(&learner, corpus->roster, settings->ranking);
        keep_dominations(&learner);
    }
    const Datum *batch[BATCH];
    for (size_t stage = 0, done = 0; stage < settings->n_stages; stage++) {
        memset(learner.travels, 0, count * sizeof(Travel));
        learner.n_errors = 0;
        n_last = settings->n_data * (stage + 1) / settings->n_stages - done;
        for (size_t i = 0; i < n_last; i++, done++) {
            if (done % BATCH == 0) {
                if (!run_continues(run, error)) {
                    return NULL;
                }
                draw_batch(batch, &learner);
            }
            hear(&learner, batch[done % BATCH], settings->plasticities[stage]);
        }
    }
    Weighted *weighted = weighted_new(settings->model, corpus->roster);
    weighted->noise = settings->noise;
    for (size_t i = 0; i < count; i++) {
        number_set_real(&weighted->weights[i], learner.values[i]);
    }
    describe_settings(weighted, &learner);
    describe_progress(weighted, &learner, corpus, n_last);
    return weighted;
}
