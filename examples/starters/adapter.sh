# shellcheck shell=bash disable=SC2034,SC2086,SC2154
# Attaches a runner whose steps are commands. Check it with: dagcheck check -- dagcheck bridge THIS_FILE
# It passes as written, for GNU make. Put your own tool at each place marked YOUR CODE.
# The functions run in a folder of the run's own. The details are in dagcheck's docs/command-runners.md.

# YOUR CODE: name your tool, and claim the capabilities that it has. Each adds requirements.
name="GNU make"
version() { make --version | sed -n '1s/.* //p'; }
# validates, parallel, eager, continue or fail-fast, limit, attempts, allow-failure, always, skips, targets,
# cancel, resume, durable, rerun, joins, empty-steps, scale
# make is not always parallel or eager: 4.3 can leave a ready target waiting until some other recipe ends.
capabilities="limit"
# make drops a cycle with a warning. If your tool refuses one, give text from its message as `refusal` instead.
avoid="cycles"
refusal=""

# YOUR CODE: write the graph in your tool's syntax. $steps and $dependencies are names such as "s1 s2".
write_graph() {
  echo "all: $steps"
  each_step write_rule
} >Makefile

# $command reports that $step has started, and exits when dagcheck says so.
write_rule() {
  if $empty; then
    printf '.PHONY: %s\n%s: %s\n' "$step" "$step" "$dependencies"
  else
    local ignore=""
    if $allow_failure; then ignore="-"; fi
    # The file is how make knows, when it resumes, that the step is done.
    echo "$step: $dependencies; $ignore$command && touch $step"
  fi
}

# YOUR CODE: start your tool, which must exit with 0 only if the run succeeded.
# $concurrency and $targets are empty unless the run has them. To resume, this is called again with $resuming true.
start() {
  MAKEFLAGS="" exec make --no-builtin-rules --jobs${concurrency:+=$concurrency} $targets
}

# YOUR CODE: only if you claim cancel. $1 is the process id of your tool, and the rest are its running commands.
cancel() {
  kill -TERM "$1"
}

# YOUR CODE: only if you claim rerun. Put $step out of date, in a way that lasts until it has run again.
change_step() {
  rm -f "$step"
}
