package org.jadios.benchmarks.race;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.benchmarks.player.Order;

/** Rounds of writing or reading. A round takes as long as its slowest rank. */
final class TeamRunner implements Runner {
    private final Entrant entrant;
    private final Team team;
    private final Row.Timed timed;
    private final Path dataset;
    private final long[] digests;
    private final double idleBytes;
    private final List<Double> cpuSeconds = new ArrayList<>();
    private final List<Double> calls = new ArrayList<>();

    TeamRunner(Entrant entrant, Team team, Row.Timed timed, Path dataset, long[] digests) throws IOException {
        this.entrant = entrant;
        this.team = team;
        this.timed = timed;
        this.dataset = dataset;
        this.digests = digests;
        team.ask(timed == Row.Timed.WRITE ? Order.LOAD : Order.CLEAR);
        this.idleBytes = team.sum(Linux::residentBytes);
    }

    @Override
    public Entrant entrant() {
        return entrant;
    }

    @Override
    public double round() throws IOException {
        if (timed != Row.Timed.WRITE) {
            return read();
        }
        double seconds = time(Order.WRITE);
        // At once, so that the kernel does not write it back during another round.
        Disk.delete(dataset);
        return seconds;
    }

    @Override
    public double compiledSeconds() throws IOException {
        return (double) Arrays.stream(team.ask(Order.COMPILED)).max().orElseThrow() / 1000;
    }

    @Override
    public Usage finish(int rounds) throws IOException {
        double peak = team.sum(Linux::peakResidentBytes);
        double cpu = medianOfLast(cpuSeconds, rounds);
        double callCount = medianOfLast(calls, rounds);
        if (timed == Row.Timed.WRITE) {
            team.ask(Order.WRITE);
            read();
        }
        Usage usage = new Usage(cpu, callCount, peak, peak - idleBytes, (double) Disk.size(dataset));
        if (timed == Row.Timed.WRITE) {
            Disk.delete(dataset);
        }
        return usage;
    }

    private double read() throws IOException {
        team.ask(Order.CLEAR);
        if (timed == Row.Timed.COLD_READ) {
            Disk.evict(dataset);
        }
        double seconds = time(Order.READ);
        team.check(digests);
        return seconds;
    }

    private double time(Order order) throws IOException {
        double callsBefore = team.sum(Linux::ioCalls);
        double cpuBefore = team.sum(Linux::cpuSeconds);
        long[] nanos = team.ask(order);
        cpuSeconds.add(team.sum(Linux::cpuSeconds) - cpuBefore);
        // Each rank also read the order and wrote its answer.
        calls.add(team.sum(Linux::ioCalls) - callsBefore - 2 * nanos.length);
        return (double) Arrays.stream(nanos).max().orElseThrow() / 1e9;
    }

    private static double medianOfLast(List<Double> values, int count) {
        return new Samples(values.subList(values.size() - count, values.size())).median();
    }
}
