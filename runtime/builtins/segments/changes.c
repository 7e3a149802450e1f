/* From pairs of forms to changes and back, and four-part analogies. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"
#include "builtins/segments/segments.h"
#include "lexicon/segments/change.h"
#include "lexicon/segments/solve.h"

static Value *builtin_change(const Call *call, GError **error) {
    const Inventory *inventory = call_inventory(call, 2);
    g_autoptr(GArray) a = call_segments(call, 0, inventory, error);
    g_autoptr(GArray) b = a == NULL ? NULL : call_segments(call, 1, inventory, error);
    if (b == NULL) {
        return NULL;
    }
    GString *atom = g_string_new(NULL);
    change_append_atom(atom, inventory, form_of(a), form_of(b));
    return value_text_take(g_string_free(atom, FALSE));
}

/* The form that the change makes of the second argument, or none if it does not apply. */
static Value *apply(const Call *call, const char *atom, const GArray *stem, GError **error) {
    const Inventory *inventory = call_inventory(call, 2);
    g_autoptr(GArray) changed = segments_new();
    ChangeResult result = change_apply(changed, inventory, atom, form_of(stem), error);
    if (result != CHANGE_APPLIED) {
        return result == CHANGE_MALFORMED ? NULL : value_none();
    }
    return value_form(inventory, form_of(changed), text_is_spaced(call_form(call, 1, NULL)));
}

/* Adds an outcome for each change that applies, and sums the probabilities of the rest. */
static bool realize_each(Factor *forms, Number *lost, const Factor *changes, const Call *call,
                         const GArray *stem, GError **error) {
    for (size_t i = 0; i < changes->outcomes->len; i++) {
        const Outcome *change = factor_outcome(changes, i);
        if (number_sign(&change->probability) == 0) {
            continue;
        }
        g_autoptr(Value) form = apply(call, change->label, stem, error);
        if (form == NULL) {
            return false;
        }
        if (value_is_none(form)) {
            number_add(lost, lost, &change->probability);
            continue;
        }
        g_autoptr(Word) word = word_new(NULL, value_as_symbol(form), NULL, 0);
        Outcome *outcome = factor_add(forms, word->form, &word, 1);
        number_set(&outcome->support, &change->support);
        number_set(&outcome->probability, &change->probability);
    }
    return true;
}

static void rescale(const Factor *factor) {
    g_auto(Number) total;
    number_init(&total);
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        number_add(&total, &total, &factor_outcome(factor, i)->probability);
    }
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        Number *probability = &factor_outcome(factor, i)->probability;
        number_divide(probability, probability, &total);
    }
}

static Value *realize_distribution(const Call *call, const Distribution *given, const GArray *stem,
                                   GError **error) {
    g_autoptr(Distribution) changes = distribution_unpack(given);
    if (changes->factors->len > 1) {
        return FAIL_NULL(error, "realize needs a distribution over changes, and not over bundles");
    }
    g_autoptr(Distribution) forms = distribution_new();
    Factor *factor = distribution_add_factor(forms);
    g_auto(Number) lost;
    number_init(&lost);
    if (changes->factors->len == 1 &&
        !realize_each(factor, &lost, distribution_factor(changes, 0), call, stem, error)) {
        return NULL;
    }
    forms->is_open_ended = true;
    forms->model = changes->model != NULL ? model_ref(changes->model) : NULL;
    forms->target = changes->target != NULL ? word_ref(changes->target) : NULL;
    forms->left_out = changes->left_out != NULL ? word_ref(changes->left_out) : NULL;
    for (size_t i = 0; i < changes->notes->len; i++) {
        distribution_add_note(forms, "%s", (const char *)g_ptr_array_index(changes->notes, i));
    }
    if (factor->outcomes->len == 0) {
        distribution_add_note(forms, "No change with any support applies to \"%s\".",
                              call_form(call, 1, NULL));
    } else if (number_sign(&lost) > 0) {
        rescale(factor);
        distribution_add_note(forms,
                              "Changes with %.3g%% of the probability do not apply to \"%s\"; the "
                              "others share it.",
                              100 * number_to_double(&lost), call_form(call, 1, NULL));
    }
    return value_distribution(g_steal_pointer(&forms));
}

static Value *builtin_realize(const Call *call, GError **error) {
    const Distribution *changes = value_as_object(call->args[0], &distribution_type);
    g_autoptr(GArray) stem = call_segments(call, 1, call_inventory(call, 2), error);
    if (stem == NULL) {
        return NULL;
    }
    return changes != NULL ? realize_distribution(call, changes, stem, error)
                           : apply(call, call_text(call, 0), stem, error);
}

static Value *builtin_solve(const Call *call, GError **error) {
    const char *terms[3];
    for (size_t i = 0; i < 3; i++) {
        terms[i] = call_form(call, i, error);
        if (terms[i] == NULL) {
            return NULL;
        }
    }
    g_autoptr(GPtrArray) solutions = solve_analogy(terms[0], terms[1], terms[2], call->run, error);
    if (solutions == NULL) {
        return NULL;
    }
    Value *list = value_list(solutions->len);
    for (size_t i = 0; i < solutions->len; i++) {
        list_append(list, value_text_take(g_strdup(g_ptr_array_index(solutions, i))));
    }
    return list;
}

const Builtin change_builtins[] = {
    {.name = "change",
     .function = builtin_change,
     .help = "the change from one form to another, as a text such as \"e → jé\"",
     .parameters = {FORM("a"), FORM("b"), INVENTORY("segments")}},
    {.name = "realize",
     .function = builtin_realize,
     .help = "a change, or a distribution over changes, applied to a form",
     .parameters = {{.name = "changes", .takes = TAKES_TEXT, .type = &distribution_type},
                    FORM("form"),
                    INVENTORY("segments")}},
    {.name = "solve",
     .function = builtin_solve,
     .help = "the solutions of a : b :: c : ? that cut the words into the fewest pieces",
     .parameters = {FORM("a"), FORM("b"), FORM("c")}},
    {0},
};
