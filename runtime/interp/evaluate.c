/* Expressions. */
#include "interp/machine.h"

void *fail_at(Frame *frame, const Node *node) {
    if (!node->span.source->is_library) {
        error_locate(frame->error, node->span);
    }
    return NULL;
}

Value *check_result(Frame *frame, const Node *node, Value *value) {
    if (!value) {
        return fail_at(frame, node);
    }
    if (is_allocated(value) && value->depth > VALUE_DEPTH_LIMIT) {
        release(value);
        error_set(frame->error, ERROR_LIMIT, "this value is nested past the limit of %d levels",
                  VALUE_DEPTH_LIMIT);
        return fail_at(frame, node);
    }
    return value;
}

static inline bool evaluate_operands(Value **left, Value **right, Frame *frame, const Node *node) {
    *left = evaluate_operand(frame, node->children[0]);
    *right = *left ? evaluate_operand(frame, node->children[1]) : NULL;
    if (!*right) {
        release(*left);
    }
    return *right;
}

Value *apply_operator(Frame *frame, const Node *node, Value *left, Value *right) {
    if (are_small_integers(left, right)) {
        long a = small_integer(left);
        long b = small_integer(right);
        long product = 0;
        if (node->kind == NODE_ADD || node->kind == NODE_SUBTRACT) {
            return make_integer(node->kind == NODE_ADD ? a + b : a - b);
        }
        if (node->kind == NODE_MULTIPLY && !__builtin_mul_overflow(a, b, &product)) {
            return make_integer(product);
        }
    }
    bool is_object = has_kind(left, VALUE_OBJECT);
    Value *result = value_operate((Operator)(node->kind - NODE_ADD), left, right, frame->error);
    release(right);
    if (!result && is_object) {
        suggest_backticks(frame->error, node->span);
    }
    return result ? result : fail_at(frame, node);
}

static Value *evaluate_arithmetic(Frame *frame, const Node *node) {
    Value *left = NULL;
    Value *right = NULL;
    return evaluate_operands(&left, &right, frame, node) ? apply_operator(frame, node, left, right)
                                                         : NULL;
}

