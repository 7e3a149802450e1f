#include "render/tabular.h"

#include <string.h>

#include "render/figure.h"

enum {
    /* A terminal shows everything up to twice these, so that a cut is always worth while. */
    TERMINAL_ROWS = 50,
    TERMINAL_COLUMNS = 24,
    MOST_STARS = 6,
    LONG_HEADING = 30, /* a longer conjunction takes a line for each conjunct */
    TIGHT_WIDTH = 3,
    SHORT_HEADING = 4, /* no key would be shorter */
};

/* A tabular under construction. */
typedef struct {
    Tabular *tabular;
    const Page *page;
    const Markup *markup;
    GString *cell;
    size_t *rows; /* the document's row for each row of the body */
    size_t n_rows;
} Builder;

static Tabular *tabular_new(TabularKind kind, size_t n_head_rows, size_t n_rows, size_t n_columns) {
    Tabular *tabular = g_new(Tabular, 1);
    *tabular = (Tabular){
        .kind = kind,
        .n_columns = n_columns,
        .n_rows = n_rows,
        .n_head_rows = n_head_rows,
        .columns = g_new0(TabularColumn, n_columns),
        .cells = g_new(TabularCell, n_rows * n_columns),
        .texts = g_string_chunk_new(1024),
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    for (size_t i = 0; i < n_rows * n_columns; i++) {
        tabular->cells[i] = (TabularCell){.text = ""};
    }
    return tabular;
}

void tabular_free(Tabular *tabular) {
    g_free(tabular->columns);
    g_free(tabular->cells);
    g_string_chunk_free(tabular->texts);
    g_ptr_array_unref(tabular->notes);
    g_free(tabular);
}

static Builder start(const Page *page, TabularKind kind, size_t n_head_rows, size_t n_rows,
                     size_t n_columns) {
    Builder builder = {
        .tabular = tabular_new(kind, n_head_rows, n_head_rows + n_rows, n_columns),
        .page = page,
        .markup = page->markup,
        .cell = g_string_new(NULL),
        .rows = g_new0(size_t, n_rows),
        .n_rows = n_rows,
    };
    for (size_t i = 0; i < n_rows; i++) {
        builder.rows[i] = i;
    }
    return builder;
}

static Tabular *finish(Builder *builder) {
    g_string_free(builder->cell, TRUE);
    g_free(builder->rows);
    return builder->tabular;
}

static void write_text(Builder *builder, const char *text, TextStyle style) {
    builder->markup->text(builder->cell, text, style);
}

/* Moves what has been written into a cell. */
static TabularCell *put(Builder *builder, size_t row, size_t column) {
    Tabular *tabular = builder->tabular;
    TabularCell *cell = &tabular->cells[row * tabular->n_columns + column];
    g_strdelimit(builder->cell->str, "\t", ' ');
    cell->text = g_string_chunk_insert_len(tabular->texts, builder->cell->str, builder->cell->len);
    g_string_truncate(builder->cell, 0);
    return cell;
}

/* Moves what has been written into a note. */
static void put_note(Builder *builder) {
    g_ptr_array_add(builder->tabular->notes, g_strdup(builder->cell->str));
    g_string_truncate(builder->cell, 0);
}

static size_t shown(const Page *page, size_t count, size_t limit) {
    return page->options.width > 0 && count > 2 * limit ? limit : count;
}

static void note_cut(Builder *builder, size_t n_shown, size_t count, const char *things) {
    if (n_shown < count) {
        g_string_printf(builder->cell, "… and %zu more %s; a file or a pipe gets them all",
                        count - n_shown, things);
        put_note(builder);
    }
}

static bool same_names(const Doc *a, const Doc *b) {
    return a->names->len == b->names->len &&
           memcmp(a->names->pdata, b->names->pdata, a->names->len * sizeof(Symbol)) == 0;
}

bool tabular_is_table(const Doc *doc) {
    if (doc->kind != DOC_LIST) {
        return doc->kind == DOC_TABLE;
    }
    for (size_t i = 0; i < doc_length(doc); i++) {
        const Doc *row = doc_item(doc, i);
        if (row->kind != DOC_RECORD || doc_length(row) == 0 || !same_names(row, doc_item(doc, 0))) {
            return false;
        }
    }
    return doc_length(doc) > 0;
}

static const GPtrArray *table_names(const Doc *table) {
    return table->kind == DOC_TABLE ? table->names : doc_item(table, 0)->names;
}

static const Doc *table_item(const Doc *table, size_t row, size_t column) {
    return table->kind == DOC_TABLE ? doc_item(table, row * table->names->len + column)
                                    : doc_item(doc_item(table, row), column);
}

/* Numbers stand flush right, each followed by the space that lines up the decimal points. */
static void fill_numbers(Builder *builder, size_t to, const Doc *table, size_t from,
                         const FigureColumn *style) {
    g_autoptr(GStringChunk) chunk = g_string_chunk_new(1024);
    g_autoptr(GString) figure = g_string_new(NULL);
    g_autofree const char **figures = g_new0(const char *, builder->n_rows);
    const char *longest = "";
    for (size_t i = 0; i < builder->n_rows; i++) {
        const Doc *item = table_item(table, builder->rows[i], from);
        if (item->kind == DOC_NUMBER) {
            g_string_truncate(figure, 0);
            figure_append_cell(figure, &item->number, style, builder->page->options.digits);
            figures[i] = g_string_chunk_insert(chunk, figure->str);
            if (g_utf8_strlen(figure_tail(figures[i]), -1) > g_utf8_strlen(longest, -1)) {
                longest = figure_tail(figures[i]);
            }
        }
    }
    for (size_t i = 0; i < builder->n_rows; i++) {
        if (figures[i] != NULL) {
            page_append_figure(builder->cell, builder->page, figures[i]);
            const char *rest =
                g_utf8_offset_to_pointer(longest, g_utf8_strlen(figure_tail(figures[i]), -1));
            if (*rest != '\0' && builder->markup->blank != NULL) {
                builder->markup->blank(builder->cell, rest);
            }
            put(builder, builder->tabular->n_head_rows + i, to);
        }
    }
    builder->tabular->columns[to].alignment = ALIGN_RIGHT;
}

/* Tableaux, reports and distributions are computed, whereas another table may have been typed. */
static FigureRole role_of(const Builder *builder, const GPtrArray *headings, size_t column) {
    if (!g_str_equal(g_ptr_array_index(headings, column), "probability")) {
        return FIGURES_ANY;
    }
    bool is_computed = builder->tabular->kind == TABULAR_TABLEAU || builder->page->depth > 0 ||
                       g_str_equal(g_ptr_array_index(headings, 0), "outcome");
    return is_computed ? FIGURES_DISTRIBUTION : FIGURES_PROBABILITIES;
}

/* Fills the tabular's column `to` from the table's column `from`. */
static void fill_column(Builder *builder, size_t to, const Doc *table, size_t from) {
    write_text(builder, g_ptr_array_index(table_names(table), from), STYLE_PLAIN);
    put(builder, 0, to);

    FigureColumn style = {.role = role_of(builder, table_names(table), from)};
    size_t numbers = 0;
    size_t others = 0;
    for (size_t i = 0; i < builder->n_rows; i++) {
        const Doc *item = table_item(table, builder->rows[i], from);
        if (item->kind == DOC_NUMBER) {
            figure_survey(&style, &item->number);
            numbers++;
        } else if (item->kind != DOC_NONE) {
            page_append_inline(builder->cell, builder->page, item);
            put(builder, builder->tabular->n_head_rows + i, to);
            others++;
        }
    }
    if (numbers > 0) {
        fill_numbers(builder, to, table, from, &style);
    }
    if (others > numbers) {
        builder->tabular->columns[to].alignment = ALIGN_LEFT;
    }
}

static size_t count_rows(const Doc *table) {
    return table->kind == DOC_TABLE ? doc_table_rows(table) : doc_length(table);
}

/* Whether each cell gives some forms for each of the same inputs, as a typology's winners do. */
static bool holds_mappings(const Doc *table, size_t column) {
    for (size_t row = 0; row < count_rows(table); row++) {
        const Doc *cell = table_item(table, row, column);
        if (cell->kind != DOC_RECORD || doc_length(cell) == 0 ||
            !same_names(cell, table_item(table, 0, column))) {
            return false;
        }
        for (size_t i = 0; i < doc_length(cell); i++) {
            const Doc *forms = doc_item(cell, i);
            if (forms->kind != DOC_LIST || doc_length(forms) == 0 ||
                doc_item(forms, 0)->kind != DOC_TEXT) {
                return false;
            }
        }
    }
    return count_rows(table) > 0;
}

static Doc *variants(const Doc *forms) {
    if (doc_length(forms) == 1) {
        return doc_share((Doc *)doc_item(forms, 0));
    }
    Doc *phrase = doc_phrase();
    for (size_t i = 0; i < doc_length(forms); i++) {
        if (i > 0) {
            doc_add(phrase, doc_text(" ~ ", STYLE_PLAIN));
        }
        doc_add(phrase, doc_share((Doc *)doc_item(forms, i)));
    }
    return phrase;
}

/* The table with a column for each input in place of its first column, which holds mappings. They
 * come last, since there may be more of them than a terminal shows. */
static Doc *spread_mappings(const Doc *table) {
    g_autoptr(GPtrArray) names = g_ptr_array_copy((GPtrArray *)table_names(table), NULL, NULL);
    g_ptr_array_remove_index(names, 0);
    size_t n_others = names->len;
    g_ptr_array_extend(names, table_item(table, 0, 0)->names, NULL, NULL);
    Doc *spread = doc_table((const char *const *)names->pdata, names->len);
    for (size_t row = 0; row < count_rows(table); row++) {
        for (size_t i = 0; i < names->len; i++) {
            doc_add(spread, i < n_others
                                ? doc_share((Doc *)table_item(table, row, i + 1))
                                : variants(doc_item(table_item(table, row, 0), i - n_others)));
        }
    }
    return spread;
}

Tabular *tabular_of_table(const Page *page, const Doc *table) {
    g_autoptr(Doc) spread = holds_mappings(table, 0) ? spread_mappings(table) : NULL;
    table = spread != NULL ? spread : table;
    size_t n_rows = count_rows(table);
    size_t n_columns = table_names(table)->len;
    Builder builder = start(page, TABULAR_TABLE, 1, shown(page, n_rows, TERMINAL_ROWS),
                            shown(page, n_columns, TERMINAL_COLUMNS));
    for (size_t column = 0; column < builder.tabular->n_columns; column++) {
        fill_column(&builder, column, table, column);
    }
    note_cut(&builder, builder.n_rows, n_rows, "rows");
    note_cut(&builder, builder.tabular->n_columns, n_columns, "columns");
    return finish(&builder);
}

/* Winners have the first claim on the rows that are shown; the order stays. */
static void choose_candidates(Builder *builder, const DocTableau *tableau) {
    size_t winners = 0;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        winners += tableau->candidates[i].wins;
    }
    size_t losers = builder->n_rows - MIN(winners, builder->n_rows);
    for (size_t i = 0, row = 0; row < builder->n_rows; i++) {
        if (tableau->candidates[i].wins) {
            builder->rows[row++] = i;
        } else if (losers > 0) {
            builder->rows[row++] = i;
            losers--;
        }
    }
}

