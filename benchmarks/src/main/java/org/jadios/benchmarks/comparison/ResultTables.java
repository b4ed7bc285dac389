package org.jadios.benchmarks.comparison;

import static org.jadios.benchmarks.comparison.MarkdownTable.number;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jadios.benchmarks.comparison.PerformanceTarget.Figure;

/** Formats the results of the benchmark rows as a summary table and a table of details. */
final class ResultTables {
    static final String LEGEND = """
            Times are medians in milliseconds from open to close, after warm-up, with the contestants taking turns.
            Speed is the peer's time over that of jadios. Bold marks a goal that is missed.
            Unless a row says that it syncs, no contestant does, and jadios has Durability=None in place of its default.
            First is the first open-to-close of a new process, which for Java has no flags: the median of five, or of
            --first-calls. A process from which a virtual machine's host stole over 20 ms is run again, twice at most.
            Setup is what that process spent in the library before the open, to create an IO and define its variables.
            It is in no ratio, and counts against jadios: the last table has the peer's.
            The plain loop copies exactly the wanted bytes between the Java arrays and a raw file per writer, through a
            direct buffer with CRC32C. It has no metadata, min/max or compression, and runs on one thread or on all of a
            rank's cores, whichever is faster. For planes and boxes it makes a call per row, which merging can beat.
            The full loop also copies block by block, takes min/max and a checksum for each page, and has the row's zstd.
            With the classes, a row's last loop first loads and verifies those of jadios's first call, and runs none of them.
            Spread is the distance between the quartiles.
            CPU and calls (those that read or write) are per round. Peak is resident memory, and added is its part
            beyond the idle process and its arrays. These four are summed over the ranks.
            """;

    private static final Set<Figure> WITH_COLUMN = Set.of(Figure.SPEED, Figure.OVER_LOOP, Figure.FIRST_SPEED);

    private ResultTables() {}

    /** Returns the table that the manual shows. */
    static MarkdownTable summary(List<RowResult> results) {
        MarkdownTable table = new MarkdownTable(List.of(
                "Workload",
                "jadios",
                "Peer",
                "Loop",
                "Speed (goal)",
                "Time over loop (goal)",
                "First: jadios (setup)",
                "Peer",
                "Loop",
                "Speed (goal)",
                "Other goals"));
        for (RowResult result : results) {
            table.add(List.of(
                    result.row().title(),
                    millis(result.warm(RowResult.OURS)),
                    millis(result.warm(RowResult.PEER)),
                    millis(result.warm(RowResult.PLAIN_LOOP)),
                    ratio(result, Figure.SPEED),
                    ratio(result, Figure.OVER_LOOP),
                    millis(result.first(RowResult.OURS))
                            + result.setup(RowResult.OURS)
                                    .map(seconds -> " (" + Math.round(seconds * 1000) + ")")
                                    .orElse(""),
                    millis(result.first(RowResult.PEER)),
                    millis(result.first(RowResult.PLAIN_LOOP)),
                    ratio(result, Figure.FIRST_SPEED),
                    result.row().targets().stream()
                            .filter(target -> !WITH_COLUMN.contains(target.figure()))
                            .map(target -> target.verdict(result))
                            .collect(Collectors.joining("; "))));
        }
        return table;
    }

    /** Returns for each missed goal of speed the time that it allows, beside what the JVM needs with no library. */
    static MarkdownTable misses(List<RowResult> results) {
        MarkdownTable table = new MarkdownTable(
                List.of("Missed", "Call", "The goal allows", "Loop", "Full loop", "With the classes", "jadios"));
        for (RowResult result : results) {
            for (PerformanceTarget target : result.row().targets()) {
                boolean first = target.figure() == Figure.FIRST_SPEED;
                if ((first || target.figure() == Figure.SPEED)
                        && target.figure()
                                .of(result)
                                .filter(speed -> speed < target.bound())
                                .isPresent()) {
                    Function<Predicate<Implementation>, Optional<Double>> time = first ? result::first : result::warm;
                    table.add(List.of(
                            result.row().name(),
                            first ? "first" : "warm",
                            millis(time.apply(RowResult.PEER).map(seconds -> seconds / target.bound())),
                            millis(time.apply(RowResult.PLAIN_LOOP)),
                            millis(time.apply(RowResult.FULL_LOOP)),
                            millis(time.apply(RowResult.CLASS_LOADING)),
                            millis(time.apply(RowResult.OURS))));
                }
            }
        }
        return table;
    }

    static MarkdownTable details(List<RowResult> results) {
        MarkdownTable table = new MarkdownTable(List.of(
                "Row",
                "Contestant",
                "Rounds",
                "Median, ms",
                "Spread",
                "First, ms",
                "Setup, ms",
                "CPU, ms",
                "Calls",
                "Peak, MB",
                "Added, MB",
                "Stored, MB"));
        for (RowResult result : results) {
            for (ContestantResult score : result.scores()) {
                ResourceUsage usage = score.usage();
                table.add(List.of(
                        result.row().name(),
                        score.contestant().label(),
                        Integer.toString(score.seconds().values().size()),
                        number(score.seconds().median() * 1000),
                        score.seconds().values().isEmpty()
                                ? ""
                                : Math.round(score.seconds().spread() * 100) + "%",
                        number(score.firstSeconds().median() * 1000),
                        number(score.setupSeconds().median() * 1000),
                        number(usage.cpuSeconds() * 1000),
                        number(usage.calls()),
                        number(Math.rint(usage.peakBytes() / 1e6)),
                        number(Math.rint(usage.addedBytes() / 1e6)),
                        number(usage.storedBytes() / 1e6)));
            }
        }
        return table;
    }

    private static String millis(Optional<Double> seconds) {
        return seconds.map(value -> number(value * 1000)).orElse("");
    }

    private static String ratio(RowResult result, Figure figure) {
        return figure.of(result)
                .map(value -> result.row().targets().stream()
                        .filter(target -> target.figure() == figure)
                        .findFirst()
                        .map(target -> target.besideBound(value))
                        .orElse(number(value)))
                .orElse("");
    }
}
