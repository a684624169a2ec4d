# Requests that reviewers make in any project. classifier.py recognises them by these keys, so after adding one, write
# examples for it and run benchmarks/fit_checklist.py.
#
# An item that is a `case of` another, further down, lends it its comments unless it recurs itself. A `broad` item sinks,
# and goes if one of its cases is listed.

# Tests
table-test:
  text: Write similar test cases as one parameterized or table-driven test.
  reason: A new case is then one line, and the setup is written once.
test-sleep:
  text: In tests, wait for the condition itself instead of sleeping for a fixed time.
  reason: A fixed wait is slow when it is too long, and flaky when it is too short.
  case of: test-flaky
test-teardown:
  text: Undo what a test changes, in a teardown that runs even when it fails.
  reason: State that is left behind makes other tests depend on their order.
  case of: test-flaky
test-offline:
  text: Keep tests off the network and away from real services.
  reason: They otherwise fail for reasons outside the change.
  case of: test-flaky
test-flaky:
  text: Keep tests deterministic, so that timing, order and the environment can't change their result.
  reason: A test that fails now and then teaches everyone to ignore failures.
less-mock:
  text: Test the real code, and mock only what lies outside it.
  reason: A test of a mock passes whatever the code does.
test-public:
  text: Test behaviour through the public interface, not the internals.
  reason: Such a test survives a refactoring, and shows what users rely on.
test-can-fail:
  text: Make sure that a test fails when the behaviour that it covers is broken or reverted.
  reason: A test that can't fail only looks like protection.
  case of: assert-exact
assert-helper:
  text: Use the assertion that is made for the check, instead of a generic or hand-written one.
  reason: It says what is meant, and its failure shows the values.
assert-exact:
  text: Make a test assert the exact outcome that it is about, such as the value, the message or the side effect.
  reason: A loose assertion also passes when the code is wrong.
fixtures:
  text: Share the setup of tests through fixtures and test helpers.
  reason: Each test then shows only what is special about it.
test-name:
  text: Name each test after the behaviour that it checks.
  reason: The name is what a failure shows first.
test-split:
  text: Give each scenario a test of its own.
  reason: A failure then says which one broke.
test-place:
  text: Put a test in the file or suite that covers the same code.
  reason: It is then found, and run, with the others.
test-small:
  text: Keep tests small, and leave out cases and setup that other tests already cover.
  reason: Each extra line has to be read, run and maintained.
test-no-logic:
  text: Keep branches and calculations out of tests, and write the expected values out.
  reason: A test with logic can be wrong in the same way as the code.
test-edge:
  text: Test the edge cases and error paths too, not only the happy path.
  reason: That is where regressions hide.
  case of: add-test
add-test:
  text: Add a test for each new behaviour and each fixed bug.
  reason: Without one, a later change can break it unnoticed.

# Errors
error-cause:
  text: Keep the original error as the cause when you wrap or rethrow it.
  reason: Its message and stack trace are what explains the failure.
  case of: no-swallow
log-error:
  text: Log the error itself along with the message.
  reason: Its text and stack trace are what explains the failure.
  case of: no-swallow
catch-specific:
  text: Catch only the specific exceptions that you expect.
  reason: A catch-all also hides the bugs that you didn't expect.
narrow-try:
  text: Put only the code that can fail inside a `try`.
  reason: The handler otherwise catches errors that it wasn't written for.
let-raise:
  text: Don't catch an error that you can't handle. Let it reach the caller.
  reason: The caller knows what a failure means for it.
catch-it:
  text: Catch the failure of a call that can throw, and handle it there.
  reason: One bad input or lost connection otherwise takes everything down.
check-status:
  text: Check the error or status that a call returns.
  reason: A failure that nobody looks at passes for success.
  case of: no-swallow
no-swallow:
  text: Don't swallow an error. Handle it, log it or pass it on.
  reason: A silent failure shows up later, far from its cause.