static inline bool satisfies(NodeKind comparison, int order) {
    switch (comparison) {
    case NODE_EQUAL:
        return order == 0;
    case NODE_UNEQUAL:
        return order != 0;
    case NODE_LESS:
        return order < 0;
    case NODE_AT_MOST:
        return order <= 0;
    case NODE_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

bool compare_values(bool *holds, Frame *frame, const Node *comparison, const Value *left,
                    const Value *right) {
    NodeKind kind = comparison->kind;
    bool is_compared = false;
    int order = 0;
    if (kind == NODE_IN || kind == NODE_NOT_IN) {
        is_compared = value_contains(holds, right, left, frame->error);
        *holds = is_compared && *holds == (kind == NODE_IN);
    } else if (kind == NODE_EQUAL || kind == NODE_UNEQUAL) {
        is_compared = value_equal(holds, left, right, comparison->is_claim, frame->error);
        *holds = *holds == (kind == NODE_EQUAL);
    } else {
        is_compared = value_order(&order, left, right, frame->error);
        *holds = satisfies(kind, order);
        if (!is_compared && kind == NODE_GREATER && has_kind(left, VALUE_OBJECT)) {
            error_append(frame->error, "; a ranking is written with >>");
        }
    }
    return is_compared || fail_at(frame, comparison);
}

static Value *evaluate_comparison(Frame *frame, const Node *node) {
    Value *left = NULL;
    Value *right = NULL;
    if (!evaluate_operands(&left, &right, frame, node)) {
        return NULL;
    }
    if (are_small_integers(left, right) && node->kind < NODE_IN) {
        long a = small_integer(left);
        long b = small_integer(right);
        return make_truth(satisfies(node->kind, (a > b) - (a < b)));
    }
    bool holds = false;
    bool is_compared = true;
    if (node->kind <= NODE_UNEQUAL && has_kind(left, VALUE_TEXT) && has_kind(right, VALUE_TEXT)) {
        holds = texts_are_equal(left, right) == (node->kind == NODE_EQUAL);
    } else {
        is_compared = compare_values(&holds, frame, node, left, right);
    }
    release(left);
    release(right);
    return is_compared ? make_truth(holds) : NULL;
}

bool evaluate_condition(bool *truth, Frame *frame, const Node *node) {
    Value *value = evaluate(frame, node);
    *truth = value == IMMEDIATE_TRUE;
    if (*truth || value == IMMEDIATE_FALSE) {
        return true;
    }
    if (value) {
        error_set(frame->error, ERROR_INPUT, "expected true or false, but this is %s%s",
                  value_kind_name(value),
                  value_is_none(value) ? "; what may be unspecified is tested with == true" : "");
        release(value);
        fail_at(frame, node);
    }
    return false;
}

static Value *evaluate_logic(Frame *frame, const Node *node) {
    bool truth = false;
    if (!evaluate_condition(&truth, frame, node->children[0])) {
        return NULL;
    }
    if (node->kind == NODE_CHOICE) {
        return evaluate(frame, node->children[truth ? 1 : 2]);
    }
    if (node->kind == NODE_NOT) {
        return make_truth(!truth);
    }
    bool is_settled = truth == (node->kind == NODE_OR);
    return is_settled || evaluate_condition(&truth, frame, node->children[1]) ? make_truth(truth)
                                                                              : NULL;
}

static Value *evaluate_negation(Frame *frame, const Node *node) {
    g_autoptr(Value) operand = evaluate(frame, node->children[0]);
    if (operand && kind_of(operand) != VALUE_NUMBER) {
        error_set(frame->error, ERROR_INPUT, "- does not apply to %s", value_kind_name(operand));
        return fail_at(frame, node);
    }
    return operand ? value_operate(OPERATOR_SUBTRACT, make_integer(0), operand, frame->error)
                   : NULL;
}

static Value *evaluate_collection(Frame *frame, const Node *node) {
    bool is_list = node->kind == NODE_LIST;
    Value *collection =
        is_list ? value_list(node->n_children)
                : bundle_of_shape(((BundleValue *)frame->unit->constants[node->index])->shape);
    for (size_t i = 0; i < node->n_children; i++) {
        Value *item = evaluate_operand(frame, node->children[i]);
        if (!item) {
            release(collection);
            return NULL;
        }
        if (is_list) {
            list_append(collection, item);
        } else {
            bundle_fill(collection, i, item);
        }
    }
    return check_result(frame, node, collection);
}

static Value *evaluate_comprehension(Frame *frame, const Node *node) {
    Value *outer = frame->result;
    Value *list = frame->result = value_list(0);
    Flow flow = execute(frame, node->children[0]);
    frame->result = outer;
    /* The variables end here, and must not hide a feature of the same name from a builtin. */
    for (const Node *clause = node->children[0]; clause->kind != NODE_COLLECT;
         clause = clause->children[clause->n_children - 1]) {
        if (clause->kind == NODE_FOR) {
            g_clear_pointer(&frame->slots[clause->children[0]->index], value_unref);
        }
    }
    if (flow == FLOW_ERROR) {
        release(list);
        return NULL;
    }
    return check_result(frame, node, list);
}

static Value *evaluate_range_as_list(Frame *frame, const Node *node) {
    long first = 0;
    long last = 0;
    if (!evaluate_range(&first, &last, frame, node)) {
        return NULL;
    }
    Value *list = value_list(last < first ? 0 : last - first + 1);
    for (long i = first; i <= last; i++) {
        list_append(list, make_integer(i));
    }
    return list;
}

static Value *make_closure(Frame *frame, const Node *node) {
    const GPtrArray *captures = node->variables.captures;
    FunctionValue *closure =
        value_allocate(VALUE_FUNCTION, sizeof *closure + captures->len * sizeof(Value *));
    *closure = (FunctionValue){.head = closure->head,
                               .name = node->name,
                               .definition = node,
                               .unit = frame->unit,
                               .n_captured = captures->len};
    for (guint i = 0; i < captures->len; i++) {
        const Value *value = peek_variable(frame, captures->pdata[i]);
        closure->captured[i] = value ? retain(value) : NULL;
        if (value) {
            deepen(&closure->head, value);
        }
    }
    return check_result(frame, node, &closure->head);
}

static Value *evaluate_field(Frame *frame, const Node *node) {
    Value *container = evaluate_operand(frame, node->children[0]);
    if (!container) {
        return NULL;
    }
    Value *field = value_field(container, node->name, frame->interp, frame->error);
    release(container);
    return field ? field : fail_at(frame, node);
}

static Value *evaluate_index(Frame *frame, const Node *node) {
    Value *container = NULL;
    Value *index = NULL;
    if (!evaluate_operands(&container, &index, frame, node)) {
        return NULL;
    }
    Value *item = value_index(container, index, frame->interp, frame->error);
    release(container);
    release(index);
    return item ? item : fail_at(frame, node);
}

static Value *evaluate_variable(Frame *frame, const Node *node) {
    const Value *value = peek_variable(frame, node);
    value = value ? value : find_unbound(frame, node);
    return value ? retain(value) : fail_at(frame, node);
}

static Value *evaluate_constant(Frame *frame, const Node *node) {
    return retain(frame->unit->constants[node->index]);
}

static Value *evaluate_keyword(G_GNUC_UNUSED Frame *frame, const Node *node) {
    return node->kind == NODE_NONE ? IMMEDIATE_NONE : make_truth(node->kind == NODE_TRUE);
}

Value *evaluate(Frame *frame, const Node *node) {
    static Value *(*const evaluators[])(Frame *, const Node *) = {
        [NODE_NONE] = evaluate_keyword,
        [NODE_TRUE] = evaluate_keyword,
        [NODE_FALSE] = evaluate_keyword,
        [NODE_NUMBER] = evaluate_constant,
        [NODE_TEXT] = evaluate_constant,
        [NODE_TABLE] = evaluate_constant,
        [NODE_LOCAL] = evaluate_variable,
        [NODE_CAPTURED] = evaluate_variable,
        [NODE_GLOBAL] = evaluate_variable,
        [NODE_SELF] = evaluate_variable,
        [NODE_LIST] = evaluate_collection,
        [NODE_BUNDLE] = evaluate_collection,
        [NODE_COMPREHENSION] = evaluate_comprehension,
        [NODE_FUNCTION] = make_closure,
        [NODE_CALL] = evaluate_call,
        [NODE_INDEX] = evaluate_index,
        [NODE_FIELD] = evaluate_field,
        [NODE_CHOICE] = evaluate_logic,
        [NODE_NEGATE] = evaluate_negation,
        [NODE_NOT] = evaluate_logic,
        [NODE_AND] = evaluate_logic,
        [NODE_OR] = evaluate_logic,
        [NODE_RANGE] = evaluate_range_as_list,
        [NODE_ADD] = evaluate_arithmetic,
        [NODE_SUBTRACT] = evaluate_arithmetic,
        [NODE_MULTIPLY] = evaluate_arithmetic,
        [NODE_DIVIDE] = evaluate_arithmetic,
        [NODE_POWER] = evaluate_arithmetic,
        [NODE_EQUAL] = evaluate_comparison,
        [NODE_UNEQUAL] = evaluate_comparison,
        [NODE_LESS] = evaluate_comparison,
        [NODE_AT_MOST] = evaluate_comparison,
        [NODE_GREATER] = evaluate_comparison,
        [NODE_AT_LEAST] = evaluate_comparison,
        [NODE_IN] = evaluate_comparison,
        [NODE_NOT_IN] = evaluate_comparison,
    };
    return evaluators[node->kind](frame, node);
}
