package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.benchmarks.driver.DriverCommand;

/** Times one contestant's rounds of writing or reading a dataset. A round's time is that of its slowest rank. */
final class IoRoundRunner implements RoundRunner {
    private final Contestant contestant;
    private final RankProcesses processes;
    private final BenchmarkRow.Timed timed;
    private final Path dataset;
    private final ValueCheck check;
    private final double idleBytes;
    private long writtenBytes;
    private final List<Double> cpuSeconds = new ArrayList<>();
    private final List<Double> calls = new ArrayList<>();

    IoRoundRunner(
            Contestant contestant, RankProcesses processes, BenchmarkRow.Timed timed, Path dataset, ValueCheck check)
            throws IOException {
        this.contestant = contestant;
        this.processes = processes;
        this.timed = timed;
        this.dataset = dataset;
        this.check = check;
        processes.ask(timed == BenchmarkRow.Timed.WRITE ? DriverCommand.LOAD : DriverCommand.CLEAR);
        this.idleBytes = processes.sum(LinuxCalls::residentBytes);
    }

    @Override
    public Contestant contestant() {
        return contestant;
    }

    @Override
    public double round() throws IOException {
        if (timed != BenchmarkRow.Timed.WRITE) {
            return read();
        }
        Path memory = dataset.resolveSibling("memory");
        BenchmarkFiles.holdMemory(memory, writtenBytes);
        Files.delete(memory);
        double seconds = time(DriverCommand.WRITE);
        writtenBytes = BenchmarkFiles.size(dataset);
        // Delete it at once, so that the kernel does not write it back during another round.
        BenchmarkFiles.delete(dataset);
        return seconds;
    }

    @Override
    public double compiledSeconds() throws IOException {
        return (double) Arrays.stream(processes.ask(DriverCommand.COMPILED))
                        .max()
                        .orElseThrow()
                / 1000;
    }

    @Override
    public ResourceUsage finish(int rounds) throws IOException {
        double peak = processes.sum(LinuxCalls::peakResidentBytes);
        double cpu = medianOfLast(cpuSeconds, rounds);
        double callCount = medianOfLast(calls, rounds);
        if (timed == BenchmarkRow.Timed.WRITE) {
            processes.ask(DriverCommand.WRITE);
            read();
        }
        ResourceUsage usage =
                new ResourceUsage(cpu, callCount, peak, peak - idleBytes, (double) BenchmarkFiles.size(dataset));
        if (timed == BenchmarkRow.Timed.WRITE) {
            BenchmarkFiles.delete(dataset);
        }
        return usage;
    }

    private double read() throws IOException {
        processes.ask(DriverCommand.CLEAR);
        if (timed == BenchmarkRow.Timed.COLD_READ) {
            BenchmarkFiles.evict(dataset);
        }
        double seconds = time(DriverCommand.READ);
        check.verify(contestant, processes.ask(check.command()));
        return seconds;
    }

    private double time(DriverCommand command) throws IOException {
        double callsBefore = processes.sum(LinuxCalls::ioCalls);
        double cpuBefore = processes.sum(LinuxCalls::cpuSeconds);
        long[] nanos = processes.ask(command);
        cpuSeconds.add(processes.sum(LinuxCalls::cpuSeconds) - cpuBefore);
        // Subtract the two calls with which each rank read the command and wrote its answer.
        calls.add(processes.sum(LinuxCalls::ioCalls) - callsBefore - 2 * nanos.length);
        return (double) Arrays.stream(nanos).max().orElseThrow() / 1e9;
    }

    private static double medianOfLast(List<Double> values, int count) {
        return new Measurements(values.subList(values.size() - count, values.size())).median();
    }
}
