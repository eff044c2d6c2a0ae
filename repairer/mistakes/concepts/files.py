"""Mistakes in reading and writing files."""

import ast
import re

from repairer.analysis import names
from repairer.analysis.classes import is_name, last_name
from repairer.analysis.effects import root_name
from repairer.analysis.scopes import scope_around
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind
from repairer.mistakes.shapes import same
from repairer.source.edits import Edit
from repairer.source.program import called_method, called_name

_READS_LINES = re.compile(r"open\(|\.read(lines)?\(|\breader\(")


def _opens_files(site: Site) -> bool:
    return bool(_READS_LINES.search(site.program.source))


WRONG_FILE_MODE = MistakeKind(
    "wrong_file_mode",
    "A file is opened for the wrong purpose: reading, writing, appending, or as bytes",
    question="What may you do with a file in each mode, and what becomes of what it held?",
    check="What should become of what the file held before it was opened?",
    change="The mode decides whether a file is read, emptied first, or added to. Which of those"
    " does {line} need, and which letter asks for it?",
)


@WRONG_FILE_MODE.fix("f = open(path, '«w|a»')")
def other_mode(node: ast.Call, site: Site) -> Edits:
    if called_name(node) != "open" or not node.args:
        return
    program = site.program
    given = [*node.args[1:2], *(k.value for k in node.keywords if k.arg == "mode")]
    mode = str(getattr(given[0], "value", "")) if given else "r"
    is_blamed = bool(site.complaints("not (?:writ|read)able|^(?:write|read)$|bytes|codec|No such"))
    binary = "b" * ("b" in mode)
    options = {letter + binary: 2.5 for letter in "rwa"} | {mode[:1] + "b" * (not binary): 3.0}
    if mode[:1] in ("w", "a", "x"):
        options |= {"w" + binary: 1.2, "a" + binary: 1.5}
    for other, cost in options.items():
        text, end = site.literal(other), program.end(node.args[0])
        if other != mode:
            edit = program.replace(given[0], text) if given else Edit(end, end, f", {text}")
            yield edit, cost / 3 if is_blamed else cost


LINE_ENDING = MistakeKind(
    "line_ending",
    "A line is written without its end, or read with it",
    question=(
        "What stands at the end of each line of a file, and who puts it there or takes it off?"
    ),
    change="Should {line} add that character, or take it off?",
    experiment='Try `"cat\\n" == "cat"` and `len("cat\\n")`. What is the fourth character?',
)


@LINE_ENDING.fix("f.write(f'{n} left«|\\n»')")
def end_the_line(node: ast.Call, site: Site) -> Edits:
    if called_method(node) != "write" or len(node.args) != 1:
        return
    program, written = site.program, node.args[0]
    text = program.text(written)
    if "\\n" in text[-5:]:
        return
    if isinstance(written, ast.Constant | ast.JoinedStr) and text[-2:] not in ('""', "''"):
        yield program.replace(written, f"{text[:-1]}\\n{text[-1]}"), 1
    else:
        yield program.replace(written, f"{text} + {site.literal(chr(10))}"), 1


@LINE_ENDING.fix("for line in open(path):\n  name, age = line«|.strip()».split(',')")
def strip_the_line(node: ast.For | ast.comprehension, site: Site) -> Edits:
    program = site.program
    if not (isinstance(node.target, ast.Name) and _opens_files(site)):
        return
    reads = scope_around(program, node.target).reads.get(node.target.id, [])
    for use in (use for use in reads if use in program.parent):
        if "strip" not in last_name(program.parent[use]) and "str" in site.kinds(use):
            yield program.replace(use, f"{use.id}.strip()"), 1.8


BLANK_LINE = MistakeKind(
    "blank_line",
    "An empty line, such as the one after the last line end, is treated as data",
    question="What is the very last piece when a file's text is cut at each line end?",
    change="How could {line} notice a line that has nothing in it, and skip it?",
    experiment='Try `"a\\nb\\n".split("\\n")`. How many pieces are there?',
)


@BLANK_LINE.fix("rows = f.read().«split('\\n')|splitlines()»")
def split_into_lines(node: ast.Call, site: Site) -> Edits:
    cuts = called_method(node) == "split" and same(node.args, [ast.Constant("\n")])
    if cuts and isinstance(node.func, ast.Attribute):
        text = f"{site.program.atom(node.func.value)}.splitlines()"
        yield site.program.replace(node, text), 0.5 if site.failures else 2


@BLANK_LINE.fix("for line in open(path):\n«|  if not line.strip():\n    continue\n»  n = int(line)")
def skip_it(node: ast.For, site: Site) -> Edits:
    if isinstance(node.target, ast.Name) and _opens_files(site):
        row = node.target.id + ".strip()" * ("reader(" not in site.program.source)
        code = f"if not {row}:\n{site.program.step}continue"
        yield site.prepend(node, code), 1 if site.fails_within(node) else 4


