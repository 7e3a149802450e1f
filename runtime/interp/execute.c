/* Statements. A comprehension's clauses run as `for` and `if` statements too. */
#include "interp/machine.h"

enum { GROWTH_TERMS = 16 };

static inline Value **variable_place(const Frame *frame, const Node *variable) {
    return variable->kind == NODE_LOCAL ? &frame->slots[variable->index]
                                        : &frame->unit->globals[variable->index]->value;
}

static inline Flow store(Frame *frame, const Node *variable, Value *value) {
    if (!value) {
        return FLOW_ERROR;
    }
    Value **place = variable_place(frame, variable);
    Value *old = *place;
    *place = value;
    release(old);
    return FLOW_ON;
}

static Flow flow_from(Frame *frame, const Node *node, bool has_succeeded) {
    return has_succeeded || fail_at(frame, node) ? FLOW_ON : FLOW_ERROR;
}

static bool is_same_variable(const Node *a, const Node *b) {
    return a->kind == b->kind && a->index == b->index;
}

static size_t size_for_joining(const Value *value) {
    return has_kind(value, VALUE_TEXT)   ? ((const TextValue *)value)->length
           : has_kind(value, VALUE_LIST) ? sequence_length(value)
                                         : 0;
}

static bool can_grow(const Value *value, Value *const *terms, size_t n_terms) {
    size_t size = size_for_joining(value);
    for (size_t i = 0; i < n_terms; i++) {
        size +=
            has_kind(terms[i], value->kind) ? size_for_joining(terms[i]) : TEXT_LENGTH_LIMIT + 1;
    }
    return size <= (value->kind == VALUE_TEXT ? TEXT_LENGTH_LIMIT : LIST_LENGTH_LIMIT);
}

/* In x = x + a + b the variable gives up its value, so that it can grow in place and a loop of
 * these is linear. It does so only where no sum can fail, since a REPL goes on after an error.
 * `sums` are the additions, the last first. */
G_GNUC_NO_INLINE static Flow execute_growth(Frame *frame, const Node *variable,
                                            const Node *const *sums, size_t n_sums) {
    Value *terms[GROWTH_TERMS];
    size_t n_terms = 0;
    while (n_terms < n_sums &&
           (terms[n_terms] = evaluate_operand(frame, sums[n_sums - 1 - n_terms]->children[1]))) {
        n_terms++;
    }
    Value **place = variable_place(frame, variable);
    bool grows = n_terms == n_sums && can_grow(*place, terms, n_terms);
    Value *total = grows ? g_steal_pointer(place) : n_terms == n_sums ? retain(*place) : NULL;
    for (size_t i = 0; i < n_terms; i++) {
        if (total && !grows) {
            total = apply_operator(frame, sums[n_sums - 1 - i], total, terms[i]);
            continue;
        }
        total = total ? value_join(total, terms[i], NULL) : NULL;
        release(terms[i]);
    }
    return store(frame, variable, total);
}

/* Whether the sum is xs + {x}, for a list that has room and that the variable alone holds. */
static bool is_append(const Value *old, const Node *sum) {
    return old->kind == VALUE_LIST && old->references == 1 &&
           ((const ListValue *)old)->length < LIST_LENGTH_LIMIT &&
           sum->children[1]->kind == NODE_LIST && sum->children[1]->n_children == 1;
}

/* Spares making the list {x}, unless x has come to hold the variable's own. */
static Flow execute_append(Frame *frame, const Node *variable, const Node *sum) {
    Value *item = evaluate_operand(frame, sum->children[1]->children[0]);
    if (!item) {
        return FLOW_ERROR;
    }
    Value *list = *variable_place(frame, variable);
    if (list->references == 1 && (!is_allocated(item) || item->depth < VALUE_DEPTH_LIMIT)) {
        list_append(list, item);
        return FLOW_ON;
    }
    Value *term = value_list(1);
    list_append(term, item);
    term = check_result(frame, sum, term);
    return store(frame, variable, term ? apply_operator(frame, sum, retain(list), term) : NULL);
}

