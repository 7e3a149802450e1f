#include "models/gcm/gcm.h"
#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"
#include "builtins/segments/segments.h"

enum { RECENT_SPACES = 4, REMEMBERED_BYTES = 1 << 30 };

/* The latest spaces, so that models that differ only in s, p or frequency share their distances. */
typedef struct {
    GPtrArray *spaces;
    DistanceBudget *budget;
} Recent;

static void *recent_new(void) {
    Recent *recent = g_new(Recent, 1);
    recent->spaces = g_ptr_array_new_with_free_func((GDestroyNotify)form_space_unref);
    recent->budget = distance_budget_new(REMEMBERED_BYTES);
    return recent;
}

static void recent_free(void *data) {
    Recent *recent = data;
    g_ptr_array_unref(recent->spaces);
    distance_budget_unref(recent->budget);
    g_free(recent);
}

static const FormSpace *find_space(const Call *call, double indel, GError **error) {
    const OutcomeFunction *data = value_as_object(call->args[0], &outcome_type);
    const Inventory *inventory = call_inventory(call, 1);
    Recent *recent = interp_state(call->interp, gcm_builtins, recent_new, recent_free);
    for (size_t i = 0; i < recent->spaces->len; i++) {
        FormSpace *space = g_ptr_array_index(recent->spaces, i);
        if (space->data == data && space->inventory == inventory && space->indel == indel) {
            form_space_expect_reuse(space, recent->budget);
            return space;
        }
    }
    FormSpace *space = form_space_new(data, inventory, indel, call->run, error);
    if (space != NULL) {
        if (recent->spaces->len == RECENT_SPACES) {
            g_ptr_array_remove_index(recent->spaces, 0);
        }
        g_ptr_array_add(recent->spaces, space);
    }
    return space;
}

static Value *builtin_gcm(const Call *call, GError **error) {
    g_auto(Number) s = {0};
    g_auto(Number) p = {0};
    g_auto(Number) indel = {0};
    value_get_number(&s, call->args[2]);
    value_get_number(&p, call->args[3]);
    value_get_number(&indel, call->args[4]);
    GcmSettings settings = {s, p, indel, call_frequency(call, 5)};
    if (!gcm_check_settings(&settings, error)) {
        return NULL;
    }
    const FormSpace *space = find_space(call, number_to_double(&indel), error);
    return space == NULL ? NULL : value_model(gcm_new(space, &settings, error));
}

const Builtin gcm_builtins[] = {
    {.name = "gcm",
     .function = builtin_gcm,
     .help = "the Generalized Context Model: outcomes by summed similarity of forms",
     .parameters = {OBJECT("outcomes", outcome_type), INVENTORY("segments"),
                    OPTIONAL("s", TAKES_NUMBER, "0.4"), OPTIONAL("p", TAKES_NUMBER, "1"), INDEL,
                    FREQUENCY_TYPES_FIRST}},
    {0},
};
