/* Calls of builtins: choosing among those of one name, checking arguments, filling in defaults. */
#include "interp/machine.h"

#include <string.h>

/* A builtin, with what its first call works out from its table. */
typedef struct Overload {
    const Builtin *builtin;
    struct Overload *next; /* of the same name */
    bool is_prepared;
    size_t n_parameters; /* not counting one that takes the other arguments */
    Symbol names[PARAMETER_LIMIT];
    Value *defaults[PARAMETER_LIMIT];

    /* A plain call has so many arguments or more, by position, of kinds that need no other check.
     */
    size_t n_required;
    unsigned plain_kinds[PARAMETER_LIMIT];
} Overload;

void overloads_free(Overload *overload) {
    if (overload) {
        overloads_free(overload->next);
        for (size_t i = 0; i < overload->n_parameters; i++) {
            release(overload->defaults[i]);
        }
        g_free(overload);
    }
}

Value *builtins_new(Symbol name) {
    FunctionValue *function = value_allocate(VALUE_FUNCTION, sizeof *function);
    *function = (FunctionValue){.head = function->head, .name = name};
    return &function->head;
}

void builtins_add(Value *builtins, const Builtin *builtin) {
    Overload **end = &((FunctionValue *)builtins)->overloads;
    while (*end) {
        end = &(*end)->next;
    }
    *end = g_new(Overload, 1);
    **end = (Overload){.builtin = builtin, .n_required = SIZE_MAX};
}

const Builtin *builtins_get(const FunctionValue *builtins, size_t index) {
    const Overload *overload = builtins->overloads;
    for (; overload && index > 0; index--) {
        overload = overload->next;
    }
    return overload ? overload->builtin : NULL;
}

static bool takes_others(const Overload *overload) {
    return overload->n_parameters < PARAMETER_LIMIT &&
           overload->builtin->parameters[overload->n_parameters].name;
}

static void find_plain_calls(Overload *overload) {
    overload->n_required = 0;
    for (size_t i = 0; i < overload->n_parameters; i++) {
        const Parameter *parameter = &overload->builtin->parameters[i];
        overload->plain_kinds[i] = parameter->choices ? 0 : parameter->takes;
        if (!overload->defaults[i] || parameter->takes & TAKES_ROWS) {
            overload->n_required = i + 1;
        }
    }
    overload->n_required = takes_others(overload) ? SIZE_MAX : overload->n_required;
}

static bool prepare(Overload *overload, Interp *interp, GError **error) {
    const Parameter *parameters = overload->builtin->parameters;
    for (size_t i = overload->n_parameters;
         i < PARAMETER_LIMIT && parameters[i].name && !(parameters[i].takes & TAKES_OTHERS); i++) {
        overload->names[i] = symbol(parameters[i].name);
        if (parameters[i].fallback) {
            overload->defaults[i] = evaluate_literal(interp, parameters[i].fallback, error);
            if (!overload->defaults[i]) {
                return false;
            }
        } else if (parameters[i].choices) {
            overload->defaults[i] =
                value_text_sized(parameters[i].choices, strcspn(parameters[i].choices, "|"));
        }
        overload->n_parameters++;
    }
    find_plain_calls(overload);
    overload->is_prepared = true;
    return true;
}

bool parameter_takes(const Parameter *parameter, const Value *value) {
    ValueKind kind = kind_of(value);
    if (parameter->takes & 1U << kind) {
        return true;
    }
    switch (kind) {
    case VALUE_NONE:
        return parameter->fallback && strcmp(parameter->fallback, "none") == 0;
    case VALUE_NUMBER:
        return parameter->takes & TAKES_COUNT && is_small_integer(value) &&
               small_integer(value) >= 0;
    case VALUE_LIST:
    case VALUE_TABLE:
        return parameter->takes & TAKES_ROWS;
    case VALUE_OBJECT: {
        const ObjectType *type = ((const ObjectValue *)value)->type;
        return type == parameter->type || (parameter->takes & TAKES_FUNCTION && type->call);
    }
    default:
        return false;
    }
}

