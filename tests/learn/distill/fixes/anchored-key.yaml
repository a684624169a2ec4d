hint: Give every service a restart policy.
learn:
- path: a.yml
  before: |
    services:
      web:
        image: nginx
        ports: [80]
  after: |
    services:
      web:
        image: nginx
        restart: always
        ports: [80]
- path: b.yml
  before: |
    services:
      db:
        user: x
        image: postgres
        tty: true
  after: |
    services:
      db:
        user: x
        image: postgres
        restart: always
        tty: true
check:
- path: c.yml
  before: |
    services:
      a:
        image: redis
      b:
        restart: never
        image: redis
  after: |
    services:
      a:
        image: redis
        restart: always
      b:
        restart: never
        image: redis
