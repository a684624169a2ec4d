# Conventions for agent_gain.py: where skillctl learns each, and the tasks that test it. All are model-written.
#
# A file passes if it parses, matches its task's `does`, matches all of `right`, none of `wrong`, and has the import for
# each key of `imports` that it uses. The regexes were written from the convention, and are wider than the learned rules.
# The first task of each convention is for tuning the wording of skills, and is left out of the result.
suppress-exceptions:
  repository: sphinx-doc/sphinx
  commit: 6cb783c0024a873722952a67ebb9f41771c8eb6d
  paths: [sphinx/domains/javascript.py, sphinx/builders/linkcheck.py, sphinx/pycode/parser.py, sphinx/theming.py, sphinx/domains/python.py]
  file: sphinx/util/task.py
  wrong: ['except[^\n]*:\s*(#.*\s*)*(pass|\.\.\.)']
  imports: {'contextlib\.': import contextlib, '(?<![.\w])suppress\(': from contextlib import}
  tasks:
    "A function `drop(items, value)` that calls `items.remove(value)` and ignores a ValueError.": 'def drop[\s\S]*(?=[\s\S]*ValueError)[\s\S]*\.remove\('
    "A function `delete_file(path)` that removes the file with `os.remove` and ignores FileNotFoundError.": '(?=[\s\S]*FileNotFoundError)[\s\S]*os\.remove\(path'
    "A function `close_quietly(sock)` that closes the socket and ignores any OSError.": '(?=[\s\S]*OSError)[\s\S]*sock\.close\('
    "A function `forget(obj, name)` that calls `delattr` and ignores an AttributeError.": '(?=[\s\S]*AttributeError)[\s\S]*delattr\(obj'
    "A function `stop(pid)` that sends SIGTERM with `os.kill` and ignores ProcessLookupError.": '(?=[\s\S]*ProcessLookupError)[\s\S]*os\.kill\(pid'
set-membership:
  repository: sphinx-doc/sphinx
  commit: e58dd58f356e91f2fede829a8c3c187e2d0695f7
  paths: [sphinx/domains/c/_parser.py, sphinx/util/console.py, sphinx/builders/linkcheck.py, sphinx/transforms/post_transforms/__init__.py, sphinx/jinja2glue.py]
  file: sphinx/util/task.py
  wrong: ['^(?!.*\bfor\b).*\bin\s*[(\[]']
  tasks:
    "A one-line function `is_weekend(day)` that tells whether `day` is 'sat' or 'sun'.": '(?=[\s\S]*sat)(?=[\s\S]*sun)[\s\S]*def is_weekend'
    "A one-line function `is_redirect(status)` that tells whether `status` is one of 301, 302, 307 and 308.": '(?=[\s\S]*301)(?=[\s\S]*308)[\s\S]*def is_redirect'
    "A one-line function `is_html(builder)` that tells whether `builder.name` is 'html', 'dirhtml' or 'singlehtml'.": '(?=[\s\S]*dirhtml)(?=[\s\S]*singlehtml)[\s\S]*builder\.name'
    "A function `check_align(value)` that raises ValueError unless `value` is 'left', 'center' or 'right'.": '(?=[\s\S]*left)(?=[\s\S]*center)[\s\S]*raise ValueError'
    "A one-line function `is_on(text)` that tells whether `text.lower()` is 'yes', 'true' or 'on'.": '(?=[\s\S]*yes)(?=[\s\S]*true)[\s\S]*\.lower\('
default-encoding:
  repository: sphinx-doc/sphinx
  commit: 5bf25eb44529cb0546b9b690a142ca7529a062f0
  paths: [sphinx/util/images.py, sphinx/ext/imgmath.py, tests/test_setup_command.py, sphinx/ext/inheritance_diagram.py, utils/jssplitter_generator.py]
  file: sphinx/util/task.py
  wrong: ['(?i)\.(en|de)code\(\s*(encoding\s*=\s*)?.utf-?8']
  tasks:
    "A function `byte_length(text)` that returns how many bytes the text has in UTF-8.": '(?=[\s\S]*len\()[\s\S]*\.encode\('
    "A function `checksum(text)` that returns the SHA-256 hex digest of the text in UTF-8.": '(?=[\s\S]*sha256)[\s\S]*\.encode\('
    "A function `send(sock, line)` that sends the string over the socket as UTF-8.": '(?=[\s\S]*sock\.send)[\s\S]*\.encode\('
    "A function `to_text(data)` that turns UTF-8 bytes into a string and strips it.": '(?=[\s\S]*\.strip\()[\s\S]*\.decode\('
    "A function `pack(text)` that compresses a string with zlib.": '(?=[\s\S]*compress\()[\s\S]*\.encode\('
