/* How a model came to its answer: analogs, gangs and explain. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"
#include "models/aml.h"

static Value *share_of(const Number *part, const Number *total) {
    g_auto(Number) share;
    number_init(&share);
    if (number_sign(total) != 0) {
        number_divide(&share, part, total);
    }
    return value_number(&share);
}

/* The first `most` of the analogs, with their shares of the whole. */
static Value *analogs_table(const GArray *analogs, size_t most) {
    static const char *const columns[] = {"word",   "outcome", "similarity",
                                          "tokens", "weight",  "share"};
    g_auto(Number) total;
    number_init(&total);
    for (size_t i = 0; i < analogs->len; i++) {
        number_add(&total, &total, &g_array_index(analogs, Analog, i).weight);
    }
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < MIN(most, analogs->len); i++) {
        const Analog *analog = &g_array_index(analogs, Analog, i);
        table_append(table, value_word(analog->entry->word));
        table_append(table, result_to_value(analog->entry->result));
        table_append(table, value_number(&analog->similarity));
        table_append(table, value_ratio(analog->entry->tokens));
        table_append(table, value_number(&analog->weight));
        table_append(table, share_of(&analog->weight, &total));
    }
    if (analogs->len > most) {
        table_add_note(table, "These are the heaviest %zu of %u; analogs lists them all.", most,
                       analogs->len);
    }
    return table;
}

static Value *find_analogs(const Distribution *answer, size_t most, Run *run, GError **error) {
    const Model *model = distribution_model(answer, "analogs", error);
    g_autoptr(GArray) analogs =
        model ? model_analogs(model, distribution_query(answer), run, error) : NULL;
    return analogs ? analogs_table(analogs, most) : NULL;
}

static Value *builtin_analogs(const Call *call, GError **error) {
    const Distribution *answer = value_as_object(call->args[0], &distribution_type);
    return find_analogs(answer, SIZE_MAX, call->run, error);
}

static Value *context_to_value(const Word *context) {
    Value *bundle = value_bundle();
    for (size_t i = 0; i < context->n_specifications; i++) {
        const Specification *each = &context->specifications[i];
        bundle_set(bundle, each->feature,
                   each->value.spelling ? feature_value_to_value(each->value) : value_none());
    }
    return bundle;
}

static Value *builtin_gangs(const Call *call, GError **error) {
    const Distribution *answer = value_as_object(call->args[0], &distribution_type);
    const Model *model = distribution_model(answer, "gangs", error);
    if (!model) {
        return NULL;
    }
    if (model->type != &aml_type) {
        return FAIL_NULL(error, "only aml has gangs, and this answer is from %s; try analogs",
                         model->type->name);
    }
    g_autoptr(GArray) gangs = aml_gangs(model, distribution_query(answer), call->run, error);
    if (!gangs) {
        return NULL;
    }
    g_auto(Number) total;
    number_init(&total);
    for (size_t i = 0; i < gangs->len; i++) {
        number_add(&total, &total, &g_array_index(gangs, Gang, i).pointers);
    }
    static const char *const columns[] = {"context",  "outcome", "size",
                                          "pointers", "share",   "words"};
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < gangs->len; i++) {
        const Gang *gang = &g_array_index(gangs, Gang, i);
        Value *words = value_list(gang->entries->len);
        for (size_t e = 0; e < gang->entries->len; e++) {
            const Entry *entry = g_ptr_array_index(gang->entries, e);
            list_append(words, value_word(entry->word));
        }
        table_append(table, context_to_value(gang->context));
        table_append(table, result_to_value(gang->result));
        table_append(table, value_number(&gang->size));
        table_append(table, value_number(&gang->pointers));
        table_append(table, share_of(&gang->pointers, &total));
        table_append(table, words);
    }
    return table;
}

static void free_explanation(void *self) {
    distribution_unref(self);
}

static Doc *explanation_document(void *self, Interp *interp, GError **error) {
    enum { MOST_ANALOGS = 20 };
    const Distribution *answer = self;
    if (!answer->model) {
        return distribution_to_document(answer);
    }
    const Model *model = distribution_model(answer, "explain", error);
    if (!model) {
        return NULL;
    }
    Run *run = interp_run(interp);
    g_autofree char *title =
        g_strdup_printf("%s on %s%s", model->type->name, word_label(answer->target),
                        answer->left_out == answer->target ? ", left out of the data" : "");
    g_autoptr(Doc) report = doc_report(title);
    doc_add_named(report, "outcomes", distribution_to_document(answer));
    if (model->type->analogs) {
        g_autoptr(Value) analogs = find_analogs(answer, MOST_ANALOGS, run, error);
        Doc *table = analogs ? value_to_document(analogs, interp, error) : NULL;
        if (!table) {
            return NULL;
        }
        doc_add_named(report, "analogs", table);
    }
    if (model->type->explain &&
        !model->type->explain(model, distribution_query(answer), report, run, error)) {
        return NULL;
    }
    return g_steal_pointer(&report);
}

static const ObjectType explanation_type = {
    .name = "an explanation",
    .free = free_explanation,
    .to_document = explanation_document,
    .is_block = true,
};

static Value *builtin_explain(const Call *call, GError **error G_GNUC_UNUSED) {
    return value_object(&explanation_type,
                        distribution_ref(value_as_object(call->args[0], &distribution_type)));
}

const Builtin analog_builtins[] = {
    {.name = "analogs",
     .function = builtin_analogs,
     .help = "the exemplars behind a model's answer, heaviest first",
     .parameters = {OBJECT("d", distribution_type)}},
    {.name = "gangs",
     .function = builtin_gangs,
     .help = "the subcontexts of an AML answer's analogical set, strongest first",
     .parameters = {OBJECT("d", distribution_type)}},
    {.name = "explain",
     .function = builtin_explain,
     .help = "how a model came to its answer",
     .parameters = {OBJECT("d", distribution_type)}},
    {0},
};
