# shellcheck shell=bash disable=SC2154
# Builds what ./weir starts. That script sources this one, and sets root and app.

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
rm -rf "$root"/{weir-*,{engines,connectors,products,testing}/*}/target/launcher
if ! (cd "$root" && mvn --batch-mode --quiet -Dstyle.color=never -Dlauncher package) >"$build/build.log" 2>&1; then
  tail -n 40 "$build/build.log"
  fail "the build failed. All of its output is in $build/build.log"
fi

rm -rf "$app"
made=$root/weir-cli/target/launcher
{ cp -R "$root/weir-cli/src/main/dist" "$app" && mkdir "$app/lib" &&
  cp "$made"/weir-cli-*.jar "$made"/lib/*.jar "$app/lib"; } || fail "cannot write to $app."
# Prepared under the lock, so that whoever waited for this build starts fast.
"$app/bin/weir" --version >/dev/null || exit 1
mv "$build/started" "$app/built"
