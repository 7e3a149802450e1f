#include "ot/display.h"

#include <stdlib.h>
#include <string.h>

#include "ot/contest.h"

enum { NAMES_SHOWN = 60, TIES_SHOWN = 4 };

static void add_stratum(Doc *phrase, const Ranking *ranking, const GArray *members, bool is_brief) {
    if (members->len > 1) {
        doc_add(phrase, doc_printf("{"));
    }
    size_t shown = is_brief && members->len > NAMES_SHOWN ? 3 : members->len;
    for (size_t m = 0; m < shown; m++) {
        if (m > 0) {
            doc_add(phrase, doc_printf(", "));
        }
        Symbol name = ranking_name(ranking, g_array_index(members, size_t, m));
        doc_add(phrase, doc_text(name, STYLE_CONSTRAINT));
    }
    if (shown < members->len) {
        doc_add(phrase, doc_printf(", and %zu more", members->len - shown));
    }
    if (members->len > 1) {
        doc_add(phrase, doc_printf("}"));
    }
}

Doc *ranking_to_phrase(const Ranking *ranking, bool is_brief) {
    const Poset *poset = ranking_poset(ranking);
    g_autoptr(GPtrArray) members = ranking_members(ranking);
    g_autofree Bits *unshown = g_new(Bits, poset->size * poset->words);
    for (size_t e = 0; e < poset->size; e++) {
        poset_covered(unshown + e * poset->words, poset, e);
    }
    Doc *phrase = doc_phrase();
    for (size_t top = 0; top < poset->size; top++) {
        bool is_alone = bits_count(poset_above(poset, top), poset->words) == 0 &&
                        bits_count(poset_below(poset, top), poset->words) == 0;
        while (is_alone || bits_count(unshown + top * poset->words, poset->words) > 0) {
            is_alone = false;
            if (doc_length(phrase) > 0) {
                doc_add(phrase, doc_printf(", "));
            }
            add_stratum(phrase, ranking, g_ptr_array_index(members, top), is_brief);
            for (size_t e = top, next;
                 (next = bits_next(unshown + e * poset->words, poset->words, 0)) != SIZE_MAX;
                 e = next) {
                bits_remove(unshown + e * poset->words, next);
                doc_add(phrase, doc_text(" ≫ ", STYLE_SYMBOL));
                add_stratum(phrase, ranking, g_ptr_array_index(members, next), is_brief);
            }
        }
    }
    if (poset->size == 0) {
        doc_add(phrase, doc_printf("{}"));
    }
    return phrase;
}

/* Per group, its turn from the left. A chain stays together where it can, and free ones go last. */
static size_t *arrange_groups(const Poset *groups) {
    size_t *turns = g_new(size_t, groups->size);
    g_autofree Bits *unplaced = g_new0(Bits, groups->words);
    for (size_t g = 0; g < groups->size; g++) {
        bits_add(unplaced, g);
    }
    for (size_t turn = 0, last = NOT_FOUND; turn < groups->size; turn++) {
        size_t best = NOT_FOUND;
        int best_merit = -1;
        BITS_FOR_EACH(g, unplaced, groups->words) {
            if (bits_meet(poset_above(groups, g), unplaced, groups->words)) {
                continue;
            }
            int merit = last != NOT_FOUND && poset_dominates(groups, last, g)
                            ? 2
                            : bits_count(poset_above(groups, g), groups->words) > 0 ||
                                  bits_count(poset_below(groups, g), groups->words) > 0;
            if (merit > best_merit) {
                best = g;
                best_merit = merit;
            }
            if (merit == 2) {
                break;
            }
        }
        bits_remove(unplaced, best);
        turns[last = best] = turn;
    }
    return turns;
}

typedef struct {
    size_t turn, column;
} Place;

static int compare_places(const void *left, const void *right) {
    const Place *a = left, *b = right;
    if (a->turn != b->turn) {
        return a->turn < b->turn ? -1 : 1;
    }
    return (a->column > b->column) - (a->column < b->column);
}

