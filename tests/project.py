"""A folder of documents, checked through the command line as a user would."""

import contextlib
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

from bot.cli import cli

TODAY = "2026-01-25"


class Checked(NamedTuple):
    exit_code: int
    findings: list[dict]
    citations: list[dict]
    summary: dict

    @property
    def rules(self):
        return [finding["rule"] for finding in self.findings]

    @property
    def errors(self):
        return [finding for finding in self.findings if finding["severity"] == "error"]

    def of(self, rule):
        return [finding for finding in self.findings if finding["rule"] == rule]


class Project:
    def __init__(self, root: Path):
        self.root = root
        root.mkdir(parents=True)
        self.environment = {"CITEWARDEN_CACHE_DIR": str(root.parent / "cache"), "CITEWARDEN_TODAY": TODAY}

    def write(self, files):
        """Takes text, bytes, or anything else as JSON. None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
                continue
            if not isinstance(content, str | bytes):
                content = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments):
        with contextlib.chdir(self.root):
            return CliRunner().invoke(
                cli, list(map(str, arguments)), env=self.environment, catch_exceptions=False
            )

    def check(self, *arguments, offline=True):
        result = self.run("check", "--format", "json", *(["--offline"] if offline else []), *arguments)
        assert result.exit_code in (0, 1), result.output
        output = json.loads(result.stdout)
        return Checked(result.exit_code, output["findings"], output["citations"], output["summary"])

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false"]
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self, files=None):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self
