package org.jadios.tests.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.Communicator;
import org.jadios.Memory;
import org.jadios.Selection;
import org.jadios.storage.ByteBuilder;
import org.jadios.tests.support.Tools;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The layers of the modules, and the line between the public API and the rest. */
class ArchitectureTest {
    private static final List<String> LIBRARY = List.of(
            "adios-api",
            "comm-mpi",
            "storage",
            "storage-s3",
            "codecs",
            "aggregation",
            "adios-core",
            "engine-bp",
            "engine-hdf5",
            "engine-sst");
    private static final List<String> PROGRAMS = List.of("bpls-tool", "examples");
    private static final String[] PUBLIC = {"org.jadios", "org.jadios.mpi"};

    /** All of {@code java.nio.file} but the names of files, and the older and the lower ways to a file. */
    private static final Pattern FILE_TYPES = Pattern.compile("java\\.nio\\.file\\.(?!Path$|InvalidPathException$).*"
            + "|java\\.nio\\.channels\\.(FileChannel|AsynchronousFileChannel|FileLock|SeekableByteChannel).*"
            + "|java\\.io\\.(File|RandomAccessFile|File(Input|Output)Stream|FileReader|FileWriter|FileDescriptor)"
            + "|java\\.util\\.(zip\\.ZipFile|jar\\.JarFile)");

    /** The methods that lead from a name to its file. */
    private static final Pattern FILE_CALLS =
            Pattern.compile("java\\.nio\\.file\\.Path\\.(toFile|toRealPath|getFileSystem|register)\\("
                    + "|(java\\.io\\.Print(Stream|Writer)|java\\.util\\.Formatter)\\.<init>\\(java\\.lang\\.String"
                    + "|java\\.util\\.Scanner\\..*\\(.*java\\.nio\\.file\\.Path");

    /** The classes of the modules' own builds, so that the rules see exactly what they ship. */
    private static final JavaClasses ALL = ArchConfiguration.withThreadLocalScope(configuration -> {
        configuration.setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .importPaths(Stream.concat(LIBRARY.stream(), PROGRAMS.stream())
                        .map(ArchitectureTest::build)
                        .toList());
    });

    private static Path build(String module) {
        return Tools.root().resolve(module).resolve("target/classes");
    }

