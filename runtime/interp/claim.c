/* `expect` and `erratum`. */
#include "interp/machine.h"

#include "base/numeral.h"

/* What a claim came to, with the values of the comparison that settled it, if any. */
typedef struct {
    bool holds;
    Value *left, *right, *tolerance;
} Finding;

static void finding_clear(Finding *finding) {
    g_clear_pointer(&finding->left, value_unref);
    g_clear_pointer(&finding->right, value_unref);
    g_clear_pointer(&finding->tolerance, value_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

static Value *evaluate_number(Frame *frame, const Node *node) {
    g_autoptr(Value) value = evaluate(frame, node);
    if (value && kind_of(value) != VALUE_NUMBER) {
        error_set(frame->error, ERROR_INPUT, "~ compares numbers, but this is %s",
                  value_kind_name(value));
        return fail_at(frame, node);
    }
    return g_steal_pointer(&value);
}

/* Half a unit of the last digit written. */
static Value *tolerance_of_literal(Frame *frame, const Node *node) {
    const Node *literal = node->kind == NODE_NEGATE ? node->children[0] : node;
    if (literal->kind != NODE_NUMBER) {
        error_set(frame->error, ERROR_INPUT,
                  "only a number that is written out says how near is near enough; add, say, "
                  "within 0.001");
        return fail_at(frame, node);
    }
    g_autofree char *numeral = span_text(literal->span);
    g_auto(Ratio) value;
    g_auto(Ratio) unit;
    mpq_inits(value, unit, NULL);
    numeral_parse(value, unit, numeral);
    mpq_div_2exp(unit, unit, 1);
    return value_ratio(unit);
}

static bool check_nearness(Finding *finding, Frame *frame, const Node *claim) {
    finding->left = evaluate_number(frame, claim->children[0]);
    finding->right = finding->left ? evaluate_number(frame, claim->children[1]) : NULL;
    if (!finding->right) {
        return false;
    }
    finding->tolerance = claim->n_children > 2 ? evaluate_number(frame, claim->children[2])
                                               : tolerance_of_literal(frame, claim->children[1]);
    if (!finding->tolerance) {
        return false;
    }
    NumberView views[3];
    const Number *left = view_number(&views[0], finding->left);
    const Number *right = view_number(&views[1], finding->right);
    int order = number_compare(left, right);
    g_auto(Number) distance = {0};
    if (order != 0) {
        number_subtract(&distance, order > 0 ? left : right, order > 0 ? right : left);
    }
    finding->holds = number_compare(&distance, view_number(&views[2], finding->tolerance)) <= 0;
    return true;
}

static bool check(Finding *finding, Frame *frame, const Node *claim) {
    finding_clear(finding);
    if (claim->kind == NODE_NEAR) {
        return check_nearness(finding, frame, claim);
    }
    if (claim->kind == NODE_AND) {
        return check(finding, frame, claim->children[0]) &&
               (!finding->holds || check(finding, frame, claim->children[1]));
    }
    if (!node_is_comparison(claim)) {
        return evaluate_condition(&finding->holds, frame, claim);
    }
    finding->left = evaluate(frame, claim->children[0]);
    finding->right = finding->left ? evaluate(frame, claim->children[1]) : NULL;
    return finding->right &&
           compare_values(&finding->holds, frame, claim, finding->left, finding->right);
}

static bool add_side(Doc *report, const char *name, const Value *side, Frame *frame) {
    Doc *doc = side ? value_to_brief_document(side, frame->interp, frame->error) : NULL;
    if (doc) {
        doc_add_named(report, name, doc);
    }
    return doc || !side;
}

static Doc *report_finding(const Finding *finding, Frame *frame, const Node *statement) {
    bool is_erratum = statement->kind == NODE_ERRATUM;
    const char *verdict = !is_erratum      ? "expect FAILED"
                          : finding->holds ? "erratum FAILED: the printed figure does follow"
                                           : "erratum: the printed figure does not follow";
    g_autofree char *title = g_strdup_printf("%s:%zu: %s", statement->span.source->name,
                                             span_position(statement->span).line, verdict);
    g_autofree char *claim = span_text(statement->children[0]->span);
    g_autoptr(Doc) report = doc_report(title);
    doc_add_named(report, "claim", doc_text(claim, STYLE_PLAIN));
    bool is_described = add_side(report, is_erratum ? "computed" : "left", finding->left, frame) &&
                        add_side(report, is_erratum ? "printed" : "right", finding->right, frame) &&
                        add_side(report, "within", finding->tolerance, frame);
    return is_described ? g_steal_pointer(&report) : NULL;
}

bool execute_claim(Frame *frame, const Node *statement) {
    g_auto(Finding) finding = {0};
    if (!check(&finding, frame, statement->children[0])) {
        return false;
    }
    Interp *interp = frame->interp;
    bool is_erratum = statement->kind == NODE_ERRATUM;
    bool has_failed = finding.holds == is_erratum;
    *(is_erratum ? &interp->verdicts.errata : &interp->verdicts.expectations) += 1;
    *(is_erratum ? &interp->verdicts.failed_errata : &interp->verdicts.failed_expectations) +=
        has_failed;
    if (!has_failed && !is_erratum) {
        return true;
    }
    g_autoptr(Doc) report = report_finding(&finding, frame, statement);
    return report && interp->host.show(interp->host.data, report,
                                       has_failed ? OUTPUT_FAILURE : OUTPUT_RESULT, frame->error);
}
