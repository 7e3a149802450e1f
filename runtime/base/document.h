/* Format-neutral output. Every value becomes a Doc, and every format is rendered from one.
 * A function that is given a Doc to put into another takes it; texts and numbers are copied. */
#pragma once

#include "base/number.h"
#include "base/text.h"

typedef struct Doc Doc;

typedef enum {
    DOC_NONE,
    DOC_TRUTH,
    DOC_NUMBER,
    DOC_TEXT,
    DOC_PHRASE, /* items run together on one line, such as A ≫ {B, C} */
    DOC_LIST,
    DOC_RECORD, /* named items */
    DOC_TABLE,  /* items row by row, under `names` */
    DOC_REPORT, /* a title, named items of any kind one below another, and notes */
    DOC_TABLEAU,
    DOC_GRAPH,
    DOC_PLOT,
} DocKind;

typedef enum {
    STYLE_DATA,       /* a text value: in quotes inside a list or record, bare elsewhere */
    STYLE_PLAIN,      /* prose, or a name: never in quotes */
    STYLE_CONSTRAINT, /* small capitals where the format has them */
    STYLE_SYMBOL,     /* an operator such as ≫ or →, which LaTeX sets as mathematics */
} TextStyle;

typedef struct {
    char *name;
    Number copies; /* shown as ×n unless 1 */
    Doc *weight;   /* under a weighted grammar, or NULL */
    bool outranks; /* a solid line follows, since it dominates the next column; else dotted */
} DocColumn;

typedef struct {
    guint32 marks;
    guint32 fatal; /* the mark that "!" follows, from 1; 0 if none */
    bool shaded;
} DocCell;

typedef struct {
    char *label;
    bool wins; /* ☞ */
    DocCell *cells;
} DocCandidate;

typedef struct {
    char *input;
    DocColumn *columns;
    size_t n_columns;
    DocCandidate *candidates;
    size_t n_candidates;
    Doc *figures; /* a table with a row per candidate: probability, tokens, harmony; or NULL */
} DocTableau;

typedef struct {
    size_t from, to; /* `from` is drawn above `to` */
    char *label;     /* or NULL */
} DocEdge;

/* A Hasse diagram, which has no cycle. The document's items are its nodes; a list is one node of
 * several lines. */
typedef struct {
    GArray *edges; /* DocEdge */
    bool has_arrows;
} DocGraph;

typedef struct DocPlot DocPlot;

/* What a phrase sums up. It is made only for a format that is read by programs. */
typedef struct {
    Doc *(*make)(const void *source);
    void *source;
    GDestroyNotify free;
} DocWhole;

struct Doc {
    DocKind kind;
    unsigned shares;  /* owners besides the first */
    GPtrArray *items; /* Doc: the parts of a phrase, list, record, table, report or graph */
    GPtrArray *names; /* Symbol: a record's or report's names, a table's columns */
    GPtrArray *notes; /* char *: sentences below a table, report, tableau or graph; or NULL */
    union {
        bool truth;
        Number number;
        struct {
            char *text; /* also a report's title */
            TextStyle style;
        };
        DocTableau *tableau;
        DocGraph *graph;
        DocPlot *plot;
        DocWhole whole; /* a phrase's; all NULL unless it is a summary */
    };
};

Doc *doc_none(void);
Doc *doc_truth(bool truth);
Doc *doc_number(const Number *number);
Doc *doc_ratio(mpq_srcptr ratio);
Doc *doc_integer(long integer);
Doc *doc_real(double real);
Doc *doc_text(const char *text, TextStyle style);
Doc *doc_printf(const char *format, ...) G_GNUC_PRINTF(1, 2); /* STYLE_PLAIN */
Doc *doc_phrase(void);
Doc *doc_list(void);
Doc *doc_record(void);
Doc *doc_record_of(const Symbol *names, size_t n_names); /* its items follow by doc_add */
Doc *doc_table(const char *const *columns, size_t n_columns);
Doc *doc_report(const char *title);
Doc *doc_graph(void);

/* Everything in it is zero or NULL, except that each column has one copy. The caller fills in
 * g_malloc'd names and labels. */
Doc *doc_tableau(const char *input, size_t n_candidates, size_t n_columns);

/* One more owner, on the same thread, for a finished part that occurs many times. */
Doc *doc_share(Doc *doc);

void doc_free(Doc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Doc, doc_free)

/* The next item of a phrase or list, cell of a table, or node of a graph. */
void doc_add(Doc *doc, Doc *item);

/* The next item of a record or report. */
void doc_add_named(Doc *doc, const char *name, Doc *item);

void doc_add_edge(Doc *graph, size_t from, size_t to, const char *label);
void doc_add_note(Doc *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline size_t doc_length(const Doc *doc) {
    return doc->items->len;
}

static inline const Doc *doc_item(const Doc *doc, size_t index) {
    return g_ptr_array_index(doc->items, index);
}

static inline size_t doc_table_rows(const Doc *table) {
    return table->names->len == 0 ? 0 : table->items->len / table->names->len;
}

/* The document on one line, much as a script would write it: {1/3, "a", [+F, n: ≈0.5]}. */
void doc_append_line(GString *out, const Doc *doc);
char *doc_to_line(const Doc *doc);

/* The same line, with its texts (brackets included) and its numbers spelt in another way. */
typedef struct {
    void (*text)(GString *out, const char *text, TextStyle style, const void *data);
    void (*number)(GString *out, const Number *number, const void *data);
    const void *data;
} DocSpeller;

void doc_spell_line(GString *out, const Doc *doc, const DocSpeller *speller);