    private static JavaClasses of(List<String> modules) {
        return ALL.that(DescribedPredicate.describe("are in " + modules, type -> {
            Path file = Path.of(type.getSource().orElseThrow().getUri());
            return modules.stream().map(ArchitectureTest::build).anyMatch(file::startsWith);
        }));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "adios-api, org.jadios org.jadios.transport",
        "comm-mpi, org.jadios org.jadios.transport org.jadios.mpi..",
        "storage, org.jadios org.jadios.storage..",
        "storage-s3, org.jadios org.jadios.storage.. org.jadios.s3",
        "codecs, org.jadios org.jadios.storage org.jadios.parameter org.jadios.codec..",
        "aggregation, org.jadios org.jadios.storage org.jadios.aggregation..",
        "adios-core, org.jadios org.jadios.storage.. org.jadios.parameter org.jadios.codec.. org.jadios.aggregation.. org.jadios.core..",
        "engine-bp, org.jadios org.jadios.storage org.jadios.parameter org.jadios.codec.. org.jadios.aggregation.. org.jadios.core.. org.jadios.bp..",
        "engine-hdf5, org.jadios org.jadios.storage.. org.jadios.parameter org.jadios.codec.. org.jadios.aggregation.. org.jadios.core.. org.jadios.hdf5..",
        "engine-sst, org.jadios org.jadios.storage org.jadios.parameter org.jadios.codec.. org.jadios.aggregation.. org.jadios.core.. org.jadios.bp.bp5.record org.jadios.sst..",
        "bpls-tool, org.jadios org.jadios.mpi org.jadios.cli..",
        "examples, org.jadios org.jadios.mpi org.jadios.examples.."
    })
    void aModuleUsesOnlyItsLayers(String module, String packages) {
        var allowed = JavaClass.Predicates.resideInAnyPackage(packages.split(" ", -1));
        classes()
                .should()
                .onlyDependOnClassesThat(allowed.or(JavaClass.Predicates.resideOutsideOfPackage("org.jadios..")))
                .check(of(List.of(module)));
    }

    @Test
    void programsUseNoInternalDoorOfThePublicPackages() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Communicator.Internal.class,
                        Selection.Internal.class,
                        Memory.Internal.class,
                        Adios.Provider.class)
                .check(of(PROGRAMS));
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "org.jadios..", "org.jspecify..")
                .check(of(List.of("adios-api")));
    }

    @Test
    void theEnginesBringNoHdf5LibraryJnaOrAwsSdk() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.sun.jna..", "io.jhdf..", "hdf..", "org.bytedeco..", "software.amazon..")
                .check(of(List.of("storage", "codecs", "aggregation", "adios-core", "engine-bp", "engine-hdf5")));
    }

    @Test
    void enginesKnowBytesAndNotRules() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.jadios.core", "org.jadios.core.read..", "org.jadios.core.write..")
                .check(of(List.of("engine-bp", "engine-hdf5", "engine-sst")));
    }

    @Test
    void bp5RecordsKnowNoFiles() {
        // Of the storage module they may use only ByteBuilder, which builds bytes in memory.
        var files = JavaClass.Predicates.resideInAnyPackage(
                        "org.jadios.storage..", "org.jadios.bp..", "java.nio.file..", "java.nio.channels..")
                .and(JavaClass.Predicates.resideOutsideOfPackage("org.jadios.bp.bp5.record"))
                .and(DescribedPredicate.not(JavaClass.Predicates.equivalentTo(ByteBuilder.class)));
        noClasses()
                .that()
                .resideInAPackage("org.jadios.bp.bp5.record")
                .should()
                .dependOnClassesThat(files)
                .check(of(List.of("engine-bp")));
    }

    /** A {@link Path} is only a name, as long as nothing asks its file system about it. */
    @Test
    void onlyStorageTouchesFiles() {
        JavaClasses aboveStorage =
                of(List.of("codecs", "aggregation", "adios-core", "engine-bp", "engine-hdf5", "engine-sst"));
        assertThat(fileCalls(aboveStorage)).isEmpty();
        assertThat(fileCalls(of(List.of("storage"))))
                .as("the rule recognises file calls")
                .anyMatch(call -> call.contains("java.nio.file.Files.move("))
                .anyMatch(call -> call.contains("FileChannel.open("))
                .anyMatch(call -> call.contains("Path.toRealPath("));
    }

    private static List<String> fileCalls(JavaClasses classes) {
        Stream<String> types = classes.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(dependency -> FILE_TYPES
                        .matcher(dependency
                                .getTargetClass()
                                .getBaseComponentType()
                                .getName())
                        .matches())
                .map(Dependency::getDescription);
        Stream<String> calls = classes.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(access ->
                        FILE_CALLS.matcher(access.getTarget().getFullName()).lookingAt())
                .map(JavaAccess::getDescription);
        return Stream.concat(types, calls).toList();
    }

    @Test
    void onlyTheMemoryBudgetAsksForTheHeapsSize() {
        assertThat(of(LIBRARY).stream()
                        .flatMap(type -> type.getAccessesFromSelf().stream())
                        .filter(access -> access.getTarget().getFullName().equals("java.lang.Runtime.maxMemory()"))
                        .map(access -> access.getOriginOwner().getName()))
                .containsExactly("org.jadios.storage.MemoryBudget");
    }

    @Test
    void noTwoTopLevelClassesShareASimpleName() {
        assertThat(ALL.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("org.(**)").should().beFreeOfCycles().check(ALL);
    }

    @Test
    void theLibraryNeverPrints() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.jadios.mpi..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(of(LIBRARY));
    }

    @Test
    void publicSignaturesNameNoInternalType() {
        List<String> leaks = of(LIBRARY).stream()
                .filter(type -> List.of(PUBLIC).contains(type.getPackageName()) && isPublic(type))
                .filter(type -> !type.isEquivalentTo(Communicator.Internal.class))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(member -> member.getAllInvolvedRawTypes().stream()
                        .map(JavaClass::getPackageName)
                        .anyMatch(name -> name.startsWith("org.jadios")
                                && !List.of(PUBLIC).contains(name)))
                .map(JavaMember::getFullName)
                .toList();
        assertThat(leaks).isEmpty();
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(ArchitectureTest::isPublic).orElse(true);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(ALL.stream()
                        .map(JavaClass::getPackage)
                        .distinct()
                        .filter(pkg -> !pkg.isAnnotatedWith(NullMarked.class))
                        .map(pkg -> pkg.getName()))
                .isEmpty();
    }
}
