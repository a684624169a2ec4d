hint: Drop interpolation-only expressions.
learn:
- path: src/l0.tf
  before: |2
      name = "${var.name}"
      x = "${a}-b"
  after: |2
      name = var.name
      x = "${a}-b"
- path: src/l1.tf
  before: |2
      ami  = "${data.aws_ami.x.id}"
  after: |2
      ami  = data.aws_ami.x.id
- path: src/l2.tf
  before: |2
      n = "${length(var.z)}"
  after: |2
      n = length(var.z)
check:
- path: src/c1.tf
  before: |2
      r = "${a}-${b}"
