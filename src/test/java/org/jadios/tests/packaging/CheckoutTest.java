package org.jadios.tests.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jadios.tests.support.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The scripts that build, in a fresh clone. */
@Timeout(400)
@Tag("slow")
class CheckoutTest {
    private static final Duration BUILD = Duration.ofMinutes(5);

    @TempDir
    Path dir;

    @Test
    void scriptsThatStartTogetherBuildOnceAndAnEditBuildsAgain() throws IOException {
        Path clone = Checkouts.cloneInto(dir, "my clone");
        Path bin = clone.resolve("bin");
        try (Command first = Command.start(Checkouts.env(), bin.resolve("bpls"), "--version");
                Command second = Command.start(Checkouts.env(), bin.resolve("classpath"))) {
            Command.Result version = first.await(BUILD);
            Command.Result classPath = second.await(BUILD);
            assertThat(version.checkedOut())
                    .startsWith("jadios " + Checkouts.VERSION)
                    .hasLineCount(1);
            assertThat(classPath.checkedOut().strip().split(":", -1))
                    .allMatch(jar -> Files.isRegularFile(Path.of(jar)))
                    .anyMatch(jar -> jar.contains("engine-hdf5"))
                    .noneMatch(jar -> jar.contains("picocli"));
            assertThat(version.err() + classPath.err()).startsWith("Building").hasLineCount(1);
        }
        assertThat(Command.run(Checkouts.env(), bin.resolve("classpath")).err()).isEmpty();

        edit(clone, "Partition", "package org.jadios;", "not Java");
        Command.Result broken = Command.run(Checkouts.env(), bin.resolve("bpls"), "--version");
        assertThat(broken.exitCode()).isNotZero();
        assertThat(broken.out()).isEmpty();
        assertThat(broken.err()).contains("Partition.java", "the build failed");
    }

    @Test
    void theCompatibilityCheckPassesAdditionsAndAcceptedBreaksAndFailsAllOthers() throws IOException {
        Path clone = Checkouts.cloneInto(dir, "my clone");
        Path check = clone.resolve("bin/check-compatibility");

        edit(clone, "ReadEngine", "long stepCount();", "long stepCount(); long added();");
        edit(clone, "Box", "public int ndim()", "public void added() {} public int ndim()");
        edit(clone, "Adios", "interface Provider {", "interface Provider extends Cloneable { void added();");
        edit(clone, "Communicator", "public static final class Internal {", "public abstract static class Internal {");
        assertThat(Command.run(Checkouts.env(), check, "HEAD").checkedOut()).startsWith("Compatible with HEAD");

        edit(clone, "ReadEngine", "long stepCount();", "int stepCount();");
        edit(clone, "AdiosIO", "String name();", "String name() throws Exception;");
        Command.Result broken = Command.run(Checkouts.env(), check, "HEAD");
        assertThat(broken.exitCode()).isEqualTo(1);
        assertThat(broken.err()).contains("ReadEngine.stepCount()", "AdiosIO.name()");

        List<String> breaks = broken.err()
                .lines()
                .filter(line -> line.startsWith("Break: "))
                .map(line -> line.substring("Break: ".length()))
                .toList();
        Path accepted = clone.resolve("bin/accepted-breaks");
        Files.write(
                accepted,
                breaks.stream()
                        .map(name -> name.contains("stepCount") ? name + " A reason." : name)
                        .toList());
        Command.Result withoutReason = Command.run(Checkouts.env(), check, "HEAD");
        assertThat(withoutReason.exitCode()).isEqualTo(1);
        assertThat(withoutReason.err()).contains("AdiosIO.name()").doesNotContain("stepCount");

        Files.write(accepted, breaks.stream().map(name -> name + " A reason.").toList());
        assertThat(Command.run(Checkouts.env(), check, "HEAD").checkedOut())
                .startsWith("Compatible with HEAD, with " + breaks.size() + " accepted");

        edit(clone, "Partition", "package org.jadios;", "not Java");
        Command.Result unbuilt = Command.run(Checkouts.env(), check, "HEAD");
        assertThat(unbuilt.exitCode()).isNotZero();
        assertThat(unbuilt.err()).contains("Partition.java", "does not build");
    }

    private static void edit(Path clone, String type, String before, String after) throws IOException {
        Path source = clone.resolve("adios-api/src/main/java/org/jadios/" + type + ".java");
        String text = Files.readString(source);
        assertThat(text).contains(before);
        Files.writeString(source, text.replace(before, after));
    }
}