no-panic:
  text: Return an error instead of panicking or unwrapping where a failure can happen.
  reason: The caller can handle an error, while a panic ends the program.
error-not-assert:
  text: Check what can go wrong in production with a real error, not with an assertion.
  reason: Assertions may be switched off, and tell the user nothing.
assert-invariant:
  text: Assert the assumptions that the code relies on.
  reason: A broken assumption then fails at its source.
error-type:
  text: Raise the error type that fits the failure, not a generic one.
  reason: Callers can then tell failures apart without parsing messages.
log-or-raise:
  text: Either log an error or pass it on, not both.
  reason: It is otherwise reported twice.
error-message:
  text: Make an error message say what failed, for which value, and what to do about it.
  reason: The message is all that its reader has to go on.
fail-fast:
  text: Raise an error on invalid input or an unexpected state, instead of going on with a fallback.
  reason: A wrong result is harder to trace than an early failure.
smart-pointer:
  text: Let smart pointers and containers own memory, instead of raw pointers and manual allocation.
  reason: They free it on every path, and say who owns it.
  case of: release
release:
  text: Release memory, files and other resources on every path, including the error paths.
  reason: A leak only shows under load, or after a failure.

# Missing values and input
optional-chain:
  text: Use optional chaining and null coalescing for values that may be missing.
  reason: They are shorter than a chain of checks, and don't mistake 0 or an empty string for a missing value.
optional-type:
  text: Stand for a missing value with an optional type, not with a special value such as an empty string or -1.
  reason: The type then makes callers handle its absence.
  case of: no-any
empty-not-null:
  text: Return an empty collection instead of null.
  reason: Callers then need no special case.
falsy:
  text: Compare with null explicitly where 0, false or an empty string is a valid value.
  reason: A test of truthiness takes them for missing.
nullable-type:
  text: Say in its type or annotation when a value can be null.
  reason: The checker can then hold callers to it.
needless-check:
  text: Leave out checks for what can't happen, such as a null check on a value that is always set.
  reason: They make readers believe that it can.
null-check:
  text: Check a value that can be null or missing before you use it.
  reason: Otherwise the rare case ends in a crash.
bounds:
  text: Check the length of a collection before you index into it.
  reason: An empty or short one otherwise ends in a crash.
overflow:
  text: Guard arithmetic and narrowing conversions against overflow.
  reason: A value that wraps around is wrong without any error.
validate:
  text: Validate arguments and settings where they come in.
  reason: A bad value is easiest to explain at the place where it was given.

# Security
secret-log:
  text: Keep secrets and personal data out of logs and error messages.
  reason: Logs are kept long, and read by many.
secret-commit:
  text: Don't commit credentials. Read them from the environment or a secret store.
  reason: Whatever is committed stays in history.
injection:
  text: Escape or parameterize untrusted input before it reaches a query, a command or a page.
  reason: Otherwise the input can become code.
authorize:
  text: Check that the caller is authorized for the very resource that it asks for.
  reason: Being signed in doesn't give access to other people's data.
least-privilege:
  text: Grant only the permissions that are needed.
  reason: Whatever is granted can be abused.
tls:
  text: Keep certificate and signature checks on.
  reason: Without them, anyone on the way can pose as the other side.
unsafe:
  text: Avoid `unsafe` code where a safe form will do, and say why each use is sound.
  reason: The compiler checks nothing inside it.

# Logging
debug-output:
  text: Remove debug output before you ask for review.
  reason: It is noise in everyone else's output.
  case of: dead-code
use-logger:
  text: Log through the project's logger instead of printing.
  reason: Printed output has no level, and can't be filtered or redirected.
log-level:
  text: Choose a log level by who has to act on it. Routine details belong at debug level.
  reason: Needless warnings and errors bury the real ones.
log-context:
  text: Put the identifiers and values that explain an event into its log message.
  reason: A message without them can't be traced to its cause.
