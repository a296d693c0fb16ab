# shellcheck shell=bash disable=SC2154
# Starts Weir as the driver of the Spark in SPARK_HOME. bin/weir sources this, and sets home, lib,
# java and properties.
unset WEIR_ON_SPARK

# Weir's libraries go before Spark's, but for those whose objects pass between the two.
jars=
for jar in "$lib"/*.jar; do
  case ${jar##*/} in slf4j-* | hadoop-*) ;; *) jars=$jars${jars:+,}$jar ;; esac
done
[ -z "${WEIR_CLASSPATH:-}" ] || jars=$jars,${WEIR_CLASSPATH//:/,}

driver=(-Dweir.driver=true -Duser.timezone=UTC -Dsun.net.http.allowRestrictedHeaders=true
  "-Djava.io.tmpdir=${TMPDIR:-/tmp}" "${properties[@]}")
[ -n "${WEIR_DEBUG:-}" ] && [ "$WEIR_DEBUG" != sql ] ||
  driver+=("-Dlog4j2.configurationFile=$home/libexec/spark-log4j2.properties")

# shellcheck disable=SC2206 # WEIR_SPARK_OPTS holds several words, and local[*] is no pattern.
set -f && submit=(--name weir ${WEIR_SPARK_OPTS:-} --deploy-mode client
  --conf spark.driver.userClassPathFirst=true --conf spark.executor.userClassPathFirst=true
  --jars "$jars" --class dev.weir.cli.Main "$home/libexec/spark-engine.jar" "$@")

if [ -f "$SPARK_HOME/bin/spark-submit" ]; then
  export SPARK_SUBMIT_OPTS
  SPARK_SUBMIT_OPTS="${SPARK_SUBMIT_OPTS:-}$(printf ' "%s"' "${driver[@]}") ${WEIR_JAVA_OPTS:-}"
  exec bash "$SPARK_HOME/bin/spark-submit" "${submit[@]}"
fi
# A home of jars alone, as Maven gives them.
for package in java.lang java.lang.invoke java.net java.nio java.util sun.nio.ch sun.util.calendar; do
  driver+=("--add-opens=java.base/$package=ALL-UNNAMED")
done
# shellcheck disable=SC2086 # WEIR_JAVA_OPTS holds several words.
exec "$java" "${driver[@]}" ${WEIR_JAVA_OPTS:-} -cp "$SPARK_HOME/jars/*" org.apache.spark.deploy.SparkSubmit "${submit[@]}"
