/* read, read_tableaux, read_ranking and read_exemplars. */
#include <string.h>

#include "builtins/formats/formats.h"
#include "builtins/lexicon/lexicon.h"
#include "builtins/ot/ot.h"
#include "formats/apriori.h"
#include "formats/praat.h"
#include "formats/read_exemplars.h"
#include "formats/read_table.h"
#include "formats/read_tableaux.h"

/* Options. A parameter means the same in every function that has it. */

/* The argument of that name, unless it is none or the function has no such parameter. */
static const Value *option(const Call *call, const char *name) {
    for (size_t i = 0; i < PARAMETER_LIMIT && call->builtin->parameters[i].name != NULL; i++) {
        if (g_str_equal(call->builtin->parameters[i].name, name)) {
            return value_is_none(call->args[i]) ? NULL : call->args[i];
        }
    }
    return NULL;
}

static bool character_option(char *result, const Call *call, const char *name,
                             const char *permitted, const char *description, GError **error) {
    const char *text = option(call, name) == NULL ? NULL : value_as_text(option(call, name));
    if (text != NULL && (strlen(text) != 1 || strchr(permitted, text[0]) == NULL)) {
        return FAIL(error, "%s: must be %s, not \"%s\"", name, description, text);
    }
    *result = text == NULL ? '\0' : text[0];
    return true;
}

static size_t count_of(const Value *count) {
    long integer = 0;
    return count == NULL ? 0 : value_get_integer(&integer, count) ? (size_t)integer : SIZE_MAX;
}

static bool read_options(ReadOptions *options, const Call *call, GError **error) {
    const Value *encoding = option(call, "encoding");
    const Value *sheet = option(call, "sheet");
    options->encoding = encoding == NULL ? NULL : value_as_text(encoding);
    options->has_skip = option(call, "skip") != NULL;
    options->skip = count_of(option(call, "skip"));
    if (sheet != NULL && value_kind(sheet) == VALUE_TEXT) {
        options->sheet = value_as_text(sheet);
    } else if (sheet != NULL && (options->sheet_number = count_of(sheet)) == 0) {
        return FAIL(error, "sheets are numbered from 1");
    }
    return character_option(&options->decimal, call, "decimal", ".,", "\".\" or \",\"", error) &&
           character_option(&options->separator, call, "separator", ",;\t |:/\\~^&=+-_!$%@#*",
                            "one punctuation mark, \"\\t\" or \" \"", error);
}

typedef Value *(*Reader)(const Call *call, DataFile *file, GError **error);

/* Opens the file of the first argument, reads it, and passes on the reader's notes. */
static Value *read_with(Reader reader, const Call *call, GError **error) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    ReadOptions options = {.notes = notes, .run = call->run};
    g_autofree char *path = call_path(call, 0);
    g_autoptr(DataFile) file =
        read_options(&options, call, error) ? data_file_open(path, &options, error) : NULL;
    Value *result = file == NULL ? NULL : reader(call, file, error);
    for (size_t i = 0; result != NULL && i < notes->len; i++) {
        interp_note(call->interp, "%s", (const char *)g_ptr_array_index(notes, i));
    }
    return result;
}

/* read */

/* A text, a number or a list of them, as a list that ends with NULL. */
static GStrv spellings(const Value *value, const char *name, GError **error) {
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    bool is_list = value_kind(value) == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? sequence_length(value) : 1); i++) {
        const Value *item = is_list ? list_item(value, i) : value;
        g_autoptr(GString) text = g_string_new(NULL);
        if (!value_spell(text, item)) {
            return FAIL_NULL(error, "%s: must list texts, not %s", name, value_kind_name(item));
        }
        g_strv_builder_add(texts, text->str);
    }
    return g_strv_builder_end(texts);
}

static Table *read_cells(const Call *call, DataFile *file, GError **error) {
    const Value *header = option(call, "header");
    const Value *missing = option(call, "missing");
    bool has_names = header != NULL && value_kind(header) == VALUE_LIST;
    bool has_header = header != NULL && !has_names && value_as_truth(header);
    g_auto(GStrv) names = NULL;
    g_auto(GStrv) missing_texts = NULL;
    if ((has_names && (names = spellings(header, "header", error)) == NULL) ||
        (missing != NULL && (missing_texts = spellings(missing, "missing", error)) == NULL)) {
        return NULL;
    }
    TableOptions options = {.has_header = has_header,
                            .has_no_header = header != NULL && !has_header,
                            .names = (const char *const *)names,
                            .missing = (const char *const *)missing_texts};
    g_autoptr(Grid) grid = grid_from_file(file, error);
    return grid == NULL ? NULL : table_from_grid(grid, &file->options, &options, error);
}

