/* Whatever is written reads back the same, and a file that is cut short is never taken for whole.
 */
#include "tests/unit/unit.h"

#include <string.h>

#include "formats/praat.h"
#include "formats/read_exemplars.h"
#include "formats/read_table.h"
#include "formats/read_tableaux.h"
#include "formats/write_exemplars.h"
#include "formats/write_praat.h"
#include "formats/write_tableaux.h"
#include "formats/write_xlsx.h"

enum { TRIALS = 300, MOST = 6 };

static const char *const FILE_NAMES[] = {[CELLS_CSV] = "a.csv",
                                         [CELLS_TSV] = "a.tsv",
                                         [CELLS_OTSOFT] = "a.txt",
                                         [CELLS_XLSX] = "a.xlsx"};

static size_t between(GRand *random, int least, int most) {
    return (size_t)g_rand_int_range(random, least, most + 1);
}

/* One or two pieces that some reader or spreadsheet treats specially. */
static Symbol awkward(GRand *random, bool may_break_line) {
    static const char *const pieces[] = {
        "a",       "\"", "'",  ",",  ";",  "#",   "# x", "=",  "+",     "-",      "@", "*",
        "%",       "?",  "{",  "}",  "\\", "|",   "1,5", "NA", "input", "hidden", "☞", "/**",
        "_x0041_", "t͡ʃ", "ɛ̃ː", "<&", "“",  "a b", "!",   "7",  "a\tb",  "a\nb"};
    int last = (int)G_N_ELEMENTS(pieces) - (may_break_line ? 1 : 2);
    const char *first = pieces[between(random, 0, last)];
    g_autofree char *text =
        g_strconcat(first, g_rand_boolean(random) ? pieces[between(random, 0, last)] : "", NULL);
    return symbol(text);
}

static void fill_distinct(Symbol *names, size_t count, GRand *random) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i += g_hash_table_add(seen, (void *)names[i])) {
        names[i] = awkward(random, false);
    }
}

static DataFile *file_of(const char *name, GBytes *bytes) {
    GError *error = NULL;
    DataFile *file = data_file_new(name, bytes, &(ReadOptions){0}, &error);
    g_assert_no_error(error);
    return file;
}

static DataFile *file_of_text(const char *text, size_t length) {
    return file_of("a.txt", g_bytes_new_take(g_strndup(text, length), length));
}

static Table *table_of(DataFile *file, GError **error) {
    g_autoptr(Grid) grid = grid_from_file(file, error);
    return grid == NULL ? NULL : table_from_grid(grid, &file->options, &(TableOptions){0}, error);
}

static void check_table_round_trip(GRand *random, CellFormat format) {
    size_t rows = between(random, 1, MOST);
    size_t columns = between(random, 1, MOST);
    Symbol cells[MOST + 1][MOST] = {0};
    fill_distinct(cells[0], columns, random);
    g_autoptr(CellWriter) writer = cell_writer_new(format);
    for (size_t row = 0; row <= rows; row++) {
        size_t filled = between(random, 0, (int)columns - 1);
        for (size_t column = 0; column < columns; column++) {
            if (row > 0) {
                cells[row][column] =
                    column == filled || g_rand_boolean(random) ? awkward(random, true) : "";
            }
            write_text(writer, cells[row][column]);
        }
        write_row_end(writer);
    }
    g_autoptr(DataFile) file = file_of(FILE_NAMES[format], cell_writer_finish(writer, NULL));
    GError *error = NULL;
    g_autoptr(Table) table = table_of(file, &error);
    g_assert_no_error(error);
    assert_int_equal(table_rows(table), rows);
    assert_int_equal(table_columns(table), columns);
    for (size_t column = 0; column < columns; column++) {
        assert_string_equal(table_column_name(table, column), cells[0][column]);
        for (size_t row = 0; row < rows; row++) {
            assert_string_equal(table_cell(table, row, column), cells[row + 1][column]);
        }
    }
}

static void tables_survive_a_round_trip(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        check_table_round_trip(random, CELLS_CSV);
        check_table_round_trip(random, CELLS_TSV);
        check_table_round_trip(random, CELLS_XLSX);
    }
}

static GPtrArray *random_tableaux(GRand *random, bool has_tokens) {
    GPtrArray *tableaux = g_ptr_array_new_with_free_func((GDestroyNotify)tableau_unref);
    Symbol names[MOST];
    Symbol inputs[MOST];
    fill_distinct(names, MOST, random);
    fill_distinct(inputs, MOST, random);
    size_t n_columns = between(random, 1, MOST);
    size_t copies = between(random, 1, 2);
    for (size_t count = between(random, 1, MOST); tableaux->len < count;) {
        Tableau *tableau = tableau_new(inputs[tableaux->len], between(random, 1, MOST), n_columns);
        for (size_t j = 0; j < n_columns; j++) {
            tableau->columns[j].name = names[j];
        }
        mpq_set_ui(tableau->columns[0].copies, copies, 1);
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            tableau->candidates[i].label = awkward(random, true);
            mpq_set_ui(tableau->candidates[i].tokens, has_tokens ? between(random, 0, 9999) : 0, 8);
            mpq_canonicalize(tableau->candidates[i].tokens);
            for (size_t j = 0; j < n_columns; j++) {
                tableau_row(tableau, i)[j] = between(random, 0, 12);
            }
        }
        g_ptr_array_add(tableaux, tableau);
    }
    return tableaux;
}

