# shellcheck shell=bash
# Adds to ../lib.sh what the tests on Spark need. Each function installs its tool under target/tools
# once, and prints its path.
# shellcheck source=.ci/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
export SPARK_LOCAL_IP=127.0.0.1
opens=()
for package in java.lang java.lang.invoke java.net java.nio java.util sun.nio.ch sun.util.calendar; do
  opens+=("--add-opens=java.base/$package=ALL-UNNAMED")
done

assertj_jar() { jar_of org.assertj:assertj-core:3.27.7; }
sqlite_jar() { jar_of org.xerial:sqlite-jdbc:3.54.1.0; }
# Iceberg 1.10 is stricter than the version that Weir writes with.
iceberg_35_jar() { jar_of org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.10.0; }
iceberg_41_jar() { jar_of org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0; }

# This SPARK_HOME has jars alone.
spark_35() {
  if [ ! -f "$tools/3.5/RELEASE" ]; then
    dependency copy-dependencies "-DoutputDirectory=$tools/3.5/jars" || return
    touch "$tools/3.5/RELEASE"
  fi
  echo "$tools/3.5"
}

pyspark_python() {
  [ -x "$tools/pyspark/bin/spark-submit" ] ||
    micromamba create --quiet --yes --prefix "$tools/pyspark" --channel conda-forge pyspark=4.1 >&2
  echo "$tools/pyspark/bin/python"
}

# This SPARK_HOME is PySpark's.
spark_41() {
  "$(pyspark_python)" -c 'import importlib.util; print(importlib.util.find_spec("pyspark").submodule_search_locations[0])'
}

ruff_modules() {
  [ -d "$tools/node_modules" ] || npm install --silent --no-save --prefix "$tools" @astral-sh/ruff-wasm-nodejs@0.17.3 >&2 || return
  echo "$tools/node_modules"
}

# Prints the jar for Spark jobs that the build has made.
weir_jar() {
  printf '%s\n' "$root"/engines/spark/target/weir-spark-*.jar | grep -Ev -- '-(engine|sources|javadoc|tests)\.jar$'
}
