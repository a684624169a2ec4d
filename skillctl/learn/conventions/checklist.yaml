# Requests that reviewers make in any project, and the wordings by which each is known.
#
# A cue is words in a row, each with -s, -ed or -ing too:
#
#   a|b      either word                 ..       up to two other words; quoted code counts as one
#   a-b      a phrase                    ...      up to six
#   a*       any word that starts so     {name}   one of `words`
#   `        where quoted code starts    a & b    and b is in this sentence, one next to it, or the file's path
#
# A `fault` names what is wrong. A `remedy` names what to do, so it counts only in a suggestion or at the start of a
# sentence, and not where it is refused or doubted. A sentence with a cue from `unless` doesn't count.
#
# A sentence counts for the first of its items that recurs, so narrower items come first. An item that is a `case of`
# another, further down, lends it its sentences. A `broad` item sinks, and goes if one of its cases is listed.

words:
  add: add|write|include|need|missing|deserve|leave|put|worth|warrant|lack|have-a|have-some|get-a|like-to-see|love-to-see|call-for|could-use|benefit-from
  move: extract|move|pull|factor|refactor|split|break|broken|put|abstract|lift|hoist|separate|encapsulate
  unit: function|method|helper|util|utility|func|fn|subroutine
  drop: remove|delete|drop|get-rid|clean-up|cleanup|take-out
  avoid: avoid|don't-use|do-not-use|not-use|not-to-use|never|shouldn't|should-not|let's-not|please-don't|please-do-not|we-not|rather-not|instead-of|rather-than|remove|replace|get-rid-of
  nil: "null|nil|undefined|nullptr|`None`"
  error: error|exception|err|failure
  secret: secret|password|credentials|api-key|private-key|access-token|auth-token|sensitive|pii
  ask: should|shouldn't|could|can|can't|please|let's|maybe|would|must|need-to|better-to|i'd|worth|consider|perhaps|suggest|recommend|propose|why-not|possible-to|sense-to|want-to|good-to|nice-to|about|mind
  use: use|prefer|switch-to|go-with|stick-to|stick-with|leverage|utilize|how-about|what-about|rely-on|why-not|replace-with|replace-by|change-to|change-this-to
  needless: unnecessary|redundant|unneeded|needless|superfluous|useless|pointless|no-need-for|no-need-to|don't-need|do-not-need|do-we-need|do-we-really-need
  unneeded: unnecessary|redundant|unneeded|superfluous|useless|pointless|not-needed|not-necessary|not-required|isn't-needed|isn't-necessary|overkill|be-removed|be-dropped|be-omitted
  unclear: confusing|misleading|ambiguous|vague|unclear|cryptic|not-clear|isn't-clear|not-obvious|hard-to-understand
  good: nice|good|great|helpful|useful|help|welcome|valuable|appreciated|cool
  cost: expensive|slow|slower|costly|wasteful|inefficient|overhead|performance|perf|faster|cheaper|efficient|performant|cost|optimize|optimization
  name: name|rename|call-it|call-this|be-called
  rename: rename|call-it|call-this|name-it|name-this|be-called|be-named|better-name|different-name
  mention: mention|document|note|state|explain|clarify|describe|specify|say|call-out|point-out|indicate|highlight
  docstring: docstring|doc-string|javadoc|java-doc|jsdoc|tsdoc|godoc|go-doc|rustdoc|doc-comment|docblock|phpdoc|kdoc|doxygen
  docs: docs|documentation|readme|md|mdx|rst|adoc|asciidoc
  test: test|spec|testcase|unittest|e2e

