#include "formats/lexicon_builder.h"

#include <string.h>

#include "base/error.h"
#include "base/numeral.h"
#include "formats/tableau_layout.h"

ColumnRoles *column_roles_new(void) {
    ColumnRoles *roles = g_new(ColumnRoles, 1);
    *roles = (ColumnRoles){.word = NOT_FOUND,
                           .form = NOT_FOUND,
                           .outcome = NOT_FOUND,
                           .tokens = NOT_FOUND,
                           .features = g_array_new(false, false, sizeof(FeatureColumn)),
                           .outcome_features = g_array_new(false, false, sizeof(FeatureColumn))};
    return roles;
}

void column_roles_free(ColumnRoles *roles) {
    g_array_unref(roles->features);
    g_array_unref(roles->outcome_features);
    g_free(roles);
}

/* The first column numbers the rows; or it alone had no heading, and no two of its cells are alike.
 */
static bool has_row_names(const Table *cells) {
    if (cells == NULL || table_columns(cells) < 2 ||
        table_column_name(cells, 1) == symbol("column2")) {
        return false;
    }
    if (is_row_number_heading(table_column_name(cells, 0)) && table_counts_rows(cells, 0)) {
        return true;
    }
    bool has = table_column_name(cells, 0) == symbol("column1");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; has && row < table_rows(cells); row++) {
        has = g_hash_table_add(seen, (char *)table_cell(cells, row, 0));
    }
    return has;
}

void column_roles_add_features(ColumnRoles *roles, const Symbol *headings, size_t n_columns,
                               const Table *cells) {
    for (size_t column = has_row_names(cells); column < n_columns; column++) {
        bool has_role = column == roles->word || column == roles->form ||
                        column == roles->outcome || column == roles->tokens;
        for (size_t i = 0; i < roles->outcome_features->len; i++) {
            has_role |= g_array_index(roles->outcome_features, FeatureColumn, i).column == column;
        }
        if (!has_role) {
            g_array_append_vals(roles->features, &(FeatureColumn){headings[column], column}, 1);
        }
    }
}

typedef struct {
    const CellSource *source;
    const ColumnRoles *roles;
    OutcomeFunction *function;
    GHashTable *named; /* the set of words that have names */
    GHashTable *atoms; /* Symbol → Word */
    Specification *specifications;
} Builder;

static guint named_word_hash(gconstpointer word) {
    /* Not ^, under which a name would cancel a form that is spelt the same. */
    return 31 * g_direct_hash(((const Word *)word)->name) + word_look_hash(word);
}

static gboolean named_words_equal(gconstpointer a, gconstpointer b) {
    return ((const Word *)a)->name == ((const Word *)b)->name && words_look_alike(a, b);
}

static bool read_spelling(const Builder *builder, size_t row, size_t column, Symbol *spelling,
                          GError **error) {
    FeatureValue value = {0};
    bool ok = column == NOT_FOUND ||
              builder->source->value(builder->source->data, row, column, &value, error);
    *spelling = value.spelling;
    return ok;
}

static bool read_whole_word(const Builder *builder, size_t row, size_t column, Word **word,
                            GError **error) {
    const CellSource *source = builder->source;
    return column == NOT_FOUND || source->word == NULL ||
           source->word(source->data, row, column, word, error);
}

static Word *read_bundle(const Builder *builder, size_t row, Symbol name, Symbol form,
                         const GArray *features, GError **error) {
    size_t count = 0;
    for (size_t i = 0; i < features->len; i++) {
        FeatureColumn feature = g_array_index(features, FeatureColumn, i);
        Specification *next = &builder->specifications[count];
        next->feature = feature.name;
        if (!builder->source->value(builder->source->data, row, feature.column, &next->value,
                                    error)) {
            return NULL;
        }
        count += next->value.spelling != NULL;
    }
    return word_new(name, form, builder->specifications, count);
}

bool tokens_parse(mpq_ptr tokens, const char *cell, GError **error) {
    return (numeral_parse(tokens, NULL, cell) && mpq_sgn(tokens) >= 0) ||
           FAIL(error, "tokens are a number that is not negative, not \"%s\"", cell);
}

static bool read_tokens(const Builder *builder, size_t row, mpq_ptr tokens, GError **error) {
    size_t column = builder->roles->tokens;
    Symbol numeral = NULL;
    mpq_set_ui(tokens, 1, 1);
    if (column == NOT_FOUND || !read_spelling(builder, row, column, &numeral, error)) {
        return column == NOT_FOUND;
    }
    if (numeral == NULL) {
        error_set(error, ERROR_INPUT, "the number of tokens is missing");
    } else if (tokens_parse(tokens, numeral, error)) {
        return true;
    }
    builder->source->place_error(builder->source->data, row, column, error);
    return false;
}

static Word *read_word(const Builder *builder, size_t row, mpq_srcptr tokens, GError **error) {
    const ColumnRoles *roles = builder->roles;
    g_autoptr(Word) given = NULL;
    if (!read_whole_word(builder, row, roles->word, &given, error)) {
        return NULL;
    }
    if (given != NULL && roles->form == NOT_FOUND && roles->features->len == 0) {
        return g_steal_pointer(&given);
    }
    Symbol name = given == NULL ? NULL : word_label(given);
    Symbol form = NULL;
    if ((given == NULL && !read_spelling(builder, row, roles->word, &name, error)) ||
        !read_spelling(builder, row, roles->form, &form, error)) {
        return NULL;
    }
    Word *word = read_bundle(builder, row, name, form, roles->features, error);
    if (word == NULL) {
        return NULL;
    }
    if (given != NULL) {
        g_autoptr(Word) columns = word;
        g_autoptr(Word) both = word_overlay(given, columns);
        word = word_new(name, both->form, both->specifications, both->n_specifications);
    }
    mpq_set(word->tokens, tokens);
    if (name == NULL || roles->names_may_repeat) {
        return word;
    }
    Word *earlier = g_hash_table_lookup(builder->named, word);
    if (earlier == NULL) {
        g_hash_table_add(builder->named, word_ref(word));
        return word;
    }
    word_unref(word);
    mpq_add(earlier->tokens, earlier->tokens, tokens);
    return word_ref(earlier);
}