static TableauList list_of(const GPtrArray *tableaux) {
    return (TableauList){(const Tableau *const *)tableaux->pdata, tableaux->len};
}

static void assert_same_tableaux(const GPtrArray *found, const GPtrArray *expected) {
    assert_int_equal(found->len, expected->len);
    for (size_t t = 0; t < found->len; t++) {
        const Tableau *a = g_ptr_array_index(found, t);
        const Tableau *b = g_ptr_array_index(expected, t);
        assert_string_equal(a->input, b->input);
        assert_int_equal(a->n_candidates, b->n_candidates);
        assert_int_equal(a->n_columns, b->n_columns);
        assert_memory_equal(a->marks, b->marks, a->n_candidates * a->n_columns * sizeof(Marks));
        for (size_t j = 0; j < a->n_columns; j++) {
            assert_string_equal(a->columns[j].name, b->columns[j].name);
            assert_true(mpq_equal(a->columns[j].copies, b->columns[j].copies));
        }
        for (size_t i = 0; i < a->n_candidates; i++) {
            assert_string_equal(a->candidates[i].label, b->candidates[i].label);
            assert_true(mpq_equal(a->candidates[i].tokens, b->candidates[i].tokens));
        }
    }
}

static void tableaux_survive_a_round_trip(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t trial = 0; trial < (size_t)4 * TRIALS; trial++) {
        g_autoptr(GPtrArray) tableaux = random_tableaux(random, true);
        CellFormat format = trial % G_N_ELEMENTS(FILE_NAMES);
        g_autoptr(CellWriter) writer = cell_writer_new(format);
        assert_true(write_tableaux(writer, list_of(tableaux),
                                   g_rand_boolean(random) ? LAYOUT_OTSOFT : LAYOUT_MAXENT, NULL));
        g_autoptr(DataFile) file = file_of(FILE_NAMES[format], cell_writer_finish(writer, NULL));
        GError *error = NULL;
        g_autoptr(Grid) grid = grid_from_file(file, &error);
        g_assert_no_error(error);
        g_autoptr(GPtrArray) again = tableaux_from_grid(grid, file, FREQUENCIES_UNKNOWN, &error);
        g_assert_no_error(error);
        assert_same_tableaux(again, tableaux);
    }
}

static Ranking *random_ranking(GRand *random, const Tableau *tableau) {
    Symbol names[MOST];
    Domination dominations[MOST * MOST];
    size_t count = 0;
    for (size_t i = 0; i < tableau->n_columns; i++) {
        names[i] = tableau->columns[i].name;
        for (size_t j = 0; j < i; j++) {
            dominations[count] = (Domination){i, j};
            count += g_rand_boolean(random);
        }
    }
    return ranking_new(names, tableau->n_columns, dominations, count, NULL);
}

static void assert_same_order(const Ranking *found, const Ranking *expected) {
    for (size_t i = 0; i < ranking_size(expected); i++) {
        for (size_t j = 0; j < ranking_size(expected); j++) {
            assert_int_equal(ranking_dominates(found,
                                               ranking_find(found, ranking_name(expected, i)),
                                               ranking_find(found, ranking_name(expected, j))),
                             ranking_dominates(expected, i, j));
        }
    }
}

static void praat_keeps_any_partial_order(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GPtrArray) tableaux = random_tableaux(random, false);
        g_autoptr(Ranking) ranking = random_ranking(random, g_ptr_array_index(tableaux, 0));
        g_autoptr(DataFile) file =
            file_of("a.OTGrammar",
                    write_praat_grammar(list_of(tableaux), ranking_as_grammar(ranking), NULL));
        GError *error = NULL;
        g_autoptr(PraatFile) praat = praat_from_file(file, &error);
        g_assert_no_error(error);
        assert_same_tableaux(praat->tableaux, tableaux);
        g_autoptr(Ranking) again = praat_ranking(praat, true, NULL);
        assert_same_order(again, ranking);
    }
}

static void every_truncated_praat_file_is_refused(G_GNUC_UNUSED void **state) {
    static const char whole[] = "\"ooTextFile\" \"OTGrammar 2\" <OptimalityTheory> 0 ! leak\n"
                                "2 \"A\" 100 100 1 \"B\" 100 100 1\n1 1 2\n"
                                "2 \"x\" 2 \"a\" 0 1 \"b\" 1 0 \"y\" 1 \"c\" 0 2";
    for (size_t length = 0; length < sizeof whole; length++) {
        g_autoptr(DataFile) file = file_of_text(whole, length);
        g_autoptr(GError) error = NULL;
        g_autoptr(PraatFile) praat = praat_from_file(file, &error);
        assert_int_equal(error == NULL, length == strlen(whole));
    }
}

