"""Uses the page of --diff-html as a reader would: read_page.py NVPTX_OPT BROWSER [TEST...]"""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browsers import BROWSERS

HERE = Path(__file__).resolve().parent
TOOL, BROWSER = sys.argv[1:3]
TRIPLE = 'target triple = "nvptx64-nvidia-cuda"\n'
HOSTILE_NAME = "</script><img src=x onerror=injected=1>\ufffd"
HOSTILE_SOURCE = "</script><img src=x onerror=injected=1>"

# Two instances of a template with a long name. Only the first calls `helper`, and
# since that is visible, it gets a specialised copy.
SCOPE = "39a_namespace_with_a_name_that_is_so_long"
INT, FLOAT = (f"_ZN{SCOPE}4fillILi128E{letter}EEvPT0_" for letter in "if")
KERNELS = TRIPLE + f"""
@count = addrspace(1) global i32 0
define void @helper(ptr %to) noinline {{
  store volatile i32 11, ptr %to
  ret void
}}
define ptx_kernel void @{INT}(ptr %out) {{
  %slot = alloca [4 x i32]
  store ptr %out, ptr %slot
  %same = load ptr, ptr %slot
  call void @helper(ptr %same)
  ret void
}}
define ptx_kernel void @{FLOAT}(ptr %out, i32 %x) {{
  %slot = alloca i32
  store i32 %x, ptr %slot
  %same = load i32, ptr %slot
  %mixed = xor i32 %same, 77
  store i32 %mixed, ptr addrspace(1) @count
  ret void
}}"""

# Ten changes, twenty lines apart, and then a function that is deleted.
LONG = TRIPLE + "define void @long(ptr %p, i32 %x) {\n" + "".join(
    f"  %v{n} = mul i32 %x, 2\n  store volatile i32 %v{n}, ptr %p\n" +
    "".join(f"  store volatile i32 {100 * n + k}, ptr %p\n" for k in range(18)) for n in range(10)
) + "  ret void\n}\ndefine internal void @unused() {\n  ret void\n}\n"


def setUpModule():
    global browser, folder
    temporary = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(temporary.cleanup)
    folder = Path(temporary.name)
    browser = BROWSERS[BROWSER](folder / "profile")
    unittest.addModuleCleanup(browser.close)
    browser.resize(1400, 600)


def make_page(name, ir, *flags):
    page = folder / f"{name}.html"
    if not page.exists():
        subprocess.run([TOOL, "-", "-o", folder / "out.ptx", f"--diff-html={page}", *flags],
                       input=ir.encode(), stderr=subprocess.DEVNULL)
    return page.as_uri()


def kernels_page():
    return make_page("kernels", KERNELS, "-O2", "-mcpu=sm_90")


def long_page():
    return make_page("long", LONG, "-passes=default<O1>")


def nodes(selector, containing=""):
    return (f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".filter((node) => node.textContent.includes({json.dumps(containing)}))")


def read(selector):
    return browser.run(nodes(selector) + r".map((node) => node.textContent.trim().replace(/\s+/g, ' '))")


def box(selector, containing=""):
    return browser.run(nodes(selector, containing) + "[0].getBoundingClientRect().toJSON()")


def point(selector, containing="", click=False):
    at = box(selector, containing)
    browser.point(round(at["x"] + at["width"] / 2), round(at["y"] + at["height"] / 2), click)


def press(*keys):
    for key in keys:
        browser.press(key)


def wait_for(condition):
    """Gives up after many frames, and leaves it to the test to say what is wrong."""
    browser.run(f"""(async () => {{
        const frame = () => new Promise((done) => requestAnimationFrame(done));
        for (let tries = 0; tries < 600 && !({condition}); tries++) await frame();
        await frame();
    }})()""")


def page_down(times):
    """Browsers scroll on another thread, so each page is awaited."""
    top = "document.querySelector('#screen .scroller').scrollTop"
    for _ in range(times):
        before = browser.run(top)
        press("PageDown")
        wait_for(f"{top} > {before} + 200")


def reload():
    browser.load(browser.run("location.href"))


