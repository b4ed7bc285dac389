package org.jadios.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.jadios.tests.support.Tools;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The rules of {@code ArchitectureTest} for this module, which the builds that run that test need not have. */
class SparkArchitectureTest {
    private static JavaClasses classesOf(String... modules) {
        return ArchConfiguration.withThreadLocalScope(configuration -> {
            configuration.setResolveMissingDependenciesFromClassPath(false);
            return new ClassFileImporter()
                    .importPaths(Stream.of(modules)
                            .map(module -> Tools.root().resolve(module + "/target/classes"))
                            .toList());
        });
    }

    @Test
    void itKnowsNoEngineHasNoCyclesAndNeverPrints() {
        JavaClasses own = classesOf("spark");

        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.jadios.bp..", "org.jadios.hdf5..")
                .check(own);
        noClasses()
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(own);
        slices().matching("org.(**)").should().beFreeOfCycles().check(own);
        assertThat(own).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    @Test
    void noTwoTopLevelClassesOfTheJarShareASimpleName() {
        assertThat(classesOf(
                                "spark",
                                "adios-api",
                                "storage",
                                "codecs",
                                "aggregation",
                                "adios-core",
                                "engine-bp",
                                "engine-hdf5")
                        .stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }
}
