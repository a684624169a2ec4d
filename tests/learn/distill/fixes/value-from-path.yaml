hint: Name the module after its file.
learn:
- path: lib/rate_limit.rb
  before: |
    module Main
    end
  after: |
    module RateLimit
    end
- path: lib/queue.rb
  before: |
    module Main
      X = 1
    end
  after: |
    module Queue
      X = 1
    end
check:
- path: lib/job_store.rb
  before: |
    module Main
    end
  after: |
    module JobStore
    end