log-fallback:
  text: Log a fallback, a skip or an unexpected case instead of passing over it in silence.
  reason: Nobody can otherwise tell that it happened.
add-metric:
  text: Count failures and other events that operators care about in a metric.
  reason: Nobody can alert on what isn't measured.
metric-labels:
  text: Keep the labels of a metric few, and their values bounded.
  reason: Each distinct value makes a new time series.

# Concurrency and time
deadlock:
  text: Take locks and wait for other tasks in an order that can't deadlock.
  reason: A deadlock shows only under load, and stops everything.
short-lock:
  text: Hold a lock only as long as needed, and do slow work outside it.
  reason: Everything else that needs the lock waits meanwhile.
race:
  text: Guard state that threads or tasks share, with a lock or an atomic operation.
  reason: A race shows only now and then, and is hard to trace.
transaction:
  text: Write changes that belong together in one transaction, or atomically.
  reason: A failure halfway otherwise leaves them half done.
cache-key:
  text: Invalidate a cache when its source changes, and key it by all that the result depends on.
  reason: It otherwise serves stale or foreign results.
stable-order:
  text: Make the order of output deterministic, instead of relying on the order of a map or a query.
  reason: Results otherwise differ from run to run.
no-block:
  text: Don't block in asynchronous code. Use the asynchronous call, or move the work to a thread.
  reason: One blocking call stalls every other task.
await:
  text: Await every asynchronous call, or handle its failure.
  reason: Otherwise it runs out of order, and its errors are lost.
concurrent:
  text: Run independent asynchronous calls concurrently.
  reason: One after another, their waits add up.
pass-context:
  text: Pass the caller's context or cancellation token on to the calls that it makes.
  reason: Work that can't be cancelled outlives its request.
timeout:
  text: Give network calls and waits a timeout.
  reason: Without one, a peer that doesn't answer hangs the caller for good.
bound:
  text: Put a limit on whatever can grow with the input, such as caches, queues, loops and retries.
  reason: Without one, a large or hostile input uses up memory or time.
retry:
  text: Retry transient failures with a backoff.
  reason: Failing at once is fragile, and retrying at once adds to the load.

# Performance
batch:
  text: Fetch or write in one batch instead of one query for each item.
  reason: Round trips grow with the data, and soon cost more than the work.
query-filter:
  text: Filter, count and page in the query, instead of loading every row.
  reason: The table will be larger than it is in tests.
db-index:
  text: Back each new query with a database index.
  reason: A scan that is quick in tests is slow on real data.
hoist:
  text: Move work that doesn't change out of loops and hot paths.
  reason: It is otherwise paid for again on every pass.
  case of: compute-once
compute-once:
  text: Compute a value once and reuse it, instead of repeating the call or lookup.
  reason: The second call costs time, and may give another answer.
lazy:
  text: Do costly work only when its result is needed, after the cheap checks.
  reason: The common case then doesn't pay for the rare one.
streaming:
  text: Work on the items as they come, without building an intermediate collection.
  reason: The temporary one costs memory and a second pass.
  case of: no-copy
reserve:
  text: Reserve a collection's capacity when its size is known in advance.
  reason: It otherwise grows by copying, again and again.
  case of: no-copy
string-builder:
  text: Build a long string with a builder or a join, not by repeated concatenation.
  reason: Each concatenation copies all that came before.
  case of: no-copy
no-copy:
  text: Avoid needless copies and allocations. Borrow, move or reuse the value.
  reason: Each copy costs time and memory, most of all in hot code.
set-lookup:
  text: Use a set or a map for lookups, instead of searching a list.
  reason: A search in a loop is quadratic.
benchmark:
  text: Back a change that affects performance with a benchmark.
  reason: Guesses about speed are often wrong.

# Types
struct:
  text: Model structured data with a type of its own, instead of loose strings, tuples or maps.
  reason: The compiler then catches a mix-up, and the fields have names.
  case of: no-any
