#!/usr/bin/env python3
"""Builds what a release is made of, into target/dist.

For each target that is an archive of the three programs and a Python wheel. SHA256SUMS lists them.
It needs Rust by rustup and Python 3.9 or later, and installs its other tools under target/.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET_DIR = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
DIST = TARGET_DIR / "dist"
TOOLS = ["cargo-zigbuild==0.24.1", "maturin==1.17.3", "ziglang==0.15.2"]
PACKAGES = ["inarow", "inarow-server"]
PROGRAMS = ["inarow", "inarow-server", "pbrain-inarow"]

# What an archive is called, and Rust's name for its target.
TARGETS = {
    "linux-x86_64": "x86_64-unknown-linux-gnu",
    "linux-arm64": "aarch64-unknown-linux-gnu",
    "windows-x86_64": "x86_64-pc-windows-gnu",
    "macos-x86_64": "x86_64-apple-darwin",
    "macos-arm64": "aarch64-apple-darwin",
}
DEFAULT_TARGETS = ["linux-x86_64", "windows-x86_64"]

# The oldest glibc that Rust supports, from 2012. Wheels call it manylinux2014.
GLIBC = "2.17"
LICENCE_NAMES = ("license", "licence", "copying", "copyright", "notice", "unlicense")


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def output(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def install_tools() -> None:
    """Zig is the C compiler and the linker, since it can link for another system or glibc."""
    tools = TARGET_DIR / "release-tools"
    venv.create(tools, with_pip=True)
    os.environ["PATH"] = f"{tools / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run("python3", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *TOOLS)


def install_standard_library(triple: str) -> None:
    if not Path(output("rustc", "--print", "target-libdir", "--target", triple).strip()).is_dir():
        run("rustup", "target", "add", triple)


def build_programs(triple: str) -> list[Path]:
    packages = [f"--package={package}" for package in PACKAGES]
    # Apple's own linker is the one that has its libraries, so those targets need a Mac.
    verb = "build" if "apple" in triple else "zigbuild"
    target = f"{triple}.{GLIBC}" if "linux" in triple else triple
    run("cargo", verb, "--release", "--locked", "--target", target, *packages)
    ending = ".exe" if "windows" in triple else ""
    return [TARGET_DIR / triple / "release" / (program + ending) for program in PROGRAMS]


def build_wheel(triple: str) -> None:
    flags = ["--release", "--locked", "--manifest-path=python/Cargo.toml", "--target", triple]
    if "apple" not in triple:
        flags.append("--zig")
    if "linux" in triple:
        flags.append("--compatibility=manylinux2014")
    run("maturin", "build", *flags, "--out", DIST)


def notices(triple: str, packages: list[dict[str, Any]]) -> str:
    """The licences of the crates inside the programs, most of which ask to go with every copy."""
    flags = ["--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}"]
    tree = output("cargo", "tree", *flags, "--target", triple, *(f"-p{it}" for it in PACKAGES))
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    parts = ["The programs contain these Rust crates, under the licences that follow.\n"]
    for package in packages:
        name, version = package["name"], package["version"]
        if package["source"] is None or (name, f"v{version}") not in linked:
            continue
        parts.append(f"==== {name} {version}: {package['license']}\n")
        for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if file.is_file() and file.name.lower().startswith(LICENCE_NAMES):
                parts.append(file.read_text(encoding="utf-8", errors="replace"))
    return "\n".join(parts)


def build_archive(target: str, packages: list[dict[str, Any]]) -> None:
    version = next(package["version"] for package in packages if package["name"] == "inarow")
    name, triple = f"inarow-{version}-{target}", TARGETS[target]
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, name)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for file in [*build_programs(triple), ROOT / "README.md", ROOT / "CHANGELOG.md"]:
            shutil.copy(file, folder)
        (folder / "THIRD-PARTY.txt").write_text(notices(triple, packages), encoding="utf-8")
        kind = "zip" if "windows" in target else "gztar"
        shutil.make_archive(str(DIST / name), kind, parent, name, owner="root", group="root")


def write_checksums() -> None:
    files = sorted(DIST.iterdir())
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (DIST / "SHA256SUMS").write_text("".join(lines))
    print(f"In {DIST}:\n{''.join(lines)}", end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choices = f"of {', '.join(TARGETS)}; by default {' and '.join(DEFAULT_TARGETS)}"
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=choices)
    targets = parser.parse_args().targets or DEFAULT_TARGETS
    for unknown in sorted(set(targets) - set(TARGETS)):
        parser.error(f"{unknown} is not one {choices}")

    install_tools()
    # A panic's message names its source file, which should not tell of the builder's folders.
    registry = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry", "src")
    metadata = output("cargo", "metadata", "--locked", "--format-version=1")
    os.environ["CARGO_ENCODED_RUSTFLAGS"] = "\x1f".join(
        f"--remap-path-prefix={folder}=crates" for folder in sorted(registry.iterdir())
    )
    os.environ["CARGO_PROFILE_RELEASE_STRIP"] = "true"
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir(parents=True)
    for target in targets:
        install_standard_library(TARGETS[target])
        build_archive(target, json.loads(metadata)["packages"])
        build_wheel(TARGETS[target])
    write_checksums()


if __name__ == "__main__":
    main()
