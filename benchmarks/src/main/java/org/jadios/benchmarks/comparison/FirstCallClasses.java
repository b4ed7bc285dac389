package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jadios.benchmarks.driver.ClassLoading;

/** The names of the classes of jadios that its first call loads, in order. */
record FirstCallClasses(List<String> names) {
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
        // The loops need most of the other classes too.
        return new FirstCallClasses(names.subList(names.indexOf(ClassLoading.CLOCK), names.size()).stream()
                .filter(name -> name.startsWith("org.jadios."))
                .toList());
    }

    /** Returns the option that has a loop load them. */
    String loadingOption() {
        return "-D" + ClassLoading.PROPERTY + "=" + String.join(",", names);
    }
}
