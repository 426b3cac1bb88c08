"""A plain way to reach each engine that does not go through sqlmine."""

import duckdb
import sqlglot
from sqlglot import exp


class Database:
    dialect: str

    def __init__(self, con):
        self.con = con

    def quote(self, name):
        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def definitions(self, columns):
        types = {name: sqlglot.parse_one(kind, "duckdb", into=exp.DataType) for name, kind in columns.items()}
        return ", ".join(f"{self.quote(name)} {kind.sql(self.dialect)}" for name, kind in types.items())

    def make(self, name, select):
        """A table of a query in DuckDB's dialect, for values that a driver cannot send."""
        self.sql(f"DROP TABLE IF EXISTS {name}")
        self.sql(f"CREATE TABLE {name} AS {sqlglot.transpile(select, 'duckdb', self.dialect)[0]}")
        return name

    def count(self, table):
        return self.sql(f"SELECT COUNT(*) FROM {table}")[0][0]

    def scratch(self):
        return [name for name in self.tables() if name.startswith("sqlmine_")]


class DuckDatabase(Database):
    dialect = "duckdb"

    def __init__(self, path=":memory:"):
        super().__init__(duckdb.connect(path))

    def sql(self, text):
        return self.con.execute(text).fetchall()

    def create(self, name, columns, rows):
        """`columns` maps each name to its type, as DuckDB spells it."""
        self.sql(f"CREATE OR REPLACE TABLE {self.quote(name)} ({self.definitions(columns)})")
        for start in range(0, len(rows), 500):
            batch = rows[start : start + 500]
            marks = ", ".join(["(" + ", ".join("?" * len(columns)) + ")"] * len(batch))
            self.con.execute(
                f"INSERT INTO {self.quote(name)} VALUES {marks}", [v for row in batch for v in row]
            ).fetchall()
        return name

    def tables(self):
        return sorted(name for (name,) in self.sql("SELECT table_name FROM information_schema.tables"))


class PostgresDatabase(Database):
    dialect = "postgres"

    def sql(self, text):
        cursor = self.con.execute(text)
        return cursor.fetchall() if cursor.description else []

    def create(self, name, columns, rows):
        self.sql(
            f"DROP TABLE IF EXISTS {self.quote(name)}; CREATE TABLE {self.quote(name)} ({self.definitions(columns)})"
        )
        with self.con.cursor().copy(f"COPY {self.quote(name)} FROM STDIN") as stream:
            for row in rows:
                stream.write_row(row)
        return name

    def tables(self):
        ours = "SELECT relname FROM pg_class WHERE relkind IN ('r', 'v') AND relowner = CURRENT_USER::regrole"
        return sorted(name for (name,) in self.sql(ours))


class SparkDatabase(Database):
    dialect = "spark"

    def sql(self, text):
        return [tuple(row) for row in self.con.sql(text).collect()]

    def create(self, name, columns, rows):
        self.con.createDataFrame(rows, self.definitions(columns)).write.mode("overwrite").saveAsTable(name)
        return name

    def tables(self):
        return sorted(name for _, name, _ in self.sql("SHOW TABLES"))
