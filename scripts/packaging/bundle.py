"""Makes an installation self-contained:  bundle.py INSTALLATION CONDA_ENVIRONMENT

It adds LLVM's programs and headers, each library that is not glibc's, and the licences of those.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

OLDEST_GLIBC = (2, 28)
GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so|ld-linux")
# It is laid out as LLVM installs itself, so that LLVM's programs need no change.
PRIVATE = Path("libexec/backend-tidy/llvm")
# These go into users' programs, and so must not bring the private libstdc++ with them.
IN_USERS_PROGRAMS = [Path("lib/libBackendTidyShim.so"), Path("libexec/backend-tidy/run-shader")]
LOADER = "libvulkan.so.1"
# These packages' headers or static libraries are in the installation already.
BUILT_IN = ["clangdev", "clang-tools", "kernel-headers_linux-64", "libstdcxx-devel_linux-64",
            "libvulkan-headers", "python", "spirv-headers", "sysroot_linux-64"]
SAME_LICENCE = {"libstdcxx-devel_linux-64": "libstdcxx"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def binaries_in(folder: Path) -> list[Path]:
    def is_elf(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    return sorted(path for path in folder.rglob("*") if path.is_file() and is_elf(path))


class Bundle:
    def __init__(self, prefix: Path, environment: Path) -> None:
        self.prefix = prefix
        self.environment = environment
        self.taken: set[Path] = set()

    def take(self, name: str, folder: Path) -> Path:
        source = (self.environment / name).resolve()
        self.taken.add(source)
        copy = self.prefix / folder / Path(name).name
        copy.parent.mkdir(parents=True, exist_ok=True)
        output_of("strip", "--strip-unneeded", source, "-o", copy)
        copy.chmod(0o755)
        return copy

    def add_libraries_of(self, binary: Path) -> None:
        for name in output_of("patchelf", "--print-needed", binary).split():
            if not GLIBC.match(name) and not (self.prefix / PRIVATE / "lib" / name).exists():
                self.add_libraries_of(self.take(f"lib/{name}", PRIVATE / "lib"))

    def add_programs(self) -> None:
        for binary in binaries_in(self.prefix):
            folder = Path("lib")
            if binary.relative_to(self.prefix) not in IN_USERS_PROGRAMS:
                folder = PRIVATE / "lib"
                self.add_libraries_of(binary)
            way = os.path.relpath(self.prefix / folder, binary.parent)
            output_of("patchelf", "--set-rpath", f"$ORIGIN/{way}", binary)
        self.take(f"lib/{LOADER}", Path("lib"))
        for name in "ld.lld", "clang-tidy":
            self.add_libraries_of(self.take(f"bin/{name}", PRIVATE / "bin"))
        for headers in self.environment.glob("lib/clang/*/include"):
            shutil.copytree(headers, self.prefix / PRIVATE / headers.relative_to(self.environment))
            self.taken.update(path.resolve() for path in headers.iterdir())

    def forget_environment(self) -> None:
        """conda writes its prefix into libraries, which would look for settings there."""
        prefix = bytes(self.environment)
        for binary in binaries_in(self.prefix):
            content = binary.read_bytes()
            if prefix in content:
                binary.write_bytes(content.replace(prefix, b"/dev/null".ljust(len(prefix), b"/")))

    def licences_of(self, package: dict[str, Any]) -> list[Path]:
        texts = [*Path(package["extracted_package_dir"], "info/licenses").rglob("*")]
        texts += [self.environment / file for file in package["files"] if "share/licenses" in file]
        if not any(map(Path.is_file, texts)):
            sys.exit(f"backend-tidy: conda's cache has no licence of {package['name']}; "
                     f"remove {self.environment}, and run this again")
        return [text for text in texts if text.is_file()]

    def add_licences(self) -> None:
        folder = self.prefix / "share/doc/backend-tidy/licenses"
        folder.mkdir()
        shutil.copy(folder.parent / "LICENSE", folder)
        index = ["These conda-forge packages come with backend-tidy, or are built into it.",
                 "Each one's recipe at conda-forge names its source.", ""]
        records = map(Path.read_text, sorted(self.environment.glob("conda-meta/*.json")))
        packages = {package["name"]: package for package in map(json.loads, records)}
        for name, package in packages.items():
            files = [self.environment / file for file in package["files"]]
            if name not in BUILT_IN and self.taken.isdisjoint(files):
                continue
            index.append(f"{name} {package['version']}: {package['license']}")
            texts = self.licences_of(packages[SAME_LICENCE.get(name, name)])
            # GCC's packages hold only the exception, and not the licence that it amends.
            if "GCC-exception" in package["license"]:
                texts += [text for text in self.licences_of(packages["ld_impl_linux-64"])
                          if text.name == "COPYING3"]
            (folder / name).mkdir()
            for text in texts:
                shutil.copyfile(text, folder / name / text.name)
        (folder / "README").write_text("\n".join(index) + "\n")

    def require_old_glibc(self) -> None:
        for binary in binaries_in(self.prefix):
            versions = output_of("readelf", "--version-info", "--wide", binary)
            for major, minor in re.findall(r"Name: GLIBC_(\d+)\.(\d+)", versions):
                if (int(major), int(minor)) > OLDEST_GLIBC:
                    sys.exit(f"backend-tidy: {binary.name} needs glibc {major}.{minor}")


def main() -> None:
    bundle = Bundle(Path(sys.argv[1]), Path(sys.argv[2]).resolve())
    bundle.add_programs()
    bundle.forget_environment()
    bundle.add_licences()
    bundle.require_old_glibc()


if __name__ == "__main__":
    main()
