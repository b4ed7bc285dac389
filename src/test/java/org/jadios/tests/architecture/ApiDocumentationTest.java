package org.jadios.tests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Javadoc of the public packages says what a parallel program must know of each call. */
class ApiDocumentationTest {
    /** The types whose calls can involve files or other ranks. */
    private static final Set<String> ACTIVE =
            Set.of("Adios", "AdiosIO", "WriteEngine", "ReadEngine", "StreamEngine", "ReadBatch", "Repair");

    /** Members that the compiler supplies, or whose meaning they inherit. */
    private static final Set<String> STANDARD = Set.of("equals", "hashCode", "toString", "values", "valueOf");

    /** The Javadoc of each public type and member, by a name such as {@code Box.of(long,long)}. */
    private static final Map<String, String> DOCS = new TreeMap<>();

    @BeforeAll
    static void readSources() throws IOException {
        List<File> sources = Stream.of("adios-api/src/main/java/org/jadios", "comm-mpi/src/main/java/org/jadios/mpi")
                .map(folder -> Tools.root().resolve(folder).toFile())
                .flatMap(folder -> Stream.of(Objects.requireNonNull(folder.listFiles(File::isFile))))
                .toList();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files =
                compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromFiles(sources));
            for (Element element : task.analyze()) {
                if (element instanceof TypeElement type
                        && type.getEnclosingElement().getKind() == ElementKind.PACKAGE) {
                    collect(task, type.getSimpleName().toString(), type);
                }
            }
        }
        assertThat(DOCS).containsKeys("Mpi.launched()", "Box.of(long,long)", "DataType.INT8");
    }

    private static void collect(JavacTask task, String name, Element element) {
        String doc = Objects.requireNonNullElse(task.getElements().getDocComment(element), "")
                .replaceAll("\\s+", " ")
                .strip();
        if (!element.getModifiers().contains(Modifier.PUBLIC) || doc.startsWith("Internal")) {
            return;
        }
        DOCS.put(name, doc);
        if (element.getKind() == ElementKind.RECORD) {
            // A record's own Javadoc describes its components.
            return;
        }
        for (Element member : element.getEnclosedElements()) {
            if (!STANDARD.contains(member.getSimpleName().toString())) {
                collect(task, name + "." + member, member);
            }
        }
    }

    private static List<String> lacking(String pattern, Predicate<String> names) {
        List<String> chosen = DOCS.keySet().stream().filter(names).toList();
        assertThat(chosen).isNotEmpty();
        return chosen.stream()
                .filter(name -> !Objects.requireNonNull(DOCS.get(name)).matches(".*(" + pattern + ").*"))
                .toList();
    }

    private static boolean isCallOfAnActiveType(String name) {
        return name.endsWith(")") && ACTIVE.contains(name.substring(0, name.indexOf('.')));
    }

    @Test
    void everyPublicTypeAndMemberHasJavadoc() {
        assertThat(lacking("\\w", name -> true)).isEmpty();
    }

    @Test
    void everyCallOnFilesSaysWhetherItIsCollective() {
        assertThat(lacking("(Local|Collective)[.,;]", ApiDocumentationTest::isCallOfAnActiveType))
                .isEmpty();
    }

    @Test
    void everyCallThatTakesAnArraySaysWhenItMayBeReused() {
        Predicate<String> takesArray = name -> name.matches(".*[(,](A|[\\w.]*Memory<A>|long\\.\\.\\.|long\\[])[,)].*");
        assertThat(lacking(
                        "reused|borrow|cop(y|ied)|not kept", takesArray.and(name -> !name.startsWith("Communicator."))))
                .isEmpty();
        assertThat(DOCS.get("Communicator")).contains("done with its arrays when it returns");
    }
}
