/* save: chooses a writer by the value and the extension, and replaces the file. */

#include "base/file.h"
#include "builtins/formats/formats.h"
#include "builtins/lexicon/lexicon.h"
#include "builtins/ot/ot.h"
#include "formats/write_exemplars.h"
#include "formats/write_praat.h"
#include "formats/write_tableaux.h"

enum { DIGITS_LIMIT = 1000 };

typedef struct {
    const Call *call;
    const Value *value;
    const char *extension; /* the file's own */
    int digits;            /* or -1 */
} Saving;

static bool is_tableaux(const Value *value) {
    bool is_list = value_kind(value) == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? sequence_length(value) : 1); i++) {
        if (value_as_object(is_list ? list_item(value, i) : value, &tableau_type) == NULL) {
            return false;
        }
    }
    return !is_list || sequence_length(value) > 0;
}

static Tableaux *require_tableaux(const Saving *saving, const char *format, GError **error) {
    if (!is_tableaux(saving->value)) {
        return FAIL_NULL(error, "%s holds a tableau or a list of them, and this is %s", format,
                         value_kind_name(saving->value));
    }
    return tableaux_from_value(saving->value, error);
}

static TableauList list_of(const Tableaux *tableaux) {
    return (TableauList){tableaux->tableaux, tableaux->count};
}

/* Tables */

static void write_document(CellWriter *writer, const Doc *doc, int digits) {
    if (doc->kind == DOC_NUMBER) {
        write_number(writer, &doc->number, digits);
    } else if (doc->kind == DOC_TEXT || doc->kind == DOC_NONE || doc->kind == DOC_TRUTH) {
        write_text(writer, doc->kind == DOC_TEXT   ? doc->text
                           : doc->kind == DOC_NONE ? ""
                           : doc->truth            ? "+"
                                                   : "-");
    } else {
        g_autofree char *line = doc_to_line(doc);
        write_text(writer, line);
    }
}

static bool write_value(CellWriter *writer, const Saving *saving, const Value *value,
                        GError **error) {
    if (value_kind(value) == VALUE_TEXT) {
        write_text(writer, value_as_text(value));
        return true;
    }
    g_autoptr(Doc) doc = value_to_brief_document(value, saving->call->interp, error);
    if (doc != NULL) {
        write_document(writer, doc, saving->digits);
    }
    return doc != NULL;
}

static bool is_blank_row(const Value *table, size_t row) {
    for (size_t column = 0; column < table_width(table); column++) {
        const Value *cell = table_value(table, row, column);
        if (!value_is_none(cell) &&
            (value_kind(cell) != VALUE_TEXT || *value_as_text(cell) != '\0')) {
            return false;
        }
    }
    return true;
}

static bool write_table(CellWriter *writer, const Saving *saving, const Value *table,
                        GError **error) {
    if (table_width(table) == 0) {
        return FAIL(error, "there are no columns to save");
    }
    for (size_t column = 0; column < table_width(table); column++) {
        write_text(writer, table_heading(table, column));
    }
    write_row_end(writer);
    for (size_t row = 0; row < sequence_length(table); row++) {
        bool is_blank = is_blank_row(table, row); /* readers pass over an empty line */
        for (size_t column = 0; column < table_width(table); column++) {
            if (is_blank) {
                write_label(writer, "NA", false);
            } else if (!write_value(writer, saving, table_value(table, row, column), error)) {
                return false;
            }
        }
        write_row_end(writer);
        if (!run_continues(saving->call->run, error)) {
            return false;
        }
    }
    return true;
}

/* The table that the document is, or the only one in it, or NULL. */
static const Doc *sole_table(const Doc *doc) {
    const Doc *table = doc->kind == DOC_TABLE ? doc : NULL;
    for (size_t i = 0; doc->kind == DOC_REPORT && i < doc_length(doc); i++) {
        if (doc_item(doc, i)->kind == DOC_TABLE) {
            if (table != NULL) {
                return NULL;
            }
            table = doc_item(doc, i);
        }
    }
    return table;
}

/* A distribution, a grammar or whatever else shows as a table. */
static bool write_shown_table(CellWriter *writer, const Saving *saving, GError **error) {
    g_autoptr(Doc) doc = value_to_document(saving->value, saving->call->interp, error);
    const Doc *table = doc == NULL ? NULL : sole_table(doc);
    if (table == NULL) {
        return doc != NULL && FAIL(error, "%s has no rows and columns to save; try a .json file",
                                   value_kind_name(saving->value));
    }
    size_t width = table->names->len;
    for (size_t column = 0; column < width; column++) {
        write_text(writer, g_ptr_array_index(table->names, column));
    }
    write_row_end(writer);
    for (size_t i = 0; i < doc_length(table); i++) {
        write_document(writer, doc_item(table, i), saving->digits);
        if (writer->column == width) {
            write_row_end(writer);
        }
    }
    return true;
}

