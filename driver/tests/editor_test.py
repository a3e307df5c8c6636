"""backend-tidy-clangd, through real exchanges:  editor_test.py BUILD_FOLDER [TEST...]"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from lsp import Editor

BIN = Path(sys.argv.pop(1)).resolve() / "bin"
TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
ZERO = "vulkan-zero-size-allocation"


def ours(diagnostics):
    return [d for d in diagnostics if str(d.get("code")).startswith(("torch-", "vulkan-"))]


def places(diagnostics):
    return [(d["range"]["start"]["line"] + 1, d["code"]) for d in ours(diagnostics)]


def applied(text, edits):
    def offset(position):
        return len("".join(text.splitlines(True)[:position["line"]])) + position["character"]
    for edit in sorted(edits, key=lambda edit: -offset(edit["range"]["start"])):
        span = edit["range"]
        text = text[:offset(span["start"])] + edit["newText"] + text[offset(span["end"]):]
    return text


class Clangd(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = folder / "a project"
        self.root.mkdir()
        self.environment = {"XDG_CACHE_HOME": f"{folder}/cache", "XDG_CONFIG_HOME": str(folder)}
        self.write("compile_flags.txt", "-std=c++17\n")
        self.write("pool.h", f'#pragma once\n#include "{TESTDATA}/cases/allocate.h"\n'
                   "void grow(size_t bytes);\nvoid require(const Floats &v);\n"
                   "inline void reserve(size_t count) { grow(count * 4); }\n")
        self.pool = self.write("pool.cpp", '#include "pool.h"\n'
                               "void grow(size_t bytes) { ALLOCATE(bytes); }\n")
        self.guard = self.write("guard.cpp", '#include "pool.h"\n'
                                "void require(const Floats &v) {}\n")
        self.ops = self.write("ops.cpp", '#include "pool.h"\nvoid upload(const Floats &v) {\n'
                              "  require(v);\n  reserve(v.size());\n}\n")
        self.command("init")
        self.editor = Editor(f"{BIN}/backend-tidy-clangd", self.root, self.environment)

    def tearDown(self):
        self.assertEqual(self.editor.close(), 0)

    def write(self, name, text):
        (self.root / name).write_text(text)
        return self.root / name

    def command(self, name):
        subprocess.run([BIN / "backend-tidy", name], cwd=self.root, capture_output=True,
                       env=os.environ | self.environment)

    def test_a_quick_fix_ends_a_finding(self):
        text = ("#include <c10/core/TensorImpl.h>\nvoid copy(c10::TensorImpl *t) {\n"
                "  t->shallow_copy_and_detach(0, true);\n}\n")
        file = self.write("copy.cpp", text)
        found = self.editor.open(file)
        self.assertEqual(places(found), [(3, "torch-shallow-copy-version-counter")])
        mended = [applied(text, fix["edit"]["changes"][file.as_uri()])
                  for fix in self.editor.fixes(file, ours(found)[0])]
        self.assertTrue(any("t->version_counter()" in one for one in mended), mended)
        self.assertTrue(any("/*version_counter=*/0" in one for one in mended), mended)
        for one in mended:
            left = self.editor.change(file, one)
            self.assertEqual(ours(left) + [d for d in left if d["severity"] == 1], [])
            self.assertEqual(len(ours(self.editor.change(file, text))), 1)

    def test_the_cache_shows_faults_across_files_with_their_notes(self):
        self.assertEqual(places(self.editor.open(self.ops)), [])
        self.command("check")
        found = self.editor.change(self.ops, "\n" + self.ops.read_text())
        self.assertEqual(places(found), [(5, ZERO)])
        notes = [(Path(note["location"]["uri"]).name, note["location"]["range"]["start"]["line"],
                  note["message"]) for note in ours(found)[0]["relatedInformation"]]
        self.assertIn(("ops.cpp", 4, "With v.size() = 0, in 'upload'"), notes)
        self.assertIn(("pool.h", 4, "'reserve' calls 'grow'"), notes)
        self.assertIn(("pool.cpp", 1, "The call that gets it is here"), notes)
        self.assertEqual(places(self.editor.open(self.pool)), [(2, ZERO)])
        self.assertEqual(places(self.editor.open(self.root / "pool.h")), [(5, ZERO)])

    def test_unsaved_guards_and_comments_count(self):
        self.command("check")
        text = self.ops.read_text()
        self.assertEqual(places(self.editor.open(self.ops)), [(4, ZERO)])
        for old, new, left in [("require(v);", "if (v.empty()) return;", []),
                               ("size());", f"size()); // NOLINT({ZERO})", []),
                               ("&v) {", "&v) { // NOLINT", []),
                               ("size());", "size()); // NOLINT(other)", [(4, ZERO)])]:
            self.assertEqual(places(self.editor.change(self.ops, text.replace(old, new))), left)

    def test_another_file_counts_as_it_is_saved(self):
        self.command("check")
        text = self.ops.read_text()
        self.editor.open(self.ops)
        guarded = self.guard.read_text().replace("{}", "{ if (v.empty()) throw 1; }")
        self.editor.open(self.guard)
        self.editor.change(self.guard, guarded)
        self.assertEqual(places(self.editor.change(self.ops, text + "\n")), [(4, ZERO)])
        self.guard.write_text(guarded)
        self.assertEqual(places(self.editor.change(self.ops, text)), [])
        # The saved file is known, and not merely out of sight.
        more = text + "void both(const Floats &v, const Floats &w) {\n" \
                      "  require(v);\n  reserve(v.size() / 2);\n}\n"
        self.assertEqual(places(self.editor.change(self.ops, more)), [(8, ZERO)])

    def test_findings_stay_and_move_while_code_is_half_typed(self):
        self.command("check")
        text = self.ops.read_text()
        self.editor.open(self.ops)
        typed = "  for (int i = 0; i < 3; ++i) { auto f = [&] { return v[i]; }; f(); }\n"
        for count in range(len(typed)):
            edited = text.replace("  reserve", typed[:count] + ";\n  reserve")
            self.assertLessEqual(set(places(self.editor.change(self.ops, edited))), {(5, ZERO)})
        edited = text.replace("  reserve", "  int x = (\n\n  reserve")
        self.editor.change(self.ops, text)
        self.assertEqual(places(self.editor.change(self.ops, edited)), [(6, ZERO)])

    def test_no_cut_of_the_example_hangs_or_crashes(self):
        for source in (TESTDATA / "example").iterdir():
            self.write(source.name, source.read_text())
        settings = (self.root / ".backend-tidy.yaml").read_text()
        for name in ("ops.cpp", "buffer.cpp"):
            file = self.root / name
            text = file.read_text()
            whole = places(self.editor.open(file))
            for cut in range(text.index("namespace"), len(text), 67):
                self.editor.change(file, text[:cut] + text[cut + 25:])
                # Half-typed code is searched only where nothing can be carried over.
                self.write(".backend-tidy.yaml", f"{settings}# {cut}\n")
                self.editor.change(file, text[:cut])
            self.assertEqual(places(self.editor.change(file, text)), whole)

    def test_a_wrong_configuration_shows(self):
        self.write(".backend-tidy.yaml", "chekcs: x\n")
        self.assertIn("'checks'", ours(self.editor.open(self.ops))[0]["message"])


unittest.main()
