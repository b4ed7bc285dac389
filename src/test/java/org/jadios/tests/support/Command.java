package org.jadios.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process under a time limit. Closing it kills the process and its descendants. */
public final class Command implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(150);

    private final List<String> words = new ArrayList<>();
    private final Path out;
    private final Path err;
    private final Process process;

    /** How a process ended. */
    public record Result(List<String> command, int exitCode, String out, String err) {
        /** Returns the standard output of a process that must have succeeded. */
        public String checkedOut() {
            assertThat(exitCode)
                    .as("exit code of %s%n%s%n%s", command, out, err)
                    .isZero();
            return out;
        }
    }

    private Command(Object... parts) throws IOException {
        for (Object part : parts) {
            if (part instanceof Collection<?> many) {
                many.forEach(word -> words.add(word.toString()));
            } else {
                words.add(part.toString());
            }
        }
        out = Files.createTempFile("jadios", ".out");
        err = Files.createTempFile("jadios", ".err");
        process = new ProcessBuilder(words)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.getOutputStream().close();
    }

    /** Starts a process. Each part is a word, or a collection of words. */
    public static Command start(Object... parts) {
        try {
            return new Command(parts);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a process to its end. */
    public static Result run(Object... parts) {
        try (Command command = start(parts)) {
            return command.await(LIMIT);
        }
    }

    /** Waits for the end, and fails the test if it does not come in time. */
    public Result await(Duration limit) {
        try {
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new AssertionError(words + " still runs after " + limit + "\n" + text(out) + text(err));
            }
        } catch (InterruptedException e) {
            throw new AssertionError("Interrupted while waiting for " + words, e);
        }
        return new Result(words, process.exitValue(), text(out), text(err));
    }

    /** Returns the standard output so far. */
    public String output() {
        return text(out);
    }

    /** Returns the standard error so far. */
    public String errors() {
        return text(err);
    }

    /** Returns the running process. */
    public Process process() {
        return process;
    }

    /** Sends SIGKILL to the process and its descendants, and waits for the process to go. */
    public void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    private static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        kill();
        try {
            Files.delete(out);
            Files.delete(err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