/* A bundle is one row, and a list of anything but bundles is one column. */
static Value *as_rows(const Value *value, GError **error) {
    static const char *const heading = "value";
    if (value_kind(value) == VALUE_BUNDLE) {
        g_autoptr(Value) list = value_list(1);
        list_append(list, value_ref(value));
        return value_as_table(list, error);
    }
    if (value_kind(value) == VALUE_TABLE ||
        (sequence_length(value) > 0 && value_kind(list_item(value, 0)) == VALUE_BUNDLE)) {
        return value_as_table(value, error);
    }
    Value *table = value_table(&heading, 1);
    for (size_t i = 0; i < sequence_length(value); i++) {
        table_append(table, value_ref(list_item(value, i)));
    }
    return table;
}

static bool write_cells(CellWriter *writer, const Saving *saving, WrittenLayout layout,
                        GError **error) {
    const Value *value = saving->value;
    const Grammar *grammar = value_as_object(value, &grammar_type);
    const OutcomeFunction *function = value_as_object(value, &outcome_type);
    if (is_tableaux(value)) {
        g_autoptr(Tableaux) tableaux = tableaux_from_value(value, error);
        return tableaux != NULL && write_tableaux(writer, list_of(tableaux), layout, error);
    }
    if (grammar != NULL && grammar_as_ranking(grammar) != NULL) {
        return write_apriori(writer, grammar_as_ranking(grammar), error);
    }
    if (function != NULL) {
        return write_exemplar_table(writer, function, saving->digits, error);
    }
    if (!value_is_sequence(value) && value_kind(value) != VALUE_BUNDLE) {
        return write_shown_table(writer, saving, error);
    }
    g_autoptr(Value) table = as_rows(value, error);
    return table != NULL && write_table(writer, saving, table, error);
}

static GBytes *save_cells(const Saving *saving, CellFormat format, WrittenLayout layout,
                          GError **error) {
    g_autoptr(CellWriter) writer = cell_writer_new(format);
    return write_cells(writer, saving, layout, error) ? cell_writer_finish(writer, error) : NULL;
}

/* The formats */

static GBytes *save_csv(const Saving *saving, GError **error) {
    return save_cells(saving, CELLS_CSV, LAYOUT_MAXENT, error);
}

static GBytes *save_tsv(const Saving *saving, GError **error) {
    return save_cells(saving, CELLS_TSV, LAYOUT_MAXENT, error);
}

static GBytes *save_xlsx(const Saving *saving, GError **error) {
    return save_cells(saving, CELLS_XLSX, LAYOUT_OTSOFT, error);
}

static GBytes *save_layout(const Saving *saving, WrittenLayout layout, CellFormat usual,
                           GError **error) {
    const Grammar *grammar = value_as_object(saving->value, &grammar_type);
    if (!is_tableaux(saving->value) && (grammar == NULL || grammar_as_ranking(grammar) == NULL)) {
        return FAIL_NULL(error, "that format holds tableaux or a ranking, and this is %s",
                         value_kind_name(saving->value));
    }
    CellFormat format = g_str_equal(saving->extension, "xlsx")  ? CELLS_XLSX
                        : g_str_equal(saving->extension, "csv") ? CELLS_CSV
                                                                : usual;
    return save_cells(saving, format, layout, error);
}

static GBytes *save_otsoft(const Saving *saving, GError **error) {
    return save_layout(saving, LAYOUT_OTSOFT, CELLS_OTSOFT, error);
}

static GBytes *save_maxent(const Saving *saving, GError **error) {
    bool is_tsv = g_str_equal(saving->extension, "tsv");
    return save_layout(saving, LAYOUT_MAXENT, is_tsv ? CELLS_TSV : CELLS_CSV, error);
}

static bool same_grammar(const Grammar *a, const Grammar *b) {
    if (a == b || a == NULL || b == NULL) {
        return a == b;
    }
    g_autoptr(Value) first = value_grammar(grammar_ref(a));
    g_autoptr(Value) second = value_grammar(grammar_ref(b));
    return value_same(first, second);
}