explicit-type:
  text: Write a variable's type out where it isn't obvious, instead of `auto` or `var`.
  reason: Readers of a diff have no editor to show it.
no-cast:
  text: Narrow a type with a check or a better signature instead of casting it.
  reason: A cast hides a mismatch from the type checker.
no-suppress:
  text: Fix what the linter or type checker reports instead of suppressing it.
  reason: A suppression also hides the next real fault at that place.
annotate:
  text: Annotate parameters and return values with their types.
  reason: The type checker and readers both rely on them.
enum:
  text: Use an enum or a union of literals for a fixed set of values, instead of plain strings or flags.
  reason: A wrong value is then caught before the code runs.
  case of: no-any
no-any:
  text: Give values a precise type, instead of a catch-all such as `any` or a plain string.
  reason: A catch-all switches the type checker off for all that touches it.
const:
  text: Declare what never changes as constant, final or read-only.
  reason: The compiler then rules out a change by accident.
no-mutate:
  text: Don't modify arguments or shared objects in place. Work on a copy.
  reason: The caller doesn't expect its data to change.
derive:
  text: Work out a value from its source, instead of storing a second copy of it.
  reason: Two copies have to be kept in step, and one day won't be.

# Interfaces
private:
  text: Keep what only the implementation needs private.
  reason: Whatever is public has to be supported from then on.
deprecation-note:
  text: Say in each deprecation what to use instead.
  reason: Users can then move on without searching.
  case of: compat
compat:
  text: Keep the released interface working. Deprecate the old form before you remove or change it.
  reason: Users' code and settings rely on it.
no-deprecated:
  text: Use the replacement of a deprecated API in new code.
  reason: Each new use makes the old one harder to remove.
options-object:
  text: Pass named options instead of many positional or boolean arguments.
  reason: A call then says what each value means.
fewer-params:
  text: Pass a function only what it needs, and leave out parameters that it can work out itself.
  reason: It is then easier to call, and to test.
feature-flag:
  text: Put new or risky behaviour behind a feature flag.
  reason: It can then be turned on or off without a release.
build-guard:
  text: Guard code for one platform or optional feature with its build condition.
  reason: Other builds must still compile, and not pay for it.
no-new-option:
  text: Don't add a setting or flag until users need the choice.
  reason: Each one has to be documented, tested and supported for good.
use-config:
  text: Read settings through the project's configuration, not from environment variables at the place of use.
  reason: All settings can then be found, checked and overridden in one way.
good-default:
  text: Give an option a sensible default, so that most callers can leave it out.
  reason: The common case then needs no setup.
configurable:
  text: Make values that differ between deployments configurable instead of hard-coding them.
  reason: Changing one then needs no release.
magic-number:
  text: Give magic numbers and repeated literals a named constant.
  reason: The name explains the value, and there is one place to change it.
no-hardcode:
  text: Look a value up where it is defined, or pass it in, instead of hard-coding it.
  reason: A copy of it is wrong as soon as the original changes.
portable:
  text: Make code and scripts work on every supported platform, Windows included.
  reason: Paths, shells and system calls differ between them.
follow-spec:
  text: Behave as the specification or the implementation that you mirror does.
  reason: Users expect the same behaviour from both.
min-version:
  text: Use only what the oldest supported version of the language and of each dependency has.
  reason: Users on that version are otherwise broken.
mirror:
  text: Make a change in every place that mirrors it, such as the other backends, variants and copies.
  reason: What is changed in one of them alone drifts apart.

# Structure
early-return:
  text: Return early instead of nesting conditions.
  reason: The main path then reads straight down.
ternary:
  text: Write a nested or long ternary as plain branches.
  reason: It is hard to read, and easy to get wrong.
switch:
  text: Use a switch or match for a choice between many cases, and cover them all.
  reason: A case that is added later can't then be missed.
