hint: Pass --no-cache-dir to pip.
learn:
- path: src/l0/Dockerfile
  before: |
    FROM python
    RUN pip install flask
  after: |
    FROM python
    RUN pip install --no-cache-dir flask
- path: src/l1/Dockerfile
  before: |
    FROM python:3
    COPY . .
    RUN pip install -r requirements.txt
  after: |
    FROM python:3
    COPY . .
    RUN pip install --no-cache-dir -r requirements.txt
check:
- path: src/c0/Dockerfile
  before: |
    FROM x
    RUN apt update && pip install uv
  after: |
    FROM x
    RUN apt update && pip install --no-cache-dir uv
- path: src/c1/Dockerfile
  before: |
    RUN pip install -U --no-cache-dir a
- path: src/c2/Dockerfile
  before: |
    RUN npm install a
