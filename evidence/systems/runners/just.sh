just=$(dirname "$0")/../conda/just/bin/just

name="just"
version() { "$just" --version | sed "s/.* //"; }
capabilities="validates eager allow-failure targets empty-steps"
avoid="odd-ids"
refusal="circular dependency|depends on itself|is redefined|unknown dependency"

write_graph() {
  local needed=" " last=""
  each_step write_recipe
  for step in $steps; do [[ $needed == *" $step "* ]] || last+=" $step"; done
  printf '[parallel]\nall: %s\n' "${targets:-$last}"
} >justfile

write_recipe() {
  needed+="$dependencies "
  printf '[parallel]\n%s: %s\n' "$step" "$dependencies"
  if $empty; then return; fi
  if $allow_failure; then echo "  -$command"; else echo "  $command"; fi
}

start() {
  exec env -i PATH="$PATH" HOME="$PWD" "$just" all
}
