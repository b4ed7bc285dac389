package org.jadios.benchmarks.comparison;

import static org.jadios.benchmarks.comparison.MarkdownTable.number;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Formats the results of the benchmark rows as a summary table and a table of details. */
final class ResultTables {
    static final String LEGEND = """
            Times are medians from open to close, after warm-up, with the contestants taking turns.
            Unless a row says that it syncs, no contestant does, and jadios has Durability=None in place of its default.
            First is the first open-to-close of a new process, which for Java has no flags; it is the median of five.
            Setup is what that process spent in the library before the open, to create an IO and define its variables.
            The plain loop copies exactly the wanted bytes between the Java arrays and a raw file per writer, through a
            direct buffer with CRC32C. It has no metadata, min/max or compression, and runs on one thread or on all of a
            rank's cores, whichever is faster. For planes and boxes it makes a call per row, which merging can beat.
            Spread is the distance between the quartiles.
            CPU and calls (those that read or write) are per round. Peak is resident memory, and added is its part
            beyond the idle process and its arrays. These four are summed over the ranks.
            """;

    private ResultTables() {}

    static MarkdownTable summary(List<RowResult> results) {
        MarkdownTable table = new MarkdownTable(List.of(
                "Row",
                "Workload",
                "jadios, ms",
                "Peer, ms",
                "Loop, ms",
                "Speed over peer",
                "Time over loop",
                "First: jadios",
                "Peer",
                "Loop",
                "Speed over peer",
                "Time over loop",
                "Targets"));
        for (RowResult result : results) {
            table.add(List.of(
                    result.row().name(),
                    result.row().title(),
                    millis(result.warm(RowResult.OURS)),
                    millis(result.warm(RowResult.PEER)),
                    millis(result.warm(RowResult.PLAIN_LOOP)),
                    ratio(PerformanceTarget.Figure.SPEED.of(result)),
                    ratio(PerformanceTarget.Figure.OVER_LOOP.of(result)),
                    millis(result.first(RowResult.OURS)),
                    millis(result.first(RowResult.PEER)),
                    millis(result.first(RowResult.PLAIN_LOOP)),
                    ratio(PerformanceTarget.Figure.FIRST_SPEED.of(result)),
                    ratio(PerformanceTarget.Figure.FIRST_OVER_LOOP.of(result)),
                    result.row().targets().stream()
                            .map(target -> target.verdict(result))
                            .collect(Collectors.joining("; "))));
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

    private static String ratio(Optional<Double> ratio) {
        return ratio.map(value -> number(value) + "x").orElse("");
    }
}
