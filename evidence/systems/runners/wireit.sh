wireit=$(dirname "$0")/../node_modules/wireit

name="Wireit"
version() { node -p 'require(process.argv[1]).version' "$wireit/package.json"; }
capabilities="eager continue limit targets resume durable rerun empty-steps"
# It refuses a dependency that is listed twice.
avoid="odd-ids repeats"
refusal="Cycle detected"

write_graph() {
  printf '{"scripts": {"all": "wireit"'
  for step in $steps; do printf ', "%s": "wireit"' "$step"; done
  printf '},\n"wireit": {"all": {"dependencies": [%s], "files": ["package.json"]}' "$(quoted ${targets:-$steps})"
  each_step write_script
  echo "}}"
} >package.json

# A script is fresh while its files, and the fingerprints of its dependencies, stay the same.
# With output files it would take a lock, which outlasts a kill by ten seconds.
write_script() {
  printf ',\n"%s": {"dependencies": [%s], "files": ["%s.in"]' "$step" "$(quoted $dependencies)" "$step"
  if $empty; then printf '}'; else printf ', "command": "%s", "output": []}' "$command"; fi
}

quoted() {
  local words="$*"
  printf %s "${words:+\"${words// /\", \"}\"}"
}

change_step() {
  echo changed >>"$step.in"
}

# The npm_ variables are what `npm run all` would set, which takes longer to start than Wireit does.
start() {
  exec env -i PATH="$PATH" HOME="$PWD" npm_lifecycle_event=all npm_config_user_agent=npm/ \
    WIREIT_PARALLEL="${concurrency:-infinity}" WIREIT_FAILURES=continue WIREIT_CACHE=none WIREIT_LOGGER=simple \
    node "$wireit/bin/wireit.js"
}
