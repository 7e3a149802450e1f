#include "ot/analogy.h"

#include "base/error.h"
#include "ot/build.h"
#include "ot/clusters.h"
#include "ot/product.h"

enum { NAMED_COLUMN_LIMIT = 750000 };

struct Analogy {
    OutcomeFunction *data;
    Word *target;
    Word *output; /* o(target) */
    OutcomeSpace *space;
    Number *pointers; /* per entry, or NULL */
    size_t width;
    Number *pulls;   /* per choice: the copies of conjoined constraints that favour it */
    Number *anchors; /* and of IDENT-IO */
    GPtrArray *clusters;
    bool has_added;
};

static mpq_srcptr entry_copies(const Analogy *analogy, size_t entry) {
    return analogy->pointers ? analogy->pointers[entry].ratio
                             : analogy->data->entries[entry].tokens;
}

static bool is_anchor(const Analogy *analogy, const Entry *entry) {
    return entry->word == analogy->target && !analogy->pointers;
}

/* Sets the features that the entry's constraints are about, with NULL where that is none, and
 * gives how many constraints it has for each outcome feature. */
static size_t entry_features(const Analogy *analogy, size_t index, Symbol *features) {
    const Entry *entry = &analogy->data->entries[index];
    if (!entry->result || mpq_sgn(entry_copies(analogy, index)) == 0) {
        return 0;
    }
    if (analogy->pointers || is_anchor(analogy, entry)) {
        features[0] = NULL;
        return 1;
    }
    size_t count = 0;
    for (size_t s = 0; s < analogy->target->n_specifications; s++) {
        const Specification *own = &analogy->target->specifications[s];
        const FeatureValue *value = word_value(entry->word, own->feature);
        if (value && value->spelling == own->value.spelling) {
            features[count++] = own->feature;
        }
    }
    return count;
}

static size_t result_choice(const OutcomeSpace *space, size_t result, size_t factor) {
    return space->result_choices[result * space->n_factors + factor];
}

static void count_copies(Analogy *analogy) {
    const OutcomeFunction *data = analogy->data;
    size_t n_results = data->results->len;
    Number *by_result = numbers_new(2 * n_results);
    g_autofree Symbol *features = g_new(Symbol, analogy->target->n_specifications + 1);
    g_auto(Ratio) copies;
    mpq_init(copies);
    for (size_t e = 0; e < data->n_entries; e++) {
        size_t count = entry_features(analogy, e, features);
        if (count > 0) {
            const Entry *entry = &data->entries[e];
            mpq_ptr sum = by_result[2 * entry->result_index + is_anchor(analogy, entry)].ratio;
            mpq_set_ui(copies, count, 1);
            mpq_mul(copies, copies, entry_copies(analogy, e));
            mpq_add(sum, sum, copies);
            analogy->width += count;
        }
    }
    analogy->pulls = numbers_new(analogy->space->n_choices);
    analogy->anchors = numbers_new(analogy->space->n_choices);
    for (size_t r = 0; r < 2 * n_results; r++) {
        for (size_t f = 0; number_sign(&by_result[r]) > 0 && f < analogy->space->n_factors; f++) {
            Number *sum = (r % 2 ? analogy->anchors : analogy->pulls) +
                          result_choice(analogy->space, r / 2, f);
            number_add(sum, sum, &by_result[r]);
        }
    }
    numbers_free(by_result, 2 * n_results);
}

static Symbol function_name(const OutcomeFunction *data) {
    return data->name ? data->name : "o";
}

/* A target with several outcomes has no one word for them, so it gets a blank. */
static Word *find_output(const OutcomeFunction *data, const Word *target) {
    Word *output = outcome_function_apply(data, target, NULL);
    if (output) {
        return output;
    }
    g_autofree char *name = g_strdup_printf("%s(%s)", function_name(data), word_label(target));
    return word_new(symbol(name), NULL, NULL, 0);
}

Analogy *analogy_new(const OutcomeFunction *data, const Word *target, const Number *pointers,
                     const GPtrArray *added, GError **error) {
    if (data->results->len == 0) {
        return FAIL_NULL(error, "the outcome function has no outcomes to choose among");
    }
    g_autoptr(Analogy) analogy = g_atomic_rc_box_new0(Analogy);
    analogy->data = outcome_function_ref(data);
    analogy->target = word_ref(target);
    analogy->output = find_output(data, target);
    analogy->space = outcome_space_new(data);
    analogy->pointers = pointers ? numbers_new(data->n_entries) : NULL;
    for (size_t e = 0; pointers && e < data->n_entries; e++) {
        number_set(&analogy->pointers[e], &pointers[e]);
    }
    count_copies(analogy);
    analogy->has_added = added->len > 0;
    analogy->clusters = clusters_new(analogy->space, analogy->output, added, error);
    return analogy->clusters ? g_steal_pointer(&analogy) : NULL;
}

