"""DuckDB turns ATIF files or agent logs into zstd Parquet: peer_duckdb.py atif|logs plain|tuned INPUT OUT."""

import sys

import duckdb

kind, how, source, out = sys.argv[1:]
STEP = "step_id INT, timestamp VARCHAR, source VARCHAR, model_name VARCHAR, message JSON, reasoning_content VARCHAR, tool_calls JSON, observation JSON, metrics JSON"
LINE = {"type": "VARCHAR", "uuid": "VARCHAR", "parentUuid": "VARCHAR", "sessionId": "VARCHAR", "timestamp": "VARCHAR", "message": "JSON", "attachment": "JSON", "payload": "JSON"}
query = {
    "atif": f"""SELECT session_id, agent, unnest(steps, max_depth := 2) FROM read_json('{source}/**/*.json', format = 'unstructured',
        maximum_object_size = 33554432, columns = {{session_id: 'VARCHAR', agent: 'STRUCT(name VARCHAR, model_name VARCHAR)', steps: 'STRUCT({STEP})[]'}})""",
    "logs": f"SELECT * FROM read_ndjson('{source}/**/*.jsonl', ignore_errors = true, columns = {LINE})",
}[kind]
options = ""
if how == "tuned":
    duckdb.sql("SET preserve_insertion_order = false")
    options = ", compression_level 1, row_group_size 8192, per_thread_output"
duckdb.sql(f"COPY ({query}) TO '{out}/steps' (format parquet, compression zstd{options})")
