import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core import records
from skillctl._core.errors import BadInput
from skillctl.skills.evidence.cases import FileCase, dump_file_case, parse_file_case
from skillctl.skills.evidence.receipts import CounterExample, Receipt, Validator, dump_receipt, parse_receipt
from skillctl.skills.evidence.store import parse_records

TYPED = """\
id: 010
input_snapshot:
  file_path: app/fetch.py
  content: |
    import requests

    requests.get(url)
accepted_patch: |-
  @@
   import requests

  -requests.get(url)
  +requests.get(url, timeout=10)
user_correction: Every request needs a timeout.
validator: {command: ruff check, result_excerpt: 0}
known_limitation: Sessions are not covered.
"""


def read(data, path="r.yaml"):
    return parse_receipt(records.parse(data.encode() if isinstance(data, str) else data, path))


def test_a_typed_receipt():
    receipt = read(TYPED)
    assert (receipt.id, receipt.validator.result_excerpt) == ("010", "0")
    assert receipt.after == "import requests\n\nrequests.get(url, timeout=10)\n"


@pytest.mark.parametrize(
    "saved",
    [TYPED.encode("utf-8-sig"), TYPED.encode("utf-16"), TYPED.replace("\n", "\r\n"), TYPED.rstrip(), f"---\n{TYPED}"],
)
def test_how_it_was_saved_makes_no_difference(saved):
    assert read(saved) == read(TYPED)


def test_json_is_the_same_as_yaml():
    fields = yaml.safe_load(dump_receipt(read(TYPED)))
    assert read(json.dumps(fields, indent="\t").encode("utf-8-sig"), "r.json") == read(TYPED)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TYPED.replace("-requests.get", "-requests.put"), "r.yaml:9: the patch doesn't apply"),
        (TYPED.replace("app/fetch.py", "../outside.py"), "r.yaml:3: file_path is not inside"),
        (TYPED.replace("app/fetch.py", ".git/config"), "r.yaml:3: file_path is not inside"),
        (TYPED.replace("app/fetch.py", "C:\\x.py"), "r.yaml:3: file_path is not inside"),
        (TYPED + "id: again\n", "r.yaml:17: the key 'id' is repeated"),
        (TYPED + "notes: x\n", "r.yaml:17: unknown key 'notes'"),
        (TYPED + "format: 2\n", "r.yaml:17: receipt format 2 is newer"),
        (TYPED.replace("needs a", "needs: a"), "r.yaml:14: invalid YAML"),
        (TYPED.replace("timeout.", "délai.").encode("cp1252"), "r.yaml:14: invalid YAML"),
        ("- a list\n", "r.yaml:1: expected keys and values"),
    ],
)
def test_unreadable_input_gets_file_line_and_cause(text, said):
    with pytest.raises(BadInput) as caught:
        read(text)
    assert caught.value.message.startswith(said)


def test_two_files_cannot_share_an_id():
    with pytest.raises(BadInput, match=r"b.yaml:1: a.yaml has the same id"):
        parse_records({"a.yaml": TYPED.encode(), "b.yaml": TYPED.encode()})


CONTENT = st.text(alphabet="ab \t\n\r#:-\"'\\\x85\u2028\x00中😀", max_size=40)


@given(CONTENT, CONTENT)
def test_what_is_written_reads_back_and_survives_whitespace_fixers(before, after):
    items = [CounterExample("id", "a b.txt", before)]
    if before != after:
        items.append(Receipt("1", "a b.txt", before, after, "no", Validator("true", "0"), "x"))
    for item in items:
        stored = dump_receipt(item)
        tidied = b"\n".join(line.rstrip(b" \t") for line in stored.rstrip(b"\n").split(b"\n")) + b"\n"
        assert read(stored) == read(tidied) == item
    case = FileCase("id", "a.txt", before, after, verify="true")
    assert parse_file_case(records.parse(dump_file_case(case), "c.yaml")) == case


def test_a_receipt_is_a_valid_holdout():
    assert parse_file_case(records.parse(TYPED.encode(), "c.yaml")).expected == read(TYPED).after


def test_code_indented_with_tabs_is_stored_as_a_readable_block():
    assert b"content: |\n    func f() {\n    \treturn\n" in dump_receipt(
        CounterExample("1", "a.go", "func f() {\n\treturn\n}\n")
    )
