"""Any Arrow stream, a part at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.identifiers import filled_in
from sqlmine.sources.memory.frames import as_arrow
from sqlmine.sources.needs import Choice, Needs, Rows, untyped

# Each part costs a statement, and is in memory until that ends.
_PART_BYTES, _PART_BATCHES = 32 << 20, 2_000


def read_stream(workspace: Workspace, source: object, needs: Needs) -> Rows:
    with explained():
        stream = pa.RecordBatchReader.from_stream(source)
    # Until it is closed, it may hold a connection. The user's own reader stays open, for another try after a mistake.
    with nullcontext() if isinstance(source, pa.RecordBatchReader) else stream:
        names = filled_in(stream.schema.names)
        chosen = needs.choose(names, aside=index_of(stream.schema, needs))
        return Rows(
            workspace.receive(readable(part, needs) for part in _parts(stream, chosen)), chosen=chosen
        )


def index_of(schema: pa.Schema, needs: Needs) -> list[str]:
    """The columns that pandas made of its index, if they would become items."""
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    return [level for level in levels if isinstance(level, str) and needs.shape]


def _parts(stream: pa.RecordBatchReader, chosen: Sequence[Choice]) -> Iterator[pa.Table]:
    """At least one, though it may have no rows."""
    schema = pa.schema([stream.schema.field(each.position).with_name(each.name) for each in chosen])
    for field in filter(awaits_pandas, schema):
        raise SqlmineError(f"The column {field.name!r} has a type that only pandas reads. Pass a DataFrame.")
    batches, size = [], 0
    with explained():
        for batch in stream:
            batches.append(pa.record_batch([batch.column(each.position) for each in chosen], schema))
            # A batch may keep its other columns alive.
            if (size := size + batch.nbytes) >= _PART_BYTES or len(batches) == _PART_BATCHES:
                yield pa.Table.from_batches(batches, schema)
                batches, size = [], 0
    yield pa.Table.from_batches(batches, schema)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except SqlmineError:
        raise
    except Exception as error:  # whatever makes the stream has errors of its own
        reason = str(error).partition("\n")[0].partition(". Detail: Python exception")[0]
        raise SqlmineError(f"Cannot read the source as a stream of rows: {reason}") from None


def readable(table: pa.Table, needs: Needs) -> pa.Table:
    """In types that DuckDB reads as what they mean."""
    available = untyped(table.column_names)
    quantities, as_written = needs.quantities(available), set.union(*needs.as_written(available))
    return pa.table(
        {
            name: _readable(cells, is_quantity=name in quantities, is_key=name in as_written)
            for name, cells in zip(table.column_names, table.columns, strict=True)
        }
    )


def awaits_pandas(field: pa.Field) -> bool:
    """Arrow knows the types of pandas only once pandas has used one. Until then they are just noted."""
    return bool((field.metadata or {}).get(b"ARROW:extension:name", b"").startswith(b"pandas."))


def is_from_pandas(kind: pa.DataType) -> bool:
    """Its periods are stored as serial numbers, and its intervals as pairs."""
    return isinstance(kind, pa.ExtensionType) and kind.extension_name.startswith("pandas.")


def _readable(cells: pa.ChunkedArray, *, is_quantity: bool, is_key: bool) -> pa.ChunkedArray:
    kind = cells.type
    # A dictionary of structs crashes DuckDB.
    if pa.types.is_dictionary(kind) and (
        is_from_pandas(kind.value_type) or pa.types.is_nested(kind.value_type)
    ):
        kind = kind.value_type
        cells = pa.chunked_array([chunk.dictionary_decode() for chunk in cells.chunks], kind)
    if is_from_pandas(kind):
        return as_arrow(cells.to_pandas(), is_quantity=is_quantity)
    if (
        isinstance(kind, pa.OpaqueType) and kind.type_name == "numeric"
    ):  # ADBC sends PostgreSQL's decimals as text
        texts = cells.cast(kind.storage_type)
        return (
            pc.replace_substring_regex(texts, r"\.0*$|(\.\d*[1-9])0+$", r"\1")
            if is_key
            else texts.cast(pa.float64())
        )
    if pa.types.is_fixed_size_list(kind):
        return cells.cast(pa.large_list(kind.value_type))
    if pa.types.is_decimal256(kind):
        wider = pa.string() if is_key else pa.float64()
        return cells.cast(pa.decimal128(kind.precision, kind.scale) if kind.precision <= 38 else wider)
    return cells.cast(pa.float32()) if pa.types.is_float16(kind) else cells
