# shellcheck shell=sh
# What the scripts in this folder share. They set $bin and source this file.
#
# The class path has one of three sources:
#   - in the unpacked archive, lib/;
#   - in a checkout, a build of the scripts' own under */target/launcher, made when a source is newer. It shares no
#     file with `mvn verify`, so the two can run at once;
#   - in the project's tests, which set JADIOS_UNDER_MAVEN to the checkout, the classes that Maven just compiled.

root=${bin%/*}
nl='
'

# Java takes the encoding of arguments and file names from the locale, and in the C locale it loses all but ASCII.
{ export LC_ALL=C.UTF-8; } 2>/dev/null

fail() {
  printf '%s: %s\n' "${0##*/}" "$1" >&2
  exit 127
}

# Sets $java, $java_home and $java_version.
find_java() {
  if [ -n "${JAVA_HOME:-}" ]; then
    java=$JAVA_HOME/bin/java
    [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java"
  else
    java=$(command -v java) || fail "Java 17 or newer is needed: put it on PATH, or set JAVA_HOME"
  fi
  java_home=$(readlink -f "$java")
  java_home=${java_home%/bin/java}
  java_version=
  if [ -r "$java_home/release" ]; then
    while IFS='="' read -r key _ value _; do
      if [ "$key" = JAVA_VERSION ]; then java_version=$value; fi
    done <"$java_home/release"
  fi
  # A version manager's shim has no release file beside it.
  [ -n "$java_version" ] || java_version=$("$java" -version 2>&1 | sed -n 's/.* version "\([^"]*\)".*/\1/p')
  java_major=${java_version%%[!0-9]*}
  [ "${java_major:-0}" -ge 17 ] || fail "Java 17 or newer is needed, but $java is version ${java_version:-unknown}"
}

# exclusively LOCK_FILE COMMAND...: ranks that mpiexec starts together take turns. The lock ends with its process.
exclusively() (
  exec 9>>"$1"
  shift
  if command -v flock >/dev/null; then flock 9; fi
  "$@"
)

# every_entry CLASS_PATH TEST...: whether `test ENTRY TEST...` holds for each entry, or `test -e ENTRY` without a test.
every_entry() {
  rest=$1:
  shift
  while [ -n "$rest" ]; do
    entry=${rest%%:*}
    rest=${rest#*:}
    [ -e "$entry" ] && test "$entry" "$@" || return 1
  done
}

# read_dependencies BUILD_FOLDER: sets $dependencies to the list that Maven left there.
read_dependencies() {
  dependencies=
  [ -s "$1/classpath" ] || return 1
  IFS= read -r dependencies <"$1/classpath" || :
  every_entry "$dependencies"
}

build_is_current() {
  [ -f "$work/built" ] && IFS= read -r built_in <"$work/built" && [ "$built_in" = "$root" ] &&
    read_dependencies "$root/$module/target/launcher" &&
    [ -z "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$work/built")" ]
}

build() {
  if build_is_current; then return; fi
  command -v mvn >/dev/null || fail "Maven is needed to build this checkout: put mvn on PATH"
  echo "Building jadios (once, and after changes to the sources)..." >&2
  # Dated before the build, so that an edit during it counts. New jars leave running programs their old ones.
  printf '%s\n' "$root" >"$work/building"
  rm -f "$work/built" "$root"/*/target/launcher/*.jar "$root"/*/target/launcher/classpath
  modules=bpls-tool,examples
  if [ "$module" = benchmarks ]; then modules=$modules,benchmarks; fi
  spark=
  # Someone may have noted the path of the jar for Spark, so once it has been asked for, it is always built.
  if [ "$module" = spark ] || [ -d "$root/spark/target/launcher" ]; then modules=$modules,spark spark=-Dspark; fi
  if ! (cd "$root" && mvn -B -q -Dquick -Dlauncher $spark -Dmaven.test.skip -pl "$modules" -am package) \
    </dev/null >"$work/build.log" 2>&1 9>&-; then
    cat "$work/build.log" >&2
    fail "the build failed"
  fi
  mv "$work/building" "$work/built"
}

# jars_in FOLDER: sets $jars.
jars_in() {
  jars=
  for jar in "$1"/*.jar; do jars=${jars:+$jars:}$jar; done
}

# find_classes MODULE: sets $classes to the module's own, $dependencies to what they need, and $work to a folder for
# derived files, or to nothing.
find_classes() {
  module=$1
  case $root in *:* | *"$nl"*) fail "Java cannot load classes from a path with a colon or a line end: $root" ;; esac
  if [ ! -f "$root/pom.xml" ]; then
    work=${XDG_CACHE_HOME:-${HOME:-$root}/.cache}/jadios
    jars_in "$root/lib" && dependencies=$jars
    jars_in "$root/lib/commands" && classes=$jars
  elif [ "${JADIOS_UNDER_MAVEN:-}" -ef "$root" ] && read_dependencies "$root/$module/target"; then
    work=
    classes=$root/$module/target/classes
  else
    work=$root/target/launcher
    if ! build_is_current; then
      mkdir -p "$work" && [ -w "$work" ] || fail "this checkout must be built, but $work cannot be written"
      exclusively "$work/lock" build || exit
      read_dependencies "$root/$module/target/launcher" || fail "the build left no class path for $module"
    fi
    jars_in "$root/$module/target/launcher" && classes=$jars
  fi
}

shared_classes_are_current() {
  [ -e "$shared" ] && every_entry "$classes:$dependencies" -ot "$shared"
}

# A JVM that cannot share classes leaves an empty file, so that it is not asked again.
record_shared_classes() {
  if shared_classes_are_current; then return; fi
  # shellcheck disable=SC2086
  "$java" $options "-XX:ArchiveClassesAtExit=$shared.$$" -cp "$classes:$dependencies" org.jadios.cli.CdsTrainingRun \
    </dev/null >/dev/null 2>&1 9>&- || : >"$shared.$$"
  mv -f "$shared.$$" "$shared"
}

# Class data sharing halves the start-up time. Its file fits one JVM and one class path. Sets $shared.
share_classes() {
  key=$(printf '%s\n' "$java_home" "$java_version" "$classes:$dependencies" | cksum)
  shared=$work/classes-${key%% *}.jsa
  if ! shared_classes_are_current && mkdir -p "$work" 2>/dev/null && [ -w "$work" ]; then
    exclusively "$work/lock" record_shared_classes 2>/dev/null
  fi
}

# launch MODULE MAIN_CLASS ARGUMENT...
launch() {
  find_java
  find_classes "$1"
  shift
  # The JVM's own warnings would go to the standard output, and those about a stale shared file help nobody.
  options='-XX:-UsePerfData -Xlog:disable -Xlog:all=warning,cds*=off,aot*=off:stderr'
  if [ "$java_major" -lt 25 ]; then options=${options%,aot*}:stderr; fi
  if [ "$java_major" -ge 24 ]; then
    options="$options --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
  fi
  set -f -- "-Djadios.root=$root" -cp "$classes:$dependencies" "$@"
  if [ "$module" = bpls-tool ] && [ -n "$work" ]; then
    share_classes
    if [ -s "$shared" ]; then set -- "-XX:SharedArchiveFile=$shared" "$@"; fi
  fi
  # shellcheck disable=SC2086
  exec "$java" $options ${JAVA_OPTS:-} "$@"
}

# Sets $spark_jar to the one jar that Spark needs, and in a checkout $dependencies to Spark's own.
find_spark_jar() {
  find_classes spark
  if [ ! -f "$root/pom.xml" ]; then
    set -- "$root"/lib/spark/jadios-spark-*.jar
  elif [ -z "$work" ]; then
    set -- "$root"/spark/target/jadios-spark-*.jar
  else
    set -- "$root"/spark/target/launcher/jadios-spark-*.jar
  fi
  spark_jar=$1
  [ -f "$spark_jar" ] || fail "there is no $spark_jar"
}

# The examples depend on the whole library and on picocli, which is left out here.
print_library_class_path() {
  find_classes examples
  printf '%s\n' "$dependencies" | tr : '\n' | grep -v '/picocli-[^/]*$' | paste -s -d : -
}
