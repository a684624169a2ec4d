"""Imports that go with a codemod's edits."""

import random
import re

import pytest

from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.imports.linking import (
    Imports,
    broken_import,
    import_set,
    import_spans,
    infer_imports,
    link_imports,
    newly_unbound,
    with_imports_of,
)
from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.parsing import parse

# In the tables, «old→new» marks the rule's edit, ⟦…⟧ what linking adds, and ⟪…⟫ what it removes.
EDIT = re.compile("«(.*?)→(.*?)»", re.S)


def link(path: str, marked: str, add: str = "", remove: str = "", written_in: str | None = None) -> tuple[str, str]:
    """Link a marked text, and return the result and what the marks expect."""
    source = re.sub("⟦.*?⟧|[⟪⟫]", "", marked, flags=re.S)
    expected = EDIT.sub(r"\2", re.sub("⟪.*?⟫|[⟦⟧]", "", marked, flags=re.S))
    wanted = [Imports(tuple(add.splitlines()), tuple(remove.split()), written_in)]
    written = "\n".join(new for _, new in EDIT.findall(source))
    return link_imports(path, EDIT.sub(r"\1", source), EDIT.sub(r"\2", source), wanted, written), expected


def go(imports: str, body: str) -> str:
    return f"package p\n\n{imports}\nfunc f() {{\n\t{body}\n}}\n"


def java(imports: str, body: str) -> str:
    return f"package p;\n\n{imports}class A {{\n  void f() {{ {body} }}\n}}\n"


