cat >dodo.py <<'END'
def task_all(): return {"actions": ["true"], "task_dep": ["a", "b"]}
def task_a(): return {"actions": ["true"], "task_dep": ["b"]}
def task_b(): return {"actions": ["true"], "task_dep": ["a"]}
END
timeout 10 doit run --process 2 --parallel-type thread
[ $? = 124 ] && echo "no end after 10 s"
