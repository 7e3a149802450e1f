#include "models/aml_lattice.h"

enum { MOST_FEATURES = 20, MOST_TESTS = 1 << 25 };

typedef struct {
    guint32 matches;
    size_t result; /* that of its first member */
    bool is_mixed;
    Number size;
    Number pointers; /* to one copy of a member */
} Subcontext;

static void subcontext_free(gpointer self) {
    Subcontext *subcontext = self;
    number_clear(&subcontext->size);
    number_clear(&subcontext->pointers);
    g_free(subcontext);
}

static guint32 match(const Word *word, const Word *target, const GPtrArray *active) {
    guint32 matches = 0;
    for (size_t f = 0; f < active->len; f++) {
        const FeatureValue *own = word_value(word, g_ptr_array_index(active, f));
        const FeatureValue *wanted = word_value(target, g_ptr_array_index(active, f));
        if ((own ? own->spelling : NULL) == (wanted ? wanted->spelling : NULL)) {
            matches |= 1U << f;
        }
    }
    return matches;
}

static void visit(guint32 supracontext, const GPtrArray *subcontexts, Subcontext **members,
                  bool is_linear) {
    size_t count = 0;
    for (size_t s = 0; s < subcontexts->len; s++) {
        Subcontext *subcontext = g_ptr_array_index(subcontexts, s);
        if ((subcontext->matches & supracontext) != supracontext) {
            continue;
        }
        members[count++] = subcontext;
        if (count > 1 && (subcontext->is_mixed || members[0]->is_mixed ||
                          subcontext->result != members[0]->result)) {
            return;
        }
    }
    g_auto(Number) size;
    number_init(&size);
    number_set_integer(&size, is_linear);
    for (size_t i = 0; i < count && !is_linear; i++) {
        number_add(&size, &size, &members[i]->size);
    }
    for (size_t i = 0; i < count; i++) {
        number_add(&members[i]->pointers, &members[i]->pointers, &size);
    }
}

bool aml_lattice(Number *pointers, const Model *model, AmlOptions options, Query query) {
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    for (size_t f = 0; f < options.features->len; f++) {
        gpointer feature = g_ptr_array_index(options.features, f);
        if (options.matches_nulls || word_value(query.target, feature)) {
            g_ptr_array_add(active, feature);
        }
    }
    if (active->len > MOST_FEATURES) {
        return false;
    }
    guint32 everything = (1U << active->len) - 1;
    const OutcomeFunction *data = model->data;
    g_autoptr(GPtrArray) subcontexts = g_ptr_array_new_with_free_func(subcontext_free);
    g_autoptr(GHashTable) by_matches = g_hash_table_new(NULL, NULL);
    g_autofree Subcontext **homes = g_new0(Subcontext *, data->n_entries);
    for (size_t e = 0; e < data->n_entries; e++) {
        const Entry *entry = &data->entries[e];
        guint32 matches = match(entry->word, query.target, active);
        if (entry->word == query.left_out || number_sign(&model->weights[e]) == 0 ||
            (matches == everything && !options.keeps_identical)) {
            continue;
        }
        Subcontext *home = g_hash_table_lookup(by_matches, GUINT_TO_POINTER(matches));
        if (!home) {
            home = g_new(Subcontext, 1);
            *home = (Subcontext){.matches = matches, .result = entry->result_index};
            number_init(&home->size);
            number_init(&home->pointers);
            g_ptr_array_add(subcontexts, home);
            g_hash_table_insert(by_matches, GUINT_TO_POINTER(matches), home);
        }
        home->is_mixed |= entry->result_index != home->result;
        number_add(&home->size, &home->size, &model->weights[e]);
        homes[e] = home;
    }
    if ((guint64)subcontexts->len << active->len > MOST_TESTS) {
        return false;
    }
    g_autofree Subcontext **members = g_new(Subcontext *, subcontexts->len);
    for (guint32 supracontext = 0; supracontext <= everything; supracontext++) {
        visit(supracontext, subcontexts, members, options.is_linear);
    }
    for (size_t e = 0; e < data->n_entries; e++) {
        if (homes[e]) {
            number_multiply(&pointers[e], &homes[e]->pointers, &model->weights[e]);
        }
    }
    return true;
}
