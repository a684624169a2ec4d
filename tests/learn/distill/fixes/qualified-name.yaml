hint: ioutil is deprecated; use os.
learn:
- path: src/l0.go
  before: "func a() {\n\tb, err := ioutil.ReadFile(p)\n}\n"
  after: "func a() {\n\tb, err := os.ReadFile(p)\n}\n"
- path: src/l1.go
  before: "func b() {\n\tdata, _ := ioutil.ReadFile(\"x\")\n\tioutil.ReadAll(r)\n}\n"
  after: "func b() {\n\tdata, _ := os.ReadFile(\"x\")\n\tioutil.ReadAll(r)\n}\n"
check:
- path: src/c0.go
  before: "\tx, e := ioutil.ReadFile(f(a))\n"
  after: "\tx, e := os.ReadFile(f(a))\n"
- path: src/c1.go
  before: "\tioutil.ReadAll(b)\n"
- path: src/c2.go
  before: "\tioutil.NopCloser(b)\n"
