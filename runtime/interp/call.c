/* Calls: frames, arguments and closures. */
#include "interp/machine.h"

static inline bool has_room(const Interp *interp, size_t n_slots, GError **error) {
    if (interp->depth > CALL_DEPTH_LIMIT ||
        (uintptr_t)__builtin_frame_address(0) < interp->stack_floor ||
        n_slots > (size_t)(interp->stack + STACK_SLOTS - interp->top)) {
        return REFUSE(error,
                      "the calls here go too deep, past the limit of %d; does a function call "
                      "itself without end?",
                      CALL_DEPTH_LIMIT);
    }
    return true;
}

static inline void pop_to(Interp *interp, Value **base) {
    while (interp->top > base) {
        release(*--interp->top);
    }
}

bool frame_enter(Frame *frame, size_t n_filled) {
    Interp *interp = frame->interp;
    size_t n_empty = frame->variables->slots->len - n_filled;
    if (!has_room(interp, n_empty, frame->error)) {
        return false;
    }
    frame->slots = interp->top - n_filled;
    for (size_t i = 0; i < n_empty; i++) {
        *interp->top++ = NULL;
    }
    frame->caller = interp->frame;
    interp->frame = frame;
    interp->depth++;
    return true;
}

void frame_leave(Frame *frame) {
    pop_to(frame->interp, frame->slots);
    frame->interp->frame = frame->caller;
    frame->interp->depth--;
}

static const char *called(Symbol function) {
    return function ? function : "this function";
}

bool report_missing_argument(Symbol function, Symbol parameter, GError **error) {
    return FAIL(error, "%s needs the argument \"%s\"", called(function), parameter);
}

static bool report_unknown_label(Symbol function, Symbol label, const Symbol *parameters,
                                 size_t n_parameters, GError **error) {
    error_set(error, ERROR_INPUT, "%s has no argument \"%s\"", called(function), label);
    if (text_nearest(label, parameters, n_parameters)) {
        error_suggest(error, label, parameters, n_parameters);
        return false;
    }
    for (size_t i = 0; i < n_parameters; i++) {
        error_append(error, "%s%s", i == 0 ? "; it takes " : ", ", parameters[i]);
    }
    return false;
}

bool place_arguments(const Value **placed, Value *others, const Arguments *arguments,
                     Symbol function, const Symbol *parameters, size_t n_parameters,
                     GError **error) {
    size_t next = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        if (arguments->labels && arguments->labels[i]->label) {
            continue;
        }
        if (next == n_parameters) {
            return FAIL(error, "%s takes %s%zu argument%s, but was given %zu", called(function),
                        n_parameters > 1 ? "at most " : "", n_parameters, plural(n_parameters),
                        arguments->count);
        }
        placed[next++] = arguments->values[i];
    }
    for (size_t i = 0; arguments->labels && i < arguments->count; i++) {
        Symbol label = arguments->labels[i]->label;
        size_t place = 0;
        while (label && place < n_parameters && parameters[place] != label) {
            place++;
        }
        if (!label) {
            continue;
        }
        if (place < n_parameters && !placed[place]) {
            placed[place] = arguments->values[i];
        } else if (others) {
            bundle_set(others, label, retain(arguments->values[i]));
        } else if (place < n_parameters) {
            return FAIL(error, "%s was given \"%s\" twice, by position and by name",
                        called(function), label);
        } else {
            return report_unknown_label(function, label, parameters, n_parameters, error);
        }
    }
    return true;
}

static bool fill_parameters(Frame *frame, const Arguments *arguments) {
    const Node *definition = frame->function->definition;
    size_t n_parameters = definition->n_children - 1;
    bool is_placed = place_arguments(
        (const Value **)frame->slots, NULL, arguments, definition->name,
        (const Symbol *)definition->variables.slots->pdata, n_parameters, frame->error);
    for (size_t i = 0; i < n_parameters; i++) {
        frame->slots[i] = frame->slots[i] ? retain(frame->slots[i]) : NULL;
    }
    for (size_t i = 0; is_placed && i < n_parameters; i++) {
        const Node *parameter = definition->children[i];
        if (!frame->slots[i] && parameter->n_children == 0) {
            return report_missing_argument(definition->name, parameter->name, frame->error);
        }
        if (!frame->slots[i]) {
            frame->slots[i] = evaluate(frame, parameter->children[0]);
            is_placed = frame->slots[i];
        }
    }
    return is_placed;
}

