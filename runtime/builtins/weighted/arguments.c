#include <math.h>

#include "builtins/statistics/statistics.h"
#include "builtins/weighted/weighted.h"

enum { SAMPLE_LIMIT = 1000000000 };

static const double DEFAULT_NOISE = 2;

Value *value_weighted(Weighted *weighted, Interp *interp) {
    if (weighted != NULL && weighted->warning != NULL) {
        interp_note(interp, "%s", weighted->warning);
    }
    return weighted == NULL ? NULL : value_grammar(&weighted->grammar);
}

const Weighted *weighted_from_value(const Value *value, GError **error) {
    const Weighted *weighted = grammar_as_weighted(value_as_object(value, &grammar_type));
    return weighted != NULL
               ? weighted
               : FAIL_NULL(
                     error,
                     "a ranking has no weights; harmonic, maxent and gla give grammars that do");
}

static bool assign(Assignment *assignment, const char *name, const Value *number, GError **error) {
    if (value_kind(number) != VALUE_NUMBER) {
        return FAIL(error, "\"%s\" needs a number, not %s", name, value_kind_name(number));
    }
    if (!roster_add(assignment->roster, symbol(name), NULL)) {
        return FAIL(error, "\"%s\" is given a number twice", name);
    }
    Number *place = &assignment->numbers[roster_size(assignment->roster) - 1];
    number_init(place);
    value_get_number(place, number);
    return true;
}

static size_t column_of_numbers(const Value *table, const char *parameter, GError **error) {
    const char *names[] = {parameter, "weight"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        for (size_t column = 1; column < table_width(table); column++) {
            if (text_equal_caseless(table_heading(table, column), names[i])) {
                return column;
            }
        }
    }
    if (table_width(table) == 2) {
        return 1;
    }
    error_set(error, ERROR_INPUT,
              "the table needs the constraints' names in its first column, and a column \"%s\"",
              g_str_equal(parameter, "weights") ? "weight" : parameter);
    return NOT_FOUND;
}

static bool assign_rows(Assignment *assignment, const Call *call, size_t index, GError **error) {
    const Value *table = call->args[index];
    size_t column = column_of_numbers(table, call->builtin->parameters[index].name, error);
    for (size_t row = 0; column != NOT_FOUND && row < sequence_length(table); row++) {
        g_autofree char *name = label_from_value(table_value(table, row, 0), call->interp, error);
        if (name == NULL || !assign(assignment, name, table_value(table, row, column), error)) {
            return false;
        }
    }
    return column != NOT_FOUND;
}

static Assignment *assignment_of_grammar(const Value *value, GError **error) {
    const Weighted *weighted = weighted_from_value(value, error);
    if (weighted == NULL) {
        return NULL;
    }
    Assignment *assignment = g_new(Assignment, 1);
    *assignment =
        (Assignment){roster_ref(weighted->roster), numbers_new(roster_size(weighted->roster))};
    for (size_t i = 0; i < roster_size(weighted->roster); i++) {
        weighted_weight(&assignment->numbers[i], weighted, i);
    }
    return assignment;
}

Assignment *call_assignment(const Call *call, size_t index, GError **error) {
    const Value *value = call->args[index];
    if (value_kind(value) == VALUE_OBJECT) {
        return assignment_of_grammar(value, error);
    }
    bool is_bundle = value_kind(value) == VALUE_BUNDLE;
    size_t count = is_bundle ? bundle_size(value) : sequence_length(value);
    g_autoptr(Assignment) assignment = g_new(Assignment, 1);
    *assignment = (Assignment){roster_new(), g_new0(Number, count)};
    for (size_t i = 0; is_bundle && i < count; i++) {
        if (!assign(assignment, bundle_name(value, i), bundle_field(value, i), error)) {
            return NULL;
        }
    }
    return is_bundle || count == 0 || assign_rows(assignment, call, index, error)
               ? g_steal_pointer(&assignment)
               : NULL;
}

void assignment_free(Assignment *assignment) {
    numbers_free(assignment->numbers, roster_size(assignment->roster));
    roster_unref(assignment->roster);
    g_free(assignment);
}

double *call_per_constraint(const Call *call, size_t index, const Roster *roster, double fallback,
                            GError **error) {
    const Value *value = call->args[index];
    bool is_number = value_kind(value) == VALUE_NUMBER;
    g_autofree double *numbers = g_new(double, roster_size(roster));
    for (size_t i = 0; i < roster_size(roster); i++) {
        numbers[i] = is_number ? value_as_double(value) : fallback;
    }
    if (is_number || value_is_none(value)) {
        return g_steal_pointer(&numbers);
    }
    g_autoptr(Assignment) assignment = call_assignment(call, index, error);
    for (size_t i = 0; assignment != NULL && i < roster_size(assignment->roster); i++) {
        Symbol name = roster_name(assignment->roster, i);
        size_t constraint = roster_find(roster, name);
        if (constraint == NOT_FOUND) {
            error_set(error, ERROR_INPUT,
                      "%s: names \"%s\", which is no constraint of the tableaux",
                      call->builtin->parameters[index].name, name);
            error_suggest(error, name, (const char *const *)roster->names->pdata,
                          roster_size(roster));
            return NULL;
        }
        numbers[constraint] = number_to_double(&assignment->numbers[i]);
    }
    return assignment == NULL ? NULL : g_steal_pointer(&numbers);
}

bool check_magnitude(double number, const char *what, GError **error) {
    return fabs(number) <= WEIGHT_LIMIT ||
           FAIL(error, "%s must be a finite number, between -1e50 and 1e50", what);
}

bool check_weight(const Number *weight, Symbol constraint, GError **error) {
    g_autofree char *what = g_strdup_printf("the weight of \"%s\"", constraint);
    return check_magnitude(number_to_double(weight), what, error);
}

bool call_deviation(double *deviation, const Call *call, size_t index, WeightedModel model,
                    GError **error) {
    const Value *value = call->args[index];
    *deviation = value_is_none(value) ? DEFAULT_NOISE : value_as_double(value);
    if (!value_is_none(value) && model != WEIGHTED_NOISY && model != WEIGHTED_STOCHASTIC) {
        return FAIL(
            error,
            "noise: is for Stochastic OT and noisy HG, the models \"stochastic\" and \"noisy\"");
    }
    if (*deviation != 0 && *deviation < 1 / WEIGHT_LIMIT) {
        return FAIL(error, "noise: is a standard deviation, so it cannot be %s",
                    *deviation < 0 ? "negative" : "so small");
    }
    return check_magnitude(*deviation, "noise:", error);
}

bool call_noise(Noise *noise, const Call *call, size_t index, WeightedModel model, GError **error) {
    const Value *floor = call->args[index + 1];
    *noise = (Noise){.floor = value_is_none(floor) ? 0 : value_as_double(floor),
                     .samples = call_count(call, index + 2),
                     .seed = call->run->seed};
    if (!call_deviation(&noise->deviation, call, index, model, error)) {
        return false;
    }
    if (!value_is_none(floor) && model != WEIGHTED_NOISY) {
        return FAIL(error, "floor: is for noisy HG, the model \"noisy\"");
    }
    if (model == WEIGHTED_NOISY && noise->deviation == 0) {
        return FAIL(error, "noisy HG needs some noise; without any it is Harmonic Grammar");
    }
    if (noise->samples < 100 || noise->samples > SAMPLE_LIMIT) {
        return FAIL(error, "samples: must be between 100 and %d", SAMPLE_LIMIT);
    }
    return noise->floor == -INFINITY ||
           check_magnitude(noise->floor, "floor:, unless it is -inf,", error);
}
