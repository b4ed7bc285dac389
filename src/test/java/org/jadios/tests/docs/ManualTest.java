package org.jadios.tests.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's code compiles and runs, and its links lead somewhere. */
class ManualTest {
    private static final Pattern JAVA = Pattern.compile("^```java\n(.*?)^```$", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("^#+ (.*)$", Pattern.MULTILINE);
    private static final List<String> IMPORTED = List.of(
            "org.jadios",
            "org.jadios.mpi",
            "java.nio",
            "java.nio.file",
            "java.time",
            "java.util",
            "java.util.function");

    @TempDir
    Path dir;

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Tools.root().resolve("docs"))) {
            return Stream.concat(Stream.of(Tools.root().resolve("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    static List<Path> pagesWithCode() throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path page : pages()) {
            // The module spark runs its own page.
            if (!page.endsWith("spark.md")
                    && JAVA.matcher(Files.readString(page)).find()) {
                found.add(page);
            }
        }
        return found;
    }

    /** A page's blocks are lists of statements. They run in order, each in its own scope, in an empty folder. */
    @ParameterizedTest
    @MethodSource("pagesWithCode")
    @Tag("slow")
    void codeRuns(Path page) throws IOException {
        StringBuilder source = new StringBuilder();
        IMPORTED.forEach(name -> source.append("import ").append(name).append(".*; "));
        source.append("public class Page { public static void main(String[] args) throws Exception {\n");
        JAVA.matcher(Files.readString(page))
                .results()
                .forEach(block -> source.append("{\n").append(block.group(1)).append("}\n"));
        Path file = Files.writeString(dir.resolve("Page.java"), source.append("}}"));
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + dir;

        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-encoding", "UTF-8", "-cp", classPath, file.toString());
        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();

        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path empty = Files.createDirectory(dir.resolve("empty"));
        Command.run(
                        "sh",
                        "-c",
                        "cd \"$0\" && exec \"$@\"",
                        empty,
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        "Page")
                .checkedOut();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(HEADING.matcher(Files.readString(target)).results().map(heading -> anchor(heading.group(1))))
                        .contains(link.group(2));
            }
        }
    }

    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9 _-]", "").replace(' ', '-');
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(Tools.root().resolve("README.md"));
        assertThat(pages().stream().skip(1))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(readme).contains("(docs/" + page.getFileName() + ")"));
    }
}
