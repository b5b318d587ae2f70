"""Writes Parquet for the tests, in the Python that has pyarrow: one pickled request at a time."""

import pickle
import sys

import pyarrow as pa
import pyarrow.parquet as pq


def write(path, columns, types, copies, options):
    """`types` holds expressions for the columns whose type cannot be inferred."""
    arrays = {name: pa.array(values, eval(types.get(name, "None"), vars(pa))) for name, values in columns.items()}
    pq.write_table(pa.concat_tables([pa.table(arrays)] * copies), path, **options)


while sys.stdin.buffer.peek(1):
    write(*pickle.load(sys.stdin.buffer))
    print("written", flush=True)
