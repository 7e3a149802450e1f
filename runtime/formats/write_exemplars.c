#include "formats/write_exemplars.h"

#include <string.h>

#include "base/error.h"

typedef enum { FIELD_NAME, FIELD_FORM, FIELD_FEATURE, FIELD_OUTCOME } FieldKind;

typedef struct {
    FieldKind kind;
    Symbol heading;
} Field;

/* Only a name can tell a reader that two rows are one word. */
static Symbol name_in_file(const OutcomeFunction *function, const Entry *entry) {
    size_t n_entries = 0;
    outcome_function_entries_of(function, entry->word_index, &n_entries);
    return n_entries > 1 ? word_label(entry->word) : entry->word->name;
}

static FeatureValue field_value(Field field, const OutcomeFunction *function, const Entry *entry) {
    switch (field.kind) {
    case FIELD_NAME:
        return (FeatureValue){name_in_file(function, entry), SPELT_TEXT};
    case FIELD_FORM:
        return (FeatureValue){entry->word->form, SPELT_TEXT};
    case FIELD_OUTCOME:
        return (FeatureValue){entry->result == NULL ? NULL : result_label(entry->result),
                              SPELT_TEXT};
    default: {
        const FeatureValue *value = word_value(entry->word, field.heading);
        return value == NULL ? (FeatureValue){0} : *value;
    }
    }
}

static bool has_feature(const OutcomeFunction *function, const char *name) {
    return g_ptr_array_find(function->features, symbol(name), NULL);
}

static void add_field(GArray *fields, FieldKind kind, const char *heading) {
    g_array_append_vals(fields, &(Field){kind, symbol(heading)}, 1);
}

static GArray *list_fields(const OutcomeFunction *function, GError **error) {
    bool has_names = false;
    bool has_forms = false;
    for (size_t i = 0; i < function->n_entries; i++) {
        has_names |= name_in_file(function, &function->entries[i]) != NULL;
        has_forms |= function->entries[i].word->form != NULL;
    }
    const char *clash = has_feature(function, "outcome")             ? "outcome"
                        : has_names && has_feature(function, "word") ? "word"
                                                                     : NULL;
    if (clash != NULL) {
        return FAIL_NULL(error, "the file needs the heading \"%s\", which a feature has; rename it",
                         clash);
    }
    GArray *fields = g_array_new(false, false, sizeof(Field));
    if (has_names) {
        add_field(fields, FIELD_NAME, "word");
    }
    if (has_forms) {
        add_field(fields, FIELD_FORM, "form");
    }
    for (size_t i = 0; i < function->features->len; i++) {
        add_field(fields, FIELD_FEATURE, g_ptr_array_index(function->features, i));
    }
    add_field(fields, FIELD_OUTCOME, "outcome");
    return fields;
}

/* Tables */

bool write_exemplar_table(CellWriter *writer, const OutcomeFunction *function, int digits,
                          GError **error) {
    g_autoptr(GArray) fields = list_fields(function, error);
    if (fields == NULL) {
        return false;
    }
    for (size_t j = 0; j < fields->len; j++) {
        write_text(writer, g_array_index(fields, Field, j).heading);
    }
    write_text(writer, "tokens");
    write_row_end(writer);
    g_auto(Number) tokens = {0};
    for (size_t i = 0; i < function->n_entries; i++) {
        for (size_t j = 0; j < fields->len; j++) {
            FeatureValue value =
                field_value(g_array_index(fields, Field, j), function, &function->entries[i]);
            if (value.kind == SPELT_NUMBER && strpbrk(value.spelling, "/%−") == NULL) {
                write_numeral(writer, value.spelling);
            } else {
                write_text(writer, value.spelling == NULL ? "" : value.spelling);
            }
        }
        number_set_ratio(&tokens, function->entries[i].tokens);
        write_number(writer, &tokens, digits);
        write_row_end(writer);
    }
    return true;
}

/* ARFF */

static void append_arff_value(GString *out, const char *text) {
    if (text == NULL) {
        g_string_append_c(out, '?');
        return;
    }
    if (text[0] != '\0' && strpbrk(text, " \t\n,'\"\\%{}?=") == NULL && strstr(text, "“") == NULL &&
        strstr(text, "”") == NULL) {
        g_string_append(out, text);
        return;
    }
    g_string_append_c(out, '\'');
    for (; *text != '\0'; text++) {
        if (strchr("'\\\n\t", *text) != NULL) {
            g_string_append_c(out, '\\');
        }
        g_string_append_c(out, *text == '\n' ? 'n' : *text == '\t' ? 't' : *text);
    }
    g_string_append_c(out, '\'');
}

static void append_attribute(GString *out, const OutcomeFunction *function, Field field) {
    g_string_append(out, "@attribute ");
    append_arff_value(out, field.heading);
    if (field.kind == FIELD_NAME || field.kind == FIELD_FORM) {
        g_string_append(out, " string\n");
        return;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_string_append(out, " {");
    for (size_t i = 0; i < function->n_entries; i++) {
        Symbol value = field_value(field, function, &function->entries[i]).spelling;
        if (value != NULL && g_hash_table_add(seen, (void *)value)) {
            g_string_append(out, g_hash_table_size(seen) > 1 ? "," : "");
            append_arff_value(out, value);
        }
    }
    g_string_append(out, "}\n");
}

GBytes *write_arff(const OutcomeFunction *function, GError **error) {
    g_autoptr(GArray) fields = list_fields(function, error);
    if (fields == NULL) {
        return NULL;
    }
    GString *out = g_string_new("@relation ");
    append_arff_value(out, function->name == NULL ? "exemplars" : function->name);
    g_string_append(out, "\n\n");
    for (size_t j = 0; j < fields->len; j++) {
        append_attribute(out, function, g_array_index(fields, Field, j));
    }
    g_string_append(out, "\n@data\n");
    for (size_t i = 0; i < function->n_entries; i++) {
        const Entry *entry = &function->entries[i];
        for (size_t j = 0; j < fields->len; j++) {
            g_string_append(out, j > 0 ? "," : "");
            append_arff_value(
                out, field_value(g_array_index(fields, Field, j), function, entry).spelling);
        }
        if (mpq_cmp_ui(entry->tokens, 1, 1) != 0) {
            g_string_append(out, ",{");
            append_decimal_ratio(out, entry->tokens);
            g_string_append_c(out, '}');
        }
        g_string_append_c(out, '\n');
    }
    return g_string_free_to_bytes(out);
}
