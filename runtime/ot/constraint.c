#include "ot/constraint.h"

#include "base/error.h"
#include "lexicon/outcome.h"

enum { CONJUNCT_LIMIT = 1000 };

typedef enum { FUNCTION, IDENT_IO, IDENT_OO, DIFF_OO, EITHER, BOTH } DefinitionKind;

struct Definition {
    DefinitionKind kind;
    size_t n_conjuncts;
    bool is_by_word; /* each word can be judged alone */

    MarkFunction function;
    TraceFunction trace;
    void *data;
    GDestroyNotify free_data;

    Word *words[2];
    Symbol feature;

    Definition *parts[2];
};

static void definition_unref(Definition *definition);

static void definition_clear(void *data) {
    Definition *definition = data;
    if (definition->free_data) {
        definition->free_data(definition->data);
    }
    for (size_t i = 0; i < 2; i++) {
        g_clear_pointer(&definition->words[i], word_unref);
        g_clear_pointer(&definition->parts[i], definition_unref);
    }
}

static void definition_unref(Definition *definition) {
    g_atomic_rc_box_release_full(definition, definition_clear);
}

Constraint *constraint_new(Symbol name, ConstraintKind kind) {
    Constraint *constraint = g_atomic_rc_box_new0(Constraint);
    constraint->column.name = name;
    constraint->column.kind = kind;
    mpq_init(constraint->column.copies);
    mpq_set_ui(constraint->column.copies, 1, 1);
    return constraint;
}

static Constraint *define(Symbol name, ConstraintKind kind, Definition definition) {
    Constraint *constraint = constraint_new(name, kind);
    definition.n_conjuncts = MAX(definition.n_conjuncts, 1);
    constraint->definition = g_atomic_rc_box_dup(sizeof definition, &definition);
    return constraint;
}

Constraint *constraint_copy(const Constraint *constraint) {
    Constraint *copy = constraint_new(NULL, CONSTRAINT_UNKNOWN);
    column_set(&copy->column, &constraint->column);
    if (constraint->definition) {
        copy->definition = g_atomic_rc_box_acquire(constraint->definition);
    }
    return copy;
}

Constraint *constraint_new_function(Symbol name, ConstraintKind kind, MarkFunction function,
                                    TraceFunction trace, void *data, GDestroyNotify free_data) {
    return define(name, kind,
                  (Definition){.kind = FUNCTION,
                               .is_by_word = true,
                               .function = function,
                               .trace = trace,
                               .data = data,
                               .free_data = free_data});
}

void correspondence_name_append(GString *out, const char *family, const char *first,
                                const char *second, Symbol feature) {
    const char *pieces[] = {family,
                            "(",
                            first,
                            second ? ", " : "",
                            second ? second : "",
                            feature ? "; " : "",
                            feature ? feature : "",
                            ")"};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_string_append(out, pieces[i]);
    }
}

static Constraint *correspondence(const char *family, DefinitionKind kind, const Word *a,
                                  const Word *b, Symbol feature) {
    g_autoptr(GString) name = g_string_new(NULL);
    correspondence_name_append(name, family, a ? word_label(a) : feature, b ? word_label(b) : NULL,
                               a ? feature : NULL);
    return define(symbol(name->str), kind == IDENT_IO ? CONSTRAINT_IO : CONSTRAINT_OO,
                  (Definition){.kind = kind,
                               .is_by_word = kind == IDENT_IO,
                               .words = {a ? word_ref(a) : NULL, b ? word_ref(b) : NULL},
                               .feature = feature});
}

Constraint *constraint_new_ident_io(const Word *word, Symbol feature) {
    return correspondence("IDENT-IO", IDENT_IO, word, NULL, feature);
}

Constraint *constraint_new_ident_oo(const Word *a, const Word *b, Symbol feature) {
    return correspondence("IDENT-OO", IDENT_OO, a, b, feature);
}

Constraint *constraint_new_diff_oo(const Word *a, const Word *b, Symbol feature) {
    return correspondence("DIFF-OO", DIFF_OO, a, b, feature);
}