PYTHON = [
    ("import re", "", "⟦import re\n\n⟧«x→re.I»\n"),
    ("import re", "", "«x→y.re»\n"),
    ("import re", "", "import re\n«x→re.I»\n"),
    ("import re", "", '#!/bin/python\n"""Doc."""\n⟦\nimport re\n⟧\n\ndef f():\n    «x→re.I»\n'),
    ("import re", "", "# Copyright A\n⟦\nimport re\n⟧\n«x→re.I»\n"),
    ("import re", "", "⟦import re\n\n\n⟧# Explains f.\ndef f():\n    «x→re.I»\n"),
    ("import re", "", "\ufeff⟦import re\n⟧import sys\n«'é'→re.I»\n"),
    ("import re", "", "from __future__ import annotations\n⟦\nimport re\n⟧\nimport yaml\n«x→re.I»\n"),
    ("import re", "", "import os\n⟦import re\n⟧import sys\nfrom a import b\n«x→re.I»\n"),
    ("import re", "", "import sys\nimport os\n⟦import re\n⟧«x→re.I»\n"),
    ("import re", "", "⟦import re\n\n⟧«x→re.I»\nimport os\n"),
    ("import re", "", "def f():\n    import re\n    «x→re.I»\n"),
    ("import re", "", "⟦import re\n\n\n⟧def g(re):\n    re.x\ndef f():\n    «x→re.I»\n"),
    ("import re", "", "⟦import re\n\n\n⟧class A:\n    re = 1\n    def f(self):\n        «x→re.I»\n"),
    ("import yaml", "", "import os\n⟦\nimport yaml\n⟧\nfrom . import a\n«x→yaml.load»\n"),
    ("import os", "", "import os.path\n«x→os.sep»\n"),
    ("import a.c", "", "import a.b\n⟦import a.c\n⟧«x→a.c.d»\n"),
    ("from __future__ import annotations", "", "⟦from __future__ import annotations\n\n⟧import os\n«x→y»\n"),
    ("from a import c", "", "from a import b, ⟦c, ⟧d\n«x→c»\n"),
    ("from a import c", "", "from a import (\n    b,  # why\n⟦    c,\n⟧)\n«x→c»\n"),
    ("from a import c", "", "from a import (\n    b,\n⟦    c,\n⟧    # why\n    d,\n)\n«x→c»\n"),
    ("from a import c", "", "from a import b\n⟦from a import c\n⟧from a import d\n«x→c»\n"),
    ("from a import c", "", f"from a import ⟦(\n    ⟧{'b' * 73}⟦,\n    c,\n)⟧\n«x→c»\n"),
    ("from a import b, c", "", "⟦from a import c\n\n⟧«x→c»\n"),
    ("from a import C", "", "⟦from a import C\n\n⟧x: «int→'C'» = 1\n"),
    ("from app.m import f", "", "def f(): ...\n«x→f()»\n"),
    ("from new import f", "f", "⟪from old import f⟫⟦from new import f⟧\n\n«f(1)→f(2)»\n"),
    ("", "b", "from a import ⟪b, ⟫c\n«b→x»\n"),
    ("", "b", "from a import (\n⟪    b,\n⟫    c,\n)\n«b→x»\n"),
    ("", "b", "import os\n\n⟪from a import b\n\n⟫from . import c\n«b→x»\n"),
    ("", "b", "⟪from a import b\n\n\n⟫def f(b):\n    return b\n«b→x»\n"),
    ("", "b", "from a import b\n«b→x»\ndef f(b=b): ...\n"),
    ("", "b", "from a import b\n«b→x»\nb = wrap(b)\n"),
    ("", "b", "from a import b\n«b→x»\nf'{b}'\n"),
    ("", "b", "from a import b  # why\n«b→x»\n"),
    ("", "b", "from a import b as b\n«b→x»\n"),
    ("", "b", "from a import b\n__all__ = ['b']\n«b→x»\n"),
    ("", "c", "from a import b⟪, \\\n    c⟫\n«c→b»\n"),
    ("", "attr", "⟪import attr\n⟫«attr→x»  # type: ignore[attr-defined]\n"),
    ("import re", "", "⟦import re\n\n⟧import os; «x→re.I»\n"),
    ("", "B", "from a import B\ny: 'list[B]'\n«B→x»\n"),
]
JAVASCRIPT = [
    ('import { b } from "b";', "", "import a from 'a'\n⟦import { b } from 'b'\n⟧import c from './c'\n«x→b»\n"),
    ('import { b } from "a"', "", 'import { a, ⟦b, ⟧c } from "a";\n«x→b»;\n'),
    ('import { b } from "a"', "", 'import {\n  a⟦,\n  b⟧\n} from "a";\n«x→b»;\n'),
    ('import { b } from "a"', "", 'import a⟦, { b }⟧ from "a";\n«x→b»;\n'),
    ('import { b as c } from "b"', "", "const a = require('a');\n⟦const { b: c } = require('b');\n⟧«x→c»;\n"),
    ('const b = require("b")', "", 'import a from "a";\n⟦import b from "b";\n⟧«x→b»;\n'),
    (
        'import b from "b"',
        "",
        "#!/bin/node\n// A\n'use strict';\n⟦\nconst b = require('b');\n⟧\nmodule.exports = «x→b»;\n",
    ),
    ('import b from "b"', "", '/* Licence */\n⟦\nimport b from "b";\n\n⟧/** Doc. */\nfunction f() { «x→b»; }\n'),
    ('import a from "a"', "", '⟦import a from "a";\n⟧// @ts-ignore\nimport b from "b";\n«x→a»;\n'),
    ('import fs from "node:fs"', "", 'import * as fs from "fs";\n«x→fs.y»;\n'),
    ('import { B } from "b"', "", 'import ⟪type ⟫{ B } from "b";\n\nlet y: B = «x→new B()»;\n'),
    ("", "b", 'import a⟪, { b }⟫ from "a";\n«b→x»;\n'),
    ("", "a", 'import ⟪a, ⟫{ b } from "a";\n«a→x»;\n'),
    ("", "b", 'const a = require("a")⟪,\n  b = require("b")⟫;\n«b→x»;\n'),
    ("", "b", 'import "b";\n«b→x»;\n'),
    ("", "b", 'import b from "b";\n«b→x»;\nexport { b };\n'),
    ("", "b", 'import b from "b";\n«b→x»;\ny = { b };\n'),
    ("", "B", 'import B from "b";\n«B→x»;\n/** @type {B} */\nlet y;\n'),
]
GO = [
    ('"io"', "", go('⟦import "io"\n⟧', "«x→io.A»()").replace("\n\n⟦", "\n⟦\n")),
    ('"io"', "", go('import ⟦(\n\t"io"\n\t⟧"os"⟦\n)⟧\n', "«x→io.A»(os.B)")),
    ("io", "", go('import (\n⟦\t"io"\n\n⟧\t"a.com/b"\n)\n', "«x→io.A»(b.B)")),
    ('y "a.com/b"', "", go('import (\n\t"os"\n⟦\n\ty "a.com/b"\n⟧)\n', "«x→y.A»(os.B)")),
    ('"io"', "", go('// #include <a.h>\nimport "C"\n⟦\nimport "io"\n⟧', "«x→io.A»()")),
    ('"net/url"', "", go('import (\n⟦\t"net/url"\n⟧\t"os"\n)\n', "url := «x→url.Parse»(os.A)\n\turl.B()")),
    ('"io"\n"os"', "ioutil", go('import (\n⟪\t"io/ioutil"\n⟫⟦\t"os"\n⟧)\n', "«ioutil.A→os.A»()")),
    ('"errors"', "a.com/errors", go('import (\n\t"⟪a.com/⟫errors"\n)\n', "«errors.Errorf→errors.New»()")),
    ("", "", go('import (\n\t"os"\n⟪\n\t"a.com/b/v2"\n⟫)\n', "«b.A→x»(os.B)")),
    ("", "", go('⟪import (\n\t"os"\n)\n\n⟫var x int\n', "«os.A→x»()")),
    ("", "a.com/go-b", go('import (\n\t_ "embed"\n\t"a.com/go-b"\n)\n', "«x→y»(other.A)")),
]
JAVA = [
    ("import a.B;", "", java("⟦import a.B;\n\n⟧", "«x→B.c»();")),
    ("import a.C", "", java("import a.B;\n⟦import a.C;\n⟧import a.D;\n\n", "«x→C.c»();")),
    ("import static a.B.m;", "", java("⟦import static a.B.m;\n\n⟧import a.C;\n\n", "C m = «x→m»(); m.y();")),
    ("import a.B;", "", java("import a.*;\n\n", "«x→B.c»();")),
    ("import p.B;", "", java("", "«x→B.c»();")),
    ("import static p.A.f;", "", java("", "«x→f»();")),
    ("", "B", java("⟪import a.B;\n\n⟫", "«B.c→x»();")),
    ("", "B", java("import a.B;\n\n/** {@link B#c} */\n", "«B.c→x»();")),
]
RUST = [
    ("use a::B;", "", "//! Doc.\n⟦\nuse a::B;\n⟧\n/// F.\n#[inline]\nfn f() { «x→B»; }\n"),
    ("use a::C;", "", "use z::Y;\nmod m;\nuse a::{B⟦, C⟧};\nfn f() { «x→C»; }\n"),
    ("use a::C;", "", "use a::{B, ⟦C, ⟧D};\nfn f() { m!(«x→C»); }\n"),
    ("use std::io;", "", "use std::io::{⟦self, ⟧Read};\nfn f() { «x→io::y»(); }\n"),
    ("use a::b::D;", "", "use a::b::⟦{⟧C⟦, D}⟧;\nfn f() { «x→D»; }\n"),
    ("use a::b::D;", "", "use a::{b::{C⟦, D⟧}, e};\nfn f() { «x→D»; }\n"),
    ("use a::B;", "", "⟦use a::B;\n⟧#[cfg(test)]\nuse a::{C, D};\nfn f() { «x→B»; }\n"),
    ("use std::fmt;", "", "⟦use std::fmt;\n\n⟧fn f(fmt: u8) { «x→fmt::y»(fmt); }\n"),
    ("", "B", "use a::⟪{B, ⟫C⟪}⟫;\nfn f() { «B→x»; }\n"),
    ("", "B", "⟪#[cfg(test)]\nuse a::B;\n⟫use c::D;\nfn f() { «B→x»; }\n"),
    ("", "B", "pub use a::B;\nfn f() { «B→x»; }\n"),
    ("", "io", "use std::io;\nuse io::Read;\nfn f() { «io::y→x»(); }\n"),
    ("", "Write", "use std::io::Write;\nfn f() { «x→y».flush(); }\n"),
]
TABLES = {"app/m.py": PYTHON, "src/m.ts": JAVASCRIPT, "p/m.go": GO, "p/A.java": JAVA, "src/m.rs": RUST}
CASES = [(path, *case) for path, table in TABLES.items() for case in table]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("path", "add", "remove", "marked"), CASES)
def test_links(path: str, add: str, remove: str, marked: str, newline: str) -> None:
    actual, expected = link(path, marked.replace("\n", newline), add, remove)
    assert actual == expected


