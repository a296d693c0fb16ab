# shellcheck shell=bash disable=SC2154
# Compiles the Spark engine against the user's Spark, so that ./weir downloads none. That script
# sources this one, and sets root and app.
jdk=${JAVA_HOME:+$JAVA_HOME/bin/}
made=$(mktemp -d "$app/spark.XXXXXX")
sources=$root/engines/spark/src/main
find "$sources/java" -name '*.java' | sed 's/.*/"&"/' >"$made/files"
"${jdk}javac" -nowarn -proc:none -encoding UTF-8 --release 17 -d "$made/classes" \
  -cp "$app/lib/*:$SPARK_HOME/jars/*" "@$made/files" >"$made/log" 2>&1 || {
  tail -n 20 "$made/log"
  echo "weir: the engine does not compile against $SPARK_HOME. It needs Spark 3.5 or 4.1."
  exit 3
}
"${jdk}jar" --create --file "$made/jar" -C "$made/classes" . -C "$sources/resources" .
mv "$made/jar" "$app/libexec/spark-engine.jar"
rm -r "$made"