collection-ops:
  text: Use the collection's own operations or a comprehension, instead of a hand-written loop.
  reason: They say what is computed, not how.
modern:
  text: Use the language's modern form instead of the older, longer one.
  reason: It is shorter, and is what new code around it uses.
destructure:
  text: Unpack values by destructuring, instead of reading them field by field or by index.
  reason: Each part gets a name, once.
strict-equal:
  text: Compare with strict equality.
  reason: Loose equality converts its operands in surprising ways.
path-join:
  text: Build paths and URLs with the library's functions instead of joining strings.
  reason: Separators and escaping differ between systems.
  case of: reuse-helper
stdlib:
  text: Use the standard library's function instead of writing out what it does.
  reason: It is shorter, and already tested.
  case of: reuse-helper
reuse-helper:
  text: Use the helper that the project or its libraries already have, instead of writing another.
  reason: A second version drifts from the first, and misses its fixes.
shared-place:
  text: Keep helpers and constants that several modules use in the shared place for them.
  reason: They are then found and reused, not written again.
  case of: dedupe
dedupe:
  text: Move duplicated logic into one shared function.
  reason: Copies drift apart, and a fix reaches only one of them.
extract-function:
  text: Extract a self-contained block of logic into a well-named function of its own.
  reason: Each part can then be read, tested and reused by itself.
  broad: true
own-module:
  text: Give a separate concern a file or module of its own.
  reason: A file with one job is easier to find and to review.
layer:
  text: Put logic in the layer that owns it, and keep handlers, controllers and views thin.
  reason: Other callers can then use it, and it can be tested by itself.
keep-generic:
  text: Keep what is specific to one feature, backend or platform out of the generic code.
  reason: The shared code then stays the same for all of them.
named-variable:
  text: Give a complex condition or expression a named variable.
  reason: The name says what it means.
simple-condition:
  text: Write the plain form of a condition, without branches or comparisons that add nothing.
  reason: Each needless branch is one more thing to check.
  broad: true
async-await:
  text: Use `async` and `await` instead of chains of callbacks.
  reason: Errors and order then work as in plain code.
omit-default:
  text: Leave out arguments and settings that only repeat the default.
  reason: They suggest a choice that nobody made.
inline:
  text: Inline a variable or a function that is used once and explains nothing.
  reason: It only makes the reader jump.
no-global:
  text: Avoid global mutable state. Pass in what the code depends on.
  reason: Hidden state ties tests and callers to each other.
commented-code:
  text: Delete commented-out code.
  reason: History keeps it, and readers can't tell whether it still matters.
  case of: dead-code
dead-code:
  text: Delete code, imports and other leftovers that nothing needs any more.
  reason: Readers take them for needed, and they have to be kept working.
imports-top:
  text: Put imports at the top of the file.
  reason: A file's dependencies can then be seen in one place.
import-name:
  text: Import a name instead of writing out its qualified path.
  reason: The code is shorter, and the file's dependencies are in one place.
import-order:
  text: Sort and group imports as the rest of the project does.
  reason: Additions then have one right place, and merge cleanly.
  case of: formatter
alphabetical:
  text: Keep lists of entries, such as dependencies and options, in alphabetical order.
  reason: An entry is then easy to find, and additions seldom conflict.
no-wildcard:
  text: Import only the names that you need, without wildcards.
  reason: Readers can then tell where each name comes from.
interpolate:
  text: Build strings by interpolation instead of concatenation.
  reason: The result can be read at a glance.

# Names
bool-name:
  text: Name a boolean as a positive statement, such as `is…`, `has…` or `should…`.
  reason: A condition then reads as a sentence, without a double negative.
  case of: name-style
no-abbrev:
  text: Spell names out instead of abbreviating them.
  reason: An abbreviation is clear only to the one who chose it.
  case of: name-unclear
