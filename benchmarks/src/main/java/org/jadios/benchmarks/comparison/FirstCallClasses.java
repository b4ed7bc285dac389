package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jadios.benchmarks.driver.ClassLoadingLoop;

/**
 * The classes that a process of jadios loads before its first call, and those of its own that it loads during it.
 */
record FirstCallClasses(List<String> before, List<String> during) {
    /** Returns the option with which each JVM logs its classes in a folder. */
    static String loggingTo(Path folder) {
        return "-Xlog:class+load:file=\"" + folder.resolve("%p.log") + "\":none";
    }

    /** Reads the longest log in a folder. */
    static FirstCallClasses loggedIn(Path folder) throws IOException {
        List<String> names = List.of();
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(folder)) {
            for (Path log : logs) {
                List<String> ofRank = Files.readAllLines(log).stream()
                        .map(line -> line.substring(0, line.indexOf(' ')))
                        .filter(name -> !name.contains("/"))
                        .toList();
                names = ofRank.size() > names.size() ? ofRank : names;
            }
        }
        int clock = names.indexOf(ClassLoadingLoop.CLOCK);
        // The loops need most of the other classes too.
        List<String> ours = names.subList(clock, names.size()).stream()
                .filter(name -> name.startsWith("org.jadios."))
                .toList();
        return new FirstCallClasses(names.subList(0, clock), ours);
    }

    /** Returns the seconds that a new JVM takes to load those of the call, once it has the earlier ones. */
    double timeLoading(int threads, Path scratch) throws IOException, InterruptedException {
        List<String> words = Implementation.java(ClassLoadingLoop.class, List.of());
        words.addAll(List.of(
                scratch.toString(), Integer.toString(threads), String.join(",", before), String.join(",", during)));
        ChildProcesses.run(new ProcessBuilder(words));
        return (double) Long.parseLong(Files.readString(scratch)) / 1e9;
    }
}
