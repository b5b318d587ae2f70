/* Arrow's column readers, unlike its table reader, hold one page at a time and use no threads. */
#include "module.h"
#include "page_pool.hh"

#include <arrow/io/file.h>
#include <arrow/scalar.h>
#include <arrow/util/decimal.h>
#include <parquet/api/reader.h>
#include <parquet/arrow/schema.h>

#include <array>
#include <charconv>
#include <deque>

struct MpwcParquetChunk {
    virtual ~MpwcParquetChunk() = default;
    virtual size_t read(MpwcParquetCell *cells) = 0;
};

namespace
{

/* Parallel file systems are slow for smaller reads. */
constexpr int64_t read_bytes = 1 << 20;

using Steps = std::vector<const char *>;
using TypePointer = std::shared_ptr<arrow::DataType>;

/* One field at the top of the schema, as a schema of its own. */
struct Field {
    parquet::SchemaDescriptor schema;
    parquet::arrow::SchemaManifest manifest;
    int first_column = 0; /* in the file */
};

struct Leaf {
    int column;
    TypePointer type;
};

struct File : MpwcParquetFile {
    std::unique_ptr<parquet::ParquetFileReader> reader;
    std::deque<Field> fields;
    std::deque<Steps> paths;
    std::vector<MpwcParquetColumn> column_list;
    std::vector<Leaf> leaves; /* one for each of those */
    std::vector<MpwcParquetRowGroup> row_group_list;
};

PagePool &page_pool()
{
    static PagePool pool;
    return pool;
}

template <typename Action> const char *attempt(Action action) noexcept
{
    static std::string why;
    try {
        action();
        return nullptr;
    } catch (const std::exception &exception) {
        why = exception.what();
        return why.c_str();
    }
}

MpwcParquetKind kind_of(const arrow::DataType &type, parquet::Type::type stored)
{
    const arrow::Type::type id = type.id();
    if (arrow::is_base_binary_like(id))
        return arrow::is_string(id) ? MPWC_PARQUET_STRING : MPWC_PARQUET_BINARY;
    if (id == arrow::Type::NA)
        return MPWC_PARQUET_NULL;
    const bool is_bytes = stored == parquet::Type::FIXED_LEN_BYTE_ARRAY;
    return stored == parquet::Type::INT96 || (is_bytes && !arrow::is_decimal(id))
               ? MPWC_PARQUET_OPAQUE
               : MPWC_PARQUET_SCALAR;
}

/* The manifest has already told lists from structures, in all the ways that writers spell them. */
void add_columns(File &file, const parquet::arrow::SchemaField &node, Steps steps, bool is_element)
{
    const arrow::DataType &type = *node.field->type();
    steps.push_back(is_element ? nullptr : node.field->name().c_str());
    for (const auto &child : node.children)
        add_columns(file, child, steps, type.id() != arrow::Type::STRUCT);
    if (!node.is_leaf())
        return;
    const Steps &path = file.paths.emplace_back(std::move(steps));
    const Field &field = file.fields.back();
    const auto stored = field.schema.Column(node.column_index)->physical_type();
    file.column_list.push_back({path.data(), path.size(), kind_of(type, stored)});
    file.leaves.push_back({field.first_column + node.column_index, node.field->type()});
}

/* Arrow rejects some types that writers use, such as Presto's maps. Only that field is left out. */
void add_fields(File &file, const parquet::schema::GroupNode &root)
{
    parquet::ArrowReaderProperties typing;
    typing.set_arrow_extensions_enabled(false);
    for (int i = 0, column = 0; i < root.field_count(); i++) {
        Field &field = file.fields.emplace_back();
        field.schema.Init(
            parquet::schema::GroupNode::Make(root.name(), root.repetition(), {root.field(i)}));
        field.first_column = column;
        column += field.schema.num_columns();
        if (parquet::arrow::SchemaManifest::Make(&field.schema, nullptr, typing, &field.manifest)
                .ok())
            add_columns(file, field.manifest.schema_fields.at(0), {}, false);
    }
}

void add_row_groups(File &file, const parquet::FileMetaData &footer)
{
    int64_t unseen = footer.num_rows();
    for (int i = 0; i < footer.num_row_groups(); i++) {
        const auto group = footer.RowGroup(i);
        if (group->num_rows() < 0)
            throw parquet::ParquetException("a row group has a negative number of rows");
        unseen -= std::min(unseen, group->num_rows());
        file.row_group_list.push_back(
            {static_cast<uint64_t>(group->num_rows()),
             static_cast<uint64_t>(std::max<int64_t>(group->total_byte_size(), 1))});
    }
    /* Some writers leave the total at 0, so only a shortfall tells of damage. */
    if (unseen > 0)
        throw parquet::ParquetException("its row groups have fewer rows than its footer says");
}

uint64_t end_of_data(const parquet::FileMetaData &footer)
{
    int64_t start = 0, size = 0;
    /* This fails if the chunk is encrypted. */
    if (footer.num_row_groups() > 0 && footer.num_columns() > 0)
        attempt([&] {
            const auto chunk =
                footer.RowGroup(footer.num_row_groups() - 1)->ColumnChunk(footer.num_columns() - 1);
            const bool has_dictionary =
                chunk->has_dictionary_page() && chunk->dictionary_page_offset() > 0;
            start = has_dictionary ? chunk->dictionary_page_offset() : chunk->data_page_offset();
            size = chunk->total_compressed_size();
        });
    return static_cast<uint64_t>(start) + static_cast<uint64_t>(size);
}

std::unique_ptr<File> read_footer(const char *path)
{
    arrow::MemoryPool *pool = &page_pool();
    parquet::ReaderProperties reading(pool);
    reading.enable_buffered_stream();
    reading.set_buffer_size(read_bytes);
    reading.set_page_checksum_verification(true);
    PARQUET_ASSIGN_OR_THROW(const auto source, arrow::io::ReadableFile::Open(path, pool));

    auto file = std::make_unique<File>();
    file->reader = parquet::ParquetFileReader::Open(source, reading);
    const parquet::FileMetaData &footer = *file->reader->metadata();
    add_fields(*file, *footer.schema()->group_node());
    add_row_groups(*file, footer);
    static_cast<MpwcParquetFile &>(*file) = {file->column_list.data(), file->column_list.size(),
                                             file->row_group_list.data(),
                                             file->row_group_list.size(), end_of_data(footer)};
    return file;
}

template <std::floating_point Value> std::string spell(Value value)
{
    std::array<char, 32> digits{};
    const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string spell(const arrow::Decimal256 &value, const parquet::ColumnDescriptor &column)
{
    return value.ToString(column.type_scale());
}

template <typename Value>
std::string spell(Value value, const TypePointer &type, const parquet::ColumnDescriptor &column)
{
    if constexpr (std::is_same_v<Value, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_floating_point_v<Value>) {
        return spell(value);
    } else if constexpr (std::is_integral_v<Value>) {
        if (arrow::is_decimal(type->id()))
            return spell(arrow::Decimal256(value), column);
        if (arrow::is_unsigned_integer(type->id()))
            return std::to_string(static_cast<std::make_unsigned_t<Value>>(value));
        if (arrow::is_signed_integer(type->id()))
            return std::to_string(value);
        PARQUET_ASSIGN_OR_THROW(const auto time, arrow::MakeScalar(type, value));
        return time->ToString();
    } else {
        int32_t size = column.type_length();
        if constexpr (std::is_same_v<Value, parquet::ByteArray>)
            size = static_cast<int32_t>(value.len);
        PARQUET_ASSIGN_OR_THROW(const auto decimal,
                                arrow::Decimal256::FromBigEndian(value.ptr, size));
        return spell(decimal, column);
    }
}

template <typename Stored> class Chunk final : public MpwcParquetChunk
{
    using Value = typename Stored::c_type;
    using Reader = parquet::TypedColumnReader<Stored>;

    std::shared_ptr<Reader> reader;
    TypePointer type;
    const bool is_text = arrow::is_base_binary_like(type->id());
    /* A column that is never null, or in no list, leaves its levels at 0. */
    std::array<int16_t, MPWC_PARQUET_BATCH> definition{}, repetition{};
    std::array<Value, MPWC_PARQUET_BATCH> values{};
    std::array<std::string, MPWC_PARQUET_BATCH> spelt;

    parquet::ByteArray text_of(size_t i)
    {
        if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
            if (is_text)
                return values[i];
        }
        spelt[i] = spell(values[i], type, *reader->descr());
        return std::string_view(spelt[i]);
    }

  public:
    Chunk(const std::shared_ptr<parquet::ColumnReader> &untyped, TypePointer meaning)
        : reader(std::static_pointer_cast<Reader>(untyped)), type(std::move(meaning))
    {
    }

    size_t read(MpwcParquetCell *cells) override
    {
        int64_t n_values = 0;
        const auto n = static_cast<size_t>(reader->ReadBatch(
            MPWC_PARQUET_BATCH, definition.data(), repetition.data(), values.data(), &n_values));
        const int16_t defined = reader->descr()->max_definition_level();
        if (std::count(definition.begin(), definition.begin() + n, defined) != n_values)
            throw parquet::ParquetException("a page has fewer values than its levels say");
        for (size_t i = 0, value = 0; i < n; i++) {
            const auto text = definition[i] == defined ? text_of(value++) : parquet::ByteArray();
            cells[i] = {text.ptr, text.len, repetition[i] == 0};
        }
        return n;
    }
};

MpwcParquetChunk *new_chunk(const File &file, size_t row_group, size_t column)
{
    const auto &[index, type] = file.leaves[column];
    const auto reader = file.reader->RowGroup(static_cast<int>(row_group))->Column(index);
    switch (reader->type()) {
    case parquet::Type::BOOLEAN:
        return new Chunk<parquet::BooleanType>(reader, type);
    case parquet::Type::INT32:
        return new Chunk<parquet::Int32Type>(reader, type);
    case parquet::Type::INT64:
        return new Chunk<parquet::Int64Type>(reader, type);
    case parquet::Type::FLOAT:
        return new Chunk<parquet::FloatType>(reader, type);
    case parquet::Type::DOUBLE:
        return new Chunk<parquet::DoubleType>(reader, type);
    case parquet::Type::BYTE_ARRAY:
        return new Chunk<parquet::ByteArrayType>(reader, type);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
        return new Chunk<parquet::FLBAType>(reader, type);
    default:
        throw parquet::ParquetException("a column's type cannot be read as text");
    }
}

const char *open_file(const char *path, MpwcParquetFile **file)
{
    return attempt([&] { *file = read_footer(path).release(); });
}

void close_file(MpwcParquetFile *file)
{
    delete static_cast<File *>(file);
}

const char *open_chunk(MpwcParquetFile *file, size_t row_group, size_t column,
                       MpwcParquetChunk **chunk)
{
    return attempt([&] { *chunk = new_chunk(*static_cast<File *>(file), row_group, column); });
}

void close_chunk(MpwcParquetChunk *chunk)
{
    delete chunk;
}

const char *read_cells(MpwcParquetChunk *chunk, MpwcParquetCell *cells, size_t *n)
{
    return attempt([&] { *n = chunk->read(cells); });
}

void trim()
{
    page_pool().ReleaseUnused();
}

} // namespace

extern "C" const MpwcParquetModule MPWC_PARQUET_MODULE = {open_file,   close_file, open_chunk,
                                                          close_chunk, read_cells, trim};
