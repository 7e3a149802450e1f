/* A tableau's probabilities, and how they come about. */
#include "builtins/models/models.h"
#include "builtins/ot/private.h"
#include "ot/explain.h"
#include "ot/product.h"
#include "ot/sample.h"
#include "ot/verify.h"

typedef enum { BY_ENGINE, BY_ENUMERATION, BY_SAMPLING } Means;

enum { TRIAL_LIMIT = 100000000 };

static const Distribution *exact_distribution(const Call *call, GError **error) {
    return tableau_value_distribution(value_as_object(call->args[0], &tableau_type), call->run,
                                      error);
}

static Value *prob(const Call *call, GError **error) {
    const Distribution *distribution = exact_distribution(call, error);
    return distribution ? probability_of(distribution, call->args[1], error) : NULL;
}

static Value *winners(const Call *call, GError **error) {
    const Distribution *distribution = exact_distribution(call, error);
    return distribution ? winners_of(distribution, error) : NULL;
}

static Value *probabilities_in_order(const Call *call, GError **error) {
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    g_autofree const Number **known =
        tableaux ? tableaux_predict(tableaux, call->run, error) : NULL;
    Value *list = known ? value_list(tableaux->tableaux[0]->n_candidates) : NULL;
    for (size_t i = 0; known && i < tableaux->tableaux[0]->n_candidates; i++) {
        list_append(list, value_number(&known[0][i]));
    }
    return list;
}

static bool sample(Number *probabilities, const Tableau *tableau, const Ranking *ranking,
                   const Call *call, GError **error) {
    g_autoptr(Order) order = order_new(ranking, tableau->columns, tableau->n_columns, error);
    return order && sample_probabilities(probabilities, tableau, order, call_count(call, 2),
                                         call->run, error);
}

/* Enumeration takes the whole tableau, so that it owes nothing to the product rule. */
static Distribution *plain_distribution(TableauValue *self, Means means, const Call *call,
                                        GError **error) {
    if (self->grammar && !grammar_as_ranking(self->grammar)) {
        return FAIL_NULL(error, "method applies to rankings, and this tableau is under a %s",
                         self->grammar->type->name);
    }
    const View *view = means == BY_SAMPLING               ? tableau_value_view(self, error)
                       : tableau_value_whole(self, error) ? &self->whole
                                                          : NULL;
    if (!view) {
        return NULL;
    }
    const Ranking *ranking = grammar_as_ranking(view->grammar);
    g_autofree Number **probabilities = g_new(Number *, view->parts->len);
    bool ok = true;
    for (size_t p = 0; p < view->parts->len; p++) {
        const Tableau *part = view->parts->pdata[p];
        probabilities[p] = numbers_new(part->n_candidates);
        ok = ok && (means == BY_SAMPLING ? sample(probabilities[p], part, ranking, call, error)
                                         : enumerate_probabilities(probabilities[p], part, ranking,
                                                                   call->run, error));
    }
    Distribution *distribution = ok ? distribution_of_parts(view->parts, probabilities) : NULL;
    for (size_t p = 0; p < view->parts->len; p++) {
        numbers_free(probabilities[p], ((const Tableau *)view->parts->pdata[p])->n_candidates);
    }
    if (ok && means == BY_SAMPLING) {
        distribution_add_note(distribution, "Estimated from %zu total orders drawn at random.",
                              call_count(call, 2));
    }
    return distribution;
}

static Value *one_distribution(TableauValue *self, const Call *call, GError **error) {
    Means means = call_choice(call, 1);
    if (means != BY_ENGINE) {
        return value_distribution(plain_distribution(self, means, call, error));
    }
    const Distribution *known = tableau_value_distribution(self, call->run, error);
    return known ? value_distribution(distribution_ref(known)) : NULL;
}

static Value *distribution(const Call *call, GError **error) {
    g_autoptr(GPtrArray) selves = tableau_values(call->args[0], error);
    if (!selves) {
        return NULL;
    }
    if (call_count(call, 2) == 0 || call_count(call, 2) > TRIAL_LIMIT) {
        return FAIL_NULL(error, "trials must be from 1 to %d", TRIAL_LIMIT);
    }
    if (value_kind(call->args[0]) != VALUE_LIST) {
        return one_distribution(selves->pdata[0], call, error);
    }
    if (call_choice(call, 1) == BY_ENGINE &&
        !tableau_values_predict(selves->pdata, selves->len, call->run, error)) {
        return NULL;
    }
    g_autoptr(Value) list = value_list(selves->len);
    for (size_t t = 0; t < selves->len; t++) {
        Value *item = one_distribution(selves->pdata[t], call, error);
        if (!item) {
            return NULL;
        }
        list_append(list, item);
    }
    return g_steal_pointer(&list);
}

/* An explanation holds its tableau's value, and is worked out when it is shown or read. */
static Doc *explain_value(const Value *value, const char **method, Interp *interp, GError **error) {
    TableauValue *self = value_as_object(value, &tableau_type);
    if (self->grammar && !grammar_as_ranking(self->grammar)) {
        *method = self->grammar->type->name; /* its tableau shows the weights and harmonies */
        return value_to_document(value, interp, error);
    }
    const View *view = tableau_value_view(self, error);
    return view ? explain_parts(view->parts, grammar_as_ranking(view->grammar), method,
                                interp_run(interp), error)
                : NULL;
}

static Doc *explanation_to_document(void *self, Interp *interp, GError **error) {
    const char *method;
    return explain_value(self, &method, interp, error);
}

static Value *explanation_field(void *self, Symbol name, Interp *interp, GError **error) {
    if (name != symbol("method")) {
        return FAIL_NULL(error, "an explanation has the field method, and no \"%s\"", name);
    }
    const char *method;
    g_autoptr(Doc) doc = explain_value(self, &method, interp, error);
    return doc ? value_text(method) : NULL;
}

static const ObjectType explanation_type = {
    .name = "an explanation",
    .free = (GDestroyNotify)value_unref,
    .to_document = explanation_to_document,
    .is_block = true,
    .field = explanation_field,
};

static Value *explain(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_object(&explanation_type, value_ref(call->args[0]));
}

const Builtin probability_builtins[] = {
    {.name = "prob",
     .function = prob,
     .help = "the exact probability of a label, a word, a bundle, or a list with one per word",
     .parameters = {OBJECT("t", tableau_type), REQUIRED("outcome", TAKES_ANYTHING)}},
    {.name = "probabilities",
     .function = probabilities_in_order,
     .help = "the probability of each of candidates(t), even where labels repeat",
     .parameters = {OBJECT("t", tableau_type)}},
    {.name = "distribution",
     .function = distribution,
     .help = "all the probabilities of a tableau, or of each of a list",
     .parameters = {TABLEAUX("t"), CHOICE("method", "exact|enumerate|sample"),
                    OPTIONAL("trials", TAKES_COUNT, "100000")}},
    {.name = "winners",
     .function = winners,
     .help = "the labels of a tableau's most probable candidates",
     .parameters = {OBJECT("t", tableau_type)}},
    {.name = "explain",
     .function = explain,
     .help = "the theorem or method that gives a tableau's probabilities, with its counts",
     .parameters = {OBJECT("t", tableau_type)}},
    {0},
};