Analogy *analogy_ref(const Analogy *analogy) {
    return g_atomic_rc_box_acquire((Analogy *)analogy);
}

static void analogy_clear(void *data) {
    Analogy *analogy = data;
    numbers_free(analogy->pointers, analogy->pointers ? analogy->data->n_entries : 0);
    numbers_free(analogy->pulls, analogy->space->n_choices);
    numbers_free(analogy->anchors, analogy->space->n_choices);
    g_clear_pointer(&analogy->clusters, g_ptr_array_unref);
    outcome_space_unref(analogy->space);
    word_unref(analogy->output);
    word_unref(analogy->target);
    outcome_function_unref(analogy->data);
}

void analogy_unref(Analogy *analogy) {
    if (analogy) {
        g_atomic_rc_box_release_full(analogy, analogy_clear);
    }
}

Symbol analogy_input(const Analogy *analogy) {
    return word_label(analogy->output);
}

size_t analogy_width(const Analogy *analogy) {
    return analogy->width;
}

/* A generated constraint: it is violated by every candidate that lacks one choice. */
typedef struct {
    Symbol name;
    ConstraintKind kind;
    mpq_srcptr copies;
    size_t member; /* of the cluster's factors */
    size_t choice;
} Pull;

/* Writes the constraints' names as a script would, so that a ranking can spell them. */
typedef struct {
    const Analogy *analogy;
    const char *target, *output;
    GString *name, *trigger, *result;
    GHashTable *choices; /* name to choice + 1 */
} Namer;

static Symbol compose_name(const Namer *namer, const Entry *entry, Symbol shared, Symbol feature) {
    GString *name = g_string_truncate(namer->name, 0);
    if (is_anchor(namer->analogy, entry)) {
        correspondence_name_append(name, "IDENT-IO", namer->result->str, NULL, feature);
        return symbol(name->str);
    }
    if (shared) {
        correspondence_name_append(name, "IDENT-OO", namer->trigger->str, namer->target, shared);
    } else {
        correspondence_name_append(name, "POINT-OO", namer->target, namer->trigger->str, NULL);
    }
    g_string_append(name, " & ");
    correspondence_name_append(name, "IDENT-OO", namer->result->str, namer->output, feature);
    return symbol(name->str);
}

static Symbol name_pull(const Namer *namer, const Entry *entry, Symbol shared, size_t choice) {
    const Analogy *analogy = namer->analogy;
    const Choice *favoured = &analogy->space->choices[choice];
    size_t n_entries;
    outcome_function_entries_of(analogy->data, entry->word_index, &n_entries);
    if (entry->word->name || entry->word->form) {
        g_string_assign(namer->trigger, word_label(entry->word));
    } else {
        g_string_printf(namer->trigger, "#%zu", entry->word_index + 1);
    }
    if (entry->result->name) {
        g_string_assign(namer->result, entry->result->name);
    } else {
        g_string_assign(namer->result, function_name(analogy->data));
        g_string_append_c(
            g_string_append(g_string_append_c(namer->result, '('), namer->trigger->str), ')');
    }
    /* A word with several outcomes, or a namesake with another, must say which it stands for. */
    Symbol name = n_entries == 1 ? compose_name(namer, entry, shared, favoured->feature) : NULL;
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(namer->choices, name));
    if (!name || (known != 0 && known != choice + 1)) {
        g_string_append_printf(namer->result, " = %s", favoured->label);
        name = compose_name(namer, entry, shared, favoured->feature);
    }
    g_hash_table_insert(namer->choices, (void *)name, GSIZE_TO_POINTER(choice + 1));
    return name;
}

static void list_named(GArray *pulls, const Analogy *analogy, const Cluster *cluster) {
    const Word *target = analogy->target;
    bool is_known = target->name || target->form;
    g_autofree char *stand_in = g_strdup_printf("%s(target)", function_name(analogy->data));
    g_autoptr(GString) name = g_string_new(NULL), trigger = g_string_new(NULL),
                       result = g_string_new(NULL);
    g_autoptr(GHashTable) choices = g_hash_table_new(NULL, NULL);
    Namer namer = {analogy,
                   is_known ? word_label(target) : "target",
                   is_known ? word_label(analogy->output) : stand_in,
                   name,
                   trigger,
                   result,
                   choices};
    g_autofree Symbol *features = g_new(Symbol, target->n_specifications + 1);
    for (ConstraintKind kind = CONSTRAINT_OO; kind >= CONSTRAINT_IO; kind--) {
        for (size_t e = 0; e < analogy->data->n_entries; e++) {
            const Entry *entry = &analogy->data->entries[e];
            bool is_due = is_anchor(analogy, entry) == (kind == CONSTRAINT_IO);
            size_t count = is_due ? entry_features(analogy, e, features) : 0;
            for (size_t i = 0; i < count * cluster->n_factors; i++) {
                size_t member = i % cluster->n_factors;
                size_t choice =
                    result_choice(analogy->space, entry->result_index, cluster->factors[member]);
                Pull pull = {name_pull(&namer, entry, features[i / cluster->n_factors], choice),
                             kind, entry_copies(analogy, e), member, choice};
                g_array_append_val(pulls, pull);
            }
        }
    }
}