static bool check_defined(const Constraint *constraint, GError **error) {
    return constraint->definition ||
           FAIL(error,
                "the constraint \"%s\" has no definition, so its marks can only come from a typed "
                "or read tableau",
                constraint->column.name);
}

static Constraint *conjoin(DefinitionKind kind, const Constraint *a, const Constraint *b,
                           GError **error) {
    if (!check_defined(a, error) || !check_defined(b, error)) {
        return NULL;
    }
    size_t n_conjuncts = a->definition->n_conjuncts + b->definition->n_conjuncts;
    if (n_conjuncts > CONJUNCT_LIMIT) {
        return REFUSE_NULL(error, "a conjunction is limited to %d constraints", CONJUNCT_LIMIT);
    }
    g_autofree char *name =
        kind == BOTH ? g_strconcat("both(", a->column.name, ", ", b->column.name, ")", NULL)
                     : g_strconcat(a->column.name, " & ", b->column.name, NULL);
    Constraint *conjunction =
        define(symbol(name), MAX(a->column.kind, b->column.kind),
               (Definition){.kind = kind,
                            .n_conjuncts = n_conjuncts,
                            .is_by_word = a->definition->is_by_word && b->definition->is_by_word,
                            .parts = {g_atomic_rc_box_acquire(a->definition),
                                      g_atomic_rc_box_acquire(b->definition)}});
    mpq_mul(conjunction->column.copies, a->column.copies, b->column.copies);
    return conjunction;
}

Constraint *constraint_new_either(const Constraint *a, const Constraint *b, GError **error) {
    return conjoin(EITHER, a, b, error);
}

Constraint *constraint_new_both(const Constraint *a, const Constraint *b, GError **error) {
    return conjoin(BOTH, a, b, error);
}

Constraint *constraint_ref(const Constraint *constraint) {
    return g_atomic_rc_box_acquire((Constraint *)constraint);
}

static void constraint_clear(void *data) {
    Constraint *constraint = data;
    mpq_clear(constraint->column.copies);
    g_clear_pointer(&constraint->definition, definition_unref);
}

void constraint_unref(Constraint *constraint) {
    if (constraint) {
        g_atomic_rc_box_release_full(constraint, constraint_clear);
    }
}

/* A text stands for the input that was given as that text, though each made a word of its own. */
static bool is_output_of(const Word *output, const Word *word) {
    const Word *input = output->input;
    return input == word || (!input->name && !word->name && word->n_specifications == 0 &&
                             word->form && words_look_alike(input, word));
}

static const Word *output_of(const Word *word, Word *const *words, size_t n_words) {
    for (size_t w = 0; w < n_words; w++) {
        if (is_output_of(words[w], word)) {
            return words[w];
        }
    }
    return word;
}

/* An atom that was declared as a bare word is known by its name. */
static bool wholly_same(const Word *a, const Word *b) {
    return a->n_specifications == 0 && b->n_specifications == 0 ? result_label(a) == result_label(b)
                                                                : words_look_alike(a, b);
}

static bool is_unfaithful(const Definition *definition, const Word *output) {
    const Word *input = output->input;
    if (definition->words[0] && !is_output_of(output, definition->words[0])) {
        return false;
    }
    if (!definition->feature) {
        return !words_look_alike(input, output) && !wholly_same(input, output);
    }
    return word_value(input, definition->feature) &&
           !words_share(input, output, definition->feature);
}

static bool violates_outputs(const Definition *definition, Word *const *words, size_t n_words) {
    const Word *a = output_of(definition->words[0], words, n_words);
    const Word *b = output_of(definition->words[1], words, n_words);
    Symbol feature = definition->feature;
    bool are_alike = feature ? words_share(a, b, feature) : wholly_same(a, b);
    if (definition->kind == IDENT_OO) {
        return !are_alike;
    }
    return are_alike || (feature && (!word_value(a, feature) || !word_value(b, feature)));
}