HEADER_ROW = MistakeKind(
    "header_row",
    "A file's header is read as data, or its first data is skipped as a header",
    question="What is in the first line of the file, and is it like the others?",
    change=(
        "Look at the first line of the file. What does the loop at {line} do with it, and what"
        " should it do?"
    ),
)


@HEADER_ROW.fix("rows = csv.reader(f)\n«|next(rows)\n»for row in rows:\n  n = int(row[1])")
def skip_the_header(node: ast.For, site: Site) -> Edits:
    program, over = site.program, node.iter
    if not _opens_files(site) or node not in program.places:
        return
    cost = 0.6 if site.fails_within(node) else 2.5
    if site.kinds(over) == {"list"}:
        yield program.replace(over, f"{program.atom(over)}[1:]"), cost
    elif isinstance(over, ast.Name):
        yield program.insert(*program.places[node], f"next({over.id})"), cost
    elif isinstance(over, ast.Call) and last_name(over.func) == "reader" and over.args:
        yield program.insert(*program.places[node], f"next({program.text(over.args[0])})"), cost


@HEADER_ROW.fix("for line in f.readlines()«[1:]|»:\n  n = int(line)")
def keep_the_first_line(node: ast.For, site: Site) -> Edits:
    if _opens_files(site) and site.program.text(node.iter).endswith("[1:]"):
        yield site.program.replace(node.iter, site.program.text(node.iter)[:-4]), 1


FILE_NOT_CLOSED = MistakeKind(
    "file_not_closed",
    "A file is never closed, so what was written may not be in it yet",
    question="At what moment does what you write really arrive in the file?",
    change=(
        "What you write may wait in memory until the file is closed. How can you make sure that"
        " the file of {line} is closed?"
    ),
)


@FILE_NOT_CLOSED.fix("f = open(path, 'w')\nf.write('a')\n«|f.close()\n»")
def close_it(node: ast.Assign, site: Site) -> Edits:
    program, name = site.program, site.program.text(node.targets[0])
    if called_name(node.value) == "open" and node in program.places:
        block, _ = program.places[node]
        uses = [i for i, s in enumerate(block.statements) if name in names.uses(program.within(s))]
        if uses and f"{name}.close()" not in program.source:
            yield program.insert(block, uses[-1] + 1, f"{name}.close()"), 2.5


WRONG_PATH = MistakeKind(
    "wrong_path",
    "A folder is taken to be there, or not to be, or an open file is used as its path",
    question="Which files and folders exist at that moment, and what names them?",
    change="Which file or folder does {line} count on, and is it always there?",
)


@WRONG_PATH.fix("import os\nos.«mkdir('.')|makedirs('.', exist_ok=True)»\nprint(1)", ("", "1"))
def allow_for_folders(node: ast.Call, site: Site) -> Edits:
    program = site.program
    if last_name(node.func) in ("mkdir", "makedirs") and node.args and site.raised("OSError", node):
        callee = program.text(node.func).replace("mkdir", "makedirs")
        yield program.replace(node, f"{callee}({program.text(node.args[0])}, exist_ok=True)"), 0.5


@WRONG_PATH.fix("with open(path) as f:\n  f.read()\nos.remove(«f|path»)")
def path_for_file(node: ast.withitem, site: Site) -> Edits:
    program, call, name = site.program, node.context_expr, node.optional_vars
    if isinstance(call, ast.Call) and called_name(call) == "open" and isinstance(name, ast.Name):
        for use in scope_around(program, name).reads.get(name.id, ()) if call.args else ():
            user = program.parent.get(use)
            if isinstance(user, ast.Call) and root_name(user.func) in ("os", "shutil"):
                path = (
                    f"{name.id}.name"
                    if is_name(call.args[0], name.id)
                    else program.text(call.args[0])
                )
                yield program.replace(use, path), 0.5


FILE_READ_TWICE = MistakeKind(
    "file_read_twice",
    "An open file is read to its end, and then read again",
    question="After you have read all of a file, what is left to read?",
    change="An open file remembers its place, and does not start again by itself. Where is that"
    " place when {line} runs?",
)


@FILE_READ_TWICE.fix("with open(path) as f:\n  a = f.readlines()\n«|  f.seek(0)\n»  b = f.read()")
def rewind(node: ast.With, site: Site) -> Edits:
    program, (call, name) = site.program, (node.items[0].context_expr, node.items[0].optional_vars)
    if called_name(call) == "open" and isinstance(name, ast.Name):
        users = [step for step in node.body if name.id in names.uses(program.within(step))]
        for step in users[1:] if ".write" not in program.text(node) else ():
            if step in program.places:
                yield program.insert(*program.places[step], f"{name.id}.seek(0)"), 1.2