static size_t *arrange_columns(const Order *order, size_t n_columns) {
    g_autofree size_t *turns = arrange_groups(order->groups);
    g_autofree Place *places = g_new(Place, n_columns + 1);
    for (size_t j = 0; j < n_columns; j++) {
        size_t group = order->group_of[j];
        places[j] = (Place){group == NOT_FOUND ? SIZE_MAX : turns[group], j};
    }
    qsort(places, n_columns, sizeof *places, compare_places);
    size_t *columns = g_new0(size_t, n_columns);
    for (size_t j = 0; j < n_columns; j++) {
        columns[j] = places[j].column;
    }
    return columns;
}

typedef struct {
    const Tableau *tableau;
    const Order *order;
    const size_t *columns; /* from left to right; those that have copies come first */
    size_t n_columns;      /* that have copies */
    const Contest *winners;
    size_t *rivals;
    bool *is_placed;
    Bits *groups; /* two sets */
} Marker;

static size_t group_at(const Marker *marker, size_t place) {
    return marker->order->group_of[marker->columns[place]];
}

static Marks marks_at(const Marker *marker, size_t candidate, size_t place) {
    return tableau_row(marker->tableau, candidate)[marker->columns[place]];
}

/* One sweep from left to right, which places each column that the loser can survive. The others
 * are fatal, or shaded if they are below one of those. Gives whether any rival went. */
static bool sweep_loser(const Marker *marker, size_t loser, DocCell *cells, size_t *n_rivals) {
    const Poset *groups = marker->order->groups;
    size_t before = *n_rivals;
    Bits *blocked = memset(marker->groups, 0, groups->words * sizeof(Bits));
    for (size_t place = 0; place < marker->n_columns; place++) {
        DocCell *cell = &cells[place];
        cell->fatal = 0;
        cell->shaded = bits_has(blocked, group_at(marker, place));
        if (cell->shaded || marker->is_placed[place]) {
            continue;
        }
        Marks fewest = cell->marks;
        for (size_t r = 0; r < *n_rivals && fewest > 0; r++) {
            fewest = MIN(fewest, marks_at(marker, marker->rivals[r], place));
        }
        if (fewest < cell->marks) {
            cell->fatal = fewest + 1;
            bits_unite(blocked, poset_below(groups, group_at(marker, place)), groups->words);
            continue;
        }
        size_t kept = 0;
        for (size_t r = 0; r < *n_rivals; r++) {
            if (marks_at(marker, marker->rivals[r], place) == marks_at(marker, loser, place)) {
                marker->rivals[kept++] = marker->rivals[r];
            }
        }
        *n_rivals = kept;
        marker->is_placed[place] = true;
    }
    return *n_rivals < before;
}

static void mark_loser(const Marker *marker, size_t loser, DocCell *cells) {
    size_t n_rivals = marker->winners->n_rows;
    memcpy(marker->rivals, marker->winners->rows, n_rivals * sizeof(size_t));
    memset(marker->is_placed, 0, marker->n_columns * sizeof(bool));
    while (sweep_loser(marker, loser, cells, &n_rivals)) {
    }
}

static void shade_winner(const Marker *marker, size_t winner, DocCell *cells) {
    const Poset *groups = marker->order->groups;
    Bits *settled = marker->groups, *below = marker->groups + groups->words;
    memset(settled, 0xff, groups->words * sizeof(Bits));
    bool has_rival = false;
    for (size_t rival = 0; rival < marker->tableau->n_candidates; rival++) {
        if (rival == winner) {
            continue;
        }
        has_rival = true;
        memset(below, 0, groups->words * sizeof(Bits));
        for (size_t place = 0; place < marker->n_columns; place++) {
            if (marks_at(marker, rival, place) != cells[place].marks) {
                bits_unite(below, poset_below(groups, group_at(marker, place)), groups->words);
            }
        }
        for (size_t w = 0; w < groups->words; w++) {
            settled[w] &= below[w];
        }
        if (bits_count(settled, groups->words) == 0) {
            return;
        }
    }
    for (size_t place = 0; has_rival && place < marker->n_columns; place++) {
        cells[place].shaded = bits_has(settled, group_at(marker, place));
    }
}

