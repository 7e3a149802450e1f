#include "formats/tableau_builder.h"

#include <string.h>

#include "base/error.h"
#include "ot/analysis/outputs.h"

typedef struct {
    Symbol name, abbreviation;
    size_t heading; /* the first of its copies */
    size_t copies;
} Constraint;

struct TableauBuilder {
    GPtrArray *tableaux;
    GArray *constraints;   /* Constraint */
    GArray *constraint_of; /* size_t, for each heading */
    size_t total_candidates, total_columns, total_marks;

    Symbol input;
    GArray *candidates; /* Candidate; those past n_candidates wait to be used again */
    size_t n_candidates;
    GArray *marks;
};

static void candidate_clear(void *candidate) {
    mpq_clear(((Candidate *)candidate)->tokens);
}

TableauBuilder *tableau_builder_new(void) {
    TableauBuilder *builder = g_new0(TableauBuilder, 1);
    builder->tableaux = g_ptr_array_new_with_free_func((GDestroyNotify)tableau_unref);
    builder->constraints = g_array_new(false, false, sizeof(Constraint));
    builder->constraint_of = g_array_new(false, false, sizeof(size_t));
    builder->candidates = g_array_new(false, true, sizeof(Candidate));
    g_array_set_clear_func(builder->candidates, candidate_clear);
    builder->marks = g_array_new(false, false, sizeof(Marks));
    return builder;
}

void tableau_builder_free(TableauBuilder *builder) {
    g_ptr_array_unref(builder->tableaux);
    g_array_unref(builder->constraints);
    g_array_unref(builder->constraint_of);
    g_array_unref(builder->candidates);
    g_array_unref(builder->marks);
    g_free(builder);
}

static Constraint *constraint_at(const TableauBuilder *builder, size_t index) {
    return &g_array_index(builder->constraints, Constraint, index);
}

static void close_tableau(TableauBuilder *builder) {
    if (builder->n_candidates == 0) {
        return;
    }
    Tableau *tableau =
        tableau_new(builder->input, builder->n_candidates, builder->constraints->len);
    for (size_t i = 0; i < tableau->n_columns; i++) {
        const Constraint *constraint = constraint_at(builder, i);
        tableau->columns[i].name = constraint->name;
        tableau->columns[i].abbreviation = constraint->abbreviation;
        mpq_set_ui(tableau->columns[i].copies, constraint->copies, 1);
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        Candidate *pending = &g_array_index(builder->candidates, Candidate, i);
        Candidate blank = tableau->candidates[i];
        tableau->candidates[i] = *pending;
        *pending = blank;
    }
    memcpy(tableau->marks, builder->marks->data, builder->marks->len * sizeof(Marks));
    g_ptr_array_add(builder->tableaux, tableau);
    g_array_set_size(builder->marks, 0);
    builder->n_candidates = 0;
}

static void drop_shared_abbreviations(TableauBuilder *builder, GHashTable *names) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < builder->constraints->len; i++) {
        void *abbreviation = (void *)constraint_at(builder, i)->abbreviation;
        if (!g_hash_table_add(seen, abbreviation)) {
            g_hash_table_add(names, abbreviation);
        }
    }
    for (size_t i = 0; i < builder->constraints->len; i++) {
        if (g_hash_table_contains(names, constraint_at(builder, i)->abbreviation)) {
            constraint_at(builder, i)->abbreviation = NULL;
        }
    }
}

void tableau_builder_set_headings(TableauBuilder *builder, const Symbol *names,
                                  const Symbol *abbreviations, size_t count) {
    close_tableau(builder);
    g_array_set_size(builder->constraints, 0);
    g_array_set_size(builder->constraint_of, 0);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* from 1 */
    for (size_t i = 0; i < count; i++) {
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, names[i]));
        if (place == 0) {
            Constraint constraint = {names[i], abbreviations == NULL ? NULL : abbreviations[i], i,
                                     0};
            g_array_append_val(builder->constraints, constraint);
            place = builder->constraints->len;
            g_hash_table_insert(places, (void *)names[i], GSIZE_TO_POINTER(place));
        }
        constraint_at(builder, --place)->copies++;
        g_array_append_val(builder->constraint_of, place);
    }
    drop_shared_abbreviations(builder, places);
}

void tableau_builder_open(TableauBuilder *builder, Symbol input) {
    close_tableau(builder);
    builder->input = input;
}

static bool count_candidate(TableauBuilder *builder, GError **error) {
    builder->total_columns += builder->n_candidates == 0 ? builder->constraints->len : 0;
    builder->total_marks += builder->constraint_of->len;
    if (++builder->total_candidates > CANDIDATE_LIMIT || builder->total_columns > HEADING_LIMIT ||
        builder->total_marks > TABLEAU_CELL_LIMIT) {
        return REFUSE(
            error,
            "a file or table may have at most %d candidates, %d cells of marks and %d columns in "
            "all its tableaux together; split it",
            CANDIDATE_LIMIT, TABLEAU_CELL_LIMIT, HEADING_LIMIT);
    }
    return true;
}

static bool add_marks_of_copies(TableauBuilder *builder, const Marks *marks, GError **error) {
    for (size_t i = 0; i < builder->constraint_of->len; i++) {
        const Constraint *constraint =
            constraint_at(builder, g_array_index(builder->constraint_of, size_t, i));
        if (constraint->heading == i) {
            g_array_append_val(builder->marks, marks[i]);
        } else if (marks[i] != marks[constraint->heading]) {
            return FAIL(error,
                        "two constraints are called \"%s\", and here their marks differ; rename "
                        "one",
                        constraint->name);
        }
    }
    return true;
}

Candidate *tableau_builder_add(TableauBuilder *builder, const Marks *marks, GError **error) {
    if (!count_candidate(builder, error)) {
        return NULL;
    }
    if (builder->constraints->len == builder->constraint_of->len) {
        g_array_append_vals(builder->marks, marks, builder->constraints->len);
    } else if (!add_marks_of_copies(builder, marks, error)) {
        return NULL;
    }
    size_t index = builder->n_candidates++;
    if (index == builder->candidates->len) {
        g_array_set_size(builder->candidates, index + 1);
        mpq_init(g_array_index(builder->candidates, Candidate, index).tokens);
    }
    return &g_array_index(builder->candidates, Candidate, index);
}

static void share_repeated_tokens(Tableau *tableau) {
    g_autoptr(Outputs) outputs = outputs_new(tableau);
    g_autofree size_t *counts = g_new0(size_t, outputs->count);
    g_autofree size_t *firsts = g_new0(size_t, outputs->count);
    g_autofree bool *differs = g_new0(bool, outputs->count);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        size_t output = outputs->of_candidate[i];
        firsts[output] = counts[output]++ == 0 ? i : firsts[output];
        differs[output] |=
            !mpq_equal(tableau->candidates[i].tokens, tableau->candidates[firsts[output]].tokens);
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        size_t output = outputs->of_candidate[i];
        mpq_ptr tokens = tableau->candidates[i].tokens;
        mpz_mul_ui(mpq_denref(tokens), mpq_denref(tokens), differs[output] ? 1 : counts[output]);
        mpq_canonicalize(tokens);
    }
}

GPtrArray *tableau_builder_finish(TableauBuilder *builder, bool repeats_tokens) {
    close_tableau(builder);
    for (size_t i = 0; repeats_tokens && i < builder->tableaux->len; i++) {
        share_repeated_tokens(g_ptr_array_index(builder->tableaux, i));
    }
    return g_ptr_array_ref(builder->tableaux);
}
