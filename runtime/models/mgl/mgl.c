#include "models/mgl/mgl.h"

#include <string.h>

#include "models/mgl/phonology.h"
#include "models/mgl/repairs.h"

typedef struct {
    Model model;
    MglSettings settings;
    Quantiles lower, upper;
    RuleSet *rules;

    /* Outputs are spelt as the data spell theirs, so that the two can be compared. */
    bool is_spaced;
    GHashTable *attested; /* Symbol, a plain spelling → Word, an outcome with another label */
} Mgl;

static Symbol spell(const Mgl *mgl, Form form) {
    g_autoptr(GString) text = g_string_new(NULL);
    form_append(text, mgl->settings.inventory, form, mgl->is_spaced);
    return symbol(text->str);
}

static Symbol label_of(const Mgl *mgl, const Word *result) {
    return outcome_space_label(mgl->model.space, result);
}

static void study_spelling(Mgl *mgl) {
    const Training *training = mgl->rules->training;
    long spaced = 0;
    for (size_t i = 0; i < training->n_pairs; i++) {
        if (training->pairs[i].output.length > 1) {
            spaced += strchr(training->pairs[i].entry->result->form, ' ') != NULL ? 1 : -1;
        }
    }
    mgl->is_spaced = spaced > 0;
    for (size_t i = 0; i < training->n_pairs; i++) {
        Word *result = training->pairs[i].entry->result;
        if (!mgl->is_spaced && result->n_specifications == 0 && !strpbrk(result->form, " .")) {
            continue;
        }
        Symbol plain = spell(mgl, training->pairs[i].output);
        const Word *rival = g_hash_table_lookup(mgl->attested, plain);
        if (rival == NULL || strcmp(label_of(mgl, result), label_of(mgl, rival)) < 0) {
            g_hash_table_insert(mgl->attested, (gpointer)plain, result);
        }
    }
}

static RuleSet *learn(const Mgl *mgl, const Word *left_out, const Run *run, GError **error) {
    Training *training = training_new(&mgl->model, mgl->settings.inventory, left_out, error);
    if (training == NULL) {
        return NULL;
    }
    return rule_set_learn(training, mgl->settings.phonology, mgl->settings.illicit, &mgl->lower,
                          run, error);
}

Model *mgl_new(const OutcomeFunction *data, const MglSettings *settings, Run *run, GError **error) {
    g_autoptr(Model) model = model_new(&mgl_model, sizeof(Mgl), data, settings->frequency);
    Mgl *mgl = (Mgl *)model;
    mgl->settings = *settings;
    inventory_ref(settings->inventory);
    g_ptr_array_ref(settings->phonology);
    g_ptr_array_ref(settings->illicit);
    mgl->attested = g_hash_table_new(NULL, NULL);
    quantiles_init(&mgl->lower, settings->alpha);
    if (settings->impugn > 0) {
        quantiles_init(&mgl->upper, settings->impugn);
    }
    mgl->rules = learn(mgl, NULL, run, error);
    if (mgl->rules == NULL) {
        return NULL;
    }
    study_spelling(mgl);
    return g_steal_pointer(&model);
}

static void clear(Model *model) {
    Mgl *mgl = (Mgl *)model;
    g_clear_pointer(&mgl->rules, rule_set_unref);
    g_hash_table_unref(mgl->attested);
    g_ptr_array_unref(mgl->settings.illicit);
    g_ptr_array_unref(mgl->settings.phonology);
    inventory_unref((Inventory *)mgl->settings.inventory);
}

static Model *refit(const Model *model, const OutcomeFunction *data, Run *run, GError **error) {
    return mgl_new(data, &((const Mgl *)model)->settings, run, error);
}

Scorer *mgl_scorer(const Model *model, const Word *left_out, const Run *run, GError **error) {
    const Mgl *mgl = (const Mgl *)model;
    const Quantiles *upper = mgl->settings.impugn > 0 ? &mgl->upper : NULL;
    g_autoptr(Scorer) scorer = scorer_new(mgl->rules, &mgl->lower, upper, left_out);
    if (mgl->rules->repairs == NULL || scorer->absent->len == 0 ||
        repairs_stand_without(mgl->rules->repairs, scorer->absent)) {
        return g_steal_pointer(&scorer);
    }
    g_autoptr(RuleSet) rules = learn(mgl, left_out, run, error);
    return rules == NULL ? NULL : scorer_new(rules, &mgl->lower, upper, NULL);
}

static void derivation_clear(void *derivation) {
    word_unref(((Derivation *)derivation)->output);
}

/* Unless a better rule has given that output. */
static void add_derivation(GArray *derivations, const Mgl *mgl, Form output,
                           const ScoredRule *best) {
    Symbol plain = spell(mgl, output);
    const Word *attested = g_hash_table_lookup(mgl->attested, plain);
    Derivation derivation = {.label = attested ? label_of(mgl, attested) : plain, .best = *best};
    for (size_t i = 0; i < derivations->len; i++) {
        if (g_array_index(derivations, Derivation, i).label == derivation.label) {
            return;
        }
    }
    derivation.output = attested ? word_ref(attested) : word_new(NULL, plain, NULL, 0);
    g_array_append_val(derivations, derivation);
}

