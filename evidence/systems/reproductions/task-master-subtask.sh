mkdir .taskmaster && echo '{"global": {"anonymousTelemetry": false}}' > .taskmaster/config.json
coproc TASK_MASTER_TOOLS=all TASKMASTER_SKIP_AUTO_UPDATE=1 task-master-mcp
tool() { # Calls an MCP tool, and leaves its answer in $reply.
  echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"'$1'","arguments":{"projectRoot":"'$PWD'"'$2'}}}' >&"${COPROC[1]}"
  while read -r reply <&"${COPROC[0]}" && [[ $reply != *'"result"'* ]]; do :; done
}
tool add_task ',"title":"parent","description":"x"'
tool add_subtask ',"id":"1","title":"part"'
tool add_task ',"title":"waiting","description":"x"'
tool add_task ',"title":"free","description":"x"'
tool add_dependency ',"id":"2","dependsOn":"1.1"'
tool set_task_status ',"id":"1.1","status":"done"'
kill $COPROC_PID
node -p 'const [parent, waiting] = require("./.taskmaster/tasks/tasks.json").master.tasks;
  `1.1 is ${parent.subtasks[0].status}, and 2 is ${waiting.status} on [${waiting.dependencies}]`'
TASKMASTER_SKIP_AUTO_UPDATE=1 task-master list --ready --json | sed -n '/^{/,/^}/p' |
  node -p '`ready: [${JSON.parse(fs.readFileSync(0)).tasks.map((t) => t.id)}]`'
