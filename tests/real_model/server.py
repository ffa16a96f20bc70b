"""Installs llama.cpp and a tiny model into `.tools/`, once, and serves it on loopback."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOOLS = Path(__file__).resolve().parents[2] / ".tools"
SERVER = TOOLS / "llama/bin/llama-server"
WEIGHTS = TOOLS / "smollm2-135m.gguf"
CONVERTER_NEEDS = ["gguf", "huggingface_hub", "ml_dtypes", "numpy", "safetensors"]


def install():
    TOOLS.mkdir(exist_ok=True)
    if not SERVER.exists():
        if not shutil.which("micromamba"):
            sys.exit("This test installs llama.cpp with micromamba, which is not on the PATH.")
        _run("micromamba", "create", "-qy", "-p", TOOLS / "llama", "-c", "conda-forge", "llama.cpp=*=cpu*")
    if not WEIGHTS.exists():
        python = TOOLS / "converter/bin/python"
        _run(sys.executable, "-m", "venv", TOOLS / "converter")
        _run(python, "-m", "pip", "install", "--quiet", *CONVERTER_NEEDS)
        _run(python, Path(__file__).with_name("convert.py"), MODEL, WEIGHTS)


def _run(*command):
    subprocess.run(command, check=True)


@contextmanager
def llama_server():
    """Yields the base address of a server that takes no key and uses one thread."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 2048 --seed 1"
    log = TOOLS / "llama-server.log"
    with log.open("wb") as output:
        process = subprocess.Popen([SERVER, "-m", WEIGHTS, *options.split()], stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not _is_healthy(port):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"llama-server did not start: see {log}")
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.terminate()
        process.wait()


def _is_healthy(port):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
            return True
    except OSError:
        return False
