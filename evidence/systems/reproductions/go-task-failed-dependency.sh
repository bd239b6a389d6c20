cat >Taskfile.yml <<'END'
version: "3"
run: once
tasks:
  test: exit 1
  deploy: { deps: [test], cmds: [echo deployed] }
  later: { cmds: [sleep 0.5, task: deploy] }
END
task --silent --parallel test later

# The same, where a failure elsewhere stops the dependency.
cat >Taskfile.yml <<'END'
version: "3"
run: once
tasks:
  build: {cmds: [sleep 10]}
  lint: {cmds: [sleep 2 && exit 1]}
  check: {deps: [lint, build], failfast: true}
  publish: {deps: [build], cmds: [echo published]}
  later: {cmds: [sleep 1, {task: publish}]}
END
task --parallel check later
