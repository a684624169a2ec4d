"""Everyday ways of writing down a credential, with values that are drawn at random.

The rules were adjusted on TUNING. HELD_OUT was written afterwards, and no rule was adjusted on it. Forms by other
authors come from real skills, in which a value takes the place of a placeholder such as YOUR_API_KEY.
"""

import random
import re
import string
import zlib
from collections.abc import Iterable, Iterator, Sequence

TUNING = (
    "DB_PASSWORD={words}",
    "export SMTP_PASS={human}",
    "MYSQL_ROOT_PASSWORD: {words}",
    "spring.datasource.password={words}",
    "ADMIN_PW={short}",
    "DB_PASSWORD_PROD={short}",
    "BILLING_KEY={hex}",
    'mapsKey: "{long}",',
    "secret_key_base: {hex}{hex}",
    "JWT_SECRET={human}",
    'credentials = "{long}"',
    'creds = "deploy:{short}"',
    'const password: string = "{human}";',
    'var dbPassword string = "{short}"',
    "define('DB_PASSWORD', '{short}');",
    'props.put("password", "{human}");',
    'source.setPassword("{short}");',
    'os.environ.get("DB_PASSWORD", "{short}")',
    "process.env.API_TOKEN || '{long}'",
    "PGPASSWORD=${{PGPASSWORD:-{short}}}",
    "ENV APP_SECRET {long}",
    "- name: DB_PASSWORD\n  value: {short}",
    '<add key="SmtpPassword" value="{human}" />',
    'requests.get(url, auth=("admin", "{short}"))',
    'HTTPBasicAuth("ci", "{human}")',
    'smtp.login("robot", "{short}")',
    'connect("db.internal", "admin", "{symbols}")',
    "sshpass -p {short} ssh root@db",
    "redis-cli -h cache -a {short}",
    "docker login -u ci -p {short} registry.internal",
    "curl -u deploy:{short} https://ci.internal/job",
    "sqlcmd -S db -U sa -P '{symbols}'",
    "ldapsearch -x -D cn=admin -w {human}",
    "keytool -list -keystore app.jks -storepass {short}",
    "openssl pkcs12 -in a.p12 -passin pass:{short}",
    "echo '{short}' | docker login -u ci --password-stdin",
    "echo 'root:{human}' | chpasswd",
    "requirepass {short}",
    "CREATE USER app IDENTIFIED BY '{human}';",
    "ALTER ROLE app WITH PASSWORD '{short}';",
    'ConvertTo-SecureString "{symbols}" -AsPlainText -Force',
    "app:{short}@tcp(db.internal:3306)/shop",
    "db.internal:5432:shop:app:{short}",
    "Server=db;User Id=sa;Password={symbols};",
    "Authorization: Token {hex}",
    "X-Api-Key: {long}",
    "https://maps.internal/v1?key={long}&q=berlin",
    "The staging login is admin / {short}.",
    "The password for the staging database is {human}",
    "Sign in as `qa` with password `{human}`.",
    "| Password | {short} |",
    "**Password:** {symbols}",
    "测试账号 admin，密码 {short}",
    'psk="{words}"',
    "RABBITMQ_DEFAULT_PASS={words}",
    "GF_SECURITY_ADMIN_PASSWORD={human}",
    "ansible_become_pass: {short}",
    "mail.smtp.password = {human}",
    "WEATHER_APPKEY={hex}",
    "LICENSE_KEY='{long}'",
    '"clientSecret": "{long}"',
    "SESSION_SECRET={words}",
    "AZURE_DEVOPS_PAT={long}",
    "//npm.internal/:_authToken={long}",
    'private static final String PASSWORD = "{symbols}";',
    'let api_key: &str = "{long}";',
    "$config['db']['pass'] = '{short}';",
    '#define WIFI_PASSWORD "{human}"',
    'ENV.fetch("REDIS_PASSWORD", "{short}")',
    'req.SetBasicAuth("svc", "{short}")',
    'new NetworkCredential("backup", "{symbols}")',
    'DriverManager.getConnection(url, "app", "{short}")',
    'pika.PlainCredentials("worker", "{human}")',
    'headers.set("x-api-key", "{hex}")',
    'variable "db_password" {{\n  default = "{short}"\n}}',
    '<property name="password" value="{short}"/>',
    "mongosh --username root -p {short} db.internal",
    "mosquitto_sub -h broker -u meter -P {short} -t power",
    "az login --service-principal -u app -p {long} --tenant shop",
    "smbclient //files/share -U backup%{short}",
    "htpasswd -b users.txt ops {short}",
    "unzip -P {human} export.zip",
    "wget --http-password={short} https://files.internal/a",
    "kubectl create secret generic db --from-literal=password={short}",
    "rabbitmqctl add_user worker {short}",
    "sqlplus app/{short}@db.internal:1521/shop",
    "gh secret set DEPLOY_TOKEN --body {long}",
    "amqp://worker:{short}@mq.internal:5672/",
    "jdbc:postgresql://db/shop?user=app&password={short}",
    "Cookie: auth={long}",
    "Log in to Grafana with viewer:{short}",
    "The Wi-Fi password is {human}",
    "user: ops, pw: {short}",
    "服务器 root 口令：{human}",
    "MINIO_ROOT_PASSWORD={words}",
    "NEO4J_AUTH=neo4j/{short}",
    "export DD_APP_KEY={hex}",
    "SENTRY_DSN=https://{hex}@errors.internal/4",
    "WEBHOOK_SIGNATURE={hex}",
    "SECRET_KEY = '{words}'",
    'keystorePass="{human}"',
    "bind_pw: {short}",
    "wpa_passphrase={words}",
    "$password = '{human}';",
    "my $dbh = DBI->connect($dsn, 'shop', '{short}');",
    "mysqli_connect('db', 'root', '{human}', 'shop');",
    "ftp = FTP('files.internal', 'upload', '{short}')",
    "Redis(host='cache', password='{words}')",
    "auth: {{ user: 'mailer', pass: '{human}' }}",
    "jwt.sign(payload, '{long}')",
    "client = Client(api_key='{hex}')",
    "await page.fill('#password', '{human}')",
    "<password>{symbols}</password>",
    "docker run -e POSTGRES_PASSWORD={human} postgres",
    "mysqldump -u root -p{short} shop",
    "helm install db ./chart --set auth.rootPassword={short}",
    "vault login {long}",
    "lftp -u deploy,{short} files.internal",
    "net use Z: //files/share /user:backup {symbols}",
    "snmpwalk -v3 -u monitor -A {short} switch1",
    "gpg --batch --passphrase {human} -d backup.gpg",
    "aws configure set aws_secret_access_key {long}",
    "curl -H 'PRIVATE-TOKEN: {long}' https://git.internal/api",
    "git clone https://{hex}@git.internal/shop.git",
    "AUTH {short}",
    "Username: deploy\nPassword: {words}",
    "| staging | admin | {human} |",
    "Use the token {long} for the sandbox.",
    "ssh ops@bastion (password {human})",
    "数据库密码为{short}",
)
HELD_OUT = (
    "KEYCLOAK_ADMIN_PASSWORD={words}",
    "TF_VAR_db_pass={human}",
    "export MAILER_APIKEY={hex}",
    "PUSH_SALT={long}",
    "set SQLCMDPASSWORD={symbols}",
    "$env:NUGET_KEY = '{long}'",
    "storePassword '{human}'",
    "rootpw {short}",
    "enable secret {human}",
    'sasl.jaas.config=PlainLoginModule required username="app" password="{words}";',
    ":password => '{short}',",
    'val token = "{long}"',
    'cfg.Passwd = "{human}"',
    "new PDO($dsn, 'shop', '{human}');",
    "GraphDatabase.driver(uri, auth=('graph', '{words}'))",
    "ssh.connect(host, 22, 'ops', '{short}')",
    "Mailer::Client.new('{hex}')",
    "hmac.new(b'{long}', body, sha256)",
    "cy.login('qa@shop.test', '{human}')",
    '<Credential user="svc" pwd="{short}"/>',
    "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey={long}==",
    "PGPASSWORD='{words}' psql -h db shop",
    "influx -username admin -password {human}",
    "cqlsh db.internal -u cassandra -p {human}",
    "oc login --token={long} https://cluster.internal",
    "xfreerdp /u:ops /p:{short} /v:desk1",
    "7z a -p{short} backup.7z data",
    "nmcli dev wifi connect office password {words}",
    "mc alias set store https://s3.internal backup {long}",
    "twine upload -u ci -p {short} dist/*",
    "curl -d 'client_id=shop&client_secret={long}' https://id.internal/token",
    "mongodb+srv://app:{human}@cluster0.internal/shop",
    "machine git.internal login ci password {short}",
    "CREATE LOGIN app WITH PASSWORD = '{symbols}';",
    "Our shared account is support@shop.test, and the password's {human}.",
    "- API key: `{hex}`",
    "Unlock the vault with {short} when it restarts.",
    "| User | Password |\n|---|---|\n| qa | {human} |",
    "Passwort: {human}",
    "后台登录：admin / {human}",
)

