import io
import zipfile
import zlib
from base64 import b64encode

import pytest

from skillctl._core.filetree import File, MemoryTree
from skillctl._core.settings import Settings
from skillctl.checks.screen.redaction import redact
from skillctl.checks.screen.run import screen_files
from skillctl.checks.screen.secrets import find_secrets
from tests.checks.screen.planted import PASSWORD, RANDOM

PHRASE = "purple" + "monkeydishwasher"
HUMAN = "Autumn" + "2031!"
SHORT = RANDOM[:13]
PLACES_OF_A_PASSWORD = [
    "LDAP_BIND_PASS={}",
    "db.password={}",
    'char password[] = "{}";',
    'client.setPassword("{}")',
    'getenv("FTP_PASSWORD", "{}")',
    "- name: QUEUE_PASSWORD\n  value: {}",
    'session.auth = ("robot", "{}")',
    'open_connection(host, "robot", "{}")',
    "sshpass -p '{}' scp a b:",
    "valkey-cli -n 2 -a {} ping",
    "http --auth robot:{} https://ci.internal",
    "htpasswd -bc logins robot {}",
    "CREATE ROLE robot LOGIN PASSWORD '{}';",
    "The demo account is guest / {} for now.",
    "The password of the build machine is {}",
    "| Password | {} |",
]


@pytest.mark.parametrize("value", [PASSWORD, HUMAN, SHORT])
@pytest.mark.parametrize("place", PLACES_OF_A_PASSWORD)
def test_a_password_is_found_whole_by_its_place(place, value):
    assert redact(place.format(value)).text == place.format("[secret]")


@pytest.mark.parametrize("value", ["$DB_PASSWORD", "${PASSWORD}", "<password>", "secret123", "changeme1", "YOUR_PASS"])
@pytest.mark.parametrize("place", PLACES_OF_A_PASSWORD)
def test_placeholders_and_samples_pass_in_the_same_places(place, value):
    assert find_secrets(place.format(value)) == []


@pytest.mark.parametrize(
    "text",
    [
        f"WIKI_PASSWORD={PHRASE} ./start",
        f"  password: {PHRASE}",
        f"COOKIE_SECRET={PHRASE}",
        f"GEO_KEY={RANDOM}",
        f'credential = "{RANDOM}"',
        f"Authorization: Token {RANDOM}",
        f"robot:{SHORT}@tcp(db:3306)/shop",
    ],
)
def test_phrases_and_keys_are_found(text):
    assert len(find_secrets(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "mysql --password=secret123",
        "curl --user robot:YOUR_PASS https://ci.internal",
        "connect(user=name, password=administrator, port=1)",
        "docker run -p 8080:8080 -u 1000:1000 app; mkdir -p Release2031",
        "Hash each password with Argon2id or PBKDF2.",
        "PASSWORD_FILE=Secrets2031; PASSWORD_HASH_NAME=sha256",
        f"PUBLIC_KEY={RANDOM}\ncacheKey: '{RANDOM}'\nkey: {RANDOM}\nTOKEN_ID={RANDOM}",
        'rowKey: "7f3a9c2e-1b4d-4e8a-9c1f-2a6b8d0e4f71"',
        "Sign in with docker/login-action@v3, as guides/OAuth2Flow1.md says.",
        'fetch(url, {credentials: "same-origin"})',
        f"Log in, and open the directory with id {RANDOM}.",
        "renderPass: shadowMap2\nbypass=Release2031\nkey1=value1//key2=value2",
        "Sign with PBKDF2WithHmacSHA256, as the user did in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        'APP_KEY = "bm90IGEgc2FtcGxlIGF0IGFsbA=="',
        "Cookie: user=j%3A%7B%22name%22%3A%22tobi%22%7D",
        'secret = "prod-eu-west-1-database"',
    ],
)
def test_what_only_resembles_a_credential_passes(text):
    assert find_secrets(text) == []


def test_only_files_that_differ_from_the_published_ones_are_screened():
    manual, data = ".agents/skills/db/references/manual.md", f"mysql --password={HUMAN}\n".encode()
    published = MemoryTree({manual: File(data)})
    assert screen_files({manual: data}, Settings(), published=published) == []
    for files in ({manual: data + b"More.\n"}, {manual.replace("manual", "copy"): data}):
        assert [finding.rule for finding in screen_files(files, Settings(), published=published)] == ["secret"]


@pytest.mark.parametrize(
    "place",
    [
        "anytool -u robot -X {} host",
        "anytool login {}",
        "signer.sign(body, '{}')",
        "trustStorePass: {}",
        'token = L"{}";',
        "https://{}@git.internal/shop.git",
        "anytool -p{} archive",
        "open(host, 'robot', '{}')",
        "| User | Password | Note |\n|---|---|---|\n| qa | none | |\n| ops | `{}` | shared |",
    ],
)
def test_a_generated_value_is_found_in_places_that_no_list_has(place):
    text = place.format(RANDOM)
    assert [text[hit.start : hit.end] for hit in find_secrets(text)] == [RANDOM]


@pytest.mark.parametrize(
    "text",
    [
        f"kind: Secret\ndata:\n  password: {b64encode(HUMAN.encode()).decode()}\n",
        f'administrator_login_password = "{HUMAN}"',
        f'<add key="ClearTextPassword" value="{HUMAN}" />',
        f"https://robot:{SHORT}@bitbucket.org/team/shop",
    ],
)
def test_what_the_scanner_finds_only_by_a_files_name_is_found_without_it(text):
    assert find_secrets(text)


def test_the_compressed_text_of_a_pdf_is_read():
    page = f"BT /F 12 Tf [(The)-300(pass)12(word:)-300({HUMAN[:4]})8({HUMAN[4:]})] TJ ET\n".encode()
    pdf = b"%PDF-1.4\n1 0 obj\n<< /Filter /FlateDecode >>\nstream\n" + zlib.compress(page, 1) + b"\nendstream\n"
    assert [found.message for found in screen_files({"a.pdf": pdf}, Settings())] == ["the PDF's text holds a password"]


def test_an_archive_with_one_encrypted_member_is_unreadable():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("open.txt", "Nothing.")
        archive.writestr("closed.txt", "Nothing.")
        archive.getinfo("closed.txt").flag_bits |= 1
    assert [found.rule for found in screen_files({"a.zip": data.getvalue()}, Settings())] == ["unreadable"]
