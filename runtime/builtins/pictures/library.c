#include "builtins/library.h"

#include "builtins/ot/ot.h"
#include "builtins/pictures/hasse.h"
#include "ot/analysis/conditions.h"

/* A diagram holds the ranking or the table that it is of. */
static Doc *diagram_to_document(void *self, Interp *interp G_GNUC_UNUSED, GError **error) {
    const Grammar *grammar = value_as_object(self, &grammar_type);
    if (grammar == NULL) {
        return hasse_of_table(self, error);
    }
    const Ranking *ranking = conditions_order(grammar);
    if (ranking == NULL) {
        return FAIL_NULL(error, "hasse draws a ranking, but this grammar has weights");
    }
    Doc *graph = hasse_of_ranking(ranking);
    conditions_add_notes(graph, grammar);
    return graph;
}

static void diagram_free(void *self) {
    value_unref(self);
}

static const ObjectType diagram_type = {
    .name = "a diagram",
    .free = diagram_free,
    .to_document = diagram_to_document,
    .is_block = true,
};

/* It is drawn once here, so that a fault is reported at the call. */
static Value *builtin_hasse(const Call *call, GError **error) {
    g_autoptr(Value) diagram = value_object(&diagram_type, value_ref(call->args[0]));
    g_autoptr(Doc) graph = value_to_document(diagram, call->interp, error);
    return graph == NULL ? NULL : g_steal_pointer(&diagram);
}

static const Builtin builtins[] = {
    {"hasse",
     builtin_hasse,
     "the Hasse diagram of a ranking, of a t_order table or of a bases table",
     {{.name = "x", .takes = TAKES_ROWS, .type = &grammar_type}}},
    {0},
};

const Builtin *const pictures_library[] = {builtins, NULL};