static void list_kinds(GPtrArray *kinds, const Parameter *parameter) {
    const char *names[VALUE_OBJECT + 2] = {parameter->type ? parameter->type->name : NULL,
                                           parameter->takes & TAKES_COUNT ? "a whole number from 0"
                                                                          : NULL};
    unsigned bits = parameter->takes | (parameter->takes & TAKES_ROWS ? TAKES_TABLE : 0);
    for (ValueKind kind = VALUE_TRUTH; kind < VALUE_OBJECT; kind++) {
        names[kind + 1] = bits & 1U << kind ? kind_name(kind) : NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i] && !g_ptr_array_find_with_equal_func(kinds, names[i], g_str_equal, NULL)) {
            g_ptr_array_add(kinds, (char *)names[i]);
        }
    }
}

static void append_alternatives(GError **error, const char *const *names, size_t count,
                                const char *quote) {
    for (size_t i = 0; i < count; i++) {
        error_append(error, "%s%s%s%s",
                     i == 0          ? ""
                     : i + 1 < count ? ", "
                                     : " or ",
                     quote, names[i], quote);
    }
}

static void advise_on_kind(GError **error, const Builtin *builtin, size_t index,
                           const Value *value) {
    const Parameter *parameter = &builtin->parameters[index];
    if (index == 0 && builtin->help && has_kind(value, VALUE_LIST) && sequence_length(value) > 0 &&
        parameter_takes(parameter, list_item(value, 0))) {
        error_append(error, "; for each item, write {%s(x%s) for x in xs}", builtin->name,
                     builtin->parameters[1].name && !builtin->parameters[1].fallback &&
                             !builtin->parameters[1].choices
                         ? ", …"
                         : "");
    } else if (parameter->takes & (TAKES_SEQUENCE | TAKES_ROWS)) {
        suggest_listing(error, value);
    } else if (parameter->type && parameter->type->how_made) {
        error_append(error, "; %s", parameter->type->how_made);
    }
}

static bool report_kind(const Builtin *builtin, size_t index, const GPtrArray *kinds,
                        const Value *value, GError **error) {
    if (builtin->help) {
        error_set(error, ERROR_INPUT, "the argument \"%s\" of %s must be ",
                  builtin->parameters[index].name, builtin->name);
    } else {
        error_set(error, ERROR_INPUT, "%s needs ", builtin->name);
    }
    append_alternatives(error, (const char *const *)kinds->pdata, kinds->len, "");
    if (kind_of(value) != VALUE_NUMBER || !(builtin->parameters[index].takes & TAKES_COUNT)) {
        error_append(error, ", not %s", value_kind_name(value));
    }
    advise_on_kind(error, builtin, index, value);
    return false;
}

static size_t find_choice(const char *choices, const char *text) {
    size_t length = strlen(text);
    for (size_t place = 0;; place++) {
        size_t span = strcspn(choices, "|");
        if (span == length && memcmp(choices, text, length) == 0) {
            return place;
        }
        if (!choices[span]) {
            return NOT_FOUND;
        }
        choices += span + 1;
    }
}

static bool check_argument(const Builtin *builtin, size_t index, const Value *value,
                           GError **error) {
    const Parameter *parameter = &builtin->parameters[index];
    if (!parameter_takes(parameter, value)) {
        g_autoptr(GPtrArray) kinds = g_ptr_array_new();
        list_kinds(kinds, parameter);
        return report_kind(builtin, index, kinds, value, error);
    }
    if (parameter->choices && has_kind(value, VALUE_TEXT) &&
        find_choice(parameter->choices, value_as_text(value)) == NOT_FOUND) {
        g_auto(GStrv) choices = g_strsplit(parameter->choices, "|", -1);
        error_set(error, ERROR_INPUT, "the argument \"%s\" of %s must be ", parameter->name,
                  builtin->name);
        append_alternatives(error, (const char *const *)choices, g_strv_length(choices), "\"");
        error_append(error, ", not \"%s\"", value_as_text(value));
        return false;
    }
    return true;
}

static const Value *first_argument(const Builtin *builtin, const Arguments *arguments) {
    for (size_t i = 0; i < arguments->count; i++) {
        Symbol label = arguments->labels ? arguments->labels[i]->label : NULL;
        if (!label || g_strcmp0(label, builtin->parameters[0].name) == 0) {
            return arguments->values[i];
        }
    }
    return NULL;
}

