/* read_grammar: Praat's decision strategies as Proportio's models. */
#include "formats/praat.h"

#include "builtins/weighted/weighted.h"
#include "ot/weighted/noise.h"

typedef struct {
    const char *name;
    double floor;
    WeightedModel model;
    bool is_exponential;
} Strategy;

static const Strategy strategies[] = {
    {"OptimalityTheory", -INFINITY, WEIGHTED_STOCHASTIC, false},
    {"HarmonicGrammar", -INFINITY, WEIGHTED_NOISY, false},
    {"LinearOT", 0, WEIGHTED_NOISY, false},
    {"PositiveHG", 1, WEIGHTED_NOISY, false},
    {"ExponentialHG", -INFINITY, WEIGHTED_NOISY, true},
    {"MaximumEntropy", -INFINITY, WEIGHTED_MAXENT, false},
    {"ExponentialMaximumEntropy", -INFINITY, WEIGHTED_MAXENT, true},
};

static const Strategy *strategy_of(const PraatFile *praat, GError **error) {
    for (size_t i = 0; praat->strategy != NULL && i < G_N_ELEMENTS(strategies); i++) {
        if (g_str_equal(strategies[i].name, praat->strategy)) {
            return &strategies[i];
        }
    }
    return FAIL_NULL(error, "\"%s\" holds no OTGrammar", praat->name);
}

/* A name that repeats is one constraint with copies, which have one value. */
static bool set_values(Weighted *weighted, const PraatFile *praat, GError **error) {
    for (size_t i = 0, n_seen = 0; i < praat->constraints->len; i++) {
        const PraatConstraint *constraint = &g_array_index(praat->constraints, PraatConstraint, i);
        size_t place = roster_find(weighted->roster, constraint->name);
        if (place < n_seen &&
            number_compare(&weighted->weights[place], &constraint->ranking) != 0) {
            return FAIL(error,
                        "\"%s\" has two constraints called \"%s\", with different ranking values",
                        praat->name, constraint->name);
        }
        if (!check_weight(&constraint->ranking, constraint->name, error)) {
            return false;
        }
        number_set(&weighted->weights[place], &constraint->ranking);
        n_seen += place == n_seen;
    }
    return true;
}

static Value *builtin_read_grammar(const Call *call, GError **error) {
    g_autofree char *path = call_path(call, 0);
    g_autoptr(PraatFile) praat =
        praat_read(path, &(ReadOptions){.encoding = call_text(call, 2)}, error);
    const Strategy *strategy = praat == NULL ? NULL : strategy_of(praat, error);
    if (strategy == NULL) {
        return NULL;
    }
    Noise noise = {.floor = strategy->floor,
                   .is_exponential = strategy->is_exponential,
                   .samples = DEFAULT_SAMPLES,
                   .seed = call->run->seed};
    if (!call_deviation(&noise.deviation, call, 1, strategy->model, error)) {
        return NULL;
    }
    g_autoptr(Roster) roster = roster_new();
    for (guint i = 0; i < praat->constraints->len; i++) {
        roster_add(roster, g_array_index(praat->constraints, PraatConstraint, i).name, NULL);
    }
    WeightedModel model = strategy->model == WEIGHTED_NOISY && noise.deviation == 0
                              ? WEIGHTED_HARMONIC
                              : strategy->model;
    g_autoptr(Weighted) weighted = weighted_new(model, roster);
    weighted->noise = noise;
    if (!set_values(weighted, praat, error)) {
        return NULL;
    }
    for (size_t i = 0; model != WEIGHTED_NOISY && i < roster_size(roster); i++) {
        noise_settle(&weighted->weights[i], &noise);
    }
    weighted_add_text_setting(weighted, "strategy", strategy->name);
    return value_weighted(g_steal_pointer(&weighted), call->interp);
}

const Builtin praat_grammar_builtins[] = {
    {.name = "read_grammar",
     .function = builtin_read_grammar,
     .help = "the Stochastic OT, noisy HG or MaxEnt grammar in a Praat OTGrammar file",
     .parameters = {REQUIRED("path", TAKES_TEXT), OPTIONAL("noise", TAKES_NUMBER, "none"),
                    OPTIONAL("encoding", TAKES_TEXT, "none")}},
    {0},
};