static void list_pooled(GArray *pulls, const Analogy *analogy, const Cluster *cluster) {
    const OutcomeSpace *space = analogy->space;
    for (ConstraintKind kind = CONSTRAINT_OO; kind >= CONSTRAINT_IO; kind--) {
        const Number *copies = kind == CONSTRAINT_OO ? analogy->pulls : analogy->anchors;
        for (size_t member = 0; member < cluster->n_factors; member++) {
            size_t factor = cluster->factors[member];
            for (size_t c = space->factor_starts[factor]; c < space->factor_starts[factor + 1];
                 c++) {
                if (number_sign(&copies[c]) == 0) {
                    continue;
                }
                g_autofree char *name =
                    g_strdup_printf("%s for %s", kind == CONSTRAINT_OO ? "OO & OO" : "IO",
                                    choice_name(&space->choices[c]));
                Pull pull = {symbol(name), kind, copies[c].ratio, member, c};
                g_array_append_val(pulls, pull);
            }
        }
    }
}

static Tableau *make_part(const Analogy *analogy, const Cluster *cluster, bool pooled,
                          GError **error) {
    g_autoptr(GArray) pulls = g_array_new(false, false, sizeof(Pull));
    (pooled ? list_pooled : list_named)(pulls, analogy, cluster);
    const Tableau *added = cluster->tableau;
    if (!tableau_check_size(added->n_candidates, pulls->len + added->n_columns, error)) {
        return NULL;
    }
    g_autoptr(Tableau) part =
        tableau_new(added->input, added->n_candidates, pulls->len + added->n_columns);
    for (size_t j = 0; j < pulls->len; j++) {
        const Pull *pull = &g_array_index(pulls, Pull, j);
        part->columns[j].name = pull->name;
        part->columns[j].kind = pull->kind;
        mpq_set(part->columns[j].copies, pull->copies);
    }
    for (size_t j = 0; j < added->n_columns; j++) {
        column_set(&part->columns[pulls->len + j], &added->columns[j]);
    }
    for (size_t i = 0; i < part->n_candidates; i++) {
        candidate_set(&part->candidates[i], &added->candidates[i]);
        Marks *marks = tableau_row(part, i);
        const size_t *choices = cluster->choices + i * cluster->n_factors;
        for (size_t j = 0; j < pulls->len; j++) {
            const Pull *pull = &g_array_index(pulls, Pull, j);
            *marks++ = choices[pull->member] != pull->choice;
        }
        for (size_t j = 0; j < added->n_columns; j++) {
            *marks++ = tableau_row(added, i)[j];
        }
    }
    return tableau_merge_columns(part, error) ? g_steal_pointer(&part) : NULL;
}

GPtrArray *analogy_parts(const Analogy *analogy, bool pooled, GError **error) {
    if (!pooled && analogy->width > NAMED_COLUMN_LIMIT / analogy->space->n_factors) {
        return REFUSE_NULL(error,
                           "the analogy has more than %d different constraints, which is too many "
                           "to list or rank; under free ranking there is no limit",
                           NAMED_COLUMN_LIMIT);
    }
    g_autoptr(GPtrArray) parts = parts_new();
    for (size_t c = 0; c < analogy->clusters->len; c++) {
        Tableau *part = make_part(analogy, analogy->clusters->pdata[c], pooled, error);
        if (!part) {
            return NULL;
        }
        g_ptr_array_add(parts, part);
    }
    return g_steal_pointer(&parts);
}

Distribution *analogy_distribution(const Analogy *analogy) {
    if (analogy->has_added) {
        return NULL;
    }
    Distribution *distribution = distribution_new();
    for (size_t c = 0; c < analogy->clusters->len; c++) {
        const Cluster *cluster = analogy->clusters->pdata[c];
        Factor *factor = distribution_add_factor(distribution);
        for (size_t i = 0; i < cluster->tableau->n_candidates; i++) {
            const Candidate *candidate = &cluster->tableau->candidates[i];
            Outcome *outcome = factor_add(factor, candidate->label, candidate->words, 1);
            number_add(&outcome->support, &analogy->pulls[cluster->choices[i]],
                       &analogy->anchors[cluster->choices[i]]);
        }
        factor_normalize(factor);
    }
    return distribution;
}
