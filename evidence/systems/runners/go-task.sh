# Taskwarrior's command has the same name, so this one is called by its path.
task=$(dirname "$0")/../conda/go-task/bin/task

name="go-task"
version() { "$task" --version | sed "s/+.*//"; }
# Not cancel: Ctrl-C only fails the running commands, and its docs promise no more.
capabilities="eager continue limit allow-failure targets resume durable rerun empty-steps"
# Tasks may call each other in a cycle, up to a number of calls.
avoid="cycles odd-ids"

write_graph() {
  printf 'version: "3"\nrun: once\ntasks:\n  default: {}\n'
  each_step write_task
} >Taskfile.yml

write_task() {
  echo "  $step:"
  echo "    deps: [${dependencies// /, }]"
  if $empty; then return; fi
  # Its checksum is saved before the commands run, so after a kill only the file tells that the step is not done.
  echo "    cmds: [rm -f $step && $command && touch $step]"
  echo "    sources: [${dependencies:+${dependencies// /.out, }.out}]"
  echo "    status: [test -f $step]"
  echo "    ignore_error: $allow_failure"
}

change_step() {
  rm -f "$step"
}

failfast=false
start() {
  HOME=$PWD exec "$task" --failfast=$failfast --concurrency "${concurrency:-0}" --parallel ${targets:-$steps}
}
