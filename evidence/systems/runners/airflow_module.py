"""Airflow: a task for each step, run by dag.test() on a SQLite database. Check it with --module."""

import functools
import os
import tempfile
import uuid
from collections.abc import Callable
from typing import Any
from unittest import mock

scratch = tempfile.TemporaryDirectory(prefix="dagcheck-airflow-")
for variable in [name for name in os.environ if name.startswith("AIRFLOW")]:
    del os.environ[variable]
os.environ.update(
    HOME=scratch.name,
    AIRFLOW_HOME=scratch.name,
    AIRFLOW__CORE__LOAD_EXAMPLES="False",
    AIRFLOW__LOGGING__LOGGING_LEVEL="CRITICAL",
)

# Airflow reads its settings when it is imported.
# ruff: noqa: E402
from airflow import __version__
from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.exceptions import AirflowSkipException
from airflow.models.serialized_dag import SerializedDagModel
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG
from airflow.sdk.exceptions import AirflowDagCycleException
from airflow.sdk.execution_time import supervisor
from airflow.serialization.serialized_objects import LazyDeserializedDAG, SerializedDAG
from airflow.utils.db import initdb

Json = dict[str, Any]
RunStep = Callable[[str, Json], Json]

NAME, VERSION = "Airflow", __version__
CAPABILITIES = ["continue", "attempts", "always", "skips", "joins", "empty-steps", "templates"]
# The tasks with no dependents decide whether a run succeeded.
LIMITS = {"avoid": ["odd-ids", "handled-failures"]}

BUNDLE = "dags-folder"

initdb()
DagBundlesManager().sync_bundles_to_db()
# dag.test() would build Airflow's API server anew for every task, which takes most of its time.
supervisor.in_process_api_server = functools.cache(supervisor.in_process_api_server)


def add_task(dag: DAG, step: Json, run_step: RunStep) -> None:
    def perform(inputs: Json) -> str | None:
        reply = run_step(step["id"], inputs)
        if "error" in reply:
            raise RuntimeError(reply["error"])
        if reply.get("skipped"):
            raise AirflowSkipException
        # What a task returns is stored for templates, which read only strings.
        return reply["output"] if isinstance(reply["output"], str) else None

    if step.get("empty"):
        EmptyOperator(dag=dag, task_id=step["id"])
        return
    PythonOperator(
        dag=dag,
        task_id=step["id"],
        python_callable=perform,
        op_args=[{name: "".join(map(in_jinja, parts)) for name, parts in step.get("templates", {}).items()}],
        trigger_rule=trigger_rule(step),
        retries=step.get("attempts", 1) - 1,
        retry_delay=0,
    )


def in_jinja(part: str | Json) -> str:
    return part if isinstance(part, str) else "{{ ti.xcom_pull(task_ids=" + repr(part["output"]) + ") }}"


def trigger_rule(step: Json) -> str:
    if step.get("always"):
        return "all_done"
    return "none_failed_min_one_success" if step.get("join") else "all_success"


def run_graph(run: Json, run_step: RunStep) -> Json:
    dag = DAG(f"run_{uuid.uuid4().hex}", schedule=None)
    for step in run["steps"]:
        add_task(dag, step, run_step)
    try:
        for step in run["steps"]:
            dag.get_task(step["id"]).set_upstream([dag.get_task(id) for id in step["depends_on"]])
        dag.check_cycle()
    except AirflowDagCycleException:
        return {"refused": True}

    serialized = LazyDeserializedDAG.from_dag(dag)
    SerializedDAG.bulk_write_to_db(BUNDLE, None, [serialized])
    SerializedDagModel.write_dag(serialized, BUNDLE)
    # It sleeps for a second whenever a pass over the tasks finds none to run, as while a failure spreads.
    with mock.patch("time.sleep"):
        return {"ok": dag.test().state == "success"}