static void mark_cells(DocTableau *shown, const Contest *winners, const size_t *columns,
                       const Number *probabilities) {
    const Tableau *tableau = winners->tableau;
    g_autofree size_t *rivals = g_new(size_t, winners->n_rows);
    g_autofree bool *is_placed = g_new(bool, tableau->n_columns + 1);
    g_autofree Bits *groups = g_new(Bits, 2 * winners->order->groups->words);
    Marker marker = {tableau, winners->order, columns,   winners->n_deciders,
                     winners, rivals,         is_placed, groups};
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        DocCandidate *row = &shown->candidates[i];
        row->wins = number_sign(&probabilities[i]) > 0;
        (row->wins ? shade_winner : mark_loser)(&marker, i, row->cells);
    }
}

static void note_tie(Doc *doc, const GPtrArray *labels) {
    g_autoptr(GString) names = g_string_new(NULL);
    if (labels->len > TIES_SHOWN) {
        g_string_printf(names, "%s and %u other candidates", (Symbol)labels->pdata[0],
                        labels->len - 1);
    }
    for (size_t i = 0; labels->len <= TIES_SHOWN && i < labels->len; i++) {
        const char *separator = i + 1 == labels->len ? " and " : ", ";
        g_string_append_printf(names, "%s%s", i == 0 ? "" : separator, (Symbol)labels->pdata[i]);
    }
    doc_add_note(doc, "%s tie, and share their probability equally.", names->str);
}

static void note_ties(Doc *doc, const Contest *winners, const size_t *class_of,
                      const Number *probabilities) {
    g_autoptr(GPtrArray) classes =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t row = 0; row < winners->n_rows; row++) {
        g_ptr_array_add(classes, g_ptr_array_new());
    }
    for (size_t i = 0; i < winners->tableau->n_candidates; i++) {
        if (number_sign(&probabilities[i]) > 0) {
            g_ptr_array_add(classes->pdata[class_of[i]], doc->tableau->candidates[i].label);
        }
    }
    size_t n_ties = 0;
    for (size_t row = 0; row < winners->n_rows; row++) {
        const GPtrArray *labels = classes->pdata[row];
        if (labels->len > 1 && n_ties++ < TIES_SHOWN) {
            note_tie(doc, labels);
        }
    }
    if (n_ties > TIES_SHOWN) {
        doc_add_note(doc, "So do the candidates of %zu more set%s.", n_ties - TIES_SHOWN,
                     plural(n_ties - TIES_SHOWN));
    }
}

static void note_printed_winners(Doc *doc, const Tableau *tableau, const Number *probabilities) {
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        if (tableau->candidates[i].printed_winner && number_sign(&probabilities[i]) == 0) {
            doc_add_note(doc, "The printed winner, %s, never wins here.",
                         tableau->candidates[i].label);
        }
    }
}

Doc *ranked_tableau_to_document(const Tableau *tableau, const Ranking *ranking,
                                const Number *probabilities) {
    /* There are probabilities, so the ranking fits the tableau. */
    g_autoptr(Order) order = order_new(ranking, tableau->columns, tableau->n_columns, NULL);
    g_autofree size_t *columns = arrange_columns(order, tableau->n_columns);
    Doc *doc = tableau_to_document(tableau, columns, probabilities);

    g_auto(Contest) winners;
    contest_init(&winners, tableau, order);
    winners.n_rows = 0;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        if (number_sign(&probabilities[i]) > 0) {
            winners.rows[winners.n_rows++] = i;
        }
    }
    g_autofree size_t *class_of = g_new(size_t, tableau->n_candidates);
    contest_merge_rows(&winners, class_of);
    for (size_t j = 0; j + 1 < winners.n_deciders; j++) {
        doc->tableau->columns[j].outranks = poset_dominates(
            order->groups, order->group_of[columns[j]], order->group_of[columns[j + 1]]);
    }
    mark_cells(doc->tableau, &winners, columns, probabilities);
    if (!order_is_strata(order)) {
        g_autoptr(Doc) phrase = ranking_to_phrase(ranking, true);
        g_autofree char *line = doc_to_line(phrase);
        doc_add_note(doc, "The ranking is %s, and no more.", line);
    }
    note_ties(doc, &winners, class_of, probabilities);
    note_printed_winners(doc, tableau, probabilities);
    return doc;
}
