package org.jadios.tests.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program that is a Java module can use the library, and cannot reach its internal packages. */
class ModulePathTest {
    private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");
    private static final Path CONSUMER = Tools.root().resolve("src/test/resources/packaging/modular-consumer");

    /** The library's modules and all that they need at run time. */
    private static String modulePath;

    @TempDir
    Path dir;

    @BeforeAll
    static void findModules() throws IOException {
        modulePath = Files.readString(Tools.root().resolve("bpls-tool/target/classpath"))
                .strip();
    }

    private static Stream<ModuleDescriptor> libraryModules() {
        return ModuleFinder.of(Arrays.stream(modulePath.split(File.pathSeparator))
                        .map(Path::of)
                        .toArray(Path[]::new))
                .findAll()
                .stream()
                .map(ModuleReference::descriptor)
                .filter(module -> module.name().startsWith("org.jadios"));
    }

    @Test
    void theManualListsExactlyThePackagesThatAreExportedToAll() throws IOException {
        List<String> listed = Files.readAllLines(Tools.root().resolve("docs/releasing.md")).stream()
                .filter(line -> line.startsWith("| `org.jadios"))
                .flatMap(row -> Arrays.stream(row.split("\\|", -1)[1].split(",", -1)))
                .map(name -> name.strip().replace("`", ""))
                .toList();
        assertThat(libraryModules()).hasSize(10).noneMatch(module -> module.isAutomatic() || module.isOpen());
        assertThat(libraryModules()
                        .flatMap(module -> module.exports().stream())
                        .filter(export -> !export.isQualified())
                        .map(ModuleDescriptor.Exports::source))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void theModulePathAndTheClassPathFindTheSameServices() throws IOException {
        for (String folder : List.of(
                "adios-api",
                "comm-mpi",
                "storage",
                "storage-s3",
                "codecs",
                "aggregation",
                "adios-core",
                "engine-bp",
                "engine-hdf5",
                "engine-sst")) {
            Path module = Tools.root().resolve(folder);
            Path services = module.resolve("src/main/resources/META-INF/services");
            Map<String, List<String>> provided = ModuleFinder.of(module.resolve("target/classes")).findAll().stream()
                    .flatMap(found -> found.descriptor().provides().stream())
                    .collect(
                            Collectors.toMap(ModuleDescriptor.Provides::service, ModuleDescriptor.Provides::providers));
            List<Path> lists = Files.exists(services) ? Checkouts.list(services) : List.of();
            assertThat(provided).as(folder).hasSameSizeAs(lists);
            for (Path list : lists) {
                assertThat(provided).containsEntry(list.getFileName().toString(), Files.readAllLines(list));
            }
        }
    }

    private Command.Result compile(Path source) {
        return Command.run(
                JDK.resolve("javac"),
                "-J-XX:TieredStopAtLevel=1",
                "-p",
                modulePath,
                "-d",
                dir.resolve("classes"),
                CONSUMER.resolve("module-info.java"),
                source);
    }

    private List<Object> consumer() {
        compile(CONSUMER.resolve("example/Consumer.java")).checkedOut();
        return List.of(
                JDK.resolve("java"),
                "-XX:TieredStopAtLevel=1",
                "-p",
                modulePath + File.pathSeparator + dir.resolve("classes"),
                "-m",
                "example/example.Consumer");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"x.bp zstd xml", "x.bp lz4 yaml", "x.h5 zlib xml"})
    void aModuleWritesAndReads(String choice) throws IOException {
        String[] words = choice.split(" ", -1);
        Path configuration = Files.writeString(
                dir.resolve("adios2." + words[2]),
                (words[2].equals("xml")
                                ? "<adios-config><io name='consumer'><variable name='x'><operation type='blosc'>"
                                        + "<parameter key='compressor' value='%s'/></operation></variable></io></adios-config>"
                                : "- {IO: consumer, Variables: [{Variable: x, Operations: [{Type: blosc, compressor: %s}]}]}")
                        .formatted(words[1]));
        assertThat(Command.run(consumer(), "threads", dir.resolve(words[0]), configuration)
                        .checkedOut())
                .isEqualTo("2000 values, 7 to 8, compressed\n");
    }

    @Test
    @Tag("slow")
    void aModuleRunsUnderMpi() throws IOException {
        Path configuration = Files.writeString(dir.resolve("adios2.xml"), "<adios-config/>");
        assertThat(Command.run(Tools.mpiexec("mpich", 2), consumer(), "mpi", dir.resolve("x.bp"), configuration)
                        .checkedOut())
                .isEqualTo("2000 values, 7 to 8, plain\n");
    }

    @Test
    @Tag("slow")
    void aModuleCannotUseAnInternalPackage() throws IOException {
        Path source = Files.writeString(
                dir.resolve("Intruder.java"),
                "package example; class Intruder { org.jadios.transport.ThreadNetwork network; org.jadios.bp.Bp5Format format; }");
        Command.Result result = compile(source);
        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err())
                .contains("package org.jadios.transport is not visible", "package org.jadios.bp is not visible");
    }
}
