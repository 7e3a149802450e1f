/* Tableaux as values. Probabilities are worked out when first needed, and kept. */
#include "builtins/ot/private.h"
#include "ot/display.h"
#include "ot/exact.h"
#include "ot/product.h"

/* An analogy shows every constraint up to the first size, and every bundle up to the second. */
enum { NAMED_WIDTH_LIMIT = 60, SHOWN_COMBINATIONS_LIMIT = 16, VERIFIED_COMBINATIONS_LIMIT = 256 };

static const Tableau *view_part(const View *view, size_t index) {
    return g_ptr_array_index(view->parts, index);
}

static void view_forget(View *view) {
    for (size_t p = 0; view->probabilities && p < view->parts->len; p++) {
        numbers_free(view->probabilities[p], view_part(view, p)->n_candidates);
    }
    g_clear_pointer(&view->probabilities, g_free);
}

static void view_clear(View *view) {
    view_forget(view);
    g_clear_pointer(&view->parts, g_ptr_array_unref);
    grammar_unref(view->grammar);
}

static Grammar *share_grammar(const Grammar *grammar) {
    return grammar ? grammar_ref(grammar) : NULL;
}

static GPtrArray *share_array(const GPtrArray *array) {
    return array ? g_ptr_array_ref((GPtrArray *)array) : NULL;
}

static void set_whole(TableauValue *self, const Tableau *tableau) {
    self->whole = (View){parts_new(), share_grammar(self->grammar), NULL};
    g_ptr_array_add(self->whole.parts, tableau_ref(tableau));
}

static TableauValue *create(const Tableau *tableau, const Analogy *analogy,
                            const GPtrArray *constraints, const Grammar *grammar) {
    TableauValue *self = g_new0(TableauValue, 1);
    self->analogy = analogy ? analogy_ref(analogy) : NULL;
    self->constraints = share_array(constraints);
    self->grammar = share_grammar(grammar);
    if (tableau) {
        set_whole(self, tableau);
    }
    return self;
}

Value *value_tableau(const Tableau *tableau, const Grammar *grammar) {
    return value_object(&tableau_type, create(tableau, NULL, NULL, grammar));
}

Value *tableau_value_new(const Tableau *tableau, const Analogy *analogy,
                         const GPtrArray *constraints) {
    return value_object(&tableau_type, create(tableau, analogy, constraints, NULL));
}

Value *tableau_value_under(const TableauValue *self, const Grammar *grammar) {
    TableauValue *ranked = create(self->whole.parts ? view_part(&self->whole, 0) : NULL,
                                  self->analogy, self->constraints, grammar);
    ranked->named = share_array(self->named);
    return value_object(&tableau_type, ranked);
}

static void tableau_value_free(void *data) {
    TableauValue *self = data;
    view_clear(&self->whole);
    view_clear(&self->factored);
    analogy_unref(self->analogy);
    grammar_unref(self->grammar);
    g_clear_pointer(&self->constraints, g_ptr_array_unref);
    g_clear_pointer(&self->named, g_ptr_array_unref);
    g_clear_pointer(&self->distribution, distribution_unref);
    concordance_free(self->by_text);
    g_free(self);
}

const GPtrArray *tableau_value_parts(TableauValue *self, GError **error) {
    if (self->analogy && !self->named) {
        self->named = analogy_parts(self->analogy, false, error);
    }
    return self->analogy ? self->named : self->whole.parts;
}

const Tableau *tableau_value_whole(TableauValue *self, GError **error) {
    if (!self->whole.parts) {
        const GPtrArray *parts = tableau_value_parts(self, error);
        g_autoptr(Tableau) whole = parts ? parts_multiply(parts, error) : NULL;
        if (!whole) {
            return NULL;
        }
        set_whole(self, whole);
    }
    return view_part(&self->whole, 0);
}

static bool is_pooled(const TableauValue *self) {
    return self->analogy && !self->grammar && analogy_width(self->analogy) > NAMED_WIDTH_LIMIT;
}