def test_keeps_what_a_package_re_exports() -> None:
    actual, expected = link("a/__init__.py", "from a import b\n«b→x»\n", remove="b")
    assert actual == expected


@pytest.mark.parametrize(
    ("path", "written_in", "add", "marked"),
    [
        ("app/a/m.py", "app/n.py", "from .u import f", "⟦from ..u import f\n\n⟧«x→f»\n"),
        ("tests/m.py", "src/app/n.py", "from .u import f", "⟦from app.u import f\n\n⟧«x→f»\n"),
        ("app/m.py", "app/n.py", "from .u import f", "from app.u import f\n«x→f»\n"),
        ("src/m.ts", "src/a/n.ts", 'import f from "../u/f"', '⟦import f from "./u/f";\n\n⟧«x→f»;\n'),
        ("src/u.ts", "src/a/n.ts", 'import { f } from "../u"', "export function f() { «x→f»(); }\n"),
        ("src/m.rs", "src/a/n.rs", "use super::F;", "⟦use crate::a::F;\n\n⟧fn f() { «x→F»; }\n"),
    ],
)
def test_rebases_relative_imports(path: str, written_in: str, add: str, marked: str) -> None:
    actual, expected = link(path, marked, add, written_in=written_in)
    assert actual == expected


@pytest.mark.parametrize(
    ("path", "add", "remove", "marked", "reason"),
    [
        ("m.py", "import re", "", "def f(re):\n    «x→re.I»\n", "a local `re`"),
        ("m.py", "import re", "", "re = 1\n«x→re.I»\n", "already defined"),
        ("m.py", "import re", "", "import regex as re\n«x→re.I»\n", "already imported from regex"),
        ("m.py", "import re", "", "def f():\n    import regex as re\n    «x→re.I»\n", "already imported from regex"),
        ("m.py", "import re", "", "if TYPE_CHECKING:\n    import re\n«x→re.I»\n", "only for type checking"),
        ("m.py", "import re", "", "if a:\n    import re\n«x→re.I»\n", "only under a condition"),
        ("m.py", "re please", "", "«x→re.I»\n", "not an import"),
        ("m.js", 'import a from "a"', "", "f(({ a }) => «x→a.b»);\n", "a local `a`"),
        ("m.go", '"path"', "", go("", "path := 1\n\t«x→path.Join»(path)"), "a local `path`"),
        ("m.go", '"errors"', "", go('import "a.com/errors"\n', "«x→errors.Is»()"), "already imported"),
        ("m.go", '"errors"', "errors", go('import "a.com/errors"\n', "«x→errors.Is»(errors.Wrap)"), "already imported"),
        ("p/m.go", '"a.com/p"', "", go("", "«x→p.A»()"), "own module"),
        ("A.java", "import a.B;", "", java("import c.B;\n", "«x→B.c»();"), "already imported"),
        ("m.rs", "use a::B;", "", "mod m { fn f() { «x→B»; } }\n", "inline module"),
    ],
)
def test_is_unsure(path: str, add: str, remove: str, marked: str, reason: str) -> None:
    with pytest.raises(CannotFix, match=reason):
        link(path, marked, add, remove)


