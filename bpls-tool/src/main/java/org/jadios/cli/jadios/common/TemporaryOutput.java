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
 * A command's output file or dataset while it is being written. It lies in a temporary folder beside the target,
 * {@code NAME.partial-NUMBER}, and is moved to the target only when it is complete. The folder is deleted on
 * {@link #close}, and also when a signal ends the JVM.
 */
public final class TemporaryOutput implements AutoCloseable {
    private static final int DELETE_ATTEMPTS = 10;

    private final Path folder;
    private final Path target;
    private boolean ended;

    /** A way to move the completed output to its target. */
    @FunctionalInterface
    public interface Move {
        /** Moves the output. */
        void run(Path temporary, Path target) throws IOException;
    }

    private TemporaryOutput(Path folder, Path target) {
        this.folder = folder;
        this.target = target;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Creates the temporary folder. The target must not be the input, lie inside it, or contain it. */
    public static TemporaryOutput of(Path target, Path input) throws IOException {
        InputProtection.protect(input, target);
        Path real = InputProtection.realPathOf(target);
        Path beside = Objects.requireNonNull(real.getParent());
        return new TemporaryOutput(Files.createTempDirectory(beside, real.getFileName() + ".partial-"), real);
    }

    /** Shares another rank's output, given its {@link #path}, so that any rank that survives a failure deletes it. */
    public static TemporaryOutput join(Path path) {
        Path folder = Objects.requireNonNull(path.getParent());
        return new TemporaryOutput(folder, folder.resolveSibling(path.getFileName()));
    }

    /** Returns where to write. */
    public Path path() {
        return folder.resolve(target.getFileName());
    }

    /** Moves an output that is a single file to its target, replacing any file there. */
    public void publish() throws IOException {
        publish((temporary, place) -> Files.move(temporary, place, StandardCopyOption.ATOMIC_MOVE));
    }

    /** Moves the output to its target. The cleanup after a signal waits until the move is done. */
    public synchronized void publish(Move move) throws IOException {
        if (ended) {
            throw new AdiosException("Interrupted, so " + target + " was not written");
        }
        move.run(path(), target);
    }

    /** Turns the cleanup off, so that the folder is not deleted. */
    public synchronized void keep() {
        ended = true;
    }

    @Override
    public synchronized void close() {
        if (ended) {
            return;
        }
        ended = true;
        // After a signal the writers are still running and may add files during the deletion, so it is retried.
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