static OutcomeFunction *random_exemplars(GRand *random) {
    OutcomeFunction *function = outcome_function_new(NULL);
    Symbol features[MOST];
    Symbol names[MOST];
    fill_distinct(features, MOST, random);
    fill_distinct(names, MOST, random);
    for (size_t i = 0; i < MOST; i++) {
        Specification specifications[MOST];
        size_t count = 0;
        for (size_t j = 0; j < MOST; j++) {
            specifications[count] =
                (Specification){features[j], {awkward(random, true), SPELT_TEXT}};
            count += g_rand_boolean(random);
        }
        g_autoptr(Word) word = word_new(names[i], awkward(random, true), specifications, count);
        g_autoptr(Word) result = word_new(NULL, awkward(random, true), NULL, 0);
        mpq_set_ui(word->tokens, between(random, 0, 3), 1);
        outcome_function_add(function, word, result, NULL);
    }
    assert_true(outcome_function_finish(function, NULL));
    return function;
}

static void exemplars_survive_a_round_trip(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(OutcomeFunction) function = random_exemplars(random);
        g_autoptr(CellWriter) writer = cell_writer_new(CELLS_CSV);
        assert_true(write_exemplar_table(writer, function, -1, NULL));
        g_autoptr(DataFile) file = trial % 2 == 0
                                       ? file_of("a.arff", write_arff(function, NULL))
                                       : file_of("a.csv", cell_writer_finish(writer, NULL));
        GError *error = NULL;
        g_autoptr(OutcomeFunction) again = exemplars_from_file(file, EXEMPLARS_ANY, &error);
        g_assert_no_error(error);
        assert_int_equal(again->n_entries, function->n_entries);
        for (size_t i = 0; i < again->n_entries; i++) {
            const Entry *a = &again->entries[i];
            const Entry *b = &function->entries[i];
            assert_string_equal(a->word->name, b->word->name);
            assert_true(words_look_alike(a->word, b->word) &&
                        words_look_alike(a->result, b->result));
            assert_true(mpq_equal(a->tokens, b->tokens));
        }
    }
}

/* The parts as Excel writes them: rich text, 17 digits, a date, and a hidden first sheet. */
static DataFile *workbook_with(const char *sheet) {
    const ArchivePart parts[] = {
        {"xl/_rels/workbook.xml.rels",
         "<Relationships><Relationship Id='a' Type='x/worksheet' Target='none.xml'/>"
         "<Relationship Id='b' Type='x/worksheet' Target='/xl/s.xml'/>"
         "<Relationship Id='c' Type='x/sharedStrings' Target='t.xml'/>"
         "<Relationship Id='d' Type='x/styles' Target='y.xml'/></Relationships>"},
        {"xl/workbook.xml", "<x:workbook><x:sheet name='Old' state='hidden' r:id='a'/>"
                            "<x:sheet name='Data' r:id='b'/></x:workbook>"},
        {"xl/t.xml", "<sst><si><r><t>ka</t></r><r><rPr><b/></rPr><t>&#x301;ta</t></r>"
                     "<rPh><t>カ</t></rPh></si></sst>"},
        {"xl/y.xml", "<s><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                     "<cellXfs><xf numFmtId='0'/><xf numFmtId='16'/></cellXfs></s>"},
        {"xl/s.xml", sheet},
    };
    return file_of("a.xlsx", archive_pack(parts, G_N_ELEMENTS(parts), NULL));
}

static void worksheets_give_what_excel_shows(G_GNUC_UNUSED void **state) {
    static const char *const expected[] = {"káta", "", "0.29", "2001-04-21", "TRUE", "3"};
    g_autoptr(DataFile) file = workbook_with(
        "<d><row r='3'><c r='B3' t='s'><v>0</v></c><c r='D3' s='0'><v>0.28999999999999998</v></c>"
        "<c s='1'><v>37002</v></c><c t='b'><v>1</v></c><c><f>1+2</f><v>3</v></c></row></d>");
    g_autoptr(Grid) grid = grid_from_file(file, NULL);
    g_autofree Row *row = grid_row(grid, 0);
    assert_int_equal(row->line, 3);
    assert_int_equal(row->width, G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_string_equal(row_cell(row, i), expected[i]);
    }
}

static void bad_worksheets_are_refused(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"<d><row><c><f>1+2</f></c></row></d>", "a.xlsx:1: column 1: this formula has no saved"},
        {"<d><row><c r='C1' t='s'><v>7</v></c></row></d>",
         "a.xlsx:1: column 3: the workbook is damaged"},
        {"<d><row><c><v>1</v></c>", "a.xlsx: the workbook is damaged"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(DataFile) file = workbook_with(cases[i][0]);
        g_autoptr(GError) error = NULL;
        assert_null(grid_from_file(file, &error));
        assert_true(g_str_has_prefix(error->message, cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_survive_a_round_trip),
        cmocka_unit_test(tableaux_survive_a_round_trip),
        cmocka_unit_test(praat_keeps_any_partial_order),
        cmocka_unit_test(every_truncated_praat_file_is_refused),
        cmocka_unit_test(exemplars_survive_a_round_trip),
        cmocka_unit_test(worksheets_give_what_excel_shows),
        cmocka_unit_test(bad_worksheets_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