@pytest.mark.parametrize(
    ("path", "marked", "problem"),
    [
        ("m.py", "import «a→b»\na.x\n", "`a` is still used, but no longer imported"),
        ("m.py", "«import a\n→»x: 'a.B'\n", "`a` is still used, but no longer imported"),
        ("m.py", "import a\nimport «b→a»\n", "`a` is imported twice"),
        ("m.py", "«1→contextlib.suppress()»\n", "contextlib"),
        ("m.py", "from a import *\n«1→b.c»\n", None),
        ("m.py", "«1→[len(y) for y in (lambda *z, k=1: z)(k=2)]»\n", None),
        ("m.py", "unknown.a\n«1→unknown.b»\n", None),
        ("m.py", "from «a→b» import c\nc()\n", None),
        ("m.go", go('import "os"\n', "«os.A→x»()"), "`os` is imported, but not used"),
        ("m.go", go("", "«x→slices.Sort»()"), "slices"),
        ("m.go", go("", "«x→other.Sort»()"), None),
        ("m.ts", 'import { «a→b» } from "a";\na();\n', "`a` is still used, but no longer imported"),
        ("m.ts", "«x→unknown.y»;\n", None),
        ("A.java", java("import a.«B→*»;\n", "B.c();"), None),
    ],
)
def test_broken_import(path: str, marked: str, problem: str | None) -> None:
    change = (path, EDIT.sub(r"\1", marked), EDIT.sub(r"\2", marked))
    assert (broken_import(*change) or min(newly_unbound(*change), default=None)) == problem


@pytest.mark.parametrize(
    ("path", "before", "after", "written", "erased", "expected"),
    [
        ("m.py", "from a import b\nb(c)", "import d\nd.e(c)", "d.e(c)", "b(c)", Imports(("import d",), ("b",))),
        (
            "m.py",
            "import os, re\nx(os)",
            "import os, re\nre.I('a os')\nos",
            "re.I('a os')",
            "x",
            Imports(("import re",)),
        ),
        ("a/m.py", "x", "from .u import f, g\nf", "f", "x", Imports(("from .u import f",), (), "a/m.py")),
        ("m.py", "from a import f\nf(1)", "from b import f\nf()", "f()", "f(1)", Imports(("from b import f",), ("f",))),
        ("m.go", go("", "x()"), go('import y "a.com/b"\n', "y.A()"), "y.A", "x", Imports(('y "a.com/b"',))),
        ("m.js", "x", "import { a, b } from 'c'\nb", "b", "x", Imports(("import { b } from 'c'",))),
    ],
)
def test_infer_imports(path: str, before: str, after: str, written: str, erased: str, expected: Imports) -> None:
    assert infer_imports(path, before, after, written, erased) == expected


