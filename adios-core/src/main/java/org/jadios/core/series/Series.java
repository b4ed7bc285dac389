package org.jadios.core.series;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.LockFiles;
import org.jadios.core.publish.DatasetPaths;
import org.jadios.core.publish.Ownership;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterWatch;
import org.jspecify.annotations.Nullable;

/**
 * The files that a pattern such as {@code d_%06T.bp} names, and the hidden ones that a writer keeps beside them: its lock,
 * the mark that it has closed the series, and the folders of a {@link SeriesReplacement}. Immutable.
 */
public final class Series {
    /** A letter after the T makes it part of a word, as in {@code 50%Tungsten.bp}. */
    private static final Pattern PLACEHOLDER = Pattern.compile("%(0[0-9]{1,2})?T(?!\\p{L})");

    /** Any number of 18 digits fits a long. */
    private static final Pattern NUMBER = Pattern.compile("0*[0-9]{1,18}");

    static final long LARGEST_NUMBER = 999_999_999_999_999_999L;

    private final StoragePath pattern;
    private final List<Format> formats;
    private final String prefix;
    private final String suffix;

    /** The least number of digits, or 0 if any padding will do. */
    private final int width;

    private Series(StoragePath pattern, List<Format> formats, String prefix, String suffix, int width) {
        this.pattern = pattern;
        this.formats = formats;
        this.prefix = prefix;
        this.suffix = suffix;
        this.width = width;
    }

    /** Returns the series that a path names, or null if its last part is no pattern, or is the very name of something. */
    public static @Nullable Series at(StoragePath path, List<Format> formats) {
        String name = path.name();
        Matcher found = PLACEHOLDER.matcher(name);
        if (!found.find() || path.exists()) {
            return null;
        }
        if (!path.storage().capabilities().contains(Storage.Capability.LIST)) {
            throw new UnsupportedException(
                    "a series is found by listing its folder, which %s cannot do: open each file by its name"
                            .formatted(path.storage().scheme()));
        }
        Series series = new Series(
                path,
                formats,
                name.substring(0, found.start()),
                name.substring(found.end()),
                found.group(1) == null ? 0 : Integer.parseInt(found.group(1)));
        if (found.find()) {
            throw new UsageException("a pattern has one %T, not several");
        }
        return series;
    }

    StoragePath pattern() {
        return pattern;
    }

    List<Format> formats() {
        return formats;
    }

    StoragePath folder() {
        return Objects.requireNonNull(pattern.parent());
    }

    /** Returns the file that a writer gives the number. */
    SeriesFile file(long number) {
        String digits = Long.toString(number);
        return named(prefix + "0".repeat(Math.max(0, width - digits.length())) + digits + suffix);
    }

    /** Returns the file of a name that has a {@linkplain #numberIn number}. */
    SeriesFile named(String name) {
        return new SeriesFile(numberIn(name), pattern.resolveSibling(name));
    }

    /** Returns the number in a name that fits the pattern with any padding, or else -1. */
    long numberIn(String name) {
        if (name.length() <= prefix.length() + suffix.length() || !name.startsWith(prefix) || !name.endsWith(suffix)) {
            return -1;
        }
        String digits = name.substring(prefix.length(), name.length() - suffix.length());
        return NUMBER.matcher(digits).matches() ? Long.parseLong(digits) : -1;
    }

    /** Returns whether a writer of this pattern would give the file the name that it has. */
    boolean spells(SeriesFile file) {
        return file(file.number()).name().equals(file.name());
    }

    /** Returns the names of all that the folder holds. */
    List<String> entries() {
        return folder().isFolder()
                ? folder().list().stream().map(StoragePath::name).toList()
                : List.of();
    }

    /** Returns the files by rising number, and tells of any that are left out for their padding. */
    List<SeriesFile> list(Consumer<String> notices) {
        return listUnlessMoving(notices).orElseThrow(this::halfReplaced);
    }

    private AdiosException halfReplaced() {
        String advice =
                "Nothing is lost: jadios repair, or the next writer, brings back all the old files or all the new";
        return new WriterWatch(lockFile()).liveToken().isPresent()
                ? new AdiosException(
                        "a writer is replacing its files. Try again, or if that has died use jadios repair")
                : new DamagedException("its writer was interrupted while replacing its files. " + advice);
    }

    /** Like {@link #list}, but returns nothing while some files are out of sight because a draft is being published. */
    Optional<List<SeriesFile>> listUnlessMoving(Consumer<String> notices) {
        List<String> entries = entries();
        if (entries.contains(retired().name()) || entries.contains(replacing().name())) {
            return Optional.empty();
        }
        List<SeriesFile> files = new ArrayList<>();
        List<String> misfits = new ArrayList<>();
        for (String name : entries) {
            if (numberIn(name) >= 0) {
                SeriesFile file = named(name);
                if (width == 0 || spells(file)) {
                    files.add(file);
                } else {
                    misfits.add(name);
                }
            }
        }
        if (!misfits.isEmpty()) {
            misfits.sort(null);
            notices.accept("%s file(s) with another padding, such as %s, are left out. %s takes any padding"
                    .formatted(misfits.size(), misfits.get(0), anyPadding().name()));
        }
        files.sort(Comparator.comparingLong(SeriesFile::number).thenComparing(SeriesFile::name));
        for (int i = 1; i < files.size(); i++) {
            if (files.get(i - 1).number() == files.get(i).number()) {
                throw new UsageException(
                        "%s and %s have the same number. Move one away, or choose a padding, as %%06T does"
                                .formatted(files.get(i - 1).name(), files.get(i).name()));
            }
        }
        return Optional.of(files);
    }

    /** Returns the pattern without its padding, after which the hidden files are named. */
    StoragePath anyPadding() {
        return pattern.resolveSibling(prefix + "%T" + suffix);
    }

    /** Returns the same pattern in the hidden folder where a draft's files wait until it is published. */
    Series draft() {
        return new Series(hidden(".draft").resolve(pattern.name()), formats, prefix, suffix, width);
    }

    /** Returns the folder in which the old files wait while a draft is published. */
    StoragePath retired() {
        return hidden(".retired");
    }

    /** Returns the folder of a published draft whose files have yet to move up. */
    StoragePath replacing() {
        return hidden(".replacing");
    }

    private StoragePath hidden(String ending) {
        return pattern.resolveSibling("." + anyPadding().name() + ending);
    }

    /** Takes the lock that makes its holder the only writer. */
    Ownership lock() {
        DatasetPaths paths = new DatasetPaths(anyPadding().realPath(), null);
        paths.checkPrefix();
        return Ownership.take(paths, true, 1);
    }

    StoragePath lockFile() {
        return LockFiles.beside(anyPadding());
    }

    /** Returns the file whose presence says that no more files will come. It holds the name of the last. */
    StoragePath closedMark() {
        return hidden(".closed");
    }

    void markClosed(List<SeriesFile> files) {
        try (SequentialOutput out = closedMark().create()) {
            out.write(ByteBuffer.wrap(markOf(files).getBytes(StandardCharsets.UTF_8)));
            out.commit();
        }
    }

    /** Returns whether a writer closed the series when it ended in the same file as the given list. */
    boolean wasClosedAfter(List<SeriesFile> files) {
        try {
            return new String(closedMark().readStart(4096), StandardCharsets.UTF_8).equals(markOf(files));
        } catch (NotFoundException notClosed) {
            return false;
        }
    }

    private static String markOf(List<SeriesFile> files) {
        return (files.isEmpty() ? "" : files.get(files.size() - 1).name()) + "\n";
    }
}