GArray *mgl_derive(const Model *model, Scorer *scorer, const Word *target, GError **error) {
    const RuleSet *set = scorer->set;
    g_autoptr(GArray) segments = segments_new();
    if (!training_parse(segments, set->training->inventory, target, error)) {
        return NULL;
    }
    Form form = form_of(segments);
    Symbol values[WORD_FEATURE_LIMIT];
    contexts_read_features(values, set->contexts, target);
    g_autoptr(GArray) best_rules = scorer_best_rules(scorer, form, values);
    g_autoptr(GArray) derivations = g_array_new(FALSE, FALSE, sizeof(Derivation));
    g_array_set_clear_func(derivations, derivation_clear);
    for (size_t i = 0; i < best_rules->len; i++) {
        const ScoredRule *best = &g_array_index(best_rules, ScoredRule, i);
        DerivedForm output;
        change_make(&output, rule_pattern(set, best->rule), form,
                    rule_find_site(set, best->rule, form, values));
        if (!phonology_apply(&output, set->phonology, set->training->inventory, error)) {
            g_prefix_error(error, "in deriving from \"%s\", ", target->form);
            return NULL;
        }
        add_derivation(derivations, (const Mgl *)model, derived_form(&output), best);
    }
    return g_steal_pointer(&derivations);
}

bool mgl_covers(bool *result, const RuleSet *set, const Rule *rule, const Word *word,
                GError **error) {
    g_autoptr(GArray) segments = segments_new();
    if (!training_parse(segments, set->training->inventory, word, error)) {
        return false;
    }
    Symbol values[WORD_FEATURE_LIMIT];
    contexts_read_features(values, set->contexts, word);
    *result = rule_find_site(set, rule, form_of(segments), values) != NOT_FOUND;
    return true;
}

static Units weigh(const Scorer *scorer, const Rule *rule, bool right) {
    g_autoptr(GPtrArray) pairs = scorer_pairs(scorer, rule, right);
    Units total = 0;
    for (size_t i = 0; i < pairs->len; i++) {
        total += ((const FormPair *)g_ptr_array_index(pairs, i))->weight;
    }
    return total;
}

static bool verify(const Scorer *scorer, const GArray *derivations, Run *run, GError **error) {
    for (size_t i = 0; i < derivations->len; i++) {
        const Derivation *derivation = &g_array_index(derivations, Derivation, i);
        Units hits = weigh(scorer, derivation->best.rule, true);
        if (hits != derivation->best.counts.hits ||
            hits + weigh(scorer, derivation->best.rule, false) != derivation->best.counts.scope) {
            error_set(error, ERROR_INTERNAL, "recounting the rule for \"%s\" gives other figures",
                      derivation->label);
            return false;
        }
    }
    run_tally_check(run, "MGL answers checked by recounting their rules word by word");
    return true;
}

static Distribution *predict(const Model *model, Query query, Run *run, GError **error) {
    g_autoptr(Scorer) scorer = mgl_scorer(model, query.left_out, run, error);
    g_autoptr(GArray) derivations = scorer ? mgl_derive(model, scorer, query.target, error) : NULL;
    if (derivations == NULL || (run->verify && !verify(scorer, derivations, run, error))) {
        return NULL;
    }
    Distribution *distribution = distribution_new();
    distribution->is_open_ended = true;
    Factor *factor = distribution_add_factor(distribution);
    for (size_t i = 0; i < derivations->len; i++) {
        const Derivation *derivation = &g_array_index(derivations, Derivation, i);
        number_set_real(&factor_add(factor, derivation->label, &derivation->output, 1)->support,
                        derivation->best.confidence);
    }
    if (derivations->len == 0) {
        distribution_add_note(distribution, "No rule covers \"%s\", so it has no output.",
                              query.target->form);
    } else if (!factor_normalize(factor)) {
        distribution_add_note(distribution,
                              "No rule for \"%s\" has any confidence, so the outputs tie.",
                              query.target->form);
    }
    return distribution;
}

/* As the exact decimal that it was typed as. */
static Doc *level_document(double level) {
    g_auto(Ratio) ratio;
    mpq_init(ratio);
    mpq_set_ui(ratio, (unsigned long)(level * 1e8 + .5), 100000000);
    mpq_canonicalize(ratio);
    return doc_ratio(ratio);
}

static void describe(const Model *model, Doc *settings) {
    const Mgl *mgl = (const Mgl *)model;
    const RuleSet *set = mgl->rules;
    doc_add_named(settings, "rules", doc_integer(set->rules->len));
    doc_add_named(settings, "alpha", level_document(mgl->settings.alpha));
    doc_add_named(settings, "impugn",
                  mgl->settings.impugn > 0 ? level_document(mgl->settings.impugn) : doc_none());
    Doc *features = doc_list();
    for (size_t i = 0; i < set->contexts->features->len; i++) {
        doc_add(features, doc_text(g_ptr_array_index(set->contexts->features, i), STYLE_DATA));
    }
    doc_add_named(settings, "features", features);
    Doc *phonology = doc_list();
    for (size_t i = 0; i < set->phonology->len; i++) {
        doc_add(phonology, doc_text(phonology_rule_text(set->phonology, i), STYLE_DATA));
    }
    doc_add_named(settings, "phonology", phonology);
}

const ModelType mgl_model = {
    .name = "mgl",
    .predict = predict,
    .refit = refit,
    .describe = describe,
    .clear = clear,
    .explain = mgl_explain,
};
