# shellcheck shell=bash disable=SC2154
# Builds what ./weir starts. That script sources this one, and sets root, app, java and options.

fail() {
  echo "weir: $1"
  exit 1
}

command -v mvn >/dev/null || fail "Maven 3.8 or newer is needed to build Weir. Install it."
build=$root/target/launcher
mkdir -p "$build" || fail "cannot write to $build."

# A link is made in one step and names its maker, so a killed build does not hold up the next.
until ln -s "$$" "$build/lock" 2>/dev/null; do
  holder=$(readlink "$build/lock") || [ -w "$build" ] || fail "cannot write to $build."
  if [ -z "$holder" ] || ps -p "$holder" >/dev/null 2>&1 || kill -0 "$holder" 2>/dev/null; then
    sleep 1
  else
    rm -f "$build/lock"
  fi
done
trap 'rm -f "$build/lock"' EXIT
is_stale || exit 0

echo "weir: building; the first time takes about a minute"
touch "$build/started"
rm -rf "$root"/weir-*/target/launcher
if ! (cd "$root" && mvn --batch-mode --quiet -Dstyle.color=never -Dlauncher package) >"$build/build.log" 2>&1; then
  tail -n 40 "$build/build.log"
  fail "the build failed. All of its output is in $build/build.log"
fi

rm -rf "$app"
mkdir -p "$app/lib" "$app/native"
made=$root/weir-cli/target/launcher
cp "$made"/weir-cli-*.jar "$made"/lib/*.jar "$app/lib" || fail "cannot write to $app."

"$java" -cp "$made/classes:$made/lib/*" dev.weir.cli.NativeLibraries "$app"/lib/duckdb_jdbc-*.jar \
  "$app/native" || fail "cannot unpack the native libraries into $app."

# A static archive, because a dynamic one leaves out classes as old as picocli's.
{
  "$java" "${options[@]}" "-XX:DumpLoadedClassList=$app/classes.list" -cp "$app/lib/*" dev.weir.cli.Rehearsal &&
    "$java" -Xshare:dump "-XX:SharedClassListFile=$app/classes.list" \
      "-XX:SharedArchiveFile=$app/classes.jsa" -cp "$app/lib/*"
} >>"$build/build.log" 2>&1 || echo "weir: starts will be slower; see $build/build.log" 2>&1 || echo "weir: starts will be slower; see $build/build.log"
mv "$build/started" "$app/built"
