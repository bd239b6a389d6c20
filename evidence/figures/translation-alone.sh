# The adapter for make, without make: it writes the Makefile and runs the first step, which is the one that fails.
source "$(dirname "$0")/../../examples/starters/adapter.sh"

capabilities=""

start() {
  each_step run_step
}

run_step() {
  exec $command
}
