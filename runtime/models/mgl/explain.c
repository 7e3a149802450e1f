/* How the Minimal Generalization Learner came to an answer, as in Albright (14). */
#include <string.h>

#include "models/mgl/mgl.h"
#include "models/mgl/notation.h"

enum { WORDS_SHOWN = 8 };

static Doc *count_document(const RuleSet *set, Units units) {
    g_auto(Number) count = {0};
    training_count(&count, set->training, units);
    return doc_number(&count);
}

static int commonest_first(gconstpointer first, gconstpointer second) {
    const Entry *a = (*(const FormPair *const *)first)->entry;
    const Entry *b = (*(const FormPair *const *)second)->entry;
    int order = mpq_cmp(b->tokens, a->tokens);
    return order != 0 ? order : strcmp(word_label(a->word), word_label(b->word));
}

static Doc *words_document(const Scorer *scorer, const Rule *rule, bool right) {
    g_autoptr(GPtrArray) pairs = scorer_pairs(scorer, rule, right);
    g_ptr_array_sort(pairs, commonest_first);
    g_autoptr(GString) text = g_string_new(pairs->len == 0 ? "none" : "");
    for (size_t i = 0; i < MIN(pairs->len, WORDS_SHOWN); i++) {
        const FormPair *pair = g_ptr_array_index(pairs, i);
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", word_label(pair->entry->word));
    }
    if (pairs->len > WORDS_SHOWN) {
        g_string_append_printf(text, " and %u more", pairs->len - WORDS_SHOWN);
    }
    return doc_text(text->str, STYLE_PLAIN);
}

static Doc *derivation_document(const Scorer *scorer, RuleWriter *writer,
                                const Derivation *derivation) {
    const ScoredRule *best = &derivation->best;
    Doc *report = doc_report(NULL);
    doc_add_named(report, "rule", rule_to_document(writer, best->rule));
    Doc *figures = doc_record();
    doc_add_named(figures, "hits", count_document(scorer->set, best->counts.hits));
    doc_add_named(figures, "scope", count_document(scorer->set, best->counts.scope));
    doc_add_named(figures, "confidence", doc_real(best->confidence));
    doc_add_named(report, "score", figures);
    if (best->impugner != NULL) {
        doc_add_named(report, "impugned by", rule_to_document(writer, best->impugner));
    }
    doc_add_named(report, "supporters", words_document(scorer, best->rule, true));
    doc_add_named(report, "exceptions", words_document(scorer, best->rule, false));
    return report;
}

bool mgl_explain(const Model *model, Query query, Doc *report, Run *run, GError **error) {
    g_autoptr(Scorer) scorer = mgl_scorer(model, query.left_out, run, error);
    g_autoptr(GArray) derivations = scorer ? mgl_derive(model, scorer, query.target, error) : NULL;
    if (derivations == NULL) {
        return false;
    }
    g_autoptr(RuleWriter) writer = rule_writer_new(scorer->set);
    for (size_t i = 0; i < derivations->len; i++) {
        const Derivation *derivation = &g_array_index(derivations, Derivation, i);
        g_autofree char *name = g_strdup_printf("%s → %s", query.target->form, derivation->label);
        doc_add_named(report, name, derivation_document(scorer, writer, derivation));
    }
    if (derivations->len > 0) {
        doc_add_note(report, "An output's probability is its best rule's share of the summed "
                             "confidences (Albright 2008, (13)).");
    }
    return true;
}
