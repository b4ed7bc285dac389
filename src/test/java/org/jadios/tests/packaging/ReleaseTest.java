package org.jadios.tests.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a stranger gets from {@code mvn install -Drelease} in a fresh clone. */
@Tag("slow")
class ReleaseTest {
    private static final Path CONSUMER = Tools.root().resolve("src/test/resources/packaging/consumer");
    private static final Map<String, String> MODULE_NAMES = Map.ofEntries(
            Map.entry("adios-api", "org.jadios"),
            Map.entry("comm-mpi", "org.jadios.mpi"),
            Map.entry("storage", "org.jadios.storage"),
            Map.entry("storage-s3", "org.jadios.s3"),
            Map.entry("codecs", "org.jadios.codec"),
            Map.entry("aggregation", "org.jadios.aggregation"),
            Map.entry("adios-core", "org.jadios.core"),
            Map.entry("engine-bp", "org.jadios.bp"),
            Map.entry("engine-hdf5", "org.jadios.hdf5"),
            Map.entry("engine-sst", "org.jadios.sst"),
            Map.entry("jadios-spark", "org.jadios.spark"),
            Map.entry("bpls-tool", "org.jadios.cli"),
            Map.entry("examples", "org.jadios.examples"));

    @TempDir
    static Path dir;

    private static Path repository;
    private static Path unpacked;
    private static List<Object> maven;

    @BeforeAll
    @Timeout(600)
    static void install() throws IOException {
        repository = Checkouts.localRepository(dir);
        Path clone = Checkouts.cloneInto(dir, "clone");
        maven = new ArrayList<>(Checkouts.env());
        maven.addAll(List.of(Tools.onPath("mvn"), "-B", "-q", "-Dmaven.repo.local=" + repository));
        // The build that runs this test has made the checks, and the last two modules install nothing.
        List<String> options =
                List.of("-Drelease", "-Dmaven.test.skip", "-P", "!checks", "-pl", "!benchmarks,!src/test");
        try (Command build = Command.start(maven, "-f", clone, options, "install")) {
            build.await(Duration.ofSeconds(570)).checkedOut();
        }
        Path place = Files.createDirectory(dir.resolve("my programs"));
        String name = "jadios-" + Checkouts.VERSION;
        Command.run("tar", "-xzf", clone.resolve("distribution/target/" + name + ".tar.gz"), "-C", place)
                .checkedOut();
        unpacked = place.resolve(name);
    }

    /** JUnit would warn of each link that it removes. */
    @AfterAll
    static void unlink() throws IOException {
        try (Stream<Path> links = Files.find(dir.resolve("repository"), 2, (path, facts) -> facts.isSymbolicLink())) {
            for (Path link : links.toList()) {
                Files.delete(link);
            }
        }
    }

    @Test
    void eachModuleHasItsNameSourcesAndJavadoc() throws IOException {
        for (Map.Entry<String, String> module : MODULE_NAMES.entrySet()) {
            String artifact = module.getKey();
            Path stem = repository.resolve(
                    Path.of("org/jadios", artifact, Checkouts.VERSION, artifact + "-" + Checkouts.VERSION));
            try (JarFile sources = new JarFile(stem + "-sources.jar");
                    JarFile javadoc = new JarFile(stem + "-javadoc.jar")) {
                assertThat(ModuleFinder.of(Path.of(stem + ".jar")).find(module.getValue()))
                        .isPresent();
                assertThat(sources.stream()).anyMatch(entry -> entry.getName().endsWith(".java"));
                assertThat(javadoc.stream()).anyMatch(entry -> entry.getName().endsWith("package-summary.html"));
            }
        }
    }

