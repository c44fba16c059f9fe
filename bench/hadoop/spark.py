"""Usage: spark.py broadcast|shuffle_hash CLICKS USERS OUTPUT
       spark.py count|median LINES OUTPUT

Runs a job on YARN, with $SLOTS cores in one executor, or in one each if there are several nodes, and writes its rows with tabs.
The nodes must have Spark's jars and $JAVA_HOME at the paths that they have here.
"""

import os
import sys

import pyspark
from pyspark.sql import SparkSession, functions

SLOTS = int(os.environ["SLOTS"])
CORES_EACH = SLOTS if os.environ.get("UNSKEW_CLUSTER_NODES", "1") == "1" else 1
SETTINGS = {
    "spark.master": "yarn",
    "spark.executor.instances": SLOTS // CORES_EACH,
    "spark.executor.cores": CORES_EACH,
    "spark.executor.memory": f"{CORES_EACH}g",
    "spark.yarn.jars": f"local:{pyspark.__path__[0]}/jars/*",
    "spark.yarn.appMasterEnv.JAVA_HOME": os.environ["JAVA_HOME"],
    "spark.executorEnv.JAVA_HOME": os.environ["JAVA_HOME"],
    "spark.sql.shuffle.partitions": 4 * SLOTS,
    "spark.ui.enabled": "false",
}


def left_join(spark, strategy, clicks, users):
    left = spark.read.csv(clicks, header=True, schema="user STRING, amount STRING, page STRING")
    right = spark.read.csv(users, header=True, schema="id STRING, country STRING, name STRING")
    return left.join(right.hint(strategy), left.user == right.id, "left").drop("id")


def count(spark, path):
    return spark.read.text(path).groupBy(functions.substring_index("value", " ", 1)).count()


def median(spark, path):
    lines = spark.read.csv(path, sep=" ", schema="k STRING, v DOUBLE, c1 STRING, c2 STRING, c3 STRING")
    return lines.groupBy("k").agg(functions.percentile("v", 0.5))


GROUPINGS = {"count": count, "median": median}
job, *inputs, output = sys.argv[1:]
with SparkSession.builder.config(map=SETTINGS).getOrCreate() as session:
    rows = GROUPINGS[job](session, *inputs) if job in GROUPINGS else left_join(session, job, *inputs)
    rows.write.csv(output, sep="\t")
