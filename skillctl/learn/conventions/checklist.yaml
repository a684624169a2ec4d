# Requests that reviewers make in any project, and the wordings by which each is known.
#
# A cue is words in a row, each with -s, -ed or -ing too. `a|b` is either word, `a-b` a phrase, `..` up to two other
# words, `...` up to six, and {name} one of `words`. A `fault` names what is wrong. A `remedy` names what to do, so it
# counts only in a suggestion, and not after a negation. A sentence with a cue from `unless` doesn't count, and any other
# counts for the first of its items that recurs, so narrower items come first.

words:
  add: add|write|include|need|missing|deserve|leave|put|worth|warrant|lack|have-a|have-some|get-a|like-to-see|love-to-see|call-for|could-use|benefit-from
  move: extract|move|pull|factor|refactor|split|break|broken|put|abstract|lift|hoist|separate|encapsulate
  ask: should|could|can|please|let's|maybe|would|must|need-to|better-to|i'd|worth|consider
  unit: function|method|helper|util|utility|func|fn|subroutine
  drop: remove|delete|drop|get-rid|clean-up|cleanup|take-out
  avoid: avoid|don't-use|do-not-use|not-use|not-to-use|never|shouldn't|should-not|let's-not|please-don't|please-do-not|we-not|rather-not|instead-of|rather-than|remove|replace|get-rid-of
  use: use|prefer|switch-to|go-with|stick-to|stick-with|leverage|utilize|how-about|what-about
  nil: "null|nil|undefined|nullptr|`None`"
  error: error|exception|err|failure
  secret: secret|password|credentials|api-key|private-key|access-token|auth-token|sensitive|pii