static Value *run_body(Frame *frame, const Node *body) {
    if (!run_continues(frame->interp->run, frame->error)) {
        return NULL;
    }
    if (body->kind != NODE_BLOCK) {
        return evaluate(frame, body);
    }
    Flow flow = execute(frame, body);
    return flow == FLOW_ON ? value_none() : flow == FLOW_RETURN ? frame->result : NULL;
}

static Value *call_closure(Interp *interp, const FunctionValue *closure, const Arguments *arguments,
                           GError **error) {
    const Node *definition = closure->definition;
    size_t n_parameters = definition->n_children - 1;
    Frame frame = {.interp = interp,
                   .error = error,
                   .unit = closure->unit,
                   .variables = &definition->variables,
                   .function = closure};
    /* Arguments that stand in the parameters' order become the first slots where they lie. */
    bool are_in_place = !arguments->labels && arguments->count == n_parameters;
    if (!frame_enter(&frame, are_in_place ? n_parameters : 0)) {
        return NULL;
    }
    Value *result = are_in_place || fill_parameters(&frame, arguments)
                        ? run_body(&frame, definition->children[n_parameters])
                        : NULL;
    frame_leave(&frame);
    return result;
}

G_GNUC_NO_INLINE static Value *call_object(Interp *interp, const Value *callee,
                                           const Arguments *arguments, GError **error) {
    const ObjectValue *object = (const ObjectValue *)callee;
    if (!has_kind(callee, VALUE_OBJECT) || !object->type->call) {
        return FAIL_NULL(error, "this is %s, which cannot be called%s", value_kind_name(callee),
                         value_is_sequence(callee) ? "; an item is picked with square brackets"
                                                   : "");
    }
    if (arguments->count != 1 || arguments->labels) {
        return FAIL_NULL(error, "%s is called with one argument, without a name",
                         object->type->name);
    }
    Call call = {.interp = interp, .run = interp->run, .args = {arguments->values[0]}};
    return object->type->call(object->data, &call, error);
}

/* A new object, such as a constraint, may hold the functions that it was made from, and they may
 * hold other objects; so it counts as containing them. */
static inline void account_for_closures(Value *result, const Arguments *arguments) {
    if (!result || !has_kind(result, VALUE_OBJECT) || result->references > 1) {
        return;
    }
    for (size_t i = 0; i < arguments->count; i++) {
        if (has_kind(arguments->values[i], VALUE_FUNCTION)) {
            deepen(result, arguments->values[i]);
        }
    }
}

/* Pops the arguments, which are at the top of the stack. */
static inline Value *apply(Interp *interp, const Value *callee, const Arguments *arguments,
                           GError **error) {
    const FunctionValue *function = (const FunctionValue *)callee;
    Value *result = NULL;
    if (!has_kind(callee, VALUE_FUNCTION)) {
        result = call_object(interp, callee, arguments, error);
    } else if (function->overloads) {
        result = call_builtin(interp, function, arguments, error);
        account_for_closures(result, arguments);
    } else {
        result = call_closure(interp, function, arguments, error);
    }
    pop_to(interp, arguments->values);
    return result;
}

Value *evaluate_call(Frame *frame, const Node *call) {
    Interp *interp = frame->interp;
    Arguments arguments = {interp->top, call->has_labels ? call->children + 1 : NULL,
                           call->n_children - 1};
    if (!has_room(interp, arguments.count, frame->error)) {
        return fail_at(frame, call);
    }
    Value *callee = evaluate_operand(frame, call->children[0]);
    for (size_t i = 1; callee && i < call->n_children; i++) {
        Value *argument = evaluate_operand(frame, call->children[i]);
        if (!argument) {
            pop_to(interp, arguments.values);
            release(callee);
            return NULL;
        }
        *interp->top++ = argument;
    }
    if (!callee) {
        return NULL;
    }
    Value *result = apply(interp, callee, &arguments, frame->error);
    release(callee);
    return result && !is_allocated(result) ? result : check_result(frame, call, result);
}

Value *interp_apply(Interp *interp, const Value *function, const Value *const *args, size_t n_args,
                    GError **error) {
    Arguments arguments = {interp->top, NULL, n_args};
    if (!has_room(interp, n_args, error)) {
        return NULL;
    }
    for (size_t i = 0; i < n_args; i++) {
        *interp->top++ = retain(args[i]);
    }
    return apply(interp, function, &arguments, error);
}