static bool count_marks(uint64_t *count, const Definition *definition, Word *const *words,
                        size_t n_words, GError **error);

static bool count_by_word(uint64_t *count, const Definition *definition, Word *const *words,
                          size_t n_words, GError **error) {
    *count = 0;
    for (size_t w = 0; w < n_words; w++) {
        uint64_t own;
        if (!count_marks(&own, definition, words + w, 1, error)) {
            return false;
        }
        *count += own;
    }
    return true;
}

static bool count_marks(uint64_t *count, const Definition *definition, Word *const *words,
                        size_t n_words, GError **error) {
    if (n_words != 1 && definition->is_by_word && definition->kind != EITHER) {
        return count_by_word(count, definition, words, n_words, error);
    }
    Marks marks = 0;
    switch (definition->kind) {
    case FUNCTION:
        if (!definition->function(definition->data, words[0], &marks, error)) {
            return false;
        }
        break;
    case IDENT_IO:
        marks = is_unfaithful(definition, words[0]);
        break;
    case IDENT_OO:
    case DIFF_OO:
        marks = violates_outputs(definition, words, n_words);
        break;
    case EITHER:
    case BOTH:
        if (!count_marks(count, definition->parts[0], words, n_words, error) ||
            ((*count > 0) == (definition->kind == BOTH) &&
             !count_marks(count, definition->parts[1], words, n_words, error))) {
            return false;
        }
        marks = *count > 0;
        break;
    }
    *count = marks;
    return true;
}

bool constraint_marks(Marks *marks, const Constraint *constraint, Word *const *words,
                      size_t n_words, GError **error) {
    uint64_t count;
    if (!check_defined(constraint, error) ||
        !count_marks(&count, constraint->definition, words, n_words, error)) {
        return false;
    }
    if (count > UINT32_MAX) {
        return FAIL(error, "\"%s\" gives more than the %u marks that a cell can hold",
                    constraint->column.name, UINT32_MAX);
    }
    *marks = (Marks)count;
    return true;
}

static bool trace(const Definition *definition, const Word *word, GHashTable *features) {
    if (definition->kind == FUNCTION) {
        return definition->trace && definition->trace(definition->data, word, features);
    }
    if (definition->parts[0]) {
        return trace(definition->parts[0], word, features) &&
               trace(definition->parts[1], word, features);
    }
    if (definition->words[0] && !is_output_of(word, definition->words[0]) &&
        !(definition->words[1] && is_output_of(word, definition->words[1]))) {
        return true;
    }
    if (definition->feature) {
        g_hash_table_add(features, (void *)definition->feature);
    }
    return definition->feature != NULL;
}

bool constraint_trace(const Constraint *constraint, const Word *word, GHashTable *features) {
    return !constraint->definition || trace(constraint->definition, word, features);
}

static void add_foreign_features(const Definition *definition, GPtrArray *features) {
    bool is_foreign = definition->feature != NULL;
    for (size_t i = 0; i < 2; i++) {
        if (definition->parts[i]) {
            add_foreign_features(definition->parts[i], features);
        }
        if (is_foreign && definition->words[i]) {
            is_foreign = !word_knows_feature(definition->words[i], definition->feature);
        }
    }
    if (is_foreign) {
        g_ptr_array_add(features, (void *)definition->feature);
    }
}

void constraint_foreign_features(const Constraint *constraint, GPtrArray *features) {
    if (constraint->definition) {
        add_foreign_features(constraint->definition, features);
    }
}

bool constraints_mark(Tableau *tableau, const Constraint *const *constraints, GError **error) {
    for (size_t j = 0; j < tableau->n_columns; j++) {
        column_set(&tableau->columns[j], &constraints[j]->column);
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Candidate *candidate = &tableau->candidates[i];
        for (size_t j = 0; j < tableau->n_columns; j++) {
            if (!constraint_marks(&tableau_row(tableau, i)[j], constraints[j], candidate->words,
                                  candidate->n_words, error)) {
                return false;
            }
        }
    }
    return true;
}