View *tableau_value_view(TableauValue *self, GError **error) {
    const Ranking *ranking = grammar_as_ranking(self->grammar);
    View *view = &self->factored;
    if (!self->analogy || (self->grammar && !ranking)) {
        return tableau_value_whole(self, error) ? &self->whole : NULL;
    }
    if (!view->parts && is_pooled(self)) {
        view->parts = analogy_parts(self->analogy, true, error);
    } else if (!view->parts && tableau_value_parts(self, error)) {
        if (ranking && self->named->len > 1) {
            view->parts = parts_separate(self->named, ranking, (Ranking **)&view->grammar, error);
        } else {
            *view = (View){share_array(self->named), share_grammar(self->grammar), NULL};
        }
    }
    return view->parts ? view : NULL;
}

typedef struct {
    View *view;
    size_t part;
    Run *run;
} Job;

static bool run_job(void *data, size_t item, G_GNUC_UNUSED unsigned worker, GError **error) {
    const Job *job = (const Job *)data + item;
    const Grammar *grammar = job->view->grammar;
    const Tableau *tableau = view_part(job->view, job->part);
    Number *probabilities = job->view->probabilities[job->part];
    return grammar ? grammar->type->predict(grammar, tableau, probabilities, job->run, error)
                   : ranking_predict(probabilities, tableau, NULL, job->run, error);
}

static bool predict_views(View *const *views, size_t count, Run *run, GError **error) {
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    for (size_t v = 0; v < count; v++) {
        View *view = views[v];
        if (view->probabilities) {
            continue;
        }
        view->probabilities = g_new(Number *, view->parts->len);
        for (size_t p = 0; p < view->parts->len; p++) {
            view->probabilities[p] = numbers_new(view_part(view, p)->n_candidates);
            g_array_append_val(jobs, ((Job){view, p, run}));
        }
    }
    if (run_parallel(run, jobs->len > 1 ? "tableaux" : NULL, jobs->len, run_job, jobs->data,
                     error)) {
        return true;
    }
    for (size_t j = 0; j < jobs->len; j++) {
        view_forget(g_array_index(jobs, Job, j).view);
    }
    return false;
}

bool tableau_values_predict(void *const *selves, size_t count, Run *run, GError **error) {
    g_autofree View **views = g_new(View *, count);
    for (size_t t = 0; t < count; t++) {
        if (!(views[t] = tableau_value_view(selves[t], error))) {
            return false;
        }
    }
    return predict_views(views, count, run, error);
}

Distribution *distribution_of_parts(const GPtrArray *parts, Number *const *probabilities) {
    Distribution *distribution = distribution_new();
    for (size_t p = 0; p < parts->len; p++) {
        const Tableau *part = parts->pdata[p];
        Factor *factor = distribution_add_factor(distribution);
        for (size_t i = 0; i < part->n_candidates; i++) {
            const Candidate *candidate = &part->candidates[i];
            Outcome *outcome =
                factor_add(factor, candidate->label, candidate->words, candidate->n_words);
            number_set(&outcome->support, &probabilities[p][i]);
            number_set(&outcome->probability, &probabilities[p][i]);
        }
    }
    return distribution;
}

/* The parts have been checked one by one; this checks the closed form and the product rule. */
static bool verify_analogy(TableauValue *self, const Distribution *answer, Run *run,
                           GError **error) {
    View *view = &self->factored;
    if (view->parts->len > 1 && !is_pooled(self) &&
        parts_combinations(view->parts) <= VERIFIED_COMBINATIONS_LIMIT &&
        tableau_value_whole(self, NULL)) {
        view = &self->whole;
        run_tally_check(run, "factored tableaux checked by multiplying them out");
    }
    if (!predict_views(&view, 1, run, error)) {
        return false;
    }
    g_autoptr(Distribution) again = distribution_of_parts(view->parts, view->probabilities);
    if (!distribution_equal(answer, again)) {
        error_set(error, ERROR_INTERNAL, "two methods disagree on the probabilities for \"%s\"",
                  analogy_input(self->analogy));
        return false;
    }
    return true;
}