static bool takes_so_many(const Builtin *builtin, size_t count) {
    return count == 0 || (count <= PARAMETER_LIMIT && builtin->parameters[count - 1].name);
}

/* The first that takes the first argument and has room for the rest; failing that, one that will
 * say what is wrong. */
static Overload *choose(const FunctionValue *builtins, const Arguments *arguments, GError **error) {
    Overload *overloads = builtins->overloads;
    if (!overloads->next) {
        return overloads;
    }
    const Value *first = NULL;
    Overload *too_narrow = NULL;
    for (Overload *each = overloads; each; each = each->next) {
        const Builtin *builtin = each->builtin;
        const Value *argument = first_argument(builtin, arguments);
        if (argument && parameter_takes(&builtin->parameters[0], argument)) {
            if (takes_so_many(builtin, arguments->count)) {
                return each;
            }
            too_narrow = each;
        }
        first = first ? first : argument;
    }
    if (too_narrow || !first) {
        return too_narrow ? too_narrow : overloads;
    }
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (Overload *each = overloads; each; each = each->next) {
        list_kinds(kinds, &each->builtin->parameters[0]);
    }
    report_kind(overloads->builtin, 0, kinds, first, error);
    return NULL;
}

/* Checks each argument, or puts its default in its place. Lists that become tables are kept by
 * the lists themselves, so every argument stays borrowed. */
static bool complete_arguments(Call *call, const Overload *overload, GError **error) {
    const Builtin *builtin = overload->builtin;
    for (size_t i = 0; i < overload->n_parameters; i++) {
        const Value *value = call->args[i];
        if (value && !check_argument(builtin, i, value, error)) {
            return false;
        }
        value = value ? value : overload->defaults[i];
        if (!value) {
            return report_missing_argument(builtin->name, overload->names[i], error);
        }
        unsigned kinds = builtin->parameters[i].takes;
        if (kinds & TAKES_ROWS && !(kinds & TAKES_LIST) && has_kind(value, VALUE_LIST)) {
            g_autoptr(Value) table = value_as_table(value, error);
            if (!table) {
                return false;
            }
            value = table;
        }
        call->args[i] = value;
    }
    return true;
}

G_GNUC_NO_INLINE static Value *call_in_general(Interp *interp, const FunctionValue *builtins,
                                               const Arguments *arguments, GError **error) {
    Overload *overload = choose(builtins, arguments, error);
    if (!overload || (!overload->is_prepared && !prepare(overload, interp, error))) {
        return NULL;
    }
    const Builtin *builtin = overload->builtin;
    size_t count = overload->n_parameters;
    Call call = {.interp = interp, .run = interp->run, .builtin = builtin};
    g_autoptr(Value) others = NULL;
    if (takes_others(overload)) {
        call.args[count] = others = value_bundle();
    }
    if (!place_arguments(call.args, others, arguments, builtin->name, overload->names, count,
                         error) ||
        !complete_arguments(&call, overload, error)) {
        return NULL;
    }
    return builtin->function(&call, error);
}

/* Most calls are plain ones of the first builtin of their name. */
Value *call_builtin(Interp *interp, const FunctionValue *builtins, const Arguments *arguments,
                    GError **error) {
    const Overload *first = builtins->overloads;
    size_t count = arguments->count;
    if (arguments->labels || count < first->n_required || count > first->n_parameters) {
        return call_in_general(interp, builtins, arguments, error);
    }
    Call call;
    memcpy(call.args, first->defaults, sizeof call.args);
    for (size_t i = 0; i < count; i++) {
        call.args[i] = arguments->values[i];
        if (!(first->plain_kinds[i] & 1U << kind_of(call.args[i]))) {
            return call_in_general(interp, builtins, arguments, error);
        }
    }
    call.interp = interp;
    call.run = interp->run;
    call.builtin = first->builtin;
    return first->builtin->function(&call, error);
}

unsigned call_choice(const Call *call, size_t index) {
    return find_choice(call->builtin->parameters[index].choices, value_as_text(call->args[index]));
}

size_t call_count(const Call *call, size_t index) {
    return small_integer(call->args[index]);
}

const char *call_text(const Call *call, size_t index) {
    return value_is_none(call->args[index]) ? NULL : value_as_text(call->args[index]);
}