static Value *praat_as_table(const PraatFile *praat) {
    static const char *const of_pairs[] = {"input", "output", "tokens"};
    static const char *const of_grammar[] = {"constraint", "ranking", "disharmony", "plasticity"};
    bool has_pairs = praat->pairs != NULL;
    Value *table = has_pairs ? value_table(of_pairs, G_N_ELEMENTS(of_pairs))
                             : value_table(of_grammar, G_N_ELEMENTS(of_grammar));
    for (size_t i = 0; has_pairs && i < praat->pairs->len; i++) {
        const PraatPair *pair = &g_array_index(praat->pairs, PraatPair, i);
        table_append(table, value_text(pair->input));
        table_append(table, value_text(pair->output));
        table_append(table, value_number(&pair->weight));
    }
    for (size_t i = 0; !has_pairs && i < praat->constraints->len; i++) {
        const PraatConstraint *constraint = &g_array_index(praat->constraints, PraatConstraint, i);
        table_append(table, value_text(constraint->name));
        table_append(table, value_number(&constraint->ranking));
        table_append(table, value_number(&constraint->disharmony));
        table_append(table, value_number(&constraint->plasticity));
    }
    return table;
}

static Value *table_from(const Call *call, DataFile *file, GError **error) {
    if (is_praat_file(file)) {
        g_autoptr(PraatFile) praat = praat_from_file(file, error);
        return praat == NULL ? NULL : praat_as_table(praat);
    }
    if (is_arff_file(file)) {
        return FAIL_NULL(error, "%s: this is an ARFF file; use read_exemplars", file->name);
    }
    g_autoptr(Table) table = is_mingen_file(file) ? mingen_read(file, file->options.sheet, error)
                                                  : read_cells(call, file, error);
    return table == NULL ? NULL : value_table_of_cells(table, true);
}

static Value *builtin_read(const Call *call, GError **error) {
    return read_with(table_from, call, error);
}

/* read_tableaux and read_ranking */

static PraatFile *praat_grammar_from(const DataFile *file, GError **error) {
    g_autoptr(PraatFile) praat = praat_from_file(file, error);
    if (praat != NULL && praat->tableaux == NULL) {
        return FAIL_NULL(error,
                         "%s: there is no OTGrammar in it; give a PairDistribution to read(), or "
                         "to read_tableaux(grammar, frequencies: path)",
                         file->name);
    }
    return g_steal_pointer(&praat);
}

enum { TABLEAUX_FREQUENCIES = 1, TABLEAUX_RANKING = 2, RANKING_BY = 1 };
enum { BY_VALUES, BY_FIXED_RANKINGS, BY_NOTHING };

static bool attach_frequencies(PraatFile *praat, const Call *call, const DataFile *file,
                               GError **error) {
    const Value *frequencies = call->args[TABLEAUX_FREQUENCIES];
    if (value_kind(frequencies) != VALUE_TEXT) {
        bool is_declined = value_kind(frequencies) == VALUE_TRUTH && !value_as_truth(frequencies);
        return praat->pairs == NULL || is_declined || praat_attach_pairs(praat, praat, error);
    }
    g_autofree char *path = call_path(call, TABLEAUX_FREQUENCIES);
    g_autoptr(PraatFile) distribution = praat_read(path, &file->options, error);
    return distribution != NULL && praat_attach_pairs(praat, distribution, error);
}

static Value *tableaux_from_praat(const Call *call, const DataFile *file, GError **error) {
    g_autoptr(PraatFile) praat = praat_grammar_from(file, error);
    if (praat == NULL || !attach_frequencies(praat, call, file, error)) {
        return NULL;
    }
    unsigned by = call_choice(call, TABLEAUX_RANKING);
    if (!praat_is_ranked(praat) && by == BY_VALUES) {
        data_file_note(file,
                       "Praat evaluates this grammar by %s, not by strict ranking, so its "
                       "constraints are left free here; read_grammar gives its weights",
                       praat->strategy);
        by = BY_NOTHING;
    }
    if (by == BY_NOTHING || !praat_ranks_any(praat, by == BY_VALUES)) {
        return list_of_tableaux(praat->tableaux, NULL);
    }
    g_autoptr(Ranking) ranking = praat_ranking(praat, by == BY_VALUES, error);
    return ranking == NULL ? NULL : list_of_tableaux(praat->tableaux, ranking);
}

