/* What the constraints predict under all rankings: languages and implications. */
#include "builtins/analysis/analysis.h"
#include "ot/analysis/conditions.h"
#include "ot/analysis/t_order.h"

/* Languages times inputs. */
enum { WINNER_LIMIT = 25000000 };

/* For each class of the tableau's contenders, the list of its names, which languages share. */
static Value *class_names(const Contenders *contenders, const Tableau *tableau, Grain grain) {
    g_autoptr(GPtrArray) classes = contenders_labels(contenders, tableau, grain);
    Value *lists = value_list(classes->len);
    for (size_t k = 0; k < classes->len; k++) {
        const GPtrArray *labels = g_ptr_array_index(classes, k);
        Value *list = value_list(labels->len);
        for (size_t i = 0; i < labels->len; i++) {
            list_append(list, value_text(labels->pdata[i]));
        }
        list_append(lists, list);
    }
    return lists;
}

/* Sets `count` to the total orders, or leaves it 0 and notes why they cannot be counted. */
static bool count_orders(mpq_ptr count, Value *table, const Typology *typology, Run *run,
                         GError **error) {
    g_autoptr(GError) cause = NULL;
    if (typology_count_orders(count, typology, run, &cause)) {
        if (mpz_sizeinbase(mpq_numref(count), 2) * typology->languages->len <= 1U << 30) {
            return true;
        }
        error_set(&cause, ERROR_LIMIT, "there are too many to write out");
    }
    mpq_set_ui(count, 0, 1);
    table_add_note(table, "Orders are not counted: %s.", cause->message);
    return run_continues(run, error);
}

static Value *language_table(const Typology *typology, Grain grain, Run *run, GError **error) {
    static const char *const columns[] = {"winners", "ranking", "orders", "volume"};
    const System *system = typology->lineup->system;
    g_autoptr(Value) table = value_table(columns, G_N_ELEMENTS(columns));
    g_auto(Ratio) total;
    g_auto(Ratio) orders;
    mpq_inits(total, orders, NULL);
    bool is_measured = mpq_sgn(typology_volume(typology, 0)) > 0;
    if (is_measured && !count_orders(total, table, typology, run, error)) {
        return NULL;
    }
    g_autoptr(GPtrArray) inputs = distinct_inputs(system);
    g_autoptr(Value) names = value_bundle();
    for (size_t t = 0; t < system->n_tableaux; t++) {
        bundle_set(names, inputs->pdata[t],
                   class_names(typology->lineup->contenders->pdata[t], system->tableaux[t], grain));
    }
    g_autofree Value **winners = g_new(Value *, system->n_tableaux);
    for (size_t i = 0; i < typology->languages->len; i++) {
        for (size_t t = 0; t < system->n_tableaux; t++) {
            winners[t] =
                value_ref(list_item(bundle_field(names, t), typology_winner(typology, i, t)));
        }
        mpq_mul(orders, total, typology_volume(typology, i));
        table_append(table, bundle_like(names, winners));
        table_append(table, value_grammar(conditions_of_language(typology, i)));
        table_append(table, mpq_sgn(total) == 0 ? value_none() : value_ratio(orders));
        table_append(table, is_measured ? value_ratio(typology_volume(typology, i)) : value_none());
    }
    if (typology->has_merged) {
        table_add_note(table, "Where different structures give the same outputs, the ranking is "
                              "that of one of them; by: \"structure\" lists each.");
    }
    return g_steal_pointer(&table);
}

static Value *builtin_typology(const Call *call, GError **error) {
    g_autoptr(System) system = system_from_value(call->args[0], error);
    if (system == NULL) {
        return NULL;
    }
    Grain grain = (Grain)call_choice(call, 1);
    size_t limit = MIN(LANGUAGE_LIMIT, WINNER_LIMIT / system->n_tableaux);
    if (!value_is_none(call->args[3])) {
        limit = MIN(limit, call_count(call, 3));
    }
    g_autoptr(GError) cause = NULL;
    bool wants_volumes = value_as_truth(call->args[2]);
    g_autoptr(Typology) typology = (wants_volumes ? typology_new : typology_new_unmeasured)(
        system, grain, limit, call->run, &cause);
    if (typology != NULL) {
        return language_table(typology, grain, call->run, error);
    }
    if (cause->code == ERROR_LIMIT) {
        return REFUSE_NULL(error, "%s; use fewer inputs, or give part of the ranking with under%s",
                           cause->message, wants_volumes ? ", or try volumes: false" : "");
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

/* Texts are shared, since a long T-order names each mapping many times. */
static void append_text(Value *table, GHashTable *texts, Symbol text) {
    Value *value = g_hash_table_lookup(texts, text);
    if (value == NULL) {
        value = value_text(text);
        g_hash_table_insert(texts, (void *)text, value);
    }
    table_append(table, value_ref(value));
}

static Value *builtin_t_order(const Call *call, GError **error) {
    static const char *const columns[] = {"input", "output", "implied_input", "implied_output"};
    g_autoptr(System) system = system_from_value(call->args[0], error);
    size_t n_universal = 0;
    g_autoptr(GArray) implications =
        system == NULL ? NULL : t_order_new(system, &n_universal, call->run, error);
    if (implications == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) inputs = distinct_inputs(system);
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)value_unref);
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < implications->len; i++) {
        const Implication *implication = &g_array_index(implications, Implication, i);
        append_text(table, texts, inputs->pdata[implication->antecedent.tableau]);
        append_text(table, texts, implication->antecedent.output);
        append_text(table, texts, inputs->pdata[implication->consequent.tableau]);
        append_text(table, texts, implication->consequent.output);
    }
    if (n_universal > 0) {
        table_add_note(table, "%zu mapping%s under every ranking, and %s left out.", n_universal,
                       n_universal == 1 ? " holds" : "s hold", n_universal == 1 ? "is" : "are");
    }
    return table;
}

const Builtin typology_builtins[] = {
    {"typology",
     builtin_typology,
     "the factorial typology: each language's winners, ranking conditions, orders and r-volume",
     {TABLEAUX("tableaux"), CHOICE("by", "label|structure"),
      OPTIONAL("volumes", TAKES_TRUTH, "true"), OPTIONAL("limit", TAKES_COUNT, "none")}},
    {"t_order",
     builtin_t_order,
     "the implications between input–output mappings that hold under every ranking",
     {TABLEAUX("tableaux")}},
    {0},
};
