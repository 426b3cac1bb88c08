"""Any Arrow stream, a part at a time."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

lazy import pyarrow as pa

from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.memory.frames import as_arrow
from sqlmine.sources.needs import Choice, Needs, Rows, untyped

# Each part costs a statement, and is in memory until that ends.
_PART_BYTES, _PART_BATCHES = 32 << 20, 2_000


def read_stream(workspace: Workspace, source: object, needs: Needs) -> Rows:
    with _explained():
        stream = pa.RecordBatchReader.from_stream(source)
    names = [name or f"column{position + 1}" for position, name in enumerate(stream.schema.names)]
    chosen = needs.choose(names, aside=index_of(stream.schema, needs))
    quantities = needs.quantities(untyped([each.name for each in chosen]))
    parts = (readable(part, quantities) for part in _parts(stream, chosen))
    return Rows(workspace.receive(parts), chosen=chosen)


def index_of(schema: pa.Schema, needs: Needs) -> list[str]:
    """The columns that pandas made of its index, if they would become items."""
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    return [level for level in levels if isinstance(level, str) and needs.shape]


def _parts(stream: pa.RecordBatchReader, chosen: Sequence[Choice]) -> Iterator[pa.Table]:
    """At least one, though it may have no rows."""
    schema = pa.schema([stream.schema.field(each.position).with_name(each.name) for each in chosen])
    batches, size = [], 0
    with _explained(), stream:
        for batch in stream:
            batches.append(pa.record_batch([batch.column(each.position) for each in chosen], schema))
            # A batch may keep its other columns alive.
            if (size := size + batch.nbytes) >= _PART_BYTES or len(batches) == _PART_BATCHES:
                yield pa.Table.from_batches(batches, schema)
                batches, size = [], 0
    yield pa.Table.from_batches(batches, schema)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # whatever makes the stream has errors of its own
        reason = str(error).partition("\n")[0].partition(". Detail: Python exception")[0]
        raise SqlmineError(f"Cannot read the source as a stream of rows: {reason}") from None


def readable(table: pa.Table, quantities: Collection[str] = ()) -> pa.Table:
    """In types that DuckDB reads as what they mean."""
    named = zip(table.column_names, table.columns, strict=True)
    return pa.table({name: _readable(cells, name in quantities) for name, cells in named})


def is_from_pandas(kind: pa.DataType) -> bool:
    """Its periods are stored as serial numbers, and its intervals as pairs."""
    return isinstance(kind, pa.ExtensionType) and kind.extension_name.startswith("pandas.")


def _readable(cells: pa.ChunkedArray, is_quantity: bool) -> pa.ChunkedArray:
    kind = cells.type
    if is_from_pandas(getattr(kind, "value_type", kind)) and not pa.types.is_nested(kind):
        return as_arrow(cells.to_pandas(), is_quantity=is_quantity)
    if isinstance(kind, pa.OpaqueType) and kind.type_name == "numeric" and is_quantity:
        return cells.cast(kind.storage_type).cast(pa.float64())  # ADBC sends PostgreSQL's decimals as text
    if pa.types.is_fixed_size_list(kind):
        return cells.cast(pa.large_list(kind.value_type))
    if pa.types.is_decimal256(kind):
        wider = pa.float64() if is_quantity else pa.string()
        return cells.cast(pa.decimal128(kind.precision, kind.scale) if kind.precision <= 38 else wider)
    return cells.cast(pa.float32()) if pa.types.is_float16(kind) else cells