static void write_constraint(Builder *builder, const char *name) {
    if (text_width(name) <= LONG_HEADING) {
        write_text(builder, name, STYLE_CONSTRAINT);
        return;
    }
    g_auto(GStrv) conjuncts = g_strsplit(name, " & ", -1);
    for (size_t i = 0; conjuncts[i] != NULL; i++) {
        if (i > 0) {
            g_string_append(builder->cell, builder->markup->line_break);
            write_text(builder, "& ", STYLE_PLAIN);
        }
        write_text(builder, conjuncts[i], STYLE_CONSTRAINT);
    }
}

static void write_number(Builder *builder, const Number *number) {
    g_autoptr(GString) figure = g_string_new(NULL);
    figure_append_brief(figure, number, builder->page->options.digits);
    page_append_figure(builder->cell, builder->page, figure->str);
}

static void fill_heading(Builder *builder, const DocColumn *column, size_t place, bool keyed) {
    if (keyed && text_width(column->name) > SHORT_HEADING) {
        g_string_printf(builder->cell, "C%zu = ", place);
        write_text(builder, column->name, STYLE_CONSTRAINT);
        put_note(builder);
        g_string_printf(builder->cell, "C%zu", place);
    } else {
        write_constraint(builder, column->name);
    }
    if (!column->copies.is_exact || mpq_cmp_ui(column->copies.ratio, 1, 1) != 0) {
        write_text(builder, " ×", STYLE_PLAIN);
        write_number(builder, &column->copies);
    }
    put(builder, 0, place);
    if (column->weight != NULL) {
        page_append_inline(builder->cell, builder->page, column->weight);
        put(builder, 1, place);
    }
}

