/* What the sheets of an xlsx workbook share: the archive, the list of sheets, texts and styles. */
#pragma once

#include <zip.h>

#include "formats/data_file.h"

typedef struct {
    char *name;
    char *part; /* its path in the archive; NULL for a chart */
    bool is_hidden;
} Sheet;

typedef struct {
    const char *name;
    zip_t *archive;
    size_t unpacked; /* bytes so far */
    GArray *sheets;  /* Sheet */
    GStringChunk *store;
    GPtrArray *texts; /* the shared strings */
    GArray *is_date;  /* bool, for each cell style */
    bool counts_from_1904;
} Workbook;

/* Borrows the file. */
Workbook *workbook_open(const DataFile *file, GError **error);
void workbook_free(Workbook *workbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workbook, workbook_free)

typedef struct {
    const char *name; /* without its namespace */
    const char **attribute_names, **attribute_values;
} Element;

/* NULL if the element lacks it. */
const char *element_attribute(const Element *element, const char *name);

typedef struct {
    void (*open)(void *data, const Element *element, GError **error);

    /* `text` is that of the <t>, <v> and <f> elements so far, for the handler to use and erase. */
    void (*close)(void *data, const char *name, GString *text, GError **error);
} PartHandler;

/* Runs the handler over one XML part of the archive. */
bool workbook_parse(Workbook *workbook, const char *part, const PartHandler *handler, void *data,
                    GError **error);

/* A cell's text with escapes such as _x000D_ undone, in NFC. */
char *workbook_decode_text(const char *text);
