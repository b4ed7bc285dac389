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
            Bare calls are pwrite or pread of exactly the wanted bytes between native memory and a raw file per writer,
            with no metadata, min/max or checksums, on one thread or on all of a rank's cores, whichever is faster.
            For planes and boxes that is a call per row, which a reader that merges near rows can beat.
            Spread is the distance between the quartiles. First is the first round of a new process.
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
                "Bare, ms",
                "Speed over peer",
                "Time over bare",
                "Targets"));
        for (RowResult result : results) {
            table.add(List.of(
                    result.row().name(),
                    result.row().title(),
                    median(result.best(Implementation.JADIOS)),
                    median(result.peer()),
                    median(result.best(Implementation.BARE)),
                    ratio(PerformanceTarget.Figure.SPEED.of(result)),
                    ratio(PerformanceTarget.Figure.OVER_BARE.of(result)),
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
                        Math.round(score.seconds().spread() * 100) + "%",
                        number(score.firstSeconds() * 1000),
                        number(usage.cpuSeconds() * 1000),
                        number(usage.calls()),
                        number(Math.rint(usage.peakBytes() / 1e6)),
                        number(Math.rint(usage.addedBytes() / 1e6)),
                        number(usage.storedBytes() / 1e6)));
            }
        }
        return table;
    }

    private static String median(Optional<ContestantResult> score) {
        return score.map(present -> number(present.seconds().median() * 1000)).orElse("");
    }

    private static String ratio(Optional<Double> ratio) {
        return ratio.map(value -> number(value) + "x").orElse("");
    }
}