static Flow execute_assignment(Frame *frame, const Node *node) {
    const Node *variable = node->children[0];
    const Value *old = *variable_place(frame, variable);
    if (!old) {
        return flow_from(
            frame, variable,
            FAIL(frame->error,
                 "there is no variable \"%s\" to change; write let %s = ... for a new one",
                 variable->name, variable->name));
    }
    if (is_allocated(old) && old->kind >= VALUE_TEXT && old->kind <= VALUE_BUNDLE) {
        const Node *sums[GROWTH_TERMS];
        size_t n_sums = 0;
        const Node *first = node->children[1];
        for (; first->kind == NODE_ADD && n_sums < GROWTH_TERMS; first = first->children[0]) {
            sums[n_sums++] = first;
        }
        if (is_same_variable(variable, first)) {
            return n_sums == 1 && is_append(old, sums[0])
                       ? execute_append(frame, variable, sums[0])
                       : execute_growth(frame, variable, sums, n_sums);
        }
    }
    return store(frame, variable, evaluate(frame, node->children[1]));
}

static Flow execute_let(Frame *frame, const Node *node) {
    return store(frame, node->children[0], evaluate(frame, node->children[1]));
}

static bool evaluate_bound(long *bound, Frame *frame, const Node *node) {
    g_autoptr(Value) value = evaluate(frame, node);
    if (value && !value_get_integer(bound, value)) {
        error_set(frame->error, ERROR_INPUT,
                  "a range runs between whole numbers of at most 18 digits, but this is %s",
                  kind_of(value) == VALUE_NUMBER ? "not one" : value_kind_name(value));
        return fail_at(frame, node);
    }
    return value;
}

bool evaluate_range(long *first, long *last, Frame *frame, const Node *range) {
    return evaluate_bound(first, frame, range->children[0]) &&
           evaluate_bound(last, frame, range->children[1]) &&
           (*last < *first || list_check_length(*last - *first + 1, frame->error) ||
            fail_at(frame, range));
}

static inline Flow execute_pass(Frame *frame, const Node *loop, Value *item) {
    store(frame, loop->children[0], item);
    if (G_UNLIKELY(atomic_load_explicit(&frame->interp->run->interrupted, memory_order_relaxed))) {
        return flow_from(frame, loop, run_continues(frame->interp->run, frame->error));
    }
    return execute(frame, loop->children[2]);
}

static Flow execute_counting(Frame *frame, const Node *loop) {
    long first = 0;
    long last = 0;
    Flow flow = evaluate_range(&first, &last, frame, loop->children[1]) ? FLOW_ON : FLOW_ERROR;
    for (long i = first; flow == FLOW_ON && i <= last; i++) {
        flow = execute_pass(frame, loop, make_integer(i));
    }
    return flow;
}

static Flow execute_for(Frame *frame, const Node *loop) {
    if (loop->children[1]->kind == NODE_RANGE) {
        return execute_counting(frame, loop);
    }
    g_autoptr(Value) items = evaluate(frame, loop->children[1]);
    if (!items) {
        return FLOW_ERROR;
    }
    bool is_text = has_kind(items, VALUE_TEXT);
    if (!is_text && !value_is_sequence(items)) {
        error_set(frame->error, ERROR_INPUT,
                  "for goes through a list, a table or a text, but this is %s%s",
                  value_kind_name(items),
                  has_kind(items, VALUE_BUNDLE) ? "; fields(b) lists a bundle's names" : "");
        suggest_listing(frame->error, items);
        return flow_from(frame, loop->children[1], false);
    }
    size_t length = value_length(items);
    Flow flow = FLOW_ON;
    for (size_t i = 0; flow == FLOW_ON && i < length; i++) {
        flow = execute_pass(frame, loop,
                            is_text ? text_value_grapheme(items, i) : sequence_item(items, i));
    }
    return flow;
}