class Page(unittest.TestCase):
    def test_users_text_stays_text(self):
        (folder / "<img src=x>.cu").write_text(f"\ufeffkernel\r\n{HOSTILE_SOURCE}\r\n")
        browser.load(make_page("hostile", (HERE / "hostile.ll").read_text(), f"--diff-sources={folder}",
                               "-passes=function(sroa,instcombine),lower-computed-goto,legalize-names"))
        self.assertEqual(read("#steps .name")[:4],
                         ["input", f"sroa @{HOSTILE_NAME}", "instcombine @_Z5plainPi", "lower-computed-goto"])
        self.assertEqual(read("option"), ["All kernels", HOSTILE_NAME, "plain(int*)"])
        for key, selector, expected in [
                ("i", ".text", '%"<b>" = load i32, ptr %slot, align 4'),
                ("j", "#heading h2", f"sroa on @{HOSTILE_NAME}"),
                ("j", "mark", "shl"), ("j", ".note b", "passed"), ("r", "td a", HOSTILE_NAME),
                # The kernel is the same one after it has been renamed.
                ("]", "#kernel :checked", HOSTILE_NAME), ("v", ".source .text", HOSTILE_SOURCE)]:
            press(key)
            self.assertIn(expected, read(selector))
            self.assertEqual(read("img, .text b"), [])
        self.assertEqual(read(".source .title"), ["<img src=x>.cu"])

        point(".source .row", "onerror")
        self.assertRegex(read(".ir .related .text")[0], "^store i32 7, ptr %out")
        self.assertRegex(read(".ptx .related .text")[-1], r"^st\..* 7;")
        self.assertEqual(browser.run("typeof injected"), "undefined")

    def test_a_step_gets_no_credit_for_other_passes(self):
        idle = "define i32 @idle(i32 %x) {\n%y = add i32 %x, 0\nret i32 %y }"
        browser.load(make_page("watched", KERNELS + idle,
                               "-passes=function(sroa),function(instsimplify)", "--diff-passes=instsimplify"))
        self.assertEqual(read("#heading span"), ["Instructions 9 → 8"])
        self.assertEqual(read("figcaption b"), ["0", "1", "8"])

    def test_a_failure_is_on_the_page(self):
        browser.load(make_page("failed", TRIPLE + "define ptx_kernel i32 @returns() { ret i32 1 }"))
        self.assertRegex(read("#failure:not([hidden])")[0], r"^The compilation failed\..*returns.*\(in ")
        browser.load(make_page("refused", KERNELS, "--emit=cubin", "-Xptxas=--unknown"))
        self.assertRegex(read("#failure:not([hidden])")[0], r"^The compilation failed\..*ptxas")

    def test_a_kernel_narrows_everything(self):
        browser.load(kernels_page() + "#step-0")
        self.assertEqual(read("#failure:not([hidden]), #lost:not([hidden])"), [])
        self.assertEqual(read("option"), ["All kernels", "fill<… int …>", "fill<… float …>"])
        self.assertEqual(read("figcaption b"), ["20", "5", "13"])
        press("]")
        self.assertEqual(read("figcaption b"), ["16", "3", "7"])
        self.assertEqual(read(".drawn .title")[:2], ["helper", "fill<… int …>"])
        self.assertIn("propagate-address-spaces", read("#steps .name"))
        press("x")
        self.assertCountEqual(read(".drawn .title"), ["helper.specialized", "fill<… int …>"])
        press("]")
        self.assertEqual(read(".drawn .title"), ["fill<… float …>"])
        self.assertNotIn("propagate-address-spaces", read("#steps .name"))
        point("#steps a", "optimize", click=True)
        self.assertEqual(read("#heading span"),
                         ["Local bytes 4 → 0", "Generic accesses 2 → 0", "Instructions 6 → 3"])

        # A drop is the left edge of its step's column, and the click falls just short of it.
        press("i")
        chart, columns = box("svg"), browser.run("document.querySelector('svg').viewBox.baseVal.width")
        drop = read("#steps .name").index("optimize")
        browser.point(round(chart["x"] + chart["width"] * drop / columns - 3), round(chart["y"] + 20), True)
        self.assertEqual(read("#heading h2"), ["optimize"])

    @unittest.skipUnless(shutil.which("ptxas"), "needs ptxas on the PATH")
    def test_each_kernel_has_the_figures_of_ptxas(self):
        browser.load(kernels_page() + "#kernels")
        self.assertEqual(read("th")[1:4], ["Registers", "Spilled bytes", "Occupancy"])
        name, registers, spilled, occupancy = read("tr:last-child td")[:4]
        self.assertEqual((spilled, occupancy), ("0", "100% at 256 threads"))
        point("td a", name, click=True)
        wait_for("document.querySelector('.panes')")
        self.assertEqual(read("#kernel :checked"), [name])
        self.assertEqual(read("#heading span")[0], f"Registers {int(registers)}")

    def test_the_filter_takes_lists_globs_and_parts_of_names(self):
        browser.load(kernels_page() + "#step-0")
        for text, instructions in [("h?lp[a-e]r", "2"), ("helper,*<128*float>", "8"), ("fill", "11"),
                                   ("ELP", "2"), ("nothing", "0"), ("[z-a]", "0")]:
            browser.run(f"Object.assign(document.getElementById('filter'), {{value: {json.dumps(text)}}})"
                        ".dispatchEvent(new Event('input'))")
            self.assertEqual(read("figcaption b")[2], instructions, text)
        press("Escape", "/", *"help", "Enter")
        reload()
        self.assertEqual(read(".drawn .title")[0], "helper")
        self.assertEqual(read("figcaption b")[2], "2")

    def test_ir_and_ptx_are_linked_without_debug_info(self):
        browser.load(kernels_page() + f"#compare&kernel={FLOAT}")
        self.assertEqual(read(".source"), [])
        point(".ir .row", "xor")
        self.assertRegex("|".join(read(".ptx .related .text")), r"^xor\.b32 [^|]*, 77;$")
        point(".ptx .row", "st.global", click=True)
        reload()
        self.assertRegex("|".join(read(".ir .related .text")), r"^store i32 %mixed[^|]*$")

    def test_the_address_holds_the_place(self):
        page = long_page()
        browser.load(page)
        press(*"nnnn")
        line = read(".at .text")
        self.assertRegex(browser.run("location.hash"), r"^#step-1&function=long&(line|old)=\d+$")
        reload()
        self.assertEqual(read(".at .text"), line)
        # It follows a reader who scrolls away, too.
        press("e")
        page_down(2)
        scrolled_line = "Number(location.hash.split('line=')[1])"
        wait_for(f"{scrolled_line} > 70")
        self.assertGreater(browser.run(scrolled_line), 70)
        browser.load(page + "#step-1&function=long&old=116")
        self.assertIn("store volatile i32 507,", read(".at .text")[0])
        for address, lack in [("step-9", "step “step-9”"), ("step-1&kernel=k", "kernel “k”"),
                              ("step-1&function=f", "function “f”"),
                              ("ptx&function=long&line=9999", "line 9999")]:
            browser.run(f"location.hash = {json.dumps(address)}")
            wait_for(nodes("#lost:not([hidden])", lack) + ".length")
            self.assertIn(lack, read("#lost:not([hidden])")[0])

    def test_keys_go_on_from_the_screen_and_keep_the_place(self):
        browser.load(long_page() + "#step-0")
        point("#steps a", "optimize", click=True)
        press("n", "e")
        page_down(2)
        wait_for("!document.querySelector('.at')")
        press("n")
        self.assertRegex(read(".at .text")[0], r"%v[2-5]\b")
        line, top = read(".at .text"), box(".at")["y"]
        for key in "eeuu":
            press(key)
            self.assertEqual(read(".at .text")[0], line[0])
            self.assertAlmostEqual(box(".at")["y"], top, delta=1)

        point(".pinned .header", click=True)
        self.assertEqual(read(".drawn .header[aria-expanded=false] .title"), ["long", "unused"])
        self.assertAlmostEqual(box(".at", "long")["y"], box("#screen")["y"], delta=2)
        press(*"nnnnnn")
        self.assertEqual(read(".at .title"), ["unused"])
        self.assertRegex(read("#status")[0], "^This step ends here")
        press("o")
        self.assertIn("define internal void @unused() {", read(".text.removed"))

    def test_a_narrow_window_has_one_column_and_a_drawer(self):
        self.addCleanup(browser.resize, 1400, 600)
        browser.resize(800, 600)
        browser.load(long_page())
        self.assertEqual(read(".row:not(.single)"), [])
        self.assertEqual(box("aside")["width"], 0)
        point("#sidebar", click=True)
        self.assertGreater(box("svg")["width"], 200)
        point("#steps a", "input", click=True)
        self.assertEqual((read("#heading h2"), box("aside")["width"]), (["input"], 0))
        self.assertEqual(browser.run("document.documentElement.scrollWidth"), browser.run("innerWidth"))

    def test_the_theme_is_remembered(self):
        background = "getComputedStyle(document.body).backgroundColor"
        browser.load(long_page())
        before = browser.run(background)
        press("t")
        reload()
        self.assertNotEqual(browser.run(background), before)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