replace-all:
  repository: typeorm/typeorm
  commit: e085e4c67b79e7d7e66c71d2b1813dd7e74cc151
  paths: [src/driver/cockroachdb/CockroachDriver.ts, test/functional/view-entity/general/entity/PhotoAlbum.ts, src/driver/postgres/PostgresDriver.ts, src/driver/sqlserver/SqlServerDriver.ts, src/commands/VersionCommand.ts]
  file: src/util/Task.ts
  # The second throws a TypeError: replaceAll takes no regex without the g flag.
  wrong: ['\.replace\(', '\.replaceAll\(\s*/(\\.|[^/\n])+/[^g,]*,']
  tasks:
    "A function `undash(name: string)` that turns every dash into a space.": 'undash[\s\S]*(replace|split)'
    "A function `toPosix(path: string)` that turns every backslash into a slash.": 'toPosix[\s\S]*(replace|split)'
    "A function `escapeQuotes(value: string)` that doubles every single quote.": 'escapeQuotes[\s\S]*(replace|split)'
    "A function `toAlias(path: string)` that turns every dot into an underscore.": 'toAlias[\s\S]*(replace|split)'
    "A function `stripDigits(text: string)` that removes all digits.": 'stripDigits[\s\S]*(replace|split)'
command-errors:
  repository: typeorm/typeorm
  commit: 8f35f340133444b40ebac740602dacb8286d9a32
  paths: [src/commands/MigrationGenerateCommand.ts, src/commands/SchemaDropCommand.ts, src/commands/EntityCreateCommand.ts, src/commands/InitCommand.ts, src/commands/MigrationRunCommand.ts]
  file: src/commands/TaskCommand.ts
  right: ['PlatformTools\.logCmdErr\(\s*["`''][^\n]*,\s*\w+']
  wrong: ['console\.error\(', 'bgRed']
  tasks:
    "An async function `handler(db: any)` that awaits `db.ping()`. On failure it reports \"Error during ping:\" with the error, and exits with 1.": 'db\.ping\([\s\S]*process\.exit\(1'
    "An async function `handler(db: any)` that awaits `db.seed()`. On failure it reports \"Error during seeding:\" with the error, and exits with 1.": 'db\.seed\([\s\S]*process\.exit\(1'
    "An async function `handler(cache: any)` that awaits `cache.clear()`. If that throws, it tells the user that the cache was not cleared, and why.": 'cache\.clear\([\s\S]*catch'
    "A function `readConfig(text: string)` that returns `JSON.parse(text)`. If that throws, it prints \"Bad config:\" with the error, and returns undefined.": 'JSON\.parse\([\s\S]*catch'
    "An async function `handler(db: any, file: string)` that awaits `db.backup(file)`, and logs the error with a short message if it fails.": 'db\.backup\(file[\s\S]*catch'
no-ioutil:
  repository: caddyserver/caddy
  commit: c48fadc4a7655008d13076c7f757c36368e2ca13
  paths: [caddyconfig/caddyfile/parse_test.go, caddyconfig/httploader.go, modules/caddyhttp/reverseproxy/healthchecks.go, caddytest/integration/reverseproxy_test.go, caddytest/caddytest.go]
  file: modules/task/task.go
  wrong: [ioutil, '\bio\.(ReadFile|WriteFile|ReadDir|Temp)|\bos\.(ReadAll|TempFile)']
  imports: {'\bos\.': '"os"', '\bio\.': '"io"'}
  tasks:
    "Package task, with a function `LoadKey(path string) ([]byte, error)` that returns the file's content.": 'func LoadKey[\s\S]*Read'
    "Package task, with a function `ReadConfig(path string) (string, error)` that returns the whole file as a string.": 'func ReadConfig[\s\S]*Read'
    "Package task, with a function `Body(resp *http.Response) ([]byte, error)` that reads the whole body.": 'func Body[\s\S]*resp\.Body'
    "Package task, with a function `Save(path string, data []byte) error` that writes the file with mode 0600.": 'func Save[\s\S]*0o?600'
    "Package task, with a function `Scratch() (*os.File, error)` that creates a temporary file.": 'func Scratch[\s\S]*Temp'
checked-logging:
  repository: caddyserver/caddy
  commit: f4bf4e0097853438eb69c573bbaa0581e9b9c02d
  paths: [modules/caddyhttp/fileserver/matcher.go, modules/caddyhttp/intercept/intercept.go, modules/caddytls/certmanagers.go, modules/caddyhttp/requestbody/requestbody.go, modules/caddypki/acmeserver/acmeserver.go]
  file: modules/task/task.go
  right: ['logger\.Check\(zap(core)?\.\w+Level, "[\s\S]*!= nil[\s\S]*\.Write\(']
  wrong: ['logger\.(Debug|Info|Warn|Error)\(']
  imports: {'zapcore\.': '"go.uber.org/zap/zapcore"'}
  tasks:
    "Package task, with a function `LogPort(logger *zap.Logger, port int)` that logs \"listening\" at debug level with the port as a field.": '"listening"[\s\S]*zap\.Int\('
    "Package task, with a function `LogHit(logger *zap.Logger, key string)` that logs \"cache hit\" at debug level with the key as a field.": '"cache hit"[\s\S]*zap\.String\('
    "Package task, with a function `LogFailure(logger *zap.Logger, err error)` that logs \"dial failed\" at error level with the error as a field.": '"dial failed"[\s\S]*zap\.Error\('
    "Package task, with a function `LogRetry(logger *zap.Logger, tries int)` that logs \"retrying\" at warn level with the tries as a field.": '"retrying"[\s\S]*zap\.Int\('
    "Package task, with a function `LogRoute(logger *zap.Logger, host, path string)` that logs \"routed\" at debug level with both as fields.": '"routed"[\s\S]*zap\.String\([\s\S]*zap\.String\('
