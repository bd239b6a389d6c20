cat >justfile <<'END'
[parallel]
all: docs deploy
docs: test
deploy: test
test:
  @echo test runs; exit 1
END
just