/* Leaves `result` NULL for a row with no outcome. */
static bool read_result(const Builder *builder, size_t row, Word **result, GError **error) {
    const ColumnRoles *roles = builder->roles;
    if (roles->outcome_features->len > 0) {
        *result = read_bundle(builder, row, NULL, NULL, roles->outcome_features, error);
        return *result != NULL;
    }
    Symbol atom = NULL;
    if (!read_whole_word(builder, row, roles->outcome, result, error) ||
        (*result == NULL && !read_spelling(builder, row, roles->outcome, &atom, error))) {
        return false;
    }
    if (atom != NULL) {
        Word *word = g_hash_table_lookup(builder->atoms, atom);
        if (word == NULL) {
            word = word_new(NULL, atom, NULL, 0);
            g_hash_table_insert(builder->atoms, (void *)atom, word);
        }
        *result = word_ref(word);
    }
    return true;
}

static bool add_rows(const Builder *builder, GError **error) {
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    for (size_t row = 0; row < builder->source->n_rows; row++) {
        g_autoptr(Word) word = read_tokens(builder, row, tokens, error)
                                   ? read_word(builder, row, tokens, error)
                                   : NULL;
        g_autoptr(Word) result = NULL;
        if (word == NULL || !read_result(builder, row, &result, error)) {
            return false;
        }
        outcome_function_add(builder->function, word, result, tokens);
    }
    return true;
}

bool exemplars_check_size(size_t n_rows, size_t n_features, GError **error) {
    return (n_rows <= EXEMPLAR_LIMIT && n_rows * n_features <= EXEMPLAR_CELL_LIMIT) ||
           REFUSE(error,
                  "exemplars may have at most %d rows and %d values of features; take a sample, or "
                  "count equal rows as tokens",
                  EXEMPLAR_LIMIT, EXEMPLAR_CELL_LIMIT);
}

OutcomeFunction *lexicon_build(const CellSource *source, const ColumnRoles *roles, GError **error) {
    size_t width = roles->features->len + roles->outcome_features->len;
    if (!exemplars_check_size(source->n_rows, width, error)) {
        return NULL;
    }
    g_autoptr(OutcomeFunction) function = outcome_function_new(NULL);
    g_autoptr(GHashTable) named =
        g_hash_table_new_full(named_word_hash, named_words_equal, (GDestroyNotify)word_unref, NULL);
    g_autoptr(GHashTable) atoms =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)word_unref);
    g_autofree Specification *specifications = g_new(Specification, width + 1);
    for (size_t i = 0; i < roles->features->len; i++) {
        outcome_function_add_feature(function,
                                     g_array_index(roles->features, FeatureColumn, i).name);
    }
    Builder builder = {source, roles, function, named, atoms, specifications};
    return add_rows(&builder, error) ? g_steal_pointer(&function) : NULL;
}

/* Tables of cells */

/* Most cells are a letter or two and recur, so a small cache spares nearly all the interning. */
enum { CACHE_SIZE = 1024 };

typedef struct {
    const Table *table;
    SpellingKind *kinds;
    Symbol cache[CACHE_SIZE];
} TableSource;

static bool table_source_value(void *data, size_t row, size_t column, FeatureValue *value,
                               G_GNUC_UNUSED GError **error) {
    TableSource *source = data;
    const char *cell = table_cell(source->table, row, column);
    if (cell[0] == '\0') {
        *value = (FeatureValue){0};
    } else if (source->kinds[column] == SPELT_TRUTH) {
        *value = feature_value_truth(cell[0] == '+');
    } else {
        Symbol *cached = &source->cache[g_str_hash(cell) % CACHE_SIZE];
        if (*cached == NULL || strcmp(*cached, cell) != 0) {
            *cached = symbol(cell);
        }
        *value = (FeatureValue){*cached, source->kinds[column]};
    }
    return true;
}

static void table_source_place_error(void *data, size_t row, size_t column, GError **error) {
    table_locate_error(error, ((TableSource *)data)->table, row, column);
}

OutcomeFunction *lexicon_from_table(const Table *table, const ColumnRoles *roles, GError **error) {
    static const SpellingKind kind_of[] = {
        [COLUMN_TEXT] = SPELT_TEXT, [COLUMN_NUMBERS] = SPELT_NUMBER, [COLUMN_TRUTHS] = SPELT_TRUTH};
    g_autofree SpellingKind *kinds = g_new(SpellingKind, table_columns(table));
    for (size_t column = 0; column < table_columns(table); column++) {
        kinds[column] = kind_of[table_column_kind(table, column)];
    }
    TableSource cells = {.table = table, .kinds = kinds};
    CellSource source = {table_rows(table), &cells, table_source_value, NULL,
                         table_source_place_error};
    return lexicon_build(&source, roles, error);
}
