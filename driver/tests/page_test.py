"""The HTML report in headless Chromium:  page_test.py BUILD_FOLDER"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1))
SOURCE = Path(__file__).resolve().parents[2]
SKIPPED = 77

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.keys import Keys
    from selenium.webdriver.support.ui import Select
except ImportError:
    sys.exit(SKIPPED)
if not shutil.which("chromium") or not shutil.which("chromedriver"):
    sys.exit(SKIPPED)

PRELUDE = f'#include "{SOURCE}/testdata/cases/allocate.h"\n'
ATTACK = "<script>window.hacked=1</script><!--<img src=x onerror=window.hacked=1>"
# Six calls through three files.
CHAIN = {
    "ops.cpp": "void a(size_t);\n\nvoid fill(const Floats &v) { a(v.size()); }\n"
               "void copy(const Floats &w) { a(w.size() * 2); }\n",
    "tensor.cpp": "void d(size_t);\nvoid c(size_t n) { d(n); }\nvoid b(size_t n) { c(n); }\n"
                  "void a(size_t n) { /* \u00e9\u00e9 */ b(n); }\n",
    "gpu/pool.cpp": "void f(size_t n) { ALLOCATE(n); }\nvoid e(size_t n) { f(n); }\n"
                    "void d(size_t n) { e(n); }\n",
    "info.cpp": "void make(VkDevice d, VkFence *f) {\n  VkFenceCreateInfo i{};\n"
                "  vkCreateFence(d, &i, nullptr, f);\n}\n",
}


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update",
                     "window-size=1300,800"] + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        # An error of the script or a breach of the page's policy would be here.
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, files, command="check"):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(PRELUDE + text)
        (folder / "compile_flags.txt").touch()
        subprocess.run([BUILD / "bin/backend-tidy", command, "--format=html", "-o", "page.html",
                        "--cache-dir", folder / ".cache"], cwd=folder, capture_output=True)
        self.browser.get((folder / "page.html").as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def listed(self):
        return self.texts("#list li:not([hidden]) .place")

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def pick(self, name, value):
        Select(self.find(name)).select_by_value(value)

    def test_filters_by_rule_file_and_text(self):
        self.open(CHAIN)
        self.assertEqual(self.listed(), ["gpu/pool.cpp:2", "info.cpp:4"])
        self.pick("#rule", "vulkan-structure-type")
        self.assertEqual(self.listed(), ["info.cpp:4"])
        self.assertIn("sType", self.find("h2").text)
        self.pick("#file", "tensor.cpp")
        self.assertEqual(self.find("h2").text, "Nothing matches these filters.")
        self.pick("#rule", "")
        self.assertEqual(self.listed(), ["gpu/pool.cpp:2"])
        self.pick("#file", "")
        self.find("#detail").click()
        self.press("/", "STYPE", Keys.ENTER)
        self.assertEqual(self.listed(), ["info.cpp:4"])

    def test_follows_a_path_by_keyboard(self):
        self.open(CHAIN)
        self.press("j", "k", "n")
        self.pick("#origin", str([o.startswith("From fill") for o in self.texts("#origin *")]
                                 .index(True)))
        self.assertIn("v", self.find("dl").text)
        self.find("#list").send_keys(Keys.ENTER)
        seen = []
        for _ in self.texts("#steps li"):
            seen += self.texts("[aria-current] .place")
            self.press("n")
        self.assertEqual([place for place in seen if not place.startswith("ops.cpp")],
                         ["tensor.cpp:5", "tensor.cpp:4", "tensor.cpp:3", "gpu/pool.cpp:4",
                          "gpu/pool.cpp:3", "gpu/pool.cpp:2"])
        self.assertEqual(seen[0], "ops.cpp:4")
        self.assertEqual(self.texts("#steps li:nth-child(2) mark"), ["b"])
        self.assertEqual(self.texts("[aria-current] .here"), ["void f(size_t n) { ALLOCATE(n); }"])
        self.assertEqual(len(self.texts("[aria-current] .source div")), 4)

    def test_an_address_names_an_entry(self):
        self.open(CHAIN)
        self.press("j")
        self.browser.refresh()
        self.assertEqual(self.texts("[aria-selected=true] .place"), ["info.cpp:4"])

    def test_shows_and_filters_by_verdicts(self):
        self.open({"a.cpp": "void run(VkDevice device, const Floats &v) {\n"
                            "  VkBufferCreateInfo i{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};\n"
                            "  i.size = v.size(); i.usage = 1; VkBuffer b;\n"
                            "  vkCreateBuffer(device, &i, nullptr, &b);\n}\n",
                   "b.cpp": "struct Unknown; void wait(Unknown &);\n"
                            "void stuck(Unknown &u, const Floats &v) {\n"
                            "  wait(u); ALLOCATE(v.size());\n}\n"}, "verify")
        self.pick("#verdict", "confirmed")
        self.assertEqual(self.listed(), ["a.cpp:5"])
        self.assertIn("vkCreateBuffer was called with size = 0", self.find("dl").text)
        self.assertIn("Control", self.texts("dt"))

    def test_says_what_was_not_checked(self):
        self.open({"a.cpp": "#include <absent.h>\nvoid f() {}\n"})
        self.assertEqual(self.find("h2").text, "No findings, but some code was not checked.")
        self.find("#show-unchecked").send_keys(Keys.ENTER)
        self.assertEqual(self.texts("#list li"), ["a.cpp:2errormissing-header"])
        self.assertEqual(self.texts(".here"), ["#include <absent.h>"])

    def test_users_text_stays_text(self):
        name = f"{ATTACK}/@DATA@.cpp"
        self.open({name: f"void f(const Floats &v) {{ ALLOCATE(v.size()); }} // {ATTACK}\n",
                   "b.cpp": f"#error {ATTACK}\n"})
        self.assertEqual(self.listed(), [f"{name}:2"])
        self.assertIn(ATTACK, self.texts(".here")[-1])
        self.pick("#file", name)
        self.find("#show-unchecked").click()
        self.assertIn(ATTACK, self.find("h2").text)
        self.assertEqual(self.browser.execute_script(
            "return [window.hacked, document.scripts.length, document.images.length,"
            " performance.getEntriesByType('resource').length]"), [None, 2, 0, 0])

    def test_draws_only_the_chosen_one_of_1000_findings(self):
        self.open({"a.cpp": "".join(f"void f{n}(const Floats &v) {{ ALLOCATE(v.size()); }}\n"
                                    for n in range(1000))})
        self.assertEqual(self.find("#count").text, "1000 of 1000 shown")
        self.find("#list").send_keys(Keys.END)
        self.assertEqual(self.texts("dd code")[0], "f999")
        self.assertLess(len(self.texts("#detail *")), 100)
        self.press("/", "f99")
        self.assertEqual(self.find("#count").text, "11 of 1000 shown")


unittest.main()