@pytest.mark.parametrize(("path", "add", "remove", "marked"), CASES)
def test_with_imports_of_undoes_linking(path: str, add: str, remove: str, marked: str) -> None:
    source = re.sub("⟦.*?⟧|[⟪⟫]", "", marked, flags=re.S)
    before, edited, after = EDIT.sub(r"\1", source), EDIT.sub(r"\2", source), link(path, marked, add, remove)[1]
    assert with_imports_of(path, before, after) == edited
    assert with_imports_of(path, edited, after) == edited
    assert with_imports_of(path, after, edited) == after


def test_import_set_ignores_layout() -> None:
    assert import_set("m.py", "from a import (c,\n b)") == import_set("m.py", "from a import b\nfrom a import c")
    assert import_set("m.rs", "use a::{self, b::C};") == import_set("m.rs", "use a::b::C;\nuse a;")
    assert import_set("m.py", "import a") != import_set("m.py", "import a as b")


def test_import_spans_are_top_level() -> None:
    assert import_spans("m.py", "'é'\nimport a\ndef f():\n    import b\n") == [(4, 12)]


def test_other_languages_are_left_alone() -> None:
    assert link_imports("m.rb", "a", "b", [Imports(("require 'b'",))], "b") == "b"
    assert with_imports_of("m.rb", "a", "b") == "b"
    assert infer_imports("m.rb", "a", "b", "b", "a") == Imports()
    assert not (broken_import("m.rb", "a", "b") or import_set("m.rb", "a") or import_spans("m.rb", "a"))


@pytest.mark.parametrize(
    ("path", "frame", "entry", "use"),
    [
        ("m.py", "{}", "from {module} import {name}", "{}()\n"),
        ("m.ts", "{}", 'import {{ {name} }} from "{module}";', "{}();\n"),
        ("m.cjs", "{}", 'const {{ {name} }} = require("{module}");', "{}();\n"),
        ("m.go", "package p\n\nfunc f() {{\n{}}}\n", '"{module}.com/{name}"', "{}.A()\n"),
        ("A.java", "package p;\n\nclass A {{ void f() {{\n{}}} }}\n", "import static {module}.B.{name};", "{}();\n"),
        ("m.rs", "fn f() {{\n{}}}\n", "use {module}::b::{name};", "{}();\n"),
    ],
)
def test_random_edits_keep_imports_in_step(path: str, frame: str, entry: str, use: str) -> None:
    chance = random.Random(0)
    names = [f"name{number}" for number in range(8)]
    entries = tuple(entry.format(module=chance.choice(["os", "x", "y"]), name=name) for name in names)
    wanted = [Imports(entries, tuple(names))]
    text, body = frame.format("// uses\n" if path != "m.py" else "# uses\n"), ""
    for _ in range(30):
        used = chance.sample(names, chance.randrange(len(names)))
        written = "".join(map(use.format, used))
        edited, body = text.replace(f"uses\n{body}", f"uses\n{written}"), written
        linked = link_imports(path, text, edited, wanted, written)
        assert not parse(language_of(path) or "", linked).errors
        assert len(import_set(path, linked)) == len(used)
        assert broken_import(path, text, linked) is None
        assert link_imports(path, text, linked, wanted, written) == linked
        text = linked


@pytest.mark.parametrize(
    ("path", "add", "marked"),
    [
        ("m.py", "import re", '"""Doc."""⟪; ⟫⟦\n\nimport re\n\n⟧«x→re.I»\n'),
        ("m.js", 'import { b } from "b";', '"use strict";⟪ ⟫⟦\n\nimport { b } from "b";\n\n⟧«x→b»;\n'),
        ("A.java", "import a.B;", "package p;⟪ ⟫⟦\n\nimport a.B;\n\n⟧class A { Object o = «x→B.c»; }\n"),
        ("m.go", '"io"', 'package p⟪; ⟫⟦\n\nimport "io"\n\n⟧var a = «x→io.EOF»\n'),
    ],
)
def test_an_import_precedes_code_on_the_headers_line(path, add, marked):
    linked, expected = link(path, marked, add)
    assert linked == expected