static Value *tableaux_from(const Call *call, DataFile *file, GError **error) {
    if (is_praat_file(file)) {
        return tableaux_from_praat(call, file, error);
    }
    const Value *given = option(call, "frequencies");
    if (given != NULL && value_kind(given) == VALUE_TEXT) {
        return FAIL_NULL(error, "a PairDistribution goes with a Praat grammar; for this file, use "
                                "observe(tableaux, read(path))");
    }
    Frequencies frequencies = given == NULL           ? FREQUENCIES_UNKNOWN
                              : value_as_truth(given) ? FREQUENCIES_PRESENT
                                                      : FREQUENCIES_ABSENT;
    g_autoptr(Grid) grid = grid_from_file(file, error);
    g_autoptr(GPtrArray) tableaux =
        grid == NULL ? NULL : tableaux_from_grid(grid, file, frequencies, error);
    return tableaux == NULL ? NULL : list_of_grouped_tableaux(call, tableaux);
}

static Value *builtin_read_tableaux(const Call *call, GError **error) {
    return read_with(tableaux_from, call, error);
}

static Value *ranking_from(const Call *call, DataFile *file, GError **error) {
    g_autoptr(Ranking) ranking = NULL;
    if (is_praat_file(file)) {
        g_autoptr(PraatFile) praat = praat_grammar_from(file, error);
        bool by_values = call_choice(call, RANKING_BY) == BY_VALUES;
        ranking = praat == NULL ? NULL : praat_ranking(praat, by_values, error);
        if (ranking != NULL && by_values && !praat_is_ranked(praat)) {
            data_file_note(file, "Praat evaluates this grammar by %s, not by strict ranking",
                           praat->strategy);
        }
    } else {
        g_autoptr(Grid) grid = grid_from_file(file, error);
        ranking = grid == NULL ? NULL : apriori_from_grid(grid, &file->options, error);
    }
    return ranking == NULL ? NULL : value_grammar(grammar_ref(ranking_as_grammar(ranking)));
}

static Value *builtin_read_ranking(const Call *call, GError **error) {
    return read_with(ranking_from, call, error);
}

/* read_exemplars */

static Value *exemplars_from(const Call *call, DataFile *file, GError **error) {
    OutcomeFunction *function = exemplars_from_file(file, call_choice(call, 1), error);
    return function == NULL ? NULL : value_outcome_function(function);
}

static Value *builtin_read_exemplars(const Call *call, GError **error) {
    return read_with(exemplars_from, call, error);
}

#define PATH REQUIRED("path", TAKES_TEXT)
#define SKIP OPTIONAL("skip", TAKES_COUNT, "none")
#define SEPARATOR OPTIONAL("separator", TAKES_TEXT, "none")
#define ENCODING OPTIONAL("encoding", TAKES_TEXT, "none")
#define SHEET OPTIONAL("sheet", TAKES_TEXT | TAKES_COUNT, "none")
#define DECIMAL OPTIONAL("decimal", TAKES_TEXT, "none")

const Builtin read_builtins[] = {
    {.name = "read",
     .function = builtin_read,
     .help = "a table from a CSV, TSV or xlsx file",
     .parameters = {PATH, SKIP, OPTIONAL("header", TAKES_TRUTH | TAKES_LIST, "none"), SEPARATOR,
                    OPTIONAL("missing", TAKES_TEXT | TAKES_NUMBER | TAKES_LIST, "none"), ENCODING,
                    SHEET, DECIMAL}},
    {.name = "read_tableaux",
     .function = builtin_read_tableaux,
     .help = "the tableaux of an OTSoft, OT-Help, maxent.ot, HGR, SPOT or Praat file",
     .parameters = {PATH, OPTIONAL("frequencies", TAKES_TRUTH | TAKES_TEXT, "none"),
                    CHOICE("ranking", "values|fixed|free"), SKIP, SEPARATOR, ENCODING, SHEET,
                    DECIMAL}},
    {.name = "read_ranking",
     .function = builtin_read_ranking,
     .help = "the ranking of an OTSoft a priori file or a Praat grammar",
     .parameters = {PATH, CHOICE("ranking", "values|fixed"), SKIP, SEPARATOR, ENCODING, SHEET}},
    {.name = "read_exemplars",
     .function = builtin_read_exemplars,
     .help = "an outcome function from an AM, TiMBL, ARFF or MinGen file",
     /* in the order of ExemplarFormat */
     .parameters = {PATH, CHOICE("format", "auto|commas|nocommas|c4.5|columns|arff|mingen|table"),
                    ENCODING, SHEET, DECIMAL}},
    {0},
};
