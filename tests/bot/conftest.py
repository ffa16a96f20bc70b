import subprocess
import tempfile

import pytest
from redis import Redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry


@pytest.fixture(scope="module")
def redis_server():
    with tempfile.TemporaryDirectory() as folder:
        command = ["redis-server", "--port", "0", "--unixsocket", f"{folder}/socket", "--save", ""]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder) as process:
            try:
                yield Redis(unix_socket_path=f"{folder}/socket", retry=Retry(ConstantBackoff(0.05), 200))
            finally:
                process.terminate()


@pytest.fixture
def redis(redis_server):
    redis_server.flushall()
    redis_server.config_set("maxmemory", 0)
    return redis_server
