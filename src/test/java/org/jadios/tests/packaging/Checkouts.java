package org.jadios.tests.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Copies of the project, and a Maven that leaves the user's own jadios artifacts alone. */
final class Checkouts {
    static final String VERSION = System.getProperty("jadios.version");

    private Checkouts() {}

    /** Commits the working tree, unfinished edits included, to a new repository, and clones that by its URL. */
    static Path cloneInto(Path dir, String name) {
        Path git = Tools.onPath("git");
        Path origin = dir.resolve("origin.git");
        Path clone = dir.resolve(name);
        Command.run(git, "init", "-q", "--bare", origin).checkedOut();
        List<Object> snapshot = List.of(git, "-C", Tools.root(), "--git-dir=" + origin, "--work-tree=.");
        List<String> author = List.of("-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgSign=false");
        Command.run(snapshot, "add", "-A").checkedOut();
        Command.run(snapshot, author, "commit", "-q", "-m", "Snapshot").checkedOut();
        Command.run(git, "clone", "-q", origin.toUri(), clone).checkedOut();
        return clone;
    }

    /** Returns a new local repository that links to all cached downloads, and has an {@code org/jadios} of its own. */
    static Path localRepository(Path dir) throws IOException {
        Path cache = Path.of(System.getProperty("jadios.repository"));
        Path repository = dir.resolve("repository");
        linkAllBut("org", cache, repository);
        linkAllBut("jadios", cache.resolve("org"), repository.resolve("org"));
        return repository;
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        for (Path entry : list(from)) {
            if (!entry.endsWith(name)) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }

    /** Returns the words that run a command with the tests' JDK. */
    static List<String> env(String... assignments) {
        List<String> words = new ArrayList<>(List.of("env", "JAVA_HOME=" + System.getProperty("java.home")));
        words.addAll(List.of(assignments));
        return words;
    }

    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }
}
