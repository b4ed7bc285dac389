package org.jadios.cli.jadios.common;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.cli.data.InputProtection;

/**
 * A command's output file while it is being written. It lies in a temporary folder beside the target,
 * {@code NAME.partial-NUMBER}, and is moved to the target only when it is complete. The folder is deleted on
 * {@link #close}, and also when a signal ends the JVM.
 */
public final class TemporaryOutput implements AutoCloseable {

    private final Path folder;
    private final Path target;
    private boolean ended;

    private TemporaryOutput(Path folder, Path target) {
        this.folder = folder;
        this.target = target;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Creates the temporary folder. The target must not be the input, lie inside it, or contain it. */
    public static TemporaryOutput of(Path target, Path input) throws IOException {
        InputProtection.requireLocal(target);
        InputProtection.protect(input, target);
        Path real = InputProtection.realPathOf(target);
        Path beside = Objects.requireNonNull(real.getParent());
        return new TemporaryOutput(Files.createTempDirectory(beside, real.getFileName() + ".partial-"), real);
    }

    /** Returns where to write. */
    public Path path() {
        return folder.resolve(target.getFileName());
    }

    /** Moves the output to its target, replacing any file there. The cleanup after a signal waits until the move is done. */
    public synchronized void publish() throws IOException {
        if (ended) {
            throw new AdiosException("Interrupted, so " + target + " was not written");
        }
        Files.move(path(), target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public synchronized void close() {
        if (ended) {
            return;
        }
        ended = true;
        try {
            Files.deleteIfExists(path());
            Files.delete(folder);
        } catch (IOException e) {
            System.getLogger(TemporaryOutput.class.getName())
                    .log(System.Logger.Level.WARNING, "Cannot remove " + folder + ": " + e);
        }
    }
}
