package org.jadios.cli.data;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jadios.UsageException;

/** Checks a command's output path, so that the command cannot overwrite the dataset that it reads. */
public final class InputProtection {
    private InputProtection() {}

    /** Returns whether a path names a file of this machine, and not a URL. */
    public static boolean isLocal(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    /** Fails if an output that is no dataset has a URL. */
    public static void requireLocal(Path output) {
        if (!isLocal(output)) {
            throw new UsageException(
                    "Cannot write " + output + ": only datasets are written to a URL. Name a local file");
        }
    }

    /** Returns the absolute path of an output file, with symbolic links resolved. Its folder must exist. */
    public static Path realPathOf(Path output) throws IOException {
        if (!isLocal(output)) {
            // Keys have neither links nor folders.
            return output;
        }
        if (Files.exists(output)) {
            return output.toRealPath();
        }
        Path parent = output.toAbsolutePath().getParent();
        if (parent == null || !Files.isDirectory(parent)) {
            throw new UsageException("Cannot write " + output + ": there is no folder " + parent);
        }
        return parent.toRealPath().resolve(output.getFileName());
    }

    private static Stream<Path> withFolders(Path path) {
        return Stream.iterate(path, above -> above != null, Path::getParent);
    }

    /** Fails if the output is the input, lies inside it, or is a folder that contains it. Either may be a series. */
    public static void protect(Path input, Path output) throws IOException {
        Path place = realPathOf(output);
        if (!input.getFileSystem().equals(output.getFileSystem())) {
            return;
        }
        boolean joins = SeriesNames.isPattern(input)
                && SeriesNames.fits(input, place)
                && realPathOf(input).resolveSibling(place.getFileName()).equals(place);
        Set<Path> places = new HashSet<>(Set.of(place));
        for (Path file : SeriesNames.filesOf(output)) {
            places.add(realPathOf(file));
        }
        Set<Path> around = new HashSet<>();
        places.forEach(to -> withFolders(to).forEach(around::add));
        for (Path file : SeriesNames.filesOf(input)) {
            Path source = isLocal(file) ? file.toRealPath() : file;
            // BP3 keeps its data in a folder beside the file.
            Path data = source.resolveSibling(source.getFileName() + ".dir");
            if (joins
                    || around.contains(source)
                    || around.contains(data)
                    || withFolders(source).anyMatch(places::contains)
                    || (Files.exists(place) && Files.isSameFile(place, source))) {
                throw new UsageException("Cannot write " + output + ": that would change the input, " + input);
            }
        }
    }
}