static Flow execute_collect(Frame *frame, const Node *node) {
    Value *item = evaluate(frame, node->children[0]);
    if (!item) {
        return FLOW_ERROR;
    }
    list_append(frame->result, item);
    size_t length = ((const ListValue *)frame->result)->length;
    return length <= LIST_LENGTH_LIMIT
               ? FLOW_ON
               : flow_from(frame, node, list_check_length(length, frame->error));
}

static Flow execute_if(Frame *frame, const Node *node) {
    bool truth = false;
    if (!evaluate_condition(&truth, frame, node->children[0])) {
        return FLOW_ERROR;
    }
    size_t branch = truth ? 1 : 2;
    return branch < node->n_children ? execute(frame, node->children[branch]) : FLOW_ON;
}

static Flow execute_block(Frame *frame, const Node *block) {
    Flow flow = FLOW_ON;
    for (size_t i = 0; flow == FLOW_ON && i < block->n_children; i++) {
        flow = execute(frame, block->children[i]);
    }
    return flow;
}

static Flow execute_return(Frame *frame, const Node *node) {
    Value *result = evaluate(frame, node->children[0]);
    frame->result = result;
    return result ? FLOW_RETURN : FLOW_ERROR;
}

static bool show_value(Frame *frame, const Value *value) {
    g_autoptr(Doc) doc = value_to_document(value, frame->interp, frame->error);
    return doc && interp_show(frame->interp, doc, frame->error);
}

static Flow execute_show(Frame *frame, const Node *node) {
    Flow flow = FLOW_ON;
    for (size_t i = 0; flow == FLOW_ON && i < node->n_children; i++) {
        g_autoptr(Value) value = evaluate(frame, node->children[i]);
        flow = flow_from(frame, node->children[i], value && show_value(frame, value));
    }
    return flow;
}

/* A call shows what it gives, if anything. In a file any other bare value is a slip: a forgotten
 * `return`, or an operator that starts a line and was meant to continue the one before. */
static Flow execute_bare_value(Frame *frame, const Node *node) {
    const Node *expression = node->children[0];
    bool is_call = expression->kind == NODE_CALL && (expression->children[0]->kind != NODE_GLOBAL ||
                                                     *expression->children[0]->name != '`');
    if (!is_call && (frame->function || !frame->unit->shows_bare_values)) {
        return flow_from(frame, node,
                         FAIL(frame->error,
                              "nothing is done with this value; start the line with %s, or end the "
                              "line before with the operator that continues it",
                              frame->function ? "return" : "show or let"));
    }
    g_autoptr(Value) value = evaluate(frame, expression);
    return flow_from(frame, node,
                     value && ((is_call && value_is_none(value)) || show_value(frame, value)));
}

static Flow execute_use_statement(Frame *frame, const Node *node) {
    return flow_from(frame, node, execute_use(frame, node));
}

static Flow execute_claim_statement(Frame *frame, const Node *node) {
    return flow_from(frame, node, execute_claim(frame, node));
}

Flow execute(Frame *frame, const Node *statement) {
    static Flow (*const executors[])(Frame *, const Node *) = {
        [NODE_COLLECT] = execute_collect,
        [NODE_BLOCK] = execute_block,
        [NODE_LET] = execute_let,
        [NODE_DECLARE] = execute_let,
        [NODE_ASSIGN] = execute_assignment,
        [NODE_FOR] = execute_for,
        [NODE_IF] = execute_if,
        [NODE_RETURN] = execute_return,
        [NODE_USE_FILE] = execute_use_statement,
        [NODE_USE_MODULE] = execute_use_statement,
        [NODE_SHOW] = execute_show,
        [NODE_EXPECT] = execute_claim_statement,
        [NODE_ERRATUM] = execute_claim_statement,
        [NODE_EVALUATE] = execute_bare_value,
    };
    return executors[statement->kind](frame, statement);
}