/* Weights multiply counts, so a weighted tableau has no stars. */
static void fill_marks(Builder *builder, const DocTableau *tableau, size_t column) {
    bool as_count = tableau->columns[column].weight != NULL;
    for (size_t i = 0; i < builder->n_rows; i++) {
        as_count |= tableau->candidates[builder->rows[i]].cells[column].marks > MOST_STARS;
    }
    for (size_t i = 0; i < builder->n_rows; i++) {
        const DocCell *cell = &tableau->candidates[builder->rows[i]].cells[column];
        char marks[16] = "";
        if (as_count && cell->marks > 0) {
            g_snprintf(marks, sizeof marks, "%u%s", cell->marks, cell->fatal > 0 ? "!" : "");
        }
        for (size_t mark = 1, length = 0; !as_count && mark <= cell->marks; mark++) {
            marks[length++] = '*';
            if (mark == cell->fatal) {
                marks[length++] = '!';
            }
        }
        write_text(builder, marks, STYLE_PLAIN);
        put(builder, builder->tabular->n_head_rows + i, 1 + column)->shaded = cell->shaded;
    }
}

Tabular *tabular_of_tableau(const Page *page, const Doc *doc, bool keyed) {
    const DocTableau *tableau = doc->tableau;
    size_t n_constraints = shown(page, tableau->n_columns, TERMINAL_COLUMNS);
    size_t n_figures = tableau->figures == NULL ? 0 : tableau->figures->names->len;
    bool is_weighted = false;
    for (size_t i = 0; i < n_constraints; i++) {
        is_weighted |= tableau->columns[i].weight != NULL;
    }
    Builder builder =
        start(page, TABULAR_TABLEAU, is_weighted ? 2 : 1,
              shown(page, tableau->n_candidates, TERMINAL_ROWS), 1 + n_constraints + n_figures);
    Tabular *tabular = builder.tabular;
    choose_candidates(&builder, tableau);

    write_text(&builder, tableau->input == NULL ? "" : tableau->input, STYLE_PLAIN);
    put(&builder, 0, 0);
    if (is_weighted) {
        write_text(&builder, "weight", STYLE_PLAIN);
        put(&builder, 1, 0);
    }
    for (size_t i = 0; i < builder.n_rows; i++) {
        const DocCandidate *candidate = &tableau->candidates[builder.rows[i]];
        page->markup->candidate(builder.cell, builder.rows[i], candidate->wins);
        write_text(&builder, candidate->label, STYLE_PLAIN);
        put(&builder, tabular->n_head_rows + i, 0);
    }
    for (size_t i = 0; i < n_constraints; i++) {
        const DocColumn *column = &tableau->columns[i];
        fill_heading(&builder, column, 1 + i, keyed);
        fill_marks(&builder, tableau, i);
        tabular->columns[1 + i] = (TabularColumn){
            .alignment = ALIGN_CENTRE, .width = keyed ? TIGHT_WIDTH : 0, .is_tight = keyed};
        tabular->columns[1 + i].rule = column->outranks || is_weighted ? RULE_SOLID : RULE_DOTTED;
    }
    for (size_t i = 0; i < n_figures; i++) {
        fill_column(&builder, 1 + n_constraints + i, tableau->figures, i);
        tabular->columns[1 + n_constraints + i].rule = RULE_SOLID;
    }
    tabular->columns[0].rule = tabular->columns[n_constraints].rule = RULE_DOUBLE;
    tabular->columns[tabular->n_columns - 1].rule = RULE_SOLID;
    note_cut(&builder, builder.n_rows, tableau->n_candidates, "candidates");
    note_cut(&builder, n_constraints, tableau->n_columns, "constraints");
    return finish(&builder);
}

