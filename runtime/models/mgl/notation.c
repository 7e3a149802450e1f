#include "models/mgl/notation.h"

struct RuleWriter {
    const RuleSet *set;
    bool *is_used;       /* by segment */
    char **descriptions; /* by class, or NULL until needed */
};

RuleWriter *rule_writer_new(const RuleSet *set) {
    const Contexts *contexts = set->contexts;
    RuleWriter *writer = g_new(RuleWriter, 1);
    writer->set = set;
    writer->is_used = g_new(bool, contexts->inventory->n_segments);
    for (size_t i = 0; i < contexts->inventory->n_segments; i++) {
        writer->is_used[i] = contexts->places[i] != NO_SEGMENT;
    }
    writer->descriptions = g_new0(char *, contexts->classes->len);
    return writer;
}

void rule_writer_free(RuleWriter *writer) {
    for (size_t i = 0; i < writer->set->contexts->classes->len; i++) {
        g_free(writer->descriptions[i]);
    }
    g_free(writer->descriptions);
    g_free(writer->is_used);
    g_free(writer);
}

void rule_append_change(GString *out, const RuleSet *set, const Rule *rule) {
    const ChangePattern *pattern = rule_pattern(set, rule);
    change_append(out, set->training->inventory, pattern->from, pattern->to);
}

/* "" if the tail has no class. */
static const char *describe_class(RuleWriter *writer, Tail tail) {
    const Contexts *contexts = writer->set->contexts;
    const Interval *natural_class = tail_class(contexts, tail);
    if (natural_class == NULL) {
        return "";
    }
    char **description = &writer->descriptions[tail_class_number(contexts, tail)];
    if (*description == NULL) {
        GString *text = g_string_new(NULL);
        class_describe(text, natural_class, contexts->inventory, writer->is_used);
        if (g_str_equal(text->str, "[]")) {
            g_string_assign(text, "[segment]");
        }
        *description = g_string_free(text, FALSE);
    }
    return *description;
}

void rule_append_side(GString *out, RuleWriter *writer, const Rule *rule, ContextSide side) {
    g_autoptr(GString) literal = g_string_new(NULL);
    form_append(literal, writer->set->training->inventory, rule_literal(writer->set, rule, side),
                false);
    Tail tail = rule->context.tails[side];
    const char *outward[] = {literal->str, describe_class(writer, tail),
                             tail_is_open(tail) ? "" : "#"};
    size_t start = out->len;
    for (size_t i = 0; i < G_N_ELEMENTS(outward); i++) {
        const char *part = outward[side == SIDE_RIGHT ? i : G_N_ELEMENTS(outward) - 1 - i];
        if (part[0] != '\0') {
            g_string_append(out, out->len > start ? " " : "");
            g_string_append(out, part);
        }
    }
}

/* A word with the feature's value says whether it is a text, a number or a truth. */
static FeatureValue value_in_use(const RuleSet *set, const Rule *rule, size_t feature) {
    const Contexts *contexts = set->contexts;
    Symbol spelling = contexts_values(contexts, rule->context.features)[feature];
    const RuleNode *node = rule_set_node(set, rule->node);
    const ExampleGroup *group = &g_array_index(set->groups, ExampleGroup, node->first_group);
    while (contexts_values(contexts, group->context.features)[feature] != spelling) {
        group++;
    }
    return *word_value(set->training->pairs[group->pair].entry->word,
                       g_ptr_array_index(contexts->features, feature));
}

GArray *rule_features(const RuleSet *set, const Rule *rule) {
    const Contexts *contexts = set->contexts;
    GArray *specifications = g_array_new(FALSE, FALSE, sizeof(Specification));
    for (size_t i = 0; i < contexts->features->len; i++) {
        if (contexts_values(contexts, rule->context.features)[i] != NULL) {
            Specification specification = {g_ptr_array_index(contexts->features, i),
                                           value_in_use(set, rule, i)};
            g_array_append_val(specifications, specification);
        }
    }
    return specifications;
}

Doc *rule_to_document(RuleWriter *writer, const Rule *rule) {
    g_autoptr(GString) text = g_string_new(NULL);
    rule_append_change(text, writer->set, rule);
    g_string_append(text, " / ");
    size_t start = text->len;
    rule_append_side(text, writer, rule, SIDE_LEFT);
    g_string_append(text, text->len > start ? " __ " : "__ ");
    start = text->len;
    rule_append_side(text, writer, rule, SIDE_RIGHT);
    g_string_truncate(text, text->len - (text->len == start));
    g_autoptr(GArray) features = rule_features(writer->set, rule);
    if (features->len > 0) {
        g_string_append(text, " in ");
        specifications_append(text, &g_array_index(features, Specification, 0), features->len);
    }
    return doc_text(text->str, STYLE_PLAIN);
}