items:
  # Tests
  - text: Write similar test cases as one parameterized or table-driven test.
    reason: A new case is then one line, and the setup is written once.
    remedy:
      - parameterize|parametrize|parameterise|parameterizedtest ... test|case
      - test|pytest ... parameterize|parametrize|parameterise|parameterization|parametrization|parameterizedtest
      - table-driven|table-test|it.each|`test.each
      - dataprovider|data-provider|subtest|test-cases-in-a-table
      - parameterize|parametrize|parameterise|parametrization|parameterized & {test}
  - text: In tests, wait for the condition itself instead of sleeping for a fixed time.
    reason: A fixed wait is slow when it is too long, and flaky when it is too short.
    case of: deterministic
    fault:
      - sleep|waitfortimeout|settimeout|fixed-wait|fixed-delay|arbitrary-wait ... test|flaky|flakiness|flake|eventually|waitfor
      - test|flaky|flakiness|flake ... sleep|waitfortimeout|fixed-wait|fixed-delay
      - time-based-wait|waitfortimeout|thread.sleep|time.sleep ... instead|avoid|need|test|rather
      - "{avoid} .. sleep|waitfortimeout"
      - sleep|time-based|fixed-delay|fixed-wait|hardcoded-wait|arbitrary-timeout & {test} & avoid|instead|flaky|need|poll|rather|remove|why|problematic|better
    remedy:
      - wait-for-condition|poll|eventually ... instead-of|rather-than & {test}
  - text: Undo what a test changes, in a teardown that runs even when it fails.
    reason: State that is left behind makes other tests depend on their order.
    case of: deterministic
    remedy:
      - clean-up|cleanup|restore|reset ... after .. test
      - t.cleanup|aftereach|teardown|addcleanup|tmp_path|t.tempdir|t.setenv
    fault:
      - leak|affect|pollute|interfere .. other|subsequent|later|between|across tests
  - text: Keep tests off the network and away from real services.
    reason: They otherwise fail for reasons outside the change.
    case of: deterministic
    fault:
      - test ... real|live|external|actual network|api|url|service|endpoint|server|request|internet
      - real|live|external|actual network|api|url|service|endpoint|request ... in .. test
      - network|internet|http-call|download ... in|from .. test
  - text: Keep tests deterministic, so that timing, order and the environment can't change their result.
    reason: A test that fails now and then teaches everyone to ignore failures.
    id: deterministic
    fault:
      - is|be|seems|looks|become|make|cause|introduce|lead-to|prone-to|avoid|prevent ... flaky|flakey|flakiness|flake
    remedy:
      - make|keep|be ... deterministic|reproducible & {test}
      - fixed|set .. seed
  - text: Test the real code, and mock only what lies outside it.
    reason: A test of a mock passes whatever the code does.
    fault:
      - "{avoid} .. mock|stub|mockito"
      - too-much|too-many|so-much|over|excessive|heavily .. mock
      - why|no-need-to|don't|do-not|don't-need-to|do-we-need-to .. mock|stub
      - mock .. {unneeded}
  - text: Test behaviour through the public interface, not the internals.
    reason: Such a test survives a refactoring, and shows what users rely on.
    fault:
      - test|touch|patch|access|assert|rely ... internals|implementation-detail|private-method|private-function|private-field|internal-state & {test}
    remedy:
      - test ... through|via .. public
  - text: Make sure that a test fails when the behaviour that it covers is broken or reverted.
    reason: A test that can't fail only looks like protection.
    case of: exact
    fault:
      - test|assertion|this ... pass ... even-if|even-without|even-when|even-with|regardless|without-the-fix|without-this-change|without-the-change|without-your & {test}
      - test .. still pass
      - test|assertion|spec .. can't|cannot|never|wouldn't|won't|doesn't|does-not .. fail
      - doesn't|does-not|not|isn't|aren't|don't .. test|exercise|stress anything|what|the|any|much & {test}
      - is|are|does .. actually|really test|exercise
      - never .. exercised
      - test .. doesn't|does-not|don't .. assert|verify|check|prove anything
      - test would|will also|still|always pass
  - text: Use the assertion that is made for the check, instead of a generic or hand-written one.
    reason: It says what is meant, and its failure shows the values.
    remedy:
      - "{use}|replace|be|with .. ` assert*|expect_*|require.equal|require.len|require.empty|require.noerror|tobe*|tohave*|toequal*|tomatch*|tothrow* & {test}"
      - "{use} assertj|testify|asserte*|assertt*|assertr*|asserti*|assertn*|pytest.raises"
      - "` assert* ... ` ... better|instead|readable|clearer & {test}"
  - text: Make a test assert the exact outcome that it is about, such as the value, the message or the side effect.
    reason: A loose assertion also passes when the code is wrong.
    id: exact
    remedy:
      - assert ... exact|specific|actual|entire|whole|full .. value|message|error|exception|output|content|result|type|string|response
      - assert|verify .. on|that|the|against .. error|exception message|type|text
      - test ... check|verify|assert ... exact|actual|specific .. value|message|error|output|content|result
      - more-specific|stronger|stricter|more-precise|explicit|tighter assertion|matcher
      - test ... {ask} .. assert|verify on|that|the|against|it|this|we
      - add|need|missing|use-an|could-use .. assertion ... test|value|result|output|response|for|that
      - "{ask} .. check .. exact"
      - "{ask} ... assert that|on|the|against|it|this|here|for & {test}"
      - "{add}|another|an .. assertion & {test}"
      - "{ask} ... also .. check|verify|assert that|the & {test}"
      - be asserted
      - assert ... error .. message|type
      - test|check|verify the .. error|exception type|message
    fault:
      - assertion|test .. too|very|pretty .. weak|loose|vague|broad
    unless:
      - assert ... instead-of|rather-than .. throw|return|error
  - text: Share the setup of tests through fixtures and test helpers.
    reason: Each test then shows only what is special about it.
    remedy:
      - "{move}|{use}|reuse|create|make ... fixture|beforeeach|test-helper|test-util|setup-method|setup-function"
  - text: Name each test after the behaviour that it checks.
    reason: The name is what a failure shows first.
    remedy:
      - rename|name|call .. test|testcase ... something|to|after|more
      - test-name|test-title|test-description|name-of-the-test|name-of-this-test
  - text: Give each scenario a test of its own.
    reason: A failure then says which one broke.
    remedy:
      - split|break|separate|move|make ... separate|own|two|multiple|individual|distinct .. test|testcase
      - be|into|as|in .. separate|its-own|their-own|a-new .. test
      - multiple|separate|smaller|individual tests ... than|instead
  - text: Put a test in the file or suite that covers the same code.
    reason: It is then found, and run, with the others.
    case of: test
    remedy:
      - test .. should|could|can .. go|live|be-moved|belong|be-in|be-placed|be-added-to
      - move|place|put .. test ... to|in|into|inside|under ... file|directory|folder|suite|`
      - add this|these|the|your test to|in|inside|under
    unless:
      - separate|own file
  - text: Keep tests small, and leave out cases and setup that other tests already cover.
    reason: Each extra line has to be read, run and maintained.
    fault:
      - test ... {unneeded}|too-verbose|too-complex|too-long|already-covered|already-tested
      - "{needless} .. test"
      - don't|do-not think ... need ... test
      - instead-of|rather-than .. new|separate test
    remedy:
      - simplify|minimize|reduce|merge|combine|consolidate .. this|the|these .. test
      - extend|add-to|edit|modify|reuse .. existing|original test
  - text: Keep branches and calculations out of tests, and write the expected values out.
    reason: A test with logic can be wrong in the same way as the code.
    fault:
      - logic|conditional|branching|loop in .. test
  - text: Test the edge cases and error paths too, not only the happy path.
    reason: That is where regressions hide.
    case of: test
    remedy:
      - test|cover ... edge-case|corner-case|negative|invalid|failure-case|failure-condition|failure-path|failure-scenario|unhappy|error-case|error-path|error-scenario|boundary
      - negative|edge-case|failure|error-case test|testcase
      - test|case with|for|where|when|of ... empty|null|nil|zero|malformed|unicode|non-ascii|overflow|throws|fails|exception|error-handling|missing & {test} & add|have|also
  - text: Add a test for each new behaviour and each fixed bug.
    reason: Without one, a later change can break it unnoticed.
    id: test
    remedy:
      - add|write|need|missing|deserve|warrant|lacks|like-a|like-to-see|love-to-see|call-for|could-use|benefit-from|have-a|get-a|include-a .. test|testcase|unittest|test-coverage|specs-for
      - add|write a|some|an|another|more ... test|testcase for|that|to|case|which|where|with
      - cover ... by|with|in .. test
      - should|needs-to|must .. be .. tested
      - can|could|should|please|let's we|you|also .. test this|that|the|for|with
      - add|write|introduce|have|want|see ... unit-test|regression-test|integration-test|e2e-test|test-coverage|test-case
      - nice|good|great|helpful|important to .. test|have-tests|have-a-test
      - add .. couple|few .. test
      - test .. should|must|needs-to .. be added
      - a test .. would|could .. nice|good|great|help|useful
      - add ... to the|our .. test
      - should|could|can .. be .. covered|tested
      - "{add}|want|require|have|see|throw-in|maybe|extend .. unit|regression|integration|e2e|new|more|some test"
      - worth .. test
      - "{add}|improve|increase .. coverage"
      - should|please|let's|can-we|could-we|can-you|could-you|need-to|good-to|nice-to .. test|exercise this|that|these|the|both|all|some|it|a|with|for|what & {test}
      - also test|cover
      - add|include .. case|scenario for|where|with|when|that & {test}
      - test|coverage .. please
      - add|write a|an|some ... test & {test} & please|can|could|should|let's|need
      - add ... regression|coverage & {test}
      - need|want an|a ... test ... too|as-well|also
      - try|be testing
      - variation|version of this test
      - create|need|want .. test-case|testcase
      - ensure|make-sure ... is|are .. tested|covered
      - test .. would|could .. be .. {good}
    fault:
      - no|without|not-any .. test|coverage for|cover|of
      - is|are there .. test|tests for|that|cover
      - do we have .. test
      - test|coverage .. doesn't|does-not|don't|do-not|only .. cover|test|exercise
      - isn't|not|aren't .. covered|exercised & {test}
      - do|does we .. have .. test|coverage
      - is|are|remains|looks .. untested|not-tested|not-covered-by
      - isn't-tested|isn't-covered
    unless:
      - add .. comment|name|description|note
      - test file|run|name|data|logic|helper|util|directory|folder
      - manual|manually .. test

  # Errors
  - text: Keep the original error as the cause when you wrap or rethrow it.
    reason: Its message and stack trace are what explains the failure.
    case of: swallow
    remedy:
      - preserve|keep|include|pass|chain|attach|propagate|wrap|add .. original|underlying|inner|root|caught .. {error}|cause
      - as the|a|its cause
      - wrap .. {error} with|using|so|in|to
      - error-wrapping|errors.wrap|errors.wrapf
      - raise-from|chain-the-exception|exception-chaining
      - wrap the|this|that {error}
      - "{error} .. be wrapped"
      - preserve|keep .. stack-trace|stacktrace|traceback
    fault:
      - lose|lost|drop|discard|hide|mask ... original|underlying .. {error}|cause
      - lose|lost|drop|discard .. stack-trace|stacktrace|traceback|backtrace
      - hide|mask|lose|swallow .. actual|real|root {error}|cause
  - text: Log the error itself along with the message.
    reason: Its text and stack trace are what explains the failure.
    case of: swallow
    remedy:
      - log .. include .. {error}
      - exc_info|logger.exception
  - text: Catch only the specific exceptions that you expect.
    reason: A catch-all also hides the bugs that you didn't expect.
    remedy:
      - catch|except|rescue ... specific|narrower|particular .. {error}|type|one
      - narrow ... catch|except|exception|rescue|try
      - more specific ... exception & catch
    fault:
      - bare|broad|blanket|generic|naked|wide .. except|catch|rescue
      - catch|rescue .. all|every|generic|general|broad|base|any .. exception|error|throwable
      - "{avoid} .. catch|except|rescue .. exception|throwable|baseexception|standarderror"
      - catch|rescue .. arbitrary|everything
      - rather-than|instead-of .. every|all|any exception
      - catch ... throwable|baseexception
  - text: Put only the code that can fail inside a `try`.
    reason: The handler otherwise catches errors that it wasn't written for.
    remedy:
      - only ... in|inside .. try ... fail|raise|throw
      - move|keep ... out-of|outside .. try
  - text: Don't catch an error that you can't handle. Let it reach the caller.
    reason: The caller knows what a failure means for it.
    fault:
      - "{needless}|don't-add|do-not-use|don't-use|remove|why .. try-catch|try-except|try-block|catch-block"
      - shouldn't|should-not|not be a try-catch
    remedy:
      - let .. {error}|it .. bubble|propagate|throw|crash|fail
      - let the caller|calling ... handle|decide|determine|deal
      - "{error} .. be handled by the caller"
      - bubble up
  - text: Catch the failure of a call that can throw, and handle it there.
    reason: One bad input or lost connection otherwise takes everything down.
    case of: swallow
    remedy:
      - wrap|put|be|surround|go ... in|with|inside .. try-catch|try-except|try-block
      - "{ask} .. try-catch|try-except"
      - "{add} .. try-catch|try-except"
  - text: Check the error or status that a call returns.
    reason: A failure that nobody looks at passes for success.
    case of: swallow
    remedy:
      - check|handle .. return-value|return-code|exit-code|returned-error|status-code|error-return
      - error-check
    fault:
      - ignore|discard .. return-value|return-code|exit-code
      - why|not|aren't|isn't .. check|handle ... {error}|return-value
  - text: Don't swallow an error. Handle it, log it or pass it on.
    reason: A silent failure shows up later, far from its cause.
    id: swallow
    fault:
      - swallow|suppress|ignoring|discard|eat .. {error}
      - "{error} ... swallowed|silently"
      - "{error} is|are|gets|being|be .. ignored|discarded|suppressed|dropped|lost"
      - silently fail|ignoring|swallow|discard
      - fail .. silently
      - silent failure|error
      - empty .. catch|except|rescue
      - unhandled|unchecked .. {error}|rejection
      - not|don't|never .. ignore .. {error}
      - silence|mask .. {error}
      - ignore|drop the|this|these|all|any {error}
      - catch and ignore
      - silently drop|skip
    remedy:
      - log .. {error} ... instead|at-least|rather|before|so
      - at-least|should|please|let's|can-we|could-we .. log|check|handle|propagate the|this|that|these .. {error}
      - "{ask} ... log the|an|this|that|any .. {error}"
      - log ... at-least
      - at-least .. log
      - bubble|propagate|surface .. {error}
      - "{error} ... be .. propagated|bubbled|surfaced|logged|handled"
      - add|need|missing|some .. error-handling
      - "{ask} ... catch ... log it"
    unless:
      - not swallow
  - text: Return an error instead of panicking or unwrapping where a failure can happen.
    reason: The caller can handle an error, while a panic ends the program.
    fault:
      - "{avoid} .. unwrap|panic|log.fatal|os.exit|process.exit|sys.exit|force-unwrap"
      - unwrap|expect ... panic|crash
      - unwrap|panic ... return|propagate .. {error}|result
      - assert|unwrap|exit ... cause|will|would ... panic|crash
      - unwrap ... gracefully|sus|unsafe|dangerous|safe
      - don't|do-not|shouldn't|should-not|never|avoid|not-want-to|instead-of|rather-than|no-need-to .. panic|crash|unwrap|die
      - this|it .. will|would|could|can|may|might .. panic
      - panic|unwrap|exit|abort ... return .. {error}|result
      - unwrap|expect & panic|crash & error|instead|avoid|handle
      - code that may|can|could panic
      - unwrap|`expect` & scared|concerned|worried|avoid|never|don't-use|do-not-use|dangerous|safe|less
      - less|fewer|avoid|prevent panics
    remedy:
      - return .. {error}|result ... not|instead-of|rather-than .. panic|exit|unwrap|crash|fatal*
  - text: Check what can go wrong in production with a real error, not with an assertion.
    reason: Assertions may be switched off, and tell the user nothing.
    fault:
      - assert|assertion ... disabled|dropped|stripped|removed|compiled-out ... release|production
    remedy:
      - "{error}|throw|raise ... instead-of|rather-than .. assert|assertion"
  - text: Assert the assumptions that the code relies on.
    reason: A broken assumption then fails at its source.
    remedy:
      - add .. assert|assertion|debug_assert|dcheck|static_assert|precondition|sanity-check
      - "{ask} .. assert|debug_assert that|it|this|`|here|they|the"
    unless:
      - assert|assertion|precondition|sanity-check|debug_assert & {test}
  - text: Raise the error type that fits the failure, not a generic one.
    reason: Callers can then tell failures apart without parsing messages.
    remedy:
      - specific|custom|dedicated|typed|sentinel|appropriate|own .. {error} type|class|variant
      - throw|raise|return|define|create .. specific|custom|dedicated|typed|sentinel {error}
      - throw|raise ... valueerror|typeerror|illegalargumentexception|illegalstateexception|argumenterror|notimplementederror ... instead|rather
      - "{error} type|class ... specific"
      - our-own|its-own .. {error}
      - "{use}|should-be|throw|raise .. valueerror|typeerror|illegalargumentexception|illegalstateexception|invalidargument*|argumenterror|notimplemented*|notsupported*|unsupportedoperation*|logicexception"
      - throw|raise|use .. different|more-specific|more-appropriate|proper|better {error}
  - text: Either log an error or pass it on, not both.
    reason: It is otherwise reported twice.
    fault:
      - "{needless}|don't|do-not|avoid|not|both .. log|print ... and .. throw|raise|return|rethrow"
      - double|duplicate log|logging & {error}
  - text: Make an error message say what failed, for which value, and what to do about it.
    reason: The message is all that its reader has to go on.
    remedy:
      - better|clearer|descriptive|helpful|informative|meaningful|actionable|specific|useful|friendly|friendlier|nicer|detailed|clear|improve .. {error} message|msg
      - more .. descriptive|helpful|informative|meaningful|actionable|useful|friendly {error}
      - "{error} message|msg ... clearer|descriptive|helpful|informative|actionable|specific|confusing|misleading|unclear|vague|cryptic|mention|include|explain|tell|say"
      - include|add|mention|print|show|put ... in|to|into the|this .. {error} message|msg
      - add|include|provide|give .. context ... {error}
      - raise|throw|give|show|print|return|with|provide a|an .. clear|nice|helpful|friendly|descriptive|meaningful|informative|better|actionable .. {error}|message
      - "{error} message|msg .. should|could|must|needs-to"
      - improve|reword|rephrase the|this .. {error}|warning
      - add|include|put|mention|show|provide|print|output ... name|filename|path|id|value|key|information|info|detail ... in|to|into .. {error}
      - make .. {error}|message ... useful|helpful|clear|clearer|actionable|specific|descriptive|informative
      - "{error}|warning .. should|could|can .. say|tell|mention|include|show|explain|suggest"
      - tell the user & {error}
      - make .. {error} more .. detailed|descriptive|specific|helpful|informative|useful
    fault:
      - "{error} message|msg ... isn't|not .. helpful|clear|useful|actionable|accurate"
  - text: Raise an error on invalid input or an unexpected state, instead of going on with a fallback.
    reason: A wrong result is harder to trace than an early failure.
    remedy:
      - throw|raise|return .. {error} ... instead-of|rather-than .. return|default|fall|log|warn|ignore|continue|silently
      - instead-of|rather-than .. return|default|fall|log|warn|ignore|continue ... throw|raise|fail|error-out
      - fail-fast|fail-early|fail-loudly|fail-hard|hard-error|hard-fail
      - should|let's|better-to|prefer-to|rather|can-we|could-we .. throw|raise|error-out|error|fail ... if|when|for|on ... invalid|unsupported|unknown|unexpected|missing|not
      - "{ask} .. throw|raise a|an .. {error}"
      - "{ask} .. throw|raise|error-out here|instead|if|when|in"
      - should|shouldn't this|we .. throw|raise
      - "{ask} .. return an error ... if|when|instead|for"
      - should|better-to|rather|prefer-to|need-to .. fail|abort|reject if|when|here|on|instead|with|early
      - should|let's|better-to|please|need-to .. throw|raise {error}
      - should .. throw|raise a|an .. {error}
      - throw|raise|return an {error} ... if|rather-than|instead-of & should|please|let's|better|rather|instead
      - should|better-to|better|let's .. throw|error ... immediately|explicit|such-a-case|this-case|that-case
    unless:
      - "` {error}"
  - text: Let smart pointers and containers own memory, instead of raw pointers and manual allocation.
    reason: They free it on every path, and say who owns it.
    case of: release
    remedy:
      - "{use}|be|in|into ... unique_ptr|shared_ptr|make_unique|make_shared|smart-pointer|unique-pointer"
      - std::vector|std::array|std::string ... leak|malloc|new-delete
    fault:
      - "{avoid}|why|no .. raw|naked|bare pointer|new"
      - "{avoid}|instead .. new-delete|malloc|`new`"
  - text: Release memory, files and other resources on every path, including the error paths.
    reason: A leak only shows under load, or after a failure.
    id: release
    remedy:
      - "{use}|in|inside|with|via .. try-with-resources|context-manager|raii|scope-guard|using-statement"
      - close|release|dispose|unlock|free|cleanup|clean-up ... in|with .. finally|defer|ensure-block
      - defer .. close|cancel|unlock|cleanup
      - need-to|should|must|make-sure-to|remember-to|forget-to|please .. close|dispose|free|release the|this|it|these
      - "{ask} .. defer the|this|it|`"
      - need-to|should|must .. be .. closed|freed|released|disposed|cleaned-up
      - always close|release|free|unlock
      - "{use}|add|in|into|need .. `defer|defer-statement|defer-call|finally|try-finally"
    fault:
      - memory|resource|fd|connection|handle|goroutine|descriptor|file|socket leak
      - leak .. memory|resource|fd|connection|handle|goroutine|descriptor|file|socket
      - will|would|could|can|might|may|this .. leak if|when|on
      - never|not .. closed|freed|disposed
      - this|it|we|you .. leak the|a|this|`
      - without .. unlocking|closing|releasing|freeing

  # Missing values and input
  - text: Use optional chaining and null coalescing for values that may be missing.
    reason: They are shorter than a chain of checks, and don't mistake 0 or an empty string for a missing value.
    remedy:
      - optional-chaining|nullish|null-coalescing|safe-navigation|null-conditional|optional-chain
      - conditional-chaining|elvis
  - text: Stand for a missing value with an optional type, not with a special value such as an empty string or -1.
    reason: The type then makes callers handle its absence.
    case of: type
    remedy:
      - "{use}|return|be|make ... an ` option|optional"
      - "{use}|return|be|make an option|optional ... instead|rather|none|null"
      - "{use}|return|be|make .. std::optional|optionallong|optionalint"
  - text: Return an empty collection instead of null.
    reason: Callers then need no special case.
    remedy:
      - return|use|default-to|pass .. empty list|array|slice|map|collection|dict|set|vec ... instead|rather|null|none|nil
  - text: Compare with null explicitly where 0, false or an empty string is a valid value.
    reason: A test of truthiness takes them for missing.
    fault:
      - falsy|falsey & 0|zero|empty|false|null|undefined|none
  - text: Say in its type or annotation when a value can be null.
    reason: The checker can then hold callers to it.
    remedy:
      - mark|annotate|add|make|declare|need|missing|should-be ... nullable|nonnull|notnull
      - should .. be .. nullable
  - text: Leave out checks for what can't happen, such as a null check on a value that is always set.
    reason: They make readers believe that it can.
    fault:
      - unnecessary|redundant|unneeded|needless|superfluous|no-need-for|no-need-to|don't-need|do-not-need|do-we-need|remove .. {nil}|none check
      - "{nil}|none check ... unnecessary|redundant|unneeded|not-needed|not-necessary|isn't-needed"
      - no-need-to|don't-need-to|do-not-need-to check ... {nil}|none
      - never be .. {nil}|none
      - too|overly|unnecessarily defensive
      - can|could|is|when-would|when-can|how-can ... ever|really|actually ... {nil}|none
      - always .. non-nil|non-null|defined|not-null
      - don't|do-not|no need ... handle|check ... {nil}
      - can't|cannot|won't|will-not .. be {nil}|none ... so|here|check|need
      - is|are .. always .. set|present|initialized|defined ... so|need|check|isn't-it
      - "{needless} .. optional-chaining|guard|nullable|optional"
      - is-it .. possible ... be|is {nil}
      - when|why|how|in-what-case|under-what-circumstances would|can|could ... be {nil}|none
  - text: Check a value that can be null or missing before you use it.
    reason: Otherwise the rare case ends in a crash.
    remedy:
      - add|need|missing|do|should|want|worth ... {nil}|none|nullability check|guard
      - check|guard|handle|protect|account .. for|against|if|that|whether ... {nil}
      - handle|consider .. case|if ... {nil}|none
      - keep .. {nil} check
      - null-safe
      - "{ask} .. check ... {nil}"
      - check|verify|ensure|make-sure ... exist|defined|present|not-null|not-nil ... before|first
      - be checked for {nil}
      - "{use}|add .. checknotnull|requirenonnull|requirenotnull"
      - null-check|nil-check the|this|it
    fault:
      - can|could|may|might .. be {nil} ... so|crash|throw|check|handle|guard|case
      - can|could this|it|` ... be {nil}
      - cause|throw|get|risk|potential|possible|avoid|prevent|lead|result ... npe|nullpointerexception|nullreferenceexception|null-pointer|nil-pointer|null-dereference|nil-dereference|null-deref
      - what-if|what-happens-if|what-happens-when ... is .. {nil}|none
      - if|when ... is .. {nil}|none ... crash|throw|panic|fail|raise|segfault
      - can|could|may|might .. be|return .. {nil} & crash|throw|panic|check|handle|guard|raise|error|fail
      - raise|throw|cause .. keyerror|attributeerror|nomethoderror|typeerror ... if|when
      - can|could|may|might .. be {nil}|none & what|need|should|careful|case|so
    unless:
      - can't|cannot|never be
  - text: Check the length of a collection before you index into it.
    reason: An empty or short one otherwise ends in a crash.
    fault:
      - out-of-bounds|out-of-range|indexerror|bounds-check|bound-check|indexoutofboundsexception
      - what-if|what-happens-if|what-happens-when ... array|list|slice|vector .. empty
      - panic|crash|fail|throw ... if|when ... empty|shorter|too-short
    remedy:
      - check .. length|size|len ... before|first
      - check ... bounds|in-range|within-range|not-empty|non-empty|length|len|size ... before|first|access|index
      - check ... within ... bounds|range
  - text: Guard arithmetic and narrowing conversions against overflow.
    reason: A value that wraps around is wrong without any error.
    fault:
      - can|could|may|might|will|would|risk|potential|possible|avoid|prevent|check-for|cause|integer .. overflow|underflow
    remedy:
      - checked_add|checked_sub|checked_mul|saturating_sub|saturating_add
  - text: Validate arguments and settings where they come in.
    reason: A bad value is easiest to explain at the place where it was given.
    remedy:
      - add|missing|do-some|need-some|need-a|should-have|worth .. validation
      - should|please|need-to|let's|can-we|could-we|could-you|can-you|must|better-to|want-to .. validate
      - "{ask} .. check|verify|ensure ... valid|invalid|positive|negative|non-negative|in-range|range|supported|allowed ... value|input|argument|parameter|range|type"
      - "{ask} .. be .. validated"
      - add a check ... valid|invalid|positive|negative|less-than|greater-than|empty|range|ensure|make-sure
      - handle|reject .. invalid|incorrect|malformed|negative .. input|value|argument

  # Security
  - text: Keep secrets and personal data out of logs and error messages.
    reason: Logs are kept long, and read by many.
    fault:
      - log|print|leak|dump|redact|mask ... {secret}|token
      - "{secret}|token ... logged|leaked|exposed|redacted|masked|in-the-logs|in-logs"
    unless:
      - log in|into|out
      - token count|usage|limit
  - text: Don't commit credentials. Read them from the environment or a secret store.
    reason: Whatever is committed stays in history.
    fault:
      - hardcode|hard-code|commit|check-in .. {secret}
      - "{secret} .. hardcoded|hard-coded|committed|in-plaintext|in-plain-text"
  - text: Escape or parameterize untrusted input before it reaches a query, a command or a page.
    reason: Otherwise the input can become code.
    fault:
      - sql|command|shell|code|script|html|template injection
      - injection attack|risk|vulnerability
      - xss|path-traversal|directory-traversal|dangerouslysetinnerhtml
      - not|isn't|aren't .. escaped|sanitized|sanitised
      - unescaped|unsanitized
    remedy:
      - parameterized|prepared|bound query|statement|parameter
      - sanitize|sanitise|escape ... input|user|untrusted
      - need-to|should|must|please .. escape|sanitize|sanitise
      - be .. escaped|sanitized|sanitised
  - text: Check that the caller is authorized for the very resource that it asks for.
    reason: Being signed in doesn't give access to other people's data.
    remedy:
      - add|need|missing|do|should ... authorization|permission|access|auth|ownership check
      - check|verify|ensure ... user|caller .. has|have|is .. permission|access|authorized|allowed
  - text: Grant only the permissions that are needed.
    reason: Whatever is granted can be abused.
    remedy:
      - least-privilege|minimal-permissions|minimum-permissions
      - scope|limit|restrict|reduce|narrow .. permission|privilege
    fault:
      - too|overly .. permissive
      - permission|scope|role|privilege ... too .. broad|wide
      - "{needless}|is-it-necessary ... permission|privilege|sudo|root-access"
  - text: Keep certificate and signature checks on.
    reason: Without them, anyone on the way can pose as the other side.
    fault:
      - disable|skip|turn-off|bypass .. tls|ssl|certificate|cert|signature verification|validation|check
      - insecureskipverify
  - text: Avoid `unsafe` code where a safe form will do, and say why each use is sound.
    reason: The compiler checks nothing inside it.
    remedy:
      - "{add} .. safety comment|note"
    fault:
      - "{avoid}|{needless}|without .. `unsafe`|unsafe-block|unsafe-code|use-unsafe"

  # Logging
  - text: Remove debug output before you ask for review.
    reason: It is noise in everyone else's output.
    case of: unused
    fault:
      - "{drop}|leftover|left-over|stray|forgot|forgotten ... console.log|debugger|print|println|printf|dbg"
      - "{drop}|leftover|left-over|stray|forgot .. debug .. log|statement|output|code|print|line|message"
      - debug|console.log|print ... leftover|left-over|left-in|be-removed
  - text: Log through the project's logger instead of printing.
    reason: Printed output has no level, and can't be filtered or redirected.
    remedy:
      - logger|logging|log|tracing ... instead-of|rather-than|not|over ... print|println|printf|console|stdout|stderr|eprintln|system.out|puts
      - instead-of|rather-than|replace|avoid|don't .. print|println|printf|console|eprintln|system.out|puts ... logger|logging|log
      - "{use} .. logger"
      - "{use} .. logging|log|slog|tracing module|library|crate|package|framework|instead"
    fault:
      - print|console ... not-allowed|to-logging|to-logger
      - instead-of|rather-than .. print|println|printf|fmt|console.log & log|logger|logging
  - text: Choose a log level by who has to act on it. Routine details belong at debug level.
    reason: Needless warnings and errors bury the real ones.
    remedy:
      - log|logged|be|to|use|at|make ... debug|trace|info|warn|warning level
      - should|could|can|maybe|probably .. be .. debug|warn|trace log|instead|rather|message
      - log .. as|at .. debug|info|warn|warning|trace
      - "{use}|to .. log.debug|logger.debug|logging.debug|log.warn|logger.warn|logger.warning"
      - lower|change|reduce|raise|wrong|downgrade .. log-level
      - "{use}|be|make-it|make-this|to .. debug|trace log"
      - "{use} debug|trace|warn|warning ... log|info|level"
      - warn|warning|debug|info|error ... instead-of|rather-than|better-than .. debug|info|warn|warning ... log|level
      - log ... warn|warning|debug|info ... instead-of|rather-than .. debug|info|warn|error
      - "{use}|be|as|at|make-it|make-this|change-to|downgrade-to .. debug|warn|trace|info & log|logger|logging & level|instead|rather|enough|noise|noisy|verbose|user"
      - debug-level|info-level|warn-level|warning-level|error-level|trace-level
      - "{ask} ... log-level|logging-level & debug|info|warn|warning|trace"
    fault:
      - log ... noisy|spammy|too-verbose|spam|noise
      - noisy|spam|flood|pollute .. log
      - noise ... log|console|output
  - text: Put the identifiers and values that explain an event into its log message.
    reason: A message without them can't be traced to its cause.
    remedy:
      - include|add|mention|put ... in|to|into the|this log message|line|statement|entry
      - "{use} structured log|field"
      - log the .. id|name|path|reason|url
      - add|include|put|mention|print ... to|in|into the|this|these .. log
      - useful|helpful|good|nice|idea to log ... `|name|id|path|count
      - log .. should|could .. include|mention|contain|say
  - text: Log a fallback, a skip or an unexpected case instead of passing over it in silence.
    reason: Nobody can otherwise tell that it happened.
    remedy:
      - add|have|emit|print a|an|some .. log|logging|logger
      - "{ask} .. log a|an|this|here|it|something|that|when|if"
      - "{ask} .. emit-a-warning|print-a-warning|log-a-warning"
      - add|emit|print|worth .. warning|warn|log-line|log-message|debug-log|trace-log & user|log|case|if|when
      - "{ask} .. warn the|here|if|when|about|user"
      - should|do ... log ... case|if|when
    unless:
      - log in|into|out
      - warning|warn & {docs}
  - text: Count failures and other events that operators care about in a metric.
    reason: Nobody can alert on what isn't measured.
    remedy:
      - "{add}|emit|record|expose .. metric|counter|gauge|histogram for|here|to|so|that|on"
  - text: Keep the labels of a metric few, and their values bounded.
    reason: Each distinct value makes a new time series.
    fault:
      - cardinality & metric|label|tag|attribute

  # Concurrency and time
  - text: Take locks and wait for other tasks in an order that can't deadlock.
    reason: A deadlock shows only under load, and stops everything.
    fault:
      - can|could|may|might|will|would|cause|lead|risk|potential|possible|avoid|opportunity ... deadlock
    remedy:
      - lock|locking order
  - text: Hold a lock only as long as needed, and do slow work outside it.
    reason: Everything else that needs the lock waits meanwhile.
    fault:
      - hold|held ... lock|mutex|guard ... while|during|across|long|entire|whole
      - while|when .. holding .. lock|mutex
      - lock|mutex contention
      - don't-need-to|no-need-to|shouldn't|avoid|don't hold .. lock|mutex
    remedy:
      - release|drop|unlock .. lock|mutex|guard ... before|early|earlier|first
      - outside|out-of|before-taking|before-acquiring|before-you-acquire .. lock|mutex|critical-section
  - text: Guard state that threads or tasks share, with a lock or an atomic operation.
    reason: A race shows only now and then, and is hard to trace.
    fault:
      - race-condition|data-race|racy|toctou|not-thread-safe|isn't-thread-safe|thread-safety
      - is|are this|it|these .. thread-safe
      - is|be|cause|introduce|there's|have|get|potential|possible|create a .. race
      - accessed|called|modified|written|mutated ... concurrently|multiple-threads|different-threads|multiple-goroutines
    remedy:
      - need|protect|guard|add|use .. a|with|by .. mutex|lock
      - need|require|protect|guard|wrap|under|hold|take|acquire ... mutex|rwlock|synchronization
      - be .. protected|guarded|synchronized ... lock|mutex|mu
      - "{use}|make|be .. atomic|atomicbool|concurrenthashmap|sync.once|call_once"
      - "{use}|take|grab|acquire|need .. lock|mutex here|before|when|while|around|to"
    unless:
      - lock file
      - eliminate|prevent|fix|no|never ... race|concurrently
  - text: Write changes that belong together in one transaction, or atomically.
    reason: A failure halfway otherwise leaves them half done.
    remedy:
      - in|inside|within|into|use a|one|the-same .. transaction & atomic|atomically|single|together|both|rollback
      - be|done|happen|write|update .. atomically
  - text: Invalidate a cache when its source changes, and key it by all that the result depends on.
    reason: It otherwise serves stale or foreign results.
    remedy:
      - invalidate|bust|evict .. cache
      - cache key ... include|unique|contain|depend
    fault:
      - cache invalidation|collision|busting
      - stale .. cache|cached
  - text: Make the order of output deterministic, instead of relying on the order of a map or a query.
    reason: Results otherwise differ from run to run.
    fault:
      - order|ordering|iteration ... not-guaranteed|isn't-guaranteed|non-deterministic|nondeterministic|not-deterministic|random|unspecified
      - doesn't|does-not|not|no guarantee .. order|ordering
    remedy:
      - deterministic|stable order|ordering|output|sort
      - "{add} .. order-by"
  - text: Don't block in asynchronous code. Use the asynchronous call, or move the work to a thread.
    reason: One blocking call stalls every other task.
    fault:
      - block .. event-loop|main-thread|ui-thread|runtime|executor
      - blocking|synchronous|sync .. call|io|operation|i/o ... async|event-loop
      - "{avoid} .. readfilesync|existssync|execsync|writefilesync|block_on"
      - blocking .. call|io|i/o|operation|function & async|event-loop & thread|executor|call
    remedy:
      - spawn_blocking|to_thread|run_in_executor
      - "{use} ... async|asynchronous|non-blocking version|variant|equivalent|api|fs|alternative"
  - text: Await every asynchronous call, or handle its failure.
    reason: Otherwise it runs out of order, and its errors are lost.
    remedy:
      - missing|need|forgot|add|should .. await
    fault:
      - not .. awaited
      - floating|dangling promise
  - text: Run independent asynchronous calls concurrently.
    reason: One after another, their waits add up.
    remedy:
      - "{use}|with|in|via .. promise.all|promise.allsettled|asyncio.gather|join_all|errgroup"
      - run|do|fetch|execute|done|load ... in-parallel|concurrently
      - can|could|should .. parallelize
      - make|send|call ... in-parallel|concurrently
    unless:
      - test|if|when|race
  - text: Pass the caller's context or cancellation token on to the calls that it makes.
    reason: Work that can't be cancelled outlives its request.
    remedy:
      - pass|propagate|thread|plumb|accept|forward .. ctx|cancellationtoken|cancellation-token|abortsignal|abort-signal|context.context
      - pass|propagate|plumb the|a context through|down|from|as|instead
    fault:
      - "{avoid} .. context.background|context.todo"
  - text: Give network calls and waits a timeout.
    reason: Without one, a peer that doesn't answer hangs the caller for good.
    remedy:
      - add|set|need|missing|specify|have|include a|some|an .. timeout|deadline
      - "{use}|with|need .. timeout & context|request|wait|hang|forever"
    fault:
      - has-no|have-no|there-is-no|there's-no|without-a|without-any timeout
      - can|could|may|might|will|would hang|block|wait .. forever|indefinitely
      - wait|block|hang .. forever|indefinitely
  - text: Put a limit on whatever can grow with the input, such as caches, queues, loops and retries.
    reason: Without one, a large or hostile input uses up memory or time.
    fault:
      - unbounded|grow-indefinitely|grow-forever|without-bound|without-limit
      - can|could|may|might|will|would|cause|possible|lead|potential ... infinite|endless loop|recursion
    remedy:
      - "{add}|set|enforce|have|impose a|an|some .. limit|cap|upper-bound|max|maximum"
  - text: Retry transient failures with a backoff.
    reason: Failing at once is fragile, and retrying at once adds to the load.
    remedy:
      - "{add}|{use}|with|implement .. backoff|back-off|jitter|retry-logic|retry-mechanism"

  # Performance
  - text: Fetch or write in one batch instead of one query for each item.
    reason: Round trips grow with the data, and soon cost more than the work.
    case of: once
    fault:
      - n+1 query|problem|issue|select
      - query|request|call|roundtrip|round-trip for|per each|every .. item|row|record|user|element|id|entry
      - n+1
    remedy:
      - in|into|with|use|do a|one single .. query|request|round-trip|roundtrip|transaction
      - can|could|should|let's|please .. batch|pipelined|preload|prefetch
      - "{use}|do|with .. bulk insert|update|create|delete|operation"
      - select_related|prefetch_related|eager-load|bulk_create|bulk_update
      - one|single .. call|request|query ... instead-of|rather-than ... each|every|per|multiple|two
    unless:
      - n+1|select_related|prefetch_related & {docs}
  - text: Filter, count and page in the query, instead of loading every row.
    reason: The table will be larger than it is in tests.
    fault:
      - fetch|load|get|query|list|retrieve|scan .. all|every|entire|whole ... row|record|table|job|user|object|item|service|document & filter|limit|paginate|pagination|large|memory|{cost}
    remedy:
      - "{add}|{use}|support|implement .. pagination"
  - text: Back each new query with a database index.
    reason: A scan that is quick in tests is slow on real data.
    remedy:
      - add|need|missing|have|create an|a .. index on|for
    fault:
      - full-table-scan|sequential-scan|table-scan|seq-scan
  - text: Move work that doesn't change out of loops and hot paths.
    reason: It is otherwise paid for again on every pass.
    case of: once
    remedy:
      - move|hoist|pull|lift|do|compute|define|declare|create|done|initialize ... outside|out-of|before|above .. loop
      - precompile|pre-compile|precompute|pre-compute
      - compile .. regex|regexp|pattern ... once
      - outside|out-of|before|above .. loop & once|every|each|{cost}|move|avoid|again
      - once ... instead-of|rather-than ... every|each|per
      - out the loop
      - move|define|declare|create|creation|definition ... outside|out-of .. loop
    fault:
      - recompute|recalculate|recreate|reparse|re-parse|recompile|re-create|rebuild|create|compute|allocate|compile|parse|calculate ... on|for|in|at every|each .. call|iteration|render|access|request|invocation|time|frame
      - every|each time ... overhead|expensive|slow|wasteful|unnecessary|instead|once
      - no-need-to|don't-need-to|avoid|instead-of|rather-than ... every|each time|call|request|iteration|render & {cost}|once|cache|store|create|compute|calculate
      - call|create|allocate|compile|query|read|parse .. in|inside a|the .. loop & {cost}|once|avoid|instead|outside
      - every|each call|iteration|render|request|row|frame|invocation & {cost} & once|instead|avoid|cache|move
      - hot-path|hot-loop|hot-code & avoid|{cost}
      - don't-need-to|doesn't-need-to|no-need-to ... on|for every|each item|element|iteration|row
  - text: Compute a value once and reuse it, instead of repeating the call or lookup.
    reason: The second call costs time, and may give another answer.
    id: once
    fault:
      - calling|computing|computed|lookup|looking-up|calculating|fetching|fetched|parsing|parsed|evaluated|iterating|querying|not-call|avoid ... twice|two-times|multiple-times|repeatedly
      - double|duplicate|redundant|repeated|second|extra|two .. lookup|computation|calculation|traversal
      - avoid|no-need|redundant|unnecessary .. repeated|redundant|duplicate|second .. call|request|query|read
      - no-need-to|don't-need-to ... twice
      - call|compute|check|do|read|parse|hash|execute|perform|run|iterate|loop|convert|create ... twice|two-times|multiple-times|several-times|over-and-over & once|avoid|cache|store|variable|instead|save|reuse|{cost}
      - avoid|instead-of|rather-than|no-need-to .. recompute|recalculate|refetch|reparse|re-read|re-compute
      - why|you're|you-are|we're|we-are ... twice & call|request|query|read|compute|fetch|get
    remedy:
      - cache|store|save|memoize ... result|value ... variable|instead|avoid|reuse|once
      - can|could|should|maybe|let's|please|worth .. cache|memoize this|it|the|these
      - compute|calculate|call|fetch|read ... only-once|just-once|once-and
      - "{ask} .. cache|memoize ` &  {cost}|every|each|again|once|twice|call"
      - store|save|keep|cache ... local variable|reference & call|twice|avoid|instead|once|again|times
      - "{use}|make|be ... cached_property|lru_cache|functools.cache"
      - can|could|should .. be cached|memoized & {cost}|every|each|again|once|twice|call|loop
    unless:
      - if|when|safe|idempotent
  - text: Do costly work only when its result is needed, after the cheap checks.
    reason: The common case then doesn't pay for the rare one.
    remedy:
      - check|condition|comparison ... first|before|earlier & cheap|cheaper|faster|expensive|{cost}
      - only ... if|when .. needed|necessary|enabled|required|used & {cost}|avoid|compute|allocate|load|create
      - add|have|do a fast-path
      - delay|defer|postpone .. creation|computation|initialization|loading|call|allocation
      - "{ask} ... lazily|lazy-load|lazy-init|lazy-import|lazy-initialization"
      - short-circuit & {cost}|avoid|skip
      - cheap|cheaper|simple check|condition|comparison .. first|before
    fault:
      - even if|when ... not|never|isn't|don't|doesn't .. use|need|enabled & {cost}|compute|allocate|create|load
  - text: Work on the items as they come, without building an intermediate collection.
    reason: The temporary one costs memory and a second pass.
    case of: copies
    fault:
      - "{avoid}|{needless}|without|create .. temporary|intermediate|temp|extra list|array|vec|vector|collection|slice|map|buffer"
      - "{avoid}|{needless}|without .. collect|materialize & vec|list|allocate|allocation|iterator|intermediate|memory"
      - read|load|buffer .. entire|whole|all ... into|in memory
    remedy:
      - single|one pass|loop|traversal|iteration & instead|twice|two|combine|rather
  - text: Reserve a collection's capacity when its size is known in advance.
    reason: It otherwise grows by copying, again and again.
    case of: copies
    remedy:
      - preallocate|pre-allocate|with_capacity|presize|pre-size|initial-capacity
      - reserve & size|capacity|vector|space|upfront|advance|allocation|reallocation & vector|capacity|upfront|allocation|reallocation|size
  - text: Build a long string with a builder or a join, not by repeated concatenation.
    reason: Each concatenation copies all that came before.
    case of: copies
    remedy:
      - "{use} .. stringbuilder|string-builder|strings.builder|stringstream|string-stream|bytes.buffer"
  - text: Avoid needless copies and allocations. Borrow, move or reuse the value.
    reason: Each copy costs time and memory, most of all in hot code.
    id: copies
    fault:
      - avoid|unnecessary|unneeded|needless|extra|redundant|save|no-need-to|don't-need-to|additional|useless|remove|eliminate ... clone|allocation|allocate|alloc|copying|to_owned|to_vec|memcpy
      - avoid|unnecessary|unneeded|needless|extra|redundant|save|additional|useless .. copy
      - clone|copy|allocation|to_string|to_owned ... {unneeded}|waste|wasteful|be-avoided & clone|allocation|memory|move|reference|{cost}
      - don't|do-not|not|without .. have-to|need-to|need clone|copy|allocate
      - this|it|that .. allocates|clones|copies a|an|the|per|every|twice|on|for & avoid|instead|unnecessary|{cost}|without
      - make|create .. copy & avoid|unnecessary|{cost}
      - fewer|less|reduce .. allocation|copies
      - why ... make .. copy
      - "{needless} .. heap"
    remedy:
      - pass|take|taken ... by .. reference|ref
      - "{use}|take|accept .. const-reference|const-ref|std::move|string_view"
      - borrow ... instead|rather
      - "{use}|take|accept|be|make|pass .. stringref|const-ref|const-reference|string_view|std::move"
    unless:
      - copy paste|pasting|pasta
      - git|repo clone
  - text: Use a set or a map for lookups, instead of searching a list.
    reason: A search in a loop is quadratic.
    remedy:
      - "{use}|be|make|to a|an .. set|hashset|map|hashmap|dict|dictionary|unordered_set|unordered_map ... lookup|faster|o(1)|contains|membership|list|array|slice|vector"
      - "{use}|be|make|to|into|as a|an .. set|hashset|hashmap|unordered_set|unordered_map & lookup|{cost}|contains|membership|list|array|slice|vector|vec|duplicate|large"
      - "{use} .. hashset|unordered_set|frozenset"
      - "{use} a map|dict & lookup|{cost}|scale|loop|iterate"
    fault:
      - linear-search|linear-scan|linear-lookup ... slow|expensive|instead|map|set
      - quadratic|o(n^2)|o(n²)|o(n·m) ... lookup|search|contains|includes|set|map|find
      - quadratic|o(n^2)|o(n²)|o(n2)|o(n·m) & set|map|lookup|search
    unless:
      - setting
  - text: Back a change that affects performance with a benchmark.
    reason: Guesses about speed are often wrong.
    remedy:
      - add|run|share|provide|do|need|see|any|post|write .. benchmark
      - have|did|can|could you .. benchmark|measure|profile
      - "{ask} .. benchmark|measure|profile it|this|the|that"
      - include a benchmark
    fault:
      - performance|perf impact|implication|hit & measure|benchmark|numbers|what|how-much

  # Types
  - text: Model structured data with a type of its own, instead of loose strings, tuples or maps.
    reason: The compiler then catches a mix-up, and the fields have names.
    case of: type
    remedy:
      - "{use}|define|create|introduce|make|be|into|have .. newtype|typeddict|dataclass|namedtuple|named-type|dedicated-type|wrapper-type|new-type"
      - struct|class|type|interface ... instead-of|rather-than .. tuple|dict|map|string|pair|array|hash
      - "{use}|be|take|accept ... duration|timedelta|pathbuf|path ` ... instead-of|rather-than"
  - text: Write a variable's type out where it isn't obvious, instead of `auto` or `var`.
    reason: Readers of a diff have no editor to show it.
    fault:
      - "{avoid}|expand .. auto & type|cpp|cc|h|hpp"
      - "{avoid} .. var & java|cs"
    remedy:
      - explicit|actual|concrete type ... auto|var
      - prefer|use explicit types
  - text: Narrow a type with a check or a better signature instead of casting it.
    reason: A cast hides a mismatch from the type checker.
    fault:
      - "{avoid}|without|why|unnecessary|unsafe|do-we-need|don't-need|no-need ... cast|typecast|type-assertion|non-null-assertion"
      - cast|type-assertion ... unnecessary|not-needed|unsafe|redundant|necessary|needed
    remedy:
      - "{use}|add|write .. type-guard|type-predicate"
    unless:
      - auto|static_cast
  - text: Fix what the linter or type checker reports instead of suppressing it.
    reason: A suppression also hides the next real fault at that place.
    fault:
      - "{avoid}|why-is|why-do|why-the|we-need ... ts-ignore|ts-expect-error|eslint-disable|noqa|type-ignore|nolint|suppresswarnings|pylint-disable|rubocop-disable|biome-ignore"
      - "{avoid}|why .. disable|suppress|silence ... lint|linter|eslint|rule|clippy"
      - "{avoid}|why|don't .. ignore|disable|suppress ... warning|lint|type-error & lint|linter|rule|mypy|eslint|clippy|compiler|noqa"
      - ts-ignore|ts-expect-error|eslint-disable|noqa|type-ignore|nolint & why|instead|remove|fix|avoid|rather
  - text: Annotate parameters and return values with their types.
    reason: The type checker and readers both rely on them.
    case of: type
    remedy:
      - add|missing|include|use|specify|provide|have|need .. type-hint|type-annotation|typehint
      - add|missing|specify|explicit .. return-type|typings
      - add|missing|need .. types|typing for|to|on|here
      - "{ask} .. type this|it|these|the-return|the-parameter"
      - be typed
  - text: Use an enum or a union of literals for a fixed set of values, instead of plain strings or flags.
    reason: A wrong value is then caught before the code runs.
    case of: type
    remedy:
      - "{use}|be-an|make|define|create|introduce|into|as-an|consider .. enum|literal-type|union-type|string-union"
      - enum ... instead-of|rather-than|better|clearer
      - be|make|use|into|as .. enum|strenum
      - make|be ... an enum
    fault:
      - stringly-typed
  - text: Give values a precise type, instead of a catch-all such as `any` or a plain string.
    reason: A catch-all switches the type checker off for all that touches it.
    id: type
    fault:
      - "{avoid}|why ... `any`|as-any|any-type"
      - "`any`|as-any ... type-safety|unknown|proper|specific|instead"
      - rather-than|instead-of any ... type
      - type ... rather-than|instead-of any
      - "{avoid}|why .. any|object|mixed|unknown|interface ` & type|typing|typed"
      - type|typed as|of|is .. `any`
    remedy:
      - "{use} .. proper|specific|stricter|concrete|stronger|precise|specialized|narrower type"
      - narrow|tighten .. type|return|this-further
      - more specific|precise|strict|concrete type
  - text: Declare what never changes as constant, final or read-only.
    reason: The compiler then rules out a change by accident.
    remedy:
      - make|mark|declare|can-be|could-be|should-be ... readonly|`final`|`const`|constexpr|immutable|`val`
      - can|could|should .. be final|const
      - const ... instead-of|rather-than|over .. let|var
      - make|mark|declare|be|set ... as const|final|readonly
      - const-correctness|const-qualify
      - make|mark this|it|these|the .. const|final
      - const|final|readonly ... please
      - be made immutable|const|final
    fault:
      - doesn't|does-not|no need|have ... be mutable|mut
  - text: Don't modify arguments or shared objects in place. Work on a copy.
    reason: The caller doesn't expect its data to change.
    fault:
      - "{avoid} .. mutate"
      - mutate .. original|input|argument|caller|passed|shared|props|parameter
      - modify .. original|input|argument|caller|passed ... in-place|side-effect|copy
      - mutable default
      - don't|do-not|shouldn't|should-not|avoid|not|no-need-to ... modify|mutate the .. input|argument|parameter|original|passed
      - mutate & side-effect|unexpected|surprising|dangerous|unsafe|safe|copy|clone
  - text: Work out a value from its source, instead of storing a second copy of it.
    reason: Two copies have to be kept in step, and one day won't be.
    remedy:
      - single|one source-of-truth
    fault:
      - get|go|fall|be|drift out-of-sync
      - keep|kept .. in-sync & manually|hand|two|both|duplicate|forget|easy
      - "{needless}|why ... store|track ... state|field & derive|compute|calculate|already"

  # Interfaces
  - text: Keep what only the implementation needs private.
    reason: Whatever is public has to be supported from then on.
    remedy:
      - make|be|keep|mark|made|stay .. private|unexported|package-private|pub(crate)|non-public
      - can|could|should .. be internal
      - unexport|non-exported|reduce-visibility|reduce-the-visibility|restrict-visibility
    fault:
      - does|do|reason|why ... be|is|this .. public|exported|pub|exposed
      - not|doesn't|don't|no .. need|have .. be public|exported|pub|exposed
      - don't|do-not|shouldn't|should-not|no-need-to|avoid|not-want-to|rather-not .. export|expose
      - don't|do-not|not think ... need|should ... exposed|exported|public
      - implementation-detail ... expose|public|leak
      - need|have to be .. public|exported|pub|exposed & does|do|why|not|doesn't
      - should-not|shouldn't|not .. be .. public|exported|exposed|part-of-the-public
      - "{avoid}|don't .. make .. public"
      - why .. export|expose
      - don't think ... want|need|should .. expose|export
      - leak ... public api|interface
    unless:
      - private method|function|helper|key|repo|network
  - text: Say in each deprecation what to use instead.
    reason: Users can then move on without searching.
    case of: compatible
    remedy:
      - deprecated|deprecation ... point|link|mention|say|suggest ... replacement|alternative|instead|new
      - "{add}|mark|annotate ... deprecated|deprecation tag|annotation|note|notice|attribute|comment"
      - mark .. as deprecated
  - text: Keep the released interface working. Deprecate the old form before you remove or change it.
    reason: Users' code and settings rely on it.
    id: compatible
    fault:
      - is|be|it's|that's|isn't|like|introduce|cause|avoid .. breaking-change
      - break .. existing|backward|backwards|compatibility|bc|downstream|users|consumers|clients|public
      - signature|api|interface .. cannot|can't|shouldn't|should-not .. changed|modified
      - non-backward|not-backward|not-backwards|backward-incompatible|backwards-incompatible
      - backward|backwards compatibility|compat .. broken
      - can't|cannot|shouldn't|don't|not .. change|remove|rename ... signature|public|released & public|api|break|user
      - break .. api|abi|plugin|extension|someone|anyone|people|existing-user|serialization
      - is|be|it's|that's|like|technically a ... breaking
      - breaking-change for
      - isn't|makes ... a breaking-change
      - without breaking ... compatibility|serialization|api|existing|user
    remedy:
      - keep|maintain|preserve|need|for|ensure|retain ... backward|backwards compatibility|compatible|compat
      - deprecate ... first|instead|before|rather
      - add|need|emit .. deprecation warning|notice|period|cycle
      - avoid|without|not breaking ... existing|user|api|workflow|client|consumer|change
      - better|backward|backwards compatibility ... add|keep|should
      - "{ask} ... keep ... old|existing|previous|original .. name|signature|behavior|behaviour|default|method|api"
      - is this .. backward|backwards compatible
      - "{ask} .. deprecate this|it|the|these|`"
      - keep|preserve|retain|maintain .. existing|current|old|previous|original behavior|behaviour
      - without .. introduce .. breaking-change
      - make|keep|remain|stay|be ... backward|backwards compatible
    unless:
      - not|no .. breaking
      - won't|doesn't|wouldn't|not break
  - text: Use the replacement of a deprecated API in new code.
    reason: Each new use makes the old one harder to remove.
    fault:
      - is|are|been|being .. deprecated ... use|instead|avoid|favor|favour|replace
      - "{avoid}|using|don't .. deprecated|legacy .. api|method|function|syntax|field|option|class"
      - deprecation warning for|about|from
      - is|are|been|was|we've|we-have|getting .. deprecated & please-use|should-use|can-use|let's-use|instead|switch
      - moving|migrating away from & new|use|instead
  - text: Pass named options instead of many positional or boolean arguments.
    reason: A call then says what each value means.
    remedy:
      - "{use}|make|pass|take|accept|be|into ... options-object|options-struct|config-struct|keyword-argument|keyword-only|named-argument|named-parameter|keyword-args|options-bag|params-object|object-parameter"
      - make|be .. an options argument|parameter|param
      - group|combine|move|bundle|put|wrap ... parameter|argument|param|args|these ... into|in|to a|an .. struct|object|dataclass
      - options-object|options-struct|functional-option|kwargs-only
    fault:
      - too-many|lot-of|so-many .. parameter|argument|param|args
      - "{avoid} .. boolean|bool|positional parameter|argument|param|args"
      - unnamed|nameless|positional .. argument|boolean|parameter & hard|avoid|read|unclear|confusing
  - text: Pass a function only what it needs, and leave out parameters that it can work out itself.
    reason: It is then easier to call, and to test.
    fault:
      - instead-of|rather-than passing .. whole|entire|full
      - parameter|argument|param .. {unneeded}
      - "{needless} .. parameter|argument|param"
    remedy:
      - just|only pass ... instead|rather|need
  - text: Put new or risky behaviour behind a flag that is off by default.
    reason: Users then get it only when they ask for it.
    remedy:
      - behind|under|gate|guard ... feature-flag|feature-gate|a-flag|feature-toggle|experimental-flag
      - be|make|made .. opt-in
      - be|it|this .. disabled|off by-default
      - "{add}|{use}|introduce|have|keep a .. feature-flag|feature-gate"
      - default ... to|be false|off|disabled & flag|feature|opt|enable|experimental
      - guard|gate|protect ... by|on|with|under|behind ... feature|flag
      - hide|put ... behind ... option|setting|experimental
  - text: Guard code for one platform or optional feature with its build condition.
    reason: Other builds must still compile, and not pay for it.
    remedy:
      - guard|wrap|behind|inside|under|gate ... ifdef|ifndef|preprocessor|buildflag|build-flag|build-tag|cfg|if-defined
  - text: Don't add a setting or flag until users need the choice.
    reason: Each one has to be documented, tested and supported for good.
    fault:
      - "{needless}|don't-want|avoid|rather-not ... new|another|separate|extra|more|this|a flag|option|setting|knob|env-var|environment-variable|config"
      - too-many .. flag|option|setting|knob
  - text: Read settings through the project's configuration, not from environment variables at the place of use.
    reason: All settings can then be found, checked and overridden in one way.
    fault:
      - instead-of|rather-than|avoid|don't-use|not-use|don't-want|don't-read ... env-var|environment-variable|env-variable|process.env|os.environ|getenv & config|configuration|setting|settings
    remedy:
      - env-var|environment-variable|env-variable ... be|move|go ... to|in|into ... config|configuration|settings
      - move|put|add ... env-var|environment-variable|env-variable ... config|configuration|settings
  - text: Give an option a sensible default, so that most callers can leave it out.
    reason: The common case then needs no setup.
    remedy:
      - "{add}|provide|set|have|give|use a|an|some .. default value|for|here|so|to|of"
      - sensible|sane|reasonable default
    unless:
      - "{add}|document|mention ... default & {docs}"
  - text: Make values that differ between deployments configurable instead of hard-coding them.
    reason: Changing one then needs no release.
    remedy:
      - make|be|made ... configurable|overridable|customizable
      - "{ask} ... be|make|add|expose|into ... config|configuration|command-line|cli option|setting|parameter|value|flag"
      - allow|let .. user ... configure|override|customize
    fault:
      - hardcode|hard-code ... config|configuration|configurable|env|environment|setting|url|port|host|region
      - config|configuration|env|environment|setting ... instead-of|rather-than .. hardcode|hard-code
      - url|path|port|host|region .. hardcoded|hard-coded
      - hardcode|hard-code & configurable|configure|override
      - shouldn't|should-not|not be hardcoded|hard-coded
      - doesn't-seem|isn't|not configurable & why|should|could|can|please
  - text: Give magic numbers and repeated literals a named constant.
    reason: The name explains the value, and there is one place to change it.
    fault:
      - magic .. number|string|constant|literal
      - where does|did ... number|value .. come from
      - magic value
      - hardcode|hard-code & constant|const|consts
      - "{avoid} .. hardcode|hard-code .. number|string|literal"
    remedy:
      - "{move}|make|define|use|be|create|declare|add|introduce|store|turn ... a|an|to|into|as|in|named|shared constant"
      - "{move}|make|define|create|declare ... a|into const"
      - constant ... instead-of|rather-than
      - be|use|as|into|in a|an|some .. const|constant
      - "{use} .. constants|consts"
      - "{use} the constant"
      - extract|factor|pull|move|define ... static|named|global variable|value
      - named constant
      - extract|make|define|create .. constants
      - candidate for a constant
      - add|use a|class .. constant
    unless:
      - constant time
      - const reference|ref|pointer|function|method
      - magic value & property|setting|sentinel
  - text: Look a value up where it is defined, or pass it in, instead of hard-coding it.
    reason: A copy of it is wrong as soon as the original changes.
    fault:
      - don't|do-not|not|avoid|shouldn't|never|instead-of|rather-than|remove|no-need-to .. hardcode|hard-code
      - hardcode|hard-code & fragile|brittle|dynamic|dynamically
    unless:
      - hardcode|hard-code & {test}
  - text: Make code and scripts work on every supported platform, Windows included.
    reason: Paths, shells and system calls differ between them.
    fault:
      - won't|not|doesn't|wouldn't|break|fail ... on windows|macos|mac|linux|all-platforms|other-platforms
      - bash|sed|grep ... doesn't-exist|not-available|isn't-available|not-installed|don't-have
    remedy:
      - cross-platform|portable|platform-independent|platform-agnostic
  - text: Behave as the specification or the implementation that you mirror does.
    reason: Users expect the same behaviour from both.
    remedy:
      - match|follow|align-with|consistent-with|comply-with|conform-to|mirror .. spec|specification|rfc|upstream|reference-implementation
    fault:
      - according-to|per|by .. spec|specification|rfc & should|must|need
      - spec|specification|rfc says|requires|states|mandates
    unless:
      - spec & {test} & rb|cy|ts|js
  - text: Use only what the oldest supported version of the language and of each dependency has.
    reason: Users on that version are otherwise broken.
    fault:
      - only .. available|supported|added|introduced|exist since|in|from|on .. version|python|java|node|go|c|php|ruby|rust|macos|ios
      - we .. still support
      - break|fail|not-work|won't-work|not-available ... older|old .. version|python|node|compiler|browser|cmake|release
    remedy:
      - msrv|minimum-supported|oldest-supported|lowest-supported
  - text: Make a change in every place that mirrors it, such as the other backends, variants and copies.
    reason: What is changed in one of them alone drifts apart.
    remedy:
      - same change|fix|update|thing ... for|in|to|on ... other|too|also|as-well|`
      - make|apply|do|need the same change|fix|update
      - change|fix|this ... also|too .. be .. applied|made|reflected|replicated|mirrored|ported
      - replicate|mirror|port this|these|the change|fix
      - change ... be .. applied|replicated|mirrored|reflected ... too|as-well|also
      - also .. add|update|change|fix|do|apply ... other|corresponding|equivalent|sibling .. backend|provider|platform|implementation|variant|language|version|driver|client|place

  # Structure
  - text: Return early instead of nesting conditions.
    reason: The main path then reads straight down.
    remedy:
      - early-return|return-early|exit-early|early-exit|guard-clause|bail-early|bail-out-early|early-continue|early-out
      - invert|flip|reverse .. condition|if|check ... return|continue|nest|indent
      - return|exit|bail|continue .. early|immediately|right-away
      - drop|remove|without|skip|omit the|this|an .. else
      - outdent|unindent|dedent|unnest|un-nest
    fault:
      - reduce|avoid|less|deep|deeply|too-much|too-many|minimize|save|remove|flatten ... nesting|nested-if|nested-condition|nested-conditional|indentation-level|level-of-indentation
      - "{avoid}|no-need-for|unnecessary|redundant .. `else`|else-block|else-branch|else-clause"
      - deeply|very|too|heavily .. nested
      - nested if|ifs|conditional|condition|else & hard|avoid|reduce|readability|read|simplify|instead|flatten|antipattern
      - reduce|less|save|avoid|decrease|minimize .. indent|indentation|nest|depth
    unless:
      - ternary|object|directory|folder|struct|key
  - text: Write a nested or long ternary as plain branches.
    reason: It is hard to read, and easy to get wrong.
    fault:
      - nested|chained|complex|long|double .. ternary
      - ternary ... hard|difficult|confusing|unreadable
  - text: Use a switch or match for a choice between many cases, and cover them all.
    reason: A case that is added later can't then be missed.
    remedy:
      - "{use}|be|into|as|with a|an .. switch|`match`|match-statement|match-expression|case-statement"
      - exhaustive .. switch|match|check
      - "{use} .. switch|match|when statement|expression|block|here|instead"
      - switch|match .. would|might .. cleaner|clearer|better|readable|nicer
  - text: Use the collection's own operations or a comprehension, instead of a hand-written loop.
    reason: They say what is computed, not how.
    remedy:
      - "{use}|be|with|into|as|via ... comprehension"
      - comprehension ... readable|better|cleaner|simpler|appropriate|faster
      - "{use} .. ` some|every|any|all|filter|find|map|flatmap|filter_map|includes ` & loop|foreach|simpler|instead|readable|simplify"
    fault:
      - instead-of|rather-than|replace .. loop|foreach ... `
  - text: Use the language's modern form instead of the older, longer one.
    reason: It is shorter, and is what new code around it uses.
    remedy:
      - more modern
      - modern|newer|new-style way|syntax|form|api|approach|equivalent
    fault:
      - old-style|old-school|old-fashioned|legacy-style|outdated-syntax & use|instead|new
  - text: Unpack values by destructuring, instead of reading them field by field or by index.
    reason: Each part gets a name, once.
    remedy:
      - destructure|structured-binding|tuple-unpacking
  - text: Compare with strict equality.
    reason: Loose equality converts its operands in surprising ways.
    remedy:
      - strict equality|comparison
      - triple equal
  - text: Build paths and URLs with the library's functions instead of joining strings.
    reason: Separators and escaping differ between systems.
    case of: existing
    remedy:
      - "{use} .. path.join|filepath.join|pathlib|os.path|path.combine|urljoin|url.joinpath|urlsearchparams|path.resolve|path.sep|url.parse"
  - text: Use the standard library's function instead of writing out what it does.
    reason: It is shorter, and already tested.
    case of: existing
    remedy:
      - "{use}|there-is|there's ... built-in|builtin|standard-library|stdlib|std-lib ... instead|for|rather|function|method"
      - instead-of|rather-than .. manually|manual|by-hand|rolling
      - "{use} ... built-in|builtin|standard-library|stdlib"
    fault:
      - why|no-need-to|don't-need-to|benefit-of ... implement|parse|build|write ... manually|by-hand
  - text: Use the helper that the project or its libraries already have, instead of writing another.
    reason: A second version drifts from the first, and misses its fixes.
    id: existing
    remedy:
      - "{use}|reuse|re-use|call .. existing ... {unit}|macro|component|hook|logic|code|implementation|constant|one|`"
      - can|could|should|let's|please|why-not .. reuse|re-use ... {unit}|code|logic|implementation|component|existing|`
      - can|could|should|why-not|let's|please|suggest .. we|you|just .. reuse|re-use
      - use|prefer|leverage the|our .. helper|util|utility|existing
      - leverage|utilize .. existing
      - "{use} .. helper|util|utility|wrapper ... instead|for-this|here"
      - reuse|re-use `
      - use|prefer .. helper|util|utility `
      - "{use} ... ` helper|util|utility|macro|hook"
      - "{use} the ` ... ` helper|util|utility|macro|hook"
    fault:
      - "{unit}|logic|functionality .. already exists|implemented|available"
      - already .. have|has|provide|got a|an ... {unit}|macro|component|hook|constant|wrapper
      - there-is|there's|we-have .. already|existing ... {unit}|macro|component|hook|constant|wrapper
      - there-is|there's|we-have a|an .. helper|util|utility|macro|hook for|that|to|in|called|which
      - reinvent|reimplementing|re-implementing|roll-our-own|roll-your-own|hand-roll
      - we .. have this|that|one ... already
      - already .. have this|that|one ... in
      - no-need-to .. redefine|reimplement|re-implement
      - we|you .. have a|an ... {unit}|macro|hook|wrapper|class|type|constant for|that|to|which|called|in|we|you & use|reuse|instead|already|for-this|for-that
      - there-is|there's ... {unit}|macro|hook|api for|that .. this|that|does|exactly
      - already .. does|provide|implement this|that|what|exactly|the-same
      - already .. defined|implemented|exists|available in|at|on|as|here|elsewhere
      - "{needless} .. write|implement|define|create|roll .. your|our own"
      - instead-of|rather-than .. create|define|write|implement|add|introduce .. new|own|another|custom & existing|already|reuse
      - there .. already .. similar|a {unit}
      - we have a util|helper|utility
    unless:
      - already exists in
      - not use
      - we should|could|can have a
  - text: Keep helpers and constants that several modules use in the shared place for them.
    reason: They are then found and reused, not written again.
    case of: duplicated
    remedy:
      - move|put|live|belong|go|place|keep ... to|in|into|under ... utils|util|helpers|common|shared|constants|central .. file|module|package|folder|directory|place|location|code|`|crate|lib
      - move|put|live|belong|go|place .. to|in|into .. utils|util|helpers|common|constants
  - text: Move duplicated logic into one shared function.
    reason: Copies drift apart, and a fix reaches only one of them.
    id: duplicated
    fault:
      - duplicate|repeat|copy-paste|copy-pasted|identical|same .. code|logic|block|pattern|snippet|implementation ... {move}|{unit}|share|multiple|several|places|twice|across|both
      - code|logic|block|this|these is|are|gets|seems|looks .. duplicated|copy-pasted|repeated
      - avoid|reduce|remove|less|lot-of|much|some|eliminate|prevent .. duplication|repetition|duplicating|repeating
      - code-duplication|duplicate-code|duplicate-logic
      - almost|nearly|exactly|basically|essentially|mostly .. identical|the-same|a-copy ... {move}|share|combine|merge|reuse|helper
      - instead-of|rather-than|don't|do-not|not|without .. duplicating|repeating|duplicate|copy-pasting ... code|logic|this|it|everywhere|same
      - this|same logic|code|pattern ... several|multiple|few|many|bunch-of|other|two|three .. places|spots|times|files
      - duplicate|repeat|copy-paste|copy|identical|the-same .. code|logic|block|lines & extract|helper|share|common|reuse|refactor|unify|merge|combine|abstract|factor|consolidate
      - is|are|looks|seems .. duplicated|duplicate|duplicative|repetitive|copy-paste|copy-pasted & code|logic|function|method|extract|helper|share|common|reuse
      - is|are|looks|seems ... copy|duplicate|identical|very-similar|the-same of|to|as & extract|helper|share|common|reuse|unify|merge|combine|abstract|factor|consolidate
      - decrease|minimize|cut|reduce .. duplication|duplicated|boilerplate
      - cut-and-paste|copy-pasta|copypasta
      - this|some duplication
      - less duplicated|repetitive
      - block|code|logic duplicated
      - you're|you-are|we're|we-are repeating|duplicating|copying this|the|code|logic
      - why ... duplicate it|this|the
      - seems|looks .. duplicated
    remedy:
      - "{move}|create|make|share|add a|the|to|into|this|it|some|these ... shared|common|reusable .. {unit}|code|logic|part|module|place|component|base"
      - dry .. up|this|principle
      - deduplicate|dedupe|de-duplicate|unify|consolidate .. code|logic
      - identical|duplicate|same|copy|repeat|multiple-places|several-places ... {move} ... {unit}
      - "{ask}|way .. deduplicate|dedupe|de-duplicate this|these|it|them"
      - share .. helper|code|logic|implementation
      - common|shared base class
      - factor-out|extract ... common|shared|repeated|duplicated
      - consolidate|unify|merge ... single|one|common .. {unit}
    unless:
      - duplicate|repeat|duplication & md|mdx|rst|adoc
  - text: Extract a self-contained block of logic into a well-named function of its own.
    reason: Each part can then be read, tested and reused by itself.
    broad: true
    remedy:
      - "{move} ... to|into|in|as a|an|its|their|own|separate|helper|private|smaller|dedicated .. {unit}"
      - extract|factor|pull ... to|into|as .. {unit}
      - extract|factor-out|pull-out .. {unit}
      - be .. separate|own|dedicated|standalone|private|helper {unit}
      - create|make|add|introduce|write a .. helper|small|private {unit}
      - split|break ... smaller
      - into|to a .. helper|util|utility
      - helper .. would|could|might .. readable|cleaner|clearer|easier|help
      - split|break .. {unit}|this|it .. up|in-two|into-two
      - put|wrap|turn|make|move|pull|outsource|abstract|encapsulate this|it|these|that|the ... in|into|to|as|a .. {unit} & readable|readability|reuse|separate|helper|own|logic|block|simplify|cleaner|test
      - split|break|decompose ... into ... {unit}
      - create|write a {unit} for|to|that
      - into|to|in|as|be|make|create|add|have a|its|their .. distinct|dedicated|separate|own {unit}
      - "{ask} .. extract|factor-out this|these|it|that|them"
      - "{unit} extraction"
      - put|move|merge it|this|them|that into a .. {unit}
      - helper .. would|could ... help|readability
    fault:
      - "{unit} ... too|very|quite|pretty|getting|really|so .. long|big|large|complex"
    unless:
      - this|the|that|these {unit} to|into|in|out|up|down|above|below
      - extract ... from .. string|url|response|header|path|request|name|json
      - constant|variable
      - "{unit} name"
      - split ... type|file|pr
      - into the .. {unit}
  - text: Give a separate concern a file or module of its own.
    reason: A file with one job is easier to find and to review.
    remedy:
      - "{move}|be-in|live|go ... separate|own|dedicated|new file|module|package|component|class|crate"
      - into|to|in its|their own file|module|component|package|class|crate
      - "{move} ... into|to|in a separate|different|new file|module"
      - have its|it's|their own file|module
      - "{move} ... into a new ... module|submodule|file"
    fault:
      - this file is ... too|very|quite|pretty|getting|already .. long|big|large
      - file ... is .. huge|too-big|too-large|too-long
    unless:
      - "{test}"
  - text: Put logic in the layer that owns it, and keep handlers, controllers and views thin.
    reason: Other callers can then use it, and it can be tested by itself.
    remedy:
      - move|put|belong|live|be|go|encapsulate|handled ... to|in|into the|a .. service|model|repository|data|domain|business layer|class|object
      - logic ... belong|live|moved|go|be ... to|in|into the|a .. service|model|repository|backend|store
      - keep .. controller|handler|route|view|component .. thin|light|simple|lean|dumb
    fault:
      - business logic
      - logic .. doesn't|does-not|shouldn't|should-not|not belong|live|be in|here
  - text: Keep what is specific to one feature, backend or platform out of the generic code.
    reason: The shared code then stays the same for all of them.
    fault:
      - "{avoid}|don't .. special-case|special-casing"
    remedy:
      - be|keep|stay|remain .. agnostic
  - text: Give a complex condition or expression a named variable.
    reason: The name says what it means.
    remedy:
      - "{move}|assign|store|save ... to|into|in|as a|an|named|separate|its-own .. variable|var|local"
      - intermediate|named|descriptive|explaining .. variable ... readable|readability|clearer|easier|parse|help
      - introduce|create|use|add|define a .. variable|var & readable|readability|clearer|clarity|complex|read|understand
      - extract a variable
    fault:
      - condition|expression|conditional .. too|very|quite|bit|pretty .. complex|complicated|long|hard
      - condition|expression|conditional ... hard|difficult to read|follow|parse|understand
    unless:
      - env|environment
  - text: Write the plain form of a condition, without branches or comparisons that add nothing.
    reason: Each needless branch is one more thing to check.
    broad: true
    remedy:
      - simplify|combine|merge|collapse|unify .. this|the|these|both|two .. condition|conditional|if|check|branch|expression
      - condition|conditional|expression|if|branch|check ... be simplified|combined|merged|collapsed
      - just|simply|directly return ... instead|rather|condition|expression|result|comparison
      - return ... directly
      - be simplified|reduced|shortened|collapsed ... to|as ... if|return
    fault:
      - redundant|unnecessary|unneeded|needless .. condition|conditional|branch|comparison|check
      - this|the condition|conditional|check|branch|if ... redundant|unnecessary|not-needed|always-true|always-false
      - "{needless} the|this|a|an ternary|if|else|branch|condition|conditional"
      - redundant|unnecessary ` if|else
      - this|the|that if|ternary|branch|check|condition .. {unneeded}
      - check|condition is redundant
  - text: Use `async` and `await` instead of chains of callbacks.
    reason: Errors and order then work as in plain code.
    remedy:
      - async-await|await ... instead-of|rather-than|over|than .. then|callback|promise
      - "{use}|refactor|convert|rewrite ... async-await"
      - like|prefer|stick-to .. async-await
  - text: Leave out arguments and settings that only repeat the default.
    reason: They suggest a choice that nobody made.
    fault:
      - no-need|don't-need|not-needed|unnecessary|redundant|remove|omit|drop|skip ... already|is|it's the default
      - already|is|it's the default ... no-need|remove|omit|drop|redundant|unnecessary
      - already defaults|default to
      - be omitted|removed|dropped & by-default|the-default
      - since|as|because|already ... is|it's|that's .. the default & no-need|don't-need|not-needed|not-required|remove|omit|drop|redundant|unnecessary|skip
  - text: Inline a variable or a function that is used once and explains nothing.
    reason: It only makes the reader jump.
    remedy:
      - can|could|should|just|let's|please|maybe|i'd|would .. inline this|it|the|these|that|`
      - be inlined
      - inline this|it|these
    fault:
      - only|just used once
      - used only once
      - "{needless}|avoid|remove .. intermediate|temporary|temp|extra|local|separate variable|var|function|method|wrapper"
      - variable|wrapper|helper .. {unneeded}
      - only .. used|called in one place
      - doesn't|does-not|not warrant|need|deserve .. its-own|a-separate {unit}|variable
      - unnecessary|needless|extra .. indirection|abstraction|wrapper
  - text: Avoid global mutable state. Pass in what the code depends on.
    reason: Hidden state ties tests and callers to each other.
    fault:
      - "{avoid} .. global variable|state|var|mutable"
      - "{avoid} .. globals|singletons"
      - global state|variable & avoid|instead|shouldn't|rather|bad & pass|inject|instance|field
    remedy:
      - "{use}|via|through|with .. dependency-injection"
  - text: Delete commented-out code.
    reason: History keeps it, and readers can't tell whether it still matters.
    case of: unused
    fault:
      - commented-out|commented-code|commented-lines|commented-block
      - "{drop} ... commented"
      - rather-than|instead-of commenting .. out
  - text: Delete code, imports and other leftovers that nothing needs any more.
    reason: Readers take them for needed, and they have to be kept working.
    id: unused
    fault:
      - unused|dead|unreachable .. code|import|variable|parameter|param|argument|function|method|field|var|prop|dependency|file
      - is|are|seems|looks|now|appears .. unused
      - not|never|isn't|aren't|no-longer .. used anywhere|anymore
      - is|are this|these|it .. used anywhere|anymore|somewhere
      - is|are no-longer|never used
      - is|are this|these|it|` ... still needed|used|necessary|required
      - do we still need
      - no-longer needed|necessary|required
      - not .. needed|necessary|required anymore|any-more
      - don't|do-not .. see .. used
      - not|never|isn't|aren't|don't|doesn't .. use|call|reference ... anywhere
      - not|isn't|aren't|never .. used & remove|delete|drop
      - unused & remove|delete|drop
      - don't think ... used anywhere|anymore
      - is|are|looks-like|seems .. leftover|left-over & remove|delete|drop|debug|still|this
  - text: Put imports at the top of the file.
    reason: A file's dependencies can then be seen in one place.
    remedy:
      - move|put|keep .. import ... top|module-level
      - import .. be|go ... top|module-level
      - top-level|module-level import
      - import ... at|to the top
      - import .. top-level
      - move ... to the top & import
    fault:
      - "{avoid} .. inline|local import"
      - import ... middle|inside .. file|function|method
  - text: Import a name instead of writing out its qualified path.
    reason: The code is shorter, and the file's dependencies are in one place.
    fault:
      - "{avoid}|{needless} .. fully-qualified|full-qualified|full-path|qualified & import|namespace|name"
    remedy:
      - import ... instead-of|rather-than ... qualified|qualify|full-path
  - text: Sort and group imports as the rest of the project does.
    reason: Additions then have one right place, and merge cleanly.
    case of: format
    remedy:
      - sort|order|group|combine|merge|reorder .. import|includes
      - import|include order|ordering|sorting
  - text: Keep lists of entries, such as dependencies and options, in alphabetical order.
    reason: An entry is then easy to find, and additions seldom conflict.
    remedy:
      - alphabetical|alphabetically|alphabetize|alphabetic|lexicographically
      - keep ... sorted
      - should be sorted|ordered & list|entries|dependencies|file|json|toml|keys
    fault:
      - sorted|ordered alphabetically
  - text: Import only the names that you need, without wildcards.
    reason: Readers can then tell where each name comes from.
    fault:
      - wildcard|star|glob import
  - text: Build strings by interpolation instead of concatenation.
    reason: The result can be read at a glance.
    remedy:
      - "{use} .. f-string|template-literal|template-string|string-interpolation"
      - "{use} .. interpolation|interpolated-string|string-template|string.format|format-string|fstring|sprintf"
    fault:
      - instead-of|rather-than|avoid .. concatenation|concatenating

  # Names
  - text: Name a boolean as a positive statement, such as `is…`, `has…` or `should…`.
    reason: A condition then reads as a sentence, without a double negative.
    case of: siblings
    fault:
      - double-negative|double-negation
      - negative|negated|inverted .. boolean|flag & name|naming|avoid|better
    remedy:
      - boolean|bool ... prefix|name|named
      - prefix|name|rename ... boolean|bool
      - positive name|naming
      - boolean|bool & name|rename|naming & prefix|imply|sound|read-like|predicate
  - text: Spell names out instead of abbreviating them.
    reason: An abbreviation is clear only to the one who chose it.
    case of: vague
    fault:
      - abbreviation|abbreviate|single-letter|one-letter|single-character-variable|single-char-variable
      - acronym|shorthand|short-hand & name|spell|full|avoid
      - don't|do-not|not|avoid .. shorten .. name
      - one|two|single letter|character name|variable
    remedy:
      - spell .. out & name|acronym|abbreviation|word
      - "{use} .. full|longer|complete|whole .. name|word"
  - text: Put the unit in the name of a quantity, or use a type that carries it.
    reason: A bare number is sooner or later read in the wrong unit.
    case of: vague
    remedy:
      - add|include|put|append|specify|indicate|with|suffix|end-in .. unit & name|suffix|seconds|ms|milliseconds|bytes
  - text: Don't give a variable the name of a builtin or of another one in scope.
    reason: The hidden one is then used by mistake, or can't be reached.
    fault:
      - shadow .. builtin|built-in|variable|outer|name|import|`|the
      - is a .. reserved|built-in|builtin word|keyword|name|function & name|override|rename
  - text: Leave out of a name what its module, class or type already says.
    reason: The repetition makes each use longer, and no clearer.
    remedy:
      - drop|remove|skip|omit the|this|` ... prefix|suffix & {name}|redundant|already|since
    fault:
      - "{needless} ... prefix|suffix"
      - stutter
  - text: Write names in the case that the language and the project use, such as snake_case or camelCase.
    reason: Readers guess and search for names by the pattern.
    case of: siblings
    fault:
      - camelcase|camel-case|camel_case|snake_case|snake-case|snakecase|pascalcase|pascal-case|pascalcasing|kebab-case|kebab-casing|uppercamelcase|lowercamelcase|screaming-snake & use|should|be|please|let's|convention|prefer|rename|can|always|style|name
      - capital|uppercase|lowercase|caps ... for .. constant|variable|name|type|function
    remedy:
      - "{name}|variable|constant|function ... uppercase|lowercase|upper-case|lower-case|capital|capitalized|caps|casing"
      - start with .. lowercase|uppercase|capital & variable|type|function|name|class
      - use .. casing
  - text: Give related names the prefix or suffix that the project uses for their kind.
    reason: They then sort together, and can be found by it.
    case of: siblings
    remedy:
      - "{add}|{use}|have|keep|with ... prefix|suffix & {name}|consistent|consistency|convention|other|namespace"
      - prefix|suffix .. with `
      - be prefixed|suffixed|namespaced
      - prefix|suffix this|it|them|these .. with
      - add .. prefix|suffix `
      - add ` ... ` prefix|suffix
    fault:
      - we|usually|always prefix|suffix
  - text: Use the same term for the same thing as the rest of the project does.
    reason: Readers take a second term for a second thing, and a search misses it.
    case of: siblings
    remedy:
      - name|rename|call-it|call-this|prefix|term|terminology ... consistent|consistency|inconsistent|in-line-with
      - consistent|consistency|inconsistent ... naming|rename|terminology
      - naming ... match|align|follow|mirror
      - rename|name ... to match|align|follow|mirror
      - "{use}|stick-to|stick-with .. same|consistent|existing|one|standard term|terminology|name|naming|wording|word"
      - consistent|consistency|consistently|align|match ... term|terminology|naming|wording
      - term|terminology|rename|naming|call-it|call-this|named ... consistent|consistency|consistently|align|match
      - consistent|consistency with the .. name
    fault:
      - we .. call|name this|it|these|them ... elsewhere|everywhere|other
      - we .. use the term|word
      - name ... not|isn't .. consistent
  - text: Name new things in the same style, and with the same terms, as the code around them.
    reason: Readers guess and search for names by the pattern.
    broad: true
    id: siblings
    remedy:
      - naming convention|scheme|pattern|style|guideline
      - "{name} .. like|similar-to|same-as|follow|mirror ... other|existing|rest|convention|pattern"
      - name ... match|follow ... convention
      - follow|match the .. naming
      - match name style
      - "{rename} & consistent|consistency|convention|in-line-with|align-with|to-match|like-the-other|like-other|we-call"
    fault:
      - naming ... not .. follow ... convention
  - text: Keep a name true to what the code does, and rename it when that changes.
    reason: A name that promises something else misleads everyone who doesn't read the body.
    case of: vague
    fault:
      - name ... confusing|misleading|misnomer|suggests|implies|inaccurate|sounds-like|makes-it-sound|makes-it-seem|made-me-think|no-longer
      - confusing|misleading|inaccurate .. name
      - name ... doesn't|does-not|not|isn't .. match|reflect|fit|describe|accurate|convey|correspond
      - misleading|misnomer & rename|call-it|call-this|be-called|better-name|name-it|name-this
      - confused by|with .. name|naming
    remedy:
      - "{name} ... reflect|accurate|accurately"
      - "{name} ... since|as|because|now-that ... no-longer|anymore|doesn't|not|now|actually"
      - rename|name ... avoid|no|prevent .. confusion
  - text: Replace an unclear name with one that says what the thing holds or does.
    reason: The name is all that a reader sees at the place of use.
    broad: true
    id: vague
    case of: name
    remedy:
      - clearer|descriptive|meaningful|more-specific|more-explicit|precise|intuitive|expressive|informative .. name
      - "{name} ... more .. descriptive|specific|explicit|meaningful|clear|precise|obvious|informative"
      - rename|name-it|name-this|call-it|call-this|be-called|be-named ... clarity|clearer|clarify|make-it-clear|make-clear|convey|readability|readable|easier-to-understand
      - self-documenting|self-explanatory|verbose|friendly|longer .. name
      - something more descriptive
      - something more specific|explicit|meaningful & {name}
      - name this|it|these better
      - be|use|make .. plural|singular & name|variable|list|array
      - "{rename} & clear|clearer|clarity|confusing|confusion|confused|descriptive|obvious|ambiguous|ambiguity|vague|misleading|suggests|sounds-like|implies|reflect"
    fault:
      - name ... ambiguous|vague|unclear|generic|not-clear|not-descriptive|too-broad|too-general|meaningless|cryptic
      - ambiguous|vague|unclear|generic|meaningless|poor|cryptic|bad .. name
      - too|very|pretty|bit|quite generic|vague|broad|general & {name}
      - name .. not .. descriptive|informative|meaningful|clear
      - name .. imprecise
    unless:
      - more generic
  - text: Choose a name that says exactly what the thing holds or does.
    reason: The name is all that a reader sees at the place of use.
    broad: true
    id: name
    remedy:
      - better|appropriate .. name
      - "{ask} .. rename"
      - "{ask} .. call|name this|it|these ... `|something|instead"
      - be named|renamed
      - be called `|something
      - rename this|it|to|the
      - rename ` ... to
      - change the name

  # Comments and documentation
  - text: Leave out comments that only repeat what the code says.
    reason: They add nothing, and go out of date.
    fault:
      - redundant|unnecessary|obvious|useless|needless|superfluous|unneeded .. comment
      - comment ... redundant|unnecessary|not-needed|not-necessary|useless|superfluous|restate|self-explanatory|doesn't-add|not-useful|not-helpful
      - no-need-for|don't-need|do-not-need .. comment
      - "{drop} this|these|the|all .. comment"
      - comment ... don't|do-not|doesn't .. add|help|provide .. value|much|anything
      - don't|do-not think ... comment .. helpful|useful|needed|necessary
      - comment ... repeat|duplicate|restate .. code|name|what
      - what comments
  - text: Update comments and docstrings together with the code that they describe.
    reason: A comment that is wrong is worse than none.
    fault:
      - outdated|stale|obsolete|misleading|incorrect|wrong|inaccurate .. comment|docstring|javadoc|jsdoc
      - comment|docstring|javadoc|jsdoc ... outdated|stale|out-of-date|no-longer|obsolete|misleading|incorrect|inaccurate|doesn't-match|does-not-match
      - comment|{docstring} ... wrong|not-accurate|not-correct|not-true|disagree|contradict|doesn't-seem-to-match|seem-to-match
    remedy:
      - update|adjust|amend the|this .. comment|docstring|javadoc|jsdoc
      - comment|docstring .. need|should .. update
      - update|adjust|fix|correct ... {docstring}
      - comment|{docstring} ... be updated|adjusted|corrected
      - be reflected in the .. comment|{docstring}
      - edit|clarify|reword|fix .. comment
  - text: Mark each workaround and piece of unfinished work with a TODO that links to its issue.
    reason: Otherwise nobody knows whether it is still needed.
    remedy:
      - todo|fixme|workaround|hack ... issue|ticket|tracking
      - issue|ticket ... todo|fixme|workaround
      - link|reference .. to .. issue|ticket|bug ... comment
      - comment ... link|reference ... issue|ticket|bug
      - link|reference|url ... issue|ticket|bug-report & comment|todo|workaround|hack|future|context|track
      - "{add} a .. todo|fixme"
      - file|open|create|log an|a .. issue|ticket ... track|link|follow-up|reference
      - link to the .. issue & comment|explain|why|workaround|hack
  - text: Name the source of a copied value, rule or algorithm in a comment, with a link.
    reason: Whoever has to check or update it needs the original.
    case of: why
    remedy:
      - link|reference|url|source ... where ... come|came|got|getting|taken|copied|from
      - add|include|put|leave a link|citation & comment|source|spec|future
      - link-to|cite|quote .. source|spec|specification|rfc|paper|standard
      - comment where ... come|came from
    unless:
      - link|reference|url & {docs}
  - text: Say in its documentation from which version on a new or changed feature is available.
    reason: Readers may be on an older one.
    case of: documentation
    remedy:
      - versionadded|versionchanged|versionadd|version-added
      - "{add}|with ... since tag|annotation|version"
      - missing|add|need ` since
      - mention|note|say|state|specify|document ... which|what|minimum|since version & {docs}
  - text: Document each option's default and the values that it takes.
    reason: Users otherwise have to read the source to set it.
    case of: documentation
    remedy:
      - "{mention}|list|add|include|show ... default value|is|behavior|behaviour & {docs}|{docstring}|document|description|comment|help"
      - "{mention}|list ... possible|valid|allowed|accepted|supported|available values|options|format|range|types"
      - document|mention .. the default
  - text: Describe the parameters, the return value and the errors in a function's doc comment.
    reason: Callers shouldn't have to read the body.
    case of: doc comment
    remedy:
      - document|describe|explain ... parameter|param|argument|return-value|returned|return-type
      - "{add} ... description|documentation|docs|comment|doc ... for|about|to|of|on .. parameter|param|argument|return-value"
      - "{add} .. param|return|returns|throws|raises|args tag|section|annotation"
  - text: Give each public function, type and field a doc comment that says what it is for.
    reason: Callers shouldn't have to read the body.
    id: doc comment
    remedy:
      - "{add}|a .. docstring|doc-string|javadoc|java-doc|jsdoc|tsdoc|godoc|go-doc|rustdoc|doc-comment|docblock|phpdoc|kdoc|xml-doc|doxygen|documentation-comment"
      - document this|the|these|each|all .. {unit}|parameter|param|argument|field|class|struct|type|return|interface|trait
      - "{add} .. comment|documentation|docs .. for|to|on|above .. {unit}|field|class|struct|interface|trait"
      - "{add} .. comment ... what|purpose .. this|the {unit}|field|class|struct"
      - add|require|have|define|missing .. {docstring}
      - "{add}|have ... header|function|method|class|class-level|package|top-level|doc comment"
      - "{add} .. description for|to|of ... field|property|option|parameter|function|method|class"
      - "{docstring} ... please|would-be|missing"
      - require a {docstring}
      - add .. {docstring}
    fault:
      - undocumented .. {unit}|parameter|field
      - no|doesn't-have|don't-have|without .. {docstring}
  - text: Explain in a comment why code that isn't obvious is there.
    reason: The next reader won't have seen the review.
    id: why
    remedy:
      - "{add}|drop-a .. comment"
      - comment .. explaining|describing|clarifying|why|to-explain|saying|noting|stating|indicating
      - explain|document|note|mention|clarify|describe|capture ... in|as|with a|the .. comment
      - comment would|could|might|may .. help|nice|useful|good|helpful|great|welcome
      - document|comment why
      - deserve|need|worth ... comment
      - a .. comment ... would|could|might|is .. help|nice|useful|good|helpful|great|welcome
      - "{ask} .. you|we comment where|what|why|how|on-why"
      - with a .. comment
      - elaborate|expand .. comment
      - add .. note|explanation|sentence ... why
      - "{add} .. note|explanation ... explaining|about|on|here|that|what|how & comment|future|reader|code"
      - explain|mention|document|note|say why & comment|future|reader
      - comments ... {good}
      - love|like|want|appreciate .. comment
      - have a .. comment
      - add ... comments on|about|to|for|here|that|explaining
      - comment should|could explain|say|mention|describe
      - worth explaining|mentioning|documenting .. why
    unless:
      - my|your|previous|earlier|above|other|review|pr|github comment
      - skip|review|todo comment
  - text: Write documentation for the user, and leave out implementation details.
    reason: Users need to know what to do, and the details change.
    fault:
      - implementation-detail|technical-detail|internal-detail|too-technical|too-detailed|too-much-detail & {docs}|{docstring}|description
      - user|reader|people .. don't|do-not|doesn't|won't .. need-to-know|care & {docs}
    remedy:
      - user's-perspective|user-perspective|user-s-point-of-view
  - text: Write changelog entries for users, and say what changes for them.
    reason: They read it to learn whether an upgrade affects them.
    fault:
      - user-facing|for-users|to-users|to-the-user|user's-perspective|too-technical|implementation-detail & changelog|release-note|changeset
    remedy:
      - reword|rephrase|wording|more-detail|more-detailed|more-descriptive|more-specific & changelog|release-note|changeset
  - text: Record each change that users will notice in the changelog.
    reason: That is how they learn of it.
    remedy:
      - "{add}|update|mention|note|document|create ... changelog|change-log|release-note|changeset|news-entry|news-fragment|upgrade-guide|migration-guide"
      - changelog|release-note|changeset|news-entry ... please|needed|required|missing|entry
      - in|to the .. changelog|release-notes
    unless:
      - remove|drop|delete|no-need
  - text: Keep each example short and realistic, with only what it is meant to show.
    reason: Readers can't tell which parts of a long one matter.
    remedy:
      - keep|make .. example .. simple|simpler|short|shorter|minimal|concise|realistic|concrete
      - simpler|shorter|realistic|real-world|more-concrete example
      - simplify|shorten .. example
    fault:
      - example .. too|quite|very|overly|bit long|complex|complicated|contrived|verbose
  - text: Show a working example in the documentation of a feature.
    reason: Readers copy an example sooner than they work out a description.
    remedy:
      - add|include|provide|show|give|have .. example ... doc|documentation|readme|usage|how|docstring|user
      - add|include|provide a|an|some .. example
      - example would|could|might .. help|nice|useful|good|helpful|great
      - "{add}|provide|give|show|see|have .. example|snippet & {docs}|{docstring}"
      - example ... be .. {good}
      - specify|show an example & {docs}
    fault:
      - example .. missing
    unless:
      - for example
  - text: Make each example in the documentation complete, and able to run as it is written.
    reason: Readers copy it as it is.
    fault:
      - example|snippet|sample|command ... doesn't-work|does-not-work|won't-work|not-work|broken|fail|doesn't-compile|won't-compile|invalid|incorrect|wrong|incomplete & {docs}
    remedy:
      - copy-paste|copy-and-paste|copied-and-pasted|copy-pasteable|runnable|self-contained & {docs} & example|snippet|command|user|people
  - text: Link to the page that explains a term or feature where the documentation mentions it.
    reason: Readers can then follow up without searching.
    remedy:
      - "{add}|provide|have|with .. link|hyperlink|cross-reference & {docs}|{docstring}"
      - "{ask} ... link to|this|it|the|here|out|` & {docs}|{docstring}"
      - link .. would|could|might .. {good}
      - link to .. docs|documentation|section|page|guide|reference & {docs}|{docstring}
    unless:
      - broken|relative|absolute|issue|remove
  - text: Keep each explanation in one place, and link to it instead of repeating it.
    reason: Copies in the documentation drift apart.
    fault:
      - instead-of|rather-than|avoid|don't|not|no-need-to .. duplicate|repeat|duplication & {docs} & link|refer|reference|section|page
      - already .. covered|documented|explained|described|mentioned in|above|below|elsewhere & {docs}
  - text: Keep documentation short, and cut what readers don't need.
    reason: What matters is otherwise lost among the rest.
    fault:
      - too|overly|quite|bit|unnecessarily verbose|wordy|long|detailed & {docs}
      - sentence|paragraph|section|note ... {unneeded}|not-useful|not-relevant & {docs}
      - "{needless} .. mention|sentence|paragraph|section & {docs}"
    remedy:
      - more concise|succinct|brief & {docs}
      - "{drop}|cut|shorten|omit this|the|that .. sentence|paragraph|section|note & {docs}"
  - text: Write links so that they stay valid, and check where they lead.
    reason: A dead link leaves the reader stranded.
    fault:
      - link|url .. is|are|seems|will .. broken|dead|404|wrong|break
    remedy:
      - "{use}|be|want .. relative|absolute|permanent link|url|links & {docs}"
      - permalink
  - text: Explain a term or acronym where it first appears, or use a plainer word.
    reason: Newcomers don't know the project's jargon.
    fault:
      - jargon
      - what does|do ... mean & {docs}
      - user|reader|people|newcomer ... not|won't|don't .. know|understand|familiar & {docs}
      - people|reader|user ... know what ... mean
    remedy:
      - define|explain|describe|clarify|spell-out what ... is|are|mean & {docs}
    unless:
      - do you mean
  - text: Document a feature's limits, requirements and side effects where users will look for them.
    reason: They otherwise find out by failing.
    case of: documentation
    remedy:
      - "{mention}|warn|add|list ... limitation|caveat|prerequisite|requirement|restriction|side-effect|risk|implication|trade-off & {docs}|document|{docstring}"
      - "{mention} that ... only|not|requires|must|cannot|can't|won't|doesn't & {docs}|document|{docstring}"
      - "{add} a .. warning|callout|admonition|disclaimer|caveat & {docs}"
      - "{add} a .. note that|saying|stating & {docs}"
  - text: Write documentation in the active voice and the present tense.
    reason: It is shorter, and says who does what.
    fault:
      - passive voice
    remedy:
      - active voice
      - present tense
  - text: Format the names of code, commands and options as code in prose.
    reason: Readers can then tell them from ordinary words.
    remedy:
      - "{add}|{use}|wrap|put|enclose|in|with .. backtick|code-formatting|code-font|inline-code|monospace"
  - text: Capitalize names, headings and messages as the project and each product's owner do.
    reason: Mixed spellings look careless, and defeat a search.
    remedy:
      - capitalize|capitalise|capitalization|capitalisation|sentence-case|sentence-casing|title-case & {docs}|message|heading|title|string|label|sentence|word|log|name
      - be|use|keep|make|start|with .. lowercase|lower-case|uppercase|capital & {docs}|message|heading|title|sentence|word|logs
  - text: Check the spelling and grammar of comments, messages and documentation.
    reason: Mistakes distract readers, and defeat a search.
    fault:
      - typo|misspelled|misspelling|spelling-mistake|grammar-mistake|grammatically
    remedy:
      - fix|correct|improve .. grammar|spelling
    unless:
      - on|a|for|catch|prevent|avoid typo & error|user|catch|prevent|would|could
  - text: Reword a sentence of the documentation that readers could misread.
    reason: They have only the text to go on.
    broad: true
    remedy:
      - reword|rephrase|re-phrase
    fault:
      - wording|phrasing|sentence|paragraph ... {unclear}|awkward|hard-to-read
  - text: Document behaviour that users will rely on, in the same change that adds or alters it.
    reason: Users can't find what isn't documented.
    id: documentation
    remedy:
      - update .. docs|documentation|readme|manual
      - add|mention|document|describe|explain|note|reflect ... in|to the|our docs|documentation|readme
      - should|needs-to|must .. be documented
      - can|could|should|please|let's|need-to|worth .. document
      - add|missing|need-some|needs .. docs|documentation
      - should|need|please|also|to .. change|edit|revise .. docs|documentation
      - specify|clarify|state|say|raise|call-out ... in the|our|this .. docs|documentation|readme
      - docs|documentation|readme ... need|should|be .. updated
      - forgot|forget|remember to document
      - add|mention|document ... to|in the .. docs|documentation|readme
      - "{ask} .. mention|clarify|note|state|call-out that|what|how|when|whether|which & {docs}"
      - worth including|mentioning|documenting ... docs|documentation
    fault:
      - not|isn't|aren't .. documented
    unless:
      - self documenting

  # Dependencies and changes
  - text: Pin dependencies, actions and images to an exact version.
    reason: A build then gives the same result next month.
    remedy:
      - pin ... version|sha|commit|digest|hash|dependency|action|image|tag
      - should|must|can|could .. be pinned
      - "{use}|be|make ... exact|fixed|specific|pinned .. version|tag|sha|commit & dependency|dep|package|action|image|pin|upgrade|bump|lock|reproducible|json|yml|yaml"
      - "{ask} .. pin this|it|these|the|to"
      - lock ... to a .. version
      - pin .. to a .. version
    fault:
      - "{avoid} .. `latest`|latest-tag"
      - unpinned
  - text: Use the current version of a dependency, action or API when you add it.
    reason: An old one starts out with known faults, and an upgrade that is already due.
    remedy:
      - "{use}|update|upgrade|bump ... latest|newest|newer|current|more-recent .. version|release"
    fault:
      - is|are an|a .. old|older|outdated version & use|update|upgrade|bump
  - text: Declare a dependency's version in one place, and refer to it everywhere else.
    reason: Two declarations sooner or later name two versions.
    remedy:
      - "{use}|move|add|put|define|via|from|keep|set ... workspace|root|parent|catalog & dependency|dep|version|crate & cargo|pom|toml|gradle|package.json|catalog"
      - same|single|one version ... everywhere|across|both|all|whole
    fault:
      - hardcode|hard-code .. version
  - text: Declare what only tests and tools need as a development dependency.
    reason: Users then don't have to install it.
    remedy:
      - devdependencies|devdependency|dev-dependency|dev-dep|test-dependency|test-scope
  - text: Don't add a dependency for what the standard library or a few lines can do.
    reason: Each one has to be trusted, updated and shipped.
    fault:
      - avoid|don't|do-not|rather-not|without|not-want|do-we-need|do-we-really-need|why|instead-of .. add|introduce|pull|bring|take ... dependency|dep
      - avoid|unnecessary|need|without .. new|extra|another|additional|external|third-party dependency|dep|library|crate
      - "{needless}|avoid|remove|drop|without|instead-of .. this|the|a|that|another .. dependency|dep|crate|library & toml|json|mod|gradle|pom|txt|standard|import|heavy|size"
      - heavy|large|big|unmaintained .. dependency|dep|crate|library|package
      - keep .. dependencies ... minimum|minimal|small
    unless:
      - array|useeffect|circular|cyclic|hook
  - text: Keep unrelated changes out of a pull request.
    reason: They hide the real change from reviewers, and can't be reverted by themselves.
    fault:
      - unrelated .. change|formatting|refactor|diff|edit
      - change|this|these .. unrelated|not-related
      - revert .. format|formatting|whitespace|unrelated|unnecessary|style
      - diff noise|churn
      - unnecessary|unintended|accidental|unintentional .. change|diff|reformat|reformatting
      - is|are|looks|seems|appears ... unrelated|irrelevant|out-of-scope & pr|change|revert|separate
      - is|was this|that .. change .. related|intentional|intended|needed|necessary
      - not .. be part of this pr
      - did you mean to commit|include|change|add|delete|remove
    remedy:
      - move|split|put|belong|extract|submit|please|should ... separate|different|own|dedicated pr|pull-request|commit
      - revert|undo|exclude this|these|the|any|all .. change & unrelated|not-related|pr|diff|necessary|needed|format|formatting
      - in|into|as|to|for a separate|different|another|new pr|pull-request & please|split|move|could-you|can-you & this-change|these-changes|unrelated|split|move
      - keep|reduce|minimize .. diff
      - address|do|make|handle ... change ... in a separate|different pr
  - text: Change the source of a generated file and regenerate it, instead of editing it.
    reason: The next run overwrites the edit.
    fault:
      - file|this|these is|are .. generated|autogenerated ... edit|change|modify|update|manually|overwritten
      - "{avoid} .. edit|modify|change ... generated|autogenerated"
      - is|are .. generated|autogenerated|auto-generated|regenerated & edit|modify|manually|overwritten|source|instead
  - text: Start each new source file with the project's license header.
    reason: The license has to travel with the file.
    remedy:
      - license|licence|copyright header|notice|banner
  - text: Use blank lines and spaces as the surrounding code does, and end each file with a newline.
    reason: Stray whitespace clutters this diff and the next.
    case of: format
    remedy:
      - "{add}|{drop} .. blank-line|empty-line|newline|new-line|whitespace|extra-space"
    fault:
      - extra|unnecessary|stray|double|spurious .. blank-line|empty-line|newline|whitespace|space
  - text: Add parentheses where the order of operators isn't obvious.
    reason: Readers shouldn't need a table of precedence.
    remedy:
      - "{add}|{use} .. parens|parentheses|parenthesis & clarity|clear|precedence|readability|obvious|condition|expression"
  - text: Put braces around the body of every branch and loop.
    reason: A line that is added later then lands inside it.
    case of: format
    remedy:
      - "{add}|{use}|with .. braces|curly-brackets & if|loop|conditional|block|body|style"
  - text: Keep lines within the project's length limit.
    reason: Long lines are hard to read, most of all in a diff.
    case of: format
    fault:
      - line .. too|very|quite|bit long
    remedy:
      - line-length|column-limit|character-limit|line-limit|hard-wrap
      - wrap|break|split|limit|keep ... 72|79|80|88|90|100|120 char|character|column|col
      - break|split|wrap ... multiple|two|several|separate lines
  - text: Format code in the project's style, and run its formatter and linter before you ask for review.
    reason: Reviewers can then attend to what tools can't see.
    id: format
    remedy:
      - please|you|to|just run ... formatter|linter|prettier|gofmt|rustfmt|fmt|clang-format|black|ruff|eslint|rubocop|pre-commit|spotless|lint|format
      - fix .. indentation|formatting|whitespace|lint
      - format ... with black|prettier|ruff|gofmt|rustfmt|clang-format
      - formatting ... consistent
    fault:
      - indentation|formatting .. off|wrong|broken|inconsistent
      - trailing whitespace|space
      - lint|linter|checkstyle|clippy|formatter|style-check .. fail|complain

  # Builds and data
  - text: Run a CI job only for the changes and branches that it concerns.
    reason: Needless jobs cost money, and delay every other one.
    remedy:
      - run|trigger ... only on|when|for|if|after & workflow|ci|job|pipeline & yml|yaml
      - only run|trigger & workflow|ci|job|pipeline & yml|yaml
    fault:
      - on|for every pr|push|commit & workflow|ci|job|pipeline
  - text: Quote variables in shell scripts, and stop at the first error.
    reason: A space in a value or an unnoticed failure otherwise does damage.
    remedy:
      - quote ... variable|argument|path & sh|bash|shell
      - set-e|set-eu|set-euo|pipefail|shellcheck

  # User interfaces
  - text: Put text that users see through the translation system, as whole sentences.
    reason: Text that is hard-coded or pieced together can't be translated.
    remedy:
      - "{use}|add|need|missing|through|via|with|support ... i18n|l10n|localization|internationalization|translation-key|gettext"
      - be|make|made|need .. translated|translatable|localized|localizable
      - translatable string
      - mark ... translation
      - i18n|localize|localise|translate ... string|text|label|message
    unless:
      - translated to|into
  - text: Give interactive elements an accessible name, and make them work by keyboard.
    reason: People who use a screen reader or no mouse are otherwise locked out.
    fault:
      - accessibility|a11y & aria|label|role|keyboard|focus|button
      - screen-reader|keyboard-accessible
    remedy:
      - aria-label|aria-labelledby|alt-text|alt-attribute
  - text: Style with the design system's tokens and classes instead of raw values and inline styles.
    reason: Themes then apply everywhere.
    fault:
      - inline style|css
      - hardcode|hard-code|raw|hex .. color|colour
      - "{avoid} .. important & css|scss|style"
    remedy:
      - "{use} ... design-token|css-variable|theme-variable|theme-color|color-token|theme-token|tailwind-class|css-var"
      - "{use} .. class & css|scss & instead|style"
  - text: Memoize what a component would otherwise make anew on every render.
    reason: A new object each time renders its children again.
    remedy:
      - "{use}|wrap|in|with|into|add .. usememo|usecallback|react.memo"
    fault:
      - unnecessary|extra|needless|avoid|cause|trigger .. re-render|rerender
  - text: List exactly what an effect or a memo reads as its dependencies.
    reason: A missing one leaves it stale, and a needless one runs it again.
    fault:
      - dependency-array|deps-array|exhaustive-deps|dependency-list & useeffect|usememo|usecallback|hook|effect|tsx|jsx
    remedy:
      - dependency|deps & useeffect|usememo|usecallback

  # What fits nothing narrower
  - text: Do a thing in the way that the rest of the codebase already does it.
    reason: A second way has to be learned and maintained too.
    broad: true
    remedy:
      - consistent|consistency|consistently|in-line with ... rest|other|existing|elsewhere|how|what
      - follow|match|use|stick .. same|existing|established .. pattern|style|convention|approach
      - like|as .. everywhere-else|we-do-elsewhere|the-rest-of-the-codebase|in-other-places
      - be|stay|keep ... consistent with
      - for consistency with