Tabular *tabular_of_fields(const Page *page, const Doc *report, size_t from, size_t to) {
    Builder builder = start(page, TABULAR_FIELDS, 0, to - from, 2);
    for (size_t i = from; i < to; i++) {
        write_text(&builder, g_ptr_array_index(report->names, i), STYLE_PLAIN);
        write_text(&builder, ":", STYLE_PLAIN);
        put(&builder, i - from, 0);
        page_append_alone(builder.cell, page, doc_item(report, i));
        put(&builder, i - from, 1);
    }
    return finish(&builder);
}

Tabular *tabular_panel(const Tabular *tabular, size_t from, size_t to) {
    Tabular *panel =
        tabular_new(tabular->kind, tabular->n_head_rows, tabular->n_rows, 1 + to - from);
    panel->has_turned_headings = tabular->has_turned_headings;
    for (size_t column = 0; column < panel->n_columns; column++) {
        size_t source = column == 0 ? 0 : from + column - 1;
        panel->columns[column] = tabular->columns[source];
        for (size_t row = 0; row < tabular->n_rows; row++) {
            panel->cells[row * panel->n_columns + column] = *tabular_cell(tabular, row, source);
        }
    }
    return panel;
}

void tabular_append_letter(GString *out, size_t index) {
    enum { LETTERS = 26 };
    if (index >= LETTERS) {
        tabular_append_letter(out, index / LETTERS - 1);
    }
    g_string_append_c(out, 'a' + index % LETTERS);
}

static size_t widest_line(const char *text) {
    if (strchr(text, '\n') == NULL) {
        return text_width(text);
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    size_t widest = 0;
    for (size_t i = 0; lines[i] != NULL; i++) {
        size_t width = text_width(lines[i]);
        widest = MAX(widest, width);
    }
    return widest;
}

void tabular_measure(Tabular *tabular) {
    for (size_t row = 0; row < tabular->n_rows; row++) {
        for (size_t column = 0; column < tabular->n_columns; column++) {
            size_t width = widest_line(tabular_cell(tabular, row, column)->text);
            tabular->columns[column].width = MAX(tabular->columns[column].width, width);
        }
    }
}