const Distribution *tableau_value_distribution(TableauValue *self, Run *run, GError **error) {
    if (self->distribution) {
        return self->distribution;
    }
    g_autoptr(Distribution) answer =
        self->analogy && !self->grammar ? analogy_distribution(self->analogy) : NULL;
    if (!answer || run->verify) {
        View *view = tableau_value_view(self, error);
        if (!view || !predict_views(&view, 1, run, error)) {
            return NULL;
        }
        answer = answer ? answer : distribution_of_parts(view->parts, view->probabilities);
        if (run->verify && view == &self->factored && !verify_analogy(self, answer, run, error)) {
            return NULL;
        }
    }
    return self->distribution = g_steal_pointer(&answer);
}

GPtrArray *tableau_values(const Value *value, GError **error) {
    bool is_list = value_kind(value) == VALUE_LIST;
    g_autoptr(GPtrArray) selves = g_ptr_array_new();
    for (size_t t = 0; t < (is_list ? sequence_length(value) : 1); t++) {
        const Value *item = is_list ? list_item(value, t) : value;
        TableauValue *self = value_as_object(item, &tableau_type);
        if (!self) {
            return FAIL_NULL(error, "a tableau or a list of tableaux is needed here, not %s%s%s",
                             is_list ? "a list with " : "", value_kind_name(item),
                             value_kind(item) == VALUE_TABLE ? "; tableau(table) makes one" : "");
        }
        g_ptr_array_add(selves, self);
    }
    return g_steal_pointer(&selves);
}

Tableaux *tableaux_from_value(const Value *value, GError **error) {
    g_autoptr(GPtrArray) selves = tableau_values(value, error);
    if (!selves) {
        return NULL;
    }
    size_t count = selves->len;
    g_autoptr(Tableaux) tableaux = g_new(Tableaux, 1);
    *tableaux = (Tableaux){count, g_new(const Value *, count), g_new(const Tableau *, count),
                           g_new(const Grammar *, count)};
    for (size_t t = 0; t < count; t++) {
        TableauValue *self = selves->pdata[t];
        tableaux->values[t] = value_kind(value) == VALUE_LIST ? list_item(value, t) : value;
        tableaux->grammars[t] = self->grammar;
        if (!(tableaux->tableaux[t] = tableau_value_whole(self, error))) {
            return NULL;
        }
    }
    return g_steal_pointer(&tableaux);
}

void tableaux_free(Tableaux *tableaux) {
    if (tableaux) {
        g_free(tableaux->values);
        g_free(tableaux->tableaux);
        g_free(tableaux->grammars);
        g_free(tableaux);
    }
}

const Number **tableaux_predict(const Tableaux *tableaux, Run *run, GError **error) {
    g_autofree View **views = g_new(View *, tableaux->count);
    for (size_t t = 0; t < tableaux->count; t++) {
        views[t] = &((TableauValue *)value_as_object(tableaux->values[t], &tableau_type))->whole;
    }
    if (!predict_views(views, tableaux->count, run, error)) {
        return NULL;
    }
    const Number **probabilities = g_new(const Number *, tableaux->count + 1);
    for (size_t t = 0; t < tableaux->count; t++) {
        probabilities[t] = views[t]->probabilities[0];
    }
    return probabilities;
}

static Symbol tableau_key(const void *data) {
    const TableauValue *self = data;
    return self->analogy ? analogy_input(self->analogy) : view_part(&self->whole, 0)->input;
}

static Doc *show_part(const TableauValue *self, const View *view, size_t index) {
    const Grammar *grammar = view->grammar;
    const Tableau *part = view_part(view, index);
    Doc *doc = grammar ? grammar->type->show_tableau(grammar, part, view->probabilities[index])
                       : ranked_tableau_to_document(part, NULL, view->probabilities[index]);
    if (self->analogy && part->n_columns == 0) {
        doc_add_note(doc, "No word with an outcome shares a feature with the target.");
    }
    return doc;
}

