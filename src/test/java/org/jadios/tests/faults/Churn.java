package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;

/**
 * A program that opens and closes engines 10,000 times in the folder that it is given, half of them in vain, and fails
 * if anything grows. It has a process to itself, so that it alone is measured.
 */
public final class Churn {
    private static final int ROUNDS = 10_000;
    private static final int WARM_UP = 1000;
    private static final int PART = ROUNDS / 4;
    private static final List<Workload> WORKLOADS = List.of(
            Workload.PLAIN,
            Workload.PLAIN.with("Compress=zstd Threads=2"),
            Workload.PLAIN.with("AsyncWrite=On MaxBufferSize=1KB Compress=zlib"));

    private final Path whole;
    private final Path damaged;
    private final Path dir;

    private record Usage(long heap, long direct, long threads, long descriptors) {
        static Usage now() {
            long descriptors = ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                    .getOpenFileDescriptorCount();
            // Before the collection, because direct memory that only it frees runs out long before the heap does.
            long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                    .mapToLong(BufferPoolMXBean::getMemoryUsed)
                    .sum();
            ManagementFactory.getMemoryMXBean().gc();
            return new Usage(
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                    direct,
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    descriptors);
        }
    }

    private Churn(Path dir) {
        this.dir = dir;
        whole = WORKLOADS.get(1).write(dir.resolve("whole.bp"), 2, 1, 2);
        damaged = Workload.PLAIN.write(dir.resolve("damaged.bp"), 1, 1, 2);
        Folders.replace(
                damaged.resolve("data.0"),
                Arrays.copyOf(Folders.content(damaged).get("data.0").array(), 100));
    }

    public static void main(String[] args) {
        Churn churn = new Churn(Path.of(args[0]));
        List<Usage> usage = new ArrayList<>();
        try (Cases cases = new Cases()) {
            for (int round = 0; round < WARM_UP + ROUNDS; round++) {
                if (round % PART == WARM_UP) {
                    usage.add(Usage.now());
                }
                int number = round;
                cases.run("round " + round, () -> churn.round(number));
            }
        }
        Usage first = usage.get(0);
        Usage last = Usage.now();
        usage.add(last);
        System.out.println(usage);
        // A pool fills when threads first happen to overlap, in any part of the run. A leak grows in every part.
        assertThat(IntStream.range(1, usage.size()).mapToLong(i -> usage.get(i).heap - usage.get(i - 1).heap))
                .as("growth of the heap in each part")
                .anyMatch(growth -> growth < 8L * PART);
        assertThat(last.heap - first.heap).as("growth of the heap").isLessThan(2 << 20);
        assertThat(last.direct - first.direct).as("growth of direct memory").isLessThan(4 << 20);
        assertThat(last.threads - first.threads).as("new threads").isLessThanOrEqualTo(4);
        assertThat(last.descriptors - first.descriptors).as("new descriptors").isLessThanOrEqualTo(2);
    }

    private void round(int round) {
        Workload workload = WORKLOADS.get(round % WORKLOADS.size());
        AdiosIO io = workload.io();
        FaultyDisk disk = new FaultyDisk();
        // A new name each time shows a table that is keyed by path.
        Path fresh = dir.resolve(round + ".bp");
        Path out = disk.wrap(fresh);
        switch (round % 10) {
            case 0 -> workload.write(out, round % 100 == 0 ? 3 : 1, 1, 1);
            case 1 -> workload.append(out, 1, 1);
            case 2 -> workload.runs(disk.wrap(whole));
            case 3 -> io.verify(disk.wrap(whole));
            case 4 -> {
                try (StreamEngine in = io.openStream(disk.wrap(whole))) {
                    in.beginStep(Duration.ZERO);
                    workload.check(in, 0);
                }
            }
            case 5 -> fails(() -> io.openReader(out));
            case 6 ->
                fails(() -> {
                    try (ReadEngine in = io.openReader(disk.wrap(damaged))) {
                        workload.check(in, 1);
                    }
                });
            case 7 -> {
                disk.failWrite(name -> true, round / 10 % 5);
                fails(() -> workload.write(out, round % 100 == 7 ? 3 : 1, 1, 1));
            }
            case 8 -> fails(() -> io.openWriter(disk.wrap(dir)));
            default ->
                fails(() -> {
                    try (WriteEngine unfinished = io.openWriter(out)) {
                        unfinished.beginStep();
                        unfinished.put(io.variable("T", DataType.FLOAT64), new double[Workload.ROWS * 48]);
                    }
                });
        }
        // The collector closes a forgotten channel, which would hide it from the count of descriptors.
        assertThat(disk.stillOpen()).as("files left open").isZero();
        Folders.delete(fresh);
    }

    private static void fails(Runnable action) {
        assertThatThrownBy(action::run).isInstanceOf(AdiosException.class);
    }
}
