#include "formats/write_tableaux.h"

#include "formats/apriori.h"
#include "formats/tableau_layout.h"
#include "ot/analysis/outputs.h"

typedef struct {
    CellWriter *cells;
    const GPtrArray *headings;
    bool is_otsoft, has_hidden;
    GString *numeral;
} Writer;

static void write_form(CellWriter *cells, const char *form) {
    bool is_keyword = g_str_has_prefix(form, HAND) || g_str_has_prefix(form, COMMENT_START) ||
                      g_ascii_strcasecmp(form, END_OF_TABLEAUX) == 0;
    write_label(cells, slice_length(slice_trim(slice_of(form))) == 0 ? "∅" : form, is_keyword);
}

static void write_header(const Writer *writer, bool abbreviates) {
    static const char *const otsoft[] = {"", "", "", NULL};
    static const char *const maxent[] = {"Input", "Output", "Frequency", NULL};
    static const char *const hgr[] = {"input", "output", "hidden", "probability", NULL};
    const char *const *titles = writer->has_hidden ? hgr : writer->is_otsoft ? otsoft : maxent;
    for (; *titles != NULL; titles++) {
        write_label(writer->cells, *titles, false);
    }
    for (size_t i = 0; i < writer->headings->len; i++) {
        const Column *column = g_ptr_array_index(writer->headings, i);
        Symbol name =
            abbreviates && column->abbreviation != NULL ? column->abbreviation : column->name;
        write_label(writer->cells, name,
                    is_hidden_heading(name) || (!writer->is_otsoft && is_frequency_heading(name)) ||
                        is_input_heading(name) || is_candidate_heading(name));
    }
    write_row_end(writer->cells);
}

static void write_frequency(const Writer *writer, const Tableau *tableau, size_t index,
                            const Outputs *outputs, bool has_tokens) {
    const Candidate *candidate = &tableau->candidates[index];
    GString *numeral = g_string_truncate(writer->numeral, 0);
    if (writer->has_hidden) {
        append_decimal_numeral(numeral, &outputs->tokens[outputs->of_candidate[index]]);
    } else if (has_tokens) {
        append_decimal_ratio(numeral, candidate->tokens);
    } else {
        g_string_append_c(numeral, candidate->printed_winner ? '1' : '0');
    }
    write_numeral(writer->cells, numeral->str);
}

static void write_tableau(const Writer *writer, const Tableau *tableau) {
    g_autofree size_t *columns = headings_locate(writer->headings, tableau);
    g_autoptr(Outputs) outputs = writer->has_hidden ? outputs_new(tableau) : NULL;
    bool has_tokens = false;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        has_tokens |= mpq_sgn(tableau->candidates[i].tokens) > 0;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Candidate *candidate = &tableau->candidates[i];
        if (i == 0 || !writer->is_otsoft) {
            write_form(writer->cells, tableau->input);
        } else {
            write_label(writer->cells, "", false);
        }
        write_form(writer->cells, candidate->label);
        if (writer->has_hidden) {
            write_label(writer->cells, candidate->hidden == NULL ? "" : candidate->hidden, false);
        }
        write_frequency(writer, tableau, i, outputs, has_tokens);
        for (size_t j = 0; j < writer->headings->len; j++) {
            char count[sizeof "4294967295"] = "0";
            Marks marks = marks_under(tableau, i, columns[j]);
            if (marks > 0) {
                g_snprintf(count, sizeof count, "%u", marks);
            }
            write_numeral(writer->cells, count);
        }
        write_row_end(writer->cells);
    }
}

static bool has_hidden_structure(TableauList list) {
    for (size_t i = 0; i < list.count; i++) {
        for (size_t j = 0; j < list.tableaux[i]->n_candidates; j++) {
            if (list.tableaux[i]->candidates[j].hidden != NULL) {
                return true;
            }
        }
    }
    return false;
}

bool write_tableaux(CellWriter *writer, TableauList list, WrittenLayout layout, GError **error) {
    g_autoptr(GPtrArray) headings = headings_gather(list, error);
    if (headings == NULL) {
        return false;
    }
    g_autoptr(GString) numeral = g_string_new(NULL);
    bool has_hidden = has_hidden_structure(list);
    Writer state = {writer, headings, layout == LAYOUT_OTSOFT && !has_hidden, has_hidden, numeral};
    write_header(&state, false);
    if (state.is_otsoft) {
        write_header(&state, true);
    }
    for (size_t i = 0; i < list.count; i++) {
        const Tableau *previous = i == 0 ? NULL : list.tableaux[i - 1];
        if (previous != NULL && previous->input == list.tableaux[i]->input &&
            (!state.is_otsoft || previous->n_candidates == 1)) {
            return FAIL(error,
                        "tableaux %zu and %zu both have the input \"%s\", and in this format they "
                        "would run together; give them different inputs",
                        i, i + 1, previous->input);
        }
        write_tableau(&state, list.tableaux[i]);
    }
    return true;
}

bool write_apriori(CellWriter *writer, const Ranking *ranking, GError **error) {
    if (ranking_size(ranking) > APRIORI_LIMIT) {
        return REFUSE(error, "an a priori file may have at most %d constraints; save as JSON",
                      APRIORI_LIMIT);
    }
    write_label(writer, "", false);
    for (size_t i = 0; i < ranking_size(ranking); i++) {
        write_label(writer, ranking_name(ranking, i), false);
    }
    write_row_end(writer);
    for (size_t higher = 0; higher < ranking_size(ranking); higher++) {
        write_label(writer, ranking_name(ranking, higher), false);
        for (size_t lower = 0; lower < ranking_size(ranking); lower++) {
            write_label(writer, ranking_dominates(ranking, higher, lower) ? "1" : "", false);
        }
        write_row_end(writer);
    }
    return true;
}
