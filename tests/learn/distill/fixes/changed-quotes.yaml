hint: Use single quotes in messages.
learn:
- path: src/l0.py
  before: |
    say("Good day")
  after: |
    say('Good day')
- path: src/l1.py
  before: |
    x = say("Bye, all")
  after: |
    x = say('Bye, all')
check:
- path: src/c0.py
  before: |
    say("Hello")
  after: |
    say('Hello')
- path: src/c1.py
  before: |
    say("It's late")
