# shellcheck shell=bash
# Installs Spark and its neighbours under target/spark, each once. Source it in the checkout.
tools=$PWD/target/spark
mkdir -p "$tools"
export SPARK_LOCAL_IP=127.0.0.1
opens=()
for package in java.lang java.lang.invoke java.net java.nio java.util sun.nio.ch sun.util.calendar; do
  opens+=("--add-opens=java.base/$package=ALL-UNNAMED")
done

dependency() {
  mvn --batch-mode --quiet --non-recursive -Dstyle.color=never "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:$1" "${@:2}" >&2
}

# Prints the path of GROUP:ARTIFACT:VERSION.
jar() {
  local name=${1#*:}
  local file=$tools/${name/:/-}.jar
  [ -f "$file" ] || dependency copy "-Dartifact=$1" "-DoutputDirectory=$tools"
  echo "$file"
}

# Prints a SPARK_HOME of jars alone.
spark_35() {
  if [ ! -f "$tools/3.5/RELEASE" ]; then
    dependency copy-dependencies --file .ci/spark/pom.xml "-DoutputDirectory=$tools/3.5/jars" && touch "$tools/3.5/RELEASE"
  fi
  echo "$tools/3.5"
}

# Prints the Python that has PySpark 4.1.
pyspark_python() {
  [ -x "$tools/pyspark/bin/spark-submit" ] ||
    micromamba create --quiet --yes --prefix "$tools/pyspark" --channel conda-forge pyspark=4.1 >&2
  echo "$tools/pyspark/bin/python"
}

# Prints that PySpark's SPARK_HOME.
spark_41() {
  "$(pyspark_python)" -c 'import importlib.util; print(importlib.util.find_spec("pyspark").submodule_search_locations[0])'
}

# Prints the jar that `mvn package` has made.
weir_jar() {
  ls "$PWD"/engines/spark/target/weir-spark-*.jar | grep -Ev -- '-(engine|sources|javadoc)\.jar$'
}
