/* The data files of exemplar models. Each reader turns its format into a table, and says what the
 * columns stand for. */
#pragma once

#include "formats/data_file.h"
#include "formats/lexicon_builder.h"

typedef enum {
    EXEMPLARS_ANY,
    EXEMPLARS_AM_COMMAS,    /* outcome , v1 v2 v3 , comment */
    EXEMPLARS_AM_NO_COMMAS, /* outcome 123 comment */
    EXEMPLARS_TIMBL_COMMAS, /* v1,v2,v3,outcome */
    EXEMPLARS_TIMBL_COLUMNS,
    EXEMPLARS_ARFF,
    EXEMPLARS_MINGEN,
    EXEMPLARS_TABLE, /* with a header that has `outcome` */
} ExemplarFormat;

/* Gives a finished function. May free the file's contents. */
OutcomeFunction *exemplars_from_file(DataFile *file, ExemplarFormat format, GError **error);

/* The format that the file shows. Fails if it could be either of two. */
bool exemplars_find_format(ExemplarFormat *format, const DataFile *file, GError **error);

/* In these, features are called F1, F2, ..., and = is unspecified. An AM comment is the word's
 * name, and the outcome UNK is none. */
Table *am_read(const DataFile *file, bool has_commas, ColumnRoles *roles, GError **error);
Table *timbl_read(DataFile *file, bool has_commas, bool may_have_header, ColumnRoles *roles,
                  GError **error);

/* The comma that sets off the values in most of the first lines, or the semicolon or tab that a
 * spreadsheet has put in its place; 0 if there is none. */
char am_find_separator(const char *text);

/* Weka's ARFF, dense or sparse. The outcome is the last attribute, instance weights are tokens,
 * and string attributes called word and form are the word's name and form. */
bool is_arff_file(const DataFile *file);
Table *arff_read(const DataFile *file, ColumnRoles *roles, GError **error);

/* The Minimal Generalization Learner's .in files. `section` is "Input forms" (or NULL), "Test
 * forms" or "Illicit sequences". */
bool is_mingen_file(const DataFile *file);
Table *mingen_read(const DataFile *file, const char *section, GError **error);
