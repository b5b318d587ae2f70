/* The C interface of the module that reads Parquet with Apache Arrow. It needs only Arrow to be
 * built, so that it can be added to an mpwc that is already installed.
 *
 * A file is a sequence of row groups. Each holds one chunk of every column, and a column is a leaf
 * of the schema: a row may have many cells in it, if it lies within a list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The module's one symbol, an MpwcParquetModule. Its number goes up with any change to this file.
 */
#define MPWC_PARQUET_MODULE mpwc_parquet_module_1

/* The most cells that one read gives. Some encodings unpack them all at once. */
#define MPWC_PARQUET_BATCH 128

typedef enum {
    MPWC_PARQUET_STRING,
    MPWC_PARQUET_BINARY, /* as which Hive and Impala write strings */
    MPWC_PARQUET_NULL,   /* has no type, as its writer met no value */
    MPWC_PARQUET_SCALAR, /* numbers, booleans, dates and times, which are read as text */
    MPWC_PARQUET_OPAQUE, /* cannot be read */
} MpwcParquetKind;

typedef struct {
    const char *const *steps; /* the keys that lead to it, with NULL for each list or map */
    size_t n_steps;
    MpwcParquetKind kind;
} MpwcParquetColumn;

typedef struct {
    uint64_t rows, bytes;
} MpwcParquetRowGroup;

typedef struct {
    const MpwcParquetColumn *columns;
    size_t n_columns;
    const MpwcParquetRowGroup *row_groups;
    size_t n_row_groups;
    uint64_t data_end; /* where the last chunk ends in the file, or 0 if that is not known */
} MpwcParquetFile;

/* A null or an empty list is one empty cell, so every row has one. */
typedef struct {
    const uint8_t *data;
    uint32_t size;
    bool starts_row;
} MpwcParquetCell;

typedef struct MpwcParquetChunk MpwcParquetChunk;

/* A function that returns a string returns what went wrong, until the next call, or else NULL. */
typedef struct {
    const char *(*open)(const char *path, MpwcParquetFile **file);
    void (*close)(MpwcParquetFile *file);

    /* A chunk borrows its file, and holds its dictionary and one page. */
    const char *(*open_chunk)(MpwcParquetFile *file, size_t row_group, size_t column,
                              MpwcParquetChunk **chunk);
    void (*close_chunk)(MpwcParquetChunk *chunk);

    /* Gives the next cells, which last until the chunk is read again. *n is 0 at its end. */
    const char *(*read)(MpwcParquetChunk *chunk, MpwcParquetCell cells[MPWC_PARQUET_BATCH],
                        size_t *n);

    /* Gives back the memory that closed files and chunks have left for the next. */
    void (*trim)(void);
} MpwcParquetModule;
