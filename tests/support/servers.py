"""Real servers for tests and benchmarks, on this machine's loopback address and in a temporary folder."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlparse

#: Spark's settings for many tiny jobs, where compiling, and a checksum file for each write, outweigh the work.
SMALL_JOBS = {
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    "spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """Debian keeps them off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(path).resolve().parent for path in found if path), None)


def has_spark():
    return bool(find_spec("pyspark") and shutil.which("java"))


@contextmanager
def postgres_server(*settings):
    """Yields the superuser's URL. Text sorts in a language's order, as on most real servers."""
    programs, port = postgres_programs(), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        locale = ["--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        run("initdb", "--username=boss", "--auth=trust", "--encoding=UTF8", "--no-sync", *locale)
        settings = (f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *settings)
        run("pg_ctl", "--log=log", "--wait", "-o", " ".join(f"-c {setting}" for setting in settings), "start")
        try:
            yield f"postgresql://boss@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "--mode=immediate", "stop")


def pgbouncer_program():
    return shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


@contextmanager
def pgbouncer(url, mode):
    """Yields the same user's URL through a pooler, which hands out its server connections in turn."""
    server, port = urlparse(url), free_port()
    user = "nobody" if os.geteuid() == 0 else None
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "pool.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={server.port} user={server.username}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = any\npool_mode = {mode}\nserver_round_robin = 1\nlog_connections = 0\n"
        )
        line = [pgbouncer_program(), "pool.ini"]
        with subprocess.Popen(line, cwd=folder, user=user, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert any("process up" in said for said in process.stderr)
                yield url.replace(f":{server.port}/", f":{port}/")
            finally:
                process.kill()


@contextmanager
def spark_session(master, **settings):
    import pyspark
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1", SPARK_SCALA_VERSION="2.13")
    os.environ.setdefault("SPARK_HOME", pyspark.__path__[0])
    with TemporaryDirectory() as folder:
        defaults = {
            "spark.sql.warehouse.dir": folder,
            "spark.sql.shuffle.partitions": "4",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
        }
        session = SparkSession.builder.master(master).config(map=defaults | settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()


def connect_server_settings(port):
    """Make a classic session serve Spark Connect too."""
    return {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(port),
    }