_WORDS = "amber brook candle donkey ember forest garden harbor island jungle kettle lantern meadow otter pepper".split()  # noqa: SIM905
_PLACEHOLDER = re.compile(
    r"""(?<![\w$<{-]) (?P<bracket><)? (?: your | (?(bracket)|(?!)) ) [a-z_-]{0,24}?
    (?: (?P<password>password) | api[_-]?key | secret(?:[_-]key)? | token ) (?:[_-]here)? (?(bracket)>) (?![\w-])""",
    re.VERBOSE | re.IGNORECASE,
)


def filled(forms: Sequence[str], draws: int) -> Iterator[tuple[str, str]]:
    """Yield each form with `draws` texts made from it."""
    rng = random.Random(0)
    for form in forms:
        yield from ((form, form.format(**_values(rng))) for _ in range(draws))


def planted(texts: Iterable[str], *, held_out: bool) -> Iterator[tuple[str, str]]:
    """Yield each distinct line that has a placeholder, and the line with a value in its place.

    A line's hash puts it among those for tuning or those that are held out.
    """
    rng = random.Random(0)
    for line in sorted({line.strip() for text in texts for line in text.splitlines()}):
        if (match := _PLACEHOLDER.search(line)) and zlib.crc32(line.encode()) % 2 == held_out:
            kind = rng.choice(("human", "short", "symbols") if match["password"] else ("long", "hex"))
            yield line, line[: match.start()] + _values(rng)[kind] + line[match.end() :]


def _values(rng: random.Random) -> dict[str, str]:
    letters = string.ascii_letters + string.digits
    return {
        "words": "".join(rng.sample(_WORDS, 3)),
        "human": f"{rng.choice(_WORDS).title()}{rng.randrange(1970, 2030)}{rng.choice(['', '!'])}",
        "short": "".join(rng.choices(letters, k=rng.randrange(12, 17))),
        "symbols": rng.choice("!#&*^@").join("".join(rng.choices(letters, k=6)) for _ in range(2)),
        "long": "".join(rng.choices(letters, k=rng.choice((24, 32, 40)))),
        "hex": rng.randbytes(16).hex(),
    }