static Symbol part_title(const Tableau *part) {
    g_autoptr(GString) title = g_string_new(NULL);
    const Word *word = part->candidates[0].words[0];
    for (size_t s = 0; s < word->n_specifications; s++) {
        g_string_append_printf(title, "%s%s", s > 0 ? ", " : "", word->specifications[s].feature);
    }
    return symbol(title->str);
}

static Doc *tableau_value_to_document(void *data, Interp *interp, GError **error) {
    TableauValue *self = data;
    View *view = tableau_value_view(self, error);
    if (view && view->parts->len > 1 && analogy_width(self->analogy) <= NAMED_WIDTH_LIMIT &&
        parts_combinations(view->parts) <= SHOWN_COMBINATIONS_LIMIT) {
        view = tableau_value_whole(self, error) ? &self->whole : NULL;
    }
    if (!view || !predict_views(&view, 1, interp_run(interp), error)) {
        return NULL;
    }
    Doc *doc = view->parts->len == 1 ? show_part(self, view, 0) : doc_report(tableau_key(self));
    if (view->parts->len > 1) {
        for (size_t p = 0; p < view->parts->len; p++) {
            doc_add_named(doc, part_title(view_part(view, p)), show_part(self, view, p));
        }
        doc_add_note(doc, "These features are chosen independently: a bundle's probability is the "
                          "product of those of its parts.");
    }
    if (is_pooled(self)) {
        doc_add_note(doc, "The generated constraints are pooled by the outcome that they favour; "
                          "constraints(t) lists them.");
    }
    return doc;
}

static Doc *tableau_value_to_brief(void *data, G_GNUC_UNUSED Interp *interp,
                                   G_GNUC_UNUSED GError **error) {
    return doc_printf("tableau for %s", tableau_key(data));
}

static bool prepare(void *const *selves, size_t count, Interp *interp, GError **error) {
    return tableau_values_predict(selves, count, interp_run(interp), error);
}

static bool tableau_values_equal(const void *self, const void *other) {
    if (self == other) {
        return true;
    }
    /* Only the caches change. */
    TableauValue *a = (TableauValue *)self, *b = (TableauValue *)other;
    if (tableau_key(a) != tableau_key(b) || !grammars_equal(a->grammar, b->grammar)) {
        return false;
    }
    const GPtrArray *these = tableau_value_parts(a, NULL), *those = tableau_value_parts(b, NULL);
    if (these && those && these->len != those->len) {
        const Tableau *x = tableau_value_whole(a, NULL), *y = tableau_value_whole(b, NULL);
        return x && y && tableau_equal(x, y);
    }
    bool equal = these && those;
    for (size_t p = 0; equal && p < these->len; p++) {
        equal = tableau_equal(these->pdata[p], those->pdata[p]);
    }
    return equal;
}

static guint tableau_hash(const void *self) {
    return g_direct_hash(tableau_key(self));
}

static Value *tableau_field(void *data, Symbol name, G_GNUC_UNUSED Interp *interp, GError **error) {
    const TableauValue *self = data;
    if (name == symbol("input")) {
        return value_text(tableau_key(self));
    }
    if (name == symbol("grammar")) {
        return self->grammar ? value_grammar(grammar_ref(self->grammar)) : value_none();
    }
    return FAIL_NULL(error,
                     "a tableau has the fields input and grammar, and no \"%s\"; candidates(t), "
                     "constraints(t) and prob(t, candidate) tell more",
                     name);
}

const ObjectType tableau_type = {
    .name = "a tableau",
    .how_listed = "candidates(t) and constraints(t) are lists",
    .free = tableau_value_free,
    .to_document = tableau_value_to_document,
    .to_brief_document = tableau_value_to_brief,
    .is_block = true,
    .prepare = prepare,
    .equal = tableau_values_equal,
    .hash = tableau_hash,
    .field = tableau_field,
    .key = tableau_key,
};