    @Test
    void aProjectThatDependsOnTheBpEngineWritesAndReadsWithoutHdf5OrJna() throws IOException {
        Path project = dir.resolve("consumer");
        Command.run("cp", "-R", CONSUMER, project).checkedOut();
        List<String> goals = List.of("compile", "dependency:build-classpath", "-Dmdep.outputFile=classpath");
        Command.run(maven, "-f", project, "-Djadios.version=" + Checkouts.VERSION, goals)
                .checkedOut();
        String classPath = Files.readString(project.resolve("classpath"));
        assertThat(classPath.split(":", -1))
                .allMatch(jar -> Path.of(jar).startsWith(repository))
                .noneMatch(jar -> Path.of(jar).getFileName().toString().matches(".*(hdf|jna|s3|javacpp|picocli).*"));

        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classes = classPath + ":" + project.resolve("target/classes");
        assertThat(Command.run(java, "-cp", classes, "Consumer", project.resolve("x.bp"))
                        .checkedOut())
                .isEqualTo("[0, 7, 1, 7]\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    void theArchiveRunsWithoutWarnings(int release, @TempDir Path work) throws IOException {
        List<String> env = List.of("env", "JAVA_HOME=" + jdk(release), "XDG_CACHE_HOME=" + work.resolve("a cache"));
        Path bin = unpacked.resolve("bin");
        // A JRE has no compiler and no tools.
        String jre = "JAVA_OPTS=--limit-modules java.se,jdk.unsupported";
        for (String name : List.of("the heat.bp", "the heat.h5")) {
            Path dataset = work.resolve(name);
            List<String> small = List.of("--ranks", "2", "--rows", "8", "--columns", "6", "--steps", "3");
            assertThat(quiet(env, jre, bin.resolve("example"), "heat", small, "--out", dataset))
                    .contains("MB/s");
            assertThat(quiet(env, bin.resolve("bpls"), "-l", dataset)).contains("3*{8, 6} = ");
        }
        Path packed = work.resolve("packed.bp");
        Path log = work.resolve("classes");
        String library = quiet(env, bin.resolve("classpath")).strip();
        Command.run(jdk(release).resolve("bin/java"), "-cp", library, CONSUMER.resolve("src/Consumer.java"), packed)
                .checkedOut();
        assertThat(quiet(env, "JAVA_OPTS=-Xlog:class+load:file=" + log, bin.resolve("bpls"), "-d", packed))
                .contains("0 7 1 7");
        // From a path with blanks, JDK 17 shares only its own classes.
        String shared = release == 17 ? "] java." : "] org.jadios.cli.bpls.Bpls ";
        assertThat(Files.readAllLines(log).stream().filter(line -> line.endsWith("shared objects file (top)")))
                .anyMatch(line -> line.contains(shared));
        assertThat(quiet(env, bin.resolve("jadios"), "dump", packed)).contains("0, 7, 1, 7");
    }

    @Test
    void theJarForSparkStandsAlone() throws IOException {
        String name = "jadios-spark-" + Checkouts.VERSION;
        Path installed = repository.resolve(Path.of("org/jadios/jadios-spark", Checkouts.VERSION));
        Path jar = Path.of(quiet(unpacked.resolve("bin/classpath"), "spark").strip());

        assertThat(jar)
                .hasParent(unpacked.resolve("lib/spark"))
                .hasSameBinaryContentAs(installed.resolve(name + ".jar"));
        try (JarFile classes = new JarFile(jar.toFile())) {
            assertThat(classes.getEntry("org/jadios/bp/Bp5Format.class")).isNotNull();
        }
        assertThat(installed.resolve(name + ".pom"))
                .content()
                .contains("spark-sql")
                .doesNotContain("engine-bp");
        assertThat(quiet(unpacked.resolve("bin/classpath"))).doesNotContain(name);
    }

    @Test
    void theArchiveNamesTheLicenceOfEveryJar() throws IOException {
        String notices = Files.readString(unpacked.resolve("THIRD-PARTY.md"));
        List<Path> jars = new ArrayList<>(Checkouts.list(unpacked.resolve("lib")));
        jars.addAll(Checkouts.list(unpacked.resolve("lib/commands")));
        assertThat(jars.stream()
                        .filter(Files::isRegularFile)
                        .map(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", ""))
                        .filter(artifact -> !MODULE_NAMES.containsKey(artifact)))
                .isNotEmpty()
                .allSatisfy(artifact -> assertThat(notices).contains("`" + artifact + "`"));
        assertThat(unpacked.resolve("LICENSE")).isNotEmptyFile();
        assertThat(unpacked.resolve("CHANGELOG.md")).content().contains("## " + Checkouts.VERSION);
        assertThat(unpacked.resolve("licenses/zstd.txt")).isNotEmptyFile();
    }

    private static String quiet(Object... words) {
        Command.Result result = Command.run(words);
        assertThat(result.err()).as("%s", result.command()).isEmpty();
        assertThat(result.out()).doesNotContainIgnoringCase("warning");
        return result.checkedOut();
    }

    /** Looks where JADIOS_JDK17 or JADIOS_JDK25 points, at this JDK, where .ci/install puts one, and in /usr/lib/jvm. */
    private static Path jdk(int release) throws IOException {
        Map<String, String> env = System.getenv();
        String tools = env.getOrDefault("JADIOS_TOOLS", System.getProperty("user.home") + "/.cache/jadios-tools");
        Path running = Path.of(System.getProperty("java.home"));
        List<Path> homes = new ArrayList<>();
        homes.add(Path.of(env.getOrDefault("JADIOS_JDK" + release, running.toString())));
        homes.add(Path.of(tools, "jdk-" + release, "lib", "jvm"));
        if (Files.isDirectory(Path.of("/usr/lib/jvm"))) {
            homes.addAll(Checkouts.list(Path.of("/usr/lib/jvm")));
        }
        for (Path home : homes) {
            Path facts = home.resolve("release");
            if (Files.exists(facts) && Files.readString(facts).contains("JAVA_VERSION=\"" + release)) {
                return home;
            }
        }
        Tools.require(false, "JDK " + release + " is not installed: set JADIOS_JDK" + release);
        throw new AssertionError();
    }
}
