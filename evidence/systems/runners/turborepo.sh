# The program itself, without the Node.js launcher in front of it.
turbo=$(echo "$(dirname "$0")"/../node_modules/@turbo/*/bin/turbo)

name="Turborepo"
version() { TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1 "$turbo" --skip-infer --version; }
capabilities="eager continue limit targets resume rerun empty-steps"
avoid="odd-ids"
refusal="Cyclic dependency detected|depends on itself"

write_graph() {
  echo '{"name": "root", "packageManager": "npm@10.0.0", "workspaces": ["packages/*"]}' >package.json
  echo '{"tasks": {"build": {"dependsOn": ["^build"], "inputs": ["source"]}}}' >turbo.json
  # Turborepo calls `npm run build` for each task. This stand-in runs the same script, and starts far sooner.
  mkdir bin
  printf '#!/bin/sh\n. ./build.sh\n' >bin/npm
  chmod +x bin/npm
  each_step write_package
}

# A step is a package, and an empty one has no build script.
write_package() {
  local scripts='"build": "sh build.sh"' needs=${dependencies:+\"${dependencies// /\": \"*\", \"}\": \"*\"}
  if $empty; then scripts=""; fi
  mkdir -p "packages/$step"
  echo "cd ../.. && exec $command" >"packages/$step/build.sh"
  echo "{\"name\": \"$step\", \"scripts\": {$scripts}, \"dependencies\": {$needs}}" >"packages/$step/package.json"
}

change_step() {
  echo changed >>"packages/$step/source"
}

start() {
  exec env -i PATH="$PWD/bin:$PATH" HOME="$PWD" TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1 \
    "$turbo" --skip-infer run build --env-mode=loose --cache=local:rw --continue=dependencies-successful \
    --concurrency="${concurrency:-1000}" ${targets:+--filter=${targets// / --filter=}}
}