static GBytes *save_praat(const Saving *saving, GError **error) {
    g_autoptr(Tableaux) tableaux = require_tableaux(saving, "an OTGrammar", error);
    if (tableaux == NULL) {
        return NULL;
    }
    for (size_t i = 1; i < tableaux->count; i++) {
        if (!same_grammar(tableaux->grammars[0], tableaux->grammars[i])) {
            return FAIL_NULL(error,
                             "an OTGrammar has one grammar, but tableaux 1 and %zu are under "
                             "different ones",
                             i + 1);
        }
    }
    return write_praat_grammar(list_of(tableaux), tableaux->grammars[0], error);
}

static GBytes *save_pairs(const Saving *saving, GError **error) {
    g_autoptr(Tableaux) tableaux = require_tableaux(saving, "a PairDistribution", error);
    return tableaux == NULL ? NULL : write_praat_pairs(list_of(tableaux));
}

static GBytes *save_arff(const Saving *saving, GError **error) {
    const OutcomeFunction *function = value_as_object(saving->value, &outcome_type);
    g_autoptr(OutcomeFunction) made = NULL;
    if (function == NULL && !value_is_sequence(saving->value)) {
        return FAIL_NULL(error, "an ARFF file holds an outcome function or a table, and this is %s",
                         value_kind_name(saving->value));
    }
    if (function == NULL) {
        g_autoptr(Value) table = value_as_table(saving->value, error);
        made = table == NULL ? NULL : exemplars_by_default(saving->call, table, error);
        function = made;
    }
    return function == NULL ? NULL : write_arff(function, error);
}

typedef struct {
    const char *name, *extension;
    GBytes *(*save)(const Saving *saving, GError **error); /* NULL if rendered from the document */
} SaveFormat;

static const SaveFormat FORMATS[] = {
    {"text", "txt", NULL},
    {"csv", "csv", save_csv},
    {"tsv", "tsv", save_tsv},
    {"xlsx", "xlsx", save_xlsx},
    {"otsoft", "txt", save_otsoft},
    {"maxent", "csv", save_maxent},
    {"praat", "otgrammar", save_praat},
    {"pairs", "pairdistribution", save_pairs},
    {"arff", "arff", save_arff},
    {"json", "json", NULL},
    {"markdown", "md", NULL},
    {"latex", "tex", NULL},
    {"html", "html", NULL},
};

/* "auto", then the names above in their order. */
#define FORMAT_CHOICES                                                                             \
    "auto|text|csv|tsv|xlsx|otsoft|maxent|praat|pairs|arff|json|markdown|latex|html"

static SaveFormat choose_format(const Saving *saving, unsigned choice) {
    if (choice > 0) {
        return FORMATS[choice - 1];
    }
    if (g_str_equal(saving->extension, "txt") && is_tableaux(saving->value)) {
        return (SaveFormat){.save = save_otsoft};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        if (g_str_equal(FORMATS[i].extension, saving->extension)) {
            return FORMATS[i];
        }
    }
    return (SaveFormat){.extension = saving->extension};
}

static GBytes *contents(const Saving *saving, SaveFormat format, GError **error) {
    if (format.save != NULL) {
        return format.save(saving, error);
    }
    Interp *interp = saving->call->interp;
    g_autoptr(Doc) doc = value_to_document(saving->value, interp, error);
    return doc == NULL ? NULL : interp_render(interp, doc, format.extension, saving->digits, error);
}

static Value *builtin_save(const Call *call, GError **error) {
    bool has_digits = !value_is_none(call->args[2]);
    if (has_digits && call_count(call, 2) > DIGITS_LIMIT) {
        return REFUSE_NULL(error, "digits: can be at most %d", DIGITS_LIMIT);
    }
    g_autofree char *path = call_path(call, 1);
    g_autofree char *extension = file_extension(path);
    Saving saving = {call, call->args[0], extension, has_digits ? (int)call_count(call, 2) : -1};
    g_autoptr(GBytes) bytes =
        contents(&saving, choose_format(&saving, call_choice(call, 3)), error);
    bool ok = bytes != NULL &&
              file_replace(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
    return ok ? value_none() : NULL;
}

const Builtin save_builtins[] = {
    {.name = "save",
     .function = builtin_save,
     .help = "writes a value to a file, in the format that its extension names",
     .parameters = {REQUIRED("x", TAKES_ANYTHING), REQUIRED("path", TAKES_TEXT),
                    OPTIONAL("digits", TAKES_COUNT, "none"), CHOICE("format", FORMAT_CHOICES)}},
    {0},
};
