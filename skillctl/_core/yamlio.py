"""Parse untrusted YAML within limits, and write YAML that reads well in a diff."""

import re
from typing import Any

import yaml

from skillctl._core import limits
from skillctl._core.errors import BadInput
from skillctl._core.parse_hints import IN_YAML, parse_hint

_TEXT = "tag:yaml.org,2002:str"
_UNFIT_FOR_A_BLOCK = re.compile(
    r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\U0010ffff]|[ \t]$|\A\n*\t", re.MULTILINE
)
_NEEDS_ESCAPE = re.compile(r'["\\\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe-\U0010ffff]')


def parse(source: bytes | str, path: str) -> tuple[Any, yaml.Node | None]:
    """Return the value, and the node tree that knows its lines. Dates stay text."""
    try:
        if not _is_small(source):
            _check_bounds(source, path)
        loader = _Loader(source)
        node = loader.get_single_node()
        if node is None:
            return None, None
        _check_keys(node, path)
        return loader.construct_document(node), node
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # The parser's own excerpt is left out: the line may hold a secret.
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise BadInput(path, line, f"invalid YAML: {cause}", parse_hint(source, line, IN_YAML)) from None
    except yaml.reader.ReaderError as error:
        line = len(source[: error.position + 1].splitlines())
        raise BadInput(path, line, f"invalid YAML: {error.reason}", "Save the file as UTF-8 text.") from None
    except (ValueError, LookupError):  # PyYAML's answers to `0x_` and to `!!bool perhaps`
        raise BadInput(path, 1, "invalid YAML: a number or a tagged value can't be read", "Put it in quotes.") from None


def dump(value: object, *, quote_all: bool = False) -> str:
    """Return YAML with keys in their order, long lines unwrapped, and multi-line text in block style."""
    style = '"' if quote_all else None
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000, default_style=style)


def _is_small(source: bytes | str) -> bool:
    """Whether the text is surely within the limits, so that `_check_bounds` can be skipped.

    Each level takes one of these signs, and in one document without aliases no character makes many nodes.
    """
    if len(source) > limits.YAML_NODES // 4:
        return False
    data = source if isinstance(source, bytes) else source.encode(errors="replace")
    levels = len(data) - len(data.translate(None, b"[{-:?"))
    return levels <= limits.YAML_DEPTH and not any(sign in data for sign in (b"&", b"*", b"---", b"..."))


def _check_bounds(source: bytes | str, path: str) -> None:
    """Raise if the YAML is too large or too deep.

    It walks the events: building the nodes recurses in C, and an alias bomb only expands once it is used.
    """
    open_nodes: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    total = 0
    for event in yaml.parse(source, Loader=_Loader):
        if isinstance(event, yaml.AliasEvent):
            is_recursive = any(anchor == event.anchor for anchor, _ in open_nodes)
            total += limits.YAML_NODES + 1 if is_recursive else sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            total += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            sizes[anchor] = total - start
        if total > limits.YAML_NODES or len(open_nodes) > limits.YAML_DEPTH:
            bounds = f"{limits.YAML_NODES:,} values, counting aliases, or {limits.YAML_DEPTH} levels"
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise BadInput(path, line, f"the YAML has more than {bounds}", "Simplify it.")


def _check_keys(node: yaml.Node, path: str) -> None:
    """Raise on a repeated key. PyYAML keeps the last, which would silently drop what someone wrote."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _check_keys(item, path)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise BadInput(path, key.start_mark.line + 1, f"the key {key.value!r} is repeated", "Keep one.")
                seen.add(key.value)
            _check_keys(value, path)


class _Loader(yaml.CSafeLoader):
    """Makes only what JSON has, since schemas know nothing else."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        """Build a node's value. Most nodes are text, which needs none of PyYAML's bookkeeping."""
        is_text = node.tag == _TEXT and type(node) is yaml.ScalarNode
        return node.value if is_text else super().construct_object(node, deep)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def analyze_scalar(self, scalar: str) -> Any:
        if "\n" not in scalar:
            return super().analyze_scalar(scalar)
        # PyYAML reads a whole file a character at a time, and refuses block style for tabs, which would turn a Go file
        # or a Makefile into one escaped line.
        analysis = super().analyze_scalar("\n")
        analysis.scalar, analysis.allow_block = scalar, not _UNFIT_FOR_A_BLOCK.search(scalar)
        return analysis

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        """Write a quoted text as PyYAML does, but not a character at a time, and never on several lines."""
        self.write_indicator(f'"{_NEEDS_ESCAPE.sub(self._escaped, text)}"', True)

    def _escaped(self, found: re.Match[str]) -> str:
        code = ord(found[0])
        number = f"x{code:02X}" if code <= 0xFF else f"u{code:04X}" if code <= 0xFFFF else f"U{code:08X}"
        return "\\" + self.ESCAPE_REPLACEMENTS.get(found[0], number)

    def write_literal(self, text: str) -> None:
        """Write a block as PyYAML does, but not a character at a time. `_represent_text` has ruled out odd endings."""
        self.write_indicator(f"|{self.determine_block_hints(text)}", True)
        margin = " " * (self.indent or 0)
        self.stream.write("".join(f"\n{line and margin}{line}" for line in text.removesuffix("\n").split("\n")))
        self.write_line_break()


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # Only quotes protect Unicode's other line breaks, and blank lines at the end from an end-of-file fixer.
    fragile = re.search(r"[\x85\u2028\u2029]|\n\n\Z|\A\n\Z", text)
    style = '"' if fragile or dumper.default_style else "|" if "\n" in text else None
    return dumper.represent_scalar(_TEXT, text, style=style)


_safe = yaml.CSafeLoader.yaml_constructors
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _safe[_TEXT])
for _tag in ("binary", "set", "omap", "pairs"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _safe[None])
_Dumper.add_representer(str, _represent_text)
