/* Harmonic bounding, which depends on the marks alone and not on any ranking. */
#include "builtins/analysis/analysis.h"
#include "ot/analysis/contenders.h"
#include "ot/analysis/outputs.h"

/* The first observed output that has no contender, or NULL. */
static Symbol find_lost_output(const Tableau *tableau, const Outputs *outputs,
                               const Contenders *contenders) {
    g_autofree bool *is_kept = g_new0(bool, outputs->count);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        is_kept[outputs->of_candidate[i]] |= contenders->class_of[i] != NOT_FOUND;
    }
    for (size_t k = 0; k < outputs->count; k++) {
        if (!is_kept[k] && number_sign(&outputs->tokens[k]) > 0) {
            return outputs->labels[k];
        }
    }
    return NULL;
}

/* A label's observations may be recorded on a parse that is bounded: they pass to one that stays.
 */
static void keep_observations(Tableau *kept, const Tableau *tableau, const Contenders *contenders) {
    g_autoptr(GHashTable) heirs = g_hash_table_new(NULL, NULL);
    for (size_t i = kept->n_candidates; i-- > 0;) {
        g_hash_table_insert(heirs, (void *)kept->candidates[i].label, &kept->candidates[i]);
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Candidate *candidate = &tableau->candidates[i];
        Candidate *heir = g_hash_table_lookup(heirs, candidate->label);
        if (heir != NULL && contenders->class_of[i] == NOT_FOUND) {
            mpq_add(heir->tokens, heir->tokens, candidate->tokens);
            heir->printed_winner |= candidate->printed_winner;
        }
    }
}

static Value *builtin_contenders(const Call *call, GError **error) {
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    if (tableaux == NULL) {
        return NULL;
    }
    g_autoptr(Value) list = value_list(tableaux->count);
    bool has_warned = false;
    for (size_t t = 0; t < tableaux->count; t++) {
        const Tableau *tableau = tableaux->tableaux[t];
        g_autoptr(Contenders) contenders = contenders_new(tableau, error);
        if (contenders == NULL || !run_continues(call->run, error)) {
            return NULL;
        }
        g_autoptr(Outputs) outputs = outputs_new(tableau);
        Symbol lost = has_warned ? NULL : find_lost_output(tableau, outputs, contenders);
        if (lost != NULL) {
            interp_note(call->interp,
                        "\"%s\" → \"%s\" is observed but harmonically bounded, and goes with its "
                        "tokens; bounded() lists all such candidates",
                        tableau->input, lost);
            has_warned = true;
        }
        g_autoptr(Tableau) kept = contenders_tableau(contenders, tableau);
        keep_observations(kept, tableau, contenders);
        list_append(list, value_tableau(kept, tableaux->grammars[t]));
    }
    return like_argument(list, call->args[0]);
}

static bool append_bounded(Value *table, const Tableau *original, const Run *run, GError **error) {
    g_autoptr(System) system = system_new(&original, 1, NULL, NULL, error);
    const Tableau *tableau = system == NULL ? NULL : system->tableaux[0];
    g_autoptr(Contenders) contenders = tableau == NULL ? NULL : contenders_new(tableau, error);
    g_autoptr(GPtrArray) bounds =
        contenders == NULL ? NULL : contenders_bounds(contenders, tableau, run, error);
    if (bounds == NULL) {
        return false;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const GArray *bound = g_ptr_array_index(bounds, i);
        if (bound->len == 0) {
            continue;
        }
        Value *rivals = value_list(bound->len);
        for (size_t k = 0; k < bound->len; k++) {
            const Candidate *rival = &tableau->candidates[g_array_index(bound, size_t, k)];
            list_append(rivals, value_text(candidate_structure(rival)));
        }
        table_append(table, value_text(tableau->input));
        table_append(table, value_text(candidate_structure(&tableau->candidates[i])));
        table_append(table, value_text(bound->len == 1 ? "simple" : "collective"));
        table_append(table, rivals);
    }
    return true;
}

static Value *builtin_bounded(const Call *call, GError **error) {
    static const char *const columns[] = {"input", "candidate", "kind", "by"};
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    if (tableaux == NULL) {
        return NULL;
    }
    g_autoptr(Value) table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t t = 0; t < tableaux->count; t++) {
        if (!append_bounded(table, tableaux->tableaux[t], call->run, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&table);
}

const Builtin bounding_builtins[] = {
    {"contenders",
     builtin_contenders,
     "the tableaux without their harmonically bounded candidates",
     {TABLEAUX("tableaux")}},
    {"bounded",
     builtin_bounded,
     "the harmonically bounded candidates, simply or collectively, and the rivals that bound them",
     {TABLEAUX("tableaux")}},
    {0},
};
