name="ninja"
version() { ninja --version; }
capabilities="validates eager limit targets fail-fast cancel resume durable rerun empty-steps"
avoid="odd-ids"
refusal="dependency cycle|multiple rules generate|no known rule to make it"

write_graph() {
  printf 'rule step\n  command = $run && touch $out\n'
  each_step write_edge
  printf 'build all: phony %s\ndefault all\n' "$steps"
} >build.ninja

write_edge() {
  if $empty; then
    echo "build $step: phony $dependencies"
  else
    printf 'build %s: step %s\n  run = %s\n' "$step" "$dependencies" "$command"
  fi
}

start() {
  MAKEFLAGS="" exec ninja -j "${concurrency:-0}" $targets
}

cancel() {
  kill -INT "$1"
}

change_step() {
  rm -f "$step"
}
