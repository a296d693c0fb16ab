# shellcheck shell=bash disable=SC2154
# Unpacks the native libraries and records a class-data archive, from which Weir starts several
# times faster. Without them it only starts slowly, so little here is an error. bin/weir sources
# this in a subshell, and sets home, java, cache and prepared.

if ! "$java" -cp "$home/lib/*" --dry-run dev.weir.cli.Main >/dev/null 2>&1; then
  echo "weir: $java cannot start Weir, which needs Java 17 or newer. Install it, or set JAVA_HOME."
  exit 1
fi

umask 077
[ -n "$cache" ] && mkdir -p "$cache/weir" 2>/dev/null || exit 0
# Remove what this copy of Weir or a deleted one has prepared before. Another copy's may be in use.
own=("$home"/lib/weir-cli-*.jar)
for earlier in "$cache"/weir/start-*; do
  its=("$earlier"/lib/weir-cli-*.jar)
  if [ ! -e "${its[0]}" ] || [ "${its[0]}" -ef "${own[0]}" ]; then
    find "$earlier" -prune -mmin +60 -exec rm -rf {} + 2>/dev/null
  fi
done
# Whoever makes the folder fills it, and the others do not wait.
mkdir "$prepared" 2>/dev/null || exit 0
trap 'rm -rf "$prepared"; exit 1' INT TERM
echo "weir: preparing for fast starts, once"

# The prepared class path has only DuckDB's "nolib" jar, which takes its library from
# java.library.path. The archive is static, because a dynamic one leaves out classes as old as picocli's.
if {
  mkdir "$prepared/lib" "$prepared/native" &&
    ln -s "$home"/lib/*.jar "$prepared/lib" &&
    rm "$prepared"/lib/duckdb_jdbc-*[0-9].jar &&
    "$java" -cp "$home/lib/*" dev.weir.cli.startup.NativeLibraryUnpacker "$prepared/native" &&
    "$java" "@$home/libexec/jvm.options" "-XX:DumpLoadedClassList=$prepared/classes.list" \
      "-Djava.library.path=$prepared/native" "-Dorg.sqlite.lib.path=$prepared/native" \
      -cp "$prepared/lib/*" dev.weir.cli.startup.TrainingRun &&
    "$java" -Xshare:dump "-XX:SharedClassListFile=$prepared/classes.list" \
      "-XX:SharedArchiveFile=$prepared/classes.jsa" -cp "$prepared/lib/*"
} >"$prepared/log" 2>&1; then
  touch "$prepared/done"
else
  echo "weir: starts will be slower; see $prepared/log"
fi