unit-name:
  text: Put the unit in the name of a quantity, or use a type that carries it.
  reason: A bare number is sooner or later read in the wrong unit.
  case of: name-unclear
no-shadow:
  text: Don't give a variable the name of a builtin or of another one in scope.
  reason: The hidden one is then used by mistake, or can't be reached.
stutter:
  text: Leave out of a name what its module, class or type already says.
  reason: The repetition makes each use longer, and no clearer.
name-case:
  text: Write names in the case that the language and the project use, such as snake_case or camelCase.
  reason: Readers guess and search for names by the pattern.
  case of: name-style
name-prefix:
  text: Give related names the prefix or suffix that the project uses for their kind.
  reason: They then sort together, and can be found by it.
  case of: name-style
same-term:
  text: Use the same term for the same thing as the rest of the project does.
  reason: Readers take a second term for a second thing, and a search misses it.
  case of: name-style
name-style:
  text: Name new things in the same style, and with the same terms, as the code around them.
  reason: Readers guess and search for names by the pattern.
  broad: true
name-true:
  text: Keep a name true to what the code does, and rename it when that changes.
  reason: A name that promises something else misleads everyone who doesn't read the body.
  case of: name-unclear
name-unclear:
  text: Replace an unclear name with one that says what the thing holds or does.
  reason: The name is all that a reader sees at the place of use.
  case of: name-other
  broad: true
name-other:
  text: Choose a name that says exactly what the thing holds or does.
  reason: The name is all that a reader sees at the place of use.
  broad: true

# Comments and documentation
obvious-comment:
  text: Leave out comments that only repeat what the code says.
  reason: They add nothing, and go out of date.
stale-comment:
  text: Update comments and docstrings together with the code that they describe.
  reason: A comment that is wrong is worse than none.
todo-link:
  text: Mark each workaround and piece of unfinished work with a TODO that links to its issue.
  reason: Otherwise nobody knows whether it is still needed.
cite-source:
  text: Name the source of a copied value, rule or algorithm in a comment, with a link.
  reason: Whoever has to check or update it needs the original.
  case of: why-comment
since-version:
  text: Say in its documentation from which version on a new or changed feature is available.
  reason: Readers may be on an older one.
  case of: add-docs
doc-default:
  text: Document each option's default and the values that it takes.
  reason: Users otherwise have to read the source to set it.
  case of: add-docs
doc-params:
  text: Describe the parameters, the return value and the errors in a function's doc comment.
  reason: Callers shouldn't have to read the body.
  case of: doc-comment
doc-comment:
  text: Give each public function, type and field a doc comment that says what it is for.
  reason: Callers shouldn't have to read the body.
why-comment:
  text: Explain in a comment why code that isn't obvious is there.
  reason: The next reader won't have seen the review.
docs-for-user:
  text: Write documentation for the user, and leave out implementation details.
  reason: Users need to know what to do, and the details change.
changelog-wording:
  text: Write changelog entries for users, and say what changes for them.
  reason: They read it to learn whether an upgrade affects them.
changelog:
  text: Record each change that users will notice in the changelog.
  reason: That is how they learn of it.
example-short:
  text: Keep each example short and realistic, with only what it is meant to show.
  reason: Readers can't tell which parts of a long one matter.
add-example:
  text: Show a working example in the documentation of a feature.
  reason: Readers copy an example sooner than they work out a description.
example-runs:
  text: Make each example in the documentation complete, and able to run as it is written.
  reason: Readers copy it as it is.
docs-link:
  text: Link to the page that explains a term or feature where the documentation mentions it.
  reason: Readers can then follow up without searching.
docs-one-place:
  text: Keep each explanation in one place, and link to it instead of repeating it.
  reason: Copies in the documentation drift apart.
docs-short:
  text: Keep documentation short, and cut what readers don't need.
  reason: What matters is otherwise lost among the rest.
valid-links:
  text: Write links so that they stay valid, and check where they lead.
  reason: A dead link leaves the reader stranded.
