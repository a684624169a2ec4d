"""Everyday ways of writing down a credential, with values that are drawn at random.

The rules were adjusted on TUNING. HELD_OUT was written at the same time, and no rule was adjusted on it.
"""

import random
import string
from collections.abc import Iterator, Sequence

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
)
HELD_OUT = (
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
)

_WORDS = "amber brook candle donkey ember forest garden harbor island jungle kettle lantern meadow otter pepper".split()  # noqa: SIM905


def filled(forms: Sequence[str], draws: int) -> Iterator[tuple[str, str]]:
    """Yield each form with `draws` texts made from it."""
    rng = random.Random(0)
    letters = string.ascii_letters + string.digits
    for form in forms:
        for _ in range(draws):
            values = {
                "words": "".join(rng.sample(_WORDS, 3)),
                "human": f"{rng.choice(_WORDS).title()}{rng.randrange(1970, 2030)}{rng.choice(['', '!'])}",
                "short": "".join(rng.choices(letters, k=rng.randrange(12, 17))),
                "symbols": rng.choice("!#&*^@").join("".join(rng.choices(letters, k=6)) for _ in range(2)),
                "long": "".join(rng.choices(letters, k=rng.choice((24, 32, 40)))),
                "hex": rng.randbytes(16).hex(),
            }
            yield form, form.format(**values)
