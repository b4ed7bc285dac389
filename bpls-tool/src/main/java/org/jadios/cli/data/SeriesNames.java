package org.jadios.cli.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the pattern of a series, such as {@code d_%T.bp}, from the name of one dataset, by the library's rule. */
public final class SeriesNames {
    private static final Pattern PLACEHOLDER = Pattern.compile("%(0[0-9]{1,2})?T(?!\\p{L})");

    private SeriesNames() {}

    /** Returns whether a path names a series. */
    public static boolean isPattern(Path given) {
        return PLACEHOLDER.matcher(String.valueOf(given.getFileName())).find() && !Files.exists(given);
    }

    /** Returns whether a file's name fits a pattern, with any padding. */
    static boolean fits(Path pattern, Path file) {
        String name = pattern.getFileName().toString();
        Matcher found = PLACEHOLDER.matcher(name);
        return found.find()
                && file.getFileName()
                        .toString()
                        .matches(Pattern.quote(name.substring(0, found.start())) + "[0-9]+"
                                + Pattern.quote(name.substring(found.end())));
    }

    /** Returns the files of a series, or the one dataset that any other path names. */
    static List<Path> filesOf(Path given) throws IOException {
        if (!isPattern(given)) {
            return List.of(given);
        }
        try (Stream<Path> entries = Files.list(given.toAbsolutePath().getParent())) {
            return entries.filter(entry -> fits(given, entry) && Files.exists(entry))
                    .toList();
        }
    }
}
