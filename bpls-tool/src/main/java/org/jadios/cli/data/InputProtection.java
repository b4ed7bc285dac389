package org.jadios.cli.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jadios.UsageException;

/** Keeps a command from writing over what it reads. */
public final class InputProtection {
    private InputProtection() {}

    /** Returns where a new file would go, with links resolved. Its folder must exist. */
    public static Path realPathOf(Path output) throws IOException {
        if (Files.exists(output)) {
            return output.toRealPath();
        }
        Path parent = output.toAbsolutePath().getParent();
        if (parent == null || !Files.isDirectory(parent)) {
            throw new UsageException("Cannot write " + output + ": there is no folder " + parent);
        }
        return parent.toRealPath().resolve(output.getFileName());
    }

    /** Refuses an output that is the input, a part of it, or a folder around it. */
    public static void protect(Path input, Path output) throws IOException {
        Path source = input.toRealPath();
        Path place = realPathOf(output);
        // BP3 keeps its data in a folder beside the file.
        if (place.startsWith(source)
                || place.startsWith(source + ".dir")
                || source.startsWith(place)
                || (Files.exists(place) && Files.isSameFile(place, source))) {
            throw new UsageException("Cannot write " + output + ": that would change the input, " + input);
        }
    }
}