items:
  # Tests
  - text: Write similar test cases as one parameterized or table-driven test.
    reason: A new case is then one line, and the setup is written once.
    remedy:
      - parameterize|parametrize|parameterise|parameterizedtest ... test|case
      - test|pytest ... parameterize|parametrize|parameterise|parameterization|parametrization|parameterizedtest
      - table-driven|table-test|test-table|it.each|test.each|test-each
  - text: In tests, wait for the condition itself instead of sleeping for a fixed time.
    reason: A fixed wait is slow when it is too long, and flaky when it is too short.
    fault:
      - sleep|waitfortimeout|settimeout|fixed-wait|fixed-delay|arbitrary-wait ... test|flaky|flakiness|flake|eventually|waitfor
      - test|flaky|flakiness|flake ... sleep|waitfortimeout|fixed-wait|fixed-delay
      - time-based-wait|waitfortimeout|thread.sleep|time.sleep ... instead|avoid|need|test|rather
      - "{avoid} .. sleep|waitfortimeout"
  - text: Test the real code, and mock only what lies outside it.
    reason: A test of a mock passes whatever the code does.
    fault:
      - "{avoid} .. mock|stub|mockito"
      - too-much|too-many|so-much|over|excessive|heavily .. mock
  - text: Make a test assert the exact outcome that it is about, such as the value, the message or the side effect.
    reason: A loose assertion also passes when the code is wrong.
    remedy:
      - assert ... exact|specific|actual|entire|whole|full .. value|message|error|exception|output|content|result|type|string|response
      - assert|verify .. on|that|the|against .. error|exception message|type|text
      - test ... check|verify|assert ... exact|actual|specific .. value|message|error|output|content|result
      - more-specific|stronger|stricter|more-precise|explicit|tighter assertion|matcher
      - "test ... {ask} .. assert|verify on|that|the|against|it|this|we"
      - add|need|missing|use-an|could-use .. assertion ... test|value|result|output|response|for|that
      - "{ask} .. check .. exact"
    fault:
      - assertion|test .. too|very|pretty .. weak|loose|vague|broad
      - test ... doesn't|does-not|not|isn't .. assert|test|verify|check anything
      - test|assertion .. would|will .. pass ... without|even|regardless
    unless:
      - assert ... instead-of|rather-than .. throw|return|error
  - text: Undo what a test changes, in a teardown that runs even when it fails.
    reason: State that is left behind makes other tests depend on their order.
    remedy:
      - clean-up|cleanup|restore|reset ... after .. test
      - t.cleanup|aftereach|teardown|addcleanup|tmp_path|t.tempdir|t.setenv
    fault:
      - leak|affect|pollute|interfere .. other|subsequent|later|between|across tests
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
  - text: Keep tests off the network and away from real services.
    reason: They otherwise fail for reasons outside the change.
    fault:
      - test ... real|live|external|actual network|api|url|service|endpoint|server|request|internet
      - real|live|external|actual network|api|url|service|endpoint|request ... in .. test
  - text: Test the edge cases and error paths too, not only the happy path.
    reason: That is where regressions hide.
    remedy:
      - test|cover ... edge-case|corner-case|negative|invalid|failure-case|failure-condition|failure-path|failure-scenario|unhappy|error-case|error-path|error-scenario|boundary
      - negative|edge-case|failure|error-case test|testcase
  - text: Add a test for each new behaviour and each fixed bug.
    reason: Without one, a later change can break it unnoticed.
    remedy:
      - "add|write|need|missing|deserve|warrant|lacks|like-a|like-to-see|love-to-see|call-for|could-use|benefit-from|have-a|get-a|include-a .. test|testcase|unittest|test-coverage|specs-for"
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
    fault:
      - no|without|not-any .. test|coverage for|cover|of
      - untested|not-tested|not-covered-by|isn't-tested|isn't-covered
      - is|are there .. test|tests for|that|cover
      - do we have .. test

  # Errors
  - text: Keep the original error as the cause when you wrap or rethrow it.
    reason: Its message and stack trace are what explains the failure.
    remedy:
      - preserve|keep|include|pass|chain|attach|propagate|wrap|add .. original|underlying|inner|root|caught .. {error}|cause
      - as the|a|its cause
      - wrap .. {error} with|using|so|in|to
      - error-wrapping|errors.wrap|errors.wrapf
    fault:
      - lose|lost|drop|discard|hide|mask ... original|underlying .. {error}|cause
      - lose|lost|drop|discard .. stack-trace|stacktrace|traceback|backtrace
  - text: Catch only the specific exceptions that you expect.
    reason: A catch-all also hides the bugs that you didn't expect.
    remedy:
      - catch|except|rescue ... specific|narrower|particular .. {error}|type|one
      - narrow ... catch|except|exception|rescue|try
    fault:
      - bare|broad|blanket|generic|naked|wide .. except|catch|rescue
      - catch|rescue .. all|every|generic|general|broad|base|any .. exception|error|throwable
      - "{avoid} .. catch|except|rescue .. exception|throwable|baseexception|standarderror"
      - catch|rescue .. arbitrary|everything
      - rather-than|instead-of .. every|all|any exception
  - text: Put only the code that can fail inside a `try`.
    reason: The handler otherwise catches errors that it wasn't written for.
    remedy:
      - only ... in|inside .. try ... fail|raise|throw
      - move|keep ... out-of|outside .. try
  - text: Don't swallow an error. Handle it, log it or pass it on.
    reason: A silent failure shows up later, far from its cause.
    fault:
      - swallow|suppress|ignoring|discard|eat .. {error}
      - "{error} ... swallowed|silently|silenced"
      - "{error} is|are|gets|being|be .. ignored|discarded|suppressed|dropped|lost"
      - silently fail|ignoring|swallow|discard
      - fail .. silently
      - silent failure|error
      - empty .. catch|except|rescue
      - unhandled|unchecked .. {error}|rejection
      - not|don't|never .. ignore .. {error}
    remedy:
      - log .. {error} ... instead|at-least|rather|before|so
      - at-least|should|please|let's|can-we|could-we .. log|check|handle|propagate the|this|that|these .. {error}
      - "{ask} ... log the|an|this|that|any .. {error}"
      - log ... at-least
      - at-least .. log
      - bubble|propagate|surface .. {error}
      - "{error} ... be .. propagated|bubbled|surfaced|logged|handled"
      - add|need|missing|some .. error-handling
  - text: Return an error instead of panicking or unwrapping where a failure can happen.
    reason: The caller can handle an error, while a panic ends the program.
    fault:
      - "{avoid} .. unwrap|panic|log.fatal|os.exit|process.exit|sys.exit|force-unwrap"
      - unwrap|expect ... panic|crash
      - unwrap|panic ... return|propagate .. {error}|result
      - assert|unwrap|exit ... cause|will|would ... panic|crash
      - unwrap ... gracefully|sus|unsafe|dangerous|safe
  - text: Raise a specific error type instead of a generic one.
    reason: Callers can then tell failures apart without parsing messages.
    remedy:
      - specific|custom|dedicated|typed|sentinel|appropriate|own .. {error} type|class|variant
      - throw|raise|return|define|create .. specific|custom|dedicated|typed|sentinel {error}
      - throw|raise ... valueerror|typeerror|illegalargumentexception|illegalstateexception|argumenterror|notimplementederror ... instead|rather
      - "{error} type|class ... specific"
      - our-own|its-own .. {error}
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
  - text: Release files, connections and other resources on every path, including the error paths.
    reason: A leak only shows under load, or after a failure.
    remedy:
      - try-with-resources|context-manager|raii|scope-guard|using-statement
      - close|release|dispose|unlock|free|cleanup|clean-up ... in|with .. finally|defer|ensure-block
      - defer .. close|cancel|unlock|cleanup
      - need-to|should|must|make-sure-to|remember-to|forget-to|please .. close|dispose|free|release the|this|it|these
    fault:
      - memory|resource|fd|connection|handle|goroutine|descriptor|file|socket leak
      - leak .. memory|resource|fd|connection|handle|goroutine|descriptor|file|socket
      - will|would|could|can|might|may|this .. leak if|when|on
      - never|not .. closed|freed|disposed

  # Missing values and input
  - text: Use optional chaining and null coalescing for values that may be missing.
    reason: They are shorter than a chain of checks, and don't mistake 0 or an empty string for a missing value.
    remedy:
      - optional-chaining|nullish|null-coalescing|safe-navigation|null-conditional|optional-chain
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
  - text: Check a value that can be null or missing before you use it.
    reason: Otherwise the rare case ends in a crash.
    remedy:
      - add|need|missing|do|should|want|worth ... {nil}|none|nullability check|guard
      - check|guard|handle|protect|account .. for|against|if|that|whether ... {nil}
      - handle|consider .. case|if ... {nil}|none
      - keep .. {nil} check
      - null-safe
    fault:
      - can|could|may|might .. be {nil} ... so|crash|throw|check|handle|guard|case
      - can|could this|it|` ... be {nil}
      - cause|throw|get|risk|potential|possible|avoid|prevent|lead|result ... npe|nullpointerexception|nullreferenceexception|null-pointer|nil-pointer|null-dereference|nil-dereference|null-deref
      - what-if|what-happens-if|what-happens-when ... is .. {nil}|none
      - if|when ... is .. {nil}|none ... crash|throw|panic|fail|raise|segfault
  - text: Check the length of a collection before you index into it.
    reason: An empty or short one otherwise ends in a crash.
    fault:
      - out-of-bounds|out-of-range|indexerror|bounds-check|bound-check|indexoutofboundsexception
      - what-if|what-happens-if|what-happens-when ... array|list|slice|vector .. empty
    remedy:
      - check .. length|size|len ... before|first
  - text: Validate arguments and settings where they come in.
    reason: A bad value is easiest to explain at the place where it was given.
    remedy:
      - add|missing|do-some|need-some|need-a|should-have|worth .. validation
      - should|please|need-to|let's|can-we|could-we|could-you|can-you|must|better-to|want-to .. validate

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
    remedy:
      - parameterized|prepared|bound query|statement|parameter
      - sanitize|sanitise|escape ... input|user|untrusted
  - text: Check that the caller is authorized for the very resource that it asks for.
    reason: Being signed in doesn't give access to other people's data.
    remedy:
      - add|need|missing|do|should ... authorization|permission|access|auth|ownership check
      - check|verify|ensure ... user|caller .. has|have|is .. permission|access|authorized|allowed
  - text: Grant only the permissions that are needed.
    reason: Whatever is granted can be abused.
    remedy:
      - least-privilege|minimal-permissions|minimum-permissions
    fault:
      - too|overly .. permissive
      - permission|scope|role|privilege ... too .. broad|wide

  # Logging
  - text: Remove debug output before you ask for review.
    reason: It is noise in everyone else's output.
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
    fault:
      - print|console ... not-allowed|to-logging|to-logger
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
    fault:
      - log ... noisy|spammy|too-verbose|spam|noise
      - noisy|spam|flood|pollute .. log
  - text: Put the identifiers and values that explain an event into its log message.
    reason: A message without them can't be traced to its cause.
    remedy:
      - include|add|mention|put ... in|to|into the|this log message|line|statement|entry
      - structured log|field
      - log the .. id|name|path|reason|url
  - text: Log a fallback, a skip or an unexpected case instead of passing over it in silence.
    reason: Nobody can otherwise tell that it happened.
    remedy:
      - add|have|emit|print a|an|some .. log|logging|logger
      - "{ask} .. log a|an|this|here|it|something|that|when|if"
      - "{ask} .. emit-a-warning|print-a-warning|log-a-warning"
    unless:
      - log in|into|out

  # Concurrency and time
  - text: Guard state that threads or tasks share, with a lock or an atomic operation.
    reason: A race shows only now and then, and is hard to trace.
    fault:
      - race-condition|data-race|racy|toctou|not-thread-safe|isn't-thread-safe|thread-safety
      - is|are this|it|these .. thread-safe
    remedy:
      - need|protect|guard|add|use .. a|with|by .. mutex|lock
    unless:
      - lock file
  - text: Don't block in asynchronous code. Use the asynchronous call, or move the work to a thread.
    reason: One blocking call stalls every other task.
    fault:
      - block .. event-loop|main-thread|ui-thread|runtime|executor
      - blocking|synchronous|sync .. call|io|operation|i/o ... async|event-loop
      - "{avoid} .. readfilesync|existssync|execsync|writefilesync|block_on"
    remedy:
      - spawn_blocking|to_thread|run_in_executor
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
    fault:
      - has-no|have-no|there-is-no|there's-no|without-a|without-any timeout
      - can|could|may|might|will|would hang|block|wait .. forever|indefinitely

  # Performance
  - text: Fetch or write in one batch instead of one query for each item.
    reason: Round trips grow with the data, and soon cost more than the work.
    fault:
      - n+1 query|problem|issue|select
      - query|request|call|roundtrip|round-trip for|per each|every .. item|row|record|user|element|id|entry
    remedy:
      - in|into|with|use|do a|one single .. query|request|round-trip|roundtrip|transaction
      - can|could|should|let's|please .. batch|pipelined|preload|prefetch
      - "{use}|do|with .. bulk insert|update|create|delete|operation"
  - text: Back each new query with a database index.
    reason: A scan that is quick in tests is slow on real data.
    remedy:
      - add|need|missing|have|create an|a .. index on|for
    fault:
      - full-table-scan|sequential-scan|table-scan|seq-scan
  - text: Move work that doesn't change out of loops and hot paths.
    reason: It is otherwise paid for again on every pass.
    remedy:
      - move|hoist|pull|lift|do|compute|define|declare|create|done|initialize ... outside|out-of|before|above .. loop
      - precompile|pre-compile|precompute|pre-compute
      - compile .. regex|regexp|pattern ... once
    fault:
      - recompute|recalculate|recreate|reparse|re-parse|recompile|re-create|rebuild|create|compute|allocate|compile|parse|calculate ... on|for|in|at every|each .. call|iteration|render|access|request|invocation|time|frame
      - every|each time ... overhead|expensive|slow|wasteful|unnecessary|instead|once
      - no-need-to|don't-need-to|avoid|instead-of|rather-than ... every|each time|call|request|iteration|render
  - text: Compute a value once and reuse it, instead of repeating the call or lookup.
    reason: The second call costs time, and may give another answer.
    fault:
      - calling|called|computing|computed|lookup|looking-up|calculating|fetching|fetched|parsing|parsed|evaluated|iterating|querying|not-call|avoid ... twice|two-times|multiple-times|repeatedly
      - double|duplicate|redundant|repeated|second|extra|two .. lookup|computation|calculation|traversal
      - avoid|no-need|redundant|unnecessary .. repeated|redundant|duplicate|second .. call|request|query|read
      - no-need-to|don't-need-to ... twice
    remedy:
      - cache|store|save|memoize ... result|value ... variable|instead|avoid|reuse|once
      - can|could|should|maybe|let's|please|worth .. cache|memoize this|it|the|these
      - compute|calculate|call|fetch|read ... only-once|just-once|once-and
    unless:
      - if|when|safe|idempotent
  - text: Avoid needless copies and allocations. Borrow, move or reuse the value.
    reason: Each copy costs time and memory, most of all in hot code.
    fault:
      - avoid|unnecessary|unneeded|needless|extra|redundant|save|no-need-to|don't-need-to|additional|useless|remove|eliminate ... clone|allocation|allocate|alloc|copying|to_owned|to_vec|memcpy
      - avoid|unnecessary|unneeded|needless|extra|redundant|save|additional|useless .. copy
    remedy:
      - pass|take|taken ... by .. reference|ref
      - "{use}|take|accept .. const-reference|const-ref|std::move|string_view"
      - preallocate|pre-allocate|with_capacity|reserve-capacity
    unless:
      - copy paste|pasting|pasta
      - git|repo clone
  - text: Use a set or a map for lookups, instead of searching a list.
    reason: A search in a loop is quadratic.
    remedy:
      - "{use}|be|make|to a|an .. set|hashset|map|hashmap|dict|dictionary|unordered_set|unordered_map ... lookup|faster|o(1)|contains|membership|list|array|slice|vector"
    fault:
      - linear-search|linear-scan|linear-lookup ... slow|expensive|instead|map|set
      - quadratic|o(n^2)|o(n²)|o(n*m) ... lookup|search|contains|includes|set|map|find
  - text: Back a change that affects performance with a benchmark.
    reason: Guesses about speed are often wrong.
    remedy:
      - add|run|share|provide|do|need|see|any|post|write .. benchmark
      - have|did|can|could you .. benchmark|measure|profile

  # Types
  - text: Give values a precise type instead of a catch-all such as `any`.
    reason: A catch-all switches the type checker off for all that touches it.
    fault:
      - "{avoid}|why ... `any`|as-any|any-type"
      - "`any`|as-any ... type-safety|unknown|proper|specific|instead"
      - rather-than|instead-of any ... type
      - type ... rather-than|instead-of any
    remedy:
      - "{use} .. proper|specific|stricter|concrete|stronger|precise|specialized|narrower type"
  - text: Narrow a type with a check or a better signature instead of casting it.
    reason: A cast hides a mismatch from the type checker.
    fault:
      - "{avoid}|without|why|unnecessary|unsafe|do-we-need|don't-need|no-need ... cast|typecast|type-assertion|non-null-assertion"
      - cast|type-assertion ... unnecessary|not-needed|unsafe|redundant|necessary|needed
    remedy:
      - "{use}|add|write .. type-guard|type-predicate"
  - text: Fix what the linter or type checker reports instead of suppressing it.
    reason: A suppression also hides the next real fault at that place.
    fault:
      - "{avoid}|why-is|why-do|why-the|we-need ... ts-ignore|ts-expect-error|eslint-disable|noqa|type-ignore|nolint|suppresswarnings|pylint-disable|rubocop-disable|biome-ignore"
      - "{avoid}|why .. disable|suppress|silence ... lint|linter|eslint|rule|clippy"
  - text: Annotate parameters and return values with their types.
    reason: The type checker and readers both rely on them.
    remedy:
      - add|missing|include|use|specify|provide|have|need .. type-hint|type-annotation|typehint
      - add|missing|specify|explicit .. return-type|typings
  - text: Use an enum or a union of literals for a fixed set of values, instead of plain strings or flags.
    reason: A wrong value is then caught before the code runs.
    remedy:
      - "{use}|be-an|make|define|create|introduce|into|as-an|consider .. enum|literal-type|union-type|string-union"
      - enum ... instead-of|rather-than|better|clearer
    fault:
      - stringly-typed
  - text: Declare what never changes as constant, final or read-only.
    reason: The compiler then rules out a change by accident.
    remedy:
      - make|mark|declare|can-be|could-be|should-be ... readonly|`final`|`const`|constexpr|immutable|`val`
      - can|could|should .. be final|const
      - const ... instead-of|rather-than|over .. let|var
  - text: Don't modify arguments or shared objects in place. Work on a copy.
    reason: The caller doesn't expect its data to change.
    fault:
      - "{avoid} .. mutate"
      - mutate .. original|input|argument|caller|passed|shared|props|parameter
      - modify .. original|input|argument|caller|passed ... in-place|side-effect|copy
      - mutable default

  # Interfaces
  - text: Keep what only the implementation needs private.
    reason: Whatever is public has to be supported from then on.
    remedy:
      - make|be|keep|mark|made|stay .. private|unexported|package-private|pub(crate)|non-public
      - can|could|should .. be internal
    fault:
      - does|do|reason|why ... be|is|this .. public|exported|pub|exposed
      - not|doesn't|don't|no .. need|have .. be public|exported|pub|exposed
      - don't|do-not|shouldn't|should-not|no-need-to|avoid|not-want-to|rather-not .. export|expose
      - don't|do-not|not think ... need|should ... exposed|exported|public
      - implementation-detail ... expose|public|leak
    unless:
      - private method|function|helper|key|repo|network
  - text: Keep the released interface working. Deprecate the old form before you remove or change it.
    reason: Users' code and settings rely on it.
    fault:
      - is|be|it's|that's|isn't|like|introduce|cause|avoid .. breaking-change
      - break .. existing|backward|backwards|compatibility|bc|downstream|users|consumers|clients|public
      - signature|api|interface .. cannot|can't|shouldn't|should-not .. changed|modified
    remedy:
      - keep|maintain|preserve|need|for|ensure|retain ... backward|backwards compatibility|compatible|compat
      - deprecate ... first|instead|before|rather
      - add|need|emit .. deprecation warning|notice|period|cycle
      - avoid|without|not breaking ... existing|user|api|workflow|client|consumer|change
      - better|backward|backwards compatibility ... add|keep|should
      - "{ask} ... keep ... old|existing|previous|original .. name|signature|behavior|behaviour|default|method|api"
    unless:
      - not|no .. breaking
  - text: Use the replacement of a deprecated API in new code.
    reason: Each new use makes the old one harder to remove.
    fault:
      - is|are|been|being .. deprecated ... use|instead|avoid|favor|favour|replace
      - "{avoid}|using|don't .. deprecated|legacy .. api|method|function|syntax|field|option|class"
      - deprecation warning for|about|from
  - text: Pass named options instead of many positional or boolean arguments.
    reason: A call then says what each value means.
    remedy:
      - "{use}|make|pass|take|accept|be|into ... options-object|options-struct|config-struct|keyword-argument|keyword-only|named-argument|named-parameter|keyword-args|options-bag|params-object|object-parameter"
      - make|be .. an options argument|parameter|param
    fault:
      - too-many|lot-of|so-many .. parameter|argument|param|args
      - "{avoid} .. boolean|bool|positional parameter|argument|param|args"
  - text: Put new or risky behaviour behind a flag that is off by default.
    reason: Users then get it only when they ask for it.
    remedy:
      - behind|under|gate|guard ... feature-flag|feature-gate|a-flag|feature-toggle|experimental-flag
      - be|make|made .. opt-in
      - be|it|this .. disabled|off by-default
  - text: Make values that differ between deployments configurable instead of hard-coding them.
    reason: Changing one then needs no release.
    remedy:
      - make|be|made ... configurable|overridable|customizable
    fault:
      - hardcode|hard-code ... config|configuration|configurable|env|environment|setting|url|port|host|region
      - config|configuration|env|environment|setting ... instead-of|rather-than .. hardcode|hard-code
      - url|path|port|host|region .. hardcoded|hard-coded
  - text: Give magic numbers and repeated literals a named constant.
    reason: The name explains the value, and there is one place to change it.
    fault:
      - magic .. number|string|constant|literal
      - "{avoid} .. hardcode|hard-code .. value|number|string|literal"
      - where does|did ... number|value .. come from
    remedy:
      - "{move}|make|define|use|be|create|declare|add|introduce|store|turn ... a|an|to|into|as|in|named|shared constant"
      - "{move}|make|define|create|declare ... a|into const"
      - constant ... instead-of|rather-than
      - be|use|as|to|into|in a|an|some .. const|constant
      - "{use} .. constants|consts"
      - "{use} the constant"
    unless:
      - constant time
      - const reference|ref|pointer|function|method

  # Structure
  - text: Return early instead of nesting conditions.
    reason: The main path then reads straight down.
    remedy:
      - early-return|return-early|exit-early|early-exit|guard-clause|bail-early|bail-out-early|early-continue|early-out
      - invert|flip|reverse .. condition|if|check ... return|continue|nest|indent
    fault:
      - reduce|avoid|less|deep|deeply|too-much|too-many|minimize|save|remove|flatten ... nesting|nested-if|nested-condition|nested-conditional|indentation-level|level-of-indentation
      - "{avoid}|no-need-for|unnecessary|redundant .. `else`|else-block|else-branch|else-clause"
      - deeply|very|too|heavily .. nested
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
  - text: Use the helper that the project or its libraries already have, instead of writing another.
    reason: A second version drifts from the first, and misses its fixes.
    remedy:
      - "{use}|reuse|re-use|call .. existing ... {unit}|macro|component|hook|logic|code|implementation|constant|one|`"
      - can|could|should|let's|please|why-not .. reuse|re-use ... {unit}|code|logic|implementation|component|existing|`
      - can|could|should|why-not|let's|please|suggest .. we|you|just .. reuse|re-use
      - "{use} the|our .. helper|util|utility|existing"
      - leverage|utilize .. existing
    fault:
      - "{unit}|logic|functionality .. already exists|implemented|available"
      - already .. have|has|provide|got a|an ... {unit}|macro|component|hook|constant|wrapper
      - there-is|there's|we-have .. already|existing ... {unit}|macro|component|hook|constant|wrapper
      - there-is|there's|we-have a|an .. helper|util|utility|macro|hook for|that|to|in|called|which
      - reinvent|reimplementing|re-implementing|roll-our-own|roll-your-own|hand-roll
      - we .. have this|that|one ... already
      - already .. have this|that|one|` ... in
      - no-need-to .. redefine|reimplement|re-implement
  - text: Use the standard library's function instead of writing out what it does.
    reason: It is shorter, and already tested.
    remedy:
      - "{use}|there-is|there's ... built-in|builtin|standard-library|stdlib|std-lib ... instead|for|rather|function|method"
      - instead-of|rather-than .. manually|manual|by-hand|rolling
  - text: Move duplicated logic into one shared function.
    reason: Copies drift apart, and a fix reaches only one of them.
    fault:
      - duplicate|repeat|copy-paste|copy-pasted|identical|same .. code|logic|block|pattern|snippet|implementation ... {move}|{unit}|share|multiple|several|places|twice|across|both
      - code|logic|block|this|these .. duplicated|copy-pasted|repeated
      - avoid|reduce|remove|less|lot-of|much|some|eliminate|prevent .. duplication|repetition|duplicating|repeating
      - code-duplication|duplicate-code|duplicate-logic
      - almost|nearly|exactly|basically|essentially|mostly .. identical|the-same|a-copy ... {move}|share|combine|merge|reuse|helper
      - instead-of|rather-than|don't|do-not|not|without .. duplicating|repeating|duplicate|copy-pasting ... code|logic|this|it|everywhere|same
      - this|the|some|any duplication
      - this|same logic|code|pattern ... several|multiple|few|many|bunch-of|other|two|three .. places|spots|times|files
    remedy:
      - "{move}|create|make|share|add ... shared|common|reusable .. {unit}|code|logic|part|module|place|component|base"
      - dry .. up|this|principle
      - deduplicate|dedupe|de-duplicate|unify|consolidate .. code|logic
      - identical|duplicate|same|copy|repeat|multiple-places|several-places ... {move} ... {unit}
      - "{ask}|way .. deduplicate|dedupe|de-duplicate this|these|it|them"
      - share .. helper|code|logic|implementation
  - text: Extract a self-contained block of logic into a well-named function of its own.
    reason: Each part can then be read, tested and reused by itself.
    remedy:
      - "{move} ... to|into|in|as a|an|its|their|own|separate|helper|private|smaller|dedicated .. {unit}"
      - extract|factor|pull ... to|into|as .. {unit}
      - extract|factor-out|pull-out .. {unit}
      - be .. separate|own|dedicated|standalone|private|helper {unit}
      - create|make|add|introduce|write a .. helper|small|private {unit}
      - split|break ... smaller
      - "{ask} ... extract|factor-out|extraction"
      - into|to a .. helper|util|utility
      - helper .. would|could|might .. readable|cleaner|clearer|easier|help
      - split|break .. {unit}|this|it .. up|in-two|into-two
    fault:
      - "{unit} ... too|very|quite|pretty|getting|really|so .. long|big|large|complex"
    unless:
      - this|the|that|these {unit} to|into|in|out|up|down|above|below
      - extract ... from .. string|url|response|header|path|request|name|json
  - text: Give a separate concern a file or module of its own.
    reason: A file with one job is easier to find and to review.
    remedy:
      - "{move}|be-in|live|go ... separate|own|dedicated|new file|module|package|component|class|crate"
    fault:
      - this file is ... too|very|quite|pretty|getting|already .. long|big|large
  - text: Put logic in the layer that owns it, and keep handlers, controllers and views thin.
    reason: Other callers can then use it, and it can be tested by itself.
    remedy:
      - move|put|belong|live|be|go|encapsulate|handled ... to|in|into the|a .. service|model|repository|data|domain|business layer|class|object
      - logic ... belong|live|moved|go|be ... to|in|into the|a .. service|model|repository|backend|store
    fault:
      - business logic
      - logic .. doesn't|does-not|shouldn't|should-not|not belong|live|be in|here
  - text: Give a complex condition or expression a named variable.
    reason: The name says what it means.
    remedy:
      - "{move}|assign|store|save ... to|into|in|as a|an|named|separate|its-own .. variable|var|local"
      - intermediate|named|descriptive|explaining .. variable ... readable|readability|clearer|easier|parse|help
    unless:
      - env|environment
  - text: Write the plain form of a condition, without branches or comparisons that add nothing.
    reason: Each needless branch is one more thing to check.
    remedy:
      - simplify|combine|merge|collapse|unify .. this|the|these|both|two .. condition|conditional|if|check|branch|expression
      - condition|conditional|expression|if|branch|check ... be simplified|combined|merged|collapsed
    fault:
      - redundant|unnecessary|unneeded|needless .. condition|conditional|branch|comparison|check
      - this|the condition|conditional|check|branch|if ... redundant|unnecessary|not-needed|always-true|always-false
  - text: Use `async` and `await` instead of chains of callbacks.
    reason: Errors and order then work as in plain code.
    remedy:
      - async-await|await ... instead-of|rather-than|over|than .. then|callback|promise
  - text: Leave out arguments and settings that only repeat the default.
    reason: They suggest a choice that nobody made.
    fault:
      - no-need|don't-need|not-needed|unnecessary|redundant|remove|omit|drop|skip ... already|is|it's the default
      - already|is|it's the default ... no-need|remove|omit|drop|redundant|unnecessary
  - text: Inline a variable or a function that is used once and explains nothing.
    reason: It only makes the reader jump.
    remedy:
      - can|could|should|just|let's|please|maybe|i'd|would .. inline this|it|the|these|that|`
      - be inlined
    fault:
      - only|just used once
      - used only once
  - text: Avoid global mutable state. Pass in what the code depends on.
    reason: Hidden state ties tests and callers to each other.
    fault:
      - "{avoid} .. global variable|state|var|mutable"
      - "{avoid} .. globals|singletons"
    remedy:
      - "{use}|via|through|with .. dependency-injection"
  - text: Delete commented-out code.
    reason: History keeps it, and readers can't tell whether it still matters.
    fault:
      - commented-out|commented-code|commented-lines|commented-block
  - text: Delete code, imports and parameters that nothing needs any more.
    reason: Readers take them for needed, and they have to be kept working.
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
      - leftover|left-over
  - text: Put imports at the top of the file.
    reason: A file's dependencies can then be seen in one place.
    remedy:
      - move|put|keep .. import ... top|module-level
      - import .. be|go ... top|module-level
      - top-level|module-level import
    fault:
      - "{avoid} .. inline|local import"
  - text: Import only the names that you need, without wildcards.
    reason: Readers can then tell where each name comes from.
    fault:
      - wildcard|star|glob import
  - text: Build strings by interpolation instead of concatenation.
    reason: The result can be read at a glance.
    remedy:
      - "{use} .. f-string|template-literal|template-string|string-interpolation"
  - text: Build paths and URLs with the library's functions instead of joining strings.
    reason: Separators and escaping differ between systems.
    remedy:
      - "{use} .. path.join|filepath.join|pathlib|os.path|path.combine|urljoin|url.joinpath|urlsearchparams|path.resolve|path.sep|url.parse"

  # Names
  - text: Name a boolean as a positive statement, such as `is…`, `has…` or `should…`.
    reason: A condition then reads as a sentence, without a double negative.
    fault:
      - double-negative|double-negation
    remedy:
      - boolean|bool ... prefix|name|named
      - prefix|name|rename ... boolean|bool
      - positive name|naming
  - text: Spell names out instead of abbreviating them.
    reason: An abbreviation is clear only to the one who chose it.
    fault:
      - abbreviation|abbreviate|single-letter|one-letter|single-character-variable|single-char-variable
    remedy:
      - spell .. out
  - text: Name new things in the same style, and with the same terms, as the code around them.
    reason: Readers guess and search for names by the pattern.
    remedy:
      - naming-convention|naming-scheme|naming-pattern|naming-style
      - name|rename|call-it|call-this|prefix|term|terminology ... consistent|consistency|inconsistent|in-line-with
      - consistent|consistency|inconsistent ... naming|rename|terminology
      - "{use}|be|in|to|follow .. camelcase|camel-case|snake_case|pascalcase|pascal-case|kebab-case|upper_case"
      - name|naming .. snake_case|camelcase|pascalcase
      - naming ... match|align|follow|mirror
      - rename|name ... to match|align|follow|mirror
  - text: Choose a name that says exactly what the thing holds or does, and rename it when that changes.
    reason: A vague or outdated name misleads everyone who doesn't read the body.
    broad: true
    remedy:
      - better|clearer|descriptive|meaningful|specific|explicit|accurate|precise|appropriate|intuitive .. name
      - can|could|should|let's|please|maybe|suggest|consider|about|would|i'd|nit|perhaps .. rename
      - can|could|should|let's|please|maybe|suggest|consider|about|would|i'd|perhaps .. call|name this|it|these ... `|something|instead
      - be named|renamed
      - be called `|something
      - rename this|it|to|the
    fault:
      - name ... confusing|misleading|ambiguous|vague|unclear|generic|not-clear|not-descriptive|misnomer|suggests|implies
      - confusing|misleading|ambiguous|vague|unclear|generic .. name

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
  - text: Update comments and docstrings together with the code that they describe.
    reason: A comment that is wrong is worse than none.
    fault:
      - outdated|stale|obsolete|misleading|incorrect|wrong|inaccurate .. comment|docstring|javadoc|jsdoc
      - comment|docstring|javadoc|jsdoc ... outdated|stale|out-of-date|no-longer|obsolete|misleading|incorrect|inaccurate|doesn't-match|does-not-match
    remedy:
      - update|adjust|amend the|this .. comment|docstring|javadoc|jsdoc
      - comment|docstring .. need|should .. update
  - text: Link each TODO and workaround to an issue that says when it can go.
    reason: Otherwise nobody knows whether it is still needed.
    remedy:
      - todo|fixme|workaround|hack ... issue|ticket|tracking
      - issue|ticket ... todo|fixme|workaround
      - link|reference .. to .. issue|ticket|bug ... comment
      - comment ... link|reference ... issue|ticket|bug
  - text: Give each public function, type and field a doc comment that says what it is for.
    reason: Callers shouldn't have to read the body.
    remedy:
      - "{add}|a .. docstring|doc-string|javadoc|java-doc|jsdoc|tsdoc|godoc|go-doc|rustdoc|doc-comment|docblock|phpdoc|kdoc|xml-doc|doxygen|documentation-comment"
      - document this|the|these|each|all .. {unit}|parameter|param|argument|field|class|struct|type|return|interface|trait
      - "{add} .. comment|documentation|docs .. for|to|on|above .. {unit}|field|class|struct|interface|trait"
      - "{add} .. comment ... what|purpose .. this|the {unit}|field|class|struct"
    fault:
      - undocumented .. {unit}|parameter|field
  - text: Explain in a comment why code that isn't obvious is there.
    reason: The next reader won't have seen the review.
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
    unless:
      - my|your|previous|earlier|above|other|review|pr|github comment
  - text: Record each change that users will notice in the changelog.
    reason: That is how they learn of it.
    remedy:
      - "{add}|update|mention|note|document|create ... changelog|change-log|release-note|changeset|news-entry|news-fragment|upgrade-guide|migration-guide"
  - text: Show a working example in the documentation of a feature.
    reason: Readers copy an example sooner than they work out a description.
    remedy:
      - add|include|provide|show|give|have .. example ... doc|documentation|readme|usage|how|docstring|user
      - add|include|provide a|an|some .. example
      - example would|could|might .. help|nice|useful|good|helpful|great
  - text: Update the user documentation in the same change as the behaviour.
    reason: Users can't find what isn't documented.
    remedy:
      - update .. docs|documentation|readme|manual
      - add|mention|document|describe|explain|note|reflect ... in|to the|our docs|documentation|readme
      - should|needs-to|must .. be documented
      - can|could|should|please|let's|need-to|worth .. document
      - add|missing|need-some|needs .. docs|documentation
      - should|need|please|also|to .. change|edit|revise .. docs|documentation
      - specify|clarify|state|say|raise|call-out ... in the|our|this .. docs|documentation|readme
      - docs|documentation|readme ... need|should|be .. updated

  # Dependencies and changes
  - text: Pin dependencies, actions and images to an exact version.
    reason: A build then gives the same result next month.
    remedy:
      - pin ... version|sha|commit|digest|hash|dependency|action|image|tag
      - should|must|can|could .. be pinned
    fault:
      - "{avoid} .. `latest`|latest-tag"
      - unpinned
  - text: Don't add a dependency for what the standard library or a few lines can do.
    reason: Each one has to be trusted, updated and shipped.
    fault:
      - avoid|don't|do-not|rather-not|without|not-want|do-we-need|do-we-really-need|why|instead-of .. add|introduce|pull|bring|take ... dependency|dep
      - avoid|unnecessary|need|without .. new|extra|another|additional|external|third-party dependency|dep|library|crate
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
    remedy:
      - move|split|put|belong|extract|submit|please|should ... separate|different|own|dedicated pr|pull-request|commit
  - text: Change the source of a generated file and regenerate it, instead of editing it.
    reason: The next run overwrites the edit.
    fault:
      - file|this|these is|are .. generated|autogenerated ... edit|change|modify|update|manually|overwritten
      - "{avoid} .. edit|modify|change ... generated|autogenerated"
  - text: Run the project's formatter and linter before you ask for review.
    reason: Reviewers can then attend to what tools can't see.
    remedy:
      - please|you|to|just run ... formatter|linter|prettier|gofmt|rustfmt|fmt|clang-format|black|ruff|eslint|rubocop|pre-commit|spotless|lint|format
      - fix .. indentation|formatting|whitespace|lint
      - format ... with black|prettier|ruff|gofmt|rustfmt|clang-format
    fault:
      - indentation|formatting .. off|wrong|broken|inconsistent
      - trailing whitespace|space

  # User interfaces
  - text: Put text that users see through the translation system, as whole sentences.
    reason: Text that is hard-coded or pieced together can't be translated.
    remedy:
      - "{use}|add|need|missing|through|via|with|support ... i18n|l10n|localization|internationalization|translation-key|gettext"
      - be|make|made|need .. translated|translatable|localized|localizable
      - translatable string
    unless:
      - translated to|into
  - text: Give interactive elements an accessible name, and make them work by keyboard.
    reason: People who use a screen reader or no mouse are otherwise locked out.
    fault:
      - screen-reader|keyboard-navigation|keyboard-accessible
    remedy:
      - aria-label|aria-labelledby|alt-text|alt-attribute
  - text: Style with the design system's tokens and classes instead of raw values and inline styles.
    reason: Themes then apply everywhere.
    fault:
      - inline style|css
      - hardcode|hard-code|raw|hex .. color|colour
    remedy:
      - "{use} ... design-token|css-variable|theme-variable|theme-color|color-token|theme-token|tailwind-class|css-var"
  - text: Memoize what a component would otherwise make anew on every render.
    reason: A new object each time renders its children again.
    remedy:
      - "{use}|wrap|in|with|into|add .. usememo|usecallback|react.memo"
    fault:
      - unnecessary|extra|needless|avoid|cause|trigger .. re-render|rerender

  # What fits nothing narrower
  - text: Do a thing in the way that the rest of the codebase already does it.
    reason: A second way has to be learned and maintained too.
    broad: true
    remedy:
      - consistent|consistency|consistently|in-line with ... rest|other|existing|elsewhere|how|what
      - follow|match|use|stick .. same|existing|established .. pattern|style|convention|approach
      - like|as .. everywhere-else|we-do-elsewhere|the-rest-of-the-codebase|in-other-places