define-term:
  text: Explain a term or acronym where it first appears, or use a plainer word.
  reason: Newcomers don't know the project's jargon.
doc-limits:
  text: Document a feature's limits, requirements and side effects where users will look for them.
  reason: They otherwise find out by failing.
  case of: add-docs
active-voice:
  text: Write documentation in the active voice and the present tense.
  reason: It is shorter, and says who does what.
code-format:
  text: Format the names of code, commands and options as code in prose.
  reason: Readers can then tell them from ordinary words.
capitalize:
  text: Capitalize names, headings and messages as the project and each product's owner do.
  reason: Mixed spellings look careless, and defeat a search.
typo:
  text: Check the spelling and grammar of comments, messages and documentation.
  reason: Mistakes distract readers, and defeat a search.
reword:
  text: Reword a sentence of the documentation that readers could misread.
  reason: They have only the text to go on.
  broad: true
add-docs:
  text: Document behaviour that users will rely on, in the same change that adds or alters it.
  reason: Users can't find what isn't documented.

# Dependencies and changes
pin:
  text: Pin dependencies, actions and images to an exact version.
  reason: A build then gives the same result next month.
current-version:
  text: Use the current version of a dependency, action or API when you add it.
  reason: An old one starts out with known faults, and an upgrade that is already due.
version-once:
  text: Declare a dependency's version in one place, and refer to it everywhere else.
  reason: Two declarations sooner or later name two versions.
dev-dependency:
  text: Declare what only tests and tools need as a development dependency.
  reason: Users then don't have to install it.
no-dependency:
  text: Don't add a dependency for what the standard library or a few lines can do.
  reason: Each one has to be trusted, updated and shipped.
unrelated:
  text: Keep unrelated changes out of a pull request.
  reason: They hide the real change from reviewers, and can't be reverted by themselves.
generated:
  text: Change the source of a generated file and regenerate it, instead of editing it.
  reason: The next run overwrites the edit.
license:
  text: Start each new source file with the project's license header.
  reason: The license has to travel with the file.
whitespace:
  text: Use blank lines and spaces as the surrounding code does, and end each file with a newline.
  reason: Stray whitespace clutters this diff and the next.
  case of: formatter
parens:
  text: Add parentheses where the order of operators isn't obvious.
  reason: Readers shouldn't need a table of precedence.
braces:
  text: Put braces around the body of every branch and loop.
  reason: A line that is added later then lands inside it.
  case of: formatter
line-length:
  text: Keep lines within the project's length limit.
  reason: Long lines are hard to read, most of all in a diff.
  case of: formatter
formatter:
  text: Format code in the project's style, and run its formatter and linter before you ask for review.
  reason: Reviewers can then attend to what tools can't see.

# Builds and data
ci-scope:
  text: Run a CI job only for the changes and branches that it concerns.
  reason: Needless jobs cost money, and delay every other one.
shell:
  text: Quote variables in shell scripts, and stop at the first error.
  reason: A space in a value or an unnoticed failure otherwise does damage.

# User interfaces
i18n:
  text: Put text that users see through the translation system, as whole sentences.
  reason: Text that is hard-coded or pieced together can't be translated.
a11y:
  text: Give interactive elements an accessible name, and make them work by keyboard.
  reason: People who use a screen reader or no mouse are otherwise locked out.
design-tokens:
  text: Style with the design system's tokens and classes instead of raw values and inline styles.
  reason: Themes then apply everywhere.
memoize:
  text: Memoize what a component would otherwise make anew on every render.
  reason: A new object each time renders its children again.
hook-deps:
  text: List exactly what an effect or a memo reads as its dependencies.
  reason: A missing one leaves it stale, and a needless one runs it again.

# What fits nothing narrower
consistent:
  text: Do a thing in the way that the rest of the codebase already does it.
  reason: A second way has to be learned and maintained too.
  broad: true