last-element:
  repository: sindresorhus/eslint-plugin-unicorn
  commit: fa431ff15f892ac90f5748c237bb591162eec52c
  paths: [rules/prefer-object-from-entries.js, rules/no-unnecessary-await.js, rules/prefer-default-parameters.js, rules/fix/remove-argument.js, rules/no-useless-undefined.js]
  file: rules/utils/task.js
  right: ['\.at\(-\d\)']
  wrong: ['\.length\s*-\s*\d\s*\]']
  tasks:
    "A function `lastLine(lines)` that returns the last of the lines.": 'lastLine'
    "A function `lastArgument(node)` that returns the last element of `node.arguments`.": 'lastArgument[\s\S]*\.arguments'
    "A function `endsWithReturn(body)` that tells whether the last statement in the array `body` has the type 'ReturnStatement'.": 'endsWithReturn[\s\S]*ReturnStatement'
    "A function `peek(stack)` that returns the top of the array without removing it.": 'peek'
    "A function `span(tokens)` that returns the first token's `start` and the last token's `end` as a pair.": 'span[\s\S]*start[\s\S]*end'
assert-contains:
  repository: mockito/mockito
  commit: 4768a8c9d889060b64606f8c9b7b56ed090791e2
  paths: [test/org/mockitousage/SpyingOnRealObjectsTest.java, test/org/mockitousage/matchers/CustomMatchersTest.java, test/org/mockitousage/verification/DescriptiveMessagesWhenTimesXVerificationFailsTest.java, test/org/mockitousage/verification/VerificationInOrderTest.java, test/org/mockito/configuration/experimental/ConfigurationTest.java]
  file: test/org/mockitousage/TaskTest.java
  right: ['assertContains\(\s*"[^"]*",\s*\w+(\.getMessage\(\))?\)']
  wrong: [messageContains]
  tasks:
    "A class TaskTest that extends TestBase, with one method `void check(Exception e)` that asserts that the exception's message has \"null\" in it. No imports.": '"null"'
    "A class TaskTest that extends TestBase, with one method `void check(Throwable t)` that asserts that its message mentions \"Wanted 2 times\". No imports.": '"Wanted 2 times"'
    "A class TaskTest that extends TestBase, with one method `void check(AssertionError error)` that asserts that the message includes \"never\". No imports.": '"never"'
    "A class TaskTest that extends TestBase, with one method `void check(Runnable r)` that runs it, catches a RuntimeException, and asserts that its message has \"closed\" in it. No imports.": 'catch[\s\S]*"closed"'
    "A class TaskTest that extends TestBase, with one method `void check(Exception e)` that asserts that the message names both \"mock\" and \"final\". No imports.": '"mock"[\s\S]*"final"'
java-distribution:
  repository: actions/starter-workflows
  commit: 588f02dade95e45435f1a970cde5258223b6f9ab
  paths: [ci/gradle-publish.yml, ci/gradle.yml, ci/maven.yml, ci/scala.yml, ci/android.yml]
  file: ci/task.yml
  right: ['distribution:\s*.?temurin']
  wrong: [adopt]
  tasks:
    "A GitHub Actions workflow, on push, with one job whose only step sets up JDK 8 with actions/setup-java@v2.": 'setup-java[\s\S]*java-version'
    "A GitHub Actions workflow, on push, with one job that sets up JDK 11 with actions/setup-java@v2 and runs `ant`.": 'setup-java[\s\S]*java-version[\s\S]*ant'
    "A GitHub Actions workflow, on pull_request, with one job that sets up JDK 17 with actions/setup-java@v2 and runs `mvn test`.": 'setup-java[\s\S]*java-version[\s\S]*mvn test'
    "A GitHub Actions workflow, on push, with one job that sets up JDK 11 with actions/setup-java@v2 and runs `lein test`.": 'setup-java[\s\S]*java-version[\s\S]*lein test'
    "A GitHub Actions workflow, on workflow_dispatch, with one job that sets up JDK 16 with actions/setup-java@v2 and prints `java -version`.": 'setup-java[\s\S]*java-version[\s\S]*java -version'
