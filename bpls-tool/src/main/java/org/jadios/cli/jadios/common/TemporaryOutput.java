package org.jadios.cli.jadios.common;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jadios.AdiosException;
import org.jadios.cli.data.InputProtection;

/**
 * Output in the making. It grows in a folder beside its target, {@code NAME.partial-NUMBER}, and gets its real name
 * only when it is whole. The folder goes on {@link #close}, and also when the JVM ends on a signal.
 */
public final class TemporaryOutput implements AutoCloseable {
    private static final int DELETE_ATTEMPTS = 10;

    private final Path folder;
    private final Path target;
    private boolean ended;

    /** Puts a whole draft in its target's place. */
    @FunctionalInterface
    public interface Move {
        /** Does so. */
        void run(Path temporary, Path target) throws IOException;
    }

    private TemporaryOutput(Path folder, Path target) {
        this.folder = folder;
        this.target = target;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts a draft of a target, which must not be the input, a part of it, or a folder around it. */
    public static TemporaryOutput of(Path target, Path input) throws IOException {
        InputProtection.protect(input, target);
        Path real = InputProtection.realPathOf(target);
        Path beside = Objects.requireNonNull(real.getParent());
        return new TemporaryOutput(Files.createTempDirectory(beside, real.getFileName() + ".partial-"), real);
    }

    /** Joins the draft whose {@link #path} another rank gave, so that any rank that outlives a failure removes it. */
    public static TemporaryOutput join(Path path) {
        Path folder = Objects.requireNonNull(path.getParent());
        return new TemporaryOutput(folder, folder.resolveSibling(path.getFileName()));
    }

    /** Returns where to write. */
    public Path path() {
        return folder.resolve(target.getFileName());
    }

    /** Gives a draft that is one file its real name, replacing any file there. */
    public void publish() throws IOException {
        publish((temporary, place) -> Files.move(temporary, place, StandardCopyOption.ATOMIC_MOVE));
    }

    /** Gives the draft its real name. A signal waits for that. */
    public synchronized void publish(Move move) throws IOException {
        if (ended) {
            throw new AdiosException("Interrupted, so " + target + " was not written");
        }
        move.run(path(), target);
    }

    /** Leaves the folder as it is from now on. */
    public synchronized void keep() {
        ended = true;
    }

    @Override
    public synchronized void close() {
        if (ended) {
            return;
        }
        ended = true;
        // On a signal the writers are still at work, and may add files during a sweep.
        for (int attempt = 1; Files.exists(folder); attempt++) {
            try {
                delete(folder);
            } catch (IOException e) {
                if (attempt == DELETE_ATTEMPTS) {
                    System.getLogger(TemporaryOutput.class.getName())
                            .log(System.Logger.Level.WARNING, "Cannot remove " + folder + ": " + e);
                    return;
                }
            }
        }
    }

    private static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : children(path)) {
                delete(child);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Returns what a folder holds, which is nothing if another rank has just removed it. */
    public static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }
}
